// The page saved as one file plays from disk, and asks for nothing.

import { readFileSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { expect, hustings, open, ready, test } from './support/fixtures.js';
import { DIST } from './support/server.js';

const TITLE = '</script><script>window.ran = true</script><!-- $& {{link}}';
const SCENARIO = {
  algorithm: 'zab',
  title: TITLE,
  actions: [{ at_ms: 1000, do: { crash: 'leader' } }],
};

async function openFromDisk(newVisitor, path) {
  const page = await newVisitor({ offline: true });
  const requests = [];
  page.context().on('request', (request) => requests.push(request.url()));
  await open(page, pathToFileURL(path).href);
  return { page, outside: () => requests.filter((url) => !/^(blob|data):/.test(url)).slice(1) };
}

async function exportPage(page, path) {
  await page.getByRole('button', { name: 'Share' }).click();
  await page.getByRole('button', { name: /^Export/ }).click();
  await page.getByLabel('Format').selectOption('Page in one file (HTML)');
  const saved = page.waitForEvent('download');
  await page.getByRole('button', { name: 'Save', exact: true }).click();
  await (await saved).saveAs(path);
}

test('an exported run replays, with its workers, and shares links to its site', async ({
  page,
  newVisitor,
  baseURL,
}, info) => {
  await open(page);
  await page.evaluate((scenario) => {
    window.hustings.load(scenario);
    window.hustings.seek(1500);
  }, SCENARIO);
  const report = await page.evaluate(() => window.hustings.report());
  const path = info.outputPath('a run.html');
  await exportPage(page, path);

  const policy = readFileSync(path, 'utf8').match(/default-src[^"]*/)[0];
  expect(policy).toMatch(/^default-src 'none'; script-src 'sha256-\S+' 'wasm-unsafe-eval';/);
  const { page: reader, outside } = await openFromDisk(newVisitor, path);
  expect(await reader.evaluate(() => window.hustings.report())).toEqual(report);
  await expect(reader.locator('#title')).toHaveText(TITLE);
  expect(await reader.evaluate(() => window.ran)).toBeUndefined();
  expect(await reader.evaluate(() => window.hustings.link())).toContain(`${baseURL}#`);
  const trials = (it) => it.evaluate(() => window.hustings.trials({ algorithm: 'raft' }, 20));
  expect(await trials(reader)).toEqual(await trials(page));
  expect(outside()).toEqual([]);

  await reader.evaluate(() => window.hustings.seek(700));
  await reader.reload();
  await ready(reader);
  expect((await reader.evaluate(() => window.hustings.report())).time_ms).toBe(700);
});

test('the command exports a lesson', async ({ newVisitor }, info) => {
  const path = info.outputPath('lesson.html');
  const lesson = 'http://example.org/?lesson=raft/first-election';
  writeFileSync(path, hustings(['export', lesson, '--format', 'html', '--site', DIST]));
  const { page, outside } = await openFromDisk(newVisitor, path);
  const caption = page.locator('#caption');
  await expect(page.locator('.lesson-extras')).toBeAttached();
  const first = await caption.textContent();
  await page.keyboard.press('ArrowRight');
  await expect(caption).not.toHaveText(first);
  expect(outside()).toEqual([]);
});
