//! The state in which a scenario starts a server.

use super::leader::Leadership;
use super::messages::{Timer, ToLeader, ToLearner, Transaction};
use super::notes::Note;
use super::vote::Vote;
use super::zxid::Zxid;
use super::{Durable, Phase, Zab};
use crate::start::logs::history_before;
use crate::start::{self, Knowledge, LEADER, LOG, log_of, usual_term};
use hustings_protocol::{
    Effects, InitialSpec, Kind, Log, MOST_INITIAL_NUMBER, NodeId, NodeSet, Role, Setting, Setup,
};

pub const KEYS: [InitialSpec; 5] = [EPOCH, ACCEPTED_EPOCH, LOG, COMMIT, LEADER];

pub const EPOCH: InitialSpec = InitialSpec {
    key: "epoch",
    kind: Kind::Count(0, MOST_INITIAL_NUMBER),
    default: |setup, node| {
        usual_term(setup, node, &EPOCH, |leader, epoch| is_in_step(setup, node, leader, epoch))
    },
};
pub const ACCEPTED_EPOCH: InitialSpec = InitialSpec {
    key: "accepted_epoch",
    default: |setup, node| setup.initial(node, &EPOCH),
    ..EPOCH
};
/// Establishing an epoch commits its leader's whole history.
pub const COMMIT: InitialSpec = InitialSpec {
    default: |setup, node| {
        let history = history_before(log_of(setup, node), setup.initial(node, &EPOCH).count());
        Setting::Count(leader_of(setup, node).map_or(0, |_| history.len() as u32))
    },
    ..start::COMMIT
};

/// Whether a log is a leader's, bar some of the proposals of its epoch.
fn is_in_step(setup: &Setup, node: NodeId, leader: NodeId, epoch: u32) -> bool {
    let (ours, theirs) = (log_of(setup, node), log_of(setup, leader));
    theirs.starts_with(ours) && ours.len() >= history_before(theirs, epoch).len()
}

/// The leader with which a server has synchronised, unless it has since promised a later epoch.
fn leader_of(setup: &Setup, node: NodeId) -> Option<NodeId> {
    start::leader_of(setup, node, &EPOCH).filter(|&leader| {
        let [epoch, promised] = [&EPOCH, &ACCEPTED_EPOCH].map(|it| setup.initial(node, it).count());
        leader == node || promised == epoch && is_in_step(setup, node, leader, epoch)
    })
}

pub fn read(setup: &Setup, node: NodeId) -> (Durable, Knowledge) {
    let log = Log::of_terms(log_of(setup, node));
    let (stated, least) = (setup.initial(node, &COMMIT), (COMMIT.default)(setup, node));
    let commit = stated.count().max(least.count()).min(log.last_index());
    let durable = Durable {
        accepted_epoch: setup.initial(node, &ACCEPTED_EPOCH).count(),
        current_epoch: setup.initial(node, &EPOCH).count(),
        log,
        ..Durable::default()
    };
    (durable, Knowledge { leader: leader_of(setup, node), commit })
}

impl Zab {
    /// Takes up the leader and the commit index that the scenario gives the server. An observer, and a
    /// follower whose leader is down, must look for one like any other.
    pub(super) fn resume(&mut self, ctx: &mut impl Effects<Self>) {
        let (_, Knowledge { leader, commit }) = self.config.initial[self.id.index()];
        if commit > 0 {
            self.set_commit(ctx, commit);
        }
        match leader {
            Some(leader) if leader == self.id => self.resume_leading(ctx),
            Some(leader) if self.is_voter() && self.connections.contains(leader) => {
                self.resume_following(ctx, leader)
            }
            _ => self.look_for_leader(ctx),
        }
    }

    /// Stands where the first election would have left it, had that chosen this leader.
    fn settle_on(&mut self, leader: NodeId, role: Role) {
        let (log, epoch) = (&self.durable.log, self.durable.current_epoch);
        let zxid = Zxid::at(log, log.first_index_of(epoch) - 1);
        self.election.settle(self.config.size, Vote { epoch, zxid, leader });
        (self.role, self.phase) = (role, Phase::Broadcast);
    }

    /// A connection loses nothing, so whatever a follower lacks is on its way.
    fn resume_leading(&mut self, ctx: &mut impl Effects<Self>) {
        let (config, epoch) = (self.config.clone(), self.durable.current_epoch);
        ctx.note(Note::StartsAsLeader { epoch });
        self.settle_on(self.id, Role::Leader);
        self.least_zxid = Zxid { epoch, counter: 0 };
        let follows = |it: &NodeId| config.initial[it.index()].1.leader == Some(self.id);
        let followers: NodeSet =
            (self.connections & config.voters).iter().filter(follows).collect();
        let last = self.durable.log.last_index();
        self.leadership = Leadership::of_established(config.size, followers);
        self.leadership.outstanding.resize((last - self.commit) as usize, NodeSet::only(self.id));
        for follower in followers {
            let (theirs, known) = &config.initial[follower.index()];
            for index in theirs.log.last_index() + 1..=last {
                let entry = Transaction { zxid: Zxid::at(&self.durable.log, index), value: None };
                self.send_packet(ctx, NodeSet::only(follower), ToLearner::Proposal(entry));
            }
            if known.commit < self.commit {
                let committed = Zxid::at(&self.durable.log, self.commit);
                self.send_packet(ctx, NodeSet::only(follower), ToLearner::Commit(committed));
            }
        }
        self.commit_in_order(ctx);
        ctx.set_timer(Timer::Ping, config.heartbeat);
    }

    /// Its ACK for what the leader has yet to commit is on its way too.
    fn resume_following(&mut self, ctx: &mut impl Effects<Self>, leader: NodeId) {
        self.settle_on(leader, Role::Follower);
        self.socket.is_open = true;
        if self.durable.log.last_index() > self.config.initial[leader.index()].1.commit {
            self.reply(ctx, ToLeader::Ack(Zxid::last(&self.durable.log)));
        }
        ctx.set_timer(Timer::Silence, self.config.read_timeout(true));
    }
}
