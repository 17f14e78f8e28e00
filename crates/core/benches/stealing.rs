//! A million tasks on 64 workers. Each workload runs in a process of its own, so that its peak memory is its own.

#[allow(dead_code)] // These runs are too long for `time_runs`.
mod support;

use hustings_core::engine::Stop;
use hustings_core::{limits, registry};
use std::process::Command;
use std::time::Instant;

const WORKLOADS: &[(&str, &str, &str)] = &[
    (
        "random tree",
        r#"{"steal_cost_ms": 0.1}"#,
        r#"{"tree": {"leaves": 500000, "leaf_ms": [0.5, 1.5], "fork_ms": 0.1}}"#,
    ),
    ("range sum", "{}", r#"{"sum": {"to": 500000, "threshold": 0}}"#),
    ("one deque, steal one", "{}", r#"{"tasks": [{"ms": [1, 9], "worker": 1, "count": 1000000}]}"#),
    (
        "one deque, steal half",
        r#"{"steal": "half"}"#,
        r#"{"tasks": [{"ms": [1, 9], "worker": 1, "count": 1000000}]}"#,
    ),
    ("submission queue", "{}", r#"{"tasks": [{"ms": [1, 9], "count": 1000000}]}"#),
];

fn measure(name: &str, options: &str, workload: &str) {
    let text = format!(
        r#"{{"algorithm": "work-stealing", "workers": 64, "options": {options}, "workload": {workload}}}"#
    );
    let run = |_| {
        let started = Instant::now();
        let mut simulation = registry().parse(&text).expect("the workloads are valid").start();
        simulation.run(Stop::at(limits::TIME), None);
        assert!(!simulation.has_work_left() && simulation.run_state().violations.is_empty());
        started.elapsed()
    };
    let best = (0..5).map(run).min().expect("there were runs");
    let label = format!("A million tasks, {name}");
    support::row(&label, best.as_secs_f64() * 1000.0, "ms", Some(1000.0));
    support::peak_memory()
        .inspect(|&peak| support::row("  and the peak memory", peak, "MB", Some(256.0)));
}

fn main() -> std::io::Result<()> {
    if let Some((name, options, workload)) =
        WORKLOADS.iter().find(|it| std::env::args().any(|arg| arg == it.0))
    {
        measure(name, options, workload);
        return Ok(());
    }
    for (name, ..) in WORKLOADS {
        assert!(Command::new(std::env::current_exe()?).arg(name).status()?.success());
    }
    Ok(())
}
