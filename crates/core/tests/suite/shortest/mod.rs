//! The shortest counterexample of each rule. Tests search for the quick ones, and a benchmark for all.

use hustings_core::engine::Stop;
use hustings_core::explore::{Bounds, Ending, Search, standard, usual_bounds};
use hustings_core::registry;
use hustings_core::scenario::{Scenario, json};

pub const ALGORITHMS: [&str; 4] = ["raft", "zab", "paxos", "multi-paxos"];
/// Without these a cluster is slow to elect, or never does. No order of steps breaks a promise by that.
pub const ONLY_COST_TIME: [&str; 2] = ["stand-again", "timer-on-grant"];

pub struct Case {
    pub scenario: Scenario,
    pub bounds: Bounds,
    pub steps: usize,
    pub property: String,
    pub is_quick: bool,
}

/// A case has three nodes, the options that its rule needs and the default bounds, unless it says otherwise.
pub fn cases() -> Vec<Case> {
    let cases = json::parse(include_str!("cases.json")).unwrap();
    let read = |case: &serde_json::Value| {
        let algorithm = registry().named(case["algorithm"].as_str().unwrap()).unwrap();
        let rule = algorithm.rules.iter().find(|it| case["rule"] == it.name).unwrap();
        let sound = Scenario { size: 3, ..Scenario::new(&algorithm) };
        let mut scenario = sound.patched(&sound.flip(rule)).unwrap();
        if let Some(start) = case.get("start") {
            scenario = scenario.patched(start).unwrap();
        }
        Case {
            bounds: case
                .get("bounds")
                .map_or(usual_bounds(&scenario), |it| Bounds::read(it).unwrap()),
            scenario,
            steps: case["steps"].as_u64().unwrap() as usize,
            property: case["property"].as_str().unwrap().to_owned(),
            is_quick: case["slow"] != true,
        }
    };
    cases.as_array().unwrap().iter().map(read).collect()
}

impl Case {
    /// The states and the steps. The same actions must be harmless with the rule in force.
    pub fn search(&self, prunes: bool) -> (u64, usize) {
        let (scenario, name) = (&self.scenario, self.scenario.to_json());
        assert_eq!(scenario.why_unreachable(), None, "{name}");
        let search = Search::new(scenario, standard(scenario).unwrap(), self.bounds).unwrap();
        let mut search = search.pruning(prunes);
        let Ending::Violated(order, violation) = search.finish().unwrap() else {
            panic!("nothing breaks in {name}")
        };
        assert_eq!(violation.property.0, self.property, "{name}");
        let mut mended = Scenario { broken: Vec::new(), ..order.scenario }.start();
        mended.run(Stop::at(scenario.end()), None);
        assert_eq!(mended.run_state().violations, [], "{name}");
        (search.states(), order.steps)
    }
}
