// Lists the lessons for the gallery, so that adding a file is all that a new one takes.

import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { filesIn } from './files.js';

/** The gallery's groups, in order. Each has a name at `lessons.group.NAME`. */
const GROUPS = [
  'bully',
  'ring',
  'raft',
  'zab',
  'paxos',
  'lease',
  'clusters',
  'stealing',
  'myths',
  'incidents',
  'puzzles',
];

/** A puzzle has one of these. Each has a name at `lessons.difficulty.NAME`. */
const DIFFICULTIES = ['easy', 'medium', 'hard'];

/** @param {string} source @param {string} path */
async function entryOf(source, path) {
  const [, group, name] = path.match(/^([a-z]+)\/\d+-([a-z0-9-]+)\.json$/) ?? [];
  if (!GROUPS.includes(group))
    throw new Error(`a lesson is GROUP/NN-name.json, where GROUP is one of ${GROUPS.join(', ')}`);
  const lesson = JSON.parse(await readFile(join(source, path), 'utf8'));
  const { title, summary, difficulty, scenario } = lesson;
  if ((group === 'puzzles') !== DIFFICULTIES.includes(difficulty))
    throw new Error(`a puzzle, and only a puzzle, has a "difficulty": ${DIFFICULTIES.join(', ')}`);
  // The number is left out of the ID, so that short links outlive a change of order.
  const id = `${group}/${name}`;
  if (lesson.picture !== undefined && !scenario.captions?.[lesson.picture - 1])
    throw new Error('"picture" is the number of one of its captions, from 1');
  const captions = [...(scenario.captions ?? []), ...(lesson.switch?.patch.captions ?? [])];
  const [steps, switches] = [captions.length, 'switch' in lesson];
  const words = [
    scenario.algorithm,
    lesson.source?.title ?? '',
    scenario.exercise?.task ?? '',
    ...captions.map(({ text }) => text),
  ]
    .flatMap((text) => (typeof text === 'string' ? text : Object.values(text)))
    .join(' ');
  return { id, group, path, title, summary, difficulty, steps, switches, words };
}

/**
 * Writes `output/index.json` for the lessons in `source/GROUP/`, and `output/words.json` to search them by.
 * @param {string} source
 * @param {string} output
 */
export async function indexLessons(source, output) {
  /** @type {Awaited<ReturnType<typeof entryOf>>[]} */
  const entries = [];
  for (const path of filesIn(source).filter((name) => name.endsWith('.json'))) {
    try {
      const entry = await entryOf(source, path);
      if (entries.some(({ id }) => id === entry.id)) throw new Error('another has the same name');
      entries.push(entry);
    } catch (cause) {
      throw new Error(`${source}/${path}: ${/** @type {Error} */ (cause).message}`);
    }
  }
  entries.sort((a, b) => GROUPS.indexOf(a.group) - GROUPS.indexOf(b.group));
  const words = Object.fromEntries(entries.map(({ id, words }) => [id, words]));
  await writeFile(join(output, 'words.json'), JSON.stringify(words));
  const listed = entries.map(({ words: _, ...entry }) => entry);
  await writeFile(join(output, 'index.json'), JSON.stringify(listed));
}
