// Under the sentence: one thing to try, and the way to all the others.

import { reducedMotion } from '../shell/appearance.js';
import { button, byId, el, setText, textButton } from '../shell/dom.js';
import { attempt } from '../shell/notices.js';
import { suggestion } from './suggestion.js';

/** @param {import('../shell/app.js').App} app */
export function mountActions({ session, inspector }) {
  /** @type {ReturnType<typeof suggestion>} */
  let suggested;
  const first = textButton('', () => {}, { id: 'try', class: 'button primary', onclick: take });
  const more = button('try.more', toggleInspector, { id: 'more', 'aria-expanded': 'false' });
  byId('actions').append(first, more, el('p', { class: 'hint', t: 'try.hint' }));

  /** @param {MouseEvent} event */
  function take({ detail }) {
    if (suggested?.step) return void attempt(suggested.step);
    // The second click of a double click would undo the first.
    if (detail > 1 || !attempt(() => session.act(suggested?.action))) return;
    if (!reducedMotion.matches) session.set({ playing: true });
  }

  async function toggleInspector() {
    const isOpen = more.ariaExpanded === 'true';
    inspector.show(null);
    if (!isOpen) await inspector.show('inspector');
  }

  session.on('refresh', () => {
    suggested = suggestion(session);
    first.hidden = !suggested;
    setText(first, suggested?.label ?? '');
    more.ariaExpanded = String(inspector.current !== null && session.selected === 'all');
  });
  inspector.on('change', () => {
    const host = byId('inspector');
    const hadFocus = host.contains(document.activeElement);
    host.hidden = !inspector.current;
    byId('playground').classList.toggle('inspecting', !host.hidden);
    if (host.hidden && hadFocus) more.focus();
    more.ariaExpanded = String(!host.hidden && session.selected === 'all');
  });
  // It is fetched while the pointer is still on its way to a node. A failure shows when it is wanted.
  const fetchAhead = () => inspector.panels[0].load().catch(() => {});
  byId('stage').addEventListener('pointerenter', fetchAhead, { once: true });
}
