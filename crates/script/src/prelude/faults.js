// What is wrong with a script, and where. Rust has the sentence for each kind of fault.

/** @typedef {{ name?: string, value?: string, most?: number, line?: number, column?: number }} Details */

/** The present call's first fault. It stands whatever the script catches. @type {(Details & { kind: string }) | null} */
let fault = null;

/** The innermost place in the script, which is compiled after a line of our own. @param {unknown} error @returns {Details} */
function placeOf(error) {
  const [, line, column] =
    (error instanceof Error && /<input>:(\d+):(\d+)/.exec(`${error.stack}`)) || [];
  return line ? { line: Math.max(1, Number(line) - 1), column: Number(column) } : {};
}

/** Ends the call. @param {string} kind @param {Details} [details] @returns {never} */
function refuse(kind, details) {
  const error = new Error(kind);
  fault ??= { kind, ...placeOf(error), ...details };
  throw error;
}

/** The limit that an error stands for, if any. @param {unknown} error */
function limitOf(error) {
  if (!(error instanceof RangeError)) return null;
  if (/call stack/.test(error.message)) return 'recursion';
  return /string (length|too long)/.test(error.message) ? 'memory' : null;
}

/** Making its stack trace is slow, and takes no steps. */
const ITEMS_FOR_AN_ERROR = 400;

/** Each `catch` of the script calls this first, so that it can hide no fault or limit. @param {unknown} error */
function screen(error) {
  charge(ITEMS_FOR_AN_ERROR);
  const kind = limitOf(error);
  if (kind) fault ??= { kind, ...placeOf(error) };
  if (fault) throw error;
}

/** The fault of an error that the script has let out. @param {any} error */
function faultOf(error) {
  const place = placeOf(error);
  const kind = limitOf(error);
  if (kind) return { kind, ...place };
  const value = (error instanceof Error ? `${error}` : shown(error)).slice(0, 300).toWellFormed();
  const code = (error instanceof TypeError && sourceLines[(place.line ?? 0) - 1]) || '';
  const onNode = [...code.matchAll(/\bnode\.(\w+)\s*(\(|\S{0,2}=(?!=)|\+\+|--)/g)];
  const stray = onNode.find(([, key]) => !(key in METHODS) && key !== 'state' && key !== 'disk');
  if (stray?.[2] === '(' && /not a function/.test(value))
    return { kind: 'no_method', name: stray[1], ...place };
  const [refusal, key] =
    /'(.*)' is read-only|not extensible|not delete|not configurable/.exec(value) ?? [];
  const isConstant = tokens.some((token) => token.text === key && near(token, -1) === 'const');
  const assignment = isConstant && !code.includes(`.${key}`) && assignmentTo(key);
  // QuickJS places this error at the statement after it.
  if (assignment) return { kind: 'exception', value, ...placeOfToken(assignment) };
  if (!code || !refusal) return { kind: 'exception', value, ...place };
  const isOutside = (/** @type {string} */ name) =>
    name === 'this' || KEPT.includes(name) || topLevelNames.includes(name);
  const paths = [...code.matchAll(/(?<![\w$.])([\w$]+)(?=[.[])/g)].map((match) => match[1]);
  const name = stray ? `node.${stray[1]}` : paths.find(isOutside);
  if (!name) return { kind: 'frozen', value, ...place };
  return { kind: 'outside', name: /\bthis\.[\w$]+(?![\w$(])/.exec(code)?.[0] ?? name, ...place };
}
