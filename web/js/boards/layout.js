// Where everything goes when each node heads a row: messages curve through a margin at the left, and
// the boards take the rest. The margin and the labels give way until every column fits.

import { along, straight } from '../stage/cluster/geometry.js';
import { NAME_RADII, SWITCH_PX } from '../stage/cluster/layout.js';
import { clamp } from '../stage/shapes.js';
import { divide, LEAST_COLUMNS, leastTotal } from './widths.js';

/**
 * @typedef {import('../stage/cluster/painter.js').Arrangement} Arrangement
 * @typedef {import('../stage/cluster/geometry.js').Route} Route
 * @typedef {import('./widths.js').Needs} Needs
 */

/** Above the rows stand the boards' titles and the columns' headings, and below them the key. */
export const [TITLE_PX, HEADING_PX, KEY_PX] = [20, 20, 22];
export const NARROW_PX = 700;
/** Rows are never lower than the first. If they must scroll, they are as high as the second. */
const [LEAST_PITCH_PX, SCROLLED_PITCH_PX, MOST_PITCH_PX] = [23, 37, 150];
/** Titles need rows this high, or a stage this high if the rows scroll. */
const [EASY_PITCH_PX, LOW_PX] = [30, 240];
/** So high a row has room for cards to pass below its cells, and for votes below its label. */
const ROOMY_PITCH_PX = 60;
const LEAST_MARGIN_PX = 26;
/** Room for a timer and a waiting message's sender, and for that sender and one word. */
const WAITING_PX = [72, 96];
const LABEL_GAP_PX = 3;
const MOST_MESHED = 7;
const LABEL_PLACES = [0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8];
const NOWHERE = { x: -1000, y: -1000 };

/**
 * How many rows are in view, and their sizes. On a low stage the titles, and then the key, give way to them.
 * @param {number} count @param {number} width @param {number} height
 */
export function rowsIn(count, width, height) {
  const [titled, keyed] = [TITLE_PX + KEY_PX, KEY_PX].map(
    (px) => (height - HEADING_PX - px) / count,
  );
  const fitsAll = count * LEAST_PITCH_PX <= height - HEADING_PX;
  const hasTitles = fitsAll ? titled >= EASY_PITCH_PX : height >= LOW_PX;
  const hasKey = !fitsAll || keyed >= LEAST_PITCH_PX;
  const head = HEADING_PX + (hasTitles ? TITLE_PX : 0);
  const room = Math.max(LEAST_PITCH_PX, height - head - (hasKey ? KEY_PX : 0));
  const shown = fitsAll ? count : clamp(Math.floor(room / SCROLLED_PITCH_PX), 1, count);
  const pitch = Math.floor(Math.min(room / shown, MOST_PITCH_PX, Math.max(72, width / 10)));
  const below = pitch >= ROOMY_PITCH_PX ? Math.max(17, pitch * 0.2) : pitch >= 42 ? 10 : 7;
  const top = head + Math.floor((room - shown * pitch) / 2);
  return { shown, pitch, top, cellHeight: Math.round(pitch - below), hasTitles, hasKey };
}

/** @implements {Arrangement} */
export class RowLayout {
  holdsLabels = true;
  haloPx = 1.5;
  showsIds = true;
  mostLabels = 2;
  hasRoomForClient = false;
  client = NOWHERE;
  /** @type {Arrangement['lines']} */
  lines = [];
  /** The width of the margin in which messages travel, and of a label. */
  margin = 0;
  labelWidth = 0;
  /** @type {Map<number, Route>} */
  #routes = new Map();

  /**
   * @param {number} count @param {number} firstRow The ID of the topmost node in view.
   * @param {number} width @param {number} height @param {Needs} needs
   */
  constructor(count, firstRow, width, height, needs) {
    const { shown, pitch, top, cellHeight, hasTitles, hasKey } = rowsIn(count, width, height);
    this.hasTitles = hasTitles;
    this.hasKey = hasKey;
    this.width = width;
    this.firstRow = firstRow;
    this.shown = shown;
    this.pitch = pitch;
    this.top = top;
    this.bottom = top + shown * pitch;
    this.cellHeight = cellHeight;
    this.radius = Math.min(
      Math.round(pitch * (pitch < 42 ? 0.39 : 0.35)),
      Math.round(width / 24) + 3,
      42,
    );
    this.reach = this.radius + clamp(this.radius * 0.24, 2.5, 7);
    this.nameWidth = needs.name;
    this.namesInside = needs.name <= this.radius * NAME_RADII;
    this.titlePx = width < NARROW_PX ? 13 : clamp(Math.round(pitch / 4.8), 14, 22);
    this.gap = width < NARROW_PX ? 5 : 18;
    this.right = width - (width < NARROW_PX ? 3 : 44);

    this.#chooseDetail(needs);
    // Wider still, a row would be too long to follow.
    const longest = Math.max(leastTotal(needs, this.gap), 17 * Math.max(cellHeight, 48));
    const slack = Math.max(0, this.right - this.#left - longest);
    this.x = Math.round(this.margin + this.reach + slack / 2);
    this.left = Math.round(this.#left + slack / 2);
    this.right -= slack / 2;
    let x = this.left - this.gap;
    /** Each board's columns, by the edges between them. */
    this.edges = divide(needs, this.right - this.left, this.gap, cellHeight).map((widths) =>
      [this.gap, ...widths].map((step) => {
        x += step;
        return Math.round(x);
      }),
    );
    /** How many columns of the log are in view. */
    this.columns = needs.entry ? this.edges[this.edges.length - 1].length - 1 : 0;
    // On a phone a lone title moves aside, and leaves its line to the messages' labels.
    const isAside = this.edges.length === 1 && width < NARROW_PX;
    this.titleX = isAside ? SWITCH_PX + 2 : this.left;
    this.isMeshed = count <= MOST_MESHED && !needs.waits;

    const labelX = this.x + this.reach + (this.gap + this.labelWidth) / 2 + LABEL_GAP_PX - 1;
    const hasRoomForVotes = pitch >= ROOMY_PITCH_PX && this.namesInside && this.lines.length > 1;
    /** @type {Arrangement['seats']} */
    this.seats = Array.from({ length: count }, (_, place) => {
      const [y, hidden] = [this.rowTop(place + 1) + cellHeight / 2, this.#isHidden(place + 1)];
      const label = { x: labelX, y, width: this.labelWidth, height: cellHeight };
      const tally = hasRoomForVotes
        ? { x: labelX - this.labelWidth / 2, y: y + this.titlePx * 1.17 + 10 }
        : undefined;
      return { x: this.x, y, out: { x: 1, y: 0 }, label, align: 'left', hidden, tally };
    });
  }

  get #left() {
    return (
      this.margin + 2 * this.reach + (this.labelWidth && this.labelWidth + LABEL_GAP_PX) + this.gap
    );
  }

  /** @param {Needs} needs */
  #chooseDetail(needs) {
    const { width, pitch, titlePx } = this;
    // Cut links need room to be told apart.
    const [share, kept] = needs.hasCuts || needs.waits ? [0.27, 0.36] : [0.19, 0.45];
    const least = needs.waits ? clamp(width / 4, WAITING_PX[0], WAITING_PX[1]) : LEAST_MARGIN_PX;
    const wide = clamp(
      width * share,
      Math.max(52, least),
      Math.min(250, 90 + this.shown * pitch * 0.42),
    );
    /** @type {Arrangement['lines']} */
    const name = this.namesInside ? [] : ['name'];
    const most = Math.max(1, Math.floor((pitch + 2) / (titlePx * 1.17)));
    /** @type {Arrangement['lines'][]} */
    const [full, brief] = [
      [...name, 'title', 'badge'],
      [...name, 'badge'],
    ];
    const richest = [full, brief, name].find((lines) => lines.length <= most) ?? name;
    const middling = brief.length <= most ? brief : name;
    const whole = leastTotal(needs, this.gap);
    /** @param {[number, Arrangement['lines']]} detail */
    const take = ([margin, lines]) => {
      const widest = (Math.max(0, ...lines.map((line) => needs[line])) * titlePx) / 13;
      // A long name may have what the boards do not need.
      const spare = Math.min(
        width * 0.45,
        this.right - margin - 2 * this.reach - 3 * this.gap - whole,
      );
      const labelWidth = Math.ceil(
        Math.min(widest + Math.sign(widest) * 2, Math.max(width * 0.3, spare)),
      );
      Object.assign(this, { margin, lines, labelWidth });
      return this.right - this.#left;
    };
    /** @type {[number, Arrangement['lines']][]} */
    const details = [
      [wide, richest],
      [Math.max(least, wide * 0.55), richest],
      [Math.max(least, wide * 0.55), middling],
      [least, middling],
      [least, name],
    ];
    /** The boards keep their share of the picture. @param {number} [columns] */
    const fitting = (columns) =>
      details.find(
        (it) => take(it) >= Math.max(width * kept, leastTotal(needs, this.gap, columns)),
      );
    // A log that must scroll anyway need not crowd its labels out.
    take(fitting() ?? fitting(LEAST_COLUMNS) ?? details[details.length - 1]);
  }

  /** @param {number} id */
  rowTop(id) {
    return this.top + (id - this.firstRow) * this.pitch + 2;
  }

  /** @param {number} id */
  #isHidden(id) {
    return id < this.firstRow || id >= this.firstRow + this.shown;
  }

  /** Nodes out of view stand just beyond the rows. @param {number} id */
  #nearest(id) {
    return clamp(id, this.firstRow - 1, this.firstRow + this.shown);
  }

  /** @type {Arrangement['route']} */
  route(from, to) {
    const key = this.#nearest(from) * 256 + this.#nearest(to);
    let route = this.#routes.get(key);
    if (!route) {
      route = this.curve(from, to, Math.min(5, this.margin / 20));
      this.#routes.set(key, route);
    }
    return route;
  }

  /** @type {Arrangement['curve']} */
  curve(from, to, lane) {
    if (this.#isHidden(from) && this.#isHidden(to)) return straight(NOWHERE, NOWHERE);
    const x = this.x - this.reach - 2;
    const [a, b] = [from, to].map((id) => {
      const y = this.rowTop(this.#nearest(id)) + this.cellHeight / 2;
      return { x, y: clamp(y, this.top - 8, this.bottom + 4) };
    });
    if (from === to) return straight({ x: x - 12, y: a.y }, a);
    const rows = Math.abs(a.y - b.y) / this.pitch;
    const widest = Math.min(
      this.margin - clamp(this.margin / 5, 8, 16),
      this.shown * this.pitch * 0.5,
    );
    const bow = widest * Math.min(1, (rows + 0.15) / Math.max(1.15, this.shown - 0.85)) ** 0.85;
    const via = { x: x - 2 * (bow + Math.sign(to - from) * lane), y: (a.y + b.y) / 2 };
    return { from: a, via, to: b, length: Math.hypot(b.y - a.y, 2 * bow) };
  }

  /** One capsule round each run of neighbours. @type {Arrangement['outline']} */
  outline(context, ids, margin) {
    const shown = new Set(ids.filter((id) => !this.#isHidden(id)));
    const half = Math.min(margin, this.pitch / 2 - 1);
    for (const id of shown) {
      if (shown.has(id - 1)) continue;
      let last = id;
      while (shown.has(last + 1)) last++;
      const height = (last - id) * this.pitch + 2 * half;
      context.roundRect(this.x - margin, this.seats[id - 1].y - half, 2 * margin, height, half);
    }
  }

  /** Where the margin is too narrow, labels stand beside the titles. @type {Arrangement['labelPlaces']} */
  labelPlaces(route, width) {
    if (route.length === 0) return [];
    const most = this.x - this.reach - width / 2 - 7;
    const onRoute = LABEL_PLACES.map((share) => along(route, share));
    const inMargin =
      most > width / 2 ? onRoute.map(({ x, y }) => ({ x: Math.min(x, most), y })) : [];
    return [...inMargin, ...this.#besideTitles(width)];
  }

  /** In an empty cell it would be taken for the cell's contents, so those come last. @type {Arrangement['notePlaces']} */
  notePlaces(id, width) {
    const { y, hidden } = this.seats[id - 1];
    const starts = this.edges.flat().map((edge) => edge + 6);
    /** @param {number[]} lefts */
    const inRow = (lefts) =>
      lefts
        .filter((x) => !hidden && x > 0 && x + width < this.width)
        .map((x) => ({ x: x + width / 2, y }));
    // With no place free, it hides the titles whole.
    const x = Math.min(this.titleX + width / 2 - 8, this.right - width / 2);
    const last = { x, y: this.hasTitles ? this.#titleY : this.bottom };
    return [
      ...inRow(starts.slice(-1)),
      ...this.#besideTitles(width).reverse(),
      ...inRow([this.x - this.reach - width - 6, ...starts]),
      last,
    ];
  }

  get #titleY() {
    return Math.max(12, this.top - HEADING_PX - TITLE_PX / 2);
  }

  /** @param {number} width */
  #besideTitles(width) {
    if (!this.hasTitles) return [];
    const y = this.#titleY;
    const count = clamp(Math.floor((this.right - SWITCH_PX - width) / 12) + 1, 1, 48);
    return Array.from({ length: count }, (_, step) => ({
      x: this.right - width / 2 - 12 * step,
      y,
    }));
  }
}
