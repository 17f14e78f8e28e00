//! What the long commands share: their threads, and their sign of progress.

use indicatif::{ProgressBar, ProgressStyle};
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::io;

/// By default it has a thread for each core.
pub fn thread_pool(threads: Option<u16>) -> io::Result<ThreadPool> {
    ThreadPoolBuilder::new()
        .num_threads(threads.map_or(0, usize::from))
        .build()
        .map_err(io::Error::other)
}

/// It draws on standard error, and only if that is a terminal.
pub fn progress_bar(steps: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} · {eta}");
    ProgressBar::new(steps).with_style(style.expect("the template is valid"))
}

/// The same, for work whose end is not known.
pub fn spinner() -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {human_pos} · {msg}{elapsed}");
    ProgressBar::no_length().with_style(style.expect("the template is valid"))
}
