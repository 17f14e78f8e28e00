// Delivering by hand: with fingers on a phone, by keyboard, and in a run that someone has shared.

import axe from 'axe-core';
import { expect, open, PHONE, ready, test } from './support/fixtures.js';
import { actOnAll } from './support/frame.js';
import { actOnNode, load, press, report } from './support/playground.js';

const deliver = (from, to) => ({ deliver: { from, to } });
const byHand = (algorithm, nodes, steps = [], at = (place) => place + 1) => ({
  algorithm,
  nodes,
  network: { manual: true },
  actions: steps.map((step, place) => ({ at_ms: at(place), do: step })),
});
const ELECTION = [{ expire: 1 }, deliver(1, 2), deliver(1, 3), deliver(2, 1), deliver(3, 1)];

const tokens = (page) => page.evaluate(() => window.hustings.picture()?.waiting ?? []);
const expectStep = (page, text) => expect(page.locator('.clock')).toHaveText(`Step ${text}`);

let tapped = { x: 0, y: 0 };

/** Taps the oldest token that has these fields, having checked that none covers another. */
async function tap(page, fields) {
  const matches = (token) => Object.entries(fields).every(([key, value]) => token[key] === value);
  await expect.poll(async () => (await tokens(page)).some(matches)).toBe(true);
  const all = await tokens(page);
  const overlap = (a, b) =>
    Math.abs(a.x - b.x) * 2 < a.width + b.width - 1 &&
    Math.abs(a.y - b.y) * 2 < a.height + b.height - 1;
  expect(all.filter((a) => all.some((b) => a !== b && overlap(a, b)))).toEqual([]);
  const [{ x, y }, stage] = [all.find(matches), await page.locator('#canvas').boundingBox()];
  // Two quick taps on one spot are a double tap, which takes one step.
  if (Math.hypot(x - tapped.x, y - tapped.y) < 40) await page.waitForTimeout(500);
  tapped = { x, y };
  await page.touchscreen.tap(stage.x + x, stage.y + y);
}

test('a phone plays a split vote, and then a Paxos duel, by taps', async ({ newVisitor }) => {
  const page = await newVisitor({ ...PHONE, reducedMotion: 'reduce' });
  await open(page);
  await actOnAll(page, 'Deliver by hand');
  await expect(page.locator('#caption')).toContainText('Nothing moves until you choose');
  for (const node of [1, 3]) await tap(page, { node });
  for (const lane of ['12', '34', '21', '43', '35', '15', '53'])
    await tap(page, { from: Number(lane[0]), to: Number(lane[1]) });
  await expectStep(page, '9 of 9');
  await expect(page.locator('#caption')).toContainText('S3 wins term 1');

  // Another choice in the past has another winner.
  for (let back = 0; back < 3; back++) await press(page, 'Previous event');
  await tap(page, { from: 1, to: 5 });
  await tap(page, { from: 5, to: 1 });
  await expectStep(page, '8 of 8');
  expect((await report(page)).leaders).toEqual([1]);

  await load(page, byHand('paxos', 3));
  await press(page, 'Give S1 a value');
  await tap(page, { from: 1, to: 2 });
  await actOnNode(page, 3, 'Write');
  await page.keyboard.press('Escape');
  for (const lane of ['21', '32', '12', '21'])
    await tap(page, { from: Number(lane[0]), to: Number(lane[1]) });
  const { messages, nodes } = await report(page);
  expect([messages.Nack, nodes[1].promised]).toEqual([1, '1.3']);

  await page.evaluate(axe.source);
  expect((await page.evaluate(() => window.axe.run())).violations).toEqual([]);
});

test('the list does all by keyboard, and the run reloads, undoes and leaves the mode', async ({
  page,
}) => {
  await open(page);
  await load(page, byHand('raft', 3));
  const focused = page.locator(':focus');
  await page.getByRole('button', { name: 'S1 Election timer: end it now' }).press('Enter');
  await page.keyboard.press('Home');
  await expect(focused).toHaveAccessibleName(/^Deliver S1 → S2 RequestVote/);
  await page.keyboard.press('Delete');
  await expect(focused).toHaveAccessibleName(/^Deliver S1 → S3 RequestVote/);
  await page.keyboard.press('Enter');
  await page.keyboard.press('Space');
  await expectStep(page, '4 of 4');
  const { digest, leaders } = await report(page);
  expect(leaders).toEqual([1]);

  await page.reload();
  await ready(page);
  await expectStep(page, '4 of 4');
  await press(page, 'Run by itself');
  await expect(page.locator('#waiting')).toBeHidden();
  await expect(page.locator('#figure .remark').first()).toContainText('4 actions');
  await page.keyboard.press('Control+z');
  await expect(page.locator('#waiting')).toBeVisible();
  expect((await report(page)).digest).toBe(digest);
});

test('steps at one instant play back one by one, and a flood stays a short list', async ({
  page,
}) => {
  await page.clock.install();
  await open(page);
  await load(
    page,
    byHand('raft', 5, ELECTION, () => 0),
  );
  await expectStep(page, '5 of 5');
  await page.clock.pauseAt(Date.now() + 60_000);
  await press(page, 'Play');
  await expectStep(page, '0 of 5');
  await page.clock.runFor(1800);
  await expectStep(page, '1 of 5');
  await expect(page.locator('#caption')).toContainText('S1 stands for election');
  await page.clock.resume();
  await press(page, 'Next step');
  await page.getByRole('slider', { name: 'Timeline' }).press('ArrowRight');
  await expectStep(page, '3 of 5');

  await load(page, byHand('zab', 30));
  await expect(page.locator('#waiting h2')).toHaveText('870 messages wait');
  await expect(page.locator('.waiting-messages li')).toHaveCount(40);
  await page.locator('#waiting select').selectOption('For S30');
  await page.getByRole('button', { name: /^Deliver S29 → S30/ }).click();
  expect((await report(page)).delivered).toBe(1);
});
