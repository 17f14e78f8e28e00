// Every step of every lesson shows its caption, its Next and whatever it talks about, on every kind of screen.

import { expect, open, test } from './support/fixtures.js';
import { skipPainting, walkLesson } from './support/lesson-walk.js';
import { LESSONS, sidesOf } from './support/lessons.js';

const phone = (width, height) => ({ viewport: { width, height }, isMobile: true, hasTouch: true });

const ENTRY = /(?<=\b(?:entry|index|slot) )[1-9]\d*/gi;

const SCREENS = {
  '360×640': { device: phone(360, 640), leastStagePx: 170 },
  '390×720': { device: phone(390, 720), leastStagePx: 210 },
  '1280×720': { device: {}, leastStagePx: 300 },
  Present: { device: {}, presents: true, leastStagePx: 280 },
  // The height that the page's own HTML asks for, in an article's column.
  'an embed': {
    device: { viewport: { width: 640, height: 600 } },
    query: '&embed',
    leastStagePx: 190,
  },
};

test.describe.configure({ mode: 'parallel' });

for (const [screen, { device, query = '', presents, leastStagePx }] of Object.entries(SCREENS)) {
  for (const language of ['en', 'zh-CN']) {
    test(`${screen}, in ${language}`, async ({ newVisitor }) => {
      test.slow();
      const page = await newVisitor({ ...device, reducedMotion: 'reduce' });
      await page.addInitScript(skipPainting);
      const listed = await (await page.request.get('lessons/index.json')).json();
      const order = listed.filter(({ difficulty }) => !difficulty);
      expect(order).toHaveLength(LESSONS.length);
      await open(page, `./?lang=${language}&lesson=${order[0].id}${query}`);
      if (presents) {
        await page.keyboard.press('p');
        await page.locator('.with-code').waitFor();
      }
      const faults = [];
      for (const lesson of order.map(({ id }) => LESSONS.find((it) => it.id === id))) {
        for (const [place, captions] of sidesOf(lesson).entries()) {
          const walk = {
            name: `${lesson.id}, side ${place + 1}`,
            side: place + 1,
            title: lesson.title[language],
            captions: captions.map((it) => ({
              ...it,
              text: it.text[language],
              entries: it.text.en.match(ENTRY) ?? [],
            })),
            leastStagePx,
          };
          faults.push(...(await page.evaluate(walkLesson, walk)));
        }
      }
      expect(faults).toEqual([]);
    });
  }
}
