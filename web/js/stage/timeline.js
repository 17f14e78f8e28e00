// The whole run on one bar: who led when, the actions, the violations, and the playhead.
// On a manual network it measures steps, which then stand wherever milliseconds would.

import { el, setAttribute } from '../shell/dom.js';
import { formatTime, t } from '../shell/i18n.js';
import { notify } from '../shell/notices.js';
import { wasClicked } from '../shell/pointer.js';
import { breadth } from './caption.js';

const LETTER_PX = 8;
const PAGE_STEPS = 20;
const ARROW_STEPS = 200;
const MOST_LANES = 3;
const MARK_PX = 13;
const VIOLATION_PX = 20;
/** A mark stands no further than this from its time. */
const MOST_SHIFT_PX = 40;
const MOST_IN_TITLE = 5;
const LEAST_NOTCH_PX = 5;

/** @param {Pick<import('../core').Playhead, 'steps' | 'time_ms'>} playhead */
export const formatPlayhead = ({ steps, time_ms }) =>
  steps ? t('playback.step', steps) : formatTime(time_ms);

/** Overlapping reigns get a lane each, so that two leaders show as two bars. @param {import('../core').Reign[]} reigns */
function assignLanes(reigns) {
  /** @type {number[]} */
  const ends = [];
  const placed = reigns
    .toSorted((a, b) => a.from_ms - b.from_ms)
    .map((reign) => {
      const free = ends.findIndex((end) => end <= reign.from_ms);
      const lane = Math.min(free < 0 ? ends.length : free, MOST_LANES - 1);
      ends[lane] = Math.max(ends[lane] ?? 0, reign.to_ms);
      return { ...reign, lane };
    });
  return { placed, lanes: Math.max(1, ends.length) };
}

/** @typedef {{ kind: string, text: string, at_ms: number, event?: number }} Mark */

/**
 * Stands marks that would overlap side by side. In a crowd, one joins the last of its kind.
 * @param {Mark[]} marks @param {number} end_ms @param {number} width
 */
function spread(marks, end_ms, width) {
  /** @type {(Mark & { x: number, half: number, texts: string[] })[]} */
  const placed = [];
  let free = -Infinity;
  for (const mark of marks.toSorted((a, b) => a.at_ms - b.at_ms)) {
    const half = (mark.kind === 'violation' ? VIOLATION_PX : MARK_PX) / 2;
    const own = (width * mark.at_ms) / (end_ms || 1);
    const x = Math.max(own, free + half);
    const isCrowded = x - own > (mark.kind === 'violation' ? 0 : MOST_SHIFT_PX);
    const host =
      isCrowded && placed.findLast((it) => it.kind === mark.kind && it.x + 2 * half > own);
    if (host) host.texts.push(mark.text);
    else {
      placed.push({ ...mark, x, half, texts: [mark.text] });
      free = x + half;
    }
  }
  // Those that have been pushed past the end push back.
  free = width + VIOLATION_PX / 2;
  for (const mark of placed.toReversed()) {
    mark.x = Math.min(mark.x, free - mark.half);
    free = mark.x - mark.half;
  }
  return placed;
}

/**
 * A click on a mark goes exactly there, and not to the time of the pixel.
 * @param {string} kind @param {string} title @param {() => void} go
 */
function mark(kind, title, go, text = '') {
  const onpointerdown = (/** @type {Event} */ event) => {
    event.stopPropagation();
    go();
  };
  return el('div', { class: `mark ${kind}`, title, onpointerdown }, text);
}

/** @param {import('../shell/session.js').Session} session */
export function timeline(session) {
  const track = el('div', { class: 'track' });
  const marks = el('div', { class: 'marks' });
  const veil = el('div', { class: 'veil' });
  const needle = el('div', { class: 'needle' });
  const bar = el(
    'div',
    { class: 'timeline', role: 'slider', tabindex: 0, label: 'timeline.label', 'aria-valuemin': 0 },
    el('div', { class: 'track-frame' }, track, veil),
    marks,
    needle,
  );
  let width = 0;
  let shownAt = -1;
  /** The names that have room to step aside for the needle. @type {{ name: HTMLElement, left: number, length: number }[]} */
  let yielding = [];
  /** @type {string | null} */
  let limit = null;
  /** @type {HTMLElement | undefined} */
  let limitNotice;

  const position = () => session.playhead.steps?.done ?? session.playhead.time_ms;
  const length = () => session.playhead.steps?.total ?? session.playhead.end_ms;

  /** @param {HTMLElement} element @param {number} from @param {number} [to] */
  function place(element, from, to) {
    const percent = (/** @type {number} */ ms) => `${(100 * ms) / (length() || 1)}%`;
    element.style.left = percent(from);
    if (to !== undefined) element.style.width = percent(to - from);
    return element;
  }

  function sayLimit() {
    limitNotice?.remove();
    if (limit) limitNotice = notify(limit, 'warning');
  }

  function drawRun() {
    const { steps } = session.playhead;
    const run = steps ? session.player.timelineOfSteps() : session.player.timeline();
    const notches = steps && steps.total * LEAST_NOTCH_PX <= width ? steps.total : 0;
    track.style.setProperty('--notches', String(notches || 1));
    const names = session.player.names();
    const { placed, lanes } = assignLanes(run.reigns);
    if (run.limit !== limit) {
      limit = run.limit;
      sayLimit();
    }
    [yielding, shownAt] = [[], -1];
    track.replaceChildren(
      ...placed.map(({ node, from_ms, to_ms, lane }) => {
        const title = t('timeline.reign', { node: names[node - 1] });
        const room = (width * (to_ms - from_ms)) / run.end_ms;
        const text = [title, names[node - 1]].find((it) => room >= LETTER_PX * (breadth(it) + 1));
        const name = el('span', {}, text ?? '');
        const needed = LETTER_PX * (breadth(text ?? '') + 1);
        if (room > 2 * needed)
          yielding.push({ name, left: (width * from_ms) / run.end_ms, length: needed });
        const reign = el('div', { class: 'reign', title }, lanes <= 2 && text && name);
        reign.style.top = `${(100 * lane) / lanes}%`;
        reign.style.height = `${100 / lanes}%`;
        return place(reign, from_ms, to_ms);
      }),
      place(el('div', { class: 'unexplored' }), Math.min(run.explored_ms, run.end_ms), run.end_ms),
    );
    const violations = run.violations.map((it) => ({ ...it, kind: 'violation' }));
    marks.replaceChildren(
      ...spread([...run.marks, ...violations], run.end_ms, width).map(
        ({ kind, texts, at_ms, event, x }) => {
          const title = texts.slice(0, MOST_IN_TITLE).join('\n');
          const element =
            event === undefined
              ? mark(kind, title, () => goTo(at_ms))
              : mark(kind, title, () => session.seekEvent(event), texts[1] ? '!!' : '!');
          element.style.left = `${x}px`;
          return element;
        },
      ),
    );
    setAttribute(bar, 'aria-valuemax', Math.ceil(run.end_ms));
    moveNeedle();
  }

  function moveNeedle() {
    const at = Math.round(width * Math.min(1, position() / (length() || 1)));
    if (at === shownAt) return;
    shownAt = at;
    needle.style.transform = veil.style.transform = `translateX(${at}px)`;
    for (const { name, left, length } of yielding)
      name.style.translate = at > left && at < left + length ? `${at - left}px` : '';
  }

  /** @param {number} ms */
  function goTo(ms) {
    session.pause();
    const within = Math.max(0, Math.min(ms, length()));
    if (session.isManual) session.seekStep(Math.round(within));
    else session.scrub(within);
  }

  /** @param {PointerEvent} event */
  const drag = ({ clientX }) =>
    goTo(Math.round(((clientX - bar.getBoundingClientRect().left) / width) * length()));
  bar.addEventListener('pointerdown', (event) => {
    bar.setPointerCapture(event.pointerId);
    drag(event);
  });
  bar.addEventListener(
    'pointermove',
    (event) => bar.hasPointerCapture(event.pointerId) && drag(event),
  );
  bar.addEventListener('keydown', (event) => {
    const [end, { steps }] = [length(), session.playhead];
    const [arrow, page] = steps ? [1, 10] : [end / ARROW_STEPS, end / PAGE_STEPS];
    const moves = {
      ArrowRight: arrow,
      ArrowUp: arrow,
      ArrowLeft: -arrow,
      ArrowDown: -arrow,
      PageUp: page,
      PageDown: -page,
      Home: -end,
      End: end,
    };
    if (!(event.key in moves) || event.altKey) return;
    // A presenter's clicker sends Page Down to go on.
    if (event.key.startsWith('Page') && wasClicked(bar)) return;
    event.preventDefault();
    goTo((steps?.done ?? session.time) + moves[/** @type {keyof typeof moves} */ (event.key)]);
  });

  new ResizeObserver(([{ contentRect }]) => {
    width = contentRect.width;
    drawRun();
  }).observe(bar);
  session.on('timeline', drawRun);
  session.on('tick', moveNeedle);
  session.on('stop', (reason) => reason === 'end' && sayLimit());
  session.on('refresh', () => {
    // A screen reader would read out every change of a focused slider.
    if (session.playing && bar.ariaValueNow !== null) return;
    const { steps } = session.playhead;
    setAttribute(bar, 'aria-valuenow', steps?.done ?? Math.floor(session.time));
    setAttribute(bar, 'aria-valuetext', formatPlayhead({ steps, time_ms: session.time }));
  });
  return bar;
}
