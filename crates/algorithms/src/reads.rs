//! Reads that wait until a quorum confirms the leader, as in §6.4 of Ongaro's dissertation.

use hustings_protocol::{Answer, Effects, NodeId, NodeSet, Protocol, Quorum, RequestId};
use std::collections::VecDeque;

#[derive(Clone, Default, Hash)]
pub struct Reads {
    /// How many the leader has had. Its messages carry this, so an echo proves a reply newer than a read.
    pub count: u32,
    /// The highest count that each node has echoed.
    echoed: Vec<u32>,
    pub waiting: VecDeque<RequestId>,
}

impl Reads {
    pub fn new(size: usize) -> Reads {
        Reads { echoed: vec![0; size], ..Reads::default() }
    }

    pub fn push(&mut self, leader: NodeId, read: RequestId) {
        self.count += 1;
        self.waiting.push_back(read);
        self.record_echo(leader, self.count);
    }

    /// Says whether the echo is news.
    pub fn record_echo(&mut self, node: NodeId, count: u32) -> bool {
        let echoed = &mut self.echoed[node.index()];
        std::mem::replace(echoed, count.max(*echoed)) < count
    }

    /// The oldest read that waits, and the voters that have confirmed the leader since it came.
    pub fn oldest(&self, quorum: Quorum) -> Option<(RequestId, NodeSet)> {
        let (&read, answered) = (self.waiting.front()?, self.count - self.waiting.len() as u32);
        Some((read, quorum.voters_where(|voter| self.echoed[voter.index()] > answered)))
    }

    pub fn refuse_all<P: Protocol>(&mut self, ctx: &mut impl Effects<P>) {
        self.waiting.drain(..).for_each(|read| ctx.answer(read, Answer::Refused { leader: None }));
    }
}
