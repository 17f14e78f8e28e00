// The button that opens the form for regions, which loads only then.

import { button } from '../shell/dom.js';
import { withRetry } from '../shell/notices.js';
import { styled } from '../shell/styles.js';

/** @param {import('../shell/session.js').Session} session */
export function regionsButton(session) {
  const open = async () => (await styled('regions', import('./dialog.js'))).show(session);
  return button('regions.open', () => withRetry(open));
}
