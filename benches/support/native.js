// Builds and times the native programs that run workload W.

import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

export const WORKLOAD_W = 'benches/w.json';

const TARGET = process.env.CARGO_TARGET_DIR ?? 'target';

/**
 * @typedef {object} Timing
 * @property {number} perSecond trials a second, by the clock
 * @property {number} perCpuSecond trials a second of processor time
 * @property {number} messages delivered in a trial, on average
 * @property {number} failoverMs on average
 */

/** @param {string[]} selection */
function build(...selection) {
  const options = ['--release', '--locked', '--quiet', '--target-dir', TARGET];
  execFileSync('cargo', ['build', ...options, ...selection], { stdio: 'inherit' });
}

/**
 * @param {string} program
 * @param {string[]} args
 * @param {string} [input]
 * @returns {Timing}
 */
function time(program, args, input) {
  // Node cannot see a child's processor time. The last line of the shell's `times` gives it.
  const script = ['-c', '"$@" && times', 'sh', join(TARGET, 'release', program), ...args];
  const start = performance.now();
  const lines = execFileSync('sh', script, { input, encoding: 'utf8' }).trim().split('\n');
  const seconds = (performance.now() - start) / 1000;
  const [, childTimes] = lines.splice(-2);
  let cpuSeconds = 0;
  for (const [, minutes, rest] of childTimes.replaceAll(',', '.').matchAll(/(\d+)m([\d.]+)s/g)) {
    cpuSeconds += 60 * Number(minutes) + Number(rest);
  }
  const { trials, delivered, failover_ms } = JSON.parse(lines.join('\n'));
  return {
    perSecond: trials / seconds,
    perCpuSecond: trials / cpuSeconds,
    messages: delivered / trials,
    failoverMs: failover_ms.mean,
  };
}

/** Builds the `hustings` command, and gives its path. */
export function buildCommand() {
  build('--package', 'hustings');
  return join(TARGET, 'release', 'hustings');
}

/** @returns {() => Timing} a function that times raft-rs for about a second */
export function buildRaftRs() {
  build('--manifest-path', 'benches/raft-rs/Cargo.toml');
  return () => time('raft-rs-bench', ['15000']);
}

/** Builds the program that searches with Stateright or with Hustings, and gives its path. */
export function buildStateright() {
  build('--manifest-path', 'benches/stateright/Cargo.toml');
  return join(TARGET, 'release', 'stateright-bench');
}

/** @returns {(threads: number) => Timing} a function that times `hustings trials` likewise */
export function buildHustings() {
  buildCommand();
  return (threads) => {
    const options = `--trials ${100_000 * threads} --threads ${threads} --json`;
    return time('hustings', ['trials', WORKLOAD_W, ...options.split(' ')]);
  };
}

/** @returns {(scenario: object, trials: number) => Timing} a function that times any scenario on one thread */
export function buildHustingsFor() {
  buildCommand();
  return (scenario, trials) => {
    const options = `--trials ${trials} --threads 1 --json`;
    return time('hustings', ['trials', '-', ...options.split(' ')], JSON.stringify(scenario));
  };
}
