// Splits a script into tokens, so that nothing in a comment or a string is taken for code.

/**
 * @typedef {object} Token
 * @property {string} text A template's text is one backtick.
 * @property {number} at Its offset in the source.
 * @property {number} index
 * @property {boolean} opensLine
 * @property {boolean} isWord A name or keyword, and not the name of a property after a dot.
 * @property {Token} [parent] The bracket that it is within.
 * @property {Token} [partner] The other bracket of a pair.
 */

const SPACE = /(?:\s+|\/\/.*|\/\*.*?\*\/|\/\*[\s\S]*?\*\/)*/y;
const WORD = /[\p{ID_Start}$_][\p{ID_Continue}$]*/uy;
const OTHER =
  /"(?:[^"\\\n]|\\[\s\S])*"|'(?:[^'\\\n]|\\[\s\S])*'|\.?\d[\w.]*|=>|[=!]==?|\.\.\.|\+\+|--|[\s\S]/y;
const PATTERN = /\/(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*\])+\/\w*/y;
const TEMPLATE = /[`}](?:[^`\\$]|\\[\s\S]|\$(?!\{))*(?:`|\$\{)?/y;

const KEYWORDS = new Set(
  `arguments await break case catch class const continue debugger default delete do else enum eval export extends
  false finally for function if implements import in instanceof interface let new null package private protected
  public return static super switch this throw true try typeof var void while with yield`.split(
    /\s+/,
  ),
);

/** @param {Token | undefined} token */
const isName = (token) => token?.isWord === true && !KEYWORDS.has(token.text);

/** Whether a value may have just ended, so that a slash would divide. @param {Token[]} tokens @param {number} index */
function endsValue(tokens, index) {
  const token = tokens[index];
  if (!token) return false;
  if (token.text === ')') {
    const before = tokens[(token.partner?.index ?? 0) - 1];
    return !(before?.isWord && /^(if|while|for)$/.test(before.text));
  }
  if (token.isWord) return isName(token) || /^(this|null|true|false)$/.test(token.text);
  return /^([\]}`]|\+\+|--|[\p{ID_Continue}$"'].*|[./].*\w)$/su.test(token.text);
}

/** Whether only a whole parser could be sure how to read a token. @param {Token} token @param {number} index @param {Token[]} tokens */
function isDoubtful({ text, opensLine }, index, tokens) {
  const before = tokens[index - 1]?.text ?? '';
  if (text === '/') return opensLine || /^(\}|\+\+|--|of)$/.test(before);
  return text[0] === '/' ? !/^[(,=]$/.test(before) : text === '\\';
}

/** @param {string} source */
function tokenise(source) {
  /** @type {Token[]} */
  const tokens = [];
  /** @type {Token | undefined} */
  let parent;
  let at = 0;
  const match = (/** @type {RegExp} */ pattern) => {
    pattern.lastIndex = at;
    return pattern.exec(source)?.[0];
  };
  for (;;) {
    const space = match(SPACE) ?? '';
    at += space.length;
    if (at >= source.length) return tokens;
    const [index, first] = [tokens.length, source[at]];
    const isTemplate = first === '`' || (first === '}' && parent?.text === '${');
    const word = match(WORD);
    const isPattern = first === '/' && !endsValue(tokens, index - 1);
    const whole = word ?? match(isTemplate ? TEMPLATE : isPattern ? PATTERN : OTHER) ?? first;
    const text = !isTemplate ? whole : whole.endsWith('${') ? '${' : '`';
    const isWord = word !== undefined && !/^[.#]$/.test(tokens[index - 1]?.text);
    /** @type {Token} */
    const token = { text, at, index, isWord, opensLine: space.includes('\n') };
    if (parent && ')]}'.includes(first)) {
      [token.partner, parent.partner] = [parent, token];
      parent = parent.parent;
    }
    token.parent = parent;
    if (/^([([{]|\$\{)$/.test(text)) parent = token;
    tokens.push(token);
    at += whole.length;
  }
}
