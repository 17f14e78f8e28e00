//! ZAB against histories recorded from ZooKeeper, its rules one by one, and its own checks.

use crate::support::{
    assert_all_follow, at, each, report, report_at, scenario, sent, then, transcript, violated,
    with_seed,
};
use hustings_core::engine::{Event, Happening, Recorder, Stop, Window};
use hustings_core::hunt::Hunt;
use hustings_core::random::{Random, Stream};
use hustings_core::registry;
use hustings_core::text::Narrator;
use hustings_core::time::from_ms;
use hustings_core::view::Cell;
use serde_json::{Value, json};

/// The kind of transfer that each learner has received, by ID.
fn transfers(recorder: &mut Recorder, narrator: Narrator) -> Value {
    let is_delivery = |event: &Event| matches!(event.happening, Happening::Delivery(_));
    let received = recorder.drain().into_iter().filter(is_delivery).filter_map(|event| {
        let label = narrator.say(event.label.as_ref()?);
        let kind = ["DIFF", "TRUNC", "SNAP"].into_iter().find(|kind| label.starts_with(kind))?;
        Some((event.node?.0.to_string(), kind))
    });
    received.collect()
}

fn assert_replays(history: &Value, seed: u32) {
    let mut simulation = scenario(&with_seed(&history["scenario"], seed)).start();
    for expected in history["expect"].as_array().unwrap() {
        let mut recorder = expected.get("synced").map(|_| Recorder::Details(Vec::new()));
        simulation.run(Stop::at(from_ms(expected["at_ms"].as_f64().unwrap())), recorder.as_mut());
        let report = simulation.report(Narrator::english());
        let place = format!("{}, seed {seed}, at {}", history["name"], expected["at_ms"]);
        let leader = report["nodes"].as_array().unwrap().iter().find(|it| it["role"] == "leader");
        assert_eq!(each(&report, "role"), expected["roles"], "{place}");
        assert_eq!(leader.map_or(&Value::Null, |it| &it["epoch"]), &expected["epoch"], "{place}");
        let narrator = Narrator::english().about(&simulation.run_state().schedule);
        let synced = recorder.as_mut().map(|recorder| transfers(recorder, narrator));
        assert_eq!(synced.as_ref(), expected.get("synced"), "{place}");
        assert_eq!(violated(&report), [""; 0], "{place}");
    }
}

fn assert_all_replay(file: &str) {
    let file: Value = serde_json::from_str(file).unwrap();
    for history in file["histories"].as_array().unwrap() {
        (1..=20).for_each(|seed| assert_replays(history, seed));
    }
}

#[test]
fn every_history_recorded_from_zookeeper_replays() {
    assert_all_replay(include_str!("../../../../tests/conformance/zookeeper-histories.json"));
}

#[test]
fn every_synchronisation_recorded_from_zookeeper_replays() {
    assert_all_replay(include_str!("../../../../tests/conformance/zookeeper-sync-histories.json"));
}

/// A history of the recorded kind. As exactly a quorum is up at each election, its outcome needs no
/// simulation: the freshest voter wins, and the epoch rises by one. A write opens each epoch, so that no
/// marker decides.
fn invented_history(number: u32) -> Value {
    let random = &mut Random::new(number, Stream::Schedule);
    let size = 3 + random.below(5) as usize;
    let voters = size - random.below(size.min(5) as u64 - 2) as usize;
    let quorum = voters / 2 + 1;
    let (mut up, mut freshness) = (vec![false; size], vec![(0, 0); size]);
    let (mut leader, mut epoch, mut writes) = (None, 0, 0);
    let (mut actions, mut expect) = (Vec::new(), Vec::new());
    let live_voters = |up: &[bool]| (0..voters).filter(|&it| up[it]).collect::<Vec<_>>();
    for ms in (1000..200_000).step_by(10_000) {
        let node = leader.filter(|_| random.below(3) == 0);
        let node = node.unwrap_or(random.below(size as u64) as usize);
        let leaves_a_choice = leader == Some(node) && live_voters(&up).len() > quorum + 1;
        if up[node] && leader.is_some() && (leaves_a_choice || random.below(3) == 0) {
            writes += 1;
            actions.push(write(ms, node as u32 + 1, "x"));
        } else {
            up[node] = !up[node];
            actions.push(at(ms, json!({if up[node] { "restart" } else { "crash" }: node + 1})));
        }
        let live = live_voters(&up);
        if live.len() < quorum {
            leader = None;
        } else if leader.is_none_or(|it| !up[it]) {
            (leader, epoch) = (live.iter().copied().max_by_key(|&it| freshness[it]), epoch + 1);
            actions.push(write(ms + 9000, live[0] as u32 + 1, "first"));
        }
        if leader.is_some() {
            live.iter().for_each(|&it| freshness[it] = (epoch, writes));
        }
        let role = |node: usize| match leader {
            _ if !up[node] => "down",
            None => "looking",
            Some(leader) if leader == node => "leader",
            _ if node < voters => "follower",
            _ => "observer",
        };
        let roles: Vec<_> = (0..size).map(role).collect();
        expect.push(json!({"at_ms": ms + 9900, "roles": roles, "epoch": leader.map(|_| epoch)}));
    }
    let down: Value = (1..=size).map(|id| (id.to_string(), json!({"down": true}))).collect();
    let observers: Vec<_> = (voters + 1..=size).collect();
    json!({"name": number, "expect": expect, "scenario": {
        "algorithm": "zab", "nodes": size, "network": {"latency_ms": [1, 3]},
        "options": {"heartbeat_ms": 100, "finalize_wait_ms": 200, "observers": observers},
        "initial": down, "actions": actions,
    }})
}

#[test]
fn each_election_of_a_bare_quorum_takes_exactly_one_epoch() {
    (1..=100).for_each(|number| assert_replays(&invented_history(number), number));
}

/// Every message takes 10 ms. Left alone, the highest ID is LEADING at 70 ms, and all serve at 130 ms.
fn staged(nodes: u32, actions: &[Value]) -> Value {
    json!({
        "algorithm": "zab", "nodes": nodes, "until_ms": 3000, "actions": actions,
        "network": {"latency_ms": 10},
    })
}

fn with(scenario: &Value, key: &str, value: Value) -> Value {
    let mut scenario = scenario.clone();
    scenario[key] = value;
    scenario
}

fn write(ms: u32, node: u32, value: &str) -> Value {
    at(ms, json!({"write": {"node": node, "value": value}}))
}

fn requests(report: &Value, field: &str) -> Value {
    report["requests"].as_array().unwrap().iter().map(|request| request[field].clone()).collect()
}

#[track_caller]
fn assert_converges(report: &Value, log: &[u32]) {
    assert_eq!(violated(report), [""; 0]);
    for node in report["nodes"].as_array().unwrap() {
        assert_eq!([&node["log"], &node["commit"]], [&json!(log), &json!(log.len())], "{node}");
        assert_eq!(node["serving"], true, "{node}");
    }
}

#[track_caller]
fn assert_tells(scenario: &Value, sentence: &str) {
    let told = transcript(scenario);
    assert!(told.contains(sentence), "{told}");
}

fn in_turn() -> Value {
    let starts = [at(200, json!({"restart": 2})), at(600, json!({"restart": 3}))];
    with(&staged(3, &starts), "initial", json!({"2": {"down": true}, "3": {"down": true}}))
}

#[test]
fn starting_one_two_and_three_in_turn_elects_two() {
    for seed in 1..=20 {
        let report = report(&with_seed(&with(&in_turn(), "network", json!({})), seed));
        assert_all_follow(&report, 2);
        assert_eq!(each(&report, "epoch"), json!([1, 1, 1]));
    }
    insta::assert_snapshot!(transcript(&in_turn()));
}

#[test]
fn votes_rank_by_epoch_then_zxid_then_id_and_the_board_marks_which() {
    let cases = [
        (json!({"1": {"epoch": 3, "log": [1]}, "2": {"log": [1, 2, 2]}}), 1, "epoch"),
        (json!({"1": {"log": [1, 1]}, "2": {"log": [1]}}), 1, "zxid"),
        (json!({"1": {"log": [1]}, "2": {"log": [1]}}), 2, "for"),
    ];
    for (initial, winner, field) in cases {
        let pair = with(&staged(2, &[]), "initial", initial);
        assert_all_follow(&report(&pair), winner);
        let mut simulation = scenario(&pair).start();
        simulation.run(Stop::at(from_ms(10.0)), None);
        let board = &simulation.boards(Window::widest(2), Narrator::english())[0];
        for row in &board.rows {
            let marked = row.cells.iter().zip(&board.headings).filter(|(cell, _)| cell.decisive);
            assert_eq!(marked.map(|(_, heading)| heading).collect::<Vec<_>>(), [field]);
        }
    }
}

#[test]
fn a_better_vote_wins_within_the_finalize_wait_but_not_after_it() {
    for (ms, winner) in [(20, 3), (60, 2)] {
        let late = staged(3, &[at(ms, json!({"restart": 3}))]);
        assert_all_follow(&report(&with(&late, "initial", json!({"3": {"down": true}}))), winner);
    }
}

#[test]
fn resends_back_off_up_to_their_limit() {
    let short_of_quorum = json!({"3": {"down": true}, "4": {"down": true}});
    let told = transcript(&with(&staged(4, &[]), "initial", short_of_quorum));
    let waits = told.lines().filter(|line| line.contains(" S2 has heard nothing"));
    let waits: Vec<_> =
        waits.filter_map(|line| line.split("next try is in ").nth(1)?.split('.').next()).collect();
    assert_eq!(waits[..4], ["100 ms", "200 ms", "400 ms", "400 ms"]);
}

fn as_zookeeper(json: &Value) -> Value {
    let base = scenario(json);
    base.patched(&base.algorithm.presets()["zookeeper"]).unwrap().to_json()
}

#[test]
fn after_a_cut_a_server_connects_only_at_its_next_resend() {
    let actions = [at(2000, json!({"isolate": 1})), at(42_000, json!("heal"))];
    let healed = with(&as_zookeeper(&staged(3, &actions)), "until_ms", json!(70_000));
    // It is LOOKING from 11,280 ms, and its eighth resend comes 51 s later.
    assert_tells(
        &healed,
        "36680.000  S1 has heard nothing, so it sends its vote for S1 again. The next try is in 25600 ms",
    );
    assert_eq!(report_at(&healed, 62_280.0)["nodes"][0]["role"], "looking");
    assert_converges(&report_at(&healed, 62_400.0), &[]);
}

#[test]
fn a_server_that_starts_connects_at_once_and_is_told_the_newest_vote() {
    let late = with(&staged(2, &[at(30_000, json!({"restart": 1}))]), "until_ms", json!(30_500));
    let late = as_zookeeper(&with(&late, "initial", json!({"1": {"down": true}})));
    assert_tells(&late, "30020.000  S2 is now connected to S1, and sends its latest vote");
    assert_converges(&report(&late), &[]);
}

#[test]
fn news_of_a_close_crosses_a_link_once_it_is_mended() {
    for repair in [json!("heal"), json!({"mend": [1, 3]}), json!({"partition": [[1, 3]]})] {
        let brief = staged(3, &[at(200, json!({"cut": [1, 3]})), at(300, repair)]);
        assert_tells(&brief, "310.000  S1 gives up on S3: the connection has closed.");
    }
}

#[test]
fn a_notification_replaces_one_of_the_same_instant() {
    for nodes in [3, 101, 128] {
        let report = report(&with(&staged(nodes, &[]), "until_ms", json!(200)));
        assert_all_follow(&report, nodes);
        assert_converges(&report, &[]);
        // Each tells the others its own vote and, unless that wins, the winning one.
        assert_eq!(sent(&report, "Notification"), (2 * nodes - 1) * (nodes - 1));
    }
    let halves = at(0, json!({"partition": [(1..=63).collect::<Vec<_>>()]}));
    assert_eq!(report_at(&staged(128, &[halves]), 200.0)["leaders"], json!([128]));
}

#[test]
fn the_holder_of_an_epochs_marker_outvotes_a_higher_id_until_the_first_write() {
    let starts = [at(200, json!({"restart": 2})), at(600, json!({"restart": 1}))];
    let down = json!({"1": {"down": true}, "2": {"down": true}});
    let idle = then(&with(&staged(3, &starts), "initial", down), &[at(1000, json!({"crash": 3}))]);
    assert_eq!(each(&report_at(&idle, 900.0), "zxid"), json!(["1:0", "0:0", "1:0"]));
    assert_all_follow(&report(&idle), 1);
    assert_all_follow(&report(&then(&idle, &[write(900, 1, "a")])), 2);
}

#[test]
fn an_empty_server_gets_a_snap() {
    let joining = staged(3, &[write(200, 2, "a"), at(400, json!({"restart": 3}))]);
    let joining = with(&joining, "initial", json!({"3": {"down": true}}));
    assert_tells(&joining, "S2 sends S3 a full copy (SNAP): S3 is at zxid 0:0");
    assert_converges(&report(&joining), &[1]);
}

#[test]
fn a_follower_that_times_out_joins_again_without_a_new_epoch() {
    let report = report(&staged(3, &[at(200, json!({"timeout": 1})), write(300, 1, "a")]));
    assert_all_follow(&report, 3);
    assert_converges(&report, &[1]);
}

#[test]
fn a_learner_looks_again_after_five_attempts_to_connect() {
    let stillborn = staged(3, &[at(30, json!({"crash": 3}))]);
    assert_tells(&stillborn, "195.000  S1 gives up on S3: 5 attempts");
    assert_all_follow(&report(&stillborn), 2);
    assert_eq!(each(&report(&stillborn), "epoch"), json!([1, 1, 0]));
}

#[test]
fn a_leader_that_nobody_joins_resigns_at_the_init_limit() {
    let alone = staged(3, &[at(30, json!({"isolate": 3}))]);
    assert_eq!(report_at(&alone, 569.0)["nodes"][2]["role"], "leader");
    assert_eq!(report_at(&alone, 570.0)["nodes"][2]["role"], "looking");
}

#[test]
fn an_isolated_leader_serves_stale_reads_until_it_resigns() {
    let actions = [
        write(200, 3, "old"),
        at(300, json!({"isolate": 3})),
        at(300, json!({"timeout": 1})),
        at(300, json!({"timeout": 2})),
        write(500, 2, "new"),
        at(550, json!({"read": 3})),
        at(800, json!({"read": 3})),
    ];
    let report = report(&staged(3, &actions));
    assert_eq!(requests(&report, "outcome"), json!(["ok", "ok", "ok", "refused"]));
    assert_eq!(report["requests"][2]["value"], "old");
    assert_eq!(each(&report, "role"), json!(["follower", "leader", "looking"]));
}

#[test]
fn an_observer_forwards_writes_and_is_informed_but_never_acknowledges() {
    let observed = with(&staged(3, &[write(400, 3, "5")]), "options", json!({"observers": [3]}));
    let report = report(&observed);
    assert_converges(&report, &[1]);
    assert_eq!(["PROPOSAL", "ACK", "COMMIT", "INFORM"].map(|kind| sent(&report, kind)), [1; 4]);
    assert_eq!(requests(&report, "answered_ms"), json!([440]));
    insta::assert_snapshot!(transcript(&observed));
}

#[test]
fn an_acknowledgement_waits_for_the_disk() {
    let report = report(&with(&staged(3, &[write(400, 3, "5")]), "disk_ms", json!(7)));
    assert_eq!(requests(&report, "answered_ms"), json!([427]));
}

#[test]
fn a_leaders_own_copy_counts_once_its_disk_has_it() {
    let alone = json!({
        "algorithm": "zab", "nodes": 1, "disk_ms": 500, "actions": [write(2000, 1, "x")],
    });
    assert_eq!(requests(&report(&alone), "answered_ms"), json!([2500]));

    let pair = with(&staged(2, &[write(5000, 2, "x")]), "disk_ms", json!([0, 200]));
    let mut waited_for_its_disk = 0;
    for seed in 1..=20 {
        let told = transcript(&with(&with_seed(&pair, seed), "until_ms", json!(6000)));
        let commit = told.lines().find(|line| line.contains("S2 commits zxid 1:1")).unwrap();
        waited_for_its_disk += u32::from(commit.contains("S2's own disk has saved zxid 1:1"));
    }
    assert!((1..20).contains(&waited_for_its_disk), "{waited_for_its_disk}");
}

#[test]
fn a_leader_saves_each_epoch_before_it_tells_its_learners() {
    let slow = with(&staged(3, &[]), "disk_ms", json!(7));
    // From 70 ms: five messages of 10 ms, and two writes at each end.
    assert_eq!(
        [147.0, 148.0].map(|ms| report_at(&slow, ms)["nodes"][2]["serving"] == true),
        [false, true]
    );
}

#[test]
fn a_write_that_takes_no_time_keeps_packets_in_order() {
    let quick = with(&staged(3, &[write(400, 1, "5")]), "disk_ms", json!([0, 0.001]));
    (1..=20).for_each(|seed| assert_converges(&report(&with_seed(&quick, seed)), &[1]));
}

#[test]
fn a_learner_with_an_open_proposal_is_cut_back_and_sent_it_again() {
    let actions = [
        write(200, 3, "a"),
        write(300, 3, "b"),
        at(305, json!({"delay": {"from": 3, "to": 2, "by_ms": 200}})),
        at(315, json!({"drop": {"from": 1, "to": 3}})),
    ];
    let scenario = with(&staged(3, &actions), "options", json!({"heartbeat_ms": 500}));
    assert_tells(
        &scenario,
        "back to zxid 1:1: the leader's history lacks zxid 1:2. S3 also sends 1 proposal",
    );
    assert_eq!(requests(&report(&scenario), "outcome"), json!(["ok", "ok"]));
}

/// Node 1 misses two writes.
fn lagging() -> Value {
    let (crash, restart) = (at(200, json!({"crash": 1})), at(400, json!({"restart": 1})));
    staged(3, &[write(150, 3, "a"), crash, write(250, 3, "b"), write(260, 2, "c"), restart])
}

#[test]
fn a_learner_that_lags_gets_a_diff_or_beyond_the_retained_commits_a_snap() {
    for (retained, kinds) in [(2, [3, 0, 0]), (1, [2, 0, 1])] {
        let report = report(&with(&lagging(), "options", json!({"retained_commits": retained})));
        assert_eq!(["DIFF", "TRUNC", "SNAP"].map(|kind| sent(&report, kind)), kinds);
        assert_converges(&report, &[1, 1, 1]);
    }
    assert_tells(&lagging(), "S3 sends S1 a DIFF with the 2 entries");
}

/// Leader 3 logs a write that nobody else sees. It returns at 1000 ms, and 2 takes a write at `next_write`.
fn stray(next_write: u32) -> Value {
    let actions = [
        write(150, 3, "a"),
        at(200, json!({"isolate": 3})),
        write(210, 3, "stray"),
        at(1000, json!("heal")),
        write(next_write, 2, "b"),
    ];
    staged(3, &actions)
}

#[test]
fn a_stray_entry_goes_by_trunc_or_once_the_history_has_moved_on_by_snap() {
    for (next_write, kinds) in [(1500, [1, 0]), (900, [0, 1])] {
        let report = report(&stray(next_write));
        assert_eq!(["TRUNC", "SNAP"].map(|kind| sent(&report, kind)), kinds);
        assert_converges(&report, &[1, 2]);
        assert_eq!(report["requests"][1]["outcome"], "pending");
    }
    insta::assert_snapshot!(transcript(&stray(1500)));
}

#[test]
fn a_lost_packet_forces_a_new_synchronisation_which_can_complete_a_quorum() {
    let actions = [
        write(530, 3, "a"),
        at(535, json!({"drop": {"from": 3, "to": 1}})),
        at(535, json!({"delay": {"from": 3, "to": 2, "by_ms": 200}})),
    ];
    let report = report_at(&staged(3, &actions), 700.0);
    assert_eq!(sent(&report, "ACK"), 0);
    assert_eq!(each(&report, "commit"), json!([1, 0, 1]));
    assert_eq!(each(&report, "epoch"), json!([1, 1, 1]));
}

#[test]
fn a_crash_at_any_step_of_synchronisation_loses_no_committed_write() {
    let actions = [write(150, 3, "a"), at(200, json!({"crash": 1})), write(210, 3, "b")];
    let handover = [at(300, json!({"crash": 3})), at(300, json!({"restart": 1}))];
    let base = with(&then(&staged(3, &actions), &handover), "disk_ms", json!(4));
    let base = with(&base, "options", json!({"retained_commits": 0}));
    assert_eq!([400.0, 520.0].map(|ms| sent(&report_at(&base, ms), "SNAP")), [0, 1]);
    assert_eq!(each(&report_at(&base, 520.0), "commit"), json!([2, 2, 0]));
    for (ms, victim) in (400..520).step_by(3).flat_map(|ms| [(ms, 1), (ms, 2)]) {
        let crash = [at(ms, json!({"crash": victim})), at(ms, json!({"restart": 3}))];
        let report = report(&then(&then(&base, &crash), &[at(2000, json!({"restart": victim}))]));
        assert_converges(&report, &[1, 1]);
    }
}

#[test]
fn discovery_counts_neither_a_learner_that_is_ahead_nor_a_repeated_promise() {
    let actions = [
        at(65, json!({"delay": {"from": 2, "to": 3, "by_ms": 200}})),
        at(80, json!({"restart": 1})),
    ];
    let initial = json!({"1": {"down": true, "log": [1]}, "2": {"epoch": 1}, "3": {"epoch": 1}});
    let scenario = with(&staged(3, &actions), "initial", initial);
    assert_tells(&scenario, "S3 disconnects S1, whose data is newer: epoch 1 and zxid 1:1");
    assert_tells(&scenario, "S3 does not count S1, which may have promised epoch 2");
    assert_eq!(each(&report_at(&scenario, 280.0), "epoch"), json!([1, 1, 1]));
    assert_converges(&report(&scenario), &[]);
}

#[test]
fn a_server_that_has_accepted_a_later_epoch_is_left_out_until_the_next_election() {
    // Twice, 3 is cut off just after it has stored a new epoch that nobody else has heard of.
    let mut actions = vec![at(85, json!({"isolate": 3})), at(200, json!("heal"))];
    actions.extend([1, 2, 3].map(|node| at(200, json!({"restart": node}))));
    actions.extend([at(305, json!({"isolate": 3})), at(1500, json!("heal"))]);
    let scenario = staged(3, &actions);
    assert_eq!(each(&report_at(&scenario, 1499.0), "accepted_epoch"), json!([1, 1, 2]));
    assert_tells(
        &scenario,
        "S3 rejects S2's epoch 1, and is left out: it has accepted the newer epoch 2.",
    );
    assert_eq!(each(&report(&scenario), "epoch"), json!([1, 1, 0]));
    assert_eq!(each(&report(&scenario), "serving"), json!([true, true, false]));
    assert_converges(&report(&then(&scenario, &[at(2000, json!({"restart": 2}))])), &[]);
}

#[test]
fn a_latecomer_from_a_later_epoch_is_left_out_and_unseats_nobody() {
    let scenario = json!({
        "algorithm": "zab", "nodes": 3, "initial": {"3": {"down": true, "log": [5]}},
        "actions": [write(500, 1, "5"), at(1000, json!({"restart": 3}))],
    });
    assert_tells(
        &scenario,
        "S3 rejects S2's epoch 1, and is left out: it has accepted the newer epoch 5.",
    );
    let report = report(&scenario);
    assert_eq!((&report["leaders"], &report["violations"]), (&json!([2]), &json!([])));
    assert_eq!(each(&report, "log"), json!([[1], [1], [5]]));
    assert_eq!(each(&report, "serving"), json!([true, true, false]));

    let instant = with(&scenario, "network", json!({"latency_ms": 0}));
    assert_tells(&instant, "1100.000  S3 is LOOKING for a leader");
}

#[test]
fn one_two_and_128_servers_elect_and_commit() {
    for nodes in [1, 2, 128] {
        let actions = [write(500, 1, "5")];
        let report = report(&json!({"algorithm": "zab", "nodes": nodes, "actions": actions}));
        assert_all_follow(&report, nodes);
        assert_converges(&report, &[1]);
    }
}

#[test]
fn the_default_timers_suit_any_latency_and_disk() {
    for (latency, disk) in [(0, 0), (24, 0), (400, 0), (5, 300), (20_000, 1000)] {
        for seed in 1..=10 {
            let patience = 30 * (2 * latency + disk + 50);
            let report = report(&json!({
                "algorithm": "zab", "seed": seed, "until_ms": 2 * patience, "disk_ms": [0, disk],
                "network": {"latency_ms": [0, latency]}, "actions": [write(patience, 1, "5")],
            }));
            assert_converges(&report, &[1]);
        }
    }
}

#[test]
fn as_zookeeper_a_frozen_leader_is_missed_after_ten_seconds() {
    let real = as_zookeeper(&staged(3, &[at(2000, json!({"pause": 3}))]));
    assert_eq!(each(&report_at(&real, 11_200.0), "leader"), json!([3, 3, 3]));
    assert_eq!(each(&report_at(&real, 11_700.0), "leader"), json!([2, 2, 3]));
}

#[track_caller]
fn assert_rule_prevents(rule: &str, scenario: &Value, property: &str) {
    assert_eq!(violated(&report(scenario)), [""; 0]);
    let report = report(&with(scenario, "broken", json!([rule])));
    assert!(violated(&report).contains(&property), "{}", report["violations"]);
}

#[test]
fn without_freshest_wins_an_acknowledged_write_is_lost() {
    let actions = [
        at(200, json!({"crash": 2})),
        write(250, 3, "a"),
        at(300, json!({"crash": 3})),
        at(400, json!({"restart": 2})),
        at(1000, json!({"restart": 3})),
    ];
    assert_rule_prevents("freshest-wins", &staged(3, &actions), "leader-completeness");
    assert_rule_prevents("freshest-wins", &staged(3, &actions), "lost-write");
    let broken = with(&staged(3, &actions), "broken", json!(["freshest-wins"]));
    assert_tells(&broken, "S2 has a higher ID than S1");
    assert_tells(
        &broken,
        "S2 keeps S1, whose data is newer (epoch 1, zxid 1:1): “The freshest log wins” is off",
    );
}

#[test]
fn without_truncation_a_stray_entry_commits() {
    assert_rule_prevents("truncate-on-sync", &stray(900), "state-machine-safety");
    assert_rule_prevents("truncate-on-sync", &stray(1500), "state-machine-safety");
    let broken = with(&stray(1500), "broken", json!(["truncate-on-sync"]));
    assert_tells(&broken, "S2 lets S3 keep the stray zxid 1:2, and sends only a DIFF");
}

#[test]
fn without_a_majority_two_halves_win_one_epoch() {
    let halves = staged(4, &[at(0, json!({"partition": [[1, 2], [3, 4]]}))]);
    assert_rule_prevents("majority", &halves, "election-safety");
    let told = transcript(&with(&halves, "broken", json!(["majority"])));
    let claims: Vec<_> = told
        .lines()
        .filter(|line| line.contains("enough votes") || line.contains("leads epoch"))
        .collect();
    assert_eq!(claims.len(), 6, "{told}");
    assert!(claims.iter().all(|line| line.contains("2 of the 4 voters, no majority")), "{told}");
}

#[test]
fn the_sound_protocol_survives_a_slow_disk_a_short_window_and_observers() {
    for options in [json!({}), json!({"retained_commits": 1, "observers": [4, 5]})] {
        let slow = json!({"algorithm": "zab", "disk_ms": [0, 30], "options": options});
        let mut hunt = Hunt::new(&scenario(&slow), 1).unwrap();
        if let Some(trial) = hunt.search(0..1000) {
            panic!("{}", hunt.finding(trial).scenario.to_json());
        }
    }
}

#[test]
fn an_ensemble_of_observers_alone_is_refused_by_name() {
    let observers = with(&staged(2, &[]), "options", json!({"observers": [1, 2]}));
    let problem = registry().read(&observers).unwrap_err();
    assert!(problem.to_string().contains("options.observers"), "{problem}");
}

#[test]
fn a_large_ensembles_ballot_boxes_are_counted() {
    let down = json!({"1": {"down": true}, "2": {"down": true}});
    let mut simulation = scenario(&with(&staged(17, &[]), "initial", down)).start();
    simulation.run(Stop::at(from_ms(50.0)), None);
    let boards = simulation.boards(Window::widest(17), Narrator::english());
    let words = |cell: &Cell| format!("{} {}", cell.text, cell.detail).trim().to_owned();
    let rows = boards[1].rows.iter().map(|row| row.cells.iter().map(words).collect());
    let boxes: Vec<Vec<_>> = rows.collect();
    assert!(boxes[0].is_empty());
    // In the finalize wait, the box stays as it was when 17 had its majority.
    assert_eq!(boxes[2], ["15 of 17", "S17 9 votes", "S16 1 vote"]);
}
