// The chosen node, link or message, and what can be done to it. Core supplies both.

import { manualSwitch } from '../hand/switch.js';
import { regionsButton } from '../regions/opener.js';
import { button, el, iconButton, setAttribute, setText, syncChildren } from '../shell/dom.js';
import { startButton } from '../start/opener.js';
import { offerList } from './action-buttons.js';
import { chooser } from './chooser.js';
import { place } from './place.js';
import { renaming } from './rename.js';
import { sizeStepper } from './size.js';

const LONG_VALUE = 12;

/** @param {HTMLElement} host @param {import('../shell/app.js').App} app @returns {import('../shell/app.js').Mounted} */
export function mount(host, { session, stage, inspector, partitioner }) {
  const title = el('h2', { tabindex: -1 });
  const close = iconButton('close', 'inspector.close', () => inspector.show(null));
  const rename = renaming(session);
  const offers = offerList(take);
  const fields = el('dl', { class: 'fields' });
  const hint = el('p', { class: 'hint stage-hint', t: 'inspector.hint' });
  const gone = el('p', { class: 'hint', t: 'inspector.gone' });
  const partition = button('partition.button', () => {
    inspector.show(null);
    // Sides are chosen among the nodes, and not among their logs.
    if (stage.kind === 'boards') session.setExtra('picture', 'nodes');
    partitioner.start();
  });
  partition.classList.add('partition');
  const regions = regionsButton(session);
  const byHand = manualSwitch({ session, inspector });
  const tools = el(
    'div',
    { class: 'cluster-tools' },
    partition,
    regions,
    byHand,
    startButton(session),
    sizeStepper(session),
  );
  host.append(
    el('div', { class: 'row' }, title, rename.opener, chooser(session, stage), close),
    rename.form,
    // Offers come and go, so no button is below them.
    tools,
    offers.element,
    fields,
    gone,
    hint,
  );
  /** @type {import('../core').Target | null} */
  let inspected = null;

  /** @param {unknown} action */
  function take(action) {
    session.act(action);
    // The button may now be disabled, as Crash is; the keyboard should stay in the inspector.
    if (!host.querySelector(':focus:enabled')) title.focus({ preventScroll: true });
  }

  function refresh() {
    const { player, selected } = session;
    const whole = selected === 'all';
    const found = player.inspect(selected);
    // A change to the scenario lets go of what was chosen.
    if (whole && inspected && inspected !== 'all') return void inspector.show(null);
    if (!found && (whole || !('message' in selected) || selected !== inspected)) {
      inspector.show(null);
      return;
    }
    // A message stays chosen when it has gone, or the cluster's buttons would take the places of its own.
    const inspection = found ?? { title: title.textContent, offers: [], fields: [] };
    setText(title, inspection.title);
    rename.refresh();
    gone.toggleAttribute('hidden', Boolean(found));
    tools.hidden = !whole;
    partition.hidden = !session.allowsPartition;
    regions.hidden = !session.isCluster;
    hint.hidden = !whole || !stage.painter?.partition || !session.allowsPartition;
    // Not for each player: an action that adds a node brings a new one.
    const algorithm = session.description.algorithm.name;
    offers.show(inspection.offers, algorithm, JSON.stringify(selected));
    syncChildren(
      fields,
      inspection.fields,
      ([label]) => label,
      ([label]) => el('div', {}, el('dt', {}, label), el('dd')),
      (field, [, value]) => {
        setText(field.children[1], value);
        if (value.length > LONG_VALUE) setAttribute(field, 'class', 'long');
      },
    );
    if (selected !== inspected) place(stage, selected);
    inspected = selected;
  }

  // The run itself changes the picture's height, which must not move the card from under the pointer.
  let room = '';
  new ResizeObserver(() => {
    const before = room;
    room = `${stage.canvas.clientWidth} ${innerHeight}`;
    if (inspected && room !== before) place(stage, inspected);
  }).observe(stage.canvas);
  return {
    refresh,
    hide() {
      inspected = null;
      offers.show([], null);
      session.set({ selected: 'all' });
    },
  };
}
