// Cells on the move: those that a message carries from row to row, and those that a node has deleted.

import { along, overlap } from '../stage/cluster/geometry.js';
import { box, clamp, polyline, TEXT_PX } from '../stage/shapes.js';
import { cornerOf, isEmpty, isLog, leastWidth, paintCell, paintDeletion } from './cells.js';
import { NARROW_PX } from './layout.js';

/**
 * @typedef {import('../stage/cluster/painter.js').Scene} Scene
 * @typedef {import('../stage/cluster/traffic.js').Traffic} Traffic
 * @typedef {import('../stage/shapes.js').Box} Box
 * @typedef {import('../stage/sprites.js').Sprite} Sprite
 * @typedef {{ flight: Traffic['flights'][number], sprite: Sprite, route: import('../stage/cluster/geometry.js').Route, slot: Box | null, leads: boolean }} Traveller
 *   `slot` is the empty place for which it is bound, and the first of a message's cells `leads`.
 * @typedef {{ sprite: Sprite, area: Box, stay: [number, number], isReplaced: boolean }} Deleted
 */

/** The shares of its stay in which a deleted entry falls, and fades. */
const [FALL, FADE] = [0.15, 0.2];
/** Over narrower cells, a whole run of deleted entries would hide their successors. */
const LEAST_CELL_FOR_RUNS_PX = 44;
const TRAIL_STEPS = 12;
/** More cards than this would hide the logs, so each message then shows only its first. */
const MOST_CARDS = 24;
/** Round a card, for its shadow and its badge. */
const RIM_PX = 9;
/** In a table every row sends to every other, so few cards are enough to hide it. */
const [MOST_IN_A_TABLE, MOST_IN_A_NARROW_TABLE] = [6, 2];

/** A cell as a small card, so that it is not taken for part of a row that it passes.
 * @param {Scene['surface']} surface @param {import('../core').Cell} cell @param {Box} area @param {boolean} isDeleted */
function cardSprite(surface, cell, area, isDeleted) {
  const { palette, sprites } = surface;
  const height = Math.round(clamp(area.height * 0.52, TEXT_PX + 5, 29));
  const brief = cell.text ? { ...cell, brief: '' } : cell;
  const need = leastWidth(surface, brief, height) + height * 0.25;
  const width = Math.round(
    clamp(
      need,
      Math.min(area.width * 0.9, height * 1.3),
      Math.max(area.width, isDeleted ? 20 : 28),
    ),
  );
  const key = `card ${width} ${height} ${isDeleted} ${cell.kind} ${cell.shade} ${cell.settled} ${brief.text} ${brief.brief}`;
  const size = Math.max(width, height) * (isDeleted ? 0.25 : 0) + 2 * RIM_PX;
  return sprites.get(key, width + size, height + size, (context) => {
    const card = { x: -width / 2, y: -height / 2, width, height };
    if (isDeleted) context.rotate(0.2);
    context.save();
    Object.assign(context, {
      shadowColor: '#0006',
      shadowBlur: 4 * surface.ratio,
      shadowOffsetY: 1,
    });
    box(context, { fill: palette.paper }, card, cornerOf(card));
    context.restore();
    paintCell(context, surface, brief, card, false);
    if (isDeleted) paintDeletion(context, palette, card);
  });
}

/** @param {Box} area */
const centreOf = ({ x, y, width, height }) => ({ x: x + width / 2, y: y + height / 2 });

export class Motion {
  /** @type {Traveller[]} */
  #travellers = [];
  /** @type {Deleted[]} */
  #deleted = [];

  /** @param {Scene} scene @param {import('./sheet.js').Sheet[]} sheets @param {Traffic} traffic */
  update({ surface }, sheets, traffic) {
    const most = surface.width < NARROW_PX ? MOST_IN_A_NARROW_TABLE : MOST_IN_A_TABLE;
    const travellers = sheets.flatMap((sheet) =>
      sheet.board.parcels.flatMap(({ serial, cells }) => {
        const flight = traffic.flights.find((it) => it.serial === serial);
        const isCrowded = !isLog(sheet.board) && sheet.board.parcels.length > most;
        if (!flight || flight.from === flight.to || isCrowded) return [];
        return sheet.inView(cells).map((cell, place) => {
          const area = sheet.area(flight.to, cell);
          const held = sheet.board.rows.find(({ node }) => node === flight.to)?.cells ?? [];
          const isTaken = held.some((it) => it.column === cell.column && !isEmpty(it));
          const slot = isTaken ? null : area;
          const route = cardRoute(surface, sheet.layout, sheet.area(flight.from, cell), area, slot);
          const sprite = cardSprite(surface, cell, area, false);
          return { flight, sprite, route, slot, leads: place === 0 };
        });
      }),
    );
    this.#travellers = travellers.filter(({ leads }) => leads || travellers.length <= MOST_CARDS);
    this.#deleted = sheets.flatMap((sheet) =>
      sheet.board.rows.flatMap(({ node, deleted, deleted_ms: stay }) =>
        sheet.inView(deleted).flatMap((cell, place) => {
          const area = sheet.area(node, cell);
          const isReplaced = sheet.board.lengths[node - 1] >= cell.column;
          if (isReplaced && place > 0 && area.width < LEAST_CELL_FOR_RUNS_PX) return [];
          return [{ sprite: cardSprite(surface, cell, area, true), area, stay, isReplaced }];
        }),
      ),
    );
  }

  /** @param {CanvasRenderingContext2D} context @param {Scene} scene @param {Traffic} traffic @param {number} time */
  draw(context, scene, traffic, time) {
    const { palette, sprites, still } = scene.surface;
    for (const { sprite, area, stay, isReplaced } of this.#deleted) {
      const age = (time - stay[0]) / (stay[1] - stay[0] || 1);
      if (age >= 1) continue;
      // It is clear of its successor at once, for a reader who has stepped onto the event.
      const fallen = still ? 1 : 0.75 + 0.25 * Math.min(1, age / FALL);
      const [{ x, y }, way] = [centreOf(area), isReplaced ? 0.46 : 0.06];
      context.globalAlpha = still ? 1 : Math.min(1, (1 - age) / FADE);
      sprites.stamp(context, sprite, x + area.width * way * fallen, y + area.height * way * fallen);
    }
    context.globalAlpha = 1;

    for (const { flight, route, slot, leads } of this.#travellers) {
      const edge = palette[flight.messageClass];
      if (slot) box(context, { edge, alpha: 0.5, dash: [1, 4], line: 1.5 }, slot, cornerOf(slot));
      if (!leads || traffic.waits) continue;
      const share = traffic.share(scene, flight, time);
      const ahead = Array.from({ length: TRAIL_STEPS }, (_, step) => {
        return along(route, share + ((1 - share) * step) / TRAIL_STEPS);
      });
      polyline(context, { edge, alpha: 0.7, dash: [1, 4], line: 1.5 }, ...ahead);
    }
    for (const { flight, route, sprite } of traffic.waits ? [] : this.#travellers) {
      const { x, y } = along(route, traffic.share(scene, flight, time));
      sprites.stamp(context, sprite, x, y);
    }
  }

  /** The message whose card is at a point. @param {Scene} scene @param {Traffic} traffic @param {import('../stage/stage.js').Point} point @param {number} time */
  hit(scene, traffic, point, time) {
    if (traffic.waits) return undefined;
    return this.#travellers.find(({ flight, route, sprite: { width, height } }) => {
      const at = along(route, traffic.share(scene, flight, time));
      const card = { width: width - 2 * RIM_PX, height: height - 2 * RIM_PX };
      return overlap({ ...at, ...card }, { ...point, width: 0, height: 0 });
    })?.flight;
  }
}

/**
 * A card sets out from between two rows, so it never hides the cell that it copies. It stops as short of a cell that
 * it may replace, and of any if it stands still, as it would seem to have arrived.
 * @param {Scene['surface']} surface @param {import('./layout.js').RowLayout} layout
 * @param {Box} source @param {Box} target @param {Box | null} slot
 */
function cardRoute(surface, { top, bottom, pitch }, source, target, slot) {
  const { x, y } = centreOf(target);
  const span = y - clamp(centreOf(source).y, top, bottom);
  const clear = clamp(span, -pitch, pitch) / 2;
  const from = { x, y: y - span + clear };
  const to = { x, y: slot && !surface.still ? y : y - clear };
  // Longer trips swing wider, so that the copies of one entry keep apart.
  const swing = Math.min(
    (Math.abs(span) / pitch) * Math.min(target.width, 90) * 0.42,
    2 * (surface.width - x - 16),
  );
  return { from, via: { x: x + swing, y: (from.y + to.y) / 2 }, to, length: 0 };
}
