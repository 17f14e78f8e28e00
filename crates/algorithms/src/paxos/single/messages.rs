//! What single-decree Paxos's nodes send each other, and what they note.

use super::super::acceptor::Nack;
use hustings_protocol::{Ballot, Command, Duration, NodeId, NodeSet, Proposal, notes};

#[derive(Clone, Copy, Debug, Hash)]
pub enum Message {
    Prepare(Ballot),
    Promise(Promise),
    Accept(Proposal),
    Accepted(Proposal),
    Nack(Nack),
    /// From the proposer, which acts as the paper's distinguished learner.
    Chosen(Proposal),
    /// `Chosen` again, as a matter of routine.
    Reminder(Proposal),
    /// Stops the reminders.
    Learned,
}

#[derive(Clone, Copy, Debug, Hash)]
pub struct Promise {
    pub ballot: Ballot,
    /// The proposal that the acceptor last accepted.
    pub accepted: Option<Proposal>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Timer {
    Backoff,
    Retry,
}

notes! { "paxos":
    Decision Prepares { ballot: Ballot, command: Command },
    Decision PreparesWithoutValue { ballot: Ballot },
    Plain Joins { ballot: Ballot },
    Decision Redirects { proposer: Option<NodeId> },
    Plain CannotPropose,
    Plain CountsOwnPromise { count: usize, needed: usize },
    Plain CountsPromise { acceptor: NodeId, count: usize, needed: usize },
    Milestone ProposesOwn { acceptors: NodeSet, proposal: Proposal },
    Milestone Adopts { acceptors: NodeSet, highest: Proposal },
    Milestone FindsNothing { acceptors: NodeSet },
    Plain CountsOwnAcceptance { count: usize, needed: usize },
    Plain CountsAcceptance { acceptor: NodeId, count: usize, needed: usize },
    Milestone SeesChosen { acceptors: NodeSet, proposal: Proposal, size: usize },
    Decision BacksOff { ballot: Ballot, rival: Ballot, wait: Duration },
    Decision BacksOffAtRandom { ballot: Ballot, rival: Ballot },
    Decision RetriesAtOnce { ballot: Ballot, rival: Ballot },
    Plain StepsDown { ballot: Ballot, rival: Ballot },
    Plain Repeats { ballot: Ballot, silent: NodeSet },
    Routine Reminds { silent: NodeSet },
    Plain IgnoresLateReply { acceptor: NodeId, ballot: Ballot },
    Plain IgnoresOldNack { acceptor: NodeId, ballot: Ballot },
    Plain HasCounted { acceptor: NodeId, ballot: Ballot },

    Decision Promises { ballot: Ballot },
    Decision PromisesAndReports { ballot: Ballot, accepted: Proposal },
    Decision RefusesPrepare { ballot: Ballot, promised: Ballot },
    Decision Accepts { proposal: Proposal },
    Decision RefusesAccept { proposal: Proposal, promised: Ballot },

    Decision Learns { from: NodeId, command: Command },
    Routine KnowsAlready { from: NodeId, command: Command },
    Decision StopsProposing,
    Milestone Answers { command: Command },

    // What only a rule that is off allows. As milestones, these are in the story of every violation.
    Breaks("adopt-highest") IgnoresHighest { highest: Proposal, command: Command },
    Milestone AdoptsForLackOfValue { highest: Proposal },
    Milestone AcceptsLower { proposal: Proposal },
    Milestone PromisesLower { ballot: Ballot },
}
