// How soon a first visit shows something, with a cold cache, on loopback and on a slow line.

import { withBrowser } from '../../tests/browser/support/session.js';
import { medians, row } from '../support/table.js';

const SLOW_LINE = {
  offline: false,
  latency: 150,
  downloadThroughput: 1_600_000 / 8,
  uploadThroughput: 750_000 / 8,
};

/** Runs in the page before its own scripts. It looks at the pixels of the topmost stage that shows. */
function watchOpening() {
  const nextFrame = () => new Promise(requestAnimationFrame);
  const copy = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
  /** The colours in the middle of the stage, where links and messages cross but no node stands. */
  function colours() {
    const shown = [...document.querySelectorAll('#stage canvas')];
    const canvas = shown.findLast((it) => it.checkVisibility({ visibilityProperty: true }));
    if (!canvas) return [];
    const side = Math.round(Math.min(canvas.width, canvas.height) * 0.5);
    Object.assign(copy.canvas, { width: side, height: side });
    copy.drawImage(canvas, (side - canvas.width) >> 1, (side - canvas.height) >> 1);
    return [...new Set(new Uint32Array(copy.getImageData(0, 0, side, side).data.buffer))];
  }
  const isBlue = (colour) => ((colour >> 16) & 255) > (colour & 255) + 10;
  async function when(holds) {
    while (!holds()) await nextFrame();
    await nextFrame();
    return performance.now();
  }
  window.opening = (async () => {
    const stageMs = await when(() => colours().length > 2);
    const ready = window.hustings.ready.then(() => performance.now());
    // Links are grey, and requests blue.
    const messageMs = await when(() => colours().some(isBlue));
    return { stageMs, messageMs, readyMs: await ready };
  })();
}

await withBrowser(async (newPage) => {
  /** @param {typeof SLOW_LINE} [line] */
  async function visit(line) {
    const page = await newPage();
    const devTools = await page.context().newCDPSession(page);
    await devTools.send('Network.enable');
    if (line) await devTools.send('Network.emulateNetworkConditions', line);
    await page.addInitScript(watchOpening);
    await page.goto('./', { waitUntil: 'commit' });
    return page.evaluate('window.opening').finally(() => page.context().close());
  }
  const [near, far] = [await medians(5, visit), await medians(5, () => visit(SLOW_LINE))];
  row('First message on screen, from loopback', near.messageMs, 'ms', { atMost: 1500 });
  row('Stage drawn, at 1.6 Mbit/s and 150 ms', far.stageMs, 'ms', { atMost: 1000 });
  row('  first message on screen', far.messageMs, 'ms', { atMost: 2000 });
  row('  the controls work', far.readyMs, 'ms');
});
