// The page on a projector: full screen, large, and with the link as a QR code.

import { matchesGallery, shortLink } from '../lessons/library.js';
import { button, byId, el, openDialog } from '../shell/dom.js';
import { language } from '../shell/i18n.js';
import { attempt } from '../shell/notices.js';
import { sharedUrl } from '../shell/site.js';
import { codeFor } from './qr-code.js';

/** @typedef {import('../shell/app.js').App} App */

/** A screen shows as much as a window of this size would. */
const APPARENT = { width: 1024, height: 576 };
/** The code waits for the playhead to rest this long. */
const REST_MS = 400;

/** Ends the presentation, if there is one. @type {(() => void) | null} */
let leave = null;

/** @param {App} app */
export function toggle(app) {
  if (leave) leave();
  else enter(app);
}

/** @param {App} app */
function enter(app) {
  const { stage, views } = app;
  const { body, documentElement } = document;
  const ending = new AbortController();
  const { signal } = ending;
  const card = codeCard(app, signal);
  const showCode = (/** @type {boolean} */ shown) => {
    body.classList.toggle('with-code', shown);
    codeButton.ariaPressed = String(shown);
  };
  const codeButton = button('present.code', () => showCode(codeButton.ariaPressed !== 'true'));
  const tools = el(
    'div',
    { id: 'present-tools', class: 'row' },
    codeButton,
    button('present.leave', end),
  );

  function fit() {
    stage.zoom = Math.max(1, Math.min(innerWidth / APPARENT.width, innerHeight / APPARENT.height));
    body.style.setProperty('--zoom', String(stage.zoom));
  }

  function end() {
    const focused = tools.contains(document.activeElement);
    leave = null;
    ending.abort();
    tools.remove();
    card.remove();
    body.classList.remove('presenting', 'with-code');
    stage.zoom = 1;
    if (document.fullscreenElement) document.exitFullscreen();
    if (focused)
      /** @type {HTMLElement} */ (byId('tools').querySelector('[popovertarget=menu]')).focus();
  }

  /** In full screen the browser takes Esc itself. @param {KeyboardEvent} event */
  function onKey({ key }) {
    const busy =
      document.querySelector('dialog[open], :popover-open, .stage.drawing, .inspecting') ||
      app.current.selected !== 'all';
    if (key === 'Escape' && !busy) end();
  }

  leave = end;
  byId('header').append(tools);
  byId('side').after(card);
  body.classList.add('presenting');
  // A full view needs the whole width.
  showCode(!views.current);
  fit();
  window.addEventListener('resize', fit, { signal });
  document.addEventListener('keydown', onKey, { signal });
  document.addEventListener('fullscreenchange', () => document.fullscreenElement || end(), {
    signal,
  });
  // An iPhone has no full screen and a browser may refuse it; the presentation then fills the window.
  documentElement.requestFullscreen?.().catch(() => {});
}

/** @param {App} app @param {AbortSignal} signal */
function codeCard(app, signal) {
  const note = el('p');
  const enlarge = el('button', { type: 'button', label: 'present.enlarge', onclick: fillScreen });
  let shown = '';
  let place = '';
  let timer = 0;

  function draw() {
    if (!app.current.isReady) return;
    attempt(() => {
      const link = linkForRoom(app.current);
      if (link === shown) return;
      shown = link;
      const { picture, note: key } = codeFor(link);
      enlarge.hidden = !picture;
      enlarge.replaceChildren(picture ?? '');
      note.replaceChildren(el('span', { t: key }));
    });
  }

  function drawSoon() {
    const session = app.current;
    if (!session.isReady) return;
    const now = `${language} ${JSON.stringify([session.playing || session.moment, session.extras])} ${session.source}`;
    if (now === place) return;
    place = now;
    clearTimeout(timer);
    timer = setTimeout(draw, REST_MS);
  }

  function fillScreen() {
    openDialog('present.scan', codeFor(shown).picture).classList.add('large-code');
  }

  const stops = [...app.sessions.values()]
    .flatMap((session) => [session.on('refresh', drawSoon), session.on('extras', drawSoon)])
    .concat(app.views.on('change', drawSoon));
  signal.addEventListener('abort', () => {
    clearTimeout(timer);
    for (const stop of stops) stop();
  });
  draw();
  return el('section', { id: 'code', label: 'present.code' }, enlarge, note);
}

/** @param {import('../shell/session.js').Session} session */
function linkForRoom(session) {
  // A lesson's captions make a code too dense to scan, and its name is enough.
  if (matchesGallery(session)) return shortLink(session);
  // A code that followed the playhead would change faster than anyone could scan it.
  return session.playing ? sharedUrl(session.fragment(false)) : session.link();
}
