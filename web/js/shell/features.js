// Everything that loads on demand. One line adds a feature: see docs/page-internals.md.

import { withStrings } from './i18n.js';
import { styled } from './styles.js';
import { toggleTheme } from './theme.js';
import { workerWasm } from './worker-wasm.js';

/** The card that a click on the stage opens. @type {import('./app.js').Panel} */
export const inspector = {
  id: 'inspector',
  label: 'inspector.label',
  anyEngine: true,
  load: () => import('../inspector/panel.js'),
};

/** An exercise's set-up is locked. @param {import('./session.js').Session} session */
const isUnlocked = (session) => !session.description.exercise;

/** The side panel's tabs. @type {import('./app.js').Panel[]} */
export const tabs = [
  {
    id: 'gantt',
    label: 'stealing.gantt.tab',
    when: (session) => session.description.size.path[0] === 'workers',
    load: () => styled('stealing', import('../stealing/gantt.js')),
  },
  {
    id: 'tree',
    label: 'stealing.tree.tab',
    when: (session) => session.description.options.some(({ path }) => path.includes('fork_ms')),
    load: () => styled('stealing', import('../stealing/tree.js')),
  },
  {
    id: 'code',
    label: 'code.tab',
    when: (session) => session.isScript,
    load: () => styled('code', import('../code/tab.js')),
  },
  {
    id: 'rules',
    label: 'rules.tab',
    when: (session) => !session.isScript,
    load: () => styled('rules', import('../rules/tab.js')),
  },
  { id: 'events', label: 'events.tab', load: () => import('../events/tab.js') },
  {
    id: 'diagram',
    label: 'diagram.tab',
    when: (session) => session.isCluster,
    load: () => styled('diagram', import('../diagram/tab.js')),
  },
  {
    id: 'hunt',
    label: 'hunt.tab',
    extra: 'hunt',
    when: (session) => isUnlocked(session) && session.isCluster,
    load: () => styled('hunt', import('../hunt/panel.js')),
  },
  {
    id: 'captions',
    label: 'captions.tab',
    onRequest: true,
    when: isUnlocked,
    load: () => styled('lessons', import('../lessons/author.js')),
  },
  {
    id: 'settings',
    label: 'settings.tab',
    when: isUnlocked,
    load: () => import('../settings/tab.js'),
  },
  { id: 'editor', label: 'editor.tab', when: isUnlocked, load: () => import('../editor/tab.js') },
];

/** Buttons in the header, each opening a view in place of the playground. @type {import('./app.js').Panel[]} */
export const views = [
  {
    id: 'lessons',
    label: 'lessons.button',
    async load() {
      const list = import('../lessons/library.js').then((library) => library.index());
      const [gallery] = await Promise.all([styled('gallery', import('../gallery/view.js')), list]);
      return gallery;
    },
  },
  {
    id: 'compare',
    label: 'compare.button',
    extra: 'compare',
    playback: true,
    load: () => styled('compare', styled('rules', import('../compare/view.js'))),
  },
  {
    id: 'lab',
    label: 'lab.button',
    extra: 'experiment',
    load() {
      workerWasm();
      return styled('lab', import('../lab/view.js'));
    },
  },
  {
    id: 'logs',
    label: 'logs.button',
    extra: 'election',
    async load() {
      const view = await styled('logs', styled('diagram', import('../logs/view.js')));
      await view.startEngine();
      return view;
    },
  },
];

/** Entries under Share, after the link. @type {import('./app.js').Command[]} */
export const shareEntries = [
  {
    label: 'lesson.shortLink',
    when: ({ extras }) => typeof (extras.lesson?.id ?? extras.puzzle) === 'string',
    run: (app) => import('../lessons/start.js').then((lessons) => lessons.copyShortLink(app)),
  },
  {
    label: 'embed.menu',
    when: ({ extras }) => !('election' in extras),
    run: (app) =>
      styled('embed', import('../embed/snippet.js')).then((snippet) => snippet.show(app)),
  },
  {
    label: 'export.menu',
    when: ({ extras }) => !('compare' in extras || 'experiment' in extras || 'election' in extras),
    run: (app) =>
      styled('export', import('../export/dialog.js')).then((dialog) => dialog.show(app)),
  },
  {
    label: 'exercise.make.menu',
    when: (session) =>
      isUnlocked(session) && !views.some(({ extra }) => extra && extra in session.extras),
    run: (app) =>
      styled('exercise', import('../exercise/maker.js')).then((maker) => maker.show(app)),
  },
  {
    label: 'editor.save',
    run: (app) => import('../editor/tab.js').then((editor) => editor.save(app)),
  },
];

/** Entries in the header's menu. @type {import('./app.js').Command[]} */
export const menuEntries = [
  { label: 'header.theme', run: toggleTheme },
  {
    label: 'header.hideHeartbeats',
    when: ({ isCluster, heartbeats }) => isCluster && heartbeats,
    run: ({ current }) => current.set({ heartbeats: false }),
  },
  {
    label: 'header.showHeartbeats',
    when: ({ isCluster, heartbeats }) => isCluster && !heartbeats,
    run: ({ current }) => current.set({ heartbeats: true }),
  },
  {
    label: 'exercise.pile.menu',
    when: (session) => !isUnlocked(session),
    run: (app) => styled('exercise', import('../exercise/pile.js')).then((pile) => pile.show(app)),
  },
  {
    label: 'lessons.write',
    when: isUnlocked,
    run: (app) => app.views.show(null).then(() => app.tabs.show('captions')),
  },
  {
    label: 'present.menu',
    key: 'p',
    run: (app) =>
      styled('present', import('../present/present.js')).then((present) => present.toggle(app)),
  },
  {
    label: 'editor.open',
    run: (app) => import('../editor/tab.js').then((editor) => editor.choose(app)),
  },
  {
    label: 'keys.title',
    key: '?',
    run: () => withStrings(import('./keys-dialog.js')).then((keys) => keys.show()),
  },
];

/** Code with no place of its own, started once, when its condition first holds. @type {import('./app.js').Plugin[]} */
export const plugins = [
  {
    when: ({ session }) => session.isScript,
    load: () => styled('code', import('../code/call.js')),
  },
  {
    when: ({ session }) =>
      'course' in session.extras || new URLSearchParams(location.search).has('course'),
    load: () => styled('code', import('../code/course.js')),
  },
  {
    when: ({ session }) => !isUnlocked(session),
    load() {
      workerWasm();
      return styled('exercise', import('../exercise/start.js'));
    },
  },
  {
    when: ({ session }) => session.isManual,
    load: () => styled('hand', import('../hand/mode.js')),
  },
  {
    when: ({ session: { source, description } }) =>
      source.includes('"initial"') && description.captions.length === 0,
    load: () => import('../start/remark.js'),
  },
  {
    when: ({ session }) => 'puzzle' in session.extras,
    load: () => withStrings(import('../puzzles/progress.js')),
  },
  {
    when: ({ session }) => session.source.includes('"regions"'),
    load: () => styled('regions', import('../regions/buttons.js')),
  },
  {
    when: ({ session }) =>
      session.description.captions.length > 0 ||
      'lesson' in session.extras ||
      new URLSearchParams(location.search).has('lesson'),
    load: () => styled('lessons', import('../lessons/start.js')),
  },
];
