//! The sequence diagram shows exactly the events of its window, wherever that is.

use crate::support;
use crate::support::{at, scenario};
use hustings_core::diagram::{Query, lay_out};
use hustings_core::engine::{Event, Happening, Weight};
use hustings_core::playback::Playback;
use hustings_core::text::Narrator;
use hustings_core::time::to_ms;
use hustings_core::trace::Trace;
use hustings_core::view::Diagram;
use serde_json::{Value, json};

const BY_TIME: Query = Query {
    is_even: false,
    heartbeats: true,
    hides_after: None,
    scale: 4.0,
    anchor: 0.0,
    above: 0.0,
    width: 560.0,
    top: 0.0,
    height: 800.0,
    most: 900,
};
const EVEN: Query = Query { is_even: true, scale: 24.0, ..BY_TIME };

fn explored(json: &Value) -> Playback {
    let mut playback = Playback::new(scenario(json));
    playback.explore(u32::MAX);
    playback
}

fn window(playback: &mut Playback, query: Query) -> Diagram {
    lay_out(playback, &query, Narrator::english()).unwrap()
}

fn texts(diagram: &Diagram) -> Vec<&str> {
    diagram.body.labels.iter().map(|label| label.text.as_str()).collect()
}

fn troubled(algorithm: &str) -> Value {
    json!({"algorithm": algorithm, "disk_ms": [0, 3], "network": {"loss": 0.1, "duplicate": 0.05}, "actions": [
        at(300, json!({"write": {"node": "leader", "value": "值 5"}})),
        at(400, json!({"partition": [[1, 4]]})),
        at(500, json!({"pause": 2})),
        at(700, json!({"resume": 2})),
        at(800, json!("heal")),
        at(900, json!({"crash": 5})),
    ]})
}

#[test]
fn an_arrow_runs_from_its_departure_to_its_delivery() {
    let mut playback = explored(&json!({"algorithm": "raft", "until_ms": 600_000}));
    let query = Query { anchor: 599_000.0, ..BY_TIME };
    let diagram = window(&mut playback, query);
    let lanes: Vec<f64> = diagram.head.labels[1..].iter().map(|label| label.x).collect();
    let times = &playback.outline().times;
    let within = times.iter().filter(|&at| at > 599_000_000 && at <= 599_200_000).count();
    assert!(within > 30);
    assert_eq!(diagram.targets.len(), within);
    for target in &diagram.targets {
        let event = playback.event(target.event).unwrap();
        let place = |node: u8, at| [lanes[usize::from(node) - 1], (to_ms(at) - 599_000.0) * 4.0];
        let end = place(event.node.unwrap().0, event.at);
        let start = match &event.happening {
            Happening::Delivery(transit) => place(transit.from.0, transit.departed.unwrap()),
            _ => end,
        };
        let expected = [start, end].concat();
        assert!(
            target.line.iter().zip(&expected).all(|(a, b)| (a - b).abs() < 0.001),
            "{target:?}"
        );
    }
}

#[test]
fn messages_that_cross_a_whole_window_are_drawn() {
    let slow = json!({"algorithm": "bully", "nodes": 3, "network": {"latency_ms": 1000}});
    let mut playback = explored(&slow);
    let diagram = window(&mut playback, Query { anchor: 400.0, ..BY_TIME });
    assert!(
        diagram.targets.iter().all(|target| target.line[0] == target.line[2]),
        "nothing arrives"
    );
    let shafts = diagram
        .body
        .shapes
        .iter()
        .filter(|it| it.event == Some(Event::IN_FLIGHT) && it.fill.is_empty());
    let sent = &support::report_at(&slow, 600.0)["messages"];
    let sent: u64 = sent.as_object().unwrap().values().map(|it| it.as_u64().unwrap()).sum();
    assert!(sent > 0);
    assert_eq!(shafts.count() as u64, sent);
}

#[test]
fn even_rows_leave_out_heartbeats_and_agree_between_windows() {
    let mut playback =
        explored(&json!({"algorithm": "raft", "actions": [at(2000, json!({"crash": "leader"}))]}));
    let query = Query { heartbeats: false, height: 4000.0, ..EVEN };
    let whole = window(&mut playback, query);
    let mut shown = Vec::new();
    for index in 0..playback.outline().len() {
        let event = playback.event(index).unwrap();
        if event.weight > Weight::Routine {
            shown.push(index);
            shown.extend(event.cause.filter(|_| event.happening == Happening::Local));
        }
    }
    shown.sort_unstable();
    shown.dedup();
    assert_eq!(whole.targets.iter().map(|target| target.event).collect::<Vec<_>>(), shown);
    for (row, target) in (1..).zip(&whole.targets) {
        assert_eq!(target.line[3], f64::from(row) * 24.0);
    }
    let anchor = f64::from(shown[19] + 1);
    let part = window(&mut playback, Query { anchor, above: 0.0, height: 240.0, ..query });
    assert_eq!(part.targets.len(), 10);
    for (target, same) in part.targets.iter().zip(&whole.targets[20..]) {
        let [x0, y0, x1, y1] = target.line;
        assert_eq!((target.event, [x0, y0 + 480.0, x1, y1 + 480.0]), (same.event, same.line));
    }
}

#[test]
fn a_timeout_is_shown_with_the_event_that_set_its_timer() {
    for algorithm in ["bully", "ring", "raft", "zab", "multi-paxos"] {
        let mut playback = explored(&json!({"algorithm": algorithm, "until_ms": 6000}));
        // The first of these futures is dropped, and must leave nothing behind.
        for time in [3_000_000, 2_000_000] {
            playback.seek(time);
            playback.act(&json!({"isolate": "leader"})).unwrap();
            playback.explore(u32::MAX);
        }
        let query = Query { heartbeats: false, scale: 3.0, height: 30_000.0, ..EVEN };
        let targets = window(&mut playback, query).targets;
        let events: Vec<Event> =
            targets.iter().map(|target| playback.event(target.event).unwrap().clone()).collect();
        let is_timeout = |it: &&Event| {
            it.at > 2_000_000 && it.happening == Happening::Local && it.weight > Weight::Routine
        };
        let causes: Vec<u32> = events.iter().filter(is_timeout).filter_map(|it| it.cause).collect();
        assert!(!causes.is_empty(), "{algorithm}");
        for cause in &causes {
            assert!(events.iter().any(|it| it.index == *cause), "{algorithm}: {cause}");
        }
        for event in events.iter().filter(|it| it.weight == Weight::Routine) {
            assert!(events.iter().any(|it| it.cause == Some(event.index)), "{event:?}");
        }
    }
}

#[test]
fn labels_never_overlap_or_leave_the_window() {
    for algorithm in ["bully", "ring", "raft", "zab", "paxos", "multi-paxos", "lease"] {
        let mut playback = explored(&troubled(algorithm));
        let mut count = 0;
        for (base, width) in [(EVEN, 320.0), (EVEN, 900.0), (BY_TIME, 320.0), (BY_TIME, 900.0)] {
            for step in 0..8 {
                let query = Query { anchor: f64::from(step) * 130.0, above: 50.0, width, ..base };
                let labels = window(&mut playback, query).body.labels;
                count += labels.iter().filter(|label| label.event.is_some()).count();
                for (place, a) in labels.iter().enumerate() {
                    assert!(a.x >= a.width / 2.0 && a.x + a.width / 2.0 <= width, "{a:?}");
                    for b in &labels[..place] {
                        let is_apart = (a.x - b.x).abs() * 2.0 >= a.width + b.width
                            || (a.y - b.y).abs() >= 17.9;
                        assert!(is_apart, "{algorithm}: {a:?} and {b:?}");
                    }
                }
            }
        }
        assert!(count > 50, "{algorithm} has {count} labels");
    }
}

#[test]
fn faults_roles_and_violations_are_marked() {
    let actions = [at(300, json!({"isolate": 5})), at(1000, json!({"crash": 1}))];
    let mut playback = explored(&json!({"algorithm": "bully", "actions": actions}));
    let diagram =
        window(&mut playback, Query { heartbeats: false, height: 4000.0, width: 900.0, ..EVEN });
    for wanted in
        ["S5 is cut off", "S1 crashes.", "S4 and S5 have led", "leader", "Election", "Victory"]
    {
        assert!(texts(&diagram).iter().any(|text| text.contains(wanted)), "{wanted}");
    }
    let is_lost_arrow = |it: &&hustings_core::view::Shape| it.stroke == "request" && it.dash > 0.0;
    assert!(diagram.body.shapes.iter().filter(is_lost_arrow).count() >= 4);

    // Long after the actions, a window still knows of the partition, both leaders and the dead node.
    let late = window(&mut playback, Query { anchor: 3000.0, heartbeats: false, ..BY_TIME }).body;
    let count = |stroke, dash| {
        late.shapes.iter().filter(|it| (it.stroke, it.dash) == (stroke, dash)).count()
    };
    assert_eq!([count("leader", 0.0), count("refusal", 3.0), count("refusal", 5.0)], [2, 1, 1]);
}

#[test]
fn a_window_that_holds_too_much_is_thinned_and_says_so() {
    let mut hour = explored(&json!({"algorithm": "raft", "until_ms": 3_600_000}));
    let whole = window(&mut hour, Query { scale: 800.0 / 3_600_000.0, ..BY_TIME });
    assert_eq!(whole.omitted.as_deref(), Some("Too many heartbeats to show"));
    assert!((10..100).contains(&whole.targets.len()));

    let mut storm = explored(&json!({"algorithm": "zab", "nodes": 30, "until_ms": 100}));
    let sample = window(&mut storm, BY_TIME);
    assert_eq!(sample.omitted.as_deref(), Some("Only a sample of the messages is shown"));
    assert!((300..1100).contains(&sample.targets.len()));
}

#[test]
fn runs_with_no_latency_no_events_or_no_nodes_are_handled() {
    let instant =
        json!({"algorithm": "bully", "network": {"latency_ms": 0, "loss": 0.3}, "until_ms": 0});
    let dead = json!({"algorithm": "raft", "nodes": 1, "initial": {"1": {"down": true}}});
    for (json, query) in [(&instant, EVEN), (&instant, BY_TIME), (&dead, EVEN), (&dead, BY_TIME)] {
        for anchor in [0.0, 1e12] {
            let diagram = window(&mut explored(json), Query { anchor, above: 20.0, ..query });
            assert!(diagram.targets.iter().flat_map(|target| target.line).all(f64::is_finite));
        }
    }
    let mut pool = explored(&json!({"algorithm": "work-stealing"}));
    assert_eq!(lay_out(&mut pool, &EVEN, Narrator::english()), None);
}

#[test]
fn a_diagram_that_hides_the_future_is_the_same_whatever_comes_next() {
    let crash = json!([{"at_ms": 400, "do": {"crash": "leader"}}]);
    for query in [EVEN, BY_TIME] {
        let [calm, troubled] = [json!([]), crash.clone()].map(|actions| {
            let mut playback = explored(&json!({"algorithm": "raft", "actions": actions}));
            playback.seek(399_000);
            let query = Query {
                heartbeats: false,
                hides_after: Some(playback.place()),
                height: 4000.0,
                ..query
            };
            let diagram = window(&mut playback, query);
            assert!(diagram.targets.iter().all(|target| target.event < playback.events()));
            diagram
        });
        assert!(calm.targets.len() > 4);
        assert_eq!(calm, troubled);
    }
}
