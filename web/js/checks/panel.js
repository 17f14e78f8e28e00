// The algorithm's promises, and the explanation of any that is broken.

import { withChips } from '../shell/chips.js';
import { el } from '../shell/dom.js';
import { eventTime } from '../shell/event-time.js';
import { t } from '../shell/i18n.js';
import { icon } from '../shell/icons.js';

/** @param {HTMLElement} host @param {import('../shell/session.js').Session} session */
export function mountChecks(host, session) {
  const summary = el('summary');
  const list = el('ul');
  const details = el('details', {}, summary, list);
  host.append(details);
  let shown = '';
  let wasBroken = false;

  /** @param {import('../core').CheckView} check */
  function row({ property, label, violation }) {
    const go =
      violation &&
      el(
        'button',
        { type: 'button', class: 'link', onclick: () => session.seekEvent(violation.event) },
        t('checks.at', { time: eventTime(session, violation.at_ms, violation.event) }),
      );
    return el(
      'li',
      { class: violation ? 'violated' : 'holds', 'data-property': property },
      icon(violation ? 'close' : 'check'),
      el(
        'div',
        {},
        el('span', {}, label),
        violation && el('p', {}, ...withChips(session, violation), ' ', go),
      ),
    );
  }

  function render() {
    const { checks } = session.frame;
    const key = JSON.stringify(checks);
    if (key === shown) return;
    shown = key;
    const broken = checks.filter(({ violation }) => violation);
    const counts = { broken: broken.length, held: checks.length, all: checks.length };
    const isBroken = broken.length > 0;
    host.hidden = checks.length === 0;
    host.classList.toggle('violated', isBroken);
    summary.replaceChildren(
      icon(isBroken ? 'warning' : 'check'),
      el('strong', {}, t('checks.title')),
      el('span', {}, isBroken ? t('checks.broken', counts) : t('checks.hold', counts)),
      icon('right'),
    );
    list.replaceChildren(...[...broken, ...checks.filter(({ violation }) => !violation)].map(row));
    if (isBroken !== wasBroken) details.open = isBroken;
    wasBroken = isBroken;
  }
  session.on('refresh', render);
  render();
}
