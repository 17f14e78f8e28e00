// What arrives from outside, dropped or pasted anywhere on the page: a run, or logs.

import { looksLikeScenario } from '../editor/drafts.js';
import { readText } from './files.js';
import { t } from './i18n.js';
import { attempt, clearNotices, notify, withWholeEngine } from './notices.js';
import { packed } from './site.js';

/** @typedef {import('./app.js').App} App */

const RUN =
  /(#|%23|^\s*)v\d+-e[A-Z]|[?&]lesson=|^export default|\nexport default|^(?!.*"(event|msg|@message|log)")\s*[{/].*"algorithm"/s;
const LOG = /\d\d:\d\d:\d\d|"event"| at term /;
/** So much of a file tells which it is. */
const START_BYTES = 1 << 16;

/** A figure in another page has no Logs view, and nor has a page that was saved as one file. @param {App} app */
const readsLogs = ({ embedded }) => !embedded && !packed.address;

/** Logs must never become a draft, as drafts are stored. @param {App} app @param {string} text */
function isLog(app, text, name = '') {
  const isMeant = app.views.current?.id === 'logs' || /\.(log|out|jsonl|gz)\b/.test(name);
  return readsLogs(app) && !RUN.test(text) && (isMeant || LOG.test(text));
}

/** @param {App} app @param {(File | FileSystemEntry)[]} items */
async function openLogs({ views }, items) {
  await views.show('logs');
  (await import('../logs/view.js')).take?.(items);
}

/** A refused scenario goes to the editor, to be mended. @param {App} app @param {string} text A scenario or a link. */
function openText(app, text) {
  clearNotices();
  attempt(
    () => app.drafts.open(text, app),
    (reason) => {
      notify(t('link.unreadable', { reason }), 'error');
      if (app.embedded || !looksLikeScenario(text)) return;
      app.drafts.add(text);
      app.views.show(null);
      app.tabs.show('editor');
    },
  );
}

/** @param {App} app @param {File} file */
export async function openFile(app, file) {
  // Without its zero bytes, the ASCII in UTF-16 reads as it does in UTF-8.
  const start = (await file.slice(0, START_BYTES).text()).replace(/[\0\ufffd]/g, '');
  const isScript = /\.m?js$/i.test(file.name);
  if (!isScript && isLog(app, start, file.name)) return openLogs(app, [file]);
  const text = await readText(file);
  if (text === null) notify(t('link.not_unicode', { name: file.name }), 'error');
  else if (isScript) (await import('../code/open.js')).openScript(app, { text });
  else withWholeEngine(() => openText(app, text));
}

/** @param {Event} event */
export function isTyping({ target }) {
  return (
    target instanceof Element &&
    target.matches('textarea, select, input:not([type=checkbox], [type=range])')
  );
}

/** The files and folders that a drop brings. @param {DragEvent} event */
export function droppedItems({ dataTransfer }) {
  const files = [...(dataTransfer?.items ?? [])].filter(({ kind }) => kind === 'file');
  return files.flatMap((item) => {
    const entry = item.webkitGetAsEntry();
    return (entry?.isDirectory ? entry : item.getAsFile()) ?? [];
  });
}

/** @param {App} app */
export function listenForImports(app) {
  window.addEventListener('dragover', (event) => {
    if (event.dataTransfer?.types.includes('Files')) event.preventDefault();
  });
  window.addEventListener('drop', (event) => {
    const items = droppedItems(event);
    if (items.length === 0) return;
    event.preventDefault();
    if (items[0] instanceof File && (items.length === 1 || !readsLogs(app)))
      openFile(app, items[0]);
    else if (readsLogs(app)) openLogs(app, items);
  });
  window.addEventListener('paste', (event) => {
    const text = event.clipboardData?.getData('text');
    if (!text || isTyping(event)) return;
    if (isLog(app, text.slice(0, START_BYTES))) openLogs(app, [new File([text], 'pasted')]);
    else withWholeEngine(() => openText(app, text));
  });
}
