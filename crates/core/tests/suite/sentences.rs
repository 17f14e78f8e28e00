//! A sentence gives the reason that the code really had: with a rule off, and when messages repeat.

use crate::support::{at, scenario, then, transcript};
use hustings_core::engine::{Recorder, Stop, Weight};
use hustings_core::hunt::{Finding, Hunt};
use hustings_core::playback::Playback;
use hustings_core::scenario::{Rule, Scenario};
use hustings_core::text::{Narrator, catalogues};
use hustings_core::{frames, registry};
use serde_json::{Value, json};

const SEEDS: u32 = 4;

fn find(broken: &Scenario, seed: u32) -> Finding {
    let mut hunt = Hunt::new(broken, seed).unwrap();
    let trial = hunt.search(0..200_000);
    hunt.finding(trial.unwrap_or_else(|| panic!("nothing found in {}", broken.to_json())))
}

/// A few findings for every rule of Raft and of both Paxoses.
fn findings() -> Vec<(Rule, Finding)> {
    let mut findings = Vec::new();
    for name in ["raft", "paxos", "multi-paxos"] {
        let sound = Scenario::new(&registry().named(name).unwrap());
        for &rule in sound.algorithm.rules.iter().filter(|rule| !rule.only_saves_time) {
            let mut broken = sound.patched(&sound.flip(&rule)).unwrap();
            // On five nodes, it takes one more change and far longer to shrink.
            if rule.name == "commit-before-change" {
                broken.size = 4;
            }
            findings.extend((0..SEEDS).map(|seed| (rule, find(&broken, seed))));
        }
    }
    findings
}

fn story(finding: &Finding, narrator: Narrator) -> Vec<String> {
    let mut playback = Playback::new(finding.scenario.clone());
    playback.seek(finding.violation.at);
    frames::story(&mut playback, finding.violation.event, narrator)
        .into_iter()
        .map(|step| step.text)
        .collect()
}

/// Each decision's time and words. Its numbers are left out, as `majority` changes the size of a quorum.
fn decisions(scenario: &Scenario) -> Vec<(u64, String)> {
    let (mut simulation, mut recorder) = (scenario.start(), Recorder::Details(Vec::new()));
    simulation.run(Stop::at(scenario.end()), Some(&mut recorder));
    let narrator = Narrator::english().about(&simulation.run_state().schedule);
    let events = recorder.drain().into_iter().filter(|event| event.weight >= Weight::Decision);
    events.map(|event| (event.at, event.tell(narrator).replace(char::is_numeric, ""))).collect()
}

/// Pieces that the story of a rule must hold, in this order.
fn key_steps(rule: &str) -> &'static [&'static str] {
    match rule {
        "vote-log-check" => &["log is behind", "wins term"],
        "persist-vote" => {
            &["not write the vote to disk", "crashes", "forgotten its", "second vote"]
        }
        "reply-term-check" => &["'s old "],
        "commit-current-term" => &["not this term"],
        "follower-commit-cap" => &["verified the log only up to"],
        "read-quorum" => &["without checking"],
        "majority" => &["no majority"],
        "adopt-highest" => &["disregards"],
        "persist-promise" => &["not write the promise to disk", "crashes", "forgotten that it"],
        "accept-raises-promise" => &["not raise", "already accepted the higher"],
        "truncate-on-conflict" => &["with no conflict"],
        "match-what-was-sent" => &["assumes that"],
        "stand-again" => &["“Stand again” is off", "no leader for"],
        "joint-consensus" => &["in one step"],
        "one-change-at-a-time" => &["new members", "does not wait for the change"],
        "commit-before-change" => &["before it has committed anything"],
        "ignore-stale-snapshot" => &["with a snapshot up to"],
        _ => panic!("say what the story of {rule} must hold"),
    }
}

#[test]
fn every_broken_rule_is_named_where_it_first_matters_and_its_story_holds_the_key_steps() {
    for (rule, finding) in findings() {
        let broken = &finding.scenario;
        let (name, shown) = (broken.algorithm.name, broken.to_json());
        let label = |narrator: Narrator| narrator.text_at(&[name, "rule", rule.name]);

        let sound = Scenario { broken: Default::default(), ..broken.clone() };
        let (without, with) = (decisions(broken), decisions(&sound));
        let first = without.iter().enumerate().find(|&(place, it)| with.get(place) != Some(it));
        let (_, (_, told)) = first.unwrap();
        assert!(told.contains(&label(Narrator::english())), "{told}\n{shown}");

        for (tag, _) in catalogues() {
            let narrator = Narrator::for_language(tag);
            let told = story(&finding, narrator).join("\n");
            assert!(told.contains(&format!("“{}”", label(narrator))), "{told}\n{shown}");
        }

        let steps = story(&finding, Narrator::english());
        assert!(steps.last().unwrap().contains("Violation"), "{steps:#?}");
        let told = steps.join("\n");
        key_steps(rule.name).iter().fold(&told[..], |rest, piece| {
            rest.split_once(piece).unwrap_or_else(|| panic!("no “{piece}” in\n{told}\n{shown}")).1
        });
    }
}

#[test]
fn no_sound_run_blames_a_rule() {
    for name in ["raft", "paxos", "multi-paxos"] {
        for nodes in [1, 4, 5] {
            let sound = scenario(&json!({"algorithm": name, "nodes": nodes, "disk_ms": [0, 9]}));
            let mut hunt = Hunt::new(&sound, 1).unwrap();
            for trial in (0..40).map(|trial| hunt.scenario(trial).to_json()) {
                assert!(!transcript(&trial).contains("” is off"), "{trial}");
            }
        }
    }
}

#[test]
fn a_vote_for_a_stale_log_says_so() {
    let told = transcript(&json!({
        "algorithm": "raft", "nodes": 2, "broken": ["vote-log-check"], "until_ms": 50,
        "initial": {"1": {"term": 2}, "2": {"log": [1, 2]}}, "actions": [at(0, json!({"timeout": 1}))],
    }));
    assert!(told.contains("S2 votes for S1 in term 3, though S1's log is behind"), "{told}");
    assert!(!told.contains("up to date"), "{told}");
}

/// Every message arrives twice.
fn doubled(algorithm: &str) -> Value {
    json!({
        "algorithm": algorithm, "nodes": 7, "until_ms": 140,
        "network": {"latency_ms": 10, "duplicate": 1}, "actions": [at(0, json!({"timeout": 1}))],
    })
}

#[test]
fn a_repeated_request_for_a_vote_is_not_granted_as_a_free_vote() {
    let told = transcript(&doubled("raft"));
    assert_eq!(told.matches("S2 votes for S1: it has not yet voted").count(), 1, "{told}");
    assert_eq!(told.matches("S2 says yes to S1 again").count(), 1, "{told}");
}

#[test]
fn a_repeated_answer_is_counted_aloud_once() {
    for (algorithm, answers) in [
        ("raft", &["gets S2's vote"][..]),
        ("paxos", &["gets S2's promise", "hears that S2 has accepted"]),
        ("multi-paxos", &["gets S2's promise", "hears that S2 has accepted"]),
    ] {
        let write = at(60, json!({"write": {"node": 1, "value": "x"}}));
        let told = transcript(&then(&doubled(algorithm), &[write]));
        for answer in answers {
            assert_eq!(told.matches(answer).count(), 1, "{told}");
        }
        assert!(told.contains("S1 ignores a second answer"), "{told}");
    }
}

#[test]
fn a_partition_says_who_is_cut_off() {
    for (groups, sentence) in [
        (json!([[3]]), "The network splits: S3 is cut off from all other nodes."),
        (
            json!([[1, 2]]),
            "The network splits: the group (S1, S2) is cut off from all other nodes.",
        ),
        (json!([[1, 2], [3]]), "no message can enter or leave these groups: (S1, S2), (S3)."),
    ] {
        let actions = [at(0, json!({"partition": groups}))];
        let told = transcript(&json!({"algorithm": "raft", "until_ms": 1, "actions": actions}));
        assert!(told.contains(sentence), "{told}");
    }
}

#[test]
fn a_timer_that_was_cut_short_is_not_said_to_have_run_its_length() {
    let told = transcript(&json!({
        "algorithm": "bully", "nodes": 2, "until_ms": 9, "initial": {"2": {"down": true}},
        "actions": [at(1, json!({"timer": {"node": 1, "in_ms": 2}}))],
    }));
    let win = told.lines().find(|line| line.contains("S1 becomes leader")).unwrap();
    assert!(win.trim_start().starts_with("3.000") && !win.contains(" ms"), "{win}");
}

#[test]
fn the_leader_has_a_capital_only_where_it_opens_a_sentence() {
    let actions = [at(0, json!({"crash": "leader"})), at(0, json!({"read": "leader"}))];
    let told = transcript(&json!({"algorithm": "raft", "until_ms": 1, "actions": actions}));
    assert!(told.contains("“The leader crashes.”") && told.contains("asks the leader"), "{told}");
}
