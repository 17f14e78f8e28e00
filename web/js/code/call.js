// Under a script's tabs: which handler and line made the present event, and what it did to the node.

import { withChips } from '../shell/chips.js';
import { byId, el } from '../shell/dom.js';
import { language, t } from '../shell/i18n.js';
import { callAtPlayhead, scriptOf, showLine } from './run.js';

/** The tabs in which an event can be chosen. */
const TABS = ['code', 'events', 'diagram', 'hunt'];
const SHORT_VALUE = 16;
const LONGEST_VALUE = 300;

/** @param {string} text */
const clipped = (text) => (text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE)}…` : text);

/** Two long values, such as logs, from the item in which they differ. @param {string} was @param {string} is */
function fromDifference(was, is) {
  let shared = 0;
  while (shared < was.length && was[shared] === is[shared]) shared++;
  const start = Math.max(...['{', '['].map((it) => was.lastIndexOf(it, shared - 1)));
  const cut = start > SHORT_VALUE ? start : 0;
  return [was, is].map((text) => clipped((cut ? '…' : '') + text.slice(cut)));
}

/** Every field of `state` and `disk`, the changed ones first. @param {import('./run.js').Call} call */
function fieldsOf({ before, after }) {
  const fields = /** @type {const} */ (['state', 'disk']).flatMap((store) =>
    Object.keys({ ...before[store], ...after[store] }).map((key) => {
      const [was, is] = [before, after].map((node) => node[store][key] ?? 'undefined');
      return { name: `${store}.${key}`, was, is };
    }),
  );
  return fields.toSorted((a, b) => Number(a.was === a.is) - Number(b.was === b.is));
}

/** @param {ReturnType<typeof fieldsOf>[number]} field */
function fieldItem({ name, was, is }) {
  if (was === is) return el('li', {}, `${name} ${clipped(is)}`);
  const [old, now] = fromDifference(was, is);
  return el('li', { class: 'changed' }, `${name} `, el('del', {}, old), ' → ', el('ins', {}, now));
}

/** @param {import('../shell/app.js').App} app */
export function start(app) {
  const { session, tabs } = app;
  const host = el('section', { id: 'call', label: 'code.call', tabindex: 0 });
  byId('panels').after(host);
  /** @type {unknown[]} */
  let shown = [];

  /** @param {import('./run.js').Call} call */
  function describe(call) {
    const { node, handler, deciding: line } = call;
    const name = session.player.names()[node - 1];
    const source = line && scriptOf(session)?.split('\n')[line - 1]?.trim();
    const onclick = () => line && showLine(app, line);
    const fields = fieldsOf(call);
    const where = line ? t('code.line', { line }) : null;
    return [
      el(
        'p',
        { class: 'call-line' },
        ...withChips(session, { text: name }),
        el('code', {}, el('strong', {}, handler)),
        where && el('button', { type: 'button', class: 'link', onclick }, where),
        el('code', { class: 'call-source' }, source || ''),
      ),
      el('ul', {}, ...fields.map(fieldItem)),
    ];
  }

  function render() {
    const { isScript } = session;
    byId('playground').classList.toggle('scripted', isScript);
    host.hidden = !isScript || !TABS.includes(tabs.current?.id ?? '') || session.hidesFuture;
    if (host.hidden) return;
    const call = session.playing ? null : callAtPlayhead(session);
    const wanted = [call, session.playing, language];
    if (wanted.every((part, place) => part === shown[place])) return;
    shown = wanted;
    const hint = el('p', { class: 'hint' }, t(session.playing ? 'code.pause' : 'code.noCall'));
    host.replaceChildren(...(call ? describe(call) : [hint]));
  }

  session.on('refresh', render);
  tabs.on('change', render);
  render();
}
