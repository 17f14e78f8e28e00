//! The text formats. The browser tests give Mermaid and SVG to their own parsers.

use crate::support::{at, report, scenario};
use hustings_core::export::Excerpt;
use hustings_core::text::Narrator;
use hustings_core::{Format, draw_export, write_export};
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};

const HOSTILE: &str = "\n</text>\u{1b}[2J\u{2028}x {\"a\":1};#%%&\u{202e}";

fn between(from_ms: f64, until_ms: f64) -> Excerpt {
    Excerpt {
        from_ms,
        until_ms,
        after_events: None,
        heartbeats: false,
        by_time: false,
        dark: false,
    }
}

fn batches(json: &Value, format: Format, excerpt: Excerpt) -> Result<Vec<String>, String> {
    let mut batches = Vec::new();
    let result =
        write_export(&scenario(json), format, &excerpt, Narrator::english(), &mut |text| {
            batches.push(text.to_owned());
            true
        });
    assert!(result.is_ok() || batches.is_empty(), "a refusal comes before any text");
    result.map(|_| batches).map_err(|problem| problem.to_string())
}

fn text(json: &Value, format: Format, excerpt: Excerpt) -> String {
    batches(json, format, excerpt).unwrap().concat()
}

fn trace(json: &Value, excerpt: Excerpt) -> Vec<Value> {
    text(json, Format::Jsonl, excerpt).lines().map(|line| line.parse().unwrap()).collect()
}

fn troubled(algorithm: &str) -> Value {
    json!({"algorithm": algorithm, "title": HOSTILE, "until_ms": 1000, "disk_ms": [0, 2],
        "network": {"loss": 0.1, "duplicate": 0.1}, "actions": [
        at(300, json!({"write": {"node": 5, "value": HOSTILE}})),
        at(400, json!({"partition": [[1, 4]]})),
        at(450, json!({"pause": 2})),
        at(550, json!({"resume": 2})),
        at(600, json!("heal")),
        at(650, json!({"crash": 5})),
        at(800, json!({"restart": 5})),
    ]})
}

#[test]
fn json_lines_hold_every_event_and_any_stretch_of_them() {
    let run = troubled("raft");
    let (whole, report) = (trace(&run, between(0.0, 1000.0)), report(&run));
    assert_eq!(whole.len(), report["events"]);
    let is_delivery = |it: &&Value| it["kind"] == "delivery" && it["message"]["from"] != it["node"];
    assert_eq!(whole.iter().filter(is_delivery).count(), report["delivered"]);
    for (index, event) in whole.iter().enumerate() {
        assert_eq!(event["index"], index);
        if let Some(message) = event.get("message") {
            assert_eq!(whole[event["cause"].as_u64().unwrap() as usize]["node"], message["from"]);
        }
    }
    assert!(whole.iter().any(|event| event["text"].as_str().unwrap().contains(HOSTILE)));

    let is_within = |event: &Value| (400.0..=650.0).contains(&event["at_ms"].as_f64().unwrap());
    let heading = whole[0]["run"].clone();
    let mut part: Vec<Value> = whole.into_iter().filter(is_within).collect();
    part[0]["run"] = heading;
    assert_eq!(trace(&run, between(400.0, 650.0)), part);
}

/// One event's clock is below another's exactly when a chain of deliveries and of steps on one host
/// leads from the first to the second.
#[test]
fn vector_clocks_agree_with_the_traces_causality() {
    for algorithm in ["bully", "ring", "raft", "zab", "paxos", "multi-paxos", "lease"] {
        for excerpt in [between(0.0, 700.0), between(305.0, 1000.0)] {
            let run = troubled(algorithm);
            let (events, log) = (trace(&run, excerpt), text(&run, Format::Shiviz, excerpt));
            let lines: Vec<&str> = log.lines().skip(2).collect();
            assert_eq!(lines.len(), 2 * events.len());
            let first = events[0]["index"].as_u64().unwrap();

            let mut pasts: Vec<BTreeSet<usize>> = Vec::new();
            let mut clocks: Vec<BTreeMap<String, u32>> = Vec::new();
            let mut hosts: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
            for (place, event) in events.iter().enumerate() {
                let (host, clock) = lines[2 * place].split_once(' ').unwrap();
                let is_nowhere = event["kind"] == "loss" || event["node"].is_null();
                let expected =
                    if is_nowhere { "network".into() } else { format!("S{}", event["node"]) };
                assert_eq!(host, expected);
                clocks.push(serde_json::from_str(clock).unwrap());

                let cause = event["cause"].as_u64().and_then(|cause| cause.checked_sub(first));
                let sending = cause.filter(|_| is_nowhere || event["kind"] == "delivery");
                let earlier = hosts.entry(host).or_default();
                let parents =
                    earlier.last().copied().into_iter().chain(sending.map(|it| it as usize));
                pasts.push(parents.flat_map(|it| pasts[it].clone()).chain([place]).collect());
                earlier.push(place);
                // ShiViz refuses a host whose own time does not count up from 1.
                assert_eq!(clocks[place][host] as usize, earlier.len());
            }
            for (later, past) in pasts.iter().enumerate() {
                for (earlier, clock) in clocks.iter().enumerate() {
                    let is_below =
                        clock.iter().all(|(host, time)| Some(time) <= clocks[later].get(host));
                    assert_eq!(
                        is_below,
                        past.contains(&earlier),
                        "{algorithm}: {earlier}, {later}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_chrome_trace_accounts_for_all_the_work() {
    let run = json!({"algorithm": "work-stealing", "title": HOSTILE, "workers": 4,
        "workload": {"sum": {"from": 1, "to": 3000, "threshold": 1}}});
    let (parts, report) =
        (batches(&run, Format::Chrome, between(0.0, 3.6e6)).unwrap(), report(&run));
    assert!(parts.len() > 1);
    let file: Value = parts.concat().parse().unwrap();
    let events = file["traceEvents"].as_array().unwrap();
    assert_eq!(events[0]["args"]["name"], HOSTILE);
    assert_eq!(events.iter().filter(|it| it["name"] == "thread_name").count(), 4);
    let (mut ends, mut running) = ([0; 5], 0);
    for slice in events.iter().filter(|it| it["ph"] == "X") {
        let [thread, start, length] = ["tid", "ts", "dur"].map(|key| slice[key].as_u64().unwrap());
        // Perfetto cannot show slices of one thread that partly overlap.
        assert!(start >= ends[thread as usize] && length > 0);
        ends[thread as usize] = start + length;
        running += if slice["cat"] == "running" { length } else { 0 };
    }
    assert_eq!(running as f64 / 1000.0, report["work_ms"].as_f64().unwrap());
    assert_eq!(
        ends.into_iter().max().unwrap() as f64 / 1000.0,
        report["makespan_ms"].as_f64().unwrap()
    );
    assert!(events.iter().any(|it| it["args"]["stolen_from"].is_u64()));
}

#[test]
fn a_gantt_chart_names_its_tasks_and_stays_small_for_many() {
    let few = json!({"algorithm": "work-stealing", "workers": 2,
        "workload": {"tasks": [{"ms": 300, "worker": 1}, {"ms": 500, "worker": 1}]}});
    let chart = text(&few, Format::Svg, between(0.0, 3.6e6));
    assert!(chart.contains(">task 2<") && chart.contains(">task 1 ← W1<"), "{chart}");
    let many = json!({"algorithm": "work-stealing", "workers": 8, "workload": {"sum": {"to": 20_000, "threshold": 0}}});
    assert!(
        (8..8000).contains(&text(&many, Format::Svg, between(0.0, 3.6e6)).matches("<path").count())
    );
}

#[test]
fn no_format_lets_a_users_text_reach_a_terminal_or_break_a_line() {
    for (name, format) in Format::ALL {
        let pool = json!({"algorithm": "work-stealing", "title": HOSTILE});
        let run = if format == Format::Chrome { pool } else { troubled("raft") };
        let file = text(&run, format, between(0.0, 1000.0));
        assert!(file.contains("2J") && file.ends_with('\n'), "{name}");
        assert!(!file.contains(['\u{1b}', '\u{2028}', '\u{202e}']), "{name}");
        assert!(!file.contains("\n</text>"), "{name}");
    }
}

#[test]
fn every_format_gives_the_title_the_rules_that_are_off_and_the_captions_of_its_stretch() {
    let captions = json!([{"at_ms": 5, "text": "Too early"}, {"at_ms": 100, "text": "First"},
        {"at_ms": 100, "text": "Second"}, {"at_ms": 300, "text": "Last"},
        {"at_ms": 301, "text": "Too late"}]);
    let raft = json!({"algorithm": "raft", "title": "My lesson", "captions": captions,
        "broken": ["persist-vote", "majority"]});
    let pool = json!({"algorithm": "work-stealing", "title": "My lesson", "captions": captions});
    let cases = Format::ALL.map(|(_, it)| (if it == Format::Chrome { &pool } else { &raft }, it));
    // A figure for an exam paper has no captions, which would give its answers away.
    let cases = cases.into_iter().filter(|&(_, format)| format != Format::Logs);
    for (run, format) in cases.chain([(&pool, Format::Svg), (&pool, Format::Jsonl)]) {
        for by_time in [false, true] {
            let file = text(run, format, Excerpt { by_time, ..between(10.0, 300.0) });
            let places = ["My lesson", "First", "Second", "Last"].map(|it| file.find(it));
            assert!(places.iter().all(Option::is_some), "{format:?}: {places:?}");
            assert!(places[1..].is_sorted() && !file.contains("Too "), "{format:?}");
            let rules = match format {
                Format::Jsonl => ["persist-vote", "majority"],
                _ => ["Remember the vote", "Need more than half"],
            };
            assert_eq!(rules.map(|rule| file.contains(rule)), [run == &raft; 2], "{format:?}");
        }
    }
    let sound = text(&json!({"algorithm": "raft"}), Format::Svg, between(0.0, 300.0));
    assert!(sound.contains("Raft, 5 nodes, seed 1") && !sound.contains("Broken"));
}

#[test]
fn a_caption_stands_between_the_events_that_it_was_written_between() {
    let run = json!({"algorithm": "bully", "network": {"latency_ms": 10}, "captions": [
        {"at_ms": 10, "text": "After all"},
        {"at_ms": 10, "after_events": 2, "text": "After two"},
        {"at_ms": 10, "after_events": 0, "text": "After none"},
    ]});
    let events = trace(&run, between(10.0, 10.0));
    let (first, all) = (events[0]["index"].as_u64().unwrap(), events.len() as u64);
    let places = events[0]["run"]["captions"].as_array().unwrap().iter();
    let places: Vec<u64> = places.map(|it| it["events"].as_u64().unwrap() - first).collect();
    assert!(all > 2);
    assert_eq!(places, [0, 2, all]);

    let diagram = text(&run, Format::Mermaid, Excerpt { heartbeats: true, ..between(10.0, 10.0) });
    let arrows_before = |caption| diagram[..diagram.find(caption).unwrap()].matches(">>").count();
    assert_eq!(["After none", "After two"].map(arrows_before), [0, 2]);
}

#[test]
fn a_pools_export_reaches_its_end_and_the_captions_that_are_due_later() {
    let run = json!({"algorithm": "work-stealing", "workers": 1,
        "workload": {"tasks": [{"ms": 300, "worker": 1}]},
        "captions": [{"at_ms": 9000, "text": "All done"}]});
    let end = report(&run)["makespan_ms"].as_f64().unwrap();
    for format in [Format::Svg, Format::Chrome, Format::Jsonl] {
        assert!(text(&run, format, between(0.0, end)).contains("All done"), "{format:?}");
        assert!(!text(&run, format, between(0.0, end - 1.0)).contains("All done"), "{format:?}");
    }
}

#[test]
fn a_picture_holds_its_captions_whole_or_says_how_many_had_no_room() {
    for (algorithm, sentence) in
        [("raft", "Five words make a sentence. "), ("work-stealing", "五个字一句。")]
    {
        let draw = |count: usize| {
            let captions = vec![json!({"at_ms": 100, "text": sentence.repeat(30)}); count];
            let run = scenario(&json!({"algorithm": algorithm, "captions": captions}));
            draw_export(&run, &between(0.0, 300.0), Narrator::english()).unwrap().0
        };
        let (few, many) = (draw(2), draw(1000));
        let letters: String = few.labels.iter().flat_map(|it| it.text.split(' ')).collect();
        assert_eq!(letters.matches(&sentence.replace(' ', "")).count(), 60);
        assert!(many.labels.last().unwrap().text.starts_with("No room for"));
        for drawing in [few, many] {
            assert!(drawing.height < 16_384.0);
            for label in &drawing.labels {
                assert!(label.x + label.width / 2.0 <= drawing.width && label.y < drawing.height);
            }
        }
    }
}

#[test]
fn limits_and_misfits_are_refused_by_name() {
    let (raft, pool) = (json!({"algorithm": "raft"}), json!({"algorithm": "work-stealing"}));
    let hour = Excerpt { heartbeats: true, ..between(0.0, 3.6e6) };
    for (run, format, excerpt, cause) in [
        (&raft, Format::Mermaid, hour, "at most 50000 characters"),
        (&raft, Format::Shiviz, hour, "at most 5000 events"),
        (&raft, Format::Svg, Excerpt { until_ms: 9000.0, ..hour }, "at most 600 events"),
        (&raft, Format::Shiviz, between(1.0, 2.0), "Nothing happens"),
        (&raft, Format::Jsonl, between(20.0, 10.0), "starts at 20 ms, after its end at 10 ms"),
        (&raft, Format::Chrome, hour, "work stealing only"),
        (&pool, Format::Mermaid, hour, "work stealing has none"),
    ] {
        let refusal = batches(run, format, excerpt).unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn a_long_trace_comes_in_batches_and_stops_when_no_more_is_wanted() {
    let mut sizes = Vec::new();
    let raft = scenario(&json!({"algorithm": "raft"}));
    write_export(&raft, Format::Jsonl, &between(0.0, 3.6e6), Narrator::english(), &mut |text| {
        sizes.push(text.lines().count());
        sizes.len() < 3
    })
    .unwrap();
    assert_eq!(sizes, [1024; 3]);
}
