// Events as a list in which a click goes to one, or to its rule.

import { breachOf, hasRule, showRule } from '../rules/link.js';
import { withChips } from '../shell/chips.js';
import { el, iconButton, setAttribute, syncChildren } from '../shell/dom.js';
import { eventTime } from '../shell/event-time.js';
import { icon } from '../shell/icons.js';

/**
 * Shows events, and marks where the playhead stands among them.
 * @param {HTMLElement} list
 * @param {import('../shell/app.js').App} app
 * @param {import('../core').EventView[]} events
 * @param {(event: import('../core').EventView) => string | undefined} classOf A `causal` one is highlighted.
 */
export function showEvents(list, app, events, classOf) {
  const { session } = app;
  const next = session.playhead.events;
  const lastOf = (/** @type {import('../core').EventView} */ it) => it.others.at(-1) ?? it.index;
  const past = events.flatMap(({ index, others }) => [index, ...others]).filter((it) => it < next);
  const latest = Math.max(...past);
  syncChildren(
    list,
    events,
    (event) =>
      `${event.index} ${eventTime(session, event.at_ms, event.index)} ${classOf(event)} ${event.text}`,
    (event) => {
      const time = el('time', {}, eventTime(session, event.at_ms, event.index));
      const text = el(
        classOf(event) === 'causal' ? 'mark' : 'span',
        {},
        ...withChips(session, event),
      );
      const onclick = () => session.seekEvent(lastOf(event));
      const breach = breachOf(event, session.description);
      const mark = breach && el('strong', { class: 'breach' }, icon('warning'), breach);
      return el(
        'li',
        { class: classOf(event), 'data-breaks': event.breaks.join(' ') || null },
        el('button', { type: 'button', onclick }, time, el('span', {}, text, mark)),
        hasRule(event) &&
          iconButton('rule', 'rule.show', () => showRule(app, event), {
            class: 'icon-button to-rule',
          }),
      );
    },
    (item, event) => {
      const when = event.index < next ? 'past' : 'coming';
      const isNow = [event.index, ...event.others].includes(latest);
      setAttribute(item, 'data-when', isNow ? 'now' : when);
    },
  );
}
