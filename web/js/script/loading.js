// Fetches the engine for scripts, and only once one is met.

import { compileWasm, fetchBytesAtOnce, fetchFile } from '../shell/site.js';
import { openEngine } from './quickjs.js';

const [WASM, PRELUDE] = ['scripts/engine/quickjs.wasm', 'scripts/engine/prelude.js'];

/** @type {import('./quickjs.js').EngineFiles | undefined} */
export let scriptFiles;
/** While someone is ready to wait for the files, whether a script has asked for them. @type {boolean | null} */
let isAwaited = null;

/** After a failure, the next call tries again. */
export async function loadScripts() {
  if (scriptFiles) return scriptFiles;
  const [module, prelude] = await Promise.all([
    compileWasm(WASM),
    fetchFile(PRELUDE).then((response) => response.text()),
  ]);
  scriptFiles ??= { module, prelude };
  return scriptFiles;
}

/** Does some work and, if that meets a script, does it again once the engine has come. @param {() => void} work */
export async function withScripts(work) {
  isAwaited = false;
  work();
  const hasMetScript = isAwaited;
  isAwaited = null;
  if (hasMetScript) await loadScripts().then(work, work);
}

/** Whoever has not waited for the files gets them by blocking the page. @param {number} memory @param {number} stack */
export function openScriptEngine(memory, stack) {
  if (!scriptFiles && isAwaited !== null) {
    isAwaited = true;
    throw new Error(WASM);
  }
  scriptFiles ??= {
    module: new WebAssembly.Module(fetchBytesAtOnce(WASM)),
    prelude: new TextDecoder().decode(fetchBytesAtOnce(PRELUDE)),
  };
  return openEngine(scriptFiles, memory, stack);
}
