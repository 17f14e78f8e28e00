// Delivering by hand. The page is in this mode whenever the run's network is manual.

import { byId } from '../shell/dom.js';
import { t } from '../shell/i18n.js';
import { attempt } from '../shell/notices.js';
import { advisers } from '../stage/suggestion.js';
import { waitingList } from './list.js';
import { delivery, expiry } from './steps.js';
import { listenForTaps } from './taps.js';

/**
 * The recorded steps come first, then the oldest message, and then whatever would make something happen.
 * @param {import('../shell/session.js').Session} session
 * @returns {import('../stage/suggestion.js').Suggestion | undefined}
 */
function suggestStep(session) {
  const { player, playhead, frame } = session;
  if (!playhead.steps || frame.stage.kind !== 'cluster') return undefined;
  if (playhead.stop !== 'end') return { label: t('hand.next'), step: () => session.step(true) };
  /** @param {string} label @param {unknown} action */
  const offer = (label, action) =>
    action ? { label, step: () => session.act(action) } : undefined;
  const { messages, timers } = player.waiting();
  if (messages.length > 0) return offer(t('hand.oldest'), delivery(session, messages[0]));

  const { nodes, requests } = frame.stage;
  const live = nodes.filter(({ role, paused }) => role !== 'down' && !paused);
  const leader = live.find(({ role }) => role === 'leader');
  const asked = leader ?? (timers.length === 0 ? live[requests.length % live.length] : undefined);
  const offers = asked ? player.inspect({ node: asked.id })?.offers : [];
  const write = offers?.find(({ action }) => 'write' in Object(action));
  // A follower hears of a commit only with the next heartbeat, so a leader's timer is as good a step as a write.
  if (asked && write && (!leader || requests.length === 0))
    return offer(t('try.write', { node: asked.name }), write.action);
  const running = timers.filter((it) => it.is_shown && live.some(({ id }) => id === it.node));
  const timer = running.find(({ node }) => node === leader?.id) ?? running[0];
  return (
    timer && offer(t('hand.endTimer', { node: nodes[timer.node - 1].name }), expiry(session, timer))
  );
}

/** @param {import('../shell/app.js').App} app */
export function start(app) {
  const { session, inspector } = app;
  const handlers = {
    take(/** @type {unknown} */ action) {
      session.pause();
      attempt(() => session.act(action));
    },
    inspect(/** @type {import('../core').Target} */ selected) {
      session.set({ selected, playing: false });
      inspector.show('inspector');
    },
  };
  const list = waitingList(app, handlers);
  byId('narration').after(list.element);
  listenForTaps(app, handlers);
  advisers.push(suggestStep);

  session.on('refresh', () => {
    const { isManual } = session;
    byId('playground').classList.toggle('by-hand', isManual);
    list.element.hidden = !isManual;
    if (isManual) list.refresh();
  });
  session.set({});
}
