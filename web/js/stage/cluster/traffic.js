// Messages in flight: an arrow that grows from sender to receiver, under a label that stays still
// enough to read.

import { unpack } from '../../shell/selection.js';
import { clamp, disc, shape, TEXT_PX, TURN } from '../shapes.js';
import { along, between, distance, overlap, trace } from './geometry.js';
import { MESSAGE_CLASSES, PILL_HEIGHT, paintLoss, paintMessage, paintPill } from './glyphs.js';

/**
 * @typedef {import('./painter.js').Scene} Scene
 * @typedef {import('./geometry.js').Box} Box
 * @typedef {CanvasRenderingContext2D} Context
 * @typedef {object} Flight
 * @property {number} serial
 * @property {number} from
 * @property {number} to
 * @property {number} departure
 * @property {number} arrival
 * @property {number} rest Where along its route it stands with reduced motion.
 * @property {import('../../core').MessageClass} messageClass
 * @property {string | undefined} text
 * @property {import('./geometry.js').Route} route
 * @property {Box} [label]
 */

const NUMBERS_EACH = 8;
const CROWD = 7;
const MOST_LABELS = 8;
const MOST_BOLD_TRAILS = 24;
/** Past this many, messages lose their trails; past the next, their shapes. */
const MOST_TRAILS = 48;
const MOST_SHAPES = 260;
const HEADINGS = 48;
/** A lost message fades over this many typical latencies. */
const FADE_BEATS = 1.2;
const COMPLETE = 0.92;
const GOLDEN_RATIO = 0.618034;

/** @param {Scene['surface']} surface @param {string} text */
export const pillWidth = (surface, text) =>
  2 * Math.ceil(surface.measure(text, TEXT_PX, 600) / 2) + 16;

/** @param {Scene['surface']} surface @param {string} text @param {string} colour @param {number} width */
export function pillSprite({ sprites, palette }, text, colour, width, solid = false) {
  return sprites.get(colour + solid + text, width + 4, PILL_HEIGHT + 4, (sprite) =>
    paintPill(sprite, palette, text, width, colour, solid),
  );
}

/** @param {Context} context @param {Scene['surface']} surface @param {string} text @param {string} colour @param {Box} box */
export function stampPill(context, surface, text, colour, { x, y, width }, solid = false) {
  surface.sprites.stamp(context, pillSprite(surface, text, colour, width, solid), x, y);
}

/**
 * @param {Context} context @param {Scene['surface']} surface @param {Flight['messageClass']} messageClass @param {number} radius
 * @param {Flight['route']} route @param {number} share
 */
export function stampMessage(context, { sprites, palette }, messageClass, radius, route, share) {
  let turn = 0;
  if (messageClass === 'request') {
    const [behind, ahead] = [
      between(route.from, route.via, share),
      between(route.via, route.to, share),
    ];
    turn = Math.round((Math.atan2(ahead.y - behind.y, ahead.x - behind.x) / TURN) * HEADINGS);
  }
  const size = 2 * Math.ceil(radius * 1.25);
  const sprite = sprites.get(`${messageClass} ${radius} ${turn}`, size, size, (target) => {
    target.rotate((turn * TURN) / HEADINGS);
    paintMessage(target, palette, messageClass, radius);
  });
  const { x, y } = along(route, share);
  sprites.stamp(context, sprite, x, y);
}

/** A mark passes under its label, which lights up meanwhile. @param {Flight} flight @param {number} share */
function isUnderLabel({ label, route }, share) {
  return label !== undefined && overlap(label, { ...along(route, share), width: 0, height: 0 });
}

export class Traffic {
  /** Whether its messages stand and wait, and so carry no cards across the logs. */
  waits = false;
  /** @type {Flight[]} */
  flights = [];
  /** @type {Flight[][]} */
  #byClass = [];
  /** Which of its places each label has, so that it stays there. @type {Map<number, number>} */
  #places = new Map();

  /** @param {Scene} scene @param {Float64Array} numbers @param {Box[]} taken Where no label may go.
   * @param {number} time That of the event which is told. */
  update(scene, numbers, taken, time) {
    const { cluster, layout, emphasis } = scene;
    this.flights = [];
    /** @type {Set<Flight['route']>} */
    const leaving = new Set();
    for (let at = 0; at < numbers.length; at += NUMBERS_EACH) {
      const messageClass = MESSAGE_CLASSES[numbers[at + 6]];
      if (messageClass === 'heartbeat' && !emphasis.heartbeats) continue;
      const [from, to] = [numbers[at + 1], numbers[at + 2]];
      const route = layout.route(from, to);
      // Nodes that are scrolled out of view share their routes, and one message stands for the rest.
      if (layout.seats[from - 1].hidden || layout.seats[to - 1].hidden) {
        if (leaving.has(route)) continue;
        leaving.add(route);
      }
      const text = cluster.labels[numbers[at + 7]];
      const [departure, arrival, death] = [numbers[at + 3], numbers[at + 4], numbers[at + 5]];
      this.flights.push({
        serial: numbers[at],
        from,
        to,
        departure,
        arrival,
        // A still arrow ends where its message will die.
        rest: Math.min(COMPLETE, death < 0 ? 1 : (death - departure) / (arrival - departure || 1)),
        messageClass,
        text,
        route,
      });
    }
    // Marks with no trails would heap up at their receivers, so a still storm is spread along its routes.
    if (scene.surface.still && this.flights.length > MOST_TRAILS) {
      for (const flight of this.flights)
        flight.rest *= 0.1 + 0.9 * ((flight.serial * GOLDEN_RATIO) % 1);
    }
    this.#byClass = MESSAGE_CLASSES.map((messageClass) =>
      this.flights.filter((flight) => flight.messageClass === messageClass),
    ).reverse();
    this.#placeLabels(scene, taken, time);
  }

  /** A label that finds no clear place is left out. @param {Scene} scene @param {Box[]} taken @param {number} time */
  #placeLabels(scene, taken, time) {
    const { surface, layout, emphasis } = scene;
    const before = this.#places;
    this.#places = new Map();
    const worded = this.flights.filter(
      ({ text, messageClass }) => text && messageClass !== 'heartbeat',
    );
    // Messages that say the same share one label.
    /** @type {Set<string | undefined>} */
    const said = new Set();
    /** The node that the sentence is about comes first, then labels that are up already. @param {Flight} flight */
    const claim = ({ from, to, serial }) =>
      4 * +(from === emphasis.subject) + 2 * +(to === emphasis.subject) + +before.has(serial);
    worded.sort((a, b) => claim(b) - claim(a) || a.serial - b.serial);
    const marks = worded.slice(0, MOST_BOLD_TRAILS).map((it) => ({
      ...along(it.route, this.share(scene, it, time)),
      width: 16,
      height: 16,
    }));
    for (const flight of worded) {
      if (said.has(flight.text) || said.size >= (layout.mostLabels ?? MOST_LABELS)) continue;
      const width = pillWidth(surface, flight.text ?? '');
      const inset = width / 2 + surface.width / 80;
      const places = layout.labelPlaces(flight.route, width, worded.length <= CROWD).map((at) => ({
        x: clamp(at.x, inset, surface.width - inset),
        y: at.y,
        width,
        height: PILL_HEIGHT + 3,
      }));
      const clear = places.findIndex((it) => ![...marks, ...taken].some((box) => overlap(box, it)));
      for (const place of [before.get(flight.serial) ?? clear, ...places.keys()]) {
        const label = places[place];
        if (!label || taken.some((box) => overlap(box, label))) continue;
        flight.label = label;
        taken.push(label);
        said.add(flight.text);
        this.#places.set(flight.serial, place);
        break;
      }
    }
  }

  /** How far a message has come. @param {Scene} scene @param {Flight} flight @param {number} time */
  share({ surface }, { departure, arrival, rest }, time) {
    return surface.still
      ? rest
      : Math.max(0, Math.min(1, (time - departure) / (arrival - departure || 1)));
  }

  /** @param {Context} context @param {Scene} scene @param {number} time */
  draw(context, scene, time) {
    const { surface, layout, emphasis } = scene;
    const count = this.flights.length;
    if (count <= MOST_TRAILS) this.#drawTrails(context, scene, time);
    if (count > MOST_SHAPES) this.#drawSpecks(context, scene, time);

    const radius =
      count > MOST_TRAILS ? 5 : Math.round(Math.max(6, Math.min(12, layout.radius * 0.4)));
    const chosen = unpack(emphasis.selected).message;
    for (const flight of this.flights) {
      if (count > MOST_SHAPES && flight.serial !== chosen) continue;
      const share = this.share(scene, flight, time);
      if (flight.serial === chosen) {
        const style = { fill: surface.palette.tints[0], edge: surface.palette.accent, line: 1.5 };
        disc(context, style, along(flight.route, share), radius + 7);
      }
      if (!isUnderLabel(flight, share))
        stampMessage(context, surface, flight.messageClass, radius, flight.route, share);
    }
    drawLosses(context, scene, time);
    for (const flight of this.flights) {
      const { label, text = '', messageClass } = flight;
      if (!label) continue;
      const passing = isUnderLabel(flight, this.share(scene, flight, time));
      stampPill(context, surface, text, surface.palette[messageClass], label, passing);
    }
  }

  /** @param {Context} context @param {Scene} scene @param {number} time */
  #drawTrails(context, scene, time) {
    for (const flights of this.#byClass) {
      if (flights.length === 0 || flights[0].messageClass === 'heartbeat') continue;
      const edge = scene.surface.palette[flights[0].messageClass];
      // The faint whole route says where a message is going, and ties a label to it.
      const isFew = this.flights.length <= CROWD;
      shape(context, { edge, alpha: 0.35 }, () => {
        for (const { route, label } of flights) if (label || isFew) trace(context, route);
      });
      const style = this.flights.length > MOST_BOLD_TRAILS ? { alpha: 0.6 } : { line: 2 };
      shape(context, { edge, ...style }, () => {
        for (const it of flights) trace(context, it.route, this.share(scene, it, time));
      });
    }
  }

  /** @param {Context} context @param {Scene} scene @param {number} time */
  #drawSpecks(context, scene, time) {
    for (const flights of this.#byClass) {
      if (flights.length > 0) context.fillStyle = scene.surface.palette[flights[0].messageClass];
      for (const flight of flights) {
        const { x, y } = along(flight.route, this.share(scene, flight, time));
        context.fillRect(Math.round(x) - 1, Math.round(y) - 1, 3, 3);
      }
    }
  }

  /** The message whose mark or label is at a point. @param {Scene} scene @param {import('./geometry.js').Point} point @param {number} time */
  hit(scene, point, time) {
    const spot = { ...point, width: 2, height: 2 };
    return (
      this.flights.find(
        (flight) => distance(along(flight.route, this.share(scene, flight, time)), point) < 15,
      ) ?? this.flights.find(({ label }) => label && overlap(label, spot))
    );
  }
}

/** @param {Context} context @param {Scene} scene @param {number} time */
function drawLosses(context, { cluster, layout, surface, emphasis }, time) {
  const { sprites, palette } = surface;
  for (const { from, to, progress, at_ms, class: messageClass } of cluster.losses) {
    const age = (time - at_ms) / (cluster.beat_ms * FADE_BEATS || 1);
    if (age >= 1 || (messageClass === 'heartbeat' && !emphasis.heartbeats)) continue;
    const full =
      messageClass === 'heartbeat' || layout.isCrowded ? 7 : clamp(layout.radius * 0.45, 8, 14);
    const radius = Math.round(full * (surface.still ? 1 : 1 + age / 2));
    const { x, y } = along(layout.route(from, to), progress);
    context.globalAlpha = surface.still ? 1 : 1 - age ** 2;
    const size = 2 * radius + 6;
    const sprite = sprites.get(`loss ${radius}`, size, size, (it) =>
      paintLoss(it, palette, radius),
    );
    sprites.stamp(context, sprite, x, y);
  }
  context.globalAlpha = 1;
}
