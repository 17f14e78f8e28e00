//! Ring: its message counts, and how the list version gets over faults.

use crate::support::{
    assert_all_follow, at, each, report, report_at, sent, then, transcript, violated, with_seed,
};
use proptest::prelude::*;
use serde_json::{Value, json};

/// A ring without heartbeats, on which `starters` time out together at 10 ms.
fn quiet(variant: &str, nodes: u32, starters: impl IntoIterator<Item = u32>) -> Value {
    let actions: Vec<_> = starters.into_iter().map(|id| at(10, json!({"timeout": id}))).collect();
    json!({
        "algorithm": "ring", "nodes": nodes, "until_ms": 10_000, "actions": actions,
        "options": {"variant": variant, "heartbeat_ms": 0},
    })
}

/// Five nodes and a fixed latency of 10 ms: a list from `starter` takes a step at 20, 30, 40 ms and so on.
fn stepped(starter: u32, actions: &[Value]) -> Value {
    let mut scenario = quiet("list", 5, [starter]);
    scenario["network"] = json!({"latency_ms": 10});
    then(&scenario, actions)
}

fn counts(report: &Value) -> (u32, u32) {
    (sent(report, "Election"), sent(report, "Coordinator"))
}

#[track_caller]
fn assert_costs(scenario: &Value, winner: u32, expected: (u32, u32)) {
    for seed in 1..=4 {
        let report = report(&with_seed(scenario, seed));
        assert_eq!(counts(&report), expected, "seed {seed} of {scenario}");
        assert_all_follow(&report, winner);
        assert_eq!(violated(&report), [""; 0]);
    }
}

#[test]
fn each_starter_of_a_list_costs_two_laps() {
    for n in 3..=20 {
        assert_costs(&quiet("list", n, [1]), n, (n, n));
        assert_costs(&quiet("list", n, [2, n]), n, (2 * n, 2 * n));
        assert_costs(&quiet("list", n, 1..=n), n, (n * n, n * n));
    }
}

#[test]
fn each_dead_node_costs_one_failed_send_a_lap() {
    for n in 3..=20 {
        for live in [2, n / 2 + 1, n - 1] {
            for starters in [1, 2] {
                let mut scenario = quiet("list", n, 1..=starters);
                for dead in live + 1..=n {
                    scenario["initial"][dead.to_string()] = json!({"down": true});
                }
                assert_costs(&scenario, live, (starters * n, starters * n));
                assert_eq!(report(&scenario)["messages"]["Ack"], starters * 2 * live);
            }
        }
    }
}

#[test]
fn chang_roberts_costs_what_the_formulas_say() {
    for n in 3..=20 {
        assert_costs(&quiet("chang-roberts", n, [n]), n, (n, n));
        assert_costs(&quiet("chang-roberts", n, [1]), n, (2 * n - 1, n));
        let mut together = quiet("chang-roberts", n, 1..=n);
        assert_costs(&together, n, (2 * n - 1, n));
        for id in 1..=n {
            together["initial"][id.to_string()] = json!({"priority": n + 1 - id});
        }
        assert_costs(&together, 1, (n * (n + 1) / 2, n));
    }
}

#[test]
fn heartbeats_start_every_node_and_add_no_election() {
    for n in [3, 8, 20] {
        let ring =
            |variant| json!({"algorithm": "ring", "nodes": n, "options": {"variant": variant}});
        assert_costs(&ring("list"), n, (n * n, n * n));
        assert_costs(&ring("chang-roberts"), n, (2 * n - 1, n));
    }
}

#[test]
fn without_heartbeats_nothing_starts_by_itself() {
    let report = report(&quiet("list", 5, []));
    assert_eq!((counts(&report), &report["leaders"]), ((0, 0), &json!([])));
}

#[test]
fn a_node_alone_elects_itself() {
    for variant in ["list", "chang-roberts"] {
        assert_costs(&quiet(variant, 1, [1]), 1, (0, 0));
    }
    let mut survivor = quiet("list", 3, [1]);
    survivor["initial"] = json!({"2": {"down": true}, "3": {"down": true}});
    assert_costs(&survivor, 1, (2, 2));
}

#[test]
fn priority_decides_and_the_id_breaks_ties() {
    for variant in ["list", "chang-roberts"] {
        let mut scenario = quiet(variant, 5, [4]);
        scenario["initial"] = json!({"2": {"priority": 9}, "3": {"priority": 9}});
        assert_all_follow(&report(&scenario), 3);
    }
}

#[test]
fn the_list_of_a_dead_starter_is_read_by_its_predecessor() {
    let scenario = stepped(5, &[at(25, json!({"crash": 5}))]);
    assert_costs(&scenario, 4, (5, 5));
    insta::assert_snapshot!(transcript(&scenario));
}

#[test]
fn a_dead_winner_is_replaced() {
    for (starter, crash_ms) in [(1, 55), (5, 65)] {
        let report = report(&stepped(starter, &[at(crash_ms, json!({"crash": 5}))]));
        assert_all_follow(&report, 4);
    }
}

#[test]
fn a_list_that_dies_with_its_holder_is_retried() {
    let faults = [(0, 4), (35, 3), (35, 1)].map(|(ms, id)| at(ms, json!({"crash": id})));
    let scenario = stepped(1, &faults);
    assert_eq!(report_at(&scenario, 190.0)["leaders"], json!([]));
    assert_all_follow(&report(&scenario), 5);
}

#[test]
fn a_node_that_the_list_missed_stops_the_announcement() {
    let scenario = stepped(1, &[at(0, json!({"pause": 5})), at(300, json!({"resume": 5}))]);
    assert_eq!(report_at(&scenario, 299.0)["leaders"], json!([4]));
    let report = report(&scenario);
    assert_all_follow(&report, 5);
    assert_eq!(violated(&report), [""; 0]);
}

#[test]
fn a_returning_higher_node_takes_over_without_a_violation() {
    for (nodes, heartbeat) in [(3, 0), (5, 50), (20, 0), (20, 50)] {
        for (leave, come_back) in [("crash", "restart"), ("pause", "resume")] {
            let scenario = json!({
                "algorithm": "ring", "nodes": nodes, "until_ms": 6000,
                "options": {"heartbeat_ms": heartbeat},
                "actions": [
                    at(0, json!({"timeout": 1})), at(1000, json!({leave: nodes})),
                    at(1100, json!({"timeout": 1})), at(3000, json!({come_back: nodes})),
                ],
            });
            for seed in 1..=5 {
                let scenario = with_seed(&scenario, seed);
                assert_eq!(each(&report_at(&scenario, 2999.0), "leader")[0], nodes - 1);
                let report = report(&scenario);
                assert_all_follow(&report, nodes);
                assert_eq!(violated(&report), [""; 0]);
            }
        }
    }
}

#[test]
fn a_lasting_partition_is_split_brain_and_healing_merges_it() {
    let scenario = json!({"algorithm": "ring", "actions": [
        at(1000, json!({"partition": [[1, 3], [2, 4, 5]]})), at(3000, json!("heal")),
    ]});
    let split = report_at(&scenario, 2999.0);
    assert_eq!(each(&split, "leader"), json!([3, 5, 3, 5, 5]));
    assert_eq!(violated(&split), ["split-brain"]);
    assert_all_follow(&report_at(&scenario, 3100.0), 5);
}

#[test]
fn one_dead_node_stops_chang_roberts() {
    let mut scenario = quiet("chang-roberts", 5, [1]);
    scenario["initial"] = json!({"3": {"down": true}});
    let report = report(&scenario);
    assert_eq!((counts(&report), &report["leaders"]), ((2, 0), &json!([])));
}

#[test]
fn repeated_messages_start_nothing() {
    for (variant, elections) in [("list", 20), ("chang-roberts", 39)] {
        let mut scenario = quiet(variant, 20, [1]);
        scenario["network"] = json!({"duplicate": 1});
        assert_costs(&scenario, 20, (elections, 20));
    }
}

#[test]
fn the_largest_ring_stays_quadratic_through_a_failover() {
    for crash_ms in [2000, 5000] {
        let report = report(&json!({
            "algorithm": "ring", "nodes": 128, "until_ms": 12_000,
            "actions": [at(crash_ms, json!({"crash": 128}))],
        }));
        assert_all_follow(&report, 127);
        let (elections, announcements) = counts(&report);
        assert!(elections.max(announcements) <= 3 * 128 * 128, "{elections}, {announcements}");
    }
}

#[test]
fn chang_roberts_tells_its_story() {
    let mut scenario = quiet("chang-roberts", 4, [1, 3]);
    scenario["network"] = json!({"latency_ms": 10});
    insta::assert_snapshot!(transcript(&scenario));
}

fn fault(nodes: u32) -> impl Strategy<Value = Value> {
    (0..2000u32, 0..7usize, 1..=nodes, 1..nodes).prop_map(move |(ms, kind, a, offset)| {
        let action = match ["crash", "restart", "pause", "resume", "timeout", "isolate"].get(kind) {
            Some(&name) => json!({name: a}),
            None => json!({"cut_one_way": [a, (a + offset - 1) % nodes + 1]}),
        };
        at(ms, action)
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn once_faults_stop_the_highest_live_node_leads_and_the_ring_falls_quiet(
        (nodes, mut actions) in (2..=9u32).prop_flat_map(|n| (Just(n), prop::collection::vec(fault(n), 0..25))),
        seed in 0..1000u32,
        loss in 0..5u32,
        heartbeat in prop::sample::select(vec![0, 50]),
    ) {
        actions.push(at(2000, json!("heal")));
        actions.push(at(2000, json!({"network": {"loss": 0, "duplicate": 0}})));
        actions.extend((1..=nodes).map(|id| at(2000, json!({"resume": id}))));
        if heartbeat == 0 {
            actions.push(at(4000, json!({"restart": 1})));
        }
        let scenario = json!({
            "algorithm": "ring", "nodes": nodes, "seed": seed, "until_ms": 9000, "actions": actions,
            "options": {"heartbeat_ms": heartbeat},
            "network": {"loss": f64::from(loss) / 10.0, "duplicate": 0.2},
        });
        let settled = report_at(&scenario, 6000.0);
        let roles = each(&settled, "role");
        if let Some(highest) = roles.as_array().unwrap().iter().rposition(|role| role != "down") {
            assert_all_follow(&settled, highest as u32 + 1);
        }
        prop_assert_eq!(counts(&report(&scenario)), counts(&settled));
    }
}

#[test]
fn overlapping_handovers_each_wait_one_to_two_answer_timeouts() {
    // 2 hands the dead 3 its own list at 0 ms, and 1's at 10 ms.
    let told = transcript(&json!({
        "algorithm": "ring", "nodes": 4, "until_ms": 70, "network": {"latency_ms": 10},
        "options": {"heartbeat_ms": 0, "answer_timeout_ms": 30}, "initial": {"3": {"down": true}},
        "actions": [at(0, json!({"timeout": 2})), at(0, json!({"timeout": 1}))],
    }));
    let skips = told.lines().filter(|line| line.contains("S2 skips S3"));
    let times: Vec<_> = skips.filter_map(|line| line.split_whitespace().next()).collect();
    assert_eq!(times, ["30.000", "60.000"], "{told}");
}
