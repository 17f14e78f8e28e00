//! Multi-Paxos's options.

use super::super::reachable::why_unreachable;
use super::super::start::Start;
use super::super::{RULES, Rules};
use super::{MultiPaxos, start};
use hustings_protocol::time::{Micros, Span};
use hustings_protocol::{AlgorithmSpec, Ballot, NodeId, Property, Quorum, Setup, phrase};
use std::hash::{Hash, Hasher};
use std::rc::Rc;
// The timers are Raft's, so that the two compare fairly.
use crate::raft::{ELECTION_TIMEOUT, HEARTBEAT, waits};

/// Its name, options and promises.
pub fn spec() -> AlgorithmSpec {
    AlgorithmSpec {
        corrections: vec!["revision.multi-paxos.2"],
        options: vec![ELECTION_TIMEOUT, HEARTBEAT],
        initial: start::KEYS.into(),
        why_unreachable: |setup| {
            why_unreachable(setup, [setup.nodes(); 2], |slot, why| {
                phrase!("start.in_slot", slot, why)
            })
        },
        rules: RULES.into(),
        // The promises about leaders do not apply: two may share a round, and one may win with an empty log.
        properties: vec![
            Property::AGREEMENT,
            Property::VALIDITY,
            Property::LOG_MATCHING,
            Property::STATE_MACHINE_SAFETY,
            Property::LOST_WRITE,
            Property::STALE_READ,
        ],
        term_word: "multi-paxos.round",
        waits,
        explains_itself: true,
        ..AlgorithmSpec::named("multi-paxos")
    }
}

/// Builds the nodes of a scenario.
pub fn nodes(setup: &Setup) -> impl Fn(NodeId) -> MultiPaxos + use<> {
    let heartbeat = setup.option(&HEARTBEAT).time();
    let round_trip = setup.worst_round_trip().div_ceil(heartbeat);
    let config = Rc::new(Config {
        size: setup.size,
        quorum: setup.quorum(setup.nodes()),
        election_timeout: setup.option(&ELECTION_TIMEOUT).span(),
        heartbeat,
        retry_ticks: round_trip + 1,
        rules: Rules::read(setup),
        start: Start::read(setup, setup.nodes()),
        leading_ballots: start::leading_ballots(setup),
    });
    move |id| MultiPaxos::new(id, Rc::clone(&config))
}

pub struct Config {
    pub size: usize,
    pub quorum: Quorum,
    pub election_timeout: Span,
    pub heartbeat: Micros,
    /// The ticks after which the leader assumes a loss: a worst round trip, and the tick that had begun.
    pub retry_ticks: u64,
    pub rules: Rules,
    pub start: Start,
    pub leading_ballots: Vec<Ballot>,
}

/// It never changes, so it is no part of a node's state.
impl Hash for Config {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}
