//! ZAB's options, starting state and rules.

use super::reachable::why_unreachable;
use super::{Durable, Zab, start};
use crate::start::{Knowledge, check_leaders};
use hustings_protocol::time::{LONGEST, MILLISECOND, Micros};
use hustings_protocol::{
    AlgorithmSpec, Awaits, Kind, MAJORITY, NodeId, NodeSet, OptionSpec, Preset, Property, Quorum,
    Refusal, Rule, Setting, Setup, Transport, Wait, phrase,
};
use std::hash::{Hash, Hasher};
use std::rc::Rc;

/// Its name, options and promises.
pub fn spec() -> AlgorithmSpec {
    let zookeeper = [
        (FINALIZE_WAIT, Setting::duration(200 * MILLISECOND)),
        (HEARTBEAT, Setting::duration(1000 * MILLISECOND)),
        (INIT_LIMIT, Setting::Count(10)),
        (SYNC_LIMIT, Setting::Count(5)),
        (MAX_RESEND, Setting::duration(60_000 * MILLISECOND)),
    ];
    let timings = zookeeper.each_ref().map(|(spec, _)| *spec);
    AlgorithmSpec {
        corrections: vec!["revision.zab.2"],
        options: [&[OBSERVERS][..], &timings, &[RETAINED_COMMITS]].concat(),
        initial: start::KEYS.into(),
        rules: vec![FRESHEST_WINS, TRUNCATE_ON_SYNC, MAJORITY],
        presets: vec![
            Preset::resetting("scaled", &timings),
            Preset::setting("zookeeper", &zookeeper),
        ],
        check,
        why_unreachable,
        // A server answers reads from its own copy, which may be stale.
        properties: Property::OF_A_LOG
            .into_iter()
            .filter(|&it| it != Property::STALE_READ)
            .collect(),
        term_word: "zab.epoch",
        voters,
        longest_wait: |setup| {
            let limit = setup.option(&INIT_LIMIT).count().max(setup.option(&SYNC_LIMIT).count());
            tick(setup) * Micros::from(limit)
        },
        transport: Transport::Connections,
        waits,
        explains_itself: true,
        ..AlgorithmSpec::named("zab")
    }
}

/// Builds the nodes of a scenario.
pub fn nodes(setup: &Setup) -> impl Fn(NodeId) -> Zab + use<> {
    let voters = voters(setup);
    let config = Rc::new(Config {
        size: setup.size,
        voters,
        quorum: setup.quorum(voters),
        finalize_wait: setup.option(&FINALIZE_WAIT).time(),
        first_resend: first_resend(setup),
        last_resend: setup.option(&MAX_RESEND).time().max(first_resend(setup)),
        heartbeat: setup.option(&HEARTBEAT).time(),
        init_limit: setup.option(&INIT_LIMIT).count(),
        sync_limit: setup.option(&SYNC_LIMIT).count(),
        retained_commits: setup.option(&RETAINED_COMMITS).count(),
        freshest_wins: setup.keeps(&FRESHEST_WINS),
        truncate_on_sync: setup.keeps(&TRUNCATE_ON_SYNC),
        initial: setup.nodes().iter().map(|node| start::read(setup, node)).collect(),
    });
    move |id| Zab::load(id, Rc::clone(&config), config.initial[id.index()].0.clone())
}

const MOST_TICKS: u32 = 1_000_000;

const OBSERVERS: OptionSpec =
    OptionSpec { key: "observers", kind: Kind::Nodes, default: |_| Setting::Nodes(NodeSet::EMPTY) };
const FINALIZE_WAIT: OptionSpec = OptionSpec {
    key: "finalize_wait_ms",
    kind: Kind::Time,
    default: |setup| Setting::duration(usual_wait(setup)),
};
const HEARTBEAT: OptionSpec =
    OptionSpec { key: "heartbeat_ms", kind: Kind::Period, ..FINALIZE_WAIT };
/// A follower may be a finalize wait and two resends behind its leader.
const INIT_LIMIT: OptionSpec = OptionSpec {
    key: "init_limit",
    kind: Kind::Count(1, MOST_TICKS),
    default: |setup| ticks(setup, 5, 6 * first_resend(setup) + 4 * setup.worst_round_trip()),
};
const SYNC_LIMIT: OptionSpec = OptionSpec {
    key: "sync_limit",
    kind: Kind::Count(1, MOST_TICKS),
    default: |setup| ticks(setup, 3, tick(setup) + 2 * setup.worst_round_trip()),
};
/// ZooKeeper's minute would leave an observer looking long after the voters had recovered.
const MAX_RESEND: OptionSpec = OptionSpec {
    key: "max_resend_ms",
    kind: Kind::Period,
    default: |setup| Setting::duration(8 * first_resend(setup)),
};
const RETAINED_COMMITS: OptionSpec = OptionSpec {
    key: "retained_commits",
    kind: Kind::Count(0, 1_000_000),
    default: |_| Setting::Count(500),
};

const FRESHEST_WINS: Rule = Rule::named("freshest-wins");
const TRUNCATE_ON_SYNC: Rule = Rule::named("truncate-on-sync");

/// Raft's heartbeat or, on a network too slow for that, half as long again as a round trip.
fn usual_wait(setup: &Setup) -> Micros {
    (50 * MILLISECOND).max(setup.worst_round_trip() * 3 / 2)
}

/// ZooKeeper first resends after one finalize wait. A very short one must not flood the network.
fn first_resend(setup: &Setup) -> Micros {
    setup.option(&FINALIZE_WAIT).time().max(usual_wait(setup))
}

fn tick(setup: &Setup) -> Micros {
    2 * setup.option(&HEARTBEAT).time()
}

/// The `usual` number of ticks, or as many more as cover `time`.
fn ticks(setup: &Setup, usual: u64, time: Micros) -> Setting {
    Setting::Count(time.div_ceil(tick(setup)).clamp(usual, MOST_TICKS.into()) as u32)
}

/// Each step of a leader's start, and then each ping, needs a quorum's answer within its limit.
fn waits(setup: &Setup) -> Vec<Wait> {
    let wait = |limit: OptionSpec| Wait {
        length: tick(setup) * Micros::from(setup.option(&limit).count()),
        options: vec![limit],
        awaits: Awaits::Quorum(voters(setup)),
    };
    [INIT_LIMIT, SYNC_LIMIT].map(wait).into()
}

pub fn voters(setup: &Setup) -> NodeSet {
    setup.nodes() - setup.option(&OBSERVERS).nodes()
}

fn check(setup: &Setup) -> Result<(), Refusal> {
    if voters(setup).is_empty() {
        return Err(("options.observers".to_owned(), phrase!("zab.problem.no_voter")));
    }
    check_leaders(setup, voters(setup))
}

pub struct Config {
    pub size: usize,
    pub voters: NodeSet,
    pub quorum: Quorum,
    pub finalize_wait: Micros,
    pub first_resend: Micros,
    pub last_resend: Micros,
    pub heartbeat: Micros,
    /// In ticks, as is the next.
    init_limit: u32,
    sync_limit: u32,
    pub retained_commits: u32,
    /// True unless the scenario has switched the rule off, as is the next.
    pub freshest_wins: bool,
    pub truncate_on_sync: bool,
    pub initial: Vec<(Durable, Knowledge)>,
}

/// It never changes, so it is no part of a node's state.
impl Hash for Config {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl Config {
    /// For how many ticks either end of a socket puts up with silence.
    pub fn tick_limit(&self, is_synced: bool) -> u32 {
        if is_synced { self.sync_limit } else { self.init_limit }
    }

    /// The same, as a time.
    pub fn read_timeout(&self, is_synced: bool) -> Micros {
        (2 * self.heartbeat * u64::from(self.tick_limit(is_synced))).min(LONGEST)
    }
}
