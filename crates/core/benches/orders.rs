//! Every rule's shortest counterexample, with and without pruning.

#[path = "../tests/suite/shortest/mod.rs"]
#[expect(dead_code, reason = "the tests use the rest")]
mod shortest;

use std::time::Instant;

fn main() {
    println!("One thread. A start other than the empty one is marked *.");
    println!(
        "{:<36} steps {:>10} {:>7} {:>10} {:>7}",
        "", "states", "seconds", "pruned", "seconds"
    );
    for case in shortest::cases() {
        let scenario = &case.scenario;
        let mark = if scenario.initial.is_empty() { ' ' } else { '*' };
        print!(
            "{:<12} {:<22}{mark} {:>5}",
            scenario.algorithm.name, scenario.broken[0], case.steps
        );
        for prunes in [false, true] {
            let start = Instant::now();
            let (states, steps) = case.search(prunes);
            assert_eq!(steps, case.steps);
            print!(" {states:>10} {:>7.2}", start.elapsed().as_secs_f64());
        }
        println!();
    }
}
