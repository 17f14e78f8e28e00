// Writes `standalone.html`: the page in one file. An export puts a link in the place of its `{{link}}`.

import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { classicScript } from './bundle.js';
import { filesIn } from './files.js';
import { FIRST, LOGS, wasmName } from './wasm.js';

const FOLDERS = /^(css|locales|lessons|rules|scripts?)\//;
/** @type {Record<string, string>} */
const TYPES = { '.css': 'text/css', '.js': 'text/javascript', '.wasm': 'application/wasm' };

/** @param {string} path */
function isPacked(path) {
  if (path.endsWith('.wasm')) return ![FIRST, LOGS].map(wasmName).includes(path);
  return path === 'js/worker.js' || FOLDERS.test(path);
}

/** @param {string} text */
const hashOf = (text) => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;

/** @param {string} site @param {string} path @param {boolean} release */
function inertBlock(site, path, release) {
  const text = gzipSync(readFileSync(join(site, path)), { level: release ? 9 : 1 });
  const about = `data-path="${path}" data-type="${TYPES[extname(path)] ?? 'text/plain'}"`;
  return `<script type="text/plain" ${about}>${text.toString('base64')}</script>`;
}

/** @param {string} site @param {boolean} release */
export async function buildStandalone(site, release) {
  const sheets = ['main', 'standalone'].map((name) => join(site, `css/${name}.css`));
  const style = sheets.map((path) => readFileSync(path, 'utf8')).join('');
  // esbuild escapes `</script`. After `<!--`, a parser might look past the block's end.
  const bundled = await classicScript('web/js/standalone/main.js', site, release);
  const script = bundled.replaceAll('<!--', '\\x3C!--');
  const policy = [
    "default-src 'none'",
    `script-src ${hashOf(script)} 'wasm-unsafe-eval'`,
    `style-src ${hashOf(style)} blob:`,
    'worker-src blob:',
    'connect-src blob: data:',
    'img-src data:',
    "base-uri 'none'",
    "form-action 'none'",
  ];
  const icon = `data:image/svg+xml;base64,${readFileSync('web/icon.svg', 'base64')}`;
  const blocks = [
    '<script type="text/plain" id="link">{{link}}</script>',
    ...filesIn(site)
      .filter(isPacked)
      .map((path) => inertBlock(site, path, release)),
    `<script>${script}</script>`,
  ];
  const html = readFileSync('web/index.html', 'utf8')
    .replace(/^ *<(link data-trunk|script).*\n/gm, '')
    .replace(/default-src[^"]*/, policy.join('; '))
    .replaceAll('icon.svg', icon)
    .replace(/<link rel="stylesheet".*/, () => `<style>${style}</style>`)
    .replace('</body>', () => `${blocks.join('\n')}\n</body>`);
  await writeFile(join(site, 'standalone.html'), html);
}
