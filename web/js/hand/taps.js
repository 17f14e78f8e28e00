// On the stage, a tap delivers a message or ends a timer. A long press or a right click opens its card.

import { aboutMessage, aboutTimer, delivery, expiry } from './steps.js';
import { keyOf, trafficOf } from './traffic.js';

/** A pointer that has moved further was drawing a partition. */
const TAP_PX = 10;

/**
 * @param {import('../shell/app.js').App} app
 * @param {{ take: (action: unknown) => void, inspect: (target: import('../core').Target) => void }} handlers
 */
export function listenForTaps({ session, stage, partitioner }, { take, inspect }) {
  const host = /** @type {HTMLElement} */ (stage.canvas.parentElement);
  let pressed = { clientX: 0, clientY: 0 };
  let hasTaken = false;

  /** @param {MouseEvent} event */
  function tokenAt(event) {
    const target = /** @type {HTMLElement} */ (event.target);
    // A key that presses a node's button makes a click with no place.
    const isOnStage = target === stage.canvas || (target.dataset.node && event.clientX > 0);
    if (!isOnStage || partitioner.picked()) return undefined;
    return trafficOf(stage)?.tokenAt(stage.pointOf(event), target.dataset.node ? 0 : undefined);
  }

  /** @param {import('./tokens.js').Token} token */
  const targetOf = ({ message, timer }) =>
    message ? { message: message.serial } : { node: Number(timer?.node) };
  /** @param {import('./tokens.js').Token} token */
  const actionOf = ({ message, timer }) =>
    message ? delivery(session, message) : timer && expiry(session, timer);

  /** @param {MouseEvent} event */
  function tap(event) {
    // The second click of a double click would land on whatever has taken the token's place.
    if (event.detail > 1 && hasTaken) return event.stopPropagation();
    const token = tokenAt(event);
    const moved = Math.hypot(event.clientX - pressed.clientX, event.clientY - pressed.clientY);
    hasTaken = Boolean(token) && moved < TAP_PX;
    if (!token || !hasTaken) return;
    event.stopPropagation();
    trafficOf(stage)?.point('');
    const action = actionOf(token);
    if (action) take(action);
    else inspect(targetOf(token));
  }

  /** @param {import('./tokens.js').Token} token */
  function titleOf({ message, timer }) {
    const names = session.player.names();
    if (message)
      return aboutMessage(message.is_behind ? 'hand.behind' : 'hand.deliver', message, names);
    return timer ? aboutTimer(timer, names) : '';
  }

  host.addEventListener('pointerdown', (event) => (pressed = event));
  host.addEventListener('click', tap, { capture: true });
  host.addEventListener('contextmenu', (event) => {
    const token = tokenAt(event);
    if (!token) return;
    event.preventDefault();
    inspect(targetOf(token));
  });
  host.addEventListener('pointermove', (event) => {
    const token = event.pointerType === 'touch' ? undefined : tokenAt(event);
    trafficOf(stage)?.point(token ? keyOf(token) : '');
    if (token) host.classList.add('pointing');
    if (token) stage.canvas.title = titleOf(token);
    else stage.canvas.removeAttribute('title');
  });
  host.addEventListener('pointerleave', () => trafficOf(stage)?.point(''));
}
