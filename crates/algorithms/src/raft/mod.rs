//! Raft, in the order and the words of Figure 2 of Ongaro and Ousterhout's paper.
//!
//! This file holds the figure's State, `rpc` its AppendEntries and RequestVote, and `rules` and `leader`
//! its Rules for Servers. PreVote, stickiness, CheckQuorum and reads are in `extensions`. The dissertation's
//! chapters on `members`, `transfer` and `snapshots` each have a file. `notes` picks the sentences.
//! `start` reads a scenario's starting state, and `reachable` judges it.

mod boards;
mod display;
mod extensions;
mod leader;
mod members;
mod notes;
mod reachable;
mod rpc;
mod rules;
mod settings;
mod snapshots;
mod start;
mod transfer;

pub use reachable::why_unreachable;
pub(crate) use settings::{ELECTION_TIMEOUT, HEARTBEAT, waits};
pub use settings::{nodes, spec};

use crate::reads::Reads;
use hustings_protocol::{
    Answer, Configuration, Display, Effects, Log, NodeId, NodeSet, Operation, Protocol, Request,
    RequestId, Role, Status, Unhashed,
};
use members::Members;
use notes::Note;
use rpc::{AppendEntries, AppendEntriesReply, RequestVote, RequestVoteReply};
use settings::Config;
use snapshots::InstallSnapshot;
use std::sync::Arc;

/// Persistent state on all servers.
#[derive(Clone, Hash)]
pub struct Durable {
    current_term: u32,
    voted_for: Option<NodeId>,
    log: Log,
    /// As in etcd, where changes apply on commit: the index of the configuration that it has applied.
    applied_members: u32,
    /// A vote of this term that a crash lost, as `persist-vote` is off. Only sentences read it.
    lost_vote: Unhashed<Option<NodeId>>,
}

/// Volatile state on leaders, made anew after each election. It covers the leader's own log too.
#[derive(Clone, Default, Hash)]
struct Leadership {
    /// It moves on as entries are sent, so that each is sent once.
    next_index: Vec<u32>,
    match_index: Vec<u32>,
    /// The followers that have refused. Their `next_index` is a guess, and stays put until it is answered.
    probing: NodeSet,
    /// For CheckQuorum: who has answered since the last check.
    heard: NodeSet,
    reads: Reads,
    /// The server to which it is transferring its leadership.
    successor: Option<NodeId>,
}

#[derive(Clone, Hash)]
pub struct Raft {
    id: NodeId,
    config: Arc<Config>,
    durable: Durable,
    /// An entry is applied as it commits, so this is `lastApplied` too.
    commit_index: u32,
    members: Members,
    leadership: Leadership,
    role: Role,
    leader: Option<NodeId>,
    /// A candidate's or pre-candidate's tally.
    grants: NodeSet,
    refusals: NodeSet,
    /// For stickiness: the leader was heard less than the shortest election timeout ago.
    is_sticky: bool,
}

#[derive(Clone, Debug, Hash)]
pub enum Message {
    AppendEntries(AppendEntries),
    AppendEntriesReply(AppendEntriesReply),
    RequestVote(RequestVote),
    RequestVoteReply(RequestVoteReply),
    /// Asks about the sender's next term, which nobody enters yet.
    PreVote(RequestVote),
    /// A grant echoes the term asked about; a refusal carries the voter's own.
    PreVoteReply(RequestVoteReply),
    InstallSnapshot(Box<InstallSnapshot>),
    InstallSnapshotReply(AppendEntriesReply),
    /// Tells a leader's successor to stand at once.
    TimeoutNow {
        term: u32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Timer {
    Election,
    Transfer,
    Heartbeat,
    QuorumCheck,
    Sticky,
}

impl Raft {
    fn new(id: NodeId, config: Arc<Config>) -> Raft {
        let members = config.initial_members[id.index()].clone();
        Raft {
            id,
            durable: config.initial[id.index()].0.clone(),
            config,
            commit_index: 0,
            leadership: Leadership::default(),
            role: members.passive_role,
            members,
            leader: None,
            grants: NodeSet::EMPTY,
            refusals: NodeSet::EMPTY,
            is_sticky: false,
        }
    }

    /// Says why the node takes no new entry, if so.
    fn refuses_entries(&self, ctx: &mut impl Effects<Self>) -> bool {
        match (self.role, self.leadership.successor) {
            (Role::Leader, None) => return false,
            (Role::Leader, Some(to)) => ctx.note(Note::RefusesDuringTransfer { to }),
            _ => ctx.note(self.explain_redirect()),
        }
        true
    }
}

impl Protocol for Raft {
    type Message = Message;
    type Timer = Timer;

    const DISPLAY: Display<Self> = display::DISPLAY;

    fn recover(&mut self, crashed: Raft) {
        self.durable = crashed.durable;
        if !self.config.rules.persist_vote {
            self.durable.lost_vote.0 = self.durable.voted_for.take().or(self.durable.lost_vote.0);
        }
        self.commit_index = self.durable.log.snapshot_index().max(self.durable.applied_members);
        self.members = self.current_members();
        self.role = self.members.passive_role;
    }

    fn status(&self) -> Status {
        Status { role: self.role, leader: self.leader, term: self.durable.current_term }
    }

    fn on_start(&mut self, ctx: &mut impl Effects<Self>) {
        self.on_restart(ctx);
        self.resume(ctx);
    }

    fn on_restart(&mut self, ctx: &mut impl Effects<Self>) {
        self.durable.log.announce(ctx);
        if self.commit_index > 0 {
            self.set_commit_index(ctx, self.commit_index);
        }
        if self.members.index > 0 {
            ctx.announce_members(self.members.configuration);
        }
        if let Some(candidate) = self.durable.lost_vote.0 {
            ctx.note(Note::HasLostVote { candidate, term: self.durable.current_term });
        }
        self.reset_election_timer(ctx);
    }

    /// A node's reply to itself says that its disk has its own entry or vote.
    fn on_message(&mut self, ctx: &mut impl Effects<Self>, from: NodeId, message: Message) {
        match message {
            Message::AppendEntries(args) => self.on_append_entries(ctx, args),
            Message::AppendEntriesReply(reply) if from == self.id => self.on_own_entry(ctx, reply),
            Message::AppendEntriesReply(reply) | Message::InstallSnapshotReply(reply) => {
                self.on_append_reply(ctx, from, reply)
            }
            Message::RequestVote(args) | Message::PreVote(args) if self.ignores_candidate(args) => {
                ctx.note(self.explain_stickiness(args.candidate_id))
            }
            Message::RequestVote(args) => self.on_request_vote(ctx, args),
            Message::RequestVoteReply(reply) if from == self.id => {
                self.on_own_vote(ctx, reply.term)
            }
            Message::RequestVoteReply(reply) => self.on_vote_reply(ctx, from, reply),
            Message::PreVote(args) => self.on_pre_vote(ctx, args),
            Message::PreVoteReply(reply) => self.on_pre_vote_reply(ctx, from, reply),
            Message::InstallSnapshot(args) => self.on_install_snapshot(ctx, &args),
            Message::TimeoutNow { term } => self.on_timeout_now(ctx, from, term),
        }
    }

    fn on_timer(&mut self, ctx: &mut impl Effects<Self>, timer: Timer) {
        match timer {
            Timer::Election => {
                ctx.note(Note::TimesOut);
                self.on_election_timeout(ctx);
            }
            Timer::Transfer => self.on_transfer_timeout(ctx),
            Timer::Heartbeat => self.send_heartbeats(ctx),
            Timer::QuorumCheck => self.check_quorum(ctx),
            Timer::Sticky => self.is_sticky = false,
        }
    }

    fn on_suspicion(&mut self, ctx: &mut impl Effects<Self>) {
        self.on_election_timeout(ctx);
    }

    fn may_acknowledge(&self, _write: RequestId) -> bool {
        self.role == Role::Leader
    }

    fn on_request(&mut self, ctx: &mut impl Effects<Self>, request: Request) {
        match request {
            Request::Read(read) if self.role == Role::Leader => self.start_read(ctx, read),
            _ if self.refuses_entries(ctx) => {
                let leader = self.leader.filter(|&leader| leader != self.id);
                ctx.answer(request.id(), Answer::Refused { leader });
            }
            _ => self.append(ctx, Some(request.id())),
        }
    }

    fn on_operation(&mut self, ctx: &mut impl Effects<Self>, operation: Operation) {
        match operation {
            Operation::Resign => unreachable!("it is not among Raft's operations"),
            Operation::Snapshot => self.compact(ctx),
            Operation::Transfer(to) if self.role == Role::Leader => self.transfer(ctx, to),
            Operation::Transfer(_) => ctx.note(self.explain_redirect()),
            Operation::Reconfigure { voters, learners } => {
                if !self.refuses_entries(ctx) {
                    self.reconfigure(ctx, Configuration::new(voters, learners));
                }
            }
        }
    }

    fn is_hidden(timer: &Timer) -> bool {
        *timer == Timer::Sticky
    }

    fn try_clone(&self) -> Option<Self> {
        Some(self.clone())
    }
}
