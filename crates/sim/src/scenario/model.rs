//! A kind of simulation, such as a cluster, and what its scenarios hold.

use super::Scenario;
use crate::action::{ActionSet, CLUSTER_ACTIONS};
use crate::engine::Simulation;
use crate::input::{Field, Problem, json};
use crate::limits;
use crate::time::Micros;
use hustings_protocol::{OptionSpec, Phrase};
use serde_json::Value;

/// What a model's scenarios hold.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    /// The key that gives their size.
    pub size_key: &'static str,
    /// The letter before the ID of a node that is given no name.
    pub letter: char,
    /// The size when that is left out.
    pub usual_size: usize,
    /// The greatest size.
    pub most: u32,
    /// Whether there are a network, disks and starting states. A run without them ends when its work does.
    pub has_network: bool,
    /// The actions.
    pub actions: ActionSet,
    /// The key of a section that only the model reads.
    pub section: Option<&'static str>,
}

impl Shape {
    /// A cluster's.
    pub const CLUSTER: Shape = Shape {
        size_key: "nodes",
        letter: 'S',
        usual_size: 5,
        most: limits::NODES,
        has_network: true,
        actions: CLUSTER_ACTIONS,
        section: None,
    };
}

/// A kind of simulation. The defaults are a cluster's, which has no section of its own.
#[expect(unused_variables, reason = "the defaults name their arguments for the reader")]
pub trait Model: Send + Sync {
    /// The run of a scenario, at time 0.
    fn start(&self, scenario: &Scenario) -> Box<dyn Simulation>;

    /// What its scenarios hold.
    fn shape(&self) -> &'static Shape {
        &Shape::CLUSTER
    }

    /// Refuses a scenario whose parts are fine one by one.
    fn check(&self, scenario: &Scenario) -> Result<(), Problem> {
        Ok(())
    }

    /// An object with the patch of each preset that sets more than options.
    fn presets(&self) -> Value {
        json::object([])
    }

    /// The scenario that a text in a form of the model's own stands for, if it is one.
    fn recognise(&self, text: &str) -> Option<Value> {
        None
    }

    /// What a scenario calls its algorithm, if not by the registry's label.
    fn label(&self, scenario: &Scenario) -> Option<String> {
        None
    }

    /// The longest of a scenario's timeouts, if its options do not show that.
    fn longest_timer(&self, scenario: &Scenario) -> Option<Micros> {
        None
    }

    /// The section of a scenario that has none. Unless it is `null`, it is always written out.
    fn default_section(&self) -> Value {
        Value::Null
    }

    /// What students start from, if its section is code that an exercise can ask for.
    fn blank_section(&self) -> Option<Value> {
        None
    }

    /// Checks its section, and gives it as a scenario writes it: `null` for the default.
    fn read_section(&self, field: &Field, size: usize) -> Result<Value, Problem> {
        Ok(Value::Null)
    }

    /// Its section, for reports and forms.
    fn describe_section(&self, scenario: &Scenario) -> Section {
        Section::default()
    }

    /// Whether a patch to its section takes that section's place, and is not merged with it.
    fn is_replacement(&self, section: &Value, patch: &Value) -> bool {
        false
    }

    /// Fits its section to a new size, and says what that moved.
    fn resize_section(&self, section: &mut Value, size: usize) -> Option<Phrase> {
        None
    }
}

/// A model's own section of a scenario.
#[derive(Default)]
pub struct Section {
    /// The section with every default filled in.
    pub full: Value,
    /// The settings that a form can change, and the key in the section under which they stand.
    pub settings: (&'static str, &'static [OptionSpec]),
    /// The section in a few words, if it has no such settings.
    pub summary: Option<Phrase>,
}
