// Whoever tires of waiting first declares itself the leader.
/** @import { Algorithm, Node } from '../hustings.js' */

const TIMEOUT = [150, 300];

/** @type {Algorithm} */
export default {
  name: 'The loudest wins',
  onStart: (node) => follow(node, null),
  onTimer: (node, name) => (name === 'election' ? stand(node) : sendHeartbeats(node)),
  onSuspect: stand,
  onMessage(node, from, { type }) {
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

/** @param {Node} node */
function stand(node) {
  node.state.role = 'leader';
  node.become('leader');
  node.say(`S${node.id} hears no leader, and declares itself one.`);
  node.clearTimer('election');
  sendHeartbeats(node);
}

/** @param {Node} node */
function sendHeartbeats(node) {
  node.broadcast({ type: 'Heartbeat' });
  node.setTimer('heartbeat', 50);
}
