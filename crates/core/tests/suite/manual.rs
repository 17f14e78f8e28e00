//! The manual network: nothing happens until an action says so, and only the order of the actions counts.

use crate::support;
use crate::support::{at, each, report, scenario, sent, transcript, violated};
use hustings_core::engine::{Stop, Weight};
use hustings_core::playback::{Playback, Speed};
use hustings_core::random::{Random, Stream};
use hustings_core::registry;
use hustings_core::text::Narrator;
use hustings_core::view::Target;
use hustings_core::{NodeId, frames, hunt::Hunt};
use serde_json::{Value, json};

/// Three nodes, and a step every millisecond.
fn by_hand(algorithm: &str, steps: &[Value]) -> Value {
    let actions = Vec::from_iter((1..).zip(steps).map(|(ms, step)| at(ms, step.clone())));
    json!({"algorithm": algorithm, "nodes": 3, "network": {"manual": true}, "actions": actions})
}

fn message(verb: &str, from: u8, to: u8, place: u32) -> Value {
    json!({verb: {"from": from, "to": to, "place": place}})
}

fn deliver(from: u8, to: u8) -> Value {
    message("deliver", from, to, 1)
}

fn expire(node: u8, timer: &str) -> Value {
    json!({"expire": {"node": node, "timer": timer}})
}

fn elect_s1() -> Vec<Value> {
    vec![json!({"expire": 1}), deliver(1, 2), deliver(2, 1)]
}

fn after_election(more: &[Value]) -> Value {
    by_hand("raft", &[&elect_s1(), more].concat())
}

fn clusters() -> impl Iterator<Item = &'static str> {
    registry().iter().filter(|it| it.has_network() && it.name != "script").map(|it| it.name)
}

#[track_caller]
fn assert_says(json: &Value, sentence: &str) {
    let told = transcript(json);
    assert!(told.contains(sentence), "{told}");
}

#[test]
fn nothing_happens_by_itself() {
    for algorithm in clusters() {
        let mut json = by_hand(algorithm, &[]);
        (json["until_ms"], json["progress_ms"]) = (3_600_000.into(), 10.into());
        let (start, end) = (support::report_at(&json, 0.0), report(&json));
        assert_eq!((&end["digest"], &end["delivered"]), (&start["digest"], &json!(0)));
        assert!(violated(&end).is_empty());
    }
}

#[test]
fn three_steps_elect_a_leader() {
    let json = after_election(&[]);
    assert_eq!(each(&report(&json), "term"), json!([1, 1, 0]));
    assert_eq!(report(&json)["leaders"], json!([1]));
    assert_says(&json, "S1's Election timer is ended.");
    assert_says(&json, "from S1 is delivered to S2.");
}

#[test]
fn a_later_message_overtakes_only_where_the_link_allows_that() {
    let twice = [expire(1, "election"), expire(1, "election"), message("deliver", 1, 2, 2)];
    assert_eq!(each(&report(&by_hand("raft", &twice)), "term"), json!([2, 2, 0]));
    let ordered = by_hand("zab", &[expire(1, "resend"), message("deliver", 1, 2, 2)]);
    assert_says(&ordered, "skipped, as that link keeps its order");
    assert_eq!(report(&ordered)["delivered"], 0);
}

#[test]
fn a_step_that_cannot_apply_says_why() {
    for (step, why) in [
        (deliver(3, 1), "no message is at place 1"),
        (expire(1, "election"), "S1 has no such timer running, only “heartbeat”"),
        (json!({"timer": {"node": 2, "in_ms": 1}}), "times and chances do not count"),
        (json!({"delay": {"from": 1, "to": 3, "by_ms": 1}}), "times and chances do not count"),
    ] {
        let json = after_election(&[step]);
        assert_says(&json, why);
        assert_eq!(report(&json)["nodes"], report(&after_election(&[]))["nodes"]);
    }
    assert_says(&after_election(&[json!({"crash": 2}), json!({"expire": 2})]), "S2 is down");
}

#[test]
fn timers_answer_to_their_names_however_written_and_hidden_ones_wait_too() {
    for name in ["quorum-check", "QuorumCheck", "quorum_check"] {
        let mut json = after_election(&[expire(1, name)]);
        json["options"] = json!({"check_quorum": true});
        assert_eq!(report(&json)["leaders"], json!([]), "{name}");
    }
    let term_of_s2 = |more: &[Value]| {
        let challenge = [deliver(1, 3), json!({"expire": 3}), deliver(3, 2)];
        let mut json = after_election(&[&[deliver(1, 2)], more, &challenge].concat());
        json["options"] = json!({"sticky_leader": true});
        report(&json)["nodes"][1]["term"].clone()
    };
    assert_eq!((term_of_s2(&[]), term_of_s2(&[expire(2, "sticky")])), (json!(1), json!(2)));
}

#[test]
fn a_waiting_message_meets_its_receiver_as_that_is_at_the_delivery() {
    let term_of_s3 = |more: &[Value]| report(&after_election(more))["nodes"][2]["term"].clone();
    let [crash, restart, pause, resume] =
        ["crash", "restart", "pause", "resume"].map(|verb| json!({verb: 3}));
    assert_eq!(term_of_s3(&[crash.clone(), restart.clone(), deliver(1, 3)]), 1);
    assert_eq!(term_of_s3(&[crash, deliver(1, 3), restart]), 0);
    assert_eq!(term_of_s3(&[json!({"crash": 1}), deliver(1, 3)]), 1);
    assert_eq!(term_of_s3(&[pause.clone(), deliver(1, 3)]), 0);
    assert_eq!(term_of_s3(&[pause, deliver(1, 3), resume]), 1);
    assert_eq!(term_of_s3(&[json!({"cut": [1, 3]}), deliver(1, 3), json!("heal")]), 0);
    assert_eq!(term_of_s3(&[json!({"cut": [1, 3]}), json!("heal"), deliver(1, 3)]), 1);
}

#[test]
fn a_copy_waits_behind_the_rest_and_a_dropped_message_gives_up_its_place() {
    let (copy, drop) = (message("duplicate", 1, 3, 1), message("drop", 1, 3, 1));
    let json = after_election(&[copy, drop.clone(), drop, deliver(1, 3), deliver(1, 3)]);
    assert_eq!(sent(&report(&json), "RequestVoteReply"), 2);
    assert_eq!(transcript(&json).matches("skipped").count(), 1);
}

#[test]
fn a_closed_connection_loses_what_waits_on_it_and_both_ends_hear_at_once() {
    let json = by_hand("zab", &[message("drop", 1, 2, 1), deliver(2, 1)]);
    let mut playback = Playback::new(scenario(&json));
    playback.seek(1000);
    let link = playback.inspect(Target::Link(NodeId(1), NodeId(2)), Narrator::english()).unwrap();
    let values = Vec::from_iter(link.fields.iter().map(|(_, value)| value.as_str()));
    assert_eq!(values, ["intact", "0", "no"]);
    assert_says(&json, "skipped, as no message is at place 1");
}

#[test]
fn a_slow_user_is_no_split_brain() {
    let mut json = by_hand("bully", &[json!({"expire": 2})]);
    json["until_ms"] = 60_000.into();
    let end = report(&json);
    assert_eq!((&end["leaders"], violated(&end).len()), (&json!([2, 3]), 0));
}

#[test]
fn a_broken_rule_is_still_caught() {
    let steps = [expire(1, "election"), expire(3, "election")];
    let votes = [deliver(1, 2), json!({"restart": 2}), deliver(3, 2), deliver(2, 1), deliver(2, 3)];
    let mut json = by_hand("raft", &[&steps[..], &votes].concat());
    assert!(violated(&report(&json)).is_empty());
    json["broken"] = json!(["persist-vote"]);
    assert_eq!(violated(&report(&json)), ["election-safety"]);
}

/// Steps of every kind, many of which cannot apply.
fn random_steps(random: &mut Random) -> Vec<Value> {
    let step = |_| {
        let node = random.below(3) as u8 + 1;
        let other = (node + random.below(2) as u8) % 3 + 1;
        match random.below(60) {
            0 => json!({"crash": node}),
            1 | 2 => json!({"restart": node}),
            3 => json!({"pause": node}),
            4 | 5 => json!({"resume": node}),
            6 => json!({"cut_one_way": [node, other]}),
            7 | 8 => json!("heal"),
            9 => message("drop", node, other, 1),
            10 => message("duplicate", node, other, 1),
            11 => message("deliver", node, other, 2),
            12 | 13 => json!({"write": {"node": node, "value": random.below(99)}}),
            14 => json!({"read": node}),
            15..=20 => json!({"expire": node}),
            _ => deliver(node, other),
        }
    };
    (0..300).map(step).collect()
}

#[test]
fn neither_times_nor_chances_change_a_run() {
    for algorithm in clusters() {
        let mut leaders = 0;
        for seed in 0..12 {
            let spaced = by_hand(algorithm, &random_steps(&mut Random::new(seed, Stream::Hunt)));
            let mut at_once = spaced.clone();
            at_once["actions"]
                .as_array_mut()
                .unwrap()
                .iter_mut()
                .for_each(|it| it["at_ms"] = 0.into());
            at_once["network"] = json!({"manual": true, "loss": 0.5, "duplicate": 0.5});
            (at_once["seed"], at_once["disk_ms"]) = (9.into(), 3.into());
            let [spaced, at_once] = [spaced, at_once].map(|json| report(&json));
            for key in ["nodes", "messages", "delivered", "events"] {
                assert_eq!(spaced[key], at_once[key], "{key} of {algorithm}, seed {seed}");
            }
            assert!(violated(&spaced).is_empty(), "{algorithm}, seed {seed}");
            leaders += usize::from(spaced.get("election_ms").is_some());
        }
        assert!(leaders > 0 || ["paxos", "lease"].contains(&algorithm), "{algorithm}");
    }
}

#[test]
fn a_storm_of_waiting_messages_outlasts_a_timer() {
    let mut json = by_hand("zab", &[json!({"expire": 1}), deliver(40, 2)]);
    json["nodes"] = 40.into();
    assert_eq!(report(&json)["delivered"], 1);
}

#[test]
fn in_a_normal_run_both_actions_hurry_things() {
    let mut json = after_election(&[]);
    json["network"] = json!({"latency_ms": 100});
    assert_eq!(support::report_at(&json, 3.0)["leaders"], json!([1]));
}

#[test]
fn a_saved_scenario_stays_manual_and_the_hunt_runs_its_network() {
    let mut json = after_election(&[expire(1, "heartbeat")]);
    let read = scenario(&json);
    assert_eq!(scenario(&read.to_json()), read);
    assert!(scenario(&read.to_full_json()).manual);
    json["broken"] = json!(["majority"]);
    let mut hunt = Hunt::new(&scenario(&json), 1).unwrap();
    let trial = hunt.search(0..2000).unwrap();
    let found = hunt.finding(trial).scenario;
    let mut replay = found.start();
    replay.run(Stop::at(found.end()), None);
    assert!(!found.manual && !replay.run_state().violations.is_empty());
}

/// The step, its sentence, and the messages that wait.
fn scene(playback: &mut Playback) -> (u32, String, Vec<String>) {
    let (place, narrator) = (playback.place(), Narrator::english());
    let caption = frames::frame(playback, place, narrator).caption.unwrap().text;
    let waiting = playback.waiting(None, narrator).messages;
    let lanes = waiting.iter().map(|it| format!("{}{}#{}", it.from.0, it.to.0, it.place));
    (playback.steps().unwrap().done, caption, lanes.collect())
}

#[test]
fn playback_goes_by_steps_however_the_actions_are_timed() {
    let spaced = after_election(&[message("drop", 1, 3, 1)]);
    let mut at_once = spaced.clone();
    at_once["actions"].as_array_mut().unwrap().iter_mut().for_each(|it| it["at_ms"] = 0.into());
    for json in [spaced, at_once] {
        let mut playback = Playback::new(scenario(&json));
        playback.seek_step(0);
        let mut scenes = vec![scene(&mut playback)];
        while playback.playhead().stop.is_none() {
            let before = playback.events();
            if playback.advance(100.0, Speed::Fixed(100.0)).events != before {
                scenes.push(scene(&mut playback));
            }
        }
        let waiting = Vec::from_iter(scenes.iter().map(|(.., lanes)| lanes.join(" ")));
        assert_eq!(waiting, ["", "12#1 13#1", "13#1 21#1", "13#1 12#1 13#2", "12#1 13#1"]);
        assert!(scenes[2].1.starts_with("S2 votes for S1"), "{}", scenes[2].1);
        for earlier in scenes.iter().rev().skip(1) {
            playback.step_back(Weight::Routine);
            assert_eq!(&scene(&mut playback), earlier);
        }
        playback.explore(u32::MAX);
        let timeline = frames::timeline_of_steps(&playback, 4, Narrator::english());
        let reign = &timeline.reigns[0];
        assert_eq!((reign.from_ms, reign.to_ms, timeline.marks[0].at_ms), (2.0, 4.0, 4.0));
    }
}

#[test]
fn a_step_in_the_past_gets_the_next_millisecond_and_starts_a_new_future() {
    let mut playback = Playback::new(scenario(&after_election(&[])));
    playback.seek_step(1);
    playback.act(&deliver(1, 3)).unwrap();
    let expected = scenario(&by_hand("raft", &[json!({"expire": 1}), deliver(1, 3)]));
    assert_eq!(playback.scenario(), &expected);
    assert_eq!(playback.report(Narrator::english()), support::report_at(&expected.to_json(), 2.0));

    // At the run's very end, steps share an instant.
    playback.seek(expected.end());
    playback.act(&deliver(3, 1)).unwrap();
    assert_eq!((scene(&mut playback).0, playback.scenario().until), (3, None));
}

#[test]
fn switching_the_network_says_that_the_actions_go() {
    let run = scenario(&after_election(&[]));
    let patch = json!({"network": {"manual": null}});
    let dropped = Narrator::english().say(&run.dropped_by(&patch).unwrap().unwrap());
    assert!(run.edited(&patch).unwrap().actions.is_empty() && dropped.contains("3 actions"));
    assert_eq!(run.edited(&json!({"network": {"manual": true}})).unwrap(), run);
}
