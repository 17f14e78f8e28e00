//! Compaction and InstallSnapshot, from §5.1 of Ongaro's dissertation. A snapshot travels in one piece.

use super::rpc::{AppendEntriesReply, Failure, Mismatch};
use super::{Message, Note, Raft};
use hustings_protocol::{Effects, NodeId, Role, Snapshot};

#[derive(Clone, Debug, Hash)]
pub struct InstallSnapshot {
    pub term: u32,
    pub leader_id: NodeId,
    pub snapshot: Snapshot,
}

/// All servers, each when it chooses.
impl Raft {
    /// Only committed entries can go: any other may yet be replaced.
    pub(super) fn compact(&mut self, ctx: &mut impl Effects<Self>) {
        let (log, index) = (&mut self.durable.log, self.commit_index);
        if index == log.snapshot_index() {
            return ctx.note(Note::HasNothingToCompact);
        }
        ctx.note(Note::Compacts { index });
        ctx.charge((log.last_index() - log.snapshot_index()) as usize);
        log.compact(index);
    }

    /// It compacts early if the entries that wait to commit take the log past twice the interval.
    pub(super) fn compact_if_due(&mut self, ctx: &mut impl Effects<Self>) {
        let (every, log) = (self.config.snapshot_every, &self.durable.log);
        if every == 0 || self.commit_index == log.snapshot_index() {
            return;
        }
        let is_long = log.last_index() - log.snapshot_index() > 2 * every;
        if is_long || self.commit_index - log.snapshot_index() >= every {
            self.compact(ctx);
        }
    }
}

/// Leaders.
impl Raft {
    /// Where to try again. A follower that may hold all of the snapshot's entries is asked about that first.
    pub(super) fn retry_index(&self, at: Mismatch) -> u32 {
        let covered = self.durable.log.snapshot_index();
        let may_hold_all = at.prev_log_index > covered && at.last_index >= covered;
        if may_hold_all { at.retry_from.max(covered + 1) } else { at.retry_from }
    }

    /// Nothing but heartbeats follows it until it is answered. If one of those is refused, it is sent again.
    pub(super) fn send_snapshot(&mut self, ctx: &mut impl Effects<Self>, follower: NodeId) {
        let snapshot = self.durable.log.snapshot();
        let next_index = &mut self.leadership.next_index[follower.index()];
        ctx.note(Note::SendsSnapshot {
            follower,
            needed: *next_index,
            index: snapshot.last_index(),
        });
        *next_index = snapshot.last_index() + 1;
        self.leadership.probing.insert(follower);
        let args =
            InstallSnapshot { term: self.durable.current_term, leader_id: self.id, snapshot };
        ctx.send(follower, Message::InstallSnapshot(Box::new(args)));
    }
}

/// Followers.
impl Raft {
    pub(super) fn on_install_snapshot(
        &mut self,
        ctx: &mut impl Effects<Self>,
        args: &InstallSnapshot,
    ) {
        let is_new_term = self.adopt_later_term(ctx, args.leader_id, args.term);
        let term = self.durable.current_term;
        if (self.role, args.term) == (Role::Leader, term) {
            return ctx.note(Note::IgnoresRival { rival: args.leader_id, term });
        }
        let installed = self.install_snapshot(ctx, args);
        let success = installed.map(|_| args.snapshot.last_index());
        let reply = AppendEntriesReply { term, success, reads: 0, to_heartbeat: false };
        let wrote = is_new_term || installed == Ok(true);
        ctx.send_after_disk(args.leader_id, wrote, Message::InstallSnapshotReply(reply));
    }

    /// The receiver. A success says whether the log has changed.
    fn install_snapshot(
        &mut self,
        ctx: &mut impl Effects<Self>,
        &InstallSnapshot { term, leader_id: leader, snapshot }: &InstallSnapshot,
    ) -> Result<bool, Failure> {
        if term < self.durable.current_term {
            ctx.note(self.explain_old_leader(leader, term));
            return Err(Failure::OldTerm);
        }
        self.follow(ctx, leader);

        let (log, index) = (&mut self.durable.log, snapshot.last_index());
        let is_stale = index <= self.commit_index;
        let is_held = is_stale || log.term_at(index) == Some(snapshot.last_term());
        if is_held && self.config.rules.ignore_stale_snapshot {
            // It is late, or a copy. The entries after it may count towards a commit, and must stay.
            if is_stale {
                ctx.note(Note::IgnoresStaleSnapshot { leader, index, commit: self.commit_index });
                return Ok(false);
            }
            ctx.note(Note::KeepsLogAfterSnapshot { leader, index });
            log.compact(index);
        } else {
            ctx.note(match is_held {
                true => Note::InstallsStaleSnapshot { index, last: log.last_index() },
                false => Note::InstallsSnapshot { leader, index },
            });
            log.restore(ctx, snapshot);
        }
        self.set_commit_index(ctx, index);
        self.review_members(ctx);
        Ok(true)
    }
}
