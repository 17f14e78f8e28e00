//! Ten times the writes, the simulated time or the tasks must take about ten times as long, and no more than that in memory.

mod support;

use hustings_core::engine::Stop;
use hustings_core::{Scenario, registry};
use serde_json::{Value, json};
use std::process::{Command, Stdio};
use std::{env, io};
use support::{peak_memory, row, time_runs};

/// With this argument it runs the scenario on standard input, and prints by how much its memory grew.
const WEIGH: &str = "weigh";

fn tenfold(label: &str, small: u32, scenario: impl Fn(u32) -> Value) {
    let scenarios = [small, 10 * small].map(scenario);
    let [small, large] = scenarios.each_ref().map(|it| time_runs(it).0);
    let label = format!("{label}: {:.2} ms", large.as_secs_f64() * 1000.0);
    row(&label, large.div_duration_f64(small), "× the time", Some(12.0));
    if let [Some(small), Some(large)] = scenarios.each_ref().map(megabytes_of) {
        row(&format!("  and {large:.1} MB"), large / small, "× memory", Some(12.0));
    }
}

/// A run's memory, in a process of its own.
fn megabytes_of(scenario: &Value) -> Option<f64> {
    let mut command = Command::new(env::current_exe().ok()?);
    let mut child = command.arg(WEIGH).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().ok()?;
    serde_json::to_writer(child.stdin.take()?, scenario).ok()?;
    String::from_utf8(child.wait_with_output().ok()?.stdout).ok()?.trim().parse().ok()
}

fn weigh() -> Option<f64> {
    let before = peak_memory()?;
    let scenario = Scenario::parse(&io::read_to_string(io::stdin()).ok()?).ok()?;
    scenario.start().run(Stop::at(scenario.end()), None);
    Some(peak_memory()? - before)
}

/// A write every `gap_ms`. Node 1 is down meanwhile, and catches up afterwards.
fn writes(algorithm: &str, count: u32, gap_ms: f64) -> Value {
    let end = 1000.0 + f64::from(count) * gap_ms;
    let write = |n| json!({"at_ms": 1000.0 + f64::from(n) * gap_ms, "do": {"write": {"node": "leader", "value": n}}});
    let actions: Vec<_> =
        (1..count).map(write).chain([json!({"at_ms": end, "do": {"restart": 1}})]).collect();
    json!({"algorithm": algorithm, "until_ms": end + 5000.0, "initial": {"1": {"down": true}}, "actions": actions})
}

fn main() {
    if env::args().any(|it| it == WEIGH) {
        return weigh().iter().for_each(|megabytes| println!("{megabytes}"));
    }
    for name in ["raft", "zab", "multi-paxos"] {
        tenfold(&format!("{name}, 1,000 to 10,000 writes, spread out"), 1000, |count| {
            writes(name, count, 5.0)
        });
        tenfold(&format!("{name}, 1,000 to 10,000 writes, at once"), 1000, |count| {
            writes(name, count, 0.0)
        });
    }
    for name in registry()
        .iter()
        .filter(|it| it.has_network() && !["paxos", "script"].contains(&it.name))
        .map(|it| it.name)
    {
        tenfold(
            &format!("{name}, 6 to 60 minutes"),
            360_000,
            |ms| json!({"algorithm": name, "until_ms": ms}),
        );
    }
    let sum = |to| json!({"algorithm": "work-stealing", "workers": 64, "workload": {"sum": {"to": to, "threshold": 0}}});
    tenfold("work-stealing, 100,000 to 1,000,000 tasks", 50_000, sum);
}
