//! Many runs of a scenario, and their statistics.
//!
//! ```
//! use hustings_core::Scenario;
//! use hustings_core::lab::{Runner, Seeds, Tally};
//!
//! let scenario = Scenario::parse(r#"{ "algorithm": "raft" }"#)?;
//! let seeds = Seeds::From(scenario.seed);
//! let mut tally = Tally::default();
//! Runner::new(&scenario, seeds).run(0..100, &mut tally);
//! assert_eq!(tally.report(seeds)["election_ms"]["count"], 100);
//! # Ok::<(), hustings_core::Problem>(())
//! ```
//!
//! Tallies hold only integers, and merging them is associative and commutative. So the statistics are
//! the same however the trials are shared out, and on every platform.

mod change;
mod csv;
mod distribution;
mod estimate;
mod experiment;
mod outcome;
mod readings;
mod report;
mod runner;
mod setup;
mod sweep;
mod tally;
mod views;

pub(crate) use csv::csv_text;
pub use distribution::{Distribution, Sample};
pub use estimate::{Estimate, Statistic};
pub use experiment::{Cell, Experiment, Reference, Series};
pub use hustings_sim::engine::Metric;
pub use outcome::{all_metrics, metrics_of};
pub use readings::Readings;
pub use report::Measured;
pub use runner::{Runner, Seeds, cap};
pub use setup::Setup;
pub use sweep::{Point, Sweep};
pub use tally::{Cases, GIVE_UP_AFTER, Tally};
pub use views::*;

/// The most trials of one scenario.
pub const MOST_TRIALS: u32 = 1_000_000_000;
