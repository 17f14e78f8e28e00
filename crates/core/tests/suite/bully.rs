//! Bully: its message counts, take-overs and partitions.

use crate::support::{
    assert_all_follow, at, each, report, report_at, sent, then, transcript, violated, with_seed,
};
use serde_json::{Value, json};

/// The textbook's setting: no heartbeats, the highest node dead, and one node that notices.
fn textbook(nodes: u32, starter: u32) -> Value {
    json!({
        "algorithm": "bully", "nodes": nodes, "options": {"heartbeat_ms": 0},
        "initial": {nodes.to_string(): {"down": true}},
        "actions": [at(10, json!({"timeout": starter}))],
    })
}

fn counts(report: &Value) -> [u32; 3] {
    ["Election", "Alive", "Victory"].map(|kind| sent(report, kind))
}

#[test]
fn the_best_and_worst_cases_cost_what_the_formulas_say() {
    for n in 3..=20 {
        let cases = [(n - 1, [1, 0, n - 2]), (1, [n * (n - 1) / 2, (n - 1) * (n - 2) / 2, n - 2])];
        for (starter, expected) in cases {
            for (seed, latency) in
                (1..=12).zip([json!([5, 15]), json!([0, 100]), json!(0)].iter().cycle())
            {
                let mut scenario = with_seed(&textbook(n, starter), seed);
                scenario["network"] = json!({"latency_ms": latency});
                let report = report(&scenario);
                assert_eq!(counts(&report), expected, "{scenario}");
                assert_all_follow(&report, n - 1);
            }
        }
    }
}

#[test]
fn without_heartbeats_nobody_notices_a_crash() {
    let report = report(&then(&textbook(4, 1), &[at(1000, json!({"crash": 3}))]));
    assert_eq!(each(&report, "leader"), json!([3, 3, null, null]));
}

#[test]
fn priority_decides_and_the_id_breaks_ties() {
    let scenario = json!({
        "algorithm": "bully", "initial": {"1": {"priority": 9}, "2": {"priority": 9}},
        "actions": [at(1000, json!({"crash": "leader"})), at(2000, json!({"crash": "leader"}))],
    });
    for (ms, leader) in [(999.0, 2), (1999.0, 1), (2999.0, 5)] {
        assert_all_follow(&report_at(&scenario, ms), leader);
    }
}

#[test]
fn a_winner_that_dies_before_its_victory_is_replaced() {
    let scenario = then(&textbook(4, 1), &[at(45, json!({"crash": 3}))]);
    assert_eq!(sent(&report_at(&scenario, 45.0), "Victory"), 0);
    assert_all_follow(&report(&scenario), 2);
}

#[test]
fn a_returning_higher_node_takes_over_without_a_violation() {
    for nodes in [2, 5, 20] {
        for (leave, come_back) in [("crash", "restart"), ("pause", "resume")] {
            for seed in 1..=10 {
                let scenario = json!({
                    "algorithm": "bully", "nodes": nodes, "seed": seed,
                    "actions": [at(1000, json!({leave: nodes})), at(2000, json!({come_back: nodes}))],
                });
                assert_eq!(report_at(&scenario, 1999.0)["nodes"][0]["leader"], nodes - 1);
                let report = report(&scenario);
                assert_all_follow(&report, nodes);
                assert_eq!(violated(&report), [""; 0], "{scenario}");
            }
        }
    }
}

#[test]
fn a_lasting_partition_is_split_brain_and_healing_merges_it() {
    let scenario = json!({"algorithm": "bully", "actions": [
        at(1000, json!({"partition": [[1, 2], [3, 4, 5]]})), at(3000, json!("heal")),
    ]});
    let split = report_at(&scenario, 2999.0);
    assert_eq!(each(&split, "leader"), json!([2, 2, 5, 5, 5]));
    assert_eq!(violated(&split), ["split-brain"]);
    assert_eq!(split["violations"][0]["nodes"], json!([2, 5]));
    assert_all_follow(&report_at(&scenario, 3100.0), 5);
}

#[test]
fn the_largest_cluster_stays_quadratic_through_a_failover() {
    let crash = at(1000, json!({"crash": 128}));
    let report = report(&json!({"algorithm": "bully", "nodes": 128, "actions": [crash]}));
    assert_all_follow(&report, 127);
    assert!(sent(&report, "Election") <= 2 * 128 * 128, "{}", report["messages"]);
}

#[test]
fn an_election_and_a_take_over_tell_their_story() {
    let mut scenario = then(&textbook(4, 1), &[at(500, json!({"restart": 4}))]);
    scenario["network"] = json!({"latency_ms": 10});
    insta::assert_snapshot!(transcript(&scenario));
}
