//! The starter scripts are right, and the hunt catches what is planted in them or left out by the course.

mod versions;

use hustings_core::engine::Stop;
use hustings_core::hunt::{Ending, Finding, Hunt, SCRIPT_ERROR};
use hustings_core::text::Narrator;
use hustings_core::time::to_ms;
use hustings_core::{registry, scenario::Scenario};
use serde_json::{Map, Value, json};
use versions::{Version, course, planted_bugs, read, scenario_of, starter};

const STARTERS: [&str; 4] = ["bully", "ring", "raft-election", "raft"];
const MOST_TRIALS: u32 = 50_000;
const CLEAN_TRIALS: u32 = 300;

/// What the page finds, which draws its trials from the scenario's seed.
fn find(scenario: &Scenario) -> Option<Finding> {
    let mut hunt = Hunt::new(scenario, scenario.seed).unwrap();
    hunt.search(0..MOST_TRIALS).map(|trial| hunt.finding(trial))
}

fn report(scenario: &Scenario) -> Value {
    let mut simulation = scenario.start();
    simulation.run(Stop::at(scenario.end()), None);
    simulation.report(Narrator::english())
}

/// The hunt finds its fault in a few actions, and the `mended` script survives those.
fn assert_caught(version: &Version, nodes: usize, mended: Option<&str>) {
    let Version { id, breaks, .. } = version;
    let found = find(&scenario_of(&version.text(), nodes)).unwrap_or_else(|| panic!("{id} holds"));
    assert_eq!(Some(found.violation.property.0), breaks.as_deref(), "{id}");
    assert!(found.scenario.actions.len() <= 12, "{id}");
    assert_eq!(report(&found.scenario)["violations"][0]["property"], json!(breaks), "{id}");
    if let Some(script) = mended {
        let replay = found.scenario.patched(&json!({ "script": script })).unwrap();
        assert_eq!(report(&replay)["violations"], json!([]), "{id}");
    }
}

#[test]
fn each_planted_bug_is_found_and_shrunk() {
    for bug in planted_bugs() {
        // Among three, one vote besides its own is all that a candidate needs.
        let nodes = if bug.id.contains("twice") { 5 } else { 3 };
        assert_caught(&bug, nodes, Some(&read(&format!("scripts/{}", bug.file))));
    }
}

#[test]
fn the_hunt_breaks_each_step_of_the_course_as_its_text_says() {
    let mut steps = course();
    let last = steps.pop().unwrap();
    assert_eq!((last.text(), last.breaks), (starter("raft"), None));
    for step in &steps {
        assert_caught(step, 3, None);
        for tag in ["en", "zh-CN"] {
            let texts: Value = read(&format!("locales/{tag}/code.json")).parse().unwrap();
            let text = texts[format!("course.{}.text", step.id)].as_str().unwrap();
            let property = ["property", step.breaks.as_deref().unwrap()];
            let label = Narrator::for_language(tag).text_at(&property).to_string();
            assert!(text.contains(&label), "{text} does not name {label}");
        }
    }
}

#[test]
fn the_hunt_leaves_the_raft_starters_alone() {
    for (name, nodes) in [("raft-election", 4), ("raft", 3), ("raft", 5)] {
        let mut hunt = Hunt::new(&scenario_of(&starter(name), nodes), 1).unwrap();
        let endings: Vec<_> = (0..CLEAN_TRIALS).map(|trial| hunt.run(trial)).collect();
        assert!(!endings.contains(&Ending::Violated), "{name}");
        let clean = endings.iter().filter(|&&it| it == Ending::Clean).count();
        assert!(clean > endings.len() * 9 / 10, "{name}: {clean} trials ran to their end");
    }
}

#[test]
fn the_raft_starters_fail_over_as_fast_as_the_built_in() {
    const RUNS: u32 = 400;
    let crash = json!({ "until_ms": 2500, "actions": [{ "at_ms": [1000, 1100], "do": { "crash": "leader" } }] });
    let quartiles = |scenario: Scenario| {
        let scenario = scenario.patched(&crash).unwrap();
        let mut run = scenario.start();
        let failover = |seed| {
            run.restart(seed);
            run.run(Stop::at(scenario.end()), None);
            to_ms(run.measures().failover.expect("it elects another leader"))
        };
        let mut times: Vec<f64> = (1..=RUNS).map(failover).collect();
        times.sort_by(f64::total_cmp);
        [1, 2, 3].map(|quarter| times[times.len() * quarter / 4])
    };
    let built_in = quartiles(registry().read(&json!({ "algorithm": "raft" })).unwrap());
    for name in ["raft-election", "raft"] {
        let own = quartiles(scenario_of(&starter(name), 5));
        println!("{name}: {own:?} ms; built in: {built_in:?} ms");
        assert!(own.iter().zip(built_in).all(|(a, b)| (a - b).abs() < 0.05 * b), "{name}");
    }
}

#[test]
fn bully_and_ring_outlive_crashes_but_not_a_cut_network() {
    let at = |from: u32, to: u32, action: Value| json!({ "at_ms": [from, to], "do": action });
    let actions = [
        at(0, 600, json!({ "crash": 5 })),
        at(200, 900, json!({ "crash": 4 })),
        at(0, 900, json!({ "restart": 2 })),
        at(600, 1000, json!({ "restart": 5 })),
        at(1000, 1200, json!({ "crash": 5 })),
        at(1000, 1400, json!({ "crash": 1 })),
        at(900, 1400, json!({ "restart": 4 })),
    ];
    for name in ["bully", "ring"] {
        let scenario = scenario_of(&starter(name), 5);
        let crashes = scenario.patched(&json!({ "until_ms": 3000, "actions": actions })).unwrap();
        for seed in 1..=60 {
            let report = report(&Scenario { seed, ..crashes.clone() });
            assert_eq!(report["violations"], json!([]), "{name}, seed {seed}");
            assert_eq!(report["leaders"], json!([4]), "{name}, seed {seed}");
            assert!((1..4).all(|it| report["nodes"][it]["leader"] == 4), "{name}, seed {seed}");
        }
        let found = find(&scenario).unwrap();
        assert_eq!(found.violation.property.0, "split-brain", "{name}");
        assert_eq!(found.scenario.actions.len(), 1, "{name}");
    }
}

#[test]
fn an_exception_that_takes_a_fault_is_found_with_its_line() {
    let script = starter("raft-election").replace(
        "node.disk.term ??= 0;",
        "if (node.disk.votedFor) node.state.votes.push(1);\nnode.disk.term ??= 0;",
    );
    let line = 1 + script.lines().position(|line| line.contains("votes.push(1)")).unwrap();
    let Finding { scenario, violation, .. } = find(&scenario_of(&script, 3)).unwrap();
    assert_eq!(violation.property, SCRIPT_ERROR);
    assert_eq!(scenario.actions.len(), 1);
    let why = Narrator::english().say(&violation.explanation);
    assert!(why.to_lowercase().contains(&format!("line {line}")), "{why}");
}

#[test]
fn every_comment_and_sentence_has_its_chinese_and_the_run_stays_the_same() {
    let chinese: Map<String, Value> = serde_json::from_str(&read("scripts/zh-CN.json")).unwrap();
    let texts: Vec<_> = course().iter().map(Version::text).chain(STARTERS.map(starter)).collect();
    for english in chinese.keys() {
        assert!(texts.iter().any(|text| text.contains(english)), "no script has {english:?}");
    }
    for text in &texts {
        let translate =
            |text: String, (from, to): (&String, &Value)| text.replace(from, to.as_str().unwrap());
        let translated = chinese.iter().fold(text.clone(), translate);
        for line in translated.lines().filter(|it| it.contains("// ") || it.contains(".say(")) {
            assert!(!line.is_ascii(), "{line}");
        }
        let [a, b] = [text, &translated].map(|it| report(&scenario_of(it, 3)));
        assert_eq!((&a["messages"], &a["leaders"]), (&b["messages"], &b["leaders"]));
    }
}
