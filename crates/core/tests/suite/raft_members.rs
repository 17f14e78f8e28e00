//! Raft's changes of members, leadership transfer and snapshots.

use crate::support::{
    at, each, report, report_at, scenario, sent, transcript, violated, with_seed,
};
use hustings_core::engine::Stop;
use hustings_core::hunt::Hunt;
use hustings_core::text::Narrator;
use hustings_core::time::from_ms;
use hustings_core::{frames, playback::Playback, registry, view::Target};
use serde_json::{Value, json};

#[test]
fn every_history_recorded_from_raft_rs_replays() {
    let file = include_str!("../../../../tests/conformance/raft-membership-histories.json");
    let file: Value = serde_json::from_str(file).unwrap();
    for history in file["histories"].as_array().unwrap() {
        for seed in 1..=20 {
            let mut run = scenario(&with_seed(&history["scenario"], seed)).start();
            for expected in history["expect"].as_array().unwrap() {
                run.run(Stop::at(from_ms(expected["at_ms"].as_f64().unwrap())), None);
                let report = run.report(Narrator::english());
                let place = format!("{}, seed {seed}, at {}", history["name"], expected["at_ms"]);
                assert_eq!(report["leaders"], expected["leaders"], "{place}");
                for (id, fields) in expected["nodes"].as_object().unwrap() {
                    let node = &report["nodes"][id.parse::<usize>().unwrap() - 1];
                    for (key, value) in fields.as_object().unwrap() {
                        assert_eq!(&node[key], value, "{key} of node {id} in {place}");
                    }
                }
                assert_eq!(violated(&report), [""; 0], "{place}");
            }
        }
    }
}

const MODES: [&str; 2] = ["when-appended", "when-committed"];

/// Five nodes, of which 1 leads term 1 from 20 ms on. Every message takes 10 ms, and no timer runs out.
fn led(options: Value, actions: &[Value]) -> Value {
    let actions = [&[at(0, json!({"timeout": 1}))], actions].concat();
    let mut scenario = json!({
        "algorithm": "raft", "until_ms": 2000, "actions": actions,
        "network": {"latency_ms": 10}, "options": {"election_timeout_ms": 600_000},
    });
    hustings_core::input::json::merge(&mut scenario["options"], &options);
    scenario
}

fn three_voters(mode: &str, actions: &[Value]) -> Value {
    led(json!({"voters": [1, 2, 3], "changes_apply": mode}), actions)
}

fn reconfigure(ms: u32, node: u32, voters: &[u32], learners: &[u32]) -> Value {
    at(ms, json!({"reconfigure": {"node": node, "voters": voters, "learners": learners}}))
}

fn transfer(ms: u32, node: u32, to: u32) -> Value {
    at(ms, json!({"transfer": {"node": node, "to": to}}))
}

fn write(ms: u32, node: u32) -> Value {
    at(ms, json!({"write": {"node": node, "value": ms}}))
}

fn outcomes(report: &Value) -> Vec<&str> {
    report["requests"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["outcome"].as_str().unwrap())
        .collect()
}

#[track_caller]
fn assert_says(scenario: &Value, piece: &str) {
    let said = transcript(scenario);
    assert!(said.contains(piece), "{said}");
}

#[test]
fn learners_and_spares_never_stand_and_do_not_count() {
    let options = json!({"voters": [1, 2, 3], "learners": [4], "election_timeout_ms": [150, 300]});
    let crashes = [2, 3].map(|node| at(100, json!({"crash": node})));
    let asked = [write(200, 1), at(300, json!({"timeout": 4})), at(300, json!({"timeout": 5}))];
    let report = report(&led(options, &[&crashes[..], &asked].concat()));
    assert_eq!(each(&report, "role"), json!(["leader", "down", "down", "learner", "spare"]));
    assert_eq!(each(&report, "term"), json!([1, 1, 1, 1, 0]));
    assert_eq!(each(&report, "last_index"), json!([2, 1, 1, 2, 0]));
    assert_eq!(report["nodes"][4]["voters"], json!([1, 2, 3]));
    assert_eq!(outcomes(&report), ["pending"]);
}

#[test]
fn a_change_applies_when_appended_or_when_committed() {
    for (mode, at_once) in MODES.into_iter().zip([json!([1, 2, 3, 4]), json!([1, 2, 3])]) {
        let scenario = three_voters(mode, &[reconfigure(100, 1, &[1, 2, 3, 4], &[])]);
        assert_eq!(report_at(&scenario, 115.0)["nodes"][1]["voters"], at_once, "{mode}");
        let report = report(&scenario);
        assert_eq!(each(&report, "commit"), json!([2, 2, 2, 2, 0]), "{mode}");
        assert_eq!(report["nodes"][3]["role"], "follower", "{mode}");
    }
}

#[test]
fn a_truncated_change_is_undone_and_an_applied_one_outlasts_a_restart() {
    let lost = [
        at(100, json!({"isolate": 1})),
        reconfigure(100, 1, &[1, 2, 3, 4], &[]),
        at(200, json!({"timeout": 2})),
        at(300, json!("heal")),
    ];
    assert_eq!(report(&three_voters(MODES[0], &lost))["nodes"][0]["voters"], json!([1, 2, 3]));
    for mode in MODES {
        let kept = [
            reconfigure(100, 1, &[1, 2], &[]),
            at(300, json!({"isolate": 2})),
            at(400, json!({"restart": 2})),
        ];
        assert_eq!(
            report(&three_voters(mode, &kept))["nodes"][1]["voters"],
            json!([1, 2]),
            "{mode}"
        );
    }
}

#[test]
fn a_joint_configuration_needs_both_majorities_and_a_new_leader_finishes_it() {
    let actions = [
        at(100, json!({"partition": [[4, 5]]})),
        reconfigure(100, 1, &[3, 4, 5], &[]),
        at(200, json!({"crash": 1})),
        at(300, json!({"timeout": 3})),
        at(400, json!("heal")),
        at(500, json!({"timeout": 3})),
    ];
    for mode in MODES {
        let scenario = three_voters(mode, &actions);
        let stuck = report_at(&scenario, 390.0);
        assert_eq!(
            (&stuck["leaders"], &stuck["nodes"][2]["outgoing_voters"]),
            (&json!([]), &json!([1, 2, 3]))
        );
        let done = report(&scenario);
        assert_eq!(
            (&done["leaders"], &done["nodes"][4]["voters"]),
            (&json!([3]), &json!([3, 4, 5]))
        );
        assert_eq!(done["nodes"][4]["outgoing_voters"], Value::Null, "{mode}");
    }
}

#[test]
fn a_new_leader_with_no_no_op_leaves_a_joint_configuration_that_it_knows_is_committed() {
    // The joint entry commits at 220 ms. S2 hears of that, but the entry that ends it reaches nobody.
    let mut actions = vec![write(100, 1), reconfigure(200, 1, &[2, 3, 4], &[])];
    actions.extend([3, 4].map(|node| at(221, json!({"cut": [1, node]}))));
    actions.extend([
        at(221, json!({"drop": {"from": 1, "to": 2, "place": 2}})),
        at(235, json!({"crash": 1})),
        at(300, json!({"timeout": 2})),
    ]);
    let options = json!({"voters": [1, 2, 3], "no_op": false, "changes_apply": "when-committed"});
    let scenario = led(options, &actions);
    let before = &report_at(&scenario, 290.0)["nodes"][1];
    assert_eq!((&before["commit"], &before["last_index"]), (&json!(2), &json!(2)));
    let after = &report(&scenario)["nodes"][1];
    assert_eq!((&after["commit"], &after["outgoing_voters"]), (&json!(3), &Value::Null));
}

#[test]
fn a_leader_that_removes_itself_steps_down_at_the_commit_which_counts_as_a_failover() {
    for mode in MODES {
        let scenario = three_voters(
            mode,
            &[reconfigure(100, 1, &[2, 3], &[]), at(200, json!({"timeout": 2}))],
        );
        assert_eq!(report_at(&scenario, 119.0)["leaders"], json!([1]), "{mode}");
        assert_eq!(report_at(&scenario, 120.0)["nodes"][0]["role"], "spare", "{mode}");
        let report = report(&scenario);
        assert_eq!(
            (&report["leaders"], &report["failover_ms"]),
            (&json!([2]), &json!(110)),
            "{mode}"
        );
    }
}

/// Figure 4.6 of the dissertation.
#[test]
fn a_server_stands_until_its_removal_is_committed() {
    let actions = [
        at(100, json!({"isolate": 1})),
        reconfigure(100, 1, &[2], &[]),
        at(150, json!({"restart": 1})),
        at(200, json!("heal")),
        at(300, json!({"timeout": 2})),
        at(400, json!({"timeout": 1})),
        at(600, json!({"timeout": 2})),
    ];
    let scenario = led(json!({"voters": [1, 2]}), &actions);
    assert_eq!(report_at(&scenario, 390.0)["leaders"], json!([]));
    assert_eq!(report_at(&scenario, 425.0)["leaders"], json!([1]));
    assert_eq!(report(&scenario)["leaders"], json!([2]));
}

#[test]
fn a_removed_server_disrupts_unless_the_others_are_sticky() {
    let term = |options: Value| {
        let mut scenario = led(options, &[reconfigure(100, 1, &[1, 2, 3, 4], &[])]);
        scenario["options"]["election_timeout_ms"] = json!([150, 300]);
        report(&scenario)["nodes"][0]["term"].as_u64().unwrap()
    };
    assert!(term(json!({})) > 4);
    assert_eq!(term(json!({"sticky_leader": true})), 1);
    // Under etcd's rule, it hears of the commit and stops by itself.
    assert_eq!(term(json!({"changes_apply": "when-committed"})), 1);
}

#[test]
fn each_refusal_gives_its_reason_and_appends_nothing() {
    let add = |ms, node| reconfigure(ms, node, &[1, 2, 3, 4], &[]);
    let cases = [
        (vec![add(25, 1)], "must first commit an entry of its own term 1", 1),
        (
            vec![reconfigure(100, 1, &[1, 2], &[]), add(105, 1)],
            "the change in entry 2 is not finished",
            2,
        ),
        (vec![reconfigure(100, 1, &[1, 2, 3], &[])], "those are the members already", 1),
        (vec![add(100, 2)], "to ask S1", 1),
        (
            vec![at(90, json!({"crash": 2})), transfer(100, 1, 2), add(110, 1)],
            "while it hands over to S2",
            1,
        ),
        (vec![transfer(100, 1, 5)], "S5 is not a voter", 1),
    ];
    for (mode, (actions, reason, length)) in
        MODES.iter().flat_map(|mode| cases.iter().map(move |it| (mode, it)))
    {
        let scenario = three_voters(mode, actions);
        assert_says(&scenario, reason);
        assert_eq!(report(&scenario)["nodes"][0]["last_index"], *length, "{reason}");
    }
}

#[test]
fn a_transfer_passes_pre_vote_and_stickiness_by_and_waits_for_a_paused_leader() {
    let options = json!({"pre_vote": true, "sticky_leader": true, "check_quorum": true});
    let actions =
        [at(100, json!({"pause": 1})), transfer(110, 1, 4), at(200, json!({"resume": 1}))];
    let scenario = led(options, &actions);
    assert_eq!(report_at(&scenario, 199.0)["leaders"], json!([1]));
    let report = report(&scenario);
    assert_eq!((&report["leaders"], &report["nodes"][0]["term"]), (&json!([4]), &json!(2)));
    assert_eq!(sent(&report, "PreVote"), 4);
}

#[test]
fn a_transfer_that_times_out_holds_writes_up_for_one_election_timeout() {
    let actions = [at(90, json!({"crash": 2})), transfer(100, 1, 2), write(399, 1), write(401, 1)];
    let report = report(&led(json!({"election_timeout_ms": [300, 600]}), &actions));
    assert_eq!((outcomes(&report), &report["leaders"]), (vec!["refused", "ok"], &json!([1])));
}

/// Node 3 misses a write and a change, which the leader compacts. It is sent the snapshot at 440 ms.
fn behind_a_snapshot(later: &[Value]) -> Value {
    let actions = [
        at(90, json!({"crash": 3})),
        write(100, 1),
        reconfigure(200, 1, &[1, 2, 3], &[4]),
        at(300, json!({"snapshot": 1})),
        at(400, json!({"restart": 3})),
    ];
    three_voters(MODES[0], &[&actions[..], later].concat())
}

#[test]
fn a_snapshot_carries_the_value_and_the_members_and_is_sent_again_if_lost() {
    let later = [
        at(441, json!({"drop": {"from": 1, "to": 3}})),
        transfer(600, 1, 3),
        at(700, json!({"read": 3})),
    ];
    let report = report(&behind_a_snapshot(&later));
    let node = &report["nodes"][2];
    assert_eq!(
        [&node["snapshot"], &node["log"], &node["learners"]],
        [&json!(3), &json!([2]), &json!([4])]
    );
    assert_eq!(
        (&report["requests"][1]["value"], sent(&report, "InstallSnapshot")),
        (&json!("100"), 2)
    );
    assert_eq!(violated(&report), [""; 0]);
}

#[test]
fn a_late_copy_of_a_snapshot_does_harm_only_if_it_is_installed() {
    let copy = json!({"from": 1, "to": 3, "place": 2, "by_ms": 300});
    let later = [
        at(441, json!({"duplicate": {"from": 1, "to": 3}})),
        at(441, json!({"delay": copy})),
        write(500, 1),
    ];
    let mut scenario = behind_a_snapshot(&later);
    assert_says(&scenario, "S3 ignores S1's snapshot");
    assert_eq!(violated(&report(&scenario)), [""; 0]);
    scenario["broken"] = json!(["ignore-stale-snapshot"]);
    assert_eq!(violated(&report(&scenario)), ["state-machine-safety"]);
}

#[test]
fn a_follower_that_holds_all_of_the_snapshot_is_not_sent_it() {
    let actions = [
        write(100, 1),
        at(200, json!({"snapshot": 2})),
        at(200, json!({"isolate": 1})),
        write(210, 1),
        write(220, 1),
        at(300, json!({"timeout": 2})),
        write(400, 2),
        at(450, json!("heal")),
    ];
    let report = report(&three_voters(MODES[0], &actions));
    assert_eq!(
        (&report["nodes"][0]["log"], sent(&report, "InstallSnapshot")),
        (&json!([1, 1, 2, 2]), 0)
    );
}

#[test]
fn the_checks_see_a_fault_in_entries_that_were_compacted() {
    let compact = |node| at(200, json!({"snapshot": node}));
    let actions = [
        at(90, json!({"isolate": 3})),
        write(100, 1),
        compact(1),
        compact(2),
        at(300, json!({"mend": [2, 3]})),
        at(300, json!({"timeout": 3})),
    ];
    let mut scenario = three_voters(MODES[0], &actions);
    assert_eq!(report(&scenario)["nodes"][2]["role"], "candidate");
    scenario["broken"] = json!(["vote-log-check"]);
    assert_eq!(violated(&report(&scenario))[0], "leader-completeness");
}

#[test]
fn under_ten_thousand_steady_writes_no_log_grows_past_twice_the_interval() {
    for (every, gap_ms) in [(100, 1), (25, 1), (20, 5), (5, 20)] {
        let writes = (0..10_000)
            .map(|n| at(1000 + n * gap_ms, json!({"write": {"node": "leader", "value": n}})));
        let steady = json!({"algorithm": "raft", "options": {"snapshot_every": every}, "actions": writes.collect::<Value>()});
        let mut run = scenario(&steady).start();
        for ms in (1000..1200 + 10_000 * gap_ms).step_by(gap_ms as usize) {
            run.run(Stop::at(from_ms(ms.into())), None);
            let logs = run.lazy_report(Narrator::english()).into_field("nodes");
            let longest =
                logs.as_array().unwrap().iter().map(|it| it["log"].as_array().unwrap().len()).max();
            assert!(longest <= Some(2 * every), "{longest:?} entries at {ms} ms, with {every}");
        }
        assert_eq!(
            (run.measures().acknowledged, &run.run_state().violations[..]),
            (10_000, &[][..])
        );
    }
}

#[test]
fn hunts_with_changes_and_snapshots_find_nothing() {
    let extensions = json!({"pre_vote": true, "check_quorum": true, "sticky_leader": true});
    for (mode, mut options) in
        MODES.into_iter().flat_map(|mode| [(mode, json!({})), (mode, extensions.clone())])
    {
        (options["changes_apply"], options["snapshot_every"], options["voters"]) =
            (mode.into(), 2.into(), json!([1, 2, 3]));
        let mut hunt =
            Hunt::new(&scenario(&json!({"algorithm": "raft", "options": options})), 1).unwrap();
        if let Some(trial) = hunt.search(0..1500) {
            panic!("{}", hunt.finding(trial).scenario.to_json());
        }
    }
}

#[test]
fn members_that_make_no_sense_and_operations_on_other_algorithms_are_refused() {
    let refusal = |json: Value| registry().read(&json).unwrap_err().to_string();
    let with = |options: Value| refusal(json!({"algorithm": "raft", "options": options}));
    let doing = |algorithm: &str, action: Value| {
        refusal(json!({"algorithm": algorithm, "actions": [action]}))
    };
    let cases = [
        (with(json!({"voters": []})), "options.voters: at least one"),
        (with(json!({"learners": [1, 2, 3, 4, 5]})), "options.learners: at least one"),
        (with(json!({"voters": [1, 2], "learners": [2]})), "S2 cannot be both"),
        (doing("raft", reconfigure(0, 1, &[], &[1])), "reconfigure: at least one"),
        (doing("raft", reconfigure(0, 1, &[1, 2], &[2])), "S2 cannot be both"),
        (doing("raft", transfer(0, 1, 6)), "transfer.to"),
        (doing("zab", transfer(0, 1, 2)), "zab has no “transfer”"),
        (doing("bully", at(0, json!({"snapshot": 1}))), "bully has no “snapshot”"),
    ];
    for (said, wanted) in cases {
        assert!(said.contains(wanted), "{said}");
    }
    let changing =
        scenario(&led(json!({}), &[reconfigure(100, 1, &[1, 5], &[]), transfer(200, 1, 2)]));
    let kept = |patch: Value| changing.edited(&patch).unwrap().actions.len();
    assert_eq!([kept(json!({"algorithm": "zab"})), kept(json!({"nodes": 4}))], [1, 2]);
}

#[test]
fn a_node_is_added_to_the_default_run_without_changing_its_past() {
    let mut playback = Playback::new(scenario(&json!({"algorithm": "raft"})));
    playback.seek(from_ms(1000.0));
    let offers = playback.inspect(Target::All, Narrator::english()).unwrap().offers;
    let offer = offers.iter().find(|it| it.label == "Add a node").unwrap();
    let grown = playback.grown_by(&offer.action).unwrap().unwrap().to_json();
    let (before, after) = (playback.report(Narrator::english()), report_at(&grown, 999.999));
    assert_eq!(before["nodes"].as_array().unwrap()[..], after["nodes"].as_array().unwrap()[..5]);
    assert_eq!(before["messages"], after["messages"]);
    let node = &report(&grown)["nodes"][5];
    assert_eq!([&node["role"], &node["commit"]], [&json!("learner"), &json!(2)]);
}

#[test]
fn the_sentence_under_the_stage_keeps_the_reason_for_a_refusal() {
    let changes = [reconfigure(100, 1, &[1, 2], &[]), reconfigure(105, 1, &[1, 2, 3, 4], &[5])];
    let mut playback = Playback::new(scenario(&three_voters(MODES[0], &changes)));
    playback.seek(from_ms(105.0));
    let place = playback.place();
    let text = frames::frame(&mut playback, place, Narrator::english()).caption.unwrap().text;
    assert!(text.contains("changes go one at a time"), "{text}");
}

#[test]
fn a_sole_voter_that_is_deposed_while_it_writes_its_vote_stands_again() {
    let mut scenario = json!({
        "algorithm": "raft", "seed": 14, "until_ms": 4000,
        "actions": [
            at(0, json!({"disk": {"node": 2, "ms": 200}})),
            reconfigure(250, 5, &[2], &[]),
            at(1410, json!({"disk": {"node": 2, "ms": 0}})),
        ],
    });
    let role = |ms| report_at(&scenario, ms)["nodes"][1]["role"].clone();
    assert_eq!([role(1420.0), role(1700.0)], ["candidate", "follower"]);
    let removed = [1, 3, 4, 5].map(|node| at(1700, json!({"crash": node})));
    scenario["actions"].as_array_mut().unwrap().extend(removed);
    assert_eq!(report(&scenario)["leaders"], json!([2]));
}
