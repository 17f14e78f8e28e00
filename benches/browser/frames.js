// What playback costs the main thread, in headless Chromium at 1280×720.

import { openView } from '../../tests/browser/support/frame.js';
import { serve } from '../../tests/browser/support/server.js';
import { withBrowser } from '../../tests/browser/support/session.js';
import { buildFirstRelease } from '../support/first-release.js';
import { openWatched, play } from '../support/frames.js';
import { median, medians, row } from '../support/table.js';

/** @typedef {import('@playwright/test').Page} Page */
/** @typedef {<T>(measure: (page: Page) => Promise<T>, options?: object) => Promise<T>} InFreshPage */

/** A write every 100 ms, so that the logs are the picture and keep changing. */
const WRITES = Array.from({ length: 500 }, (_, place) => ({
  at_ms: 500 + 100 * place,
  do: { write: { node: 'leader', value: String(place) } },
}));

/** A frame's cost, once a scenario has played for a second. @param {Page} page @param {object} scenario */
async function frameCost(page, scenario) {
  const watch = await openWatched(page);
  await watch(1000, () => play(page, scenario, 1000));
  const { cpuMs, frames } = await watch(2000);
  return cpuMs / frames;
}

/** Today's page and the first release's take turns. @param {InFreshPage} inFreshPage @param {string} baseURL */
async function steadyState(inFreshPage, baseURL) {
  for (const nodes of [5, 100]) {
    for (const [what, actions] of Object.entries({ '': [], ', logs showing': WRITES })) {
      const scenario = { algorithm: 'raft', nodes, until_ms: 60_000, actions };
      const measure = (/** @type {Page} */ page) => frameCost(page, scenario);
      const { today, ratio } = await medians(3, async () => {
        const [today, first] = [
          await inFreshPage(measure),
          await inFreshPage(measure, { baseURL }),
        ];
        return { today, ratio: today / first };
      });
      row(`Main thread's processor time, Raft on ${nodes} nodes${what}`, today, 'ms/frame');
      row("  against the first release's", ratio, '×', { atMost: 1 });
    }
  }
}

/** @param {Page} page */
async function atRest(page) {
  const watch = await openWatched(page);
  await watch(1000, () => page.evaluate('hustings.play()'));
  // The wait lets the last frame and any transition finish.
  await watch(1000, () => page.evaluate('hustings.pause()'));
  const paused = await watch(2000);
  row('Drawn in two paused seconds', paused.frames, 'frames', { atMost: 0 });
  row("  main thread's processor time, with the probe's own", paused.cpuMs, 'ms');
}

/**
 * Plays until there is a leader. The slowest second counts, since the storm is only a part of it.
 * @param {Page} page
 */
async function broadcastStorm(page) {
  const watch = await openWatched(page);
  const seconds = [await watch(1000, () => play(page, { algorithm: 'zab', nodes: 128 }, 0))];
  while (await page.evaluate('hustings.report().leaders.length === 0')) {
    if (seconds.length === 120) throw new Error('ZAB showed no leader in two minutes');
    seconds.push(await watch(1000));
  }
  const rates = seconds.map((second) => second.frames / second.seconds);
  const longest = Math.max(...seconds.map((second) => second.longestTaskMs));
  row('ZAB election on 128 nodes, median second', median(rates), 'frames/s');
  row('  slowest second', Math.min(...rates), 'frames/s', { atLeast: 30 });
  row('  longest task, loading included (0 if under 50 ms)', longest, 'ms', { atMost: 100 });
}

/** @param {Page} page */
async function comparison(page) {
  const watch = await openWatched(page);
  await openView(page, 'compare');
  await watch(1000, () => page.evaluate('hustings.play()'));
  const { cpuMs, frames } = await watch(3000);
  row("Main thread's processor time, three algorithms compared", cpuMs / frames, 'ms/frame');
}

const firstRelease = await serve({ folder: buildFirstRelease() });
await withBrowser(async (newPage) => {
  /** @type {InFreshPage} */
  const inFreshPage = async (measure, options) => {
    const page = await newPage(options);
    return measure(page).finally(() => page.context().close());
  };
  await steadyState(inFreshPage, firstRelease.url).finally(firstRelease.close);
  await inFreshPage(atRest);
  await inFreshPage(comparison);
  await inFreshPage(broadcastStorm);
});
