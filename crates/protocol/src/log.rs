//! A replicated log, indexed from 1.

use crate::client::RequestId;
use crate::configuration::Configuration;
use crate::observation::{Entry, Observation};
use crate::phrase::Arg;

/// A node's entries. `Log::default()` is empty.
///
/// It tells the checks of each change, through the [`Observer`] that it is handed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Log {
    base: Base,
    entries: Vec<Entry>,
    /// The entries that change the members, by index, ascending. The base's own may come first.
    configurations: Vec<(u32, Configuration)>,
    /// How many entries, at the end, the checks have not been told of.
    untold: u32,
}

/// What is kept of the entries that a snapshot has replaced. A whole log's base is index 0, of term 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Base {
    index: u32,
    term: u32,
    latest_write: (Option<RequestId>, u32),
}

/// All that a log keeps of its compacted entries, as one node sends it to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Snapshot {
    base: Base,
    configuration: Option<(u32, Configuration)>,
}

impl Snapshot {
    /// The index of the last entry that it covers.
    pub fn last_index(&self) -> u32 {
        self.base.index
    }

    /// That entry's term.
    pub fn last_term(&self) -> u32 {
        self.base.term
    }

    /// The latest write that it covers.
    pub fn value(&self) -> Option<RequestId> {
        self.base.latest_write.0
    }
}

/// Takes a node's observations. Every [`Effects`](crate::Effects) does.
pub trait Observer {
    /// Tells the checks a fact about the node.
    fn observe(&mut self, observation: Observation);
}

impl Log {
    /// A log of empty entries with these terms. Its node calls [`Log::announce`] when it starts.
    pub fn of_terms(terms: &[u32]) -> Log {
        let entries = terms.iter().map(|&term| Entry { term, value: None }).collect();
        Log { entries, untold: terms.len() as u32, ..Log::default() }
    }

    /// Tells the checks of the entries that the log began with, unless it has.
    pub fn announce(&mut self, observer: &mut impl Observer) {
        let told = self.last_index() - std::mem::take(&mut self.untold);
        for (index, &entry) in (told + 1..).zip(self.after(told)) {
            observer.observe(Observation::Appended(index, entry));
        }
    }

    /// The index of the last entry, or 0.
    pub fn last_index(&self) -> u32 {
        self.base.index + self.entries.len() as u32
    }

    /// The term of the last entry, or 0.
    pub fn last_term(&self) -> u32 {
        self.entries.last().map_or(self.base.term, |entry| entry.term)
    }

    /// The entry at an index after the base.
    pub fn get(&self, index: u32) -> Option<&Entry> {
        self.entries.get(index.checked_sub(self.base.index + 1)? as usize)
    }

    /// The term at the base or after it.
    pub fn term_at(&self, index: u32) -> Option<u32> {
        match index.checked_sub(self.base.index)? {
            0 => Some(self.base.term),
            place => self.entries.get(place as usize - 1).map(|entry| entry.term),
        }
    }

    /// The index after the base at which a term's entries start, or would.
    pub fn first_index_of(&self, term: u32) -> u32 {
        self.base.index + self.entries.partition_point(|entry| entry.term < term) as u32 + 1
    }

    /// The entries that follow both an index and the base.
    pub fn after(&self, index: u32) -> &[Entry] {
        self.entries.get(index.saturating_sub(self.base.index) as usize..).unwrap_or_default()
    }

    /// Appends an entry.
    pub fn push(&mut self, observer: &mut impl Observer, term: u32, value: Option<RequestId>) {
        self.entries.push(Entry { term, value });
        observer.observe(Observation::Appended(self.last_index(), Entry { term, value }));
    }

    /// Appends an entry that changes the members.
    pub fn push_configuration(
        &mut self,
        observer: &mut impl Observer,
        term: u32,
        to: Configuration,
    ) {
        self.push(observer, term, None);
        self.configurations.push((self.last_index(), to));
    }

    /// The latest configuration at or before an index, and where it stands. The snapshot's counts too.
    pub fn configuration_by(&self, index: u32) -> Option<&(u32, Configuration)> {
        self.configurations[..self.count_configurations(index)].last()
    }

    /// The configuration that the entry at an index holds, if it is such an entry.
    pub fn configuration_at(&self, index: u32) -> Option<&Configuration> {
        self.configuration_by(index).filter(|(at, _)| *at == index).map(|(_, it)| it)
    }

    fn count_configurations(&self, last: u32) -> usize {
        self.configurations.partition_point(|&(index, _)| index <= last)
    }

    /// Keeps only the entries up to an index.
    pub fn truncate(&mut self, observer: &mut impl Observer, last_kept: u32) {
        self.entries.truncate(last_kept.saturating_sub(self.base.index) as usize);
        self.configurations.truncate(self.count_configurations(self.last_index()));
        observer.observe(Observation::Truncated(self.last_index()));
    }

    /// Moves the base up to an index that the log holds, as when a snapshot covers it.
    pub fn compact(&mut self, index: u32) {
        let Some(term) = self.term_at(index) else { return };
        let base = Base { index, term, latest_write: self.latest_write(index) };
        self.entries.drain(..(index - self.base.index) as usize);
        self.configurations.drain(..self.count_configurations(index).saturating_sub(1));
        self.base = base;
    }

    /// The index of the base: the last that was compacted, or 0.
    pub fn snapshot_index(&self) -> u32 {
        self.base.index
    }

    /// What stands for the compacted entries.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot { base: self.base, configuration: self.configuration_by(self.base.index).copied() }
    }

    /// Replaces the whole log with a snapshot.
    pub fn restore(&mut self, observer: &mut impl Observer, snapshot: Snapshot) {
        let Snapshot { base, configuration } = snapshot;
        *self = Log { base, configurations: configuration.into_iter().collect(), ..Log::default() };
        observer.observe(Observation::Restored(base.index, base.term));
    }

    /// The latest write at or before an index, and where it stands; index 0 if there is none.
    pub fn latest_write(&self, index: u32) -> (Option<RequestId>, u32) {
        let written = |index| Some((Some(self.get(index)?.value?), index));
        let held = self.base.index + 1..=index.min(self.last_index());
        held.rev().find_map(written).unwrap_or(self.base.latest_write)
    }

    /// The entries' terms, as reports list them.
    pub fn terms(&self) -> Arg {
        Arg::List(self.entries.iter().map(|entry| entry.term.into()).collect())
    }

    /// Roughly how many bytes it keeps on the heap.
    pub fn footprint(&self) -> usize {
        size_of_val(&self.entries[..]) + size_of_val(&self.configurations[..])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    impl Observer for Vec<Observation> {
        fn observe(&mut self, observation: Observation) {
            self.push(observation);
        }
    }

    #[test]
    fn a_compacted_log_keeps_its_indices_and_its_latest_write() {
        let (mut log, mut told) = (Log::of_terms(&[1]), Vec::new());
        (0..2).for_each(|_| log.announce(&mut told));
        for (term, value) in [(1, Some(RequestId(7))), (2, None), (3, None)] {
            log.push(&mut told, term, value);
        }
        log.compact(3);
        assert_eq!([2, 3, 4, 5].map(|index| log.term_at(index)), [None, Some(2), Some(3), None]);
        assert_eq!((log.first_index_of(3), log.after(3).len()), (4, 1));
        assert_eq!(log.latest_write(4), (Some(RequestId(7)), 2));
        log.truncate(&mut told, 3);
        assert_eq!((log.last_index(), log.last_term()), (3, 2));
        assert_eq!((told.len(), told[4]), (5, Observation::Truncated(3)));
    }
}
