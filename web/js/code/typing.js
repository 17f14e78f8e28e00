// Keeps the editor's text and the run in step. A text that works becomes the run's script, at the
// same moment. One that does not is kept as a draft, and the last run that worked stays.

import { Emitter } from '../shell/emitter.js';
import { nextTask } from '../shell/tasks.js';
import { drafts, keepDraft } from './drafts.js';
import { failureOf, scriptOf, withScript } from './run.js';

/** @typedef {import('./run.js').Failure} Failure */

const PAUSE_MS = 350;
/** An edit that takes out more characters leaves the text from before it as a draft of its own. */
const LARGE_CUT = 200;

/** Emits `text` when it has another text to show, and `verdict`. @extends {Emitter<'text' | 'verdict'>} */
export class Typing extends Emitter {
  text = '';
  /** Why the text has not become the run's script. @type {Failure | null} */
  refusal = null;
  /** The run's script. */
  #base = '';
  /** @type {string | undefined} */
  #document;
  /** Whether typing made the run's last change, so that more of it is the same step to undo. */
  #isLastChange = false;
  #pending = 0;

  /** @param {import('../shell/session.js').Session} session */
  constructor(session) {
    super();
    this.session = session;
    session.on('scenario', () => this.#follow());
    for (const name of /** @type {const} */ (['revise', 'open']))
      session.on(name, () => (this.#isLastChange = false));
    this.#follow();
  }

  /** Whether the run on the stage is this text's. */
  get isRunning() {
    return this.text === this.#base;
  }

  /** @param {string} text @param {number} removed How many characters the edit took out. */
  write(text, removed) {
    const before = this.text;
    this.text = text;
    this.#keep(removed > LARGE_CUT ? undefined : before);
    clearTimeout(this.#pending);
    this.#pending = setTimeout(() => this.run(), PAUSE_MS);
  }

  /** Runs the text. Unless it `mayFail`, it must get as far as the playhead. */
  async run({ mayFail = false } = {}) {
    const { session, text } = this;
    clearTimeout(this.#pending);
    if (this.isRunning) return this.#judge(null);
    const { source } = session;
    const { player, refusal } = withScript(session.player, text);
    if (!player) return this.#judge(refusal);
    const isOutdated = () => text !== this.text || source !== session.source;
    while (!isOutdated() && !player.approach(session.moment)) await nextTask();

    const failure = failureOf(player);
    if (isOutdated()) {
      player.free();
      if (text === this.text) await this.run({ mayFail });
    } else if (failure && !mayFail && (failure.at_ms ?? 0) <= session.time) {
      player.free();
      this.#judge(failure);
    } else this.#adopt(player);
  }

  /** @param {import('../shell/engine.js').Player} player */
  #adopt(player) {
    const { session } = this;
    this.#base = this.text;
    this.#keep();
    const { moment, selected } = session;
    session.revise(player, { moment, selected, joinsLast: this.#isLastChange });
    this.#isLastChange = true;
    this.#judge(null);
  }

  /** @param {Failure | null} refusal */
  #judge(refusal) {
    this.refusal = refusal;
    this.emit('verdict');
  }

  /** @param {string} [replaced] */
  #keep(replaced) {
    const { document, extras } = this.session;
    keepDraft({ text: this.text, base: this.#base, document, course: extras.course }, replaced);
  }

  /** Takes in a script that has come from elsewhere: a link, a starter, or Undo. */
  #follow() {
    const { document, extras } = this.session;
    const script = scriptOf(this.session) ?? '';
    const isSame = script === this.#base;
    if (isSame && document === this.#document) return;
    [this.#base, this.#document] = [script, document];
    // A hunt's result is another run of the same work.
    if (isSame && extras.hunt && !this.isRunning) this.#keep();
    const draft = drafts().find((it) => it.document === document);
    this.text = script && draft?.base === script ? draft.text : script;
    this.refusal = null;
    this.emit('text');
    clearTimeout(this.#pending);
    // The session is in the middle of a change.
    this.#pending = setTimeout(() => this.run());
  }
}
