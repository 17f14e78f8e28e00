//! A follower's or observer's side of discovery, synchronisation and giving up, after ZooKeeper's `Learner`.

use super::messages::{AckEpoch, Message, Timer, ToLeader, ToLearner, Transfer};
use super::notes::Note;
use super::{Phase, Zab};
use hustings_protocol::time::{MILLISECOND, Micros};
use hustings_protocol::{Duration, Effects, NodeId, Role};
use std::rc::Rc;

const CONNECTION_ATTEMPTS: u8 = 5;
/// A learner rejects an earlier epoch again and again. On an instant network that must still take time.
const TIME_TO_LEAVE: Micros = MILLISECOND;

/// A learner's socket to its leader.
#[derive(Clone, Default, Hash)]
pub struct Socket {
    /// It rises with every attempt, so that no old packet is taken for a new one.
    number: u32,
    pub is_open: bool,
    attempts: u8,
    /// The history that waits for NEWLEADER.
    pub transfer: Option<Rc<Transfer>>,
}

impl Zab {
    pub(super) fn follow_leader(&mut self, ctx: &mut impl Effects<Self>) {
        let (leader, votes) = (self.election.vote.leader, self.is_voter());
        self.role = if votes { Role::Follower } else { Role::Observer };
        ctx.note(if votes { Note::Follows { leader } } else { Note::Observes { leader } });
        self.socket.attempts = 0;
        self.connect(ctx);
    }

    /// Makes one more attempt to reach the leader, if any is left.
    pub(super) fn connect(&mut self, ctx: &mut impl Effects<Self>) {
        let leader = self.election.vote.leader;
        if self.socket.attempts == CONNECTION_ATTEMPTS {
            ctx.note(Note::CannotConnect { leader, attempts: CONNECTION_ATTEMPTS });
            return self.shut_down(ctx);
        }
        self.socket.attempts += 1;
        if self.connections.contains(leader) {
            return self.open_socket(ctx);
        }
        let (attempt, most) = (self.socket.attempts, CONNECTION_ATTEMPTS);
        ctx.note(Note::TriesToConnect { leader, attempt, most });
        ctx.connect(leader);
        ctx.set_timer(Timer::Retry, self.retry_pause());
    }

    fn retry_pause(&self) -> Micros {
        self.config.first_resend / 2
    }

    pub(super) fn awaits_connection_to(&self, peer: NodeId) -> bool {
        self.phase == Phase::Connection && self.leader() == Some(peer) && !self.socket.is_open
    }

    pub(super) fn open_socket(&mut self, ctx: &mut impl Effects<Self>) {
        let (leader, accepted_epoch) = (self.election.vote.leader, self.durable.accepted_epoch);
        ctx.note(Note::Connects { leader, epoch: accepted_epoch });
        (self.socket.number, self.socket.is_open) = (self.socket.number + 1, true);
        self.reply(ctx, ToLeader::Info { accepted_epoch, observer: !self.is_voter() });
        ctx.cancel_timer(Timer::Retry);
        ctx.set_timer(Timer::Silence, self.config.read_timeout(false));
    }

    fn on_refusal(&mut self, ctx: &mut impl Effects<Self>, leader: NodeId) {
        self.socket.is_open = false;
        let (attempt, most) = (self.socket.attempts, CONNECTION_ATTEMPTS);
        if attempt == most {
            ctx.note(Note::CannotConnect { leader, attempts: most });
            return self.shut_down(ctx);
        }
        ctx.note(Note::Retries { leader, attempt, pause: Duration(self.retry_pause()) });
        ctx.cancel_timer(Timer::Silence);
        ctx.set_timer(Timer::Retry, self.retry_pause());
    }

    pub(super) fn has_socket_to(&self, peer: NodeId) -> bool {
        self.socket.is_open && self.election.vote.leader == peer
    }

    pub(super) fn reply(&self, ctx: &mut impl Effects<Self>, packet: ToLeader) {
        ctx.send(self.election.vote.leader, Message::ToLeader(self.socket.number, packet));
    }

    pub(super) fn send_ack(&self, ctx: &mut impl Effects<Self>, wrote: bool, packet: ToLeader) {
        let message = Message::ToLeader(self.socket.number, packet);
        ctx.send_after_disk(self.election.vote.leader, wrote, message);
    }

    pub(super) fn on_leader_packet(
        &mut self,
        ctx: &mut impl Effects<Self>,
        from: NodeId,
        socket: u32,
        packet: ToLearner,
    ) {
        if !self.has_socket_to(from) || socket != self.socket.number {
            return ctx.note(Note::IgnoresOldSocket { from });
        }
        match packet {
            ToLearner::Refuse => self.on_refusal(ctx, from),
            ToLearner::LeaderInfo { epoch } => self.on_leader_info(ctx, from, epoch),
            ToLearner::Sync(transfer) => {
                ctx.note(Note::HoldsTransfer { leader: from });
                (self.phase, self.socket.transfer) = (Phase::Synchronisation, Some(transfer));
            }
            ToLearner::NewLeader { epoch } => self.on_new_leader(ctx, from, epoch),
            ToLearner::UpToDate { committed } => {
                ctx.note(Note::Serves { leader: from, epoch: self.durable.current_epoch });
                self.start_serving();
                self.commit_through(ctx, committed.index_in(&self.durable.log));
            }
            ToLearner::Proposal(transaction) => self.on_proposal(ctx, transaction),
            ToLearner::Commit(zxid) => self.on_commit(ctx, from, zxid),
            ToLearner::Inform(transaction) => self.on_inform(ctx, transaction),
            ToLearner::Ping => self.reply(ctx, ToLeader::Ping),
            ToLearner::Close => self.lose_leader(ctx),
        }
        if self.socket.is_open {
            ctx.set_timer(Timer::Silence, self.config.read_timeout(self.phase == Phase::Broadcast));
        }
    }

    fn on_leader_info(&mut self, ctx: &mut impl Effects<Self>, leader: NodeId, epoch: u32) {
        let old = self.durable.accepted_epoch;
        if epoch < old {
            ctx.note(Note::RejectsEpoch { leader, theirs: epoch, ours: old });
            self.close_socket(ctx);
            self.phase = Phase::Discovery;
            return ctx.set_timer(Timer::Leave, TIME_TO_LEAVE);
        }
        (self.phase, self.durable.accepted_epoch) = (Phase::Discovery, epoch);
        let (current, last) = (self.durable.current_epoch, self.last_zxid());
        let promised = epoch > old;
        ctx.note(match promised {
            true => Note::Promises { leader, epoch, old, zxid: last },
            false => Note::HasPromised { leader, epoch },
        });
        let packet = ToLeader::AckEpoch(AckEpoch { current_epoch: current, last, promised });
        self.send_ack(ctx, promised, packet);
    }

    /// Saves the history and the epoch in one step. A crash that left either without the other would let
    /// the server's next vote misstate its log.
    fn on_new_leader(&mut self, ctx: &mut impl Effects<Self>, leader: NodeId, epoch: u32) {
        let transfer = self.socket.transfer.take().expect("NEWLEADER follows the history");
        self.sync_with_leader(ctx, &transfer);
        self.durable.current_epoch = epoch;
        let last = self.last_zxid();
        ctx.note(Note::Synchronises { leader, epoch });
        self.send_ack(ctx, true, ToLeader::AckNewLeader { last });
    }

    pub(super) fn on_read_timeout(&mut self, ctx: &mut impl Effects<Self>) {
        ctx.note(Note::HearsNothing { leader: self.election.vote.leader });
        self.shut_down(ctx);
    }

    pub(super) fn lose_leader(&mut self, ctx: &mut impl Effects<Self>) {
        ctx.note(Note::LosesConnection { leader: self.election.vote.leader });
        self.socket.is_open = false;
        self.shut_down(ctx);
    }

    pub(super) fn close_socket(&mut self, ctx: &mut impl Effects<Self>) {
        if self.socket.is_open {
            self.reply(ctx, ToLeader::Close);
        }
        (self.socket.is_open, self.socket.transfer) = (false, None);
    }
}
