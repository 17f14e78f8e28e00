//! The parts of a starting state that several algorithms share.

pub mod logs;

use hustings_protocol::{
    InitialSpec, Kind, NodeId, NodeSet, Phrase, Quorum, Refusal, Setting, Settings, Setup, phrase,
};

pub const LOG: InitialSpec =
    InitialSpec { key: "log", kind: Kind::Log, default: |_, _| Setting::Log(Vec::new()) };
pub const LEADER: InitialSpec =
    InitialSpec { key: "leader", kind: Kind::Flag, default: |_, _| Setting::Flag(false) };
pub const COMMIT: InitialSpec =
    InitialSpec { key: "commit", kind: Kind::Commit, default: |_, _| Setting::Count(0) };

/// The terms or epochs of a node's starting log.
pub fn log_of<'a>(setup: &Setup<'a>, node: NodeId) -> &'a [u32] {
    match setup.stated(node, &LOG) {
        Some(Setting::Log(log)) => log,
        _ => &[],
    }
}

/// The nodes that start as leaders.
pub fn leaders(setup: &Setup) -> NodeSet {
    let leads = |state: &Settings| state.get(LEADER.key).is_some_and(Setting::flag);
    setup.initial.iter().filter(|(_, state)| leads(state)).map(|&(node, _)| node).collect()
}

/// The default of a node's term or epoch, which is `spec`: its last entry's, or that of a later leader
/// that it `can_follow`. Nobody leads before the first.
pub fn usual_term(
    setup: &Setup,
    node: NodeId,
    spec: &InitialSpec,
    can_follow: impl Fn(NodeId, u32) -> bool,
) -> Setting {
    let (last, leaders) = (log_of(setup, node).last().copied().unwrap_or(0), leaders(setup));
    if leaders.contains(node) {
        return Setting::Count(last.max(1));
    }
    let reigns = leaders.iter().map(|leader| (leader, setup.initial(leader, spec).count()));
    let followed = reigns.filter(|&(leader, term)| can_follow(leader, term));
    Setting::Count(followed.map(|(_, term)| term).fold(last, u32::max))
}

/// The leader of a node's own term or epoch, which is `spec`. That may be the node itself.
pub fn leader_of(setup: &Setup, node: NodeId, spec: &InitialSpec) -> Option<NodeId> {
    let leaders = leaders(setup);
    if leaders.contains(node) {
        return Some(node);
    }
    let term = setup.initial(node, spec);
    leaders.iter().find(|&leader| setup.initial(leader, spec) == term)
}

/// What a node knows at the start of the run, and a crash makes it forget.
#[derive(Clone, Copy)]
pub struct Knowledge {
    pub leader: Option<NodeId>,
    pub commit: u32,
}

/// Only a voter can lead.
pub fn check_leaders(setup: &Setup, voters: NodeSet) -> Result<(), Refusal> {
    match (leaders(setup) - voters).iter().next() {
        Some(node) => {
            Err((format!("initial.{}.leader", node.0), phrase!("problem.leader_without_vote")))
        }
        None => Ok(()),
    }
}

/// `Err` says why a state cannot be reached.
pub type Verdict = Result<(), Phrase>;

/// Fails unless these nodes are a quorum. `why` is given words for how few they are.
pub fn require_majority(
    quorum: Quorum,
    nodes: NodeSet,
    why: impl FnOnce(Phrase) -> Phrase,
) -> Verdict {
    let needed = quorum.size();
    match nodes {
        _ if quorum.is_met_by(nodes) => Ok(()),
        NodeSet::EMPTY => Err(why(phrase!("start.few.none", needed))),
        _ => Err(why(phrase!("start.few.only", nodes, needed))),
    }
}
