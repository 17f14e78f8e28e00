// The files of this folder run inside QuickJS, joined into one function that returns `start()`.
// This one leaves a script only the built-ins that are the same in every run, and freezes them.

const { apply, getOwnPropertyDescriptor, ownKeys } = Reflect;
const { defineProperty, entries, freeze, getPrototypeOf, keys, preventExtensions, values } = Object;
const { isArray } = Array;
const { parse, stringify } = JSON;
// biome-ignore lint/security/noGlobalEval: this is QuickJS's, and compiling the script is its job.
const evaluate = globalThis.eval;

/** Items that built-ins may go through in one call of a handler. QuickJS counts each as one step. */
const MOST_ITEMS = 10_000_000;
let items = 0;

const KEPT =
  `Array Boolean Error EvalError Function Infinity Iterator JSON Map Math NaN Number Object
  RangeError ReferenceError Reflect RegExp Set String Symbol SyntaxError TypeError URIError WeakMap WeakSet
  AggregateError decodeURI decodeURIComponent encodeURI encodeURIComponent globalThis isFinite isNaN
  parseFloat parseInt undefined`.split(/\s+/);

/** What people reach for, by the fault that tells them what to use instead. */
const REFUSED = {
  clock: 'Date performance',
  timers: 'setTimeout setInterval setImmediate clearTimeout clearInterval requestAnimationFrame',
  async: 'Promise queueMicrotask',
  network: 'fetch XMLHttpRequest WebSocket',
  import: 'require',
  exports: 'module exports',
  unavailable: 'window document localStorage process crypto',
};

/** @param {number} count */
function charge(count) {
  if (count > 0) items += count;
  if (items <= MOST_ITEMS) return;
  // Refusing uses built-ins too.
  items = 0;
  refuse('steps');
}

/**
 * A last resort, for work that nothing counts, such as comparing huge strings in a loop.
 * A handler that keeps to the other limits needs a tenth of this time.
 */
const MOST_MS = 2000;
const { now } = Date;
/** A longer gap is more likely a machine that slept. */
const LONGEST_GAP_MS = 500;
let [laps, lapLine, lapTime, spentMs] = [0, 0, 0, 0];

/** Loops call this in each round. @param {number} line */
function lap(line) {
  lapLine = line;
  if (++laps % 32 !== 0) return true;
  const time = now();
  spentMs = laps === 32 ? 0 : spentMs + Math.min(time - lapTime, LONGEST_GAP_MS);
  lapTime = time;
  return spentMs < MOST_MS || refuse('steps');
}

/** @param {any} value */
const lengthOf = (value) => Number(value?.length) || 0;

/**
 * Makes methods pay for what they go through, before they start, and for what they make.
 * @param {any} owner @param {string} names @param {(self: any, args: any[]) => number} cost
 */
function meter(owner, names, cost) {
  for (const name of names.split(' ')) {
    const method = owner[name];
    owner[name] = function (/** @type {any[]} */ ...args) {
      charge(cost(this, args));
      const result = apply(method, this, args);
      if (typeof result === 'string' || isArray(result)) charge(result.length / 4);
      return result;
    };
  }
}

function meterBuiltIns() {
  const [array, string] = [Array.prototype, String.prototype];
  meter(array, 'copyWithin fill includes indexOf lastIndexOf join reverse slice splice', lengthOf);
  meter(array, 'shift unshift toReversed toSpliced with toLocaleString', lengthOf);
  meter(array, 'sort toSorted', (self) => 16 * lengthOf(self));
  meter(array, 'concat', (self, args) => args.reduce((sum, it) => sum + lengthOf(it), self.length));
  meter(string, 'includes indexOf lastIndexOf split replace replaceAll', (self, [part]) => {
    return (lengthOf(self) * (8 + lengthOf(part))) / 16;
  });
  meter(string, 'repeat padStart padEnd toLowerCase toUpperCase normalize', () => 0);
  meter(Array, 'from', (_, [source]) => lengthOf(source));
  meter(Object, 'keys values entries', () => 0);
  meter(JSON, 'parse stringify', (_, [value]) => lengthOf(value));
  for (const owner of /** @type {any[]} */ ([array, string, Map.prototype, Set.prototype])) {
    const iterate = owner[Symbol.iterator];
    owner[Symbol.iterator] = function () {
      charge(this.length ?? this.size);
      return apply(iterate, this, []);
    };
  }
  // The originals go through any number of holes in one step.
  /** @param {any[]} list @param {number} depth @param {any[]} flat */
  const flatten = (list, depth, flat) => {
    list.forEach(
      (it) => void (depth > 0 && isArray(it) ? flatten(it, depth - 1, flat) : flat.push(it)),
    );
    return flat;
  };
  Object.assign(array, {
    /** @this {any[]} */
    flat(depth = 1) {
      return flatten(this, depth, []);
    },
    /** @this {any[]} @param {() => unknown} map @param {unknown} self */
    flatMap(map, self) {
      return flatten(this.map(map, self), 1, []);
    },
  });
}

/** @param {object} owner @param {PropertyKey} key @param {string} fault @param {string} name */
function forbid(owner, key, fault, name) {
  const get = () => refuse(fault, { name });
  defineProperty(owner, key, { get, set: get, configurable: true, enumerable: false });
}

/** Lets an object have a property of its own by this name, though its prototype's is frozen. @param {any} owner @param {string} key */
function keepOverridable(owner, key) {
  const value = freeze(owner[key]);
  defineProperty(owner, key, {
    get: () => value,
    set(own) {
      defineProperty(this, key, {
        value: own,
        writable: true,
        enumerable: true,
        configurable: true,
      });
    },
  });
}

/** Every built-in object, all frozen. @type {Set<unknown>} */
const builtIns = new Set();

/**
 * Freezes all that can be reached from a value.
 * @param {any} value @param {Set<unknown>} seen
 * @param {(object: object) => boolean} prepare Says whether to freeze an object.
 */
function harden(value, seen, prepare) {
  if (Object(value) !== value || seen.has(value) || builtIns.has(value)) return;
  seen.add(value);
  if (prepare(value)) freeze(value);
  harden(getPrototypeOf(value), seen, prepare);
  for (const key of ownKeys(value)) {
    const { value: held, get, set } = getOwnPropertyDescriptor(value, key) ?? {};
    harden(held ?? get, seen, prepare);
    if (set) harden(set, seen, prepare);
  }
}

/** @param {Record<string, unknown>} additions New globals. */
function lockDown(additions) {
  const world = /** @type {any} */ (globalThis);
  const kinds = [() => {}, function* () {}, async () => {}, async function* () {}];
  const functions = kinds.map(getPrototypeOf);
  const { Iterator, InternalError, Promise: Pending } = world;
  const iterators = [[], '', new Map(), new Set()].map((it) => it[Symbol.iterator]());
  const helpers = [Iterator.from([]).map(Number), Iterator.from({ next() {} }), ''.matchAll(/x/g)];
  for (const name of Object.getOwnPropertyNames(world))
    if (!KEPT.includes(name)) forbid(world, name, 'unavailable', name);
  for (const [fault, names] of entries(REFUSED))
    for (const name of names.split(' ')) forbid(world, name, fault, name);
  // Code that is made while running would escape the reading of the source.
  function compileFunction() {
    refuse('unavailable', { name: 'Function' });
  }
  world.Function = compileFunction;
  world.Function.prototype = functions[0];
  for (const it of functions) defineProperty(it, 'constructor', { value: world.Function });
  // These keep state, or loop without counting steps.
  for (const key of ['prepareStackTrace', 'stackTraceLimit']) delete world.Error[key];
  for (const key of ownKeys(RegExp))
    if (typeof key === 'string' && getOwnPropertyDescriptor(RegExp, key)?.get)
      delete world.RegExp[key];
  forbid(Iterator.prototype, 'drop', 'unavailable', 'drop');
  forbid(Array, 'fromAsync', 'async', 'Array.fromAsync');
  meterBuiltIns();
  for (const key of ['name', 'message', 'toString']) keepOverridable(Error.prototype, key);
  for (const key of ['constructor', 'toString', 'valueOf']) keepOverridable(Object.prototype, key);
  replaceMath();
  Object.assign(world, additions);
  const seen = new Set();
  const hidden = [...[...iterators, ...helpers].map(getPrototypeOf), InternalError, Pending];
  for (const root of [world, ...functions, ...hidden]) harden(root, seen, () => true);
  for (const object of seen) builtIns.add(object);
}
