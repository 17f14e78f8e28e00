// How wide the boards' contents are, and how their columns share the room.

import { titleOf } from '../stage/cluster/nodes.js';
import { widestName } from '../stage/cluster/painter.js';
import { clamp, TEXT_PX } from '../stage/shapes.js';
import { isLog, leastWidth } from './cells.js';

/**
 * @typedef {import('../core').Board} Board
 * @typedef {import('../stage/stage.js').Surface} Surface
 *
 * @typedef {object} Needs The widths that the contents need, in the smallest text.
 * @property {number} name
 * @property {number} title
 * @property {number} badge
 * @property {boolean} hasCuts Whether single links have been cut.
 * @property {boolean} [waits] Whether messages wait in the margin.
 * @property {number[][]} tables Each table's columns.
 * @property {number} length How many columns the log has.
 * @property {number} entry Its widest column, or 0 if there is no log.
 * @property {number[]} entries Each of its columns, if it is short enough to be shown whole.
 */

/** The gap beside a cell, at its smallest. */
const SPACING_PX = 2.5;
const LEAST_CELL_PX = 16;
const MOST_SHOWN_WHOLE = 40;
export const LEAST_COLUMNS = 3;
/** However long a value is, this many columns stay in view if each can have this width. */
const [KEPT_COLUMNS, KEPT_COLUMN_PX] = [2, 48];

/** @param {number[]} numbers */
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** Widths only grow during a run, so that the columns do not move to and fro. */
export class Widths {
  /** @type {Map<string, number>} */
  #known = new Map();
  #hasCuts = false;

  /** @param {string} key @param {number[]} widths */
  #widest(key, widths) {
    const width = Math.ceil(Math.max(this.#known.get(key) ?? 0, ...widths));
    this.#known.set(key, width);
    return width;
  }

  /** What stands before the boards. @param {import('../core').NodeView[]} nodes Those in view. @param {boolean} hasCuts @param {Surface} surface */
  ofMargin(nodes, hasCuts, { measure }) {
    this.#hasCuts ||= hasCuts;
    // The longest role of an election has its room from the start.
    const titles = ['candidate', ...nodes.map(titleOf)].map((it) => measure(it, TEXT_PX, 600));
    const badges = nodes.map(({ badge }) => measure(badge, TEXT_PX));
    const [title, badge] = [this.#widest('title', titles), this.#widest('badge', badges)];
    return { title, badge, hasCuts: this.#hasCuts };
  }

  /** @param {Board[]} boards @param {import('../core').NodeView[]} nodes @param {Surface} surface @param {number} height A cell's. @returns {Needs} */
  ofAll(boards, nodes, surface, height) {
    // A phone has no width to spare between headings.
    const headingGap = clamp((surface.width - 500) / 40, 0, 14);
    /** @param {Board} board @param {string} heading @param {number} [column] */
    const need = ({ title, rows }, heading, column) => {
      const cells = rows.flatMap((row) => row.cells).filter((it) => it.column === it.through);
      const own = cells.filter((cell) => (column ?? cell.column) === cell.column);
      const widths = own.map((cell) => leastWidth(surface, cell, height));
      widths.push(LEAST_CELL_PX, surface.measure(heading, TEXT_PX) + headingGap);
      return this.#widest(`${title} ${column}`, widths) + SPACING_PX;
    };
    /** A board is as wide as its title. @param {Board} board @param {string[]} headings */
    const columns = (board, headings) => {
      const widths = headings.map((heading, place) => need(board, heading, place + 1));
      const title = surface.measure(board.title, TEXT_PX, 650) + 4;
      return filled(widths, Math.max(title, sum(widths)));
    };
    const log = boards.find(isLog);
    const deleted = log?.rows.flatMap((row) => row.deleted.map(({ column }) => column)) ?? [];
    const length = Math.max(0, ...(log?.lengths ?? []), ...deleted);
    const indexes = Array.from({ length: length <= MOST_SHOWN_WHOLE ? length : 0 }, (_, at) =>
      String(at + 1),
    );
    return {
      ...this.ofMargin([], false, surface),
      name: widestName(nodes, surface),
      tables: boards.filter((board) => !isLog(board)).map((it) => columns(it, it.headings)),
      length,
      entry: log ? need(log, String(length)) : 0,
      entries: log ? columns(log, indexes) : [],
    };
  }
}

/** Widens the narrowest of some widths until they add up to `room`. @param {number[]} widths @param {number} room */
function filled(widths, room) {
  let [level, rest] = [0, room];
  for (const [place, width] of widths.toSorted((a, b) => b - a).entries()) {
    level = rest / (widths.length - place);
    if (level >= width) break;
    rest -= width;
  }
  return widths.map((width) => Math.max(width, level));
}

/** The width of the tables and of the whole log, or so many of its columns. @param {Needs} needs @param {number} gap @param {number} [columns] */
export function leastTotal({ tables, entry, entries, length }, gap, columns) {
  const whole = entries.length > 0 ? sum(entries) : entry * Math.max(1, length);
  const log = columns ? Math.min(whole, entry * columns) : whole;
  return sum(tables.flat()) + gap * (tables.length - (entry ? 0 : 1)) + log;
}

/** The width of each column in view, board by board. @param {Needs} needs @param {number} room @param {number} gap @param {number} height A cell's. */
export function divide(needs, room, gap, height) {
  const { tables, entry, length } = needs;
  const wanted = entry ? Math.max(length + 1, LEAST_COLUMNS) : 0;
  const gaps = gap * (tables.length - (entry ? 0 : 1));
  const least = sum(tables.flat());
  const cells = tables.flat().length;
  const share = Math.min(
    ((room - gaps) * cells) / (cells + wanted),
    cells * height * (entry ? 1.5 : 3.4),
  );
  const spare = room - gaps - leastTotal({ ...needs, tables: [] }, 0);
  const all = filled(tables.flat(), clamp(share, least, Math.max(least, spare)));
  // Only a table with more columns than the picture has room for is squeezed.
  const squeeze = Math.min(1, (room - gaps - Math.min(entry, KEPT_COLUMN_PX)) / least);
  const widths = tables.map(({ length }) => all.splice(0, length).map((it) => it * squeeze));
  if (!entry) return widths;
  return [...widths, logColumns(needs, room - gaps - sum(widths.flat()), wanted, height)];
}

/** @param {Needs} needs @param {number} room @param {number} wanted @param {number} height */
function logColumns({ entry, entries }, room, wanted, height) {
  const most = Math.max(wanted, Math.round(room / (2.8 * height)));
  if (entries.length > 0 && sum(entries) <= room + 0.5) {
    const usual = Math.min(...entries);
    const empty = clamp(Math.floor((room - sum(entries)) / usual), 0, most - entries.length);
    return filled([...entries, ...Array(empty).fill(usual)], room);
  }
  const kept = clamp(Math.floor(room / KEPT_COLUMN_PX), 1, KEPT_COLUMNS);
  const count = clamp(Math.floor(room / entry), kept, most);
  return Array(count).fill(room / count);
}
