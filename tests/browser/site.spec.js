// The build's own promises about the site.

import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { mergeLocales } from '../../crates/xtask/site/locales.js';
import { expect, test } from './support/fixtures.js';

/** Merges the given catalogue files, and returns a reader of the results. */
async function merged(files, belongs) {
  const [source, output] = ['source', 'output'].map((name) => test.info().outputPath(name));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(source, name)), { recursive: true });
    writeFileSync(join(source, name), JSON.stringify(content));
  }
  await mergeLocales(source, output, belongs);
  return (name) => JSON.parse(readFileSync(join(output, name), 'utf8'));
}

test('each language gets one catalogue', async () => {
  const read = await merged({
    'en/a.json': { lab: { run: 'Run' } },
    'en/b.json': { lab: { stop: 'Stop' }, play: 'Play' },
    'zh-CN/a.json': { play: '播放' },
  });
  expect(read('en.json')).toEqual({ lab: { run: 'Run', stop: 'Stop' }, play: 'Play' });
  expect(read('zh-CN.json')).toEqual({ play: '播放' });
});

test('a catalogue holds only the keys that belong in it', async () => {
  const files = { 'en/a.json': { 'lab.run': 'Run', play: 'Play' } };
  const read = await merged(files, (key) => key.startsWith('lab.'));
  expect(read('en.json')).toEqual({ 'lab.run': 'Run' });
});

test('a string defined twice fails the build', async () => {
  const twice = { 'en/a.json': { lab: { run: 'Run' } }, 'en/b.json': { lab: { run: 'Go' } } };
  await expect(merged(twice)).rejects.toThrow('en/b.json: another file already defines "lab.run"');
});

test('the wasm is requested without waiting for the script that loads it', async ({ page }) => {
  await page.route('**/js/main.js', () => {});
  const wasm = page.waitForResponse('**/hustings_first_bg.wasm', { timeout: 10_000 });
  await page.goto('./', { waitUntil: 'commit' });
  expect((await wasm).status()).toBe(200);
});
