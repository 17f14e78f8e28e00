//! Every log that any node has held, each stored once as its last entry.
//!
//! A node's log is then a list of small numbers, and two logs agree up to an index if one number is equal.

use crate::random::mix;
use hustings_protocol::{Entry, NodeId, RequestId};
use std::hash::{Hash, Hasher};

/// A place among the [`Prefixes`].
pub type PrefixId = u32;

/// A log up to some index.
#[derive(Clone, Copy)]
pub struct Prefix {
    pub last: Entry,
    /// A hash of all its entries.
    pub fingerprint: u64,
    pub first_holder: NodeId,
    /// The prefix without its last entry. That of a single entry has none, and this means nothing.
    parent: PrefixId,
    /// The prefix of the same length that was seen before it.
    earlier: Option<PrefixId>,
}

#[derive(Clone, Default)]
pub struct Prefixes {
    all: Vec<Prefix>,
    /// For each length, the one seen last.
    latest: Vec<Option<PrefixId>>,
}

/// The same in whatever order they were seen.
impl Hash for Prefixes {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let mut all = Vec::from_iter(self.all.iter().map(|it| it.fingerprint));
        all.sort_unstable();
        all.hash(hasher);
    }
}

impl Prefixes {
    pub fn clear(&mut self) {
        self.all.clear();
        self.latest.clear();
    }

    pub fn get(&self, id: PrefixId) -> &Prefix {
        &self.all[id as usize]
    }

    /// The fingerprint of a whole log.
    pub fn fingerprint(&self, log: &[PrefixId]) -> u64 {
        log.last().map_or(0, |&id| self.get(id).fingerprint)
    }

    /// Adds an entry to a node's log. If another log reached that index and term otherwise, gives its holder.
    pub fn append(
        &mut self,
        log: &mut Vec<PrefixId>,
        last: Entry,
        holder: NodeId,
    ) -> Option<NodeId> {
        let contents = u64::from(last.term) << 32 | RequestId::word(last.value);
        let fingerprint = mix(self.fingerprint(log), contents);
        self.latest.resize(self.latest.len().max(log.len() + 1), None);
        let (mut next, mut rival) = (self.latest[log.len()], None);
        while let Some(id) = next {
            let known = self.get(id);
            if known.fingerprint == fingerprint {
                log.push(id);
                return None;
            }
            rival = (known.last.term == last.term).then_some(known.first_holder).or(rival);
            next = known.earlier;
        }
        let id = self.all.len() as PrefixId;
        let earlier = self.latest[log.len()].replace(id);
        let parent = log.last().copied().unwrap_or_default();
        self.all.push(Prefix { last, fingerprint, first_holder: holder, parent, earlier });
        log.push(id);
        rival
    }

    /// The log that some node has held up to an index and a term.
    pub fn find(&self, index: u32, term: u32) -> Option<PrefixId> {
        let latest = *self.latest.get((index as usize).checked_sub(1)?)?;
        let mut seen = std::iter::successors(latest, |&id| self.get(id).earlier);
        seen.find(|&id| self.get(id).last.term == term)
    }

    /// Makes a node's log a prefix of a length, and says how many entries that changed.
    pub fn replace(&self, log: &mut Vec<PrefixId>, length: u32, mut id: PrefixId) -> usize {
        log.resize(length as usize, PrefixId::MAX);
        let differing = log
            .iter_mut()
            .rev()
            .map_while(|held| (*held != id).then(|| (*held, id) = (id, self.get(id).parent)));
        differing.count()
    }

    pub fn footprint(&self) -> usize {
        size_of_val(&self.all[..]) + size_of_val(&self.latest[..])
    }
}
