// The form that edits an experiment, built from core's descriptions of its scenario.

import { attemptTyped, readCount, readSweep } from '../settings/typed.js';
import { el, syncChildren } from '../shell/dom.js';
import { algorithms, Player, wasm } from '../shell/engine.js';
import { t } from '../shell/i18n.js';
import { fillSelect, labelled } from './choices.js';

/**
 * @typedef {import('../core').SettingView} Setting
 * @typedef {Record<string, any>} Source An experiment's JSON, which core has checked.
 * @typedef {{ series: string[], crash: boolean, path: string, values: string, trials: string }} Fields What has been typed and chosen.
 */

const SCALES = [0.5, 1, 2, 4];
const TRIALS = { min: 1, max: 1_000_000_000 };

/** Reads a field, and names it in any refusal. @template Value @param {string} key @param {() => Value} read */
function readField(key, read) {
  /** @type {Value | undefined} */
  let value;
  attemptTyped(
    () => {
      value = read();
    },
    (reason) => {
      throw new Error(t('typed.refused', { label: t(key), reason }));
    },
  );
  return value;
}

/** @param {Source} scenario @param {string} algorithm */
function describe(scenario, algorithm) {
  const stated = Player.open(JSON.stringify(scenario));
  const player = stated.edited(JSON.stringify({ algorithm }));
  const description = player.describe();
  stated.free();
  player.free();
  return description;
}

const pathOf = (/** @type {Setting} */ { path }) => path.join('.');

/** Values worth trying first, as core reads them. @param {Setting} setting */
function suggest({ path: [key], control, value }) {
  if (key === 'nodes') return '3..9:2';
  if (key === 'workers') return '1, 2, 4, 8, 16';
  if (control.kind === 'flag') return 'false, true';
  if (control.kind === 'choice') return control.choices.map(([name]) => name).join(', ');
  if (control.kind === 'probability') return '0..0.3:0.05';
  const ends = [value].flat().map(Number);
  if (ends.every((end) => end === 0)) return '0, 5, 10, 20';
  const fit = (/** @type {number} */ end) =>
    control.kind === 'count' ? Math.min(control.max, Math.max(control.min, Math.round(end))) : end;
  const scaled = SCALES.map((scale) => ends.map((end) => fit(end * scale)).join('-'));
  return [...new Set(scaled)].join(', ');
}

/** @param {unknown} values */
function writtenValues(values) {
  return Array.isArray(values) ? JSON.stringify(values).slice(1, -1).replaceAll(',', ', ') : values;
}

export class Form {
  /** @type {Source} */
  #source = {};
  /** The settings that every chosen algorithm has. @type {Setting[]} */
  #settings = [];
  #boxes = el('div');
  #algorithms = el('fieldset', {}, el('legend', { t: 'lab.algorithms' }), this.#boxes);
  #parameter = el('select');
  #values = el('input', { autocomplete: 'off', spellcheck: 'false' });
  #trials = el('input', { inputmode: 'numeric', autocomplete: 'off' });
  #crash = el('input', { type: 'checkbox' });
  #crashField = el('label', { class: 'row' }, this.#crash, el('span', { t: 'lab.crash' }));
  #parameterField = labelled('lab.parameter', this.#parameter);
  #valuesField = el(
    'div',
    {},
    labelled('lab.values', this.#values),
    el('p', { class: 'hint', t: 'lab.values_help' }),
  );
  element = el(
    'div',
    { class: 'lab-fields' },
    this.#algorithms,
    this.#crashField,
    this.#parameterField,
    this.#valuesField,
    labelled('lab.trials', this.#trials),
  );

  constructor() {
    this.#boxes.onchange = () => this.#offerSettings(this.#parameter.value);
    this.#parameter.onchange = () => {
      const setting = this.#settings.find((it) => pathOf(it) === this.#parameter.value);
      if (setting) this.#values.value = suggest(setting);
      this.#valuesField.hidden = this.#parameter.value === '';
    };
  }

  /** @param {Source} source @param {number} trials */
  fill(source, trials) {
    this.#source = source;
    const { scenario, sweep } = source;
    /** @type {any[]} */
    const series = source.series?.length ? source.series : [scenario.algorithm];
    const isNamed = series.every((it) => typeof it === 'string');
    // Opening each algorithm to ask would fetch the engine for scripts.
    const clusters = new Set(wasm.Sides.algorithms().map(({ name }) => name));
    const isCluster = clusters.has(scenario.algorithm.trim().toLowerCase());
    const peers = algorithms().filter(({ name }) => clusters.has(name) === isCluster);
    const chosen = isNamed ? series.map((name) => name.trim().toLowerCase()) : [];
    syncChildren(
      this.#boxes,
      peers,
      ({ label }) => label,
      ({ name, label }) =>
        el('label', { class: 'row' }, el('input', { type: 'checkbox', value: name }), label),
    );
    for (const box of this.#boxes.querySelectorAll('input'))
      box.checked = chosen.includes(box.value);

    // Series and points with patches of their own are more than this form can say, and stay as they are.
    this.#algorithms.hidden = !isNamed || peers.length < 2;
    this.#parameterField.hidden = Boolean(sweep?.points) || series.some((it) => it.reference);
    this.#crashField.hidden = !isNamed || !isCluster || scenario.actions?.length > 0;
    this.#crash.checked = false;
    this.#values.value = String(writtenValues(sweep?.values) ?? '');
    this.#trials.value = String(trials);
    this.#offerSettings(sweep?.path ?? '');
  }

  /** @returns {Fields} */
  get fields() {
    return {
      series: this.#chosen(),
      crash: this.#crash.checked,
      path: this.#parameter.value,
      values: this.#values.value,
      trials: this.#trials.value,
    };
  }

  set fields({ series, crash, path, values, trials }) {
    for (const box of this.#boxes.querySelectorAll('input'))
      box.checked = series.includes(box.value);
    this.#crash.checked = crash && !this.#crashField.hidden;
    this.#values.value = values;
    this.#trials.value = trials;
    this.#offerSettings(path);
  }

  /** Takes in a change to what the form has no field for. @param {Source} source */
  keep(source) {
    this.#source = source;
  }

  /** The experiment as the form now has it. It throws if a field cannot be read. @returns {Source} */
  read() {
    const source = structuredClone(this.#source);
    const { scenario } = source;
    const [path, typed, trials] = [this.#parameter.value, this.#values.value, this.#trials.value];
    source.trials = trials ? readField('lab.trials', () => readCount(trials, TRIALS)) : undefined;
    if (!this.#algorithms.hidden) source.series = this.#chosen();
    if (!this.#parameterField.hidden) {
      const kept = source.sweep?.path === path ? source.sweep : {};
      const control = this.#settings.find((it) => pathOf(it) === path)?.control;
      const isTyped = control && typed !== writtenValues(kept.values);
      const values = isTyped ? readField('lab.values', () => readSweep(typed, control)) : typed;
      source.sweep = path ? { ...kept, path, values } : undefined;
    }
    if (this.#crash.checked) {
      const length = describe(scenario, scenario.algorithm).world.find(
        (setting) => pathOf(setting) === 'until_ms',
      );
      scenario.actions = [{ at_ms: Number(length?.value) / 2, do: { crash: 'leader' } }];
      source.figure = 'failover_ms';
    }
    // A ready experiment's title and advice describe its own series and sweep.
    const shape = (/** @type {Source} */ it) => String([it.series?.toSorted(), it.sweep?.path]);
    if (shape(source) !== shape(this.#source) && source.title?.startsWith?.('lab.ready.'))
      source.title = undefined;
    return source;
  }

  /** One of core's refusals, with the form's labels for the keys that it names. @param {string} reason */
  reword(reason) {
    const labels = new Map(this.#settings.map((it) => [pathOf(it), it.label]));
    labels.set('sweep.values', t('lab.values'));
    return reason.replace(/[\w.]+(?=[:：])/g, (path) => labels.get(path) ?? path);
  }

  #chosen() {
    return [...this.#boxes.querySelectorAll('input')]
      .filter((box) => box.checked)
      .map((box) => box.value);
  }

  /** @param {string} wanted The path to keep chosen, if it is still on offer. */
  #offerSettings(wanted) {
    const { scenario, sweep } = this.#source;
    const names = this.#chosen();
    const [first, ...others] = (names.length > 0 ? names : [scenario.algorithm]).map((name) => {
      const { size, options, world } = describe(scenario, name);
      return [size, ...options, ...world];
    });
    this.#settings = first.filter(
      (setting) =>
        setting.control.kind !== 'list' &&
        pathOf(setting) !== 'seed' &&
        others.every((settings) => settings.some((it) => pathOf(it) === pathOf(setting))),
    );
    const choices = [['', t('lab.nothing')], ...this.#settings.map((it) => [pathOf(it), it.label])];
    const isOffered = (/** @type {string} */ path) => choices.some(([value]) => value === path);
    if (sweep?.path && !isOffered(sweep.path)) choices.push([sweep.path, sweep.path]);
    fillSelect(this.#parameter, choices, isOffered(wanted) ? wanted : '');
    this.#valuesField.hidden = this.#parameterField.hidden || this.#parameter.value === '';
  }
}
