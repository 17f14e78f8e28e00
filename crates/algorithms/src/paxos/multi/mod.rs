//! Multi-Paxos (§3 of the paper): one instance of Paxos for each slot of a log, under one promise.
//!
//! Every node is proposer, acceptor and learner. `election` holds phase 1, `leader` phase 2, and
//! `follower` the acceptor's and the learner's parts.

mod display;
mod election;
mod follower;
mod leader;
mod messages;
mod settings;
mod start;

pub use settings::{nodes, spec};

use super::acceptor::{Acceptor, note_broken_rule};
use hustings_protocol::{
    Answer, Ballot, Command, Display, Effects, Log, NodeId, NodeSet, Observation, Observer,
    Proposal, Protocol, Request, RequestId, Role, Status,
};
use leader::Leadership;
use messages::{Message, Note, Timer};
use settings::Config;
use std::rc::Rc;

#[derive(Clone, Default, Hash)]
pub struct Durable {
    /// The highest round that the node has used or been refused for.
    round: u32,
    acceptor: Acceptor,
    /// The chosen commands that it has applied, which leave no gap.
    log: Log,
}

#[derive(Clone, Hash)]
pub struct MultiPaxos {
    id: NodeId,
    config: Rc<Config>,
    durable: Durable,
    role: Role,
    leader: Option<NodeId>,
    /// A candidate's or leader's own ballot.
    ballot: Ballot,
    /// Who has promised it, and the highest proposal that they report for each slot after the log.
    promisers: NodeSet,
    reported: Vec<Option<Proposal>>,
    /// Meaningful only while the node leads.
    leadership: Leadership,
}

impl Durable {
    /// Applies the command that is chosen for the next slot.
    fn apply(&mut self, observer: &mut impl Observer, command: Command) {
        let slot = self.log.last_index() + 1;
        observer.observe(Observation::Learned(slot, command));
        self.log.push(observer, command.origin, command.value);
        observer.observe(Observation::Committed(slot));
    }

    /// The command that it has applied in a slot.
    fn chosen(&self, slot: u32) -> Option<Command> {
        self.log.get(slot).map(|entry| Command { origin: entry.term, value: entry.value })
    }
}

impl MultiPaxos {
    fn new(id: NodeId, config: Rc<Config>) -> MultiPaxos {
        let durable = start::durable(&config.start, id);
        let (leader, ballot, promisers, reported, leadership) = Default::default();
        let role = Role::Follower;
        MultiPaxos { id, config, durable, role, leader, ballot, promisers, reported, leadership }
    }

    /// The last slot that it has applied.
    fn applied(&self) -> u32 {
        self.durable.log.last_index()
    }

    /// The ballot under which it acts.
    fn current_ballot(&self) -> Ballot {
        if self.role == Role::Follower { self.durable.acceptor.promised() } else { self.ballot }
    }

    fn restart_election_timer(&self, ctx: &mut impl Effects<Self>) {
        ctx.set_timer(Timer::Election, self.config.election_timeout);
    }
}

impl Protocol for MultiPaxos {
    type Message = Message;
    type Timer = Timer;

    const DISPLAY: Display<Self> = display::DISPLAY;

    fn recover(&mut self, crashed: Self) {
        self.durable = crashed.durable;
        self.durable.acceptor.crash(self.config.rules);
    }

    fn status(&self) -> Status {
        Status { role: self.role, leader: self.leader, term: self.current_ballot().round }
    }

    fn on_start(&mut self, ctx: &mut impl Effects<Self>) {
        self.on_restart(ctx);
        self.resume(ctx);
    }

    fn on_restart(&mut self, ctx: &mut impl Effects<Self>) {
        self.announce(ctx);
        note_broken_rule(ctx, self.durable.acceptor.lost_promise());
        self.restart_election_timer(ctx);
    }

    fn on_message(&mut self, ctx: &mut impl Effects<Self>, from: NodeId, message: Message) {
        match message {
            Message::Prepare(ballot, first) => self.on_prepare(ctx, ballot, first),
            Message::Promise(promise) => self.on_promise(ctx, from, promise),
            Message::Accept(accept) => self.on_accept(ctx, accept),
            Message::Accepted(accepted) => self.on_accepted(ctx, from, accepted),
            Message::Nack(nack) => self.on_nack(ctx, from, nack),
            Message::Chosen(batch) => self.on_chosen(ctx, from, &batch),
            Message::Heartbeat(heartbeat) => self.on_heartbeat(ctx, heartbeat),
            Message::HeartbeatReply(reply) => self.on_heartbeat_reply(ctx, from, reply),
        }
    }

    fn on_timer(&mut self, ctx: &mut impl Effects<Self>, timer: Timer) {
        match timer {
            Timer::Election => {
                ctx.note(Note::TimesOut);
                self.prepare(ctx);
            }
            Timer::Heartbeat => self.on_tick(ctx),
        }
    }

    fn on_suspicion(&mut self, ctx: &mut impl Effects<Self>) {
        self.prepare(ctx);
    }

    fn may_acknowledge(&self, _write: RequestId) -> bool {
        self.role == Role::Leader
    }

    fn on_request(&mut self, ctx: &mut impl Effects<Self>, request: Request) {
        match (request, self.role) {
            (Request::Write(value), Role::Leader) => self.propose(ctx, value),
            (Request::Read(read), Role::Leader) => self.start_read(ctx, read),
            _ => {
                let leader = self.leader;
                ctx.note(leader.map_or(Note::KnowsNoLeader, |leader| Note::Redirects { leader }));
                ctx.answer(request.id(), Answer::Refused { leader });
            }
        }
    }

    fn try_clone(&self) -> Option<Self> {
        Some(self.clone())
    }
}
