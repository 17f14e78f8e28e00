// axe-core on every screen, in both themes. Screens are found on the page, so a new one is covered at once.

import { readFileSync } from 'node:fs';
import axe from 'axe-core';
import { expect, open, PHONE, test } from './support/fixtures.js';
import {
  actOnAll,
  algorithmsOf,
  chooseAlgorithm,
  openMore,
  openTab,
  openView,
  tabsOf,
} from './support/frame.js';
import { load, node, press, seek } from './support/playground.js';
import { overflow } from './support/window.js';

const LESSON = JSON.parse(readFileSync('web/lessons/raft/01-first-election.json', 'utf8')).scenario;
const RAFT = { algorithm: 'raft', seed: 7 };

test.use({ reducedMotion: 'reduce' });
test.describe.configure({ timeout: 180_000 });
test.beforeEach(({ page }) => page.addInitScript(axe.source));

/** Every rule in the light theme, then those about colour in the dark. */
async function audit(page, screen, within = 'html') {
  const passes = { light: {}, dark: { runOnly: ['color-contrast', 'link-in-text-block'] } };
  for (const [colorScheme, options] of Object.entries(passes)) {
    await page.emulateMedia({ colorScheme });
    await expect(page.locator('html')).toHaveAttribute('data-theme', colorScheme);
    const found = await page.evaluate(
      async ([context, settings]) => {
        const { violations } = await window.axe.run(context, {
          ...settings,
          resultTypes: ['violations'],
        });
        return violations.map(
          ({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`,
        );
      },
      [within, options],
    );
    expect.soft(found, `${screen}, ${colorScheme}`).toEqual([]);
  }
  expect.soft((await overflow(page)).x, `sideways scrolling in ${screen}`).toBe(0);
}

/** @param {(name: string) => boolean} wanted */
async function auditTabs(page, screen, wanted = () => true) {
  for (const name of (await tabsOf(page)).filter(wanted)) {
    await openTab(page, name);
    await expect(page.getByRole('tabpanel')).not.toBeEmpty();
    await audit(page, `${screen}, ${name}`, '#side');
  }
}

async function auditViews(page, screen) {
  for (const tab of await page.locator('#view-buttons button').all()) {
    const view = await tab.getAttribute('data-view');
    await openView(page, view);
    await expect(page.locator('#views > :visible')).not.toBeEmpty();
    await expect(page.locator('#views [aria-busy=true]')).toHaveCount(0, { timeout: 60_000 });
    await audit(page, `${screen}, ${view}`);
    await openView(page, null);
  }
}

test('every algorithm, with its tabs', async ({ page }) => {
  await open(page);
  const seen = new Set();
  for (const name of await algorithmsOf(page)) {
    await chooseAlgorithm(page, name);
    if (name === 'script') await page.locator('.cm-content').waitFor();
    await seek(page, 400);
    await node(page, 1).click();
    await page.locator('#inspector .offers').waitFor();
    await audit(page, name);
    await page.keyboard.press('Escape');
    // Core fills these two differently for each algorithm.
    await auditTabs(
      page,
      name,
      (tab) => ['rules', 'settings'].includes(tab) || (!seen.has(tab) && seen.add(tab)),
    );
  }
});

test('every view, menu and dialog, and the presentation', async ({ page }) => {
  await open(page);
  await load(page, RAFT, 400);
  await auditViews(page, 'Raft');
  await page.locator('#picker').click();
  await audit(page, 'the picker', '#header');
  await page.keyboard.press('Escape');
  for (const menu of ['Share', 'Menu']) {
    await press(page, menu);
    await audit(page, menu, '#header');
    const entries = await page.locator(':popover-open .menu-entry').allTextContents();
    await page.keyboard.press('Escape');
    // The others lead to the browser's own dialogs, to a tab or a view, or change this page.
    for (const entry of entries.filter((name) => /^(Embed|Export|Present|Keyboard)/.test(name))) {
      await press(page, menu);
      await page.locator(':popover-open').getByRole('button', { name: entry }).click();
      await page.locator('dialog, .presenting').waitFor();
      await audit(page, entry);
      await page.keyboard.press('Escape');
      await expect(page.locator('dialog, .presenting')).toHaveCount(0);
    }
  }
});

test('a violation, a notice, a question and the embed', async ({ page }) => {
  await open(page, './#v1-damaged');
  const split = {
    at_ms: 1,
    do: {
      partition: [
        [1, 2],
        [3, 4, 5],
      ],
    },
  };
  await load(page, { algorithm: 'bully', actions: [split] }, 1500);
  await audit(page, 'the alarm', '#figure-top');
  await page.locator('#alarm').click();
  await expect(page.locator('#checks.violated')).toBeVisible();
  await openMore(page);
  await audit(page, 'the cluster', '#inspector');
  await actOnAll(page, 'Partition');
  await audit(page, 'a violation');

  await load(page, LESSON, 150);
  await page.getByRole('button', { name: 'The shortest arc' }).waitFor();
  await audit(page, 'a question');
  await open(page, `./?embed${new URL(await page.evaluate(() => window.hustings.link())).hash}`);
  await page.getByRole('button', { name: 'The shortest arc' }).click();
  await audit(page, 'the embed');

  await open(page);
  await openView(page, 'compare');
  await page.locator('.scoreboard').waitFor();
  await open(page, `./?embed${await page.evaluate(() => location.hash)}`);
  await page.locator('.scoreboard').waitFor();
  await audit(page, 'an embedded comparison');
});

test.describe('on a phone, in Chinese', () => {
  test.use({ ...PHONE, locale: 'zh-CN' });

  test('the playground, its tabs and the views', async ({ page }) => {
    await open(page);
    await load(page, RAFT, 400);
    await audit(page, 'phone');
    await auditTabs(page, 'phone');
    await auditViews(page, 'phone');
  });
});

test('regions, their form and the warning about timers', async ({ page }) => {
  await open(page);
  await load(page, {
    ...RAFT,
    regions: { east: [1, 2], west: [3, 4], south: [5] },
    network: { latency_ms: 200 },
    options: { election_timeout_ms: 150 },
  });
  await page.getByRole('button', { name: 'Fail: east' }).waitFor();
  await audit(page, 'regions', '#figure');
  await openMore(page);
  await press(page, 'Regions…');
  await page.getByLabel('Name of region 1').waitFor();
  await audit(page, 'the form for regions', 'dialog');
});
