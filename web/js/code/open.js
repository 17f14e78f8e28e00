// Opens a script as a run of its own, with its code beside the stage.

import { loadScripts } from '../script/loading.js';
import { reducedMotion } from '../shell/appearance.js';
import { wholeEngine } from '../shell/engine.js';
import { attempt, clearNotices, withRetry } from '../shell/notices.js';
import { drafts, keepDraft } from './drafts.js';
import { courseSteps, starter, textOf } from './library.js';

/** @typedef {import('../shell/app.js').App} App */

/** With so few, a hunt's story is short. */
const COURSE_NODES = 3;

/**
 * A draft that does not run opens over the run of its `base`.
 * @param {App} app
 * @param {{ text: string, base?: string, course?: string }} script
 */
async function open({ session, tabs }, { text, base = text, course }, { undoable = true } = {}) {
  await Promise.all([wholeEngine(), loadScripts()]);
  const scenario = { algorithm: 'script', script: base, nodes: course && COURSE_NODES };
  const options = { play: !reducedMotion.matches, undoable, extras: course ? { course } : {} };
  // The run gets its name as the last one is left, and the editor then looks for a draft of that name.
  const stop = session.on('leave', () => {
    if (base !== text) keepDraft({ text, base, course, document: session.document });
  });
  clearNotices();
  const isOpen = attempt(() => {
    // Within an exercise, another script is another answer.
    if (session.description.exercise?.asks_for_script && !course)
      session.revise(session.player.patched(JSON.stringify({ script: text })));
    else session.open(JSON.stringify(scenario), options);
  });
  stop();
  // A phone has no room for both the course's text and the code.
  const isCramped = course && base === text && matchMedia('(max-width: 760px)').matches;
  if (isOpen) await tabs.show(isCramped ? null : 'code');
}

/** @param {App} app @param {Parameters<typeof open>[1]} script */
export const openScript = (app, script) => withRetry(() => open(app, script));

/** @param {App} app @param {string} [name] */
export const openStarter = (app, name) =>
  withRetry(async () => open(app, { text: await starter(name) }));

/** Goes on with the latest draft, if there is one. @param {App} app */
export function openLatest(app) {
  const draft = drafts().find(({ course }) => !course);
  return draft ? openScript(app, draft) : openStarter(app);
}

/** Opens a step of the course, or else the first. @param {App} app @param {string} id @param {{ undoable?: boolean }} [options] */
export function openStep(app, id, options) {
  return withRetry(async () => {
    const steps = await courseSteps();
    const step = steps.find((it) => it.id === id) ?? steps[0];
    await open(app, { text: await textOf(step), course: step.id }, options);
  });
}
