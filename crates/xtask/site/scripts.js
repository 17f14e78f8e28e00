// Writes the engine for scripts: QuickJS, and the prelude that runs in it.

import { readFileSync } from 'node:fs';
import { copyFile, mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { filesIn } from './files.js';

const PRELUDE = 'crates/script/src/prelude';

/** The same text as `crates/script/src/engine.rs` joins. It is not minified, which could change a count of steps. */
export function prelude() {
  const names = filesIn(PRELUDE).filter((name) => name.endsWith('.js'));
  const files = names.sort().map((name) => readFileSync(join(PRELUDE, name), 'utf8'));
  return `(() => {'use strict';${files.join('')}return start();})()`;
}

/** @param {string} site */
export async function buildScriptEngine(site) {
  const folder = join(site, 'scripts/engine');
  await mkdir(folder, { recursive: true });
  await copyFile('node_modules/quickjs-wasi/quickjs.wasm', join(folder, 'quickjs.wasm'));
  await copyFile('node_modules/quickjs-wasi/LICENSE', join(folder, 'LICENSE.txt'));
  await writeFile(join(folder, 'prelude.js'), prelude());
}
