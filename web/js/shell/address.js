// The address and the history. An entry names a view and that view's document; the tab's storage
// holds each document as it last was, so that Reload and Back lose nothing.

import { withScripts } from '../script/loading.js';
import { appearance, reducedMotion } from './appearance.js';
import { Player } from './engine.js';
import { language, t } from './i18n.js';
import { openingOf } from './moments.js';
import { attempt, clearNotices, notify, withWholeEngine } from './notices.js';
import { keep, kept } from './tab-storage.js';
import { nextTask } from './tasks.js';

/**
 * @typedef {import('./session.js').Session} Session
 * @typedef {{ moment?: import('./moments.js').Moment, play?: boolean }} Place
 * @typedef {{ view: string | null, document?: string, place?: Place }} Entry
 */

/** Browsers refuse history updates that come much faster. */
const SAVE_MS = 400;
/** A link of more characters may hold thousands of actions. */
const LONG_LINK = 1000;
/** A browser keeps no more history entries than this. */
const MOST_DOCUMENTS = 50;

/** The first address's player, which is opened in a task of its own. @type {Map<string, Player>} */
const openedAhead = new Map();

/** @param {string} fragment */
function playerOf(fragment) {
  const player = openedAhead.get(fragment) ?? Player.open(fragment);
  openedAhead.clear();
  return player;
}

/** Names the documents that one session opens, and stores them. */
class Shelf {
  /** Its link: the one that it came from, until it changes. */
  fragment = '';
  #written = '';
  #key;

  /** @param {Session} session @param {string} name */
  constructor(session, name) {
    this.session = session;
    this.#key = `documents.${name}`;
  }

  /** The open document's name, once there is one. */
  get id() {
    return this.session.document;
  }

  /** @returns {Place} */
  get place() {
    return { moment: this.session.moment, play: this.session.playing };
  }

  /** Latest first. @returns {string[]} */
  get #ids() {
    return kept(this.#key) ?? [];
  }

  /** Names the document that is being opened. */
  begin(id = Math.random().toString(36).slice(2)) {
    const ids = [...new Set([id, ...this.#ids])];
    for (const old of ids.splice(MOST_DOCUMENTS)) keep(`document.${old}`, undefined);
    keep(this.#key, ids);
    this.session.document = id;
  }

  /** Takes in a change. @param {string} [from] The link that it has just been opened from. */
  update(from) {
    const { session } = this;
    const written = session.source + JSON.stringify(session.extras);
    if (from || written !== this.#written) this.fragment = from ?? session.fragment(false);
    this.#written = written;
  }

  store() {
    if (this.id) keep(`document.${this.id}`, { fragment: this.fragment, place: this.place });
  }

  /** @param {string} fragment @param {Place} [place] @param {string} [id] */
  open(fragment, place, id, player = playerOf(fragment)) {
    const { captions, exercise } = player.describe();
    const waits = captions.length > 0 || exercise !== null;
    const play = player.linkedMoment() === undefined && !waits && !reducedMotion.matches;
    this.store();
    const undoable = this.id !== undefined;
    this.begin(id);
    this.session.open(player, { play, moment: openingOf(player), ...place, undoable });
    this.update(fragment);
    this.store();
  }

  /** Opens a stored document, by default the latest, and says whether there was one. @param {Place} [place] */
  reopen(id = this.#ids[0], place = {}) {
    const stored = kept(`document.${id}`);
    const open = () => this.open(stored.fragment, { ...stored.place, ...place }, id);
    return stored !== undefined && attempt(open, () => {});
  }
}

/** Opens what the address holds, then follows it. @param {import('./app.js').App} app */
export async function followAddress(app) {
  const { views } = app;
  const shelves = new Map(
    [...app.sessions].map(([view, session]) => [view, new Shelf(session, view ?? 'run')]),
  );
  const run = /** @type {Shelf} */ (shelves.get(null));
  /** The entry that the browser is at. @type {Entry | null} */
  let at = null;
  let reading = false;
  let pending = 0;

  /** Another view or another document gets an entry of its own. */
  function write() {
    clearTimeout(pending);
    pending = 0;
    if (reading || app.embedded) return;
    for (const shelf of shelves.values()) shelf.store();
    const view = views.current?.id ?? null;
    const shelf = shelves.get(view);
    // On a first visit, a view makes its document once it has loaded.
    if (shelf && !shelf.id) return;
    const isNew = at !== null && (at.view !== view || at.document !== shelf?.id);
    const address = shelf?.fragment ?? `#${view}`;
    const entry = { view, document: shelf?.id, place: shelf?.place };
    try {
      history[isNew ? 'pushState' : 'replaceState'](entry, '', address);
      at = entry;
    } catch {
      // Safari refuses more than 100 changes in ten seconds.
      writeSoon();
    }
  }

  function writeSoon() {
    pending ||= setTimeout(write, SAVE_MS);
  }

  /** Opens the entry's document, unless it is open. @param {Entry | null} entry @returns {string | null} Its view. */
  function openEntry(entry) {
    const { hash } = location;
    const plain = views.panels.find(({ id, extra }) => !extra && hash === `#${id}`);
    if (plain || hash.length <= 1) return plain?.id ?? null;
    if (entry?.document) {
      const shelf = shelves.get(entry.view);
      if (shelf?.id === entry.document || shelf?.reopen(entry.document)) return entry.view;
    }
    const player = playerOf(hash);
    const view = app.ownerOf(player);
    shelves.get(view)?.open(hash, entry?.place, entry?.document, player);
    return view;
  }

  /** What is opened within `work` brings no view forward and makes no entry. @param {() => void} work */
  function quietly(work) {
    const was = reading;
    reading = true;
    try {
      work();
    } finally {
      reading = was;
    }
  }

  function read() {
    at = null;
    clearNotices();
    attempt(
      () => quietly(() => views.show(openEntry(history.state))),
      (reason) => notify(t('link.damaged', { reason }), 'error'),
    );
  }

  /** Gives the playground a run, if the address had none: the tab's last, or else the scenario on show. */
  function startRun() {
    const isBare = location.hash.length <= 1;
    if (!isBare && run.reopen(undefined, { play: false })) return;
    const play = !views.current && !reducedMotion.matches;
    run.open(app.current.player.fragment(false, '{}'), { play });
  }

  window.addEventListener('popstate', () => {
    // Nothing may overwrite the new address before it has been read.
    reading = true;
    withWholeEngine(() => {
      reading = false;
      read();
      write();
    });
  });
  // Chromium ignores a change of history in `pagehide`, and iOS sends no `beforeunload`.
  for (const leaving of ['beforeunload', 'pagehide']) window.addEventListener(leaving, write);
  views.on('change', () => {
    const shelf = shelves.get(views.current?.id ?? null);
    // After a reload, a view's document is opened when it is first wanted.
    if (shelf && !shelf.id) quietly(() => shelf.reopen(undefined, { play: false }));
    write();
  });
  for (const [view, shelf] of shelves) {
    const { session } = shelf;
    const changed = () => {
      if (reading || !attempt(() => shelf.update())) return;
      if (session !== app.current) shelf.store();
      // A run that plays on past its end changes all the time.
      else if (session.playing && at?.document === shelf.id) writeSoon();
      else write();
    };
    session.on('leave', ({ undoable, document }) => {
      if (reading) return;
      write();
      if (undoable || !shelf.id) shelf.begin(document);
    });
    session.on('open', () => reading || views.show(view));
    session.on('scenario', changed);
    session.on('extras', changed);
    session.on('refresh', writeSoon);
  }
  appearance.on('language', () => {
    const url = new URL(location.href);
    if (app.embedded || !url.searchParams.has('lang')) return;
    url.searchParams.set('lang', language);
    history.replaceState(history.state, '', url);
  });

  // Each of these takes a while for a scenario with thousands of actions.
  await nextTask();
  const { hash } = location;
  // `read` reports a refusal.
  const openAhead = () =>
    attempt(
      () => openedAhead.set(hash, Player.open(hash)),
      () => {},
    );
  if (hash.length > 1) await withScripts(openAhead);
  if (hash.length > LONG_LINK) await nextTask();
  read();
  if (views.current) await nextTask();
  if (!run.id) quietly(startRun);
  write();
}
