//! Holds every lesson under `web/lessons` to the engine. `LESSON=text` checks only the files so named.

use crate::support;
use hustings_core::engine::Recorder;
use hustings_core::exercise::difference;
use hustings_core::scenario::Scenario;
use hustings_core::text::{Narrator, Said, catalogues};
use serde_json::{Value, json};

/// The widest that a caption may be, in Latin letters, and still leave a phone room for the picture.
const LONGEST_CAPTION: usize = 160;

fn check_languages(words: &Value, what: &str, faults: &mut Vec<String>) {
    for (tag, _) in catalogues() {
        if words[tag].as_str().is_none_or(str::is_empty) {
            faults.push(format!("{what} has no text in {tag}"));
        }
    }
}

/// Besides a report's fields, an expectation may have `said`: pieces of the English narration since the last
/// caption at an earlier time.
fn check_run(scenario: &Scenario, faults: &mut Vec<String>) {
    let (mut simulation, mut recorder) = (scenario.start(), Recorder::Details(Vec::new()));
    let (mut narration, written) = (String::new(), scenario.to_json());
    for (place, caption) in scenario.captions.iter().enumerate() {
        let name = format!("caption {}", place + 1);
        let texts = &written["captions"][place];
        check_languages(&texts["text"], &name, faults);
        for choice in
            texts["choices"].as_array().into_iter().flatten().filter(|choice| choice.is_object())
        {
            check_languages(choice, &name, faults);
        }
        for (tag, _) in catalogues() {
            let text = caption.text.say(Narrator::for_language(tag));
            if (Said { text, ..Said::default() }).width() > LONGEST_CAPTION {
                faults.push(format!("{name} is wider than {LONGEST_CAPTION} letters in {tag}"));
            }
        }
        if caption.at.time > simulation.run_state().now {
            narration.clear();
        }
        simulation.run(scenario.stop_at(caption.at), Some(&mut recorder));
        let narrator = Narrator::english().about(&simulation.run_state().schedule);
        narration.extend(recorder.drain().iter().map(|event| event.tell(narrator) + "\n"));
        let Some(mut expect) = caption.expect.clone() else {
            // Only an opening and a question state no outcome.
            if place > 0 && caption.answer.is_none() {
                faults.push(format!("{name} has no expectation"));
            }
            continue;
        };
        assert_ne!(expect, json!({}), "{name} expects nothing");
        let said = expect.as_object_mut().unwrap().shift_remove("said").unwrap_or(json!([]));
        for piece in said
            .as_array()
            .unwrap()
            .iter()
            .filter(|piece| !narration.contains(piece.as_str().unwrap()))
        {
            faults.push(format!("{name}: nobody said {piece}"));
        }
        faults.extend(difference(&expect, &simulation.report(Narrator::english()), &name));
    }
    match scenario.captions.last() {
        Some(last)
            if last.answer.is_none() && last.expect.is_some() && last.at.time <= scenario.end() => {
        }
        _ => faults.push("it must end, within its run, on a caption with an expectation".into()),
    }
}

#[test]
fn every_caption_is_true_of_its_run_and_is_in_every_language() {
    let files = support::lesson_files();
    assert!(!files.is_empty());
    let mut all = Vec::new();
    for file in files {
        let lesson: Value = serde_json::from_str(&std::fs::read_to_string(&file).unwrap()).unwrap();
        let mut faults = Vec::new();
        check_languages(&lesson["title"], "the title", &mut faults);
        check_languages(&lesson["summary"], "the summary", &mut faults);
        let scenario = support::scenario(&lesson["scenario"]);
        check_run(&scenario, &mut faults);
        if let Some(other) = lesson.get("switch") {
            check_languages(&other["from"], "the switch", &mut faults);
            check_languages(&other["to"], "the switch", &mut faults);
            assert!(
                other["patch"]["captions"].is_array(),
                "{}: the other side needs captions",
                file.display()
            );
            let mut other_faults = Vec::new();
            check_run(&scenario.patched(&other["patch"]).unwrap(), &mut other_faults);
            faults.extend(other_faults.iter().map(|fault| format!("after the switch, {fault}")));
        }
        all.extend(
            faults.iter().map(|fault| format!("{}: {fault}", file.file_name().unwrap().display())),
        );
    }
    assert!(all.is_empty(), "{}", all.join("\n"));
}

#[test]
fn an_untrue_expectation_is_noticed() {
    let report = json!({"leaders": [2], "nodes": [{"term": 3}, {"term": 4}]});
    assert_eq!(
        difference(&json!({"nodes": {"2": {"term": {"min": 4}}}, "leaders": [2]}), &report, ""),
        None
    );
    for untrue in [
        json!({"leaders": []}),
        json!({"nodes": {"1": {"term": {"min": 4}}}}),
        json!({"commit": 1}),
    ] {
        assert!(difference(&untrue, &report, "").is_some(), "{untrue}");
    }
}
