// The search through every order against Stateright, on the same protocol code and bounds.

import { execFileSync } from 'node:child_process';
import { buildStateright } from './support/native.js';
import { row } from './support/table.js';

const WORKLOADS = { raft: { timeouts: 2, crashes: 2 }, paxos: { writes: 2 } };

const program = buildStateright();

for (const [algorithm, bounds] of Object.entries(WORKLOADS)) {
  for (const threads of [1, 2]) {
    const input = [{ algorithm, nodes: 3 }, bounds, threads].map((it) => JSON.stringify(it));
    const [ours, theirs, pruned] = ['hustings', 'stateright', 'hustings-pruned'].map((checker) =>
      JSON.parse(execFileSync(program, [checker, ...input], { encoding: 'utf8' })),
    );
    if (ours.states !== theirs.states)
      throw new Error(`${algorithm}: we count ${ours.states} states, Stateright ${theirs.states}`);
    console.log(`${algorithm}, ${input[1]}, threads: ${threads}`);
    row('States, which both count alike', ours.states, '', { atLeast: 1e6 });
    for (const [name, it] of Object.entries({ Hustings: ours, Stateright: theirs })) {
      row(`${name}: time`, it.seconds, 's');
      row(`${name}: processor time`, it.processorSeconds, 's');
      row(`${name}: peak memory`, it.megabytes, 'MB');
    }
    row('Our speed', theirs.seconds / ours.seconds, '×', { atLeast: 2 });
    row('Our memory', ours.megabytes / theirs.megabytes, '×', { atMost: 0.5 });
    row('Apart from that, pruning leaves of the states', pruned.states / ours.states, '×');
    row('  and of the time', pruned.seconds / ours.seconds, '×');
  }
}
