//! The state in which a scenario starts a node.

use super::super::start::{ACCEPTED_BY_SLOT, PROMISED, Start, leader_ballot};
use super::messages::{Note, Timer};
use super::{Durable, MultiPaxos};
use crate::start::{COMMIT, LEADER, leaders};
use hustings_protocol::{
    Ballot, Command, Effects, InitialSpec, Log, NodeId, Observation, Observer, Role, Setup,
};

pub const KEYS: [InitialSpec; 4] = [PROMISED, ACCEPTED_BY_SLOT, COMMIT, LEADER];

/// The checks hear of a starting log only when its node starts.
struct BeforeTheRun;

impl Observer for BeforeTheRun {
    fn observe(&mut self, _: Observation) {}
}

pub fn durable(start: &Start, node: NodeId) -> Durable {
    let round = start.rounds[node.index()];
    let mut durable = Durable { round, acceptor: start.acceptor(node), log: Log::default() };
    let applied = (1..=start.applied[node.index()]).filter_map(|slot| start.proposal(node, slot));
    applied.for_each(|it| durable.apply(&mut BeforeTheRun, it.command));
    durable
}

/// The ballots of those that start as leaders.
pub fn leading_ballots(setup: &Setup) -> Vec<Ballot> {
    leaders(setup).iter().map(|leader| leader_ballot(setup, leader)).collect()
}

impl MultiPaxos {
    /// Tells the checks what the scenario put on the node's disk, when the node first starts.
    pub(super) fn announce(&mut self, ctx: &mut impl Effects<Self>) {
        if self.durable.acceptor.take_unannounced() {
            self.config.start.announce(ctx, self.id);
            for (slot, &entry) in (1..).zip(self.durable.log.after(0)) {
                ctx.observe(Observation::Appended(slot, entry));
            }
            ctx.observe(Observation::Committed(self.applied()));
        }
    }

    /// Takes up the leader that the scenario gives the node.
    pub(super) fn resume(&mut self, ctx: &mut impl Effects<Self>) {
        let (ballots, promised) = (&self.config.leading_ballots, self.durable.acceptor.promised());
        let Some(&ballot) = ballots.iter().find(|it| it.node == self.id) else {
            self.leader = ballots.contains(&promised).then_some(promised.node);
            return;
        };
        ctx.note(Note::StartsAsLeader { ballot });
        (self.role, self.leader, self.ballot) = (Role::Leader, Some(self.id), ballot);
        ctx.cancel_timer(Timer::Election);
        self.take_office(ctx, self.unfinished_commands());
        ctx.set_timer(Timer::Heartbeat, self.config.heartbeat);
    }

    /// What it has proposed beyond its log, or must: as after a phase 1 that every node answered.
    fn unfinished_commands(&self) -> Vec<Command> {
        let start = &self.config.start;
        let last = start.accepted.iter().map(Vec::len).max().unwrap_or(0) as u32;
        let command = |slot| {
            let proposals = start.proposals(slot).map(|(_, it)| it);
            let binding = proposals.max_by_key(|it| (it.ballot == self.ballot, it.ballot));
            binding.map_or(Command { origin: self.ballot.round, value: None }, |it| it.command)
        };
        (self.applied() + 1..=last).map(command).collect()
    }
}
