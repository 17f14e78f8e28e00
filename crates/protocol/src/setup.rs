//! What an algorithm reads of a scenario: its options, its starting state and the rules that are off.
//!
//! An algorithm describes each once. That description reads it, writes it, gives its default, and builds
//! its form field and its schema.

use crate::node::{NodeId, NodeSet};
use crate::note::{Breach, Note};
use crate::quorum::Quorum;
use crate::setting::{Kind, Setting, Settings};
use crate::time::{Micros, Span};

/// A key under `options`. Links spell out its value, so its default may improve.
#[derive(Clone, Copy, Debug)]
pub struct OptionSpec {
    /// Its key.
    pub key: &'static str,
    /// What it takes.
    pub kind: Kind,
    /// Its value when left out.
    pub default: fn(&Setup) -> Setting,
}

/// A key under a node in `initial`. Links leave out its default, which must never change.
#[derive(Clone, Copy, Debug)]
pub struct InitialSpec {
    /// Its key.
    pub key: &'static str,
    /// What it takes.
    pub kind: Kind,
    /// Its value when left out.
    pub default: fn(&Setup, NodeId) -> Setting,
}

/// A rule that can be switched off, to show why it exists.
#[derive(Clone, Copy, Debug)]
pub struct Rule {
    /// Its name under `broken`.
    pub name: &'static str,
    /// The options under which its absence can do harm.
    pub needs: &'static [(&'static str, Setting)],
    /// Whether its absence only costs time, so that no hunt can catch it.
    pub only_saves_time: bool,
}

impl Rule {
    /// A rule that matters under any options.
    pub const fn named(name: &'static str) -> Rule {
        Rule { name, needs: &[], only_saves_time: false }
    }

    /// Marks the note of a step that this rule, were it on, would have decided otherwise.
    pub fn broken_by(&self, note: impl Note) -> impl Note {
        Breach(self.name, note)
    }
}

/// A quorum is more than half. Without this rule, half is enough. See [`Setup::quorum`].
pub const MAJORITY: Rule = Rule::named("majority");

/// The part of a scenario from which nodes are built.
#[derive(Clone, Copy, Debug)]
pub struct Setup<'a> {
    /// How many nodes there are.
    pub size: usize,
    /// The one-way latency, from the shortest on any link to the longest on any.
    pub latency: Span,
    /// How long a durable write takes.
    pub disk: Span,
    /// The options that the scenario states.
    pub options: &'a Settings,
    /// The nodes whose starting state it states.
    pub initial: &'a [(NodeId, Settings)],
    /// The rules that are off.
    pub broken: &'a [&'static str],
}

impl<'a> Setup<'a> {
    /// Every node.
    pub fn nodes(&self) -> NodeSet {
        NodeSet::first(self.size)
    }

    /// An option's value, stated or by default.
    pub fn option(&self, spec: &OptionSpec) -> Setting {
        self.options.get(spec.key).cloned().unwrap_or_else(|| (spec.default)(self))
    }

    /// A part of a node's starting state, stated or by default.
    pub fn initial(&self, node: NodeId, spec: &InitialSpec) -> Setting {
        self.stated(node, spec).cloned().unwrap_or_else(|| (spec.default)(self, node))
    }

    /// The same, if the scenario states it.
    pub fn stated(&self, node: NodeId, spec: &InitialSpec) -> Option<&'a Setting> {
        self.initial.iter().find(|(id, _)| *id == node)?.1.get(spec.key)
    }

    /// The values of the starting state's proposals, each once and ascending. A value's place here gives
    /// [its ID](crate::RequestId::of_starting_value).
    pub fn starting_values(&self) -> Vec<&'a str> {
        let settings = self.initial.iter().flat_map(|(_, state)| &state.0);
        let mut values = Vec::new();
        for proposal in settings.flat_map(|(_, setting)| setting.proposals()).flatten() {
            if let Some(value) = proposal.value.as_deref()
                && let Err(place) = values.binary_search(&value)
            {
                values.insert(place, value);
            }
        }
        values
    }

    /// Whether a rule is in force.
    pub fn keeps(&self, rule: &Rule) -> bool {
        !self.broken.contains(&rule.name)
    }

    /// A majority of the voters or, with [`MAJORITY`] off, half.
    pub fn quorum(&self, voters: NodeSet) -> Quorum {
        if self.keeps(&MAJORITY) { Quorum::majority(voters) } else { Quorum::half(voters) }
    }

    /// The longest that a request and its reply take, a disk write included.
    pub fn worst_round_trip(&self) -> Micros {
        2 * self.latency.hi + self.disk.hi
    }
}
