// The gallery: its pictures, its search and its order.

import { expect, open, test } from './support/fixtures.js';
import { chooseFromMenu } from './support/frame.js';
import { GALLERY } from './support/lessons.js';
import { framesAsked } from './support/window.js';

test.use({ reducedMotion: 'reduce' });

/** A picture's corner, and how many of its pixels have the leader's gold. */
const look = (canvas) =>
  canvas.evaluate((it) => {
    if (it.width === 0) return {};
    const { data } = it.getContext('2d').getImageData(0, 0, it.width, it.height);
    const gold = data.filter((red, at) => at % 4 === 0 && red === 0xf4 && data[at + 1] === 0xb6);
    return { isDark: data[0] < 100, hasLeader: gold.length > 100 };
  });

test('pictures come from the runs, when they are near, and follow the theme', async ({ page }) => {
  await open(page, './#lessons');
  await expect(page.locator('.gallery section li')).toHaveCount(GALLERY.length);
  await expect(page.locator('.gallery h3').first()).toHaveText('Myths');
  await expect(page.getByRole('link', { name: /^Start here/ })).toBeInViewport({ ratio: 1 });

  const picture = page.locator('section canvas[data-lesson="incidents/elasticsearch-two-masters"]');
  expect(await look(picture)).toEqual({});
  await picture.scrollIntoViewIfNeeded();
  await expect.poll(() => look(picture)).toEqual({ isDark: false, hasLeader: true });
  await chooseFromMenu(page, 'Switch between light and dark');
  await expect.poll(() => look(picture)).toEqual({ isDark: true, hasLeader: true });
  await expect.poll(() => framesAsked(page)).toBe(0);

  await picture.click();
  await expect(page.locator('#lesson')).toBeVisible();
  await page.goBack();
  await expect(picture).toBeInViewport();
  await expect.poll(() => look(picture)).toEqual({ isDark: true, hasLeader: true });
});

test('search takes either language as people type it, and reads the captions too', async ({
  page,
}) => {
  await open(page, './#lessons');
  const box = page.getByRole('searchbox');
  const cards = page.locator('.gallery li a:visible');
  const firsts = {
    'split-brain': 'bully/split-brain',
    ' ＦＩＧＵＲＥ ８ ': 'raft/figure-8',
    bully脑裂: 'bully/split-brain',
    'Chang–Roberts': 'ring/chang-roberts',
    'cloudflare’s': 'incidents/cloudflare-etcd',
    livelock: 'paxos/duel',
  };
  for (const [query, id] of Object.entries(firsts)) {
    await box.fill(query);
    await expect(cards.first(), query).toHaveAttribute('href', `?lesson=${id}`);
  }
  await box.fill('<b> gossip');
  await expect(page.locator('.gallery [role=status]')).toContainText('No lesson');
  await expect(cards).toHaveCount(0);
  await box.fill('');
  await expect(cards).toHaveCount(GALLERY.length);
});

test('the place to start moves on when its lesson is finished', async ({ page }) => {
  await open(page, './#lessons');
  await page.getByRole('link', { name: /^Start here/ }).click();
  await page.locator('.dots :last-child').click();
  await page.goBack();
  await expect(page.getByRole('link', { name: /^Up next/ })).toHaveAttribute('href', /split-vote$/);
});
