// The gallery's lessons: their index, their files, and opening one.

import { Player } from '../shell/engine.js';
import { language, t } from '../shell/i18n.js';
import { openingOf } from '../shell/moments.js';
import { clearNotices } from '../shell/notices.js';
import { fetchJson, sharedUrl } from '../shell/site.js';
import { lessonIn, partsOf } from './state.js';

/**
 * @typedef {import('../shell/session.js').Session} Session
 * @typedef {1 | 2} Side
 * @typedef {Record<string, string>} Words A text in each language.
 * @typedef {{ id: string, group: string, path: string, title: Words, summary: Words, difficulty?: string, steps: number, switches: boolean }} Entry
 *
 * @typedef {object} Lesson
 * @property {string} id
 * @property {string} group
 * @property {Words} title
 * @property {object} scenario
 * @property {string} [difficulty] Only a puzzle has one. Its scenario is an exercise, with no captions.
 * @property {number} [picture] The step that the gallery shows, from 1.
 * @property {{ title: string | Words, url: string }} [source]
 * @property {{ from: Words, to: Words, patch: object }} [switch]
 * @property {Entry} [next]
 */

/** @type {Promise<Entry[]> | null} */
let entries = null;
/** @type {Map<string, Lesson>} */
const loaded = new Map();

/** @param {string | Words} words */
export function say(words) {
  return typeof words === 'string' ? words : (words[language] ?? Object.values(words)[0]);
}

/** Every lesson, in the gallery's order. @returns {Promise<Entry[]>} */
export function index() {
  entries ??= fetchJson('lessons/index.json').catch((error) => {
    entries = null;
    throw error;
  });
  return entries;
}

/** @param {string} [id] */
export function loadedLesson(id = '') {
  return loaded.get(id);
}

/** Only what the index lists is fetched, so an ID may come from anywhere. @param {string} id */
export async function loadLesson(id) {
  const all = await index();
  const place = all.findIndex((entry) => entry.id === id);
  if (place >= 0 && !loaded.has(id)) {
    const { path, group, difficulty } = all[place];
    // Lessons lead to lessons, and puzzles to puzzles.
    const next = all.slice(place + 1).find((it) => !it.difficulty === !difficulty);
    loaded.set(id, { ...(await fetchJson(`lessons/${path}`)), id, group, next });
  }
  return loaded.get(id);
}

/** Like `loadLesson`, but an unknown ID throws. @param {string} id */
export async function requireLesson(id) {
  const lesson = await loadLesson(id);
  if (!lesson) throw new Error(t('lessons.unknown', { id }));
  return lesson;
}

/** The title of one side's run. @param {Lesson} lesson @param {Side} [side] */
function titleOf(lesson, side) {
  const label = lesson.switch?.[side === 2 ? 'to' : 'from'];
  return label ? `${say(lesson.title)} · ${say(label)}` : say(lesson.title);
}

/** @param {Lesson} lesson @param {Side} [side] */
export function playerOf(lesson, side) {
  // With the title in the scenario, it goes along into links, files and exports.
  const first = Player.open(JSON.stringify({ ...lesson.scenario, title: titleOf(lesson, side) }));
  if (side !== 2 || !lesson.switch) return first;
  const second = first.patched(JSON.stringify(lesson.switch.patch));
  first.free();
  return second;
}

/**
 * Opens a lesson at its first caption or, given `at`, at the first from that time on.
 * @param {Session} session @param {string} id @param {Side} [wanted]
 * @param {{ undoable?: boolean, at?: number }} [options]
 */
export async function openLesson(session, id, wanted = 1, { undoable = true, at = 0 } = {}) {
  const lesson = await requireLesson(id);
  const side = lesson.switch ? wanted : 1;
  const player = playerOf(lesson, side);
  clearNotices();
  if (lesson.difficulty) {
    const moment = { at_ms: player.describe().exercise?.from_ms ?? 0 };
    return session.open(player, { undoable, moment, extras: { puzzle: id } });
  }
  const step = player.describe().captions.find(({ at_ms }) => at_ms >= at);
  const { at_ms, after_events } = step ?? openingOf(player);
  session.open(player, {
    undoable,
    moment: { at_ms, after_events },
    extras: { lesson: { id, side } },
  });
}

/** The forms that each side's scenario may take. @type {Map<string, string[]>} */
const forms = new Map();

/** Whether the run is a lesson just as the gallery has it today. @param {Session} session */
export function matchesGallery(session) {
  const { id, side, original } = lessonIn(session);
  const lesson = loadedLesson(id);
  if (!lesson || original) return false;
  const formOf = (/** @type {string} */ source) => JSON.stringify(partsOf(source));
  const key = `${side} ${id}`;
  if (!forms.has(key)) {
    // A link spells out the options that a file leaves to their defaults.
    const opened = playerOf(lesson, side);
    const players = [opened, Player.open(opened.fragment(false, '{}'))];
    forms.set(
      key,
      players.map((player) => formOf(player.scenario())),
    );
    for (const player of players) player.free();
  }
  return forms.get(key)?.includes(formOf(session.source)) ?? false;
}

/** The scenario with the title that the page shows, and without captions that are set aside. @param {Session} session */
export async function sourceAsShown(session) {
  const { id, side, original } = lessonIn(session);
  const scenario = JSON.parse(session.source);
  const lesson = id === undefined ? undefined : await loadLesson(id).catch(() => undefined);
  if (lesson) scenario.title = titleOf(lesson, side);
  if (original) scenario.captions = undefined;
  return JSON.stringify(scenario);
}

/** The short address of a lesson's first side. @param {string} id */
export function addressOf(id) {
  return `?lesson=${encodeURIComponent(id).replaceAll('%2F', '/')}`;
}

/** The short link to the open lesson, with its side and the page's language. @param {Session} session */
export function shortLink(session) {
  const { id = String(session.extras.puzzle), side } = lessonIn(session);
  return sharedUrl(`${addressOf(id)}${side === 2 ? '&side=2' : ''}&lang=${language}`);
}
