// The scenario as text, to edit, save and open.

import { button, el, setText } from '../shell/dom.js';
import { choose as chooseFiles } from '../shell/file-picker.js';
import { saveScenario } from '../shell/files.js';
import { openFile } from '../shell/imports.js';
import { attempt, clearNotices } from '../shell/notices.js';

/** @typedef {import('../shell/app.js').App} App */

/** Saves the scenario on show, with its comments if it has them. @param {App} app */
export function save({ current, session, drafts }) {
  saveScenario(current === session && !drafts.isEdited ? drafts.text : current.source);
}

/** @param {App} app */
export function choose(app) {
  chooseFiles(([file]) => openFile(app, file), { multiple: false });
}

/** @param {HTMLElement} host @param {App} app @returns {import('../shell/app.js').Mounted} */
export function mount(host, app) {
  const { session, drafts } = app;
  const error = el('p', { class: 'error', role: 'alert' });
  const text = el('textarea', {
    label: 'editor.label',
    spellcheck: 'false',
    autocapitalize: 'off',
    wrap: 'off',
    oninput() {
      drafts.write(text.value);
      // A run that plays on past its end changes, which would set the text aside.
      session.pause();
      render();
    },
    onkeydown: (/** @type {KeyboardEvent} */ event) =>
      event.key === 'Enter' && (event.ctrlKey || event.metaKey) && apply(),
  });
  const applyButton = button('editor.apply', apply, { class: 'button primary' });
  /** @param {string} key @param {() => void} change */
  const draftButton = (key, change) =>
    button(key, () => {
      change();
      render();
    });
  const revert = draftButton('editor.revert', () => drafts.revert());
  const aside = el(
    'div',
    { class: 'offers editor-aside' },
    el('p', { t: 'editor.aside' }),
    draftButton('editor.bringBack', () => drafts.bringBack()),
    draftButton('editor.forget', () => drafts.forget()),
  );
  host.classList.add('editor');
  host.append(
    aside,
    text,
    error,
    el(
      'div',
      { class: 'offers' },
      applyButton,
      revert,
      button('editor.open', () => choose(app)),
      button('editor.save', () => saveScenario(text.value)),
    ),
    el('p', { class: 'hint', t: 'editor.help' }),
  );
  let shown = '';

  function render() {
    if (drafts.text !== shown) setText(error, '');
    shown = drafts.text;
    if (text.value !== shown) text.value = shown;
    applyButton.disabled = revert.disabled = !drafts.isEdited;
    aside.hidden = !drafts.aside;
  }

  function apply() {
    const opened = attempt(
      () => drafts.open(drafts.text, app),
      (reason) => setText(error, reason),
    );
    if (opened) clearNotices();
    render();
  }

  return { scenario: render };
}
