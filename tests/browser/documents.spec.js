// Nothing that a user made goes away unless they asked, or are told and can undo it.

import { readFile } from 'node:fs/promises';
import { expect, open, ready, test } from './support/fixtures.js';
import { actOnAll, chooseAlgorithm, openTab, openView } from './support/frame.js';
import { envelopeOf, link, linkTo } from './support/links.js';
import { actOnNode, load, node, press, report, seek } from './support/playground.js';

test.use({ reducedMotion: 'reduce' });

const RAFT = { algorithm: 'raft', seed: 7 };
const held = async (page) => envelopeOf(await link(page));
const editor = (page) => page.getByRole('textbox', { name: 'The scenario as JSON' });
const status = (page) => page.locator('.lab-form progress + p');
const sides = (page) => page.locator('.scoreboard tbody th');
const remark = (page) => page.locator('.remark:visible');

async function reload(page) {
  await page.reload();
  await ready(page);
}

async function saved(page, button) {
  const [download] = await Promise.all([page.waitForEvent('download'), button.click()]);
  return readFile(await download.path(), 'utf8');
}

async function sweepNodes(page, values, trials) {
  await page.getByRole('combobox', { name: 'Sweep', exact: true }).selectOption('nodes');
  await page.getByLabel('Values').fill(values);
  await page.getByRole('textbox', { name: 'Trials' }).fill(String(trials));
}

test('the run, the comparison and the experiment survive each other, Reload and Back', async ({
  page,
}) => {
  await open(page);
  await load(page, { algorithm: 'work-stealing', workers: 3 }, 300);
  const run = await held(page);
  await openView(page, 'compare');
  await press(page, 'Add a side');
  await seek(page, 900);
  const comparison = await held(page);
  await openView(page, 'lab');
  await page.getByRole('textbox', { name: 'Trials' }).fill('12');
  await openView(page, 'lessons');
  await expect(page).toHaveURL(/#lessons$/);
  await reload(page);
  await expect(page.locator('.gallery li').first()).toBeVisible();

  await page.goBack();
  await expect(page.getByRole('textbox', { name: 'Trials' })).toHaveValue('12');
  await page.goBack();
  await expect(sides(page)).toHaveCount(4);
  expect(await held(page)).toEqual(comparison);
  await page.goBack();
  await expect(page.locator('#figure')).toBeVisible();
  expect(await held(page)).toEqual(run);
});

test('an old history entry does not bring back an old version of the run', async ({ page }) => {
  await open(page);
  await load(page, RAFT, 900);
  await openView(page, 'lessons');
  await chooseAlgorithm(page, 'raft');
  await actOnNode(page, 2, 'Crash');
  const mine = await held(page);
  await page.goto('about:blank');
  // The call has to return before the page goes.
  await page.evaluate(() => setTimeout(() => history.go(-3), 100));
  await page.waitForURL(/#v1-/);
  await ready(page);
  expect(await held(page)).toEqual(mine);
});

test('Back from a lesson leads to the gallery, and then to the run', async ({ page }) => {
  await open(page);
  await load(page, RAFT, 900);
  const mine = await held(page);
  await openView(page, 'lessons');
  await page.locator('.gallery li a').first().click();
  await expect(page.locator('#lesson')).toBeVisible();
  await page.goBack();
  await expect(page.locator('.gallery')).toBeVisible();
  await page.goBack();
  await expect.poll(() => held(page)).toEqual(mine);
});

test('the Lab keeps its form and runs on, whatever else is looked at', async ({ page }) => {
  await open(page);
  await load(page, { ...RAFT, until_ms: 1000 });
  await openView(page, 'lab');
  await sweepNodes(page, '3, 5', 100_000_000);
  await press(page, 'Run');
  await expect(status(page)).toContainText('200,000,000');
  const experiment = await held(page);
  await page.getByLabel('Values').fill('3, 5, 7');

  await page.locator('.lab-card [data-entry=worst]').click();
  await seek(page, 9000);
  await press(page, 'Back to the Lab');
  await press(page, "The Raft paper's Figure 16");
  await expect(page.locator('.lab-results h2')).toContainText('Figure 16');
  await press(page, 'Your experiment');
  await chooseAlgorithm(page, 'raft');
  await load(page, { ...RAFT, until_ms: 1000, network: { loss: 0.1 } });
  await openView(page, 'lab');

  await expect(page.getByLabel('Values')).toHaveValue('3, 5, 7');
  expect(await held(page)).toEqual(experiment);
  await expect(status(page)).toHaveText(/of 200,000,000 trials…/);
  await expect(status(page)).not.toHaveText(await status(page).textContent());

  await page.getByRole('textbox', { name: 'Trials' }).fill('10');
  await press(page, 'Measure that instead');
  await expect(status(page)).toHaveText('Trials in all: 30');
  expect((await held(page)).scenario.network).toEqual({ loss: 0.1 });
});

test('Back does not bring an old version of an experiment as one from a link', async ({ page }) => {
  await open(page);
  await openView(page, 'lab');
  await sweepNodes(page, '3, 4', 10);
  await press(page, 'Run');
  await expect(status(page)).toHaveText('Trials in all: 20');
  await press(page, 'Messages against cluster size');
  await press(page, 'Your experiment');
  await sweepNodes(page, '3, 4, 5', 10);
  await press(page, 'Run');
  await expect(status(page)).toHaveText('Trials in all: 30');
  const latest = await held(page);

  await page.goBack();
  await expect(page.locator('.lab-results h2')).toContainText('cluster size');
  await page.goBack();
  await expect(page.locator('.lab-list [aria-current=true]')).toHaveText('Your experiment');
  expect(await held(page)).toEqual(latest);
});

test("an experiment from a link does not replace the user's own", async ({ page }) => {
  await open(page);
  await openView(page, 'lab');
  await sweepNodes(page, '3, 4', 10);
  await page.goto(`./${linkTo({ scenario: { algorithm: 'bully' }, experiment: { trials: 7 } })}`);
  await expect(status(page)).toHaveText('Trials in all: 7');
  await press(page, 'Your experiment');
  await expect(page.getByLabel('Values')).toHaveValue('3, 4');
});

test('a draft is set aside when the run changes, and survives a reload', async ({ page }) => {
  await open(page);
  await load(page, RAFT, 900);
  await openTab(page, 'editor');
  const draft = '{ "algorithm": "bully", "nodes": ';
  await editor(page).fill(draft);
  await reload(page);
  await expect(editor(page)).toHaveValue(draft);

  await actOnNode(page, 2, 'Crash');
  await expect(editor(page)).toHaveValue(/"crash": 2/);
  const save = page.getByRole('button', { name: 'Save the scenario' });
  expect(await saved(page, save)).toBe(await editor(page).inputValue());
  await editor(page).fill('another');
  await press(page, 'Bring it back');
  await expect(editor(page)).toHaveValue(draft);
  await press(page, 'Bring it back');
  await expect(editor(page)).toHaveValue('another');
});

test('a faulty file can be mended in the editor, and keeps its comments', async ({ page }) => {
  await open(page);
  await openView(page, 'compare');
  const faulty = '// Three of them\n{ "algorithm": "bully", "nodse": 3 }';
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], 'run.json'));
    return transfer;
  }, faulty);
  await page.dispatchEvent('body', 'drop', { dataTransfer });
  await expect(page.locator('.notice.error')).toContainText('nodse');
  await expect(editor(page)).toHaveValue(faulty);

  const mended = faulty.replace('nodse', 'nodes');
  await editor(page).fill(mended);
  await press(page, 'Apply');
  expect((await report(page)).nodes).toHaveLength(3);
  await expect(page.locator('.notice.error')).toHaveCount(0);
  await expect(editor(page)).toHaveValue(mended);
  await reload(page);
  await press(page, 'Share');
  const save = page.locator('#share').getByRole('button', { name: 'Save the scenario' });
  expect(await saved(page, save)).toBe(mended);
});

test('a partition adds to earlier cuts, as one step', async ({ page }) => {
  await open(page);
  const cuts = [{ cut: [1, 2] }, { cut_one_way: [3, 4] }];
  await load(page, { ...RAFT, actions: cuts.map((it) => ({ at_ms: 100, do: it })) }, 900);
  const before = await held(page);
  await actOnAll(page, 'Partition');
  await node(page, 5).click();
  await press(page, 'Split off');
  const actions = (await held(page)).scenario.actions.map((action) => action.do);
  expect(actions).toEqual([...cuts, { split: [[1, 2, 3, 4], [5]] }]);
  await press(page, 'Undo');
  expect(await held(page)).toEqual(before);
});

test('a smaller size, or acting in the past, says what went and can be undone', async ({
  page,
}) => {
  await open(page);
  await load(page, { ...RAFT, actions: [{ at_ms: 900, do: { crash: 5 } }] }, 500);
  const before = await held(page);
  for (const change of [() => actOnAll(page, 'One fewer'), () => actOnNode(page, 1, 'Crash')]) {
    await change();
    await expect(remark(page)).toContainText(/action.*1|1.*action/);
    await press(page, 'Undo that');
    await expect(remark(page)).toHaveCount(0);
    expect(await held(page)).toEqual(before);
  }
  await chooseAlgorithm(page, 'raft');
  expect(await held(page)).toEqual(before);
});

test('a moment between the events of an instant survives Share, Reload, Undo and Back', async ({
  page,
  newVisitor,
}) => {
  await open(page);
  await load(page, { algorithm: 'raft', network: { latency_ms: 10 } });
  const caption = page.locator('#caption');
  while (!/2 of the 3/.test(await caption.textContent())) await press(page, 'Next event');
  const [sentence, before] = [await caption.textContent(), await report(page)];
  expect(before.leaders).toEqual([]);

  const visitor = await newVisitor();
  await open(visitor, await link(page));
  expect(await report(visitor)).toEqual(before);
  await expect(visitor.getByRole('alert')).toHaveCount(0);

  const detours = [
    () => reload(page),
    () => actOnNode(page, 1, 'Crash').then(() => press(page, 'Undo')),
    () => chooseAlgorithm(page, 'bully').then(() => page.goBack()),
  ];
  for (const detour of detours) {
    await detour();
    await expect(caption).toHaveText(sentence);
    expect(await report(page)).toEqual(before);
  }
});

test('the sentence after a little playing is the one that a reload shows', async ({ page }) => {
  await open(page);
  await load(page, RAFT, 900);
  const caption = page.locator('#caption');
  while (!/receives “Heartbeat/.test(await caption.textContent())) await press(page, 'Next event');
  const { time_ms, events } = await report(page);
  await page.getByRole('combobox', { name: 'Speed' }).selectOption('0.005');
  await page.evaluate(async (from) => {
    window.hustings.play();
    while (window.hustings.report().time_ms === from) await new Promise(requestAnimationFrame);
    window.hustings.pause();
  }, time_ms);
  expect((await report(page)).events).toBe(events);
  const sentence = await caption.textContent();
  await reload(page);
  await expect(caption).toHaveText(sentence);
});

test('a link of an earlier revision opens in its view, with one quiet line', async ({ page }) => {
  const old = { scenario: { format: 1, algorithm: 'raft' }, at_ms: 900, digest: '0' };
  const pair = [{ algorithm: 'raft' }, { algorithm: 'zab' }].map((it) => ({ ...it, nodes: 5 }));
  const views = [
    [{}, '#figure'],
    [{ compare: { sides: pair, at_ms: 900, digests: ['0', '0'] } }, '.scoreboard'],
    [{ experiment: { trials: 5 } }, '.lab-results'],
  ];
  for (const [extras, view] of views) {
    await open(page, `./${linkTo({ ...old, ...extras })}`);
    await expect(page.locator(view)).toBeVisible();
    await expect(remark(page)).toContainText(extras.compare ? /Raft.*ZooKeeper/s : 'earlier model');
    await expect(page.locator('.notice')).toHaveCount(0);
  }
});

test.describe('a part that fails to load once', () => {
  test.use({ allowedErrors: /ERR_FAILED/ });

  const parts = [
    ['a tab', '**/js/*.js', (page) => openTab(page, 'settings'), '#panel-settings input'],
    ['the gallery', '**/js/*.js', (page) => openView(page, 'lessons'), '.gallery li'],
    ['its list', '**/index.json', (page) => openView(page, 'lessons'), '.gallery li'],
    [
      "a pool's stage",
      '**/js/painter-*.js',
      (page) => chooseAlgorithm(page, 'work-stealing'),
      '[aria-label^="W1"]',
    ],
    ["Compare's styles", '**/*.css', (page) => openView(page, 'compare'), '.side'],
    ['the inspector', '**/js/*.js', (page) => page.locator('#more').click(), '#inspector h2'],
  ];
  for (const [name, files, opener, content] of parts) {
    test(`${name} can be tried again`, async ({ page }) => {
      await open(page);
      await page.route(files, (route) => route.abort());
      await opener(page);
      await expect(page.locator('.notice.error')).toBeVisible();
      await page.unroute(files);
      await press(page, 'Try again');
      await expect(page.locator(content).first()).toBeVisible();
      await expect(page.locator('.notice.error')).toHaveCount(0);
    });
  }
});
