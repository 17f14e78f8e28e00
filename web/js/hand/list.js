// What waits, as a list: all that the stage offers, for keyboards, screen readers and crowded stages.

import { button, byId, el, setText, syncChildren } from '../shell/dom.js';
import { language, t } from '../shell/i18n.js';
import { drawnIcon, icon } from '../shell/icons.js';
import { aboutMessage, aboutTimer, delivery, drop, expiry } from './steps.js';
import { setManual } from './switch.js';
import { keyOf, trafficOf } from './traffic.js';

/** @typedef {import('./steps.js').Message} Message @typedef {import('./steps.js').Timer} Timer */

const MOST_LISTED = 40;
/** With more than this to list, the reader can ask for one node's. */
const MOST_UNFILTERED = 12;
const CLOCK = 'M4 12a8 8 0 1 0 16 0 8 8 0 0 0-16 0M12 7.5V12l3 2';
const DOTS = 'M5.5 12h.5M11.75 12h.5M18 12h.5';

/**
 * @param {import('../shell/app.js').App} app
 * @param {{ take: (action: unknown) => void, inspect: (target: import('../core').Target) => void }} handlers
 */
export function waitingList({ session, stage }, { take, inspect }) {
  const heading = el('h2', { id: 'waiting-title', tabindex: -1 });
  const filter = el('select', { label: 'hand.filter', onchange: render });
  const leave = button('hand.leave', leaveMode, { class: 'button quiet manual-switch' });
  const messages = el('ul', { class: 'waiting-messages', label: 'stage.messages' });
  const timers = el('ul', { class: 'waiting-timers', label: 'hand.timers' });
  const rest = el('p', { class: 'hint' });
  const items = el('div', { class: 'waiting-items', onkeydown }, messages, timers, rest);
  const element = el(
    'section',
    { id: 'waiting', 'aria-labelledby': heading.id },
    el('div', { class: 'row' }, heading, filter, leave),
    items,
  );
  /** @type {Map<string, Message>} */
  let bySerial = new Map();
  /** @type {import('../core').Frame | undefined} */
  let shown;

  const mainButtons = () =>
    [...items.querySelectorAll('button')].filter((it) => it.matches('.step'));
  /** Places change as messages go, so a row finds its message anew. @param {Message} message */
  const present = (message) => bySerial.get(String(message.serial)) ?? message;

  function leaveMode() {
    setManual(session, false);
    byId('more').focus();
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    const row = /** @type {HTMLElement} */ (event.target).closest('li');
    const all = mainButtons();
    const at = all.findIndex((it) => row?.contains(it));
    const to = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: all.length - 1 }[event.key];
    if (event.key === 'Delete' || event.key === 'Backspace')
      /** @type {HTMLElement | null | undefined} */ (row?.querySelector('.drop'))?.click();
    else if (to === undefined) return;
    else all[to]?.focus();
    event.preventDefault();
  }

  /** @param {string} key @param {HTMLElement[]} buttons */
  function row(key, ...buttons) {
    const point = (/** @type {string} */ at) => () => trafficOf(stage)?.point(at);
    const onpointerenter = (/** @type {PointerEvent} */ { pointerType }) =>
      pointerType !== 'touch' && point(key)();
    const onfocusin = (/** @type {FocusEvent} */ { target }) =>
      /** @type {HTMLElement} */ (target).matches(':focus-visible') && point(key)();
    const events = { onpointerenter, onfocusin, onpointerleave: point(''), onfocusout: point('') };
    return el('li', events, ...buttons);
  }

  /** @param {string} classes @param {string} name @param {(event: MouseEvent) => unknown} onclick @param {Node[]} parts */
  const control = (classes, name, onclick, ...parts) =>
    el(
      'button',
      { type: 'button', class: classes, 'aria-label': name, title: name, onclick },
      ...parts,
    );

  /** @param {Message} message @param {string[]} names */
  function messageRow(message, names) {
    const about = (/** @type {string} */ key) => aboutMessage(key, message, names);
    const details = () => inspect({ message: message.serial });
    const canDeliver = Boolean(delivery(session, message));
    const deliver = control(
      canDeliver ? 'step' : 'step held',
      about(canDeliver ? 'hand.deliver' : message.is_behind ? 'hand.behind' : 'hand.details'),
      () => (canDeliver ? take(delivery(session, present(message))) : details()),
      el('span', { class: 'route' }, `${names[message.from - 1]} → ${names[message.to - 1]}`),
      document.createTextNode(' '),
      el('strong', { 'data-class': message.class }, message.label),
    );
    const more = control('icon-button details', about('hand.details'), details, drawnIcon(DOTS));
    // Quick clicks deliver one message after another, but a double click must not lose two.
    const lose = (/** @type {MouseEvent} */ { detail }) =>
      detail > 1 || take(drop(session, present(message)));
    const dropper = control('icon-button drop', about('hand.drop'), lose, icon('close'));
    return row(String(message.serial), deliver, more, ...(drop(session, message) ? [dropper] : []));
  }

  /** @param {Timer} timer @param {string[]} names */
  function timerRow(timer, names) {
    const end = (/** @type {MouseEvent} */ { detail }) =>
      detail > 1 || take(expiry(session, timer));
    const words = el('span', {}, el('strong', {}, names[timer.node - 1]), ` ${timer.label}`);
    return row(
      keyOf({ timer }),
      control('step', aboutTimer(timer, names), end, drawnIcon(CLOCK), words),
    );
  }

  /** @param {string[]} names */
  function renderFilter(names) {
    const options = [t('hand.everyone'), ...names.map((node) => t('hand.only', { node }))];
    syncChildren(filter, options, String, (text) => el('option', {}, text));
  }

  function render() {
    const names = session.player.names();
    renderFilter(names);
    const focused = mainButtons().findIndex((it) =>
      it.parentElement?.contains(document.activeElement),
    );
    const waiting = session.player.waiting(filter.selectedIndex || undefined);
    const running = waiting.timers.filter((timer) => expiry(session, timer));
    const listed = waiting.messages.slice(0, MOST_LISTED);
    bySerial = new Map(listed.map((message) => [String(message.serial), message]));
    const stamp = `${language} ${names}`;
    syncChildren(
      messages,
      listed,
      ({ place: _, ...message }) =>
        JSON.stringify([
          message,
          stamp,
          ...[delivery, drop].map((it) => !it(session, { ...message, place: 1 })),
        ]),
      (message) => messageRow(message, names),
    );
    syncChildren(
      timers,
      running.slice(0, MOST_LISTED),
      ({ node, name }) => `${node} ${name} ${stamp}`,
      (timer) => timerRow(timer, names),
    );

    const { count } = waiting;
    const unlisted = count - listed.length + Math.max(0, running.length - MOST_LISTED);
    setText(
      heading,
      t(count === 0 ? 'hand.none' : count === 1 ? 'hand.one' : 'hand.many', { count }),
    );
    setText(rest, unlisted > 0 ? t('hand.unlisted', { count: unlisted }) : '');
    filter.hidden = filter.selectedIndex === 0 && count + running.length <= MOST_UNFILTERED;
    // The keyboard stays in the list, on whatever has moved up.
    if (focused >= 0 && !items.contains(document.activeElement))
      (mainButtons()[focused] ?? mainButtons().at(-1) ?? heading).focus({ preventScroll: true });
  }

  session.on('open', () => {
    filter.selectedIndex = 0;
    shown = undefined;
  });
  function refresh() {
    if (session.frame !== shown) render();
    shown = session.frame;
  }
  return { element, refresh };
}
