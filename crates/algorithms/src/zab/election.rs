//! Fast Leader Election, after ZooKeeper's `FastLeaderElection.lookForLeader`.

use super::messages::{Message, Timer};
use super::notes::Note;
use super::vote::{BallotBox, Criterion, Notification, State, Vote};
use super::{Phase, Zab};
use hustings_protocol::time::{Micros, Span};
use hustings_protocol::{Duration, Effects, NodeId, NodeSet, Role, Unhashed};

#[derive(Clone, Hash)]
pub struct Election {
    /// ZooKeeper's `logicalclock`, which has nothing to do with epochs.
    pub round: u32,
    /// The current vote or, once the server has settled, the final one.
    pub vote: Vote,
    /// This round's votes: ZooKeeper's `recvset`.
    pub received: BallotBox,
    /// The senders in `received` whose vote is identical to ours.
    pub agreeing: NodeSet,
    /// The answers of FOLLOWING and LEADING servers, of any round.
    pub out_of_election: BallotBox,
    /// What decided the latest comparison.
    pub decided_by: Unhashed<Option<Criterion>>,
    pub finalizing: bool,
    resend_after: Unhashed<Micros>,
    /// The newest notification for each peer, which a new connection replays.
    newest: Vec<Option<Notification>>,
}

impl Election {
    pub fn new(vote: Vote) -> Election {
        Election {
            round: 0,
            vote,
            received: BallotBox::default(),
            agreeing: NodeSet::EMPTY,
            out_of_election: BallotBox::default(),
            decided_by: Unhashed(None),
            finalizing: false,
            resend_after: Unhashed(0),
            newest: Vec::new(),
        }
    }

    /// Ends the first round with a vote, without holding it.
    pub fn settle(&mut self, size: usize, vote: Vote) {
        (self.round, self.vote) = (1, vote);
        self.received.clear(size);
        self.out_of_election.clear(size);
        self.newest.resize(size, None);
    }

    /// What the server holds from one voter: a vote of this round, or else an answer from outside it.
    pub fn ballot_of(&self, voter: NodeId) -> Option<&Notification> {
        self.received.get(voter).or(self.out_of_election.get(voter))
    }

    pub fn footprint(&self) -> usize {
        self.received.footprint() + self.out_of_election.footprint() + size_of_val(&self.newest[..])
    }
}

impl Zab {
    /// Becomes LOOKING, in a new round.
    pub(super) fn look_for_leader(&mut self, ctx: &mut impl Effects<Self>) {
        Timer::ALL.iter().for_each(|&timer| ctx.cancel_timer(timer));
        (self.role, self.phase) = (Role::Looking, Phase::Election);
        self.enter_round(self.election.round + 1);
        let election = &mut self.election;
        election.out_of_election.clear(self.config.size);
        election.newest.resize(self.config.size, None);
        (election.finalizing, election.resend_after.0) = (false, self.config.first_resend);
        let (round, Vote { epoch, zxid, .. }) = (election.round, election.vote);
        ctx.note(if self.is_voter() { Note::Looks { round, epoch, zxid } } else { Note::Asks });
        self.broadcast_vote(ctx);
        self.tally(ctx);
    }

    fn enter_round(&mut self, round: u32) {
        let (epoch, zxid) = (self.durable.current_epoch, self.last_zxid());
        let election = &mut self.election;
        (election.round, election.vote) = (round, Vote { epoch, zxid, leader: self.id });
        election.received.clear(self.config.size);
        election.decided_by.0 = None;
    }

    fn notification(&self) -> Notification {
        let state = match self.role {
            Role::Leader => State::Leading,
            Role::Follower => State::Following,
            _ if self.is_voter() => State::Looking,
            _ => State::Asking,
        };
        Notification { vote: self.election.vote, round: self.election.round, state }
    }

    /// Only having something to send makes a server open a connection.
    fn notify(&mut self, ctx: &mut impl Effects<Self>, peer: NodeId, notification: Notification) {
        self.election.newest[peer.index()] = Some(notification);
        if self.connections.contains(peer) {
            ctx.send_newest(peer, Message::Notification(notification));
        } else {
            ctx.connect(peer);
        }
    }

    pub(super) fn replay(&self, ctx: &mut impl Effects<Self>, peer: NodeId) {
        if let Some(&Some(notification)) = self.election.newest.get(peer.index()) {
            ctx.note(Note::Replays { peer });
            ctx.send_newest(peer, Message::Notification(notification));
        }
    }

    /// Notifies every voter. The server's own copy goes straight into its box.
    fn broadcast_vote(&mut self, ctx: &mut impl Effects<Self>) {
        let ours = self.notification();
        for voter in self.config.voters.without(self.id) {
            self.notify(ctx, voter, ours);
        }
        if self.is_voter() {
            self.election.received.put(self.id, ours);
        }
        self.election.agreeing =
            self.election.received.matching(&Notification { state: State::Looking, ..ours });
    }

    pub(super) fn resend(&mut self, ctx: &mut impl Effects<Self>) {
        self.election.resend_after.0 =
            (2 * self.election.resend_after.0).min(self.config.last_resend);
        let (leader, next) = (self.election.vote.leader, Duration(self.election.resend_after.0));
        ctx.note(match self.is_voter() {
            true => Note::Resends { leader, next },
            false => Note::AsksAgain { next },
        });
        let peers = self.config.voters.without(self.id) - self.connections;
        if !peers.is_empty() {
            ctx.note(Note::Reconnects { peers });
        }
        self.broadcast_vote(ctx);
        self.tally(ctx);
    }

    pub(super) fn on_notification(
        &mut self,
        ctx: &mut impl Effects<Self>,
        from: NodeId,
        theirs: Notification,
    ) {
        let (leader, looking) = (self.election.vote.leader, self.role == Role::Looking);
        // An observer never answers: the voter would answer that in turn, without end.
        let answers = self.is_voter()
            && match theirs.state {
                State::Asking => true,
                State::Looking => !looking || theirs.round < self.election.round,
                State::Following | State::Leading => false,
            };
        if answers {
            self.notify(ctx, from, self.notification());
        }
        match (looking, answers) {
            (true, _) if theirs.state != State::Asking => self.handle_ballot(ctx, from, theirs),
            (true, _) => ctx.note(Note::AnswersObserver { from, leader }),
            (false, true) => ctx.note(Note::AnswersSettled { from, leader }),
            (false, false) => ctx.note(Note::IgnoresLateVote { from }),
        }
    }

    fn handle_ballot(&mut self, ctx: &mut impl Effects<Self>, from: NodeId, theirs: Notification) {
        let ours = self.election.round;
        if self.election.finalizing {
            let is_cancelled = self.cancels_wait(ctx, from, theirs.vote);
            // A vote that is counted below is compared again there.
            if !is_cancelled || theirs.state != State::Looking || theirs.round < ours {
                self.note_overlooked(ctx, self.election.vote, theirs.vote);
            }
            if !is_cancelled {
                return;
            }
        }
        if theirs.state != State::Looking {
            self.on_leader_report(ctx, from, theirs);
        } else if theirs.round < ours {
            ctx.note(Note::IgnoresOldRound { from, theirs: theirs.round, ours });
            ctx.set_timer(Timer::Resend, self.election.resend_after.0);
        } else {
            self.on_vote(ctx, from, theirs);
        }
    }

    /// A better vote, of any round, ends the finalize wait. Anything else starts it again.
    fn cancels_wait(&mut self, ctx: &mut impl Effects<Self>, from: NodeId, theirs: Vote) -> bool {
        let ours = self.election.vote;
        let verdict = ours.compare(theirs, &self.config);
        let is_better = verdict.is_some_and(|it| it.winner == theirs);
        if is_better {
            ctx.note(Note::CancelsWait { from, leader: theirs.leader });
            ctx.cancel_timer(Timer::Finalize);
            self.election.finalizing = false;
        } else {
            ctx.note(match verdict.filter(|_| theirs.leader != ours.leader) {
                Some(verdict) => Note::DiscardsWorse { from, worse: theirs.leader, verdict },
                None => Note::WaitsAgain { from, leader: ours.leader },
            });
            ctx.set_timer(Timer::Finalize, self.config.finalize_wait);
        }
        is_better
    }

    /// A LOOKING server's vote, of this round or a later one.
    fn on_vote(&mut self, ctx: &mut impl Effects<Self>, from: NodeId, theirs: Notification) {
        let is_new_round = theirs.round > self.election.round;
        if is_new_round {
            ctx.note(Note::EntersRound { from, round: theirs.round });
            self.enter_round(theirs.round);
        }
        let ours = self.election.vote;
        if let Some(verdict) = ours.compare(theirs.vote, &self.config) {
            (self.election.vote, self.election.decided_by.0) = (verdict.winner, Some(verdict.by));
            let leader = verdict.winner.leader;
            ctx.note(match verdict.winner == ours {
                true => Note::Keeps { from, leader, verdict },
                false => Note::Adopts { leader, verdict },
            });
        } else {
            ctx.note(Note::Agrees { from, leader: ours.leader });
        }
        self.note_overlooked(ctx, ours, theirs.vote);
        let is_repeat = self.election.received.get(from).is_some_and(|it| it.vote == theirs.vote);
        self.record(from, theirs);
        if is_new_round || self.election.vote != ours {
            self.broadcast_vote(ctx);
        }
        if !self.tally(ctx) {
            let (votes, needed) = (self.election.agreeing.len(), self.config.quorum.size());
            ctx.note(Note::Tallies { votes, needed });
            if is_repeat && theirs.vote != self.election.vote {
                self.resend_before_next_repeat(ctx);
            }
        }
    }

    /// A server that repeats a worse vote has missed ours, and each repeat puts off our resend. At the longest
    /// interval the two keep in step. Real timing drifts until the resend wins, so here it comes early by chance.
    fn resend_before_next_repeat(&self, ctx: &mut impl Effects<Self>) {
        let longest = self.config.last_resend;
        if self.election.resend_after.0 == longest {
            // Only a range that starts after the longest run has ended is too wide to draw from.
            let lo = longest.div_ceil(2);
            ctx.set_timer(Timer::Resend, Span { lo, hi: longest.min(lo + Micros::from(u32::MAX)) });
        }
    }

    /// Says so if the fresher of two votes has lost, as `freshest-wins` is off.
    fn note_overlooked(&self, ctx: &mut impl Effects<Self>, ours: Vote, theirs: Vote) {
        if self.config.freshest_wins || !self.config.voters.contains(ours.leader) {
            return;
        }
        let winner = ours.compare(theirs, &self.config).map_or(ours, |it| it.winner);
        let loser = if winner == ours { theirs } else { ours };
        let Vote { epoch, zxid, leader: fresher } = loser;
        if (epoch, zxid) > (winner.epoch, winner.zxid) {
            ctx.note(Note::OverlooksFresherVote { fresher, epoch, zxid });
        }
    }

    fn record(&mut self, from: NodeId, theirs: Notification) {
        let election = &mut self.election;
        election.received.put(from, theirs);
        if theirs.vote == election.vote {
            election.agreeing.insert(from);
        } else {
            election.agreeing.remove(from);
        }
    }

    /// Says whether a quorum agrees with the server's own vote. If so, it starts the finalize wait.
    fn tally(&mut self, ctx: &mut impl Effects<Self>) -> bool {
        let has_quorum = self.config.quorum.is_met_by(self.election.agreeing);
        if has_quorum {
            self.begin_wait(ctx);
        } else {
            ctx.set_timer(Timer::Resend, self.election.resend_after.0);
        }
        has_quorum
    }

    fn begin_wait(&mut self, ctx: &mut impl Effects<Self>) {
        let (voters, leader) = (self.election.agreeing, self.election.vote.leader);
        let wait = self.config.finalize_wait;
        ctx.note(Note::Waits { leader, wait: Duration(wait) });
        self.note_minority(ctx, voters);
        ctx.cancel_timer(Timer::Resend);
        ctx.set_timer(Timer::Finalize, wait);
        self.election.finalizing = true;
    }

    pub(super) fn finalize(&mut self, ctx: &mut impl Effects<Self>) {
        ctx.note(Note::HearsNothingBetter);
        self.leave_election(ctx);
    }

    /// A FOLLOWING or LEADING server's answer, which may let this one join with no finalize wait.
    fn on_leader_report(
        &mut self,
        ctx: &mut impl Effects<Self>,
        from: NodeId,
        theirs: Notification,
    ) {
        let mut in_round = None;
        if theirs.round == self.election.round {
            self.record(from, theirs);
            in_round = self.quorum_for(&self.election.received, &theirs);
        }
        self.election.out_of_election.put(from, theirs);
        let leader = theirs.vote.leader;
        let in_any_round = || self.quorum_for(&self.election.out_of_election, &theirs);
        if let Some(voters) = in_round.or_else(in_any_round) {
            ctx.note(Note::Joins { voters, leader });
            self.note_minority(ctx, voters);
            let election = &mut self.election;
            (election.round, election.vote, election.decided_by.0) =
                (theirs.round, theirs.vote, None);
            return self.leave_election(ctx);
        }
        let reports = self.election.out_of_election.naming(leader);
        ctx.note(Note::HearsOfLeader { from, leader, reports, needed: self.config.quorum.size() });
        ctx.set_timer(Timer::Resend, self.election.resend_after.0);
    }

    /// The quorum in a box that matches an answer, provided that its leader has said that it leads.
    fn quorum_for(&self, ballots: &BallotBox, answer: &Notification) -> Option<NodeSet> {
        let leader = answer.vote.leader;
        let is_vouched_for = if leader == self.id {
            answer.round == self.election.round
        } else {
            ballots.get(leader).is_some_and(|its| its.state == State::Leading)
        };
        is_vouched_for
            .then(|| ballots.matching(answer))
            .filter(|&it| self.config.quorum.is_met_by(it))
    }

    /// Takes the role that the vote implies. Nobody announces the result.
    fn leave_election(&mut self, ctx: &mut impl Effects<Self>) {
        ctx.cancel_timer(Timer::Resend);
        (self.election.finalizing, self.phase) = (false, Phase::Connection);
        if self.election.vote.leader == self.id {
            self.lead(ctx);
        } else {
            self.follow_leader(ctx);
        }
    }
}
