// The site's own files.

/** What a page that was saved as one file holds in place of a site: see `standalone/main.js`. */
export const packed = { address: '', files: /** @type {Map<string, string>} */ (new Map()) };

/** The address of one of the site's files. @param {string} path */
export const siteUrl = (path) => packed.files.get(path) ?? path;

/** An address to give to others. A saved file's own would name its owner's folders. @param {string} relative */
export const sharedUrl = (relative) => new URL(relative, packed.address || location.href).href;

/** @param {string} path */
export async function fetchFile(path) {
  const response = await fetch(siteUrl(path));
  if (!response.ok) throw new Error(`${response.url}: ${response.status}`);
  return response;
}

/** For a caller that cannot wait for a promise. It blocks the page. @param {string} path */
export function fetchBytesAtOnce(path) {
  const request = new XMLHttpRequest();
  request.open('GET', siteUrl(path), false);
  // A synchronous request gives only text. This encoding has a character for each byte.
  request.overrideMimeType('text/plain; charset=x-user-defined');
  request.send();
  if (request.status !== 200) throw new Error(`${request.responseURL}: ${request.status}`);
  return Uint8Array.from(request.responseText, (byte) => byte.charCodeAt(0));
}

/** @param {string} path */
export async function fetchJson(path) {
  return (await fetchFile(path)).json();
}

/** @param {string} path */
export async function compileWasm(path) {
  return WebAssembly.compile(await (await fetchFile(path)).arrayBuffer());
}
