// The Lab: a list of experiments, each with its own form and results. Its session holds the one on show.

import { withManual } from '../hand/switch.js';
import { appearance, reducedMotion } from '../shell/appearance.js';
import { button, el, setText, syncChildren, translatePage } from '../shell/dom.js';
import { Player } from '../shell/engine.js';
import { download } from '../shell/files.js';
import { language, t } from '../shell/i18n.js';
import { attempt, notify } from '../shell/notices.js';
import { keep, kept } from '../shell/tab-storage.js';
import { isCancelled, Pool, reportDeath, withPool } from '../shell/workers.js';
import { remark } from '../stage/remark.js';
import { Advice, firstCluster } from './advice.js';
import { Form } from './form.js';
import { Measurement } from './measurement.js';
import { trialCount } from './numbers.js';
import { Results } from './results.js';

/**
 * @typedef {import('./form.js').Source} Source
 *
 * @typedef {object} Experiment
 * @property {Source} source With the reader's choice of figure, as its link holds it.
 * @property {string} [link]
 * @property {string} [document] Its name in the history.
 * @property {import('./form.js').Fields} [fields] The form, if it has changed since the last run.
 * @property {Source} [measured] As it ran.
 * @property {import('./results.js').Showing} [showing]
 * @property {string} [language] That of its plan's labels.
 * @property {Pool} [pool] While it runs.
 */

const EXTRA = 'experiment';
const FIRST_TRIALS = 10_000;
/** The names of the entries that are not in core's list of ready experiments. */
const [OWN, CLUSTER, LINKED] = ['own', 'cluster', 'linked'];

/** Does one job on a worker of its own. @type {Pool['call']} */
const callOnce = (kind, ...args) => withPool(1, (pool) => pool.call(kind, ...args));

class Lab {
  /** By the name of its entry in the list. @type {Map<string, Experiment>} */
  #experiments = new Map(kept('lab'));
  #name = OWN;
  /** @type {[name: string, title: string, source: string][]} */
  #ready = [];
  /** The pool that is checking what was last asked for. @type {Pool | undefined} */
  #planning;
  /** What stands above a trial that the Lab has opened. @type {HTMLElement | undefined} */
  #notice;
  #form = new Form();
  #results = new Results({
    replay: (scenario, seed, caption) =>
      this.#replay(JSON.stringify({ ...JSON.parse(scenario), seed }), caption),
    chosen: (choices) => this.#keepChoices(choices),
    saveCsv: () => this.#guard(() => this.#saveCsv()),
  });
  #advice;
  #frame = el('div', { class: 'lab' });
  /** What an experiment shows beside the list. Advice has its own. */
  #parts;
  #list = el('div', { class: 'lab-list' });
  #differs = el(
    'div',
    { class: 'lab-differs' },
    el('p', { class: 'hint', t: 'lab.differs' }),
    el(
      'div',
      { class: 'row' },
      button('lab.useRun', () => this.#measureRun()),
    ),
  );
  #run = el('button', { class: 'button primary', t: 'lab.run' });
  #cancel = button('lab.cancel', () => (this.#planning ?? this.#shown?.pool)?.close());
  #progress = el('progress', { label: 'lab.progress', value: 0 });
  #status = el('p', { class: 'hint' });
  #announcer = el('p', { class: 'unseen', role: 'status' });
  #error = el('p', { class: 'error', role: 'alert' });

  /** @param {HTMLElement} host @param {import('../shell/app.js').App} app @param {import('../shell/session.js').Session} session */
  constructor(host, app, session) {
    this.app = app;
    this.session = session;
    const onsubmit = (/** @type {Event} */ event) => {
      event.preventDefault();
      if (this.#shown?.showing) this.#measureForm();
      else this.show();
      // On a phone the form lies below the results.
      if (!this.#error.textContent) host.scrollTop = 0;
    };
    const keepFields = () => {
      if (this.#shown?.showing) this.#shown.fields = this.#form.fields;
      setText(this.#error, '');
      this.#store();
    };
    const controls = el(
      'form',
      { class: 'lab-form', novalidate: true, onsubmit, oninput: keepFields, onchange: keepFields },
      this.#differs,
      this.#form.element,
      el(
        'div',
        { class: 'lab-run' },
        el('div', { class: 'row' }, this.#run, this.#cancel),
        el('div', {}, this.#progress, this.#status, this.#announcer, this.#error),
      ),
    );
    const list = el('nav', { label: 'lab.experiments' }, this.#list);
    this.#results.element.prepend(remark(session));
    this.#parts = [this.#results.element, controls];
    this.#advice = new Advice(session, {
      watch: (run, caption) => this.#replay(run, caption),
      useRun: () => this.#publish({ scenario: this.#runScenario, advice: true }),
    });
    this.#frame.append(list, ...this.#parts);
    host.append(this.#frame);
    appearance.on('language', () => {
      this.#ready = [];
      if (!host.hidden) this.show();
    });
  }

  get #shown() {
    return this.#experiments.get(this.#name);
  }

  /** Shows the experiment that the session holds. It runs only if it has no results yet. @returns {void} */
  show() {
    const { session } = this;
    this.#notice?.remove();
    if (!(EXTRA in session.extras)) return this.#choose(OWN);
    this.#fetchList();
    const link = session.fragment(false);
    const names = [this.#name, ...this.#experiments.keys()];
    const known = names.find((name) => this.#experiments.get(name)?.link === link);
    if (known !== this.#name) this.#leave();
    this.#name = known ?? LINKED;
    if (!known) {
      const source = { scenario: JSON.parse(session.source), ...session.extras[EXTRA] };
      this.#shown?.pool?.close();
      this.#experiments.set(LINKED, { source, link, document: session.document });
    }
    const shown = /** @type {Experiment} */ (this.#shown);
    const { advice } = shown.source;
    this.#place(advice ? [this.#advice.results, this.#advice.controls] : this.#parts);
    if (advice) this.#advice.show();
    else if (shown.showing) this.#guard(() => this.#showAgain(shown));
    else if (!this.#planning) this.#measure(shown.source, shown.fields);
    this.#render();
  }

  /** Puts these beside the list. What has been out of the page has missed any change of language. @param {HTMLElement[]} parts */
  #place(parts) {
    const [, ...present] = this.#frame.children;
    if (present[0] === parts[0]) return;
    for (const part of present) part.remove();
    this.#frame.append(...parts);
    translatePage();
  }

  /** The advice's fields edit the session, and its entry follows. */
  scenario() {
    const [shown, { source, extras, document }] = [this.#shown, this.session];
    if (!shown?.source.advice || !extras[EXTRA]?.advice || shown.document !== document) return;
    shown.source = { ...shown.source, scenario: JSON.parse(source) };
    this.#store(shown);
    this.show();
  }

  /** The user's own experiment runs on. Any other that is unfinished starts again when it is next shown. */
  #leave() {
    const shown = this.#shown;
    this.#planning?.close();
    this.#planning = undefined;
    this.#advice.stop();
    setText(this.#error, '');
    if (!shown?.pool || this.#name === OWN) return;
    shown.pool.close();
    shown.showing = undefined;
  }

  /** Opens an entry of the list. @param {string} name @param {string} [ready] Its JSON, if it is a ready one. */
  #choose(name, ready) {
    const { session } = this;
    const isFirst = !(EXTRA in session.extras);
    if (name === this.#name && !isFirst) return this.show();
    this.#leave();
    /** @type {Experiment} */
    const experiment = this.#experiments.get(name) ?? {
      source: ready ? JSON.parse(ready) : { scenario: this.#runScenario, trials: FIRST_TRIALS },
    };
    this.#name = name;
    this.#experiments.set(name, experiment);
    const { scenario, ...rest } = experiment.source;
    const options = {
      extras: { [EXTRA]: rest },
      undoable: !isFirst,
      document: experiment.document,
    };
    session.open(JSON.stringify(scenario), options);
    this.#store(experiment);
  }

  /** By hand, every seed gives the same run, so its cluster is measured running by itself. */
  get #runScenario() {
    const { isManual, player, source } = this.app.session;
    const free = isManual ? player.patched('{"exercise":null}') : undefined;
    const alone = free?.edited(JSON.stringify(withManual(false)));
    const { exercise: _, ...scenario } = JSON.parse(alone?.scenario() ?? source);
    for (const made of [free, alone]) made?.free();
    return scenario;
  }

  /** Runs what the form says on the playground's scenario. */
  #measureRun() {
    const { fields } = this.#form;
    const scenario = this.#runScenario;
    const isSame = scenario.algorithm === this.#shown?.source.scenario.algorithm;
    this.#form.fill({ scenario }, FIRST_TRIALS);
    this.#form.fields = { ...fields, series: isSame ? fields.series : [scenario.algorithm] };
    this.#measureForm();
  }

  #measureForm() {
    this.#guard(async () => this.#measure(this.#form.read()));
  }

  /** @param {Experiment} experiment */
  async #showAgain(experiment) {
    const { showing, measured } = experiment;
    if (!showing) return;
    this.#fillForm(experiment);
    if (experiment.language === language) return;
    showing.plan = await callOnce('planExperiment', JSON.stringify(measured));
    experiment.language = language;
    this.#render();
  }

  /** @param {Experiment} experiment */
  #fillForm({ source, showing, fields }) {
    if (showing) this.#form.fill(source, showing.plan.trials);
    if (fields) this.#form.fields = fields;
  }

  /**
   * Runs the entry on show. A refused experiment leaves the last one's results as they were.
   * @param {Source} source @param {import('./form.js').Fields} [fields] Edits that have yet to be run.
   */
  async #measure(source, fields) {
    const [name, pool] = [this.#name, new Pool()];
    this.#planning?.close();
    this.#planning = pool;
    setText(this.#error, '');
    this.#render();
    /** @type {Experiment} */
    const experiment = { source, measured: source, fields, language, pool };
    await this.#guard(async () => {
      const plan = await pool.call('planExperiment', JSON.stringify(source));
      this.#planning = undefined;
      const measurement = new Measurement(plan);
      const isChanged = source !== this.#shown?.source;
      this.#shown?.pool?.close();
      this.#experiments.set(name, experiment);
      if (isChanged) this.#publish(source);
      this.#store(experiment);
      this.#results.begin(plan, measurement);
      experiment.showing = this.#results.showing;
      this.#fillForm(experiment);
      this.#render();
      // On a phone the form stands below the results.
      this.#list.scrollIntoView({ block: 'nearest' });
      await measurement.run(pool, () => experiment === this.#shown && this.#render());
    });
    pool.close();
    experiment.pool = undefined;
    if (this.#planning === pool) this.#planning = undefined;
    this.#render();
    if (experiment === this.#shown) setText(this.#announcer, this.#status.textContent);
  }

  /** Puts a change to the experiment on show into the session, and so into the address. @param {Source} source */
  #publish({ scenario, ...rest }) {
    this.session.revise(Player.open(JSON.stringify(scenario)), { extras: { [EXTRA]: rest } });
  }

  /** Keeps all but the results through a reload. @param {Experiment} [held] The one that the session has just taken. */
  #store(held) {
    if (held)
      Object.assign(held, { link: this.session.fragment(false), document: this.session.document });
    keep(
      'lab',
      [...this.#experiments].map(([name, { source, link, document, fields }]) => [
        name,
        { source, link, document, fields },
      ]),
    );
  }

  #fetchList() {
    if (this.#ready.length > 0) return;
    this.#guard(async () => {
      this.#ready = await callOnce('readyExperiments');
      this.#render();
    });
  }

  /** Shows why core refused something, or why a worker died. @param {() => Promise<void>} work */
  async #guard(work) {
    try {
      await work();
    } catch (error) {
      if (!isCancelled(error) && !reportDeath(error, this.session))
        attempt(
          () => {
            throw error;
          },
          (reason) => setText(this.#error, this.#form.reword(reason)),
        );
    }
  }

  #render() {
    const { showing, pool, source } = this.#shown ?? {};
    const busy = Boolean(this.#planning ?? pool);
    if (!busy && document.activeElement === this.#cancel) this.#run.focus();
    this.#cancel.disabled = !busy;
    this.#form.element.hidden = !showing;
    const isOfRun = JSON.stringify(source?.scenario) === JSON.stringify(this.#runScenario);
    this.#differs.hidden = this.#name !== OWN || !showing || isOfRun;
    this.#advice.offerRun(this.app.session.isCluster && !isOfRun);
    const { done = 0, total = 1 } = showing?.measurement ?? {};
    const key = done === total ? 'lab.trials_done' : pool ? 'lab.running' : 'lab.cancelled';
    const counts = { done: trialCount(done), total: trialCount(total) };
    this.#progress.value = done / total;
    setText(this.#status, showing ? t(key, counts) : '');
    this.#results.element.ariaBusy = String(busy);
    this.#results.showing = showing;
    this.#results.render();
    this.#renderList();
  }

  #renderList() {
    const cluster = JSON.stringify({ scenario: firstCluster(this.#runScenario), advice: true });
    const entries = [
      [OWN, t('lab.own')],
      [CLUSTER, t('lab.advice.title'), cluster],
      ...this.#ready,
    ];
    if (this.#experiments.has(LINKED)) entries.push([LINKED, t('lab.linked')]);
    syncChildren(
      this.#list,
      entries,
      ([, title]) => title,
      ([, title]) => el('button', { type: 'button' }, title),
      (entry, [name, , source]) => {
        entry.onclick = () => this.#choose(name, source);
        entry.ariaCurrent = String(name === this.#name);
      },
    );
  }

  /** @param {Record<string, unknown>} choices */
  #keepChoices(choices) {
    const shown = this.#shown;
    if (!shown?.measured) return;
    const { measured, showing } = shown;
    // Reference values are of the figure that their experiment names.
    const isReferenced = showing?.plan.references.some(Boolean);
    shown.source = { ...measured, ...choices, ...(isReferenced && { figure: measured.figure }) };
    this.#form.keep(shown.source);
    this.#publish(shown.source);
    this.#store(shown);
  }

  /** @param {string} trial A scenario or a link. @param {string} caption */
  #replay(trial, caption) {
    const { session, views } = this.app;
    if (!attempt(() => session.open(trial, { play: !reducedMotion.matches }))) return;
    const back = button('lab.back', () => views.show('lab'));
    this.#notice = notify(caption, 'warning', back);
  }

  async #saveCsv() {
    const { showing, measured } = this.#shown ?? {};
    const cells = showing?.measurement.cells.map((cell) => cell.packed()) ?? [];
    const csv = await callOnce('experimentCsv', JSON.stringify(measured), cells);
    // Without the mark, Excel misreads UTF-8.
    download('hustings-lab.csv', `\ufeff${csv}`, 'text/csv');
  }
}

/** @param {HTMLElement} host @param {import('../shell/app.js').App} app @param {import('../shell/session.js').Session} session */
export function mount(host, app, session) {
  return new Lab(host, app, session);
}
