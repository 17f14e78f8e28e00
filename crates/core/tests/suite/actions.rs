//! Every action, and the rules of the network.

use crate::support;
use crate::support::{at, each, report, report_at, scenario, sent, then, transcript, with_seed};
use hustings_core::engine::{Happening, Recorder, Stop, Transit};
use hustings_core::text::Narrator;
use hustings_core::time::from_ms;
use hustings_core::view::Target;
use serde_json::{Value, json};

/// Raft nodes that do nothing by themselves. Every message takes 10 ms.
fn idle(nodes: u32, actions: &[Value]) -> Value {
    json!({
        "algorithm": "raft", "nodes": nodes, "until_ms": 1000, "actions": actions,
        "network": {"latency_ms": 10},
        "options": {"election_timeout_ms": 600_000, "heartbeat_ms": 600_000, "no_op": false},
    })
}

/// Two idle nodes, of which 1 asks 2 for its vote at 100 ms, after that instant's `actions`.
fn asking(actions: &[Value]) -> Value {
    then(&idle(2, actions), &[at(100, json!({"timeout": 1}))])
}

/// The messages that one node received from another, in order.
fn received(json: &Value, from: u8, to: u8) -> Vec<Transit> {
    let (scenario, mut recorder) = (scenario(json), Recorder::Details(Vec::new()));
    scenario.start().run(Stop::at(scenario.end()), Some(&mut recorder));
    let deliveries = recorder.drain().into_iter().filter_map(|event| match event.happening {
        Happening::Delivery(transit) => Some(Transit { arrival: Some(event.at), ..transit }),
        _ => None,
    });
    deliveries.filter(|transit| (transit.from.0, transit.to.0) == (from, to)).collect()
}

/// When they left and when they were handled, in whole milliseconds.
fn flights(json: &Value, from: u8, to: u8) -> Vec<(u64, u64)> {
    received(json, from, to)
        .iter()
        .map(|it| (it.departed.unwrap() / 1000, it.arrival.unwrap() / 1000))
        .collect()
}

fn first_arrival(json: &Value, from: u8, to: u8) -> Option<u64> {
    flights(json, from, to).first().map(|&(_, arrival)| arrival)
}

/// For each of four nodes, the nodes that its messages reach after these actions.
fn reach(actions: &[Value]) -> Vec<Vec<u8>> {
    let actions: Vec<_> = actions.iter().map(|action| at(0, action.clone())).collect();
    let reached_by = |from| {
        let scenario = then(&idle(4, &actions), &[at(100, json!({"timeout": from}))]);
        (1..=4).filter(|&to| first_arrival(&scenario, from, to).is_some()).collect()
    };
    (1..=4).map(reached_by).collect()
}

#[test]
fn cuts_add_up_and_mending_removes_one() {
    let cuts = [json!({"cut": [1, 2]}), json!({"cut_one_way": [3, 1]}), json!({"isolate": 4})];
    assert_eq!(reach(&cuts), [vec![3], vec![3], vec![2], vec![]]);
    let mended = [&cuts[..], &[json!({"mend": [1, 3]}), json!({"mend": [4, 2]})]].concat();
    assert_eq!(reach(&mended), [vec![3], vec![3, 4], vec![1, 2], vec![2]]);
    let healed = [&cuts[..], &[json!("heal")]].concat();
    assert_eq!(reach(&healed), [[2, 3, 4], [1, 3, 4], [1, 2, 4], [1, 2, 3]]);
}

#[test]
fn a_partition_replaces_all_cuts_and_groups_the_unnamed() {
    let actions = [json!({"isolate": 1}), json!({"cut": [2, 4]}), json!({"partition": [[1, 3]]})];
    assert_eq!(reach(&actions), [[3], [4], [1], [2]]);
}

#[test]
fn a_split_keeps_earlier_cuts_even_those_of_one_direction() {
    let actions = [json!({"cut_one_way": [1, 3]}), json!({"split": [[4]]})];
    assert_eq!(reach(&actions), [vec![2], vec![1, 3], vec![1, 2], vec![]]);
}

#[test]
fn a_message_dies_if_its_link_is_cut_when_it_leaves_or_arrives() {
    for (cut_ms, heal_ms, arrival) in [(99, 101, None), (109, 111, None), (102, 108, Some(110))] {
        let scenario = asking(&[at(cut_ms, json!({"cut": [1, 2]})), at(heal_ms, json!("heal"))]);
        assert_eq!(first_arrival(&scenario, 1, 2), arrival, "cut at {cut_ms}");
    }
}

#[test]
fn a_message_dies_if_its_receiver_is_down_when_it_arrives_and_still_counts() {
    for (node, down_ms, up_ms, arrival) in
        [(2, 105, 115, None), (2, 50, 105, Some(110)), (1, 105, 500, Some(110))]
    {
        let scenario =
            asking(&[at(down_ms, json!({"crash": node})), at(up_ms, json!({"restart": node}))]);
        assert_eq!(first_arrival(&scenario, 1, 2), arrival);
        assert_eq!(sent(&report(&scenario), "RequestVote"), 1);
    }
}

#[test]
fn only_durable_state_survives_a_crash() {
    let scenario = asking(&[
        at(200, json!({"write": {"node": "leader", "value": "5"}})),
        at(300, json!({"crash": 1})),
        at(400, json!({"restart": 1})),
    ]);
    for (ms, role, leader, commit) in
        [(299.0, "leader", Some(1), 1), (300.0, "down", None, 0), (400.0, "follower", None, 0)]
    {
        assert_eq!(
            report_at(&scenario, ms)["nodes"][0],
            json!({
                "id": 1, "role": role, "leader": leader, "term": 1, "voted_for": 1, "log": [1], "commit": commit,
                "last_index": 1, "snapshot": 0, "voters": [1, 2], "learners": [],
            })
        );
    }
}

#[test]
fn restart_starts_a_node_that_began_down() {
    let mut scenario = idle(2, &[at(500, json!({"restart": 2}))]);
    scenario["initial"] = json!({"2": {"down": true, "term": 4}});
    assert_eq!(each(&report_at(&scenario, 499.0), "role"), json!(["follower", "down"]));
    assert_eq!(each(&report(&scenario), "role"), json!(["follower", "follower"]));
    assert_eq!(each(&report(&scenario), "term"), json!([0, 4]));
}

#[test]
fn a_reply_waits_for_the_disk_and_a_request_does_not() {
    let mut scenario = asking(&[]);
    scenario["disk_ms"] = 30.into();
    assert_eq!(flights(&scenario, 1, 2)[0], (100, 110));
    assert_eq!(flights(&scenario, 2, 1)[0], (140, 150));
    let crashed = then(&scenario, &[at(120, json!({"crash": 2}))]);
    assert_eq!(flights(&crashed, 2, 1), []);
    assert_eq!(report(&crashed)["nodes"][1]["voted_for"], 1);
}

#[test]
fn messages_wait_for_a_paused_node_and_die_if_it_crashes() {
    let paused = asking(&[at(50, json!({"pause": 2}))]);
    assert_eq!(first_arrival(&then(&paused, &[at(700, json!({"resume": 2}))]), 1, 2), Some(700));
    assert_eq!(first_arrival(&then(&paused, &[at(700, json!({"restart": 2}))]), 1, 2), None);
}

#[test]
fn timers_timeouts_and_requests_wait_for_a_paused_node() {
    let paused = idle(1, &[at(50, json!({"pause": 1})), at(700, json!({"resume": 1}))]);
    for cause in [json!({"timer": {"node": 1, "in_ms": 10}}), json!({"timeout": 1})] {
        let scenario =
            then(&paused, &[at(100, cause), at(200, json!({"write": {"node": 1, "value": "5"}}))]);
        assert_eq!(report_at(&scenario, 699.0)["leaders"], json!([]));
        let woken = report_at(&scenario, 700.0);
        assert_eq!(woken["leaders"], json!([1]));
        assert_eq!(woken["requests"][0]["outcome"], "ok");
    }
}

#[test]
fn a_timer_can_be_set_to_a_fraction_of_a_millisecond() {
    let scenario = idle(1, &[at(100, json!({"timer": {"node": 1, "in_ms": 25.5}}))]);
    assert_eq!(report(&scenario)["election_ms"], 125.5);
}

#[test]
fn a_timeout_does_nothing_to_a_leader() {
    let report = report(&asking(&[at(500, json!({"timeout": 1}))]));
    assert_eq!((&report["leaders"], each(&report, "term")), (&json!([1]), json!([1, 1])));
}

#[test]
fn leader_means_the_live_leader_of_the_highest_term() {
    let scenario = idle(
        3,
        &[
            at(0, json!({"timeout": 3})),
            at(100, json!({"isolate": "leader"})),
            at(100, json!({"timeout": 1})),
            at(200, json!({"crash": "leader"})),
            at(300, json!({"crash": "leader"})),
        ],
    );
    for (ms, leaders) in [(199.0, json!([1, 3])), (200.0, json!([3])), (300.0, json!([]))] {
        assert_eq!(report_at(&scenario, ms)["leaders"], leaders);
    }
}

#[test]
fn with_no_leader_the_action_is_skipped_and_the_trace_says_so() {
    for action in [
        json!({"crash": "leader"}),
        json!({"restart": "leader"}),
        json!({"isolate": "leader"}),
        json!({"cut": ["leader", 2]}),
        json!({"partition": [["leader"], [2]]}),
        json!({"write": {"node": "leader", "value": "5"}}),
        json!({"read": "leader"}),
    ] {
        let scenario = asking(&[at(50, action)]);
        assert!(transcript(&scenario).contains("skipped, as there is no leader"), "{scenario}");
        assert_eq!(report(&scenario)["nodes"], report(&asking(&[]))["nodes"]);
    }
}

#[test]
fn actions_apply_in_order_of_time_and_then_as_listed() {
    let (crash, restart) = (json!({"crash": 1}), json!({"restart": 1}));
    for (actions, role) in [
        ([at(5, crash.clone()), at(5, restart.clone())], "follower"),
        ([at(5, restart.clone()), at(5, crash.clone())], "down"),
        ([at(6, restart), at(5, crash)], "follower"),
    ] {
        assert_eq!(report(&idle(1, &actions))["nodes"][0]["role"], role);
    }
}

#[test]
fn a_ranged_time_is_drawn_from_the_seed() {
    let scenario = idle(1, &[json!({"at_ms": [200, 400], "do": {"timeout": 1}})]);
    let drawn = |seed| report(&with_seed(&scenario, seed))["election_ms"].as_f64().unwrap();
    let times: Vec<f64> = (1..=100).map(drawn).collect();
    assert!(times.iter().all(|ms| (200.0..=400.0).contains(ms)));
    assert!(times.iter().any(|&ms| ms < 220.0) && times.iter().any(|&ms| ms > 380.0));
    assert_eq!(drawn(1), times[0]);
}

/// The flights of three requests that leave 1 for 2 at 100, 101 and 102 ms, after an action at 105 ms.
fn tampered(algorithm: &str, action: Value) -> Vec<(u64, u64)> {
    let mut scenario = asking(&[101, 102].map(|ms| at(ms, json!({"timeout": 1}))));
    if algorithm == "ring" {
        scenario["algorithm"] = algorithm.into();
        scenario["options"] = json!({"heartbeat_ms": 0});
    }
    let mut flights = flights(&then(&scenario, &[at(105, action)]), 1, 2);
    flights.retain(|&(departure, _)| departure <= 105);
    flights
}

#[test]
fn one_message_can_be_dropped_delayed_or_duplicated() {
    let second = json!({"from": 1, "to": 2, "place": 2});
    assert_eq!(tampered("raft", json!({"drop": second})), [(100, 110), (102, 112)]);
    assert_eq!(
        tampered("raft", json!({"duplicate": second})),
        [(100, 110), (101, 111), (102, 112), (105, 115)]
    );
    assert_eq!(tampered("raft", json!({"drop": {"from": 1, "to": 2, "place": 4}})).len(), 3);
    let delay = json!({"delay": {"from": 1, "to": 2, "place": 2, "by_ms": 7}});
    assert_eq!(tampered("raft", delay.clone()), [(100, 110), (102, 112), (101, 118)]);
    assert_eq!(tampered("ring", delay), [(100, 110), (101, 118), (102, 118)]);
}

#[test]
fn a_change_of_network_affects_only_what_leaves_later() {
    let scenario = asking(&[at(105, json!({"network": {"latency_ms": 40}}))]);
    assert_eq!(
        (flights(&scenario, 1, 2)[0], flights(&scenario, 2, 1)[0]),
        ((100, 110), (110, 150))
    );
    let lossy = asking(&[at(105, json!({"network": {"loss": 1}}))]);
    assert_eq!((flights(&lossy, 1, 2).len(), flights(&lossy, 2, 1).len()), (1, 0));
}

/// Node 2 leads, and sends node 1 a heartbeat every millisecond for four seconds.
fn chatty(algorithm: &str, network: Value) -> Value {
    json!({
        "algorithm": algorithm, "nodes": 2, "network": network,
        "options": {"heartbeat_ms": 1, "leader_timeout_ms": 1000},
    })
}

#[test]
fn latencies_fill_their_range_and_overtake_except_on_a_ring() {
    let flights = |algorithm| received(&chatty(algorithm, json!({"latency_ms": [5, 15]})), 2, 1);
    let latencies =
        || flights("bully").into_iter().map(|it| it.arrival.unwrap() - it.departed.unwrap());
    assert!((5000..5100).contains(&latencies().min().unwrap()));
    assert!((14_900..=15_000).contains(&latencies().max().unwrap()));
    assert!(!flights("bully").is_sorted_by_key(|it| it.departed));
    assert!(flights("ring").is_sorted_by_key(|it| it.departed));
}

#[test]
fn loss_and_duplication_are_probabilities() {
    for (network, expected) in [(json!({"loss": 0.25}), 3000), (json!({"duplicate": 0.25}), 5000)] {
        let count = received(&chatty("bully", network), 2, 1).len();
        assert!(count.abs_diff(expected) < 120, "{count}");
    }
}

#[test]
fn what_befalls_one_node_leaves_the_draws_of_other_links_and_nodes_alone() {
    let calm = json!({"algorithm": "bully", "nodes": 3, "network": {"duplicate": 0.1}});
    let troubled = then(
        &calm,
        &[at(500, json!({"duplicate": {"from": 3, "to": 1}})), at(900, json!({"crash": 1}))],
    );
    assert_eq!(received(&calm, 3, 2), received(&troubled, 3, 2));

    let apart = json!({"algorithm": "raft", "nodes": 3, "actions": [at(0, json!({"partition": [[1], [2]]}))]});
    let hurried = then(&apart, &[json!({"at_ms": [0, 100], "do": {"timeout": 2}})]);
    let campaigns_of_1 = |scenario| {
        let told = transcript(scenario);
        told.lines()
            .filter(|line| line[11..].starts_with("S1 "))
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    assert!(campaigns_of_1(&apart).len() > 10);
    assert_eq!(campaigns_of_1(&apart), campaigns_of_1(&hurried));
}

#[test]
fn a_delayed_message_tells_when_it_arrives_or_that_it_never_will() {
    let arrival = |delays: &[u32]| {
        let delay = |&by| at(101, json!({"delay": {"from": 1, "to": 2, "by_ms": by}}));
        let delays: Vec<_> = delays.iter().map(delay).collect();
        let json = then(&idle(2, &[at(100, json!({"timeout": 1}))]), &delays);
        let mut simulation = scenario(&json).start();
        simulation.run(Stop::at(from_ms(105.0)), None);
        let inspect = |serial| simulation.inspect(Target::Message(serial), Narrator::english());
        (0..20).find_map(inspect).unwrap().fields.pop().unwrap().1.replace('\u{a0}', " ")
    };
    assert_eq!(arrival(&[]), "110 ms");
    assert_eq!(arrival(&[3_000_000, 40]), "3000150 ms");
    assert_eq!(arrival(&[3_600_000; 3]), "past the one-hour limit");
}

#[test]
fn a_storm_leaves_no_memory_behind_but_keeps_what_waits_for_a_paused_node() {
    let storm = json!({"algorithm": "zab", "nodes": 64, "until_ms": 2000});
    let mut simulation = scenario(&storm).start();
    let [during, after] = [25.0, 1000.0].map(|ms| {
        simulation.run(Stop::at(from_ms(ms)), None);
        simulation.footprint()
    });
    assert!(after < during * 2 / 3, "{during} bytes, then {after}");

    let paused = then(&storm, &[at(1, json!({"pause": 1})), at(1000, json!({"resume": 1}))]);
    support::assert_all_follow(&report(&paused), 64);
}

#[test]
fn with_nothing_chosen_the_inspector_names_the_leader_by_its_role() {
    let mut simulation = scenario(&json!({"algorithm": "raft"})).start();
    simulation.run(Stop::at(from_ms(1000.0)), None);
    let offers = simulation.inspect(Target::All, Narrator::english()).unwrap().offers;
    let actions: Value = offers.into_iter().map(|offer| offer.action).collect();
    let write = json!({"write": {"node": "leader", "value": "5"}});
    let add =
        json!({"reconfigure": {"node": "leader", "voters": [1, 2, 3, 4, 5], "learners": [6]}});
    assert_eq!(
        actions,
        json!([{"crash": "leader"}, {"isolate": "leader"}, write, {"read": "leader"}, add])
    );
}

#[test]
fn within_an_instant_messages_come_before_timers() {
    let textbook = json!({
        "algorithm": "bully", "nodes": 8, "network": {"latency_ms": 10},
        "options": {"heartbeat_ms": 0, "answer_timeout_ms": 20},
        "initial": {"8": {"down": true}}, "actions": [at(0, json!({"timeout": 4}))],
    });
    assert_eq!(sent(&report(&textbook), "Victory"), 6);
}

#[test]
fn a_timer_that_sends_and_changes_nothing_is_no_event() {
    let lone = |heartbeat_ms: u32| {
        report(&json!({"algorithm": "raft", "nodes": 1, "options": {"heartbeat_ms": heartbeat_ms}}))
    };
    assert_eq!(lone(1), lone(50));
    assert_eq!(lone(1)["events"], 2);
}

#[test]
fn an_action_can_go_between_the_events_of_an_instant() {
    let crash = |after_events: Value| json!({"at_ms": 110, "after_events": after_events, "do": {"crash": 3}});
    let votes = |after| {
        let asked = idle(4, &[at(100, json!({"timeout": 1})), crash(after)]);
        each(&report(&asked), "voted_for")
    };
    for early in [0, 1] {
        assert_eq!(votes(early.into()), json!([1, 1, null, 1]));
    }
    for late in [json!(2), json!(99), Value::Null] {
        assert_eq!(votes(late), json!([1, 1, 1, 1]));
    }
}

#[test]
fn a_leader_that_was_replaced_can_be_brought_back_whatever_the_seed() {
    let cases = [("pause", "resume", "leader"), ("crash", "restart", "former-leader")];
    for ((fault, repair, who), seed) in cases.into_iter().cycle().zip(1..=20) {
        let actions = [at(1000, json!({fault: "leader"})), at(2500, json!({repair: who}))];
        let scenario = json!({"algorithm": "raft", "seed": seed, "actions": actions});
        let successor = report_at(&scenario, 2499.0)["nodes"]
            .as_array()
            .unwrap()
            .iter()
            .find(|node| node["role"] == "follower")
            .unwrap()["leader"]
            .as_u64()
            .unwrap();
        support::assert_all_follow(&report(&scenario), successor as u32);
        assert!(each(&report(&scenario), "role").as_array().unwrap().iter().all(|it| it != "down"));
    }
}

#[test]
fn a_failover_runs_from_any_loss_of_the_leader() {
    let failover = |options: Value, actions: &[Value]| {
        let scenario = json!({"algorithm": "raft", "options": options, "actions": actions});
        report(&scenario)["failover_ms"].as_f64()
    };
    let after = |action| failover(json!({}), &[at(1000, action)]);
    let crash = after(json!({"crash": "leader"})).unwrap();
    assert_eq!(after(json!({"pause": "leader"})), Some(crash));
    for cut in [json!({"isolate": "leader"}), json!({"partition": [["leader"]]})] {
        assert!((100.0..700.0).contains(&after(cut).unwrap()));
    }

    let blink = [at(500, json!({"pause": "leader"})), at(501, json!({"resume": "leader"}))];
    assert_eq!(failover(json!({}), &blink), None);
    let later = [&blink[..], &[at(1000, json!({"crash": "leader"}))]].concat();
    assert!((100.0..700.0).contains(&failover(json!({}), &later).unwrap()));

    let deaf: Vec<_> = (1..=5).map(|id| at(1000, json!({"cut_one_way": [id, "leader"]}))).collect();
    assert_eq!(failover(json!({}), &deaf), None);
    assert!(failover(json!({"check_quorum": true}), &deaf).unwrap() > crash);
}
