//! Single-decree Paxos (§2 of the paper). This file holds the acceptor's and the learner's parts.

mod display;
mod messages;
mod proposer;
mod settings;

pub use settings::{nodes, spec};

use super::acceptor::{Acceptor, note_broken_rule, should_refuse};
use hustings_protocol::{
    Answer, Ballot, Command, Display, Effects, NodeId, Observation, Proposal, Protocol, Request,
    RequestId, Role, Status,
};
use messages::{Message, Note, Promise, Timer};
use proposer::{Phase, Proposer};
use settings::Config;
use std::sync::Arc;

/// There is one decree, and so one slot.
const SLOT: u32 = 1;

#[derive(Clone, Default, Hash)]
pub struct Durable {
    /// The highest round that the proposer has used or been refused for.
    round: u32,
    acceptor: Acceptor,
    learned: Option<Command>,
}

#[derive(Clone, Hash)]
pub struct Paxos {
    id: NodeId,
    config: Arc<Config>,
    durable: Durable,
    proposer: Proposer,
}

impl Paxos {
    fn on_prepare(&mut self, ctx: &mut impl Effects<Self>, proposer: NodeId, ballot: Ballot) {
        let broken = match self.durable.acceptor.prepare(self.config.rules, ballot) {
            Ok(broken) => broken,
            Err(nack) => {
                ctx.note(Note::RefusesPrepare { ballot, promised: nack.promised });
                return ctx.send(proposer, Message::Nack(nack));
            }
        };
        let accepted = self.accepted();
        ctx.note(match accepted {
            _ if should_refuse(&broken) => Note::PromisesLower { ballot },
            Some(accepted) => Note::PromisesAndReports { ballot, accepted },
            None => Note::Promises { ballot },
        });
        note_broken_rule(ctx, broken);
        ctx.send_after_disk(proposer, true, Message::Promise(Promise { ballot, accepted }));
        self.abandon_below(ctx, self.durable.acceptor.promised());
    }

    fn on_accept(&mut self, ctx: &mut impl Effects<Self>, proposer: NodeId, proposal: Proposal) {
        let Proposal { ballot, command } = proposal;
        let acceptor = &mut self.durable.acceptor;
        let broken = match acceptor.accept(ctx, self.config.rules, ballot, SLOT, &[command]) {
            Ok(broken) => broken,
            Err(nack) => {
                ctx.note(Note::RefusesAccept { proposal, promised: nack.promised });
                return ctx.send(proposer, Message::Nack(nack));
            }
        };
        ctx.note(if should_refuse(&broken) {
            Note::AcceptsLower { proposal }
        } else {
            Note::Accepts { proposal }
        });
        note_broken_rule(ctx, broken);
        ctx.send_after_disk(proposer, true, Message::Accepted(proposal));
        self.abandon_below(ctx, self.durable.acceptor.promised());
    }

    fn on_chosen(&mut self, ctx: &mut impl Effects<Self>, from: NodeId, proposal: Proposal) {
        ctx.note(match self.durable.learned {
            Some(command) => Note::KnowsAlready { from, command },
            None => Note::Learns { from, command: proposal.command },
        });
        self.learn(ctx, proposal.command);
        ctx.send_after_disk(from, true, Message::Learned);
        self.on_outcome(ctx, proposal);
        self.on_learned(ctx, from);
    }

    fn learn(&mut self, ctx: &mut impl Effects<Self>, command: Command) {
        if self.durable.learned.is_none() {
            self.durable.learned = Some(command);
            ctx.observe(Observation::Learned(SLOT, command));
        }
    }

    fn accepted(&self) -> Option<Proposal> {
        self.durable.acceptor.accepted(SLOT)
    }
}

impl Protocol for Paxos {
    type Message = Message;
    type Timer = Timer;

    const DISPLAY: Display<Self> = display::DISPLAY;

    fn recover(&mut self, crashed: Self) {
        self.durable = crashed.durable;
        self.durable.acceptor.crash(self.config.rules);
    }

    /// A proposer leads from its quorum of promises until it hears of a higher ballot. An acceptor
    /// follows the proposer that has its promise.
    fn status(&self) -> Status {
        let (promised, term) = (self.durable.acceptor.promised(), self.proposer.ballot.round);
        match self.proposer.phase {
            Phase::Preparing => Status { role: Role::Candidate, leader: None, term },
            Phase::Ready | Phase::Accepting(_) | Phase::Won => {
                Status { role: Role::Leader, leader: Some(self.id), term }
            }
            Phase::Idle | Phase::BackingOff => {
                let takes_part = (self.config.acceptors | self.config.proposers).contains(self.id);
                let followed = (promised != Ballot::NONE).then_some(promised.node);
                Status {
                    role: if takes_part { Role::Follower } else { Role::Observer },
                    leader: followed.filter(|&node| node != self.id),
                    term: promised.round,
                }
            }
        }
    }

    fn on_start(&mut self, ctx: &mut impl Effects<Self>) {
        if self.durable.acceptor.take_unannounced() {
            self.config.start.announce(ctx, self.id);
        }
        note_broken_rule(ctx, self.durable.acceptor.lost_promise());
    }

    fn on_message(&mut self, ctx: &mut impl Effects<Self>, from: NodeId, message: Message) {
        match message {
            Message::Prepare(ballot) => self.on_prepare(ctx, from, ballot),
            Message::Promise(promise) => self.on_promise(ctx, from, promise),
            Message::Accept(proposal) => self.on_accept(ctx, from, proposal),
            Message::Accepted(proposal) => self.on_accepted(ctx, from, proposal),
            Message::Nack(nack) => self.on_nack(ctx, from, nack),
            Message::Chosen(it) | Message::Reminder(it) => self.on_chosen(ctx, from, it),
            Message::Learned => self.on_learned(ctx, from),
        }
    }

    fn on_timer(&mut self, ctx: &mut impl Effects<Self>, timer: Timer) {
        match timer {
            Timer::Backoff => self.prepare(ctx),
            Timer::Retry => self.repeat(ctx),
        }
    }

    fn on_suspicion(&mut self, ctx: &mut impl Effects<Self>) {
        if self.config.proposers.contains(self.id) {
            self.prepare(ctx);
        } else {
            ctx.note(Note::CannotPropose);
        }
    }

    fn may_acknowledge(&self, write: RequestId) -> bool {
        self.proposer.clients.contains(&Request::Write(write))
    }

    fn on_request(&mut self, ctx: &mut impl Effects<Self>, request: Request) {
        if let (Request::Read(read), Some(command)) = (request, self.durable.learned) {
            ctx.note(Note::Answers { command });
            ctx.answer(read, Answer::Value { value: command.value, index: SLOT });
        } else if self.config.proposers.contains(self.id) {
            self.serve(ctx, request);
        } else {
            let proposer = self.config.proposers.iter().next();
            ctx.note(Note::Redirects { proposer });
            ctx.answer(request.id(), Answer::Refused { leader: proposer });
        }
    }

    fn try_clone(&self) -> Option<Self> {
        Some(self.clone())
    }
}
