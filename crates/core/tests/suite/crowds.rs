//! What several nodes do alike is said once, and the sentence under the stage suits the picture.

use crate::support::{at, scenario};
use hustings_core::engine::Weight;
use hustings_core::playback::Playback;
use hustings_core::text::{Narrator, Said, catalogues};
use hustings_core::time::from_ms;
use hustings_core::view::EventView;
use hustings_core::{example, frames, registry};
use serde_json::{Value, json};
use std::collections::BTreeSet;

fn played(json: &Value, ms: f64) -> Playback {
    let mut playback = Playback::new(scenario(json));
    playback.explore(u32::MAX);
    playback.seek(from_ms(ms));
    playback
}

fn caption(json: &Value, ms: f64, language: &str) -> String {
    let mut playback = played(json, ms);
    let place = playback.place();
    frames::frame(&mut playback, place, Narrator::for_language(language)).caption.unwrap().text
}

fn listed(playback: &mut Playback, coming: usize) -> Vec<EventView> {
    let (events, english) = (playback.events(), Narrator::english());
    frames::events_around(playback, events, usize::MAX, coming, Weight::Plain, english)
}

#[test]
fn votes_that_arrive_apart_are_said_once_and_only_once_cast() {
    let raft = json!({"algorithm": "raft"});
    assert_eq!(
        caption(&raft, 170.0, "en"),
        "S1, S2 and S4 vote for S5: they have not yet voted in term 1, and S5's log is up to date. \
        They move up to S5's newer term 1."
    );
    assert!(caption(&raft, 170.0, "zh-CN").starts_with("S1、S2 和 S4 都投票给 S5："));
    let texts: Vec<_> =
        listed(&mut played(&raft, 170.0), 1).into_iter().map(|it| it.text).collect();
    let openings = ["S5 stands", "S1, S2 and S4 vote", "S5 gets S1's vote"];
    assert_eq!(texts.len(), openings.len(), "{texts:#?}");
    assert!(texts.iter().zip(openings).all(|(text, it)| text.starts_with(it)), "{texts:#?}");
}

#[test]
fn a_crowd_is_named_once_in_a_row() {
    let mut playback = played(&json!({"algorithm": "raft"}), 170.0);
    let votes = listed(&mut playback, 0).pop().unwrap();
    assert!(votes.text.ends_with("up to date. They move up to S5's newer term 1."), "{votes:?}");
    let indexes = [vec![votes.index], votes.others].concat();
    let chinese = frames::tell_crowds(&mut playback, &indexes, Narrator::for_language("zh-CN"));
    assert!(chinese[0].text.ends_with("。它们都进入 S5 所在的新任期 1。"), "{chinese:?}");
}

#[test]
fn nodes_with_different_reasons_are_no_crowd() {
    let json = json!({
        "algorithm": "raft", "network": {"latency_ms": 10}, "actions": [at(0, json!({"timeout": 1}))],
        "initial": {"1": {"term": 1}, "2": {"log": [1]}, "3": {"term": 1}, "4": {"log": [1]}},
    });
    let events = listed(&mut played(&json, 10.0), 0);
    let last: Vec<_> = events.iter().rev().take(2).map(|it| it.text.as_str()).collect();
    assert!(last[0].starts_with("S3 and S5 vote for S1"), "{last:#?}");
    assert!(last[1].starts_with("S2 and S4 refuse to vote for S1"), "{last:#?}");
}

fn crashing(algorithm: &str) -> Value {
    let actions =
        [at(600, json!({"crash": "leader"})), at(1500, json!({"restart": "former-leader"}))];
    json!({"algorithm": algorithm, "until_ms": 2000, "actions": actions})
}

#[test]
fn a_list_holds_each_event_once_and_after_its_cause() {
    for algorithm in registry().iter().filter(|it| it.has_network()) {
        let mut playback = played(&crashing(algorithm.name), 2000.0);
        let rows = listed(&mut playback, 0);
        let order: Vec<u32> =
            rows.iter().flat_map(|it| [&[it.index], &it.others[..]].concat()).collect();
        let mut singly = frames::tell(&mut playback, &order, Narrator::english());
        for (place, event) in singly.iter().enumerate() {
            let is_overtaken = |later: &EventView| {
                Some(later.index) == event.cause
                    || later.node == event.node && later.index < event.index
            };
            assert!(!singly[place + 1..].iter().any(is_overtaken), "{event:?}");
        }
        let all: Vec<u32> = (0..playback.events()).collect();
        let mut expected = frames::tell(&mut playback, &all, Narrator::english());
        expected.retain(|it| it.weight > Weight::Routine);
        singly.sort_by_key(|it| it.index);
        assert_eq!(singly, expected);
    }
}

#[test]
fn every_language_gathers_the_same_crowds() {
    for algorithm in registry().iter().filter(|it| it.has_network()) {
        let mut playback = played(&crashing(algorithm.name), 2000.0);
        let all: Vec<u32> = (0..playback.events()).collect();
        let crowds = catalogues().iter().map(|(tag, _)| {
            let rows = frames::tell_crowds(&mut playback, &all, Narrator::for_language(tag));
            rows.into_iter().map(|it| (it.index, it.others)).collect::<Vec<_>>()
        });
        assert_eq!(crowds.collect::<BTreeSet<_>>().len(), 1, "{}", algorithm.name);
    }
    let (_, english) = catalogues()[0];
    for (tag, _) in catalogues() {
        let mut keys: Vec<_> = english.iter().collect();
        keys.retain(|(key, template)| {
            let other = Narrator::for_language(tag).lookup(key).unwrap();
            template.contains("{node|") != other.contains("{node|")
        });
        assert!(keys.is_empty(), "in {tag}, give {{node}} forms in just the same: {keys:#?}");
    }
}

#[test]
fn once_a_decision_is_long_past_the_caption_says_how_the_cluster_stands() {
    let mut raft = json!({"algorithm": "raft"});
    assert!(caption(&raft, 190.0, "en").starts_with("S5 wins term 1"));
    assert_eq!(
        caption(&raft, 600.0, "en"),
        "S5 leads, and S1, S2, S3 and S4 follow it. S5 sends heartbeats to show that it is alive."
    );
    raft["actions"] = json!([at(300, json!({"crash": 1})), at(300, json!({"pause": 2}))]);
    assert!(
        caption(&raft, 600.0, "en")
            .starts_with("S5 leads, and S3 and S4 follow it. S2 is paused. S1 is down.")
    );
    raft["actions"] = json!([at(300, json!({"crash": 5}))]);
    assert_eq!(caption(&raft, 400.0, "en"), "S5 crashes.");
}

#[test]
fn the_sentence_under_the_stage_fits_a_phone() {
    let mut long = BTreeSet::new();
    for algorithm in registry().iter() {
        let run = if algorithm.has_network() {
            scenario(&crashing(algorithm.name))
        } else {
            example(&algorithm)
        };
        let mut playback = Playback::new(run);
        for _ in 0..300 {
            playback.step_forward(Weight::Plain);
            for (tag, _) in catalogues() {
                let place = playback.place();
                let caption =
                    frames::frame(&mut playback, place, Narrator::for_language(tag)).caption;
                let said =
                    Said { text: caption.map(|it| it.text).unwrap_or_default(), ..Said::default() };
                long.extend((said.width() > 140).then_some(said.text));
            }
        }
    }
    assert!(long.is_empty(), "{long:#?}");
}
