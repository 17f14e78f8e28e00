//! Holds nodes to their promises, knowing nothing of them but [`Observation`]s and their answers to clients.

mod choices;
mod decisions;
mod logs;
mod prefixes;
mod promises;
mod replica;
mod tokens;

pub use decisions::word;

use crate::engine::RunState;
use crate::time::Micros;
use choices::ChoiceChecks;
use decisions::DecisionChecks;
use hustings_protocol::{
    AlgorithmSpec, Answer, Entry, NodeId, Observation, Property, Quorum, Request, RequestId,
};
use logs::LogChecks;
use promises::Promises;
use replica::Replica;
use std::hash::{Hash, Hasher};
use std::ops::Range;
use tokens::TokenChecks;

/// The checks of one run.
#[derive(Clone)]
pub struct Checks {
    replicas: Vec<Replica>,
    logs: LogChecks,
    choices: ChoiceChecks,
    tokens: TokenChecks,
    decisions: DecisionChecks,
    watches_leaders: bool,
    tells_outcomes: bool,
}

impl Checks {
    /// The checks of an algorithm's promises, among `size` nodes.
    pub fn new(spec: &AlgorithmSpec, size: usize, quorum: Quorum) -> Checks {
        let promises = Promises(spec.properties[..].into());
        let of_leaders = [Property::ELECTION_SAFETY, Property::LEADER_COMPLETENESS];
        Checks {
            replicas: vec![Replica::default(); size],
            watches_leaders: of_leaders.iter().any(|&it| promises.include(it)),
            tells_outcomes: !spec.explains_itself,
            logs: LogChecks::new(promises.clone(), spec.term_word),
            tokens: TokenChecks::new(promises.clone()),
            decisions: DecisionChecks::new(promises.clone()),
            choices: ChoiceChecks::new(promises, quorum),
        }
    }

    /// Forgets everything, for a new run.
    pub fn clear(&mut self) {
        self.replicas.iter_mut().for_each(Replica::clear);
        self.logs.clear();
        self.choices.clear();
        self.tokens.clear();
        self.decisions.clear();
    }

    /// Takes in all that one event showed of its node. Only the state that they add up to is judged.
    pub fn observe(&mut self, id: NodeId, observations: &[Observation], run: &mut RunState) {
        let replica = &mut self.replicas[id.index()];
        for &observation in observations {
            match observation {
                Observation::InTerm(term, has_won) => {
                    (replica.term, replica.leads) = (term, has_won && self.watches_leaders)
                }
                Observation::Appended(index, entry) => self.logs.put(id, replica, index, entry),
                Observation::Truncated(last_kept) => replica.truncate(last_kept, run.now),
                Observation::Restored(index, term) => {
                    self.logs.restore(id, replica, index, term, run)
                }
                Observation::Committed(index) => replica.commit = index,
                Observation::Accepted(slot, it) => self.choices.count(id, slot, it, run),
                Observation::Chosen(slot, it) => self.choices.inherit(id, slot, it, run),
                Observation::Decided(index, it) => {
                    self.decisions.check_decision(id, index, it, run)
                }
                Observation::Carried(index, word) => self.decisions.note_word(index, word),
                Observation::Stored(by, token) => self.tokens.check_write(id, by, token, run),
                Observation::Learned(slot, it) => self.choices.check_learner(id, slot, it, run),
            }
        }
        replica.commit = replica.commit.min(replica.log.len() as u32);
        if let Some(seen) = replica.take_change() {
            if self.tells_outcomes {
                self.logs.tell_changes(replica, seen, run);
            }
            self.logs.examine(id, seen, &self.replicas, run);
        }
        // The event may have taken a mismatched entry back.
        self.logs.check_matching(id, run);
    }

    /// A node loses its disk, and with it the duty to hold what it had committed.
    pub fn on_wipe(&mut self, id: NodeId) {
        self.replicas[id.index()].seen.commit = 0;
    }

    /// A client sends a request.
    pub fn on_request(&mut self, request: Request) {
        match request {
            Request::Write(value) => self.choices.on_write(value),
            Request::Read(read) => self.logs.on_read(read),
        }
    }

    /// A node answers a client, in the event that has just been observed.
    pub fn on_answer(
        &mut self,
        id: NodeId,
        request: RequestId,
        answer: Answer,
        run: &mut RunState,
    ) {
        match answer {
            Answer::Written { index: 0 } => self.decisions.check_answer(id, request, run),
            _ => self.logs.check_answer(id, request, answer, &self.replicas, run),
        }
    }

    /// A node's log, as its entries' terms, and its commit index.
    pub fn log_of(&self, id: NodeId) -> (Vec<u32>, u32) {
        let node = &self.replicas[id.index()];
        let entries = (1..).map_while(|index| self.logs.entry_at(node, index));
        (entries.map(|entry| entry.term).collect(), node.commit)
    }

    /// When a node last deleted entries, and those of them that stood at these indexes.
    pub fn deleted_by(&self, id: NodeId, indexes: Range<u32>) -> (Micros, Vec<(u32, Entry)>) {
        let node = &self.replicas[id.index()];
        let entries = indexes.filter_map(|index| Some((index, self.logs.deleted_at(node, index)?)));
        (node.deletion.at, entries.collect())
    }

    /// Roughly how many bytes it keeps on the heap.
    pub fn footprint(&self) -> usize {
        let replicas: usize = self
            .replicas
            .iter()
            .map(|it| size_of_val(&it.log[..]) + size_of_val(&it.deletion.tail[..]))
            .sum();
        replicas + self.logs.footprint() + self.choices.footprint() + self.decisions.footprint()
    }
}

/// Covers all of the history that can decide a later verdict. It leaves out what only explains one, such as
/// who was first, and the order in which things were seen.
impl Hash for Checks {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        for node in &self.replicas {
            let log = self.logs.fingerprint(node);
            (log, node.commit, node.seen.commit, node.term, node.leads).hash(hasher);
        }
        (&self.logs, &self.choices, &self.tokens, &self.decisions).hash(hasher);
    }
}
