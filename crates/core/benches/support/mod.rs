//! Timing and rows for the engine's benchmarks.

use hustings_core::engine::Stop;
use hustings_core::random::trial_seed;
use hustings_core::registry;
use serde_json::Value;
use std::time::{Duration, Instant};

/// Prints a figure, and whether it stays within its target.
pub fn row(label: &str, value: f64, unit: &str, at_most: Option<f64>) {
    let verdict = at_most
        .map(|most| format!("target ≤ {most}: {}", if value <= most { "met" } else { "MISSED" }));
    println!("  {label:<60}{value:>10.2} {unit:<10}{}", verdict.unwrap_or_default());
}

/// The cost of one run of a scenario, and its events, over many seeds. Of several rounds the quickest
/// counts, as other programs can only slow one down.
pub fn time_runs(json: &Value) -> (Duration, f64) {
    const ROUNDS: u32 = 5;
    const ROUND: Duration = Duration::from_millis(30);
    let scenario = registry().read(json).expect("benchmarks are valid scenarios");
    let mut simulation = scenario.start();
    let round = |_| {
        let (start, mut runs, mut events) = (Instant::now(), 0, 0.0);
        while start.elapsed() < ROUND {
            simulation.restart(trial_seed(1, runs));
            simulation.run(Stop::at(scenario.end()), None);
            assert_eq!(simulation.run_state().limit, None, "{}", scenario.algorithm.name);
            (runs, events) = (runs + 1, events + f64::from(simulation.run_state().events));
        }
        (start.elapsed() / runs, events / f64::from(runs))
    };
    (0..ROUNDS).map(round).min_by_key(|&(time, _)| time).expect("there are rounds")
}

/// The process's peak memory in megabytes, which only Linux tells.
pub fn peak_memory() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kilobytes: f64 = status.split("VmHWM:").nth(1)?.split_whitespace().next()?.parse().ok()?;
    Some(kilobytes * 1024.0 / 1e6)
}
