//! `stateright-bench CHECKER SCENARIO BOUNDS THREADS` searches once, and prints what that took.
//!
//! The checkers are `hustings`, `hustings-pruned`, `stateright` and `stateright-depth-first`.

mod adapter;

use adapter::Adapter;
use hustings_algorithms::{paxos, raft};
use hustings_core::Scenario;
use hustings_core::explore::{Bounds, Ending, Job, Search, standard};
use hustings_core::scenario::json;
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use rayon::prelude::*;
use stateright::{Checker, Model};
use std::error::Error;
use std::time::Instant;

fn hustings(mut search: Search, threads: usize) -> Result<u64, Box<dyn Error>> {
    rayon::ThreadPoolBuilder::new().num_threads(threads).use_current_thread().build_global()?;
    let spread = |jobs: Vec<Job>| jobs.into_par_iter().for_each(|job| job());
    loop {
        match search.advance(&spread, &|| None)? {
            None => {}
            Some(Ending::Complete) => return Ok(search.states()),
            Some(other) => return Err(format!("the search ended in {other:?}").into()),
        }
    }
}

fn stateright<P: adapter::Node>(model: Adapter<P>, threads: usize, is_depth_first: bool) -> u64 {
    fn count<P: adapter::Node>(checker: impl Checker<Adapter<P>>) -> u64 {
        assert!(checker.discoveries().is_empty(), "a promise broke");
        checker.unique_state_count() as u64
    }
    let checker = model.checker().threads(threads);
    if is_depth_first {
        count(checker.spawn_dfs().join())
    } else {
        count(checker.spawn_bfs().join())
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let [checker, scenario, bounds, threads] = &arguments[..] else {
        return Err("usage: stateright-bench CHECKER SCENARIO BOUNDS THREADS".into());
    };
    let (scenario, bounds) = (Scenario::parse(scenario)?, Bounds::read(&json::parse(bounds)?)?);
    let (setup, threads, start) = (scenario.setup(), threads.parse()?, Instant::now());
    let is_depth_first = checker == "stateright-depth-first";
    let states = match (checker.as_str(), scenario.algorithm.name) {
        ("hustings" | "hustings-pruned", _) => {
            let search = Search::new(&scenario, standard(&scenario)?, bounds)?;
            hustings(search.pruning(checker == "hustings-pruned"), threads)?
        }
        ("stateright" | "stateright-depth-first", "raft") => {
            let model = Adapter::new(&scenario, bounds, raft::nodes(&setup));
            stateright(model, threads, is_depth_first)
        }
        ("stateright" | "stateright-depth-first", "paxos") => {
            let model = Adapter::new(&scenario, bounds, paxos::single::nodes(&setup));
            stateright(model, threads, is_depth_first)
        }
        (_, algorithm) => return Err(format!("no checker {checker} takes {algorithm}").into()),
    };
    let (seconds, usage) = (start.elapsed().as_secs_f64(), getrusage(UsageWho::RUSAGE_SELF)?);
    let processor = (usage.user_time() + usage.system_time()).num_milliseconds() as f64 / 1e3;
    let bytes = usage.max_rss() * if cfg!(target_os = "macos") { 1 } else { 1024 };
    let figures = [
        ("states", states.into()),
        ("seconds", seconds.into()),
        ("processorSeconds", processor.into()),
        ("megabytes", (bytes as f64 / 1e6).into()),
    ];
    println!("{}", json::object(figures));
    Ok(())
}
