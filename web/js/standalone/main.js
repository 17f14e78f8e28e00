// Starts a page that was saved as one file. The file holds a link, and the site's files as inert text.

import { packed } from '../shell/site.js';

/** @param {HTMLScriptElement} block */
async function unpack({ dataset: { path = '', type = '' }, text }) {
  const gzipped = await (await fetch(`data:;base64,${text}`)).blob();
  const stream = gzipped.stream().pipeThrough(new DecompressionStream('gzip'));
  const file = await new Response(stream, { headers: { 'Content-Type': type } }).blob();
  packed.files.set(path, URL.createObjectURL(file));
}

async function start() {
  const link = new URL(document.getElementById('link')?.textContent ?? '');
  packed.address = link.href;
  // After a reload the address holds what the reader has made of the run.
  if (!location.hash) history.replaceState(null, '', link.hash);
  await Promise.all([...document.scripts].filter(({ dataset }) => dataset.path).map(unpack));
  await import('../main.js');
}

const started = start();
// The page's own `hustings` takes this one's place.
const page = /** @type {{ hustings?: { ready: Promise<void> } }} */ (window);
page.hustings = { ready: started.then(() => page.hustings?.ready) };
