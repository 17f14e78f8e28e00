// Messages about the page itself: a refused input, a copied link.

import { button, byId, el, iconButton } from './dom.js';
import { isEngineWhole, wholeEngine } from './engine.js';
import { t } from './i18n.js';

const BRIEF_MS = 3000;

/**
 * Shows a message in place of the last. An `info` leaves by itself; the others wait to be closed.
 * @param {string} text
 * @param {'info' | 'offer' | 'warning' | 'error'} [kind]
 * @param {HTMLElement[]} controls
 */
export function notify(text, kind = 'info', ...controls) {
  const close = iconButton('close', 'page.close', () => notice.remove());
  const role = kind === 'info' || kind === 'offer' ? 'status' : 'alert';
  const parts = [el('p', {}, text), ...controls, close];
  const notice = el('div', { class: `notice ${kind}`, role }, ...parts);
  byId('notices').replaceChildren(notice);
  if (kind === 'info') setTimeout(() => notice.remove(), BRIEF_MS);
  return notice;
}

/** Says that a part of the page could not be fetched, and offers another try. @param {Error} error @param {() => unknown} retry */
export function reportLoadFailure(error, retry) {
  const again = button('failure.retry', () => {
    notice.remove();
    retry();
  });
  const notice = notify(t('failure.part', { reason: error.message }), 'error', again);
  return notice;
}

/** Does something that fetches a part of the page. @param {() => Promise<unknown>} work @returns {Promise<unknown>} */
export function withRetry(work) {
  return work().catch((error) => reportLoadFailure(error, () => withRetry(work)));
}

export function clearNotices() {
  byId('notices').replaceChildren();
}

/**
 * Does something that the user's input may make fail, and shows the reason if it does.
 * @param {() => unknown} work
 * @param {(reason: string, cause?: string) => void} [refused] Shows the reason somewhere other than in a notice.
 *   `cause` is core's reason without its place in the JSON.
 * @returns {boolean} Whether it worked.
 */
export function attempt(work, refused = (reason) => notify(reason, 'error')) {
  try {
    work();
    return true;
  } catch (error) {
    // Core refuses with a plain Error. Anything else is our own bug, not the user's input.
    if (!(error instanceof Error) || error.name !== 'Error') throw error;
    refused(error.message, typeof error.cause === 'string' ? error.cause : undefined);
    return false;
  }
}

/** Does something that needs the whole simulator: at once if that is there. @param {() => unknown} work */
export function withWholeEngine(work) {
  if (isEngineWhole()) work();
  else wholeEngine().then(work, (error) => reportLoadFailure(error, () => withWholeEngine(work)));
}
