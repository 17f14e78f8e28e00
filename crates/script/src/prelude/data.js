// State and messages as text. Plain data is its JSON. What JSON would lose is written `{"$": kind, "v": …}`.

const DEEPEST = 40;
/** Characters in a node's state, its disk, a message or a committed value. */
const LONGEST_DATA = 262_144;
const [PLAIN_OBJECT, PLAIN_ARRAY] = [Object.prototype, Array.prototype];

/**
 * Whether JSON holds all of an object. Every handler pays for this, so it is written for speed.
 * @param {any} object @param {Set<object> | null} seen Given if it matters that an object is in two places.
 * @param {number} depth
 */
function isJson(object, seen, depth) {
  if (depth > DEEPEST || (seen !== null && seen.size === seen.add(object).size)) return false;
  const prototype = getPrototypeOf(object);
  let list = values(object);
  if (prototype === PLAIN_OBJECT) {
    if (object.$ !== undefined) return false;
  } else if (prototype === PLAIN_ARRAY && list.length === object.length) list = object;
  else return false;
  for (let place = list.length; place--; ) {
    const item = list[place];
    if (typeof item === 'number') {
      // Only a finite number leaves 0, and of the zeros only -0 gives a negative.
      if (item - item !== 0 || (item === 0 && 1 / item < 0)) return false;
    } else if (typeof item === 'object') {
      if (item !== null && !isJson(item, seen, depth + 1)) return false;
    } else if (typeof item !== 'string' && typeof item !== 'boolean') return false;
  }
  return true;
}

/**
 * A value that JSON can hold, from which `untagged` makes the same again.
 * @param {any} value @param {string} name Where it stands, for a fault.
 * @param {Map<object, [number, string]> | null} met Given if an object that is in two places must stay so.
 * @param {object[]} around The objects that hold it.
 * @returns {unknown}
 */
function tagged(value, name, met, around) {
  if (value === undefined) return { $: 'undefined' };
  if (Object.is(value, -0)) return { $: 'number', v: '-0' };
  if (typeof value === 'number' && !Number.isFinite(value)) return { $: 'number', v: `${value}` };
  if (value === null || ['number', 'string', 'boolean'].includes(typeof value)) return value;
  if (typeof value !== 'object') refuse('not_data', { name, value: typeof value });
  if (around.includes(value)) refuse('cycle', { name });
  if (around.length > DEEPEST) refuse('too_deep', { name, most: DEEPEST });
  const earlier = met?.get(value);
  if (earlier) return { $: 'same', v: earlier[0], as: earlier[1] };
  met?.set(value, [met.size, name]);
  const [prototype, inside] = [getPrototypeOf(value), [...around, value]];
  if (prototype === Map.prototype || prototype === Set.prototype) {
    const parts = [];
    for (const part of value instanceof Map ? [...value].flat() : value)
      parts.push(tagged(part, name, met, inside));
    return { $: value instanceof Map ? 'Map' : 'Set', v: parts };
  }
  const kind = prototype === PLAIN_ARRAY ? 'Array' : classOf(value, name);
  /** @type {[string, unknown][]} */
  const fields = entries(value);
  for (const field of fields) {
    const path = kind === 'Array' ? `${name}[${field[0]}]` : `${name}.${field[0]}`;
    field[1] = tagged(field[1], path, met, inside);
  }
  if (kind === 'Object' && !Object.hasOwn(value, '$')) return Object.fromEntries(fields);
  if (kind !== 'Array') return { $: 'fields', v: fields, of: kind };
  const isDense = fields.length === value.length && fields.every(([key], at) => key === `${at}`);
  return isDense
    ? fields.map((field) => field[1])
    : { $: 'sparse', v: fields, length: value.length };
}

/** `Object`, `null` for no prototype, or the name of a class at the script's top level. @param {object} value @param {string} name */
function classOf(value, name) {
  const prototype = getPrototypeOf(value);
  if (prototype === PLAIN_OBJECT) return 'Object';
  if (prototype === null) return 'null';
  const kind = prototype.constructor?.name;
  const isOrdinary = ![Array, Map, Set, Error, RegExp].some((it) => value instanceof it);
  if (isOrdinary && prototypeOf(kind) === prototype) return kind;
  return refuse('not_data', { name, value: prototype === METHODS ? 'node' : `${kind}` });
}

/** @param {string} kind */
function prototypeOf(kind) {
  return kind === 'null'
    ? null
    : kind === 'Object'
      ? PLAIN_OBJECT
      : scope.read[kind]?.()?.prototype;
}

/** @param {any} value @param {object[]} met The objects so far, in the order in which `tagged` met them. @returns {any} */
function untagged(value, met) {
  if (typeof value !== 'object' || value === null) return value;
  const { $: kind, v: parts } = value;
  if (kind === 'undefined') return undefined;
  if (kind === 'number') return Number(parts);
  if (kind === 'same') return met[parts];
  /** @type {any} */
  let made = value;
  if (kind === 'Map') made = new Map();
  if (kind === 'Set') made = new Set();
  if (kind === 'sparse') made = new Array(value.length);
  if (kind === 'fields') made = Object.create(prototypeOf(value.of));
  met.push(made);
  if (kind === undefined) for (const key of keys(made)) made[key] = untagged(made[key], met);
  else if (kind === 'Set') for (const part of parts) made.add(untagged(part, met));
  else if (kind === 'Map')
    for (let at = 0; at < parts.length; at += 2)
      made.set(untagged(parts[at], met), untagged(parts[at + 1], met));
  else
    for (const [key, part] of parts) {
      const field = { writable: true, enumerable: true, configurable: true };
      defineProperty(made, key, { ...field, value: untagged(part, met) });
    }
  return made;
}

/** @param {unknown} json @param {string} name */
function written(json, name) {
  const text = stringify(json);
  if (text.length > LONGEST_DATA) refuse('too_big', { name, most: LONGEST_DATA });
  return text;
}

/** A copy of a value, as text. @param {unknown} value @param {string} name */
function encoded(value, name) {
  const isPlain = typeof value === 'object' && value !== null && isJson(value, null, 0);
  return written(isPlain ? value : tagged(value, name, null, []), name);
}

/** A line for the disk, and one for the state, which may share the disk's objects. @param {unknown} disk @param {unknown} state */
function encodedNode(disk, state) {
  if (typeof disk !== 'object' || disk === null) refuse('not_object', { name: 'node.disk' });
  if (typeof state !== 'object' || state === null) refuse('not_object', { name: 'node.state' });
  const seen = new Set();
  if (isJson(disk, seen, 0) && isJson(state, seen, 0))
    return `${written(disk, 'node.disk')}\n${written(state, 'node.state')}`;
  const met = new Map();
  /** @param {unknown} value @param {string} name */
  const line = (value, name) => written(tagged(value, name, met, []), name);
  return `${line(disk, 'node.disk')}\n${line(state, 'node.state')}`;
}

/** @param {unknown} value */
const copyOf = (value) => untagged(tagged(value, 'value', new Map(), []), []);

/** A value in a few words, as a console would show it. @param {any} value @returns {string} */
function shown(value, depth = 0) {
  if (typeof value === 'string') return stringify(value.slice(0, 200));
  if (typeof value === 'function') return 'function';
  if (typeof value !== 'object' || value === null || value instanceof Error) return String(value);
  if (depth > 3) return '…';
  const isList = isArray(value) || value instanceof Set;
  const parts = [];
  for (const part of isList || value instanceof Map ? value : entries(value)) {
    if (parts.push('…') > 20) break;
    parts[parts.length - 1] = isList
      ? shown(part, depth + 1)
      : `${String(part[0])}: ${shown(part[1], depth + 1)}`;
  }
  return isList ? `[${parts.join(', ')}]` : `{${parts.join(', ')}}`;
}
