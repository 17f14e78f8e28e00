// The editor of a starting state, by touch and by keyboard.

import axe from 'axe-core';
import { expect, hustings, open, PHONE, test } from './support/fixtures.js';
import { openMore, switchLanguage } from './support/frame.js';
import { envelopeOf } from './support/links.js';
import { overflow } from './support/window.js';

test.use({ reducedMotion: 'reduce' });

const linkOf = (page) => page.evaluate(() => window.hustings.link());
const initialOf = async (page) => envelopeOf(await linkOf(page)).scenario.initial;

async function openEditor(page, scenario) {
  await open(page);
  await page.evaluate((it) => window.hustings.load(it), scenario);
  await (await openMore(page)).getByRole('button', { name: 'Starting state…' }).click();
  const dialog = page.getByRole('dialog', { name: 'Starting state' });
  await expect(dialog).toBeVisible();
  return dialog;
}

test('Raft’s logs are typed in, remarked on, undone and shared', async ({ page }) => {
  const dialog = await openEditor(page, { algorithm: 'raft', nodes: 3 });
  const remark = dialog.getByRole('status');
  const press = async (keys) => {
    for (const key of keys.split(' ')) await page.keyboard.press(key);
  };
  await press('End 1 2 1');
  await expect(remark).toContainText('entry 3 of term 1 follows one of term 2');
  await press('Backspace');
  await expect(remark).toContainText('true only of S1');
  await press('Home Tab Enter');
  await expect(remark).toBeEmpty();
  await press('Shift+Tab End ArrowLeft Tab Tab Tab Tab Enter');
  await expect(remark).toContainText('S1 has committed entry 2');
  expect(await initialOf(page)).toEqual({ 1: { log: [1, 2], commit: 2, leader: true } });
  await press('Control+z');
  await expect(remark).toBeEmpty();
  await press('Control+Shift+z Escape');

  await expect(page.locator('.remark:visible')).toContainText('a majority must hold it');
  const link = await linkOf(page);
  const report = JSON.parse(hustings(['run', link, '--json']));
  expect([report.leaders, report.nodes[0].commit]).toEqual([[1], 2]);
  await switchLanguage(page);
  await expect(page.locator('.remark:visible')).toContainText('多数派必须有这个条目');
  await press('Escape Control+z');
  await expect(page.locator('.remark:visible')).toHaveCount(0);
});

test('Multi-Paxos’s slots are filled by touch on a narrow phone', async ({ newVisitor }) => {
  const page = await newVisitor({ ...PHONE, viewport: { width: 320, height: 640 } });
  await page.addInitScript(axe.source);
  const dialog = await openEditor(page, { algorithm: 'multi-paxos', nodes: 3 });
  const tap = (name) => dialog.getByRole('button', { name, exact: true }).tap();
  await tap('S1 · slot 2 · Add');
  await tap('Higher');
  await tap('S2 · slot 2 · Add');
  await dialog.getByLabel('Value').fill('<b>');
  await page.keyboard.press('Enter');
  await expect(dialog.getByRole('status')).toContainText(
    'S1 has accepted “B” and S2 has accepted “<b>”',
  );
  const found = await page.evaluate(async () => (await window.axe.run('dialog')).violations);
  expect(found.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
  expect((await overflow(page)).x).toBe(0);

  await tap('Remove');
  expect(await initialOf(page)).toEqual({ 1: { accepted: [null, { ballot: '2.1', value: 'B' }] } });
  await tap('Clear all');
  expect(await initialOf(page)).toBeUndefined();
  await tap('Done');
  await expect(dialog).toHaveCount(0);
});
