//! What ZAB's servers send each other.
//!
//! ZooKeeper gives each learner a socket of its own to the leader. Here that shares the pair's one
//! connection, so every packet carries the number that the learner gave the socket.

use super::vote::Notification;
use super::zxid::Zxid;
use hustings_protocol::{Entry, RequestId};
use std::rc::Rc;

#[derive(Clone, Debug, Hash)]
pub enum Message {
    Notification(Notification),
    ToLeader(u32, ToLeader),
    ToLearner(u32, ToLearner),
    /// From a leader to itself, once its disk has a proposal.
    OwnAck(Zxid),
}

#[derive(Clone, Copy, Debug, Hash)]
pub enum ToLeader {
    /// FOLLOWERINFO or OBSERVERINFO, which opens the socket.
    Info { accepted_epoch: u32, observer: bool },
    /// ACKEPOCH.
    AckEpoch(AckEpoch),
    /// The ACK of NEWLEADER.
    AckNewLeader { last: Zxid },
    /// A client's write, forwarded.
    Request(RequestId),
    /// The ACK of a PROPOSAL.
    Ack(Zxid),
    /// The answer to a PING.
    Ping,
    /// The learner has closed the socket.
    Close,
}

#[derive(Clone, Copy, Debug, Hash)]
pub struct AckEpoch {
    pub current_epoch: u32,
    pub last: Zxid,
    /// False if the learner had already accepted this epoch, perhaps from another leader.
    pub promised: bool,
}

/// `Refuse` means that nobody listens, as the server does not lead.
#[derive(Clone, Debug, Hash)]
pub enum ToLearner {
    Refuse,
    LeaderInfo { epoch: u32 },
    Sync(Rc<Transfer>),
    NewLeader { epoch: u32 },
    UpToDate { committed: Zxid },
    Proposal(Transaction),
    Commit(Zxid),
    Inform(Transaction),
    Ping,
    Close,
}

#[derive(Clone, Copy, Debug, Hash)]
pub struct Transaction {
    pub zxid: Zxid,
    pub value: Option<RequestId>,
}

/// What turns a learner's log into the leader's: keep all up to `keep`, then add `entries`.
#[derive(Debug, Hash)]
pub struct Transfer {
    pub mode: Mode,
    pub keep: Zxid,
    pub entries: Vec<Entry>,
    /// Where the leader's committed history ends. A SNAP is a snapshot at this zxid.
    pub committed: Zxid,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mode {
    Diff,
    Trunc,
    Snap,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Timer {
    /// The finalize wait.
    Finalize,
    Resend,
    /// A learner's pause between attempts to connect.
    Retry,
    /// The moment that a learner takes to leave a leader whose epoch it has rejected.
    Leave,
    /// A learner's read timeout.
    Silence,
    /// A leader's `initLimit` for each of its three start-up quorums.
    StartUp,
    Ping,
}

impl Timer {
    pub const ALL: [Timer; 7] = {
        use Timer::*;
        [Finalize, Resend, Retry, Leave, Silence, StartUp, Ping]
    };
}
