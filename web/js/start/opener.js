// The button that opens the editor of the starting state, which loads only then.

import { button } from '../shell/dom.js';
import { withRetry } from '../shell/notices.js';
import { styled } from '../shell/styles.js';

/** @param {import('../shell/session.js').Session} session */
export function startButton(session) {
  const open = async () => (await styled('start', import('./editor.js'))).show(session);
  const opener = button('start.open', () => withRetry(open));
  /** An exercise's set-up is locked. */
  const render = () => {
    opener.hidden = !session.isCluster || Boolean(session.description.exercise);
  };
  session.on('scenario', render);
  render();
  return opener;
}
