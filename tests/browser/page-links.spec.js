// Links, files and the editor: no way in or out loses the user's work.

import { readFile } from 'node:fs/promises';
import { expect, hustings, open, ready, test } from './support/fixtures.js';
import { chooseAlgorithm, chooseFromMenu } from './support/frame.js';
import { envelopeOf, link, linkTo } from './support/links.js';
import { actOnNode, load, press, report, scenario } from './support/playground.js';

const RAFT = { algorithm: 'raft', seed: 7 };
const digest = async (page) => (await report(page)).digest;

/** Leaves the page on a run that exists nowhere else. */
async function work(page) {
  await open(page);
  await load(page, RAFT, 900);
  await actOnNode(page, 2, 'Crash');
  return digest(page);
}

test('Reload, Back and another link in the same tab lose nothing', async ({ page }) => {
  await open(page);
  await load(page, { algorithm: 'bully', nodes: 3 }, 700);
  const [otherLink, other] = [await link(page), await digest(page)];
  const mine = await work(page);

  await page.reload();
  await ready(page);
  expect(await digest(page)).toBe(mine);

  await page.goto(otherLink);
  await expect.poll(() => digest(page)).toBe(other);
  await page.goBack();
  await expect.poll(() => digest(page)).toBe(mine);

  await chooseAlgorithm(page, 'bully');
  await page.goBack();
  await expect.poll(() => digest(page)).toBe(mine);
});

test('a damaged link says why, and leaves a working page', async ({ page, newVisitor }) => {
  const mine = await work(page);
  const whole = await link(page);
  const damaged = whole.slice(0, whole.indexOf('#') + 20);
  await page.goto(damaged);
  await expect(page.getByRole('alert')).toContainText(/could not be opened\. \w+/);
  expect(await digest(page)).toBe(mine);
  await page.reload();
  await ready(page);
  expect(await digest(page)).toBe(mine);

  const visitor = await newVisitor();
  await open(visitor, damaged);
  await expect(visitor.getByRole('alert')).toContainText('could not be opened');
  await expect.poll(async () => (await report(visitor)).time_ms).toBeGreaterThan(0);
});

test('a link whose replay differs says so', async ({ page }) => {
  await work(page);
  const { revision } = envelopeOf(await link(page)).scenario;
  const envelope = { scenario: { ...RAFT, revision }, at_ms: 900, digest: await digest(page) };
  await page.goto(`./${linkTo(envelope)}`);
  await expect(page.locator('.notice.warning')).toContainText(await digest(page));
  expect((await report(page)).time_ms).toBe(900);
});

test('a long run opens in slices, and then goes to its playhead', async ({ page }) => {
  await open(page);
  const envelope = { scenario: { ...RAFT, until_ms: 3_600_000 }, at_ms: 3_000_000 };
  const meanwhile = await page.evaluate((text) => {
    window.hustings.load(text);
    return document.getElementById('caption').textContent;
  }, linkTo(envelope));
  expect(meanwhile).toContain('Working out the run');
  await expect(page.locator('.clock')).toHaveText('50:00.000');
});

test('a long run is checked, shared and acted on only once it is worked out', async ({ page }) => {
  await open(page);
  const { scenario } = envelopeOf(await link(page));
  const long = { ...scenario, nodes: 32, until_ms: 900_000 };
  const meanwhile = await page.evaluate(
    (text) => {
      window.hustings.load(text);
      const warnings = document.querySelectorAll('.notice').length;
      document.querySelector('#try').click();
      document.querySelector('[popovertarget=share]').click();
      const words = (selector) => document.querySelector(selector).textContent;
      return [warnings, words('.notice.error'), words('.share-status')];
    },
    linkTo({ scenario: long, at_ms: 800_000, digest: '0' }),
  );
  expect(meanwhile).toEqual([
    0,
    expect.stringMatching(/being worked out/),
    expect.stringMatching(/Working out/),
  ]);

  await expect(page.locator('.notice.warning')).toContainText('differs');
  await expect(page.locator('#share-link')).toHaveValue(await link(page));
  const shared = envelopeOf(await link(page));
  expect([shared.at_ms, shared.scenario.actions]).toEqual([800_000, undefined]);
});

test('the editor applies a scenario, and keeps a refused one to be mended', async ({ page }) => {
  const mine = await work(page);
  await scenario(page);
  const editor = page.getByRole('textbox', { name: 'The scenario as JSON' });
  await editor.fill('{ "algorithm": "bully", "nodse": 3 }');
  await press(page, 'Apply');
  await expect(page.locator('.editor .error')).toContainText(/nodse.*nodes/);
  await expect(editor).toHaveValue(/nodse/);
  expect(await digest(page)).toBe(mine);

  await editor.fill('{ "algorithm": "bully", "nodes": 3, "title": "<i>三个</i>" }');
  await editor.press('Control+Enter');
  await expect(page.locator('#title')).toHaveText('<i>三个</i>');
  expect((await report(page)).nodes).toHaveLength(3);
});

test('a saved scenario opens again, as UTF-16 too, by the menu or by dropping it', async ({
  page,
}) => {
  await work(page);
  const mine = await scenario(page);
  const saving = page.waitForEvent('download');
  await press(page, 'Save the scenario');
  const saved = await readFile(await (await saving).path(), 'utf8');

  await chooseAlgorithm(page, 'bully');
  const choosing = page.waitForEvent('filechooser');
  await press(page, 'Open a file…');
  await (await choosing).setFiles({
    name: 'run.json',
    mimeType: 'application/json',
    buffer: Buffer.from(`\ufeff${saved}`, 'utf16le'),
  });
  await expect.poll(() => scenario(page)).toEqual(mine);

  await chooseAlgorithm(page, 'bully');
  const bigEndian = [...Buffer.from(`\ufeff${saved}`, 'utf16le').swap16()];
  const dataTransfer = await page.evaluateHandle((bytes) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([new Uint8Array(bytes)], 'run.json'));
    return transfer;
  }, bigEndian);
  await page.dispatchEvent('#stage', 'drop', { dataTransfer });
  await expect.poll(() => scenario(page)).toEqual(mine);
});

test('a link pasted on the page opens', async ({ page, context }) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  const mine = await work(page);
  await page.evaluate(() => navigator.clipboard.writeText(window.hustings.link()));
  await chooseAlgorithm(page, 'bully');
  await page.keyboard.press('ControlOrMeta+V');
  await expect.poll(() => digest(page)).toBe(mine);
});

test('the page works with storage blocked', async ({ page }) => {
  await page.addInitScript(() => {
    Object.defineProperty(window, 'localStorage', {
      get() {
        throw new DOMException('Blocked', 'SecurityError');
      },
    });
  });
  await open(page);
  await chooseFromMenu(page, 'Switch between light and dark');
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark');
});

test.describe('when the simulator fails', () => {
  test.use({ allowedErrors: /.*/ });

  test('to load, the page says so and offers the link', async ({ page }) => {
    await page.route('**/*.wasm', (route) => route.abort());
    await page.goto('./#my-link');
    await expect(page.getByRole('alert')).toContainText('The simulator has failed');
    const saving = page.waitForEvent('download');
    await press(page, 'Save the scenario');
    expect(await readFile(await (await saving).path(), 'utf8')).toContain('#my-link');
  });

  test('in mid-run, the page says so and offers the scenario', async ({ page }) => {
    await work(page);
    await page.evaluate(() =>
      setTimeout(() => {
        throw new WebAssembly.RuntimeError('unreachable');
      }),
    );
    await expect(page.getByRole('alert')).toContainText('unreachable');
    const saving = page.waitForEvent('download');
    await press(page, 'Save the scenario');
    const saved = JSON.parse(await readFile(await (await saving).path(), 'utf8'));
    expect(saved.actions).toEqual([{ at_ms: 900, do: { crash: 2 } }]);
  });
});

test('a browser that refuses changes to the address for a while gets them later', async ({
  page,
}) => {
  await open(page);
  await page.evaluate(() => {
    const refuse = () => {
      throw new DOMException('Too many changes', 'SecurityError');
    };
    Object.assign(history, { pushState: refuse, replaceState: refuse });
    window.hustings.load({ algorithm: 'ring' });
    delete history.pushState;
    delete history.replaceState;
  });
  await expect.poll(() => JSON.parse(hustings(['show', page.url()])).algorithm).toBe('ring');
});
