// Scripts in the page and its workers, beside the same scripts in the command.

import { readFileSync } from 'node:fs';
import { expect, hustings, open, PHONE, ready, test } from './support/fixtures.js';
import { openView } from './support/frame.js';
import { overflow } from './support/window.js';

const starter = (name) => readFileSync(`web/scripts/${name}.js`, 'utf8');
const scenarioOf = (script, more) => ({ algorithm: 'script', script, ...more });
const native = (command, scenario) =>
  hustings([...command.split(' '), '-'], JSON.stringify(scenario));

/** The report at the end of a scenario, with no wait after `load`. */
const reportOf = (page, scenario) =>
  page.evaluate((scenario) => {
    window.hustings.load(scenario);
    window.hustings.seek(scenario.until_ms ?? 4000);
    return window.hustings.report();
  }, scenario);

test('the engine is fetched only for a script, which then runs as in the command', async ({
  page,
}) => {
  const fetched = [];
  page.on(
    'request',
    (request) => request.url().includes('/engine/') && fetched.push(request.url()),
  );
  await open(page);
  await reportOf(page, { algorithm: 'bully' });
  await page.evaluate(() => window.hustings.trials({ algorithm: 'raft' }, 10, { workers: 1 }));
  for (const view of ['lessons', 'compare', 'lab']) await openView(page, view);
  await page.locator('.lab canvas').first().waitFor();
  await openView(page, null);
  expect(fetched).toEqual([]);

  const crash = { actions: [{ at_ms: 900, do: { crash: 'leader' } }], until_ms: 2000 };
  const raft = scenarioOf(starter('raft'), crash);
  const trials = await page.evaluate((it) => window.hustings.trials(it, 50, { workers: 2 }), raft);
  expect(trials).toEqual(JSON.parse(native('trials --trials 50 --json', raft)));

  const arithmetic = `export default {
    onStart(node) { node.setTimer('t', 1 + 99 * Math.random()) },
    onTimer(node) {
      const x = 50 * Math.random();
      for (let n = 0; n < 200 * x; n++);
      node.commit(node.disk.n = (node.disk.n ?? 1000 * node.id) + 1, [Math.exp(x), Math.log(x), Math.sin(x), Math.pow(x, 1.5)]);
      this.onStart(node);
    } }`;
  for (const scenario of [raft, scenarioOf(arithmetic, { until_ms: 500 })])
    expect(await reportOf(page, scenario)).toEqual(JSON.parse(native('run --json', scenario)));
});

test('a link to a script plays, and survives a reload with no network', async ({ newVisitor }) => {
  const page = await newVisitor({ serviceWorkers: 'allow' });
  const scenario = scenarioOf(starter('ring'));
  const { digest } = JSON.parse(native('run --json', scenario));
  const digestAtEnd = () =>
    page.evaluate(() => {
      window.hustings.seek(4000);
      return window.hustings.report().digest;
    });
  await open(page, `./${new URL(native('link', scenario)).hash}`);
  expect(await digestAtEnd()).toBe(digest);
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  await page.context().setOffline(true);
  await page.reload();
  await ready(page);
  expect(await digestAtEnd()).toBe(digest);
  await page.goto('about:blank');
  await open(page);
  expect((await reportOf(page, scenario)).digest).toBe(digest);
});

test('a mistake stops the run at its event, and loses nothing', async ({ page }) => {
  await open(page);
  for (const [mistake, words] of [
    ['while (true) {}', 'too many steps'],
    ['const all = []; for (;;) all.push(new Array(1e5).fill(0))', 'out of memory'],
    ['const f = () => f() + 1; try { f() } catch {}', 'too deep'],
    ["JSON.parse('['.repeat(1e5))", 'too deep'],
    ['const m = {}; m.m = m; node.broadcast(m)', 'contains itself'],
  ]) {
    const script = `export default { onStart(node) { node.broadcast({}); node.setTimer('t', 100) },
      onTimer(node) { ${mistake} } }`;
    const report = await reportOf(page, scenarioOf(script));
    expect(report.limit, mistake).toMatch(new RegExp(`line 2.*${words}`));
    expect(report).toMatchObject({ time_ms: 100, delivered: 20 });
    const before = await page.evaluate(() => {
      window.hustings.seek(50);
      return window.hustings.report();
    });
    expect([before.limit, before.delivered]).toEqual([undefined, 20]);
  }
  const broken = 'export default {\n  onStart( }';
  expect((await reportOf(page, scenarioOf(broken))).limit).toMatch(/line 2.*SyntaxError/);
  await page.reload();
  await ready(page);
  const link = await page.evaluate(() => window.hustings.link());
  expect(() => hustings(['run', link])).toThrow(/line 2.*SyntaxError/);
});

test('a long name does not widen a narrow phone’s page', async ({ newVisitor }) => {
  const page = await newVisitor({ ...PHONE, viewport: { width: 320, height: 640 } });
  await open(page);
  const name = 'The loudest node of them all wins';
  await reportOf(page, scenarioOf(`export default { name: '${name}', onStart() {} }`));
  await expect(page.locator('#picker')).toContainText(name);
  expect((await overflow(page)).x).toBe(0);
});
