//! Scripts that are made from the files of `web/scripts` by small changes to their text.

use hustings_core::{registry, scenario::Scenario};
use serde::Deserialize;
use serde_json::json;
use std::path::Path;

/// A planted bug, or a step of the course.
#[derive(Deserialize)]
pub struct Version {
    pub id: String,
    pub file: String,
    /// Each text, wherever it stands, and what takes its place.
    pub edits: Vec<(String, String)>,
    /// The property that it is known for breaking.
    pub breaks: Option<String>,
}

/// A file under `web`.
pub fn read(path: &str) -> String {
    let web = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../web");
    std::fs::read_to_string(web.join(path)).expect(path)
}

pub fn scenario_of(script: &str, nodes: usize) -> Scenario {
    let scenario = json!({ "algorithm": "script", "script": script, "nodes": nodes });
    registry().read(&scenario).expect("any text can be a script")
}

pub fn starter(name: &str) -> String {
    read(&format!("scripts/{name}.js"))
}

pub fn planted_bugs() -> Vec<Version> {
    serde_json::from_str(include_str!("bugs.json")).expect("a list of versions")
}

pub fn course() -> Vec<Version> {
    serde_json::from_str(&read("scripts/course.json")).expect("a list of versions")
}

impl Version {
    pub fn text(&self) -> String {
        self.edits.iter().fold(read(&format!("scripts/{}", self.file)), |text, (from, to)| {
            assert!(text.contains(from), "{}: {} has no {from:?}", self.id, self.file);
            text.replace(from, to)
        })
    }
}
