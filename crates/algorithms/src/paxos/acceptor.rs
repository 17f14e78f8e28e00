//! The acceptor, on whose two rules all of Paxos's safety rests.

use super::Rules;
use hustings_protocol::{
    Ballot, Command, Effects, Observation, Observer, Proposal, Protocol, Unhashed, notes,
};

/// One promise that covers all slots, and each slot's latest accepted proposal. Slots count from 1.
#[derive(Clone, Default, Hash)]
pub struct Acceptor {
    promised: Ballot,
    accepted: Vec<Option<Proposal>>,
    /// Whether the checks have yet to hear what it started with.
    is_unannounced: bool,
    /// The highest promise that a crash lost, and the highest ballot that it took without promising it,
    /// each as a rule is off. Only sentences read them.
    lost: Unhashed<Ballot>,
    unpromised: Unhashed<Ballot>,
}

// What an acceptor does only because a rule is off.
notes! { "paxos":
    Milestone KeepsPromiseInMemory,
    Breaks("persist-promise") HasLostPromise { ballot: Ballot },
    Breaks("persist-promise") BreaksLostPromise { ballot: Ballot },
    Breaks("accept-raises-promise") DoesNotRaisePromise,
    Breaks("accept-raises-promise") GoesBelowAccepted { ballot: Ballot },
}

/// Whether a rule that is off would have refused the request.
pub fn should_refuse(broken: &Option<Note>) -> bool {
    matches!(broken, Some(Note::BreaksLostPromise { .. } | Note::GoesBelowAccepted { .. }))
}

pub fn note_broken_rule<P: Protocol>(ctx: &mut impl Effects<P>, broken: Option<Note>) {
    broken.into_iter().for_each(|note| ctx.note(note));
}

/// A refusal, with the higher promise that forbids the request.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Nack {
    pub refused: Ballot,
    pub promised: Ballot,
}

/// A yes, with what to say if a rule that is off played a part, or a no.
pub type Response = Result<Option<Note>, Nack>;

impl Acceptor {
    /// An acceptor as a scenario starts it.
    pub fn holding(promised: Ballot, accepted: Vec<Option<Proposal>>) -> Acceptor {
        Acceptor { promised, is_unannounced: !accepted.is_empty(), accepted, ..Acceptor::default() }
    }

    /// Says, once, that the checks must be told what it started with.
    pub fn take_unannounced(&mut self) -> bool {
        std::mem::take(&mut self.is_unannounced)
    }

    /// Phase 1b: promises to accept nothing below `ballot`.
    /// A repeated Prepare gets the same promise again.
    pub fn prepare(&mut self, rules: Rules, ballot: Ballot) -> Response {
        let broken = self.check_promise(ballot)?;
        Ok(broken.or(self.promise(rules, ballot)))
    }

    /// Phase 2b: accepts commands for the slots from `first`.
    pub fn accept(
        &mut self,
        observer: &mut impl Observer,
        rules: Rules,
        ballot: Ballot,
        first: u32,
        commands: &[Command],
    ) -> Response {
        let mut broken = self.check_promise(ballot)?;
        // It may have missed the Prepare, and a late, lower Accept must not overwrite this one.
        if rules.accept_raises_promise {
            broken = broken.or(self.promise(rules, ballot));
        } else if ballot > self.promised.max(self.unpromised.0) {
            self.unpromised.0 = ballot;
            broken = broken.or(Some(Note::DoesNotRaisePromise));
        }
        for (slot, &command) in (first..).zip(commands) {
            let proposal = Proposal { ballot, command };
            self.accepted.resize(self.accepted.len().max(slot as usize), None);
            self.accepted[slot as usize - 1] = Some(proposal);
            observer.observe(Observation::Accepted(slot, proposal));
        }
        Ok(broken)
    }

    fn check_promise(&self, ballot: Ballot) -> Response {
        if ballot < self.promised {
            Err(Nack { refused: ballot, promised: self.promised })
        } else if ballot < self.lost.0 {
            Ok(Some(Note::BreaksLostPromise { ballot: self.lost.0 }))
        } else {
            Ok((ballot < self.unpromised.0)
                .then_some(Note::GoesBelowAccepted { ballot: self.unpromised.0 }))
        }
    }

    fn promise(&mut self, rules: Rules, ballot: Ballot) -> Option<Note> {
        let is_new = std::mem::replace(&mut self.promised, ballot) < ballot;
        (is_new && !rules.persist_promise).then_some(Note::KeepsPromiseInMemory)
    }

    /// Forgets whatever was not on disk.
    pub fn crash(&mut self, rules: Rules) {
        if !rules.persist_promise {
            self.lost.0 = self.lost.0.max(std::mem::take(&mut self.promised));
        }
    }

    /// What to say of it when it starts again.
    pub fn lost_promise(&self) -> Option<Note> {
        (self.lost.0 != Ballot::NONE).then_some(Note::HasLostPromise { ballot: self.lost.0 })
    }

    pub fn promised(&self) -> Ballot {
        self.promised
    }

    pub fn accepted(&self, slot: u32) -> Option<Proposal> {
        *self.accepted.get(slot as usize - 1)?
    }

    /// What it holds in the slots from `first`.
    pub fn accepted_from(&self, first: u32) -> &[Option<Proposal>] {
        self.accepted.get(first as usize - 1..).unwrap_or_default()
    }

    /// The last slot in which it has accepted anything, or 0.
    pub fn last_slot(&self) -> u32 {
        self.accepted.len() as u32
    }

    pub fn footprint(&self) -> usize {
        size_of_val(&self.accepted[..])
    }
}
