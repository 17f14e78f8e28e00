//! Changing the members, from chapter 4 of Ongaro's dissertation.
//!
//! A configuration is an entry of the log. In the dissertation a node goes by the latest that it holds, and
//! in etcd by the latest that it knows to be committed.

use super::settings::Rules;
use super::{Note, Raft, Timer};
use hustings_protocol::{Configuration, Effects, NodeId, NodeSet, Quorum, Role};

/// The configuration that a node goes by, and what follows from it.
#[derive(Clone, PartialEq, Hash)]
pub struct Members {
    /// Where it stands in the log, or 0 for the first members.
    pub index: u32,
    pub configuration: Configuration,
    pub quorum: Quorum,
    /// The other members, to whom a leader sends its log.
    pub others: NodeSet,
    /// The node's role while it neither leads nor stands.
    pub passive_role: Role,
    pub may_stand: bool,
}

impl Members {
    pub fn new(id: NodeId, rules: &Rules, (index, configuration): (u32, Configuration)) -> Members {
        let quorum = if rules.majority { Quorum::majority } else { Quorum::half };
        let passive_role = match configuration {
            it if it.has_voter(id) => Role::Follower,
            it if it.learners.contains(id) => Role::Learner,
            _ => Role::Spare,
        };
        Members {
            index,
            configuration,
            quorum: configuration.quorum(quorum),
            others: configuration.members().without(id),
            passive_role,
            may_stand: passive_role == Role::Follower,
        }
    }
}

/// All servers.
impl Raft {
    pub(super) fn configuration_by(&self, index: u32) -> (u32, Configuration) {
        self.durable.log.configuration_by(index).map_or((0, self.config.first_members), |it| *it)
    }

    /// The members as the log and the commit index have them now.
    pub(super) fn current_members(&self) -> Members {
        let log = &self.durable.log;
        let known =
            if self.config.applies_on_commit { self.commit_index } else { log.last_index() };
        let mut members = Members::new(self.id, &self.config.rules, self.configuration_by(known));
        // Until its removal commits, a server may hold the only log that can win (§4.2.2).
        members.may_stand |= members.index > self.commit_index
            && self.configuration_by(members.index - 1).1.has_voter(self.id);
        members
    }

    /// Goes by the right configuration, after the log or the commit index has changed.
    pub(super) fn review_members(&mut self, ctx: &mut impl Effects<Self>) {
        if self.members.index > 0 || self.durable.log.configuration_by(u32::MAX).is_some() {
            self.adopt_members(ctx, self.current_members());
        }
    }

    fn adopt_members(&mut self, ctx: &mut impl Effects<Self>, members: Members) {
        let old = std::mem::replace(&mut self.members, members);
        if self.config.applies_on_commit {
            self.durable.applied_members = self.members.index;
        }
        if self.members.configuration != old.configuration {
            ctx.announce_members(self.members.configuration);
            self.note_members(ctx, old.index);
        }
        if self.role == Role::Leader {
            (self.members.others - old.others).iter().for_each(|member| self.track(member));
        } else if self.members != old {
            self.role = self.members.passive_role;
            if self.members.may_stand != old.may_stand {
                ctx.cancel_timer(Timer::Election);
                self.reset_election_timer(ctx);
            }
        }
    }
}

/// Leaders.
impl Raft {
    /// Whether it still sends a server its log. A change may have removed either of them.
    pub(super) fn leads(&self, server: NodeId) -> bool {
        self.role == Role::Leader && self.members.others.contains(server)
    }

    /// It knows nothing of a new member's log. CheckQuorum gives the member time to answer.
    fn track(&mut self, member: NodeId) {
        let leadership = &mut self.leadership;
        leadership.next_index[member.index()] = self.durable.log.last_index();
        leadership.match_index[member.index()] = 0;
        leadership.probing.remove(member);
        leadership.heard.insert(member);
    }

    pub(super) fn reconfigure(&mut self, ctx: &mut impl Effects<Self>, wanted: Configuration) {
        let (term, rules) = (self.durable.current_term, &self.config.rules);
        let (index, latest) = self.configuration_by(self.durable.log.last_index());

        // A change may begin only when the one before it is committed (§4.1).
        let is_changing = index > self.commit_index || latest.is_joint();
        if is_changing && rules.one_change_at_a_time {
            return ctx.note(Note::RefusesSecondChange { index });
        }
        if wanted == latest {
            return ctx.note(Note::RefusesSameMembers);
        }
        // An earlier leader may have left a rival change on other servers. A commit in this term ensures
        // that none of them can win with it. Ongaro published this correction in 2015.
        if !self.has_committed_in_term() && rules.commit_before_change {
            return ctx.note(Note::RefusesEarlyChange { term });
        }
        if is_changing {
            ctx.note(Note::OverlapsChanges { index });
        }
        if !self.has_committed_in_term() {
            ctx.note(Note::ChangesEarly { term });
        }

        // If one server differs, every old majority meets every new one (§4.1). If more do, the cluster
        // must pass through a configuration that needs both (§4.3).
        let changed = latest.differences(&wanted);
        let next = self.durable.log.last_index() + 1;
        if changed.len() > 1 && rules.joint_consensus {
            ctx.note(Note::EntersJoint { index: next, old: latest.voters, new: wanted.voters });
            return self
                .append_configuration(ctx, Configuration { outgoing: latest.voters, ..wanted });
        }
        if changed.len() > 1 {
            ctx.note(Note::SkipsJoint { changed });
        }
        ctx.note(Note::ProposesMembers { index: next });
        self.append_configuration(ctx, wanted);
    }

    fn append_configuration(&mut self, ctx: &mut impl Effects<Self>, configuration: Configuration) {
        self.durable.log.push_configuration(ctx, self.durable.current_term, configuration);
        self.review_members(ctx);
        self.replicate(ctx);
    }

    /// Carries a change on, after the commit index has risen from `earlier`.
    pub(super) fn continue_change(&mut self, ctx: &mut impl Effects<Self>, earlier: u32) {
        let Some(&(index, committed)) = self.durable.log.configuration_by(self.commit_index) else {
            return;
        };
        let (old_members, is_new) = (self.members.others, index > earlier);
        self.review_members(ctx);
        let applies_now = is_new && self.config.applies_on_commit;
        if applies_now {
            // Nobody else can apply the change before hearing of its commit, and those that leave hear no more.
            self.send_heartbeats_to(ctx, old_members | self.members.others);
        }
        if index == self.members.index && !committed.has_voter(self.id) {
            // It has led a cluster in which it has no vote, until that can go on without it (§4.2.2).
            ctx.note(Note::StepsDownRemoved { index });
            return self.become_follower(ctx);
        }
        self.review_transfer(ctx);
        self.leave_joint(ctx);
        if applies_now && self.role == Role::Leader {
            // The new quorum may already hold more.
            self.advance_commit_index(ctx);
        }
    }

    /// Once a joint configuration is committed, the new members can take over alone (§4.3).
    pub(super) fn leave_joint(&mut self, ctx: &mut impl Effects<Self>) {
        let last_index = self.durable.log.last_index();
        let (index, latest) = self.configuration_by(last_index);
        if latest.is_joint() && index <= self.commit_index && self.leadership.successor.is_none() {
            let members = Configuration::new(latest.voters, latest.learners);
            ctx.note(Note::LeavesJoint { index: last_index + 1, members });
            self.append_configuration(ctx, members);
        }
    }
}
