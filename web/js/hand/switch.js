// The way into delivering by hand, and out of it.

import { button, relabel } from '../shell/dom.js';
import { attempt, withWholeEngine } from '../shell/notices.js';

/** The edit that changes the mode. Core drops the actions, and a title or captions would be about those. @param {boolean} manual */
export const withManual = (manual) => ({
  network: { manual },
  title: null,
  captions: null,
  until_ms: null,
});

/**
 * Starts the same cluster afresh.
 * @param {import('../shell/session.js').Session} session @param {boolean} manual
 */
export function setManual(session, manual) {
  session.pause();
  if (attempt(() => session.edit(withManual(manual))) && !manual) session.play();
}

/** @param {Pick<import('../shell/app.js').App, 'session' | 'inspector'>} app */
export function manualSwitch({ session, inspector }) {
  const element = button('hand.enter', ({ detail }) => {
    if (detail > 1) return;
    withWholeEngine(() => setManual(session, !session.isManual));
    inspector.show(null);
  });
  element.classList.add('manual-switch');
  function render() {
    element.hidden = !session.isCluster;
    relabel(element, session.isManual ? 'hand.leave' : 'hand.enter');
  }
  session.on('scenario', render);
  render();
  return element;
}
