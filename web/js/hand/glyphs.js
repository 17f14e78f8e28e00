// How a waiting message and a timer are drawn, around the origin.

import { paintMessage } from '../stage/cluster/glyphs.js';
import { font } from '../stage/palette.js';
import { box, disc, ORIGIN, polyline, TEXT_PX } from '../stage/shapes.js';
import { MARK_PX, TOKEN_PX } from './places.js';

/** @typedef {import('../stage/palette.js').Palette} Palette */

/** A heartbeat's own colour is too faint for words. @param {Palette} palette @param {import('../core').MessageClass} messageClass */
export const colourOf = (palette, messageClass) =>
  messageClass === 'heartbeat' ? palette.muted : palette[messageClass];

/** @param {CanvasRenderingContext2D} context @param {Palette} palette @param {number} radius */
export function paintClock(context, palette, radius) {
  disc(context, { fill: palette.surface, edge: palette.ink, line: 1.5 }, ORIGIN, radius - 1);
  const hands = [{ x: 0, y: -radius * 0.56 }, ORIGIN, { x: radius * 0.4, y: radius * 0.24 }];
  polyline(context, { edge: palette.ink, line: 1.75 }, ...hands);
}

/** One that must wait for an older one is dashed. @param {CanvasRenderingContext2D} context
 * @param {import('../stage/cluster/painter.js').Scene} scene @param {import('./places.js').Token} token @param {boolean} isPointed */
export function paintToken(context, { surface: { palette }, layout }, token, isPointed) {
  const { message, text, isMarked, more } = token;
  const width = token.box.width - 3;
  const area = { x: -width / 2, y: -TOKEN_PX / 2, width, height: TOKEN_PX };
  if (isPointed) box(context, { edge: palette.accent, line: 9, alpha: 0.3 }, area, TOKEN_PX / 2);
  if (!message) return paintClock(context, palette, TOKEN_PX / 2);

  const colour = colourOf(palette, message.class);
  const style = { fill: palette.surface, edge: colour, line: 1.5 };
  box(context, { ...style, dash: message.is_behind ? [3, 3] : undefined }, area, TOKEN_PX / 2);
  if (text) {
    Object.assign(context, { fillStyle: colour, font: font(palette, TEXT_PX, 600) });
    context.fillText(text, isMarked ? MARK_PX / 2 : 0, 0.5);
  }
  if (!text || isMarked) {
    const { from, to } = layout.route(message.from, message.to);
    context.save();
    if (text) context.translate((TOKEN_PX - width) / 2 - 1, 0);
    else if (message.class === 'request') context.rotate(Math.atan2(to.y - from.y, to.x - from.x));
    paintMessage(context, palette, message.class, message.class === 'heartbeat' ? 10 : 6.5);
    context.restore();
  }
  if (more) paintCount(context, palette, `+${more}`, text ? 6 - width / 2 : 9);
}

/** @param {CanvasRenderingContext2D} context @param {Palette} palette @param {string} text @param {number} x */
function paintCount(context, palette, text, x) {
  context.font = font(palette, TEXT_PX, 600);
  const width = context.measureText(text).width + 5;
  box(context, { fill: palette.ink }, { x: x - width / 2, y: -21, width, height: 15 }, 7);
  context.fillStyle = palette.paper;
  context.fillText(text, x, -13);
}
