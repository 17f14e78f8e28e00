//! The values of options and of starting state.

use crate::ballot::Ballot;
use crate::node::{NodeId, NodeSet};
use crate::time::{LONGEST, Micros, Span};

/// The highest term, epoch or priority that a node starts with, which leaves a run room to count on.
pub const MOST_INITIAL_NUMBER: u32 = 1_000_000_000;

/// What values a setting takes.
#[derive(Clone, Copy, Debug)]
pub enum Kind {
    /// `true` or `false`.
    Flag,
    /// A whole number between two bounds.
    Count(u32, u32),
    /// A whole number between two bounds, perhaps below zero.
    Integer(i32, u32),
    /// A duration, perhaps zero.
    Time,
    /// A duration above zero, for a timer that would otherwise fire for ever at one instant.
    Period,
    /// A duration or a range of them, perhaps zero.
    Range,
    /// A duration or a range of them, above zero.
    PeriodRange,
    /// One of several names.
    Choice(&'static [&'static str]),
    /// A node's ID.
    Node,
    /// A list of IDs.
    Nodes,
    /// A log, as its entries' terms or epochs.
    Log,
    /// How many of the first entries in the node's log or slots are committed. Its value is a [`Setting::Count`].
    Commit,
    /// A ballot, such as `"2.1"`.
    Ballot,
    /// A value in a ballot.
    Proposal,
    /// One of those for each slot. A slot may be empty, and a proposal with no value is a no-op.
    Proposals,
}

/// A setting's value.
#[derive(Clone, Debug, PartialEq)]
pub enum Setting {
    /// For [`Kind::Flag`].
    Flag(bool),
    /// For [`Kind::Count`].
    Count(u32),
    /// For [`Kind::Integer`].
    Integer(i64),
    /// For durations and ranges.
    Time(Span),
    /// For [`Kind::Choice`].
    Choice(&'static str),
    /// For [`Kind::Node`].
    Node(Option<NodeId>),
    /// For [`Kind::Nodes`].
    Nodes(NodeSet),
    /// For [`Kind::Log`].
    Log(Vec<u32>),
    /// For [`Kind::Ballot`].
    Ballot(Ballot),
    /// For [`Kind::Proposal`].
    Proposal(Option<StatedProposal>),
    /// For [`Kind::Proposals`].
    Proposals(Vec<Option<StatedProposal>>),
}

/// A proposal as a scenario writes it.
#[derive(Clone, Debug, PartialEq)]
pub struct StatedProposal {
    /// Its ballot.
    pub ballot: Ballot,
    /// Its value, or `None` for a no-op.
    pub value: Option<String>,
}

macro_rules! accessors {
    ($($method:ident: $variant:ident -> $value:ty),*) => {$(
        #[doc = concat!("The value of a [`Setting::", stringify!($variant), "`]. Any other is a bug, and panics.")]
        pub fn $method(&self) -> $value {
            let Setting::$variant(value) = self else { panic!("a setting is read as another kind") };
            Clone::clone(value)
        }
    )*};
}

impl Setting {
    accessors!(
        flag: Flag -> bool, count: Count -> u32, integer: Integer -> i64, span: Time -> Span,
        choice: Choice -> &'static str, node: Node -> Option<NodeId>, nodes: Nodes -> NodeSet,
        log: Log -> Vec<u32>, ballot: Ballot -> Ballot
    );

    /// The proposals that it holds, by slot. A setting of another kind holds none.
    pub fn proposals(&self) -> &[Option<StatedProposal>] {
        match self {
            Setting::Proposal(proposal) => std::slice::from_ref(proposal),
            Setting::Proposals(slots) => slots,
            _ => &[],
        }
    }

    /// A fixed duration, kept within the limit so that a derived default can be written down.
    pub fn duration(time: Micros) -> Setting {
        Setting::range(time, time)
    }

    /// A range of durations, kept within the limit likewise.
    pub fn range(lo: Micros, hi: Micros) -> Setting {
        Setting::Time(Span { lo: lo.min(LONGEST), hi: hi.min(LONGEST) })
    }

    /// The value of a fixed duration.
    pub fn time(&self) -> Micros {
        self.span().hi
    }
}

/// The settings that a scenario states, as against those that it leaves to their defaults.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings(pub Vec<(&'static str, Setting)>);

impl Settings {
    /// A stated value.
    pub fn get(&self, key: &str) -> Option<&Setting> {
        self.0.iter().find(|(stated, _)| *stated == key).map(|(_, setting)| setting)
    }

    /// Whether nothing is stated.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
