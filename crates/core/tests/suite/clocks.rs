//! Clocks that run fast or slow.

use crate::support::{at, each, report, report_at, sent, then, violated, with_seed};
use hustings_core::random::{Random, Stream};
use serde_json::{Value, json};

fn clock(ms: u32, node: u32, rate: f64) -> Value {
    at(ms, json!({"clock": {"node": node, "rate": rate}}))
}

/// Asserts when a lone Raft node, whose timeout is 600 ms by its own clock, comes to lead.
#[track_caller]
fn assert_leads_at(actions: &[Value], ms: f64) {
    let lone = json!({"algorithm": "raft", "nodes": 1, "options": {"election_timeout_ms": 600}});
    assert_eq!(report(&then(&lone, actions))["election_ms"].as_f64(), Some(ms));
}

#[test]
fn a_running_timer_follows_each_change_of_rate() {
    assert_leads_at(&[], 600.0);
    assert_leads_at(&[clock(0, 1, 1.5)], 400.0);
    assert_leads_at(&[clock(200, 1, 0.5)], 1000.0);
    assert_leads_at(&[clock(100, 1, 2.0), clock(200, 1, 1.0)], 500.0);
    assert_leads_at(&[clock(0, 1, 1.0001)], 599.941);
}

#[test]
fn a_clock_outlasts_a_crash_and_runs_through_a_pause() {
    let [crash, restart, pause, resume] =
        ["crash", "restart", "pause", "resume"].map(|it| json!({it: 1}));
    assert_leads_at(&[at(0, crash), clock(50, 1, 2.0), at(100, restart)], 400.0);
    assert_leads_at(&[at(0, pause.clone()), clock(0, 1, 2.0), at(100, resume.clone())], 300.0);
    assert_leads_at(&[at(0, pause), clock(700, 1, 0.1), at(800, resume)], 800.0);
}

#[test]
fn the_timer_action_is_in_true_time() {
    assert_leads_at(
        &[clock(0, 1, 0.5), at(100, json!({"timer": {"node": 1, "in_ms": 50}}))],
        150.0,
    );
}

#[test]
fn heartbeats_follow_the_leaders_clock() {
    let beats = |rate| {
        let run = json!({
            "algorithm": "raft", "nodes": 2, "network": {"latency_ms": 10},
            "actions": [at(0, json!({"timeout": 1})), clock(0, 1, rate)],
        });
        let [early, late] = [1000.0, 3000.0].map(|ms| sent(&report_at(&run, ms), "Heartbeat"));
        late - early
    };
    assert_eq!([0.5, 1.0, 2.0].map(beats), [20, 40, 80]);
}

#[test]
fn stickiness_ends_by_the_followers_clock() {
    // Node 2 last hears the leader at 980 ms, and is asked for its vote at 1310.
    let term = |rate| {
        let run = json!({
            "algorithm": "raft", "nodes": 3, "network": {"latency_ms": 10},
            "options": {"sticky_leader": true, "election_timeout_ms": [500, 60_000]},
            "actions": [
                at(0, json!({"timeout": 1})), clock(0, 2, rate),
                at(1000, json!({"crash": 1})), at(1300, json!({"timeout": 3})),
            ],
        });
        each(&report_at(&run, 1320.0), "term")[1].clone()
    };
    assert_eq!([term(1.0), term(2.0)], [1, 2]);
}

#[test]
fn two_leaders_may_take_as_long_to_settle_as_the_slowest_clock_needs() {
    for algorithm in ["bully", "ring"] {
        for slowed_at in [0, 1000] {
            // Node 5 beats only every second, so its rival does not soon hear of it.
            let steps = [clock(slowed_at, 5, 0.05)];
            let run = then(&json!({"algorithm": algorithm, "until_ms": 20_000}), &steps);
            assert_eq!(violated(&report(&run)), [""; 0], "{algorithm}");
            let parted = then(&run, &[at(2000, json!({"isolate": 5}))]);
            assert_eq!(violated(&report(&parted)), ["split-brain"], "{algorithm}");
        }
    }
}

#[test]
fn no_mix_of_wrong_clocks_and_crashes_leaves_two_leaders() {
    const RATES: [f64; 8] = [0.1, 0.25, 0.5, 0.9, 1.0, 1.1, 2.0, 4.0];
    let ring = |variant| json!({"algorithm": "ring", "options": {"variant": variant}});
    for plain in [json!({"algorithm": "bully"}), ring("list"), ring("chang-roberts")] {
        for seed in 0..150 {
            let mut random = Random::new(seed, Stream::Hunt);
            let mut draw = |bound| random.below(bound) as u32;
            let steps: Vec<Value> = (0..8)
                .map(|_| match (draw(4), draw(3000), 1 + draw(5)) {
                    (0, ms, node) => at(ms, json!({"restart": node})),
                    (_, ms, node) => clock(ms, node, RATES[draw(8) as usize]),
                })
                .collect();
            let run = with_seed(&then(&plain, &steps), seed);
            assert_eq!(violated(&report_at(&run, 8000.0)), [""; 0], "{run}");
        }
    }
}
