// Clicks, strokes and keys on a stage. Each node has a real button over it, for keyboards and screen readers.

import { arrowKeys, el, setAttribute } from '../shell/dom.js';
import { unpack } from '../shell/selection.js';
import { sideOfStroke } from './stroke.js';

/** A pointer that moves less than this is clicking, not drawing. */
const DRAG_PX = 10;

/**
 * Listens on the canvas's parent, which needs the class `stage`.
 * @param {import('./stage.js').Stage} stage
 * @param {{ select: (target: import('../core').Target) => void, act: (action: object) => void, mayDraw?: () => boolean }} handlers
 */
export function listenToStage(stage, { select, act, mayDraw = () => true }) {
  const host = /** @type {HTMLElement} */ (stage.canvas.parentElement);
  const hit = (/** @type {MouseEvent} */ event) =>
    stage.painter?.hit(stage.pointOf(event), stage.time) ?? 'all';
  /** @type {import('./stage.js').Point[] | null} */
  let points = null;
  let drew = false;
  mirrorNodes(stage, host);

  host.addEventListener('pointerdown', (event) => {
    drew = false;
    const draws = event.button === 0 && stage.painter?.partition && mayDraw();
    points = draws ? [stage.pointOf(event)] : null;
  });
  host.addEventListener('pointermove', (event) => {
    if (!points || event.buttons === 0) {
      host.classList.toggle('pointing', hit(event) !== 'all');
      return;
    }
    const [point, last] = [stage.pointOf(event), points[points.length - 1]];
    if (Math.hypot(point.x - last.x, point.y - last.y) < DRAG_PX) return;
    drew = true;
    points = [...points, point];
    host.setPointerCapture(event.pointerId);
    stage.set({ stroke: points });
  });
  for (const ending of ['pointerup', 'pointercancel']) {
    host.addEventListener(ending, () => {
      const { painter } = stage;
      const action =
        ending === 'pointerup' &&
        points &&
        painter?.partition?.(sideOfStroke(points, painter.spots()));
      points = null;
      stage.set({ stroke: null });
      if (action) act(action);
    });
  }
  // A click leaves Space and the arrows to playback, where a focused node would take them.
  host.addEventListener('mousedown', (event) => {
    event.preventDefault();
    const focused = document.activeElement;
    if (focused instanceof HTMLElement && focused !== event.target) focused.blur();
    window.focus();
  });
  host.addEventListener('click', (event) => {
    const { node } = /** @type {HTMLElement} */ (event.target).dataset;
    if (node) select({ node: Number(node) });
    else if (!drew) select(hit(event));
  });
}

/** @param {import('./stage.js').Stage} stage @param {HTMLElement} host */
function mirrorNodes(stage, host) {
  const group = el('div', { class: 'spots', role: 'group', label: 'stage.nodes' });
  host.append(group);
  arrowKeys(group);
  group.addEventListener('focusin', ({ target }) => {
    stage.painter?.reveal?.(Number(/** @type {HTMLElement} */ (target).dataset.node));
  });
  /** @type {{ button: HTMLButtonElement, state: string }[]} */
  const mirrors = [];

  stage.on('scene', () => {
    const spots = stage.painter?.spots() ?? [];
    const { selected, highlight } = stage.emphasis;
    const chosen = unpack(selected).node;
    for (const { button } of mirrors.splice(spots.length)) button.remove();
    spots.forEach(({ id, x, y, radius, name }, index) => {
      mirrors[index] ??= { button: group.appendChild(el('button', { type: 'button' })), state: '' };
      const mirror = mirrors[index];
      const pressed = id === chosen || highlight.includes(id);
      const inTabOrder = chosen ? id === chosen : index === 0;
      const state = `${id} ${x} ${y} ${radius} ${name} ${pressed} ${inTabOrder}`;
      if (state === mirror.state) return;
      mirror.state = state;
      const px = (/** @type {number} */ length) => `${length * stage.zoom}px`;
      Object.assign(mirror.button.style, {
        left: px(x - radius),
        top: px(y - radius),
        width: px(2 * radius),
        height: px(2 * radius),
      });
      const attributes = {
        'data-node': id,
        'aria-label': name,
        title: name,
        'aria-pressed': pressed,
        tabindex: inTabOrder ? 0 : -1,
      };
      for (const [attribute, value] of Object.entries(attributes))
        setAttribute(mirror.button, attribute, value);
    });
  });
}
