//! `no-progress` fires when a majority that is left in peace gets no leader, and only then.

use crate::support::{at, report, scenario, then, violated, with_seed};
use hustings_core::engine::{Property, Stop};
use hustings_core::hunt::Hunt;
use hustings_core::registry;
use hustings_core::scenario::Scenario;
use serde_json::{Value, json};

/// Three nodes that all stand at once, and never again.
fn stuck(actions: &[Value]) -> Value {
    let split = json!({
        "algorithm": "raft", "nodes": 3, "until_ms": 30_000, "progress_ms": 10_000, "broken": ["stand-again"],
        "actions": ([1, 2, 3].map(|node| at(100, json!({"timeout": node})))),
    });
    then(&split, actions)
}

#[test]
fn it_fires_that_long_after_the_last_action_and_only_if_asked() {
    let fired_at = |scenario: &Value| report(scenario)["violations"][0]["at_ms"].clone();
    assert_eq!(violated(&report(&stuck(&[]))), ["no-progress"]);
    assert_eq!(fired_at(&stuck(&[])), 10_100);
    assert_eq!(fired_at(&stuck(&[at(9000, json!({"crash": 3}))])), 19_000);
    assert_eq!(fired_at(&stuck(&[at(9000, json!({"isolate": 3}))])), 19_000);
    let mut unchecked = stuck(&[]);
    unchecked["progress_ms"] = Value::Null;
    assert_eq!(fired_at(&unchecked), Value::Null);
    assert_eq!(report(&unchecked)["digest"], report(&stuck(&[]))["digest"]);
}

#[test]
fn it_needs_a_majority_that_is_up_unpaused_and_connected() {
    let faults = [
        [json!({"crash": 2}), json!({"crash": 3})],
        [json!({"crash": 2}), json!({"pause": 3})],
        [json!({"crash": 2}), json!({"cut_one_way": [1, 3]})],
        [json!({"crash": 2}), json!({"link": {"between": [1, 3], "loss": 1}})],
        [json!({"crash": 2}), json!({"network": {"loss": 1}})],
    ];
    for fault in faults {
        let scenario = stuck(&fault.map(|action| at(500, action)));
        assert_eq!(violated(&report(&scenario)), [""; 0], "{scenario}");
    }
}

#[test]
fn a_leader_on_the_minority_side_is_no_excuse() {
    let actions = [
        at(0, json!({"timeout": 1})),
        at(100, json!({"isolate": 1})),
        at(110, json!({"timeout": 2})),
        at(110, json!({"timeout": 3})),
    ];
    let mut scenario = stuck(&[]);
    scenario["actions"] = actions.to_vec().into();
    let report = report(&scenario);
    assert_eq!((&report["leaders"], violated(&report)), (&json!([1]), vec!["no-progress"]));
}

#[test]
fn a_joint_configuration_that_lacks_one_majority_may_stall() {
    let actions = [
        at(0, json!({"timeout": 1})),
        at(100, json!({"crash": 4})),
        at(100, json!({"crash": 5})),
        at(100, json!({"reconfigure": {"node": 1, "voters": [3, 4, 5]}})),
        at(200, json!({"restart": 1})),
    ];
    let report = report(&json!({
        "algorithm": "raft", "options": {"voters": [1, 2, 3]}, "until_ms": 15_000, "progress_ms": 10_000, "actions": actions,
    }));
    assert_eq!((&report["leaders"], violated(&report)), (&json!([]), vec![]));
}

#[test]
fn no_sound_algorithm_stalls_after_losing_its_leader() {
    for algorithm in registry().iter().filter(|it| it.has_network()) {
        for (seed, fault) in (1..).zip(["crash", "pause", "isolate"].repeat(3)) {
            let actions = [at(2000, json!({fault: "leader"}))];
            let sound = json!({"algorithm": algorithm.name, "until_ms": 13_000, "progress_ms": 10_000, "actions": actions});
            let report = report(&with_seed(&sound, seed));
            assert!(!violated(&report).contains(&"no-progress"), "{sound}, seed {seed}");
        }
    }
}

/// S1 has missed S2's better vote, and its own repeats arrive just as S2's timer ends.
#[test]
fn a_fixed_latency_does_not_let_repeated_votes_stall_zab() {
    let actions = [
        at(0, json!({"network": {"latency_ms": [10, 340], "duplicate": 0.3}})),
        at(1540, json!({"pause": "leader"})),
        at(1550, json!({"network": {"latency_ms": 10, "duplicate": 0}})),
    ];
    let report = report(&json!({
        "algorithm": "zab", "nodes": 3, "seed": 5, "network": {"latency_ms": 10}, "disk_ms": 2,
        "until_ms": 12_000, "progress_ms": 10_000, "actions": actions,
    }));
    assert_eq!((&report["nodes"][0]["leader"], violated(&report)), (&json!(2), vec![]));
}

#[test]
fn the_hunt_asks_for_progress_only_where_that_is_fair_and_prints_it_only_for_a_stall() {
    let asked = |json: Value| {
        Hunt::new(&scenario(&json), 1).unwrap().scenario(0).to_json()["progress_ms"].clone()
    };
    assert_eq!(asked(json!({"algorithm": "raft"})), 10_000);
    let unfair = [
        json!({"algorithm": "paxos"}),
        json!({"algorithm": "bully", "options": {"heartbeat_ms": 0}}),
        json!({"algorithm": "raft", "options": {"election_timeout_ms": 150}, "network": {"latency_ms": 10}}),
        json!({"algorithm": "raft", "network": {"loss": 0.9}}),
    ];
    for json in unfair {
        assert_eq!(asked(json.clone()), Value::Null, "{json}");
    }
    for (rule, stalls) in [("stand-again", true), ("vote-log-check", false)] {
        let mut hunt =
            Hunt::new(&scenario(&json!({"algorithm": "raft", "broken": [rule]})), 1).unwrap();
        let trial = hunt.search(0..10_000).unwrap();
        let finding = hunt.finding(trial);
        assert_eq!(finding.violation.property == Property::NO_PROGRESS, stalls);
        assert_eq!(finding.scenario.progress.is_some(), stalls);
    }
}

/// A split brain ends most of Bully's and Ring's trials, so each is run on to a quiet end here.
#[test]
fn no_sound_algorithm_stalls_after_a_hunted_trial() {
    for algorithm in registry().iter().filter(|it| it.has_network()) {
        let mut hunt = Hunt::new(&scenario(&json!({"algorithm": algorithm.name})), 2).unwrap();
        for mut trial in (0..60).map(|trial| hunt.scenario(trial)) {
            let Some(limit) = trial.progress.filter(|_| is_restored(&trial)) else { continue };
            trial.until = trial.until.map(|end| end + limit);
            assert!(
                !violated(&report(&trial.to_json())).contains(&"no-progress"),
                "{}",
                trial.to_json()
            );
        }
    }
}

fn is_restored(trial: &Scenario) -> bool {
    let mut run = trial.start();
    run.run(Stop::at(trial.end()), None);
    run.restorations().is_empty()
}

#[test]
fn a_stall_while_the_faults_last_is_no_finding() {
    // So short a limit runs out under many a slow network or disk.
    let impatient = scenario(&json!({"algorithm": "raft", "progress_ms": 700}));
    let (mut hunt, mut excused) = (Hunt::new(&impatient, 1).unwrap(), 0);
    for trial in 0..1000 {
        let is_finding = hunt.violates(trial);
        let run = hunt.latest();
        if !run.restorations().is_empty() && run.run_state().has_violated(Property::NO_PROGRESS) {
            assert!(!is_finding, "trial {trial}");
            excused += 1;
        }
    }
    assert!(excused > 0);
}
