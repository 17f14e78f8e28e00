// Writing an algorithm in the page: the Code tab, its drafts, and the course.

import { readFileSync } from 'node:fs';
import AxeBuilder from '@axe-core/playwright';
import { expect, open, PHONE, ready, test } from './support/fixtures.js';
import { chooseAlgorithm, openTab, openView } from './support/frame.js';
import { link } from './support/links.js';
import { actOnNode, press, report, seek } from './support/playground.js';

test.use({ reducedMotion: 'reduce' });

const editor = (page) => page.locator('.cm-content');
const status = (page) => page.locator('.code-status');
const line = (page, text) => page.locator('.cm-line', { hasText: text }).first();
const starter = (name) => readFileSync(`web/scripts/${name}.js`, 'utf8');

async function saved(page) {
  const [download] = await Promise.all([page.waitForEvent('download'), press(page, 'Save')]);
  return readFileSync(await download.path(), 'utf8');
}

async function rewrite(page, text) {
  await editor(page).press('ControlOrMeta+a');
  await page.keyboard.insertText(text);
}

test('typing replays the run at the same moment, and an error keeps the last run', async ({
  page,
}) => {
  await open(page);
  await chooseAlgorithm(page, 'script');
  await expect(status(page)).toContainText('No promise breaks');
  await seek(page, 400);
  await actOnNode(page, 2, 'Crash');
  await page.keyboard.press('Escape');
  // Without the focus, the editor would scroll to the event's line under the click below.
  await editor(page).focus();
  await seek(page, 900);
  const before = await report(page);

  // Each of these letters is also a shortcut of the page.
  await line(page, 'node.disk.term ??= 0').click();
  await page.keyboard.press('End');
  await page.keyboard.type('\nnode.setT');
  await expect(page.locator('.cm-completionInfo')).toContainText('Starts or restarts a timer');
  await page.waitForTimeout(100);
  await page.keyboard.press('Tab');
  await page.keyboard.type("'hint', nosuch");
  await expect(status(page)).toContainText(/Line 11 .*nosuch.*last run that worked/);
  await expect(page.locator('.cm-line.failed')).toContainText("node.setTimer('hint', nosuch)");
  expect(await report(page)).toEqual(before);
  await page.keyboard.type(' 0');
  await expect(status(page)).not.toContainText('Go to');
  await expect(status(page)).toContainText('Line 11');

  for (const ms of [40, 20]) {
    await rewrite(page, starter('raft-election').replace("'heartbeat', 50", `'heartbeat', ${ms}`));
    const least = before.messages.Heartbeat * (45 / ms);
    await expect.poll(async () => (await report(page)).messages.Heartbeat).toBeGreaterThan(least);
  }
  expect(await report(page)).toMatchObject({ time_ms: 900, nodes: { 1: { role: 'down' } } });
  await page.keyboard.press('Tab');
  await expect(editor(page)).not.toBeFocused();
  await page.keyboard.press('ControlOrMeta+z');
  expect(await report(page)).toEqual(before);
  expect(await saved(page)).toBe(starter('raft-election'));
});

test('typed code is never lost, even if it does not run', async ({ page }) => {
  const broken = "export default { name: 'Mine', onStart(node) { if (";
  const isBack = async () => {
    await expect(editor(page)).toHaveText(broken);
    await expect(status(page)).toContainText('Line 1');
  };
  await open(page, './?course=loudest');
  await expect(editor(page)).toContainText('The loudest wins');
  const strangers = await link(page);
  await chooseAlgorithm(page, 'bully');
  await chooseAlgorithm(page, 'script');
  await expect(editor(page)).toContainText('Raft election');
  await rewrite(page, broken);
  await page.reload();
  await ready(page);
  await isBack();

  await chooseAlgorithm(page, 'zab');
  await chooseAlgorithm(page, 'script');
  await isBack();

  await press(page, 'Open…');
  await page.getByRole('dialog').getByRole('button', { name: /^Ring/ }).click();
  await expect(editor(page)).toContainText("name: 'Ring'");
  await open(page, './?lesson=raft/first-election');
  await open(page, strangers);
  await openTab(page, 'code');
  await expect(editor(page)).toContainText('The loudest wins');
  await press(page, 'Open…');
  await page.getByRole('button', { name: /^Mine/ }).click();
  await isBack();

  await press(page, 'Open…');
  const [chooser] = await Promise.all([
    page.waitForEvent('filechooser'),
    press(page, 'Open a .js file'),
  ]);
  const buffer = Buffer.from(
    '\ufeff// 10:00:00\r\nexport default {\r\n  onStart(,\r\n};',
    'utf16le',
  );
  await chooser.setFiles({ name: 'lab.js', mimeType: 'text/javascript', buffer });
  await expect(page.locator('.cm-line.failed')).toHaveText('  onStart(,');
});

test('the course: hunt, find the line, mend it, and hunt again', async ({ page }) => {
  await open(page);
  await openView(page, 'lessons');
  await page.getByRole('link', { name: 'Step 3 Terms' }).click();
  const course = page.locator('#course');
  await press(page, 'Hunt');
  const hunt = page.locator('#panel-hunt');
  await expect(hunt.getByRole('status')).toContainText('broke a promise', { timeout: 60_000 });
  const { violations, time_ms } = await report(page);
  expect(violations).toMatchObject([{ property: 'election-safety' }]);
  const call = page.locator('#call');
  await expect(call).toContainText(/onMessage.*node\.become\('leader'/);
  await expect(call.locator('.changed').first()).toHaveText(/state\.role .candidate. → .leader./);

  await hunt.locator('.story button', { hasText: 'votes for' }).last().click();
  await expect(call.locator('.changed', { hasText: 'state.votedFor' })).toBeVisible();
  await call.getByRole('button', { name: /^Line/ }).click();
  await expect(page.locator('.cm-line.decided')).toContainText('votes for');
  await expect(page.locator('.cm-line.decided')).toBeInViewport();
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);

  await press(page, 'Fix it yourself');
  await expect(course).toContainText('Change each state.votedFor to disk.votedFor');
  await seek(page, time_ms);
  await rewrite(page, (await saved(page)).replaceAll('state.votedFor', 'disk.votedFor'));
  await expect(status(page)).toContainText('No promise breaks');
  expect(await report(page)).toMatchObject({ time_ms, violations: [] });
  await page.locator('.code-bar').getByRole('button', { name: 'Hunt' }).click();
  await expect(hunt).toContainText(/Trials so far: [\d,]{3}/);
  await press(page, 'Cancel');
  await expect(hunt).toContainText('No promise broke');
  await press(page, 'Next version');
  await expect(course).toContainText('4 of 6');
});

test('on a phone, in Chinese, the course and its code fit', async ({ newVisitor }) => {
  const page = await newVisitor({ ...PHONE, viewport: { width: 320, height: 640 } });
  await open(page, './?course=terms&lang=zh-CN');
  await expect(page.locator('#course p')).toBeInViewport({ ratio: 1 });
  await press(page, '自己动手修');
  await expect(editor(page)).toContainText('每个节点每个任期只有一票');
  await expect(page.locator('.code-bar')).toBeInViewport({ ratio: 1 });
  expect((await page.locator('.code-editor').boundingBox()).height).toBeGreaterThan(150);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
  for (const tab of ['code', 'hunt']) {
    await openTab(page, tab);
    const [above, below] = await Promise.all(
      ['#course', '#side'].map((it) => page.locator(it).boundingBox()),
    );
    expect(above.y + above.height, tab).toBeLessThanOrEqual(below.y + 1);
  }
});
