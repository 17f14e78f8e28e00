// Bully: the live node with the highest ID leads. It trusts the network to deliver in time,
// so each side of a partition elects a leader of its own.
/** @import { Algorithm, Node } from './hustings.js' */

const ANSWER_TIMEOUT = 40;
const LEADER_TIMEOUT = 190;

/** @type {Algorithm} */
export default {
  name: 'Bully',
  onStart: challenge,
  onSuspect: challenge,
  onTimer(node, name) {
    if (name === 'answer') win(node);
    if (name === 'leader') challenge(node);
    if (name === 'heartbeat') tellLower(node, 'Heartbeat');
  },
  onMessage(node, from, { type }) {
    const { role, leader } = node.state;
    if (type === 'Election') {
      node.send(from, { type: 'Alive' });
      if (role === 'follower') challenge(node);
      if (role === 'leader') node.send(from, { type: 'Victory' });
    } else if (type === 'Alive') {
      if (role !== 'candidate') return;
      node.say(`S${node.id} hears that S${from} is alive, and waits for a winner.`);
      node.clearTimer('answer');
      node.setTimer('leader', 2 * ANSWER_TIMEOUT);
    } else if (role !== 'follower' || from >= leader) {
      if (from !== leader) node.say(`S${node.id} follows S${from}, which outranks it.`);
      reset(node, 'follower', from);
      node.become('follower', { leader: from });
      node.setTimer('leader', LEADER_TIMEOUT);
    }
  },
};

/** @param {Node} node */
function challenge(node) {
  const higher = node.peers.filter((peer) => peer > node.id);
  if (higher.length === 0) return win(node);
  reset(node, 'candidate', null);
  node.become('candidate');
  node.say(`S${node.id} asks whether any higher node is alive.`);
  for (const peer of higher) node.send(peer, { type: 'Election' });
  node.setTimer('answer', ANSWER_TIMEOUT);
}

/** @param {Node} node */
function win(node) {
  reset(node, 'leader', node.id);
  node.become('leader');
  node.say(`S${node.id} hears from no higher node, and declares victory.`);
  tellLower(node, 'Victory');
}

/** @param {Node} node @param {string} type */
function tellLower(node, type) {
  for (const peer of node.peers) if (peer < node.id) node.send(peer, { type });
  node.setTimer('heartbeat', 50);
}

/** @param {Node} node @param {string} role @param {number | null} leader */
function reset(node, role, leader) {
  Object.assign(node.state, { role, leader });
  for (const timer of ['answer', 'leader', 'heartbeat']) node.clearTimer(timer);
}
