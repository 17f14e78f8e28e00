//! What the tests of all algorithms share.

use hustings_core::engine::{Recorder, Stop, Weight};
use hustings_core::registry;
use hustings_core::scenario::Scenario;
use hustings_core::text::Narrator;
use hustings_core::time::from_ms;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

pub fn scenario(json: &Value) -> Scenario {
    registry().read(json).unwrap_or_else(|problem| panic!("{problem}"))
}

pub fn report_at(json: &Value, ms: f64) -> Value {
    let mut simulation = scenario(json).start();
    simulation.run(Stop::at(from_ms(ms)), None);
    simulation.report(Narrator::english())
}

/// The report at the scenario's end.
pub fn report(json: &Value) -> Value {
    report_at(json, hustings_core::time::to_ms(scenario(json).end()))
}

pub fn with_seed(json: &Value, seed: u32) -> Value {
    let mut json = json.clone();
    json["seed"] = seed.into();
    json
}

/// One field of every node of a report.
pub fn each(report: &Value, field: &str) -> Value {
    report["nodes"].as_array().unwrap().iter().map(|node| node[field].clone()).collect()
}

/// The names of the properties that a report says were violated.
pub fn violated(report: &Value) -> Vec<&str> {
    report["violations"]
        .as_array()
        .unwrap()
        .iter()
        .map(|violation| violation["property"].as_str().unwrap())
        .collect()
}

/// The run as `hustings run` tells it, without heartbeats.
pub fn transcript(json: &Value) -> String {
    let scenario = scenario(json);
    let (mut simulation, mut recorder) = (scenario.start(), Recorder::Details(Vec::new()));
    simulation.run(Stop::at(scenario.end()), Some(&mut recorder));
    let narrator = Narrator::english().about(&simulation.run_state().schedule);
    let told = recorder.drain().into_iter().filter(|event| event.weight > Weight::Routine);
    told.map(|event| format!("{:>9.3}  {}\n", event.at as f64 / 1000.0, event.tell(narrator)))
        .collect()
}

/// An entry of `actions`.
pub fn at(ms: u32, action: Value) -> Value {
    json!({"at_ms": ms, "do": action})
}

/// How many messages of a kind a report counts.
pub fn sent(report: &Value, kind: &str) -> u32 {
    report["messages"][kind].as_u64().unwrap_or(0) as u32
}

/// Asserts that one node leads, and that every live node knows it.
#[track_caller]
pub fn assert_all_follow(report: &Value, leader: u32) {
    assert_eq!(report["leaders"], json!([leader]));
    for node in report["nodes"].as_array().unwrap().iter().filter(|node| node["role"] != "down") {
        assert_eq!(node["leader"], leader, "{node}");
    }
}

/// The scenario with more actions.
pub fn then(json: &Value, actions: &[Value]) -> Value {
    let mut json = json.clone();
    let earlier = json["actions"].as_array().map_or(&[][..], Vec::as_slice);
    json["actions"] = [earlier, actions].concat().into();
    json
}

/// The lessons' files. `LESSON=text` keeps only those so named.
pub fn lesson_files() -> Vec<PathBuf> {
    let wanted = std::env::var("LESSON").unwrap_or_default();
    let mut files = gallery_files(|group| !group.ends_with("puzzles"));
    files.retain(|file| file.to_string_lossy().contains(&wanted));
    files
}

pub fn puzzle_files() -> Vec<PathBuf> {
    gallery_files(|group| group.ends_with("puzzles"))
}

fn gallery_files(is_wanted: fn(&Path) -> bool) -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../web/lessons");
    let list =
        |folder: &Path| std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = list(&root)
        .filter(|group| group.is_dir() && is_wanted(group))
        .flat_map(|group| list(&group))
        .collect();
    files.sort();
    files
}
