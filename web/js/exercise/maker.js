// The dialog in which a lecturer makes an exercise of the run on show.

import { copyFrom } from '../shell/clipboard.js';
import { button, el, labelled, openDialog, setText, syncChildren } from '../shell/dom.js';
import { formatTime, t } from '../shell/i18n.js';
import { icon } from '../shell/icons.js';
import { attempt } from '../shell/notices.js';
import { sharedUrl } from '../shell/site.js';
import { keep, kept } from '../shell/tab-storage.js';
import { isCancelled } from '../shell/workers.js';
import { Marker } from './marking.js';

/**
 * @typedef {import('./marking.js').Mark} Mark
 * @typedef {{ id: string, node: string | null, text: string }} Fact
 * @typedef {{ task: string, hint: string, at_ms: number, set_up: number[], facts: string[], allow?: string[], most_actions?: number }} Choices
 *
 * @typedef {object} Draft
 * @property {[number, string][]} actions Each one's time, and its sentence.
 * @property {Fact[]} facts
 * @property {{ name: string, label: string, allowed: boolean }[]} kinds
 * @property {{ fragment: string, solution: Mark, nothing: Mark } | null} made
 *
 * @typedef {{ key: string, text: string, checked: boolean }} Tick
 */

const STORED = 'exercise-draft';
const MOST_ACTIONS = 10_000;
const LONGEST_MS = 3_600_000;

/** Makes a list of checkboxes match `ticks`. Those that stay keep the focus. @param {Element} host @param {Tick[]} ticks */
function showTicks(host, ticks) {
  syncChildren(
    host,
    ticks,
    ({ key }) => key,
    ({ key }) => el('label', {}, el('input', { type: 'checkbox', value: key }), el('span')),
    (label, { text, checked }) => {
      /** @type {HTMLInputElement} */ (label.firstChild).checked = checked;
      setText(label.children[1], text);
    },
  );
}

/** @template Item @param {Item[]} list @param {Item} item @param {boolean} wanted */
const having = (list, item, wanted) => [
  ...list.filter((it) => it !== item),
  ...(wanted ? [item] : []),
];

/** @param {boolean} holds @param {string} text */
const check = (holds, text) =>
  el('li', { 'data-holds': String(holds) }, icon(holds ? 'check' : 'close'), el('span', {}, text));

/** @param {import('../shell/app.js').App} app */
export async function show({ session, views }) {
  await views.show(null);
  session.pause();
  await session.ready();
  const { source, playhead } = session;
  const isByHand = Boolean(playhead.steps);
  // Closing the dialog to mend the run loses none of the words. The ticks belong to one run.
  const stored = kept(STORED) ?? {};
  const { task = '', hint = '' } = stored.choices ?? {};
  /** @type {Choices} */
  const choices = {
    task,
    hint,
    set_up: [],
    facts: [],
    ...(stored.source === source && stored.choices),
  };
  choices.at_ms = Math.ceil(session.time || playhead.end_ms);
  /** The budget as typed. Until then it is the length of the solution. @type {string | undefined} */
  let budget = stored.source === source ? stored.budget : undefined;

  const marker = new Marker();
  /** @type {Draft | undefined} */
  let draft;
  let asked = 0;

  /** Takes a control's change into the choices. @param {(control: HTMLInputElement) => unknown} take */
  const oninput = (take) => (/** @type {Event} */ event) => {
    take(/** @type {HTMLInputElement} */ (event.target));
    update();
  };
  const taskField = el(
    'textarea',
    { rows: 2, autofocus: true, oninput: oninput((it) => (choices.task = it.value)) },
    choices.task,
  );
  const hintField = el('input', {
    value: choices.hint,
    autocomplete: 'off',
    oninput: oninput((it) => (choices.hint = it.value)),
  });
  const number = { type: 'number', min: 0, inputmode: 'numeric' };
  const timeField = el('input', {
    ...number,
    max: LONGEST_MS,
    step: 'any',
    required: true,
    value: choices.at_ms,
    oninput: oninput(
      (it) => (choices.at_ms = it.validity.valid ? it.valueAsNumber : choices.at_ms),
    ),
  });
  const budgetField = el('input', {
    ...number,
    max: MOST_ACTIONS,
    value: budget,
    oninput: oninput((it) => (budget = it.value)),
  });
  const actions = el('div', {
    class: 'ticks',
    oninput: oninput(
      (it) => (choices.set_up = having(choices.set_up, Number(it.value), it.checked)),
    ),
  });
  const actionsHelp = el('p', { class: 'hint' });
  const [clusterFacts, nodeFacts] = [
    el('div', { class: 'ticks' }),
    el('div', { class: 'node-facts' }),
  ];
  /** @type {HTMLElement} */
  const kinds = el('div', {
    class: 'ticks in-columns',
    oninput: oninput(
      () =>
        (choices.allow = [...kinds.querySelectorAll('input')]
          .filter((it) => it.checked)
          .map((it) => it.value)),
    ),
  });
  const allowed = el('summary');
  const checks = el('ul', { class: 'maker-checks', 'aria-live': 'polite' });
  const link = el('input', {
    readonly: true,
    label: 'exercise.make.link',
    onfocus: () => link.select(),
  });
  const status = el('p', { role: 'status' });
  const copy = button(
    'exercise.make.copy',
    () => copyFrom(link, status, 'share.copied', 'share.copy'),
    { class: 'button primary' },
  );
  const tryIt = button(
    'exercise.make.try',
    () => attempt(() => session.open(link.value)) && dialog.close(),
  );
  const handOut = el('div', { class: 'maker-link', hidden: true }, link, tryIt, copy, status);
  const group = (/** @type {string} */ title, /** @type {HTMLElement[]} */ ...parts) =>
    el('fieldset', {}, el('legend', { t: title }), ...parts);
  const when = labelled('exercise.make.at', timeField, 'row');
  when.hidden = isByHand;

  const dialog = openDialog(
    'exercise.make.title',
    labelled('exercise.make.task', taskField, 'stacked'),
    labelled('exercise.make.hint', hintField, 'stacked'),
    group('exercise.make.setUp', actionsHelp, actions),
    group(
      'exercise.make.goal',
      when,
      el(
        'div',
        { oninput: oninput((it) => (choices.facts = having(choices.facts, it.value, it.checked))) },
        clusterFacts,
        nodeFacts,
      ),
    ),
    group(
      'exercise.make.rules',
      el('details', {}, allowed, kinds),
      labelled('exercise.make.budget', budgetField, 'row'),
    ),
    checks,
    handOut,
  );
  dialog.classList.add('maker');
  dialog.addEventListener('close', () => marker.close());

  const solutionLength = () =>
    draft?.actions.filter((_, at) => !choices.set_up.includes(at)).length ?? 0;

  update();

  async function update() {
    const turn = ++asked;
    if (budget === undefined) budgetField.value = String(solutionLength());
    const length = solutionLength();
    choices.most_actions =
      budgetField.validity.valid && budgetField.value ? budgetField.valueAsNumber : undefined;
    keep(STORED, { source, choices, budget });
    dialog.ariaBusy = 'true';
    status.textContent = '';
    try {
      const answer = await marker.pool.call('draftExercise', source, choices);
      if (turn !== asked) return;
      draft = answer;
      if (budget === undefined && solutionLength() !== length) return void update();
      showChoices(answer);
      showOutcome(answer);
    } catch (error) {
      if (turn !== asked || isCancelled(error)) return;
      checks.replaceChildren(check(false, /** @type {Error} */ (error).message));
      handOut.hidden = true;
    }
    dialog.ariaBusy = null;
  }

  /** @param {Draft} draft */
  function showChoices(draft) {
    const noActions = session.isScript ? 'exercise.make.onlyScript' : 'exercise.make.noActions';
    setText(actionsHelp, t(draft.actions.length > 0 ? 'exercise.make.setUpHelp' : noActions));
    showTicks(
      actions,
      draft.actions.map(([at_ms, text], at) => ({
        key: String(at),
        text: isByHand ? text : `${formatTime(at_ms)} · ${text}`,
        checked: choices.set_up.includes(at),
      })),
    );
    const ticksOf = (/** @type {string | null} */ node) =>
      draft.facts
        .filter((fact) => fact.node === node)
        .map(({ id, text }) => ({ key: id, text, checked: choices.facts.includes(id) }));
    showTicks(clusterFacts, ticksOf(null));
    syncChildren(
      nodeFacts,
      [...new Set(draft.facts.flatMap(({ node }) => node ?? []))],
      String,
      () => el('details', {}, el('summary'), el('div', { class: 'ticks' })),
      (details, node) => {
        const ticks = ticksOf(node);
        const count = ticks.filter(({ checked }) => checked).length;
        setText(details.children[0], count > 0 ? t('exercise.make.ticked', { node, count }) : node);
        showTicks(details.children[1], ticks);
      },
    );
    const labels = draft.kinds.filter((kind) => kind.allowed).map(({ label }) => label);
    const list = labels.join(t('exercise.comma')) || t('exercise.make.none');
    setText(allowed, t('exercise.make.allowed', { list }));
    showTicks(
      kinds,
      draft.kinds.map(({ name, label, allowed }) => ({ key: name, text: label, checked: allowed })),
    );
  }

  /** An exercise gets its link only once it is a sound one. @param {Draft} draft */
  function showOutcome({ made }) {
    const items = [];
    if (!choices.task.trim()) items.push(check(false, t('exercise.make.needsTask')));
    if (!timeField.validity.valid || !budgetField.validity.valid)
      items.push(check(false, t('exercise.make.badNumber')));
    if (made) {
      const { solution, nothing } = made;
      items.push(
        check(
          solution.solved,
          t(solution.solved ? 'exercise.make.solves' : 'exercise.make.fails', {
            why: solution.why,
          }),
        ),
        check(
          !nothing.solved,
          t(nothing.solved ? 'exercise.make.trivial' : 'exercise.make.needsWork', {
            why: nothing.why,
          }),
        ),
      );
    } else items.push(check(false, t('exercise.make.needsGoal')));
    // A screen reader would otherwise say it all again at every letter typed.
    if (checks.textContent !== items.map((item) => item.textContent).join(''))
      checks.replaceChildren(...items);
    handOut.hidden = items.some((item) => item.dataset.holds === 'false');
    // The address's own query, such as a language, is the lecturer's and not the students'.
    link.value = made && !handOut.hidden ? sharedUrl(made.fragment).replace(/\?[^#]*/, '') : '';
  }
}
