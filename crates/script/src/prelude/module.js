// Turns a script's module into a function, each call of which runs its top level afresh.
// Every line keeps its number.

/** @typedef {[start: number, end: number, text: string]} Edit */

let sourceLines = [''];
/** @type {Token[]} */
let tokens = [];
/** @type {string[]} */
let topLevelNames = [];

/** @param {Token | undefined} token @returns {Details} */
function placeOfToken(token) {
  let left = token?.at ?? Infinity;
  for (const [index, { length }] of sourceLines.entries()) {
    if (left <= length) return { line: index + 1, column: left + 1 };
    left -= length + 1;
  }
  return {};
}

/** The text of the token so many places after another. @param {Token} token @param {number} places */
const near = (token, places) => tokens[token.index + places]?.text ?? '';

/** @param {Token} token @param {string} text @returns {Edit} */
const replacing = (token, text) => [
  token.at,
  token.at + token.text.length,
  text.padEnd(token.text.length),
];

/** @param {Token} token @param {string} text @returns {Edit} */
const following = (token, text) => replacing(token, token.text + text);

/** Refuses the parts of the language that a simulation cannot run. @param {Token} token */
function screenToken(token) {
  const { text, isWord } = token;
  if (/^\d\w*n$/.test(text)) refuse('unavailable', { name: 'BigInt', ...placeOfToken(token) });
  if (!isWord || near(token, 1) === ':') return;
  const isAsync = text === 'async' && /^[\w$(*['"#]/.test(near(token, 1));
  if (isAsync || text === 'await') refuse('async', { name: text, ...placeOfToken(token) });
  if (text === 'import') refuse('import', { name: text, ...placeOfToken(token) });
}

/**
 * Takes an `export` out, and notes what it exports.
 * @param {Token} token @param {Map<string, string>} exported The variable behind each exported name.
 * @returns {Edit[]}
 */
function rewriteExport(token, exported) {
  const [next, third, fourth] = tokens.slice(token.index + 1, token.index + 4);
  if (next?.text === 'default') {
    if (exported.has('default')) refuse('exports', placeOfToken(token));
    const isDeclaration = /^(class|function)$/.test(third?.text) && isName(fourth);
    exported.set('default', isDeclaration ? fourth.text : '$default');
    return [
      replacing(token, isDeclaration ? ';' : ';const'),
      replacing(next, isDeclaration ? '' : '$default='),
    ];
  }
  if (next?.text === '*' || (next?.partner && near(next.partner, 1) === 'from'))
    refuse('import', { name: 'from', ...placeOfToken(token) });
  if (next?.text !== '{' || !next.partner) {
    if (isName(third)) exported.set(third.text, third.text);
    return [replacing(token, ';')];
  }
  const list = tokens.slice(next.index, next.partner.index + 1);
  for (const item of list)
    if (item.isWord && /^[{,]$/.test(near(item, -1)))
      exported.set(near(item, 1) === 'as' ? near(item, 2) : item.text, item.text);
  return [replacing(token, ';'), ...list.map((item) => replacing(item, ''))];
}

/** Shows what a `catch` gets to `screen`. @param {Token} token @returns {Edit[]} */
function rewriteCatch(token) {
  const next = tokens[token.index + 1];
  if (next?.text === '{') return [replacing(next, '($error) {$screen($error);')];
  const body = next?.partner && tokens[next.partner.index + 1];
  if (!next?.partner || body?.text !== '{' || near(token, -1) !== '}') return [];
  if (isName(tokens[next.index + 1])) return [following(body, `$screen(${near(next, 1)});`)];
  const pattern = replacing(next, '($error) {$screen($error); let');
  return [pattern, replacing(next.partner, '= $error;'), replacing(body, '')];
}

/** Makes a loop call `lap` in each round. @param {Token} token @returns {Edit[]} */
function rewriteLoop(token) {
  const head = tokens[token.index + 1];
  if (head?.text !== '(' || !head.partner) return [];
  const call = `$lap(${placeOfToken(token).line})`;
  if (token.text === 'while') return near(head, 1) === ')' ? [] : [following(head, `${call},`)];
  const parts = tokens.slice(head.index, head.partner.index);
  const [first, second] = parts.filter((it) => it.text === ';' && it.parent === head);
  if (second) return [following(first, second.index === first.index + 1 ? call : `${call},`)];
  const body = tokens[head.partner.index + 1];
  return body?.text === '{' ? [following(body, `${call};`)] : [];
}

/** Shows `watch` the variables that a function's result may go on using. @param {Token} token @returns {Edit[]} */
function rewriteReturn(token) {
  const next = tokens[token.index + 1];
  if (!next || next.opensLine || /^[;}:]$/.test(next.text) || !token.parent) return [];
  const before = tokens.slice(token.parent.index, token.index);
  const declared = before.filter(
    (it) => it.parent === token.parent && isName(it) && /^(let|var|const)$/.test(near(it, -1)),
  );
  return declared.length
    ? [following(token, ` $watch(${readers(declared.map((it) => it.text))}),`)]
    : [];
}

/** The code of an object that has a function to read each variable. @param {string[]} names */
const readers = (names) => `{${names.map((name) => `["${name}"]: () => ${name}`)}}`;

/** @param {string} source @param {Edit[]} edits */
function edited(source, edits) {
  let [code, done] = ['', 0];
  for (const [start, end, text] of edits.sort((a, b) => a[0] - b[0])) {
    code += source.slice(done, start) + text;
    done = end;
  }
  return code + source.slice(done);
}

/** Parses code alone, so that a stray bracket cannot reach out of the function round it. @param {string} code */
function checkSyntax(code) {
  try {
    evaluate(`'use strict'; throw 0;\n${code}`);
  } catch (error) {
    if (error === 0) return;
    const place = placeOf(error);
    const line = place.line && Math.min(place.line, sourceLines.length);
    refuse(limitOf(error) ?? 'exception', { value: `${error}`.toWellFormed(), ...place, line });
  }
}

/** Which of the script's names its top level declares. QuickJS is asked, without running any of it. @param {string} code */
function declaredIn(code) {
  const names = [...new Set(tokens.filter(isName).map((token) => token.text))];
  const outer = `let ${['$', ...names.filter((name) => name !== '$')].map((name) => `${name} = 0`)};`;
  const read = evaluate(`'use strict'; ${outer} (() => { return ${readers(names)};\n${code}\n})()`);
  return names.filter((name) => {
    try {
      return read[name]() !== 0;
    } catch {
      return true;
    }
  });
}

/**
 * @param {string} source
 * @returns {{ run: () => [Record<string, any>, Record<string, () => any>], onlyDeclares: boolean }}
 *   `run` gives the exports, and a function to read each variable of the top level.
 */
function compile(source) {
  [sourceLines, tokens] = [source.split('\n'), tokenise(source)];
  const [exported, isSimple] = [new Map(), onlyDeclares(source)];
  /** @type {Edit[]} */
  const edits = [];
  for (const token of tokens) {
    screenToken(token);
    // A private field could not be frozen or saved, so it becomes an ordinary one.
    if (token.text === '#') edits.push(replacing(token, '$'));
    if (!token.isWord) continue;
    if (token.text === 'export' && !token.parent) edits.push(...rewriteExport(token, exported));
    if (token.text === 'catch') edits.push(...rewriteCatch(token));
    if (token.text === 'for' || token.text === 'while') edits.push(...rewriteLoop(token));
    if (token.text === 'return' && !isSimple) edits.push(...rewriteReturn(token));
  }
  const code = edited(source, edits);
  checkSyntax(code);
  topLevelNames = declaredIn(code);
  const exports = [...exported].map(([name, variable]) => `[${stringify(name)}]: ${variable}`);
  const result = `[{${exports}}, ${readers(topLevelNames)}]`;
  return {
    run: evaluate(`'use strict'; () => {\n${code}\n;return ${result}}`),
    onlyDeclares: isSimple && !topLevelNames.some((name) => name === 'Math' || name === 'Object'),
  };
}
