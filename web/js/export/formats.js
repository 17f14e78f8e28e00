// What can be exported, and how each is made.

import { paintDrawing } from '../diagram/paint.js';
import { t } from '../shell/i18n.js';
import { packed } from '../shell/site.js';
import { withPool } from '../shell/workers.js';
import { standalonePage } from '../standalone/export.js';
import { Still } from './still.js';

/**
 * @typedef {object} Order
 * @property {import('../shell/session.js').Session} session
 * @property {string} source The scenario to export.
 * @property {import('../core').Excerpt} excerpt
 * @property {AbortSignal} signal
 * @property {(ms: number) => void} progress
 *
 * @typedef {{ content: BlobPart, ending: string, type: string, cutShortAt?: number }} Product
 *
 * @typedef {object} Offer
 * @property {string} label Its name in the catalogue.
 * @property {string} help
 * @property {('stretch' | 'heartbeats' | 'spacing')[]} asks
 * @property {(order: Order) => Promise<Product>} make
 */

const MOST_MEGABYTES = 200;
const STAGE_PIXELS = 2048;
/** The largest canvas that every current browser paints. */
const CANVAS = { side: 16_384, area: 4096 * 4096 };

/** @type {(format: import('../core').Format, ending: string, type: string) => Offer['make']} */
const text =
  (format, ending, type) =>
  async ({ source, excerpt, signal }) => {
    const most = MOST_MEGABYTES * 1e6;
    const file = await withPool(
      1,
      (it) => it.call('exportFile', source, format, excerpt, most),
      signal,
    );
    if (!file) throw new Error(t('export.too_big', { most: MOST_MEGABYTES }));
    return { content: file, ending, type };
  };

/** The state on screen, wherever it stands among an instant's events. @type {Offer['make']} */
function boardsSvg(order) {
  const { at_ms, after_events } = order.session.moment;
  const excerpt = { ...order.excerpt, until_ms: at_ms, after_events };
  return text('logs', '-logs.svg', 'image/svg+xml')({ ...order, excerpt });
}

/** @param {HTMLCanvasElement} canvas @param {string} name @returns {Promise<Product>} */
async function png(canvas, name) {
  const content = await new Promise((resolve) => canvas.toBlob(resolve));
  return { content, ending: `-${name}.png`, type: 'image/png' };
}

/** @type {Offer['make']} */
async function stagePng({ session, source }) {
  const { player, playhead, highlight } = session;
  const description = { ...session.description, title: JSON.parse(source).title };
  const caption = session.caption ?? session.frame.caption?.text ?? '';
  const still = new Still(description, [caption], session, STAGE_PIXELS);
  await still.paint(player, playhead, caption, highlight);
  still.dispose();
  return png(still.canvas, 'stage');
}

/** @type {(name: string) => Offer['make']} */
const drawingPng =
  (name) =>
  async ({ source, excerpt, signal }) => {
    const drawing = await withPool(1, (it) => it.call('exportDrawing', source, excerpt), signal);
    const { width, height } = drawing;
    const canvas = document.createElement('canvas');
    const fitting = Math.min(CANVAS.side / height, Math.sqrt(CANVAS.area / (width * height)));
    paintDrawing(canvas, drawing, Math.min(2, Math.floor(fitting * 20) / 20));
    return png(canvas, name);
  };

/** @type {(name: string, asks: Offer['asks'], make: Offer['make'], help?: string) => Offer} */
const offer = (name, asks, make, help = name) => ({
  label: `export.${name}`,
  help: `export.${help}.help`,
  asks,
  make,
});

/** @param {import('../shell/session.js').Session} session @returns {Offer[]} */
export function offersFor(session) {
  const svg = text('svg', '.svg', 'image/svg+xml');
  const own = session.isCluster
    ? [
        offer('diagram_svg', ['stretch', 'heartbeats', 'spacing'], svg, 'svg'),
        offer('diagram_png', ['stretch', 'heartbeats', 'spacing'], drawingPng('diagram'), 'png'),
        offer('mermaid', ['stretch', 'heartbeats'], text('mermaid', '.mmd', 'text/vnd.mermaid')),
        offer('shiviz', ['stretch'], text('shiviz', '.log', 'text/x-log')),
      ]
    : [
        offer('gantt_svg', ['stretch'], svg, 'svg'),
        offer('gantt_png', ['stretch'], drawingPng('gantt'), 'png'),
        offer('chrome', ['stretch'], text('chrome', '-trace.json', 'application/json')),
      ];
  const { stage } = session.frame;
  return [
    offer('stage', [], stagePng),
    ...(stage.kind === 'cluster' && stage.boards ? [offer('boards', [], boardsSvg)] : []),
    ...(packed.address ? [] : [offer('html', [], standalonePage)]),
    offer('video', ['stretch'], (order) =>
      import('./video.js').then(({ record }) => record(order)),
    ),
    ...own,
    offer('jsonl', ['stretch'], text('jsonl', '.jsonl', 'application/jsonl')),
  ];
}
