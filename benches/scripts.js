// Workload W as a script, natively and beside raft-rs. They take turns.

import { buildHustingsFor, buildRaftRs } from './support/native.js';
import { SCRIPTED_W, UNCACHED_W } from './support/scripts.js';
import { medians, row } from './support/table.js';

const [raftRs, hustings] = [buildRaftRs(), buildHustingsFor()];

const figures = await medians(5, () => {
  const peer = raftRs().perCpuSecond;
  const [{ perCpuSecond: rate, failoverMs }, first] = [10_000, 600].map((trials) =>
    hustings(SCRIPTED_W, trials),
  );
  const uncached = hustings(UNCACHED_W, 300).perCpuSecond;
  return { rate, failoverMs, first: first.perCpuSecond, ratio: rate / peer, uncached };
});

row('W as a script, one thread, processor time', figures.rate, 'trials/s', { atLeast: 600 });
row('  against raft-rs', figures.ratio, '×', { atLeast: 1 / 30 });
row('  from the crash until a majority follows the winner', figures.failoverMs, 'ms');
row('  the first 600 trials, starting with nothing remembered', figures.first, 'trials/s', {
  atLeast: 600,
});
row('  with no transition ever remembered', figures.uncached, 'trials/s');
