// The home of Learn: a place to start, the guide and the manual, and every lesson by group.

import { addressOf, index, openLesson, say } from '../lessons/library.js';
import { button, el, setText } from '../shell/dom.js';
import { language, t } from '../shell/i18n.js';
import { icon } from '../shell/icons.js';
import { preference } from '../shell/preferences.js';
import { afterPaint } from '../shell/tasks.js';
import { courseList, courseWords } from './course.js';
import { Pictures } from './pictures.js';
import { hasWords, search } from './search.js';

/** @typedef {import('../lessons/library.js').Entry} Entry */

const FIRST_LESSON = 'raft/first-election';
const FIRST_GROUP = 'myths';

/** A link that a plain click follows without loading the page again. @param {string} href @param {() => unknown} open */
function inPage(href, open) {
  const onclick = async (/** @type {MouseEvent} */ event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const link = /** @type {HTMLElement} */ (event.currentTarget);
    if (link.ariaBusy) return;
    link.ariaBusy = 'true';
    await afterPaint()
      .then(open)
      .finally(() => (link.ariaBusy = null));
  };
  return { href, onclick };
}

/** @param {HTMLElement} host @param {import('../shell/app.js').App} app @returns {import('../shell/app.js').Mounted} */
export function mount(host, app) {
  const { session, views, tabs } = app;
  const pictures = new Pictures(host);
  const box = el('input', { type: 'search', label: 'lessons.search', oninput: find });
  const start = el('div');
  const jumps = el('nav', { class: 'offers', label: 'lessons.groups' });
  const groups = el('div');
  const course = el('div');
  const foundCourse = el('div');
  const count = el('p', { class: 'lede', role: 'status' });
  const found = el('ul', { class: 'lesson-cards' });
  const guide = el(
    'a',
    { class: 'gallery-way' },
    el('strong', { t: 'lessons.guide' }),
    el('span', { t: 'lessons.guideAbout' }),
  );
  const browsing = el(
    'div',
    {},
    el(
      'div',
      { class: 'gallery-ways' },
      start,
      guide,
      el(
        'a',
        { class: 'gallery-way', href: 'manual/index.html' },
        el('strong', { t: 'lessons.manual' }),
        el('span', { t: 'lessons.manualAbout' }),
      ),
    ),
    jumps,
    groups,
  );
  const write = () => views.show(null).then(() => tabs.show('captions'));
  const heading = el(
    'div',
    {},
    el('h2', { t: 'lessons.heading' }),
    el('p', { class: 'lede', t: 'lessons.lede' }),
  );
  host.append(
    el(
      'div',
      { class: 'gallery' },
      el('div', { class: 'gallery-top' }, heading, box),
      count,
      found,
      foundCourse,
      browsing,
      el('p', { class: 'row' }, el('span', { t: 'lessons.yours' }), button('lessons.write', write)),
    ),
  );
  /** What the cards were made for. */
  let shown = '';

  const isFinished = (/** @type {Entry} */ { id }) => preference(`finished.${id}`) !== null;

  /** @param {Entry} entry @param {string} [above] A few words above its title. */
  function card(entry, above) {
    const { id, title, summary, difficulty, steps, switches } = entry;
    const length = t(switches ? 'lessons.stepsAndSwitch' : 'lessons.steps', { steps });
    const done = t(difficulty ? 'lessons.solved' : 'lessons.finished');
    return el(
      'a',
      { class: 'lesson-card', ...inPage(addressOf(id), () => openLesson(session, id)) },
      pictures.of(id),
      el(
        'div',
        {},
        above && el('span', { class: 'above' }, above),
        el('strong', {}, say(title)),
        el('span', {}, say(summary)),
        el(
          'span',
          { class: 'hint row' },
          difficulty ? t(`lessons.difficulty.${difficulty}`) : length,
          isFinished(entry) && el('span', { class: 'finished row' }, icon('check'), done),
        ),
      ),
    );
  }

  /** @param {string} id */
  function linkToStep(id) {
    const open = () => import('../code/open.js').then((code) => code.openStep(app, id));
    return inPage(`?course=${id}`, open);
  }

  async function find() {
    const query = box.value;
    const matches = await search(query);
    const isCourseFound = matches !== null && hasWords(await courseWords(), query);
    const steps = isCourseFound ? await courseList(linkToStep) : [];
    if (query !== box.value) return;
    browsing.hidden = matches !== null;
    const total = (matches?.length ?? 0) + Number(isCourseFound);
    const key = total > 0 ? 'lessons.found' : 'lessons.noneFound';
    setText(count, matches ? t(key, { count: total }) : '');
    foundCourse.replaceChildren(...steps);
    found.replaceChildren(
      ...(matches ?? []).map((it) => el('li', {}, card(it, t(`lessons.group.${it.group}`)))),
    );
    pictures.forgetRemoved();
  }

  async function render() {
    guide.href = `guide/${language}.html`;
    const [all, steps] = await Promise.all([index(), courseList(linkToStep)]);
    const state = language + all.filter(isFinished).length;
    if (state === shown) return;
    shown = state;
    box.placeholder = t('lessons.searchFor');

    // Whoever has finished the first lesson is offered the next that they have not.
    const first = all.findIndex(({ id }) => id === FIRST_LESSON);
    const next = [...all.slice(first), ...all].find((it) => !isFinished(it)) ?? all[first];
    start.replaceChildren(card(next, t(next === all[first] ? 'lessons.start' : 'lessons.goOn')));

    const names = [...new Set([FIRST_GROUP, ...all.map(({ group }) => group)])];
    const sections = names.map((name) => {
      const cards = all.filter(({ group }) => group === name).map((it) => el('li', {}, card(it)));
      const title = el('h3', { t: `lessons.group.${name}` });
      return el('section', {}, title, el('ul', { class: 'lesson-cards' }, ...cards));
    });
    course.replaceChildren(...steps);
    groups.replaceChildren(...sections);
    sections[names.indexOf('raft')].after(course);
    jumps.replaceChildren(
      ...names.map((name, place) =>
        button(`lessons.group.${name}`, () => host.scrollTo(0, sections[place].offsetTop)),
      ),
    );
    const toCourse = button('course.title', () => host.scrollTo(0, course.offsetTop));
    jumps.children[names.indexOf('raft')].after(toCourse);
    await find();
  }

  return { scenario: render };
}
