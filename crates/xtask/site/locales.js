// Each feature keeps its own strings, and the page fetches one catalogue for its language.

import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { filesIn } from './files.js';

/** @typedef {{ [key: string]: string | Catalogue }} Catalogue */

/** The page offers every language that has a folder. */
export const LANGUAGES = [
  ...new Set(
    filesIn('web/locales')
      .filter((name) => name.includes('/'))
      .map((name) => name.split('/')[0]),
  ),
];

/** Only the command line reads these strings, so visitors are spared them. */
const NATIVE_ONLY = '/schema.json';

/**
 * @param {Catalogue} whole
 * @param {Catalogue} part
 * @param {string} prefix the keys that lead to both
 */
function merge(whole, part, prefix = '') {
  for (const [key, value] of Object.entries(part)) {
    const earlier = whole[key];
    if (!Object.hasOwn(whole, key)) whole[key] = value;
    else if (typeof earlier === 'object' && typeof value === 'object') {
      merge(earlier, value, `${prefix}${key}.`);
    } else throw new Error(`another file already defines "${prefix}${key}"`);
  }
}

/**
 * Merges `source/LANGUAGE/*.json` into `output/LANGUAGE.json`.
 * @param {string} source
 * @param {string} output
 * @param {(key: string) => boolean} belongs which keys to keep
 */
export async function mergeLocales(source, output, belongs = () => true) {
  /** @type {Record<string, Catalogue>} */
  const catalogues = {};
  for (const file of filesIn(source).filter((name) => /\/.*\.json$/.test(name))) {
    if (file.endsWith(NATIVE_ONLY)) continue;
    const [language] = file.split('/');
    catalogues[language] ??= {};
    try {
      merge(catalogues[language], JSON.parse(await readFile(join(source, file), 'utf8')));
    } catch (cause) {
      throw new Error(`${source}/${file}: ${/** @type {Error} */ (cause).message}`);
    }
  }
  await mkdir(output, { recursive: true });
  for (const [language, catalogue] of Object.entries(catalogues)) {
    const kept = Object.keys(catalogue).filter(belongs);
    const entries = kept.map((key) => [key, catalogue[key]]);
    await writeFile(join(output, `${language}.json`), JSON.stringify(Object.fromEntries(entries)));
  }
}
