// The dialog in which a starting state is set, cell by cell. Each change is an edit of the run.

import { attemptTyped } from '../settings/typed.js';
import { withChips } from '../shell/chips.js';
import { button, el, iconButton, openDialog, setText } from '../shell/dom.js';
import { t } from '../shell/i18n.js';
import { icon } from '../shell/icons.js';
import { boundsOf, renumber, showControls } from './controls.js';
import { Rows, titleOf } from './rows.js';
import { StartingState } from './state.js';
import { prepareEngine } from './strings.js';

/** @typedef {import('./state.js').Place} Place */

/** @type {Record<string, [down: number, right: number] | undefined>} */
const MOVES = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  Home: [0, -Infinity],
  End: [0, Infinity],
};

/** @param {import('../shell/session.js').Session} session */
export async function show(session) {
  await prepareEngine();
  if (!document.querySelector('.start-dialog')) new Editor(session).focusChosen();
}

class Editor {
  #rows = new Rows();
  #title = el('h3');
  #controls = el('div', { class: 'start-controls' });
  #remark = el('div', { class: 'start-remark', role: 'status' });
  #undo = iconButton('undo', 'figure.undo', () => this.#travel(-1));
  #redo = iconButton('redo', 'figure.redo', () => this.#travel(1));
  #clear = button('start.clear', () => this.#edit(() => ({ initial: null })));
  /** @type {Place} */
  #chosen = { node: 1 };
  /** How many of its edits are in force, and how many it has made. It undoes no others. */
  #edits = { done: 0, made: 0 };
  #session;
  #state;
  #dialog;

  /** @param {import('../shell/session.js').Session} session */
  constructor(session) {
    session.pause();
    this.#session = session;
    this.#state = new StartingState(session);
    const { table } = this.#rows;
    table.addEventListener('click', (event) => this.#onClick(event));
    table.addEventListener('keydown', (event) => this.#onCellKey(event));
    const done = button('start.done', () => this.#dialog.close(), { class: 'button primary' });
    this.#dialog = openDialog(
      'start.title',
      el(
        'p',
        { class: 'hint' },
        t('start.hint'),
        el('span', { class: 'start-keys' }, ' ', t('start.keys')),
      ),
      el('div', { class: 'start-rows' }, table),
      el('div', { class: 'start-chosen' }, this.#title, this.#controls),
      this.#remark,
      el('div', { class: 'row start-foot' }, this.#undo, this.#redo, this.#clear, done),
    );
    this.#dialog.classList.add('start-dialog');
    this.#dialog.addEventListener('keydown', (event) => this.#onUndoKey(event));
    // The browser's Back button, or a dropped file, may open another run behind the dialog.
    const stopListening = session.on('leave', () => this.#dialog.close());
    this.#dialog.addEventListener('close', stopListening);
    this.#render();
  }

  focusChosen() {
    this.#rows.cellAt(this.#chosen)?.focus();
  }

  /** @param {string} [refusal] Why the last edit could not be made. */
  #render(refusal) {
    const [state, focused] = [this.#state, document.activeElement];
    const { node, field, index } = this.#chosen;
    if (index && field?.control.kind === 'log')
      this.#chosen = { node, field, index: Math.min(index, state.listOf(node).length + 1) };
    this.#rows.show(state, this.#chosen);
    setText(this.#title, titleOf(state, this.#chosen));
    showControls(this.#controls, state, this.#chosen, (makePatch) => this.#edit(makePatch));
    this.#undo.disabled = this.#edits.done === 0;
    this.#redo.disabled = this.#edits.done === this.#edits.made;
    this.#clear.disabled = Object.keys(state.stated).length === 0;
    const text = refusal ?? state.remark ?? '';
    if (text !== this.#remark.textContent) {
      const parts = [icon('warning'), el('p', {}, ...withChips(this.#session, { text }))];
      this.#remark.replaceChildren(...(text ? parts : []));
    }
    if (!focused?.isConnected || focused.matches(':disabled, [hidden]')) this.focusChosen();
  }

  /** @param {(state: StartingState) => Record<string, any>} makePatch */
  #edit(makePatch) {
    /** @type {string | undefined} */
    let refusal;
    const change = () => {
      const patch = makePatch(this.#state);
      const edited = this.#session.player.edited(JSON.stringify(patch));
      const isChange = edited.scenario() !== this.#session.source;
      edited.free();
      if (!isChange) return;
      this.#session.edit(patch);
      this.#edits.made = ++this.#edits.done;
      this.#state = new StartingState(this.#session);
    };
    attemptTyped(change, (reason) => {
      refusal = reason;
    });
    this.#render(refusal);
  }

  /** @param {1 | -1} by */
  #travel(by) {
    if ((by < 0 ? this.#undo : this.#redo).disabled) return;
    if (by < 0) this.#session.undo();
    else this.#session.redo();
    this.#edits.done += by;
    this.#state = new StartingState(this.#session);
    this.#render();
  }

  /** @param {Place} place */
  #choose(place) {
    this.#chosen = place;
    this.#render();
    this.focusChosen();
  }

  /** Pressing an empty cell fills it, unless that takes a choice. @param {Event} event */
  #onClick(event) {
    const place = this.#rows.placeOf(event);
    if (!place) return;
    this.#choose(place);
    if (!boundsOf(place) || this.#state.at(place) !== null) return;
    this.#edit((state) => state.put(place, state.suggestion(place)));
    // The next cell may be out of sight, and it is the one most likely to be pressed next.
    this.#rows.neighbour(place, 0, 1).scrollIntoView({ block: 'nearest', inline: 'nearest' });
  }

  /** @param {KeyboardEvent} event */
  #onCellKey(event) {
    const [place, { key }] = [this.#rows.placeOf(event), event];
    if (!place || event.ctrlKey || event.metaKey || event.altKey) return;
    const [move, step] = [MOVES[key], { '+': 1, '=': 1, '-': -1 }[key]];
    if (move) this.#moveFrom(place, ...move);
    else if (!place.field) return;
    else if (key === 'Delete' || key === 'Backspace') this.#remove(place, key === 'Backspace');
    else if (step && boundsOf(place))
      this.#edit((state) => renumber(state, place, (it) => it + step));
    else if (/^\d$/.test(key)) this.#type(place, Number(key));
    else return;
    event.preventDefault();
  }

  /** @param {Place} place @param {number} down @param {number} right */
  #moveFrom(place, down, right) {
    this.#choose(this.#rows.placeIn(this.#rows.neighbour(place, down, right)));
  }

  /** As in a line of text, Backspace after a log's end takes its last entry. @param {Place} place @param {boolean} isBackwards */
  #remove(place, isBackwards) {
    const { node, index = 0 } = place;
    const length = this.#state.listOf(node).length;
    const target =
      isBackwards && index > length && length > 0 ? { ...place, index: length } : place;
    this.#edit((state) => state.put(target, null));
  }

  /** A digit sets a cell, and in a log moves on, so that a whole log can be typed. @param {Place} place @param {number} digit */
  #type(place, digit) {
    this.#edit((state) =>
      boundsOf(place) ? renumber(state, place, () => digit) : state.put(place, digit || null),
    );
    if (place.index) this.#moveFrom(place, 0, 1);
  }

  /** @param {KeyboardEvent} event */
  #onUndoKey(event) {
    const isUndo = (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === 'z';
    if (!isUndo || event.target instanceof HTMLInputElement) return;
    event.preventDefault();
    this.#travel(event.shiftKey ? 1 : -1);
  }
}
