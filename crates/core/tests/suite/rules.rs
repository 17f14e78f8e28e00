//! The cards of rules in `web/rules` are true to the models, and a story marks each step that breaks a rule.

use hustings_core::engine::{Recorder, Stop};
use hustings_core::hunt::Hunt;
use hustings_core::protocol::{AlgorithmSpec, Effects, Protocol, Role, Rule, Status};
use hustings_core::scenario::{Algorithm, Kind, Scenario};
use hustings_core::text::{Narrator, catalogues};
use hustings_core::view::EventView;
use hustings_core::{Counterexample, NodeId, example, find_counterexample, registry};
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

const TRIALS: u32 = 6;
const MOST_EVENTS: u32 = 1500;

fn card(algorithm: &Algorithm) -> Value {
    let path = format!("../../web/rules/{}.json", algorithm.name);
    let text = std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(&path));
    serde_json::from_str(&text.unwrap_or_else(|_| panic!("{path} is missing"))).unwrap()
}

/// A script's rules are its code.
fn with_cards() -> impl Iterator<Item = Algorithm> {
    registry().iter().filter(|it| it.name != "script")
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn names(list: &Value) -> impl Iterator<Item = &str> {
    items(list).map(|name| name.as_str().unwrap())
}

/// Each line, after its section.
fn lines(card: &Value) -> impl Iterator<Item = [&Value; 2]> {
    items(&card["sections"]).flat_map(|it| items(&it["lines"]).map(move |line| [it, line]))
}

/// How a card names a key: `raft.note.Wins` is `Wins`, and `raft.timer.Heartbeat` is `timer.Heartbeat`.
fn name_on_card(key: &str) -> &str {
    let rest = key.split_once('.').map_or(key, |(_, rest)| rest);
    rest.strip_prefix("note.").map_or(rest, |note| note.split('.').next().unwrap())
}

fn english_keys() -> impl Iterator<Item = &'static str> {
    catalogues().iter().find(|(tag, _)| *tag == "en").unwrap().1.iter().map(|(key, _)| *key)
}

/// What a card's conditions and placeholders can name.
fn settings(scenario: &Scenario) -> BTreeMap<String, Value> {
    let described = scenario.describe(Narrator::english());
    let all = described.options.into_iter().chain(described.world);
    all.map(|it| (it.path.last().unwrap().clone(), it.value)).collect()
}

fn shows(part: &Value, settings: &BTreeMap<String, Value>) -> bool {
    let holds = |wanted: &Value| {
        let same =
            |a: &Value, b: &Value| a == b || a.as_f64().is_some_and(|a| Some(a) == b.as_f64());
        wanted.as_object().map(|it| it.iter().all(|(key, value)| same(&settings[key], value)))
    };
    holds(&part["when"]) != Some(false) && holds(&part["unless"]) != Some(true)
}

fn placeholders(text: &str) -> BTreeSet<&str> {
    text.split('{').skip(1).map(|rest| rest.split('}').next().unwrap()).collect()
}

#[test]
fn every_note_has_a_line_or_is_listed_as_no_rule() {
    let known: BTreeSet<_> = english_keys().map(name_on_card).collect();
    for algorithm in with_cards() {
        let (card, name) = (card(&algorithm), algorithm.name);
        let on_lines: BTreeSet<_> = lines(&card).flat_map(|[_, it]| names(&it["notes"])).collect();
        let others: BTreeSet<_> = names(&card["not_rules"]).collect();
        let prefix = format!("{}.note.", name.trim_start_matches("work-"));
        let own: BTreeSet<_> =
            english_keys().filter(|key| key.starts_with(&prefix)).map(name_on_card).collect();
        assert!(!own.is_empty(), "no key starts with {prefix}");
        let listed = &on_lines | &others;
        assert_eq!(&own - &listed, BTreeSet::new(), "{name}'s card lacks these notes");
        assert_eq!(&listed - &known, BTreeSet::new(), "{name}'s card lists unknown notes");
        assert_eq!(&on_lines & &others, BTreeSet::new(), "{name} has these as rules and as none");
    }
}

#[test]
fn every_breakable_rule_has_exactly_one_line_which_always_shows() {
    for algorithm in with_cards() {
        let card = card(&algorithm);
        let mut switches = Vec::new();
        for [section, line] in lines(&card).filter(|[_, line]| line["rule"].is_string()) {
            let conditions = [section, line].map(|it| [&it["when"], &it["unless"]]);
            assert!(conditions.as_flattened().iter().all(|it| it.is_null()), "{line}");
            switches.push(line["rule"].as_str().unwrap());
        }
        let mut rules: Vec<_> = algorithm.rules.iter().map(|rule| rule.name).collect();
        switches.sort();
        rules.sort();
        assert_eq!(switches, rules, "on {}'s card", algorithm.name);
    }
}

#[test]
fn every_text_is_in_every_language_and_names_only_real_settings() {
    for algorithm in with_cards() {
        let (card, settings) = (card(&algorithm), settings(&example(&algorithm)));
        for part in lines(&card).flatten().chain([&card["source"]]) {
            let english = placeholders(part["en"].as_str().unwrap());
            for (tag, _) in catalogues() {
                let text = part[tag].as_str().unwrap_or_else(|| panic!("no {tag} in {part}"));
                assert_eq!(placeholders(text), english, "{text}");
            }
            let conditions = ["when", "unless"].iter().filter_map(|it| part[it].as_object());
            for key in conditions.flat_map(|it| it.keys().map(String::as_str)).chain(english) {
                assert!(settings.contains_key(key), "{} has no {key}", algorithm.name);
            }
        }
    }
}

/// An algorithm's example under each preset, each flag and choice, and each value that its card asks about.
fn variants(algorithm: &Algorithm) -> Vec<Scenario> {
    let mut patches = vec![json!({}), json!({ "disk_ms": [0, 9] }), json!({ "nodes": 1 })];
    patches.extend(algorithm.presets().as_object().unwrap().values().cloned());
    for option in &algorithm.options {
        let values = match option.kind {
            Kind::Flag => vec![json!(true), json!(false)],
            Kind::Choice(names) => names.iter().map(|&name| name.into()).collect(),
            Kind::Time | Kind::Range | Kind::Count(0, _) => vec![json!(0), json!(40)],
            Kind::Nodes => vec![json!([2])],
            _ => Vec::new(),
        };
        patches.extend(values.into_iter().map(|it| json!({ "options": { option.key: it } })));
    }
    let base = example(algorithm);
    patches.iter().filter_map(|patch| base.patched(patch).ok()).collect()
}

/// A scenario, and a few of the hunt's trials of it.
fn with_trials(scenario: &Scenario) -> Vec<Scenario> {
    let trials =
        Hunt::new(scenario, 1).map(|mut it| Vec::from_iter((0..TRIALS).map(|n| it.scenario(n))));
    trials.into_iter().flatten().chain([scenario.clone()]).collect()
}

fn events(scenario: &Scenario) -> Vec<EventView> {
    let (mut simulation, mut recorder) = (scenario.start(), Recorder::Details(Vec::new()));
    simulation.run(Stop { events: MOST_EVENTS, ..Stop::at(scenario.end()) }, Some(&mut recorder));
    let narrator = Narrator::english().about(&simulation.run_state().schedule);
    let noted = recorder.drain().into_iter().filter(|event| !event.notes.is_empty());
    noted.map(|event| event.view(narrator)).collect()
}

/// Each note of a run has a line that shows under its settings, and only rules that are off are broken.
fn check_run(scenario: &Scenario, card: &Value) {
    let settings = settings(scenario);
    let shown = lines(card).filter(|parts| parts.iter().all(|it| shows(it, &settings)));
    let listed: BTreeSet<_> = shown
        .flat_map(|[_, line]| names(&line["notes"]))
        .chain(names(&card["not_rules"]))
        .collect();
    for event in events(scenario) {
        for key in event.notes.iter().filter(|key| key.contains(".note.")) {
            assert!(
                listed.contains(name_on_card(key)),
                "no line for {key} in {}",
                scenario.to_json()
            );
        }
        let is_off = |rule: &String| scenario.broken.contains(&rule.as_str());
        assert!(event.breaks.iter().all(is_off), "{event:?} in {}", scenario.to_json());
    }
}

#[test]
fn with_all_rules_on_each_note_has_a_line_that_shows_and_no_step_is_marked() {
    for algorithm in with_cards() {
        let card = card(&algorithm);
        variants(&algorithm).iter().flat_map(with_trials).for_each(|it| check_run(&it, &card));
    }
}

/// A hash of all that can be observed in a run's first events.
fn digest(scenario: &Scenario, events: u32) -> String {
    let mut simulation = scenario.start();
    simulation.run(Stop { events, ..Stop::at(scenario.end()) }, None);
    simulation.run_state().digest()
}

#[test]
fn every_rules_story_runs_forwards_and_marks_where_the_rule_would_have_decided_otherwise() {
    for algorithm in with_cards() {
        let (card, sound) = (card(&algorithm), Scenario::new(&algorithm));
        for rule in algorithm.rules.iter().filter(|rule| !rule.only_saves_time) {
            let mut hunt = Hunt::new(&sound.patched(&sound.flip(rule)).unwrap(), 1).unwrap();
            let trial = hunt.search(0..200_000).unwrap_or_else(|| panic!("{} holds", rule.name));
            let found = Counterexample(hunt.finding(trial));
            let (scenario, steps) = (&found.0.scenario, found.steps(Narrator::english()));
            assert!(steps.is_sorted_by_key(|step| step.index), "{found}");
            assert_eq!(steps.last().unwrap().index, found.0.violation.event, "{found}");
            check_run(scenario, &card);

            let marked: Vec<_> = steps.iter().filter(|it| it.breaks == [rule.name]).collect();
            assert!(!marked.is_empty(), "no note says Breaks({:?}) in\n{found}", rule.name);
            let [_, line] = lines(&card).find(|[_, line]| line["rule"] == rule.name).unwrap();
            for step in &marked {
                let lights = |key: &String| names(&line["notes"]).any(|it| it == name_on_card(key));
                assert!(step.notes.iter().any(lights), "{step:?} does not light {line}");
            }

            // With the rule on, the same faults give the same run up to the first mark, and then another.
            let restored = Scenario { broken: Default::default(), ..scenario.clone() };
            let is_same = |events| digest(scenario, events) == digest(&restored, events);
            assert!(is_same(marked[0].index), "an earlier step needs a mark in\n{found}");
            assert!(!is_same(u32::MAX), "the rule changes nothing in\n{found}");

            for (tag, _) in catalogues() {
                let narrator = Narrator::for_language(tag);
                let label = format!("“{}”", algorithm.text(narrator, &["rule", rule.name]));
                let story = found.story(narrator);
                let told: Vec<_> = story.iter().filter(|line| line.starts_with('!')).collect();
                assert_eq!(told.len(), marked.len(), "{story:#?}");
                assert!(told.iter().all(|it| it.split('←').nth(1).unwrap().contains(&label)));
            }
        }
    }
}

const WAIT_YOUR_TURN: Rule = Rule::named("wait-your-turn");

/// An outsider's algorithm, with no catalogue and no card. Only the first node should lead.
struct Queue {
    id: NodeId,
    waits: bool,
}

impl Protocol for Queue {
    type Message = ();
    type Timer = ();

    fn on_start(&mut self, ctx: &mut impl Effects<Self>) {
        if self.id != NodeId(1) && !self.waits {
            ctx.note(WAIT_YOUR_TURN.broken_by(format_args!("It jumps the queue.")));
        }
    }

    fn on_message(&mut self, _: &mut impl Effects<Self>, _: NodeId, (): ()) {}

    fn on_timer(&mut self, _: &mut impl Effects<Self>, (): ()) {}

    fn status(&self) -> Status {
        let role = if self.id == NodeId(1) || !self.waits { Role::Leader } else { Role::Follower };
        Status { role, leader: None, term: 1 }
    }
}

#[test]
fn an_outsiders_note_can_mark_its_step() {
    let spec = AlgorithmSpec { rules: vec![WAIT_YOUR_TURN], ..AlgorithmSpec::named("queue") };
    let algorithm = Algorithm::new(spec, |setup| {
        let waits = setup.keeps(&WAIT_YOUR_TURN);
        move |id| Queue { id, waits }
    });
    let text = r#"{ "algorithm": "queue", "nodes": 2, "broken": ["wait-your-turn"] }"#;
    let found = find_counterexample(&algorithm.registry().parse(text).unwrap(), 10).unwrap();
    let story = found.expect("both nodes lead").story(Narrator::english());
    let marked: Vec<_> = story.iter().filter(|line| line.starts_with('!')).collect();
    let ending = "← “wait-your-turn” would have decided otherwise.";
    assert!(
        matches!(marked[..], [it] if it.contains("jumps") && it.ends_with(ending)),
        "{story:#?}"
    );
}
