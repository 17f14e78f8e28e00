// Files that the user chooses or drops, with all that is in their folders.

import { el } from './dom.js';

/** @typedef {{ name: string, file: File }} Source A file, with its path in the folder that it came in. */

/** One more than can be read, so that a vast folder is refused and not walked. */
const MOST_FILES = 10_001;

/** @param {File} file @returns {Source} */
const sourceOf = (file) => ({ name: file.webkitRelativePath || file.name, file });

/** @param {FileSystemDirectoryEntry} folder */
async function* entriesOf(folder) {
  const reader = folder.createReader();
  /** @type {() => Promise<FileSystemEntry[]>} */
  const more = () => new Promise((resolve) => reader.readEntries(resolve, () => resolve([])));
  for (let batch = await more(); batch.length > 0; batch = await more()) yield* batch;
}

/** @param {(File | FileSystemEntry)[]} items Files, or folders with all that is in them. */
export async function gather(items) {
  /** @type {Source[]} */
  const sources = [];
  /** @param {File | FileSystemEntry} item */
  async function add(item) {
    if (item instanceof File) sources.push(sourceOf(item));
    else if (item.isDirectory) {
      for await (const entry of entriesOf(/** @type {FileSystemDirectoryEntry} */ (item))) {
        if (sources.length >= MOST_FILES) return;
        await add(entry);
      }
    } else {
      const entry = /** @type {FileSystemFileEntry} */ (item);
      const file = await new Promise((resolve) => entry.file(resolve, () => resolve(null)));
      if (file) sources.push({ name: item.fullPath.slice(1), file });
    }
  }
  for (const item of items) await add(item);
  return sources.sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** Asks the user for files. @param {(files: File[]) => void} chosen */
export function choose(chosen, { folder = false, multiple = true } = {}) {
  const onchange = () => input.files?.length && chosen([...input.files]);
  const input = el('input', { type: 'file', multiple, webkitdirectory: folder, onchange });
  input.click();
}
