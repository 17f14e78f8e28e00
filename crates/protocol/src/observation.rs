//! What the checks are told of a node, and the promises that they hold it to.

use crate::ballot::{Command, Proposal};
use crate::client::RequestId;
use crate::node::NodeId;

/// What a node takes itself to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    /// It believes that it leads.
    Leader,
    /// It follows a leader, or waits to hear of one.
    Follower,
    /// It stands for election.
    Candidate,
    /// It asks whether it could win, before it stands.
    PreCandidate,
    /// It searches for a leader (ZAB).
    Looking,
    /// It learns decisions but has no vote.
    Observer,
    /// It keeps the lease for which others contend, and never leads.
    Store,
    /// It takes the leader's writes, and has no part in the election.
    Resource,
    /// It is a member that gets the log, but has no vote (Raft).
    Learner,
    /// It is not a member.
    Spare,
    /// It has crashed or not started.
    Down,
}

impl Role {
    /// The role's name in reports.
    pub const fn name(self) -> &'static str {
        match self {
            Role::Leader => "leader",
            Role::Follower => "follower",
            Role::Candidate => "candidate",
            Role::PreCandidate => "pre-candidate",
            Role::Looking => "looking",
            Role::Observer => "observer",
            Role::Store => "store",
            Role::Resource => "resource",
            Role::Learner => "learner",
            Role::Spare => "spare",
            Role::Down => "down",
        }
    }
}

/// What a node believes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Status {
    /// Its role.
    pub role: Role,
    /// Whom it takes for the leader, which may be itself.
    pub leader: Option<NodeId>,
    /// Its term, epoch, ballot or priority. `"leader"` in an action means the leader with the highest.
    pub term: u32,
}

/// One entry of a log.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Entry {
    /// The term or epoch in which it was made.
    pub term: u32,
    /// The client's write; `None` for a no-op, or an entry that the scenario began with.
    pub value: Option<RequestId>,
}

/// A fact about one node. The checks know nothing else of it. Indices and slots count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Observation {
    /// It is in this term, and has won it or not. The simulator reports this from the node's [`Status`].
    InTerm(u32, bool),
    /// Its log holds this entry at this index, and none after it. A [`Log`](crate::Log) reports this.
    Appended(u32, Entry),
    /// Its log ends at this index. A [`Log`](crate::Log) reports this too.
    Truncated(u32),
    /// Its log is now a snapshot that ends at this index, with this term. A [`Log`](crate::Log) reports this
    /// as well. Compacting its own log needs no report: the checks remember what a snapshot stands for.
    Restored(u32, u32),
    /// It takes its log as committed up to this index. Every node reports this, and after a restart it may
    /// start lower.
    Committed(u32),
    /// As a Paxos acceptor, it has accepted a proposal for this slot.
    Accepted(u32, Proposal),
    /// It starts with a proposal that was chosen for this slot before the run began.
    Chosen(u32, Proposal),
    /// As a Paxos learner, it takes a command as chosen for this slot.
    Learned(u32, Command),
    /// As a resource, it has accepted a write from this node, with this fencing token.
    Stored(NodeId, u32),
    /// It shows no log, but commits the value with this fingerprint at this index, in any order.
    Decided(u32, u64),
    /// The value that it has decided at this index holds a text, which may be a client's write. The number
    /// is that text's `checks::word`.
    Carried(u32, u64),
}

/// A promise that is checked, by its name in reports. Its label stands at `property.<name>`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Property(pub &'static str);

impl Property {
    /// At most one leader a term or epoch.
    pub const ELECTION_SAFETY: Property = Property("election-safety");
    /// Logs that share an entry agree up to it.
    pub const LOG_MATCHING: Property = Property("log-matching");
    /// A leader holds every entry committed in an earlier term or epoch.
    pub const LEADER_COMPLETENESS: Property = Property("leader-completeness");
    /// Committed entries never change.
    pub const STATE_MACHINE_SAFETY: Property = Property("state-machine-safety");
    /// An acknowledged write is never lost.
    pub const LOST_WRITE: Property = Property("lost-write");
    /// A read sees everything that was answered before it was asked.
    pub const STALE_READ: Property = Property("stale-read");
    /// A resource never accepts a lower fencing token than one that it has accepted.
    pub const STALE_WRITE: Property = Property("stale-write");
    /// Only one value is chosen.
    pub const AGREEMENT: Property = Property("agreement");
    /// A chosen value was proposed.
    pub const VALIDITY: Property = Property("validity");
    /// Two leaders do not outlast the settling time.
    pub const SPLIT_BRAIN: Property = Property("split-brain");
    /// A majority that is left in peace gets a leader. It is checked only where a scenario asks.
    pub const NO_PROGRESS: Property = Property("no-progress");

    /// All that is checked of leaders and their logs.
    pub const OF_A_LOG: [Property; 6] = [
        Property::ELECTION_SAFETY,
        Property::LOG_MATCHING,
        Property::LEADER_COMPLETENESS,
        Property::STATE_MACHINE_SAFETY,
        Property::LOST_WRITE,
        Property::STALE_READ,
    ];
}
