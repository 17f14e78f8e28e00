// Which part of the sequence diagram shows. Core lays out a sheet somewhat taller than the view,
// which slides until an edge would show and is then laid out afresh.

import { clamp } from '../stage/shapes.js';

/**
 * @typedef {import('../core').Diagram} Diagram
 * @typedef {import('../core').AxisPoint} AxisPoint
 * @typedef {import('../core').Playhead} Playhead
 */

/** The sheet reaches this share of the view's height beyond each edge. */
const OVERHANG = 0.6;
/** The run's start and end stop this far inside the view. */
const END_MARGIN = 18;
const LABEL_REACH_PX = 9;
const ROW_PX = { least: 3, usual: 24, most: 72 };
const MOST_PX_PER_MS = 20_000;
/** More arrows than this are a blur, and take too long to paint. */
const MOST_EVENTS = 900;

export class Viewport {
  even = true;
  heartbeats = false;
  width = 0;
  height = 0;
  /** @type {Diagram | null} */
  sheet = null;
  /** Where the sheet's top is in the view. */
  offset = 0;
  /** Whether the sheet must be laid out again before it is shown. */
  stale = true;

  #rowPx = ROW_PX.usual;
  #pxPerMs = 1;
  /** A moment of the run, and its height in the view. */
  #anchor = { ms: 0, events: 0, y: END_MARGIN };

  /** @param {import('../shell/session.js').Session} session */
  constructor(session) {
    this.session = session;
  }

  /** @param {number} pxPerMs */
  resetZoom(pxPerMs) {
    this.#rowPx = ROW_PX.usual;
    this.#pxPerMs = pxPerMs;
  }

  /** Puts a moment at a height. @param {number} ms @param {number} events @param {number} y */
  place(ms, events, y) {
    this.#anchor = { ms, events, y };
    this.stale = true;
  }

  /** Moves the diagram down the view. @param {number} by */
  pan(by) {
    this.#anchor.y += by;
    this.offset += by;
  }

  /** Magnifies the diagram round a height. @param {number} factor @param {number} y */
  zoom(factor, y) {
    const before = this.#scale;
    this.#anchorNear(y);
    const whole = this.height / 2 / Math.max(this.session.playhead.end_ms, 1);
    if (this.even) this.#rowPx = clamp(before * factor, ROW_PX.least, ROW_PX.most);
    else this.#pxPerMs = clamp(before * factor, Math.min(whole, before), MOST_PX_PER_MS);
    this.#anchor.y = y + ((this.#anchor.y - y) * this.#scale) / before;
  }

  /** Lays the sheet out again with the same part in view, as when the run or the size has changed. */
  invalidate() {
    this.#anchorNear(this.height / 2);
  }

  /** Lays out a new sheet if one is needed, and says whether it did. */
  settle() {
    if (!this.stale) {
      this.#stopAtEnds();
      const bottom = this.offset + (this.sheet?.body.height ?? 0);
      if (this.offset <= 0 && bottom >= this.height) return false;
      this.invalidate();
    }
    // A sheet may show that the view has passed an end of the run, and then a second one is needed.
    this.#layOut();
    if (Math.abs(this.#stopAtEnds()) > OVERHANG * this.height) this.#layOut();
    return true;
  }

  /** The playhead's height in the view: infinite if it lies off the sheet. @param {Playhead} playhead */
  heightOf({ time_ms: ms, events }) {
    const points = this.sheet?.axis ?? [];
    const next = points.findIndex((point) => (this.even ? point.events > events : point.ms > ms));
    const [before, after] = [points.at(next < 0 ? -1 : next - 1), points[next]];
    if (next === 0) return -Infinity;
    if (!before || (!after && !this.#isEnd(before))) return Infinity;
    const share = after ? clamp((ms - before.ms) / (after.ms - before.ms) || 0, 0, 1) : 0;
    return this.offset + before.y + (after ? share * (after.y - before.y) : 0);
  }

  /** The event whose label is at a point of the view, or else the nearest within a reach. @param {number} x @param {number} y @param {number} reach */
  eventAt(x, y, reach) {
    const [px, py] = [x, y - this.offset];
    const { targets = [], body } = this.sheet ?? {};
    const label = body?.labels.find(
      (it) => Math.abs(px - it.x) <= it.width / 2 && Math.abs(py - it.y) <= LABEL_REACH_PX,
    );
    if (targets.some(({ event }) => event === label?.event)) return label?.event ?? null;
    let best = { event: /** @type {number | null} */ (null), distance: reach };
    for (const { event, line } of targets) {
      const [x0, y0, x1, y1] = line;
      const [dx, dy] = [x1 - x0, y1 - y0];
      const along = clamp(((px - x0) * dx + (py - y0) * dy) / (dx * dx + dy * dy) || 0, 0, 1);
      // An event's own dot wins over the arrows that leave it.
      const distance = Math.min(
        Math.hypot(px - x1, py - y1) - reach / 2,
        Math.hypot(px - x0 - along * dx, py - y0 - along * dy),
      );
      if (distance < best.distance) best = { event, distance };
    }
    return best.event;
  }

  get #scale() {
    return this.even ? this.#rowPx : this.#pxPerMs;
  }

  /** @param {AxisPoint} point */
  #isEnd(point) {
    return !this.even || point.y <= (this.sheet?.body.height ?? 0);
  }

  #layOut() {
    const { ms, events, y } = this.#anchor;
    const overhang = Math.round(OVERHANG * this.height);
    this.offset = -overhang;
    this.stale = false;
    const query = {
      is_even: this.even,
      heartbeats: this.heartbeats,
      scale: this.#scale,
      anchor: this.even ? events : ms,
      above: y + overhang,
      width: this.width,
      top: 0,
      height: this.height + 2 * overhang,
      most: MOST_EVENTS,
    };
    this.sheet = this.session.player.diagram(query, this.session.hidesFuture);
  }

  /** Anchors the view, unmoved, by what is near a height. @param {number} y */
  #anchorNear(y) {
    if (this.stale || !this.sheet) return;
    const { ms, y: anchorY } = this.#anchor;
    // The point after the last row is the run's end, which no count of events names.
    const points = this.sheet.axis;
    const rows = points.length > 1 ? points.slice(0, -1) : points;
    const row = rows.findLast((point) => point.y + this.offset <= y) ?? rows[0];
    if (this.even) this.place(row.ms, row.events, row.y + this.offset);
    else this.place(ms + (y - anchorY) / this.#pxPerMs, 0, y);
  }

  /** Pans back if the view has left the run, and says how far. */
  #stopAtEnds() {
    const [first, last] = [this.sheet?.axis[0], this.sheet?.axis.at(-1)];
    if (!first || !last) return 0;
    const gapBelow = this.#isEnd(last) ? this.height - END_MARGIN - this.offset - last.y : 0;
    const roomAbove = first.events === 0 ? END_MARGIN - this.offset - first.y : Infinity;
    const by = Math.min(Math.max(gapBelow, 0), roomAbove);
    this.pan(by);
    return by;
  }
}
