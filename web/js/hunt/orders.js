// "Try every order": the search's button, its bounds and its progress. The Hunt tab shows its verdict.

import { button, el, labelled, relabel, setText } from '../shell/dom.js';
import { language, t } from '../shell/i18n.js';
import { isCancelled, Pool, reportDeath, withPool } from '../shell/workers.js';

/** What a phone can spare. */
const MEGABYTES = 256;
/** A search of more nodes seldom ends. */
const USUAL_NODES = 3;
const [MOST_NODES, MOST_STEPS] = [32, 1000];
const BOUNDS = ['timeouts', 'crashes', 'writes', 'reads', 'drops', 'duplicates'];

/** @param {number} min @param {number} max */
const numberField = (min, max) =>
  el('input', { type: 'number', min, max, required: true, inputmode: 'numeric' });

/**
 * @param {import('../shell/session.js').Session} session
 * @param {() => void} changed Called when `isBusy` or `said` has changed.
 * @param {(report: Record<string, any>) => void} open Shows an order that ends badly.
 */
export function everyOrder(session, changed, open) {
  const nodes = numberField(1, MOST_NODES);
  const fields = new Map(BOUNDS.map((name) => [name, numberField(0, MOST_STEPS)]));
  const goesOn = el('input', { type: 'checkbox' });
  const goingOn = el('label', { class: 'row' }, goesOn, el('span', { t: 'hunt.orders.goOn' }));
  const controls = el(
    'fieldset',
    { label: 'hunt.orders.bounds' },
    el('p', { t: 'hunt.orders.help' }),
    ...[...fields].map(([name, field]) => labelled(`hunt.orders.${name}`, field)),
    labelled('hunt.orders.nodes', nodes),
    goingOn,
  );
  const summary = el('summary', { t: 'hunt.orders.bounds' });
  const bounds = el('details', { class: 'bounds', ontoggle: offerUsual }, summary, controls);
  const bar = el('progress', { max: 1, label: 'hunt.orders.memory' });
  const count = el('p', { class: 'hint' });
  const go = button('hunt.orders.start', () => (pool ? pool.close() : search()));

  /** @type {Pool | undefined} */
  let pool;
  /** The latest verdict, in the present language. @type {(() => string | undefined) | undefined} */
  let verdict;
  /** The fields that the user has set, which no default replaces. */
  const chosen = new Set();
  let algorithm = '';
  controls.addEventListener('input', ({ target }) => chosen.add(target));
  goesOn.addEventListener('change', offerNodes);

  /** The scenario to search, on so many nodes. @param {number} size */
  function edited(size) {
    const start = goesOn.checked ? {} : { actions: null };
    const player = session.player.edited(JSON.stringify({ ...start, exercise: null }));
    const resized = player.edited(JSON.stringify({ nodes: size }));
    const result = { source: resized.scenario(), loss: resized.dropped() };
    for (const it of [player, resized]) it.free();
    return result;
  }

  const size = () => Number(session.description.size.value);

  /** Three nodes, unless that would lose a part of the scenario. */
  function offerNodes() {
    if (chosen.has(nodes)) return;
    nodes.value = String(size());
    try {
      if (size() > USUAL_NODES && !edited(USUAL_NODES).loss) nodes.value = String(USUAL_NODES);
    } catch {
      // The options need more nodes.
    }
  }

  /** @param {Pool} workers */
  async function fillUsual(workers) {
    offerNodes();
    const usual = await workers.call('usualBounds', session.source);
    for (const [name, field] of fields) if (!chosen.has(field)) field.value = String(usual[name]);
  }

  function offerUsual() {
    // A search that is asked for says what is wrong.
    if (bounds.open && !pool) withPool(1, fillUsual).catch(() => {});
  }

  /** @param {Pool} workers */
  async function start(workers) {
    await fillUsual(workers);
    const wrong = [...fields.values(), nodes].find((field) => !field.validity.valid);
    if (wrong) return wrong;
    const most = Object.fromEntries([...fields].map(([name, it]) => [name, it.valueAsNumber]));
    const { source } = edited(nodes.valueAsNumber);
    await workers.call('startExploring', source, JSON.stringify(most), MEGABYTES);
  }

  async function search() {
    const [workers, source, ownSize] = [new Pool(1), session.source, size()];
    [pool, verdict] = [workers, undefined];
    session.pause();
    showProgress();
    changed();
    /** @type {HTMLInputElement | undefined} */
    let wrong;
    /** @type {ReturnType<import('../worker.js').Jobs['exploreOn']> | undefined} */
    let slice;
    try {
      wrong = await start(workers);
      controls.disabled = !wrong;
      while (!wrong && !slice?.over) {
        slice = await workers.call('exploreOn');
        showProgress(slice);
      }
    } catch (error) {
      const { message } = /** @type {Error} */ (error);
      if (!isCancelled(error)) slice = undefined;
      if (!isCancelled(error) && !reportDeath(error, session)) verdict = () => message;
    }
    workers.close();
    controls.disabled = false;
    // Another scenario has taken the place of the one that was searched.
    if (pool !== workers) return;
    pool = undefined;
    if (slice) conclude(slice, source, ownSize);
    changed();
    if (!wrong) return;
    bounds.open = true;
    wrong.reportValidity();
  }

  /**
   * @param {{ report: Record<string, any>, verdicts: Record<string, string> }} result
   * @param {string} source @param {number} ownSize
   */
  function conclude({ report, verdicts }, source, ownSize) {
    const [searched, wentOn] = [nodes.valueAsNumber, goesOn.checked];
    if (report.scenario) open(report);
    // A verdict that rests on a run's actions ends with them.
    const subject = report.scenario ? session.source : wentOn && source;
    if (report.scenario) goesOn.checked = false;
    verdict = () => {
      if (subject && subject !== session.source) return undefined;
      const text = verdicts[language] ?? report.verdict;
      const sized = searched === ownSize ? text : t('hunt.orders.resized', { searched, text });
      return report.violation && report.steps ? t('hunt.orders.found', { text: sized }) : sized;
    };
  }

  /** @param {{ report: Record<string, any>, fullness: number }} [slice] */
  function showProgress({ report, fullness } = { report: { states: 0, depth: 0 }, fullness: 0 }) {
    bar.value = fullness;
    const [states, used] = [
      report.states.toLocaleString(language),
      Math.round(fullness * MEGABYTES),
    ];
    setText(count, t('hunt.orders.count', { states, depth: report.depth, used, most: MEGABYTES }));
  }

  return {
    go,
    elements: [bounds, bar, count],
    isBusy: () => pool !== undefined,
    said: () => (pool ? t('hunt.orders.searching') : verdict?.()),
    cancel: () => pool?.close(),

    /** Ends any search, and forgets its verdict. */
    forget() {
      pool?.close();
      [pool, verdict] = [undefined, undefined];
      const now = JSON.parse(session.source).algorithm;
      if (now !== algorithm) chosen.clear();
      algorithm = now;
      offerUsual();
    },

    /** @param {boolean} isHunting */
    render(isHunting) {
      go.hidden = isHunting;
      relabel(go, pool ? 'hunt.cancel' : 'hunt.orders.start');
      bounds.hidden = isHunting;
      bar.hidden = count.hidden = !pool;
      goingOn.hidden = !JSON.parse(session.source).actions?.length;
      if (goingOn.hidden) goesOn.checked = false;
    },
  };
}
