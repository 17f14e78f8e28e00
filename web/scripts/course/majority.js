// A node backs one candidate at a time, and a majority wins.
/** @import { Algorithm, Node } from '../hustings.js' */

const TIMEOUT = [150, 300];

/** @type {Algorithm} */
export default {
  name: 'Votes and a majority',
  onStart: (node) => follow(node, null),
  onTimer(node, name) {
    if (name === 'election') stand(node);
    if (name === 'heartbeat') sendHeartbeats(node);
    if (name === 'vote') node.state.votedFor = null;
  },
  onSuspect: stand,
  onMessage(node, from, { type }) {
    if (type === 'RequestVote' && !node.state.votedFor) {
      follow(node, null);
      back(node, from);
      node.say(`S${node.id} votes for S${from}.`);
      node.send(from, { type: 'Vote' });
    }
    if (type === 'Vote' && node.state.role === 'candidate') countVote(node, from);
    if (type === 'Heartbeat') follow(node, from);
  },
};

/** @param {Node} node @param {number | null} leader */
function follow(node, leader) {
  node.state.role = 'follower';
  node.become('follower', { leader });
  node.clearTimer('heartbeat');
  node.setTimer('election', TIMEOUT);
}

/** A vote must lapse, or there could be no second election. @param {Node} node @param {number} candidate */
function back(node, candidate) {
  node.state.votedFor = candidate;
  node.setTimer('vote', 100);
}

/** @param {Node} node */
function stand(node) {
  back(node, node.id);
  node.state.role = 'candidate';
  node.state.votes = [];
  node.become('candidate');
  node.say(`S${node.id} hears no leader, and asks for votes.`);
  node.broadcast({ type: 'RequestVote' });
  node.clearTimer('heartbeat');
  node.setTimer('election', TIMEOUT);
  countVote(node, node.id);
}

/** @param {Node} node @param {number} voter */
function countVote(node, voter) {
  const { state } = node;
  if (!state.votes.includes(voter)) state.votes.push(voter);
  if (state.votes.length > (node.peers.length + 1) / 2) {
    state.role = 'leader';
    node.become('leader');
    node.say(`S${node.id} wins with the votes of S${state.votes.join(', S')}.`);
    node.clearTimer('election');
    sendHeartbeats(node);
  }
}

/** @param {Node} node */
function sendHeartbeats(node) {
  node.broadcast({ type: 'Heartbeat' });
  node.setTimer('heartbeat', 50);
}
