// The obvious thing to try next: mend what is broken, or else break what matters most.

import { t } from '../shell/i18n.js';

/**
 * @typedef {import('../shell/session.js').Session} Session
 * @typedef {{ label: string, action?: unknown, step?: () => void }} Suggestion
 *   A `step` is taken in place of an action. It starts no playback, and each of several quick clicks takes one.
 */

/** A feature's own suggestions, which come first. @type {((session: Session) => Suggestion | undefined)[]} */
export const advisers = [];

/** @param {Session} session @returns {Suggestion | undefined} */
export function suggestion(session) {
  const advised = advisers.map((advise) => advise(session)).find(Boolean);
  if (advised) return advised;
  const {
    player,
    frame: { stage },
  } = session;
  /** @param {string} verb @param {import('../core').Target} target */
  const offered = (verb, target = 'all') =>
    player.inspect(target)?.offers.find(({ action }) => action === verb || verb in Object(action));
  /** @param {'crash' | 'pause' | 'resume' | 'timeout' | 'write'} verb @param {{ id: number } | undefined} node */
  const on = (verb, node) => {
    const offer = node && offered(verb, { node: node.id });
    return offer && { ...offer, label: t(`try.${verb}`, { node: player.names()[node.id - 1] }) };
  };

  if (stage.kind === 'pool') {
    const paused = stage.workers.find(({ status }) => status === 'paused');
    const busy = stage.workers.find(({ task }) => task);
    return on('resume', paused) ?? on('pause', busy) ?? offered('submit');
  }

  const { nodes } = stage;
  const paused = nodes.find((node) => node.paused);
  // A lease copes with a crash. It is a pause that tests it.
  const holder = nodes.find(({ role }) => role === 'leader' && nodes[0].role === 'store');
  const repair = offered('heal') ?? offered('restart') ?? on('resume', paused);
  const usual = repair ?? on('pause', holder) ?? offered('crash');
  if (usual) return usual;
  const isStill = stage.in_flight === 0 && nodes.every(({ timer }) => !timer);
  if (!isStill) return on('crash', nodes.find(({ role }) => role === 'candidate') ?? nodes[0]);
  // Nothing will happen unless somebody starts it. Each request goes to another node.
  const next = nodes[stage.requests.length % nodes.length];
  return on('write', next) ?? on('timeout', next);
}
