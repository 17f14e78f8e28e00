// Workload W with the Raft election starter in the place of the built-in Raft.

import { readFileSync } from 'node:fs';
import { WORKLOAD_W } from './native.js';

const { options: _, ...world } = JSON.parse(readFileSync(WORKLOAD_W, 'utf8'));
const starter = readFileSync('web/scripts/raft-election.js', 'utf8');

/** A call that uses `Math.random` is never remembered, so every event of this one goes to QuickJS. */
const drawing = `${starter.replace('export default', 'const starter =')}
export default {
  onStart(node) { Math.random(); starter.onStart(node); },
  onTimer(node, name) { Math.random(); starter.onTimer(node, name); },
  onMessage(node, from, message) { Math.random(); starter.onMessage(node, from, message); },
};`;

export const SCRIPTED_W = { ...world, algorithm: 'script', script: starter };
export const UNCACHED_W = { ...SCRIPTED_W, script: drawing };
