// The page's catalogue. Text about a protocol comes from core, already translated.

import { preference } from './preferences.js';
import { fetchJson } from './site.js';

/** @type {Record<string, string>} */
let catalogue = {};

/** The strings of the larger features, by language, once one of them has loaded. @type {Record<string, Record<string, string>>} */
const featureCatalogues = {};
let needsFeatureStrings = false;

/** The strings that core narrates with. @type {Record<string, string>} */
export let coreCatalogue = {};

/** The tag of every language on offer. */
export const languages = LANGUAGES;

/** The current language's tag. */
export let language = 'en';

/**
 * The text for `key`, with each `{name}` replaced from `values`.
 * @param {string} key
 * @param {Record<string, string | number>} [values]
 */
export function t(key, values) {
  const known = catalogue[key] ?? featureCatalogues[language]?.[key];
  // Any console error fails a browser test, which so finds keys that are put together while running.
  if (known === undefined && Object.keys(catalogue).length > 0)
    console.error(`No string for ${key}`);
  const text = known ?? key;
  return values ? text.replace(/\{(\w+)\}/g, (_, name) => String(values[name])) : text;
}

/** Simulated time, such as "1.258 s" or "12:01.258". @param {number} ms */
export function formatTime(ms) {
  const whole = Math.floor(ms);
  const seconds = ((whole % 60_000) / 1000).toFixed(3);
  return whole < 60_000
    ? t('page.seconds', { seconds })
    : `${Math.floor(whole / 60_000)}:${seconds.padStart(6, '0')}`;
}

/** @param {string} name */
function fetchLocale(name) {
  return fetchJson(`locales/${name}.json`);
}

/** Loads the strings that the first screen does without, now and with each later language. */
async function loadFeatureStrings(tag = language) {
  needsFeatureStrings = true;
  featureCatalogues[tag] ??= await fetchLocale(`features/${tag}`);
}

/** @param {string} tag */
export async function loadLanguage(tag) {
  const fetched = await Promise.all([fetchLocale(tag), fetchLocale(`core/${tag}`)]);
  if (needsFeatureStrings) await loadFeatureStrings(tag);
  [catalogue, coreCatalogue] = fetched;
  language = tag;
  document.documentElement.lang = tag;
}

/** The language that the address, an earlier choice or the browser asks for, in that order. */
export function firstLanguage() {
  const wishes = [
    new URLSearchParams(location.search).get('lang'),
    preference('language'),
    ...navigator.languages,
  ];
  const primary = (/** @type {string} */ tag) => tag.toLowerCase().split(/[-_]/)[0];
  const matches = wishes.map(
    (wish) =>
      languages.find((tag) => tag === wish) ??
      languages.find((tag) => primary(tag) === primary(wish ?? '')),
  );
  return matches.find(Boolean) ?? 'en';
}

/**
 * A module that is loaded on demand, once the features' strings are there too.
 * @template Module
 * @param {Promise<Module>} module
 */
export function withStrings(module) {
  return Promise.all([module, loadFeatureStrings()]).then(([loaded]) => loaded);
}
