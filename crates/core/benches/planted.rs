//! How long the hunt takes over classic bugs that are planted in the starter scripts, and over the
//! course's versions, and whether it leaves the Raft starters alone.
//!
//! Arguments narrow it down: `bugs`, `course` or `clean`.

#[path = "../tests/suite/starters/versions.rs"]
mod versions;

use hustings_core::hunt::{Ending, Hunt};
use std::process::ExitCode;
use std::time::Instant;
use versions::{Version, course, planted_bugs, scenario_of, starter};

const SEEDS: u32 = 5;
const LONGEST_SECONDS: f64 = 20.0;
const CLEAN_TRIALS: u32 = 100_000;

/// The trials, the seconds to find it, the seconds to find and shrink it, and the actions left.
fn catch(script: &str, nodes: usize, seed: u32) -> Option<[f64; 4]> {
    let start = Instant::now();
    let elapsed = || start.elapsed().as_secs_f64();
    let mut hunt = Hunt::new(&scenario_of(script, nodes), seed).expect("it has nodes");
    let trial = (0..).take_while(|_| elapsed() < LONGEST_SECONDS).find(|&it| hunt.violates(it))?;
    let found = elapsed();
    let actions = hunt.finding(trial).scenario.actions.len();
    Some([f64::from(trial + 1), found, elapsed(), actions as f64])
}

fn is_caught(version: &Version, nodes: usize) -> bool {
    print!("{:<36}{nodes:>5}", version.id);
    let script = version.text();
    let catches: Vec<_> = (1..=SEEDS).map_while(|seed| catch(&script, nodes, seed)).collect();
    if catches.len() < SEEDS as usize {
        println!("  seed {} found nothing in {LONGEST_SECONDS} s: MISSED", catches.len() + 1);
        return false;
    }
    for (column, digits) in [0, 2, 2, 0].into_iter().enumerate() {
        let mut figures: Vec<f64> = catches.iter().map(|it| it[column]).collect();
        figures.sort_by(f64::total_cmp);
        print!(
            " {:>7.digits$} {:>7.digits$}",
            figures[figures.len() / 2],
            figures[figures.len() - 1]
        );
    }
    let is_met = catches.iter().all(|it| it[2] < LONGEST_SECONDS);
    println!("{}", if is_met { "" } else { "  MISSED" });
    is_met
}

fn are_caught(versions: &[Version], nodes: usize) -> bool {
    println!("One thread, {SEEDS} seeds; each pair is the median and the worst.");
    println!("Target: found and shrunk in {LONGEST_SECONDS} s.");
    let columns = ["trials", "found (s)", "and shrunk (s)", "actions"];
    println!("{:>41}{}", "nodes", columns.map(|it| format!("{it:>16}")).concat());
    let naive = versions.iter().filter(|it| it.breaks.is_some());
    naive.filter(|it| !is_caught(it, nodes)).count() == 0
}

fn is_clean(name: &str) -> bool {
    let start = Instant::now();
    let mut hunt = Hunt::new(&scenario_of(&starter(name), 5), 1).expect("it has nodes");
    let mut limited = 0;
    for trial in 0..CLEAN_TRIALS {
        match hunt.run(trial) {
            Ending::Violated => {
                println!("{name}: VIOLATED by {}", hunt.finding(trial).scenario.to_json());
                return false;
            }
            ending => limited += u32::from(ending == Ending::Limited),
        }
    }
    let seconds = start.elapsed().as_secs_f64();
    println!(
        "{name}: {CLEAN_TRIALS} trials found nothing in {seconds:.0} s; a limit cut {limited} short"
    );
    true
}

fn main() -> ExitCode {
    let words: Vec<String> = std::env::args().skip(1).filter(|it| it != "--bench").collect();
    let is_skipped = |word: &str| !words.is_empty() && !words.iter().any(|it| it == word);
    let results = [
        is_skipped("bugs") || are_caught(&planted_bugs(), 5),
        is_skipped("course") || are_caught(&course(), 3),
        is_skipped("clean") || is_clean("raft-election") & is_clean("raft"),
    ];
    u8::from(results.contains(&false)).into()
}
