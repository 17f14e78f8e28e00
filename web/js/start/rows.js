// The editor's table: a row of cells for each node, drawn as the stage draws logs.

import { byPlace, el, setAttribute, setText, syncChildren } from '../shell/dom.js';
import { t } from '../shell/i18n.js';
import { icon } from '../shell/icons.js';

/** @typedef {import('./state.js').Place} Place @typedef {import('./state.js').StartingState} State */

/** Longer logs show only their ends. */
const MOST_COLUMNS = 60;
const FEWEST_COLUMNS = 6;

/** @param {Place} a @param {Place} b */
const isSame = (a, b) => a.node === b.node && a.field?.key === b.field?.key && a.index === b.index;

/** What a cell is called: "S2, entry 3". @param {State} state @param {Place} place */
export function titleOf(state, { node, field, index }) {
  const name = state.names[node - 1];
  if (!field) return name;
  if (!index) return t('start.field', { name, label: field.label });
  return t(field.control.kind === 'log' ? 'start.entry' : 'start.slot', { name, index });
}

/** A cell's large and small words. @param {State} state @param {Place} place */
function wordsOf(state, place) {
  const value = state.at(place);
  if (value === null) return ['', ''];
  if (place.field?.control.kind === 'node') return [state.names[value - 1], ''];
  return value.ballot ? [value.value ?? t('start.noOp'), value.ballot] : [String(value), ''];
}

/** @param {State} state @param {number} node */
const flagsOf = (state, node) => state.flags.filter(({ key }) => state.nodes[node - 1][key]);

/** @param {HTMLElement} cell @param {State} state @param {number} node */
function showName(cell, state, node) {
  const [name, flags] = [state.names[node - 1], flagsOf(state, node)];
  // The flags are named as the roles are.
  const chip = el('bdi', { class: 'chip', 'data-role': flags.at(-1)?.key }, name);
  const labels = flags.map(({ label }) => label);
  cell.className = 'start-name';
  cell.replaceChildren(chip, el('small', {}, labels.at(-1)));
  cell.ariaLabel = [name, ...labels].join(' · ');
}

/** @param {HTMLElement} cell @param {State} state @param {Place} place */
function showValue(cell, state, place) {
  const [text, detail] = wordsOf(state, place);
  const { control } = /** @type {import('./state.js').Field} */ (place.field);
  const isCommitted = state.isCommitted(place);
  const isColoured = text !== '' && control.kind !== 'node' && control.kind !== 'count';
  const shade = state.shades[(state.numberAt(place) ?? 0) % state.shades.length];
  const classes = [
    'start-cell',
    isColoured && 'coloured',
    isCommitted && 'solid',
    !text && 'empty',
  ];
  cell.className = classes.filter(Boolean).join(' ');
  cell.style.cssText = isColoured
    ? `--shade: var(--shade-${shade}); --tint: var(--tint-${shade})`
    : '';
  const mark = control.kind === 'node' ? '–' : icon('plus');
  cell.replaceChildren(text ? el('b', {}, text) : mark, el('small', {}, detail));
  const unit = control.kind === 'log' ? `${control.unit} ` : '';
  const held = text
    ? [unit + text, detail]
    : [t(control.kind === 'node' ? 'start.none' : 'start.add')];
  const parts = [titleOf(state, place), ...held, isCommitted && state.commit?.label];
  cell.ariaLabel = parts.filter(Boolean).join(' · ');
}

export class Rows {
  #head = el('tr');
  #body = el('tbody');
  /** @type {WeakMap<Element, Place>} */
  #places = new WeakMap();
  /** The cells that can be chosen, by row. @type {HTMLElement[][]} */
  #cells = [];
  table = el(
    'table',
    { role: 'grid', label: 'start.title' },
    el('thead', {}, this.#head),
    this.#body,
  );

  /** The cell that an event happened in. @param {Event} event */
  placeOf({ target }) {
    const cell = target instanceof Element ? target.closest('button') : null;
    return cell ? this.placeIn(cell) : undefined;
  }

  /** @param {Element} cell */
  placeIn(cell) {
    return /** @type {Place} */ (this.#places.get(cell));
  }

  /** @param {Place} place */
  cellAt(place) {
    const row = this.#cells[place.node - 1] ?? [];
    return row.find((cell) => isSame(this.placeIn(cell), place));
  }

  /** The cell so many rows and columns from another, or the nearest there is. @param {Place} place @param {number} down @param {number} right */
  neighbour(place, down, right) {
    const within = (/** @type {any[]} */ list, at = 0) =>
      list[Math.max(0, Math.min(at, list.length - 1))];
    const column = this.#cells[place.node - 1].indexOf(
      /** @type {HTMLElement} */ (this.cellAt(place)),
    );
    return /** @type {HTMLElement} */ (
      within(within(this.#cells, place.node - 1 + down), column + right)
    );
  }

  /** @param {State} state @param {Place} chosen */
  show(state, chosen) {
    const { list, singles, names } = state;
    const longest = Math.max(...names.map((_, row) => state.listOf(row + 1).length));
    const last = list ? Math.max(longest + 1, FEWEST_COLUMNS) : 0;
    const first = Math.max(1, last - MOST_COLUMNS + 1);
    const indexes = Array.from({ length: last - first + 1 }, (_, place) => first + place);
    const headings = [
      t('start.node'),
      ...singles.map(({ label }) => label),
      ...indexes.map(String),
    ];
    syncChildren(this.#head, headings, byPlace, () => el('th', { scope: 'col' }), setText);

    this.#cells = names.map(() => []);
    const showRow = (/** @type {HTMLElement} */ row, /** @type {number} */ node) => {
      /** @type {Place[]} */
      const places = [
        { node },
        ...singles.map((field) => ({ node, field })),
        ...indexes.map((index) => ({ node, field: list, index })),
      ];
      const make = () => el('td', {}, el('button', { type: 'button' }));
      syncChildren(row, places, byPlace, make, (slot, place) =>
        this.#showCell(slot, state, place, chosen),
      );
    };
    syncChildren(
      this.#body,
      names.map((_, row) => row + 1),
      byPlace,
      () => el('tr'),
      showRow,
    );
  }

  /** @param {HTMLElement} slot @param {State} state @param {Place} place @param {Place} chosen */
  #showCell(slot, state, place, chosen) {
    const cell = /** @type {HTMLElement} */ (slot.firstElementChild);
    const { node, field, index = 0 } = place;
    slot.classList.toggle('listed', index > 0);
    cell.hidden = index > state.listOf(node).length + 1 && field?.control.kind === 'log';
    setAttribute(slot, 'aria-selected', isSame(place, chosen));
    if (cell.hidden) return;
    this.#places.set(cell, place);
    this.#cells[node - 1].push(cell);
    cell.tabIndex = isSame(place, chosen) ? 0 : -1;
    if (field) showValue(cell, state, place);
    else showName(cell, state, node);
  }
}
