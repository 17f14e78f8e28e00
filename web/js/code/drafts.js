// The scripts that the user has typed, working or not. They outlast the browser's tab.

import { embedded } from '../shell/tab-storage.js';

/**
 * @typedef {object} Draft
 * @property {string} text
 * @property {string} base The script of the run that it was typed over: its own text, once that runs.
 * @property {string} [document] That run's name in the history.
 * @property {string} [course] The step of the course that it answers.
 * @property {number} at When it last changed.
 */

const KEY = 'hustings.scripts';

/** The drafts, while the browser will not store them. @type {Draft[] | null} */
let unstored = embedded ? [] : null;

/** Whether a reload would bring the drafts back. */
export const areDraftsStored = () => unstored === null;

/** Latest first. It reads them anew, as another tab may have written. @returns {Draft[]} */
export function drafts() {
  try {
    return unstored ?? JSON.parse(localStorage.getItem(KEY) ?? '[]');
  } catch {
    return [];
  }
}

/** @param {Draft[]} all */
function store(all) {
  unstored = all;
  if (embedded) return;
  try {
    localStorage.setItem(KEY, JSON.stringify(all));
    unstored = null;
  } catch {
    // The editor says so.
  }
}

/**
 * Keeps a text as the latest draft.
 * @param {Omit<Draft, 'at'>} draft
 * @param {string} [replaced] The text that it was edited from, if that need not be kept.
 */
export function keepDraft(draft, replaced) {
  const others = drafts().filter(({ text }) => text !== draft.text && text !== replaced);
  store(draft.text.trim() ? [{ ...draft, at: Date.now() }, ...others] : others);
}

/** @param {string} text */
export function deleteDraft(text) {
  store(drafts().filter((draft) => draft.text !== text));
}

/** What a script calls itself, even if it does not run. @param {string} text */
export const nameIn = (text) => /\bname:\s*(['"`])(.+?)\1/.exec(text)?.[2];
