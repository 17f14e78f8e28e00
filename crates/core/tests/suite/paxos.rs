//! Single-decree Paxos.

use crate::support::{each, report, report_at, transcript, violated, with_seed};
use hustings_core::registry;
use serde_json::{Value, json};

fn at(ms: u32, action: Value) -> Value {
    json!({ "at_ms": ms, "do": action })
}

fn write(ms: u32, node: u32, value: &str) -> Value {
    at(ms, json!({ "write": { "node": node, "value": value } }))
}

/// Every message takes 10 ms, so that faults can fall between the phases.
fn timed(nodes: u32, actions: &[Value]) -> Value {
    json!({ "algorithm": "paxos", "nodes": nodes, "network": { "latency_ms": 10 }, "actions": actions })
}

fn with(mut scenario: Value, key: &str, value: Value) -> Value {
    scenario[key] = value;
    scenario
}

/// The scenario is safe as it stands, and breaks agreement without the rule. Gives the explanation.
fn needs_rule(scenario: &Value, rule: &str) -> Value {
    assert_eq!(violated(&report(scenario)), [""; 0]);
    let broken = report(&with(scenario.clone(), "broken", json!([rule])));
    assert_eq!(violated(&broken), ["agreement"]);
    broken["violations"][0]["explanation"].clone()
}

#[test]
fn nothing_happens_without_a_write() {
    let report = report(&timed(3, &[]));
    assert_eq!(report["messages"]["Prepare"], 0);
    assert_eq!(each(&report, "chosen"), json!([null, null, null]));
}

#[test]
fn a_value_is_chosen_in_two_round_trips_on_any_size() {
    for nodes in [1, 2, 3, 5, 128] {
        let report = report(&timed(nodes, &[write(0, 1, "x")]));
        assert_eq!(each(&report, "chosen"), json!(vec!["x"; nodes as usize]));
        assert_eq!(report["requests"][0]["answered_ms"], if nodes == 1 { 0 } else { 40 });
        for kind in ["Prepare", "Promise", "Accept", "Accepted", "Chosen", "Learned"] {
            assert_eq!(report["messages"][kind], nodes - 1);
        }
    }
}

#[test]
fn a_later_proposer_adopts_a_value_that_nobody_has_learned() {
    let scenario = timed(3, &[write(0, 1, "x"), at(35, json!({ "crash": 1 })), write(100, 3, "y")]);
    assert_eq!(each(&report_at(&scenario, 99.0), "chosen"), json!([null, null, null]));
    let done = report(&scenario);
    assert_eq!(each(&done, "chosen"), json!([null, "x", "x"]));
    assert_eq!(done["requests"][1]["value"], "x");
    insta::assert_snapshot!(transcript(&scenario));
    assert_eq!(
        needs_rule(&scenario, "adopt-highest"),
        "Two values are chosen: S1 and S2 accepted “x” in ballot 1.1, and S2 and S3 accepted “y” in ballot 2.3."
    );
}

#[test]
fn of_several_reports_the_highest_ballot_wins() {
    // 1 alone accepts x, and then 2 alone accepts y, whichever of them 1 hears first.
    let actions = [
        write(0, 1, "x"),
        at(20, json!({ "isolate": 1 })),
        write(30, 2, "y"),
        at(50, json!({ "partition": [[1], [2]] })),
        at(70, json!({ "restart": 1 })),
        at(70, json!({ "restart": 2 })),
        at(70, json!({ "partition": [[1, 2]] })),
        at(70, json!({ "timeout": 1 })),
    ];
    assert_eq!(each(&report(&timed(3, &actions)), "chosen"), json!(["y", "y", null]));
}

#[test]
fn two_writes_of_one_text_are_one_value() {
    let scenario = timed(3, &[write(0, 1, "x"), write(100, 3, "x")]);
    assert_eq!(violated(&report(&with(scenario, "broken", json!(["adopt-highest"])))), [""; 0]);
}

#[test]
fn proposers_duel_without_back_off_and_settle_with_it() {
    let patient = timed(5, &[write(0, 1, "x"), write(0, 5, "y")]);
    let duel = with(patient.clone(), "options", json!({ "backoff_ms": 0 }));
    let stuck = report(&duel);
    assert_eq!(each(&stuck, "chosen"), json!(vec![Value::Null; 5]));
    assert!(stuck["messages"]["Prepare"].as_u64().unwrap() > 1000);
    assert_eq!(violated(&stuck), [""; 0]);
    for seed in 1..=50 {
        let scenario = with(with_seed(&patient, seed), "network", json!({}));
        let chosen = each(&report_at(&scenario, 500.0), "chosen");
        assert!(chosen == json!(vec!["x"; 5]) || chosen == json!(vec!["y"; 5]), "{chosen}");
    }
    let short = with(with(duel, "nodes", 3.into()), "until_ms", 30.into());
    let short = with(short, "actions", json!([write(0, 1, "x"), write(0, 3, "y")]));
    insta::assert_snapshot!(transcript(&short));
}

#[test]
fn a_crowd_of_proposers_settles() {
    let writes: Vec<_> = (1..=128).map(|node| write(0, node, &node.to_string())).collect();
    let report = report(&json!({ "algorithm": "paxos", "nodes": 128, "actions": writes }));
    let chosen = &report["nodes"][0]["chosen"];
    assert!(chosen.is_string());
    assert!(report["requests"].as_array().unwrap().iter().all(|it| it["value"] == *chosen));
}

/// Acceptors 1 and 2 promise 4's ballot and then 5's. 2 and 3 accept y, and 4's late x reaches 3.
#[test]
fn incident_13_an_accept_must_raise_the_promise() {
    let actions = [
        at(0, json!({ "partition": [[3]] })),
        write(0, 4, "x"),
        write(5, 5, "y"),
        at(18, json!("heal")),
        at(21, json!({ "delay": { "from": 4, "to": 3, "place": 1, "by_ms": 20 } })),
        at(22, json!({ "crash": 4 })),
        at(26, json!({ "drop": { "from": 5, "to": 1, "place": 1 } })),
        at(60, json!({ "crash": 2 })),
        at(60, json!({ "restart": 4 })),
        write(60, 4, "z"),
    ];
    let parts = json!({ "proposers": [4, 5], "acceptors": [1, 2, 3], "learners": [4, 5] });
    let scenario = with(timed(5, &actions), "options", parts);
    assert_eq!(each(&report(&scenario), "chosen"), json!([null, null, null, "y", "y"]));
    assert_eq!(
        needs_rule(&scenario, "accept-raises-promise"),
        "Two values are chosen: S2 and S3 accepted “y” in ballot 1.5, and S1 and S3 accepted “x” in ballot 2.4."
    );
}

#[test]
fn a_promise_must_survive_a_restart() {
    let actions = [
        at(0, json!({ "timeout": 1 })),
        at(50, json!({ "isolate": 1 })),
        write(50, 3, "y"),
        at(200, json!({ "restart": 2 })),
        at(200, json!({ "partition": [[3]] })),
        write(200, 1, "x"),
    ];
    needs_rule(&timed(3, &actions), "persist-promise");
}

#[test]
fn half_of_the_acceptors_are_no_quorum() {
    let actions = [at(0, json!({ "partition": [[1, 2]] })), write(0, 1, "x"), write(0, 3, "y")];
    needs_rule(&timed(4, &actions), "majority");
}

#[test]
fn a_restarted_proposer_never_reuses_a_ballot() {
    let actions = [write(0, 1, "x"), at(5, json!({ "restart": 1 })), write(5, 1, "y")];
    let scenario = with(timed(4, &actions), "options", json!({ "acceptors": [2, 3, 4] }));
    assert_eq!(each(&report(&scenario), "promised"), json!([null, "2.1", "2.1", "2.1"]));
}

#[test]
fn a_learner_that_missed_the_decision_hears_of_it() {
    let missed = [at(0, json!({ "crash": 3 })), write(0, 1, "x"), at(500, json!({ "restart": 3 }))];
    assert_eq!(each(&report(&timed(3, &missed)), "chosen"), json!(["x", "x", "x"]));

    // With the first proposer's memory gone, it takes another write.
    let forgotten = [&missed[..], &[at(400, json!({ "restart": 1 })), write(900, 2, "y")]].concat();
    assert_eq!(each(&report_at(&timed(3, &forgotten), 899.0), "chosen"), json!(["x", "x", null]));
    assert_eq!(each(&report(&timed(3, &forgotten)), "chosen"), json!(["x", "x", "x"]));
}

#[test]
fn a_timeout_makes_a_leader_whose_write_takes_one_round_trip() {
    let to_leader = json!({ "write": { "node": "leader", "value": "x" } });
    let report = report(&timed(3, &[at(0, json!({ "timeout": 2 })), at(100, to_leader)]));
    assert_eq!(report["leaders"], json!([2]));
    assert_eq!(report["requests"][0]["answered_ms"], 120);
    assert_eq!(report["messages"]["Prepare"], 2);
}

#[test]
fn a_read_finds_out_what_is_chosen() {
    let read = |ms| at(ms, json!({ "read": 3 }));
    let actions =
        [read(0), write(100, 1, "x"), at(135, json!({ "crash": 1 })), read(200), read(300)];
    let requests = &report(&timed(3, &actions))["requests"];
    let answer = |place: usize| json!([requests[place]["value"], requests[place]["answered_ms"]]);
    assert_eq!([0, 2, 3].map(answer), [json!([null, 20]), json!(["x", 240]), json!(["x", 300])]);
}

#[test]
fn the_parts_can_be_separate() {
    let parts = json!({ "proposers": [1], "acceptors": [2, 3, 4], "learners": [5] });
    let report = report(&with(timed(5, &[write(0, 2, "y"), write(0, 1, "x")]), "options", parts));
    assert_eq!(report["requests"][0]["outcome"], "refused");
    assert_eq!(each(&report, "chosen"), json!(["x", null, null, null, "x"]));
    assert_eq!(
        each(&report, "role"),
        json!(["leader", "follower", "follower", "follower", "observer"])
    );
}

#[test]
fn an_empty_part_is_refused() {
    for part in ["proposers", "acceptors", "learners"] {
        let scenario = json!({ "algorithm": "paxos", "options": { part: [] } });
        let problem = registry().read(&scenario).unwrap_err().to_string();
        assert!(problem.starts_with(&format!("options.{part}: name at least one")), "{problem}");
    }
}
