// Remembers that a puzzle of the gallery is solved, and offers the next.

import { loadLesson, openLesson, playerOf } from '../lessons/library.js';
import { button } from '../shell/dom.js';
import { withRetry } from '../shell/notices.js';
import { setPreference } from '../shell/preferences.js';

/** @param {string} source */
const taskIn = (source) => JSON.stringify(JSON.parse(source).exercise?.task);

/** The open puzzle. A link may name one and hold another exercise. @param {import('../shell/session.js').Session} session */
async function puzzleIn(session) {
  const { extras, source } = session;
  const puzzle = await loadLesson(String(extras.puzzle)).catch(() => undefined);
  if (!puzzle?.difficulty) return undefined;
  const player = playerOf(puzzle);
  const isSame = taskIn(player.scenario()) === taskIn(source);
  player.free();
  return isSame ? puzzle : undefined;
}

/** @param {import('../shell/app.js').App} app */
export function start({ session, views }) {
  const slot = () => document.getElementById('exercise-next');

  /** @param {string} id */
  const open = (id) =>
    withRetry(async () => {
      await openLesson(session, id);
      document.getElementById('exercise-task')?.focus();
    });

  session.on('open', () => slot()?.replaceChildren());
  session.on('solved', async () => {
    const puzzle = await puzzleIn(session);
    if (!puzzle) return;
    setPreference(`finished.${puzzle.id}`, '1');
    if (session.extras.puzzle !== puzzle.id || slot()?.hasChildNodes()) return;
    const { next } = puzzle;
    const props = { class: 'button primary' };
    slot()?.append(
      next
        ? button('lessons.nextPuzzle', () => open(next.id), props)
        : button('lessons.backToLearn', () => views.show('lessons'), props),
    );
  });
}
