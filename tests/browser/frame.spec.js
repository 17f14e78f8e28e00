// The page's frame: a calm first screen, and nothing that matters out of sight on a phone.

import { expect, open, PHONE, ready, test } from './support/fixtures.js';
import {
  algorithmsOf,
  chooseAlgorithm,
  chooseFromMenu,
  openTab,
  openView,
  switchLanguage,
  tabsOf,
} from './support/frame.js';
import { envelopeOf, link } from './support/links.js';
import { load, node, press, report, seek } from './support/playground.js';
import { overflow } from './support/window.js';

const RAFT = { algorithm: 'raft', seed: 7, network: { latency_ms: 10 } };
const MOST_CONTROLS = 20;
const CONTROLS =
  'a, button:not([data-node]), input, select, textarea, summary, [tabindex="0"]:not(button)';

const controls = (page) => page.locator(`:is(${CONTROLS}):visible`);
const script = async (page) => envelopeOf(await link(page)).scenario.actions.map((it) => it.do);
const apart = (a, b) =>
  a.x + a.width <= b.x + 0.5 ||
  b.x + b.width <= a.x + 0.5 ||
  a.y + a.height <= b.y + 0.5 ||
  b.y + b.height <= a.y + 0.5;

async function expectInView(page, ...selectors) {
  for (const selector of selectors)
    await expect(page.locator(selector).first(), selector).toBeInViewport({ ratio: 0.99 });
  expect(await overflow(page)).toEqual({ x: 0, y: 0 });
}

test.use({ reducedMotion: 'reduce' });

test('every algorithm opens with few controls, and with something to try that works', async ({
  page,
}) => {
  await open(page);
  const first = page.locator('#try');
  for (const algorithm of await algorithmsOf(page)) {
    await chooseAlgorithm(page, algorithm);
    if (algorithm === 'script') {
      // It opens with its code beside the stage.
      await page.locator('.cm-content').waitFor();
      await page.locator('#side-top > .icon-button').click();
    }
    await expect(node(page, 1)).toBeVisible();
    await expectInView(page, '#stage', '#caption', '#try', '#playback');
    expect(await controls(page).count(), algorithm).toBeLessThanOrEqual(MOST_CONTROLS);
    expect((await page.locator('#stage').boundingBox()).width).toBe(1280);
    for (const ms of [0, 1000, 2000]) {
      await seek(page, ms);
      const before = await report(page);
      await first.dblclick();
      const taken = envelopeOf(await link(page)).scenario.actions.filter(
        (it) => it.at_ms >= before.time_ms,
      );
      expect(taken, `${algorithm} at ${ms} ms`).toHaveLength(1);
      expect((await report(page)).digest).not.toBe(before.digest);
      await expect(page.locator('#caption')).not.toHaveText(/skipped/i);
    }
  }
});

test('the thing to try follows the state, and plays on', async ({ page }) => {
  await open(page);
  await load(page, { ...RAFT, actions: [{ at_ms: 10, do: { timeout: 2 } }] }, 500);
  await press(page, 'Crash the leader');
  await press(page, 'Restart S2');
  expect((await script(page)).slice(1)).toEqual([
    { crash: 'leader' },
    { restart: 'former-leader' },
  ]);
  const faults = [{ pause: 3 }, { isolate: 4 }].map((it) => ({ at_ms: 1, do: it }));
  await load(page, { ...RAFT, names: { 3: 'fra' }, actions: faults }, 500);
  await press(page, 'Heal the network');
  await page.emulateMedia({ reducedMotion: 'no-preference' });
  await press(page, 'Resume fra');
  await expect(page.locator('#playback .play')).toHaveAccessibleName('Pause');
});

test('the side panel opens when wanted, remembers that, and keeps its tabs on one line', async ({
  page,
}) => {
  const side = page.locator('#side');
  await open(page);
  await expect(side).toBeHidden();
  await openTab(page, 'settings');
  await page.reload();
  await expect(page.locator('#panel-settings')).toBeVisible();

  await chooseFromMenu(page, 'Add captions to this run');
  for (const width of [1280, 1024]) {
    await page.setViewportSize({ width, height: 720 });
    const boxes = [];
    for (const tab of await page.getByRole('tab').all()) {
      await expect(tab).toBeInViewport({ ratio: 0.99 });
      boxes.push(await tab.boundingBox());
    }
    expect(new Set(boxes.map(({ y }) => y)).size).toBe(1);
  }

  await openTab(page, 'events');
  await open(page, './?lesson=raft/first-election');
  await expect(page.locator('#lesson')).toBeVisible();
  for (const unused of ['#side', '#try', '#more', '.speed', '[data-label="playback.forward"]'])
    await expect(page.locator(unused), unused).toBeHidden();
  await page.locator('#leave-lesson').click();
  await expect(page.locator('#panel-events')).toBeVisible();
  await press(page, 'Close the panel');
  await page.reload();
  await ready(page);
  await expect(side).toBeHidden();
});

test("a lesson's tab gives way to the reader's, and applying captions keeps the editor", async ({
  page,
}) => {
  await open(page, './?lesson=stealing/fork-join-sum');
  await expect(page.locator('#panel-tree canvas')).toBeVisible();
  await expect(page.getByRole('tablist')).toBeHidden();
  await openTab(page, 'editor');
  const text = page.getByRole('textbox', { name: 'The scenario as JSON' });
  await text.fill(JSON.stringify({ ...RAFT, captions: [{ at_ms: 0, text: 'Mine' }] }));
  await press(page, 'Apply');
  await expect(page.locator('#caption')).toHaveText('Mine');
  await expect(text).toBeVisible();
});

test("a node's actions open near it, and cover and move no node", async ({ page }) => {
  await open(page);
  await load(page, RAFT, 500);
  const card = page.locator('#inspector');
  const stage = await page.locator('#stage').boundingBox();
  for (const id of [1, 2, 3, 4, 5]) {
    await node(page, id).click();
    await expect(card.getByRole('heading')).toContainText(`S${id}`);
    await expectInView(page, '#inspector');
    const [own, box] = [await node(page, id).boundingBox(), await card.boundingBox()];
    for (const other of await page.locator('#stage [data-node]').all())
      expect(apart(await other.boundingBox(), box), `node ${id}`).toBe(true);
    expect(Math.max(box.x - own.x - own.width, own.x - box.x - box.width)).toBeLessThan(box.width);
    expect(await page.locator('#stage').boundingBox()).toEqual(stage);
    await page.keyboard.press('Escape');
    await expect(card).toBeHidden();
  }
});

test('the legend names only what is on the stage, and the stage keeps its size', async ({
  page,
}) => {
  await open(page);
  const script = [{ crash: 5 }, { timeout: 1 }].map((it) => ({ at_ms: 10, do: it }));
  await load(page, { ...RAFT, actions: script });
  const stage = await page.locator('#stage').boundingBox();
  const entries = page.locator('#legend li');
  await expect(entries).toHaveText(['Timer']);
  await seek(page, 15);
  await expect(entries).toHaveText(['Timer', 'Vote held', 'Request']);
  await seek(page, 25);
  await expect(entries).toContainText(['Lost', 'Yes']);
  await expect(entries.filter({ hasText: 'Request' })).toHaveCount(0);
  while (!(await entries.allTextContents()).includes('Heartbeat')) await press(page, 'Next event');
  await chooseFromMenu(page, 'Hide heartbeats');
  await expect(entries.filter({ hasText: 'Heartbeat' })).toHaveCount(0);
  expect(await page.locator('#stage').boundingBox()).toEqual(stage);
});

test("marks of one instant stand side by side, also at the timeline's end", async ({ page }) => {
  await open(page);
  const instant = [{ crash: 1 }, { restart: 1 }, { write: { node: 2, value: 'x' } }, { crash: 3 }];
  const crowd = Array.from({ length: 200 }, (_, turn) => ({ at_ms: 1000 + turn, do: { read: 2 } }));
  const actions = [500, 4000].flatMap((at_ms) => instant.map((it) => ({ at_ms, do: it })));
  await load(page, { ...RAFT, until_ms: 4000, actions: [...actions, ...crowd] });
  const marks = page.locator('#playback .mark');
  await expect(page.locator('#playback .mark.fault')).toHaveCount(4);
  const boxes = await marks.evaluateAll((all) =>
    all.map((it) => it.getBoundingClientRect().toJSON()),
  );
  expect(boxes.filter((a) => boxes.some((b) => a !== b && !apart(a, b)))).toEqual([]);
  expect(boxes.length).toBeLessThan(25);
  await marks.nth(3).click();
  expect((await report(page)).time_ms).toBe(500);
});

test.describe('on a small phone', () => {
  test.use({ ...PHONE, deviceScaleFactor: 1, viewport: { width: 360, height: 640 } });
  const ALWAYS = ['#stage', '#caption', '#playback .play'];

  async function expectPicture(page, ...others) {
    await expectInView(page, ...ALWAYS, ...others);
    expect((await page.locator('#stage').boundingBox()).height).toBeGreaterThan(160);
  }

  test('the header and the tabs are whole, with any algorithm and in either language', async ({
    page,
  }) => {
    const expectWhole = async (selector, name) => {
      const boxes = await page.locator(selector).evaluateAll((all) =>
        all.map((it) => ({
          ...it.getBoundingClientRect().toJSON(),
          isCut: it.scrollWidth > it.clientWidth,
        })),
      );
      const isFaulty = (a) =>
        a.isCut || a.left < 0 || a.right > 360 || boxes.some((b) => a !== b && !apart(a, b));
      expect(boxes.filter(isFaulty), name).toEqual([]);
    };
    await open(page);
    for (const language of ['en', 'zh-CN']) {
      for (const algorithm of await algorithmsOf(page)) {
        await load(page, { algorithm });
        await expectWhole('#header button:visible', `${algorithm} in ${language}`);
      }
      await load(page, { algorithm: 'multi-paxos' });
      await tabsOf(page);
      await expectWhole('#side-top button:visible', `the tabs in ${language}`);
      await openView(page, 'lessons');
      await expectWhole('#header button:visible', `a view in ${language}`);
      await switchLanguage(page);
    }
  });

  test('a node, an event and a new caption leave the picture and its sentence in view', async ({
    page,
  }) => {
    await open(page);
    await load(page, RAFT, 500);
    await expectPicture(page, '#try', '#more', '#actions button:last-of-type');
    await node(page, 2).tap();
    await expectPicture(page, '#inspector .offers');
    await page.getByRole('button', { name: 'Crash', exact: true }).tap();
    await expectPicture(page, '#inspector .offers', '[data-node="2"]');
    await press(page, 'Close the inspector');

    await openTab(page, 'events');
    await page.locator('.events button:first-child').last().tap();
    await expectPicture(page, '.events [data-when=now]');

    await chooseFromMenu(page, 'Add captions to this run');
    await page.getByRole('textbox', { name: 'Caption', exact: true }).fill('Here it starts');
    await page.getByRole('button', { name: /^Add at/ }).tap();
    await expect(page.locator('#caption')).toHaveText('Here it starts');
    await expectPicture(page, '.lesson-steps .primary');
  });

  test('running the Lab shows its results and Cancel together', async ({ page }) => {
    await open(page);
    await load(page, { ...RAFT, until_ms: 500 });
    await openView(page, 'lab');
    await expect(page.locator('.lab-form progress + p')).toHaveText(/^Trials in all/);
    await page.getByRole('textbox', { name: 'Trials' }).fill('100000000');
    await page.getByRole('button', { name: 'Run', exact: true }).tap();
    const cancel = page.getByRole('button', { name: 'Cancel' });
    await expect(cancel).toBeEnabled();
    await expectInView(page, '.lab-results h2', '.lab-plot:visible', '.lab-run');
    await cancel.tap();
  });
});
