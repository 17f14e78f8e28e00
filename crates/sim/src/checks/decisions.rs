//! The promises of nodes that commit values one by one, in any order, and show no log.

use super::promises::Promises;
use crate::engine::{Fact, RunState};
use crate::random::mix;
use hustings_protocol::{NodeId, NodeSet, Property, RequestId, phrase};
use hustings_text::Values;
use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};

/// What an [`Observation::Carried`](hustings_protocol::Observation::Carried) calls a text.
pub fn word(text: &str) -> u64 {
    text.bytes().fold(1, |hash, byte| mix(hash, byte.into()))
}

#[derive(Clone, Copy)]
struct Decision {
    value: u64,
    by: NodeId,
    /// A write that a client was told stands here.
    acknowledged: Option<RequestId>,
}

#[derive(Clone, Default)]
pub struct DecisionChecks {
    promises: Promises,
    decisions: BTreeMap<u32, Decision>,
    /// The last index at which each word was committed.
    places: BTreeMap<u64, u32>,
}

impl Hash for DecisionChecks {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.decisions.len().hash(hasher);
        self.decisions
            .iter()
            .for_each(|(index, it)| (index, it.value, it.acknowledged).hash(hasher));
    }
}

impl DecisionChecks {
    pub fn new(promises: Promises) -> DecisionChecks {
        DecisionChecks { promises, ..DecisionChecks::default() }
    }

    pub fn clear(&mut self) {
        self.decisions.clear();
        self.places.clear();
    }

    /// State machine safety: an index is only ever committed with one value.
    pub fn check_decision(&mut self, second: NodeId, index: u32, value: u64, run: &mut RunState) {
        run.absorb(Fact::COMMIT, mix(value, index.into()));
        let new = Decision { value, by: second, acknowledged: None };
        let Decision { value: first, by, acknowledged } =
            *self.decisions.entry(index).or_insert(new);
        if first == value {
            return;
        }
        let nodes = NodeSet::only(second).with(by);
        let key = if by == second { "violation.decided_anew" } else { "violation.decided_twice" };
        let why = phrase!(key, second, index, by);
        self.promises.violate(run, Property::STATE_MACHINE_SAFETY, nodes, why);
        if let Some(value) = acknowledged {
            let why = phrase!("violation.write_replaced", value, index, second);
            self.promises.violate(run, Property::LOST_WRITE, nodes, why);
        }
    }

    pub fn note_word(&mut self, index: u32, word: u64) {
        self.places.insert(word, index);
    }

    /// No lost write: a client is told that a write is done only once some node has committed it.
    pub fn check_answer(&mut self, second: NodeId, value: RequestId, run: &mut RunState) {
        let index = run.schedule.value(value).and_then(|text| self.places.get(&word(text)));
        match index.and_then(|index| self.decisions.get_mut(index)) {
            Some(decision) => decision.acknowledged = Some(value),
            None => {
                let why = phrase!("violation.write_undecided", second, value);
                self.promises.violate(run, Property::LOST_WRITE, NodeSet::only(second), why);
            }
        }
    }

    pub fn footprint(&self) -> usize {
        32 * (self.decisions.len() + self.places.len())
    }
}
