// The stylesheets that the first screen does without.

import { el } from './dom.js';
import { withStrings } from './i18n.js';
import { siteUrl } from './site.js';

/** @type {Map<string, Promise<unknown>>} */
const sheets = new Map();

/** Loads `css/NAME.css`, once. @param {string} name */
export function loadStyles(name) {
  const loaded =
    sheets.get(name) ??
    new Promise((onload, reject) => {
      const href = siteUrl(`css/${name}.css`);
      const onerror = () => {
        sheets.delete(name);
        reject(new Error(href));
      };
      // These two adapt the others, so they stay last.
      const last = document.querySelector('[data-sheet=embed], [data-sheet=present]');
      const sheet = el('link', { rel: 'stylesheet', 'data-sheet': name, href, onload, onerror });
      document.head.insertBefore(sheet, last);
    });
  sheets.set(name, loaded);
  return loaded;
}

/**
 * A module, once its stylesheet and strings are there too, so that it never shows without them.
 * @template Module
 * @param {string} name
 * @param {Promise<Module>} module
 */
export function styled(name, module) {
  return Promise.all([withStrings(module), loadStyles(name)]).then(([loaded]) => loaded);
}
