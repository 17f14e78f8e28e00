//! The simulator: scenarios, the clock, the network, disks, checks and playback. It names no algorithm.
//!
//! Most programs use it through `hustings-core`.

#![warn(missing_docs)]

pub mod action;
pub mod checks;
mod cluster;
pub mod comparison;
pub mod engine;
pub mod input;
pub mod limits;
pub mod link;
pub mod playback;
pub mod random;
pub mod scenario;
pub mod time;
pub mod trace;
pub mod view;

pub use cluster::{Position, Surroundings};
