// Bundles the page's scripts and styles with esbuild.

import { readFileSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join, posix, resolve } from 'node:path';
import { build } from 'esbuild';
import { contentHash, filesIn } from './files.js';
import { LANGUAGES } from './locales.js';
import { MODULES, wasmName } from './wasm.js';

const MAIN = 'web/js/main.js';
const DEFINED = { LANGUAGES: JSON.stringify(LANGUAGES) };

/**
 * @param {boolean} release
 * @returns {import('esbuild').BuildOptions}
 */
function sharedOptions(release) {
  return {
    bundle: true,
    minify: release,
    sourcemap: !release && 'inline',
    charset: 'utf8',
    define: DEFINED,
    target: ['chrome111', 'firefox115', 'safari16.4'],
  };
}

/**
 * Resolves `LIBRARY.js` to the glue that wasm-bindgen has just written.
 * @param {string} site
 * @param {import('./wasm.js').Module} module
 * @returns {import('esbuild').Plugin}
 */
function wasmGlue(site, module) {
  const path = resolve(site, `${module.package}.js`);
  return {
    name: module.package,
    setup(bundler) {
      bundler.onResolve({ filter: new RegExp(`/${module.library}\\.js$`) }, () => ({ path }));
      // The glue looks for the wasm beside itself, but it moves down into js/.
      bundler.onLoad({ filter: new RegExp(`${module.package}\\.js$`) }, () => ({
        contents: readFileSync(path, 'utf8').replaceAll(
          `${module.package}_bg.wasm`,
          `../${wasmName(module)}`,
        ),
      }));
    },
  };
}

/**
 * An entry and all that it imports, as one script that is no module. A page on disk can start no other kind of worker.
 * @param {string} entry
 * @param {string} site
 * @param {boolean} release
 */
export async function classicScript(entry, site, release) {
  const { outputFiles } = await build({
    ...sharedOptions(release),
    entryPoints: [entry],
    write: false,
    // The glue reads it only if it is given no wasm.
    define: { ...DEFINED, 'import.meta.url': 'location.href' },
    plugins: MODULES.map((module) => wasmGlue(site, module)),
  });
  return outputFiles[0].text;
}

/**
 * Writes `js/`: the page, the worker, the script of the guide and the manual, and a chunk for each dynamic `import()`.
 * @param {string} site
 * @param {boolean} release
 * @returns {Promise<string[]>} the chunks that `js/main.js` needs before it can start
 */
export async function bundleScripts(site, release) {
  await mkdir(join(site, 'js'), { recursive: true });
  /** @param {string} entry @param {string[]} inject */
  const bundle = (entry, inject = []) =>
    build({
      ...sharedOptions(release),
      entryPoints: [entry],
      inject,
      outdir: join(site, 'js'),
      format: 'esm',
      splitting: true,
      metafile: true,
      plugins: MODULES.map((module) => wasmGlue(site, module)),
    });
  // Bundled apart, the worker splits nothing off the page's first load.
  await writeFile(
    join(site, 'js/worker.js'),
    await classicScript('web/js/worker.js', site, release),
  );
  await bundle('web/js/logs/logs-worker.js');
  // A classic script, as a module would run only after the page has been drawn.
  await writeFile(
    join(site, 'js/reading.js'),
    await classicScript('web/js/reading/main.js', site, release),
  );
  await bundle('web/js/preload.js');
  // With every feature importing all of the first load, that stays one chunk, which compresses better than a dozen.
  const { outputs } = (await bundle(MAIN, [MAIN])).metafile;

  const needed = new Set(Object.keys(outputs).filter((file) => outputs[file].entryPoint === MAIN));
  for (const file of needed) {
    for (const { path, kind } of outputs[file].imports) {
      if (kind === 'import-statement') needed.add(path);
    }
  }
  return [...needed].slice(1).map((file) => `js/${posix.basename(file)}`);
}

/**
 * Writes `css/`: each sheet that no other imports, with its own imports inlined.
 * @param {string} site
 * @param {boolean} release
 */
export async function bundleStyles(site, release) {
  const sheets = filesIn('web/css').filter((name) => name.endsWith('.css'));
  const { metafile } = await build({
    ...sharedOptions(release),
    entryPoints: sheets.map((name) => `web/css/${name}`),
    outbase: 'web/css',
    outdir: join(site, 'css'),
    metafile: true,
  });
  const imports = Object.values(metafile.inputs).flatMap((input) => input.imports);
  for (const [file, { entryPoint }] of Object.entries(metafile.outputs)) {
    if (imports.some(({ path }) => path === entryPoint)) await rm(file);
  }
}

/**
 * Writes `sw.js`, in which `SITE` is `{ build, files }`: a hash of the whole site, and each other
 * file's path with the hash of its content. So it has to be the last step. The page gets the same
 * `build`, to tell whether it is of the newest release.
 * @param {string} site
 * @param {boolean} release
 */
export async function bundleServiceWorker(site, release) {
  const names = filesIn(site).filter((name) => name !== 'sw.js');
  const hashes = () =>
    Object.fromEntries(names.map((name) => [name, contentHash(readFileSync(join(site, name)))]));
  const id = contentHash(JSON.stringify(hashes()));
  const page = join(site, 'index.html');
  const html = readFileSync(page, 'utf8');
  await writeFile(page, html.replace(/<html( data-build="\w+")?/, `<html data-build="${id}"`));
  await build({
    ...sharedOptions(release),
    entryPoints: ['web/sw.js'],
    outdir: site,
    define: { SITE: JSON.stringify({ build: id, files: hashes() }) },
  });
}
