// The scripts that the site comes with: the starters and the course's versions.

import { language } from '../shell/i18n.js';
import { fetchFile, fetchJson } from '../shell/site.js';

/**
 * @typedef {[from: string, to: string]} Edit
 * @typedef {{ file: string, edits?: Edit[] }} Version A file of `scripts/`, with changes to its text.
 * @typedef {Version & { id: string }} Step
 */

export const STARTERS = ['raft-election', 'raft', 'bully', 'ring'];

/** @type {Step[] | undefined} */
let steps;

export async function courseSteps() {
  steps ??= /** @type {Step[]} */ (await fetchJson('scripts/course.json'));
  return steps;
}

/** Its comments and sentences are in the page's language. @param {Version} version */
export async function textOf({ file, edits = [] }) {
  /** @type {[Response, Record<string, string>]} */
  const [response, translation] = await Promise.all([
    fetchFile(`scripts/${file}`),
    language === 'en' ? {} : fetchJson(`scripts/${language}.json`),
  ]);
  return [...edits, ...Object.entries(translation)].reduce(
    (text, [from, to]) => text.replaceAll(from, () => to),
    await response.text(),
  );
}

export const starter = (name = STARTERS[0]) => textOf({ file: `${name}.js` });
