// Messages that wait, in place of those that fly. They move only for a moment after a step: the one that was
// delivered to its receiver, and then the new ones from their senders.

import { t } from '../shell/i18n.js';
import { along, between, heading, moved, trace } from '../stage/cluster/geometry.js';
import { Traffic } from '../stage/cluster/traffic.js';
import { clamp, shape } from '../stage/shapes.js';
import { drawTrays, placeInRows } from './in-rows.js';
import { placeOnLinks } from './on-links.js';
import { colourOf, paintClock, paintToken } from './tokens.js';

/**
 * @typedef {import('../stage/cluster/painter.js').Scene} Scene
 * @typedef {import('../stage/stage.js').Stage} Stage
 * @typedef {import('./tokens.js').Token} Token
 */

const ARRIVAL_MS = 220;
const DEPARTURE_MS = 280;
/** How far beside a token a finger still means it. */
const REACH_PX = 9;
const MOST_BOLD_TRAILS = 12;

/** @type {WeakMap<Stage, WaitingTraffic>} */
const traffics = new WeakMap();

/** What waits on a stage, if it shows a manual network. @param {Stage} stage */
export function trafficOf(stage) {
  const traffic = traffics.get(stage);
  return traffic?.painter === stage.painter ? traffic : undefined;
}

/** @param {Pick<Token, 'message' | 'timer'>} token */
export const keyOf = ({ message, timer }) =>
  message ? String(message.serial) : `${timer?.node} ${timer?.name}`;

/** @param {number} share */
const eased = (share) => 1 - (1 - clamp(share, 0, 1)) ** 2;

class WaitingTraffic extends Traffic {
  /** @override */
  waits = true;
  /** @type {Token[]} */
  tokens = [];
  /** @type {import('../core').Waiting} */
  #waiting = { messages: [], count: 0, timers: [] };
  /** @type {Scene['layout'] | undefined} */
  #layout;
  #events = NaN;
  #hasStepped = false;
  /** @type {{ since: number, gone: Token[], fresh: Set<string> } | null} */
  #motion = null;
  #animation = 0;
  #pointed = '';
  #stage;

  /** @param {import('../stage/stage.js').Painter} painter @param {Stage} stage */
  constructor(painter, stage) {
    super();
    this.painter = painter;
    this.#stage = stage;
  }

  /** @param {import('../shell/engine.js').Player} player @param {number} events */
  read(player, events) {
    this.#waiting = player.waiting();
    this.#hasStepped = events > this.#events;
    if (events !== this.#events) this.#motion = null;
    this.#events = events;
  }

  /** The tokens that can be tapped. */
  get choices() {
    return this.tokens.filter(({ message, timer }) => message ?? timer);
  }

  forget() {
    [this.tokens, this.#events] = [[], NaN];
  }

  /** Rings the token with this key. @param {string} key */
  point(key) {
    if (key === this.#pointed) return;
    this.#pointed = key;
    this.#stage.repaint();
  }

  /** @override @type {Traffic['update']} */
  update(scene, _numbers, taken) {
    const { layout, surface } = scene;
    const before = this.tokens;
    const { messages } = this.#waiting;
    const timers = this.#waiting.timers.filter(({ is_shown }) => is_shown);
    this.tokens =
      'pitch' in layout
        ? placeInRows(scene, Number(layout.pitch), messages, timers, taken)
        : placeOnLinks(scene, messages, timers, taken, layout === this.#layout ? before : []);
    this.#layout = layout;
    this.flights = messages.map(({ serial, from, to, label, class: messageClass }) => {
      const route = layout.route(from, to);
      return {
        serial,
        from,
        to,
        route,
        messageClass,
        text: label,
        departure: 0,
        arrival: 0,
        rest: 0,
      };
    });
    // An export has a clock of its own.
    if (!this.#hasStepped || surface.still || !this.#stage.canvas.isConnected) return;
    const waiting = new Set(this.flights.map(({ serial }) => serial));
    const gone = before.filter(({ message }) => message && !waiting.has(message.serial));
    const fresh = new Set(this.tokens.filter(({ message }) => message).map(keyOf));
    for (const token of before) fresh.delete(keyOf(token));
    this.#motion = { since: performance.now(), gone, fresh };
  }

  /** @override @type {Traffic['draw']} */
  draw(context, scene) {
    const { layout, cluster, emphasis } = scene;
    const { since = -Infinity, gone = [], fresh } = this.#motion ?? {};
    const elapsed = performance.now() - since;
    const left = (elapsed - (gone.length > 0 ? ARRIVAL_MS : 0)) / DEPARTURE_MS;
    const progressOf = (/** @type {Token} */ token) => (fresh?.has(keyOf(token)) ? eased(left) : 1);
    /** @param {import('../stage/stage.js').Point} at @param {() => void} paint */
    const paintAt = ({ x, y }, paint, alpha = 1) => {
      context.save();
      context.translate(Math.round(x), Math.round(y));
      context.globalAlpha = alpha;
      paint();
      context.restore();
    };

    if ('pitch' in layout) drawTrays(context, scene, this.tokens);
    for (const token of this.tokens) this.#drawTrail(context, scene, token, progressOf(token));
    const chosen = String(Object(emphasis.selected).message);
    for (const token of this.tokens) {
      const [{ message, box, share }, progress] = [token, progressOf(token)];
      if (progress === 0) continue;
      const route = message && layout.route(message.from, message.to);
      const onWay =
        route && (share ? along(route, share * progress) : between(route.from, box, progress));
      const isPointed = [this.#pointed, chosen].includes(keyOf(token));
      paintAt(onWay ?? box, () => paintToken(context, scene, token, isPointed), progress);
    }
    for (const token of elapsed < ARRIVAL_MS ? gone : []) {
      const [{ from = 1, to = 1 } = {}, progress] = [token.message, elapsed / ARRIVAL_MS];
      const isLost = cluster.losses.some((loss) => loss.from === from && loss.to === to);
      const at = isLost ? token.box : between(token.box, layout.seats[to - 1], eased(progress));
      paintAt(at, () => paintToken(context, scene, token, false), 1 - progress ** 3);
    }
    cancelAnimationFrame(this.#animation);
    if (left < 1) this.#animation = requestAnimationFrame(() => this.#stage.repaint());
  }

  /** Solid as far as a message has come, and dotted to an arrowhead at its receiver.
   * @param {CanvasRenderingContext2D} context @param {Scene} scene @param {Token} token @param {number} progress */
  #drawTrail(context, { layout, surface }, { message, share }, progress) {
    if (!message || share === undefined || progress === 0) return;
    const route = layout.route(message.from, message.to);
    const edge = colourOf(surface.palette, message.class);
    const line = this.flights.length > MOST_BOLD_TRAILS ? 1 : 1.75;
    shape(context, { edge, line, dash: [2, 4] }, () => trace(context, route));
    shape(context, { edge, line }, () => trace(context, route, share * progress));
    const way = heading(route.via, route.to);
    const [base, aside] = [moved(route.to, way, -9), { x: way.y, y: -way.x }];
    shape(context, { fill: edge }, () => {
      for (const { x, y } of [route.to, moved(base, aside, 4), moved(base, aside, -4)])
        context.lineTo(x, y);
    });
  }

  /** The nearest token within a finger's reach. @param {import('../stage/stage.js').Point} point */
  tokenAt({ x, y }, reach = REACH_PX) {
    const gapTo = (/** @type {Token} */ { box }) =>
      Math.max(Math.abs(x - box.x) - box.width / 2, Math.abs(y - box.y) - box.height / 2);
    return this.choices.filter((it) => gapTo(it) <= reach).sort((a, b) => gapTo(a) - gapTo(b))[0];
  }

  /** @override @type {Traffic['hit']} */
  hit(_scene, point) {
    const serial = this.tokenAt(point)?.message?.serial;
    return this.flights.find((flight) => flight.serial === serial);
  }
}

/** Makes a cluster's painter show what waits. @param {import('../stage/stage.js').Painter} given @param {Stage} stage */
export function addWaiting(given, stage) {
  const painter = /** @type {import('../stage/cluster/painter.js').ClusterPainter} */ (given);
  const traffic = new WaitingTraffic(given, stage);
  const [update, forget] = [painter.update.bind(painter), painter.forget.bind(painter)];
  const legend = painter.legend.bind(painter);
  painter.traffic = traffic;
  painter.update = (frame, surface, emphasis, player) => {
    traffic.read(player, frame.events);
    update(frame, surface, emphasis, player);
  };
  painter.forget = () => {
    traffic.forget();
    forget();
  };
  given.legend = () => {
    /** @type {import('../stage/stage.js').LegendEntry} */
    const clock = {
      label: t('legend.timer'),
      paint: (context, palette) => paintClock(context, palette, 8.5),
    };
    return traffic.tokens.some(({ timer }) => timer) ? [clock, ...legend()] : legend();
  };
  given.waiting = () =>
    traffic.choices.map(({ box, message, timer }) => ({ ...message, ...timer, ...box }));
  traffics.set(stage, traffic);
  return given;
}
