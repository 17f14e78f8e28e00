// The course "Build Raft": one naive version after another, each with a few words under the stage.

import { button, byId, el, iconButton, setText } from '../shell/dom.js';
import { t } from '../shell/i18n.js';
import { courseSteps, textOf } from './library.js';
import { openStep } from './open.js';
import { startHunt } from './run.js';

/** The lines of a text that the step before this one lacks. @param {unknown} id @param {string} text */
export async function addedLines(id, text) {
  try {
    const steps = id ? await courseSteps() : [];
    const before = steps[steps.findIndex((step) => step.id === id) - 1];
    if (!before) return [];
    const old = new Set((await textOf(before)).split('\n'));
    return text.split('\n').flatMap((line, place) => (old.has(line) ? [] : place + 1));
  } catch {
    // The course works without the marks.
    return [];
  }
}

/** @param {import('../shell/app.js').App} app */
export async function start(app) {
  const { session, tabs } = app;
  const steps = await courseSteps();
  const place = () => steps.findIndex(({ id }) => id === session.extras.course);
  const move = (/** @type {number} */ by) => openStep(app, steps[place() + by].id);

  const title = el('strong');
  const text = el('p', { 'aria-live': 'polite' });
  const back = iconButton('left', 'course.back', () => move(-1));
  const fix = button('course.fix', toggleHint);
  const next = button('course.next', () => move(1));
  const leave = iconButton('close', 'course.leave', () => session.setExtra('course', undefined));
  const hunt = button('code.hunt', () => startHunt(app), { class: 'button primary' });
  const bar = el(
    'section',
    { id: 'course', label: 'course.title' },
    el('div', { class: 'row spread' }, title, leave),
    text,
    el('div', { class: 'offers' }, back, hunt, fix, next),
  );
  byId('actions').after(bar);
  /** The step whose hint shows in place of its text. @type {string | undefined} */
  let hinted;

  function toggleHint() {
    hinted = hinted === session.extras.course ? undefined : session.extras.course;
    if (hinted) tabs.show('code');
    render();
  }

  function render() {
    const at = session.isScript ? place() : -1;
    bar.hidden = at < 0;
    byId('playground').classList.toggle('in-course', at >= 0);
    if (bar.hidden) return;
    const { id } = steps[at];
    const name = t(`course.${id}.title`);
    setText(title, t('course.step', { step: at + 1, steps: steps.length, name }));
    setText(text, t(`course.${id}.${hinted === id ? 'hint' : 'text'}`));
    const focused = document.activeElement;
    back.disabled = at === 0;
    fix.hidden = next.hidden = at === steps.length - 1;
    if (focused === back && back.disabled) next.focus();
    if (focused === next && next.hidden) back.focus();
    fix.ariaPressed = String(hinted === id);
    bar.classList.toggle('hinting', hinted === id);
  }

  session.on('scenario', render);
  session.on('extras', render);
  render();
  await followShortLink(app);
}

/** Opens the step of an address such as `?course=terms`. @param {import('../shell/app.js').App} app */
async function followShortLink(app) {
  const id = new URLSearchParams(location.search).get('course');
  if (id === null) return;
  await openStep(app, id, { undoable: false });
  // From here on the fragment holds the run, and Reload must not start it again.
  if (app.embedded || !app.session.extras.course) return;
  const address = new URL(location.href);
  address.searchParams.delete('course');
  history.replaceState(history.state, '', address);
}
