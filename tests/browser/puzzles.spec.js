// Puzzles as a visitor meets them. crates/core/tests/suite/puzzles.rs solves every one.

import { expect, open, PHONE, test } from './support/fixtures.js';
import { openView } from './support/frame.js';

test.use({ reducedMotion: 'reduce' });

const verdict = (page) => page.locator('#exercise-verdict');

test('one is solved by touch, gets its tick, and leads to the next', async ({ newVisitor }) => {
  const page = await newVisitor({ ...PHONE, reducedMotion: 'reduce' });
  await open(page, './#lessons');
  const card = page.getByRole('link', { name: /^Pick the winner/ });
  await expect(card).toContainText('Easy');
  await expect(card).not.toContainText('Solved');
  await card.tap();
  const steps = page.locator('#waiting .step');
  await steps.filter({ hasText: 'S3' }).tap();
  await steps.filter({ hasText: 'S3 → S1' }).tap();
  await expect(verdict(page)).toContainText('S3 is a candidate');
  await page.reload();
  await steps.filter({ hasText: 'S1 → S3' }).tap();

  await page.getByRole('button', { name: 'Next puzzle' }).tap();
  await expect(page.locator('#exercise-task')).toContainText('all four nodes vote');
  await expect(page.getByRole('button', { name: 'Next puzzle' })).toBeHidden();
  await openView(page, 'lessons');
  await expect(card).toContainText('Solved');
  await expect(page.locator('.gallery .finished')).toHaveCount(1);
});

test('a short link opens one, which the keyboard alone solves', async ({ page }) => {
  /** Presses a key until the focus is on some words, and then Enter. */
  async function reach(words, key) {
    const focused = () => page.evaluate(() => document.activeElement.textContent);
    for (let presses = 0; presses < 40 && !words.test(await focused()); presses++)
      await page.keyboard.press(key);
    expect(await focused()).toMatch(words);
    await page.keyboard.press('Enter');
  }
  await open(page, './?lesson=puzzles/two-leaders&lang=zh-CN');
  await expect(page.locator('#exercise-task')).toContainText('仍以为自己在任');
  await page.locator('#waiting .step').first().waitFor();
  await reach(/^S2 \D{1,12}$/, 'Tab');
  await page.keyboard.press('Home');
  await reach(/^S2 → S3/, 'ArrowDown');
  await page.keyboard.press('Home');
  await reach(/^S3 → S2/, 'ArrowDown');
  await expect(page.locator('#exercise')).toHaveAttribute('data-state', 'solved');
  await reach(/^下一题$/, 'Shift+Tab');
  await expect(page.locator('#exercise-task')).toBeFocused();
});
