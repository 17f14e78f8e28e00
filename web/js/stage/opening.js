// On a slow line the simulator comes a second after the page. Until then a first visit plays a
// recording of its run's opening, and the simulator takes over where that has got to.

import { reducedMotion } from '../shell/appearance.js';
import { byId, el } from '../shell/dom.js';
import { firstLanguage } from '../shell/i18n.js';
import { fetchJson } from '../shell/site.js';
import { Stage } from './stage.js';

/**
 * @typedef {object} Recording
 * @property {number} stepMs The real time from one playhead to the next.
 * @property {import('../core').Playhead[]} playheads
 * @property {Record<number, import('../core').Frame>} frames By their playheads' versions.
 */

/** Starts it, and gives a function that stops it and returns the simulated time that it reached. */
export function playOpening() {
  const canvas = el('canvas', { id: 'opening', 'aria-hidden': 'true' });
  const stage = new Stage(canvas);
  let isOver = false;

  /** @param {Recording} recording */
  function play({ stepMs, playheads, frames }) {
    if (isOver) return;
    byId('stage').append(canvas);
    const began = performance.now();
    const last = reducedMotion.matches ? 0 : playheads.length - 1;
    let version = 0;
    const player = /** @type {import('../shell/engine.js').Player} */ ({
      frame: () => frames[version],
    });
    const draw = () => {
      if (isOver) return;
      const place = Math.min((performance.now() - began) / stepMs, last);
      const [from, to] = [playheads[Math.floor(place)], playheads[Math.ceil(place)]];
      version = from.version;
      const time_ms = from.time_ms + (to.time_ms - from.time_ms) * (place % 1);
      stage.show(player, { ...from, time_ms });
      if (place < last) requestAnimationFrame(draw);
    };
    draw();
  }

  // The page does as well without it.
  fetchJson(`opening/${firstLanguage()}.json`).then(play, () => {});
  return () => {
    isOver = true;
    stage.dispose();
    canvas.remove();
    return stage.time;
  };
}
