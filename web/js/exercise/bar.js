// The task above the stage, what has been spent on it, and whether it is solved.

import { withChips } from '../shell/chips.js';
import { copyLink } from '../shell/clipboard.js';
import { button, byId, el, iconButton, setAttribute, setText } from '../shell/dom.js';
import { Player } from '../shell/engine.js';
import { language, t } from '../shell/i18n.js';
import { icon } from '../shell/icons.js';
import { attempt, notify } from '../shell/notices.js';
import { isCancelled } from '../shell/workers.js';
import { Marker, withoutAnswer } from './marking.js';

/** @typedef {import('../shell/session.js').Session} Session */

/** A script changes as it is typed, and takes a whole hunt to mark. */
const TYPING_MS = 700;

/** @param {import('../shell/app.js').App} app */
export function mountBar({ session }) {
  const task = el('p', { id: 'exercise-task', tabindex: 0 });
  const hint = el('p', { id: 'exercise-hint', hidden: true });
  const [spent, allowed] = [el('strong'), el('span')];
  const verdict = el('p', { id: 'exercise-verdict', role: 'status' });
  const next = el('div', { id: 'exercise-next', hidden: true });
  const showHint = button('exercise.hint', () => revealHint(Boolean(hint.hidden)), {
    'aria-controls': hint.id,
  });
  const again = button('exercise.again', () => startAgain(session));
  const copy = button('exercise.copy', () => copyAnswer(session));
  const showRun = button('exercise.showRun', () => failure && showFailure(session, failure));
  const bar = el(
    'section',
    { id: 'exercise', label: 'exercise.label' },
    task,
    iconButton('close', 'exercise.leave', () => leave(session), { id: 'leave-exercise' }),
    hint,
    el('p', { class: 'exercise-terms' }, spent, allowed),
    verdict,
    el('div', { class: 'exercise-buttons' }, showRun, showHint, again, copy, next),
  );
  byId('figure').prepend(bar);

  const marker = new Marker();
  /** The text and language that the verdict is for. */
  let marked = '';
  let shownTask = '';
  let wait = 0;
  /** The trial in which a script failed. @type {string | undefined} */
  let failure;

  /** @param {boolean} wanted */
  function revealHint(wanted) {
    hint.hidden = !wanted;
    showHint.ariaExpanded = String(wanted);
  }

  /** @param {'marking' | 'solved' | 'unsolved' | 'refused'} state @param {string} [why] */
  function say(state, why = '') {
    const picture = { solved: icon('check'), refused: icon('warning'), marking: '', unsolved: '' };
    const words = el('span', {}, el('strong', {}, t(`exercise.state.${state}`)), ' ', why);
    verdict.replaceChildren(picture[state], words);
    setAttribute(bar, 'data-state', state);
    bar.ariaBusy = state === 'marking' ? 'true' : null;
    next.hidden = state !== 'solved';
    showRun.hidden = state !== 'unsolved' || !failure;
    copy.classList.toggle('primary', state === 'solved' && next.childElementCount === 0);
  }

  /** @param {boolean} asksForScript */
  async function judge(asksForScript) {
    const [{ source }, asked] = [session, marked];
    try {
      const limits = await marker.pool.call('markingLimits', source);
      const mark = await marker.mark(source, source, limits);
      if (asked !== marked) return;
      setText(allowed, limits.allowed.join(t('exercise.comma')));
      failure = mark.replay && !JSON.parse(mark.replay).exercise ? mark.replay : undefined;
      // The stage shows the playhead, and the goal is about the end. By hand the two are one.
      const isTimed = !asksForScript && !session.isManual;
      const why = isTimed ? t('exercise.atEnd', { why: mark.why }) : mark.why;
      say(mark.solved ? 'solved' : 'unsolved', mark.solved ? mark.why : why);
      if (mark.solved) session.emit('solved');
    } catch (error) {
      if (asked === marked && !isCancelled(error))
        say('refused', /** @type {Error} */ (error).message);
    }
  }

  function render() {
    const { exercise } = session.description;
    bar.hidden = !exercise;
    if (!exercise) {
      [marked, shownTask] = ['', ''];
      clearTimeout(wait);
      return marker.close();
    }
    if (marked === language + session.source) return;
    marked = language + session.source;
    const { used, most_actions: most, asks_for_script: asksForScript } = exercise;
    const isNew = shownTask !== exercise.task;
    if (isNew) {
      revealHint(false);
      setText(allowed, '');
    }
    shownTask = exercise.task;
    showChips();
    showHint.hidden = !exercise.hint;
    again.hidden = spent.hidden = asksForScript;
    setText(
      spent,
      t(most === null ? 'exercise.used' : 'exercise.usedOf', { used, most: most ?? 0 }),
    );

    clearTimeout(wait);
    // Otherwise the verdict comes within a frame or two, and a word in between would only flicker.
    if (isNew || asksForScript) say('marking');
    bar.ariaBusy = 'true';
    if (asksForScript) marker.close();
    wait = setTimeout(() => judge(asksForScript), asksForScript && !isNew ? TYPING_MS : 0);
  }

  /** A task is about what is to come, so its nodes do not take the roles that they have now. */
  function showChips() {
    const { exercise } = session.description;
    for (const [element, text] of /** @type {const} */ ([
      [task, exercise?.task],
      [hint, exercise?.hint],
    ])) {
      element.replaceChildren(...withChips(session, { text: text ?? '' }));
      for (const chip of element.querySelectorAll('.chip'))
        chip.setAttribute('data-role', 'follower');
    }
  }

  session.on('scenario', render);
  render();
}

/** @param {Session} session */
function startAgain(session) {
  const { used = 0, from_ms = 0 } = session.description.exercise ?? {};
  const moment = { at_ms: from_ms };
  session.pause();
  if (used === 0) session.go(moment);
  else session.revise(Player.open(JSON.stringify(withoutAnswer(session.source))), { moment });
}

/** The run stays, to be played with freely. Undo and Back return to the exercise. @param {Session} session */
function leave(session) {
  session.open(session.player.patched('{"exercise":null}'), { moment: session.moment, extras: {} });
  byId('more').focus();
}

/** @param {Session} session */
async function copyAnswer(session) {
  await session.ready();
  attempt(() => copyLink(session.link(), 'exercise.copied'));
}

/** Opens the trial in which a script failed. What is mended there goes back into the exercise. @param {Session} session @param {string} run */
function showFailure(session, run) {
  const [exercise, { extras }] = [JSON.parse(session.source), session];
  session.open(run, { moment: { at_ms: JSON.parse(run).until_ms } });
  const back = button('exercise.back', () => {
    const { script = exercise.script } = JSON.parse(session.source);
    session.open(JSON.stringify({ ...exercise, script }), { extras });
  });
  const notice = notify(t('exercise.failedHere'), 'offer', back);
  // An undo while mending the script opens the run again, and the way back must stay.
  session.next('leave').then(() => notice.remove());
}
