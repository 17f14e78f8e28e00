//! What is acted on, shared or captioned is exactly the state at the playhead, even within an instant.

use crate::support::{at, each, scenario};
use hustings_core::engine::Weight;
use hustings_core::playback::{Playback, Speed};
use hustings_core::text::Narrator;
use hustings_core::time::MILLISECOND;
use hustings_core::trace::Trace;
use hustings_core::view::Target;
use hustings_core::{Link, NodeId, frames, registry};
use serde_json::{Value, json};

fn report(playback: &Playback) -> Value {
    playback.report(Narrator::english())
}

fn latest(playback: &mut Playback) -> String {
    let latest = playback.events() - 1;
    frames::tell(playback, &[latest], Narrator::english()).remove(0).text
}

fn step_until(playback: &mut Playback, is_there: impl Fn(&mut Playback) -> bool) {
    let found = (0..1000).any(|_| {
        playback.step_forward(Weight::Plain);
        is_there(playback)
    });
    assert!(found);
}

/// Raft with a fixed latency, at the event in which a node first takes a role.
fn raft_at(role: &str) -> (Playback, u64) {
    let mut playback =
        Playback::new(scenario(&json!({"algorithm": "raft", "network": {"latency_ms": 10}})));
    let holder = |playback: &Playback| {
        each(&report(playback), "role").as_array().unwrap().iter().position(|it| it == role)
    };
    step_until(&mut playback, |it| holder(it).is_some());
    let id = holder(&playback).unwrap() as u64 + 1;
    (playback, id)
}

fn actions(playback: &Playback) -> Vec<Value> {
    playback.scenario().actions.iter().map(|timed| timed.action.to_json()).collect()
}

#[test]
fn an_action_replaces_one_of_the_same_instant_that_was_stepped_back_over() {
    let (mut playback, id) = raft_at("candidate");
    let stands = playback.events() - 1;
    playback.act(&json!({"drop": {"from": id, "to": 1}})).unwrap();
    playback.seek_event(stands);
    let delay = json!({"delay": {"from": id, "to": 1, "place": 1, "by_ms": 30}});
    playback.act(&delay).unwrap();
    assert_eq!(actions(&playback), [delay]);
    assert!(!latest(&mut playback).contains("skipped"));

    let (mut playback, id) = raft_at("leader");
    playback.act(&json!({"crash": "leader"})).unwrap();
    playback.step_back(Weight::Plain);
    playback.act(&json!({"isolate": "leader"})).unwrap();
    assert_eq!(actions(&playback), [json!({"isolate": "leader"})]);
    assert_eq!(report(&playback)["leaders"], json!([id]));
}

#[test]
fn an_action_finds_the_message_that_is_shown() {
    let (mut playback, id) = raft_at("leader");
    playback.seek(playback.now() + 35 * MILLISECOND);
    for value in ["a", "b"] {
        playback.act(&json!({"write": {"node": id, "value": value}})).unwrap();
    }
    let first = json!({"from": id, "to": 1, "place": 1});
    playback.act(&json!({"drop": first})).unwrap();
    (0..2).for_each(|_| playback.step_back(Weight::Plain));
    playback.act(&json!({"duplicate": first})).unwrap();
    assert!(latest(&mut playback).contains("set a"), "{}", latest(&mut playback));
}

#[test]
fn a_link_opens_at_every_event_of_every_algorithm() {
    for algorithm in registry().iter() {
        let mut scenario = hustings_core::example(&algorithm);
        if algorithm.has_network() {
            scenario.network.latency = (10 * MILLISECOND).into();
        }
        let (mut playback, mut within) = (Playback::new(scenario), 0);
        for _ in 0..40 {
            playback.step_forward(Weight::Routine);
            let link = Link::read(&playback.link().fragment().unwrap(), registry()).unwrap();
            let mut opened = Playback::new(link.scenario.clone());
            opened.go(link.moment());
            assert_eq!(report(&opened), report(&playback));
            assert_eq!(link.mismatch(|moment| opened.digest_at(moment)), None);
            within += u32::from(link.moment().after_events.is_some());
        }
        assert!(within > 0, "{algorithm:?}");
    }
}

#[test]
fn a_worker_that_is_shown_idle_is_paused_with_no_task() {
    let mut playback = Playback::new(scenario(&json!({"algorithm": "work-stealing"})));
    step_until(&mut playback, |it| report(it)["steals"] == 1);
    let before = report(&playback);
    let workers = before["workers"].as_array().unwrap();
    let idle = workers.iter().position(|it| it["task"].is_null()).unwrap();
    playback.act(&json!({"pause": idle + 1})).unwrap();
    playback.seek(60_000 * MILLISECOND);
    assert_eq!(report(&playback)["tasks_done"], 20);
}

#[test]
fn a_step_goes_past_the_end_of_the_timeline() {
    let mut playback = Playback::new(scenario(&json!({"algorithm": "raft"})));
    playback.seek(playback.end());
    playback.act(&json!({"crash": "leader"})).unwrap();
    step_until(&mut playback, |it| report(it)["leaders"] != json!([]));
    assert!(playback.end() > playback.now());

    let mut silent = Playback::new(scenario(&json!({"algorithm": "paxos"})));
    let times = [(); 2].map(|()| {
        silent.step_forward(Weight::Plain);
        silent.now() / MILLISECOND
    });
    assert_eq!(times, [4000, 8000]);
}

#[test]
fn time_passes_in_a_pool_that_is_stuck_on_a_paused_worker() {
    let stuck = json!({"algorithm": "work-stealing", "workers": 1, "actions": [at(100, json!({"pause": 1}))]});
    let mut playback = Playback::new(scenario(&stuck));
    (0..10).for_each(|_| assert_eq!(playback.advance(100.0, Speed::Fixed(1.0)).stop, None));
    assert_eq!(playback.now(), 1000 * MILLISECOND);
    playback.act(&json!({"resume": 1})).unwrap();
    playback.explore(u32::MAX);
    assert_eq!(playback.end(), 10_900 * MILLISECOND);
}

#[test]
fn a_node_can_be_acted_on_before_it_has_started() {
    let mut playback = Playback::new(scenario(&json!({"algorithm": "zab", "nodes": 3})));
    playback.seek_event(0);
    for action in [json!({"crash": 2}), json!({"pause": 3}), json!({"timeout": 3})] {
        playback.act(&action).unwrap();
    }
    playback.seek(1000 * MILLISECOND);
    assert_eq!(report(&playback)["nodes"][1]["role"], "down");
    playback.act(&json!({"resume": 3})).unwrap();
    playback.seek(4000 * MILLISECOND);
    assert_eq!(report(&playback)["leaders"], json!([3]));
    assert!(playback.inspect(Target::Node(NodeId(2)), Narrator::english()).is_some());
}

#[test]
fn acting_keeps_an_authors_captions_with_the_states_that_they_describe() {
    let captions = json!([
        {"at_ms": 500, "text": "now"},
        {"at_ms": 600, "text": "later"},
        {"at_ms": 700, "text": "vouched for", "expect": {"leaders": [5]}},
    ]);
    let mut playback =
        Playback::new(scenario(&json!({"algorithm": "bully", "captions": captions})));
    playback.seek(500 * MILLISECOND);
    playback.act(&json!({"crash": 5})).unwrap();
    let kept: Vec<_> = playback.scenario().captions.iter().map(|it| it.at).collect();
    assert_eq!(kept.iter().map(|it| it.time / MILLISECOND).collect::<Vec<_>>(), [500, 600]);
    playback.go(kept[0]);
    assert_eq!(report(&playback)["leaders"], json!([5]));
}

#[test]
fn a_version_stands_for_one_frame_however_it_is_reached() {
    let lossy = json!({ "algorithm": "raft", "network": { "loss": 0.3 } });
    for json in [lossy, json!({ "algorithm": "work-stealing" })] {
        let mut playback = Playback::new(scenario(&json));
        let mut frames = std::collections::HashMap::new();
        let times = (0..2000).map(|step| step * MILLISECOND / 4);
        for (count, time) in times.clone().chain(times.rev()).enumerate() {
            if count == 3000 && json["algorithm"] == "raft" {
                playback.act(&json!({ "crash": 1 })).unwrap();
                playback.advance(50.0, Speed::Fixed(1.0));
            } else {
                playback.seek(time);
            }
            let place = playback.place();
            let frame = format!("{:?}", frames::frame(&mut playback, place, Narrator::english()));
            let known = frames.entry(playback.playhead().version).or_insert(frame.clone());
            assert_eq!(*known, frame);
        }
        assert!(frames.len() < 2000);
    }
}
