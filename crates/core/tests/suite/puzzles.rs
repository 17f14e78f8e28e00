//! Holds every puzzle under `web/lessons/puzzles` to the real marker. Their answers are in
//! `tests/puzzles/answers.json`, which is no part of the site.

use crate::support;
use hustings_core::exercise::Marker;
use hustings_core::text::{Narrator, catalogues};
use serde_json::{Value, json};
use std::path::Path;

const DIFFICULTIES: [&str; 3] = ["easy", "medium", "hard"];
/// How many more actions than the known answer's a budget may allow.
const MOST_SLACK: usize = 3;

fn read(file: &Path) -> Value {
    serde_json::from_str(&std::fs::read_to_string(file).unwrap()).unwrap()
}

/// Each puzzle's name and file, in order.
fn puzzles() -> Vec<(String, Value)> {
    let name = |file: &Path| file.file_stem().unwrap().to_str().unwrap()[3..].to_owned();
    support::puzzle_files().iter().map(|file| (name(file), read(file))).collect()
}

#[test]
fn each_is_solved_by_its_answer_and_not_by_idleness_or_the_obvious_mistake() {
    let answers =
        read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/puzzles/answers.json"));
    let (puzzles, mut faults) = (puzzles(), Vec::new());
    assert_eq!(puzzles.len(), answers.as_object().unwrap().len());
    for (name, puzzle) in &puzzles {
        let marker = Marker::new(&support::scenario(&puzzle["scenario"])).unwrap();
        let mark = |actions: &Value| {
            marker.mark(&json!({ "actions": actions }).to_string(), Narrator::english())
        };
        let (right, wrong) = (&answers[name]["right"], &answers[name]["wrong"]);
        let budget = puzzle["scenario"]["exercise"]["most_actions"].as_u64().unwrap() as usize;
        let solution = mark(right);
        if !solution.solved || budget > solution.actions + MOST_SLACK {
            faults.push(format!(
                "{name}: {} of {budget} actions. {}",
                solution.actions, solution.why
            ));
        }
        let unfinished = right.as_array().unwrap().split_last().unwrap().1.into();
        for failure in [&json!([]), wrong, &unfinished].map(mark) {
            println!("{name}: {}", failure.why);
            // It must fail on the goal, and not on the budget.
            if failure.solved || failure.replay.is_none() || failure.actions > budget {
                faults.push(format!(
                    "{name}: a failure of {} actions. {}",
                    failure.actions, failure.why
                ));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn each_is_in_every_language_starts_from_a_sound_state_and_is_no_easier_than_the_last() {
    let mut last = 0;
    for (name, puzzle) in puzzles() {
        let exercise = &puzzle["scenario"]["exercise"];
        for words in [&puzzle["title"], &puzzle["summary"], &exercise["task"], &exercise["hint"]] {
            for (tag, _) in catalogues() {
                assert!(words[tag].as_str().is_some_and(|it| !it.is_empty()), "{name} in {tag}");
            }
        }
        let remark = support::scenario(&puzzle["scenario"]).remark_on_start(Narrator::english());
        assert_eq!(remark, None, "{name}");
        let difficulty = DIFFICULTIES.iter().position(|it| puzzle["difficulty"] == *it).unwrap();
        assert!(difficulty >= std::mem::replace(&mut last, difficulty), "{name}");
    }
}

#[test]
#[ignore]
fn temp_shortest() {
    use hustings_core::playback::Playback;
    let only = std::env::var("PUZZLE").unwrap_or_default();
    let cap: usize = std::env::var("CAP").map_or(20000, |it| it.parse().unwrap());
    for (name, puzzle) in puzzles() {
        if !name.contains(&only) {
            continue;
        }
        let base = support::scenario(&puzzle["scenario"]);
        if !base.manual {
            continue;
        }
        let marker = Marker::new(&base).unwrap();
        let allow = base.allowed_actions();
        let goal = &puzzle["scenario"]["exercise"]["goal"];
        let budget = puzzle["scenario"]["exercise"]["most_actions"].as_u64().unwrap() as usize;
        let _ = Playback::new(base.clone());
        let mut seen = std::collections::HashSet::new();
        let mut layer: Vec<Vec<Value>> = vec![vec![]];
        let mut shown = 0;
        'all: for depth in 0..=budget {
            let mut next = vec![];
            for path in &layer {
                let acts: Vec<Value> = path
                    .iter()
                    .enumerate()
                    .map(|(i, a)| json!({"at_ms": i + 1, "do": a}))
                    .collect();
                let mut all = puzzle["scenario"]["actions"].as_array().cloned().unwrap_or_default();
                all.extend(acts);
                let run = marker.set_up().patched(&json!({"actions": all})).unwrap();
                let mut sim = run.start();
                sim.run(hustings_core::engine::Stop::at(run.end()), None);
                let report = sim.report(Narrator::english());
                let waiting = sim.waiting(None, Narrator::english());
                let mut ms: Vec<String> = waiting
                    .messages
                    .iter()
                    .map(|m| format!("{:?}{:?}{}", m.from, m.to, m.label))
                    .collect();
                ms.sort();
                let ts: Vec<String> =
                    waiting.timers.iter().map(|t| format!("{:?}{}", t.node, t.name)).collect();
                if !seen.insert(format!(
                    "{}{ms:?}{ts:?}{}{}",
                    report["nodes"],
                    report["messages"],
                    report["violations"].as_array().unwrap().len()
                )) {
                    continue;
                }
                if hustings_core::exercise::difference(goal, &report, "").is_none() {
                    println!(
                        "{name} {depth}/{budget}: {}\n   {}",
                        Value::from(path.clone())
                            .to_string()
                            .replace(['"', '{', '}'], "")
                            .replace("deliver:from:", "")
                            .replace(",to:", ">")
                            .replace(",place:1", ""),
                        report["nodes"].to_string().replace('"', "")
                    );
                    shown += 1;
                    if shown >= 3 {
                        break 'all;
                    }
                    continue;
                }
                if seen.len() > cap {
                    println!("{name}: none below {depth}");
                    break 'all;
                }
                let mut moves = vec![];
                for m in &waiting.messages {
                    if !m.is_behind {
                        moves.push(
                            json!({"deliver": {"from": m.from, "to": m.to, "place": m.place}}),
                        );
                    }
                }
                if allow.contains(&"expire") {
                    for t in &waiting.timers {
                        moves.push(json!({"expire": {"node": t.node, "timer": t.name}}));
                    }
                }
                for n in 1..=base.size {
                    for verb in ["crash", "restart"] {
                        if allow.contains(&verb) {
                            moves.push(json!({verb: n}));
                        }
                    }
                    if allow.contains(&"write") {
                        moves.push(json!({"write": {"node": n, "value": "x"}}));
                    }
                }
                for m in moves {
                    let mut p = path.clone();
                    p.push(m);
                    next.push(p);
                }
            }
            layer = next;
        }
    }
}
