// Where waiting messages and timers stand, so that none covers another: on their links in a circle, and
// before their nodes in the rows of logs. What finds no room is counted on a neighbour, and is in the list.

import { along, moved, overlap } from '../stage/cluster/geometry.js';
import { pillWidth } from '../stage/cluster/traffic.js';
import { TEXT_PX, TURN } from '../stage/shapes.js';
import { fitted } from '../stage/text.js';

/**
 * @typedef {import('../stage/cluster/painter.js').Scene} Scene
 * @typedef {import('../stage/cluster/geometry.js').Box} Box
 * @typedef {import('./steps.js').Message} Message
 * @typedef {import('./steps.js').Timer} Timer
 *
 * @typedef {object} Token A message or a timer on the stage.
 * @property {Box} box
 * @property {Message} [message]
 * @property {Timer} [timer]
 * @property {string} [text] Without it, a message is only its mark.
 * @property {boolean} [isMarked] Whether its mark stands beside its text.
 * @property {number} [share] How far along its link it stands.
 * @property {number} [more] How many others it stands for.
 */

export const TOKEN_PX = 24;
export const MARK_PX = 15;
const ROOM_PX = TOKEN_PX + 3;
/** More marks than this would only be a cloud. */
const MOST_ON_LINKS = 40;
/** Short of the middle first, where the messages that come the other way are not. */
const SHARES = [0.42, 0.5, 0.34, 0.58, 0.26, 0.66, 0.18, 0.74, 0.1, 0.82, 0.03, 0.9];
/** From the way that a node faces, in turns. */
const BEARINGS = [0.25, -0.25, 0.19, -0.19, 0.31, -0.31, 0.125, -0.125, 0.375, -0.375, 0, 0.5];
const LEAST_TIMED_RADIUS = 10;
const LONGEST_PILL_PX = 190;
const SHORT_NAME_PX = 44;

/** @param {{ x: number, y: number }} at */
const boxAt = ({ x, y }, width = TOKEN_PX) => ({ x, y, width: width + 3, height: ROOM_PX });

/** @param {Scene} scene @param {Box} box @param {Box[]} taken */
function isFree({ surface }, box, taken) {
  const [x, y] = [box.width / 2, box.height / 2];
  const isInside =
    box.x >= x && box.x <= surface.width - x && box.y >= y && box.y <= surface.height - y;
  return isInside && !taken.some((other) => overlap(other, box));
}

/** @param {Scene} scene @param {Timer[]} timers @param {Box[]} taken @returns {Token[]} */
function besideNodes(scene, timers, taken) {
  const { seats, reach, radius } = scene.layout;
  if (radius < LEAST_TIMED_RADIUS) return [];
  return timers.flatMap((timer) => {
    const seat = seats[timer.node - 1];
    const others = taken.filter(({ x, y }) => x !== seat.x || y !== seat.y);
    const places = BEARINGS.map((turns) => {
      const angle = Math.atan2(seat.out.y, seat.out.x) + turns * TURN;
      return boxAt(moved(seat, { x: Math.cos(angle), y: Math.sin(angle) }, reach + 10));
    });
    const box = places.find((it) => isFree(scene, it, others));
    if (box) taken.push(box);
    return box ? [{ box, timer }] : [];
  });
}

/**
 * Each link's oldest message gets a mark, then each one's second, and so on. Then marks grow into labels where they can.
 * @param {Scene} scene @param {Message[]} messages @param {Box[]} taken
 * @param {Token[]} before These stay where they are if they can, so that nothing moves from under a finger.
 * @returns {Token[]}
 */
function onLinks(scene, messages, taken, before) {
  const { layout, surface } = scene;
  /** @type {Map<Message, Token>} */
  const tokens = new Map();
  /** @param {Message} message @param {number[]} shares @param {string} [text] */
  function place(message, shares, text) {
    const others = [...tokens.values()].filter((it) => it.message !== message);
    const boxes = [...taken, ...others.map(({ box }) => box)];
    const width = text ? pillWidth(surface, text) : TOKEN_PX;
    for (const share of shares) {
      const box = boxAt(along(layout.route(message.from, message.to), share), width);
      if (isFree(scene, box, boxes)) return tokens.set(message, { box, message, text, share });
    }
  }
  /** @param {Message} message */
  const onSameLink = ({ from, to }) =>
    [...tokens.values()].filter(({ message }) => message?.from === from && message.to === to);
  /** The places that keep a link's messages in order, the oldest nearest to its receiver. @param {Message} message */
  const inOrder = (message) =>
    SHARES.filter((share) =>
      onSameLink(message).every(
        (it) =>
          it.message === message ||
          share < Number(it.share) === message.place > Number(it.message?.place),
      ),
    );

  const shown = messages.toSorted((a, b) => a.place - b.place).slice(0, MOST_ON_LINKS);
  for (const message of shown) {
    const old = before.find((it) => it.message?.serial === message.serial);
    if (old?.share !== undefined) place(message, [old.share], old.text);
  }
  for (const message of shown.filter((it) => !tokens.has(it))) {
    const isFollowed = messages.some(
      (it) => it.from === message.from && it.to === message.to && it.place > message.place,
    );
    const shares = inOrder(message);
    // It leaves room for those behind it.
    const roomy = isFollowed ? shares.filter((share) => share >= 0.58) : [];
    if (!place(message, [...roomy, ...shares]) && before.length > 0)
      return onLinks(scene, messages, taken, []);
  }
  for (const [message, { text, share }] of tokens) {
    const label = text ?? fitted(surface, message.label, LONGEST_PILL_PX, TEXT_PX, 600);
    if (!text) place(message, [Number(share), ...inOrder(message)], label);
  }
  for (const message of messages.filter((it) => !tokens.has(it))) {
    const last = onSameLink(message).at(-1);
    if (last) last.more = (last.more ?? 0) + 1;
  }
  return [...tokens.values()];
}

/**
 * Fills the margin before one node, from the node outwards. Labels give way to the senders' names.
 * @param {Scene} scene @param {number} pitch @param {number} node @param {Timer | undefined} timer @param {Message[]} messages
 * @returns {Token[]}
 */
function beforeRow({ layout, surface, cluster }, pitch, node, timer, messages) {
  const seat = layout.seats[node - 1];
  const right = seat.x - layout.reach - 1;
  const lines = Math.max(1, Math.floor((pitch + 2) / ROOM_PX));
  /** @param {(message: Message) => Pick<Token, 'text' | 'isMarked'>} words */
  function fill(words) {
    const edge = right - (timer ? ROOM_PX : 0);
    /** @type {(Token & { line: number })[]} */
    const tokens = [];
    const free = Array.from({ length: lines }, () => edge);
    // The timer stands level with its node, so a line that is clear of it is longer.
    if (lines === 2 && timer) free[1] = right;
    for (const message of messages) {
      const { text = '', isMarked } = words(message);
      const width = pillWidth(surface, text) + (isMarked ? MARK_PX - 4 : 0) + 3;
      const line = tokens.length % lines;
      if (free[line] < width) break;
      free[line] -= width;
      const box = boxAt({ x: free[line] + width / 2, y: seat.y }, width - 3);
      tokens.push({ box, message, text, isMarked, line });
    }
    return tokens;
  }
  const sender = (/** @type {Message} */ { from }) =>
    fitted(surface, cluster.nodes[from - 1].name, SHORT_NAME_PX, TEXT_PX, 600);
  const worded = fill((it) => ({ text: `${sender(it)} · ${it.label}` }));
  const tokens =
    worded.length === messages.length
      ? worded
      : fill((it) => ({ text: sender(it), isMarked: true }));
  const used = Math.min(lines, Math.max(1, tokens.length));
  const offset = (/** @type {number} */ line) => (line - (used - 1) / 2) * ROOM_PX;
  for (const { box, line } of tokens) box.y += offset(line);
  if (tokens.length > 0) tokens[tokens.length - 1].more = messages.length - tokens.length;
  const clock = { x: right - ROOM_PX / 2, y: seat.y + (lines === 2 ? offset(0) : 0) };
  return timer ? [{ box: boxAt(clock), timer }, ...tokens] : tokens;
}

/**
 * @param {Scene} scene @param {import('../core').Waiting} waiting
 * @param {Box[]} taken What must not be covered. @param {Token[]} before The last tokens in this arrangement.
 * @returns {Token[]}
 */
export function placeTokens(scene, { messages, timers }, taken, before) {
  const { layout, cluster } = scene;
  const shown = timers.filter(({ is_shown, node }) => is_shown && !layout.seats[node - 1].hidden);
  if (!('pitch' in layout))
    return [...besideNodes(scene, shown, taken), ...onLinks(scene, messages, taken, before)];
  return cluster.nodes.flatMap(({ id }) => {
    if (layout.seats[id - 1].hidden) return [];
    const [timer, own] = [
      shown.find(({ node }) => node === id),
      messages.filter(({ to }) => to === id),
    ];
    return beforeRow(scene, Number(layout.pitch), id, timer, own);
  });
}
