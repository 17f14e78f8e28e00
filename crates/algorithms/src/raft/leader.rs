//! Figure 2's Rules for Servers: those for leaders.

use super::rpc::{AppendEntries, AppendEntriesReply, Entry, Failure, Mismatch};
use super::{Leadership, Message, Note, Raft, Timer};
use crate::minority::note_minority;
use crate::reads::Reads;
use hustings_protocol::{Answer, Effects, NodeId, NodeSet, RequestId, Role};

impl Raft {
    /// On election, it sends everyone a heartbeat (§5.2) or a no-op (§8).
    pub(super) fn become_leader(&mut self, ctx: &mut impl Effects<Self>) {
        ctx.note(self.explain_win());
        note_minority(ctx, self.members.quorum, self.grants);
        self.take_office(ctx);
        if self.config.no_op {
            ctx.set_timer(Timer::Heartbeat, self.config.heartbeat);
            self.append(ctx, None);
        } else {
            self.send_heartbeats(ctx);
            self.leave_joint(ctx);
        }
    }

    pub(super) fn take_office(&mut self, ctx: &mut impl Effects<Self>) {
        let (size, last_index) = (self.config.size, self.durable.log.last_index());
        (self.role, self.leader) = (Role::Leader, Some(self.id));
        self.leadership = Leadership {
            next_index: vec![last_index + 1; size],
            match_index: vec![0; size],
            reads: Reads::new(size),
            ..Leadership::default()
        };
        self.leadership.match_index[self.id.index()] = last_index;
        ctx.cancel_timer(Timer::Election);
        self.schedule_quorum_check(ctx);
    }

    pub(super) fn send_heartbeats(&mut self, ctx: &mut impl Effects<Self>) {
        self.send_heartbeats_to(ctx, self.members.others);
        ctx.set_timer(Timer::Heartbeat, self.config.heartbeat);
    }

    pub(super) fn send_heartbeats_to(&self, ctx: &mut impl Effects<Self>, followers: NodeSet) {
        for follower in followers {
            ctx.send(follower, Message::AppendEntries(self.heartbeat_for(follower)));
        }
    }

    fn heartbeat_for(&self, follower: NodeId) -> AppendEntries {
        let (log, next_index) = (&self.durable.log, self.leadership.next_index[follower.index()]);
        let prev_log_index = log.snapshot_index().max(next_index - 1);
        let prev_log_term = log.term_at(prev_log_index);
        AppendEntries {
            term: self.durable.current_term,
            leader_id: self.id,
            prev_log_index,
            prev_log_term: prev_log_term.expect("next_index stays within the leader's log"),
            entries: Box::default(),
            leader_commit: self.commit_index,
            reads: self.leadership.reads.count,
            has_matched: self.leadership.match_index[follower.index()] > 0,
        }
    }

    /// Appends a client's command, or a no-op. The client is answered when it commits (§5.3).
    pub(super) fn append(&mut self, ctx: &mut impl Effects<Self>, value: Option<RequestId>) {
        let (term, index) = (self.durable.current_term, self.durable.log.last_index() + 1);
        ctx.note(
            value.map_or(Note::AppendsNoOp { index }, |value| Note::Proposes { value, index }),
        );
        self.durable.log.push(ctx, term, value);
        self.replicate(ctx);
        self.compact_if_due(ctx);
    }

    /// Sends out the entry that it has just appended.
    pub(super) fn replicate(&mut self, ctx: &mut impl Effects<Self>) {
        let (term, index) = (self.durable.current_term, self.durable.log.last_index());
        for follower in self.members.others - self.leadership.probing {
            self.send_entries(ctx, follower);
        }
        // The entries are on their way while the leader writes its own copy, which counts only then.
        if ctx.has_slow_disk() {
            let own =
                AppendEntriesReply { term, success: Ok(index), reads: 0, to_heartbeat: false };
            ctx.send_after_disk(self.id, true, Message::AppendEntriesReply(own));
        } else {
            self.leadership.match_index[self.id.index()] = index;
            if self.members.quorum.is_met_by(NodeSet::only(self.id)) {
                self.advance_commit_index(ctx);
            }
        }
    }

    /// The disk has written an entry of the node's own. Unless it still leads that term, another entry may
    /// stand there by now.
    pub(super) fn on_own_entry(&mut self, ctx: &mut impl Effects<Self>, own: AppendEntriesReply) {
        let AppendEntriesReply { term, success: Ok(index), .. } = own else { return };
        ctx.note(Note::WroteOwnCopy { index });
        if (self.role, self.durable.current_term) == (Role::Leader, term) {
            let match_index = &mut self.leadership.match_index[self.id.index()];
            *match_index = index.max(*match_index);
            self.advance_commit_index(ctx);
        }
    }

    /// Sends a follower the entries from its `next_index`.
    pub(super) fn send_entries(&mut self, ctx: &mut impl Effects<Self>, follower: NodeId) {
        let log = &self.durable.log;
        if self.leadership.next_index[follower.index()] <= log.snapshot_index() {
            return self.send_snapshot(ctx, follower);
        }
        let heartbeat = self.heartbeat_for(follower);
        let entries = Entry::copy_from(log, heartbeat.prev_log_index, self.config.max_entries);
        if !self.leadership.probing.contains(follower) {
            self.leadership.next_index[follower.index()] += entries.len() as u32;
        }
        ctx.charge(entries.len());
        ctx.send(follower, Message::AppendEntries(AppendEntries { entries, ..heartbeat }));
    }

    pub(super) fn on_append_reply(
        &mut self,
        ctx: &mut impl Effects<Self>,
        follower: NodeId,
        reply: AppendEntriesReply,
    ) {
        self.adopt_later_term(ctx, follower, reply.term);
        if self.role != Role::Leader || self.discards_old_reply(ctx, follower, reply.term) {
            return;
        }
        let (theirs, ours) = (reply.term, self.durable.current_term);
        if theirs < ours && reply.success != Err(Failure::OldTerm) {
            ctx.note(Note::TakesOldReply { follower, theirs, ours });
        }
        match reply.success {
            Ok(index) => self.on_success(ctx, follower, index, reply.to_heartbeat),
            Err(Failure::Mismatch(mismatch)) => self.on_mismatch(ctx, follower, mismatch),
            // It answers something that this node sent in an earlier term, so it confirms no read.
            Err(Failure::OldTerm) => return,
        }
        self.on_confirmed(ctx, follower, reply.reads);
    }

    /// Updates the follower's `next_index` and `match_index`, and sends what it still lacks (§5.3).
    fn on_success(
        &mut self,
        ctx: &mut impl Effects<Self>,
        follower: NodeId,
        sent: u32,
        to_heartbeat: bool,
    ) {
        let Leadership { next_index, match_index, probing, .. } = &mut self.leadership;
        // The log may have grown since the request left.
        let last_index = self.durable.log.last_index();
        let index =
            if self.config.rules.match_what_was_sent { sent.min(last_index) } else { last_index };
        if index + 1 >= next_index[follower.index()] {
            next_index[follower.index()] = index + 1;
            probing.remove(follower);
        }
        if index > match_index[follower.index()] {
            match_index[follower.index()] = index;
            if index > sent {
                ctx.note(Note::AssumesMatch { follower, index, sent });
            }
            if index <= self.commit_index {
                ctx.note(Note::CountsLateCopy { follower, index });
            } else if !self.advance_commit_index(ctx) {
                self.note_copy(ctx, follower, index);
            }
            self.hand_over(ctx, follower);
        } else if !to_heartbeat {
            ctx.note(Note::KnowsCopy { follower, index: sent });
        }
        let has_unsent =
            self.leadership.next_index[follower.index()] <= self.durable.log.last_index();
        if has_unsent && !self.leadership.probing.contains(follower) && self.leads(follower) {
            self.send_entries(ctx, follower);
        }
    }

    /// Lowers the follower's `next_index`, and tries again (§5.3).
    fn on_mismatch(&mut self, ctx: &mut impl Effects<Self>, follower: NodeId, at: Mismatch) {
        if !self.leads(follower) {
            return;
        }
        let (retry_from, covered) = (self.retry_index(at), self.durable.log.snapshot_index());
        let Leadership { next_index, match_index, probing, .. } = &mut self.leadership;
        if at.has_lost_log {
            match_index[follower.index()] = 0;
        }
        let (next, matched) = (&mut next_index[follower.index()], match_index[follower.index()]);
        let refused = at.prev_log_index;
        let answers_latest = match probing.contains(follower) {
            // A heartbeat cannot ask about an entry before the snapshot's last.
            _ if *next <= covered && refused >= *next => true,
            true => refused + 1 == *next,
            false => refused < *next,
        };
        if refused <= matched || !answers_latest {
            return ctx.note(Note::IgnoresOldRefusal { follower });
        }
        *next = retry_from.clamp(matched + 1, refused);
        probing.insert(follower);
        if *next > covered {
            ctx.note(Note::BacksUp { follower, index: *next });
        }
        self.send_entries(ctx, follower);
    }

    /// Commits the highest index that a quorum's `match_index` has reached, if its entry is of this term
    /// (§5.3, §5.4). Says whether a quorum holds anything past `commit_index`.
    pub(super) fn advance_commit_index(&mut self, ctx: &mut impl Effects<Self>) -> bool {
        let match_index = |server: NodeId| self.leadership.match_index[server.index()];
        let index = self.members.quorum.highest_index(self.commit_index, match_index);
        if index == self.commit_index {
            return false;
        }
        // Figure 8: an older entry can be overwritten even when a majority holds it.
        let commits = self.durable.log.term_at(index) == Some(self.durable.current_term)
            || !self.config.rules.commit_current_term;
        self.note_commit(ctx, index, commits);
        if commits {
            self.answer_writes(ctx, index);
            let earlier = self.commit_index;
            self.set_commit_index(ctx, index);
            self.answer_reads(ctx);
            self.continue_change(ctx, earlier);
            self.compact_if_due(ctx);
        }
        true
    }

    pub(super) fn holders_of(&self, index: u32) -> NodeSet {
        self.members.quorum.voters_where(|it| self.leadership.match_index[it.index()] >= index)
    }

    /// A client of an earlier term has lost its connection, and never learns the outcome.
    fn answer_writes(&self, ctx: &mut impl Effects<Self>, last: u32) {
        let entries = self.durable.log.after(self.commit_index);
        for (index, entry) in (self.commit_index + 1..=last).zip(entries) {
            if let Some(value) = entry.value.filter(|_| entry.term == self.durable.current_term) {
                if !ctx.is_blocked() {
                    ctx.note(Note::Acknowledges { value });
                }
                ctx.answer(value, Answer::Written { index });
            }
        }
    }
}
