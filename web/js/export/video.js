// A stretch of playback as a video. It is encoded frame by frame, so a slow machine drops none.

import {
  BufferTarget,
  CanvasSource,
  getFirstEncodableVideoCodec,
  Mp4OutputFormat,
  Output,
  QUALITY_HIGH,
  WebMOutputFormat,
} from 'mediabunny';
import { Player } from '../shell/engine.js';
import { t } from '../shell/i18n.js';
import { isBefore } from '../shell/moments.js';
import { nextTask } from '../shell/tasks.js';
import { breadth } from '../stage/caption.js';
import { Still } from './still.js';

const PIXELS = 1280;
const FRAMES_A_SECOND = 30;
/** Pauses for captions come on top. */
const MOST_MOVING_FRAMES = 119 * FRAMES_A_SECOND;
const CLOSING_SECONDS = 1;
/** A picture that stands still needs few frames. */
const STILL_FRAME_SECONDS = 0.5;

/** Lets the page breathe, and ends an export that has been withdrawn. @param {AbortSignal} signal */
async function yieldToPage(signal) {
  await nextTask();
  signal.throwIfAborted();
}

/** @param {string} text */
const readingSeconds = (text) => Math.min(1.5 + breadth(text) / 25, 15);

/**
 * Plays a stretch, and gives each picture to show with its length. It stops at every caption.
 * @param {Player} player @param {import('../core').Excerpt} excerpt @param {number | undefined} speed
 * @returns {Generator<{ playhead: import('../core').Playhead, caption?: import('../core').CaptionView, seconds: number }, number | undefined>}
 *   In the end, the time at which it was cut short, if it was.
 */
function* shots(player, { from_ms, until_ms }, speed) {
  const captions = player.describe().captions.filter(({ at_ms }) => at_ms >= from_ms);
  let playhead = player.playhead();
  let frames = 0;
  for (const caption of [...captions, undefined]) {
    const goal = caption && caption.at_ms <= until_ms ? caption : { at_ms: until_ms };
    while (isBefore(playhead.moment, goal) && playhead.stop !== 'end') {
      const isCut = ++frames > MOST_MOVING_FRAMES;
      yield { playhead, seconds: isCut ? CLOSING_SECONDS : 1 / FRAMES_A_SECOND };
      if (isCut) return playhead.time_ms;
      playhead = player.advance(1000 / FRAMES_A_SECOND, speed);
    }
    playhead = player.go(goal);
    // A run may finish before its last captions are due.
    if (!caption || (goal !== caption && playhead.stop !== 'end')) break;
    yield { playhead, caption, seconds: readingSeconds(caption.text) };
  }
  yield { playhead, seconds: CLOSING_SECONDS };
}

/**
 * @param {import('./formats.js').Order} order
 * @returns {Promise<import('./formats.js').Product>}
 */
export async function record({ session, source, excerpt, signal, progress }) {
  const player = Player.open(source);
  const description = player.describe();
  const texts = description.captions.map(({ text }) => text);
  const still = new Still(description, texts, session, PIXELS);
  /** @type {Output<Mp4OutputFormat | WebMOutputFormat, BufferTarget> | undefined} */
  let output;
  try {
    const { width, height } = still.canvas;
    // H.264 plays in the most programs, but not every browser can write it.
    const codec = await getFirstEncodableVideoCodec(['avc', 'vp9', 'vp8'], { width, height });
    if (!codec) throw new Error(t('export.no_codec'));
    const format = codec === 'avc' ? new Mp4OutputFormat() : new WebMOutputFormat();
    const track = new CanvasSource(still.canvas, { codec, bitrate: QUALITY_HIGH });
    output = new Output({ format, target: new BufferTarget() });
    output.addVideoTrack(track, { frameRate: FRAMES_A_SECOND });
    await output.start();

    while (!player.approach({ at_ms: excerpt.from_ms })) await yieldToPage(signal);
    // Several steps may stand at time 0.
    if (player.playhead().steps && excerpt.from_ms === 0) player.seekStep(0);
    const film = shots(player, excerpt, session.speed);
    let clock = 0;
    let shot = film.next();
    for (; !shot.done; shot = film.next()) {
      const { playhead, caption, seconds } = shot.value;
      await still.paint(player, playhead, caption?.text, caption?.highlight);
      const length = Math.min(seconds, STILL_FRAME_SECONDS);
      for (let left = Math.round(seconds / length); left > 0; left--) {
        await Promise.all([track.add(clock, length), yieldToPage(signal)]);
        clock += length;
      }
      progress(playhead.time_ms);
    }
    await output.finalize();
    return {
      content: /** @type {ArrayBuffer} */ (output.target.buffer),
      ending: format.fileExtension,
      type: format.mimeType,
      cutShortAt: shot.value,
    };
  } finally {
    if (output?.state === 'started') await output.cancel();
    player.free();
    still.dispose();
  }
}
