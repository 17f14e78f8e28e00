// What a random walk does, and what must hold as it does. A step gives nothing if it does not apply.

import { expect } from '../fixtures.js';
import { envelopeOf } from '../links.js';
import { same, shared, whole } from './walker.js';

const SHARED = 'A shared or reloaded moment shows the same state';
const LANDS = 'An action lands on the state shown';
const SURVIVES = 'A document survives a visit to another view';
const SAVED = 'What is saved equals what is shown';

/** An action can set off a flood of events at its own instant. */
const MOST_STEPS_BACK = 12;
const OFFERS = ':is(#inspector, .compare-controls) .offers button';

/** Equal latencies put many events at one instant. */
const SCENARIOS = [
  { algorithm: 'raft', network: { latency_ms: 10 } },
  { algorithm: 'raft', nodes: 3, disk_ms: 5, network: { latency_ms: 0 } },
  { algorithm: 'zab', nodes: 3, network: { latency_ms: 10 } },
  { algorithm: 'lease', actions: [{ at_ms: [300, 900], do: { pause: 'leader' } }] },
  { algorithm: 'multi-paxos', actions: [{ at_ms: [300, 900], do: { crash: 'leader' } }] },
  {
    algorithm: 'bully',
    title: '<b>三</b>',
    actions: [{ at_ms: 100, do: { cut_one_way: [1, 2] } }],
    captions: [
      { at_ms: 0, text: 'First' },
      { at_ms: 200, text: 'Second' },
    ],
  },
  { algorithm: 'work-stealing', workers: 3 },
  { algorithm: 'zab', nodes: 3, network: { manual: true } },
];

const actionsOf = ({ link }) => envelopeOf(link).scenario.actions ?? [];

/** A lesson's caption may have brought another tab forward. */
async function editorText(walker) {
  if (walker.seen.editor === undefined) {
    await walker.use('#open-panel');
    await walker.use('#tab-editor');
  }
  return walker.seen.editor;
}

async function act(walker) {
  if (walker.random() < 0.6) await walker.use('.stage [data-node]');
  else if (walker.random() < 0.5) await walker.use('#more, .compare-controls > .icon-button');
  const before = walker.seen;
  return (await walker.use(OFFERS)) && checkAction(walker, before);
}

async function actOnMessage(walker) {
  await walker.use('#more[aria-expanded=false]');
  await walker.page.evaluate(() => document.querySelector('#inspector select')?.focus());
  await walker.use('#inspector select', { value: walker.random() });
  const before = walker.seen;
  return (await walker.use(OFFERS)) ? checkAction(walker, before) : true;
}

async function takeSuggestion(walker) {
  const before = walker.seen;
  return (await walker.use('#try', { name: /^(?!Next step)/ })) && checkAction(walker, before);
}

async function switchNetwork(walker) {
  await walker.use('#more[aria-expanded=false]');
  return walker.use('.manual-switch');
}

async function stepByHand(walker) {
  const before = walker.seen;
  return (await walker.use('#waiting :is(.step:not(.held), .drop)')) && checkAction(walker, before);
}

async function resize(walker) {
  await walker.use('#more[aria-expanded=false]');
  return walker.press(/^One (fewer|more)$/);
}

async function partition(walker) {
  await walker.use('#more[aria-expanded=false]');
  if (!(await walker.press(/^Partition$/))) return;
  await walker.use('.stage [data-node]');
  const before = walker.seen;
  if (await walker.press(/^Split off$/)) return checkAction(walker, before);
  return walker.press(/^(Partition|Cancel)$/);
}

async function checkAction(walker, before) {
  const after = walker.seen;
  const { scenario, after_events, ...place } = envelopeOf(before.link);
  const isCompare = after.view === 'compare';
  // A step by hand has the next millisecond to itself.
  const isManual = scenario.network?.manual && !isCompare;
  const at_ms = isManual ? actionsOf(after).at(-1).at_ms : place.at_ms;
  const taken = actionsOf(after).findLast((action) => action.at_ms === at_ms);
  expect(taken, `${LANDS}: at its time`).toBeDefined();
  if ('after_events' in taken) same(taken.after_events, after_events, `${LANDS}: at its place`);
  if (isCompare) {
    const others = actionsOf(after).toSpliced(
      actionsOf(after).findLastIndex((it) => it.at_ms === at_ms),
      1,
    );
    same(others, actionsOf(before), `${LANDS}: a comparison keeps its other actions`);
  }

  const luck = walker.random();
  if (luck < 0.25) {
    await walker.press(/^Undo$/);
    same(shared(walker.seen), shared(before), `${LANDS}: Undo shows that state again`);
    await walker.press(/^Redo$/);
    same(shared(walker.seen), shared(after), `${LANDS}: Redo shows its result again`);
  } else if (isManual) {
    expect([place.at_ms, Math.floor(place.at_ms) + 1], `${LANDS}: as the next step`).toContain(
      at_ms,
    );
    expect(after.state.words.join(), `${LANDS}: it applies`).not.toMatch(/skipped/i);
  } else if (luck < 0.6 && !isCompare && after.events - before.events <= MOST_STEPS_BACK) {
    for (let steps = 0; walker.seen.events > before.events + 1 && steps < MOST_STEPS_BACK; steps++)
      await walker.press(/^Previous event$/);
    same(envelopeOf(walker.seen.link).at_ms, at_ms, `${LANDS}: it is the next event`);
    expect(walker.seen.state.words.join(), `${LANDS}: it applies`).not.toMatch(/skipped/i);
    await walker.press(/^Previous event$/);
    same(walker.seen.digest, before.digest, `${LANDS}: the past is as it was`);
  }
  return true;
}

async function scrub(walker) {
  // Most happens early in a run.
  const share = walker.random() ** 2;
  return walker.perform(`Click the timeline at ${share.toFixed(3)}`, async (page) => {
    const { x, y, width, height } = await page.evaluate(() =>
      document.querySelector('#playback .timeline').getBoundingClientRect().toJSON(),
    );
    await page.mouse.click(x + width * share, y + height / 2);
  });
}

function checkKept(walker, last, rule) {
  if (!last) return;
  const { seen } = walker;
  same(whole(seen), whole(last), rule);
  if (seen.results && last.results) same(seen.results, last.results, rule);
}

async function readSample(walker) {
  if (!(await walker.press(/sample/, '#panel-logs'))) return;
  return walker.perform('Wait for the answer', (page) => page.locator('.logs-playing').waitFor());
}

async function changeView(walker) {
  const way = walker.random() < 0.8 ? '#view-buttons button' : '#back';
  if (!(await walker.use(way))) return;
  const last = walker.views.get(walker.seen.view);
  checkKept(walker, last, SURVIVES);
  if (last?.isEdited) same(await editorText(walker), last.editor, SURVIVES);
  return true;
}

async function chooseAlgorithm(walker) {
  const run = walker.views.get('');
  await walker.use('#picker');
  await walker.use('#algorithms button');
  const algorithmOf = ({ link }) => envelopeOf(link).scenario.algorithm;
  if (algorithmOf(walker.seen) === algorithmOf(run)) checkKept(walker, run, SURVIVES);
  return true;
}

async function reload(walker) {
  const before = walker.seen;
  await walker.navigate('Reload', (page) => page.reload());
  checkKept(walker, before, SHARED);
  if (before.isEdited)
    same(await editorText(walker), before.editor, `${SHARED}: the editor's text`);
  return true;
}

const travel = (way, go) => async (walker) => {
  if (!walker.seen.canGo[way]) return;
  await walker.navigate(`Go ${way}`, go);
  if (walker.seen.document)
    checkKept(walker, walker.documents.get(walker.seen.document), `${SURVIVES}, going ${way}`);
  return true;
};

async function share(walker, visitor) {
  const before = walker.seen;
  await walker.press(/^Share$/);
  const link = await walker.page.evaluate(() => document.getElementById('share-link').value);
  await walker.press(/^Share$/);
  same(whole(walker.seen), whole(before), 'Sharing changes nothing');
  // A link arrives in a new tab, or in one that is open. Its own address would not be opened again.
  if (walker.random() < 0.2 || link === visitor.page.url()) await visitor.page.goto('about:blank');
  await visitor.navigate('Open the link', (page) => page.goto(link));
  same(shared(visitor.seen), shared(before), SHARED);
  expect(visitor.seen.complaints.join(), SHARED).not.toMatch(/differs|could not/);
  if (!before.results || !visitor.seen.results) return true;
  const csv = async (tab) => (await tab.use('.lab button', { name: /^CSV$/, saves: true })).saved;
  same(await csv(walker), await csv(visitor), `${SAVED}: the CSV is of the experiment in the link`);
  return true;
}

async function save(walker, visitor) {
  const before = walker.seen;
  const inEditor = before.editor !== undefined && walker.random() < 0.7;
  if (!inEditor) await walker.press(/^Share$/);
  const within = inEditor ? '.editor button' : '#share button';
  const { saved } = await walker.use(within, { name: /^Save the scenario$/, saves: true });
  if (inEditor) same(saved, before.editor, SAVED);
  if (inEditor && before.isEdited) return true;
  const reopened = await visitor.page.evaluate((text) => {
    window.hustings.load(text);
    return window.hustings.link();
  }, saved);
  same(envelopeOf(reopened).scenario, envelopeOf(before.link).scenario, SAVED);
  return true;
}

async function edit(walker) {
  const text = await editorText(walker);
  // An exercise has no editor.
  if (text === undefined) return;
  const value = walker.oneOf([
    `// Mine\n${text}`,
    text.replace('{', '{ "nonsense": 1,'),
    JSON.stringify(walker.oneOf(SCENARIOS)),
    JSON.stringify(walker.oneOf(SCENARIOS)),
  ]);
  await walker.use('.editor textarea', { value });
  if (walker.random() < 0.4) return true;
  await walker.press(/^Apply$/);
  if (value.startsWith('//')) same(await editorText(walker), value, 'Apply keeps comments');
  return true;
}

async function fillLabForm(walker) {
  const value = walker.oneOf(['5', '20', '40']);
  if (!(await walker.use('.lab-fields input', { name: 'Trials', value }))) return;
  if (walker.random() < 0.4)
    await walker.use('.lab-fields select', { value: walker.random() ** 3 });
  if (walker.random() < 0.4) await walker.use('.lab-fields [type=checkbox]');
  if (walker.random() < 0.7) await walker.press(/^Run$/, '.lab-form');
  return true;
}

async function lookAtReadyExperiment(walker) {
  const before = walker.seen;
  await walker.use('.lab-list button');
  if (walker.random() < 0.2) return true;
  walker.remember();
  await walker.use('.lab-list button', { name: before.edits.entry[0] });
  checkKept(walker, before, `${SURVIVES}: a look at another experiment`);
  return true;
}

const use = (selector, options) => (walker) => walker.use(selector, options);
const press = (name, within) => (walker) => walker.press(name, within);
const choose = (selector) => (walker) => walker.use(selector, { value: walker.random() });

// Each step has a weight. Loading a page costs as much as fifty clicks, so it is rare.

const ANYWHERE = [
  [24, changeView],
  [6, chooseAlgorithm],
  [4, reload],
  [10, travel('back', (page) => page.goBack())],
  [10, travel('forward', (page) => page.goForward())],
];

const WITH_DOCUMENT = [...ANYWHERE, [10, share], [8, save]];

const WITH_STAGE = [
  ...WITH_DOCUMENT,
  [200, press(/^Next event$/)],
  [70, press(/^Previous event$/)],
  [4, press(/^Back to the start$/)],
  [8, use('#playback button', { name: /^Play$/, frames: 2 })],
  [30, scrub],
  [60, act],
  [10, partition],
  [30, press(/^Undo$/)],
  [15, press(/^Redo$/)],
];

/** The steps of each view. */
export const STEPS = {
  '': [
    ...WITH_STAGE,
    [20, use('.events button')],
    [25, actOnMessage],
    [20, takeSuggestion],
    [10, resize],
    [4, switchNetwork],
    [200, stepByHand],
    [12, use('#open-panel')],
    [3, press(/^Close the panel$/)],
    [10, press(/^Close the inspector$/)],
    [12, use('[role=tab]', { name: /^(?!Hunt)/ })],
    [15, use('#panel-settings :is(button, [type=checkbox])')],
    [14, edit],
    [15, press(/^(Discard|Bring)/, '.editor')],
    [100, use('#lesson button, #leave-lesson')],
    [10, press(/^Back to the Lab$/)],
  ],
  lessons: [...ANYWHERE, [100, use('.gallery li a')]],
  logs: [...ANYWHERE, [40, readSample]],
  compare: [
    ...WITH_STAGE,
    [20, use('.compare-top button')],
    [8, choose('.side select')],
    [4, press(/^Remove this side$/)],
  ],
  lab: [
    ...WITH_DOCUMENT,
    [50, fillLabForm],
    [8, lookAtReadyExperiment],
    [20, choose('.lab-results select')],
    [15, use('.lab-differs button')],
    [15, use('.lab-card button')],
  ],
};
