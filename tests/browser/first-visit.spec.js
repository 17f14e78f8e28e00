// A first visit starts on a simulator that holds Raft alone. Nothing may show when it is changed.

import { expect, hustings, open, test } from './support/fixtures.js';
import { chooseAlgorithm, openTab } from './support/frame.js';

const WHOLE = '**/hustings_wasm_bg.wasm';
const report = (page) => page.evaluate(() => window.hustings.report());
const zabLink = () => new URL(hustings(['link', '-'], '{ "algorithm": "zab" }')).hash;

/** Opens the page so that only the user's own steps fetch the whole simulator, and lists each wasm fetched. */
async function visit(page, address) {
  const fetched = [];
  page.on('request', (request) => fetched.push(...(request.url().match(/\w+\.wasm$/) ?? [])));
  await page.addInitScript(() => delete Navigator.prototype.serviceWorker);
  await open(page, address);
  return fetched;
}

test('a run keeps its actions, place and undo when the whole simulator comes', async ({ page }) => {
  const fetched = await visit(page);
  await page.evaluate(() => window.hustings.seek(1000));
  await page.locator('#try').click();
  await page.evaluate(() => window.hustings.seek(2000));
  const before = await report(page);
  expect(before.nodes.filter(({ role }) => role === 'down')).toHaveLength(1);
  expect(fetched).toEqual(['hustings_first_bg.wasm']);

  await openTab(page, 'diagram');
  expect(fetched).toContain('hustings_wasm_bg.wasm');
  expect(await report(page)).toEqual(before);
  await page.keyboard.press('Control+z');
  await page.evaluate(() => window.hustings.seek(2000));
  expect((await report(page)).nodes.map(({ role }) => role)).not.toContain('down');
});

const WAYS_TO_ZAB = {
  'the picker': (page) => chooseAlgorithm(page, 'zab'),
  'a script': (page) => page.evaluate(() => window.hustings.load({ algorithm: 'zab' })),
  'a link in the address bar': (page) => page.evaluate((it) => (location.hash = it), zabLink()),
  'a pasted link': (page) =>
    page.evaluate((link) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData('text', link);
      window.dispatchEvent(new ClipboardEvent('paste', { clipboardData }));
    }, zabLink()),
};

for (const [way, go] of Object.entries(WAYS_TO_ZAB)) {
  test(`${way} reaches another algorithm over a slow network`, async ({ page }) => {
    // Longer than the page waits to write its run into the address.
    await page.route(WHOLE, (route) => setTimeout(() => route.continue(), 600));
    await visit(page);
    await go(page);
    await expect(page.locator('#picker')).toContainText('ZAB');
  });
}

test('a link fetches only the whole simulator', async ({ page }) => {
  expect(await visit(page, `./${zabLink()}`)).toEqual(['hustings_wasm_bg.wasm']);
});

test.describe('a failed download', () => {
  test.use({ allowedErrors: /Failed to load resource/ });

  test('leaves Raft working, and can be tried again', async ({ page }) => {
    await page.route(WHOLE, (route) => route.abort(), { times: 1 });
    await visit(page);
    await page.locator('#picker').click();
    const retry = page.locator('#notices').getByRole('button', { name: 'Try again' });
    await retry.waitFor();
    await page.evaluate(() => window.hustings.seek(1000));
    expect((await report(page)).leaders).toHaveLength(1);
    await retry.click();
    await expect(page.locator('[data-algorithm="zab"]')).toBeVisible();
  });
});

test('the opening plays before the simulator has come, which takes over from it', async ({
  page,
}) => {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  await page.route('**/hustings_first_bg.wasm', (route) => held.then(() => route.continue()));
  await page.goto('./', { waitUntil: 'commit' });
  const opening = page.locator('#opening');
  const picture = () => opening.evaluate((canvas) => canvas.toDataURL());
  const first = await picture();
  await expect.poll(picture).not.toBe(first);
  const box = await opening.boundingBox();
  await page.waitForTimeout(600);
  release();
  const time = await page.evaluate(() =>
    window.hustings.ready.then(() => window.hustings.report().time_ms),
  );
  expect(time).toBeGreaterThan(100);
  await expect(opening).toHaveCount(0);
  expect(await page.locator('#canvas').boundingBox()).toEqual(box);
});
