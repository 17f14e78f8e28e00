// The controls for the chosen cell, under the table.

import { readCount } from '../settings/typed.js';
import { button, el, iconButton, syncChildren, textButton } from '../shell/dom.js';
import { t } from '../shell/i18n.js';
import { partsOf } from './state.js';

/**
 * @typedef {import('./state.js').Place} Place
 * @typedef {import('./state.js').StartingState} State
 * @typedef {(makePatch: (state: State) => Record<string, any>) => void} Edit
 * @typedef {{ key: string, make: () => HTMLElement, update?: (element: HTMLElement) => void }} Control
 */

const ROUNDS = { min: 1, max: 1_000_000_000 };

/** The least and the most that a cell's number can be, if it has one. @param {Place} place */
export function boundsOf({ field }) {
  const control = field?.control;
  if (!control || control.kind === 'node') return undefined;
  if (control.kind === 'log') return { min: 1, max: control.max };
  return control.kind === 'count' ? control : ROUNDS;
}

/** The patch that moves a cell's number, within its bounds. @param {State} state @param {Place} place @param {(number: number) => number} change */
export function renumber(state, place, change) {
  const { min, max } = boundsOf(place) ?? ROUNDS;
  const number = Math.max(min, Math.min(max, change(state.numberAt(place) ?? 0)));
  return state.put(place, state.withNumber(place, number));
}

/** @param {HTMLElement} element @param {unknown} value */
function setValue(element, value) {
  const input = /** @type {HTMLInputElement} */ (element.querySelector('input, select'));
  input.value = String(value ?? '');
}

/** @param {string} text @param {HTMLElement} control */
const labelled = (text, control) => el('label', { class: 'row' }, el('span', {}, text), control);

/** @param {State} state @param {Place} place @param {string} label @param {Edit} edit @returns {Control} */
function stepper(state, place, label, edit) {
  const bounds = boundsOf(place) ?? ROUNDS;
  const step = (/** @type {number} */ by) => () =>
    edit((now) => renumber(now, place, (it) => it + by));
  function make() {
    const typed = (/** @type {State} */ now) =>
      input.value.trim() === ''
        ? now.put(place, null)
        : renumber(now, place, () => readCount(input.value, bounds));
    const props = { inputmode: 'numeric', autocomplete: 'off', 'aria-label': label };
    const input = el('input', { ...props, onchange: () => edit(typed) });
    const [less, more] = [
      iconButton('minus', 'start.lower', step(-1)),
      iconButton('plus', 'start.higher', step(1)),
    ];
    return el(
      'div',
      { class: 'row' },
      el('span', {}, label),
      el('div', { class: 'stepper' }, less, input, more),
    );
  }
  return { key: 'number', make, update: (element) => setValue(element, state.numberAt(place)) };
}

/** @param {State} state @param {string} label @param {number | null} node @param {(node: number | null) => void} choose @param {string} [none] @returns {Control} */
function nodeList(state, label, node, choose, none) {
  function make() {
    const options = state.names.map((name, row) => el('option', { value: row + 1 }, name));
    const onchange = () => choose(Number(list.value) || null);
    const list = el('select', { onchange }, none && el('option', { value: '' }, none), ...options);
    return labelled(label, list);
  }
  return { key: 'node', make, update: (element) => setValue(element, node) };
}

/** @param {string} label @param {boolean} isOn @param {() => void} flip @returns {Control} */
function toggle(label, isOn, flip) {
  return {
    key: label,
    make: () => textButton(label, flip),
    update: (element) => element.setAttribute('aria-pressed', String(isOn)),
  };
}

/** @param {State} state @param {Place} place @param {Edit} edit @returns {Control[]} */
function ofBallot(state, place, edit) {
  const held = state.at(place);
  const choose = (/** @type {number | null} */ proposer) =>
    edit((now) => {
      const ballot = `${now.numberAt(place)}.${proposer}`;
      return now.put(place, held.ballot ? { ...now.at(place), ballot } : ballot);
    });
  const controls = [
    stepper(state, place, t('start.round'), edit),
    nodeList(state, t('start.proposer'), partsOf(held.ballot ?? held)[1], choose),
  ];
  if (!held.ballot) return controls;
  function make() {
    // Only a slot can hold a no-op.
    const typed = (/** @type {State} */ now) =>
      now.put(place, {
        ...now.at(place),
        value: input.value.trim() || (place.index ? undefined : held.value),
      });
    const placeholder = place.index && t('start.noOp');
    const input = el('input', {
      class: 'start-value',
      autocomplete: 'off',
      placeholder,
      onchange: () => edit(typed),
    });
    return labelled(t('start.value'), input);
  }
  return [{ key: 'value', make, update: (element) => setValue(element, held.value) }, ...controls];
}

/** @param {State} state @param {Place} place @param {Edit} edit @returns {Control[]} */
function controlsOf(state, place, edit) {
  const { node, field, index } = place;
  if (!field)
    return state.flags.map(({ key, label }) =>
      toggle(label, state.nodes[node - 1][key], () =>
        edit((now) => now.patch(node, { [key]: !now.nodes[node - 1][key] || null })),
      ),
    );
  const [{ control, label }, held, { commit }] = [field, state.at(place), state];
  const put = (/** @type {unknown} */ value) => edit((now) => now.put(place, value));
  if (control.kind === 'node') return [nodeList(state, label, held, put, t('start.none'))];
  if (control.kind === 'count') return [stepper(state, place, label, edit)];
  if (held === null) {
    const add = () => edit((now) => now.put(place, now.suggestion(place)));
    return [{ key: 'add', make: () => button('start.add', add) }];
  }
  const controls =
    control.kind === 'log'
      ? [stepper(state, place, control.unit, edit)]
      : ofBallot(state, place, edit);
  if (commit && index) {
    const flip = () =>
      edit((now) =>
        now.patch(node, { [commit.key]: index - Number(now.isCommitted(place)) || null }),
      );
    controls.push(toggle(commit.label, state.isCommitted(place), flip));
  }
  return [
    ...controls,
    {
      key: 'remove',
      make: () => button('start.remove', () => put(null), { class: 'button start-remove' }),
    },
  ];
}

/** While the same cell is chosen, its controls stay, and so keep the focus.
 * @param {HTMLElement} host @param {State} state @param {Place} place @param {Edit} edit */
export function showControls(host, state, place, edit) {
  syncChildren(
    host,
    controlsOf(state, place, edit),
    ({ key }) => [place.node, place.field?.key, place.index, key].join(' '),
    ({ make }) => make(),
    (element, { update }) => update?.(element),
  );
}
