// Solving, making and marking an exercise, as a student on a phone and a lecturer with only a keyboard do.

import { readFileSync } from 'node:fs';
import axe from 'axe-core';
import { expect, hustings, open, PHONE, ready, test } from './support/fixtures.js';
import { chooseFromMenu, switchLanguage, tabsOf } from './support/frame.js';
import { envelopeOf, linkTo } from './support/links.js';

test.use({ reducedMotion: 'reduce', permissions: ['clipboard-read', 'clipboard-write'] });

const at = (at_ms, action) => ({ at_ms, do: action });
const SET_UP = [at(0, { timeout: 1 }), at(700, { crash: 2 })];
const RUN = { algorithm: 'raft', nodes: 3, until_ms: 1000, actions: SET_UP };
const EXERCISE = {
  ...RUN,
  exercise: {
    task: { en: 'Make S3 the <b>leader</b> of term 2.', 'zh-CN': '让 S3 成为任期 2 的领导者。' },
    hint: 'Who stands first?',
    goal: { leaders: [3], nodes: { 3: { term: 2 } } },
    allow: ['crash', 'timeout'],
    most_actions: 1,
  },
};
const NOT_YET = 'S3 is a follower in term 1, and should lead term 2.';

const answered = (...added) => ({ ...EXERCISE, actions: [...SET_UP, ...added] });
const address = (scenario) => `./${linkTo({ scenario: { ...scenario, revision: 2 } })}`;
const named = (within, name) => within.getByRole('button', { name, exact: true });
const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());
const seek = (page, ms) => page.evaluate((to) => window.hustings.seek(to), ms);

async function audit(page, within) {
  await page.evaluate(axe.source);
  const found = await page.evaluate(async (context) => {
    const { violations } = await window.axe.run(context, { resultTypes: ['violations'] });
    return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
  }, within);
  expect(found).toEqual([]);
}

/** Presses Tab until a control has the focus, and then a key. */
async function byKeys(page, control, key = 'Enter') {
  await control.waitFor();
  const hasFocus = () => control.evaluate((it) => it === document.activeElement);
  for (let presses = 0; !(await hasFocus()); presses++) {
    expect(presses, 'Tab reaches it').toBeLessThan(60);
    await page.keyboard.press('Tab');
  }
  await page.keyboard.press(key);
}

test('on a phone, an exercise offers only what it allows, says why not yet, and keeps the work', async ({
  newVisitor,
}) => {
  const page = await newVisitor({
    ...PHONE,
    reducedMotion: 'reduce',
    permissions: ['clipboard-read', 'clipboard-write'],
  });
  await open(page, address(EXERCISE));
  const [bar, card] = [page.locator('#exercise'), page.locator('#inspector')];
  await expect(bar).toContainText('Make S3 the <b>leader</b> of term 2.');
  await expect(bar).toContainText(NOT_YET);
  await expect(bar).toContainText('Actions used: 0 of 1');
  await expect(page.locator('#exercise-hint')).toBeHidden();
  await named(bar, 'Hint').tap();
  await expect(page.locator('#exercise-hint')).toHaveText('Who stands first?');
  await audit(page, '#exercise');
  await expect(page.locator('#try')).toBeHidden();

  await seek(page, 400);
  await page.locator('#stage [data-node="3"]').tap();
  await expect(card.locator('button:visible')).toHaveText(['', 'Crash', 'Time out']);
  await named(card, 'Crash').tap();
  await expect(bar).toContainText('S3 is down in term 1');
  await page.locator('#stage [data-node="2"]').tap();
  await named(card, 'Time out').tap();
  await expect(card).toContainText('allows only 1 action');
  await named(card, 'Close the inspector').tap();
  await named(bar, 'Start again').tap();
  await expect(bar).toContainText(NOT_YET);

  await seek(page, 400);
  await page.locator('#stage [data-node="3"]').tap();
  await named(card, 'Time out').tap();
  await expect(bar).toContainText('Solved.');
  await page.reload();
  await ready(page);
  await expect(bar).toContainText('Solved.');
  await named(bar, 'Copy my answer').tap();
  await expect(page.locator('#notices')).toContainText('copied');
  const answer = await clipboard(page);
  expect(envelopeOf(answer).scenario.actions).toEqual([...SET_UP, at(400, { timeout: 3 })]);
  const [row] = JSON.parse(hustings(['grade', '-', answer, '--json'], JSON.stringify(EXERCISE)));
  expect(row).toMatchObject({ solved: true, actions: 1 });

  await seek(page, 9000);
  expect(await page.evaluate(() => window.hustings.report().time_ms)).toBe(1000);
  expect(await tabsOf(page)).toEqual(['rules', 'events', 'diagram']);
  await expect(page.getByRole('switch')).toHaveCount(0);
  await named(bar, 'Leave the exercise').tap();
  await expect(bar).toBeHidden();
  expect(await tabsOf(page)).toContain('settings');
  await page.goBack();
  await switchLanguage(page);
  await expect(bar).toContainText('让 S3 成为任期 2 的领导者。');
  await expect(bar).toContainText('已达成目标');
});

test('by keyboard alone, an exercise is made of a run, and then solved', async ({ page }) => {
  const run = { ...RUN, title: 'Time S3 out', actions: [SET_UP[0], at(200, { timeout: 3 })] };
  await open(page, address(run));
  await page.keyboard.press('s');
  await byKeys(page, named(page, 'Make an exercise…'));
  const dialog = page.getByRole('dialog');
  const tick = (name) => byKeys(page, dialog.getByRole('checkbox', { name }), 'Space');
  await expect(dialog).toContainText('Tick at least one fact');
  await page.keyboard.type('Put S3 in charge.');
  await tick('S1 is made to time out');
  await tick('No promise is broken');
  await expect(dialog).toContainText('Doing nothing solves it too');
  await expect(named(dialog, 'Copy the link')).toBeHidden();

  // Closing it loses nothing.
  await page.keyboard.press('Escape');
  await page.keyboard.press('s');
  await byKeys(page, named(page, 'Make an exercise…'));
  await tick('S3 leads');
  await expect(dialog).toContainText('Your solution solves it.');
  await expect(dialog).toContainText('Doing nothing does not: S3 is a follower');
  await audit(page, 'dialog');
  await byKeys(page, named(dialog, 'Copy the link'));
  await expect(dialog).toContainText('copied');
  const { scenario, digest } = envelopeOf(await clipboard(page));
  expect([scenario.actions, scenario.title, digest]).toEqual([[SET_UP[0]], undefined, undefined]);
  expect(scenario.exercise).toEqual({
    task: 'Put S3 in charge.',
    goal: { leaders: [3], violations: [] },
    allow: ['timeout'],
    most_actions: 1,
  });

  await page.keyboard.press('Shift+Tab');
  await page.keyboard.press('Enter');
  const bar = page.locator('#exercise');
  await expect(bar).toContainText('Not yet.');
  for (const key of ['t', 'PageUp', 'PageUp', 'PageUp', 'n', 'End', 'Enter'])
    await page.keyboard.press(key);
  await byKeys(page, named(page.locator('#inspector'), 'Time out'));
  await expect(bar).toContainText('Solved.');
});

test('by hand, only the allowed steps are listed', async ({ page }) => {
  const exercise = { task: 'Elect S2.', goal: { leaders: [2] }, allow: ['deliver'], from_ms: 1 };
  const actions = [at(1, { expire: 2 })];
  await open(
    page,
    address({ algorithm: 'raft', nodes: 3, network: { manual: true }, actions, exercise }),
  );
  const list = page.locator('#waiting');
  await expect(page.locator('#exercise')).toContainText('Not yet. S2 is a candidate in term 1');
  await expect(list.getByRole('button', { name: /^Drop|end it now/ })).toHaveCount(0);
  await list.getByRole('button', { name: /^Deliver S2 → S3/ }).click();
  await list.getByRole('button', { name: /^Deliver S3 → S2/ }).click();
  await expect(page.locator('#exercise')).toContainText('Solved.');
});

test('the page marks a pile as the command does, replays a row, and saves the table', async ({
  page,
}, info) => {
  await open(page, address(EXERCISE));
  const right = linkTo({ scenario: answered(at(400, { timeout: 3 })) });
  const cheat = linkTo({ scenario: { ...EXERCISE, actions: [], initial: { 1: { down: true } } } });
  const rows = [
    ['Name', 'Link'],
    ['José', right],
    ['=<img src=x>', cheat],
    ['Cy', right.slice(0, 60)],
  ];
  const buffer = Buffer.from(rows.map((row) => row.join(';')).join('\r\n'), 'latin1');
  await chooseFromMenu(page, 'Mark answers…');
  const dialog = page.getByRole('dialog');
  const chooser = page.waitForEvent('filechooser');
  await named(dialog, 'Choose files').click();
  await (await chooser).setFiles({ name: '-', mimeType: 'text/csv', buffer });
  await expect(dialog).toContainText('Solved: 1 of 3');
  await expect(dialog.locator('tbody bdi')).toHaveText(['José', '=<img src=x>', 'Cy']);
  await audit(page, 'dialog');

  const download = page.waitForEvent('download');
  await named(dialog, 'Save as CSV').click();
  await (await download).saveAs(info.outputPath('marks.csv'));
  const printed = hustings(['grade', linkTo({ scenario: EXERCISE }), '-', '--csv'], buffer);
  expect(readFileSync(info.outputPath('marks.csv'), 'utf8')).toBe(
    `\ufeff${printed.replaceAll('\n', '\r\n')}`,
  );

  await named(dialog, 'Replay: José').click();
  await expect(page.locator('#exercise')).toContainText('Solved.');
  await named(page, 'Back to the marks').click();
  await dialog.getByRole('textbox').fill(`Di ${right}\nEd ${cheat}`);
  await named(dialog, 'Mark these links').click();
  await expect(dialog).toContainText('Solved: 2 of 5');
});
