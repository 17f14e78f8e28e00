// The large sentence under the stage.

import { withChips } from '../shell/chips.js';
import { byId, setAttribute } from '../shell/dom.js';
import { formatTime, t } from '../shell/i18n.js';
import { announcer } from './announcer.js';

const RANK = { routine: 0, plain: 1, decision: 2, milestone: 3 };
/** In playback a sentence stays this long, or the shorter time if a weightier one comes. */
const HOLD_MS = 1300;
const LEAST_HOLD_MS = 400;
const SHORT_TEXT = 72;
const LONG_TEXT = 120;

/** @typedef {{ kind: string, rank: number, text: string, mentions?: import('../core').Mention[], event?: import('../core').EventView | null }} Sentence */

/** The violation that the latest event caused, if it caused one. @param {import('../core').Frame} frame */
export function freshViolation({ checks, caption }) {
  return (
    checks.find(({ violation }) => violation && violation.event >= (caption?.index ?? 0))
      ?.violation ?? null
  );
}

/**
 * Chooses a run's sentences so that each can be read in playback.
 * @param {import('../shell/session.js').Session} session
 * @returns {(playing: boolean) => Sentence | null} The sentence to put up now, if it is a new one.
 */
export function pacedSentences(session) {
  let shown = { text: '', rank: 0, at: -Infinity, events: 0 };
  /** The first of the weightiest sentences that came meanwhile: it is usually the cause of the rest. @type {Sentence | null} */
  let waiting = null;

  function sentence() {
    const { frame, description } = session;
    const violation = freshViolation(frame);
    if (session.time !== session.playhead.time_ms)
      return {
        kind: 'summary',
        rank: 0,
        text: t('figure.working', { time: formatTime(session.time) }),
      };
    if (session.caption !== null) return { kind: 'given', rank: Infinity, text: session.caption };
    if (violation) return { ...violation, kind: 'violation', rank: Infinity };
    if (frame.caption)
      return { ...frame.caption, kind: frame.caption.weight, rank: RANK[frame.caption.weight] };
    return { kind: 'summary', rank: 0, text: description.algorithm.summary };
  }

  /** The sentence to show now, if the one that is up has had its time. @param {number} now @param {boolean} playing */
  function due(now, playing) {
    const latest = { ...sentence(), event: session.frame.caption };
    // A step that breaks a rule is the one not to miss.
    if (latest.event?.breaks.length) latest.rank += 1;
    const jumped = shown.at === -Infinity || session.playhead.events < shown.events;
    // Steps are already paced for reading.
    if (!playing || jumped || session.isManual || latest.rank === Infinity) return latest;
    if (latest.text !== shown.text && latest.rank > (waiting?.rank ?? RANK.plain)) waiting = latest;
    const hold = waiting && waiting.rank > shown.rank ? LEAST_HOLD_MS : HOLD_MS;
    return now - shown.at < hold ? null : waiting;
  }

  session.on('scenario', () => {
    shown.at = -Infinity;
    waiting = null;
  });

  return (playing) => {
    const now = performance.now();
    const next = due(now, playing);
    if (!next) return null;
    waiting = null;
    if (next.text === shown.text && shown.at !== -Infinity) return null;
    shown = { ...next, at: now, events: session.playhead.events };
    return next;
  };
}

/** Whether a sentence is worth interrupting a screen reader for. @param {Sentence} sentence */
export const isMilestone = ({ rank }) => rank >= RANK.milestone;

/** A text's length in Latin letters, of which a Chinese character is as wide as two. @param {string} text */
export const breadth = (text) => text.replace(/[\u3000-\uffef]/g, '..').length;

/** @param {import('../shell/session.js').Session} session */
export function mountCaption(session) {
  const caption = byId('caption');
  const announce = announcer(byId('announcer'));
  const nextSentence = pacedSentences(session);

  /** @param {Sentence} sentence */
  function render(sentence) {
    const { kind, text } = sentence;
    caption.replaceChildren(...withChips(session, sentence));
    caption.classList.toggle('short', breadth(text) <= SHORT_TEXT);
    caption.classList.toggle('long', breadth(text) > LONG_TEXT);
    setAttribute(caption, 'data-kind', kind);
    if (session.playing && isMilestone(sentence)) announce(text, true);
  }

  session.on('refresh', () => {
    const sentence = nextSentence(session.playing);
    if (sentence) render(sentence);
    if (!session.playing) announce(caption.textContent, false);
    if (session.playing && !sentence) return;
    session.told = sentence?.event ?? session.frame.caption;
    session.emit('told');
  });
}
