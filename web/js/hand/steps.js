// The actions that take a waiting message or timer, and their words.

import { t } from '../shell/i18n.js';

/**
 * @typedef {import('../core').WaitingMessage} Message
 * @typedef {import('../core').WaitingTimer} Timer
 * @typedef {import('../shell/session.js').Session} Session
 */

/** @param {Session} session @param {Record<string, unknown>} action */
const ifAllowed = (session, action) => (session.allows(action) ? action : null);

/** The action that delivers a message, if that can be done now. @param {Session} session @param {Message} message */
export const delivery = (session, { from, to, place, is_behind }) =>
  is_behind ? null : ifAllowed(session, { deliver: { from, to, place } });

/** @param {Session} session @param {Message} message */
export const drop = (session, { from, to, place }) =>
  ifAllowed(session, { drop: { from, to, place } });

/** @param {Session} session @param {Timer} timer */
export const expiry = (session, { node, name }) =>
  ifAllowed(session, { expire: { node, timer: name } });

/** @param {string} key @param {Message} message @param {string[]} names */
export const aboutMessage = (key, { label, from, to }, names) =>
  t(key, { label, from: names[from - 1], to: names[to - 1] });

/** @param {Timer} timer @param {string[]} names */
export const aboutTimer = ({ node, label }, names) =>
  t('hand.expire', { node: names[node - 1], timer: label });
