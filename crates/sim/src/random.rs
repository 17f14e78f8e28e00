//! Seeded randomness and hashing, in integers only, so that every platform agrees.

use crate::time::{Micros, Span};
use hustings_protocol::NodeId;
use rand_core::RngCore;
use rand_pcg::Pcg32;

/// Folds a word into a hash. Not cryptographic: it tells honest runs apart.
pub const fn mix(hash: u64, word: u64) -> u64 {
    (hash ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
}

/// Spreads every bit of a word over the whole result (SplitMix64's finaliser).
pub fn scramble(word: u64) -> u64 {
    let word = (word ^ (word >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let word = (word ^ (word >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ (word >> 31)
}

/// The seed of one trial in a series. Different trials of a series never share one.
pub fn trial_seed(seed: u32, trial: u32) -> u32 {
    (scramble(u64::from(seed) + 1) as u32).wrapping_add(trial.wrapping_mul(0x9e37_79b9))
}

/// Who draws. Separate streams keep one fault from reshuffling unrelated traffic.
#[derive(Clone, Copy, Debug)]
pub enum Stream {
    /// A node's timers and choices.
    Node(NodeId),
    /// A node's disk.
    Disk(NodeId),
    /// One direction of a link.
    Link(NodeId, NodeId),
    /// The times of actions.
    Schedule,
    /// The shape of a workload.
    Workload,
    /// The faults that a hunt generates.
    Hunt,
}

/// A probability, in parts per billion.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Probability(pub u32);

impl Probability {
    const WHOLE: u32 = 1_000_000_000;

    /// The nearest probability to a fraction from 0 to 1.
    pub fn of(fraction: f64) -> Probability {
        Probability((fraction * f64::from(Probability::WHOLE)).round() as u32)
    }

    /// The probability in per cent.
    pub fn percent(self) -> serde_json::Value {
        const ONE: u32 = Probability::WHOLE / 100;
        if self.0.is_multiple_of(ONE) {
            (self.0 / ONE).into()
        } else {
            (f64::from(self.0) / f64::from(ONE)).into()
        }
    }

    /// The probability as a scenario writes it.
    pub fn to_json(self) -> serde_json::Value {
        match self.0 {
            0 => 0.into(),
            parts => (f64::from(parts) / f64::from(Probability::WHOLE)).into(),
        }
    }
}

/// One stream of random numbers.
#[derive(Clone, Debug)]
pub struct Random(Pcg32);

impl Random {
    /// The start of a stream.
    pub fn new(seed: u32, stream: Stream) -> Random {
        let (kind, a, b) = match stream {
            Stream::Node(node) => (1, node.0, 0),
            Stream::Disk(node) => (2, node.0, 0),
            Stream::Link(from, to) => (3, from.0, to.0),
            Stream::Schedule => (4, 0, 0),
            Stream::Workload => (5, 0, 0),
            Stream::Hunt => (6, 0, 0),
        };
        let name = u64::from(u32::from_le_bytes([b, a, kind, 0]));
        Random(Pcg32::new(scramble(name << 32 | u64::from(seed)), name))
    }

    /// A number below `bound`, which is at most 2³².
    pub fn below(&mut self, bound: u64) -> u64 {
        (u64::from(self.0.next_u32()) * bound) >> 32
    }

    /// A duration from a span. A fixed span draws nothing.
    pub fn within(&mut self, span: Span) -> Micros {
        if span.lo == span.hi { span.lo } else { span.lo + self.below(span.hi - span.lo + 1) }
    }

    /// Whether something of this probability happens. The impossible draws nothing.
    pub fn happens(&mut self, probability: Probability) -> bool {
        probability.0 != 0 && self.below(Probability::WHOLE.into()) < probability.0.into()
    }
}
