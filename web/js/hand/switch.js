// The way into delivering by hand, and out of it.

import { button, relabel } from '../shell/dom.js';
import { attempt, withWholeEngine } from '../shell/notices.js';

/**
 * Starts the same cluster afresh. Core drops the actions, and a title or captions would be about those.
 * @param {import('../shell/session.js').Session} session @param {boolean} manual
 */
export function setManual(session, manual) {
  session.pause();
  const patch = { network: { manual }, title: null, captions: null, until_ms: null };
  if (attempt(() => session.edit(patch)) && !manual) session.play();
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
