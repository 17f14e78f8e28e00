import { readdirSync, readFileSync } from 'node:fs';

/** Every lesson and puzzle of the gallery, with its ID. */
export const GALLERY = readdirSync('web/lessons', { recursive: true })
  .filter((path) => path.endsWith('.json'))
  .map((path) => ({
    id: path.replace(/[/\\]\d+-/, '/').replace('.json', ''),
    ...JSON.parse(readFileSync(`web/lessons/${path}`, 'utf8')),
  }));

export const LESSONS = GALLERY.filter(({ difficulty }) => !difficulty);

/** The captions of each of a lesson's sides, in the order that they show. */
export const sidesOf = (lesson) =>
  [lesson.scenario, lesson.switch?.patch]
    .filter(Boolean)
    .map(({ captions }) => captions.toSorted((a, b) => a.at_ms - b.at_ms));
