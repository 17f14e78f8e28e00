// A link as a QR code, for the room to scan.

import { correction, generate } from 'lean-qr';
import { el } from '../shell/dom.js';

/** What the largest code holds at the lowest level of correction. */
const MOST_BYTES = 2953;
/** Past this many modules a side, a code must fill the screen to be read from a seat. */
const DENSE_SIZE = 85;
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/**
 * The code, or `null` if none holds the link, and a sentence to go under it.
 * @param {string} link
 * @returns {{ picture: HTMLCanvasElement | null, note: string }} `note` is a key of the catalogue.
 */
export function codeFor(link) {
  if (link.length > MOST_BYTES) return { picture: null, note: 'present.tooLong' };
  const code = generate(link, { minCorrectionLevel: correction.L });
  const picture = el('canvas', { class: 'qr', role: 'img', label: 'present.picture' });
  // Dark on light in either theme: many scanners read nothing else.
  code.toCanvas(picture, { on: [0, 0, 0], off: [255, 255, 255] });
  if (LOOPBACK.test(new URL(link).hostname)) return { picture, note: 'present.local' };
  return { picture, note: code.size > DENSE_SIZE ? 'present.dense' : 'present.scan' };
}
