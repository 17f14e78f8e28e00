// The Hunt tab: search for a disaster, see how it came about, and replay it with the rule back on.

import { showSwitch } from '../rules/link.js';
import { button, el, relabel, setText } from '../shell/dom.js';
import { Player } from '../shell/engine.js';
import { language, t } from '../shell/i18n.js';
import { notify } from '../shell/notices.js';
import { isCancelled, Pool, reportDeath } from '../shell/workers.js';
import { everyOrder } from './orders.js';
import { search } from './search.js';
import { story } from './story.js';

/** One press searches this long. The next goes on from there. */
const SEARCH_MS = 10_000;
/** A result opens this many message flights before its violation. */
const LEAD_IN_BEATS = 2.5;

/** What the status and the main button say in each phase. */
const PHASES = {
  idle: { status: 'hunt.idle', button: 'hunt.start' },
  searching: { status: 'hunt.searching', button: 'hunt.cancel' },
  shrinking: { status: 'hunt.shrinking', button: 'hunt.cancel' },
  nothing: { status: 'hunt.nothing', button: 'hunt.further' },
  found: { status: 'hunt.found', button: 'hunt.again' },
  restored: { status: 'hunt.restored', button: 'hunt.again' },
};

/** @typedef {{ subject: string, phase: keyof typeof PHASES, trials: number, limited: number }} State */

/** What a hunt depends on, which leaves out what playing and acting change. @param {string} source */
function subjectOf(source) {
  return JSON.stringify({ ...JSON.parse(source), actions: undefined, until_ms: undefined });
}

/** What a hunt that found nothing may say. The command line draws the same line. @param {State} state */
function statusOfNoFind({ trials, limited }) {
  if (limited > trials / 2) return 'hunt.inconclusive';
  return limited > 0 ? 'hunt.someLimited' : PHASES.nothing.status;
}

/** @param {HTMLElement} host @param {import('../shell/app.js').App} app @returns {import('../shell/app.js').Mounted} */
export function mount(host, app) {
  const { session } = app;
  const told = story(app, host);
  const choose = button('hunt.chooseRule', () =>
    showSwitch(app, session.description.rules[0].name),
  );
  const go = button('hunt.start', () => (pool ? pool.close() : hunt()));
  const orders = everyOrder(session, render, openOrder);
  const restore = button('hunt.restore', replayRestored, { class: 'button primary' });
  const bar = el('progress', { max: SEARCH_MS, label: 'hunt.progress' });
  const count = el('p', { class: 'hint' });
  const status = el('p', { role: 'status' });
  const wipes = el('input', { type: 'checkbox', onchange: () => startAfresh(state.subject) });
  const wiping = el('label', { class: 'row hint' }, wipes, el('span', { t: 'hunt.wipes' }));
  host.append(
    el(
      'div',
      { class: 'hunt-controls' },
      status,
      el('div', { class: 'offers' }, restore, go, orders.go, choose),
      wiping,
      bar,
      count,
      ...orders.elements,
    ),
    told.element,
  );

  /** @type {Pool | undefined} */
  let pool;
  /** What is known of the scenario on the page. @type {State} */
  let state = { subject: '', phase: 'idle', trials: 0, limited: 0 };
  const trials = () => state.trials.toLocaleString(language);

  async function hunt() {
    const scenario = session.source;
    orders.forget();
    /** @type {State} */
    const mine = {
      ...state,
      ...(state.phase !== 'nothing' && { trials: 0, limited: 0 }),
      phase: 'searching',
    };
    [state, pool] = [mine, new Pool()];
    session.pause();
    const began = performance.now();
    bar.value = 0;
    render();
    try {
      const trial = await search(pool, scenario, wipes.checked, mine.trials, (tried, limited) => {
        mine.trials += tried;
        mine.limited += limited;
        bar.value = performance.now() - began;
        setText(count, t('hunt.count', { trials: trials() }));
        return bar.value < SEARCH_MS;
      });
      if (trial !== undefined) {
        mine.phase = 'shrinking';
        bar.removeAttribute('value');
        render();
        open(await pool.call('shrinkTrial', scenario, trial, wipes.checked));
      }
    } catch (error) {
      if (!isCancelled(error) && !reportDeath(error, session))
        notify(/** @type {Error} */ (error).message, 'error');
    }
    mine.phase = mine.phase === 'searching' && mine.trials > 0 ? 'nothing' : 'idle';
    pool.close();
    pool = undefined;
    render();
  }

  /** @param {Record<string, any>} report */
  function open({ scenario, violation, trials }) {
    const player = Player.open(JSON.stringify(scenario));
    const { stage } = player.frame();
    const beat = stage.kind === 'cluster' ? stage.beat_ms : 0;
    const time = Math.max(0, violation.at_ms - LEAD_IN_BEATS * Math.max(beat, 0.1));
    // A script's author wants the line that broke the promise.
    const moment = { at_ms: session.isScript ? violation.at_ms : time };
    session.open(player, { moment, extras: extrasOfFind() });
    state = { ...state, phase: 'found', trials };
    session.set({ highlight: violation.nodes });
    if (violation.property !== 'script-error') return;
    notify(t('hunt.foundError', { trials }), 'warning');
    app.tabs.show('code');
  }

  /** It opens where the search began. @param {Record<string, any>} report */
  function openOrder({ scenario, steps }) {
    session.open(JSON.stringify(scenario), { extras: extrasOfFind() });
    const total = scenario.actions?.length ?? 0;
    session.seekStep(session.isScript ? total : total - steps);
  }

  function extrasOfFind() {
    const { course } = session.extras;
    return { hunt: true, ...(course && { course }) };
  }

  /** @param {string} subject */
  function startAfresh(subject) {
    pool?.close();
    orders.forget();
    if (state.phase === 'found') session.highlight = [];
    state = { subject, phase: 'idle', trials: 0, limited: 0 };
    render();
  }

  function replayRestored() {
    session.open(session.player.edited('{"broken":null}'), { play: true, extras: { hunt: true } });
    state.phase = 'restored';
    render();
    go.focus();
  }

  function render() {
    const timeline = session.player.timeline();
    const [violation] = timeline.violations;
    const broken = session.description.rules.filter((rule) => rule.broken).length;
    const isClean = !violation && timeline.explored_ms >= timeline.end_ms;
    // Acting on a run can undo what a verdict says of it.
    const isUndone =
      (state.phase === 'found' && !violation) || (state.phase === 'restored' && !isClean);
    const phase = isUndone ? 'idle' : state.phase;
    const limited = state.limited.toLocaleString(language);
    const key = phase === 'nothing' ? statusOfNoFind(state) : PHASES[phase].status;
    const isOwnFind = phase === 'found' && session.isScript;
    const said = t(isOwnFind ? 'hunt.foundInScript' : key, { trials: trials(), limited });
    setText(status, orders.said() ?? said);
    status.dataset.phase = orders.said() ? 'explored' : phase;
    const isBusy = pool !== undefined || orders.isBusy();
    orders.render(pool !== undefined);
    go.hidden = orders.isBusy();
    restore.hidden = !violation || broken === 0 || isBusy;
    relabel(restore, broken > 1 ? 'hunt.restoreAll' : 'hunt.restore');
    relabel(go, PHASES[phase].button);
    go.classList.toggle('primary', !pool && restore.hidden);
    choose.hidden = broken > 0 || isBusy || session.description.rules.length === 0;
    bar.hidden = !pool;
    wipes.disabled = pool !== undefined;
    wiping.hidden = orders.isBusy() || session.description.rules.length === 0;
    count.hidden = phase !== 'searching';
    setText(count, t('hunt.count', { trials: trials() }));
    told.tell(isBusy ? undefined : violation);
  }

  session.on('hunt', () => {
    go.focus();
    if (!pool && !host.hidden) hunt();
  });
  session.on('timeline', () => host.hidden || render());

  return {
    scenario() {
      const subject = subjectOf(session.source);
      if (subject === state.subject) render();
      else startAfresh(subject);
    },
    refresh: told.refresh,
    hide() {
      pool?.close();
      orders.cancel();
      session.setExtra('hunt', undefined);
    },
  };
}
