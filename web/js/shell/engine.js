// The only door to the simulator. A first visit starts on a build that holds Raft alone, which is a
// third smaller, and changes to the whole one when something needs it.

import * as first from '../../hustings_first.js';
import * as wasm from '../../hustings_wasm.js';
import { openScriptEngine } from '../script/loading.js';
import { Emitter } from './emitter.js';
import { FIRST_WASM, isFirstVisit, WHOLE_WASM } from './first-visit.js';
import { coreCatalogue, language } from './i18n.js';
import { compileWasm, fetchBytesAtOnce, siteUrl } from './site.js';

// These three need the whole simulator, as every tab and view has.
export { algorithms, freshSeed } from '../../hustings_wasm.js';
export { wasm };

/** @typedef {wasm.Player} Player */
export let Player = /** @type {typeof wasm.Player} */ (isFirstVisit ? first.Player : wasm.Player);

/** After `whole`, a player that is kept must be opened again. @type {Emitter<'whole'>} */
export const engine = new Emitter();

/** @type {WeakMap<Player, { frame: import('../core').Frame, version: number }>} */
let frames = new WeakMap();
/** @type {Promise<void> | undefined} */
let loading;

export const isEngineWhole = () => Player === wasm.Player;

export async function startEngine() {
  if (!isEngineWhole()) return first.default({ module_or_path: FIRST_WASM });
  await wasm.default({ module_or_path: siteUrl(WHOLE_WASM) });
  wasm.supplyScriptEngine(openScriptEngine);
}

/** Changes to the whole simulator. After a failure, the next call tries again. */
export async function wholeEngine() {
  if (isEngineWhole()) return;
  loading ??= compileWasm(WHOLE_WASM)
    .then(changeToWhole)
    .finally(() => (loading = undefined));
  await loading;
}

/** The same for `hustings.load`, whose callers do not wait for a promise. */
export function wholeEngineAtOnce() {
  if (!isEngineWhole()) changeToWhole(fetchBytesAtOnce(WHOLE_WASM));
}

/** @param {WebAssembly.Module | BufferSource} module */
function changeToWhole(module) {
  if (isEngineWhole()) return;
  wasm.initSync({ module });
  wasm.supplyScriptEngine(openScriptEngine);
  Player = wasm.Player;
  setEngineLanguage();
  engine.emit('whole');
}

/** Makes core speak the language that the page has loaded. */
export function setEngineLanguage() {
  (isEngineWhole() ? wasm : first).setLanguage(language, JSON.stringify(coreCatalogue));
  frames = new WeakMap();
}

/**
 * The frame at a player's playhead. It crosses from wasm only when it may have changed.
 * @param {Player} player
 * @param {import('../core').Playhead} playhead
 */
export function frameOf(player, playhead) {
  let cached = frames.get(player);
  if (cached?.version !== playhead.version) {
    cached = { frame: player.frame(), version: playhead.version };
    frames.set(player, cached);
  }
  return cached.frame;
}
