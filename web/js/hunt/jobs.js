// A worker's side of the search through every order. It keeps one search, from job to job.

import { Exploration } from '../../hustings_worker.js';

/** Long enough that messages cost little, short enough for a smooth count. */
const SLICE_MS = 100;

/** @type {Exploration} */
let exploration;

/** @param {string} scenario @param {string} bounds @param {number} megabytes */
export function startExploring(scenario, bounds, megabytes) {
  exploration = new Exploration(scenario, bounds, megabytes);
}

/** Searches for one slice of time, and says how things stand. */
export function exploreOn() {
  const end = performance.now() + SLICE_MS;
  while (exploration.advance() && performance.now() < end);
  return exploration.standing();
}
