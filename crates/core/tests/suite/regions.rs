//! Regions and links, held to sums worked by hand.

use crate::support::{at, each, report, report_at, scenario, then, transcript, violated};
use hustings_core::action::Action;
use hustings_core::comparison::Comparison;
use hustings_core::hunt::Hunt;
use hustings_core::lab::{Cell, Experiment};
use hustings_core::registry;
use hustings_core::text::Narrator;
use serde_json::{Value, json};

/// Regions `a`, `b`, … of these sizes, 1 ms apart inside. `one_way` lists a–b, a–c, …, b–c and so on.
fn layout(algorithm: &str, sizes: &[u32], one_way: &[u32]) -> Value {
    let names = &["a", "b", "c", "d", "e"][..sizes.len()];
    let (mut ids, mut latencies) = (1.., one_way.iter());
    let (mut regions, mut links) = (json!({}), Vec::new());
    for (place, (name, &size)) in names.iter().zip(sizes).enumerate() {
        regions[name] = ids.by_ref().take(size as usize).collect::<Vec<u32>>().into();
        for other in &names[place + 1..] {
            links.push(json!({"between": [name, other], "latency_ms": latencies.next()}));
        }
    }
    json!({
        "algorithm": algorithm, "nodes": sizes.iter().sum::<u32>(), "until_ms": 12_000,
        "regions": regions, "network": {"latency_ms": 1, "links": links},
    })
}

fn three(algorithm: &str) -> Value {
    layout(algorithm, &[2, 2, 1], &[30, 70, 140])
}

/// How long a write takes at a node that has been made the leader.
fn commit_ms(layout: &Value, leader: u32) -> f64 {
    let mut run = then(layout, &[at(10_000, json!({"write": {"node": leader, "value": "x"}}))]);
    if run["algorithm"] == "zab" {
        run["initial"] = json!({leader.to_string(): {"log": [1]}});
    } else {
        run = then(&run, &[at(0, json!({"timeout": leader}))]);
    }
    let request = &report(&run)["requests"][0];
    assert_eq!(request["outcome"], "ok", "{run}");
    request["answered_ms"].as_f64().unwrap() - 10_000.0
}

#[test]
fn a_commit_takes_a_round_trip_to_the_farthest_of_the_nearest_majority() {
    let layouts: [(&[u32], &[u32], &[u32]); 5] = [
        (&[2, 2, 1], &[30, 70, 140], &[60, 60, 60, 60, 140]),
        (&[1, 1, 1], &[10, 40, 45], &[20, 20, 80]),
        (&[3, 2], &[25], &[2, 2, 2, 50, 50]),
        (&[2, 2], &[25], &[50, 50, 50, 50]),
        (&[1, 1, 1, 1, 1], &[5, 10, 20, 40, 15, 25, 35, 30, 50, 60], &[20, 30, 30, 50, 80]),
    ];
    for algorithm in ["raft", "multi-paxos", "zab"] {
        for (sizes, one_way, expected) in layouts {
            for (leader, &ms) in (1..).zip(expected) {
                let measured = commit_ms(&layout(algorithm, sizes, one_way), leader);
                assert_eq!(measured, f64::from(ms), "{algorithm} {sizes:?}, led by {leader}");
            }
        }
    }
}

#[test]
fn etcds_settings_give_the_same_times_and_a_disk_adds_one_write() {
    let etcd = &registry().named("raft").unwrap().presets()["etcd"];
    let mut cluster = scenario(&three("raft")).patched(etcd).unwrap().to_json();
    assert_eq!([1, 3, 5].map(|leader| commit_ms(&cluster, leader)), [60.0, 60.0, 140.0]);
    cluster["disk_ms"] = 4.into();
    assert_eq!([1, 3, 5].map(|leader| commit_ms(&cluster, leader)), [64.0, 64.0, 144.0]);
}

#[test]
fn paxos_takes_two_round_trips() {
    let write = |node| at(0, json!({"write": {"node": node, "value": "x"}}));
    let answered =
        |node| report(&then(&three("paxos"), &[write(node)]))["requests"][0]["answered_ms"].clone();
    assert_eq!([answered(1), answered(5)], [120, 280]);
}

#[test]
fn a_later_entry_overrides_only_what_it_sets() {
    let mut pair = layout("raft", &[1, 1], &[30]);
    let links = pair["network"]["links"].as_array_mut().unwrap();
    links.extend([
        json!({"between": [2, 1], "latency_ms": 8}),
        json!({"between": ["a", 2], "loss": 0}),
    ]);
    assert_eq!([commit_ms(&pair, 1), commit_ms(&pair, 2)], [16.0, 16.0]);

    let mut inside = layout("raft", &[3, 2], &[25]);
    let links = inside["network"]["links"].as_array_mut().unwrap();
    links.push(json!({"between": ["a", "a"], "latency_ms": 3}));
    assert_eq!(commit_ms(&inside, 1), 6.0);
}

#[test]
fn the_network_action_changes_only_what_no_entry_sets() {
    let slower = [at(5000, json!({"network": {"latency_ms": 9}}))];
    let cluster = then(&layout("raft", &[3, 2], &[25]), &slower);
    assert_eq!([commit_ms(&cluster, 1), commit_ms(&cluster, 4)], [18.0, 50.0]);

    // The entry sets no loss, so its link follows the network's.
    let lossy = then(&layout("raft", &[1, 1], &[25]), &[at(0, json!({"network": {"loss": 1}}))]);
    assert_eq!(report(&lossy)["delivered"], 0);
}

#[test]
fn a_link_has_its_own_loss_and_can_change_in_a_run() {
    let mut cluster = three("raft");
    cluster["network"]["links"][0]["loss"] = 1.into();
    cluster["options"] = json!({"election_timeout_ms": 60_000});
    assert_eq!(commit_ms(&cluster, 1), 140.0);
    let nearer = json!({"link": {"between": ["c", 2], "latency_ms": 4}});
    assert_eq!(commit_ms(&then(&three("raft"), &[at(5000, nearer)]), 2), 8.0);
}

#[test]
fn every_algorithms_defaults_suit_its_slowest_link() {
    // A script's timers are its author's.
    for algorithm in registry().iter().filter(|it| it.has_network() && it.name != "script") {
        let (far, mut alike) =
            (layout(algorithm.name, &[2, 2, 1], &[300, 400, 500]), three(algorithm.name));
        alike["network"] = json!({"latency_ms": [1, 500]});
        let options = |json| scenario(json).to_full_json()["options"].take();
        assert_eq!(options(&far), options(&alike), "{}", algorithm.name);
        let report = report_at(&far, 40_000.0);
        assert_eq!(violated(&report), [""; 0], "{}", algorithm.name);
        if algorithm.name != "paxos" {
            assert_eq!(report["leaders"].as_array().unwrap().len(), 1, "{}", algorithm.name);
        }
    }
}

#[test]
fn a_latency_that_no_link_has_counts_for_nothing() {
    let mut pair = layout("bully", &[1, 1], &[2]);
    pair["network"]["latency_ms"] = 900.into();
    assert_eq!(scenario(&pair).to_full_json()["options"]["answer_timeout_ms"], 14);
}

#[test]
fn a_regions_name_stands_for_its_nodes() {
    for algorithm in registry().iter().filter(|it| it.has_network()) {
        for verbs in [["crash", "restart"], ["pause", "resume"], ["restart", "restart"]] {
            let steps = |who: &[Value]| -> Vec<Value> {
                let each = |(ms, verb): (u32, &'static str)| {
                    who.iter().map(move |it| at(ms, json!({verb: it})))
                };
                [3000, 6000].into_iter().zip(verbs).flat_map(each).collect()
            };
            let cluster = three(algorithm.name);
            let (by_name, by_id) = (
                then(&cluster, &steps(&[json!("B")])),
                then(&cluster, &steps(&[json!(3), json!(4)])),
            );
            for ms in [3000.0, 5000.0, 6000.0, 9000.0] {
                let [named, listed] = [&by_name, &by_id].map(|it| report_at(it, ms));
                assert_eq!(named["nodes"], listed["nodes"], "{} {verbs:?} {ms}", algorithm.name);
            }
        }
    }
}

#[test]
fn an_isolated_region_stays_in_touch_with_itself() {
    let cut_off = [at(0, json!({"timeout": 4})), at(2000, json!({"isolate": "a"}))];
    let report = report(&then(&layout("raft", &[3, 2], &[25]), &cut_off));
    let leaders = each(&report, "leader");
    assert!(
        leaders[0].as_u64().unwrap() <= 3 && leaders[0] == leaders[1] && leaders[0] == leaders[2]
    );
    assert_eq!([&leaders[3], &leaders[4]], [4, 4]);
    assert!(report["failover_ms"].is_number());
}

#[test]
fn an_action_that_fits_none_of_a_regions_nodes_says_so() {
    let steps = [json!({"crash": "c"}), json!({"crash": "c"}), json!({"resume": "a"})];
    let told = transcript(&then(&three("raft"), &steps.map(|it| at(10, it))));
    assert!(
        told.contains("all of region c is down") && told.contains("no node of region a is paused"),
        "{told}"
    );
}

#[test]
fn a_scenario_is_written_as_it_was_read() {
    let steps = [
        json!({"isolate": "a"}),
        json!({"link": {"between": ["a", 5], "loss": 0.5}}),
        json!({"disk": {"node": "leader", "ms": [1, 2.5]}}),
        json!({"clock": {"node": 2, "rate": 1.0001}}),
        json!({"wipe": 3}),
    ];
    let written = then(&three("raft"), &steps.map(|it| at(10, it)));
    let read = scenario(&written);
    for key in ["regions", "network", "actions"] {
        assert_eq!(read.to_json()[key], written[key]);
    }
    assert_eq!(scenario(&read.to_full_json()).links, read.links);
    let groups = then(&three("raft"), &[at(0, json!({"partition": [["a", 5], ["b"]]}))]);
    assert_eq!(
        scenario(&groups).to_json()["actions"][0]["do"]["partition"],
        json!([[1, 2, 5], [3, 4]])
    );
}

#[test]
fn resizing_keeps_every_node_in_a_region() {
    let before = scenario(&then(
        &three("raft"),
        &[at(0, json!({"crash": "c"})), at(0, json!({"crash": "b"}))],
    ));
    let grown = before.edited(&json!({"nodes": 7})).unwrap().to_json();
    assert_eq!(grown["regions"], json!({"a": [1, 2, 7], "b": [3, 4], "c": [5, 6]}));

    let smaller = json!({"nodes": 3});
    let shrunk = before.edited(&smaller).unwrap().to_json();
    assert_eq!(shrunk["regions"], json!({"a": [1, 2], "b": [3]}));
    assert_eq!(shrunk["network"]["links"], json!([{"between": ["a", "b"], "latency_ms": 30}]));
    assert_eq!(shrunk["actions"], json!([at(0, json!({"crash": "b"}))]));
    let dropped = Narrator::english().say(&before.dropped_by(&smaller).unwrap().unwrap());
    assert!(
        dropped.contains("1 region, removed the settings of 2 links, removed 1 action"),
        "{dropped}"
    );

    let moved = before.edited(&json!({"regions": {"b": [1, 2], "d": [3, 4, 5]}})).unwrap();
    assert_eq!((moved.regions.len(), moved.links.len(), moved.actions.len()), (2, 0, 1));
    assert_eq!(before.edited(&json!({"algorithm": "zab"})).unwrap().actions, before.actions);
    assert!(before.edited(&json!({"algorithm": "work-stealing"})).unwrap().regions.is_empty());
}

#[test]
fn a_bad_layout_is_refused_with_its_cause() {
    let links = |link: Value| json!({"network": {"links": [link]}});
    let action = |action: Value| json!({"actions": [at(0, action)]});
    let cases = [
        (
            json!({"regions": {"a": [1, 2], "b": [2]}}),
            "regions.b: the node with ID 2 is in two regions, “a” and “b”",
        ),
        (json!({"regions": {"a": [1], "A": [2]}}), "two regions are called “A”"),
        (json!({"regions": {"a": [6]}}), "regions.a[0]: there is no node with ID 6"),
        (json!({"regions": {"a": []}}), "at least one node"),
        (json!({"regions": {"2": [1]}}), "not a number"),
        (json!({"regions": {" ": [1]}}), "needs a name"),
        (json!({"regions": {"Leader": [1]}}), "“leader”"),
        (json!({"regions": null}), "unknown region “a”. The scenario has no “regions”"),
        (
            links(json!({"between": ["a", "x"], "loss": 1})),
            "between[1]: unknown region “x”. The regions are: a, b, c",
        ),
        (links(json!({"between": ["a"], "loss": 1})), "expected a pair of nodes or regions"),
        (links(json!({"between": [2, 2], "loss": 1})), "expected a pair of nodes or regions"),
        (links(json!({"loss": 1})), "between"),
        (links(json!({"between": [1, 2]})), "needs “latency_ms”"),
        (links(json!({"between": [1, 2], "latency": 5})), "Did you mean “latency_ms”"),
        (action(json!({"crash": "x"})), "unknown region “x”"),
        (action(json!({"timeout": "a"})), "expected a node's ID"),
        (action(json!({"partition": [["a"], [1]]})), "two groups"),
        (action(json!({"clock": {"node": 1, "rate": 0}})), "a rate from 0.001 to 1000"),
        (action(json!({"disk": {"node": 1, "ms": -1}})), "not below zero"),
    ];
    for (patch, cause) in cases {
        let message = scenario(&three("raft")).patched(&patch).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn the_hunt_fails_whole_regions_and_sound_algorithms_survive() {
    for algorithm in registry().iter().filter(|it| !it.rules.is_empty()) {
        let mut hunt = Hunt::new(&scenario(&three(algorithm.name)), 1).unwrap();
        let mut of_regions = 0;
        for trial in 0..400 {
            assert!(!hunt.violates(trial), "{}", hunt.finding(trial).scenario.to_json());
            let actions = hunt.latest_scenario(trial).actions;
            of_regions +=
                usize::from(actions.iter().any(|it| matches!(it.action, Action::Region(..))));
        }
        assert!(of_regions > 50, "{}", algorithm.name);
    }
}

#[test]
fn the_lab_sweeps_a_link_and_names_the_layout() {
    let write =
        [at(0, json!({"timeout": 1})), at(3000, json!({"write": {"node": 1, "value": "x"}}))];
    let source = json!({
        "scenario": then(&three("raft"), &write),
        "sweep": {"path": "network.links[0].latency_ms", "values": [10, 50]},
    });
    let experiment = Experiment::read(&source, registry(), Narrator::english()).unwrap();
    let answered =
        |cell: &Cell| report(&cell.scenario.to_json())["requests"][0]["answered_ms"].clone();
    assert_eq!(Vec::from_iter(experiment.cells.iter().map(answered)), [3020, 3100]);
    let setup = experiment.setup(Narrator::english()).join("\n");
    assert!(
        setup.contains("a × 2, b × 2, c × 1") && setup.contains("b – c: latency 140 ms"),
        "{setup}"
    );
}

#[test]
fn the_sides_of_a_comparison_share_their_regions() {
    let shared = Comparison::of_run(&scenario(&three("raft")), &["zab"]).unwrap().link;
    let comparison = Comparison::read(&shared, &shared.extras["compare"]).unwrap();
    assert_eq!(comparison.side(&shared.scenario, 1).unwrap().scenario.links, shared.scenario.links);

    let patch = json!({"nodes": 3, "regions": {"a": [1, 2], "b": [3]}});
    let shared = comparison.edited(&shared.scenario, 0, &patch).unwrap().link;
    let comparison = Comparison::read(&shared, &shared.extras["compare"]).unwrap();
    let other = comparison.side(&shared.scenario, 1).unwrap().scenario;
    assert_eq!((other.size, other.regions.len(), other.links.len()), (3, 2, 1));
}

#[test]
fn repeated_votes_do_not_stall_zab_on_uneven_links() {
    let mut cluster = layout("zab", &[2, 2, 1], &[8, 20, 20]);
    let links = cluster["network"]["links"].as_array_mut().unwrap();
    links.push(json!({"between": [1, 5], "latency_ms": 30}));
    assert!(Hunt::new(&scenario(&cluster), 1).unwrap().scenario(0).progress.is_some());
    cluster["progress_ms"] = 30_000.into();
    let faults = [
        at(100, json!({"isolate": 2})),
        at(100, json!({"crash": "b"})),
        at(1300, json!({"partition": [[1]]})),
        at(1600, json!({"isolate": "c"})),
        at(2800, json!("heal")),
    ];
    assert_eq!(violated(&report_at(&then(&cluster, &faults), 33_000.0)), [""; 0]);
}

#[test]
fn nor_do_two_servers_that_repeat_their_votes_in_step() {
    let links = [
        json!({"between": ["near", "far"], "latency_ms": [19, 21]}),
        json!({"between": [1, 5], "latency_ms": [29, 31]}),
    ];
    let cluster = json!({
        "algorithm": "zab", "progress_ms": 30_000, "until_ms": 33_000,
        "regions": {"near": [1, 2, 3, 4], "far": [5]}, "network": {"latency_ms": [0.9, 1.1], "links": links},
        "actions": [
            at(0, json!({"isolate": 2})), at(0, json!({"crash": 3})), at(0, json!({"crash": 4})),
            at(300, json!({"partition": [[1]]})), at(1000, json!({"isolate": 5})), at(2210, json!("heal")),
        ],
    });
    for seed in 1..=30 {
        let mut seeded = cluster.clone();
        seeded["seed"] = seed.into();
        assert_eq!(violated(&report_at(&seeded, 33_000.0)), [""; 0], "seed {seed}");
    }
}
