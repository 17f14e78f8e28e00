import { readFileSync } from 'node:fs';
import AxeBuilder from '@axe-core/playwright';
import { expect, hustings, open, PHONE, test } from './support/fixtures.js';
import { openView, switchLanguage } from './support/frame.js';
import { link, linkTo } from './support/links.js';
import { load, press, report, seek } from './support/playground.js';

const W = JSON.parse(readFileSync('benches/w.json', 'utf8'));
const CRASH_MS = W.actions[0].at_ms;

const native = (scenario, ...options) =>
  hustings(['trials', '-', ...options], JSON.stringify(scenario));
// `page.url()` learns of a change a little later than the page does.
const address = (page) => page.evaluate(() => location.href);
const status = (page) => page.locator('.lab-form progress + p');
const entry = (page, name) => page.locator(`.lab-card [data-entry=${name}]`);
const field = (page, name) => page.getByRole('combobox', { name, exact: true });

async function finished(page, trials) {
  await expect(status(page)).toHaveText(`Trials in all: ${trials}`, { timeout: 45_000 });
}

async function openLab(page, scenario = W) {
  await open(page);
  await load(page, scenario);
  await openView(page, 'lab');
  await finished(page, '10,000');
}

async function sweep(page, setting, values, trials) {
  await field(page, 'Sweep').selectOption({ label: setting });
  await page.getByLabel('Values').fill(values);
  await page.getByRole('textbox', { name: 'Trials' }).fill(String(trials));
  await press(page, 'Run');
}

async function downloaded(page, name) {
  const [download] = await Promise.all([page.waitForEvent('download'), press(page, name)]);
  return readFileSync(await download.path());
}

/** Whether, at a time of the animation, a majority follows one live leader. */
async function isLed(page, ms) {
  await seek(page, ms);
  const { leaders, nodes } = await report(page);
  return leaders.some((id) => 2 * nodes.filter((node) => node.leader === id).length > nodes.length);
}

test('a sweep runs, another is cancelled, and the worst trial replays its failover', async ({
  page,
}) => {
  await openLab(page);
  await sweep(page, 'Loss', '0..0.2:0.1', 100_000_000);
  await expect(status(page)).toHaveText(/^[1-9].* of 300,000,000 trials…/);
  await expect(page.getByRole('img', { name: /Failover time against Loss/ })).toBeVisible();
  await press(page, 'Cancel');
  await expect(status(page)).toHaveText(/^Stopped after [1-9]/);
  await expect.poll(() => page.workers().length).toBe(0);

  await sweep(page, 'Nodes', '3, 5, 7', 400);
  await finished(page, '1,200');
  const { results } = JSON.parse(native(W, '--sweep', 'nodes=3,5,7', '--trials', '400', '--json'));
  const { max } = results[2].failover_ms;
  const shown = `${Number(max.toFixed(1))} ms`;
  await field(page, 'Whose distribution to show').selectOption({ label: 'Raft, Nodes: 7' });
  await expect(entry(page, 'worst')).toHaveText(shown);
  await entry(page, 'worst').click();

  await expect(page.locator('#stage')).toBeVisible();
  await expect(page.locator('#notices')).toContainText(`The worst trial. Failover time: ${shown}`);
  const [before, after] = [CRASH_MS + max - 0.001, CRASH_MS + max];
  for (const [ms, led] of [
    [CRASH_MS - 1, true],
    [CRASH_MS, false],
    [before, false],
    [after, true],
  ])
    expect(await isLed(page, ms), `at ${ms} ms`).toBe(led);

  await press(page, 'Back to the Lab');
  await expect(entry(page, 'worst')).toHaveText(shown);
  await expect(entry(page, 'worst')).toBeVisible();
  await press(page, 'Your experiment');
  await finished(page, '1,200');
  await expect(page.locator('.lab-results h2')).toHaveText(W.title);
  const own = await address(page);
  expect(JSON.parse(hustings(['trials', own, '--json'])).results).toEqual(results);
});

test('the statistics are the same natively and on any number of workers', async ({ page }) => {
  await open(page);
  const lossy = { ...W, algorithm: 'zab', options: {}, seed: 4e9, network: { loss: 0.02 } };
  const pool = { algorithm: 'work-stealing', workload: { tree: { leaf_ms: [1, 9] } } };
  for (const [scenario, trials] of [
    [W, 5000],
    [lossy, 300],
    [pool, 300],
  ]) {
    const expected = JSON.parse(native(scenario, '--trials', String(trials), '--json'));
    for (const workers of [1, 3]) {
      const measure = ([scenario, trials, workers]) =>
        window.hustings.trials(scenario, trials, { workers });
      expect(await page.evaluate(measure, [scenario, trials, workers])).toEqual(expected);
    }
  }
  await expect.poll(() => page.workers().length).toBe(0);
});

test('scripts are told why trials are refused', async ({ page }) => {
  await open(page);
  const refusal = (...args) =>
    page.evaluate((args) => window.hustings.trials(...args).catch((error) => error.message), args);
  expect(await refusal({ algorithm: 'raft', node: 3 }, 10)).toContain('Did you mean “nodes”?');
  expect(await refusal(W, 0)).toContain('trials: expected a whole number from 1');
  expect(await refusal(W, 10, { workers: 0 })).toContain('from 1 to 64');
});

test('an experiment is a link, and its results download', async ({ page, newVisitor }) => {
  await openLab(page);
  await page.getByRole('checkbox', { name: 'Bully' }).check();
  await sweep(page, 'Nodes', '3..5', 50);
  await finished(page, '300');
  await field(page, 'Figure').selectOption({ label: 'Messages' });
  const shared = await link(page);

  const visitor = await newVisitor();
  await open(visitor, shared);
  await finished(visitor, '300');
  await expect(field(visitor, 'Figure')).toHaveValue('messages');
  const csv = (await downloaded(visitor, 'CSV')).toString();
  expect(csv).toBe(`\ufeff${hustings(['trials', shared, '--csv'])}`);
  const png = await downloaded(visitor, 'PNG');
  expect(png.subarray(1, 4).toString()).toBe('PNG');
  expect(png.length).toBeGreaterThan(10_000);

  await press(visitor, 'Table');
  await expect(visitor.getByRole('row')).toHaveCount(7);
  await visitor.getByRole('button', { name: /^Median .* Bully, Nodes: 4$/ }).click();
  expect((await report(visitor)).nodes).toHaveLength(4);
});

test('a bar of the chart opens a trial of that value', async ({ page }) => {
  await openLab(page);
  const plot = page.getByRole('img', { name: /the distribution/ });
  await plot.hover({ position: { x: 130, y: 200 } });
  const [, value] = (await page.locator('.lab-tip:visible').innerText()).match(/up to ([\d.]+) ms/);
  await plot.click({ position: { x: 130, y: 200 } });
  const at = CRASH_MS + Number(value);
  expect([await isLed(page, at - 0.06), await isLed(page, at + 0.06)]).toEqual([false, true]);
});

test('unfinished trials are the slowest, and a refused sweep loses nothing', async ({ page }) => {
  const crashes = ['leader', 1, 2].map((crash) => ({ at_ms: CRASH_MS, do: { crash } }));
  const doomed = { ...W, actions: crashes };
  await openLab(page, doomed);
  const { unfinished } = JSON.parse(native(doomed, '--trials', '10000', '--json'));
  const count = unfinished.toLocaleString('en');
  await expect(page.locator('.lab-results .error')).toContainText(`trials (!): ${count}.`);
  await expect(entry(page, 'p99')).toHaveText('> 61000 ms');
  await sweep(page, 'Nodes', '3, 500', 10);
  await expect(page.getByRole('alert')).toHaveText('Values: Type a whole number from 1 to 128.');
  await expect(entry(page, 'unfinished')).toHaveText(count);
  await entry(page, 'unfinished').click();
  expect(JSON.parse(hustings(['show', await link(page)])).until_ms).toBe(62_000);
  expect(await isLed(page, 62_000)).toBe(false);
});

test('a trial that ran on is watched to its end', async ({ page }) => {
  const short = { ...W, until_ms: 1100 };
  await openLab(page, short);
  const { max } = JSON.parse(native(short, '--trials', '10000', '--json')).failover_ms;
  await expect(entry(page, 'unfinished')).toHaveText('0');
  await entry(page, 'worst').click();
  const watched = hustings(['show', await link(page)]);
  expect(JSON.parse(hustings(['run', '-', '--json'], watched)).failover_ms).toBe(max);
});

test('results say what was run, what they lack, and where they stopped', async ({ page }) => {
  const actions = [{ at_ms: CRASH_MS, do: { crash: 5 } }];
  await openLab(page, { ...W, title: null, broken: ['persist-vote'], actions });
  const results = page.locator('.lab-results');
  for (const words of ['Raft (broken)', '(persist-vote)', 'Nodes: 5', '5–15 ms', 'S5 crashes'])
    await expect(results).toContainText(words);
  await expect(results).toContainText(/no failover to measure.*not the leader.*: [78],\d{3}\./);

  await sweep(page, 'Loss', '0, 0.1', 100_000_000);
  await expect(status(page)).toHaveText(/^[1-9]\d*,.* of 200,000,000 trials…/);
  await press(page, 'Cancel');
  await expect(results).toContainText('Stopped after');
  await press(page, 'Table');
  const shown = await page.locator('tbody td:nth-child(3)').allTextContents();
  const lines = (await downloaded(page, 'CSV')).toString().split('\n');
  const [header, ...rows] = lines.map((line) => line.split(','));
  const column = (name) =>
    rows.filter((row) => row[2] === 'failover_ms').map((row) => row[header.indexOf(name)]);
  expect(column('count')).toEqual(shown.map((count) => count.replaceAll(',', '')));
  expect(column('stopped')).toEqual(['true', 'true']);

  await press(page, 'Charts');
  await page.evaluate(() => {
    const { fillText } = CanvasRenderingContext2D.prototype;
    window.written = '';
    CanvasRenderingContext2D.prototype.fillText = function (text, ...place) {
      if (!this.canvas.isConnected) window.written += text;
      fillText.call(this, text, ...place);
    };
  });
  await downloaded(page, 'PNG');
  for (const words of ['Stopped after', '(persist-vote)', 'Nodes: 5', 'S5 crashes', 'no failover'])
    expect(await page.evaluate(() => window.written)).toContain(words);
});

test('a point whose first trials all meet a limit is given up, as in the terminal', async ({
  page,
}) => {
  await openLab(page, { algorithm: 'raft', nodes: 2, until_ms: 400 });
  const flood = { algorithm: 'raft', nodes: 128, options: { election_timeout_ms: 0.001 } };
  expect(await page.evaluate((run) => window.hustings.trials(run, 1e6), flood)).toMatchObject({
    trials: 8,
    limited: 8,
  });

  const lab = { sweep: { path: 'nodes', values: [1, 128] }, trials: 100 };
  const envelope = { scenario: { ...flood, until_ms: 50 }, experiment: lab };
  await page.goto(`./${linkTo(envelope)}`);
  await finished(page, '108');
  await expect(page.locator('.lab-results .error')).toContainText(/Trials not run.*: 92\./);
});

test.describe('with no worker script', () => {
  test.use({ allowedErrors: /worker\.js/ });

  test('the lab says so, and recovers', async ({ page, context }) => {
    await context.route('**/worker.js', (route) => route.abort());
    await open(page);
    await openView(page, 'lab');
    await expect(page.locator('.notice.error')).toContainText('A background worker stopped');
    await context.unroute('**/worker.js');
    await press(page, 'Your experiment');
    await finished(page, '10,000');
    await expect(page.getByRole('button', { name: /Figure 16/ })).toBeVisible();
  });
});

test.describe('on a phone', () => {
  test.use(PHONE);

  test('a ready experiment fits, is accessible and follows the language', async ({ page }) => {
    await openLab(page);
    await press(page, "The Raft paper's Figure 16");
    await expect(page.locator('.lab-legend').first()).toHaveText('RaftPublished');
    await finished(page, '20,000');
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(
      PHONE.viewport.width,
    );
    expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
    await switchLanguage(page);
    await expect(page.locator('.lab-results h2')).toHaveText('Raft 论文的图 16');
  });
});

test('a puzzle by hand is measured as its cluster runs by itself', async ({ page }) => {
  await open(page, './?lesson=puzzles/split-the-vote');
  await page.locator('#waiting').waitFor();
  await openView(page, 'lab');
  await expect(page.locator('#panel-lab')).toContainText('Trials in all: 10,000');
  await expect(page.locator('#panel-lab')).toContainText('Nodes: 4');
});
