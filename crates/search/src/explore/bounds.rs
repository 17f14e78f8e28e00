//! How many steps of each kind, other than deliveries, an order may hold.

use hustings_sim::input::{Field, Problem, json};
use hustings_text::{Arg, Phrase, phrase};
use serde_json::Value;

/// A kind of step of which an order may hold only so many.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Timeout,
    Crash,
    Write,
    Read,
    Drop,
    Duplicate,
}

const NAMES: [&str; 6] = ["timeouts", "crashes", "writes", "reads", "drops", "duplicates"];

/// The most steps of each kind in one order, over all nodes. Deliveries are not counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bounds {
    /// Timers that end.
    pub timeouts: u32,
    /// Crashes, each with its restart.
    pub crashes: u32,
    /// Clients' writes, each of a new value.
    pub writes: u32,
    /// Clients' reads.
    pub reads: u32,
    /// Messages that are lost.
    pub drops: u32,
    /// Messages that are copied.
    pub duplicates: u32,
}

impl Bounds {
    /// The highest that a bound may be.
    pub const MOST: u32 = 1000;

    /// Deliveries alone.
    pub const NONE: Bounds =
        Bounds { timeouts: 0, crashes: 0, writes: 0, reads: 0, drops: 0, duplicates: 0 };

    /// The higher of each two bounds.
    pub fn covering(self, other: Bounds) -> Bounds {
        Bounds::from(std::array::from_fn(|kind| self.counts()[kind].max(other.counts()[kind])))
    }

    /// Reads an object such as `{"timeouts": 3}`. What it leaves out is 0.
    pub fn read(value: &Value) -> Result<Bounds, Problem> {
        let (field, mut counts) = (Field::new(value, ""), [0; 6]);
        field.only(&NAMES)?;
        for (count, name) in counts.iter_mut().zip(NAMES) {
            *count = field.optional(name, |it| it.count(0, Bounds::MOST))?.unwrap_or(0);
        }
        Ok(Bounds::from(counts))
    }

    /// An object with every bound.
    pub fn to_json(self) -> Value {
        json::object(NAMES.into_iter().zip(self.counts().map(Value::from)))
    }

    /// In the order of [`Kind`].
    fn counts(self) -> [u32; 6] {
        [self.timeouts, self.crashes, self.writes, self.reads, self.drops, self.duplicates]
    }

    /// Such as "with at most 3 timeouts and 1 crash".
    pub(super) fn phrase(self) -> Phrase {
        let keys = [
            "explore.timeouts",
            "explore.crashes",
            "explore.writes",
            "explore.reads",
            "explore.drops",
            "explore.duplicates",
        ];
        let allowed = keys.into_iter().zip(self.counts()).filter(|&(_, count)| count > 0);
        let mut named = Vec::from_iter(allowed.map(|(key, count)| Arg::from(phrase!(key, count))));
        match named.pop() {
            None => phrase!("explore.only_deliveries"),
            Some(bounds) if named.is_empty() => phrase!("explore.at_most", bounds),
            Some(last) => phrase!("explore.at_most", bounds = phrase!("explore.and", named, last)),
        }
    }
}

/// In the order of its fields.
impl From<[u32; 6]> for Bounds {
    fn from([timeouts, crashes, writes, reads, drops, duplicates]: [u32; 6]) -> Bounds {
        Bounds { timeouts, crashes, writes, reads, drops, duplicates }
    }
}

/// Counts the steps of every kind in one number, in as few bits as the bounds need.
pub struct Budget {
    most: [u32; 6],
    /// The first bit of each count, and the end of the last.
    shifts: [u32; 7],
}

impl Budget {
    pub fn new(bounds: Bounds) -> Budget {
        let (most, mut shifts) = (bounds.counts(), [0; 7]);
        for (kind, most) in most.iter().enumerate() {
            shifts[kind + 1] = shifts[kind] + u32::BITS - most.leading_zeros();
        }
        Budget { most, shifts }
    }

    pub fn count(&self, spent: u64, kind: Kind) -> u32 {
        let (start, end) = (self.shifts[kind as usize], self.shifts[kind as usize + 1]);
        ((spent & ((1 << end) - 1)) >> start) as u32
    }

    pub fn allows(&self, spent: u64, kind: Kind) -> bool {
        self.count(spent, kind) < self.most[kind as usize]
    }

    pub fn spend(&self, spent: &mut u64, kind: Kind) {
        *spent += 1 << self.shifts[kind as usize];
    }
}
