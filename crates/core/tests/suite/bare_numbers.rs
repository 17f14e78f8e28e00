//! No sentence, in any language, has a bare number for a node: every number stands beside its noun.
//! It covers each algorithm of the registry and each lesson on disk, so new ones need no entry here.

use crate::support;
use hustings_core::engine::{Recorder, Stop};
use hustings_core::hunt::Hunt;
use hustings_core::scenario::Scenario;
use hustings_core::text::{Arg, Narrator, Phrase, catalogues};
use hustings_core::view::Target;
use hustings_core::{example, registry};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

/// Nouns that say what the number after them is. No word for a node may join them.
const NAMING: &str = "term terms entry entries index slot slots ballot round epoch zxid token task \
    attempt id figure report version threshold value value: result numbers set java elasticsearch latency \
    loss duplication line 任期 条目 索引 槽位 提案 令牌 任务 第 图 报告 版本 值 值： 结果 整数 率";
/// Nouns and units that say what the number before them counts.
const COUNTED: &str = "ms s seconds times node nodes voter voters acceptor acceptors others vote votes \
    entry entries copies promises acceptances acks report reports such attempts accepted waiting hole \
    holes proposal proposals task tasks steal steals spare spares old new splits numbers messages notifications elections alive \
    victory hops announcements more needed 毫秒 秒 个 条 票 份 次 项 跳 倍 年 月";
/// What may stand between two numbers that share the second one's noun.
const BETWEEN: [&str; 5] = ["of the", "of", "to", "到", "个投票者中的"];

/// A text without what stands in quotation marks, and without calls such as sum(1–8).
fn prose(text: &str) -> String {
    let (mut kept, mut closing) = (String::new(), None);
    for character in text.chars() {
        match (character, closing) {
            (_, Some(end)) => closing = (character != end).then_some(end),
            ('“', None) => closing = Some('”'),
            ('(', None) if kept.ends_with(|it: char| it.is_ascii_alphabetic()) => {
                closing = Some(')')
            }
            _ => kept.push(character),
        }
    }
    kept.to_lowercase()
}

fn ends_in_noun(before: &str) -> bool {
    let before = before.trim_end();
    let is_whole = |noun: &str, rest: &str| !noun.is_ascii() || !rest.ends_with(is_letter);
    NAMING.split(' ').any(|noun| before.strip_suffix(noun).is_some_and(|it| is_whole(noun, it)))
}

fn starts_with_noun(after: &str) -> bool {
    let after = after.trim_start();
    let is_whole = |noun: &str, rest: &str| !noun.is_ascii() || !rest.starts_with(is_letter);
    let shares_noun = |word: &&str| {
        let next = after.strip_prefix(word).map_or("", str::trim_start);
        let rest = next.trim_start_matches(|it: char| it.is_ascii_digit());
        rest.len() < next.len() && starts_with_noun(rest)
    };
    COUNTED.split(' ').any(|noun| after.strip_prefix(noun).is_some_and(|it| is_whole(noun, it)))
        || BETWEEN.iter().any(shares_noun)
}

fn is_letter(character: char) -> bool {
    character.is_ascii_alphabetic()
}

/// The numbers in a text that have no noun, and are no part of a name or a sum.
fn bare_numbers(text: &str) -> Vec<String> {
    let (text, mut found, mut end) = (prose(text), Vec::new(), 0);
    while let Some(start) = text[end..].find(|it: char| it.is_ascii_digit()).map(|it| end + it) {
        let rest =
            text[start..].trim_start_matches(|it: char| it.is_ascii_digit() || ".:–".contains(it));
        let number = text[start..text.len() - rest.len()].trim_end_matches(['.', ':']);
        end = start + number.len();
        let (before, after) = (&text[..start], &text[end..]);
        let signs = ['+', '=', '−', '/'];
        let is_in_sum = before.trim_end().ends_with(signs) || after.trim_start().starts_with(signs);
        let is_in_name = before.ends_with(is_letter) || after.starts_with(is_letter);
        let is_year = number.len() == 4 && number.starts_with("20");
        if !(is_in_sum || is_in_name || is_year || ends_in_noun(before) || starts_with_noun(after))
        {
            found.push(number.to_owned());
        }
    }
    found
}

/// Each algorithm as it first shows, and under the hunt's faults with each of its rules off in turn.
fn runs() -> Vec<Scenario> {
    let mut runs = Vec::new();
    for algorithm in registry().iter() {
        let sound = example(&algorithm);
        let broken = algorithm.rules.iter().map(|it| sound.patched(&sound.flip(it)).unwrap());
        let presets = algorithm.presets();
        let presets = presets.as_object().unwrap().values().map(|it| sound.patched(it).unwrap());
        for scenario in broken.chain(presets).chain([sound.clone()]) {
            if let Ok(mut hunt) = Hunt::new(&scenario, 1) {
                runs.extend((0..TRIALS).map(|trial| hunt.scenario(trial)));
            }
            runs.push(scenario);
        }
    }
    runs.extend(lessons().iter().flat_map(|lesson| {
        let first = support::scenario(&lesson["scenario"]);
        let other = lesson.get("switch").map(|it| first.patched(&it["patch"]).unwrap());
        other.into_iter().chain([first])
    }));
    runs
}

const TRIALS: u32 = 24;
const EVENTS_A_RUN: u32 = 1500;

fn lessons() -> Vec<Value> {
    let read = |file| serde_json::from_str(&std::fs::read_to_string(file).unwrap()).unwrap();
    support::lesson_files().iter().map(read).collect()
}

/// How templates' arguments have been filled.
#[derive(Default)]
struct Arguments {
    /// The names under which some template was given a node.
    of_nodes: BTreeSet<&'static str>,
    /// The templates that were given a number or a text, and under which name.
    of_numbers: BTreeSet<(&'static str, &'static str)>,
}

impl Arguments {
    fn note(&mut self, phrase: &Phrase) {
        let template = Narrator::english().lookup(phrase.key()).unwrap_or_default();
        let placeholders = template.split('{').skip(1).filter_map(|it| it.split(['}', '|']).next());
        for name in placeholders {
            match phrase.arg(name) {
                Some(Arg::Node(_) | Arg::Nodes(_)) => _ = self.of_nodes.insert(name),
                Some(Arg::Number(_)) => _ = self.of_numbers.insert((phrase.key(), name)),
                Some(Arg::Phrase(inner)) => self.note(inner),
                _ => {}
            }
        }
    }

    /// Numbers with no noun before them, given under a name that elsewhere means a node. This catches
    /// what reads like a count, as "2 votes for S5" does.
    fn faults(&self) -> impl Iterator<Item = String> {
        let is_bare = |&&(key, name): &&(&str, &str)| {
            let template = prose(Narrator::english().lookup(key).unwrap());
            let mut places = template.match_indices(&format!("{{{name}}}")).collect::<Vec<_>>();
            places.retain(|&(start, _)| !ends_in_noun(&template[..start]));
            self.of_nodes.contains(name) && !places.is_empty()
        };
        self.of_numbers
            .iter()
            .filter(is_bare)
            .map(|(key, name)| format!("{key}: {name} is a number"))
    }
}

#[test]
fn no_generated_sentence_has_a_bare_number() {
    let (mut arguments, mut faults) = (Arguments::default(), BTreeMap::new());
    let mut seen = BTreeMap::<_, u32>::new();
    for scenario in runs() {
        let (mut run, mut recorder) = (scenario.start(), Recorder::Details(Vec::new()));
        run.run(Stop { events: EVENTS_A_RUN, ..Stop::at(scenario.end()) }, Some(&mut recorder));
        let narrators = catalogues().iter().map(|(tag, _)| Narrator::for_language(tag));
        let narrators: Vec<_> = narrators.map(|it| it.about(&run.run_state().schedule)).collect();
        let mut check = |key: &'static str, text: String| {
            if !bare_numbers(&text).is_empty() {
                faults.insert((key, text.is_ascii()), text);
            }
        };
        let events = recorder.drain();
        let labels =
            events.iter().filter(|it| it.transit().is_some()).flat_map(|it| it.label.clone());
        let sentences = events.iter().flat_map(|event| event.sentences());
        for phrase in sentences.chain(labels).chain(run.summary()) {
            // A few of each template in each run are enough, and keep the test quick.
            let count = seen.entry(phrase.key()).or_default();
            *count += 1;
            if *count <= 3 {
                arguments.note(&phrase);
                narrators.iter().for_each(|it| check(phrase.key(), it.say(&phrase)));
            }
        }
        seen.values_mut().for_each(|count| *count = 0);
        for &narrator in &narrators {
            for target in scenario.nodes().iter().map(Target::Node).chain([Target::All]) {
                let inspection = run.inspect(target, narrator).unwrap();
                check("inspection", inspection.title);
                inspection.offers.into_iter().for_each(|it| check("offer", it.label));
            }
        }
    }
    let faults = faults.iter().map(|((key, _), text)| format!("{key}: {text}"));
    let faults: Vec<_> = faults.chain(arguments.faults()).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));

    let notes = catalogues()[0].1.iter().filter(|(key, _)| key.contains(".note."));
    let (met, missed): (Vec<_>, Vec<_>) =
        notes.map(|it| it.0).partition(|it| seen.contains_key(it));
    assert!(met.len() > 6 * missed.len(), "too few sentences were said. Not these: {missed:?}");
}

/// The words of a lesson in every language. Its titles are the names of real things.
fn words(value: &Value, found: &mut Vec<String>) {
    match value {
        Value::String(text) => found.push(text.clone()),
        Value::Array(items) => items.iter().for_each(|it| words(it, found)),
        Value::Object(entries) => entries.values().for_each(|it| words(it, found)),
        _ => {}
    }
}

#[test]
fn no_lesson_has_a_bare_number() {
    let mut texts = Vec::new();
    for lesson in lessons() {
        let switch = &lesson["switch"];
        let captions = [&lesson["scenario"]["captions"], &switch["patch"]["captions"]];
        let captions = captions.into_iter().filter_map(Value::as_array).flatten();
        let parts = captions.flat_map(|it| [&it["text"], &it["choices"]]);
        for part in
            parts.chain([&lesson["title"], &lesson["summary"], &switch["from"], &switch["to"]])
        {
            words(part, &mut texts);
        }
    }
    texts.retain(|text| !bare_numbers(text).is_empty());
    let faults: Vec<_> = texts.iter().map(|it| format!("{:?} in {it}", bare_numbers(it))).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// This also reaches the templates that no run above has said.
#[test]
fn no_template_numbers_a_node() {
    for (key, template) in catalogues().iter().flat_map(|(_, strings)| strings.iter()) {
        for word in ["node", "server", "worker", "节点", "服务器", "线程"] {
            let template = template.to_lowercase();
            let numbered = template.match_indices(&format!("{word} {{")).any(|(start, found)| {
                let placeholder = template[start + found.len()..].split('}').next().unwrap();
                ["node", "id", "target", "worker", "victim"].contains(&placeholder)
            });
            assert!(!numbered, "{key}: {template}");
        }
    }
}

#[test]
fn a_bare_number_is_noticed() {
    for (text, bare) in [
        ("5 refuses 2's append: at index 4, S2 has term 3.", &["5", "2"][..]),
        ("S2 votes for 5.", &["5"]),
        ("Node 3 leads, and the votes are in 4.", &["3", "4"]),
        ("S1 has 2 of the 3 that it needs.", &["2", "3"]),
        ("2 投票给 S5：任期 1 的票还在。", &["2"]),
        ("节点 4 崩溃。", &["4"]),
        ("S1 has 2 of the 3 votes for “set 5” in term 4, after 0.5 ms.", &[]),
    ] {
        assert_eq!(bare_numbers(text), bare, "{text}");
    }
    let mut arguments = Arguments::default();
    let votes = |node: Arg| Phrase::new("raft.note.Grants").with("node", node);
    arguments.note(&votes(hustings_core::NodeId(2).into()));
    assert_eq!(arguments.faults().count(), 0);
    arguments.note(&votes(2_u8.into()));
    assert_eq!(arguments.faults().count(), 1);
}
