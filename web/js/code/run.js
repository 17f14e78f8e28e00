// What a script's run says about its code.

import { wasm } from '../shell/engine.js';
import { attempt } from '../shell/notices.js';
import { freshViolation } from '../stage/caption.js';

/**
 * @typedef {import('../shell/engine.js').Player} Player
 * @typedef {import('../shell/session.js').Session} Session
 * @typedef {{ message: string, line?: number | null, at_ms?: number }} Failure
 * @typedef {NonNullable<ReturnType<Player['scriptStep']>>} Step
 * @typedef {Step & { deciding: number | null }} Call One run of a handler, with the line that says most about it.
 */

/** After a claim to lead or to stand, these calls on `node` tell most about a step. */
const TELLING = ['reply', 'commit', 'say', 'become', 'broadcast', 'send', 'setTimer'];

/** @param {Session} session @returns {string | undefined} */
export function scriptOf({ source, isScript }) {
  return isScript ? JSON.parse(source).script : undefined;
}

/**
 * A new player for the same scenario with another script, or why there is none.
 * @param {Player} old @param {string} script
 * @returns {{ player?: Player, refusal: Failure | null }}
 */
export function withScript(old, script) {
  /** @type {ReturnType<typeof withScript>} */
  const result = { refusal: null };
  attempt(
    () => {
      result.refusal = wasm.checkScript(script);
      if (!result.refusal) result.player = old.patched(JSON.stringify({ script }));
    },
    (reason, cause) => (result.refusal = { message: cause ?? reason }),
  );
  return result;
}

/** The error on which a run stops, as far as it is worked out. @param {Player} player @returns {Failure | null} */
export function failureOf(player) {
  const fault = player.scriptFault();
  return fault && { ...fault, at_ms: player.exploredTime() };
}

/** @param {Player} player @param {number} index @returns {Call | null} */
function callAt(player, index) {
  const step = player.scriptStep(index);
  if (!step) return null;
  const last = (/** @type {string} */ name) => step.effects.findLast(({ call }) => call === name);
  const claim = /^.(leader|candidate)/.test(last('become')?.text ?? '')
    ? last('become')
    : undefined;
  const telling = [claim, ...TELLING.map(last)].find((effect) => effect?.line);
  return { ...step, deciding: telling?.line ?? step.line };
}

/** @type {WeakMap<import('../core').Frame, Call | null>} */
const calls = new WeakMap();

/** The call behind the sentence under the stage. @param {Session} session */
export function callAtPlayhead({ frame, player, playhead }) {
  if (calls.has(frame)) return calls.get(frame) ?? null;
  const { caption } = frame;
  const violation = freshViolation(frame);
  // No handler runs as a check's time is up, so the last step towards it stands in.
  const events = violation
    ? [...player.story(violation.event).map(({ index }) => index), violation.event]
    : [caption && [caption.index, ...caption.others].findLast((it) => it < playhead.events)];
  let call = null;
  for (const index of events.reverse())
    if (typeof index === 'number') call ??= callAt(player, index);
  calls.set(frame, call);
  return call;
}

/** @param {import('../shell/app.js').App} app @param {number} line */
export async function showLine({ session, tabs }, line) {
  await tabs.show('code');
  session.emit('line', line);
}

/** @param {import('../shell/app.js').App} app */
export async function startHunt({ session, tabs }) {
  await tabs.show('hunt');
  session.emit('hunt');
}
