// From a click or a key to the next frame, on a processor slowed four times.

import {
  algorithmsOf,
  chooseAlgorithm,
  openMore,
  openTab,
  openView,
  switchLanguage,
  tabsOf,
} from '../../tests/browser/support/frame.js';
import { open } from '../../tests/browser/support/page.js';
import { withBrowser } from '../../tests/browser/support/session.js';
import { median, row } from '../support/table.js';

/** @typedef {import('@playwright/test').Page} Page */

const ROUNDS = 3;

/** Runs in the page. The browser reports only responses of 16 ms or more, in steps of 8. */
function watchResponses() {
  window.slowestMs = 0;
  new PerformanceObserver((list) => {
    const responses = list.getEntries().filter(({ interactionId }) => interactionId);
    window.slowestMs = Math.max(window.slowestMs, ...responses.map(({ duration }) => duration));
  }).observe({ type: 'event', durationThreshold: 16 });
}

/** Each step of a visit, after the name of its group. @param {Page} page */
async function* steps(page) {
  const press = (/** @type {string} */ key) => page.keyboard.press(key);
  for (const key of ['Space', 'ArrowRight', 'ArrowLeft', 'Space'])
    yield ['Playing and stepping', key, () => press(key)];
  yield ['Acting', 'the dark button', () => page.locator('#try').click()];
  yield ['Acting', 'undo', () => press('Control+z')];
  yield ['Acting', 'More', () => openMore(page)];
  yield [
    'Menus',
    'Share',
    () =>
      press('Escape')
        .then(() => press('s'))
        .then(() => press('Escape')),
  ];
  for (const tab of await tabsOf(page)) yield ['Opening a tab', tab, () => openTab(page, tab)];
  await openTab(page, 'events');
  for (const name of await algorithmsOf(page))
    yield ['Choosing an algorithm', name, () => chooseAlgorithm(page, name)];
  for (const view of ['compare', 'lab', 'logs', null, 'lessons'])
    yield ['Opening a view', view, () => openView(page, view)];
  yield ['A lesson', 'opening', () => page.locator('.gallery li a').first().click()];
  for (const key of ['ArrowRight', 'PageDown', 'ArrowLeft'])
    yield ['A lesson', key, () => press(key)];
  yield ['Menus', 'the language', () => switchLanguage(page)];
}

/** By group and step, the slowest response of each round. @type {Record<string, Record<string, number[]>>} */
const groups = {};
await withBrowser(async (newPage) => {
  for (let round = 0; round < ROUNDS; round++) {
    const page = await newPage();
    await page.addInitScript(watchResponses);
    await open(page);
    const devTools = await page.context().newCDPSession(page);
    await devTools.send('Emulation.setCPUThrottlingRate', { rate: 4 });
    for await (const [group, name, take] of steps(page)) {
      await page.waitForTimeout(200);
      await page.evaluate('slowestMs = 0');
      await take();
      await page.waitForTimeout(600);
      groups[group] ??= {};
      groups[group][name] = [...(groups[group][name] ?? []), await page.evaluate('slowestMs')];
    }
    await page.context().close();
  }
});
for (const [group, byStep] of Object.entries(groups)) {
  const times = Object.entries(byStep).map(([name, all]) => ({ name, ms: median(all) }));
  const { name, ms } = times.reduce((a, b) => (b.ms > a.ms ? b : a));
  row(`${group}, slowest of ${times.length}: ${name}`, ms, 'ms', { atMost: 100 });
}
