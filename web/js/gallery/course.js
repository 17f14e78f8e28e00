// The course "Build Raft", as the gallery lists it.

import { courseSteps } from '../code/library.js';
import { el } from '../shell/dom.js';
import { t } from '../shell/i18n.js';

/** All that the course says, to search it by. */
export async function courseWords() {
  const parts = (await courseSteps()).map(({ id }) => `course.${id}.title`);
  return [
    'build raft javascript',
    ...['course.title', 'course.lede', ...parts].map((it) => t(it)),
  ].join(' ');
}

/** @param {(id: string) => Record<string, unknown>} linkTo The attributes of a link to a step. */
export async function courseList(linkTo) {
  const links = (await courseSteps()).map(({ id }, place) =>
    el(
      'a',
      { class: 'gallery-way', ...linkTo(id) },
      el('span', {}, t('course.number', { step: place + 1 })),
      el('strong', {}, t(`course.${id}.title`)),
    ),
  );
  return [
    el('h3', { t: 'course.title' }),
    el('p', { class: 'lede', t: 'course.lede' }),
    el('div', { class: 'course-steps' }, ...links),
  ];
}
