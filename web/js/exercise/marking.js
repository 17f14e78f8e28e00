// Marks answers in a worker, so that one which crashes or hangs spoils only its own mark.

import { isCancelled, Pool } from '../shell/workers.js';

/**
 * @typedef {{ solved: boolean, actions: number, why: string, replay?: string | null }} Mark
 * @typedef {{ answer: string, source: string, details: [string, string][] }} Origin
 * @typedef {{ origin: Origin, text: string }} Answer
 * @typedef {Omit<Mark, 'replay'> & { origin: Origin }} Row
 *
 * @typedef {object} Limits What core says of an exercise.
 * @property {string[]} allowed The kinds of action, in words.
 * @property {number} most_bytes In a file of answers.
 * @property {number} most_seconds For one answer.
 * @property {string} too_big The reason to give for a larger file.
 * @property {string} too_slow
 * @property {string} crashed
 */

/** @param {string} why @returns {Mark} */
export const failed = (why) => ({ solved: false, actions: 0, why });

/** An exercise without the actions that have been added to it. @param {string} source */
export function withoutAnswer(source) {
  const scenario = JSON.parse(source);
  const { given, ...exercise } = scenario.exercise ?? {};
  return { ...scenario, actions: scenario.actions?.slice(0, given) ?? [], exercise };
}

/** A text that is the same for an exercise and for every answer to it. @param {string} source @param {boolean} asksForScript */
export function setUpOf(source, asksForScript) {
  const scenario = withoutAnswer(source);
  if (asksForScript) scenario.script = undefined;
  return JSON.stringify(
    Object.entries(scenario)
      .filter(([, value]) => value !== undefined)
      .sort(),
  );
}

/** One worker, which is replaced when it dies. */
export class Marker {
  /** @type {Pool | undefined} */
  #pool;

  get pool() {
    if (!this.#pool || this.#pool.closed) this.#pool = new Pool(1);
    return this.#pool;
  }

  /** It rejects only if `close` comes first. @param {string} exercise @param {string} answer @param {Limits} limits @returns {Promise<Mark>} */
  async mark(exercise, answer, limits) {
    const { pool } = this;
    let isLate = false;
    const timer = setTimeout(() => {
      isLate = true;
      pool.close();
    }, limits.most_seconds * 1000);
    try {
      return await pool.call('markAnswer', exercise, answer);
    } catch (error) {
      if (isCancelled(error) && !isLate) throw error;
      return failed(isLate ? limits.too_slow : limits.crashed);
    } finally {
      clearTimeout(timer);
    }
  }

  close() {
    this.#pool?.close();
  }
}
