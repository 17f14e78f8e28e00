// Starts the page, gives scripts `window.hustings`, and says so if the simulator fails.

import { loadScripts } from './script/loading.js';
import { App } from './shell/app.js';
import { button, translatePage } from './shell/dom.js';
import {
  Player,
  setEngineLanguage,
  startEngine,
  wholeEngine,
  wholeEngineAtOnce,
} from './shell/engine.js';
import { download, saveScenario } from './shell/files.js';
import { isFirstVisit } from './shell/first-visit.js';
import { firstLanguage, loadLanguage, t } from './shell/i18n.js';
import { notify } from './shell/notices.js';
import { packed } from './shell/site.js';
import { playOpening } from './stage/opening.js';

const FIRST_ALGORITHM = 'raft';
const FIRST_SCREEN_MS = 2000;

/** @type {App} */
let app;
const endOpening = isFirstVisit ? playOpening() : undefined;

async function start() {
  const [text, engine] = await Promise.allSettled([
    loadLanguage(firstLanguage()).then(translatePage),
    startEngine(),
  ]);
  for (const part of [text, engine]) if (part.status === 'rejected') throw part.reason;
  setEngineLanguage();
  app = new App(() => Player.example(FIRST_ALGORITHM));
  await app.start();
  const reached = endOpening?.();
  if (reached && app.session.playing) app.session.seek(reached);
  if (app.embedded) await (await import('./embed/embed.js')).start(app);
  document.body.classList.remove('starting');
  // A figure in someone's article should not cost its readers the whole site.
  if (!app.embedded && window === top) await keepForOfflineSoon();
}

/** The first screen has the network to itself, unless it came from the cache. */
async function keepForOfflineSoon() {
  // An insecure origin has no service workers, and a saved file needs none.
  if (!navigator.serviceWorker || packed.address) return;
  let touched = false;
  for (const type of ['pointerdown', 'keydown'])
    window.addEventListener(type, () => (touched = true), { capture: true, once: true });
  const keep = async () => {
    // Whatever needs it later says so if it is missing.
    await wholeEngine().catch(() => {});
    const offline = await import('./offline/offline.js').catch(() => null);
    offline?.keepForOffline(() => !touched && !app.current.canUndo);
  };
  setTimeout(keep, navigator.serviceWorker.controller ? 0 : FIRST_SCREEN_MS);
  // Chromium takes a synchronous request past the service worker, so offline none may be needed.
  const loadAhead = () => Promise.allSettled([wholeEngine(), loadScripts()]);
  if (navigator.serviceWorker.controller) await loadAhead();
  else navigator.serviceWorker.addEventListener('controllerchange', loadAhead);
}

/** Without a simulator to read it, the link itself is the scenario. @param {unknown} error */
function reportFailure(error) {
  endOpening?.();
  for (const session of app?.sessions.values() ?? []) session.halt();
  const save = () =>
    app ? saveScenario(app.current.source) : download('scenario-link.txt', location.href);
  const reason = error instanceof Error ? error.message : String(error);
  // With no catalogue either, the browser's own words are all there is.
  const text = t('failure.text', { reason });
  if (text === 'failure.text') notify(reason, 'error');
  else
    notify(
      text,
      'error',
      button('editor.save', save),
      button('failure.reload', () => location.reload()),
    );
}

window.addEventListener(
  'error',
  ({ error }) => error instanceof WebAssembly.RuntimeError && reportFailure(error),
);
window.addEventListener('unhandledrejection', ({ reason }) => {
  if (reason instanceof WebAssembly.RuntimeError) reportFailure(reason);
  else notify(t('failure.part', { reason: reason?.message ?? String(reason) }), 'error');
});

const ready = start();
ready.catch(reportFailure);

/** @typedef {string | object} Input A scenario, its JSON, or a link. */

/** @param {Input} scenario */
const asText = (scenario) => (typeof scenario === 'string' ? scenario : JSON.stringify(scenario));

const hustings = {
  ready,
  /** @param {Input} scenario */
  load(scenario) {
    wholeEngineAtOnce();
    app.open(asText(scenario));
  },
  play: () => app.current.play(),
  pause: () => app.current.pause(),
  /** @param {number} ms */
  seek(ms) {
    app.current.pause();
    app.current.seek(ms);
  },
  report() {
    app.current.settle();
    return app.current.player.report();
  },
  link: () => app.current.link(),
  picture: () => app.stage.describe(),
  /** @param {Input} scenario @param {number} count @param {{ workers?: number }} [options] */
  async trials(scenario, count, { workers } = {}) {
    const [{ measure }] = await Promise.all([import('./lab/trials.js'), ready]);
    return measure(asText(scenario), count, workers);
  },
};
Object.assign(window, { hustings });
