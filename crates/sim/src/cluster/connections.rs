//! Ordered connections, in the manner of TCP.
//!
//! Each life of a connection is a numbered session. What each end believes can lag behind the truth:
//! news of a close travels like a message, so across a cut it comes only when the link is mended.
//! A closed connection stays closed until one of its ends asks for it.

use super::world::{Due, Input, RunSetup, World, facts};
use crate::time::{MILLISECOND, Micros};
use hustings_protocol::{NodeId, NodeSet, Transport};

/// Even on an instant network, a connection that keeps breaking is not retried faster than this.
const LEAST_HANDSHAKE: Micros = MILLISECOND;
const FIRST_SESSION: u32 = 1;

/// One end of a connection. Session 0 means closed.
#[derive(Clone, Copy)]
struct End {
    /// The session that is really open; the same at both ends.
    session: u32,
    believed: u32,
    /// The latest session in which a message from this end died on arrival, so that none may follow it.
    severed: u32,
    /// The event that last broke the connection.
    broken_by: Option<u32>,
    /// A cut has kept the news of that from this end.
    is_unaware: bool,
    shaking_hands: bool,
}

const CLOSED: End = End {
    session: 0,
    believed: 0,
    severed: 0,
    broken_by: None,
    is_unaware: false,
    shaking_hands: false,
};
const FIRST: End = End { session: FIRST_SESSION, believed: FIRST_SESSION, ..CLOSED };

/// It holds nothing, and all is closed, unless the algorithm uses connections.
#[derive(Clone, Default)]
pub struct Connections {
    /// For each node, the peers with which nothing has changed at either end since time 0. Most of a storm
    /// needs only this, which fits the processor's cache.
    untouched: Vec<NodeSet>,
    /// The other connections' ends.
    ends: Vec<End>,
    last_session: u32,
}

impl Connections {
    pub fn restart(&mut self, setup: &RunSetup, up: NodeSet) {
        if setup.scenario.algorithm.transport != Transport::Connections {
            return;
        }
        self.last_session = FIRST_SESSION;
        self.untouched.clear();
        let peers = |node| if up.contains(node) { up } else { NodeSet::EMPTY };
        self.untouched.extend(setup.nodes.iter().map(peers));
        self.ends.clear();
        self.ends.resize(setup.scenario.size.pow(2), CLOSED);
    }

    fn is_untouched(&self, node: NodeId, peer: NodeId) -> bool {
        self.untouched.get(node.index()).is_some_and(|peers| peers.contains(peer))
    }

    /// Whether there are no connections, or nothing has ever happened to this one.
    pub fn is_untroubled(&self, node: NodeId, peer: NodeId) -> bool {
        self.untouched.is_empty() || self.is_untouched(node, peer)
    }

    /// What the ends of such a connection believe.
    pub fn untroubled_session(&self) -> u32 {
        if self.untouched.is_empty() { CLOSED.believed } else { FIRST.believed }
    }

    fn place(&self, node: NodeId, peer: NodeId) -> usize {
        node.index() * self.untouched.len() + peer.index()
    }

    fn end(&self, node: NodeId, peer: NodeId) -> Option<&End> {
        if self.is_untouched(node, peer) {
            Some(&FIRST)
        } else {
            self.ends.get(self.place(node, peer))
        }
    }

    fn change(&mut self, node: NodeId, peer: NodeId, change: impl FnOnce(&mut End)) {
        if self.is_untouched(node, peer) {
            for (a, b) in [(node, peer), (peer, node)] {
                let place = self.place(a, b);
                self.ends[place] = FIRST;
                self.untouched[a.index()].remove(b);
            }
        }
        let place = self.place(node, peer);
        self.ends.get_mut(place).map(change);
    }

    fn change_both(&mut self, a: NodeId, b: NodeId, change: impl Fn(&mut End)) {
        self.change(a, b, &change);
        self.change(b, a, &change);
    }

    pub fn believed(&self, node: NodeId, peer: NodeId) -> u32 {
        self.end(node, peer).map_or(0, |end| end.believed)
    }

    /// The peers to which a node believes that it is connected.
    pub fn peers(&self, node: NodeId) -> NodeSet {
        let others = NodeSet::first(self.untouched.len()).without(node);
        others.iter().filter(|&peer| self.believed(node, peer) != 0).collect()
    }

    /// The session that is really open.
    pub fn session(&self, a: NodeId, b: NodeId) -> u32 {
        self.end(a, b).map_or(0, |end| end.session)
    }

    pub fn is_open(&self, a: NodeId, b: NodeId, session: u32) -> bool {
        session != 0 && self.session(a, b) == session
    }

    pub fn sever(&mut self, from: NodeId, to: NodeId, session: u32) {
        self.change(from, to, |end| end.severed = end.severed.max(session));
    }

    pub fn is_severed(&self, from: NodeId, to: NodeId, session: u32) -> bool {
        self.end(from, to).is_some_and(|end| session <= end.severed)
    }

    pub fn footprint(&self) -> usize {
        size_of_val(&self.ends[..]) + size_of_val(&self.untouched[..])
    }
}

impl World {
    /// Closes a session, if it is still the open one, and tells each end that can hear of it.
    pub fn break_connection(&mut self, now: Micros, a: NodeId, b: NodeId, session: u32) {
        if a == b || !self.connections.is_open(a, b, session) {
            return;
        }
        let broken_by = Some(self.run.current());
        self.connections.change_both(a, b, |end| (end.session, end.broken_by) = (0, broken_by));
        if self.is_manual() {
            self.lose_waiting_between(a, b);
        }
        for (peer, node) in [(a, b), (b, a)] {
            self.report_close(now, node, peer);
        }
    }

    fn report_close(&mut self, now: Micros, node: NodeId, peer: NodeId) {
        let (is_up, is_cut) = (self.up.contains(node), self.cuts.blocks(peer, node));
        self.connections.change(node, peer, |end| end.is_unaware = is_up && is_cut);
        if is_up && !is_cut {
            let arrival = now + self.draw_latency(peer, node);
            let arrival = self.keep_order(peer, node, arrival);
            self.queue.push(arrival, Due::Signal { node, peer, session: 0 });
        }
    }

    /// Closes the connections of a node that has just crashed.
    pub fn break_connections_of(&mut self, node: NodeId) {
        for peer in self.setup.nodes {
            self.connections.change(node, peer, |end| (end.believed, end.is_unaware) = (0, false));
            self.break_connection(self.run.now, node, peer, self.connections.session(node, peer));
        }
    }

    /// Sends the news of closes that cuts have held up, on those links of these nodes that now carry it.
    pub fn report_closes(&mut self, nodes: NodeSet) {
        if self.network.transport != Transport::Connections {
            return;
        }
        self.run.charge(nodes.len() * self.setup.scenario.size);
        let everyone = self.setup.nodes;
        for (a, b) in nodes.iter().flat_map(|a| everyone.iter().map(move |b| (a, b))) {
            for (node, peer) in [(a, b), (b, a)] {
                if self.connections.end(node, peer).is_some_and(|end| end.is_unaware) {
                    self.report_close(self.run.now, node, peer);
                }
            }
        }
    }

    fn can_connect(&self, a: NodeId, b: NodeId) -> bool {
        self.up.contains(a) && self.up.contains(b) && !self.cuts.blocks_either_way(a, b)
    }

    /// Starts to open a connection, if it is closed and both ends can be reached.
    pub fn start_handshake(&mut self, a: NodeId, b: NodeId) {
        let now = self.run.now;
        let is_idle =
            self.connections.end(a, b).is_some_and(|end| end.session == 0 && !end.shaking_hands);
        if a != b && is_idle && self.can_connect(a, b) {
            self.connections.change_both(a, b, |end| end.shaking_hands = true);
            let least = if self.is_manual() { 0 } else { LEAST_HANDSHAKE };
            let done = now + least.max(self.draw_latency(a, b) + self.draw_latency(b, a));
            // The old session's messages, and the news of its end, come first.
            let done = self.keep_order(a, b, done).max(self.keep_order(b, a, done));
            self.queue.push(done, Due::Handshake(a, b));
        }
    }

    pub fn finish_handshake(
        &mut self,
        now: Micros,
        a: NodeId,
        b: NodeId,
    ) -> Option<(NodeId, Input)> {
        self.connections.change_both(a, b, |end| end.shaking_hands = false);
        if self.can_connect(a, b) {
            self.connections.last_session += 1;
            let opened = self.connections.last_session;
            self.connections.change_both(a, b, |end| end.session = opened);
            self.queue.push(now, Due::Signal { node: a, peer: b, session: opened });
            self.queue.push(now, Due::Signal { node: b, peer: a, session: opened });
        }
        None
    }

    pub fn signal(
        &mut self,
        now: Micros,
        node: NodeId,
        peer: NodeId,
        session: u32,
    ) -> Option<(NodeId, Input)> {
        let end = *self.connections.end(node, peer)?;
        let has_closed_since = session != 0 && session != end.session;
        if end.believed == session || has_closed_since || !self.up.contains(node) {
            return None;
        }
        self.connections.change(node, peer, |end| end.believed = session);
        let (fact, told, cause, input) = match session {
            0 => (
                facts::DISCONNECTED,
                "event.disconnected",
                end.broken_by,
                Input::Disconnected(peer),
            ),
            _ => (facts::CONNECTED, "event.connected", None, Input::Connected(peer)),
        };
        self.begin_local(now, node, cause, fact.with(peer), told, peer);
        Some((node, input))
    }
}
