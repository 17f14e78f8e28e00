//! The hunt catches every broken rule, shrinks what it finds, and accuses no sound algorithm.

use crate::support::scenario;
use hustings_core::engine::{Property, Stop, Violation};
use hustings_core::hunt::{self, Finding, Hunt};
use hustings_core::scenario::{Action, Algorithm, Scenario};
use hustings_core::text::Narrator;
use hustings_core::{Link, registry};
use serde_json::{Value, json};
use std::collections::BTreeSet;

const MOST_TRIALS: u32 = 100_000;
const CLEAN_TRIALS: u32 = 5_000;

fn find(scenario: &Scenario, seed: u32) -> Finding {
    let mut hunt = Hunt::new(scenario, seed).unwrap();
    let trial = hunt.search(0..MOST_TRIALS);
    hunt.finding(trial.unwrap_or_else(|| panic!("nothing found in {}", scenario.to_json())))
}

fn violations(scenario: &Scenario) -> Vec<Violation> {
    let mut simulation = scenario.start();
    simulation.run(Stop::at(scenario.end()), None);
    simulation.run_state().violations.clone()
}

fn with_rules() -> impl Iterator<Item = &'static Algorithm> {
    Vec::from_iter(registry().iter()).leak().iter().filter(|algorithm| !algorithm.rules.is_empty())
}

fn catches_every_rule(size: usize) {
    for (algorithm, rule) in with_rules().flat_map(|it| it.rules.iter().map(move |rule| (it, rule)))
    {
        // A lease's store and resource come on top of those who contend.
        let size = if algorithm.name == "lease" { size + 2 } else { size };
        // It takes four voters to show that fault.
        let size = if rule.name == "commit-before-change" { size.max(4) } else { size };
        if rule.only_saves_time {
            continue;
        }
        let sound = Scenario { size, ..Scenario::new(algorithm) };
        let broken = sound.patched(&sound.flip(rule)).unwrap();
        let Finding { scenario, violation, .. } = find(&broken, 1);
        let shown = scenario.to_json();
        assert!(scenario.actions.len() <= 12, "{shown}");
        let kept =
            |it: &Scenario| (it.algorithm.clone(), it.size, it.options.clone(), it.broken.clone());
        assert_eq!(kept(&scenario), kept(&broken));

        let linked =
            Link::read(&Link::to(scenario).fragment().unwrap(), registry()).unwrap().scenario;
        assert_eq!(violations(&linked).first(), Some(&violation), "{shown}");
        assert_eq!(violations(&linked.patched(&linked.flip(rule)).unwrap()), [], "{shown}");
    }
}

#[test]
fn every_broken_rule_is_caught_on_three_nodes() {
    catches_every_rule(3);
}

#[test]
fn every_broken_rule_is_caught_on_five_nodes() {
    catches_every_rule(5);
}

#[test]
fn switching_a_rule_off_changes_only_the_options_that_would_hide_it() {
    let flipped = |options: Value| {
        let raft = scenario(&json!({ "algorithm": "raft", "options": options }));
        let rule = raft.algorithm.rules.iter().find(|it| it.name == "commit-before-change");
        raft.flip(rule.unwrap())["options"].clone()
    };
    assert_eq!(flipped(json!({})), Value::Null);
    assert_eq!(
        flipped(json!({ "changes_apply": "when-committed" })),
        json!({ "changes_apply": "when-appended" })
    );
}

#[test]
fn sound_algorithms_survive() {
    for algorithm in with_rules() {
        let mut hunt = Hunt::new(&Scenario::new(algorithm), 1).unwrap();
        if let Some(trial) = hunt.search(0..CLEAN_TRIALS) {
            panic!("{}", hunt.finding(trial).scenario.to_json());
        }
    }
}

#[test]
fn a_finding_keeps_no_caption_of_the_run_that_it_replaces() {
    let lesson =
        json!({ "algorithm": "bully", "captions": [{ "at_ms": 9, "text": "All is well." }] });
    assert_eq!(find(&scenario(&lesson), 1).scenario.captions, []);
}

#[test]
fn the_verdict_blames_an_impossible_start_only_if_no_rule_is_off() {
    for (broken, is_blamed) in [(json!([]), true), (json!(["majority"]), false)] {
        let raft =
            json!({ "algorithm": "raft", "initial": { "3": { "log": [1, 2] } }, "broken": broken });
        let report = hunt::report(
            hunt::Effort { trials: 1, limited: 0 },
            Some(&find(&scenario(&raft), 1)),
            Narrator::english(),
        );
        assert_eq!(report["verdict"].as_str().unwrap().contains("No rule is off"), is_blamed);
    }
}

#[test]
fn a_partition_gives_bully_two_leaders() {
    for (nodes, seed) in [3, 5].into_iter().flat_map(|nodes| (1..=10).map(move |it| (nodes, it))) {
        let finding = find(&scenario(&json!({ "algorithm": "bully", "nodes": nodes })), seed);
        let actions: Vec<_> = finding.scenario.actions.iter().map(|it| &it.action).collect();
        assert_eq!(finding.violation.property, Property::SPLIT_BRAIN);
        assert!(matches!(actions[..], [Action::Isolate(_) | Action::Partition(_)]), "{actions:?}");
    }
}

#[test]
fn a_finding_does_not_depend_on_the_trials_run_before() {
    let broken = scenario(&json!({ "algorithm": "raft", "broken": ["persist-vote"] }));
    let finding = find(&broken, 7);
    assert_eq!(Hunt::new(&broken, 7).unwrap().finding(finding.trial), finding);
    assert_ne!(find(&broken, 8), finding);
}

#[test]
fn trials_use_every_action_that_a_running_network_takes_but_wipe_only_when_asked() {
    let raft = scenario(&json!({ "algorithm": "raft" }));
    let name = |action: Value| match action {
        Value::Object(entries) => entries.keys().next().unwrap().clone(),
        bare => bare.as_str().unwrap().to_owned(),
    };
    for wipes in [false, true] {
        let mut hunt = Hunt::new(&raft, 1).unwrap().with_wipes(wipes);
        let actions = (0..500).flat_map(|trial| hunt.scenario(trial).actions);
        let used: BTreeSet<String> = actions.map(|timed| name(timed.action.to_json())).collect();
        let is_by_hand = |name| ["deliver", "expire"].contains(&name);
        let allowed = raft.algorithm.actions().into_iter().filter(|&it| !is_by_hand(it));
        let allowed = allowed.filter(|&it| wipes || it != "wipe");
        assert_eq!(used, allowed.map(str::to_owned).collect());
    }
}

#[test]
fn shrinking_calms_a_rough_network() {
    let rough = json!({
        "algorithm": "raft",
        "broken": ["vote-log-check"],
        "network": { "loss": 0.02, "duplicate": 0.1 },
    });
    assert_eq!(find(&scenario(&rough), 1).scenario.to_json()["network"], Value::Null);
}

#[test]
fn extreme_scenarios_give_valid_trials() {
    let extremes = [
        json!({ "algorithm": "raft", "nodes": 1 }),
        json!({ "algorithm": "raft", "nodes": 2, "initial": { "1": { "down": true }, "2": { "down": true } } }),
        json!({ "algorithm": "raft", "network": { "latency_ms": 0, "loss": 1 } }),
        json!({ "algorithm": "raft", "network": { "latency_ms": [0, 3_600_000] } }),
        json!({ "algorithm": "raft", "options": { "election_timeout_ms": 3_600_000 } }),
        json!({ "algorithm": "raft", "options": { "election_timeout_ms": 0.001 } }),
        json!({ "algorithm": "bully", "options": { "heartbeat_ms": 0 } }),
    ];
    for extreme in extremes {
        let mut hunt = Hunt::new(&scenario(&extreme), 1).unwrap();
        for trial in (0..50).map(|trial| hunt.scenario(trial)) {
            assert_eq!(scenario(&trial.to_json()), trial);
        }
    }
}

#[test]
fn an_empty_report_says_how_much_was_tried_and_that_it_is_no_proof() {
    let report = hunt::report(hunt::Effort { trials: 1234, limited: 0 }, None, Narrator::english());
    assert_eq!(report.get("trials"), Some(&json!(1234)));
    assert_eq!([report.get("violation"), report.get("scenario")], [Some(&Value::Null); 2]);
    let verdict = report["verdict"].as_str().unwrap();
    assert!(verdict.contains("1234") && verdict.contains("no proof"), "{verdict}");
}

#[test]
fn work_stealing_is_refused() {
    let pool = hustings_core::example(&registry().named("work-stealing").unwrap());
    let refusal = Hunt::new(&pool, 1).err().unwrap().to_string();
    assert!(refusal.contains("nothing to hunt in work-stealing"), "{refusal}");
}

#[test]
fn one_call_gives_a_counterexample_that_prints_its_story_and_a_scenario_that_replays_it() {
    let find = |text| hustings_core::find_counterexample(&registry().parse(text).unwrap(), 300);
    assert_eq!(find(r#"{"algorithm": "raft", "nodes": 3}"#).unwrap(), None);
    assert!(find(r#"{"algorithm": "work-stealing"}"#).is_err());

    let found = find(r#"{"algorithm": "raft", "nodes": 4, "broken": ["majority"]}"#);
    let found = found.unwrap().expect("two halves can each elect a leader");
    let text = found.to_string();
    let [promise, steps, scenario] = text.splitn(3, "\n\n").collect::<Vec<_>>()[..] else {
        panic!("{text}")
    };
    assert!(promise.contains(found.0.violation.property.0), "{text}");
    assert!(steps.lines().count() > 1 && steps.lines().all(|it| it.contains(" ms  ")), "{text}");
    assert_eq!(registry().parse(scenario).unwrap(), found.0.scenario);
}
