// A token is a waiting message or timer on the stage: its size, and how it is drawn around the origin.

import { paintLoss, paintMessage } from '../stage/cluster/glyphs.js';
import { font } from '../stage/palette.js';
import { box, disc, ORIGIN, polyline, TEXT_PX } from '../stage/shapes.js';

/**
 * @typedef {import('../stage/cluster/painter.js').Scene} Scene
 * @typedef {import('../stage/palette.js').Palette} Palette
 *
 * @typedef {object} Token With neither a message nor a timer, it marks a loss.
 * @property {import('../stage/cluster/geometry.js').Box} box It includes a gap all round.
 * @property {import('./steps.js').Message} [message]
 * @property {import('./steps.js').Timer} [timer]
 * @property {string} [text] Without it, a message is only its mark.
 * @property {boolean} [isMarked] Whether its mark stands beside its text.
 * @property {number} [share] How far along its link it stands.
 * @property {boolean} [isPile] Whether later messages found no room of their own.
 */

const GAP_PX = 3;
const MARK_PX = 14;
export const TOKEN_PX = 27;

/** @param {Scene['surface']} surface @param {string} [text] */
export const widthOf = ({ measure }, text, isMarked = false) =>
  text ? Math.ceil(measure(text, TEXT_PX, 600)) + 16 + (isMarked ? MARK_PX : 0) : TOKEN_PX;

/** A label and its shorter forms, longest first: "Accept “A” · ballot 1.1", "Accept “A”", "Accept". @param {string} label */
export function wordingsOf(label) {
  const [head] = label.split(' · ');
  const [word] = head.split(/[\s({:]/);
  return [...new Set([label, head, word.length > 1 ? word : head])];
}

/** A heartbeat's own colour is too faint for words. @param {Palette} palette @param {import('../core').MessageClass} messageClass */
export const colourOf = (palette, messageClass) =>
  messageClass === 'heartbeat' ? palette.muted : palette[messageClass];

/** @param {CanvasRenderingContext2D} context @param {Palette} palette @param {number} radius */
export function paintClock(context, palette, radius) {
  disc(context, { fill: palette.surface, edge: palette.ink, line: 1.5 }, ORIGIN, radius - 1);
  const hands = [{ x: 0, y: -radius * 0.56 }, ORIGIN, { x: radius * 0.4, y: radius * 0.24 }];
  polyline(context, { edge: palette.ink, line: 1.75 }, ...hands);
}

/** @param {CanvasRenderingContext2D} context @param {Scene} scene @param {Token} token @param {boolean} isPointed */
export function paintToken(context, { surface: { palette }, layout }, token, isPointed) {
  const { message, timer, text, isMarked, isPile } = token;
  const [width, height] = [token.box.width - GAP_PX, token.box.height - GAP_PX];
  const [area, radius] = [{ x: -width / 2, y: -height / 2, width, height }, height / 2];
  if (isPointed) box(context, { edge: palette.accent, line: 9, alpha: 0.35 }, area, radius);
  if (!message)
    return timer ? paintClock(context, palette, radius) : paintLoss(context, palette, radius);

  const colour = colourOf(palette, message.class);
  const style = { fill: palette.surface, edge: colour, line: 1.5 };
  if (isPile) box(context, style, { ...area, x: area.x - 3, y: area.y + 3 }, radius);
  box(context, { ...style, dash: message.is_behind ? [3, 3] : undefined }, area, radius);
  if (text) {
    Object.assign(context, { fillStyle: colour, font: font(palette, TEXT_PX, 600) });
    context.fillText(text, isMarked ? MARK_PX / 2 : 0, 0.5);
  }
  if (text && !isMarked) return;
  const { from, to } = layout.route(message.from, message.to);
  if (text) context.translate(area.x + 11, 0);
  else if (message.class === 'request') context.rotate(Math.atan2(to.y - from.y, to.x - from.x));
  paintMessage(context, palette, message.class, message.class === 'heartbeat' ? 10 : 6.5);
}
