// Starts the lesson player, once a run has captions or the address names a lesson.

import { copyLink } from '../shell/clipboard.js';
import { t } from '../shell/i18n.js';
import { isTyping } from '../shell/imports.js';
import { notify, reportLoadFailure } from '../shell/notices.js';
import { mountBar } from './bar.js';
import { Guide } from './guide.js';
import { loadLesson, openLesson, shortLink } from './library.js';

/** A presenter's clicker sends Page Down and Page Up. @type {Record<string, 'forward' | 'back' | undefined>} */
const MOVES = { ArrowRight: 'forward', PageDown: 'forward', ArrowLeft: 'back', PageUp: 'back' };

/** @param {import('../shell/app.js').App} app */
export function start(app) {
  const guide = new Guide(app);
  mountBar(guide);
  listenForKeys(guide);
  openShortLink(app);
}

/** @param {import('../shell/app.js').App} app */
async function openShortLink(app) {
  const query = new URLSearchParams(location.search);
  const id = query.get('lesson');
  if (id === null) return;
  try {
    const side = query.get('side') === '2' ? 2 : 1;
    const at = Number(query.get('at'));
    if (await loadLesson(id)) await openLesson(app.session, id, side, { undoable: false, at });
    else notify(t('lessons.unknown', { id }), 'error');
  } catch (error) {
    reportLoadFailure(/** @type {Error} */ (error), () => openShortLink(app));
    return;
  }
  // From here on the fragment holds the run, and Reload must not start it again. An embed writes none.
  if (app.embedded) return;
  const address = new URL(location.href);
  for (const name of ['lesson', 'side', 'at']) address.searchParams.delete(name);
  history.replaceState(history.state, '', address);
}

/** @param {Guide} guide */
function listenForKeys(guide) {
  document.addEventListener('keydown', (event) => {
    const move = MOVES[event.key];
    const modified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
    if (!move || modified || event.defaultPrevented || isTyping(event)) return;
    if (guide.app.views.current || document.querySelector('dialog[open], :popover-open')) return;
    // A clicker has no other way back into the lesson.
    const resumes = guide.takenOver && event.key.startsWith('Page');
    if (!resumes && guide.captions.length === 0) return;
    event.preventDefault();
    guide[resumes ? 'resume' : move]();
  });
}

/** @param {import('../shell/app.js').App} app */
export const copyShortLink = ({ session }) => copyLink(shortLink(session), 'share.copied');
