// What leads from a sentence to its line on the card, and marks a step that breaks a rule.

import { byId, el, setText } from '../shell/dom.js';
import { t } from '../shell/i18n.js';
import { icon } from '../shell/icons.js';

/** @typedef {import('../core').EventView} EventView @typedef {import('../shell/app.js').App} App */

/** Whether the algorithm did it, and not the user or the network. @param {EventView | null | undefined} event */
export function hasRule(event) {
  const isOwn = (/** @type {string} */ key) => /\.(note|message|timer)\./.test(key);
  return Boolean(event && (event.breaks.length > 0 || event.notes.some(isOwn)));
}

/** Says which rules would have decided an event otherwise. @param {EventView} event @param {import('../core').Description} description */
export function breachOf({ breaks }, { rules }) {
  const broken = rules.filter(({ name }) => breaks.includes(name));
  return broken.map(({ label }) => t('rule.breach', { label })).join(' ');
}

/** A script's rules are its code. @param {App['session']} session */
const rulesTab = ({ isScript }) => (isScript ? 'code' : 'rules');

/** Pauses on an event, and shows its line. @param {App} app @param {EventView} event */
export async function showRule({ session, tabs }, event) {
  if (session.playing || event !== session.told)
    session.seekEvent(event.others.at(-1) ?? event.index);
  await tabs.show(rulesTab(session));
  byId(`panel-${rulesTab(session)}`).focus();
}

/** Shows a breakable rule's line, with the focus on its switch. @param {App} app @param {string} rule */
export async function showSwitch({ session, tabs }, rule) {
  await tabs.show('rules');
  session.emit('switch', rule);
}

/** Gives the sentence under the stage its mark and its way to the card. @param {App} app */
export function mountRuleLink(app) {
  const { session } = app;
  const words = el('span');
  const mark = el('p', { id: 'breach', class: 'breach', hidden: true }, icon('warning'), words);
  // It keeps its place and the focus while sentences come and go.
  const which = el(
    'button',
    { id: 'which-rule', class: 'button quiet', label: 'rule.which', onclick: show },
    icon('rule'),
    el('span', { t: 'rule.which' }),
  );
  byId('narration').before(mark);
  byId('actions').prepend(which);

  function show() {
    if (session.told && hasRule(session.told)) showRule(app, session.told);
    else app.tabs.show(rulesTab(session));
  }

  session.on('told', () => {
    const { told, description, caption } = session;
    setText(words, told && caption === null ? breachOf(told, description) : '');
    mark.hidden = !words.textContent;
  });
}
