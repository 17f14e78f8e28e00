// A set of lazily loaded panels, of which one shows at a time.

import { el } from './dom.js';
import { Emitter } from './emitter.js';
import { wholeEngine } from './engine.js';
import { reportLoadFailure } from './notices.js';
import { styled } from './styles.js';
import { afterPaint } from './tasks.js';

/** @typedef {import('./app.js').Panel} Panel @typedef {import('./app.js').Mounted} Mounted */

/** @extends {Emitter<'change'>} */
export class PanelSet extends Emitter {
  /** @type {Panel | null} */
  current = null;
  /** @type {Map<Panel, Mounted>} */
  #mounted = new Map();
  /** @type {Mounted | null} */
  #showing = null;
  /** The notice that a panel could not be loaded. @type {HTMLElement | undefined} */
  #failure;

  /**
   * @param {import('./app.js').App} app @param {Panel[]} panels @param {HTMLElement} container
   * @param {(id: string) => import('./session.js').Session} sessionOf The session that a panel follows.
   */
  constructor(app, panels, container, sessionOf) {
    super();
    this.app = app;
    this.panels = panels;
    this.sessionOf = sessionOf;
    this.hosts = new Map(
      panels.map((panel) => [
        panel,
        el('div', { id: `panel-${panel.id}`, class: 'panel', hidden: true }),
      ]),
    );
    container.append(...this.hosts.values());
    for (const session of new Set(panels.map(({ id }) => sessionOf(id)))) {
      const isFollowed = () => this.current && sessionOf(this.current.id) === session;
      for (const name of /** @type {const} */ (['scenario', 'refresh', 'tick']))
        session.on(name, () => isFollowed() && this.#showing?.[name]?.());
    }
  }

  /** @param {string | null} id */
  async show(id) {
    const panel = this.panels.find((candidate) => candidate.id === id) ?? null;
    if (panel !== this.current) {
      const leaving = this.#showing;
      this.#showing = null;
      this.current = panel;
      leaving?.hide?.();
      for (const [other, host] of this.hosts) host.hidden = other !== panel;
      this.emit('change');
    }
    this.#failure?.remove();
    const mounted = panel && (await this.#mount(panel));
    if (!mounted || this.current !== panel) return;
    this.#showing = mounted;
    for (const name of /** @type {const} */ (['show', 'scenario', 'refresh', 'tick']))
      if (this.current === panel) mounted[name]?.();
  }

  /** A panel that fails to load is tried again when it is next shown. @param {Panel} panel */
  async #mount(panel) {
    if (this.#mounted.has(panel)) return this.#mounted.get(panel);
    const host = /** @type {HTMLElement} */ (this.hosts.get(panel));
    host.ariaBusy = 'true';
    const loads = Promise.all([
      styled('panels', panel.load()),
      panel.anyEngine || wholeEngine(),
      afterPaint(),
    ]);
    const module = await loads
      .then(([loaded]) => loaded)
      .catch((error) => {
        if (this.current === panel)
          this.#failure = reportLoadFailure(error, () => this.show(panel.id));
      });
    host.ariaBusy = null;
    if (module && !this.#mounted.has(panel))
      this.#mounted.set(panel, module.mount(host, this.app, this.sessionOf(panel.id)) ?? {});
    return this.#mounted.get(panel);
  }
}
