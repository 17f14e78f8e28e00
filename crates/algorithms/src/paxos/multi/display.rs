//! How Multi-Paxos's nodes and messages show themselves.

use super::super::acceptor::Nack;
use super::super::cells::{ballot_cell, learned_cell, proposal_cell, reported};
use super::messages::{Accept, Accepted, Batch, Heartbeat, Message, Promise};
use super::{Durable, MultiPaxos, Timer};
use crate::kinds::message_kinds;
use hustings_protocol::{
    Arg, Ballot, Board, Cell, Display, Fields, NodeId, NodeSet, Phrase, Proposal, Role, Window,
    phrase,
};

const SLOTS: &str = "multi-paxos.board";
const PROMISES: &str = "multi-paxos.promises";

pub const DISPLAY: Display<MultiPaxos> = Display {
    badge: |node| match node.current_ballot() {
        Ballot::NONE => phrase!("paxos.badge.none"),
        ballot => phrase!("paxos.badge.ballot", ballot),
    },
    votes: |node| {
        if node.role == Role::Candidate { node.promisers } else { NodeSet::EMPTY }
    },
    state: MultiPaxos::state,
    report: |node| {
        let Durable { acceptor, log, .. } = &node.durable;
        let accepted = acceptor.accepted_from(1).iter().map(|slot| slot.map(reported).into());
        vec![
            ("term", node.current_ballot().round.into()),
            ("promised", acceptor.promised().into()),
            ("accepted", Arg::List(accepted.collect())),
            ("log", log.terms()),
            ("commit", node.applied().into()),
            ("chosen", Arg::List(log.after(0).iter().map(|entry| entry.value.into()).collect())),
        ]
    },
    footprint: |node| {
        let durable = node.durable.acceptor.footprint() + node.durable.log.footprint();
        durable + size_of_val(&node.reported[..]) + node.leadership.footprint()
    },
    headline: |nodes| {
        let ballot = nodes.iter().map(MultiPaxos::current_ballot).max()?;
        (ballot != Ballot::NONE).then(|| phrase!("multi-paxos.headline", ballot))
    },
    boards: MultiPaxos::boards,
    carried: |_, message, board| message.carried(board),
    label: Message::label,
    contents: Message::contents,
    timer: |timer| match timer {
        Timer::Election => phrase!("multi-paxos.timer.Election"),
        Timer::Heartbeat => phrase!("multi-paxos.timer.Heartbeat"),
    },
    ..message_kinds! {
        Prepare: Message::Prepare(..) => Request;
        Promise: Message::Promise(_) => Grant;
        Accept: Message::Accept(_) => Data;
        Accepted: Message::Accepted(_) => Grant;
        Nack: Message::Nack(_) => Refusal;
        Chosen: Message::Chosen(_) => Announcement;
        Heartbeat: Message::Heartbeat(_) => Heartbeat;
        HeartbeatReply: Message::HeartbeatReply(_) => Heartbeat;
    }
};

impl MultiPaxos {
    /// What the acceptor holds in a slot, unless the node has been told of another command.
    fn slot_cell(&self, slot: u32) -> Cell {
        match (self.durable.acceptor.accepted(slot), self.durable.chosen(slot)) {
            (Some(it), None) => proposal_cell(it, self.is_chosen_early(slot)),
            (Some(it), Some(command)) if it.command == command => proposal_cell(it, true),
            (_, Some(command)) => {
                Cell { detail: phrase!("multi-paxos.told").into(), ..learned_cell(command) }
            }
            (None, None) => Cell::default(),
        }
    }

    fn state(&self) -> Fields {
        let mut fields: Fields = vec![
            ("paxos.field.promised", self.durable.acceptor.promised().into()),
            ("field.leader", self.leader.into()),
            ("multi-paxos.field.last_accepted", self.durable.acceptor.last_slot().into()),
            ("multi-paxos.field.applied", self.applied().into()),
        ];
        if self.role == Role::Candidate {
            fields.push(("paxos.field.supporters", self.promisers.into()));
        } else if self.role == Role::Leader {
            fields.push(("multi-paxos.field.next", self.next_slot().into()));
        }
        fields
    }

    fn boards(nodes: &[MultiPaxos], window: Window) -> Vec<Board> {
        let length = |node: &MultiPaxos| node.applied().max(node.durable.acceptor.last_slot());
        let lengths: Vec<u32> = nodes.iter().map(length).collect();
        let slot = |id: NodeId, slot| nodes[id.index()].slot_cell(slot);
        let shown = if window.is_narrow { 1 } else { 2 };
        let promise = |node: &MultiPaxos| {
            let cells = [ballot_cell(node.durable.acceptor.promised()), Cell::of(node.applied())];
            cells[..shown].to_vec()
        };
        let columns = ["paxos.field.promised", "multi-paxos.field.applied"];
        vec![
            Board::table(PROMISES, &columns[..shown], nodes.iter().map(promise)),
            Board::numbered(SLOTS, &lengths, window, &slot),
        ]
    }
}

fn batch_label(one: &'static str, many: &'static str, batch: &Batch) -> Phrase {
    let slots = batch.slots();
    match &batch.commands[..] {
        [command] => phrase!(one, slots, value = command.bare()),
        _ => phrase!(many, slots),
    }
}

impl Message {
    fn carried(&self, board: &Board) -> Vec<Cell> {
        let slots = |batch: &Batch, cell: &dyn Fn(_) -> Cell| {
            let commands = &batch.commands;
            board.run_of(batch.slots().first, commands.len(), &|place| cell(commands[place]))
        };
        match (self, board.name) {
            (&Message::Prepare(ballot, _), PROMISES) => vec![ballot_cell(ballot).at(1)],
            (&Message::Accept(Accept { ballot, ref batch, .. }), SLOTS) => {
                slots(batch, &|command| proposal_cell(Proposal { ballot, command }, false))
            }
            (Message::Chosen(batch), SLOTS) => slots(batch, &learned_cell),
            _ => Vec::new(),
        }
    }

    fn label(&self) -> Phrase {
        match *self {
            Message::Prepare(ballot, first) => {
                phrase!("multi-paxos.message.prepare", ballot, first)
            }
            Message::Promise(Promise { ballot, .. }) => phrase!("paxos.message.promise", ballot),
            Message::Accept(Accept { ref batch, .. }) => {
                batch_label("multi-paxos.message.accept", "multi-paxos.message.accept_many", batch)
            }
            Message::Accepted(Accepted { slots, .. }) => {
                phrase!("multi-paxos.message.accepted", slots)
            }
            Message::Nack(Nack { refused, promised }) => {
                phrase!("paxos.message.nack", refused, promised)
            }
            Message::Chosen(ref batch) => {
                batch_label("multi-paxos.message.chosen", "multi-paxos.message.chosen_many", batch)
            }
            Message::Heartbeat(it) => phrase!("multi-paxos.message.heartbeat", ballot = it.ballot),
            Message::HeartbeatReply(_) => phrase!("multi-paxos.message.heartbeat_reply"),
        }
    }

    fn contents(&self) -> Fields {
        let (ballot, label, value): (_, _, Arg) = match *self {
            Message::Prepare(ballot, first) => (ballot, "multi-paxos.field.first", first.into()),
            Message::Promise(Promise { ballot, ref accepted }) => {
                (ballot, "multi-paxos.field.reported", accepted.iter().flatten().count().into())
            }
            Message::Accept(Accept { ballot, commit, .. })
            | Message::Heartbeat(Heartbeat { ballot, commit, .. }) => {
                (ballot, "multi-paxos.field.applied", commit.into())
            }
            Message::Accepted(Accepted { ballot, slots }) => {
                (ballot, "multi-paxos.field.slots", slots.into())
            }
            Message::Nack(it) => (it.refused, "paxos.field.promised", it.promised.into()),
            Message::HeartbeatReply(it) => (it.ballot, "multi-paxos.field.lacks", it.lacks.into()),
            Message::Chosen(ref batch) => {
                return vec![("multi-paxos.field.slots", batch.slots().into())];
            }
        };
        vec![("paxos.field.ballot", ballot.into()), (label, value)]
    }
}
