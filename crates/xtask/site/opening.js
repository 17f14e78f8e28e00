// Records the first seconds of the first run, by playing it on the simulator that has just been built.

import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { LANGUAGES } from './locales.js';
import { FIRST, wasmName } from './wasm.js';

const STEP_MS = 50;
const STEPS = 60;

/** @param {string} _key @param {unknown} value */
const plain = (_key, value) => (value instanceof Float64Array ? [...value] : value);

/** Writes `opening/LANGUAGE.json`, which `web/js/stage/opening.js` describes. @param {string} site */
export async function recordOpening(site) {
  const engine = await import(pathToFileURL(join(site, `${FIRST.package}.js`)).href);
  engine.initSync({ module: await readFile(join(site, wasmName(FIRST))) });
  await mkdir(join(site, 'opening'));
  for (const tag of LANGUAGES) {
    engine.setLanguage(tag, await readFile(join(site, `locales/core/${tag}.json`), 'utf8'));
    const player = engine.Player.example('raft');
    /** @type {Record<number, object>} */
    const frames = {};
    const playheads = Array.from({ length: STEPS }, (_, step) => {
      const { time_ms, version } = player.advance(step === 0 ? 0 : STEP_MS);
      const { stage, numbers, caption } = player.frame();
      frames[version] = { stage, numbers, caption };
      return { time_ms, version };
    });
    const recording = JSON.stringify({ stepMs: STEP_MS, playheads, frames }, plain);
    await writeFile(join(site, `opening/${tag}.json`), recording);
  }
}
