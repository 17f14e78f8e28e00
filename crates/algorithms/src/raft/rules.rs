//! Figure 2's Rules for Servers: those for all servers, followers and candidates.

use super::rpc::{RequestVote, RequestVoteReply};
use super::{Message, Note, Raft, Timer};
use hustings_protocol::{Effects, NodeId, NodeSet, Observation, Role};

/// All servers.
impl Raft {
    pub(super) fn set_commit_index(&mut self, ctx: &mut impl Effects<Self>, index: u32) {
        self.commit_index = index;
        ctx.observe(Observation::Committed(index));
    }

    /// A request or reply of a later term makes its receiver a follower in that term (§5.1).
    /// Says whether it did.
    pub(super) fn adopt_later_term(
        &mut self,
        ctx: &mut impl Effects<Self>,
        from: NodeId,
        term: u32,
    ) -> bool {
        let is_later = term > self.durable.current_term;
        if is_later {
            ctx.note(self.explain_later_term(from, term));
            self.enter_term(term);
            self.become_follower(ctx);
        }
        is_later
    }

    fn enter_term(&mut self, term: u32) {
        let durable = &mut self.durable;
        (durable.current_term, durable.voted_for, durable.lost_vote.0) = (term, None, None);
    }

    /// A reply to a request of an earlier term says nothing about this one.
    pub(super) fn discards_old_reply(
        &self,
        ctx: &mut impl Effects<Self>,
        from: NodeId,
        term: u32,
    ) -> bool {
        let discards = term < self.durable.current_term && self.config.rules.reply_term_check;
        if discards {
            ctx.note(Note::IgnoresOldReply { from, theirs: term, ours: self.durable.current_term });
        }
        discards
    }

    pub(super) fn vote_for(&mut self, ctx: &mut impl Effects<Self>, candidate: NodeId) {
        let is_new = self.durable.voted_for.replace(candidate).is_none();
        if is_new && !self.config.rules.persist_vote {
            ctx.note(Note::KeepsVoteInMemory);
        }
    }
}

/// Followers (§5.2).
impl Raft {
    /// The election timer runs on as it was: only a node that had none starts it.
    pub(super) fn become_follower(&mut self, ctx: &mut impl Effects<Self>) {
        if self.role == Role::Leader {
            ctx.cancel_timer(Timer::Heartbeat);
            ctx.cancel_timer(Timer::QuorumCheck);
            ctx.cancel_timer(Timer::Transfer);
            self.leadership.successor = None;
            self.reset_election_timer(ctx);
            self.leadership.reads.refuse_all(ctx);
        } else if self.is_stuck_candidate() || self.role == Role::Candidate && self.is_only_voter()
        {
            self.reset_election_timer(ctx);
        }
        (self.role, self.leader) = (self.members.passive_role, None);
    }

    /// AppendEntries from the current leader puts off an election, and makes a candidate a follower.
    pub(super) fn follow(&mut self, ctx: &mut impl Effects<Self>, leader: NodeId) {
        if self.leader != Some(leader) {
            ctx.note(self.explain_new_leader(leader));
        }
        (self.role, self.leader) = (self.members.passive_role, Some(leader));
        self.reset_election_timer(ctx);
        self.renew_stickiness(ctx);
    }

    pub(super) fn reset_election_timer(&self, ctx: &mut impl Effects<Self>) {
        if self.members.may_stand {
            ctx.set_timer(Timer::Election, self.config.election_timeout);
        }
    }

    /// A follower becomes a candidate, and a candidate starts again.
    pub(super) fn on_election_timeout(&mut self, ctx: &mut impl Effects<Self>) {
        if !self.members.may_stand {
            return ctx.note(Note::CannotStand);
        }
        if self.is_stuck_candidate() {
            return ctx.note(Note::NeverStandsAgain { term: self.durable.current_term });
        }
        if self.members.passive_role != Role::Follower {
            ctx.note(Note::StandsWhileRemoved { index: self.members.index });
        }
        if self.config.pre_vote {
            self.start_pre_vote(ctx)
        } else {
            self.start_election(ctx, false)
        }
    }

    /// With `stand-again` off, only another server can end a candidacy.
    fn is_stuck_candidate(&self) -> bool {
        !self.config.rules.stand_again && self.role == Role::Candidate
    }
}

/// Candidates (§5.2).
impl Raft {
    /// Enters the next term, votes for itself, resets the election timer and asks the other voters.
    pub(super) fn start_election(&mut self, ctx: &mut impl Effects<Self>, is_transfer: bool) {
        let term = self.durable.current_term + 1;
        self.enter_term(term);
        self.role = Role::Candidate;
        ctx.note(Note::StartsElection { term });
        self.vote_for(ctx, self.id);
        let request = Message::RequestVote(RequestVote { is_transfer, ..self.vote_request(term) });
        let own_vote = Message::RequestVoteReply(RequestVoteReply { term, vote_granted: true });
        if ctx.has_slow_disk() && self.config.blocking_writes {
            // In etcd, only a leader sends before it writes.
            ctx.send_after_disk(self.id, true, own_vote);
            self.request_votes(ctx, request);
        } else if ctx.has_slow_disk() {
            self.request_votes(ctx, request);
            ctx.send_after_disk(self.id, true, own_vote);
        } else {
            self.request_votes(ctx, request);
            self.count_own_vote(ctx);
        }
    }

    pub(super) fn vote_request(&self, term: u32) -> RequestVote {
        let log = &self.durable.log;
        let (last_log_index, last_log_term) = (log.last_index(), log.last_term());
        RequestVote {
            term,
            candidate_id: self.id,
            last_log_index,
            last_log_term,
            is_transfer: false,
        }
    }

    pub(super) fn request_votes(&mut self, ctx: &mut impl Effects<Self>, request: Message) {
        (self.leader, self.grants, self.refusals) = (None, NodeSet::EMPTY, NodeSet::EMPTY);
        // Alone, it waits only for its disk, however slow that is.
        if self.is_only_voter() {
            ctx.cancel_timer(Timer::Election);
        } else {
            self.reset_election_timer(ctx);
        }
        ctx.broadcast(self.members.quorum.voters().without(self.id), request);
    }

    fn is_only_voter(&self) -> bool {
        self.members.quorum.voters() == NodeSet::only(self.id)
    }

    /// The disk has written the node's vote for itself.
    pub(super) fn on_own_vote(&mut self, ctx: &mut impl Effects<Self>, term: u32) {
        ctx.note(Note::WroteOwnVote { term });
        if (self.role, self.durable.current_term) == (Role::Candidate, term) {
            self.count_own_vote(ctx);
        }
    }

    pub(super) fn count_own_vote(&mut self, ctx: &mut impl Effects<Self>) {
        self.grants.insert(self.id);
        if self.members.quorum.is_met_by(self.grants) {
            self.on_quorum_of_votes(ctx);
        }
    }

    pub(super) fn on_vote_reply(
        &mut self,
        ctx: &mut impl Effects<Self>,
        voter: NodeId,
        reply: RequestVoteReply,
    ) {
        let RequestVoteReply { term, vote_granted: granted } = reply;
        if self.adopt_later_term(ctx, voter, term) || self.discards_old_reply(ctx, voter, term) {
            return;
        }
        if self.role != Role::Candidate {
            return ctx.note(Note::IgnoresLateVote { voter });
        }
        let ours = self.durable.current_term;
        if term < ours {
            ctx.note(Note::TakesOldVote { voter, granted, theirs: term, ours });
        }
        self.count_vote(ctx, voter, granted);
    }

    /// Voters are a set, so a repeated answer counts once.
    pub(super) fn count_vote(&mut self, ctx: &mut impl Effects<Self>, voter: NodeId, grant: bool) {
        if self.grants.contains(voter) || !grant && self.refusals.contains(voter) {
            return ctx.note(Note::HasCounted { voter });
        }
        if grant { &mut self.grants } else { &mut self.refusals }.insert(voter);
        let (quorum, refusers) = (self.members.quorum, self.refusals - self.grants);
        if quorum.is_met_by(self.grants) {
            self.on_quorum_of_votes(ctx);
        } else if quorum.is_met_by(quorum.voters() - refusers) {
            self.note_tally(ctx, voter, grant);
        } else if self.is_stuck_candidate() {
            ctx.note(Note::NeverStandsAgain { term: self.durable.current_term });
        } else {
            // This is etcd's rule. In the paper, it would wait for its timer.
            ctx.note(self.explain_defeat(refusers));
            self.become_follower(ctx);
        }
    }

    fn on_quorum_of_votes(&mut self, ctx: &mut impl Effects<Self>) {
        match self.role {
            // Its own vote follows all its earlier writes, so a leader starts with its term and log on disk.
            _ if !self.grants.contains(self.id) => {
                ctx.note(Note::AwaitsOwnVote { voters: self.grants })
            }
            Role::PreCandidate => self.pass_pre_vote(ctx),
            _ => self.become_leader(ctx),
        }
    }
}
