import AxeBuilder from '@axe-core/playwright';
import { expect, hustings, open, test } from './support/fixtures.js';
import { openTab } from './support/frame.js';
import { link } from './support/links.js';
import { load, press, report } from './support/playground.js';

const panel = (page) => page.locator('#panel-hunt');
const status = (page) => panel(page).getByRole('status');
const field = (page, name) => panel(page).getByLabel(name, { exact: true });
const show = (input, text) => JSON.parse(hustings(['show', input], text));
const explore = (scenario, ...flags) =>
  JSON.parse(hustings(['explore', '-', '--json', ...flags], JSON.stringify(scenario)));

async function openHunt(page, scenario) {
  await open(page);
  await load(page, scenario);
  await openTab(page, 'hunt');
}

test('every order finds what the command finds, and opens it by hand', async ({ page }) => {
  const scenario = { algorithm: 'raft', broken: ['persist-vote'] };
  const native = explore({ ...scenario, nodes: 3 });
  await openHunt(page, scenario);
  await press(page, 'Try every order');
  await expect(status(page)).toContainText(`nodes set to 3: ${native.verdict}`);
  expect(show(await link(page))).toEqual(show('-', JSON.stringify(native.scenario)));
  await expect(page.locator('#waiting')).toBeVisible();
  await panel(page).locator('mark').last().click();
  expect((await report(page)).violations).toEqual([native.violation]);
  await expect(panel(page).locator('time').first()).toHaveText('step 1');
  await expect(page.locator('#checks')).toContainText(`Go to step ${native.steps}`);

  await press(page, 'Restore the rule and replay');
  await panel(page).getByText('Bounds for every order').click();
  await expect(field(page, 'Crashes')).toHaveValue('1');
  await field(page, 'Timeouts').fill('-1');
  await press(page, 'Try every order');
  await expect(field(page, 'Timeouts')).toBeFocused();
  await field(page, 'Timeouts').fill('1');
  await press(page, 'Try every order');
  const sound = explore({ algorithm: 'raft', nodes: 3 }, '--timeouts', '1', '--crashes', '1');
  await expect(status(page)).toHaveText(sound.verdict);
  expect((await new AxeBuilder({ page }).include('#panel-hunt').analyze()).violations).toEqual([]);

  await field(page, 'Timeouts').fill('9');
  await press(page, 'Try every order');
  await expect(panel(page).getByText(/^States: \d+,\d+/)).toBeVisible();
  await press(page, 'Cancel');
  await expect(status(page)).toContainText(/was stopped. No order of up to \d+ steps/);

  await load(page, { algorithm: 'bully' });
  await openTab(page, 'hunt');
  await press(page, 'Try every order');
  await expect(status(page)).toContainText('cannot judge bully');
});

test('a script is searched in the worker', async ({ page }) => {
  const script = `export default { name: 'Eager', onMessage() {},
    onStart(node) { node.setTimer('go', [100, 200]); },
    onTimer(node) { node.become('leader', { term: 1 }); } };`;
  await openHunt(page, { algorithm: 'script', nodes: 3, script });
  await press(page, 'Try every order');
  await expect(status(page)).toContainText('A promise breaks in 2 steps.');
});
