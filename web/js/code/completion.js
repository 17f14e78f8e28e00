// What the editor offers after `node.`, each with a line of help.

import { snippetCompletion } from '@codemirror/autocomplete';
import { syntaxTree } from '@codemirror/language';
import { t } from '../shell/i18n.js';

const PROPERTIES = ['id', 'peers', 'state', 'disk'];

/** Each method's parameters. */
const METHODS = {
  send: ['to', 'message'],
  broadcast: ['message'],
  setTimer: ['name', 'ms'],
  clearTimer: ['name'],
  become: ['role', '{ term, leader }'],
  commit: ['index', 'value'],
  reply: ['request'],
  say: ['text'],
};

/** @type {import('@codemirror/autocomplete').CompletionSource} */
export function completeNode(context) {
  const typed = context.matchBefore(/\bnode\.\w*/);
  const { name } = syntaxTree(context.state).resolveInner(context.pos, -1);
  if (!typed || /Comment|String/.test(name)) return null;
  const described = (/** @type {string} */ label) => ({ label, info: t(`code.node.${label}`) });
  const methods = Object.entries(METHODS).map(([label, parameters]) =>
    snippetCompletion(`${label}(#{})`, {
      ...described(label),
      detail: `(${parameters.join(', ')})`,
    }),
  );
  return {
    from: typed.from + 'node.'.length,
    options: [...PROPERTIES.map(described), ...methods],
    validFor: /^\w*$/,
  };
}
