//! What Multi-Paxos's nodes send each other, and what they note.

use super::super::acceptor::Nack;
use hustings_protocol::{
    Arg, Ballot, Command, NodeId, NodeSet, Proposal, RequestId, notes, phrase,
};
use std::rc::Rc;

#[derive(Clone, Debug, Hash)]
pub enum Message {
    /// Covers every slot from the one given.
    Prepare(Ballot, u32),
    Promise(Promise),
    Accept(Accept),
    Accepted(Accepted),
    Nack(Nack),
    /// Commands that a follower has missed.
    Chosen(Batch),
    /// An Accept for no slot.
    Heartbeat(Heartbeat),
    HeartbeatReply(HeartbeatReply),
}

#[derive(Clone, Debug, Hash)]
pub struct Promise {
    pub ballot: Ballot,
    /// What the acceptor holds in the slots that the Prepare covers.
    pub accepted: Rc<[Option<Proposal>]>,
}

#[derive(Clone, Debug, Hash)]
pub struct Accept {
    pub ballot: Ballot,
    /// How far the leader has applied its log.
    pub commit: u32,
    pub batch: Batch,
}

#[derive(Clone, Copy, Debug, Hash)]
pub struct Accepted {
    pub ballot: Ballot,
    pub slots: Slots,
}

#[derive(Clone, Copy, Debug, Hash)]
pub struct Heartbeat {
    pub ballot: Ballot,
    pub commit: u32,
    /// How many reads the leader has had. The reply echoes it.
    pub reads: u32,
}

#[derive(Clone, Copy, Debug, Hash)]
pub struct HeartbeatReply {
    pub ballot: Ballot,
    /// The first chosen slot whose command the follower cannot tell.
    pub lacks: Option<u32>,
    pub reads: u32,
}

/// Commands for consecutive slots.
#[derive(Clone, Debug, Hash)]
pub struct Batch {
    first: u32,
    pub commands: Rc<[Command]>,
}

impl Batch {
    pub fn new(first: u32, commands: impl Into<Rc<[Command]>>) -> Batch {
        Batch { first, commands: commands.into() }
    }

    pub fn slots(&self) -> Slots {
        Slots { first: self.first, last: self.first + self.commands.len() as u32 - 1 }
    }
}

/// Consecutive slots, both ends included.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Slots {
    pub first: u32,
    pub last: u32,
}

impl From<Slots> for Arg {
    fn from(Slots { first, last }: Slots) -> Arg {
        let key = if first == last { "multi-paxos.slot" } else { "multi-paxos.slots" };
        phrase!(key, first, last).into()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Timer {
    Election,
    Heartbeat,
}

notes! { "multi-paxos":
    Milestone StartsAsLeader { ballot: Ballot },
    Plain TimesOut,
    Decision Prepares { ballot: Ballot, first: u32 },
    Plain CountsOwnPromise { count: usize, needed: usize },
    Plain CountsPromise { acceptor: NodeId, count: usize, needed: usize },
    Milestone Wins { ballot: Ballot, acceptors: NodeSet, size: usize },
    Decision Adopts { slot: u32, highest: Proposal },
    Decision FillsGap { slot: u32 },
    Decision Recovers { slots: Slots, holes: usize },
    Plain FindsNothing { first: u32 },
    Decision GivesUp { ballot: Ballot, rival: Ballot },
    Milestone StepsDown { ballot: Ballot, rival: Ballot },
    Plain IgnoresLateReply { acceptor: NodeId, ballot: Ballot },
    Plain IgnoresOldNack { acceptor: NodeId, ballot: Ballot },
    Plain HasCounted { acceptor: NodeId, ballot: Ballot },

    Decision Proposes { command: Command, slot: u32, ballot: Ballot },
    Plain CountsOwnAcceptance { slot: u32, count: usize, needed: usize },
    Plain CountsAcceptance { acceptor: NodeId, slot: u32, count: usize, needed: usize },
    Plain HasEnough { acceptor: NodeId, slots: Slots },
    Decision Holds { slots: Slots, open: u32 },
    Milestone Applies { slots: Slots, size: usize, needed: usize },
    Milestone Acknowledges { command: Command },
    Decision Repeats { acceptor: NodeId, slots: Slots },
    Decision SendsChosen { follower: NodeId, slots: Slots },
    Decision Redirects { leader: NodeId },
    Decision KnowsNoLeader,
    Decision ConfirmsRead,
    Milestone AnswersRead { value: Option<RequestId> },

    Decision Promises { ballot: Ballot },
    Decision PromisesAndReports { ballot: Ballot, first: u32, count: usize },
    Decision RefusesPrepare { ballot: Ballot, promised: Ballot },
    Decision Accepts { slots: Slots, ballot: Ballot },
    Decision RefusesAccept { slots: Slots, ballot: Ballot, promised: Ballot },
    Routine IgnoresHeartbeat { ballot: Ballot, promised: Ballot },
    Plain Follows { leader: NodeId, ballot: Ballot },
    Plain Learns { leader: NodeId, slots: Slots },
    Plain Lacks { slot: u32 },
    Decision CatchesUp { leader: NodeId, slots: Slots },
    Plain HasChosen { from: NodeId, slots: Slots },
    Plain IgnoresChosen { from: NodeId, slots: Slots },

    // What only a rule that is off allows. As milestones, these are in the story of every violation.
    Breaks("adopt-highest") IgnoresHighest { slots: Slots },
    Milestone AcceptsLower { slots: Slots, ballot: Ballot },
    Milestone TakesHeartbeat { ballot: Ballot },
    Milestone PromisesLower { ballot: Ballot },
}
