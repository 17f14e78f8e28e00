//! Raft against recorded histories, the paper's figures, and its own checks.

use crate::support::{
    assert_all_follow, at, each, report, report_at, sent, then, transcript, violated, with_seed,
};
use serde_json::{Value, json};

#[test]
fn every_history_recorded_from_raft_rs_replays() {
    let file = include_str!("../../../../tests/conformance/raft-histories.json");
    let file: Value = serde_json::from_str(file).unwrap();
    for history in file["histories"].as_array().unwrap() {
        for seed in 1..=20 {
            let scenario = with_seed(&history["scenario"], seed);
            for expected in history["expect"].as_array().unwrap() {
                let report = report_at(&scenario, expected["at_ms"].as_f64().unwrap());
                let place = format!("{}, seed {seed}, at {}", history["name"], expected["at_ms"]);
                assert_eq!(report["leaders"], expected["leaders"], "{place}");
                assert_eq!(each(&report, "term"), expected["terms"], "{place}");
                assert_eq!(each(&report, "log"), expected["logs"], "{place}");
                assert_eq!(violated(&report), [""; 0], "{place}");
            }
        }
    }
}

/// A cluster in which only `timeout` starts an election, and every message takes 10 ms.
fn staged(nodes: u32, actions: &[Value]) -> Value {
    json!({
        "algorithm": "raft", "nodes": nodes, "until_ms": 2000, "actions": actions,
        "network": {"latency_ms": 10}, "options": {"election_timeout_ms": 600_000},
    })
}

/// The same, with node 1 leading term 1 from 20 ms on.
fn led(nodes: u32, actions: &[Value]) -> Value {
    then(&staged(nodes, &[at(0, json!({"timeout": 1}))]), actions)
}

/// Five nodes with real timers, of which node 1 leads term 1.
fn timed(option: &str, actions: &[Value]) -> Value {
    let mut scenario = led(5, actions);
    scenario["options"] = json!({option: true});
    scenario
}

fn without(rule: &str, scenario: &Value) -> Value {
    let mut scenario = scenario.clone();
    scenario["broken"] = json!([rule]);
    scenario
}

fn write(ms: u32, node: u32, value: &str) -> Value {
    at(ms, json!({"write": {"node": node, "value": value}}))
}

#[track_caller]
fn assert_rule_prevents(rule: &str, scenario: &Value, properties: &[&str]) {
    assert_eq!(violated(&report(scenario)), [""; 0]);
    assert_eq!(violated(&report(&without(rule, scenario))), properties);
}

#[test]
fn figure_7_gives_each_row_its_votes() {
    let rows: [(&[u32], usize); 7] = [
        (&[1, 1, 1, 4, 4, 5, 5, 6, 6, 6], 5),
        (&[1, 1, 1, 4, 4, 5, 5, 6, 6], 4),
        (&[1, 1, 1, 4], 2),
        (&[1, 1, 1, 4, 4, 5, 5, 6, 6, 6, 6], 6),
        (&[1, 1, 1, 4, 4, 5, 5, 6, 6, 6, 7, 7], 7),
        (&[1, 1, 1, 4, 4, 4, 4], 3),
        (&[1, 1, 1, 2, 2, 2, 3, 3, 3, 3, 3], 1),
    ];
    let mut winners = Vec::new();
    for (id, (_, votes)) in (1..).zip(rows) {
        let mut scenario = staged(7, &[at(0, json!({"timeout": id}))]);
        for (node, (log, _)) in (1..).zip(rows) {
            scenario["initial"][format!("{node}")] = json!({"term": 7, "log": log});
        }
        let voted_for = each(&report(&scenario), "voted_for");
        assert_eq!(voted_for.as_array().unwrap().iter().filter(|&it| it == id).count(), votes);
        scenario["initial"]["1"]["down"] = true.into();
        winners.extend(report(&scenario)["leaders"].as_array().unwrap().clone());
    }
    assert_eq!(winners, [2, 4, 5]);
}

/// Figure 8 up to (c), where three of five nodes hold an entry of term 2 under a leader of term 4.
fn figure_8(ending: &[Value]) -> Value {
    let mut scenario = staged(
        5,
        &[
            at(100, json!({"timeout": 1})),
            at(200, json!({"partition": [[1, 2]]})),
            write(200, 1, "a"),
            at(300, json!({"crash": 1})),
            at(400, json!({"timeout": 5})),
            at(500, json!({"isolate": 5})),
            write(500, 5, "b"),
            at(600, json!({"crash": 5})),
            at(700, json!({"restart": 1})),
            at(700, json!({"partition": [[1, 2, 3]]})),
            at(800, json!({"timeout": 1})),
            at(900, json!({"timeout": 1})),
        ],
    );
    scenario["options"]["no_op"] = false.into();
    scenario["initial"] = (1..=5).map(|id| (id.to_string(), json!({"log": [1]}))).collect();
    then(&scenario, ending)
}

/// Node 1 crashes, and node 5 stands in terms 4 and 5.
fn node_5_returns() -> Vec<Value> {
    vec![
        at(1300, json!({"crash": 1})),
        at(1300, json!({"restart": 5})),
        at(1300, json!("heal")),
        at(1400, json!({"timeout": 5})),
        at(1500, json!({"timeout": 5})),
    ]
}

#[test]
fn figure_8_an_old_entry_on_a_majority_is_uncommitted_and_can_be_overwritten() {
    let scenario = figure_8(&node_5_returns());
    let copied = report_at(&scenario, 1299.0);
    assert_eq!(each(&copied, "log"), json!([[1, 2], [1, 2], [1, 2], [1], [1, 3]]));
    assert_eq!(each(&copied, "term"), json!([4, 4, 4, 3, 3]));
    assert_eq!(each(&copied, "commit"), json!([0, 0, 0, 0, 0]));
    let end = report(&scenario);
    assert_all_follow(&end, 5);
    assert_eq!(each(&end, "log"), json!([[1, 2], [1, 3], [1, 3], [1, 3], [1, 3]]));
    let properties = ["leader-completeness", "state-machine-safety"];
    assert_rule_prevents("commit-current-term", &scenario, &properties);
}

#[test]
fn figure_8_an_entry_of_the_current_term_commits_both_and_bars_the_rival() {
    let end = report(&then(&figure_8(&[write(1100, 1, "c")]), &node_5_returns()));
    assert_eq!(each(&end, "log"), json!([[1, 2, 4], [1, 2, 4], [1, 2, 4], [1], [1, 3]]));
    assert_eq!(end["nodes"][1]["commit"], 3);
    assert_eq!((&end["leaders"], violated(&end)), (&json!([]), vec![]));
}

fn split_vote() -> Value {
    let mut scenario = staged(
        4,
        &[
            at(0, json!({"cut": [1, 4]})),
            at(0, json!({"cut": [2, 3]})),
            at(0, json!({"timeout": 1})),
            at(0, json!({"timeout": 2})),
            at(100, json!("heal")),
        ],
    );
    scenario["until_ms"] = 150.into();
    scenario
}

#[test]
fn a_split_vote_elects_nobody_until_the_next_term() {
    let scenario = then(&split_vote(), &[at(100, json!({"timeout": 2}))]);
    let split = report_at(&scenario, 99.0);
    assert_eq!((&split["leaders"], each(&split, "voted_for")), (&json!([]), json!([1, 2, 1, 2])));
    assert_all_follow(&report(&scenario), 2);
    insta::assert_snapshot!(transcript(&scenario));
}

#[test]
fn a_repeated_vote_counts_once() {
    let mut scenario = led(5, &[]);
    scenario["network"]["duplicate"] = 1.into();
    scenario["initial"] = json!({"3": {"down": true}, "4": {"down": true}, "5": {"down": true}});
    assert_eq!(report(&scenario)["nodes"][0]["role"], "candidate");
}

#[test]
fn a_write_and_a_read_each_take_one_round_trip() {
    let mut scenario =
        led(3, &[write(100, 1, "5"), write(130, 2, "6"), at(200, json!({"read": "leader"}))]);
    scenario["until_ms"] = 250.into();
    let expected = json!([
        {"kind": "write", "node": 1, "at_ms": 100, "outcome": "ok", "value": "5", "answered_ms": 120},
        {"kind": "write", "node": 2, "at_ms": 130, "outcome": "refused", "value": "6", "answered_ms": 130},
        {"kind": "read", "node": 1, "at_ms": 200, "outcome": "ok", "value": "5", "answered_ms": 220},
    ]);
    assert_eq!(report(&scenario)["requests"], expected);
    insta::assert_snapshot!(transcript(&scenario));
}

#[test]
fn a_read_waits_until_the_leader_has_committed_in_its_term() {
    let mut scenario = led(3, &[at(100, json!({"read": 1})), write(500, 1, "5")]);
    scenario["options"]["no_op"] = false.into();
    assert_eq!(report(&scenario)["requests"][0]["answered_ms"], 520);
}

#[test]
fn a_minority_leader_commits_nothing_and_its_log_is_repaired() {
    let scenario = led(
        3,
        &[
            at(100, json!({"isolate": 1})),
            write(110, 1, "lost"),
            at(200, json!({"timeout": 2})),
            at(300, json!("heal")),
        ],
    );
    assert_eq!(report_at(&scenario, 299.0)["leaders"], json!([1, 2]));
    let end = report(&scenario);
    assert_eq!(each(&end, "log"), json!([[1, 2], [1, 2], [1, 2]]));
    assert_eq!((&end["requests"][0]["outcome"], violated(&end)), (&json!("pending"), vec![]));
    insta::assert_snapshot!(transcript(&scenario));
}

#[test]
fn a_long_conflicting_log_is_repaired_in_batches() {
    let mut scenario = led(2, &[]);
    scenario["options"]["max_entries"] = 2.into();
    scenario["initial"] =
        json!({"1": {"log": [1, 3, 3, 3, 5, 5]}, "2": {"log": [1, 2, 2, 2, 2, 4, 4, 4]}});
    let repaired = json!([1, 3, 3, 3, 5, 5, 6]);
    assert_eq!(each(&report(&scenario), "log"), json!([repaired, repaired]));
}

#[test]
fn pre_vote_keeps_an_isolated_node_from_raising_its_term() {
    let faults = [at(100, json!({"isolate": 5})), at(1500, json!("heal"))];
    let calm = report(&timed("pre_vote", &faults));
    assert_all_follow(&calm, 1);
    assert_eq!(each(&calm, "term"), json!([1, 1, 1, 1, 1]));
    assert_eq!(sent(&calm, "RequestVote"), 4);
    for other in ["check_quorum", "sticky_leader"] {
        let disturbed = report(&timed(other, &faults));
        assert!(disturbed["nodes"][0]["term"].as_u64() > Some(4), "{other}");
    }
}

#[test]
fn check_quorum_makes_an_isolated_leader_resign_in_its_term() {
    let roles = [("check_quorum", "follower"), ("pre_vote", "leader"), ("sticky_leader", "leader")];
    for (option, role) in roles {
        let report = report_at(&timed(option, &[at(100, json!({"isolate": 1}))]), 400.0);
        let node = &report["nodes"][0];
        assert_eq!((&node["role"], &node["term"]), (&json!(role), &json!(1)), "{option}");
    }
    assert_all_follow(
        &report(&timed(
            "check_quorum",
            &[
                at(100, json!({"partition": [[4, 5]]})),
                at(150, json!({"crash": 4})),
                at(150, json!({"crash": 5})),
            ],
        )),
        1,
    );
}

#[test]
fn stickiness_protects_a_leader_that_is_heard_and_no_other() {
    let challenge = [at(100, json!({"cut": [1, 5]})), at(200, json!({"timeout": 5}))];
    for (option, term) in [("sticky_leader", 1), ("pre_vote", 2), ("check_quorum", 2)] {
        assert_eq!(
            report_at(&timed(option, &challenge), 250.0)["nodes"][2]["term"],
            term,
            "{option}"
        );
    }
    let after_crash = report(&timed("sticky_leader", &[at(100, json!({"crash": 1}))]));
    assert_eq!(after_crash["leaders"].as_array().unwrap().len(), 1);
}

#[test]
fn election_safety_fires_when_half_is_enough() {
    assert_rule_prevents("majority", &split_vote(), &["election-safety"]);
}

#[test]
fn election_safety_fires_when_a_vote_is_forgotten() {
    let mut scenario = led(
        3,
        &[
            at(15, json!({"restart": 2})),
            at(16, json!({"timeout": 3})),
            at(0, json!({"cut": [1, 3]})),
        ],
    );
    scenario["until_ms"] = 37.into();
    assert_rule_prevents("persist-vote", &scenario, &["election-safety"]);
}

#[test]
fn log_matching_fires_on_logs_that_no_run_could_make() {
    let mut scenario = staged(2, &[]);
    scenario["initial"] = json!({"1": {"log": [1, 3]}, "2": {"log": [2, 3]}});
    assert_eq!(violated(&report(&scenario)), ["log-matching"]);
}

#[test]
fn a_stale_winner_loses_an_acknowledged_write() {
    let scenario = led(
        3,
        &[
            at(100, json!({"isolate": 3})),
            write(110, 1, "5"),
            at(300, json!("heal")),
            at(300, json!({"timeout": 3})),
        ],
    );
    let properties = ["leader-completeness", "state-machine-safety", "lost-write"];
    assert_rule_prevents("vote-log-check", &scenario, &properties);
}

#[test]
fn stale_read_fires_when_a_deposed_leader_answers_alone() {
    let scenario = led(
        3,
        &[
            write(100, 1, "old"),
            at(200, json!({"isolate": 1})),
            at(200, json!({"timeout": 2})),
            write(300, 2, "new"),
            at(400, json!({"read": 1})),
        ],
    );
    assert_eq!(report(&scenario)["requests"][2]["outcome"], "pending");
    assert_rule_prevents("read-quorum", &scenario, &["stale-read"]);
}

#[test]
fn a_heartbeats_reply_does_not_vouch_for_an_entry_before_the_disk_has_it() {
    let mut scenario = led(3, &[write(1000, 1, "5")]);
    scenario["disk_ms"] = 200.into();
    assert_eq!(report(&scenario)["requests"][0]["answered_ms"], 1220);
}

#[test]
fn stickiness_ends_exactly_a_timeout_after_the_leader_was_heard_even_in_a_pause() {
    // 2 last hears 1 at 30 ms, and its own election timer is put off.
    let votes_after = |request_arrives: u32| {
        let actions = [
            at(0, json!({"timeout": 1})),
            at(35, json!({"crash": 1})),
            at(35, json!({"timer": {"node": 2, "in_ms": 5000}})),
            at(40, json!({"pause": 2})),
            at(request_arrives - 10, json!({"timeout": 3})),
            at(request_arrives, json!({"resume": 2})),
        ];
        let mut sticky = staged(3, &actions);
        sticky["options"] = json!({"election_timeout_ms": 1000, "sticky_leader": true});
        report_at(&sticky, request_arrives.into())["nodes"][1]["voted_for"].clone()
    };
    assert_eq!([votes_after(1029), votes_after(1030)], [1, 3]);
}
