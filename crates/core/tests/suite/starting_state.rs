//! Runs that start in the middle of things, and the remark on a state that no run could reach.

use crate::support;
use crate::support::{at, each, report, report_at, scenario, sent, then, transcript, violated};
use hustings_core::action::Action;
use hustings_core::engine::Stop;
use hustings_core::hunt::{Ending, Hunt};
use hustings_core::registry;
use hustings_core::text::Narrator;
use serde_json::{Value, json};

/// A scenario with one state for each node.
fn starting(algorithm: &str, nodes: Value) -> Value {
    let nodes = nodes.as_array().unwrap();
    let initial: Value = (1..).map(|id| id.to_string()).zip(nodes.iter().cloned()).collect();
    json!({ "algorithm": algorithm, "nodes": nodes.len(), "until_ms": 1500, "initial": initial })
}

fn remark(json: &Value) -> Option<String> {
    scenario(json).remark_on_start(Narrator::english())
}

fn accepted(ballot: &str, value: &str) -> Value {
    json!({ "ballot": ballot, "value": value })
}

fn write(ms: u32, node: u32, value: &str) -> Value {
    at(ms, json!({ "write": { "node": node, "value": value } }))
}

#[test]
fn a_raft_leader_carries_on_with_no_election_until_it_crashes() {
    let states =
        json!([{ "log": [1, 2], "commit": 1, "leader": true }, { "log": [1] }, { "log": [1, 1] }]);
    let run = starting("raft", states);
    let start = report_at(&run, 0.0);
    support::assert_all_follow(&start, 1);
    assert_eq!(
        [each(&start, "term"), each(&start, "voted_for")],
        [json!([2, 2, 2]), json!([1, 1, 1])]
    );
    assert_eq!(each(&start, "commit"), json!([1, 0, 0]));
    assert!(transcript(&run).contains("S1 starts as the leader of term 2."));

    let end = report(&run);
    assert_eq!(each(&end, "log"), json!([[1, 2], [1, 2], [1, 2]]));
    assert_eq!((each(&end, "commit"), sent(&end, "RequestVote")), (json!([2, 2, 2]), 0));

    let restarted = report_at(&then(&run, &[at(1, json!({ "restart": 1 }))]), 1.0);
    assert_eq!((&restarted["leaders"], &restarted["nodes"][0]["commit"]), (&json!([]), &json!(0)));
}

#[test]
fn the_checks_hold_a_run_to_what_was_committed_before_it() {
    let mut run =
        starting("raft", json!([{ "log": [1], "commit": 1 }, { "term": 1 }, { "term": 1 }]));
    run["actions"] = json!([at(1, json!({ "crash": 1 }))]);
    assert!(violated(&report(&run)).contains(&"leader-completeness"));

    // The second holder of the chosen value never starts.
    let chosen = accepted("1.1", "A");
    let states = json!([{ "accepted": chosen, "down": true }, { "accepted": chosen }, {}]);
    let mut run = then(&starting("paxos", states), &[write(1, 3, "B")]);
    let end = report(&run);
    assert_eq!((each(&end, "chosen"), violated(&end)), (json!([null, "A", "A"]), vec![]));
    run["broken"] = json!(["adopt-highest"]);
    let explanation = report(&run)["violations"][0]["explanation"].to_string();
    assert!(explanation.contains("“A” in ballot 1.1 before the run began"), "{explanation}");
}

#[test]
fn a_proposer_never_reuses_a_ballot_that_the_state_shows() {
    let states = json!([{}, { "promised": "4.1" }, { "promised": "4.1" }]);
    let end = report(&then(&starting("paxos", states), &[write(1, 1, "B")]));
    assert_eq!(each(&end, "promised"), json!(["5.1", "5.1", "5.1"]));
}

#[test]
fn a_zab_leader_finishes_its_proposals_and_lets_a_stale_server_join() {
    let states =
        json!([{ "log": [1, 2, 2], "leader": true }, { "log": [1, 2] }, { "log": [1, 1] }]);
    let run = then(&starting("zab", states), &[write(500, 3, "5")]);
    let start = report_at(&run, 0.0);
    assert_eq!(each(&start, "role"), json!(["leader", "follower", "looking"]));
    assert_eq!(each(&start, "commit"), json!([1, 1, 0]));
    let end = report(&run);
    support::assert_all_follow(&end, 1);
    assert_eq!([each(&end, "epoch"), each(&end, "commit")], [json!([2, 2, 2]), json!([4, 4, 4])]);
    assert_eq!((&end["nodes"][2]["log"], violated(&end)), (&json!([1, 2, 2, 2]), vec![]));
}

#[test]
fn a_multi_paxos_leader_finishes_what_others_have_accepted() {
    let (a, c) = (accepted("1.2", "A"), accepted("1.2", "C"));
    let states = json!([
        { "accepted": [a], "commit": 1, "leader": true }, { "accepted": [a, null, c] }, {}
    ]);
    let end = report(&then(&starting("multi-paxos", states), &[write(200, 1, "D")]));
    assert_eq!(end["nodes"][2]["chosen"], json!(["A", null, "C", "D"]));
    assert_eq!((each(&end, "promised"), sent(&end, "Prepare")), (json!(["2.1", "2.1", "2.1"]), 0));
    assert_eq!(violated(&end), [""; 0]);
}

#[test]
fn what_cannot_be_read_is_refused_with_its_place() {
    for (algorithm, state, expected) in [
        ("paxos", json!({ "promised": "2" }), "initial.1.promised: expected a round"),
        ("paxos", json!({ "promised": "2.4" }), "no node with ID 4"),
        ("paxos", json!({ "accepted": { "ballot": "1.1" } }), "value"),
        (
            "multi-paxos",
            json!({ "accepted": [accepted("0.1", "A")] }),
            "initial.1.accepted[0].ballot",
        ),
    ] {
        let problem = registry().read(&starting(algorithm, json!([state, {}, {}]))).unwrap_err();
        assert!(problem.to_string().contains(expected), "{problem}");
    }
    let mut run = starting("zab", json!([{ "leader": true }, {}, {}]));
    run["options"] = json!({ "observers": [1] });
    assert!(registry().read(&run).unwrap_err().to_string().contains("cannot lead"));
}

#[test]
fn a_smaller_cluster_loses_the_ballots_of_the_nodes_that_go() {
    let state =
        json!({ "promised": "2.3", "accepted": [accepted("1.3", "A"), accepted("1.1", "B")] });
    let run = scenario(&starting("multi-paxos", json!([state, {}, {}])));
    let smaller = run.edited(&json!({ "nodes": 2 })).unwrap().to_json();
    assert_eq!(smaller["initial"]["1"], json!({ "accepted": [null, accepted("1.1", "B")] }));
}

#[test]
fn each_kind_of_unreachable_state_has_its_reason_and_still_runs() {
    let (a1, b1, b2) = (accepted("1.1", "A"), accepted("1.1", "B"), accepted("2.2", "B"));
    let a3 = accepted("3.1", "A");
    let cases = json!({
        "raft": [
            ["entry 2 of term 1 follows one of term 2", { "log": [2, 1] }, {}, {}],
            ["S1 is in term 1 but holds an entry of term 2", { "log": [2], "term": 1 }, {}, {}],
            ["entry 2, which it does not hold", { "log": [1], "commit": 2 }, {}, {}],
            ["before the first election", { "leader": true, "term": 0 }, {}, {}],
            ["S1 and S2 both hold entry 2 of term 3", { "log": [1, 3] }, { "log": [2, 3] }, {}],
            ["term 2 begins after different", { "log": [1, 2] }, { "log": [1, 1, 2] }, {}],
            ["S1 and S3 both lead term 1", { "leader": true }, {}, { "leader": true }],
            ["its leader, S1, does not", { "leader": true, "log": [1] }, { "log": [1, 1] }, {}],
            ["voted in term 0", { "voted_for": 1 }, {}, {}],
            ["but voted for S2", { "leader": true, "voted_for": 2 }, {}, {}],
            ["which S2 has never reached", { "term": 2, "voted_for": 2 }, { "term": 1 }, {}],
            ["never stood", { "term": 1, "voted_for": 2 }, { "term": 1, "voted_for": 3 }, { "term": 1 }],
            ["must be in it or beyond. But that is true only of S1, and a majority is 2 nodes", { "log": [2] }, {}, {}],
            ["no newer than", { "leader": true, "term": 2 }, { "log": [1] }, { "log": [1] }],
            ["no newer than", { "leader": true }, { "voted_for": 2 }, { "voted_for": 2 }],
            ["a majority must hold it", { "log": [1], "commit": 1 }, { "term": 1 }, { "term": 1 }],
            ["S3 lacks it and could still win",
                { "log": [2], "term": 4, "commit": 1 }, { "log": [2], "term": 4 }, { "log": [3] }],
            ["the leader of term 3 lacked it",
                { "log": [2], "commit": 1 }, { "log": [2], "term": 4 }, { "log": [3] }],
            ["could make S3 its second leader", { "log": [1] }, { "term": 1 }, {}]
        ],
        "zab": [
            ["entry 2 of epoch 1 follows", { "log": [2, 1] }, {}, {}],
            ["holds an entry of epoch 2", { "log": [2], "epoch": 1 }, {}, {}],
            ["without having promised it", { "epoch": 2, "accepted_epoch": 1 }, {}, {}],
            ["stops leading", { "leader": true, "accepted_epoch": 2 }, {}, {}],
            ["a majority must have promised", { "epoch": 1 }, {}, {}],
            ["a majority has entered", { "log": [1] }, { "accepted_epoch": 1 }, {}],
            ["their earlier entries differ", { "log": [1], "epoch": 2 }, { "epoch": 2 }, {}],
            ["S3 lacks part of it", { "log": [1, 2] }, { "log": [1, 2], "accepted_epoch": 3 }, { "epoch": 3 }],
            ["a majority must hold it", { "log": [1], "commit": 1 }, { "epoch": 1 }, {}]
        ],
        "paxos": [
            ["promised only ballot 1.1", { "accepted": b2, "promised": "1.1" }, {}, {}],
            ["a majority must have promised", { "accepted": a1 }, {}, {}],
            ["S1 has accepted “A” and S2 has accepted “B”", { "accepted": a1 }, { "accepted": b1 }, {}],
            ["S1 and S2 have chosen “A” in ballot 1.1, yet S3 has accepted “B”",
                { "accepted": a1 }, { "accepted": a1, "promised": "2.2" }, { "accepted": b2 }]
        ],
        "multi-paxos": [
            ["In slot 2: In ballot 1.1", { "accepted": [a1, a1] }, { "accepted": [a1, b1] }, {}],
            ["holds no value there", { "accepted": [null, a1], "commit": 2 }, { "promised": "1.1" }, {}],
            ["which is S2's", { "leader": true, "promised": "1.2" }, {}, {}],
            ["S1 leads in ballot 2.1", { "leader": true, "promised": "2.1" }, { "promised": "1.1" }, { "promised": "1.1" }],
            ["must still hold it", { "accepted": [a1], "commit": 1 }, { "promised": "1.1" }, {}],
            ["would adopt “B” in ballot 2.2",
                { "accepted": [a3], "commit": 1 }, { "accepted": [b2], "promised": "3.1" }, { "accepted": [a1] }]
        ]
    });
    for (algorithm, cases) in cases.as_object().unwrap() {
        for case in cases.as_array().unwrap() {
            let (expected, states) = case.as_array().unwrap().split_first().unwrap();
            let run = then(&starting(algorithm, states.into()), &[write(700, 1, "5")]);
            let said = remark(&run).unwrap_or_default();
            assert!(said.contains(expected.as_str().unwrap()), "{case}: {said}");
            assert!(scenario(&run).remark_on_start(Narrator::for_language("zh-CN")).is_some());
            assert!(!transcript(&run).is_empty());
        }
    }
}

#[test]
fn the_hunt_says_what_is_wrong_with_a_state_that_fails_a_sound_algorithm() {
    let run = starting("raft", json!([{ "log": [1], "commit": 1 }, { "term": 1 }, { "term": 1 }]));
    let found = hustings_core::find_counterexample(&scenario(&run), 200).unwrap().unwrap();
    let effort = hustings_core::hunt::Effort { trials: 1, limited: 0 };
    let verdict = hustings_core::hunt::report(effort, Some(&found.0), Narrator::english());
    assert!(verdict["verdict"].as_str().unwrap().contains("a majority must hold it"), "{verdict}");
}

/// A node of a report, as a starting state.
fn state_of(algorithm: &str, node: &Value) -> Value {
    let keys: &[&str] = match algorithm {
        "raft" => &["term", "voted_for", "log", "commit"],
        "zab" => &["epoch", "accepted_epoch", "log", "commit"],
        _ => &["promised", "accepted"],
    };
    let mut state: Value = keys.iter().map(|&key| (key, node[key].clone())).collect();
    if algorithm != "paxos" {
        state["leader"] = (node["role"] == "leader" && node["serving"] != false).into();
    }
    if algorithm == "multi-paxos" {
        // A starting node knows as chosen only what it has accepted itself.
        let slots =
            node["accepted"].as_array().unwrap().iter().zip(node["chosen"].as_array().unwrap());
        let known =
            slots.take_while(|(held, chosen)| held.is_object() && held["value"] == **chosen);
        state["commit"] = known.count().into();
    }
    state["down"] = (node["role"] == "down").into();
    state
}

/// Takes states from the hunt's trials. None may be called unreachable, and no run from one may break a promise.
#[test]
fn no_state_of_a_real_run_is_called_unreachable_or_starts_an_unsafe_run() {
    let trials = 24 * std::env::var("HUSTINGS_THOROUGHNESS").map_or(1, |it| it.parse().unwrap());
    let one_by_one = json!({ "no_op": false, "max_entries": 1 });
    for (algorithm, options) in [
        ("raft", json!({})),
        ("raft", one_by_one),
        ("zab", json!({})),
        ("zab", json!({ "observers": [2] })),
        ("paxos", json!({})),
        ("multi-paxos", json!({})),
    ] {
        let mut seen = std::collections::BTreeSet::new();
        for trial in 0..trials {
            let base =
                json!({ "algorithm": algorithm, "nodes": 3 + trial % 3, "options": options });
            let mut stormy = Hunt::new(&scenario(&base), trial).unwrap().scenario(0);
            // A starting log holds no snapshot and no change of members.
            stormy.actions.retain(|timed| !matches!(timed.action, Action::Operate(..)));
            stormy.options.0.retain(|(key, _)| options.get(key).is_some());
            let (mut simulation, mut latest) = (stormy.start(), base.clone());
            for moment in 1..=40 {
                simulation.run(Stop::at(stormy.end() * moment / 40), None);
                let report = simulation.report(Narrator::english());
                let nodes = report["nodes"].as_array().unwrap().iter();
                let mut state =
                    starting(algorithm, nodes.map(|it| state_of(algorithm, it)).collect());
                state["options"] = options.clone();
                if seen.insert(state.to_string()) {
                    assert_eq!(remark(&state), None, "{state}");
                    latest = if moment <= 1 + u64::from(trial) * 7 % 40 { state } else { latest };
                }
            }
            let mut hunt = Hunt::new(&scenario(&latest), trial).unwrap();
            assert!(hunt.run(0) != Ending::Violated, "{}", hunt.scenario(0).to_json());
        }
        assert!(seen.len() > 100, "{algorithm}: only {} states", seen.len());
        println!("{algorithm}: {} states", seen.len());
    }
}
