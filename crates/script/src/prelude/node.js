// The methods of `node`. Each checks its arguments, and writes a line for Rust: its letter, in a trace the
// script's line, and then its values after tabs.

const ROLES = new Set(
  'leader follower candidate pre-candidate looking observer learner'.split(' '),
);
const MOST_EFFECTS = 5000;
const LONGEST_EFFECTS = 4_000_000;
const LONGEST_NAME = 64;
const LONGEST_SENTENCE = 400;
const LONGEST_TIMER_MS = 3_600_000;
const GREATEST_NUMBER = 4_294_967_295;
const GREATEST_INDEX = 1_000_000_000;

/** The ID of the node whose handler is running, or 0. */
let caller = 0;
let clusterSize = 0;
let isTraced = false;
let effects = '';
let effectCount = 0;

/** @param {string} letter @param {string} text */
function emit(letter, text) {
  effects += `\n${letter}${isTraced ? (placeOf(new Error()).line ?? '') : ''}\t${text}`;
  if (++effectCount > MOST_EFFECTS || effects.length > LONGEST_EFFECTS)
    refuse('effects', { most: MOST_EFFECTS });
}

/** @param {string} kind @param {string} name @param {unknown} value @param {number} [most] @returns {never} */
function wrong(kind, name, value, most) {
  return refuse(kind, { name, value: shown(value).slice(0, 80).toWellFormed(), most });
}

/** A whole number in a range, or `undefined`. An object's keys are strings, so those count. @param {unknown} value @param {number} least @param {number} most */
function whole(value, least, most) {
  const number = typeof value === 'string' && /^\d+$/.test(value) ? Number(value) : value;
  const fits = typeof number === 'number' && number % 1 === 0 && number >= least && number <= most;
  return fits ? number : undefined;
}

/** @param {unknown} value @param {string} method */
const nodeId = (value, method) =>
  whole(value, 1, clusterSize) ?? wrong('wrong_node', method, value, clusterSize);

/** A timer's name or a message's type, as JSON. @param {unknown} name @param {string} method */
function nameText(name, method) {
  const text = typeof name === 'number' ? `${name}` : name;
  if (typeof text === 'string' && text !== '' && text.length <= LONGEST_NAME)
    return stringify(text);
  return wrong('wrong_name', method, name, LONGEST_NAME);
}

/** @param {any} message @param {string} method */
function messageText(message, method) {
  if (message == null) wrong('wrong_message', method, message);
  return `${nameText(message?.type ?? 'Message', '“type”')}\t${encoded(message, 'message')}`;
}

/** @param {unknown} ms @returns {ms is number} */
const isDelay = (ms) => typeof ms === 'number' && ms >= 0 && ms <= LONGEST_TIMER_MS;

/** @param {string} letter @param {unknown[]} parts */
function speak(letter, parts) {
  const text = parts.map((part) => (typeof part === 'string' ? part : shown(part))).join(' ');
  const cut = text.length > LONGEST_SENTENCE ? `${text.slice(0, LONGEST_SENTENCE)}…` : text;
  if (caller) emit(letter, stringify(cut.toWellFormed()));
}

/** None uses `this`, so a script may take them off the node. */
const METHODS = {
  /** @param {unknown} to @param {unknown} message @param {unknown} extra */
  send(to, message, extra) {
    if (extra !== undefined) wrong('extra', 'send(to, message)', extra);
    emit('s', `${nodeId(to, 'send')}\t${messageText(message, 'send')}`);
  },
  /** @param {unknown} message @param {unknown} extra */
  broadcast(message, extra) {
    if (extra !== undefined) wrong('extra', 'broadcast(message)', extra);
    emit('b', messageText(message, 'broadcast'));
  },
  /** @param {unknown} name @param {unknown} ms @param {unknown} extra */
  setTimer(name, ms, extra) {
    if (extra !== undefined) wrong('extra', 'setTimer(name, [150, 300])', extra);
    const isRange = isArray(ms) && ms.length === 2;
    const least = isRange ? ms[0] : ms;
    const most = isRange ? ms[1] : ms;
    const timer = nameText(name, 'setTimer');
    if (!isDelay(least) || !isDelay(most) || least > most)
      wrong('wrong_delay', 'setTimer', ms, LONGEST_TIMER_MS);
    emit('t', `${timer}\t${Math.round(least * 1000)}\t${Math.round(most * 1000)}`);
  },
  /** @param {unknown} name */
  clearTimer(name) {
    emit('x', nameText(name, 'clearTimer'));
  },
  /** @param {any} role @param {any} belief */
  become(role, belief) {
    const known = ROLES.has(role) ? role : role?.toLowerCase?.();
    if (!ROLES.has(known)) wrong('wrong_role', 'become', role);
    if (belief !== undefined && (typeof belief !== 'object' || isArray(belief)))
      wrong('wrong_belief', 'become', belief);
    const { term, leader } = belief ?? {};
    // Under another key, such as `epoch`, a term would go unchecked.
    if (belief && !('term' in belief || 'leader' in belief) && keys(belief).length > 0)
      wrong('wrong_belief', 'become', belief);
    const number =
      term == null
        ? ''
        : (whole(term, 0, GREATEST_NUMBER) ?? wrong('wrong_number', 'term', term, GREATEST_NUMBER));
    // 0 and -1 are how some write "nobody".
    const isNobody = leader == null || leader === 0 || leader === -1;
    emit(
      'r',
      `${known}\t${number}\t${known === 'leader' ? caller : isNobody ? '' : nodeId(leader, 'become')}`,
    );
  },
  /** @param {unknown} index @param {unknown} value */
  commit(index, value) {
    const place =
      whole(index, 0, GREATEST_INDEX) ?? wrong('wrong_number', 'index', index, GREATEST_INDEX);
    emit('c', `${place}\t${encoded(value ?? null, 'value')}`);
  },
  /** @param {unknown} request */
  reply(request) {
    emit('a', `${whole(request, 0, 65_535) ?? wrong('wrong_request', 'reply', request)}`);
  },
  /** @param {unknown[]} parts */
  say(...parts) {
    speak('n', parts);
  },
};

/** @param {unknown[]} parts */
const print = (...parts) => speak('l', parts);
const CONSOLE = { log: print, info: print, warn: print, error: print, debug: print };
