// Where tokens stand among nodes: a timer beside its node, and a message on its link. None covers another.

import { along, moved, overlap } from '../stage/cluster/geometry.js';
import { TURN } from '../stage/shapes.js';
import { TOKEN_PX, widthOf, wordingsOf } from './tokens.js';

/**
 * @typedef {import('../stage/cluster/painter.js').Scene} Scene
 * @typedef {import('../stage/cluster/geometry.js').Box} Box
 * @typedef {import('./steps.js').Message} Message
 * @typedef {import('./tokens.js').Token} Token
 */

/** More marks than this would only be a cloud. */
const MOST_MESSAGES = 40;
/** Short of the middle first, where the messages that come the other way are not. */
const SHARES = [0.42, 0.5, 0.34, 0.58, 0.26, 0.66, 0.18, 0.74, 0.1, 0.82, 0.03, 0.9];
/** These leave room for the messages behind. */
const FORWARD_SHARES = [0.66, 0.74, 0.58, 0.82];
/** From the way that a node faces, in turns. */
const BEARINGS = [0.25, -0.25, 0.19, -0.19, 0.31, -0.31, 0.125, -0.125, 0.375, -0.375, 0, 0.5];
const LEAST_TIMED_RADIUS = 12;
const LONGEST_LABEL_PX = 220;
const SAMPLE_PX = 12;

/** @param {import('../stage/stage.js').Point} at */
const boxAt = ({ x, y }, width = TOKEN_PX) => ({ x, y, width, height: TOKEN_PX });

/** @param {Message} a @param {Message} b */
const shareLink = (a, b) => a.from === b.from && a.to === b.to;

/** @param {Scene} scene @param {Box} box @param {Box[]} taken */
function isFree({ surface }, box, taken) {
  const [x, y] = [box.width / 2, box.height / 2];
  const isInside =
    box.x >= x && box.x <= surface.width - x && box.y >= y && box.y <= surface.height - y;
  return isInside && !taken.some((other) => overlap(other, box));
}

/** @param {Scene} scene @param {import('./steps.js').Timer[]} timers @param {Box[]} taken @returns {Token[]} */
function placeTimers(scene, timers, taken) {
  const { seats, reach, radius, isCrowded } = scene.layout;
  if (isCrowded || radius < LEAST_TIMED_RADIUS) return [];
  return timers.flatMap((timer) => {
    const seat = seats[timer.node - 1];
    const others = taken.filter(({ x, y }) => x !== seat.x || y !== seat.y);
    const places = BEARINGS.map((turns) => {
      const angle = Math.atan2(seat.out.y, seat.out.x) + turns * TURN;
      return boxAt(moved(seat, { x: Math.cos(angle), y: Math.sin(angle) }, reach + 7));
    });
    const box = places.find((it) => isFree(scene, it, others));
    if (box) taken.push(box);
    return box ? [{ box, timer }] : [];
  });
}

/** The messages that have a place so far. */
class Links {
  /** @type {Map<Message, Token & { share: number }>} */
  tokens = new Map();

  /** @param {Scene} scene @param {Box[]} taken */
  constructor(scene, taken) {
    this.scene = scene;
    this.taken = taken;
  }

  /** Puts a message at the first of these shares of its link that is free, and says whether one is.
   * @param {Message} message @param {number[]} shares @param {string} [text] @param {Box[]} [avoided] */
  place(message, shares, text, avoided = []) {
    const { layout, surface } = this.scene;
    const others = [...this.tokens].filter(([other]) => other !== message);
    const boxes = [...this.taken, ...others.map(([, { box }]) => box), ...avoided];
    // The oldest message on a link stands nearest to its receiver.
    const keepsOrder = (/** @type {number} */ share) =>
      others.every(
        ([other, at]) =>
          !shareLink(other, message) || (share - at.share) * (other.place - message.place) > 0,
      );
    const route = layout.route(message.from, message.to);
    for (const share of shares.filter(keepsOrder)) {
      const box = boxAt(along(route, share), widthOf(surface, text));
      if (!isFree(this.scene, box, boxes)) continue;
      this.tokens.set(message, { box, message, text, share });
      return true;
    }
    return false;
  }

  /** Points along the busy links between any other two nodes. @param {Message} message */
  #otherLinks({ from, to }) {
    const isOther = (/** @type {Message} */ it) =>
      it.place === 1 && !([from, to].includes(it.from) && [from, to].includes(it.to));
    return [...this.tokens.keys()].filter(isOther).flatMap((it) => {
      const route = this.scene.layout.route(it.from, it.to);
      const length = Math.ceil(route.length / SAMPLE_PX);
      return Array.from({ length }, (_, at) => ({
        ...along(route, at / length),
        width: 0,
        height: 0,
      }));
    });
  }

  /** Gives a mark the fullest label that there is room for. One that lies across another link says where it goes.
   * @param {Message} message @param {number} share */
  label(message, share) {
    const { surface, cluster } = this.scene;
    const [shares, crossings] = [[share, ...SHARES], this.#otherLinks(message)];
    const [texts, receiver] = [wordingsOf(message.label), cluster.nodes[message.to - 1].name];
    const wordings = [
      ...texts.map((text) => ({ text, avoided: crossings })),
      { text: `${texts[1] ?? texts[0]} → ${receiver}`, avoided: [] },
    ];
    const short = wordings.filter(({ text }) => widthOf(surface, text) <= LONGEST_LABEL_PX);
    short.some(({ text, avoided }) => this.place(message, shares, text, avoided));
  }
}

/**
 * Each link's oldest message gets a mark, then each one's second, and so on. Then marks grow into labels.
 * @param {Scene} scene @param {Message[]} messages @param {Box[]} taken @param {Token[]} before
 * @returns {Token[]}
 */
function placeMessages(scene, messages, taken, before) {
  const links = new Links(scene, taken);
  const { tokens } = links;
  const shown = messages.toSorted((a, b) => a.place - b.place).slice(0, MOST_MESSAGES);
  for (const message of shown) {
    const old = before.find((it) => it.message?.serial === message.serial);
    if (old?.share !== undefined) links.place(message, [old.share]);
  }
  for (const message of shown.filter((it) => !tokens.has(it))) {
    const isFollowed = messages.some((it) => shareLink(it, message) && it.place > message.place);
    const hasRoom = links.place(message, isFollowed ? [...FORWARD_SHARES, ...SHARES] : SHARES);
    if (!hasRoom && before.length > 0) return placeMessages(scene, messages, taken, []);
  }
  for (const [message, { share }] of tokens) links.label(message, share);
  for (const message of messages.filter((it) => !tokens.has(it))) {
    const ahead = [...tokens].findLast(([other]) => shareLink(other, message));
    if (ahead) ahead[1].isPile = true;
  }
  return [...tokens.values()];
}

/**
 * @param {Scene} scene @param {Message[]} messages @param {import('./steps.js').Timer[]} timers
 * @param {Box[]} taken What must not be covered.
 * @param {Token[]} before The last tokens. They stay where they are if they can, so that little moves from under a finger.
 */
export function placeOnLinks(scene, messages, timers, taken, before) {
  const tokens = [
    ...placeTimers(scene, timers, taken),
    ...placeMessages(scene, messages, taken, before),
  ];
  for (const { from, to } of scene.cluster.losses) {
    const places = SHARES.map((share) => boxAt(along(scene.layout.route(from, to), share)));
    const box = places.find((it) => isFree(scene, it, [...taken, ...tokens.map(({ box }) => box)]));
    if (box) tokens.push({ box });
  }
  return tokens;
}
