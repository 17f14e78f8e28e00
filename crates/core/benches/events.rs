//! What an event costs in each algorithm, against Raft's on workload W.

#[allow(dead_code)]
mod support;

use hustings_core::registry;
use hustings_core::scenario::Algorithm;
use serde_json::{Value, json};
use support::{row, time_runs};

fn nanoseconds_an_event(scenario: &Value) -> f64 {
    let (time, events) = time_runs(scenario);
    time.as_nanos() as f64 / events
}

/// A cold start, a write, the leader's crash and another write; for a pool, a fork/join sum.
fn workload(algorithm: &Algorithm, size: u32) -> Value {
    if !algorithm.has_network() {
        return json!({"algorithm": algorithm.name, "workers": size, "workload": {"sum": {"to": 20_000}}});
    }
    let write = |node: Value| json!({"write": {"node": node, "value": "x"}});
    let actions =
        [(500, write(1.into())), (1000, json!({"crash": "leader"})), (1500, write(2.into()))];
    let actions = actions.map(|(at, action)| json!({"at_ms": at, "do": action}));
    json!({"algorithm": algorithm.name, "nodes": size, "until_ms": 2000, "actions": actions})
}

fn main() {
    let w = serde_json::from_str(include_str!("../../../benches/w.json")).expect("W is JSON");
    let base = nanoseconds_an_event(&w);
    row("An event of Raft on W", base, "ns", None);
    // A script's speed is its engine's, which `scripts` measures.
    for algorithm in &Vec::from_iter(registry().iter().filter(|it| it.name != "script")) {
        for size in [5, 50, algorithm.size_key().1] {
            let cost = nanoseconds_an_event(&workload(algorithm, size));
            row(
                &format!("  {} on {size}: {cost:.0} ns", algorithm.name),
                cost / base,
                "× W's",
                Some(3.0),
            );
        }
    }
}
