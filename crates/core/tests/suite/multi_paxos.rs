//! Multi-Paxos.

use crate::support;
use crate::support::{each, report, report_at, transcript, violated, with_seed};
use serde_json::{Value, json};

fn at(ms: u32, action: Value) -> Value {
    json!({ "at_ms": ms, "do": action })
}

fn write(ms: u32, node: u32, value: &str) -> Value {
    at(ms, json!({ "write": { "node": node, "value": value } }))
}

/// Node 1 leads from 20 ms, every message takes 10 ms, and only actions start elections.
fn led(nodes: u32, actions: &[Value]) -> Value {
    json!({
        "algorithm": "multi-paxos", "nodes": nodes, "until_ms": 1000, "network": { "latency_ms": 10 },
        "options": { "election_timeout_ms": 60_000 },
        "actions": ([&[at(0, json!({ "timeout": 1 }))], actions].concat()),
    })
}

/// The scenario is safe as it stands. Gives its report without the rule.
fn without(rule: &str, mut scenario: Value) -> Value {
    assert_eq!(violated(&report(&scenario)), [""; 0]);
    scenario["broken"] = json!([rule]);
    report(&scenario)
}

/// Every node's value of a field, which must be the same.
fn agreed(report: &Value, field: &str) -> Value {
    let values = each(report, field);
    assert!(values.as_array().unwrap().iter().all(|value| *value == values[0]), "{field} differs");
    values[0].clone()
}

#[test]
fn a_leader_is_elected_and_stays_on_any_size() {
    for (nodes, seed) in [1, 2, 3, 5, 128].into_iter().flat_map(|it| [(it, 1), (it, 2)]) {
        let write = at(1000, json!({ "write": { "node": "leader", "value": "x" } }));
        let scenario = json!({ "algorithm": "multi-paxos", "nodes": nodes, "actions": [write] });
        let scenario = with_seed(&scenario, seed);
        let (early, late) = (report_at(&scenario, 999.0), report(&scenario));
        assert_eq!(late["leaders"], json!([agreed(&late, "leader")]));
        assert_eq!(agreed(&late, "term"), agreed(&early, "term"));
        assert_eq!(agreed(&late, "chosen"), json!(["x"]));
    }
}

#[test]
fn the_timers_are_rafts() {
    for latency in [15, 400] {
        let [ours, rafts] = ["multi-paxos", "raft"].map(|name| {
            let scenario = json!({ "algorithm": name, "network": { "latency_ms": latency } });
            support::scenario(&scenario).to_full_json()["options"].clone()
        });
        for key in ["election_timeout_ms", "heartbeat_ms"] {
            assert_eq!(ours[key], rafts[key]);
        }
    }
}

#[test]
fn after_one_prepare_a_command_takes_one_round_trip() {
    let writes: Vec<_> = (0..20).map(|place| write(100 + 7 * place, 1, "x")).collect();
    let report = report(&led(5, &writes));
    for request in report["requests"].as_array().unwrap() {
        assert_eq!(request["answered_ms"], request["at_ms"].as_u64().unwrap() + 20);
    }
    let sent = ["Prepare", "Accept", "Accepted", "Chosen"].map(|kind| &report["messages"][kind]);
    assert_eq!(json!(sent), json!([4, 80, 80, 0]));
    assert_eq!(agreed(&report, "commit"), 20);
}

/// The Accepts of "a" are lost, and those of "b" are not.
fn with_a_hole(rest: &[Value]) -> Value {
    let drop = |to| at(100, json!({ "drop": { "from": 1, "to": to, "place": 1 } }));
    led(3, &[&[write(100, 1, "a"), drop(2), drop(3), write(101, 1, "b")], rest].concat())
}

#[test]
fn slots_are_chosen_out_of_order_but_applied_in_order() {
    let scenario = with_a_hole(&[]);
    assert_eq!(agreed(&report_at(&scenario, 150.0), "commit"), 0);
    assert!(
        transcript(&scenario).contains("S1 cannot apply the chosen slot 2 yet: the earlier slot 1")
    );
    assert_eq!(agreed(&report(&scenario), "chosen"), json!(["a", "b"]));
}

#[test]
fn a_new_leader_proposes_reported_values_again_and_fills_holes() {
    let scenario = with_a_hole(&[
        at(125, json!({ "crash": 1 })),
        at(200, json!({ "timeout": 2 })),
        write(300, 2, "c"),
        at(400, json!({ "restart": 1 })),
    ]);
    let done = report(&scenario);
    assert_eq!(agreed(&done, "chosen"), json!([null, "b", "c"]));
    assert_eq!(agreed(&done, "log"), json!([2, 1, 2]));
    assert_eq!(agreed(&done, "term"), 2);
    insta::assert_snapshot!(transcript(&scenario));
}

#[test]
fn ignoring_the_reports_loses_an_acknowledged_write() {
    let actions = [
        write(101, 1, "x"),
        at(121, json!({ "crash": 1 })),
        at(200, json!({ "timeout": 2 })),
        write(300, 2, "y"),
    ];
    let broken = without("adopt-highest", led(3, &actions));
    assert_eq!(violated(&broken), ["agreement", "state-machine-safety", "lost-write"]);
    assert_eq!(
        broken["violations"][0]["explanation"],
        "Slot 1: Two values are chosen: S1 and S2 accepted “x” in ballot 1.1, and S2 and S3 accepted “y” in ballot 2.2."
    );
}

#[test]
fn a_promise_must_survive_a_restart() {
    let actions = [
        at(50, json!({ "isolate": 1 })),
        at(50, json!({ "timeout": 3 })),
        write(100, 3, "y"),
        at(200, json!({ "partition": [[3]] })),
        at(200, json!({ "restart": 2 })),
        write(200, 1, "x"),
    ];
    assert_eq!(violated(&without("persist-promise", led(3, &actions)))[0], "agreement");
}

/// Incident 13: node 1 misses the Prepare, accepts y, and overwrites it with its own lower x.
#[test]
fn an_accept_must_raise_the_promise() {
    let actions = [
        at(50, json!({ "isolate": 1 })),
        at(50, json!({ "timeout": 3 })),
        at(100, json!({ "partition": [[2]] })),
        write(100, 3, "y"),
        at(200, json!({ "partition": [[3]] })),
        write(200, 1, "x"),
        at(300, json!({ "timeout": 2 })),
    ];
    assert_eq!(violated(&without("accept-raises-promise", led(3, &actions)))[0], "agreement");
}

#[test]
fn with_half_for_a_quorum_each_side_goes_its_own_way() {
    let actions = [
        at(50, json!({ "partition": [[1, 2]] })),
        write(100, 1, "x"),
        at(150, json!({ "timeout": 3 })),
        at(200, json!({ "read": 3 })),
        at(300, json!({ "timeout": 4 })),
        write(400, 4, "y"),
        at(500, json!({ "timeout": 2 })),
        write(600, 2, "z"),
        write(600, 4, "w"),
    ];
    let broken = without("majority", led(4, &actions));
    assert_eq!(violated(&broken)[..3], ["stale-read", "agreement", "state-machine-safety"]);

    // Nodes 1 and 3 both lead in round 1.
    let split = at(0, json!({ "partition": [[1, 2]] }));
    let rivals = [split, at(0, json!({ "timeout": 3 })), write(50, 1, "x"), write(50, 3, "y")];
    assert!(violated(&without("majority", led(4, &rivals))).contains(&"log-matching"));
}

#[test]
fn a_deposed_leader_answers_no_read() {
    let actions = [
        at(50, json!({ "isolate": 1 })),
        at(50, json!({ "timeout": 2 })),
        write(100, 2, "x"),
        at(200, json!({ "read": 1 })),
        at(200, json!({ "read": 2 })),
        at(500, json!("heal")),
    ];
    let report = report(&led(3, &actions));
    assert_eq!(report["requests"][1]["outcome"], "refused");
    assert_eq!(report["requests"][2]["value"], "x");
    assert_eq!(report["leaders"], json!([2]));
}

#[test]
fn ten_thousand_writes_cost_a_few_messages_each_despite_loss_and_a_long_absence() {
    let faults = [at(50, json!({ "crash": 5 })), at(50, json!({ "network": { "loss": 0.1 } }))];
    let writes = (0..9996).map(|place| write(100 + place, 1, "x"));
    let actions: Vec<_> =
        faults.into_iter().chain(writes).chain([at(9000, json!({ "restart": 5 }))]).collect();
    let mut scenario = led(5, &actions);
    scenario["until_ms"] = 12_000.into();
    let report = report(&scenario);
    assert_eq!(agreed(&report, "commit"), 9996);
    assert_eq!(violated(&report), [""; 0]);
    assert!(report["delivered"].as_u64().unwrap() < 8 * 10_000);
}
