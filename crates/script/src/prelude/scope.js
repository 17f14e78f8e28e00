// Keeps nodes from sharing anything through the script's own variables.
//
// All that the top level makes is frozen, and its variables are looked at after each handler. That covers
// everything if it only declares things. Any other top level is run again for each call.

/**
 * @typedef {object} Scope
 * @property {any} algorithm
 * @property {Record<string, () => any>} read Reads each variable of the top level.
 * @property {{ name: string, read: () => unknown, value: unknown }[]} variables Those that could change.
 * @property {boolean} isReusable
 */

const HANDLERS = ['onStart', 'onMessage', 'onTimer', 'onSuspect', 'onWrite'];
/** What people call each handler by mistake, besides slips of the finger. */
const MISNOMERS = [
  /^on(init|boot|restart)/,
  /^on(msg|receive)$/,
  /^on(timeout|tick)$/,
  /^onsuspicion$/,
  /^on(request|propose)$/,
];

/** @type {ReturnType<typeof compile>} */
let compiled;
/** @type {Scope} */
let scope;
/** The variables of the functions that the top level has called, while it runs. @type {Record<string, () => any>[] | null} */
let watched = null;
/** The names that stand anywhere but before a `(`, or after `const`. @type {Set<string>} */
let assignable = new Set();

/** @param {Record<string, () => any>} read */
function watch(read) {
  watched?.push(read);
}

/** @param {string} source */
function openScope(source) {
  compiled = compile(source);
  const constants = tokens
    .filter((it) => !it.parent && near(it, -1) === 'const')
    .map((it) => it.text);
  const uses = tokens.filter((it) => it.isWord && near(it, 1) !== '(').map((it) => it.text);
  assignable = new Set(uses.filter((name) => !constants.includes(name)));
}

/** Runs the top level. @returns {Scope} */
function freshScope() {
  watched = [];
  const [exported, read] = compiled.run();
  let algorithm = exported.default ?? exported;
  let isReusable = compiled.onlyDeclares;
  if (typeof algorithm === 'function' && !HANDLERS.some((name) => name in algorithm)) {
    if (!HANDLERS.some((name) => algorithm.prototype?.[name])) refuse('exports');
    [algorithm, isReusable] = [new algorithm(), false];
  }
  const [variables, seen] = [/** @type {Scope['variables']} */ ([]), new Set()];
  /** @param {string} name @param {unknown} value */
  const protect = (name, value) =>
    harden(value, seen, (object) => {
      // Matching writes to a pattern, and freezing leaves a collection's contents free.
      if (object instanceof RegExp) isReusable = false;
      const isCollection = [Map, Set, WeakMap, WeakSet].some((it) => object instanceof it);
      if (isCollection && Object.isExtensible(object))
        for (const key of ['set', 'add', 'delete', 'clear']) forbid(object, key, 'outside', name);
      return !(object instanceof RegExp);
    });
  for (const readers of [read, ...watched])
    for (const [name, read] of entries(readers)) {
      const value = read();
      if (assignable.has(name)) variables.push({ name, read, value });
      protect(name, value);
    }
  protect('this', algorithm);
  watched = null;
  return { algorithm, read, variables, isReusable };
}

/** Refuses a handler that has changed a variable outside `node`. */
function checkScope() {
  const { variables } = scope;
  for (let place = variables.length; place--; ) {
    const { name, read, value } = variables[place];
    if (!Object.is(read(), value)) refuse('outside', { name, ...placeOfToken(assignmentTo(name)) });
  }
}

/** @param {string} name */
function assignmentTo(name) {
  return tokens.find((token) => {
    if (token.text !== name || !token.isWord || /^(let|var|const)$/.test(near(token, -1)))
      return false;
    const after = [1, 2, 3].map((places) => near(token, places)).join(' ');
    return (
      token.parent &&
      (/^(\+\+|--|([-+*/%&|^?] )*= )/.test(after) || /^(\+\+|--)$/.test(near(token, -1)))
    );
  });
}

/** How many letters must change to make one word of another. @param {string} from @param {string} to */
function distance(from, to) {
  let row = [...Array(to.length + 1).keys()];
  for (const letter of from) {
    const next = [row[0] + 1];
    for (let at = 0; at < to.length; at++)
      next.push(Math.min(next[at] + 1, row[at + 1] + 1, row[at] + Number(letter !== to[at])));
    row = next;
  }
  return row[to.length];
}

/** The script's name, and the line of each handler that it has. */
function describeScope() {
  const { algorithm } = scope;
  if (Object(algorithm) !== algorithm) refuse('exports');
  const owners = [algorithm, getPrototypeOf(algorithm)].filter((it) => it && !builtIns.has(it));
  const members = owners.flatMap(Object.getOwnPropertyNames);
  const mentions = (/** @type {string} */ name) => tokens.filter((token) => token.text === name);
  /** @type {Record<string, number>} */
  const handlers = {};
  for (const [index, handler] of HANDLERS.entries()) {
    const isSlip = (/** @type {string} */ member) => {
      const word = member.toLowerCase().replaceAll('_', '');
      const isAlike = distance(word, handler.toLowerCase()) <= (word.length > 7 ? 2 : 1);
      const isUnused = mentions(member).length === 1 && !HANDLERS.includes(member);
      return isUnused && (isAlike || MISNOMERS[index].test(word));
    };
    const place = placeOfToken(mentions(handler)[0]);
    if (typeof algorithm[handler] === 'function') handlers[handler] = place.line ?? 1;
    else if (algorithm[handler] != null) refuse('not_function', { name: handler, ...place });
    else {
      const name = members.find(isSlip);
      if (name) refuse('misspelt', { name, value: handler, ...placeOfToken(mentions(name)[0]) });
    }
  }
  if (keys(handlers).length === 0) refuse('exports');
  const name =
    typeof algorithm.name === 'string' ? algorithm.name.slice(0, 200).toWellFormed() : '';
  return { name, handlers };
}
