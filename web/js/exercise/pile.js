// The dialog in which a lecturer marks a pile of answers to the open exercise.

import { button, el, labelled, openDialog, setText } from '../shell/dom.js';
import { choose, gather } from '../shell/file-picker.js';
import { download } from '../shell/files.js';
import { language, t } from '../shell/i18n.js';
import { icon } from '../shell/icons.js';
import { droppedItems, isTyping } from '../shell/imports.js';
import { attempt, notify } from '../shell/notices.js';
import { isCancelled } from '../shell/workers.js';
import { failed, Marker, setUpOf } from './marking.js';

/**
 * @typedef {import('../shell/app.js').App} App
 * @typedef {import('./marking.js').Limits} Limits
 * @typedef {(File | FileSystemEntry)[]} Items
 * @typedef {import('./marking.js').Answer & { file: string, mark?: import('./marking.js').Mark, language?: string }} Entry
 *   One with no `language` could not be read, and is not marked again.
 * @typedef {{ exercise: string, task: string, entries: Entry[] }} Pile
 */

const MOST_WORKERS = 4;
/** Systems leave such files in a folder, and no student does. */
const LITTER = /(^|\/)(\.|~\$|__MACOSX\/|Thumbs\.db$|desktop\.ini$)/;
const LINK = /(#|%23)v\d+-/;

/** Each exercise's pile outlives the dialog, so that looking at a replay loses nothing. @type {Map<string, Pile>} */
const piles = new Map();

/** @param {App} app @param {Items} [items] Answers to mark at once. */
export function show(app, items = []) {
  const { source, description } = app.session;
  if (!description.exercise) return;
  const key = setUpOf(source, description.exercise.asks_for_script);
  const pile = piles.get(key) ?? { exercise: source, task: '', entries: [] };
  piles.set(key, Object.assign(pile, { task: description.exercise.task }));
  open(app, pile, items);
}

/** @param {App} app @param {Pile} pile @param {Items} first */
function open(app, pile, first) {
  const count = Math.min(navigator.hardwareConcurrency || 1, MOST_WORKERS);
  const markers = Array.from({ length: count }, () => new Marker());
  const pasted = el('textarea', { rows: 2, spellcheck: 'false' });
  const status = el('p', { role: 'status' });
  const rows = el('tbody');
  const headings = ['answer', 'mark', 'actions', 'why', 'replay'].map((name) =>
    el(
      'th',
      { scope: 'col' },
      el('span', { t: `exercise.pile.column.${name}`, class: name === 'replay' && 'unseen' }),
    ),
  );
  const save = button('exercise.pile.save', () => later(saveCsv), { class: 'button primary' });
  const clear = button('exercise.pile.clear', () => {
    pasted.focus();
    later(async () => {
      pile.entries = [];
    });
  });
  const table = el(
    'table',
    { label: 'exercise.pile.title' },
    el('thead', {}, el('tr', {}, ...headings)),
    rows,
  );
  const dialog = openDialog(
    'exercise.pile.title',
    el('p', { class: 'pile-task' }, pile.task),
    el('p', { class: 'hint', t: 'exercise.pile.help' }),
    labelled('exercise.pile.paste', pasted, 'stacked'),
    el(
      'div',
      { class: 'offers' },
      button('exercise.pile.mark', () => {
        addText(pasted.value);
        pasted.value = '';
      }),
      button('exercise.pile.files', () => choose(add)),
      button('exercise.pile.folder', () => choose(add, { folder: true })),
    ),
    el('div', { class: 'row pile-total' }, status, clear, save),
    table,
  );
  dialog.classList.add('pile');
  dialog.addEventListener('close', () => markers.forEach((marker) => void marker.close()));
  // The page itself would open whatever is dropped or pasted.
  dialog.addEventListener('drop', (event) => {
    const items = droppedItems(event);
    if (items.length === 0) return;
    event.preventDefault();
    event.stopPropagation();
    add(items);
  });
  dialog.addEventListener('paste', (event) => {
    event.stopPropagation();
    if (!isTyping(event)) addText(event.clipboardData?.getData('text') ?? '');
  });

  let queue = Promise.resolve();
  /** Does one thing at a time, and then marks whatever has no mark. @param {(limits: Limits) => Promise<void>} work */
  function later(work) {
    queue = queue.then(async () => {
      if (!dialog.open) return;
      dialog.ariaBusy = 'true';
      try {
        const limits = await markers[0].pool.call('markingLimits', pile.exercise);
        await work(limits);
        await markAll(limits);
        render();
      } catch (error) {
        if (!isCancelled(error)) setText(status, /** @type {Error} */ (error).message);
      }
      dialog.ariaBusy = null;
    });
  }

  /** @param {string} text */
  function addText(text) {
    if (text.trim()) add([new File([text], t('exercise.pile.pasted'))]);
  }

  /** @param {Items} items */
  function add(items) {
    later(async (limits) => {
      for (const { name, file } of await gather(items)) {
        if (LITTER.test(name)) continue;
        const entries = await read(name, file, limits);
        // A file that is dropped twice is marked once.
        const id = JSON.stringify([name, file.lastModified, entries.map(({ text }) => text)]);
        if (pile.entries.some((entry) => entry.file === id)) continue;
        pile.entries = pile.entries.concat(entries.map((entry) => ({ ...entry, file: id })));
      }
    });
  }

  /** @param {string} name @param {Blob} file @param {Limits} limits */
  async function read(name, file, limits) {
    try {
      if (file.size > limits.most_bytes) throw new Error(limits.too_big);
      const bytes = new Uint8Array(await file.arrayBuffer());
      const answers = await markers[0].pool.call('readAnswers', pile.exercise, name, bytes);
      return answers.map((answer) => ({ ...answer, language }));
    } catch (error) {
      if (isCancelled(error)) throw error;
      const origin = { answer: name, source: name, details: [] };
      return [{ origin, text: '', mark: failed(/** @type {Error} */ (error).message) }];
    }
  }

  /** @param {Limits} limits */
  async function markAll(limits) {
    const due = pile.entries.filter((it) => !it.mark || (it.language && it.language !== language));
    let [next, done] = [0, 0];
    const lane = async (/** @type {Marker} */ marker) => {
      while (next < due.length && dialog.open) {
        const entry = due[next++];
        Object.assign(entry, {
          mark: await marker.mark(pile.exercise, entry.text, limits),
          language,
        });
        setText(status, t('exercise.pile.progress', { done: ++done, count: due.length }));
      }
    };
    await Promise.all(markers.map(lane));
  }

  function render() {
    const { entries } = pile;
    const solved = entries.filter(({ mark }) => mark?.solved).length;
    table.hidden = save.hidden = clear.hidden = entries.length === 0;
    setText(
      status,
      entries.length > 0
        ? t('exercise.pile.total', { solved, count: entries.length })
        : t('exercise.pile.empty'),
    );
    rows.replaceChildren();
    for (const entry of entries) rows.append(row(entry));
  }

  /** @param {Entry} entry */
  function row({ origin: { answer, source }, mark = failed('') }) {
    // Links all begin alike, and where one stood says more.
    const name = LINK.test(answer) ? source : answer;
    const { solved, actions, why, replay } = mark;
    const props = { 'aria-label': t('exercise.pile.replayOf', { name }) };
    return el(
      'tr',
      { 'data-solved': String(solved) },
      el('th', { scope: 'row' }, el('bdi', {}, name), name !== source && el('small', {}, source)),
      el(
        'td',
        { class: 'pile-mark' },
        el(
          'span',
          { class: 'row' },
          icon(solved ? 'check' : 'close'),
          t(solved ? 'exercise.pile.solved' : 'exercise.pile.unsolved'),
        ),
      ),
      el(
        'td',
        { class: 'pile-actions', 'data-heading': t('exercise.pile.column.actions') },
        String(actions),
      ),
      el('td', { class: 'pile-why' }, why),
      el(
        'td',
        {},
        replay && button('exercise.pile.column.replay', () => showReplay(name, replay), props),
      ),
    );
  }

  /** @param {string} name @param {string} replay */
  function showReplay(name, replay) {
    dialog.close();
    if (!attempt(() => app.session.open(replay))) return;
    const back = button('exercise.pile.back', () => {
      notice.remove();
      open(app, pile, []);
    });
    const notice = notify(t('exercise.pile.showing', { name }), 'offer', back);
    app.session.next('open').then(() => notice.remove());
    back.focus();
  }

  async function saveCsv() {
    const marks = pile.entries.map(({ origin, mark: { solved, actions, why } = failed('') }) => ({
      origin,
      solved,
      actions,
      why,
    }));
    // Without a byte-order mark, Excel garbles every name that is not ASCII.
    download('marks.csv', `\ufeff${await markers[0].pool.call('marksCsv', marks)}`, 'text/csv');
  }

  render();
  add(first);
}
