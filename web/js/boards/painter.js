// Draws a cluster with its logs, ballot boxes or acceptors as the main thing: a row for each node.

import { paintRegionRows } from '../regions/rows.js';
import { unpack } from '../shell/selection.js';
import { ClusterPainter } from '../stage/cluster/painter.js';
import { clamp } from '../stage/shapes.js';
import { paintKey } from './key.js';
import { NARROW_PX, RowLayout, rowsIn } from './layout.js';
import { Motion } from './motion.js';
import { Overlay } from './overlay.js';
import { paintRows, Sheet } from './sheet.js';
import { LEAST_COLUMNS, Widths } from './widths.js';

/**
 * @typedef {import('../stage/cluster/painter.js').Scene} Scene
 * @typedef {import('../stage/stage.js').Painter} Painter
 * @typedef {import('../core').Board} Board
 */

/** The share of the columns in view that lie before the end of the log that is followed. */
const LEAD = 0.6;
/** The cells that are fetched decide how many fit, so it can take several looks. */
const MOST_FETCHES = 4;

export class BoardPainter extends ClusterPainter {
  /** @type {Sheet[]} */
  #sheets = [];
  #motion = new Motion();
  #stage;
  /** @type {Overlay | undefined} */
  #overlay;
  /** @type {Board[]} */
  #boards = [];
  /** @type {number | undefined} */
  #version;
  /** The part of the boards that is in view. */
  #window = { first: 1, columns: 16, row: 1 };
  /** The first column that the reader has scrolled to, unless the picture follows the action. @type {number | null} */
  #scrolledTo = null;
  #lastFirst = 1;
  /** The node that was last brought into view. @type {number | undefined} */
  #followed;
  #widths = new Widths();
  /** What the present layout was made from. */
  #made = '';

  /** @param {import('../stage/stage.js').Stage} stage */
  constructor(stage) {
    super();
    this.#stage = stage;
  }

  /** @override */
  forget() {
    this.#window = { first: 1, columns: 16, row: 1 };
    this.#version = this.#followed = undefined;
    this.#scrolledTo = null;
    this.#remeasure();
  }

  #remeasure() {
    this.#made = '';
    this.#widths = new Widths();
  }

  dispose() {
    this.#overlay?.remove();
  }

  /** @override @type {ClusterPainter['arrange']} */
  arrange({ cluster, surface, emphasis }, player) {
    const [{ nodes }, { width, height }, window] = [cluster, surface, this.#window];
    if (surface !== this.scene?.surface) this.#remeasure();
    const { shown, cellHeight } = rowsIn(nodes.length, width, height);
    const followed = unpack(emphasis.selected).node ?? emphasis.highlight[0] ?? foremost(cluster);
    if (followed && followed !== this.#followed) this.#bringIntoView(followed, shown);
    this.#followed = followed;
    window.row = clamp(window.row, 1, nodes.length - shown + 1);
    const [top, bottom] = [window.row, window.row + shown - 1];
    const margin = this.#widths.ofMargin(
      nodes.slice(top - 1, bottom),
      cluster.cuts.length > 0,
      surface,
    );

    for (let fetches = 1; ; fetches++) {
      const { first, columns } = window;
      const fetched = player.boards(first, columns, top, bottom, width < NARROW_PX, this.#version);
      if (fetched) [this.#boards, this.#version] = fetched;
      const made = JSON.stringify([this.#version, margin, followed, this.#scrolledTo]);
      if (made === this.#made) return this.#sheets[0].layout;

      const needs = this.#widths.ofAll(this.#boards, nodes, surface, cellHeight);
      const layout = new RowLayout(nodes.length, top, width, height, {
        ...needs,
        waits: cluster.manual,
      });
      this.#follow(needs.length, layout.columns || columns);
      if ((window.first !== first || window.columns > columns) && fetches < MOST_FETCHES) continue;

      this.#made = made;
      this.#sheets = this.#boards.map((board, at) => new Sheet(board, layout, at));
      this.#updateOverlay(cluster, layout);
      return layout;
    }
  }

  /** Moves the window to the end of the followed node's log, unless the reader has scrolled.
   * @param {number} length The longest log's. @param {number} columns How many are in view. */
  #follow(length, columns) {
    const { lengths } = this.#boards[this.#boards.length - 1];
    // A log that scrolls keeps a place for its next entry, if it can spare one.
    this.#lastFirst = length <= columns ? 1 : length - columns + (columns <= LEAST_COLUMNS ? 1 : 2);
    const end = lengths[(this.#followed ?? 0) - 1] ?? length;
    const wanted = this.#scrolledTo ?? end - Math.floor(columns * LEAD);
    Object.assign(this.#window, { first: clamp(wanted, 1, this.#lastFirst), columns });
  }

  /** @param {Scene['cluster']} cluster @param {RowLayout} layout */
  #updateOverlay({ nodes }, layout) {
    const stage = this.#stage;
    // An export or a thumbnail takes no input.
    if (!stage.canvas.parentElement?.classList.contains('stage')) return;
    this.#overlay ??= new Overlay(stage.canvas, ({ column, row }) => {
      if (column !== this.#window.first)
        this.#scrolledTo = column < this.#lastFirst ? column : null;
      this.#window.row = row;
      stage.redraw();
    });
    const most = { column: this.#lastFirst, row: nodes.length - layout.shown + 1 };
    this.#overlay.update(this.#sheets, nodes, most, stage.zoom);
  }

  /** @param {number} id @param {number} shown */
  #bringIntoView(id, shown) {
    this.#window.row = clamp(this.#window.row, id - shown + 1, id);
  }

  /** @param {number} id */
  reveal(id) {
    if (!this.scene.layout.seats[id - 1]?.hidden) return;
    this.#bringIntoView(id, this.#sheets[0].layout.shown);
    this.#stage.redraw();
  }

  /** @override @type {ClusterPainter['paintBackdrop']} */
  paintBackdrop(context) {
    const [sheets, { scene }] = [this.#sheets, this];
    paintRows(context, scene, sheets[0].layout);
    sheets.forEach((sheet, at) => {
      sheet.paint(context, scene.surface, sheets[at + 1]?.edges[0] ?? scene.surface.width);
    });
    if (sheets[0].layout.hasKey) paintKey(context, scene, sheets);
    paintRegionRows(context, scene, sheets[0].layout);
    super.paintBackdrop(context);
  }

  /** @override */
  obstacles() {
    const boards = this.#sheets.flatMap((sheet) => sheet.obstacles(this.scene.surface));
    return [...super.obstacles(), ...boards];
  }

  /** @override @type {Painter['update']} */
  update(frame, surface, emphasis, player) {
    super.update(frame, surface, emphasis, player);
    this.#motion.update(this.scene, this.#sheets, this.traffic);
  }

  /** @override @type {Painter['draw']} */
  draw(context, time) {
    super.draw(context, time);
    this.#motion.draw(context, this.scene, this.traffic, time);
  }

  /** A node's whole row stands for it. @override @type {Painter['hit']} */
  hit(point, time) {
    const flight = this.#motion.hit(this.scene, this.traffic, point, time);
    if (flight) return { message: flight.serial };
    const { x, right, top, bottom, pitch, firstRow } = this.#sheets[0].layout;
    if (point.x < x || point.x > right || point.y < top || point.y >= bottom)
      return super.hit(point, time);
    return { node: firstRow + Math.floor((point.y - top) / pitch) };
  }

  columns() {
    return this.#sheets.flatMap(({ board, headings, edges }) =>
      headings.map((heading, at) => {
        return { board: board.title, heading, x: edges[at], width: edges[at + 1] - edges[at] };
      }),
    );
  }
}

/** Of those who believe that they lead, the one with the most followers. @param {Scene['cluster']} cluster */
function foremost({ nodes }) {
  const followers = (/** @type {number} */ id) =>
    nodes.filter(({ leader }) => leader === id).length;
  const leaders = nodes.filter(({ role }) => role === 'leader').map(({ id }) => id);
  return leaders.sort((a, b) => followers(b) - followers(a))[0];
}
