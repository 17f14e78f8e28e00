// Building and updating elements. Text always goes in as text, never as markup.

import { t } from './i18n.js';
import { icon } from './icons.js';

/** @typedef {Node | string | null | undefined | false} Child */

/**
 * Makes an element. In `props`, `onclick` and the like add listeners, `t` names its text in the
 * catalogue and `label` its accessible name (both follow the language), and the rest are attributes.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, any>} [props]
 * @param {Child[]} children
 */
export function el(tag, props = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(props)) {
    if (value === undefined || value === null || value === false) continue;
    if (name.startsWith('on')) element.addEventListener(name.slice(2), value);
    else if (name === 't' || name === 'label') element.dataset[name] = value;
    else element.setAttribute(name, value === true ? '' : String(value));
  }
  translate(element);
  element.append(...children.filter((child) => typeof child === 'string' || child instanceof Node));
  return element;
}

/** Fills in an element's `data-t` and `data-label`. @param {HTMLElement} element */
export function translate(element) {
  const { t: text, label } = element.dataset;
  if (text) element.textContent = t(text);
  if (!label) return;
  element.setAttribute('aria-label', t(label));
  if (element instanceof HTMLButtonElement) element.title = t(label);
}

/** Gives an element another text of the catalogue. @param {HTMLElement} element @param {string} key */
export function relabel(element, key) {
  element.dataset.t = key;
  setText(element, t(key));
}

export function translatePage() {
  for (const element of document.querySelectorAll('[data-t], [data-label]')) {
    translate(/** @type {HTMLElement} */ (element));
  }
}

/**
 * A button with words.
 * @param {string} key Its text in the catalogue.
 * @param {((event: MouseEvent) => void) | null} onclick
 * @param {Record<string, any>} [props]
 */
export function button(key, onclick, props = {}) {
  return el('button', { type: 'button', class: 'button', t: key, onclick, ...props });
}

/** A button whose words are not the catalogue's. @param {string} text @param {() => unknown} onclick @param {Record<string, any>} [props] */
export function textButton(text, onclick, props = {}) {
  return el('button', { type: 'button', class: 'button', onclick, ...props }, text);
}

/**
 * A button with a picture.
 * @param {import('./icons.js').IconName} name
 * @param {string} key Its accessible name in the catalogue.
 * @param {((event: MouseEvent) => void) | null} onclick
 * @param {Record<string, any>} [props]
 */
export function iconButton(name, key, onclick, props = {}) {
  const all = { type: 'button', class: 'icon-button', label: key, onclick, ...props };
  return el('button', all, icon(name));
}

/** A control after its label. @param {string} key @param {HTMLElement} control @param {string} [classes] */
export function labelled(key, control, classes) {
  return el('label', { class: classes }, el('span', { t: key }), control);
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** Writes text only if it differs, which spares a layout. @param {Node} node @param {string} text */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** @param {Element} element @param {string} name @param {string | number | boolean} value */
export function setAttribute(element, name, value) {
  if (element.getAttribute(name) !== String(value)) element.setAttribute(name, String(value));
}

/** @type {WeakMap<Element, string>} */
const keys = new WeakMap();

/**
 * Makes `host`'s children match `items`. A child whose key stays is left in place, so it keeps
 * its focus, its typed text and a click in progress.
 * @template Item
 * @param {Element} host
 * @param {Item[]} items
 * @param {(item: Item, index: number) => string} keyOf
 * @param {(item: Item) => HTMLElement} make
 * @param {(element: HTMLElement, item: Item) => void} [update]
 */
export function syncChildren(host, items, keyOf, make, update) {
  const wanted = items.map(keyOf);
  const staying = new Set(wanted);
  /** @type {Map<string, HTMLElement>} */
  const kept = new Map();
  for (const child of [...host.children]) {
    const key = keys.get(child);
    if (key !== undefined && staying.delete(key)) kept.set(key, /** @type {HTMLElement} */ (child));
    else child.remove();
  }
  let next = host.firstElementChild;
  items.forEach((item, index) => {
    const child = kept.get(wanted[index]) ?? make(item);
    kept.delete(wanted[index]);
    keys.set(child, wanted[index]);
    if (child === next) next = next.nextElementSibling;
    else host.insertBefore(child, next);
    update?.(child, item);
  });
}

/** A key for `syncChildren` that keeps each child in its place. @param {unknown} _ @param {number} place */
export const byPlace = (_, place) => String(place);

/**
 * Lets the arrow keys, Home and End move the focus among `host`'s visible buttons.
 * @param {HTMLElement} host
 * @param {(button: HTMLButtonElement) => void} [moved]
 */
export function arrowKeys(host, moved) {
  host.addEventListener('keydown', (event) => {
    const buttons = [...host.querySelectorAll('button')].filter((candidate) => !candidate.hidden);
    const at = buttons.indexOf(/** @type {HTMLButtonElement} */ (event.target));
    const to = {
      ArrowRight: at + 1,
      ArrowDown: at + 1,
      ArrowLeft: at - 1,
      ArrowUp: at - 1,
      Home: 0,
      End: -1,
    }[event.key];
    if (at < 0 || to === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    const target = buttons[(to + buttons.length) % buttons.length];
    target.focus();
    moved?.(target);
  });
}

/**
 * Opens a modal dialog, which removes itself when closed.
 * @param {string} titleKey
 * @param {Child[]} children
 */
export function openDialog(titleKey, ...children) {
  const close = iconButton('close', 'page.close', () => dialog.close());
  const dialog = el(
    'dialog',
    { class: 'dialog', label: titleKey, onclose: () => dialog.remove() },
    el('div', { class: 'row spread' }, el('h2', { t: titleKey }), close),
    ...children,
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}
