//! The algorithms that come with Hustings.

use hustings_algorithms::paxos::{multi, single};
use hustings_algorithms::{bully, lease, raft, ring, zab};
use hustings_protocol::AlgorithmSpec;
use hustings_sim::input::{Problem, json};
use hustings_sim::scenario::{self, Algorithm, Registry};
use std::ops::{Deref, DerefMut};
use std::sync::LazyLock;

/// The standard registry, in the order of the page's tabs. [`Registry::with`] adds to a copy of it.
pub fn registry() -> &'static Registry {
    static STANDARD: LazyLock<Registry> = LazyLock::new(|| {
        let raft = AlgorithmSpec { why_unreachable: raft::why_unreachable, ..raft::spec() };
        Registry::default()
            .with(Algorithm::new(bully::spec(), bully::nodes))
            .with(Algorithm::new(ring::spec(), ring::nodes))
            .with(Algorithm::new(raft, raft::nodes))
            .with(Algorithm::new(zab::spec(), zab::nodes))
            .with(Algorithm::new(single::spec(), single::nodes))
            .with(Algorithm::new(multi::spec(), multi::nodes))
            .with(Algorithm::new(lease::spec(), lease::nodes))
            .with(hustings_stealing::algorithm())
            .with(hustings_script::algorithm())
    });
    &STANDARD
}

/// A scenario that shows an algorithm at work, with which the page opens it.
pub fn example(algorithm: &Algorithm) -> scenario::Scenario {
    let patch = match algorithm.name {
        "paxos" => {
            r#"{ "actions": [
            { "at_ms": 50, "do": { "write": { "node": 1, "value": "5" } } },
            { "at_ms": 300, "do": { "write": { "node": 4, "value": "8" } } }] }"#
        }
        "multi-paxos" | "lease" => {
            r#"{ "actions": [
            { "at_ms": 400, "do": { "write": { "node": "leader", "value": "5" } } },
            { "at_ms": 550, "do": { "write": { "node": "leader", "value": "8" } } }] }"#
        }
        "work-stealing" => r#"{ "options": { "owner_takes": "oldest", "idle_wait_ms": 100 } }"#,
        _ => "{}",
    };
    let patch = json::parse(patch).expect("examples are JSON");
    scenario::Scenario::new(algorithm).patched(&patch).expect("examples are valid")
}

/// A scenario of a standard algorithm. It dereferences to the simulator's [`scenario::Scenario`].
///
/// The simulator knows no algorithm by name, so its own type is read through a [`Registry`].
#[derive(Clone, Debug, PartialEq)]
pub struct Scenario(pub scenario::Scenario);

impl Scenario {
    /// Reads and checks a scenario's JSON, with the standard [`registry`].
    pub fn parse(text: &str) -> Result<Scenario, Problem> {
        registry().parse(text).map(Scenario)
    }
}

impl Deref for Scenario {
    type Target = scenario::Scenario;

    fn deref(&self) -> &scenario::Scenario {
        &self.0
    }
}

impl DerefMut for Scenario {
    fn deref_mut(&mut self) -> &mut scenario::Scenario {
        &mut self.0
    }
}

impl From<Scenario> for scenario::Scenario {
    fn from(Scenario(scenario): Scenario) -> scenario::Scenario {
        scenario
    }
}
