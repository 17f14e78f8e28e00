// Starts once a run is an exercise: locks its set-up, puts up its task, and takes answers that are dropped on it.

import { byId } from '../shell/dom.js';
import { t } from '../shell/i18n.js';
import { droppedItems } from '../shell/imports.js';
import { mountBar } from './bar.js';
import { setUpOf } from './marking.js';

/** @param {import('../shell/app.js').App} app */
export function start(app) {
  const { session, views, tabs } = app;
  const isSolving = () => Boolean(session.description.exercise) && !views.current;

  // The controls that could change the set-up are hidden. This holds for any that is not.
  session.on('check', (/** @type {import('../shell/engine.js').Player} */ player) => {
    const { exercise } = session.description;
    if (!exercise) return;
    const [before, after] = [session.source, player.scenario()].map((source) =>
      setUpOf(source, exercise.asks_for_script),
    );
    if (before !== after) throw new Error(t('exercise.locked'));
  });

  function frame() {
    const page = byId('playground').classList;
    page.toggle('solving', isSolving());
    page.toggle('needs-more', isSolving() && (session.allowsPartition || session.allows('heal')));
  }
  session.on('scenario', frame);
  views.on('change', frame);
  frame();

  /** The set-up that was last opened. An undo opens it again, and should leave the panel alone. */
  let opened = '';
  function arrange() {
    const { exercise } = session.description;
    const setUp = exercise ? setUpOf(session.source, exercise.asks_for_script) : '';
    if (exercise && setUp !== opened) {
      tabs.show(exercise.asks_for_script ? 'code' : null);
      if (session.time < exercise.from_ms) session.go({ at_ms: exercise.from_ms });
    }
    opened = setUp;
  }
  session.on('open', arrange);
  arrange();
  mountBar(app);

  window.addEventListener(
    'drop',
    (event) => {
      const items = droppedItems(event);
      const isPile =
        items.length > 1 || items.some((it) => !(it instanceof File) || /\.[ct]sv$/i.test(it.name));
      if (!isSolving() || app.embedded || !isPile || document.querySelector('dialog[open]')) return;
      event.preventDefault();
      event.stopPropagation();
      import('./pile.js').then((pile) => pile.show(app, items));
    },
    true,
  );
}
