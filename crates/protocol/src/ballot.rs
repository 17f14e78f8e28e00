//! Ballots, and what is proposed in them.

use crate::client::RequestId;
use crate::node::NodeId;
use crate::phrase;
use crate::phrase::Arg;

/// A proposal number, written `round.node`. The node breaks ties, so no two proposers share one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ballot {
    /// Its round, from 1.
    pub round: u32,
    /// Its proposer.
    pub node: NodeId,
}

impl Ballot {
    /// Lower than any that is used.
    pub const NONE: Ballot = Ballot { round: 0, node: NodeId(1) };

    /// A node's next ballot, above `rival`. The node keeps `round` on disk, so it never uses one twice.
    pub fn next(round: &mut u32, node: NodeId, rival: Ballot) -> Ballot {
        *round = rival.round.max(*round) + 1;
        Ballot { round: *round, node }
    }
}

impl Default for Ballot {
    fn default() -> Ballot {
        Ballot::NONE
    }
}

impl From<Ballot> for Arg {
    fn from(ballot: Ballot) -> Arg {
        (ballot != Ballot::NONE).then(|| format!("{}.{}", ballot.round, ballot.node)).into()
    }
}

/// What can be chosen. It passes unchanged from one ballot to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Command {
    /// The round in which it was first proposed.
    pub origin: u32,
    /// The client's write, or `None` for a no-op.
    pub value: Option<RequestId>,
}

impl Command {
    /// Its value without quotation marks, for labels and cells.
    pub fn bare(self) -> Arg {
        self.value.map_or_else(|| phrase!("command.no_op").into(), Arg::from)
    }
}

impl From<Command> for Arg {
    fn from(command: Command) -> Arg {
        command
            .value
            .map_or(phrase!("command.a_no_op"), |value| phrase!("command.quoted", value))
            .into()
    }
}

/// A command in a ballot. Proposals rank by ballot alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Proposal {
    /// The ballot.
    pub ballot: Ballot,
    /// The command.
    pub command: Command,
}

impl Proposal {
    /// Keeps whichever of two reports has the higher ballot.
    pub fn keep_highest(highest: &mut Option<Proposal>, reported: Option<Proposal>) {
        if reported.map(|it| it.ballot) > highest.map(|it| it.ballot) {
            *highest = reported;
        }
    }
}

impl From<Proposal> for Arg {
    fn from(Proposal { ballot, command }: Proposal) -> Arg {
        phrase!("command.in_ballot", command, ballot).into()
    }
}
