// Moving about in long runs, their memory, and opening and editing large scenarios.

import { open } from '../../tests/browser/support/page.js';
import { withBrowser } from '../../tests/browser/support/session.js';
import { median, row } from '../support/table.js';

/** @typedef {import('@playwright/test').Page} Page */

const FRAME_MS = 1000 / 60;
const ELECTIONS = ['bully', 'ring', 'raft', 'zab', 'multi-paxos'];

/** Runs in the page before its own scripts: keeps the wasm's memory in sight, and offers a stopwatch. */
function installProbe() {
  const { instantiateStreaming } = WebAssembly;
  WebAssembly.instantiateStreaming = async (...args) => {
    const made = await instantiateStreaming(...args);
    window.wasmMemory ??= made.instance.exports.memory;
    return made;
  };
  window.timed = (work) => {
    const start = performance.now();
    work();
    return performance.now() - start;
  };
}

/** The leader crashes every 20 s and a write follows, so that the run is not all heartbeats. */
function eventful(algorithm, untilMs) {
  const actions = [];
  for (let at = 10_000; at < untilMs; at += 20_000) {
    actions.push({ at_ms: at, do: { restart: 'leader' } });
    actions.push({ at_ms: at + 5000, do: { write: { node: 'leader', value: `${at}` } } });
  }
  return { algorithm, until_ms: untilMs, actions };
}

/** Each figure includes drawing the stage and refreshing the panels. @param {Page} page */
async function seeking(page) {
  const times = { seeks: [], steps: [] };
  for (const algorithm of ELECTIONS) {
    const run = await page.evaluate(
      async (scenario) => {
        hustings.load(scenario);
        hustings.seek(scenario.until_ms);
        const [seeks, steps] = [[], []];
        for (let turn = 1; turn <= 40; turn++) {
          await new Promise(requestAnimationFrame);
          seeks.push(timed(() => hustings.seek((turn * 370_821) % scenario.until_ms)));
          await new Promise(requestAnimationFrame);
          const before = hustings.report().time_ms;
          const back = new KeyboardEvent('keydown', { key: 'ArrowLeft', bubbles: true });
          steps.push(timed(() => document.body.dispatchEvent(back)));
          if (hustings.report().time_ms >= before) throw new Error('The key did not step back');
        }
        return { seeks, steps };
      },
      eventful(algorithm, 600_000),
    );
    times.seeks.push(...run.seeks);
    times.steps.push(...run.steps);
  }
  for (const [label, list] of [
    ['Seeking anywhere in ten minutes of 5 nodes', times.seeks],
    ['Stepping back there', times.steps],
  ]) {
    row(`${label}, median`, median(list), 'ms');
    row(`  slowest of ${list.length}`, Math.max(...list), 'ms', { atMost: FRAME_MS });
  }
}

/** @param {Page} page @param {string} algorithm */
async function memory(page, algorithm) {
  const ms = await page.evaluate(
    (scenario) =>
      timed(() => {
        hustings.load(scenario);
        hustings.seek(scenario.until_ms);
      }),
    eventful(algorithm, 3_600_000),
  );
  const devTools = await page.context().newCDPSession(page);
  const { usedSize } = await devTools.send('Runtime.getHeapUsage');
  const wasmBytes = await page.evaluate('wasmMemory.buffer.byteLength');
  const label = `An hour of ${algorithm} (worked out in ${ms.toFixed(0)} ms): wasm and script heap`;
  row(label, (usedSize + wasmBytes) / 1e6, 'MB', { atMost: 64 });
}

/** @param {Page} page @param {number} count */
async function manyActions(page, count) {
  const kinds = [
    (n) => ({ write: { node: 'leader', value: `${n}` } }),
    (n) => ({ cut: [1, 2 + (n % 4)] }),
    () => 'heal',
    (n) => ({ restart: 1 + (n % 5) }),
  ];
  const actions = Array.from({ length: count - 1 }, (_, n) => ({
    at_ms: 500 + 30 * n,
    do: kinds[n % kinds.length](n),
  }));
  const scenario = { algorithm: 'raft', until_ms: 2000 + 30 * count, actions };
  const { opening, link } = await page.evaluate((scenario) => {
    hustings.load(scenario);
    hustings.seek(scenario.until_ms);
    const link = hustings.link();
    const opening = timed(() => {
      hustings.load(link);
      hustings.report();
    });
    return { opening, link };
  }, scenario);
  row(`A link of ${count} actions (${link.length} characters): opening at its end`, opening, 'ms');
  const crash = page.getByRole('button', { name: 'Crash the leader' });
  row('  adding an action', await crash.evaluate((button) => timed(() => button.click())), 'ms');
}

await withBrowser(async (newPage) => {
  const measures = [
    seeking,
    ...ELECTIONS.map((algorithm) => (page) => memory(page, algorithm)),
    ...[100, 10_000].map((count) => (page) => manyActions(page, count)),
  ];
  for (const measure of measures) {
    const page = await newPage();
    await page.addInitScript(installProbe);
    await open(page);
    await measure(page);
    await page.context().close();
  }
});
