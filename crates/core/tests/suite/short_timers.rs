//! The warning that timers are too short for the network.

use crate::support::{at, scenario};
use hustings_core::engine::Stop;
use hustings_core::registry;
use hustings_core::scenario::Scenario;
use hustings_core::text::Narrator;
use hustings_core::time::MILLISECOND;
use hustings_core::view::TimerWarning;
use serde_json::{Value, json};

fn warning_at(scenario: &Scenario, ms: u64) -> Option<TimerWarning> {
    let mut simulation = scenario.start();
    simulation.run(Stop::at(ms * MILLISECOND), None);
    simulation.timer_warning(Narrator::english())
}

/// Whether one node has led for the whole second half of a minute.
fn has_steady_leader(scenario: &Scenario) -> bool {
    let mut simulation = scenario.start();
    let [half, whole] = [30_000, 60_000].map(|ms| {
        simulation.run(Stop::at(ms * MILLISECOND), None);
        simulation.measures().led
    });
    whole - half == 30_000 * MILLISECOND && simulation.run_state().violations.is_empty()
}

#[test]
fn it_gives_the_figures_and_what_to_change() {
    let far = json!({"algorithm": "raft", "network": {"latency_ms": 200}, "options": {"election_timeout_ms": [150, 300]}});
    let TimerWarning { text, patch } = warning_at(&scenario(&far), 0).unwrap();
    for part in ["takes 400 ms", "after 150 ms", "“Election timeout” to 800–1600 ms"] {
        assert!(text.contains(part), "{text}");
    }
    assert_eq!(patch, json!({"options": {"election_timeout_ms": [800, 1600]}}));
}

#[test]
fn no_algorithm_goes_without_a_leader_in_silence_and_the_advice_works() {
    // A script has no options for the advice to change.
    let is_timed = |name| !["paxos", "script"].contains(&name);
    for algorithm in registry().iter().filter(|it| it.has_network() && is_timed(it.name)) {
        // Every option stays as it suits the usual network.
        let options = Scenario::new(&algorithm).to_full_json()["options"].take();
        let mut warned = 0;
        for latency in [10, 16, 30, 45, 60, 80, 120, 200, 400, 900] {
            let plain = json!({"algorithm": algorithm.name, "network": {"latency_ms": latency}});
            assert_eq!(warning_at(&scenario(&plain), 0), None, "{plain}");
            let mut stated = scenario(&plain).patched(&json!({"options": options})).unwrap();
            for _ in 0..3 {
                let Some(warning) = warning_at(&stated, 0) else { break };
                (stated, warned) = (stated.patched(&warning.patch).unwrap(), warned + 1);
            }
            assert!(
                warning_at(&stated, 0).is_none() && has_steady_leader(&stated),
                "{}",
                stated.to_json()
            );
        }
        assert!(warned >= 3, "{}", algorithm.name);
    }
}

#[test]
fn it_follows_the_run_and_minds_only_the_nearest_quorum() {
    let cluster = |action: Value| {
        scenario(&json!({
            "algorithm": "raft", "regions": {"a": [1, 2], "b": [3, 4], "c": [5]},
            "network": {"latency_ms": 1, "links": [
                {"between": ["a", "b"], "latency_ms": 30},
                {"between": ["a", "c"], "latency_ms": 70},
                {"between": ["b", "c"], "latency_ms": 140},
            ]},
            "options": {"election_timeout_ms": [150, 300]}, "actions": [at(1000, action)],
        }))
    };
    for action in [json!({"crash": "a"}), json!({"isolate": "a"}), json!({"pause": "a"})] {
        assert_eq!(warning_at(&cluster(action.clone()), 999), None);
        assert!(warning_at(&cluster(action), 1000).unwrap().text.contains("takes 280 ms"));
    }
    // With no quorum left, no timeout would help.
    for action in [json!({"crash": "b"}), json!({"partition": [["a"], ["b"]]})] {
        assert_eq!(warning_at(&cluster(action), 1000), None);
    }
}
