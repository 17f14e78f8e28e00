// Workload W as a script in one of Chromium's workers. Each figure includes starting the worker.

import { open } from '../../tests/browser/support/page.js';
import { withBrowser } from '../../tests/browser/support/session.js';
import { SCRIPTED_W, UNCACHED_W } from '../support/scripts.js';
import { medians, row } from '../support/table.js';

await withBrowser(async (newPage) => {
  const page = await newPage();
  await open(page);
  await page.evaluate('hustings.pause()');

  /** @param {object} scenario @param {number} count */
  const rate = (scenario, count) =>
    page.evaluate(
      async ([scenario, count]) => {
        const start = performance.now();
        const { trials } = await window.hustings.trials(scenario, count, { workers: 1 });
        return (1000 * trials) / (performance.now() - start);
      },
      [scenario, count],
    );

  const figures = await medians(5, async () => ({
    rate: await rate(SCRIPTED_W, 10_000),
    first: await rate(SCRIPTED_W, 600),
    uncached: await rate(UNCACHED_W, 200),
  }));
  row('W as a script in one worker, by the clock', figures.rate, 'trials/s', { atLeast: 300 });
  row('  the first 600 trials, starting with nothing remembered', figures.first, 'trials/s', {
    atLeast: 300,
  });
  row('  with no transition ever remembered', figures.uncached, 'trials/s');
});
