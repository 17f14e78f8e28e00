//! Figure 2's two RPCs, each with its arguments, its results and its receiver's numbered steps.

use super::{Message, Note, Raft};
use hustings_protocol::{Configuration, Effects, Log, NodeId, Observer, RequestId, Role};

/// A log's entry on its way to a follower. It holds a client's write, a configuration, or neither.
#[derive(Clone, Debug, Hash)]
pub struct Entry {
    pub term: u32,
    pub value: Option<RequestId>,
    pub configuration: Option<Box<Configuration>>,
}

impl Entry {
    /// At most so many of the entries after an index.
    pub fn copy_from(log: &Log, index: u32, most: usize) -> Box<[Entry]> {
        let copy = |(entry, index): (&hustings_protocol::Entry, u32)| {
            let configuration = log.configuration_at(index).copied().map(Box::new);
            Entry { term: entry.term, value: entry.value, configuration }
        };
        log.after(index).iter().take(most).zip(index + 1..u32::MAX).map(copy).collect()
    }

    fn append_to(&self, log: &mut Log, observer: &mut impl Observer) {
        match &self.configuration {
            Some(configuration) => log.push_configuration(observer, self.term, **configuration),
            None => log.push(observer, self.term, self.value),
        }
    }
}

#[derive(Clone, Debug, Hash)]
pub struct AppendEntries {
    pub term: u32,
    pub leader_id: NodeId,
    pub prev_log_index: u32,
    pub prev_log_term: u32,
    /// Empty for a heartbeat.
    pub entries: Box<[Entry]>,
    pub leader_commit: u32,
    /// For reads: how many the leader has had this term. The reply echoes it.
    pub reads: u32,
    /// Whether the follower has already vouched for an entry, so that an empty log is a lost one.
    pub has_matched: bool,
}

#[derive(Clone, Copy, Debug, Hash)]
pub struct AppendEntriesReply {
    pub term: u32,
    /// Nothing pairs a reply with its request here, so a success says up to which index the logs match.
    pub success: Result<u32, Failure>,
    pub reads: u32,
    pub to_heartbeat: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Failure {
    /// The request came from an earlier term.
    OldTerm,
    Mismatch(Mismatch),
}

/// The logs differ at `prev_log_index`. `retry_from` skips the whole conflicting term (§5.3).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Mismatch {
    pub prev_log_index: u32,
    pub retry_from: u32,
    /// Where the follower's log ends, which may spare it a snapshot.
    pub last_index: u32,
    pub has_lost_log: bool,
}

impl Raft {
    pub(super) fn on_append_entries(&mut self, ctx: &mut impl Effects<Self>, args: AppendEntries) {
        let is_new_term = self.adopt_later_term(ctx, args.leader_id, args.term);
        let term = self.durable.current_term;
        if (self.role, args.term) == (Role::Leader, term) {
            // Only a broken rule gives a term two leaders.
            return ctx.note(Note::IgnoresRival { rival: args.leader_id, term });
        }
        let appended = self.append_entries(ctx, &args);
        let success = appended.map(|(last_match, _)| last_match);
        let (reads, to_heartbeat) = (args.reads, args.entries.is_empty());
        let reply = AppendEntriesReply { term, success, reads, to_heartbeat };
        let wrote = is_new_term || appended.is_ok_and(|(_, has_changed)| has_changed);
        ctx.send_after_disk(args.leader_id, wrote, Message::AppendEntriesReply(reply));
    }

    /// The receiver. A success says up to which index the logs match, and whether this one has changed.
    fn append_entries(
        &mut self,
        ctx: &mut impl Effects<Self>,
        args: &AppendEntries,
    ) -> Result<(u32, bool), Failure> {
        let AppendEntries { term, leader_id: leader, prev_log_index, ref entries, .. } = *args;

        // 1. Refuse a leader of an earlier term (§5.1).
        if term < self.durable.current_term {
            ctx.note(self.explain_old_leader(leader, term));
            return Err(Failure::OldTerm);
        }
        self.follow(ctx, leader);

        // 2. Refuse unless the log has prev_log_term at prev_log_index (§5.3).
        let log = &self.durable.log;
        let our_term = log.term_at(prev_log_index);
        if our_term != Some(args.prev_log_term) {
            // A snapshot holds only committed entries, which every later leader has too.
            if prev_log_index < log.snapshot_index() {
                ctx.note(Note::HasCompactedEntries { leader, index: log.snapshot_index() });
                return Ok((log.snapshot_index(), false));
            }
            ctx.note(self.explain_mismatch(args));
            let last_index = log.last_index();
            let retry_from = our_term.map_or(last_index + 1, |it| log.first_index_of(it));
            return Err(Failure::Mismatch(Mismatch {
                prev_log_index,
                retry_from,
                last_index,
                has_lost_log: args.has_matched && last_index == 0,
            }));
        }

        // 3. Delete from the first conflict on, and only at a conflict: a late message may repeat
        // entries that others have followed (§5.3).
        let pairs = entries.iter().zip(log.after(prev_log_index));
        let held = pairs.take_while(|(theirs, ours)| theirs.term == ours.term).count();
        let (index, new_entries) = (prev_log_index + held as u32 + 1, &entries[held..]);
        let may_truncate = !new_entries.is_empty() || !self.config.rules.truncate_on_conflict;
        let truncates = may_truncate && index <= log.last_index();
        if truncates {
            ctx.note(self.explain_truncation(index, new_entries.first()));
            self.durable.log.truncate(ctx, index - 1);
            // Only a broken rule can cut into committed entries.
            self.set_commit_index(ctx, self.commit_index.min(index - 1));
        }

        // 4. Append the entries that the log lacks.
        new_entries.iter().for_each(|entry| entry.append_to(&mut self.durable.log, ctx));
        let last_new_index = prev_log_index + entries.len() as u32;
        if !entries.is_empty() {
            ctx.note(self.explain_append(leader, new_entries, last_new_index));
        }

        // 5. Follow leader_commit, up to the last new entry. A deposed leader's entries may lie past it.
        let is_capped = self.config.rules.follower_commit_cap;
        let cap = if is_capped { last_new_index } else { self.durable.log.last_index() };
        let commits = args.leader_commit.min(cap) > self.commit_index;
        if commits {
            self.set_commit_index(ctx, args.leader_commit.min(cap));
            ctx.note(self.explain_learned_commit(leader, last_new_index));
        }

        let has_changed = truncates || !new_entries.is_empty();
        if has_changed || commits {
            self.review_members(ctx);
            self.compact_if_due(ctx);
        }
        Ok((last_new_index, has_changed))
    }
}

#[derive(Clone, Copy, Debug, Hash)]
pub struct RequestVote {
    pub term: u32,
    pub candidate_id: NodeId,
    pub last_log_index: u32,
    pub last_log_term: u32,
    /// The leader has told the candidate to stand.
    pub is_transfer: bool,
}

#[derive(Clone, Copy, Debug, Hash)]
pub struct RequestVoteReply {
    pub term: u32,
    pub vote_granted: bool,
}

impl Raft {
    pub(super) fn on_request_vote(&mut self, ctx: &mut impl Effects<Self>, args: RequestVote) {
        let candidate = args.candidate_id;
        self.note_outsider(ctx, args);
        let is_new_term = self.adopt_later_term(ctx, candidate, args.term);
        let term = self.durable.current_term;

        // 1. Refuse a candidate of an earlier term (§5.1).
        // 2. Grant the vote if it is free or already the candidate's, and its log is up to date (§5.2, §5.4).
        let vote_granted = args.term >= term
            && self.durable.voted_for.is_none_or(|voted_for| voted_for == candidate)
            && self.is_up_to_date(args);

        ctx.note(self.explain_vote(args, vote_granted));
        if vote_granted {
            self.vote_for(ctx, candidate);
            self.reset_election_timer(ctx);
        } else if !self.config.rules.timer_on_grant && self.role != Role::Leader {
            ctx.note(Note::RestartsTimerOnRefusal);
            self.reset_election_timer(ctx);
        }
        let reply = Message::RequestVoteReply(RequestVoteReply { term, vote_granted });
        ctx.send_after_disk(candidate, is_new_term || vote_granted, reply);
    }

    /// Whether a candidate's log is at least as up to date as ours: by last term, then by length (§5.4.1).
    pub(super) fn is_up_to_date(&self, args: RequestVote) -> bool {
        let log = &self.durable.log;
        (args.last_log_term, args.last_log_index) >= (log.last_term(), log.last_index())
            || !self.config.rules.vote_log_check
    }
}
