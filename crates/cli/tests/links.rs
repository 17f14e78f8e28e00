//! Opens the frozen links of `tests/links`. A failure here means that people's links would change:
//! mend the code, never the files.

use hustings_core::pool::Workload;
use hustings_core::{Link, registry};
use serde_json::Value;
use std::process::Command;

fn frozen() -> Vec<Value> {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/links"));
    let files = folder.unwrap().map(|entry| entry.unwrap().path());
    let lists = files.filter(|path| path.extension().is_some_and(|it| it == "jsonl"));
    let text: String = lists.map(|path| std::fs::read_to_string(path).unwrap()).collect();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Whether an entry was saved with today's model.
fn is_current(entry: &Value) -> bool {
    let algorithm = registry().named(entry["show"]["algorithm"].as_str().unwrap()).unwrap();
    entry["show"]["revision"] == algorithm.revision()
}

/// What the command prints for an entry's link. One of an earlier revision draws a line that says so.
fn hustings(arguments: &[&str], entry: &Value) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hustings"));
    let output = command.args(arguments).arg(entry["link"].as_str().unwrap()).output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    let lines = said.lines().filter(|line| !line.contains("could reach this starting state"));
    let corrections: Vec<bool> = lines.map(|line| line.contains("Corrected since")).collect();
    assert_eq!(
        corrections,
        vec![true; usize::from(!is_current(entry))],
        "{}: {said}",
        entry["name"]
    );
    String::from_utf8(output.stdout).unwrap()
}

/// A later release may add options, but may not change or drop what was there.
fn keeps(now: &Value, then: &Value) -> bool {
    match then {
        Value::Object(entries) => {
            entries.iter().all(|(key, value)| key == "revision" || keeps(&now[key], value))
        }
        _ => now == then,
    }
}

#[test]
fn every_frozen_link_opens_whole_and_gives_its_run_unless_the_model_was_corrected() {
    let frozen = frozen();
    assert_eq!(frozen.iter().filter(|it| it["show"]["revision"].is_null()).count(), 74);
    for entry in frozen {
        let name = &entry["name"];
        let shown: Value = hustings(&["show"], &entry).parse().unwrap();
        assert!(keeps(&shown, &entry["show"]), "{name} was {}, and is {shown}", entry["show"]);

        let [saved, again] = [entry["link"].as_str().unwrap(), &hustings(&["link"], &entry)]
            .map(|link| Link::read(link, registry()).unwrap());
        assert_eq!((&again.scenario, again.playhead), (&saved.scenario, saved.playhead), "{name}");
        assert_eq!((&again.extras, again.correction()), (&saved.extras, None), "{name}");
        // A lesson that is not the gallery's lives in its scenario's captions.
        let has_extras = name.as_str().unwrap().starts_with("view-") && name != "view-lesson";
        assert_eq!(has_extras, !saved.extras.is_empty(), "{name}");

        let report: Value = hustings(&["run", "--json"], &entry).parse().unwrap();
        if is_current(&entry) {
            assert_eq!(report["digest"], entry["digest"], "{name} is another run");
        }
        // A corrected pool may finish its work at another time.
        if is_current(&entry) || !saved.scenario.ends_by_itself() {
            assert_eq!(report["time_ms"], entry["time_ms"], "{name} ends elsewhere");
        }
    }
}

#[test]
fn the_frozen_links_cover_every_algorithm_action_rule_and_workload() {
    let frozen: Vec<_> = frozen().into_iter().filter(is_current).collect();
    let mut missing = Vec::new();
    for algorithm in registry().iter() {
        let scenarios = frozen.iter().map(|it| &it["show"]);
        let scenarios: Vec<_> = scenarios.filter(|it| it["algorithm"] == algorithm.name).collect();
        let listed = |key| scenarios.iter().filter_map(move |it| it[key].as_array()).flatten();
        let actions = algorithm.actions().into_iter().filter(|&name| {
            !listed("actions").any(|it| it["do"] == name || it["do"].get(name).is_some())
        });
        let rules = algorithm.rules.iter().map(|rule| rule.name);
        let rules = rules.filter(|&name| !listed("broken").any(|it| it == name));
        let workloads = Workload::KINDS.iter().copied().filter(|&kind| {
            !algorithm.has_network()
                && scenarios.iter().all(|it| it["workload"].get(kind).is_none())
        });
        missing.extend(actions.chain(rules).chain(workloads).map(|name| (algorithm.name, name)));
    }
    assert!(missing.is_empty(), "add links with tests/links/freeze.js for {missing:?}");
}
