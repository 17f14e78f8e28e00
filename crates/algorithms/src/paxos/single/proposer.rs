//! The proposer: two phases, back-off when a rival overtakes it, and telling the learners.

use super::super::acceptor::Nack;
use super::messages::{Message, Note, Promise, Timer};
use super::{Paxos, SLOT};
use crate::minority::note_minority;
use hustings_protocol::{
    Answer, Ballot, Command, Duration, Effects, NodeId, NodeSet, Proposal, Request, RequestId,
};

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Phase {
    #[default]
    Idle,
    Preparing,
    /// It has a quorum of promises, and waits for a value to propose.
    Ready,
    Accepting(Proposal),
    BackingOff,
    /// Its own ballot was chosen, and it has heard of no higher one.
    Won,
}

#[derive(Clone, Default, Hash)]
pub struct Proposer {
    pub phase: Phase,
    pub ballot: Ballot,
    /// What it proposes if it is free to: the first write that waits.
    pub own: Option<RequestId>,
    /// The acceptors that have said yes in this phase.
    pub supporters: NodeSet,
    /// The highest proposal that their promises report.
    pub highest: Option<Proposal>,
    /// The requests that wait for the outcome, and how many of them are older than the ballot.
    pub clients: Vec<Request>,
    older_clients: usize,
    /// What it has to tell the learners, and which of them have yet to confirm it.
    outcome: Option<Proposal>,
    unconfirmed: NodeSet,
}

impl Proposer {
    pub fn is_busy(&self) -> bool {
        !matches!(self.phase, Phase::Idle | Phase::Ready | Phase::Won)
    }
}

impl Paxos {
    /// A write runs a ballot even on a node that knows the outcome, which is how latecomers hear of it.
    pub(super) fn serve(&mut self, ctx: &mut impl Effects<Self>, request: Request) {
        let proposer = &mut self.proposer;
        proposer.clients.push(request);
        if let Request::Write(value) = request {
            proposer.own.get_or_insert(value);
        }
        if proposer.is_busy() {
            ctx.note(Note::Joins { ballot: proposer.ballot });
        } else if proposer.phase == Phase::Ready && proposer.own.is_some() {
            self.propose(ctx);
        } else {
            self.prepare(ctx);
        }
    }

    /// Phase 1a.
    pub(super) fn prepare(&mut self, ctx: &mut impl Effects<Self>) {
        let promised = self.durable.acceptor.promised();
        let ballot = Ballot::next(&mut self.durable.round, self.id, promised);
        let proposer = &mut self.proposer;
        (proposer.ballot, proposer.highest) = (ballot, None);
        proposer.older_clients = proposer.clients.len();
        ctx.note(match self.own_command() {
            Some(command) => Note::Prepares { ballot, command },
            None => Note::PreparesWithoutValue { ballot },
        });
        ctx.cancel_timer(Timer::Backoff);
        self.begin(ctx, Phase::Preparing, Message::Prepare(ballot));
    }

    fn own_command(&self) -> Option<Command> {
        let Proposer { own: value, ballot, .. } = self.proposer;
        value.map(|_| Command { origin: ballot.round, value })
    }

    fn begin(&mut self, ctx: &mut impl Effects<Self>, phase: Phase, request: Message) {
        (self.proposer.phase, self.proposer.supporters) = (phase, NodeSet::EMPTY);
        ctx.broadcast(self.config.acceptors, request);
        ctx.set_timer(Timer::Retry, self.config.retry);
    }

    pub(super) fn on_promise(&mut self, ctx: &mut impl Effects<Self>, from: NodeId, it: Promise) {
        if !self.count_reply(ctx, from, it.ballot, Phase::Preparing) {
            return;
        }
        Proposal::keep_highest(&mut self.proposer.highest, it.accepted);
        let (quorum, acceptors) = (self.config.quorum, self.proposer.supporters);
        if quorum.is_met_by(acceptors) {
            self.propose(ctx);
            note_minority(ctx, quorum, acceptors);
        } else {
            let (count, needed) = (acceptors.len(), quorum.size());
            ctx.note(match from == self.id {
                true => Note::CountsOwnPromise { count, needed },
                false => Note::CountsPromise { acceptor: from, count, needed },
            });
        }
    }

    /// Counts an acceptor's yes to a phase, unless it is late or repeated. Says whether it did.
    fn count_reply(
        &mut self,
        ctx: &mut impl Effects<Self>,
        acceptor: NodeId,
        ballot: Ballot,
        phase: Phase,
    ) -> bool {
        if (self.proposer.phase, self.proposer.ballot) != (phase, ballot) {
            ctx.note(Note::IgnoresLateReply { acceptor, ballot });
        } else if self.proposer.supporters.contains(acceptor) {
            ctx.note(Note::HasCounted { acceptor, ballot });
        } else {
            self.proposer.supporters.insert(acceptor);
            return true;
        }
        false
    }

    /// Phase 2a. The highest reported proposal may already be chosen, so it goes before the proposer's own.
    fn propose(&mut self, ctx: &mut impl Effects<Self>) {
        let Proposer { ballot, supporters: acceptors, highest, .. } = self.proposer;
        let (command, note) = match (highest, self.own_command()) {
            (Some(highest), Some(command)) if !self.config.rules.adopt_highest => {
                (command, Note::IgnoresHighest { highest, command })
            }
            (Some(highest), None) if !self.config.rules.adopt_highest => {
                (highest.command, Note::AdoptsForLackOfValue { highest })
            }
            (Some(highest), _) => (highest.command, Note::Adopts { acceptors, highest }),
            (None, Some(command)) => {
                (command, Note::ProposesOwn { acceptors, proposal: Proposal { ballot, command } })
            }
            (None, None) => return self.on_nothing_chosen(ctx),
        };
        ctx.note(note);
        let proposal = Proposal { ballot, command };
        self.begin(ctx, Phase::Accepting(proposal), Message::Accept(proposal));
    }

    /// Nothing was chosen when the ballot began, which answers the reads that were waiting by then.
    fn on_nothing_chosen(&mut self, ctx: &mut impl Effects<Self>) {
        let proposer = &mut self.proposer;
        ctx.note(Note::FindsNothing { acceptors: proposer.supporters });
        for read in proposer.clients.drain(..proposer.older_clients) {
            ctx.answer(read.id(), Answer::Value { value: None, index: 0 });
        }
        proposer.phase = Phase::Ready;
        ctx.cancel_timer(Timer::Retry);
        if !proposer.clients.is_empty() {
            self.prepare(ctx);
        }
    }

    pub(super) fn on_accepted(
        &mut self,
        ctx: &mut impl Effects<Self>,
        acceptor: NodeId,
        proposal: Proposal,
    ) {
        if !self.count_reply(ctx, acceptor, proposal.ballot, Phase::Accepting(proposal)) {
            return;
        }
        let (quorum, acceptors) = (self.config.quorum, self.proposer.supporters);
        if !quorum.is_met_by(acceptors) {
            let (count, needed) = (acceptors.len(), quorum.size());
            return ctx.note(match acceptor == self.id {
                true => Note::CountsOwnAcceptance { count, needed },
                false => Note::CountsAcceptance { acceptor, count, needed },
            });
        }
        ctx.note(Note::SeesChosen { acceptors, proposal, size: self.config.acceptors.len() });
        note_minority(ctx, quorum, acceptors);
        self.learn(ctx, proposal.command);
        self.answer_clients(ctx, proposal.command);
        self.finish(ctx, Phase::Won, proposal);
        ctx.broadcast(self.proposer.unconfirmed, Message::Chosen(proposal));
    }

    /// A ballot under way runs its course. A proposer that is waiting to try again has nothing left to do,
    /// bar seeing that every learner has heard.
    pub(super) fn on_outcome(&mut self, ctx: &mut impl Effects<Self>, proposal: Proposal) {
        self.answer_clients(ctx, proposal.command);
        match self.proposer.phase {
            Phase::BackingOff => {
                ctx.note(Note::StopsProposing);
                self.finish(ctx, Phase::Idle, proposal);
            }
            Phase::Ready | Phase::Won => _ = self.abandon_below(ctx, proposal.ballot),
            Phase::Idle | Phase::Preparing | Phase::Accepting(_) => {}
        }
    }

    fn answer_clients(&mut self, ctx: &mut impl Effects<Self>, command: Command) {
        if !self.proposer.clients.is_empty() {
            ctx.note(Note::Answers { command });
        }
        self.proposer.older_clients = 0;
        for request in self.proposer.clients.drain(..) {
            let answer = match (request, command.value) {
                (Request::Write(_), Some(value)) => Answer::Chosen(value),
                (_, value) => Answer::Value { value, index: SLOT },
            };
            ctx.answer(request.id(), answer);
        }
    }

    fn finish(&mut self, ctx: &mut impl Effects<Self>, phase: Phase, outcome: Proposal) {
        let proposer = &mut self.proposer;
        (proposer.phase, proposer.own, proposer.outcome) = (phase, None, Some(outcome));
        proposer.unconfirmed = self.config.learners;
        ctx.cancel_timer(Timer::Backoff);
        ctx.set_timer(Timer::Retry, self.config.retry);
        self.on_learned(ctx, self.id);
    }

    pub(super) fn on_learned(&mut self, ctx: &mut impl Effects<Self>, learner: NodeId) {
        self.proposer.unconfirmed.remove(learner);
        if self.proposer.unconfirmed.is_empty() && !self.proposer.is_busy() {
            ctx.cancel_timer(Timer::Retry);
        }
    }

    pub(super) fn on_nack(&mut self, ctx: &mut impl Effects<Self>, acceptor: NodeId, nack: Nack) {
        self.durable.round = self.durable.round.max(nack.promised.round);
        if !self.abandon_below(ctx, nack.promised) {
            ctx.note(Note::IgnoresOldNack { acceptor, ballot: nack.refused });
        }
    }

    /// Abandons a ballot that a rival's has overtaken, and says whether it did.
    pub(super) fn abandon_below(&mut self, ctx: &mut impl Effects<Self>, rival: Ballot) -> bool {
        let ballot = self.proposer.ballot;
        match self.proposer.phase {
            _ if rival <= ballot => return false,
            Phase::Idle | Phase::BackingOff => return false,
            Phase::Ready | Phase::Won => {
                ctx.note(Note::StepsDown { ballot, rival });
                self.proposer.phase = Phase::Idle;
            }
            Phase::Preparing | Phase::Accepting(_) => self.back_off(ctx, ballot, rival),
        }
        true
    }

    fn back_off(&mut self, ctx: &mut impl Effects<Self>, ballot: Ballot, rival: Ballot) {
        let wait = self.config.backoff;
        if wait.hi == 0 {
            ctx.note(Note::RetriesAtOnce { ballot, rival });
            return self.prepare(ctx);
        }
        ctx.note(if wait.lo == wait.hi {
            Note::BacksOff { ballot, rival, wait: Duration(wait.hi) }
        } else {
            Note::BacksOffAtRandom { ballot, rival }
        });
        self.proposer.phase = Phase::BackingOff;
        ctx.cancel_timer(Timer::Retry);
        ctx.set_timer(Timer::Backoff, wait);
    }

    /// Silence is no reason for a new ballot: the same request is broadcast again.
    pub(super) fn repeat(&mut self, ctx: &mut impl Effects<Self>) {
        let Proposer { phase, ballot, supporters, outcome, unconfirmed, .. } = self.proposer;
        let acceptors = self.config.acceptors;
        let repeats = Note::Repeats { ballot, silent: acceptors - supporters };
        let (to, message, note) = match (phase, outcome) {
            (Phase::Preparing, _) => (acceptors, Message::Prepare(ballot), repeats),
            (Phase::Accepting(proposal), _) => (acceptors, Message::Accept(proposal), repeats),
            (_, Some(chosen)) => {
                (unconfirmed, Message::Reminder(chosen), Note::Reminds { silent: unconfirmed })
            }
            (_, None) => return,
        };
        ctx.note(note);
        ctx.broadcast(to, message);
        ctx.set_timer(Timer::Retry, self.config.retry);
    }
}
