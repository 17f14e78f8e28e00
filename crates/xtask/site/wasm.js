// What happens to wasm-bindgen's output after Trunk is done with it.

import { execFile } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { copyFile, mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { contentHash } from './files.js';

/**
 * A wasm file and its glue. Trunk names them after the package, and the site after the library.
 * `flags` say what wasm-opt optimises it for.
 * @typedef {{ package: string, library: string, flags: string[] }} Module
 */
/** @type {Module} */
export const PAGE = {
  package: 'hustings-wasm',
  library: 'hustings_wasm',
  // Functions that are left apart resemble each other, and so compress better than when inlined.
  flags: ['-Oz', '--one-caller-inline-max-function-size=0'],
};
/** @type {Module} */
export const FIRST = { ...PAGE, package: 'hustings-first', library: 'hustings_first' };
// wasm-opt would make these two no faster, and no first visit waits for them.
/** @type {Module} */
const WORKER = { package: 'hustings-worker', library: 'hustings_worker', flags: [] };
/** @type {Module} */
export const LOGS = { package: 'hustings-logs-wasm', library: 'hustings_logs_wasm', flags: [] };

export const MODULES = [FIRST, PAGE, WORKER, LOGS];

/** @param {Module} module */
export const wasmName = (module) => `${module.library}_bg.wasm`;

/** `npm ci` empties this folder, so a new binaryen never meets an old result. */
const CACHE = 'node_modules/.cache/optimised-wasm';
const WASM_OPT = 'node_modules/binaryen/bin/wasm-opt';

/**
 * Optimises a module, unless that was last done on the same input: it is the slowest step of a build.
 * @param {string} site
 * @param {Module} module
 */
async function optimise(site, module) {
  const wasm = join(site, wasmName(module));
  const cache = join(CACHE, module.library);
  const flags = [...module.flags, '--strip-debug', '--strip-producers'];
  const cached = join(cache, contentHash(readFileSync(wasm)) + flags.join(''));
  if (existsSync(cached)) return copyFile(cached, wasm);
  console.error(`==> Optimising ${wasmName(module)}`);
  await promisify(execFile)(process.execPath, [WASM_OPT, ...flags, wasm, '--output', wasm]);
  await rm(cache, { force: true, recursive: true });
  await mkdir(cache, { recursive: true });
  await copyFile(wasm, cached);
}

/**
 * Gives a module's wasm its name and final form, and puts its declarations where tsc looks for
 * those of `../LIBRARY.js`.
 * @param {string} site
 * @param {Module} module
 * @param {boolean} release
 */
export async function finishWasm(site, module, release) {
  await rename(join(site, `${module.package}_bg.wasm`), join(site, wasmName(module)));
  const types = await readFile(join(site, `${module.package}.d.ts`), 'utf8');
  const path = `web/${module.library}.d.ts`;
  // Trunk watches web/, so writing every time would rebuild for ever.
  if (!existsSync(path) || (await readFile(path, 'utf8')) !== types) await writeFile(path, types);
  if (release && module.flags.length > 0) await optimise(site, module);
}
