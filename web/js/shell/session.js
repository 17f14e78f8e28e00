// One open document: a scenario and its extras, with a playhead, a selection and what can be undone.
// The run, the comparison and the experiment each have a session of their own.

import { appearance } from './appearance.js';
import { Emitter } from './emitter.js';
import { engine, frameOf, Player } from './engine.js';
import { t } from './i18n.js';
import { isBefore, START } from './moments.js';
import { sharedUrl } from './site.js';

/** Text panels need not follow every frame. */
const REFRESH_MS = 200;
/** A late frame must not make playback jump. */
const LONGEST_FRAME_MS = 100;
const SLICE_MS = 8;
const MOST_UNDO = 100;
const NO_LOSS = () => undefined;

/**
 * @typedef {'leave' | 'revise' | 'open' | 'scenario' | 'extras' | 'timeline' | 'tick' | 'refresh' | 'state' | 'stop' | 'mismatch' | 'told' | 'switch' | 'check' | 'solved' | 'hunt' | 'line'} SessionEvent
 * @typedef {import('./moments.js').Moment} Moment
 * @typedef {{ source: string, moment: Moment, extras: Record<string, any> }} Snapshot
 *
 * @typedef {object} Driver Moves the player in step with other runs, as a comparison does.
 * @property {boolean} isBehind Whether any of the other runs is.
 * @property {Player['advance']} advance
 * @property {Player['step']} step
 * @property {(extras: Record<string, any>) => Record<string, any>} pin Adds the other runs' digests to a link's extras.
 */

/** docs/page-internals.md says when each event is emitted. @extends {Emitter<SessionEvent>} */
export class Session extends Emitter {
  /** The name under which the history knows the open document. @type {string | undefined} */
  document;
  playing = false;
  /** Simulated time per real time, or `undefined` to let the run set the pace. @type {number | undefined} */
  speed;
  /** @type {import('../core').Target} */
  selected = 'all';
  heartbeats = true;
  /** An embed that has scrolled out of view holds its place, as a hidden page does. */
  inView = true;
  /** Nodes to draw the eye to. @type {number[]} */
  highlight = [];
  /** A sentence to show in place of the narration. @type {string | null} */
  caption = null;
  /** The event whose sentence is under the stage. @type {import('../core').EventView | null} */
  told = null;
  /** Where playback pauses, once. @type {Moment | null} */
  pauseAt = null;
  /** Whether a prediction is open, which what has yet to happen would give away. */
  hidesFuture = false;
  /** What features keep in the link. @type {Record<string, any>} */
  extras = {};
  /** @type {Driver | null} */
  driver = null;
  /** Says what the last change took away, if anything. @type {() => string | undefined} */
  loss = NO_LOSS;

  /** @type {Snapshot[]} */
  #past = [];
  /** @type {Snapshot[]} */
  #future = [];
  /** Where to go once the run is worked out that far. @type {Moment | null} */
  #goal = null;
  /** Whether the digest of the link that was opened has yet to be checked. */
  #unchecked = false;
  #animation = 0;
  #exploration = 0;
  #lastFrameAt = 0;
  #lastRefreshAt = 0;
  #lastTimelineAt = 0;

  /** @param {Player} player */
  constructor(player) {
    super();
    this.player = player;
    this.playhead = player.playhead();
    this.description = player.describe();
    /** The scenario's text, kept outside wasm so that it survives a panic. */
    this.source = player.scenario();
    document.addEventListener('visibilitychange', () => this.#schedule());
    appearance.on('language', () => {
      this.#scenarioChanged();
      this.#moved(this.playhead);
    });
    engine.on('whole', () => this.#adopt(Player.open(this.source), this.moment, this.selected));
  }

  get frame() {
    return frameOf(this.player, this.playhead);
  }

  /** The playhead's moment, or where it is about to be while a long run is worked out. @returns {Moment} */
  get moment() {
    return this.#goal ?? this.playhead.moment;
  }

  /** Whether its algorithm has nodes and a network. */
  get isCluster() {
    return this.description.size.path[0] === 'nodes';
  }

  /** Whether messages and timers wait to be chosen. */
  get isManual() {
    return Boolean(this.playhead.steps);
  }

  /** Whether its algorithm is the user's own code. */
  get isScript() {
    return this.description.algorithm.name === 'script';
  }

  /** Whether a kind of action may be added, which only an exercise limits. @param {unknown} action A `do`, or its name. */
  allows(action) {
    const name = typeof action === 'string' ? action : Object.keys(Object(action))[0];
    return this.description.exercise?.allow.includes(name) ?? true;
  }

  /** Whether the nodes may be divided into groups. */
  get allowsPartition() {
    return this.isCluster && (this.allows('partition') || this.allows('split'));
  }

  get time() {
    return this.moment.at_ms;
  }

  /** Whether the run is still being worked out as far as `moment`. */
  get isBehind() {
    return this.#goal !== null;
  }

  /** Whether all that is on show has reached `moment`. */
  get isReady() {
    return !this.isBehind && !this.driver?.isBehind;
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  /**
   * Opens another document, and brings its view forward. A refused input throws, and changes nothing.
   * @param {string | Player} input A scenario's JSON, a link, or a player to take over.
   * @param {{ moment?: Moment, play?: boolean, extras?: Record<string, any>, undoable?: boolean, document?: string }} [options]
   *   By default it opens at the link's playhead, with the link's extras, paused. If it is not
   *   `undoable`, it also takes the last document's place in the history. A `document` that has been
   *   open before is named, so that the history holds no second version of it.
   */
  open(input, { moment, play = false, extras, undoable = true, document } = {}) {
    const player = typeof input === 'string' ? Player.open(input) : input;
    this.emit('leave', { undoable, document });
    if (undoable) this.#remember(this.#snapshot());
    this.playing = play;
    this.#replace(
      player,
      moment ?? player.linkedMoment() ?? START,
      extras ?? player.linkedExtras() ?? {},
    );
  }

  /** Changes the scenario by a JSON merge patch, and starts it again. @param {Record<string, any>} patch */
  edit(patch) {
    const player = this.player.edited(JSON.stringify(patch));
    this.revise(player, { loss: () => player.dropped() });
  }

  /**
   * Takes over a changed version of this document, as one step that can be undone.
   * @param {Player} player
   * @param {{ moment?: Moment, extras?: Record<string, any>, loss?: Session['loss'], selected?: Session['selected'], joinsLast?: boolean }} [options]
   *   With `joinsLast`, one Undo takes back both this change and the last.
   */
  revise(
    player,
    { moment = START, extras = this.extras, loss = NO_LOSS, selected, joinsLast } = {},
  ) {
    this.emit('check', player);
    if (!joinsLast) this.#remember(this.#snapshot());
    Object.assign(this, { extras, loss });
    this.emit('revise', player);
    this.#adopt(player, moment, selected);
  }

  /** Applies a scenario's `do` at the playhead, which starts a new future. @param {unknown} action */
  act(action) {
    if (!this.isReady) throw new Error(t('figure.notYet'));
    const before = this.#snapshot();
    const lossIn = (/** @type {Player} */ player) => {
      const actionsIn = (/** @type {string} */ source) => JSON.parse(source).actions?.length ?? 0;
      const count = actionsIn(before.source) + 1 - actionsIn(player.scenario());
      return () => (count > 0 ? t('figure.laterDropped', { count }) : undefined);
    };
    const grown = this.player.grown(JSON.stringify(action));
    if (grown)
      return this.revise(grown, {
        moment: { at_ms: this.playhead.moment.at_ms },
        loss: lossIn(grown),
      });
    const playhead = this.player.act(JSON.stringify(action));
    this.#remember(before);
    this.emit('revise', this.player);
    this.loss = lossIn(this.player);
    this.#unchecked = false;
    this.playhead = playhead;
    this.#scenarioChanged();
    this.#moved(playhead);
    this.emit('state');
  }

  undo() {
    this.#travel(this.#past, this.#future);
  }

  redo() {
    this.#travel(this.#future, this.#past);
  }

  play() {
    if (this.playhead.stop === 'end') this.rewind();
    this.set({ playing: true });
  }

  pause() {
    if (this.playing) this.set({ playing: false });
  }

  toggle() {
    if (this.playing) this.pause();
    else this.play();
  }

  /** Goes to a time at once, however much work that takes. @param {number} ms */
  seek(ms) {
    this.#jump(this.player.seek(ms));
  }

  /** Goes to a moment as soon as the run is worked out that far, without holding up the page. @param {Moment} moment */
  go(moment) {
    this.#goal = moment;
    this.#explore();
    if (this.#goal) this.emit('refresh');
  }

  /** Like `go`, to a time, that instant included. @param {number} ms */
  scrub(ms) {
    this.go({ at_ms: ms });
  }

  rewind() {
    // Several steps may stand at time 0.
    if (this.isManual) this.seekStep(0);
    else this.go(START);
  }

  /** On a manual network, goes to the end of a step. @param {number} step */
  seekStep(step) {
    this.#jump(this.player.seekStep(step));
  }

  /** Waits until `isReady`. */
  async ready() {
    while (!this.isReady) await this.next('refresh');
  }

  /** Pauses just after an event. @param {number} index */
  seekEvent(index) {
    this.pause();
    this.#jump(this.player.seekEvent(index));
  }

  /** @param {boolean} forward */
  step(forward) {
    this.pause();
    if (this.isReady) this.#jump((this.driver ?? this.player).step(forward, this.heartbeats));
  }

  /** @param {Partial<Pick<Session, 'playing' | 'inView' | 'speed' | 'selected' | 'heartbeats' | 'highlight' | 'caption' | 'pauseAt' | 'hidesFuture'>>} changes */
  set(changes) {
    Object.assign(this, changes);
    this.#schedule();
    this.emit('state');
    this.emit('refresh');
  }

  /** Keeps a feature's state in the link; `undefined` removes it. @param {string} key @param {unknown} value */
  setExtra(key, value) {
    const { [key]: _, ...others } = this.extras;
    this.extras = value === undefined ? others : { ...others, [key]: value };
    this.emit('extras');
  }

  /** The scenario as a link's fragment. @param {boolean} pinned Whether to add the playhead and digest. */
  fragment(pinned) {
    const extras = pinned && this.driver ? this.driver.pin(this.extras) : this.extras;
    return this.player.fragment(pinned, JSON.stringify(extras));
  }

  /** A link that replays the run to the playhead. Wait for `ready` first, or it may hold up the page. */
  link() {
    this.settle();
    return sharedUrl(this.fragment(true));
  }

  /** Finishes at once a move that is waiting for a long run to be worked out. */
  settle() {
    if (this.#goal) this.#jump(this.player.go(this.#goal));
  }

  /** Stops for good, without another call into wasm. */
  halt() {
    this.playing = false;
    cancelAnimationFrame(this.#animation);
    clearTimeout(this.#exploration);
  }

  #snapshot() {
    return { source: this.source, moment: this.moment, extras: this.extras };
  }

  /** @param {Snapshot} snapshot */
  #remember(snapshot) {
    this.#past = [...this.#past.slice(1 - MOST_UNDO), snapshot];
    this.#future = [];
  }

  /** @param {Snapshot[]} from @param {Snapshot[]} to */
  #travel(from, to) {
    const snapshot = from.pop();
    if (!snapshot) return;
    to.push(this.#snapshot());
    this.#replace(Player.open(snapshot.source), snapshot.moment, snapshot.extras);
  }

  /** @param {Player} player @param {Moment} moment @param {Record<string, any>} extras */
  #replace(player, moment, extras) {
    Object.assign(this, { extras, highlight: [], caption: null, pauseAt: null, loss: NO_LOSS });
    this.#adopt(player, moment);
    this.emit('open');
  }

  /** @param {Player} player @param {Moment} moment @param {Session['selected']} selected */
  #adopt(player, moment, selected = 'all') {
    const before = this.player;
    this.player = player;
    this.playhead = player.playhead();
    this.selected = selected;
    this.#goal = moment;
    this.#unchecked = true;
    this.#scenarioChanged();
    this.#moved(this.playhead);
    // A stage may draw the last player until it has been shown this one.
    if (before !== player) before.free();
    this.set({});
  }

  #scenarioChanged() {
    this.description = this.player.describe();
    this.source = this.player.scenario();
    this.emit('scenario');
    this.#lastTimelineAt = -Infinity;
    this.#explore();
  }

  /** Works towards the goal and then to the end of the run, for one slice of time, and comes back for more. */
  #explore(isFirstSlice = true) {
    const start = performance.now();
    const wasKnown = this.player.exploredTime();
    let done = false;
    while (!done && performance.now() - start < SLICE_MS) {
      const arrived = this.#goal && this.player.approach(this.#goal);
      if (arrived) this.#jump(arrived);
      done = !this.#goal && this.player.explore();
    }
    clearTimeout(this.#exploration);
    if (!done) this.#exploration = setTimeout(() => this.#explore(false));
    if (!this.#goal) this.#checkLink(done);

    const hasFinished = done && (this.player.exploredTime() !== wasKnown || !isFirstSlice);
    if (!hasFinished && start - this.#lastTimelineAt < REFRESH_MS) return;
    this.#lastTimelineAt = start;
    // A pool's end is known only once it is worked out.
    this.playhead = { ...this.playhead, end_ms: this.player.playhead().end_ms };
    this.emit('timeline');
  }

  /** Checks the link's digest as soon as that takes no work. @param {boolean} isAllKnown */
  #checkLink(isAllKnown) {
    if (!this.#unchecked) return;
    const linked = this.player.linkedMoment();
    const isThere = linked && !isBefore(linked, this.moment) && !isBefore(this.moment, linked);
    if (!isThere && !isAllKnown) return;
    this.#unchecked = false;
    const warning = this.player.linkMismatch();
    if (warning) this.emit('mismatch', warning);
  }

  /** @param {import('../core').Playhead} playhead */
  #jump(playhead) {
    this.#goal = null;
    this.#moved(playhead);
  }

  /** @param {import('../core').Playhead} playhead @param {boolean} [refresh] */
  #moved(playhead, refresh = true) {
    const extended = playhead.end_ms !== this.playhead.end_ms;
    this.playhead = playhead;
    if (extended) this.#scenarioChanged();
    this.emit('tick');
    if (refresh) this.emit('refresh');
  }

  /** Frames are asked for only while the run plays on a visible page. */
  #schedule() {
    const wanted = this.playing && this.inView && !document.hidden;
    if (wanted === (this.#animation !== 0)) return;
    cancelAnimationFrame(this.#animation);
    this.#lastFrameAt = performance.now();
    this.#animation = wanted ? requestAnimationFrame(this.#onFrame) : 0;
  }

  #onFrame = (/** @type {number} */ now) => {
    this.#animation = requestAnimationFrame(this.#onFrame);
    const elapsed = Math.max(0, Math.min(now - this.#lastFrameAt, LONGEST_FRAME_MS));
    this.#lastFrameAt = now;
    if (!this.isReady) return;

    let playhead = (this.driver ?? this.player).advance(elapsed, this.speed);
    /** @type {string | null} */
    let stop = playhead.stop;
    if (this.pauseAt !== null && !isBefore(playhead.moment, this.pauseAt)) {
      playhead = this.player.go(this.pauseAt);
      this.pauseAt = null;
      stop = 'asked';
    }
    const due = now - this.#lastRefreshAt >= REFRESH_MS;
    if (due) this.#lastRefreshAt = now;
    this.#moved(playhead, due);
    if (!stop) return;
    this.pause();
    this.emit('stop', stop);
  };
}
