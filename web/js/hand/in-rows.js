// Where tokens stand among the logs: in the margin before their node's row, like its letter box.

import { box, clamp, TEXT_PX } from '../stage/shapes.js';
import { fitted } from '../stage/text.js';
import { TOKEN_PX, widthOf, wordingsOf } from './tokens.js';

/**
 * @typedef {import('../stage/cluster/painter.js').Scene} Scene
 * @typedef {import('../stage/cluster/geometry.js').Box} Box
 * @typedef {import('./steps.js').Message} Message
 * @typedef {import('./steps.js').Timer} Timer
 * @typedef {import('./tokens.js').Token} Token
 */

const LEAST_LINE_PX = 22;
const BETWEEN_ROWS_PX = 6;
const LONGEST_NAME_PX = 44;

/**
 * The timer keeps the top line's end. Messages have a line each and the fullest words that fit or, if they are more,
 * only their senders' names.
 * @param {Scene} scene @param {number} pitch @param {number} node @param {Timer | undefined} timer @param {Message[]} messages
 * @param {Box[]} taken
 */
function fillMargin({ layout, surface, cluster }, pitch, node, timer, messages, taken) {
  const seat = layout.seats[node - 1];
  const lines = Math.max(1, Math.floor((pitch - BETWEEN_ROWS_PX) / LEAST_LINE_PX));
  const height = clamp(Math.floor((pitch - BETWEEN_ROWS_PX) / lines), LEAST_LINE_PX, TOKEN_PX);
  const used = timer ? lines : Math.min(lines, messages.length);
  // In a low row, the node's votes stand before it.
  const edge = seat.x - layout.reach + 1;
  const votes = taken.find(
    ({ x, y, width }) => y === seat.y && x < edge && x + width / 2 > edge - 4,
  );
  /** Where each line is free up to. */
  const ends = Array(lines).fill(votes ? votes.x - votes.width / 2 + 2 : edge);
  /** @param {number} line @param {number} width */
  function take(line, width) {
    ends[line] -= width;
    return {
      x: ends[line] + width / 2,
      y: seat.y + (line - (used - 1) / 2) * height,
      width,
      height,
    };
  }

  /** @type {Token[]} */
  const tokens = timer ? [{ box: take(0, height), timer }] : [];
  const firstLine = timer && messages.length < lines ? 1 : 0;
  for (const [place, message] of messages.entries()) {
    const sender = fitted(
      surface,
      cluster.nodes[message.from - 1].name,
      LONGEST_NAME_PX,
      TEXT_PX,
      600,
    );
    const wordings = [
      ...wordingsOf(message.label).map((it) => ({ text: `${sender}: ${it}`, isMarked: false })),
      { text: sender, isMarked: true },
    ].slice(messages.length > lines ? -1 : 0);
    const line = place < lines ? firstLine + place : ends.indexOf(Math.max(...ends));
    const words = wordings.find((it) => widthOf(surface, it.text, it.isMarked) <= ends[line]);
    if (!words) {
      if (place > 0) tokens[tokens.length - 1].isPile = true;
      break;
    }
    tokens.push({
      ...words,
      message,
      box: take(line, widthOf(surface, words.text, words.isMarked)),
    });
  }
  return tokens;
}

/** @param {Scene} scene @param {number} pitch A row's height. @param {Message[]} messages @param {Timer[]} timers @param {Box[]} taken */
export function placeInRows(scene, pitch, messages, timers, taken) {
  return scene.cluster.nodes.flatMap(({ id }) => {
    if (scene.layout.seats[id - 1].hidden) return [];
    const timer = timers.find(({ node }) => node === id);
    return fillMargin(
      scene,
      pitch,
      id,
      timer,
      messages.filter(({ to }) => to === id),
      taken,
    );
  });
}

/** A tray under each row's messages shows whose they are. @param {CanvasRenderingContext2D} context @param {Scene} scene @param {Token[]} tokens */
export function drawTrays(context, { layout, surface }, tokens) {
  for (const [place, seat] of layout.seats.entries()) {
    const boxes = tokens.filter(({ message }) => message?.to === place + 1).map(({ box }) => box);
    if (boxes.length === 0) continue;
    const x = Math.min(...boxes.map((it) => it.x - it.width / 2));
    const half = Math.max(...boxes.map((it) => Math.abs(it.y - seat.y) + it.height / 2));
    const area = { x, y: seat.y - half, width: seat.x - layout.reach + 2 - x, height: 2 * half };
    box(context, { fill: surface.palette.line, alpha: 0.7 }, area, 11);
  }
}
