// Puts the page together, and is what a feature gets to work with.

import { Drafts } from '../editor/drafts.js';
import { mountRuleLink } from '../rules/link.js';
import { mountActions } from '../stage/actions.js';
import { mountCaption } from '../stage/caption.js';
import { mountFigure } from '../stage/figure.js';
import { mountPlaybackBar } from '../stage/playback-bar.js';
import { followAddress } from './address.js';
import { byId, el } from './dom.js';
import { Player } from './engine.js';
import { inspector, plugins, tabs, views } from './features.js';
import { mountHeader } from './header.js';
import { listenForImports } from './imports.js';
import { listenForKeys } from './keys.js';
import { openingOf } from './moments.js';
import { notify, reportLoadFailure } from './notices.js';
import { PanelSet } from './panel-set.js';
import { Session } from './session.js';
import { mountSidePanel } from './side-panel.js';
import { embedded } from './tab-storage.js';

/**
 * @typedef {object} Mounted What a panel's `mount` may return. All but `hide` are called only while it shows.
 * @property {() => void} [show] It has come into view, or another document has opened while it shows.
 * @property {() => void} [hide]
 * @property {() => void} [scenario] The scenario or the language may have changed.
 * @property {() => void} [refresh] The playhead or the selection has changed; five times a second in playback.
 * @property {() => void} [tick] The playhead has moved; every frame in playback.
 *
 * @typedef {object} Panel A tab or a full view.
 * @property {string} id
 * @property {string} label Its name in the catalogue.
 * @property {() => Promise<{ mount: (host: HTMLElement, app: App, session: Session) => Mounted | undefined }>} load
 * @property {string} [extra] A link whose extras have this key opens it. A view with one has a session of its own, which gets the link.
 * @property {(session: Session) => boolean} [when] Whether a tab suits the scenario.
 * @property {boolean} [onRequest] Whether a tab stays out of the strip until it is first shown.
 * @property {boolean} [anyEngine] Whether it opens without waiting for the whole simulator.
 * @property {boolean} [playback] Whether a view's session has a playback bar.
 *
 * @typedef {object} Command An entry in a menu.
 * @property {string} label Its name in the catalogue.
 * @property {(app: App) => unknown} run
 * @property {string} [key] Its shortcut.
 * @property {(session: Session) => boolean} [when] Whether it suits the session on show.
 *
 * @typedef {object} Plugin
 * @property {(app: App) => boolean} when Asked at the start and whenever the scenario or the link's extras change.
 * @property {() => Promise<{ start: (app: App) => unknown }>} load
 */

export class App {
  /** Whether the address asks for the embedded view, which leaves the history alone. */
  embedded = embedded;
  /** The playground's run. */
  session;
  /** The session of each view that has a document. The playground's view is `null`. @type {Map<string | null, Session>} */
  sessions = new Map();
  /** @type {Map<Session, HTMLElement>} */
  #playbackBars = new Map();
  #waiting = new Set(plugins);

  /** @param {() => Player} example Makes what a session holds until it opens something. */
  constructor(example) {
    const session = new Session(example());
    this.session = session;
    this.sessions.set(null, session);
    for (const { id, extra } of views) if (extra) this.sessions.set(id, new Session(example()));
    this.drafts = new Drafts(session);
    this.tabs = new PanelSet(this, tabs, byId('panels'), () => session);
    this.views = new PanelSet(this, views, byId('views'), (id) => this.#sessionOf(id));
    this.inspector = new PanelSet(this, [inspector], byId('inspector'), () => session);
    const figure = mountFigure(this);
    this.stage = figure.stage;
    this.partitioner = figure.partitioner;
    mountHeader(this);
    mountCaption(session);
    mountActions(this);
    mountRuleLink(this);
    this.sidePanel = mountSidePanel(this);
    listenForKeys(this);
    listenForImports(this);

    this.#makeRoomForView();
    this.views.on('change', () => this.#makeRoomForView());
    for (const owner of this.sessions.values())
      owner.on('mismatch', (warning) => notify(warning, 'warning'));
    let wasScript = false;
    session.on('open', () => {
      const { isScript, description } = session;
      const wantsCode = isScript && !wasScript && !embedded && description.captions.length === 0;
      wasScript = isScript;
      const linked = tabs.find(({ extra }) => extra !== undefined && extra in session.extras);
      this.tabs.show(linked?.id ?? (wantsCode ? 'code' : this.tabs.current?.id) ?? null);
    });
    session.on('extras', () => this.#startPlugins());
    session.on('scenario', () => this.#startPlugins());
  }

  /** Opens what the address holds. */
  async start() {
    this.sidePanel.restore();
    await followAddress(this);
    if (this.drafts.isEdited) this.tabs.show('editor');
  }

  /** The session on show: what Share, the keys and `window.hustings` work on. */
  get current() {
    return this.#sessionOf(this.views.current?.id ?? null);
  }

  /** The view that a link belongs to. @param {Player} player */
  ownerOf(player) {
    const extras = player.linkedExtras() ?? {};
    return views.find(({ extra }) => extra !== undefined && extra in extras)?.id ?? null;
  }

  /** Opens a scenario or a link in its view. A refused one throws, and changes nothing. @param {string} text */
  open(text, { atFirstCaption = false } = {}) {
    const player = Player.open(text);
    const view = this.ownerOf(player);
    const session = this.#sessionOf(view);
    const hasDocument = view === null || Object.keys(session.extras).length > 0;
    const moment = atFirstCaption ? openingOf(player) : undefined;
    session.open(player, { moment, undoable: hasDocument });
  }

  /** @param {string | null} view */
  #sessionOf(view) {
    return this.sessions.get(view) ?? this.session;
  }

  #startPlugins() {
    for (const plugin of this.#waiting) {
      if (!plugin.when(this) || !this.#waiting.delete(plugin)) continue;
      const failed = (/** @type {Error} */ error) => {
        this.#waiting.add(plugin);
        reportLoadFailure(error, () => this.#startPlugins());
      };
      byId('figure').ariaBusy = 'true';
      plugin
        .load()
        .finally(() => byId('figure').removeAttribute('aria-busy'))
        .then((module) => module.start(this), failed);
    }
  }

  #makeRoomForView() {
    const view = this.views.current;
    const playing = view === null || view.playback ? this.current : null;
    byId('playground').dataset.view = view?.id ?? '';
    byId('figure').hidden = view !== null;
    byId('views').hidden = view === null;
    byId('playback').hidden = playing === null;
    for (const session of this.sessions.values()) if (session !== playing) session.pause();
    if (playing) this.#showPlaybackBar(playing);
  }

  /** @param {Session} session */
  #showPlaybackBar(session) {
    const bar = this.#playbackBars.get(session) ?? el('div', { class: 'playback-bar' });
    byId('playback').replaceChildren(bar);
    if (this.#playbackBars.has(session)) return;
    this.#playbackBars.set(session, bar);
    mountPlaybackBar(bar, session);
    session.set({});
  }
}
