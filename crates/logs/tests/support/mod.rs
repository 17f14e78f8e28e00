#![allow(dead_code)]

use hustings_logs::{Explanation, Logs, Recording, Refusal};
use hustings_sim::trace::Trace;
use hustings_text::Narrator;
use serde_json::{Value, json};
use std::path::Path;

pub type Files = Vec<(String, Vec<u8>)>;

pub struct Case {
    pub name: String,
    pub truth: Value,
    /// Each server's file and its text.
    pub logs: Vec<(String, String)>,
}

pub fn cases() -> Vec<Case> {
    let folders = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/recordings"));
    let folders = folders.unwrap().map(|it| it.unwrap().path()).filter(|it| it.is_dir());
    let mut cases = Vec::from_iter(folders.map(|folder| {
        let read = |name: &str| std::fs::read_to_string(folder.join(name)).unwrap();
        let truth: Value = read("truth.json").parse().unwrap();
        let logs =
            truth["files"].as_object().unwrap().keys().map(|it| (it.clone(), read(it))).collect();
        Case { name: folder.file_name().unwrap().display().to_string(), truth, logs }
    }));
    cases.sort_by(|a, b| a.name.cmp(&b.name));
    assert_eq!(cases.len(), 25);
    cases
}

pub fn case(name: &str) -> Case {
    cases().into_iter().find(|it| it.name == name).unwrap()
}

pub fn try_explain(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Result<Explanation, Refusal> {
    let mut logs = Logs::keeping_lines();
    for (name, bytes) in files {
        let read = logs.read(name.as_ref(), bytes.as_ref());
        read.map_err(|problem| Refusal { problem, choices: Vec::new() })?;
    }
    logs.explain(None)
}

pub fn refusal(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> String {
    try_explain(files).err().expect("a refusal").problem.message(Narrator::english())
}

pub fn report_of(explanation: &Explanation) -> Value {
    let mut report = json!({ "system": explanation.system() });
    for (key, rows) in explanation.report(Narrator::english()) {
        report[key] = rows.collect();
    }
    report
}

pub fn report(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Value {
    report_of(&try_explain(files).unwrap())
}

/// Some keys of each row of a list.
pub fn columns(rows: &Value, keys: &[&str]) -> Value {
    let row = |row: &Value| keys.iter().map(|&key| row[key].clone()).collect::<Value>();
    rows.as_array().unwrap().iter().map(row).collect()
}

pub fn leaders(report: &Value) -> Value {
    columns(&report["leaders"], &["server", "term"])
}

/// All the sentences of a recording, a line for each event.
pub fn told(recording: &mut Recording, narrator: Narrator) -> String {
    let (schedule, events) =
        (recording.schedule(), recording.events_in(0..recording.outline().len()));
    events.iter().map(|event| event.tell(narrator.about(&*schedule)) + "\n").collect()
}
