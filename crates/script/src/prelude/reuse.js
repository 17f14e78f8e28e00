// Whether one run of a script's top level can serve every call. Running it afresh is always right, so any doubt means no.

/** Whether the top level only declares things. If so, no function can have hidden variables. @param {string} source */
function onlyDeclares(source) {
  if (tokens.some(isDoubtful) || ODD_COMMENTS.test(source)) return false;
  for (let index = 0; index < tokens.length; index++) {
    const token = tokens[index];
    const [before, after] = [near(token, -1), token.partner ? near(token.partner, 1) : ''];
    if (token.text === '{' && (before === ')' || before === '=>'))
      index = token.partner?.index ?? index;
    else if (token.text === '=>' && near(token, 1) !== '{') index = endOfArrow(token);
    else if (token.text === '(') {
      const isFunction = [-1, -2, -3].some((places) => near(token, places) === 'function');
      const hasParameters =
        after === '=>' || (after === '{' && (isFunction || token.parent?.text === '{'));
      const isHarmless = /^(Math\.\w+|Object\.freeze)$/.test(
        near(token, -3) + near(token, -2) + before,
      );
      const isCall = endsValue(tokens, index - 1) || before === '.';
      if (isCall && !hasParameters && !isHarmless) return false;
    } else if (token.text === '{' && !token.parent) {
      const isClass = before === 'class' || near(token, -2) === 'class';
      if (!isClass && !/^(=|default|export|const)$/.test(before)) return false;
      // Defining a class runs only its static parts and computed keys.
      const runs = (/** @type {Token} */ it) =>
        it.parent === token && /^(static|\[)$/.test(it.text);
      if (isClass && !tokens.some(runs)) index = token.partner?.index ?? index;
    } else if (token.text === '`' || token.text === '${') {
      if (!token.partner && endsValue(tokens, index - 1)) return false;
    } else if (token.text === '[') {
      // A computed key may be `toString`.
      if (endsValue(tokens, index - 1) || (token.parent?.text === '{' && before !== ':'))
        return false;
    } else if (token.text === 'Math' || token.text === 'Object') {
      if (!token.isWord) return false;
    } else if (RUNS_CODE.test(token.text)) return false;
  }
  return true;
}

/** The forms of comment, and the ends of line, that `tokenise` does not know. */
const ODD_COMMENTS = /<!--|(?<![-<])-->|[\u2028\u2029]/;

const RUNS_CODE =
  /^(new|if|for|while|do|switch|try|extends|static|get|set|Symbol|\?|["']?(toString|valueOf|join|prototype|__proto__)["']?)$|\\/;

/** The index of the last token of an arrow function that has no braces. @param {Token} arrow */
function endOfArrow(arrow) {
  let last = arrow.index;
  for (let next = tokens[last + 1]; next && next.parent === arrow.parent; next = tokens[last + 1]) {
    if (next.text === ',' || next.text === ';') break;
    if (next.opensLine && !/^[-+*%&|?:.]$/.test(next.text) && endsValue(tokens, last)) break;
    last = Math.max(next.index, next.partner?.index ?? 0);
  }
  return last;
}
