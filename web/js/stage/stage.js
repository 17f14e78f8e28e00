// A canvas that shows any player at any playhead, through the painter for its kind of stage.

import { appearance, reducedMotion } from '../shell/appearance.js';
import { Emitter } from '../shell/emitter.js';
import { frameOf } from '../shell/engine.js';
import { reportLoadFailure } from '../shell/notices.js';
import { additionsTo, kindOf, painterFor } from './painters.js';
import { readPalette } from './palette.js';
import { Sprites, sizeCanvas } from './sprites.js';
import { measurer } from './text.js';

/**
 * @typedef {import('../core').Target} Target
 * @typedef {{ x: number, y: number }} Point
 *
 * @typedef {object} Surface What a painter draws on. It is a new object whenever any of this changes.
 * @property {number} width
 * @property {number} height
 * @property {number} ratio
 * @property {import('./palette.js').Palette} palette
 * @property {Sprites} sprites
 * @property {boolean} still Whether the reader has asked for less motion.
 * @property {(text: string, size: number, weight?: number) => number} measure A text's width.
 * @property {Set<string>} cut The texts in the picture that had to be shortened.
 *
 * @typedef {object} Emphasis
 * @property {Target} selected
 * @property {number[]} highlight Nodes to draw the eye to.
 * @property {number | null} [subject] The node that the sentence is about.
 * @property {boolean} heartbeats
 * @property {unknown} picture `'nodes'` or `'boards'` if the reader has chosen; otherwise the run decides.
 * @property {Point[] | null} stroke A line that the user is drawing.
 *
 * @typedef {Point & { id: number, radius: number, name: string }} Spot A node, which gets a real button.
 *   While it is scrolled out of view, its radius is 0.
 * @typedef {{ label: string, paint: (context: CanvasRenderingContext2D, palette: Surface['palette']) => void }} LegendEntry
 *   `label` is the text itself; `paint` draws within 10 pixels of the origin.
 * @typedef {{ board: string, heading: string, x: number, width: number }} Column From its left edge.
 *
 * @typedef {object} Painter
 * @property {(frame: import('../core').Frame, surface: Surface, emphasis: Emphasis, player: import('../shell/engine.js').Player) => void} update Called when any of these has changed.
 * @property {(context: CanvasRenderingContext2D, time: number) => void} draw Called every frame; covers the whole canvas.
 * @property {(point: Point, time: number) => Target} hit
 * @property {() => void} [forget] Called before another run is shown.
 * @property {() => string[]} [roster] The members, as the foot of the picture lists them.
 * @property {() => (Point & { width: number, height: number })[]} [waiting] The messages and timers that wait, by their centres.
 * @property {() => void} [dispose] Called when another painter takes over.
 * @property {(id: number) => void} [reveal] Scrolls a node into view.
 * @property {() => Column[]} [columns] The columns of logs and tables that are in view.
 * @property {() => Spot[]} spots
 * @property {() => LegendEntry[]} legend The marks that are on the stage now.
 * @property {(selected: Target) => { label: string, options: { target: Target, name: string }[] }[]} [choices] What the inspector's list offers.
 * @property {(side: number[]) => object | null} [partition] The action that splits these nodes off, if it would change anything.
 */

/** Emits `scene` after the painter has taken in a change. @extends {Emitter<'scene'>} */
export class Stage extends Emitter {
  /** @type {Painter | null} */
  painter = null;
  /** @type {import('./painters.js').Addition[]} */
  #additions = [];
  /** @type {Surface | null} */
  surface = null;
  /** @type {Emphasis} */
  emphasis = { selected: 'all', highlight: [], heartbeats: true, picture: undefined, stroke: null };
  time = 0;

  /** @type {import('../core').Frame | null} */
  #frame = null;
  /** @type {CanvasRenderingContext2D | null} */
  #context = null;
  /** @type {import('../shell/engine.js').Player | null} */
  #player = null;
  #kind = '';
  #stale = true;
  #zoom = 1;
  #size = { width: 0, height: 0, ratio: 1 };
  #observer = new ResizeObserver(([{ target, contentRect }]) => {
    // A canvas outside the page is reported too, as having no size.
    if (target.isConnected) this.resize(contentRect.width, contentRect.height);
  });
  #stopListening;

  /** @param {HTMLCanvasElement} canvas Sized by CSS; or, if it is not in the page, by `resize`. */
  constructor(canvas) {
    super();
    this.canvas = canvas;
    this.#observer.observe(canvas);
    this.#stopListening = [
      appearance.on('theme', () => this.#resurface()),
      appearance.on('display', () => this.resize(this.#size.width, this.#size.height)),
    ];
  }

  /** @param {import('../shell/engine.js').Player} player @param {import('../core').Playhead} playhead */
  show(player, playhead) {
    this.time = playhead.time_ms;
    if (player !== this.#player) this.painter?.forget?.();
    this.#player = player;
    const frame = frameOf(player, playhead);
    this.#stale ||= frame !== this.#frame;
    this.#frame = frame;
    this.#draw();
  }

  /** @param {Partial<Emphasis>} changes */
  set(changes) {
    const emphasis = { ...this.emphasis, ...changes };
    if (JSON.stringify(emphasis) === JSON.stringify(this.emphasis)) return;
    this.emphasis = emphasis;
    this.redraw();
  }

  redraw() {
    this.#stale = true;
    this.#draw();
  }

  /** Draws the same scene again, for a painter that moves by the wall clock. */
  repaint() {
    this.#draw();
  }

  /** Which picture it is: `cluster`, `regions`, `boards` or `pool`. */
  get kind() {
    return this.#kind;
  }

  /** What the picture shows and where, in CSS pixels from the canvas's top left corner. */
  describe() {
    const { painter, surface, zoom } = this;
    if (!painter || !surface) return null;
    const nodes = painter.spots().map(({ id, name, x, y, radius }) => {
      return { id, name, x: x * zoom, y: y * zoom, radius: radius * zoom };
    });
    const columns = (painter.columns?.() ?? []).map((column) => {
      return { ...column, x: column.x * zoom, width: column.width * zoom };
    });
    const legend = painter.legend().map(({ label }) => label);
    const roster = painter.roster?.() ?? [];
    const waiting = painter.waiting?.().map((it) => ({ ...it, x: it.x * zoom, y: it.y * zoom }));
    return { kind: this.#kind, nodes, columns, legend, roster, waiting, cut: [...surface.cut] };
  }

  /** Draws everything larger, as for a lecture hall. */
  get zoom() {
    return this.#zoom;
  }

  set zoom(zoom) {
    this.#zoom = zoom;
    this.#resurface();
  }

  /** @param {number} width @param {number} height @param {number} [ratio] */
  resize(width, height, ratio = devicePixelRatio) {
    this.#size = { width, height, ratio };
    this.#resurface();
  }

  /** Where a pointer is, in the painter's units. @param {MouseEvent} event */
  pointOf({ clientX, clientY }) {
    const { left, top } = this.canvas.getBoundingClientRect();
    return { x: (clientX - left) / this.#zoom, y: (clientY - top) / this.#zoom };
  }

  dispose() {
    this.#observer.disconnect();
    // A painter that is still loading must not draw a player that has been freed.
    this.#player = null;
    this.painter?.dispose?.();
    for (const stop of this.#stopListening) stop();
  }

  /** @param {string} kind @returns {void} */
  #choosePainter(kind, additions = this.#additions) {
    [this.#kind, this.#additions] = [kind, additions];
    this.painter?.dispose?.();
    this.painter = null;
    const adopt = (/** @type {Painter} */ painter) => {
      if (this.#kind !== kind || this.#additions !== additions || this.painter) return;
      this.painter = painter;
      this.redraw();
    };
    const painter = painterFor(kind, additions, this);
    if (!(painter instanceof Promise)) return adopt(painter);
    // The last painter's nodes must not be left to click on meanwhile.
    this.emit('scene');
    painter.then(adopt, (error) => reportLoadFailure(error, () => this.#choosePainter(this.#kind)));
  }

  #resurface() {
    const zoom = this.#zoom;
    const [width, height] = [this.#size.width / zoom, this.#size.height / zoom];
    const ratio = this.#size.ratio * zoom;
    this.surface = null;
    if (width === 0 || height === 0) return;
    const context = sizeCanvas(this.canvas, width, height, ratio, true);
    const palette = readPalette();
    // An opaque canvas is black until its painter has loaded.
    Object.assign(context, { fillStyle: palette.paper }).fillRect(0, 0, width + 1, height + 1);
    const measure = measurer(context, palette);
    this.#context = context;
    const [sprites, still] = [new Sprites(ratio), reducedMotion.matches];
    this.surface = { width, height, ratio, palette, measure, sprites, still, cut: new Set() };
    this.redraw();
  }

  /** @returns {void} */
  #draw() {
    if (!this.#frame || !this.#player) return;
    const { stage } = this.#frame;
    const kind = kindOf(stage, this.emphasis.picture);
    const additions = additionsTo(stage);
    if (kind !== this.#kind || String(additions) !== String(this.#additions))
      return this.#choosePainter(kind, additions);
    const { painter, surface } = this;
    if (!painter || !surface || !this.#context) return;
    const changed = this.#stale;
    this.#stale = false;
    if (changed) painter.update(this.#frame, surface, this.emphasis, this.#player);
    painter.draw(this.#context, this.time);
    if (changed) this.emit('scene');
  }
}
