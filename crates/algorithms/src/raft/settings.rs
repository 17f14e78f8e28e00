//! Raft's options, starting state and rules.

use super::{Durable, Members, Raft, start};
use crate::start::{Knowledge, check_leaders};
use hustings_protocol::time::{MILLISECOND, Micros, Span};
use hustings_protocol::{
    AlgorithmSpec, Awaits, Configuration, Kind, MAJORITY, MOST_INITIAL_ENTRIES, NodeId, NodeSet,
    OptionSpec, Preset, Refusal, Rule, Setting, Setup, Wait,
};
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// Its name, options and promises.
pub fn spec() -> AlgorithmSpec {
    let behaviour = [
        ELECTION_TIMEOUT,
        HEARTBEAT,
        PRE_VOTE,
        CHECK_QUORUM,
        STICKY_LEADER,
        NO_OP,
        MAX_ENTRIES,
        BLOCKING_WRITES,
        CHANGES_APPLY,
    ];
    let etcd = [
        (ELECTION_TIMEOUT, Setting::Time(Span::ms(1000, 2000))),
        (HEARTBEAT, Setting::duration(100 * MILLISECOND)),
        (PRE_VOTE, Setting::Flag(true)),
        (CHECK_QUORUM, Setting::Flag(true)),
        (STICKY_LEADER, Setting::Flag(true)),
        (NO_OP, Setting::Flag(true)),
        (BLOCKING_WRITES, Setting::Flag(true)),
        (CHANGES_APPLY, Setting::Choice(WHEN_COMMITTED)),
    ];
    AlgorithmSpec {
        corrections: vec!["revision.raft.2"],
        presets: vec![Preset::resetting("paper", &behaviour), Preset::setting("etcd", &etcd)],
        options: [&behaviour[..], &[VOTERS, LEARNERS, SNAPSHOT_EVERY]].concat(),
        later_options: vec![BLOCKING_WRITES, CHANGES_APPLY, VOTERS, LEARNERS, SNAPSHOT_EVERY],
        initial: start::KEYS.into(),
        rules: vec![
            VOTE_LOG_CHECK,
            PERSIST_VOTE,
            REPLY_TERM_CHECK,
            COMMIT_CURRENT_TERM,
            FOLLOWER_COMMIT_CAP,
            READ_QUORUM,
            MAJORITY,
            TRUNCATE_ON_CONFLICT,
            MATCH_WHAT_WAS_SENT,
            STAND_AGAIN,
            TIMER_ON_GRANT,
            JOINT_CONSENSUS,
            ONE_CHANGE_AT_A_TIME,
            COMMIT_BEFORE_CHANGE,
            IGNORE_STALE_SNAPSHOT,
        ],
        check: |setup| {
            check_members(setup).and_then(|()| check_leaders(setup, first_members(setup).voters))
        },
        voters: |setup| first_members(setup).voters,
        learners: |setup| first_members(setup).learners,
        operations: &["reconfigure", "transfer", "snapshot"],
        blocking_writes: |it| {
            it.option(&BLOCKING_WRITES).flag().then(|| it.option(&HEARTBEAT).time())
        },
        waits,
        explains_itself: true,
        ..AlgorithmSpec::named("raft")
    }
}

/// Builds the nodes of a scenario.
pub fn nodes(setup: &Setup) -> impl Fn(NodeId) -> Raft + use<> {
    let rules = Rules {
        vote_log_check: setup.keeps(&VOTE_LOG_CHECK),
        persist_vote: setup.keeps(&PERSIST_VOTE),
        reply_term_check: setup.keeps(&REPLY_TERM_CHECK),
        commit_current_term: setup.keeps(&COMMIT_CURRENT_TERM),
        follower_commit_cap: setup.keeps(&FOLLOWER_COMMIT_CAP),
        read_quorum: setup.keeps(&READ_QUORUM),
        majority: setup.keeps(&MAJORITY),
        truncate_on_conflict: setup.keeps(&TRUNCATE_ON_CONFLICT),
        match_what_was_sent: setup.keeps(&MATCH_WHAT_WAS_SENT),
        stand_again: setup.keeps(&STAND_AGAIN),
        timer_on_grant: setup.keeps(&TIMER_ON_GRANT),
        joint_consensus: setup.keeps(&JOINT_CONSENSUS),
        one_change_at_a_time: setup.keeps(&ONE_CHANGE_AT_A_TIME),
        commit_before_change: setup.keeps(&COMMIT_BEFORE_CHANGE),
        ignore_stale_snapshot: setup.keeps(&IGNORE_STALE_SNAPSHOT),
    };
    let members = |node| Members::new(node, &rules, (0, first_members(setup)));
    let config = Arc::new(Config {
        size: setup.size,
        first_members: first_members(setup),
        applies_on_commit: setup.option(&CHANGES_APPLY).choice() == WHEN_COMMITTED,
        snapshot_every: setup.option(&SNAPSHOT_EVERY).count(),
        election_timeout: setup.option(&ELECTION_TIMEOUT).span(),
        heartbeat: setup.option(&HEARTBEAT).time(),
        pre_vote: setup.option(&PRE_VOTE).flag(),
        check_quorum: setup.option(&CHECK_QUORUM).flag(),
        sticky_leader: setup.option(&STICKY_LEADER).flag(),
        no_op: setup.option(&NO_OP).flag(),
        max_entries: setup.option(&MAX_ENTRIES).count() as usize,
        blocking_writes: setup.option(&BLOCKING_WRITES).flag(),
        initial_members: setup.nodes().iter().map(members).collect(),
        rules,
        initial: setup.nodes().iter().map(|node| start::read(setup, node)).collect(),
    });
    move |id| Raft::new(id, Arc::clone(&config))
}

/// A candidate needs its votes before anyone's timer runs out again.
pub fn waits(setup: &Setup) -> Vec<Wait> {
    let length = setup.option(&ELECTION_TIMEOUT).span().lo;
    vec![Wait { options: vec![ELECTION_TIMEOUT], length, awaits: Awaits::Quorum(setup.nodes()) }]
}

pub const ELECTION_TIMEOUT: OptionSpec = OptionSpec {
    key: "election_timeout_ms",
    kind: Kind::PeriodRange,
    default: |setup| {
        let (paper, round_trip) = (150 * MILLISECOND, setup.worst_round_trip());
        let shortest = if round_trip < paper { paper } else { 2 * round_trip };
        Setting::range(shortest, 2 * shortest)
    },
};
pub const HEARTBEAT: OptionSpec = OptionSpec {
    key: "heartbeat_ms",
    kind: Kind::Period,
    default: |setup| {
        Setting::duration(
            (setup.option(&ELECTION_TIMEOUT).span().lo / 3).clamp(1, 50 * MILLISECOND),
        )
    },
};
const PRE_VOTE: OptionSpec =
    OptionSpec { key: "pre_vote", kind: Kind::Flag, default: |_| Setting::Flag(false) };
const CHECK_QUORUM: OptionSpec = OptionSpec { key: "check_quorum", ..PRE_VOTE };
const STICKY_LEADER: OptionSpec = OptionSpec { key: "sticky_leader", ..PRE_VOTE };
const BLOCKING_WRITES: OptionSpec = OptionSpec { key: "blocking_writes", ..PRE_VOTE };
const NO_OP: OptionSpec =
    OptionSpec { key: "no_op", kind: Kind::Flag, default: |_| Setting::Flag(true) };
const MAX_ENTRIES: OptionSpec = OptionSpec {
    key: "max_entries",
    kind: Kind::Count(1, 100 * MOST_INITIAL_ENTRIES as u32),
    default: |_| Setting::Count(64),
};

const WHEN_APPENDED: &str = "when-appended";
const WHEN_COMMITTED: &str = "when-committed";
const CHANGES_APPLY: OptionSpec = OptionSpec {
    key: "changes_apply",
    kind: Kind::Choice(&[WHEN_APPENDED, WHEN_COMMITTED]),
    default: |_| Setting::Choice(WHEN_APPENDED),
};
const VOTERS: OptionSpec = OptionSpec {
    key: "voters",
    kind: Kind::Nodes,
    default: |setup| Setting::Nodes(setup.nodes() - setup.option(&LEARNERS).nodes()),
};
const LEARNERS: OptionSpec =
    OptionSpec { key: "learners", kind: Kind::Nodes, default: |_| Setting::Nodes(NodeSet::EMPTY) };
const SNAPSHOT_EVERY: OptionSpec = OptionSpec {
    key: "snapshot_every",
    kind: Kind::Count(0, 1_000_000),
    default: |_| Setting::Count(0),
};

/// A no-op, or a batch that includes one, hides the window in which an old entry can be committed by counting.
const ONE_BY_ONE: &[(&str, Setting)] =
    &[(NO_OP.key, Setting::Flag(false)), (MAX_ENTRIES.key, Setting::Count(1))];
const VOTE_LOG_CHECK: Rule = Rule::named("vote-log-check");
const PERSIST_VOTE: Rule = Rule::named("persist-vote");
const REPLY_TERM_CHECK: Rule = Rule::named("reply-term-check");
const COMMIT_CURRENT_TERM: Rule = Rule { needs: ONE_BY_ONE, ..Rule::named("commit-current-term") };
const FOLLOWER_COMMIT_CAP: Rule = Rule::named("follower-commit-cap");
const READ_QUORUM: Rule = Rule::named("read-quorum");
const TRUNCATE_ON_CONFLICT: Rule = Rule::named("truncate-on-conflict");
const MATCH_WHAT_WAS_SENT: Rule = Rule::named("match-what-was-sent");
const STAND_AGAIN: Rule = Rule::named("stand-again");
const TIMER_ON_GRANT: Rule = Rule { only_saves_time: true, ..Rule::named("timer-on-grant") };
const JOINT_CONSENSUS: Rule = Rule::named("joint-consensus");
const ONE_CHANGE_AT_A_TIME: Rule = Rule::named("one-change-at-a-time");
/// A change that waits for its own commit cannot apply before its term has had one.
const COMMIT_BEFORE_CHANGE: Rule = Rule {
    needs: &[(CHANGES_APPLY.key, Setting::Choice(WHEN_APPENDED))],
    ..Rule::named("commit-before-change")
};
const IGNORE_STALE_SNAPSHOT: Rule = Rule::named("ignore-stale-snapshot");

pub fn first_members(setup: &Setup) -> Configuration {
    Configuration::new(setup.option(&VOTERS).nodes(), setup.option(&LEARNERS).nodes())
}

fn check_members(setup: &Setup) -> Result<(), Refusal> {
    let key = if setup.options.get(VOTERS.key).is_some() { VOTERS.key } else { LEARNERS.key };
    first_members(setup).check().map_err(|why| (format!("options.{key}"), why))
}

pub struct Config {
    pub size: usize,
    pub first_members: Configuration,
    /// Whether a node goes by a configuration once it is committed, and not once it is appended.
    pub applies_on_commit: bool,
    /// How many committed entries make a node compact its log, or 0 for never.
    pub snapshot_every: u32,
    pub election_timeout: Span,
    pub heartbeat: Micros,
    pub pre_vote: bool,
    pub check_quorum: bool,
    pub sticky_leader: bool,
    pub no_op: bool,
    pub max_entries: usize,
    pub blocking_writes: bool,
    pub rules: Rules,
    pub initial: Vec<(Durable, Knowledge)>,
    pub initial_members: Vec<Members>,
}

/// It never changes, so it is no part of a node's state.
impl Hash for Config {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

/// Each is true unless the scenario has switched it off.
pub struct Rules {
    pub vote_log_check: bool,
    pub persist_vote: bool,
    pub reply_term_check: bool,
    pub commit_current_term: bool,
    pub follower_commit_cap: bool,
    pub read_quorum: bool,
    pub majority: bool,
    pub truncate_on_conflict: bool,
    pub match_what_was_sent: bool,
    pub stand_again: bool,
    pub timer_on_grant: bool,
    pub joint_consensus: bool,
    pub one_change_at_a_time: bool,
    pub commit_before_change: bool,
    pub ignore_stale_snapshot: bool,
}
