// Raft's election: each node has one vote in each term, and a majority wins.
/** @import { Algorithm, Node } from './hustings.js' */

const TIMEOUT = [150, 300];

/** @type {Algorithm} */
export default {
  name: 'Raft election',
  onStart(node) {
    node.disk.term ??= 0;
    follow(node, null);
  },
  onTimer: (node, name) => (name === 'election' ? stand(node) : sendHeartbeats(node)),
  onSuspect: stand,
  onMessage(node, from, { type, term, granted }) {
    const { disk, state } = node;
    if (term > disk.term) {
      disk.term = term;
      disk.votedFor = null;
      if (state.role === 'follower') node.become('follower', { term });
      else follow(node, null);
    }
    const current = term === disk.term;
    if (type === 'RequestVote') {
      const grant = current && (disk.votedFor ?? from) === from;
      if (grant) disk.votedFor = from;
      if (grant) node.setTimer('election', TIMEOUT);
      node.say(`S${node.id} ${grant ? 'votes for' : 'refuses'} S${from} in term ${disk.term}.`);
      node.send(from, { type: 'Vote', term: disk.term, granted: grant });
    }
    if (type === 'Vote' && granted && current && state.role === 'candidate') countVote(node, from);
    if (type === 'Heartbeat' && current) follow(node, from);
    if (type === 'Heartbeat' && !current) node.send(from, { type: 'Outdated', term: disk.term });
  },
};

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
  node.disk.votedFor = node.id;
  node.state.role = 'candidate';
  node.state.votes = [];
  node.become('candidate', { term });
  node.say(`S${node.id} hears no leader, and stands for term ${term}.`);
  node.broadcast({ type: 'RequestVote', term });
  node.clearTimer('heartbeat');
  node.setTimer('election', TIMEOUT);
  countVote(node, node.id);
}

/** @param {Node} node @param {number} voter */
function countVote(node, voter) {
  const { disk, state } = node;
  if (!state.votes.includes(voter)) state.votes.push(voter);
  if (state.votes.length > (node.peers.length + 1) / 2) {
    state.role = 'leader';
    node.become('leader', { term: disk.term });
    node.say(`S${node.id} wins term ${disk.term} with the votes of S${state.votes.join(', S')}.`);
    node.clearTimer('election');
    sendHeartbeats(node);
  }
}

/** @param {Node} node */
function sendHeartbeats(node) {
  node.broadcast({ type: 'Heartbeat', term: node.disk.term });
  node.setTimer('heartbeat', 50);
}
