// A worker of the pool: one wasm instance, and the jobs that it can do.

import init, * as wasm from '../hustings_worker.js';
import { readAnswers } from './exercise/jobs.js';
import { exportFile } from './export/jobs.js';
import { exploreOn, startExploring } from './hunt/jobs.js';
import { openEngine } from './script/quickjs.js';

/** @param {BigUint64Array} tallies @param {number} seed */
function gatherTrials(tallies, seed) {
  const merged = wasm.mergeTallies(tallies);
  return { merged, result: wasm.viewTrials(merged, seed) };
}

/** One line adds a job. Arguments and results must survive `postMessage`. */
const jobs = {
  exportFile,
  exportDrawing: wasm.exportDrawing,
  layoutOf: wasm.layoutOf,
  layoutPatch: wasm.layoutPatch,
  pastedLayout: wasm.pastedLayout,
  huntTrials: wasm.huntTrials,
  shrinkTrial: wasm.shrinkTrial,
  usualBounds: wasm.usualBounds,
  startExploring,
  exploreOn,
  markingLimits: wasm.markingLimits,
  draftExercise: wasm.draftExercise,
  readAnswers,
  markAnswer: wasm.markAnswer,
  marksCsv: wasm.marksCsv,
  planAdvice: wasm.planAdvice,
  measureAdvice: wasm.measureAdvice,
  answerAdvice: wasm.answerAdvice,
  runTrials: wasm.runTrials,
  gatherTrials,
  planExperiment: wasm.planExperiment,
  planTrials: wasm.planTrials,
  readyExperiments: wasm.readyExperiments,
  experimentCsv: wasm.experimentCsv,
  reportTrials: wasm.reportTrials,
};

/** @typedef {typeof jobs} Jobs */

/** The first message is the compiled module. @type {Promise<unknown> | undefined} */
let started;

self.onmessage = async ({ data }) => {
  if (!started) {
    started = init({ module_or_path: data });
    return;
  }
  try {
    await started;
    if (data.scriptFiles) return wasm.supplyScriptEngine(openEngine.bind(null, data.scriptFiles));
    wasm.setLanguage(data.language);
    const job = /** @type {Function} */ (jobs[/** @type {keyof Jobs} */ (data.kind)]);
    const began = performance.now();
    const result = job(...data.args);
    self.postMessage({ result, ms: performance.now() - began });
  } catch (thrown) {
    const { name, message } = /** @type {Error} */ (thrown);
    // Core refuses with a plain Error. After anything else the instance cannot be trusted.
    self.postMessage(name === 'Error' ? { refusal: message } : { failure: `${name}: ${message}` });
  }
};
