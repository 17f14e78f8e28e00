// What to do next with an election: learn, try the cure, or pass it on.

import { openLesson } from '../lessons/library.js';
import { reducedMotion } from '../shell/appearance.js';
import { button, el, textButton } from '../shell/dom.js';
import { download } from '../shell/files.js';
import { attempt, clearNotices, withRetry } from '../shell/notices.js';

const FORMATS = [
  { format: 'svg', label: 'SVG', name: 'election.svg', type: 'image/svg+xml' },
  { format: 'mermaid', label: 'Mermaid', name: 'election.mmd', type: 'text/plain' },
  { format: 'jsonl', label: 'JSON Lines', name: 'election.jsonl', type: 'application/jsonl' },
];

/**
 * @param {import('../shell/session.js').Session} run The playground's session.
 * @param {() => import('./engine.js').RecordedPlayer} player
 * @param {() => void} onchange Called when names are to be kept, or no longer.
 */
export function actions(run, player, onchange) {
  const names = el('input', { type: 'checkbox', id: 'logs-names', onchange });
  const choice = el('label', { class: 'row' }, names, el('span', { t: 'logs.keepNames' }));

  const learn = () => withRetry(() => openLesson(run, player().lesson()));

  function simulate() {
    clearNotices();
    attempt(() => run.open(player().scenario(), { play: !reducedMotion.matches }));
  }

  const exports = FORMATS.map(({ format, label, name, type }) => {
    const isDark = () => document.documentElement.dataset.theme === 'dark';
    const save = () => download(name, player().exported(format, names.checked, isDark()), type);
    return textButton(label, () => attempt(save));
  });
  const element = el(
    'div',
    { class: 'logs-actions' },
    el('div', { class: 'offers' }, button('logs.lesson', learn), button('logs.simulate', simulate)),
    el('div', { class: 'offers' }, el('span', { t: 'logs.export' }), ...exports, choice),
    el('p', { class: 'hint', t: 'logs.private' }),
  );
  return { element, names, choice };
}
