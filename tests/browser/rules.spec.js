// The cards of rules. crates/core/tests/suite/rules.rs holds their lines to the models.

import { expect, open, PHONE, test } from './support/fixtures.js';
import { algorithmsOf, openTab, switchLanguage } from './support/frame.js';
import { load, press, report, seek } from './support/playground.js';

/** S1 has an empty log and stands at once. */
const STALE_CANDIDATE = {
  algorithm: 'raft',
  nodes: 2,
  network: { latency_ms: 10 },
  initial: { 1: { term: 2 }, 2: { log: [1, 2] } },
  actions: [{ at_ms: 5, do: { timeout: 1 } }],
};

const card = (page) => page.locator('#panel-rules .rule-card');
const lit = (page) => card(page).locator('[aria-current=true]');
const wholly = { ratio: 0.99 };

test.use({ reducedMotion: 'reduce' });

test('a card loads on demand, and follows the algorithm, its options and the language', async ({
  page,
}) => {
  const fetched = [];
  page.on('request', (request) => fetched.push(request.url()));
  await open(page);
  expect(fetched.filter((url) => url.includes('rules'))).toEqual([]);

  await openTab(page, 'rules');
  await expect(card(page)).toContainText('election timer (150–300 ms)');
  await expect(card(page)).not.toContainText('PreVote');
  await load(page, { algorithm: 'raft', options: { pre_vote: true, election_timeout_ms: 400 } });
  await expect(card(page).getByRole('heading', { name: 'PreVote' })).toBeVisible();
  await expect(card(page)).toContainText('election timer (400 ms) runs out, first ask');

  // A script has its code in place of a card.
  for (const algorithm of (await algorithmsOf(page)).filter((name) => name !== 'script')) {
    await load(page, { algorithm });
    await expect(card(page).locator('li').nth(5)).toBeAttached();
    await expect(card(page)).not.toContainText(/[{}]|undefined/);
  }
  await load(page, { algorithm: 'raft' });
  await expect(card(page).locator('[data-rule=persist-vote]')).toBeAttached();
  for (const tab of ['settings', 'hunt']) {
    await openTab(page, tab);
    await expect(page.locator(`#panel-${tab}`)).not.toContainText('Remember the vote');
  }
  await openTab(page, 'rules');
  await switchLanguage(page);
  await expect(card(page)).toContainText('选举定时器（150–300 毫秒）');
});

test('each sentence leads to its line, which lights up in view, and a broken rule is marked', async ({
  newVisitor,
}) => {
  const page = await newVisitor({ ...PHONE, reducedMotion: 'reduce' });
  const line = card(page).locator('[data-rule=vote-log-check]');
  await open(page);
  await load(page, STALE_CANDIDATE, 15);
  await press(page, 'Which rule?');
  await expect(line).toHaveAttribute('aria-current', 'true');
  await expect(line).toBeInViewport(wholly);
  await expect(page.locator('.breach:visible')).toHaveCount(0);

  await seek(page, 5);
  await expect(lit(page)).toHaveText(/enter the next term, vote for yourself/);
  await expect(lit(page)).toBeInViewport(wholly);

  await line.getByRole('switch').uncheck();
  await seek(page, 15);
  await expect(page.locator('#breach')).toContainText('“Vote only for a fresh log” would have');
  await expect(line.locator('.breach')).toBeInViewport();

  await seek(page, 60);
  await expect(page.locator('#breach')).toBeHidden();
  await openTab(page, 'events');
  const marked = page.locator('#panel-events [data-breaks=vote-log-check]');
  await expect(marked).toContainText('would have decided otherwise');
  await marked.getByRole('button', { name: 'Show the rule' }).click();
  await expect(line.locator('.breach')).toBeInViewport();
  expect((await report(page)).time_ms).toBe(15);

  // In playback the card keeps to the sentence that is up.
  await load(page, { algorithm: 'raft', actions: [{ at_ms: 1, do: { timeout: 1 } }] });
  await page.evaluate(() => window.hustings.play());
  const won = lit(page).filter({ hasText: 'become the leader' });
  await expect(won).toBeInViewport(wholly);
});

test('an algorithm with no card still has its switches', async ({ page }) => {
  await page.route('**/rules/index.json', (route) => route.fulfill({ json: [] }));
  await open(page);
  await load(page, STALE_CANDIDATE);
  await openTab(page, 'rules');
  await expect(card(page)).toContainText('has no card');
  await card(page).getByRole('switch', { name: 'Vote only for a fresh log' }).uncheck();
  await seek(page, 15);
  await expect(lit(page)).toContainText('would have decided this step otherwise');
});

test('a side of a comparison has its own card', async ({ page }) => {
  await open(page);
  await page.locator('#view-buttons [data-view="compare"]').click();
  const side = page.locator('.side', { has: page.locator('option[value=raft]:checked') }).first();
  await side.getByRole('button', { name: 'Settings' }).click();
  await page.getByRole('switch', { name: 'Remember the vote' }).uncheck();
  await expect(side).toContainText('Rule off: Remember the vote');
});
