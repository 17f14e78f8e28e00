//! Advice on a cluster agrees with sums worked by hand, with ordinary trials, and with the runs that it links to.

use crate::support;
use crate::support::{at, scenario};
use hustings_core::advice::Advice;
use hustings_core::engine::Stop;
use hustings_core::lab::{Runner, Seeds, Tally};
use hustings_core::scenario::Scenario;
use hustings_core::text::{Narrator, catalogues};
use hustings_core::time::to_ms;
use hustings_core::{Link, registry};
use serde_json::{Value, json};
use std::sync::LazyLock;

const SYSTEMS: [&str; 2] = ["etcd", "zookeeper"];

/// The report in English. In a debug build, a string that another language lacks panics.
fn advise(cluster: &Value) -> Value {
    let advice = Advice::new(&scenario(cluster)).unwrap();
    let results = Vec::from_iter((0..Advice::JOBS).map(|job| advice.measure(job)));
    for (tag, _) in catalogues().iter().filter(|(tag, _)| *tag != "en") {
        advice.answer(&results, Narrator::for_language(tag)).unwrap();
    }
    advice.report(&results, &advice.answer(&results, Narrator::english()).unwrap(), "")
}

fn link(a: &str, b: &str, ms: u32) -> Value {
    json!({"between": [a, b], "latency_ms": ms})
}

fn three_regions() -> Value {
    json!({"algorithm": "raft", "regions": {"a": [1, 2], "b": [3, 4], "c": [5]},
        "network": {"latency_ms": 1, "links": [link("a", "b", 30), link("a", "c", 70), link("b", "c", 140)]}})
}

static THREE_REGIONS: LazyLock<Value> = LazyLock::new(|| advise(&three_regions()));

fn each(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|it| it[key].clone()).collect()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn linked(figure: &Value) -> Scenario {
    Link::read(text(&figure["link"]), registry()).unwrap().scenario
}

fn measures(run: &Scenario) -> hustings_core::engine::Measures {
    let mut simulation = run.start();
    simulation.run(Stop::at(run.end()), None);
    simulation.measures()
}

#[test]
fn a_commit_takes_a_round_trip_to_the_nearest_majority() {
    for system in SYSTEMS {
        for column in ["default", "advised"] {
            let commits = &THREE_REGIONS[system][column]["commits"];
            assert_eq!(each(commits, "region"), json!(["a", "b", "c"]));
            assert_eq!(each(commits, "median_ms"), json!([60, 60, 140]));
        }
    }
    assert_eq!(
        THREE_REGIONS["summary"],
        "A write commits in 60 ms when led from a or b, and in 140 ms from c. \
         The cluster survives the loss of any one node or region."
    );
}

#[test]
fn the_defaults_are_the_presets() {
    let flags = [
        json!({"--heartbeat-interval": 100, "--election-timeout": 1000}),
        json!({"tickTime": 2000, "syncLimit": 5, "initLimit": 10}),
    ];
    for ((system, algorithm), flags) in SYSTEMS.into_iter().zip(["raft", "zab"]).zip(flags) {
        let usual = &THREE_REGIONS[system]["default"];
        assert_eq!(usual["flags"], flags);
        let preset = &registry().named(algorithm).unwrap().presets()[system];
        for (key, value) in preset["options"].as_object().unwrap() {
            assert_eq!(&usual["options"][key], value, "{key}");
        }
    }
}

#[test]
fn the_advised_timeout_is_the_first_to_outlast_a_resent_packet() {
    // The longest round trip is 280 ms, and TCP waits 200 ms more.
    let flags = SYSTEMS.map(|system| &THREE_REGIONS[system]["advised"]["flags"]);
    assert_eq!(*flags[0], json!({"--heartbeat-interval": 50, "--election-timeout": 500}));
    let zookeeper = json!({"tickTime": 100, "syncLimit": 5, "initLimit": 200,
        "minSessionTimeout": 4000, "maxSessionTimeout": 40_000});
    assert_eq!(*flags[1], zookeeper);
}

#[test]
fn zookeeper_notices_a_dead_process_at_once_and_a_lost_machine_after_its_sync_limit() {
    let failovers = &THREE_REGIONS["zookeeper"]["default"]["failovers"];
    assert_eq!(
        each(failovers, "lost"),
        json!(["process", "machine", "region", "region", "region"])
    );
    assert!(number(&failovers[0]["median_ms"]) < 1000.0, "{failovers}");
    for silent in &failovers.as_array().unwrap()[1..] {
        assert!((9000.0..11_000.0).contains(&number(&silent["median_ms"])), "{silent}");
    }
}

#[test]
fn every_figure_links_to_a_run_that_shows_it() {
    for column in
        SYSTEMS.map(|it| &THREE_REGIONS[it]).map(|it| [&it["default"], &it["advised"]]).concat()
    {
        for commit in column["commits"].as_array().unwrap() {
            let report = support::report(&linked(commit).to_json());
            let write = &report["requests"][0];
            let time = number(&write["answered_ms"]) - number(&write["at_ms"]);
            assert!((time - number(&commit["median_ms"])).abs() < 1e-6, "{write}");
            let region = &three_regions()["regions"][text(&commit["region"])];
            assert!(region.as_array().unwrap().contains(&write["node"]));
        }
        for failover in column["failovers"].as_array().unwrap() {
            let shown = measures(&linked(failover)).failover.map(to_ms);
            assert_eq!(shown, failover["median_ms"].as_f64());
        }
        let healthy = measures(&linked(&column["unseated"]));
        assert_eq!((healthy.unseatings, healthy.writes), (0, 300));
        assert_eq!(column["unseated"]["watched_ms"], 3 * 3_600_000);
    }
}

#[test]
fn the_advised_timers_hold_and_fail_over_sooner_in_ordinary_trials_with_other_seeds() {
    for (system, algorithm) in SYSTEMS.into_iter().zip(["raft", "zab"]) {
        let trials = |column: &str, actions: Value| {
            let patch = json!({"algorithm": algorithm, "until_ms": 20_000, "actions": actions,
                "options": THREE_REGIONS[system][column]["options"]});
            let (run, mut tally) =
                (scenario(&three_regions()).edited(&patch).unwrap(), Tally::default());
            Runner::new(&run, Seeds::From(77)).run(0..60, &mut tally);
            tally.report(Seeds::From(77))
        };
        let lose = json!([{"at_ms": [15_000, 17_000], "do": {"isolate": "leader"}}]);
        let [usual, advised] = ["default", "advised"]
            .map(|it| number(&trials(it, lose.clone())["failover_ms"]["mean"]));
        assert!(advised < 0.75 * usual, "{system}: {advised} against {usual}");
        assert_eq!(trials("advised", json!([]))["leader_changes"]["max"], 0);
    }
}

#[test]
fn two_data_centres_do_not_survive_the_larger_and_a_far_leader_needs_longer_timers() {
    let report =
        advise(&json!({"algorithm": "bully", "nodes": 3, "regions": {"east": [1, 2], "far": [3]},
        "network": {"latency_ms": 1, "links": [link("east", "far", 700)]},
        "actions": [at(500, json!({"crash": 1}))]}));
    for system in SYSTEMS {
        let advised = &report[system]["advised"];
        assert_eq!(each(&advised["commits"], "median_ms"), json!([2, 1400]));
        assert_eq!(
            each(&advised["failovers"], "outcome"),
            json!(["ok", "ok", "no-majority", "ok"])
        );
        assert_eq!(measures(&linked(&advised["failovers"][2])).failover, None);
    }
    assert!(number(&report["etcd"]["advised"]["flags"]["--election-timeout"]) > 1400.0);
    assert!(text(&report["summary"]).contains("does not survive the loss of east,"), "{report}");
    assert!(text(&report["left_out"][0]).starts_with("1 of the scenario's actions"));
}

#[test]
fn a_disk_that_stalls_unseats_etcds_leader_and_a_longer_timeout_is_advised() {
    let stalls = [1, 2, 3].map(|node| at(0, json!({"disk": {"node": node, "ms": [0, 2500]}})));
    let report = advise(
        &json!({"algorithm": "raft", "nodes": 3, "network": {"latency_ms": 100}, "actions": stalls}),
    );
    let (usual, advised) = (&report["etcd"]["default"], &report["etcd"]["advised"]);
    assert!(number(&usual["unseated"]["count"]) > 0.0, "{usual}");
    assert!(measures(&linked(&usual["unseated"])).unseatings > 0);
    assert!(text(&report["etcd"]["verdict"]).contains("The defaults unseated a healthy leader"));
    assert_eq!(advised["unseated"]["count"], 0);
    assert!(number(&advised["flags"]["--election-timeout"]) > 2500.0, "{advised}");
}

#[test]
fn nodes_without_a_vote_neither_lead_nor_count() {
    let cluster = json!({"algorithm": "zab", "nodes": 4, "options": {"observers": [3, 4]}, "network": {"latency_ms": 400}});
    let report = advise(&cluster);
    assert!(text(&report["summary"]).contains("does not survive the loss of even one node"));
    assert_eq!(report["etcd"]["default"]["options"]["learners"], json!([3, 4]));
    // With no failover to shorten, there is nothing to gain by a change.
    assert_eq!(report["zookeeper"]["advised"]["flags"], report["zookeeper"]["default"]["flags"]);
}

#[test]
fn a_hopeless_network_gets_no_advice_and_what_is_no_cluster_is_refused() {
    let report = advise(&json!({"algorithm": "raft", "nodes": 3, "network": {"loss": 1}}));
    for system in SYSTEMS {
        assert_eq!(report[system]["advised"], Value::Null);
        assert_eq!(report[system]["default"]["commits"][0]["outcome"], "no-leader");
    }
    assert_eq!(report["summary"], "");
    assert!(text(&report["left_out"][0]).contains("TCP"));

    let refusal = |json: Value| Advice::new(&scenario(&json)).err().unwrap().to_string();
    assert!(refusal(json!({"algorithm": "work-stealing"})).contains("needs a cluster"));
    assert!(refusal(json!({"algorithm": "raft", "nodes": 16})).contains("up to 15 nodes"));
}
