//! Shares trials out among threads.

use crate::interrupt::Interrupt;
use hustings_core::lab::{GIVE_UP_AFTER, Runner, Seeds, Tally, metrics_of};
use hustings_core::scenario::Scenario;
use indicatif::ProgressBar;
use rayon::ThreadPool;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

/// Batches grow until one takes this long: rare enough to cost nothing, short enough to share fairly.
const BATCH_TIME: Duration = Duration::from_millis(2);

/// The threads, and how they report progress and learn to stop.
pub struct Threads {
    pub pool: ThreadPool,
    pub bar: ProgressBar,
    pub interrupt: Interrupt,
}

/// Runs the trials of these numbers, unless the first few are hopeless or the user stops them.
pub fn tally(threads: &Threads, scenario: &Scenario, seeds: Seeds, trials: &Range<u64>) -> Tally {
    let first = trials.start..trials.end.min(trials.start + u64::from(GIVE_UP_AFTER));
    let metrics = metrics_of(&*scenario.start());
    let packed = share(threads, scenario, seeds, &first);
    let head = Tally::unpack(&packed, &metrics);
    if head.is_given_up() {
        return head;
    }
    let rest = share(threads, scenario, seeds, &(first.end..trials.end));
    Tally::unpack(&[packed, rest].concat(), &metrics)
}

/// Gives the packed tallies of all threads, end to end.
fn share(threads: &Threads, scenario: &Scenario, seeds: Seeds, trials: &Range<u64>) -> Vec<u64> {
    let Threads { pool, bar, interrupt } = threads;
    let next = AtomicU64::new(trials.start);
    let parts = pool.broadcast(|_| {
        let (mut runner, mut tally) = (Runner::new(scenario, seeds), Tally::default());
        let mut size = 1;
        while !interrupt.has_come() {
            let first = next.fetch_add(size, Ordering::Relaxed);
            if first >= trials.end {
                break;
            }
            let (end, began) = (trials.end.min(first + size), Instant::now());
            runner.run((first..end).map(|trial| trial as u32), &mut tally);
            bar.inc(end - first);
            size = if began.elapsed() < BATCH_TIME { size * 2 } else { size.div_ceil(2) };
        }
        tally.pack()
    });
    parts.concat()
}
