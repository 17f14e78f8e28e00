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

/** @param {string} path */
export async function fetchJson(path) {
  return (await fetchFile(path)).json();
}

/** @param {string} path */
export async function compileWasm(path) {
  return WebAssembly.compile(await (await fetchFile(path)).arrayBuffer());
}
