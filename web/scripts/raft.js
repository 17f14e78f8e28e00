// Raft with a log, as in Figure 2 of the paper. Indexes count from 1: entry i is log[i - 1].
/** @import { Algorithm, Message, Node } from './hustings.js' */

const TIMEOUT = [150, 300];

/** @type {Algorithm} */
export default {
  name: 'Raft with a log',
  onStart(node) {
    node.disk.term ??= 0;
    node.disk.log ??= [];
    node.state.commitIndex = 0;
    follow(node, null);
  },
  onTimer: (node, name) => (name === 'election' ? stand(node) : replicate(node)),
  onSuspect: stand,
  onWrite(node, value, request) {
    const { disk, state } = node;
    if (state.role !== 'leader') return;
    const index = disk.log.push({ term: disk.term, value });
    state.waiting[index] = request;
    node.say(`S${node.id} appends ${value} to its log at index ${index}.`);
    replicate(node);
    advanceCommit(node);
  },
  onMessage(node, from, message) {
    const { disk, state } = node;
    const { type, term } = message;
    if (term > disk.term) {
      disk.term = term;
      disk.votedFor = null;
      if (state.role === 'follower') node.become('follower', { term });
      else follow(node, null);
    }
    if (type === 'RequestVote') onRequestVote(node, from, message);
    if (type === 'AppendEntries') onAppendEntries(node, from, message);
    if (term < disk.term) return; // A reply from an earlier term means nothing.
    if (type === 'Vote' && message.granted && state.role === 'candidate') countVote(node, from);
    if (type === 'Appended' && state.role === 'leader') onAppended(node, from, message);
  },
};

// Elections (§5.2 and §5.4.1)

/** @param {Node} node @param {number | null} leader */
function follow(node, leader) {
  node.state.role = 'follower';
  node.become('follower', { term: node.disk.term, leader });
  node.clearTimer('heartbeat');
  node.setTimer('election', TIMEOUT);
}

/** @param {Node} node */
function stand(node) {
  const term = ++node.disk.term;
  const lastIndex = node.disk.log.length;
  node.disk.votedFor = node.id;
  node.state.role = 'candidate';
  node.state.votes = [];
  node.become('candidate', { term });
  node.say(`S${node.id} hears no leader, and stands for term ${term}.`);
  node.broadcast({ type: 'RequestVote', term, lastIndex, lastTerm: termAt(node, lastIndex) });
  node.clearTimer('heartbeat');
  node.setTimer('election', TIMEOUT);
  countVote(node, node.id);
}

/** @param {Node} node @param {number} from @param {Message} message */
function onRequestVote(node, from, { term, lastIndex, lastTerm }) {
  const { disk } = node;
  const free = term === disk.term && (disk.votedFor ?? from) === from;
  const ownTerm = termAt(node, disk.log.length);
  const upToDate = lastTerm > ownTerm || (lastTerm === ownTerm && lastIndex >= disk.log.length);
  const granted = free && upToDate;
  if (granted) {
    disk.votedFor = from;
    node.setTimer('election', TIMEOUT);
    node.say(`S${node.id} votes for S${from} in term ${term}.`);
  } else if (free) node.say(`S${node.id} refuses S${from}, whose log is behind its own.`);
  else node.say(`S${node.id} has no vote for S${from} in term ${term}.`);
  node.send(from, { type: 'Vote', term: disk.term, granted });
}

/** @param {Node} node @param {number} voter */
function countVote(node, voter) {
  const { disk, state } = node;
  if (!state.votes.includes(voter)) state.votes.push(voter);
  if (!isMajority(node, state.votes.length)) return;
  Object.assign(state, { role: 'leader', nextIndex: {}, matchIndex: {}, waiting: {} });
  for (const peer of node.peers) state.nextIndex[peer] = disk.log.length + 1;
  node.become('leader', { term: disk.term });
  node.say(`S${node.id} wins term ${disk.term} with the votes of S${state.votes.join(', S')}.`);
  node.clearTimer('election');
  replicate(node);
}

// Log replication (§5.3 and §5.4.2)

/** With nothing new to send, this is the heartbeat. @param {Node} node */
function replicate(node) {
  for (const peer of node.peers) sendEntries(node, peer);
  node.setTimer('heartbeat', 50);
}

/** @param {Node} node @param {number} peer */
function sendEntries(node, peer) {
  const prevIndex = node.state.nextIndex[peer] - 1;
  node.send(peer, {
    type: 'AppendEntries',
    term: node.disk.term,
    prevIndex,
    prevTerm: termAt(node, prevIndex),
    entries: node.disk.log.slice(prevIndex, prevIndex + 20),
    leaderCommit: node.state.commitIndex,
  });
}

/** @param {Node} node @param {number} from @param {Message} message */
function onAppendEntries(node, from, { term, prevIndex, prevTerm, entries, leaderCommit }) {
  const { disk } = node;
  if (term === disk.term) follow(node, from);
  const success = term === disk.term && termAt(node, prevIndex) === prevTerm;
  let index = prevIndex;
  if (success) {
    for (const entry of entries) {
      // Cut the log only at a real conflict, since this message may be an old one.
      if (termAt(node, ++index) === entry.term) continue;
      disk.log.splice(index - 1, Infinity, entry);
      node.say(`S${node.id} copies S${from}'s log up to index ${index}.`);
    }
    commitUpTo(node, Math.min(leaderCommit, index));
  }
  node.send(from, { type: 'Appended', term: disk.term, success, index });
}

/** @param {Node} node @param {number} from @param {Message} message */
function onAppended(node, from, { success, index }) {
  const { nextIndex, matchIndex } = node.state;
  if (success) {
    matchIndex[from] = Math.max(matchIndex[from] ?? 0, index);
    nextIndex[from] = matchIndex[from] + 1;
    advanceCommit(node);
  } else if (index > 0 && index === nextIndex[from] - 1) {
    nextIndex[from] = index;
    node.say(`S${from} lacks S${node.id}'s entry ${index}, so S${node.id} goes back by one.`);
    sendEntries(node, from);
  }
}

/** @param {Node} node */
function advanceCommit(node) {
  const { disk, state } = node;
  for (let index = disk.log.length; index > state.commitIndex; index--) {
    const copies = 1 + node.peers.filter((peer) => state.matchIndex[peer] >= index).length;
    // Copies prove nothing about an entry of an earlier term (Figure 8).
    if (isMajority(node, copies) && termAt(node, index) === disk.term) {
      node.say(`S${node.id} commits up to index ${index}, which a majority holds.`);
      commitUpTo(node, index);
    }
  }
}

/** @param {Node} node @param {number} last */
function commitUpTo(node, last) {
  const { disk, state } = node;
  while (state.commitIndex < last) {
    const index = ++state.commitIndex;
    node.commit(index, disk.log[index - 1].value);
    if (state.role === 'leader' && index in state.waiting) node.reply(state.waiting[index]);
  }
}

/** 0 where the log has no entry. @param {Node} node @param {number} index */
function termAt(node, index) {
  return node.disk.log[index - 1]?.term ?? 0;
}

/** @param {Node} node @param {number} count */
function isMajority(node, count) {
  return count > (node.peers.length + 1) / 2;
}
