import { readFileSync } from 'node:fs';
import { expect, open, PHONE, test } from './support/fixtures.js';
import { actOnAll, chooseFromMenu, openTab, openView, switchLanguage } from './support/frame.js';
import { GALLERY, LESSONS, sidesOf } from './support/lessons.js';
import { link, linkTo } from './support/links.js';
import { actOnNode, load, node, press, report, seek } from './support/playground.js';

const FIRST = './?lesson=raft/first-election';
const { captions: STEPS } = LESSONS.find(({ id }) => FIRST.endsWith(id)).scenario;

const caption = (page) => page.locator('#caption');
const expectStep = (page, step, language = 'en') =>
  expect(caption(page)).toHaveText(STEPS[step].text[language]);

/** Runs in the page, which is far quicker than a round trip for each step. Gives what it read at each. */
async function walk({ id, title, sides }) {
  const find = (selector) => document.querySelector(selector);
  async function until(holds) {
    const deadline = performance.now() + 15_000;
    while (!holds()) {
      if (performance.now() > deadline) throw new Error(`${id} is stuck at ${holds}`);
      await new Promise((resolve) => setTimeout(resolve));
    }
  }
  const current = () => [...find('.dots').children].findIndex((dot) => dot.ariaCurrent === 'step');
  const pressKey = (key) =>
    document.body.dispatchEvent(
      new KeyboardEvent('keydown', { key, bubbles: true, cancelable: true }),
    );
  const working = () => find('#caption').dataset.kind !== 'given';

  const card = `.gallery a[href="?lesson=${id}"]`;
  find('#view-buttons button').click();
  await until(() => find(card));
  find(card).click();
  await until(() => find('#lesson-title')?.textContent === title && !find('#figure').hidden);
  const seen = [];
  for (const [side, steps] of sides.entries()) {
    if (side > 0) {
      find('.sides :last-child').click();
      await until(() => find('.sides :last-child').ariaPressed === 'true');
    }
    const read = async () => {
      await until(() => !working());
      seen.push([find('#caption').textContent, window.hustings.report().time_ms]);
    };
    await until(() => current() === 0);
    await read();
    for (const key of ['PageDown', 'PageUp']) {
      for (let step = 1; step < steps; step++) {
        pressKey(key);
        await read();
      }
    }
  }
  return seen;
}

for (const language of ['en', 'zh-CN']) {
  test(`every lesson goes to its end and back, in ${language}`, async ({ page }) => {
    test.slow();
    await page.emulateMedia({ reducedMotion: 'reduce' });
    await open(page, `./?lang=${language}`);
    for (const lesson of LESSONS) {
      const sides = sidesOf(lesson);
      const expected = sides
        .flatMap((captions) => [...captions, ...captions.toReversed().slice(1)])
        .map(({ text, at_ms }) => [text[language], at_ms]);
      const seen = await page.evaluate(walk, {
        id: lesson.id,
        title: lesson.title[language],
        sides: sides.map(({ length }) => length),
      });
      expect(
        seen.map(([text]) => text),
        lesson.id,
      ).toEqual(expected.map(([text]) => text));
      // A pool may finish before its last caption is due.
      if (lesson.scenario.algorithm !== 'work-stealing') expect(seen, lesson.id).toEqual(expected);
    }
  });
}

test('a newcomer finds the first lesson, predicts, takes over and returns', async ({ page }) => {
  await open(page);
  await openView(page, 'lessons');
  await page.locator('.gallery a[href*="first-election"]').first().click();
  await expectStep(page, 0);
  await expect(page.locator('#announcer')).toHaveText(STEPS[0].text.en);
  await press(page, 'Next');
  await expectStep(page, 1);
  const { choices, answer } = STEPS[1];
  await press(page, choices[answer % choices.length].en);
  await expect(page.locator('.verdict')).toHaveText(
    `Not quite. The answer: ${choices[answer - 1].en}`,
  );
  await press(page, 'Show me');
  await expectStep(page, 2);
  const [lit] = STEPS[2].highlight;
  await expect(node(page, lit)).toHaveAttribute('aria-pressed', 'true');
  const { digest } = await report(page);

  await actOnNode(page, lit, 'Crash');
  await expect(page.getByText('You have taken over.')).toBeVisible();
  await expect(caption(page)).not.toHaveText(STEPS[2].text.en);
  await page.reload();
  await press(page, 'Return to the lesson');
  await expectStep(page, 2);
  await actOnNode(page, lit, 'Crash');
  await seek(page, 500);
  await press(page, 'Return to the lesson');
  await expectStep(page, 2);
  expect((await report(page)).digest).toBe(digest);

  await switchLanguage(page);
  await expectStep(page, 2, 'zh-CN');
  await page.keyboard.press('ArrowLeft');
  await expectStep(page, 1, 'zh-CN');
  await press(page, choices[answer - 1]['zh-CN']);
});

test('no published short link has lost its lesson', () => {
  const published = readFileSync('tests/lesson-links.txt', 'utf8').trim().split(/\s+/);
  expect(GALLERY.map(({ id }) => id)).toEqual(expect.arrayContaining(published));
});

test('a short link opens a lesson, and an unknown one says so', async ({ page }) => {
  await open(page, FIRST);
  await expectStep(page, 0);
  await press(page, `Step ${STEPS.length} of ${STEPS.length}`);
  await page.reload();
  await expect(page.locator('#lesson-title')).toHaveText('The first election');
  await page.getByRole('button', { name: /Leave the lesson/ }).click();
  await expect(page.locator('#lesson')).toBeHidden();
  await open(page, './?lesson=../locales/en');
  await expect(page.getByRole('alert')).toContainText('There is no lesson called');
});

test('playing passes a violation, and meets each caption of an instant', async ({ page }) => {
  await open(page);
  await page.getByRole('combobox', { name: 'Speed' }).selectOption('10');
  await load(page, {
    algorithm: 'bully',
    actions: [
      {
        at_ms: 300,
        do: {
          partition: [
            [1, 2],
            [3, 4, 5],
          ],
        },
      },
    ],
    captions: [
      { at_ms: 300, text: 'One' },
      { at_ms: 300, text: 'Two' },
      { at_ms: 3000, text: 'Three' },
    ],
  });
  for (const text of ['One', 'Two', 'Three']) {
    await press(page, 'Play');
    await expect(caption(page)).toHaveText(text);
  }
  const { violations, time_ms } = await report(page);
  expect(violations).not.toEqual([]);
  expect(time_ms).toBe(3000);
});

test('anyone can caption a run and share it as a lesson', async ({ page, newVisitor }) => {
  const markup = '<img src=x> Who leads?';
  await open(page);
  await load(page, { algorithm: 'raft' });
  await chooseFromMenu(page, 'Add captions to this run');
  const add = async (ms, text) => {
    await seek(page, ms);
    await page.getByRole('textbox', { name: 'Caption', exact: true }).fill(text);
    await page.getByRole('button', { name: /^Add at/ }).click();
  };
  await add(400, 'A draft');
  await add(200, 'A mistake');
  await page.getByText('Highlight, tab and question').click();
  await page.getByLabel('Nodes to highlight').fill('9');
  await page.getByLabel('Choices for a prediction').fill('Nobody\nSomebody');
  await page.getByLabel('Number of the right choice').fill('2');
  await add(0, markup);
  await expect(page.locator('.caption-form .error')).toContainText('9');
  await page.getByLabel('Nodes to highlight').fill('2');
  await add(0, markup);

  const rows = page.locator('.caption-list li');
  await rows.nth(1).getByRole('button', { name: 'Delete the caption' }).click();
  await rows.nth(1).getByRole('button', { name: 'Edit' }).click();
  await page.getByRole('textbox', { name: 'Caption', exact: true }).fill('The end');
  await press(page, 'Save the caption');
  await expect(rows.locator('p')).toHaveText([markup, 'The end']);
  await press(page, 'Back to the start');

  const reader = await newVisitor({ reducedMotion: 'reduce', locale: 'en' });
  await open(reader, await page.evaluate(() => window.hustings.link()));
  await expect(caption(reader)).toHaveText(markup);
  await expect(node(reader, 2)).toHaveAttribute('aria-pressed', 'true');
  await press(reader, 'Somebody');
  await expect(reader.locator('.verdict')).toContainText('Right.');
  await actOnNode(reader, 1, 'Crash');
  await press(reader, 'Return to the lesson');
  await reader.keyboard.press('PageDown');
  await expect(caption(reader)).toHaveText('The end');
});

const OWN = {
  algorithm: 'raft',
  network: { latency_ms: 10 },
  captions: [
    { at_ms: 100, text: 'One' },
    { at_ms: 400, text: 'Two' },
    { at_ms: 800, text: 'Three' },
  ],
};
const FIGURE_8 = LESSONS.find(({ id }) => id === 'raft/figure-8');
const takenOver = (page) => page.getByText('You have taken over.');

async function openCaptionsTab(page) {
  await chooseFromMenu(page, 'Add captions to this run');
}

for (const [whose, address, texts] of [
  ["a lecturer's", `./${linkTo({ scenario: OWN })}`, OWN.captions.map(({ text }) => text)],
  ["the gallery's", FIRST, STEPS.map(({ text }) => text.en)],
]) {
  test(`taking over ${whose} lesson survives Reload, Back and Share`, async ({
    page,
    newVisitor,
  }) => {
    await page.emulateMedia({ reducedMotion: 'reduce' });
    await open(page, address);
    await expect(caption(page)).toHaveText(texts[0]);
    await press(page, 'Next');
    await actOnNode(page, 1, 'Crash');
    await actOnAll(page, 'One more');
    const own = await report(page);
    await page.reload();
    await expect(takenOver(page)).toBeVisible();
    await openView(page, 'lessons');
    await page.goBack();
    await expect(takenOver(page)).toBeVisible();

    const friend = await newVisitor({ reducedMotion: 'reduce', locale: 'en' });
    await open(friend, await link(page));
    for (const reader of [friend, page]) {
      expect(await report(reader)).toEqual(own);
      await press(reader, 'Return to the lesson');
      await expect(caption(reader)).toHaveText(texts[1]);
      await reader.locator('.dots :last-child').click();
      await expect(caption(reader)).toHaveText(texts.at(-1));
      expect((await report(reader)).nodes.map(({ role }) => role)).not.toContain('down');
      await expect(reader.locator('.lesson-copy')).toBeHidden();
    }
    await page.goBack();
    await expect(takenOver(page)).toBeVisible();
    expect(await report(page)).toEqual(own);
  });
}

test("an author's captions stay through their own changes", async ({ page }) => {
  await open(page);
  await load(page, OWN, 200);
  await openCaptionsTab(page);
  await actOnNode(page, 1, 'Crash');
  await expect(page.locator('.caption-list p')).toHaveText(['One', 'Two', 'Three']);
  await expect(takenOver(page)).toBeHidden();

  await openTab(page, 'events');
  await actOnNode(page, 2, 'Crash');
  await expect(takenOver(page)).toBeVisible();
  await openTab(page, 'captions');
  await press(page, 'Use them for this run');
  await press(page, 'Step 3 of 3');
  await expect(caption(page)).toHaveText('Three');
  expect((await report(page)).nodes.filter(({ role }) => role === 'down')).toHaveLength(2);
});

test('a saved link keeps its own captions when the gallery has changed', async ({ page }) => {
  const { id, scenario } = FIGURE_8;
  const captions = scenario.captions.with(0, { at_ms: 0, text: 'As it once was' });
  for (const lesson of [
    { id, side: 1 },
    { id, switched: false },
  ]) {
    await page.goto('about:blank');
    await open(page, `./${linkTo({ scenario: { ...scenario, seed: 9, captions }, lesson })}`);
    await expect(caption(page)).toHaveText('As it once was');
    await expect(page.locator('#lesson-title')).toHaveText(FIGURE_8.title.en);
    await press(page, "Open the gallery's");
    await expect(caption(page)).toHaveText(scenario.captions[0].text.en);
    await expect(page.locator('.lesson-copy')).toBeHidden();
  }
});

test("the first release's link to a lesson that was taken over still leads back", async ({
  page,
}) => {
  const at_ms = STEPS[2].at_ms + 1;
  const actions = [{ at_ms, do: { crash: 1 } }];
  for (const [captions, step] of [
    [STEPS.slice(0, 3), 2],
    [undefined, 0],
  ]) {
    const scenario = { algorithm: 'raft', actions, captions };
    const lesson = { id: 'raft/first-election', switched: false };
    await page.goto('about:blank');
    await open(page, `./${linkTo({ scenario, at_ms, lesson })}`);
    await press(page, 'Return to the lesson');
    await expectStep(page, step);
  }
});

test('a short link keeps the side and the language, and Back leads to the gallery', async ({
  page,
  context,
  newVisitor,
}) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await open(page, './?lang=zh-CN');
  await page.locator('#view-buttons button').first().click();
  await page.locator(`.gallery a[href="?lesson=${FIGURE_8.id}"]`).click();
  await expect(caption(page)).toHaveText(FIGURE_8.scenario.captions[0].text['zh-CN']);
  await page.goBack();
  await expect(page.locator('.gallery')).toBeVisible();
  await page.goForward();

  const second = FIGURE_8.switch.patch.captions[0].text['zh-CN'];
  await page.locator('.sides :last-child').click();
  await expect(caption(page)).toHaveText(second);
  await press(page, '分享');
  await page.getByRole('button', { name: /短链接/ }).click();
  const copied = () => page.evaluate(() => navigator.clipboard.readText());
  await expect.poll(copied).toMatch(/\?lesson=raft\/figure-8&side=2&lang=zh-CN$/);
  const reader = await newVisitor({ locale: 'en' });
  await open(reader, await copied());
  await expect(caption(reader)).toHaveText(second);
});

test('a last caption that asks leads to its answer, which the diagram hides till then', async ({
  page,
}) => {
  const question = { at_ms: 20, text: 'Who?', choices: ['Nobody', 'Somebody'], answer: 2 };
  await page.emulateMedia({ reducedMotion: 'reduce' });
  await open(page, `./${linkTo({ scenario: { ...OWN, until_ms: 600, captions: [question] } })}`);
  await expect(caption(page)).toHaveText('Who?');
  await openTab(page, 'diagram');
  const pane = page.locator('.diagram-pane');
  await expect(pane.locator('canvas')).toHaveAttribute('width', /\d/);
  const { x, y, width, height } = await pane.boundingBox();
  const playhead = (await page.locator('.diagram-future').boundingBox()).y;
  const clip = { x: x + 2, y: playhead + 30, width: width - 4, height: y + height - playhead - 32 };
  const darkest = await page.evaluate(
    async (base64) => {
      const image = await createImageBitmap(new Blob([Uint8Array.fromBase64(base64)]));
      const context = new OffscreenCanvas(image.width, image.height).getContext('2d');
      context.drawImage(image, 0, 0);
      const { data } = context.getImageData(0, 0, image.width, image.height);
      return data.reduce((least, value) => Math.min(least, value));
    },
    (await page.screenshot({ clip })).toString('base64'),
  );
  // Bare paper, but for the veil's dithering.
  expect(darkest).toBeGreaterThan(240);

  await press(page, 'Show me');
  await expect(caption(page)).toHaveText('The answer: Somebody');
  expect((await report(page)).time_ms).toBe(600);
  await expect(page.locator('#playground')).not.toHaveClass(/asking/);
});

test('captions written between the events of one instant show at those very states', async ({
  page,
  newVisitor,
}) => {
  const times = () => page.evaluate(() => window.hustings.report().time_ms);
  const state = (reader) =>
    reader.locator('#stage [data-node]').evaluateAll((all) => all.map((it) => it.ariaLabel));
  await open(page);
  await load(page, { ...OWN, captions: undefined });
  await openCaptionsTab(page);
  // The candidate's requests all arrive at one instant.
  await press(page, 'Next event');
  await press(page, 'Next event');
  const instant = await times();
  const written = [];
  for (const text of ['First', 'Second', 'Third']) {
    await page.getByRole('textbox', { name: 'Caption', exact: true }).fill(text);
    await page.getByRole('button', { name: /^Add at/ }).click();
    await expect(caption(page)).toHaveText(text);
    expect(await times()).toBe(instant);
    written.push([text, await state(page)]);
    await press(page, 'Next event');
  }
  expect(new Set(written.map(([, nodes]) => nodes.join())).size).toBe(3);

  await seek(page, 0);
  const reader = await newVisitor({ locale: 'en' });
  await open(reader, await link(page));
  for (const [text, nodes] of written) {
    await press(reader, 'Next');
    await expect(reader.locator('.dots [aria-current=step]')).toBeVisible();
    await expect(caption(reader)).toHaveText(text);
    expect(await state(reader)).toEqual(nodes);
  }
});

test('a choice that moves takes its translation and its rightness along', async ({ page }) => {
  const choices = [
    { en: 'One', 'zh-CN': '一' },
    { en: 'Two', 'zh-CN': '二' },
    { en: 'Three', 'zh-CN': '三' },
  ];
  await open(page);
  await load(page, { ...OWN, captions: [{ at_ms: 0, text: 'How many?', choices, answer: 1 }] });
  await openCaptionsTab(page);
  await press(page, 'Edit');
  await page.getByText('Highlight, tab and question').click();
  await page.getByLabel('Choices for a prediction').fill('Two\nOne\nFour');
  await expect(page.getByLabel('Number of the right choice')).toHaveValue('2');
  await press(page, 'Save the caption');
  await switchLanguage(page);
  await expect(page.locator('.prediction button')).toHaveText(['二', '一', 'Four']);
  await press(page, '一');
  await expect(page.locator('.prediction [data-verdict=right]')).toHaveText('一');
  await expect(page.locator('.prediction [data-verdict=wrong]')).toHaveCount(0);
});

test('on a phone, the logs that a caption talks about are beside it', async ({ newVisitor }) => {
  const phone = await newVisitor({ ...PHONE, locale: 'en' });
  await open(phone, './?lesson=raft/figure-8');
  await phone.locator('.dots :last-child').tap();
  await expect(phone.locator('#stage tbody tr')).toHaveCount(5);
  for (const part of ['#stage', '#caption', '.lesson-steps'])
    await expect(phone.locator(part).first()).toBeInViewport({ ratio: 1 });
});

test('on a phone, a pool keeps its cards, and its chart shows whole', async ({ newVisitor }) => {
  const phone = await newVisitor({ ...PHONE, locale: 'en', reducedMotion: 'reduce' });
  await open(phone, './?lesson=stealing/slow-queue');
  // The legend names the ends of the deques only when their cards are drawn.
  for (const step of [':first-child', ':last-child']) {
    await phone.locator(`.dots ${step}`).tap();
    await expect(phone.locator('#legend')).toContainText("The owner's next");
  }
  for (const part of ['#panel-gantt canvas', '#caption', '.lesson-steps'])
    await expect(phone.locator(part)).toBeInViewport({ ratio: 1 });
});

test("on a phone, votes show with ballot boxes, and all of Figure 7's logs at once", async ({
  newVisitor,
}) => {
  const phone = await newVisitor({ ...PHONE, locale: 'en', reducedMotion: 'reduce' });
  const columns = (key) =>
    phone.evaluate((key) => window.hustings.picture()?.columns.map((it) => it[key]) ?? [], key);
  await open(phone, './?lesson=zab/ballot-box');
  await phone.locator('.dots :nth-child(3)').tap();
  await expect
    .poll(() => columns('board'))
    .toEqual(expect.arrayContaining(['Votes', 'Ballot boxes']));
  await open(phone, './?lesson=raft/who-may-win');
  await expect.poll(() => columns('heading')).toEqual(expect.arrayContaining(['1', '12']));
});
