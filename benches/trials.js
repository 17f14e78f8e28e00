// Workload W: `hustings trials` beside raft-rs. They take turns, so both meet the same noise.

import { buildHustings, buildRaftRs } from './support/native.js';
import { medians, row } from './support/table.js';

const [raftRs, hustings] = [buildRaftRs(), buildHustings()];

const figures = await medians(5, () => {
  const [peer, one, two] = [raftRs(), hustings(1), hustings(2)];
  return {
    peerRate: peer.perCpuSecond,
    peerMessages: peer.messages,
    peerFailoverMs: peer.failoverMs,
    rate: one.perCpuSecond,
    messages: one.messages,
    failoverMs: one.failoverMs,
    ratio: one.perCpuSecond / peer.perCpuSecond,
    twoThreadRate: two.perSecond,
    scaling: two.perSecond / one.perSecond,
  };
});

row('W on raft-rs 0.7.0, processor time', figures.peerRate, 'trials/s');
row('  delivered in a trial', figures.peerMessages, 'messages');
row('  from the crash until a majority follows the winner', figures.peerFailoverMs, 'ms');
row('W on Hustings, one thread, processor time', figures.rate, 'trials/s');
row('  delivered in a trial', figures.messages, 'messages');
row('  from the crash until a majority follows the winner', figures.failoverMs, 'ms');
row('  against raft-rs', figures.ratio, '×', { atLeast: 6 });
row('W on Hustings, two threads, by the clock', figures.twoThreadRate, 'trials/s');
row('  against one thread', figures.scaling, '×', { atLeast: 1.8 });
