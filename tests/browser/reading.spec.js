// The guide and the manual. crates/core/tests/suite/guide.rs holds the guide's claims to the engine.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import axe from 'axe-core';
import { filesIn } from '../../crates/xtask/site/files.js';
import { expect, open, PHONE, ready, test } from './support/fixtures.js';
import { report } from './support/playground.js';
import { DIST } from './support/server.js';

const source = (name) => JSON.parse(readFileSync(`web/guide/${name}.json`, 'utf8'));
const built = (path) => readFileSync(join(DIST, path), 'utf8');
const readingPages = () => filesIn(DIST).filter((path) => /^(guide|manual)\/.*\.html$/.test(path));
const policyOf = (path) => built(path).match(/"Content-Security-Policy" content="([^"]+)"/)[1];

test('no link or picture is broken, and every page has the site’s policy', () => {
  const [files, base] = [new Set(filesIn(DIST)), 'https://site.example/some/where/'];
  const broken = [];
  for (const path of readingPages()) {
    expect(policyOf(path), path).toBe(policyOf('index.html'));
    if (path.startsWith('guide/')) expect(built(path), 'unread Markdown').not.toMatch(/\*\*|\]\(/);
    for (const [, address] of built(path).matchAll(/ (?:href|src)="([^"]*)"/g)) {
      if (address.startsWith('https:')) continue;
      const url = new URL(address.replaceAll('&#38;', '&'), base + path);
      const file = `${url.origin}${url.pathname}`.replace(base, '') || 'index.html';
      // The playground's fragment is a run, and not a place in the page.
      const anchor = file === 'index.html' ? '' : decodeURIComponent(url.hash.slice(1));
      if (!files.has(file) || (anchor && !built(file).includes(` id="${anchor}"`)))
        broken.push(`${path}: ${address}`);
    }
  }
  expect(broken).toEqual([]);
  const pages = filesIn('docs').filter((name) => name.endsWith('.md') && name !== 'README.md');
  const contents = built('manual/index.html');
  const unlisted = pages.filter((name) => !contents.includes(`"${name.replace(/md$/, 'html')}"`));
  expect(unlisted, 'pages that docs/README.md lacks').toEqual([]);
});

test('every page fits a phone, and axe-core finds nothing in either theme', async ({
  newVisitor,
}) => {
  const page = await newVisitor({ ...PHONE, viewport: { width: 360, height: 640 } });
  for (const path of readingPages()) {
    await page.goto(path);
    const width = await page.evaluate(() => document.documentElement.scrollWidth);
    expect.soft(width, path).toBe(360);
  }
  const audited = { 'guide/zh-CN.html#odd': 'dark', 'manual/hunt.html': 'light' };
  for (const [path, colorScheme] of Object.entries(audited)) {
    await page.emulateMedia({ colorScheme });
    await page.goto(path);
    await expect(page.locator('html')).toHaveAttribute('data-theme', colorScheme);
    await page.evaluate(axe.source);
    const { violations } = await page.evaluate(() => window.axe.run());
    expect(violations.map(({ id, nodes }) => `${path}: ${id}: ${nodes[0].html}`)).toEqual([]);
  }
});

test('an answer has its own address in each language, and opens its run at its step', async ({
  page,
}) => {
  await page.goto('guide/en.html');
  await page.getByText('Why are Raft’s election timeouts random?').click();
  await expect(page).toHaveURL(/guide\/en\.html#raft-timeouts$/);
  await page.getByRole('link', { name: '中文' }).click();
  await expect(page.locator('#raft-timeouts p').first()).toBeInViewport();

  // One of each kind: a lesson, a lesson's other side, and a scenario of the guide's own.
  const questions = source('questions').flatMap((topic) => topic.questions);
  for (const id of ['raft-timeouts', 'raft-reads', 'zookeeper-cap']) {
    const { shows } = questions.find((it) => it.id === id);
    await page.goto(`guide/zh-CN.html#${id}`);
    await page.locator(`#${id} .see a`).click();
    await ready(page);
    await expect.poll(async () => (await report(page)).time_ms).toBe(shows.at_ms);
    await expect(page.locator('html')).toHaveAttribute('lang', 'zh-CN');
    if (shows.lesson) await expect(page.locator('#caption')).toHaveAttribute('data-kind', 'given');
    expect((await report(page)).violations.length).toBe(id === 'raft-reads' ? 1 : 0);
    await page.goBack();
    await expect(page.locator(`#${id} .see a`)).toBeVisible();
  }
});

test('a number in the table opens in the Lab, which measures the same', async ({ page }) => {
  const { value, links } = source('generated').figures['raft-failover'];
  await page.goto('guide/en.html');
  const number = page.locator(`.comparison a[href$="${links.en}"]`);
  await expect(number).toHaveText(`${Math.round(value)} ms`);
  await number.click();
  await ready(page);
  await expect(page.locator('#panel-lab')).toContainText('Raft: failover');
  await expect(page.locator('#panel-lab')).toContainText(`${value.toFixed(1)} ms`);
});

test.describe('offline', () => {
  test.use({ serviceWorkers: 'allow' });

  test('the manual still opens, with its pictures', async ({ page, context }) => {
    await open(page);
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    await context.setOffline(true);
    await page.goto('manual/index.html');
    await page.getByRole('link', { name: 'The page' }).first().click();
    await expect(page.locator('main img').first()).not.toHaveJSProperty('naturalWidth', 0);
    await expect(page.locator('html')).toHaveAttribute('data-theme');
  });
});
