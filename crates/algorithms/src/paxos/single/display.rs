//! How single-decree Paxos's nodes and messages show themselves.

use super::super::acceptor::Nack;
use super::super::cells::{ballot_cell, learned_cell, proposal_cell, reported};
use super::messages::{Message, Promise};
use super::proposer::Phase;
use super::{Paxos, Timer};
use crate::kinds::message_kinds;
use hustings_protocol::{
    Arg, Ballot, Board, Cell, Display, Fields, NodeId, NodeSet, Phrase, Proposal, phrase,
};

pub const DISPLAY: Display<Paxos> = Display {
    title: |node| {
        Some(phrase!(match node.proposer.phase {
            Phase::Idle => node.parts().next().unwrap_or("paxos.part.none"),
            Phase::BackingOff => "paxos.part.backing_off",
            _ => "paxos.part.proposer",
        }))
    },
    badge: Paxos::badge,
    votes: Paxos::votes,
    state: Paxos::state,
    report: |node| {
        vec![
            ("promised", node.durable.acceptor.promised().into()),
            ("accepted", node.accepted().map(reported).into()),
            ("chosen", node.durable.learned.and_then(|command| command.value).into()),
        ]
    },
    footprint: |node| node.durable.acceptor.footprint() + size_of_val(&node.proposer.clients[..]),
    headline: |nodes| {
        Some(match nodes.iter().find_map(|node| node.durable.learned) {
            Some(command) => phrase!("paxos.headline.chosen", command),
            None => phrase!("paxos.headline.open"),
        })
    },
    boards: |nodes, _| {
        let columns = ["paxos.field.promised", "paxos.field.accepted", "paxos.field.learned"];
        vec![Board::table("paxos.board", &columns, nodes.iter().map(|node| node.row(nodes)))]
    },
    carried: |_, message, _| match *message {
        Message::Prepare(ballot) => vec![ballot_cell(ballot).at(1)],
        Message::Accept(proposal) => vec![proposal_cell(proposal, false).at(2)],
        Message::Chosen(proposal) => vec![learned_cell(proposal.command).at(3)],
        _ => Vec::new(),
    },
    label: Message::label,
    contents: Message::contents,
    timer: |timer| match timer {
        Timer::Backoff => phrase!("paxos.timer.Backoff"),
        Timer::Retry => phrase!("paxos.timer.Retry"),
    },
    ..message_kinds! {
        Prepare: Message::Prepare(_) => Request;
        Promise: Message::Promise(_) => Grant;
        Accept: Message::Accept(_) => Data;
        Accepted: Message::Accepted(_) => Grant;
        Nack: Message::Nack(_) => Refusal;
        Chosen: Message::Chosen(_) => Announcement, Message::Reminder(_) => Heartbeat;
        Learned: Message::Learned => Heartbeat;
    }
};

impl Paxos {
    /// The catalogue keys of the parts that it plays, the most telling first.
    fn parts(&self) -> impl Iterator<Item = &'static str> {
        let parts = [
            (self.config.acceptors, "paxos.part.acceptor"),
            (self.config.proposers, "paxos.part.proposer"),
            (self.config.learners, "paxos.part.learner"),
        ];
        parts.into_iter().filter(|(nodes, _)| nodes.contains(self.id)).map(|(_, part)| part)
    }

    fn row(&self, nodes: &[Paxos]) -> Vec<Cell> {
        let quorum = self.config.quorum;
        let accepted = self.accepted().map(|proposal| {
            let holds = |acceptor: NodeId| nodes[acceptor.index()].accepted() == Some(proposal);
            proposal_cell(proposal, quorum.is_met_by(quorum.voters_where(holds)))
        });
        let learned = self.durable.learned.map_or_else(Cell::default, learned_cell);
        vec![ballot_cell(self.durable.acceptor.promised()), accepted.unwrap_or_default(), learned]
    }

    fn badge(&self) -> Phrase {
        let promised = self.durable.acceptor.promised();
        match (self.proposer.phase, self.durable.learned) {
            (Phase::Preparing | Phase::Accepting(_), _) | (Phase::Ready, None) => {
                phrase!("paxos.badge.ballot", ballot = self.proposer.ballot)
            }
            (_, Some(command)) => phrase!("paxos.badge.chosen", value = command.bare()),
            _ if promised == Ballot::NONE => phrase!("paxos.badge.none"),
            _ => phrase!("paxos.badge.ballot", ballot = promised),
        }
    }

    fn votes(&self) -> NodeSet {
        match self.proposer.phase {
            Phase::Preparing | Phase::Accepting(_) => self.proposer.supporters,
            Phase::Idle | Phase::Ready | Phase::BackingOff | Phase::Won => NodeSet::EMPTY,
        }
    }

    fn state(&self) -> Fields {
        let (proposer, parts) = (&self.proposer, self.parts().map(|part| phrase!(part).into()));
        let mut fields: Fields = vec![("paxos.field.parts", Arg::List(parts.collect()))];
        if self.config.acceptors.contains(self.id) {
            fields.push(("paxos.field.promised", self.durable.acceptor.promised().into()));
            fields.push(("paxos.field.accepted", self.accepted().into()));
        }
        fields.push(("paxos.field.learned", self.durable.learned.into()));
        if proposer.is_busy() {
            fields.extend([
                ("paxos.field.ballot", proposer.ballot.into()),
                ("paxos.field.own", proposer.own.into()),
                ("paxos.field.highest", proposer.highest.into()),
                ("paxos.field.supporters", self.votes().into()),
            ]);
        }
        fields
    }
}

impl Message {
    fn label(&self) -> Phrase {
        match *self {
            Message::Prepare(ballot) => phrase!("paxos.message.prepare", ballot),
            Message::Promise(Promise { ballot, accepted }) => match accepted {
                Some(it) => {
                    phrase!("paxos.message.promise_with", ballot, value = it.command.bare())
                }
                None => phrase!("paxos.message.promise", ballot),
            },
            Message::Accept(Proposal { ballot, command }) => {
                phrase!("paxos.message.accept", ballot, value = command.bare())
            }
            Message::Accepted(it) => phrase!("paxos.message.accepted", ballot = it.ballot),
            Message::Nack(Nack { refused, promised }) => {
                phrase!("paxos.message.nack", refused, promised)
            }
            Message::Chosen(it) | Message::Reminder(it) => {
                phrase!("paxos.message.chosen", value = it.command.bare())
            }
            Message::Learned => phrase!("paxos.message.learned"),
        }
    }

    fn contents(&self) -> Fields {
        let (ballot, other) = match *self {
            Message::Prepare(ballot) => (ballot, None),
            Message::Promise(it) => (it.ballot, Some(("paxos.field.accepted", it.accepted.into()))),
            Message::Accept(it)
            | Message::Accepted(it)
            | Message::Chosen(it)
            | Message::Reminder(it) => (it.ballot, Some(("paxos.field.value", it.command.bare()))),
            Message::Nack(it) => (it.refused, Some(("paxos.field.promised", it.promised.into()))),
            Message::Learned => return Vec::new(),
        };
        [("paxos.field.ballot", ballot.into())].into_iter().chain(other).collect()
    }
}
