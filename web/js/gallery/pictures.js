// Each lesson's picture: its real run at a telling moment, on a stage of its own while it is near the screen.

import { loadLesson, playerOf } from '../lessons/library.js';
import { el } from '../shell/dom.js';
import { nextTask } from '../shell/tasks.js';
import { Stage } from '../stage/stage.js';

/** How far the picture is from its caption towards the next event, so that messages are on their way. */
const ONWARD = 0.6;

/** @param {import('../lessons/library.js').Lesson} lesson @param {HTMLCanvasElement} canvas */
function draw(lesson, canvas) {
  const player = playerOf(lesson);
  const { captions, exercise } = player.describe();
  // A puzzle shows where it begins, with its logs if it has any.
  const beginning = {
    at_ms: exercise?.from_ms ?? 0,
    tab: /"(log|accepted)"/.test(player.scenario()) ? 'boards' : null,
  };
  const caption = lesson.picture
    ? captions[lesson.picture - 1]
    : (captions.find(({ answer }) => answer) ?? captions.at(-1) ?? beginning);
  let playhead = player.go(caption);
  const [next] = player.events(0, 1, true);
  if (next && !exercise && next.at_ms > playhead.time_ms)
    playhead = player.seek(playhead.time_ms + ONWARD * (next.at_ms - playhead.time_ms));
  const stage = new Stage(canvas);
  // At this size the nodes read better, unless the caption is about the boards.
  stage.set({ heartbeats: false, picture: caption.tab === 'boards' ? 'boards' : 'nodes' });
  stage.show(player, playhead);
  return () => {
    stage.dispose();
    player.free();
    canvas.width = 0;
  };
}

export class Pictures {
  /** The canvases near the screen, each with what takes its picture down once it has one. @type {Map<HTMLCanvasElement, (() => void) | null>} */
  #near = new Map();
  /** @type {Set<HTMLCanvasElement>} */
  #all = new Set();
  #observer;

  /** @param {HTMLElement} root What scrolls. */
  constructor(root) {
    const onChange = (/** @type {IntersectionObserverEntry[]} */ entries) => {
      for (const { target, isIntersecting } of entries) {
        const canvas = /** @type {HTMLCanvasElement} */ (target);
        if (isIntersecting) this.#show(canvas);
        else this.#hide(canvas);
      }
    };
    this.#observer = new IntersectionObserver(onChange, { root, rootMargin: '300px' });
  }

  /** @param {string} id */
  of(id) {
    const canvas = el('canvas', { 'data-lesson': id, 'aria-hidden': 'true', width: 0 });
    this.#all.add(canvas);
    this.#observer.observe(canvas);
    return canvas;
  }

  forgetRemoved() {
    for (const canvas of this.#all) {
      if (canvas.isConnected) continue;
      this.#hide(canvas);
      this.#observer.unobserve(canvas);
      this.#all.delete(canvas);
    }
  }

  /** @param {HTMLCanvasElement} canvas */
  async #show(canvas) {
    if (!this.#near.has(canvas)) this.#near.set(canvas, null);
    // A card does without its picture. Opening the lesson says what is wrong.
    const lesson = await loadLesson(canvas.dataset.lesson ?? '').catch(() => undefined);
    await nextTask();
    if (lesson && this.#near.get(canvas) === null) this.#near.set(canvas, draw(lesson, canvas));
  }

  /** @param {HTMLCanvasElement} canvas */
  #hide(canvas) {
    this.#near.get(canvas)?.();
    this.#near.delete(canvas);
  }
}
