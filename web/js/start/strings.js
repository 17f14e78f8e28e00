// Core's words about starting states, which the first load does without.

import { setEngineLanguage, wholeEngine } from '../shell/engine.js';
import { coreCatalogue, language } from '../shell/i18n.js';
import { fetchJson } from '../shell/site.js';

/** The catalogue that has them. Each change of language brings a new one. @type {object | undefined} */
let completed;

/** Makes `Player.startingState` safe to call, until the language changes. */
export async function prepareEngine() {
  await wholeEngine();
  while (completed !== coreCatalogue) {
    const wanted = language;
    const strings = await fetchJson(`locales/start/${wanted}.json`);
    if (wanted !== language) continue;
    Object.assign(coreCatalogue, strings);
    completed = coreCatalogue;
    setEngineLanguage();
  }
}
