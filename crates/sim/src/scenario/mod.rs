//! The scenario: a run's only input.

mod caption;
mod describe;
mod edit;
mod exercise;
mod format;
mod model;
mod names;
mod registry;
mod start;

pub use crate::action::{Action, Conditions, ConditionsChange, MessageRef, TimedAction, Who};
pub use crate::input::{Field, json, unknown};
pub use caption::{Caption, Words};
pub use exercise::Exercise;
pub use format::FORMAT;
pub use hustings_protocol::{InitialSpec, Kind, OptionSpec, Rule, Setting, Settings};
pub use model::{Model, Section, Shape};
pub use registry::{Algorithm, Registry};

use crate::action::{Latencies, LinkSetting, LinkTable, Region};
use crate::engine::{Simulation, Stop};
use crate::limits;
use crate::time::{MILLISECOND, Micros, Moment, Span};
use hustings_protocol::{NodeId, NodeSet, Setup};
use hustings_text::Names;
use serde_json::Value;

/// Whether a node starts the run crashed. Every algorithm of a cluster takes it.
pub const DOWN: InitialSpec =
    InitialSpec { key: "down", kind: Kind::Flag, default: |_, _| Setting::Flag(false) };

/// Everything that decides a run. Build one with [`Registry::parse`], which also checks it.
#[derive(Clone, Debug, PartialEq)]
pub struct Scenario {
    /// What its author calls it.
    pub title: Option<String>,
    /// What runs.
    pub algorithm: Algorithm,
    /// How many nodes or workers there are.
    pub size: usize,
    /// What they are called.
    pub names: Names,
    /// The source of all randomness.
    pub seed: u32,
    /// When the run ends, if the scenario says.
    pub until: Option<Micros>,
    /// How long a majority that is left in peace may lack a leader, if that is to be checked.
    pub progress: Option<Micros>,
    /// How the network behaves at the start.
    pub network: Conditions,
    /// Whether messages and timers wait until an action delivers or ends them.
    pub manual: bool,
    /// Where the nodes stand. A node may be in no region.
    pub regions: Vec<Region>,
    /// The links that differ from the rest of the network. A later entry overrides an earlier one.
    pub links: Vec<LinkSetting>,
    /// How long a durable write takes.
    pub disk: Span,
    /// The [section](Shape::section) that only its model reads, or `null`.
    pub section: Value,
    /// The algorithm's options that the scenario states.
    pub options: Settings,
    /// The nodes whose starting state the scenario states, ascending.
    pub initial: Vec<(NodeId, Settings)>,
    /// The rules that are switched off.
    pub broken: Vec<&'static str>,
    /// Faults, repairs and requests, as listed.
    pub actions: Vec<TimedAction>,
    /// What a lesson says, in order of time.
    pub captions: Vec<Caption>,
    /// The task that it sets, if it is an exercise.
    pub exercise: Option<Exercise>,
}

impl Scenario {
    /// An algorithm with every default.
    pub fn new(algorithm: &Algorithm) -> Scenario {
        Scenario {
            title: None,
            algorithm: algorithm.clone(),
            size: algorithm.model().shape().usual_size,
            names: Names::lettered(algorithm.model().shape().letter),
            seed: 1,
            until: None,
            progress: None,
            network: Conditions::default(),
            manual: false,
            regions: Vec::new(),
            links: Vec::new(),
            disk: Span::default(),
            section: algorithm.model().default_section(),
            options: Settings::default(),
            initial: Vec::new(),
            broken: Vec::new(),
            actions: Vec::new(),
            captions: Vec::new(),
            exercise: None,
        }
    }

    /// The run, at time 0 with nothing yet done.
    pub fn start(&self) -> Box<dyn Simulation> {
        self.algorithm.model().start(self)
    }

    /// Where its run stops to stand at a moment.
    pub fn stop_at(&self, moment: Moment) -> Stop {
        self.start().stop_at(moment)
    }

    /// The digest of its run at a moment.
    pub fn digest_at(&self, moment: Moment) -> String {
        let mut simulation = self.start();
        let stop = simulation.stop_at(moment);
        simulation.run(stop, None);
        simulation.run_state().digest()
    }

    /// When the run ends at the latest.
    pub fn end(&self) -> Micros {
        self.until.unwrap_or(if self.ends_by_itself() { limits::TIME } else { 4000 * MILLISECOND })
    }

    /// Whether the run ends when its work does.
    pub fn ends_by_itself(&self) -> bool {
        !self.algorithm.has_network() && self.until.is_none()
    }

    /// Every node.
    pub fn nodes(&self) -> NodeSet {
        NodeSet::first(self.size)
    }

    /// What its entries set for each link.
    pub fn link_table(&self) -> LinkTable {
        LinkTable::new(&self.links, self.size)
    }

    /// The latencies of all its links at the start.
    pub fn latencies(&self) -> Latencies {
        self.link_table().latencies(self.network)
    }

    /// What its algorithm reads of it.
    pub fn setup(&self) -> Setup<'_> {
        self.setup_given(self.latencies())
    }

    /// The same, for a caller that has worked out its latencies.
    pub(crate) fn setup_given(&self, latencies: Latencies) -> Setup<'_> {
        let Scenario { size, disk, ref options, ref initial, ref broken, .. } = *self;
        Setup { size, latency: latencies.span, disk, options, initial, broken }
    }
}
