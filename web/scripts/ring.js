// Ring: a list goes round and collects the live nodes, and a second lap announces the highest.
// It trusts the network, so each side of a partition elects a leader of its own.
/** @import { Algorithm, Message, Node } from './hustings.js' */

const ACK_TIMEOUT = 40;

/** @type {Algorithm} */
export default {
  name: 'Ring',
  onStart(node) {
    node.state.outbox = [];
    startElection(node);
  },
  onSuspect: startElection,
  onTimer(node, name) {
    if (name === 'leader') startElection(node);
    if (name === 'heartbeat') accept(node, node.id);
    if (name === 'ack') {
      node.say(`S${node.id} gets no answer from S${node.state.next}, and skips it.`);
      sendOn(node, node.state.next);
    }
  },
  onMessage(node, from, message) {
    const { state } = node;
    if (message.type === 'Heartbeat') {
      if (from > node.id && from >= state.leader) accept(node, from);
    } else if (message.type === 'Ack') {
      if (from !== state.next || state.outbox.length === 0) return;
      state.outbox.shift();
      sendOn(node, from - 1);
    } else {
      node.send(from, { type: 'Ack' });
      visit(node, message);
    }
  },
};

/** @param {Node} node */
function startElection(node) {
  node.state.leader = null;
  node.become('candidate');
  node.say(`S${node.id} knows of no leader, and sends a list round the ring.`);
  node.clearTimer('heartbeat');
  node.setTimer('leader', 2 * (node.peers.length + 1) * ACK_TIMEOUT);
  visit(node, { type: 'Election', seen: [] });
}

/** Adds this node to a message and passes it on. @param {Node} node @param {Message} message */
function visit(node, { type, seen, winner = 0 }) {
  if (!seen.includes(node.id)) {
    // A list that missed this node, or its leader, is out of date.
    if (winner >= node.id && winner >= node.state.leader) accept(node, winner);
    const waiting = node.state.outbox.push({ type, seen: [...seen, node.id], winner });
    if (waiting === 1) sendOn(node, node.id);
  } else if (type === 'Election') {
    const highest = Math.max(...seen);
    node.say(`S${node.id} gets its list back, and announces S${highest}, the highest in it.`);
    visit(node, { type: 'Coordinator', seen: [], winner: highest });
  }
}

/** Offers the oldest waiting message to the next node. @param {Node} node @param {number} after */
function sendOn(node, after) {
  const { state } = node;
  node.clearTimer('ack');
  if (state.outbox.length === 0) return;
  state.next = (after % (node.peers.length + 1)) + 1;
  if (state.next === node.id) {
    // Nobody else has answered, so this node is the whole ring.
    for (const message of state.outbox.splice(0)) visit(node, message);
  } else {
    node.send(state.next, state.outbox[0]);
    node.setTimer('ack', ACK_TIMEOUT);
  }
}

/** @param {Node} node @param {number} leader */
function accept(node, leader) {
  if (leader !== node.state.leader) node.say(`S${node.id} learns that S${leader} leads.`);
  node.state.leader = leader;
  node.become(leader === node.id ? 'leader' : 'follower', { leader });
  if (leader === node.id) {
    node.broadcast({ type: 'Heartbeat' });
    node.clearTimer('leader');
    node.setTimer('heartbeat', 50);
  } else {
    node.clearTimer('heartbeat');
    node.setTimer('leader', 150 + node.peers.length * ACK_TIMEOUT);
  }
}
