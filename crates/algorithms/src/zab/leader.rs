//! The leader's side of starting an epoch and of giving it up, after ZooKeeper's `Leader` and
//! `LearnerHandler`.

use super::messages::{AckEpoch, Message, Timer, ToLeader, ToLearner};
use super::notes::Note;
use super::zxid::Zxid;
use super::{Phase, Zab};
use crate::minority::is_minority;
use hustings_protocol::{Effects, NodeId, NodeSet, Role};
use std::collections::VecDeque;

/// What a leader knows of one learner.
#[derive(Clone, Copy, Default, Hash)]
pub struct LearnerHandler {
    socket: u32,
    /// How many checks have passed since it was last heard.
    silent_ticks: u32,
    /// The last zxid that its ACKEPOCH reported, until it is sent the history.
    reported: Option<Zxid>,
    /// The last index that it has acknowledged in this epoch, on any socket.
    pub acked: u32,
}

#[derive(Clone, Default, Hash)]
pub struct Leadership {
    pub handlers: Vec<LearnerHandler>,
    /// The learners whose sockets are open.
    pub connected: NodeSet,
    /// Those of them that have been sent the history, and so get all that follows it.
    pub forwarding: NodeSet,
    /// Those of them that have acknowledged NEWLEADER.
    pub synced: NodeSet,
    /// The voters that count towards the present start-up quorum.
    counted: NodeSet,
    /// The highest `acceptedEpoch` reported.
    highest_epoch: u32,
    /// The next packet must wait for a write of `acceptedEpoch` or `currentEpoch`.
    has_epoch_to_save: bool,
    /// For each proposal after the commit index, the voters that have logged it.
    pub outstanding: VecDeque<NodeSet>,
    /// Pings go out every half tick, and every second one comes with a check.
    checks_next: bool,
}

impl Leadership {
    /// That of an epoch which these followers have already joined.
    pub fn of_established(size: usize, followers: NodeSet) -> Leadership {
        Leadership {
            handlers: vec![LearnerHandler::default(); size],
            connected: followers,
            forwarding: followers,
            synced: followers,
            ..Leadership::default()
        }
    }
}

impl Zab {
    pub(super) fn lead(&mut self, ctx: &mut impl Effects<Self>) {
        ctx.note(Note::Leads { round: self.election.round });
        (self.role, self.durable.snapshot) = (Role::Leader, self.last_zxid());
        self.leadership = Leadership {
            handlers: vec![LearnerHandler::default(); self.config.size],
            highest_epoch: self.durable.accepted_epoch,
            ..Leadership::default()
        };
        self.await_quorum(ctx, Phase::Connection);
    }

    /// While an epoch starts, packets wait for the leader's disk. So by the time that a learner's answer
    /// makes a quorum, the leader's own part in it is saved.
    pub(super) fn send_packet(
        &mut self,
        ctx: &mut impl Effects<Self>,
        learners: NodeSet,
        packet: ToLearner,
    ) {
        for learner in learners {
            let socket = self.leadership.handlers[learner.index()].socket;
            let message = Message::ToLearner(socket, packet.clone());
            if self.phase == Phase::Broadcast {
                ctx.send(learner, message);
            } else {
                let wrote = std::mem::take(&mut self.leadership.has_epoch_to_save);
                ctx.send_after_disk(learner, wrote, message);
            }
        }
    }

    pub(super) fn on_learner_packet(
        &mut self,
        ctx: &mut impl Effects<Self>,
        from: NodeId,
        socket: u32,
        packet: ToLeader,
    ) {
        if matches!(packet, ToLeader::Info { .. }) {
            if self.role != Role::Leader {
                ctx.note(Note::RefusesLearner { learner: from });
                return ctx.send(from, Message::ToLearner(socket, ToLearner::Refuse));
            }
            self.forget(from);
            self.leadership.connected.insert(from);
            self.leadership.handlers[from.index()].socket = socket;
        } else if !self.leadership.connected.contains(from)
            || self.leadership.handlers[from.index()].socket != socket
        {
            return ctx.note(Note::IgnoresOldSocket { from });
        }
        self.leadership.handlers[from.index()].silent_ticks = 0;
        match packet {
            ToLeader::Info { accepted_epoch, .. } => self.on_info(ctx, from, accepted_epoch),
            ToLeader::AckEpoch(ack) => self.on_ack_epoch(ctx, from, ack),
            ToLeader::AckNewLeader { last } => self.on_ack_new_leader(ctx, from, last),
            ToLeader::Request(value) => self.propose(ctx, value),
            ToLeader::Ack(zxid) => self.on_ack(ctx, from, zxid),
            ToLeader::Ping => {}
            ToLeader::Close => self.lose_learner(ctx, from),
        }
    }

    /// Starts to collect one of the three start-up quorums, of which the leader is always a member.
    fn await_quorum(&mut self, ctx: &mut impl Effects<Self>, phase: Phase) {
        (self.phase, self.leadership.counted) = (phase, NodeSet::only(self.id));
        ctx.set_timer(Timer::StartUp, self.config.read_timeout(false));
        self.advance_if_quorum(ctx);
    }

    /// Counts a learner, if it is a voter. Gives how many there are, and how many are needed.
    fn count(&mut self, learner: NodeId) -> (usize, usize) {
        self.leadership.counted = self.leadership.counted.with(learner) & self.config.voters;
        (self.leadership.counted.len(), self.config.quorum.size())
    }

    fn advance_if_quorum(&mut self, ctx: &mut impl Effects<Self>) {
        let voters = self.leadership.counted;
        if self.config.quorum.is_met_by(voters) {
            match self.phase {
                Phase::Connection => self.propose_epoch(ctx, voters),
                Phase::Discovery => self.enter_epoch(ctx, voters),
                _ => self.establish(ctx, voters),
            }
        }
    }

    fn on_info(&mut self, ctx: &mut impl Effects<Self>, learner: NodeId, theirs: u32) {
        if self.phase == Phase::Connection {
            self.leadership.highest_epoch = self.leadership.highest_epoch.max(theirs);
            let (count, needed) = self.count(learner);
            ctx.note(Note::CountsInfo { learner, epoch: theirs, count, needed });
            return self.advance_if_quorum(ctx);
        }
        let epoch = self.durable.accepted_epoch;
        self.send_packet(ctx, NodeSet::only(learner), ToLearner::LeaderInfo { epoch });
        ctx.note(Note::SendsLeaderInfo { learner, epoch });
    }

    fn propose_epoch(&mut self, ctx: &mut impl Effects<Self>, voters: NodeSet) {
        let highest = self.leadership.highest_epoch;
        let epoch = highest + 1;
        ctx.note(Note::ProposesEpoch { voters, highest, epoch });
        self.note_minority(ctx, voters);
        (self.durable.accepted_epoch, self.leadership.has_epoch_to_save) = (epoch, true);
        self.send_packet(ctx, self.leadership.connected, ToLearner::LeaderInfo { epoch });
        self.await_quorum(ctx, Phase::Discovery);
    }

    fn on_ack_epoch(&mut self, ctx: &mut impl Effects<Self>, learner: NodeId, ack: AckEpoch) {
        let AckEpoch { current_epoch: their_epoch, last: theirs, promised } = ack;
        if self.phase != Phase::Discovery {
            return self.sync_follower(ctx, learner, theirs);
        }
        self.leadership.handlers[learner.index()].reported = Some(theirs);
        let (epoch, ours) = (self.durable.current_epoch, self.last_zxid());
        let is_ahead = (their_epoch, theirs) > (epoch, ours);
        if !promised {
            ctx.note(Note::SkipsPromise { learner, epoch: self.durable.accepted_epoch });
        } else if is_ahead && self.config.freshest_wins {
            ctx.note(Note::DropsFresher { learner, their_epoch, theirs, epoch, ours });
            self.disconnect(ctx, learner);
        } else {
            if is_ahead {
                ctx.note(Note::OverlooksFresher { learner, their_epoch, theirs });
            }
            let (count, needed) = self.count(learner);
            ctx.note(Note::CountsPromise { learner, count, needed });
            self.advance_if_quorum(ctx);
        }
    }

    fn enter_epoch(&mut self, ctx: &mut impl Effects<Self>, voters: NodeSet) {
        self.durable.current_epoch = self.durable.accepted_epoch;
        ctx.note(Note::EntersEpoch { voters, epoch: self.durable.current_epoch });
        self.note_minority(ctx, voters);
        self.leadership.has_epoch_to_save = true;
        for learner in self.leadership.connected {
            if let Some(theirs) = self.leadership.handlers[learner.index()].reported.take() {
                self.sync_follower(ctx, learner, theirs);
            }
        }
        self.await_quorum(ctx, Phase::Synchronisation);
    }

    fn on_ack_new_leader(&mut self, ctx: &mut impl Effects<Self>, learner: NodeId, last: Zxid) {
        self.leadership.synced.insert(learner);
        if self.phase != Phase::Broadcast {
            let (count, needed) = self.count(learner);
            ctx.note(Note::CountsSynced { learner, count, needed });
            return self.advance_if_quorum(ctx);
        }
        ctx.note(Note::SendsUpToDate { learner });
        self.send_up_to_date(ctx, NodeSet::only(learner));
        // A latecomer has also logged the proposals that came with the history.
        if self.config.voters.contains(learner) && last.index_in(&self.durable.log) > self.commit {
            self.on_ack(ctx, learner, last);
        }
    }

    /// A quorum holds the leader's whole log, which is thereby committed.
    fn establish(&mut self, ctx: &mut impl Effects<Self>, voters: NodeSet) {
        let epoch = self.durable.current_epoch;
        ctx.note(Note::Establishes { voters, epoch });
        self.note_minority(ctx, voters);
        self.least_zxid = Zxid { epoch, counter: 0 };
        ctx.note(Note::TakesMarker { zxid: self.least_zxid });
        self.start_serving();
        self.set_commit(ctx, self.durable.log.last_index());
        self.send_up_to_date(ctx, self.leadership.synced);
        ctx.cancel_timer(Timer::StartUp);
        ctx.set_timer(Timer::Ping, self.config.heartbeat);
    }

    fn send_up_to_date(&mut self, ctx: &mut impl Effects<Self>, learners: NodeSet) {
        let committed = Zxid::at(&self.durable.log, self.commit);
        self.send_packet(ctx, learners, ToLearner::UpToDate { committed });
    }

    pub(super) fn ping(&mut self, ctx: &mut impl Effects<Self>) {
        let checks = self.leadership.checks_next;
        self.leadership.checks_next = !checks;
        if checks {
            self.disconnect_silent(ctx);
            let voters = (self.leadership.connected & self.config.voters).with(self.id);
            if !self.config.quorum.is_met_by(voters) {
                ctx.note(Note::LosesQuorum {
                    count: voters.len(),
                    needed: self.config.quorum.size(),
                });
                return self.shut_down(ctx);
            }
            if is_minority(self.config.quorum, voters) {
                let size = self.config.voters.len();
                ctx.note(Note::LeadsMinority { count: voters.len(), size });
            }
        }
        self.send_packet(ctx, self.leadership.forwarding, ToLearner::Ping);
        ctx.set_timer(Timer::Ping, self.config.heartbeat);
    }

    fn disconnect_silent(&mut self, ctx: &mut impl Effects<Self>) {
        for learner in self.leadership.connected {
            let is_synced = self.leadership.synced.contains(learner);
            let silent_ticks = &mut self.leadership.handlers[learner.index()].silent_ticks;
            *silent_ticks += 1;
            if *silent_ticks > self.config.tick_limit(is_synced) {
                ctx.note(Note::DropsSilent { learner });
                self.disconnect(ctx, learner);
            }
        }
    }

    pub(super) fn fail_to_start(&mut self, ctx: &mut impl Effects<Self>) {
        let packet = match self.phase {
            Phase::Connection => "FOLLOWERINFO",
            Phase::Discovery => "ACKEPOCH",
            _ => "ACK NEWLEADER",
        };
        let (count, needed) = (self.leadership.counted.len(), self.config.quorum.size());
        ctx.note(Note::FailsToStart { packet, count, needed });
        self.shut_down(ctx);
    }

    /// The leader misses the learner only at its next check.
    pub(super) fn lose_learner(&mut self, ctx: &mut impl Effects<Self>, learner: NodeId) {
        ctx.note(Note::LosesLearner { learner });
        self.forget(learner);
    }

    pub(super) fn close_learners(&mut self, ctx: &mut impl Effects<Self>) {
        self.send_packet(ctx, self.leadership.connected, ToLearner::Close);
        self.leadership = Leadership::default();
    }

    fn disconnect(&mut self, ctx: &mut impl Effects<Self>, learner: NodeId) {
        self.send_packet(ctx, NodeSet::only(learner), ToLearner::Close);
        self.forget(learner);
    }

    /// What the learner has promised and acknowledged is on its disk, and still counts.
    fn forget(&mut self, learner: NodeId) {
        let leadership = &mut self.leadership;
        leadership.connected.remove(learner);
        leadership.forwarding.remove(learner);
        leadership.synced.remove(learner);
        leadership.handlers[learner.index()].reported = None;
    }
}
