// Trunk's post-build hook. Trunk has put index.html, the wasm and its glue in a staging folder;
// this adds the rest of the site before Trunk moves that folder to dist/.

import { cp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { bundleScripts, bundleServiceWorker, bundleStyles } from './bundle.js';
import { filesIn } from './files.js';
import { buildGuide } from './guide.js';
import { indexLessons } from './lessons.js';
import { mergeLocales } from './locales.js';
import { buildManual } from './manual.js';
import { recordOpening } from './opening.js';
import { buildScriptEngine } from './scripts.js';
import { buildStandalone } from './standalone.js';
import { finishWasm, MODULES } from './wasm.js';

/** What the other steps make from `web/`. Everything else there is copied as it is. */
const PROCESSED = ['index.html', 'js', 'css', 'locales', 'guide', 'sw.js'];
/** Core's strings that only the workers and the command line say. Both have theirs built in. */
const NOT_FOR_THE_PAGE = /^(advice|cli|export|hunt|lab|logs|marking|pings|schema|start)\./;
/** The page's strings that wait for their features: all but the labels that lead to them. */
const ON_DEMAND =
  /^(?!.*\.(tab|button|menu)$|(checks\.(alarm|title)|editor\.(open|save)|embed\.open|inspector\.label|keys\.title|lesson\.shortLink|lessons\.write)$)(boards|captions|checks|code|compare|course|diagram|editor|embed|events|exercise|export|hand|hunt|inspector|keys|lab|lessons?|logs|present|regions|reading|rules|rename|settings|start|stealing|typed)\./;

/** @param {string} site */
async function copyStaticFiles(site) {
  for (const name of await readdir('web')) {
    if (PROCESSED.includes(name) || name.startsWith('.') || name.endsWith('.d.ts')) continue;
    await cp(join('web', name), join(site, name), { recursive: true });
  }
}

/** Lists the algorithms that have a card of rules. @param {string} folder */
async function indexCards(folder) {
  const names = filesIn('web/rules').map((name) => basename(name, '.json'));
  await writeFile(join(folder, 'index.json'), JSON.stringify(names));
}

/**
 * Lets the browser fetch the first scripts at once, instead of one after another.
 * @param {string} site
 * @param {string[]} scripts
 */
async function addPreloads(site, scripts) {
  const links = scripts.map((script) => `<link rel="modulepreload" href="${script}">`);
  const page = join(site, 'index.html');
  const html = await readFile(page, 'utf8');
  const cleaned = html.replace(/<link data-trunk[^>]*>/g, '');
  await writeFile(page, cleaned.replace('</head>', `${links.join('\n')}\n</head>`));
}

const site = process.env.TRUNK_STAGING_DIR;
if (!site) throw new Error('This is a Trunk hook: run `cargo xtask build`.');
const release = process.env.TRUNK_PROFILE === 'release';

const [firstScripts] = await Promise.all([
  bundleScripts(site, release),
  bundleStyles(site, release),
  mergeLocales('web/locales', join(site, 'locales'), (key) => !ON_DEMAND.test(key)),
  mergeLocales('web/locales', join(site, 'locales/features'), (key) => ON_DEMAND.test(key)),
  copyStaticFiles(site),
  buildGuide(site),
  buildManual(site),
  buildScriptEngine(site),
  mergeLocales(
    'crates/text/locales',
    join(site, 'locales/core'),
    (key) => !NOT_FOR_THE_PAGE.test(key),
  ),
  mergeLocales('crates/text/locales', join(site, 'locales/start'), (key) => /^start\./.test(key)),
  ...MODULES.map((module) => finishWasm(site, module, release)),
]);
await indexLessons('web/lessons', join(site, 'lessons'));
await indexCards(join(site, 'rules'));
await addPreloads(site, firstScripts);
await recordOpening(site);
await buildStandalone(site, release);
// The glue is now part of the bundle.
const glue = MODULES.flatMap((module) => [`${module.package}.js`, `${module.package}.d.ts`]);
for (const name of [...glue, 'snippets']) {
  await rm(join(site, name), { force: true, recursive: true });
}
await bundleServiceWorker(site, release);
