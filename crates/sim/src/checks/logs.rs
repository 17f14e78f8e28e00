//! The promises of a replicated log.

use super::prefixes::{PrefixId, Prefixes};
use super::promises::Promises;
use super::replica::{Replica, Seen};
use crate::engine::{Fact, RunState};
use hustings_protocol::{
    Answer, Entry, NodeId, NodeSet, Phrase, Property, RequestId, Weight, phrase,
};
use std::hash::{Hash, Hasher};

#[derive(Clone, Copy)]
struct Committed {
    entry: Entry,
    prefix: PrefixId,
    by: NodeId,
    in_term: u32,
    acknowledged: bool,
}

#[derive(Clone, Default)]
pub struct LogChecks {
    promises: Promises,
    term_word: &'static str,
    leaders: NodeSet,
    /// Each term that was won, and its winner, ascending.
    winners: Vec<(u32, NodeId)>,
    prefixes: Prefixes,
    /// An index and term that the present event reached by another prefix than this node did.
    mismatch: Option<(NodeId, u32, u32)>,
    committed: Vec<Committed>,
    /// The latest write that any client has been told of, and its index.
    told: (Option<RequestId>, u32),
    /// For each read, what had been told when it was asked.
    reads: Vec<(RequestId, (Option<RequestId>, u32))>,
}

impl Hash for LogChecks {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (&self.winners, &self.prefixes, self.told, &self.reads, self.committed.len()).hash(hasher);
        for it in &self.committed {
            (self.prefixes.get(it.prefix).fingerprint, it.in_term, it.acknowledged).hash(hasher);
        }
    }
}

impl LogChecks {
    pub fn new(promises: Promises, term_word: &'static str) -> LogChecks {
        LogChecks { promises, term_word, ..LogChecks::default() }
    }

    pub fn on_read(&mut self, read: RequestId) {
        self.reads.push((read, self.told));
    }

    pub fn footprint(&self) -> usize {
        let logs = self.prefixes.footprint() + size_of_val(&self.committed[..]);
        logs + size_of_val(&self.winners[..]) + size_of_val(&self.reads[..])
    }

    pub fn clear(&mut self) {
        self.leaders = NodeSet::EMPTY;
        self.winners.clear();
        self.prefixes.clear();
        self.committed.clear();
        self.told = (None, 0);
        self.reads.clear();
        self.mismatch = None;
    }

    fn term(&self, term: u32) -> Phrase {
        phrase!(self.term_word, term)
    }

    fn entry(&self, entry: &Entry) -> Phrase {
        match entry.value {
            Some(value) => {
                phrase!("violation.entry_with_value", value, term = self.term(entry.term))
            }
            None => phrase!("violation.entry", term = self.term(entry.term)),
        }
    }

    /// Ends a node's log with an entry at an index.
    pub fn put(&mut self, id: NodeId, node: &mut Replica, index: u32, entry: Entry) {
        assert!(
            (1..=node.log.len() + 1).contains(&(index as usize)),
            "entry {index} leaves a gap in a log"
        );
        node.log.truncate(index as usize - 1);
        if let Some(rival) = self.prefixes.append(&mut node.log, entry, id) {
            self.mismatch = Some((rival, index, entry.term));
        }
    }

    /// Gives a node the log that a snapshot stands for.
    pub fn restore(
        &mut self,
        id: NodeId,
        node: &mut Replica,
        index: u32,
        term: u32,
        run: &mut RunState,
    ) {
        if let Some(prefix) = self.prefixes.find(index, term) {
            return run.charge(self.prefixes.replace(&mut node.log, index, prefix));
        }
        if index > 0 {
            let why =
                phrase!("violation.invented_snapshot", second = id, index, term = self.term(term));
            self.promises.violate(run, Property::STATE_MACHINE_SAFETY, NodeSet::only(id), why);
        }
        // Later entries must find something to follow.
        node.log.clear();
        (1..=index).for_each(|index| self.put(id, node, index, Entry { term, value: None }));
    }

    /// The fingerprint of a node's whole log.
    pub fn fingerprint(&self, node: &Replica) -> u64 {
        self.prefixes.fingerprint(&node.log)
    }

    pub fn entry_at(&self, node: &Replica, index: u32) -> Option<Entry> {
        node.get(index).map(|prefix| self.prefixes.get(prefix).last)
    }

    /// The entry that a node last deleted at an index, unless it holds it again.
    pub fn deleted_at(&self, node: &Replica, index: u32) -> Option<Entry> {
        let prefix = *node.deletion.tail.get(index.checked_sub(node.deletion.kept + 1)? as usize)?;
        (node.get(index) != Some(prefix)).then(|| self.prefixes.get(prefix).last)
    }

    /// Says what has changed since a node was `seen`, for an algorithm that does not.
    pub fn tell_changes(&self, node: &Replica, seen: Seen, run: &mut RunState) {
        let index = node.log.len() as u32;
        if node.seen.tip != seen.tip {
            run.note(Weight::Milestone, || match self.entry_at(node, index) {
                Some(entry) => phrase!("outcome.log", index, entry = self.entry(&entry)),
                None => phrase!("outcome.empty_log"),
            });
        }
        if node.commit > seen.commit {
            run.note(Weight::Milestone, || phrase!("outcome.commit", index = node.commit));
        }
    }

    /// Judges a node that has changed since it was `seen`.
    pub fn examine(&mut self, id: NodeId, seen: Seen, all: &[Replica], run: &mut RunState) {
        let now = &all[id.index()];
        self.leaders = if now.leads { self.leaders.with(id) } else { self.leaders.without(id) };
        if now.leads && now.seen.leading != seen.leading {
            self.check_winner(id, now.term, run);
            self.check_completeness(id, now, run);
        }
        if now.seen.tip != seen.tip {
            run.absorb(Fact::LOG, self.prefixes.fingerprint(&now.log));
            self.check_matching(id, run);
            self.check_survival(all, run);
        }
        if now.commit > seen.commit {
            run.absorb(Fact::COMMIT, now.commit.into());
        }
        let known = self.committed.len() as u32;
        let agrees = self.check_committed(id, now, now.seen.commit.min(known), run);
        if agrees && now.commit > known {
            for &prefix in &now.log[known as usize..now.commit as usize] {
                let (entry, in_term) = (self.prefixes.get(prefix).last, now.term);
                self.committed.push(Committed {
                    entry,
                    prefix,
                    by: id,
                    in_term,
                    acknowledged: false,
                });
            }
            // A deposed leader can still commit, after its successor has won.
            self.leaders
                .without(id)
                .iter()
                .for_each(|leader| self.check_completeness(leader, &all[leader.index()], run));
        }
    }

    /// Election safety: no term has two winners, even at different times.
    fn check_winner(&mut self, second: NodeId, term: u32, run: &mut RunState) {
        match self.winners.binary_search_by_key(&term, |&(term, _)| term) {
            Err(place) => self.winners.insert(place, (term, second)),
            Ok(place) if self.winners[place].1 == second => {}
            Ok(place) => {
                let first = self.winners[place].1;
                let why = phrase!("violation.two_leaders", first, second, term = self.term(term));
                self.promises.violate(
                    run,
                    Property::ELECTION_SAFETY,
                    NodeSet::only(first).with(second),
                    why,
                );
            }
        }
    }

    /// Log matching: an index and a term are always reached by the same prefix.
    pub fn check_matching(&mut self, second: NodeId, run: &mut RunState) {
        if let Some((first, index, term)) = self.mismatch.take() {
            let why =
                phrase!("violation.logs_differ", first, second, index, term = self.term(term));
            self.promises.violate(
                run,
                Property::LOG_MATCHING,
                NodeSet::only(first).with(second),
                why,
            );
        }
    }

    /// The first of the committed entries up to `last` that a log lacks.
    fn first_missing(&self, log: &Replica, last: u32) -> Option<u32> {
        let holds = |index: u32| log.get(index) == Some(self.committed[index as usize - 1].prefix);
        if last == 0 || holds(last) {
            return None;
        }
        let (mut held, mut missing) = (0, last);
        while missing - held > 1 {
            let middle = held.midpoint(missing);
            *(if holds(middle) { &mut held } else { &mut missing }) = middle;
        }
        Some(missing)
    }

    /// Leader completeness: a leader holds all that was committed in earlier terms.
    fn check_completeness(&self, leader: NodeId, now: &Replica, run: &mut RunState) {
        let last = self
            .committed
            .iter()
            .rposition(|committed| committed.in_term < now.term)
            .map_or(0, |place| place + 1);
        run.charge(self.committed.len() - last);
        if let Some(index) = self.first_missing(now, last as u32) {
            let Committed { entry, by, in_term, .. } = self.committed[index as usize - 1];
            let (term, earlier, entry) =
                (self.term(now.term), self.term(in_term), self.entry(&entry));
            let why = phrase!("violation.leader_lacks", leader, term, index, entry, by, earlier);
            self.promises.violate(
                run,
                Property::LEADER_COMPLETENESS,
                NodeSet::only(leader).with(by),
                why,
            );
        }
    }

    /// State machine safety: what a node has committed, up to `last`, is what everyone committed.
    fn check_committed(&self, id: NodeId, now: &Replica, last: u32, run: &mut RunState) -> bool {
        let Some(index) = self.first_missing(now, last) else { return true };
        let Committed { entry, by, .. } = self.committed[index as usize - 1];
        let entry = self.entry(&entry);
        let why = match self.entry_at(now, index).filter(|_| index <= now.commit) {
            Some(other) => phrase!(
                "violation.commits_differ",
                second = id,
                index,
                other = self.entry(&other),
                by,
                entry
            ),
            None => phrase!("violation.commit_undone", second = id, index, entry),
        };
        self.promises.violate(run, Property::STATE_MACHINE_SAFETY, NodeSet::only(id).with(by), why);
        if !run.has_violated(Property::LOST_WRITE) {
            run.charge(self.committed.len());
            let overwritten = |&(index, committed): &(u32, &Committed)| {
                committed.acknowledged
                    && self
                        .entry_at(now, index)
                        .is_some_and(|held| held.value != committed.entry.value)
            };
            if let Some((index, lost)) = (1..=now.commit).zip(&self.committed).find(overwritten) {
                let why = phrase!(
                    "violation.write_replaced",
                    value = lost.entry.value,
                    index,
                    second = id
                );
                self.promises.violate(
                    run,
                    Property::LOST_WRITE,
                    NodeSet::only(id).with(lost.by),
                    why,
                );
            }
        }
        false
    }

    /// No lost write: some log still holds the latest acknowledged one, and with it all before.
    fn check_survival(&self, all: &[Replica], run: &mut RunState) {
        let (value, index) = self.told;
        let Some(told) =
            self.committed.get((index as usize).wrapping_sub(1)).filter(|told| told.acknowledged)
        else {
            return;
        };
        let holds =
            |node: &Replica| self.entry_at(node, index).is_some_and(|entry| entry.value == value);
        if !holds(&all[told.by.index()]) && !all.iter().any(holds) {
            self.promises.violate(
                run,
                Property::LOST_WRITE,
                NodeSet::only(told.by),
                phrase!("violation.write_vanished", value, index),
            );
        }
    }

    pub fn check_answer(
        &mut self,
        id: NodeId,
        request: RequestId,
        answer: Answer,
        all: &[Replica],
        run: &mut RunState,
    ) {
        let (value, index) = match answer {
            Answer::Written { index } => (Some(request), index),
            Answer::Value { value, index } => (value, index),
            Answer::Chosen(_) | Answer::Refused { .. } => return,
        };
        if let Answer::Written { .. } = answer {
            match self.committed.get_mut((index as usize).wrapping_sub(1)) {
                Some(committed) if committed.entry.value == value => committed.acknowledged = true,
                other => {
                    let nodes = other.map_or(NodeSet::EMPTY, |it| NodeSet::only(it.by)).with(id);
                    let key = match all.iter().any(|node| node.seen.commit >= index) {
                        true => "violation.write_uncommitted",
                        false => "violation.write_early",
                    };
                    let why = phrase!(key, second = id, value, index);
                    return self.promises.violate(run, Property::LOST_WRITE, nodes, why);
                }
            }
        } else if let Ok(place) = self.reads.binary_search_by_key(&request, |&(read, _)| read) {
            let (newer, newer_index) = self.reads[place].1;
            if index < newer_index {
                let why =
                    phrase!("violation.stale_read", second = id, value, newer, index = newer_index);
                self.promises.violate(run, Property::STALE_READ, NodeSet::only(id), why);
            }
        }
        if index > self.told.1 {
            self.told = (value, index);
        }
    }
}
