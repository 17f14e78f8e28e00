//! Agreement and validity, judged from what acceptors accept.
//!
//! A value is chosen at the moment when a quorum has accepted it in one ballot, whether or not anyone
//! learns of it, and whatever those acceptors accept later.

use super::promises::Promises;
use crate::engine::{Fact, RunState};
use hustings_protocol::{
    Command, NodeId, NodeSet, Phrase, Property, Proposal, Quorum, RequestId, phrase,
};
use hustings_text::Values;
use std::hash::{Hash, Hasher};

/// Everyone who has ever accepted one proposal in one slot.
#[derive(Clone, Copy)]
struct Tally {
    proposal: Proposal,
    acceptors: NodeSet,
    /// The slot's tally with the next lower ballot.
    lower: Option<u32>,
}

/// Places among the tallies.
#[derive(Clone, Copy, Default)]
struct Slot {
    highest: Option<u32>,
    /// The first to reach a quorum.
    chosen: Option<u32>,
}

#[derive(Clone)]
pub struct ChoiceChecks {
    promises: Promises,
    quorum: Quorum,
    /// Whether there is a log, with numbered slots and no-ops.
    has_log: bool,
    slots: Vec<Slot>,
    tallies: Vec<Tally>,
    /// The writes that clients have sent, ascending.
    writes: Vec<RequestId>,
}

/// Two writes of the same text are the same value.
fn is_same(a: Command, b: Command, run: &RunState) -> bool {
    let text = |command: Command| command.value.and_then(|value| run.schedule.value(value));
    a.value == b.value || text(a) == text(b)
}

/// Once a value is chosen, its own tallies decide nothing more.
impl Hash for ChoiceChecks {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (&self.writes, self.slots.len()).hash(hasher);
        let tally = |place: Option<u32>| place.map(|place| &self.tallies[place as usize]);
        for slot in &self.slots {
            let chosen = tally(slot.chosen).map(|it| it.proposal.command.value);
            std::iter::successors(tally(slot.highest), |it| tally(it.lower))
                .filter(|it| Some(it.proposal.command.value) != chosen)
                .for_each(|it| Some((it.proposal, it.acceptors)).hash(hasher));
            (None::<()>, chosen).hash(hasher);
        }
    }
}

impl ChoiceChecks {
    pub fn new(promises: Promises, quorum: Quorum) -> ChoiceChecks {
        let has_log = promises.include(Property::LOG_MATCHING);
        let (slots, tallies, writes) = Default::default();
        ChoiceChecks { promises, quorum, has_log, slots, tallies, writes }
    }

    pub fn clear(&mut self) {
        self.slots.clear();
        self.tallies.clear();
        self.writes.clear();
    }

    pub fn on_write(&mut self, value: RequestId) {
        self.writes.push(value);
    }

    fn chosen(&self, slot: u32) -> Option<Tally> {
        Some(self.tallies[self.slots.get(slot as usize - 1)?.chosen? as usize])
    }

    pub fn count(&mut self, id: NodeId, slot: u32, proposal: Proposal, run: &mut RunState) {
        run.absorb(Fact::ACCEPTED, u64::from(slot) << 32 | RequestId::word(proposal.command.value));
        let earlier = self.chosen(slot);
        if earlier.is_some_and(|it| is_same(it.proposal.command, proposal.command, run)) {
            return;
        }
        let place = self.find_tally(slot, proposal);
        let tally = &mut self.tallies[place as usize];
        tally.acceptors.insert(id);
        let acceptors = tally.acceptors;
        if !self.quorum.is_met_by(acceptors) {
            return;
        }
        if let Some(Tally { proposal: first, acceptors: others, .. }) = earlier {
            let clash = match others.is_empty() {
                true => phrase!("violation.chosen_before", first, proposal, acceptors),
                false => phrase!("violation.two_values", first, others, proposal, acceptors),
            };
            return self.promises.violate(
                run,
                Property::AGREEMENT,
                acceptors | others,
                self.at(slot, clash),
            );
        }
        self.slots[slot as usize - 1].chosen = Some(place);
        let is_written = |value: RequestId| {
            self.writes.binary_search(&value).is_ok() || value.starting_place().is_some()
        };
        if !proposal.command.value.map_or(self.has_log, is_written) {
            let invented = phrase!("violation.unproposed", proposal, acceptors);
            self.promises.violate(run, Property::VALIDITY, acceptors, self.at(slot, invented));
        }
    }

    /// Takes a node's word that a proposal was chosen before the run. Its tally names no acceptor.
    pub fn inherit(&mut self, id: NodeId, slot: u32, proposal: Proposal, run: &mut RunState) {
        if self.chosen(slot).is_some() {
            return self.check_learner(id, slot, proposal.command, run);
        }
        let place = self.find_tally(slot, proposal);
        self.tallies[place as usize].acceptors = NodeSet::EMPTY;
        self.slots[slot as usize - 1].chosen = Some(place);
    }

    /// A proposal's tally, begun if need be. The newest ballots, which are the busy ones, come first.
    fn find_tally(&mut self, slot: u32, proposal: Proposal) -> u32 {
        self.slots.resize(self.slots.len().max(slot as usize), Slot::default());
        let highest = &mut self.slots[slot as usize - 1].highest;
        let (mut higher, mut lower) = (None, *highest);
        while let Some(place) = lower {
            let tally = &self.tallies[place as usize];
            if tally.proposal == proposal {
                return place;
            } else if tally.proposal.ballot < proposal.ballot {
                break;
            }
            (higher, lower) = (Some(place), tally.lower);
        }
        let place = self.tallies.len() as u32;
        *higher.map_or(highest, |higher| &mut self.tallies[higher as usize].lower) = Some(place);
        self.tallies.push(Tally { proposal, acceptors: NodeSet::EMPTY, lower });
        place
    }

    /// A node learns only what was chosen.
    pub fn check_learner(&self, id: NodeId, slot: u32, command: Command, run: &mut RunState) {
        let (nodes, mistake) = match self.chosen(slot) {
            Some(tally) if is_same(tally.proposal.command, command, run) => return,
            Some(Tally { proposal, acceptors: NodeSet::EMPTY, .. }) => {
                (NodeSet::EMPTY, phrase!("violation.mislearned_before", id, command, proposal))
            }
            Some(Tally { proposal, acceptors, .. }) => {
                (acceptors, phrase!("violation.mislearned", id, command, proposal, acceptors))
            }
            None => (NodeSet::EMPTY, phrase!("violation.unchosen", id, command)),
        };
        self.promises.violate(run, Property::AGREEMENT, nodes.with(id), self.at(slot, mistake));
    }

    fn at(&self, slot: u32, what: Phrase) -> Phrase {
        if self.has_log { phrase!("violation.in_slot", slot, what) } else { what }
    }

    pub fn footprint(&self) -> usize {
        size_of_val(&self.slots[..])
            + size_of_val(&self.tallies[..])
            + size_of_val(&self.writes[..])
    }
}
