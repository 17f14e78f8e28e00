// What playback costs the main thread, in headless Chromium at 1280×720.

import { openView } from '../../tests/browser/support/frame.js';
import { withBrowser } from '../../tests/browser/support/session.js';
import { openWatched, play } from '../support/frames.js';
import { median, medians, row } from '../support/table.js';

/** @typedef {import('@playwright/test').Page} Page */

/** Half and a fifth of what RaftScope's page costs with as many nodes. */
const FRAME_BUDGETS = [
  { nodes: 5, atMost: 1.9 },
  { nodes: 100, atMost: 7.6 },
];

/** A write every 100 ms, so that the logs are the picture and keep changing. */
const WRITES = Array.from({ length: 500 }, (_, place) => ({
  at_ms: 500 + 100 * place,
  do: { write: { node: 'leader', value: String(place) } },
}));

/** @param {Page} page */
async function steadyState(page) {
  const watch = await openWatched(page);
  for (const { nodes, atMost } of FRAME_BUDGETS) {
    for (const [what, actions] of Object.entries({ '': [], ', logs showing': WRITES })) {
      const scenario = { algorithm: 'raft', nodes, until_ms: 60_000, actions };
      await watch(1000, () => play(page, scenario, 1000));
      const { costMs } = await medians(3, async () => {
        const { cpuMs, frames } = await watch(2000);
        return { costMs: cpuMs / frames };
      });
      const name = `Main thread's processor time, Raft on ${nodes} nodes${what}`;
      row(name, costMs, 'ms/frame', { atMost });
    }
  }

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

await withBrowser(async (newPage) => {
  /** @type {<T>(measure: (page: Page) => Promise<T>) => Promise<T>} */
  const inFreshPage = async (measure) => {
    const page = await newPage();
    return measure(page).finally(() => page.context().close());
  };
  await inFreshPage(steadyState);
  await inFreshPage(comparison);
  await inFreshPage(broadcastStorm);
});
