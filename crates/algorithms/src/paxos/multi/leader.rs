//! Phase 2, which a leader runs for each command, and its repairs and reads.

use super::MultiPaxos;
use super::messages::{
    Accept, Accepted, Batch, Heartbeat, HeartbeatReply, Message, Note, Slots, Timer,
};
use crate::minority::note_minority;
use crate::reads::Reads;
use hustings_protocol::{Answer, Command, Effects, NodeId, NodeSet, RequestId, Role};
use std::collections::VecDeque;

/// A slot that is proposed and not yet applied. It may be chosen, and wait for an earlier one.
#[derive(Clone, Copy, Hash)]
pub struct OpenSlot {
    command: Command,
    acceptors: NodeSet,
    /// The tick from which an answer is overdue.
    due: u64,
}

#[derive(Clone, Copy, Default, Hash)]
struct Peer {
    /// No slot before this one needs its vote any more.
    needed_from: u32,
    /// A repair is on its way until this tick.
    repairing_until: u64,
}

#[derive(Clone, Default, Hash)]
pub struct Leadership {
    /// The slots that follow the log.
    pub open: VecDeque<OpenSlot>,
    /// The last slot taken over from earlier leaders.
    inherited: u32,
    peers: Vec<Peer>,
    /// How often the heartbeat timer has run out, which is the leader's measure of time.
    ticks: u64,
    reads: Reads,
}

impl Leadership {
    pub fn footprint(&self) -> usize {
        self.open.len() * size_of::<OpenSlot>() + size_of_val(&self.peers[..])
    }
}

impl MultiPaxos {
    pub(super) fn start_leading(&mut self, ctx: &mut impl Effects<Self>, inherited: Vec<Command>) {
        let is_idle = inherited.is_empty();
        self.take_office(ctx, inherited);
        if is_idle {
            self.send_heartbeats(ctx);
        }
        ctx.set_timer(Timer::Heartbeat, self.config.heartbeat);
    }

    /// Proposes again whatever it has inherited.
    pub(super) fn take_office(&mut self, ctx: &mut impl Effects<Self>, inherited: Vec<Command>) {
        self.leadership = Leadership {
            inherited: self.applied() + inherited.len() as u32,
            peers: vec![Peer::default(); self.config.size],
            reads: Reads::new(self.config.size),
            ..Leadership::default()
        };
        if !inherited.is_empty() {
            self.open_slots(ctx, Batch::new(self.applied() + 1, inherited));
        }
    }

    /// The open slots' clients get no answer: the next leader may or may not finish their writes.
    pub(super) fn stop_leading(&mut self, ctx: &mut impl Effects<Self>) {
        ctx.cancel_timer(Timer::Heartbeat);
        std::mem::take(&mut self.leadership).reads.refuse_all(ctx);
    }

    pub(super) fn propose(&mut self, ctx: &mut impl Effects<Self>, value: RequestId) {
        let (slot, ballot) = (self.next_slot(), self.ballot);
        let command = Command { origin: ballot.round, value: Some(value) };
        ctx.note(Note::Proposes { command, slot, ballot });
        self.open_slots(ctx, Batch::new(slot, [command]));
    }

    pub(super) fn next_slot(&self) -> u32 {
        self.applied() + self.leadership.open.len() as u32 + 1
    }

    /// Phase 2a.
    fn open_slots(&mut self, ctx: &mut impl Effects<Self>, batch: Batch) {
        let due = self.leadership.ticks + self.config.retry_ticks;
        let open = |&command| OpenSlot { command, acceptors: NodeSet::EMPTY, due };
        self.leadership.open.extend(batch.commands.iter().map(open));
        ctx.broadcast(ctx.peers().with(self.id), self.accept_message(batch));
    }

    fn accept_message(&self, batch: Batch) -> Message {
        Message::Accept(Accept { ballot: self.ballot, commit: self.applied(), batch })
    }

    /// Whether the leader has seen a quorum accept a slot that it has not applied.
    pub(super) fn is_chosen_early(&self, slot: u32) -> bool {
        self.open_slot(slot).is_some_and(|open| self.config.quorum.is_met_by(open.acceptors))
    }

    fn open_slot(&self, slot: u32) -> Option<&OpenSlot> {
        self.leadership.open.get(slot.checked_sub(self.applied() + 1)? as usize)
    }

    pub(super) fn on_accepted(&mut self, ctx: &mut impl Effects<Self>, from: NodeId, it: Accepted) {
        let (acceptor, Accepted { ballot, slots }) = (from, it);
        if (self.role, self.ballot) != (Role::Leader, ballot) {
            return ctx.note(Note::IgnoresLateReply { acceptor, ballot });
        }
        let (open, quorum) = (self.applied() + 1, self.config.quorum);
        let (mut chosen, mut short, mut is_repeat) = (None::<(Slots, NodeSet)>, None, false);
        for slot in slots.first.max(open)..=slots.last {
            let acceptors = &mut self.leadership.open[(slot - open) as usize].acceptors;
            if quorum.is_met_by(*acceptors) {
                continue;
            }
            let before = std::mem::replace(acceptors, acceptors.with(acceptor));
            if before == *acceptors {
                is_repeat = true;
            } else if !quorum.is_met_by(*acceptors) {
                let (count, needed) = (acceptors.len(), quorum.size());
                short.get_or_insert(match acceptor == self.id {
                    true => Note::CountsOwnAcceptance { slot, count, needed },
                    false => Note::CountsAcceptance { acceptor, slot, count, needed },
                });
            } else {
                // A sentence names only the first unbroken run of slots.
                let (run, _) =
                    chosen.get_or_insert((Slots { first: slot, last: slot }, *acceptors));
                run.last += u32::from(run.last + 1 == slot);
            }
        }
        match chosen {
            Some((slots, _)) if slots.first == open => self.apply(ctx),
            Some((slots, _)) => ctx.note(Note::Holds { slots, open }),
            None if is_repeat => ctx.note(short.unwrap_or(Note::HasCounted { acceptor, ballot })),
            None => ctx.note(short.unwrap_or(Note::HasEnough { acceptor, slots })),
        }
        if let Some((_, acceptors)) = chosen {
            note_minority(ctx, quorum, acceptors);
        }
    }

    /// Slots are chosen in any order, but applied in order.
    fn apply(&mut self, ctx: &mut impl Effects<Self>) {
        let (first, quorum) = (self.applied() + 1, self.config.quorum);
        let open = &mut self.leadership.open;
        let count = open.iter().take_while(|slot| quorum.is_met_by(slot.acceptors)).count();
        let slots = Slots { first, last: first + count as u32 - 1 };
        ctx.note(Note::Applies { slots, size: self.config.size, needed: quorum.size() });
        for (index, OpenSlot { command, .. }) in (first..).zip(open.drain(..count)) {
            self.durable.apply(ctx, command);
            if let Some(value) = command.value.filter(|_| index > self.leadership.inherited) {
                ctx.note(Note::Acknowledges { command });
                ctx.answer(value, Answer::Written { index });
            }
        }
        self.answer_reads(ctx);
    }

    pub(super) fn on_tick(&mut self, ctx: &mut impl Effects<Self>) {
        self.leadership.ticks += 1;
        self.send_heartbeats(ctx);
        ctx.set_timer(Timer::Heartbeat, self.config.heartbeat);
    }

    fn send_heartbeats(&self, ctx: &mut impl Effects<Self>) {
        let (ballot, commit, reads) = (self.ballot, self.applied(), self.leadership.reads.count);
        ctx.broadcast(ctx.peers(), Message::Heartbeat(Heartbeat { ballot, commit, reads }));
    }

    /// Repairs go only to a node that has just answered, so a dead one costs nothing but heartbeats.
    pub(super) fn on_heartbeat_reply(
        &mut self,
        ctx: &mut impl Effects<Self>,
        follower: NodeId,
        reply: HeartbeatReply,
    ) {
        if (self.role, self.ballot) != (Role::Leader, reply.ballot) {
            return;
        }
        self.leadership.reads.record_echo(follower, reply.reads);
        if self.leadership.ticks >= self.leadership.peers[follower.index()].repairing_until {
            self.repair(ctx, follower, reply.lacks);
        }
        self.answer_reads(ctx);
    }

    fn repair(&mut self, ctx: &mut impl Effects<Self>, follower: NodeId, lacks: Option<u32>) {
        let overdue = self.overdue(follower);
        if lacks.is_some() || overdue.is_some() {
            self.leadership.peers[follower.index()].repairing_until =
                self.leadership.ticks + self.config.retry_ticks;
        }
        if let Some(first) = lacks {
            let commands = (first..).map_while(|slot| self.durable.chosen(slot));
            let batch = Batch::new(first, commands.collect::<Vec<_>>());
            ctx.charge(batch.commands.len());
            ctx.note(Note::SendsChosen { follower, slots: batch.slots() });
            ctx.send(follower, Message::Chosen(batch));
        }
        if let Some(batch) = overdue {
            ctx.charge(batch.commands.len());
            ctx.note(Note::Repeats { acceptor: follower, slots: batch.slots() });
            ctx.send(follower, self.accept_message(batch));
        }
    }

    /// The open slots whose answers are overdue, from the first that still needs an acceptor's vote.
    fn overdue(&mut self, acceptor: NodeId) -> Option<Batch> {
        let mut first = self.leadership.peers[acceptor.index()].needed_from.max(self.applied() + 1);
        while self.is_chosen_early(first)
            || self.open_slot(first).is_some_and(|slot| slot.acceptors.contains(acceptor))
        {
            first += 1;
        }
        self.leadership.peers[acceptor.index()].needed_from = first;
        let late = (first..)
            .map_while(|slot| self.open_slot(slot))
            .take_while(|slot| self.leadership.ticks >= slot.due);
        let commands: Vec<Command> = late.map(|slot| slot.command).collect();
        (!commands.is_empty()).then(|| Batch::new(first, commands))
    }

    pub(super) fn start_read(&mut self, ctx: &mut impl Effects<Self>, read: RequestId) {
        self.leadership.reads.push(self.id, read);
        ctx.note(Note::ConfirmsRead);
        self.send_heartbeats(ctx);
        self.answer_reads(ctx);
    }

    /// A read waits until the inherited slots are applied, and a quorum has stood by the ballot since it came.
    fn answer_reads(&mut self, ctx: &mut impl Effects<Self>) {
        let (applied, quorum) = (self.applied(), self.config.quorum);
        while let Some((read, confirmers)) = self.leadership.reads.oldest(quorum) {
            if applied < self.leadership.inherited || !quorum.is_met_by(confirmers) {
                return;
            }
            let (value, index) = self.durable.log.latest_write(applied);
            ctx.charge((applied - index) as usize);
            ctx.note(Note::AnswersRead { value });
            note_minority(ctx, quorum, confirmers);
            ctx.answer(read, Answer::Value { value, index });
            self.leadership.reads.waiting.pop_front();
        }
    }
}
