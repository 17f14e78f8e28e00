// Web Workers for long computations, one wasm instance each. `worker.js` lists their jobs.
// They share no memory, so the page needs no special HTTP headers.

import { loadScripts, scriptFiles } from '../script/loading.js';
import { button } from './dom.js';
import { saveScenario } from './files.js';
import { language, t } from './i18n.js';
import { notify } from './notices.js';
import { siteUrl } from './site.js';
import { workerWasm } from './worker-wasm.js';

/** @typedef {import('../worker.js').Jobs} Jobs */
/** @typedef {{ resolve: (reply: any) => void, reject: (error: Error) => void }} Call */

const MOST_WORKERS = 64;
/** A second job waits at each worker, so that none idles while the page draws. */
const JOBS_PER_WORKER = 2;

/** Whether a call failed only because its pool was closed. @param {unknown} error */
export function isCancelled(error) {
  return error instanceof DOMException && error.name === 'AbortError';
}

/** Whether a job's argument may be a script's scenario. @param {unknown} argument */
const namesScript = (argument) => typeof argument === 'string' && /"script\\*"/i.test(argument);

class WorkerDeath extends Error {}

/**
 * If a call failed because a worker died, says so and offers the scenario for saving.
 * @param {unknown} error
 * @param {import('./session.js').Session} session
 * @returns {boolean} Whether that was the cause.
 */
export function reportDeath(error, session) {
  if (!(error instanceof WorkerDeath)) return false;
  const save = button('editor.save', () => saveScenario(session.source));
  notify(error.message, 'error', save);
  return true;
}

/**
 * Does some work with a pool of its own, and then closes it.
 * @template Result
 * @param {number | undefined} size @param {(pool: Pool) => Promise<Result>} work
 * @param {AbortSignal} [signal] Closes it early.
 */
export function withPool(size, work, signal) {
  const pool = new Pool(size);
  signal?.addEventListener('abort', () => pool.close());
  return work(pool).finally(() => pool.close());
}

export class Pool {
  /** Each worker, with its calls in the order in which it will answer. @type {{ worker: Worker, calls: Call[] }[]} */
  #members;
  #started;
  /** Settles once the workers have been sent the engine for scripts. @type {Promise<void> | undefined} */
  #sentScripts;
  /** Why the pool has closed. @type {Error | undefined} */
  #end;

  /** @param {number} [size] */
  constructor(size = Math.min(navigator.hardwareConcurrency, 16)) {
    if (!Number.isInteger(size) || size < 1 || size > MOST_WORKERS)
      throw new Error(t('pool.size', { most: MOST_WORKERS }));
    this.#members = Array.from({ length: size }, () => this.#spawn());
    this.#started = workerWasm().then(
      (module) => {
        for (const { worker } of this.#members) worker.postMessage(module);
      },
      (error) => this.#fail(error.message),
    );
  }

  get size() {
    return this.#members.length;
  }

  get closed() {
    return this.#end !== undefined;
  }

  /**
   * Does one job on the least busy worker. It rejects with an `Error` that can be shown, if core
   * refuses the input or a worker dies; the latter closes the pool.
   * @template {keyof Jobs} Kind
   * @param {Kind} kind
   * @param {Parameters<Jobs[Kind]>} args
   * @returns {Promise<ReturnType<Jobs[Kind]>>}
   */
  async call(kind, ...args) {
    return (await this.timed(kind, ...args)).result;
  }

  /**
   * Like `call`, but also says how long the job took, to size the next slice by.
   * @template {keyof Jobs} Kind
   * @param {Kind} kind
   * @param {Parameters<Jobs[Kind]>} args
   * @returns {Promise<{ result: ReturnType<Jobs[Kind]>, ms: number }>}
   */
  async timed(kind, ...args) {
    await this.#started;
    if (scriptFiles || args.some(namesScript)) await this.#sendScripts();
    if (this.#end) throw this.#end;
    const { worker, calls } = this.#members.reduce((a, b) =>
      b.calls.length < a.calls.length ? b : a,
    );
    return new Promise((resolve, reject) => {
      worker.postMessage({ kind, args, language });
      calls.push({ resolve, reject });
    });
  }

  /**
   * Keeps every worker busy with short slices of one task.
   * @param {() => Promise<boolean>} slice Makes one call, or says `false` if no work is left.
   */
  async share(slice) {
    const lane = async () => {
      while (await slice());
    };
    await Promise.all(Array.from({ length: JOBS_PER_WORKER * this.size }, lane));
  }

  /** Stops the workers at once, even within a job. `isCancelled` holds for what calls then reject with. */
  close() {
    this.#close(new DOMException('The pool was closed.', 'AbortError'));
  }

  #sendScripts() {
    this.#sentScripts ??= loadScripts().then(
      (files) => {
        for (const { worker } of this.#members) worker.postMessage({ scriptFiles: files });
      },
      (error) => this.#fail(error.message),
    );
    return this.#sentScripts;
  }

  #spawn() {
    const worker = new Worker(siteUrl('js/worker.js'));
    /** @type {Call[]} */
    const calls = [];
    worker.onmessage = ({ data }) => {
      if ('failure' in data) this.#fail(data.failure);
      else if ('refusal' in data) calls.shift()?.reject(new Error(data.refusal));
      else calls.shift()?.resolve(data);
    };
    worker.onerror = (event) => {
      event.preventDefault();
      this.#fail(event.message ?? t('pool.not_loaded'));
    };
    return { worker, calls };
  }

  /** @param {string} reason */
  #fail(reason) {
    this.#close(new WorkerDeath(t('pool.died', { reason })));
  }

  /** @param {Error} reason */
  #close(reason) {
    this.#end ??= reason;
    for (const { worker, calls } of this.#members) {
      worker.terminate();
      for (const call of calls.splice(0)) call.reject(this.#end);
    }
  }
}
