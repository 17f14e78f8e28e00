//! Transaction IDs, and where they stand in a log.

use hustings_protocol::{Arg, Log};

/// An epoch, and a counter that starts at 1 in each. An empty log ends at 0:0, and `epoch:0` marks
/// the start of an epoch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Zxid {
    pub epoch: u32,
    pub counter: u32,
}

impl Zxid {
    /// The zxid of the entry at an index.
    pub fn at(log: &Log, index: u32) -> Zxid {
        log.get(index).map_or(Zxid::default(), |entry| Zxid {
            epoch: entry.term,
            counter: (index + 1).saturating_sub(log.first_index_of(entry.term)),
        })
    }

    pub fn last(log: &Log) -> Zxid {
        Zxid::at(log, log.last_index())
    }

    /// The index of the log's last entry that is not after this zxid.
    pub fn index_in(self, log: &Log) -> u32 {
        (log.first_index_of(self.epoch) + self.counter).min(log.first_index_of(self.epoch + 1)) - 1
    }
}

impl From<Zxid> for Arg {
    fn from(zxid: Zxid) -> Arg {
        Arg::Text(format!("{}:{}", zxid.epoch, zxid.counter))
    }
}
