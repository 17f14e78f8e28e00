//! Serving clients: PROPOSAL, ACK, COMMIT and INFORM for writes, and nothing at all for reads.

use super::messages::{Message, ToLeader, ToLearner, Transaction};
use super::notes::Note;
use super::zxid::Zxid;
use super::{Phase, Zab};
use hustings_protocol::{Answer, Effects, NodeId, NodeSet, Protocol, Request, RequestId, Role};

/// Every server.
impl Zab {
    /// From here on, the server's answers to those who look carry the new epoch.
    pub(super) fn start_serving(&mut self) {
        (self.phase, self.election.vote.epoch) = (Phase::Broadcast, self.durable.current_epoch);
        self.election.decided_by.0 = None;
    }

    pub(super) fn serve(&mut self, ctx: &mut impl Effects<Self>, request: Request) {
        match request {
            _ if self.phase != Phase::Broadcast => {
                ctx.note(Note::RefusesClient);
                ctx.answer(request.id(), Answer::Refused { leader: None });
            }
            Request::Read(read) => {
                let (value, index) = self.durable.log.latest_write(self.commit);
                ctx.charge((self.commit - index) as usize);
                let zxid = Zxid::at(&self.durable.log, self.commit);
                ctx.note(Note::AnswersRead { value, zxid });
                ctx.answer(read, Answer::Value { value, index });
            }
            Request::Write(value) => {
                self.clients.push_back(value);
                if self.role == Role::Leader {
                    return self.propose(ctx, value);
                }
                ctx.note(Note::Forwards { value, leader: self.election.vote.leader });
                self.reply(ctx, ToLeader::Request(value));
            }
        }
    }

    /// Commits up to an index, and answers the server's own client if its write stands there.
    pub(super) fn commit_through(&mut self, ctx: &mut impl Effects<Self>, index: u32) {
        self.set_commit(ctx, self.commit.max(index));
        let written = self.durable.log.get(index).and_then(|entry| entry.value);
        if let Some(value) = written.filter(|value| self.clients.front() == Some(value)) {
            self.clients.pop_front();
            ctx.note(Note::Acknowledges { value });
            ctx.answer(value, Answer::Written { index });
        }
    }
}

/// The leader.
impl Zab {
    pub(super) fn propose(&mut self, ctx: &mut impl Effects<Self>, value: RequestId) {
        self.durable.log.push(ctx, self.durable.current_epoch, Some(value));
        let zxid = self.last_zxid();
        ctx.note(Note::Proposes { value, zxid });
        let proposal = ToLearner::Proposal(Transaction { zxid, value: Some(value) });
        self.send_packet(ctx, self.leadership.forwarding & self.config.voters, proposal);
        if ctx.has_slow_disk() {
            self.leadership.outstanding.push_back(NodeSet::EMPTY);
            ctx.send_after_disk(self.id, true, Message::OwnAck(zxid));
        } else {
            self.leadership.outstanding.push_back(NodeSet::only(self.id));
            self.commit_in_order(ctx);
        }
    }

    pub(super) fn on_own_ack(&mut self, ctx: &mut impl Effects<Self>, zxid: Zxid) {
        ctx.note(Note::HasSaved { zxid });
        if self.has_won() && zxid.index_in(&self.durable.log) > self.commit {
            self.on_ack(ctx, self.id, zxid);
        }
    }

    /// A connection keeps its order, so an ACK also vouches for every proposal before its own.
    pub(super) fn on_ack(&mut self, ctx: &mut impl Effects<Self>, learner: NodeId, zxid: Zxid) {
        let (index, commit) = (zxid.index_in(&self.durable.log), self.commit);
        if index <= commit {
            return ctx.note(Note::IgnoresLateAck { learner, zxid });
        }
        let leadership = &mut self.leadership;
        let acked = &mut leadership.handlers[learner.index()].acked;
        for place in (*acked).max(commit)..index {
            leadership.outstanding[(place - commit) as usize].insert(learner);
        }
        *acked = index.max(*acked);
        let ackers = leadership.outstanding[(index - commit - 1) as usize];
        if !self.config.quorum.is_met_by(ackers) {
            let (count, needed) = (ackers.len(), self.config.quorum.size());
            ctx.note(match learner == self.id {
                true => Note::CountsOwnAck { count, needed },
                false => Note::CountsAck { learner, zxid, count, needed },
            });
        }
        self.commit_in_order(ctx);
    }

    pub(super) fn commit_in_order(&mut self, ctx: &mut impl Effects<Self>) {
        let (voters, learners) = (self.config.voters, self.leadership.forwarding);
        while let Some(&ackers) = self.leadership.outstanding.front()
            && self.config.quorum.is_met_by(ackers)
        {
            self.leadership.outstanding.pop_front();
            let (log, index) = (&self.durable.log, self.commit + 1);
            let (zxid, value) = (Zxid::at(log, index), log.get(index).and_then(|it| it.value));
            ctx.note(Note::Commits { zxid, count: ackers.len(), size: voters.len() });
            self.note_minority(ctx, ackers);
            self.send_packet(ctx, learners & voters, ToLearner::Commit(zxid));
            self.send_packet(
                ctx,
                learners - voters,
                ToLearner::Inform(Transaction { zxid, value }),
            );
            self.commit_through(ctx, index);
        }
    }
}

/// Followers and observers.
impl Zab {
    pub(super) fn on_proposal(&mut self, ctx: &mut impl Effects<Self>, transaction: Transaction) {
        let Transaction { zxid, value } = transaction;
        ctx.note(Note::Logs { value, zxid });
        self.durable.log.push(ctx, zxid.epoch, value);
        self.send_ack(ctx, true, ToLeader::Ack(zxid));
    }

    pub(super) fn on_commit(&mut self, ctx: &mut impl Effects<Self>, leader: NodeId, zxid: Zxid) {
        ctx.note(Note::LearnsCommit { leader, zxid });
        self.commit_through(ctx, zxid.index_in(&self.durable.log));
    }

    pub(super) fn on_inform(&mut self, ctx: &mut impl Effects<Self>, transaction: Transaction) {
        let Transaction { zxid, value } = transaction;
        ctx.note(Note::IsInformed { value, zxid });
        self.durable.log.push(ctx, zxid.epoch, value);
        self.commit_through(ctx, self.durable.log.last_index());
    }
}
