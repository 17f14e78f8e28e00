//! Votes, how they rank, and the boxes that hold them.

use super::settings::Config;
use super::zxid::Zxid;
use hustings_protocol::{NodeId, NodeSet};
use std::cmp::Ordering;

/// A candidate, with its `currentEpoch` and last zxid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Vote {
    pub epoch: u32,
    pub zxid: Zxid,
    pub leader: NodeId,
}

/// What set two votes apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Criterion {
    Epoch,
    Zxid,
    Id,
    /// `freshest-wins` is off.
    IdAlone,
    /// The loser is an observer.
    Eligibility,
}

/// The outcome of comparing two votes that differ.
#[derive(Clone, Copy, Debug)]
pub struct Comparison {
    pub winner: Vote,
    pub loser: Vote,
    pub by: Criterion,
}

impl Vote {
    /// ZooKeeper's `totalOrderPredicate`, of our vote and a voter's: epoch, then zxid, then ID.
    pub fn compare(self, theirs: Vote, config: &Config) -> Option<Comparison> {
        let (by, order) = if !config.voters.contains(self.leader) {
            (Criterion::Eligibility, Ordering::Less)
        } else if !config.freshest_wins {
            (Criterion::IdAlone, self.leader.cmp(&theirs.leader))
        } else if self.epoch != theirs.epoch {
            (Criterion::Epoch, self.epoch.cmp(&theirs.epoch))
        } else if self.zxid != theirs.zxid {
            (Criterion::Zxid, self.zxid.cmp(&theirs.zxid))
        } else {
            (Criterion::Id, self.leader.cmp(&theirs.leader))
        };
        match order {
            Ordering::Greater => Some(Comparison { winner: self, loser: theirs, by }),
            Ordering::Less => Some(Comparison { winner: theirs, loser: self, by }),
            Ordering::Equal => None,
        }
    }
}

/// What the sender of a notification is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum State {
    Looking,
    /// An observer that is LOOKING.
    Asking,
    Following,
    Leading,
}

/// The election's only message.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Notification {
    pub vote: Vote,
    pub round: u32,
    pub state: State,
}

impl Notification {
    /// Two settled servers need only share a leader and an epoch: they may have joined at different zxids.
    fn matches(&self, other: &Notification) -> bool {
        if self.state == State::Looking || other.state == State::Looking {
            self.vote == other.vote
        } else {
            (self.vote.leader, self.vote.epoch) == (other.vote.leader, other.vote.epoch)
        }
    }
}

/// Each sender's latest notification.
#[derive(Clone, Default, Hash)]
pub struct BallotBox(Vec<Option<Notification>>);

impl BallotBox {
    pub fn clear(&mut self, size: usize) {
        self.0.clear();
        self.0.resize(size, None);
    }

    pub fn put(&mut self, from: NodeId, ballot: Notification) {
        self.0[from.index()] = Some(ballot);
    }

    pub fn get(&self, from: NodeId) -> Option<&Notification> {
        self.0.get(from.index())?.as_ref()
    }

    /// How many ballots name a server.
    pub fn naming(&self, leader: NodeId) -> usize {
        self.0.iter().flatten().filter(|ballot| ballot.vote.leader == leader).count()
    }

    /// The senders whose ballots match this one.
    pub fn matching(&self, ballot: &Notification) -> NodeSet {
        let senders = NodeSet::first(self.0.len()).iter();
        senders.filter(|&from| self.get(from).is_some_and(|held| held.matches(ballot))).collect()
    }

    pub fn footprint(&self) -> usize {
        size_of_val(&self.0[..])
    }
}
