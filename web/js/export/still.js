// The stage with its heading and caption, as one 16:9 picture: a PNG, or a frame of a video.

import { frameOf } from '../shell/engine.js';
import { t } from '../shell/i18n.js';
import { font, readPalette } from '../stage/palette.js';
import { sizeCanvas } from '../stage/sprites.js';
import { Stage } from '../stage/stage.js';
import { formatPlayhead } from '../stage/timeline.js';

const [WIDTH, HEIGHT] = [1024, 576];
const MARGIN = 20;
const ROOM = WIDTH - 2 * MARGIN;
const CLOCK_WIDTH = 140;
const HEADING = { size: 15, leading: 21, padding: 10 };
const CAPTION = { size: 19, leading: 25, padding: 13, leastLines: 2, mostLines: 7 };

/**
 * Breaks a text into lines between words, of which Chinese has no spaces to tell.
 * @param {CanvasRenderingContext2D} context @param {string} text @param {number} width @param {number} most
 */
function wrap(context, text, width, most) {
  const lines = [''];
  for (const { segment, isWordLike } of new Intl.Segmenter(undefined, {
    granularity: 'word',
  }).segment(text)) {
    const last = lines.length - 1;
    if (!isWordLike || !lines[last] || context.measureText(lines[last] + segment).width <= width)
      lines[last] += segment;
    else if (lines.length < most) lines.push(segment);
    else return lines.with(last, `${lines[last].trimEnd()}…`);
  }
  return lines;
}

export class Still {
  canvas = document.createElement('canvas');
  #stage = new Stage(document.createElement('canvas'));
  #palette = readPalette();
  #captionFont = `${CAPTION.size}px ${getComputedStyle(document.documentElement).getPropertyValue('--serif')}`;
  #context;
  #title;
  /** What was run, so that it can be run again. */
  #setup;
  #omitted;
  /** The lines that name the rules that are off. */
  #broken;
  #captionLines;
  #top;
  #bottom;

  /**
   * @param {import('../core').Description} description
   * @param {string[]} captions Every caption that it will show, to leave room for the longest.
   * @param {{ heartbeats: boolean, extras: Record<string, unknown> }} shown How the page shows the run.
   * @param {number} pixels The picture's width.
   */
  constructor({ title, algorithm, rules, size, world }, captions, { heartbeats, extras }, pixels) {
    const context = sizeCanvas(this.canvas, WIDTH, HEIGHT, pixels / WIDTH, true);
    this.#context = context;
    this.#title = title?.trim() || algorithm.label;
    const seed = String(world.find(({ path }) => path[0] === 'seed')?.value);
    const setup = t(`export.run.${size.path[0]}`, { size: String(size.value), seed });
    this.#setup = [title?.trim() && algorithm.label, setup].filter(Boolean).join(' · ');
    this.#omitted = !heartbeats && t('export.no_heartbeats');

    context.font = font(this.#palette, HEADING.size, 650);
    const off = rules.filter(({ broken }) => broken).map(({ label }) => `“${label}”`);
    const key = off.length === 1 ? 'export.rule_off' : 'export.rules_off';
    this.#broken = off.length > 0 ? wrap(context, t(key, { rules: off.join(' · ') }), ROOM, 4) : [];
    this.#top = HEADING.padding + (2 + this.#broken.length) * HEADING.leading;

    const lines = captions.map((text) => this.#wrapCaption(text, CAPTION.mostLines).length);
    this.#captionLines = Math.max(CAPTION.leastLines, ...lines);
    this.#bottom = HEIGHT - 2 * CAPTION.padding - this.#captionLines * CAPTION.leading;
    this.#stage.set({ heartbeats, picture: extras.picture });
    this.#stage.resize(WIDTH, this.#bottom - this.#top, pixels / WIDTH);
  }

  /**
   * @param {import('../shell/engine.js').Player} player
   * @param {import('../core').Playhead} playhead
   * @param {string | null} [caption] A sentence in place of the narration.
   * @param {number[]} [highlight]
   */
  async paint(player, playhead, caption, highlight = []) {
    const [context, palette, stage] = [this.#context, this.#palette, this.#stage];
    stage.set({ highlight });
    stage.show(player, playhead);
    // Some painters load on demand.
    while (!stage.painter) await stage.next('scene');
    const frame = frameOf(player, playhead);
    context.fillStyle = palette.paper;
    context.fillRect(0, 0, WIDTH, HEIGHT);
    context.drawImage(stage.canvas, 0, this.#top, WIDTH, this.#bottom - this.#top);
    context.fillStyle = palette.line;
    context.fillRect(MARGIN, this.#bottom, ROOM, 1);
    this.#paintHeading(frame.summary, playhead);

    const lines = this.#wrapCaption(caption ?? frame.caption?.text ?? '', this.#captionLines);
    Object.assign(context, { fillStyle: palette.ink, textAlign: 'center' });
    lines.forEach((line, place) => {
      const y = (this.#bottom + HEIGHT) / 2 + (place - (lines.length - 1) / 2) * CAPTION.leading;
      context.fillText(line.trim(), WIDTH / 2, y, ROOM);
    });
  }

  dispose() {
    this.#stage.dispose();
  }

  /** @param {string} text @param {number} most */
  #wrapCaption(text, most) {
    this.#context.font = this.#captionFont;
    return wrap(this.#context, text, ROOM - MARGIN, most);
  }

  /** @param {string} summary @param {import('../core').Playhead} playhead */
  #paintHeading(summary, playhead) {
    const [context, palette] = [this.#context, this.#palette];
    const y = (/** @type {number} */ row) => HEADING.padding + (row + 0.5) * HEADING.leading;
    const room = ROOM - CLOCK_WIDTH;
    context.font = font(palette, HEADING.size, 650);
    Object.assign(context, { fillStyle: palette.ink, textAlign: 'left' });
    context.fillText(wrap(context, this.#title, room, 1)[0], MARGIN, y(0), room);
    context.fillStyle = palette.refusal;
    for (const [row, line] of this.#broken.entries())
      context.fillText(line, MARGIN, y(2 + row), ROOM);

    Object.assign(context, { font: font(palette, HEADING.size), fillStyle: palette.muted });
    const parts = [this.#setup, summary, this.#omitted].filter(Boolean);
    context.fillText(parts.join(' · '), MARGIN, y(1), ROOM);
    context.textAlign = 'right';
    context.fillText(formatPlayhead(playhead), WIDTH - MARGIN, y(0));
  }
}
