//! Single-decree Paxos's options.

use super::super::reachable::why_unreachable;
use super::super::start::{ACCEPTED, PROMISED, Start};
use super::super::{RULES, Rules};
use super::{Durable, Paxos};
use hustings_protocol::time::{MILLISECOND, Micros, Span};
use hustings_protocol::{
    AlgorithmSpec, Kind, NodeId, NodeSet, OptionSpec, Preset, Property, Quorum, Refusal, Setting,
    Setup, phrase,
};
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// Its name, options and promises.
pub fn spec() -> AlgorithmSpec {
    AlgorithmSpec {
        corrections: vec!["revision.paxos.2"],
        options: vec![PROPOSERS, ACCEPTORS, LEARNERS, BACKOFF, RETRY],
        initial: vec![PROMISED, ACCEPTED],
        rules: RULES.into(),
        presets: vec![
            Preset::resetting("patient", &[BACKOFF]),
            Preset::setting("duel", &[(BACKOFF, Setting::duration(0))]),
        ],
        check: check_parts,
        why_unreachable: |setup| {
            let parts = [PROPOSERS, ACCEPTORS].map(|part| setup.option(&part).nodes());
            why_unreachable(setup, parts, |_, why| why)
        },
        properties: vec![Property::AGREEMENT, Property::VALIDITY],
        voters: |setup| setup.option(&ACCEPTORS).nodes(),
        elects_leader: false,
        explains_itself: true,
        ..AlgorithmSpec::named("paxos")
    }
}

/// Builds the nodes of a scenario.
pub fn nodes(setup: &Setup) -> impl Fn(NodeId) -> Paxos + use<> {
    let acceptors = setup.option(&ACCEPTORS).nodes();
    let config = Arc::new(Config {
        proposers: setup.option(&PROPOSERS).nodes(),
        acceptors,
        learners: setup.option(&LEARNERS).nodes(),
        quorum: setup.quorum(acceptors),
        backoff: setup.option(&BACKOFF).span(),
        retry: setup.option(&RETRY).time(),
        rules: Rules::read(setup),
        start: Start::read(setup, acceptors),
    });
    move |id: NodeId| {
        let (round, acceptor) = (config.start.rounds[id.index()], config.start.acceptor(id));
        let (durable, proposer) = (Durable { round, acceptor, learned: None }, Default::default());
        Paxos { id, config: Arc::clone(&config), durable, proposer }
    }
}

const PROPOSERS: OptionSpec = OptionSpec {
    key: "proposers",
    kind: Kind::Nodes,
    default: |setup| Setting::Nodes(setup.nodes()),
};
const ACCEPTORS: OptionSpec = OptionSpec { key: "acceptors", ..PROPOSERS };
const LEARNERS: OptionSpec = OptionSpec { key: "learners", ..PROPOSERS };
const BACKOFF: OptionSpec = OptionSpec {
    key: "backoff_ms",
    kind: Kind::Range,
    default: |setup| {
        // The more proposers there are, the wider they must spread for one to get a quiet round trip.
        let spread = (setup.option(&PROPOSERS).nodes().len() as Micros / 2).max(5);
        let round_trip = setup.worst_round_trip().max(30 * MILLISECOND);
        Setting::range(round_trip, spread * round_trip)
    },
};
const RETRY: OptionSpec = OptionSpec {
    key: "retry_ms",
    kind: Kind::Period,
    default: |setup| Setting::duration((2 * setup.worst_round_trip()).max(100 * MILLISECOND)),
};

fn check_parts(setup: &Setup) -> Result<(), Refusal> {
    let parts = [
        (PROPOSERS, "paxos.problem.no_proposers"),
        (ACCEPTORS, "paxos.problem.no_acceptors"),
        (LEARNERS, "paxos.problem.no_learners"),
    ];
    match parts.iter().find(|(part, _)| setup.option(part).nodes().is_empty()) {
        Some((part, cause)) => Err((["options.", part.key].concat(), phrase!(cause))),
        None => Ok(()),
    }
}

pub struct Config {
    pub proposers: NodeSet,
    pub acceptors: NodeSet,
    pub learners: NodeSet,
    pub quorum: Quorum,
    pub backoff: Span,
    pub retry: Micros,
    pub rules: Rules,
    pub start: Start,
}

/// It never changes, so it is no part of a node's state.
impl Hash for Config {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}
