//! The surface that the page calls, run in a browser by `cargo xtask test wasm`.

use crate::{Player, algorithms, fresh_seed, set_language};
use hustings_core::text::catalogues;
use js_sys::{Error, Float64Array, JSON, Reflect};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

wasm_bindgen_test_configure!(run_in_browser);

/// A value as the page's JSON would show it, so that a `Map` or a `BigInt` cannot pass for plain data.
fn plain(value: JsValue) -> Value {
    serde_json::from_str(&String::from(JSON::stringify(&value).unwrap())).unwrap()
}

/// Hands over a catalogue as the page does.
fn speak(tag: &str) {
    let (_, strings) = catalogues().iter().find(|(known, _)| *known == tag).unwrap();
    set_language(tag, &Value::from_iter(strings.iter().copied()).to_string()).unwrap();
}

fn message<T>(refused: Result<T, JsError>) -> String {
    let error = JsValue::from(refused.err().expect("it should be refused"));
    error.dyn_into::<Error>().unwrap().message().into()
}

fn bully_at(ms: f64) -> Player {
    let mut player = Player::open(r#"{"algorithm": "bully"}"#).unwrap();
    player.seek(ms);
    player
}

#[wasm_bindgen_test]
fn digests_equal_the_native_ones() {
    speak("en");
    for line in include_str!("../../../tests/links/revision-2.jsonl").lines() {
        let run: Value = serde_json::from_str(line).unwrap();
        let mut player = Player::open(run["link"].as_str().unwrap()).unwrap();
        player.seek(run["time_ms"].as_f64().unwrap());
        assert_eq!(plain(player.report())["digest"], run["digest"], "{}", run["name"]);
    }
}

#[wasm_bindgen_test]
fn every_algorithm_opens_plays_and_shows_itself() {
    speak("en");
    // A script needs the engine that only the page supplies.
    for algorithm in
        plain(algorithms()).as_array().unwrap().iter().filter(|it| it["name"] != "script")
    {
        let mut player = Player::example(algorithm["name"].as_str().unwrap()).unwrap();
        assert_eq!(&plain(player.describe())["algorithm"], algorithm);
        while !player.explore(None) {}
        assert!(plain(player.advance(100.0, None))["time_ms"].as_f64() > Some(0.0));
        player.seek(500.0);
        let frame = player.frame().unwrap();
        assert!(Reflect::get(&frame, &"numbers".into()).unwrap().is_instance_of::<Float64Array>());
        assert_eq!(plain(frame)["events"], plain(player.report())["events"]);
        assert!(plain(player.boards(1, 10, 1, 5, false, None)).is_array());
    }
}

#[wasm_bindgen_test]
fn acting_in_the_past_starts_a_future_that_a_link_replays() {
    speak("en");
    let mut player = bully_at(2000.0);
    player.act(r#"{"crash": 4}"#).unwrap();
    player.seek(1000.0);
    player.act(r#"{"crash": "leader"}"#).unwrap();
    player.seek(3000.5);
    let report = plain(player.report());
    assert_eq!(report["leaders"], json!([4]));
    let reigns = &plain(player.timeline())["reigns"];
    assert_eq!((&reigns[0]["node"], &reigns[1]["node"]), (&json!(5), &json!(4)));

    let mut opened =
        Player::open(&player.fragment(true, r#"{"view": {"a": 1}}"#).unwrap()).unwrap();
    assert_eq!(plain(opened.linked_moment()), json!({"at_ms": 3000.5}));
    assert_eq!(opened.link_mismatch(), None);
    assert_eq!(plain(opened.linked_extras()), json!({"view": {"a": 1}}));
    opened.seek(3000.5);
    assert_eq!(plain(opened.report()), report);
}

#[wasm_bindgen_test]
fn stepping_and_causes_walk_the_events() {
    speak("en");
    let mut player = bully_at(10.0);
    player.explore(None);
    let next = plain(player.events(0, 1, true, None))[0].clone();
    let before = plain(player.playhead())["events"].clone();
    assert_eq!(plain(player.step(true, true))["time_ms"], next["at_ms"]);
    let causes = plain(player.causes(next["index"].as_u64().unwrap() as u32, 5));
    assert_eq!((&causes[0], &causes[1]["index"]), (&next, &next["cause"]));
    assert_eq!(plain(player.step(false, true))["events"], before);
}

#[wasm_bindgen_test]
fn the_inspectors_offers_can_be_acted_on() {
    speak("en");
    let target = || JSON::parse(r#"{"node": 5}"#).unwrap();
    let inspection = plain(bully_at(500.0).inspect(target()).unwrap());
    let offers = inspection["offers"].as_array().unwrap();
    assert!(offers.iter().any(|offer| offer["action"] == json!({"crash": 5})));
    for offer in offers {
        bully_at(500.0).act(&offer["action"].to_string()).unwrap();
    }
    let smaller = bully_at(0.0).edited(r#"{"nodes": 3}"#).unwrap();
    assert!(smaller.inspect(target()).unwrap().is_null());
}

#[wasm_bindgen_test]
fn a_refusal_is_an_error_in_the_current_language_and_loses_nothing() {
    speak("en");
    let mut player = bully_at(500.0);
    let before = (player.scenario(), plain(player.report()));
    assert!(message(player.act(r#"{"crash": 9}"#)).contains("no node with ID 9"));
    assert!(message(player.edited(r#"{"nodes": 129}"#)).contains("limit of 128"));
    assert_eq!((player.scenario(), plain(player.report())), before);
    speak("zh-CN");
    let chinese = message(Player::open("#v1-eJ"));
    speak("en");
    assert!(chinese.contains("链接"), "{chinese}");
    assert!(message(Player::open("#v1-eJ")).contains("cut off"));
}

#[wasm_bindgen_test]
fn fresh_seeds_vary() {
    let first = fresh_seed().unwrap();
    assert!((0..3).any(|_| fresh_seed().unwrap() != first));
}
