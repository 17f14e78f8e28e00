//! Holds the revision guide in `web/guide` to the engine. `UPDATE_GENERATED=1` rewrites its numbers and links.

use crate::support;
use hustings_core::engine::{Recorder, Stop};
use hustings_core::exercise::difference;
use hustings_core::lab::{Experiment, Runner, Seeds, Tally};
use hustings_core::scenario::{Scenario, json::layout};
use hustings_core::text::{Narrator, catalogues};
use hustings_core::time::from_ms;
use hustings_core::{Link, registry};
use serde_json::{Map, Value, json};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

fn web(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../web").join(path)
}

fn read(path: &Path) -> Value {
    serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap()
}

fn source(name: &str) -> Value {
    read(&web(&format!("guide/{name}.json")))
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn questions() -> Vec<Value> {
    items(&source("questions")).flat_map(|topic| items(&topic["questions"])).cloned().collect()
}

/// The run that an answer opens: one side of a lesson, or a scenario of its own.
fn run_of(shows: &Value) -> Scenario {
    let Some(id) = shows["lesson"].as_str() else { return support::scenario(&shows["scenario"]) };
    let (group, name) = id.split_once('/').unwrap();
    let mut files = std::fs::read_dir(web("lessons").join(group)).unwrap().map(|it| it.unwrap());
    let is_it = |file: &str| file.split_once('-').is_some_and(|it| it.1 == format!("{name}.json"));
    let file = files.find(|it| is_it(&it.file_name().to_string_lossy()));
    let lesson = read(&file.unwrap_or_else(|| panic!("there is no lesson {id}")).path());
    let first = support::scenario(&lesson["scenario"]);
    if shows["side"] == 2 { first.patched(&lesson["switch"]["patch"]).unwrap() } else { first }
}

/// An experiment's number, and its link in each language.
fn measure(entry: &Value) -> Value {
    let mut scenario = support::scenario(&entry["scenario"]);
    if let Some(preset) = entry["preset"].as_str() {
        scenario = scenario.patched(&scenario.algorithm.presets()[preset]).unwrap();
    }
    let titled = |tag: &str| {
        json!({
            "title": entry["title"][tag], "scenario": scenario.to_json(),
            "figure": entry["figure"], "statistic": entry["statistic"], "trials": entry["trials"],
        })
    };
    let experiment = Experiment::read(&titled("en"), registry(), Narrator::english()).unwrap();
    let (mut tally, seeds) = (Tally::default(), Seeds::From(scenario.seed));
    Runner::new(&experiment.cells[0].scenario, seeds).run(0..experiment.trials, &mut tally);
    let results = &experiment.report(&[(tally, seeds)])[entry["figure"].as_str().unwrap()];
    assert_eq!(results["count"], entry["trials"], "some trials measure nothing in {entry}");
    let links = catalogues().iter().map(|&(tag, _)| {
        let mut link = Link::to(scenario.clone());
        link.extras.insert("experiment".to_owned(), titled(tag));
        (tag.to_owned(), fragment(&link))
    });
    let value = &results[entry["statistic"].as_str().unwrap()];
    json!({ "figure": entry["figure"], "value": value, "links": Map::from_iter(links) })
}

fn fragment(link: &Link) -> Value {
    format!("#{}", link.fragment().unwrap().trim_start_matches('#')).into()
}

#[test]
fn the_numbers_and_links_are_fresh() {
    let experiments = source("experiments");
    let figures =
        experiments.as_object().unwrap().iter().map(|(name, it)| (name.clone(), measure(it)));
    let runs = questions().into_iter().filter(|it| it["shows"]["lesson"].is_null()).map(|it| {
        let playhead = Some(from_ms(it["shows"]["at_ms"].as_f64().unwrap()).into());
        let link = Link { playhead, ..Link::to(run_of(&it["shows"])) };
        (it["id"].as_str().unwrap().to_owned(), fragment(&link))
    });
    let fresh = json!({ "figures": Map::from_iter(figures), "runs": Map::from_iter(runs) });
    if std::env::var_os("UPDATE_GENERATED").is_some() {
        std::fs::write(web("guide/generated.json"), layout(&fresh) + "\n").unwrap();
    }
    assert!(source("generated") == fresh, "web/guide/generated.json is stale: see this file's top");
}

/// At `at_ms` the report must match `expect`, and each of `notes` must have been said.
fn faults_of(shows: &Value) -> Vec<String> {
    let (scenario, at) = (run_of(shows), from_ms(shows["at_ms"].as_f64().unwrap()));
    let caption = scenario.captions.iter().find(|it| it.at.time == at);
    let (mut simulation, mut recorder) = (scenario.start(), Recorder::Details(Vec::new()));
    simulation.run(scenario.stop_at(caption.map_or(at.into(), |it| it.at)), Some(&mut recorder));
    let said: BTreeSet<_> =
        recorder.drain().iter().flat_map(|event| &event.notes).map(|note| note.key()).collect();
    let is_said = |name: &&Value| said.iter().any(|key| key.rsplit('.').next() == name.as_str());
    let unsaid = items(&shows["notes"]).filter(|name| !is_said(name));
    let mut faults: Vec<_> = unsaid.map(|name| format!("nobody said {name}")).collect();
    assert!(shows["expect"].as_object().is_some_and(|it| !it.is_empty()), "{shows} claims nothing");
    faults.extend(difference(&shows["expect"], &simulation.report(Narrator::english()), "report"));
    if let Some(expect) = shows.get("expect_at_end") {
        simulation.run(Stop::at(scenario.end()), None);
        faults.extend(difference(expect, &simulation.report(Narrator::english()), "the end"));
    }
    if shows["lesson"].is_string() && caption.is_none() {
        faults.push("the lesson has no step at that time".to_owned());
    }
    faults
}

#[test]
fn every_answer_opens_a_run_that_shows_what_it_claims() {
    let mut faults = Vec::new();
    for it in questions() {
        faults.extend(faults_of(&it["shows"]).iter().map(|fault| format!("{}: {fault}", it["id"])));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn an_untrue_claim_is_noticed() {
    let shows = json!({
        "lesson": "raft/first-election", "at_ms": 1, "notes": ["Wins"], "expect": { "leaders": [1] },
    });
    assert_eq!(faults_of(&shows).len(), 3);
}

#[test]
fn the_table_has_every_algorithm_that_elects() {
    let electing = registry()
        .iter()
        .filter(|it| it.has_network() && it.name != "script")
        .map(|it| it.name.to_owned());
    let table = source("algorithms");
    let rows = items(&table).map(|row| row["algorithm"].as_str().unwrap().to_owned());
    assert_eq!(BTreeSet::from_iter(rows), electing.collect());
}

/// Checks every text in a source, and gathers the names of the numbers that it quotes.
fn check_texts(value: &Value, quoted: &mut BTreeSet<String>) {
    let names = |text: &Value| -> BTreeSet<String> {
        let text = text.as_str().unwrap_or_else(|| panic!("{value} lacks a language"));
        text.split('{').skip(1).map(|it| it.split('}').next().unwrap().to_owned()).collect()
    };
    match value {
        Value::Object(words) if words.contains_key("en") => {
            for (tag, _) in catalogues() {
                assert_eq!(names(&value[tag]), names(&value["en"]), "{value}");
            }
            quoted.extend(names(&value["en"]));
        }
        Value::Object(fields) => fields.values().for_each(|it| check_texts(it, quoted)),
        _ => items(value).for_each(|it| check_texts(it, quoted)),
    }
}

#[test]
fn every_text_is_in_every_language_and_every_experiment_is_quoted() {
    let mut quoted = BTreeSet::new();
    for name in ["algorithms", "questions", "glossary", "experiments"] {
        check_texts(&source(name), &mut quoted);
    }
    assert_eq!(quoted, source("experiments").as_object().unwrap().keys().cloned().collect());
}
