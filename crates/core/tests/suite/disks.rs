//! Slow, blocking and lost disks. A node's own vote, promise or copy counts only once its disk has it.

use crate::support::{at, each, report, report_at, scenario, then, transcript};
use hustings_core::hunt::{self, Effort, Hunt};
use hustings_core::text::Narrator;
use serde_json::{Value, json};

fn write(ms: u32, node: u32, value: &str) -> Value {
    at(ms, json!({"write": {"node": node, "value": value}}))
}

/// Node 1 stands at time 0. Nobody else times out, a message takes 10 ms and a write 500.
fn slow(algorithm: &str, nodes: u32) -> Value {
    let timers =
        if algorithm == "paxos" { json!({}) } else { json!({"election_timeout_ms": 60_000}) };
    json!({
        "algorithm": algorithm, "nodes": nodes, "disk_ms": 500, "until_ms": 5000, "options": timers,
        "network": {"latency_ms": 10}, "actions": [at(0, json!({"timeout": 1}))],
    })
}

#[test]
fn a_lone_node_waits_for_its_disk_to_lead_and_to_acknowledge() {
    for algorithm in ["raft", "paxos", "multi-paxos"] {
        let lone = then(&slow(algorithm, 1), &[write(2000, 1, "x")]);
        let leaders = [499.0, 500.0].map(|ms| report_at(&lone, ms)["leaders"].clone());
        assert_eq!(leaders, [json!([]), json!([1])], "{algorithm}");
        let outcome = |ms| report_at(&lone, ms)["requests"][0]["outcome"].clone();
        assert_eq!([outcome(2499.0), outcome(2500.0)], ["pending", "ok"], "{algorithm}");
    }
}

#[test]
fn a_lone_raft_node_wins_though_its_disk_outlasts_its_timeout() {
    let mut lone = slow("raft", 1);
    lone["options"]["election_timeout_ms"] = 100.into();
    assert_eq!(each(&report(&lone), "commit"), json!([1]));
}

#[test]
fn requests_leave_while_their_sender_writes() {
    for algorithm in ["raft", "multi-paxos"] {
        let three = then(&slow(algorithm, 3), &[write(2000, 1, "x")]);
        assert_eq!(report_at(&three, 520.0)["leaders"], json!([1]), "{algorithm}");
        assert_eq!(report_at(&three, 2520.0)["requests"][0]["outcome"], "ok", "{algorithm}");
    }
}

#[test]
fn a_write_of_an_earlier_term_vouches_for_nothing() {
    // 1 stands again while the disk still writes its first vote.
    let again = then(&slow("raft", 1), &[at(300, json!({"timeout": 1}))]);
    let leaders = [799.0, 800.0].map(|ms| report_at(&again, ms)["leaders"].clone());
    assert_eq!(leaders, [json!([]), json!([1])]);

    // 2 deposes 1, whose disk is still writing index 2.
    let actions = [at(1990, json!({"timeout": 2})), write(1995, 1, "x")];
    let deposed = then(&slow("raft", 3), &actions);
    assert!(
        transcript(&deposed).contains(
            "its own copy of entry 2 to disk: only a saved copy counts towards a commit.\n"
        )
    );
    assert_eq!(report(&deposed)["requests"][0]["outcome"], "pending");
}

#[test]
fn an_instant_disk_adds_no_event() {
    let mut instant = then(&slow("raft", 3), &[write(2000, 1, "x")]);
    instant["disk_ms"] = 0.into();
    assert!(!transcript(&instant).contains("disk"));
}

#[test]
fn sound_algorithms_survive_on_uneven_disks() {
    for algorithm in ["raft", "paxos", "multi-paxos"] {
        let uneven = scenario(&json!({"algorithm": algorithm, "nodes": 3, "disk_ms": [0, 80]}));
        let mut hunt = Hunt::new(&uneven, 1).unwrap();
        if let Some(trial) = hunt.search(0..3000) {
            panic!("{}", hunt.finding(trial).scenario.to_json());
        }
    }
}

fn disk(ms: u32, node: u32, write_ms: u32) -> Value {
    at(ms, json!({"disk": {"node": node, "ms": write_ms}}))
}

/// Three nodes, 10 ms apart, with instant disks. Node 1 leads or, in ZAB, node 3.
fn quick(algorithm: &str) -> Value {
    json!({
        "algorithm": algorithm, "nodes": 3, "until_ms": 9000, "network": {"latency_ms": 10},
        "actions": if algorithm == "zab" { json!([]) } else { json!([at(0, json!({"timeout": 1}))]) },
    })
}

fn etcd() -> Value {
    let quick = scenario(&quick("raft"));
    quick.patched(&quick.algorithm.presets()["etcd"]).unwrap().to_json()
}

fn answered(run: &Value) -> Vec<Value> {
    report(run)["requests"].as_array().unwrap().iter().map(|it| it["answered_ms"].clone()).collect()
}

#[test]
fn a_commit_waits_for_the_quickest_majority_of_disks() {
    for (algorithm, leader, other) in [("raft", 1, 3), ("multi-paxos", 1, 3), ("zab", 3, 1)] {
        let after = |disks: &[Value]| {
            answered(&then(&then(&quick(algorithm), disks), &[write(2000, leader, "x")]))
        };
        assert_eq!(after(&[disk(1000, 2, 70)]), [2020], "{algorithm}");
        assert_eq!(after(&[disk(1000, leader, 70)]), [2020], "{algorithm}");
        assert_eq!(after(&[disk(1000, 2, 70), disk(1000, other, 40)]), [2060], "{algorithm}");
        assert_eq!(after(&[disk(1000, 2, 70), disk(1000, leader, 40)]), [2040], "{algorithm}");
        assert_eq!(
            after(&[disk(1000, 2, 70), disk(1000, leader, 40), disk(1500, 2, 0)]),
            [2020],
            "{algorithm}"
        );
    }
}

#[test]
fn a_stalled_write_unseats_only_a_leader_that_it_blocks() {
    let stall = [disk(1000, 1, 5000), write(2000, 1, "x")];
    let mut run = then(&etcd(), &stall);
    let blocked = report_at(&run, 6000.0);
    assert_eq!(each(&blocked, "role")[0], "follower");
    assert_eq!(blocked["leaders"].as_array().unwrap().len(), 1);
    // The entry left before the write began, and its answer leaves after it ends.
    assert_eq!(answered(&run), [7000]);

    run["options"]["blocking_writes"] = false.into();
    assert_eq!((report(&run)["leaders"].clone(), answered(&run)), (json!([1]), vec![json!(2020)]));
    // Heartbeats write nothing.
    assert_eq!(report(&then(&etcd(), &stall[..1]))["leaders"], json!([1]));
}

#[test]
fn what_comes_during_a_blocking_write_is_one_more_write() {
    let steps = [disk(1000, 1, 300), write(2000, 1, "x"), write(2100, 1, "y"), write(2200, 1, "z")];
    let run = then(&etcd(), &steps);
    assert_eq!(answered(&run), [2300, 2600, 2600]);
    assert_eq!(each(&report(&run), "term"), json!([1, 1, 1]));
}

#[test]
fn a_blocked_follower_does_not_time_out() {
    let steps = [disk(1000, 2, 5000), write(2000, 1, "x"), at(2100, json!({"isolate": 2}))];
    let role = |ms| each(&report_at(&then(&etcd(), &steps), ms), "role")[1].clone();
    // The write ends at 7010, and one tick has waited. The timeout is from 1000 to 2000 ms.
    assert_eq!([role(7900.0), role(8910.0)], ["follower", "pre-candidate"]);
}

#[test]
fn a_blocked_candidate_asks_for_votes_once_its_own_is_written() {
    let mut run = etcd();
    run["disk_ms"] = 50.into();
    // A round trip for the pre-vote, its own write, and a round trip with the voter's write.
    assert_eq!(
        [139.0, 140.0].map(|ms| report_at(&run, ms)["leaders"].clone()),
        [json!([]), json!([1])]
    );
}

#[test]
fn a_crash_ends_a_stall_and_loses_the_answer() {
    let steps = [
        disk(1000, 1, 60_000),
        write(2000, 1, "x"),
        disk(2100, 1, 0),
        at(2200, json!({"restart": 1})),
        at(6000, json!({"write": {"node": "leader", "value": "y"}})),
    ];
    let run = then(&etcd(), &steps);
    assert_eq!(answered(&run), [Value::Null, json!(6020)]);
    assert_eq!(each(&report(&run), "commit"), json!([4, 4, 4]));
}

#[test]
fn a_wipe_leaves_a_node_down_and_empty() {
    for (algorithm, term) in [("raft", "term"), ("zab", "epoch")] {
        let mut run = then(&quick(algorithm), &[at(2000, json!({"wipe": 2}))]);
        run["initial"] = json!({"1": {"log": [1, 1]}, "2": {"log": [1, 1]}, "3": {"log": [1, 1]}});
        let report = report(&run);
        let node = &report["nodes"][1];
        assert_eq!(
            [&node["role"], &node["log"], &node[term]],
            [&json!("down"), &json!([]), &json!(0)]
        );
        assert_eq!(report["violations"], json!([]), "{algorithm}");
    }
    let bully = json!({
        "algorithm": "bully", "initial": {"1": {"priority": 9}},
        "actions": [at(500, json!({"wipe": "leader"})), at(1500, json!({"restart": "former-leader"}))],
    });
    assert_eq!(
        [1400.0, 3000.0].map(|ms| report_at(&bully, ms)["leaders"].clone()),
        [json!([5]), json!([1])]
    );
}

#[test]
fn a_wiped_member_helps_to_lose_what_a_crashed_one_keeps() {
    for (algorithm, leader, behind) in [("raft", 1, 3), ("multi-paxos", 1, 3), ("zab", 3, 1)] {
        let violations = |fault: &str| {
            let steps = [
                at(1000, json!({"crash": behind})),
                write(2000, leader, "x"),
                at(3000, json!({"crash": leader})),
                at(3000, json!({fault: 2})),
                at(3100, json!({"restart": 2})),
                at(3100, json!({"restart": behind})),
                at(6000, json!({"write": {"node": "leader", "value": "y"}})),
            ];
            report(&then(&quick(algorithm), &steps))["violations"].as_array().unwrap().len()
        };
        assert_eq!(violations("crash"), 0, "{algorithm}");
        assert!(violations("wipe") > 0, "{algorithm}");
    }
}

#[test]
fn a_wiped_follower_catches_up_under_the_same_leader() {
    for (algorithm, leader) in [("raft", 1), ("multi-paxos", 1), ("zab", 3)] {
        let steps = [
            write(1000, leader, "x"),
            at(2000, json!({"wipe": 2})),
            at(2100, json!({"restart": 2})),
        ];
        let report = report(&then(&quick(algorithm), &steps));
        assert_eq!(report["leaders"], json!([leader]), "{algorithm}");
        let commits = each(&report, "commit");
        assert!(commits[1].as_u64() > Some(0) && commits[1] == commits[0], "{algorithm}: {report}");
    }
}

#[test]
fn the_hunt_wipes_only_when_asked_and_then_breaks_every_algorithm_that_has_a_disk() {
    for algorithm in ["raft", "zab", "paxos", "multi-paxos"] {
        let mut hunt = Hunt::new(&scenario(&json!({"algorithm": algorithm, "nodes": 3})), 1)
            .unwrap()
            .with_wipes(true);
        let trial = hunt.search(0..5000).expect(algorithm);
        let finding = hunt.finding(trial);
        let report = hunt::report(Effort::default(), Some(&finding), Narrator::english());
        assert!(report["verdict"].as_str().unwrap().contains("wipes a disk"), "{report}");
        assert!(finding.scenario.actions.len() <= 12, "{report}");
        assert!(!hunt.with_wipes(false).violates(trial));
    }
}

#[test]
fn raft_survives_the_hunt_when_writes_block() {
    let mut blocking = etcd();
    blocking["disk_ms"] = json!([0, 80]);
    let mut hunt = Hunt::new(&scenario(&blocking), 1).unwrap();
    if let Some(trial) = hunt.search(0..1500) {
        panic!("{}", hunt.finding(trial).scenario.to_json());
    }
}
