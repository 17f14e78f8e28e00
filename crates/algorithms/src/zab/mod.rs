//! ZAB as ZooKeeper runs it: Fast Leader Election, then discovery, synchronisation and broadcast.
//!
//! This file holds the state. `election` finds a leader; `leader` and `learner` are the two sides of
//! starting an epoch and of giving it up; `sync` brings a learner's log into line; `broadcast` serves clients.
//! `start` reads a scenario's starting state, and `reachable` judges it.

mod boards;
mod broadcast;
mod display;
mod election;
mod leader;
mod learner;
mod messages;
mod notes;
mod reachable;
mod settings;
mod start;
mod sync;
mod vote;
mod zxid;

pub use settings::{nodes, spec};

use crate::minority::is_minority;
use election::Election;
use hustings_protocol::{
    Display, Effects, Log, NodeId, NodeSet, Observation, Protocol, Request, RequestId, Role, Status,
};
use leader::Leadership;
use learner::Socket;
use messages::{Message, Timer};
use notes::Note;
use settings::Config;
use std::collections::VecDeque;
use std::rc::Rc;
use vote::Vote;
use zxid::Zxid;

#[derive(Clone, Default, Hash)]
pub struct Durable {
    /// The latest epoch that the server has promised to join.
    accepted_epoch: u32,
    /// The latest epoch whose leader's history it has taken.
    current_epoch: u32,
    log: Log,
    /// The zxid of its latest snapshot.
    snapshot: Zxid,
}

/// How far a server has come with its leader, or as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Phase {
    Election,
    /// FOLLOWERINFO is under way.
    Connection,
    /// LEADERINFO and ACKEPOCH are.
    Discovery,
    Synchronisation,
    Broadcast,
}

#[derive(Clone, Hash)]
pub struct Zab {
    id: NodeId,
    config: Rc<Config>,
    durable: Durable,
    role: Role,
    phase: Phase,
    commit: u32,
    /// Its last zxid is at least this, which may be an epoch's marker: `epoch:0`, with no entry.
    least_zxid: Zxid,
    /// The entries after this are in memory, and can go into a DIFF.
    window_after: Zxid,
    /// The peers to which it believes that a connection is open.
    connections: NodeSet,
    election: Election,
    /// Meaningful only while the server follows or observes.
    socket: Socket,
    /// Meaningful only while it leads.
    leadership: Leadership,
    /// The writes of its own clients that have yet to commit, oldest first.
    clients: VecDeque<RequestId>,
}

impl Zab {
    fn load(id: NodeId, config: Rc<Config>, durable: Durable) -> Zab {
        let zxid = Zxid::last(&durable.log).max(durable.snapshot);
        Zab {
            id,
            election: Election::new(Vote { epoch: durable.current_epoch, zxid, leader: id }),
            least_zxid: durable.snapshot,
            window_after: durable.snapshot,
            connections: NodeSet::EMPTY,
            config,
            durable,
            role: Role::Looking,
            phase: Phase::Election,
            commit: 0,
            socket: Socket::default(),
            leadership: Leadership::default(),
            clients: VecDeque::new(),
        }
    }

    fn set_commit(&mut self, ctx: &mut impl Effects<Self>, index: u32) {
        self.commit = index;
        ctx.observe(Observation::Committed(index));
    }

    fn is_voter(&self) -> bool {
        self.config.voters.contains(self.id)
    }

    /// The server that the last election chose, unless another has begun.
    fn leader(&self) -> Option<NodeId> {
        (self.role != Role::Looking).then_some(self.election.vote.leader)
    }

    /// The zxid that the server votes with and reports. It counts entries that are not committed.
    fn last_zxid(&self) -> Zxid {
        Zxid::last(&self.durable.log).max(self.least_zxid)
    }

    /// Says so if the voters on which a decision rested are no majority.
    fn note_minority(&self, ctx: &mut impl Effects<Self>, voters: NodeSet) {
        if is_minority(self.config.quorum, voters) {
            ctx.note(Note::AcceptsMinority { count: voters.len(), size: self.config.voters.len() });
        }
    }

    /// Closes the server's sockets, drops its clients and starts an election.
    fn shut_down(&mut self, ctx: &mut impl Effects<Self>) {
        match self.role {
            Role::Leader => self.close_learners(ctx),
            _ => self.close_socket(ctx),
        }
        // Their writes may yet commit, so no answer would be true.
        if !self.clients.is_empty() {
            ctx.note(Note::DropsClients { count: self.clients.len() });
            self.clients.clear();
        }
        self.look_for_leader(ctx);
    }
}

impl Protocol for Zab {
    type Message = Message;
    type Timer = Timer;

    const DISPLAY: Display<Self> = display::DISPLAY;

    fn recover(&mut self, crashed: Zab) {
        *self = Zab::load(self.id, crashed.config, crashed.durable);
    }

    /// Several servers can be LEADING at once. Only a quorum's acknowledgement of NEWLEADER wins an epoch.
    fn has_won(&self) -> bool {
        self.role == Role::Leader && self.phase == Phase::Broadcast
    }

    fn status(&self) -> Status {
        Status { role: self.role, leader: self.leader(), term: self.durable.current_epoch }
    }

    fn on_start(&mut self, ctx: &mut impl Effects<Self>) {
        self.durable.log.announce(ctx);
        self.resume(ctx);
    }

    fn on_restart(&mut self, ctx: &mut impl Effects<Self>) {
        self.durable.log.announce(ctx);
        self.look_for_leader(ctx);
    }

    fn on_message(&mut self, ctx: &mut impl Effects<Self>, from: NodeId, message: Message) {
        match message {
            Message::Notification(notification) => self.on_notification(ctx, from, notification),
            Message::ToLeader(socket, packet) => self.on_learner_packet(ctx, from, socket, packet),
            Message::ToLearner(socket, packet) => self.on_leader_packet(ctx, from, socket, packet),
            Message::OwnAck(zxid) => self.on_own_ack(ctx, zxid),
        }
    }

    fn on_timer(&mut self, ctx: &mut impl Effects<Self>, timer: Timer) {
        match timer {
            Timer::Finalize => self.finalize(ctx),
            Timer::Resend => self.resend(ctx),
            Timer::Retry => self.connect(ctx),
            Timer::Leave => self.shut_down(ctx),
            Timer::Silence => self.on_read_timeout(ctx),
            Timer::StartUp => self.fail_to_start(ctx),
            Timer::Ping => self.ping(ctx),
        }
    }

    fn on_suspicion(&mut self, ctx: &mut impl Effects<Self>) {
        self.shut_down(ctx);
    }

    fn may_acknowledge(&self, write: RequestId) -> bool {
        self.clients.contains(&write)
    }

    fn on_request(&mut self, ctx: &mut impl Effects<Self>, request: Request) {
        self.serve(ctx, request);
    }

    fn on_connected(&mut self, ctx: &mut impl Effects<Self>, peer: NodeId) {
        self.connections.insert(peer);
        self.replay(ctx, peer);
        if self.awaits_connection_to(peer) {
            self.open_socket(ctx);
        }
    }

    fn on_disconnected(&mut self, ctx: &mut impl Effects<Self>, peer: NodeId) {
        self.connections.remove(peer);
        if self.leadership.connected.contains(peer) {
            self.lose_learner(ctx, peer);
        } else if self.has_socket_to(peer) {
            self.lose_leader(ctx);
        }
    }

    fn try_clone(&self) -> Option<Self> {
        Some(self.clone())
    }
}
