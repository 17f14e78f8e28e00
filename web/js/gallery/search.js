// Finds lessons by their words, in any of their languages.

import { index } from '../lessons/library.js';
import { t } from '../shell/i18n.js';
import { fetchJson } from '../shell/site.js';

/** Each lesson's captions, source and algorithm as one text, by its ID. @type {Record<string, string> | undefined} */
let bodies;

/** Full-width letters, capitals and punctuation make no difference: "Pre-Vote" is "prevote". @param {string} text */
const fold = (text) => text.normalize('NFKC').toLowerCase().replace(/\p{P}/gu, '');

/** Chinese needs no space before a Latin word. @param {string} query */
const wordsOf = (query) =>
  query
    .normalize('NFKC')
    .replace(/['’]/g, '')
    .match(/\p{sc=Han}+|[^\p{sc=Han}\p{P}\s]+/gu)
    ?.map(fold) ?? [];

/** @param {string} text @param {string} query */
export const hasWords = (text, query) => wordsOf(query).every((word) => fold(text).includes(word));

/** The lessons that have every word, those with the most in their titles first; `null` if it has no words. @param {string} query */
export async function search(query) {
  const words = wordsOf(query);
  if (words.length === 0) return null;
  bodies ??= await fetchJson('lessons/words.json');
  const scored = (await index()).map((entry) => {
    const places = [
      bodies?.[entry.id] ?? '',
      [entry.id, t(`lessons.group.${entry.group}`), ...Object.values(entry.summary)].join(' '),
      Object.values(entry.title).join(' '),
    ].map(fold);
    const ranks = words.map((word) => places.findLastIndex((place) => place.includes(word)) + 1);
    return { entry, score: ranks.reduce((product, rank) => product * rank) };
  });
  return scored
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ entry }) => entry);
}
