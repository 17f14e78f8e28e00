// Files in and out.

import { el } from './dom.js';

/**
 * Saves something as a file.
 * @param {string} name
 * @param {BlobPart} content
 * @param {string} [type]
 */
export function download(name, content, type) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  el('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href));
}

/** @param {string} source */
export function saveScenario(source) {
  download('scenario.json', source, 'application/json');
}

/** Enough for any scenario within core's limit, even as UTF-16; core refuses the rest by name. */
const MOST_BYTES = 4 << 20;

/**
 * Reads UTF-8, or UTF-16 with a byte-order mark. Any other encoding gives `null`, not garbled text.
 * @param {Blob} file
 */
export async function readText(file) {
  const bytes = new Uint8Array(await file.slice(0, MOST_BYTES).arrayBuffer());
  const encoding = { 65534: 'utf-16le', 65279: 'utf-16be' }[(bytes[0] << 8) | bytes[1]] ?? 'utf-8';
  try {
    const isCut = file.size > MOST_BYTES;
    return new TextDecoder(encoding, { fatal: true }).decode(bytes, { stream: isCut });
  } catch {
    return null;
  }
}
