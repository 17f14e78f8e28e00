//! A deterministic simulator of leader election and work stealing.
//!
//! A run is a pure function of its [`Scenario`]:
//!
//! ```
//! use hustings_core::engine::Stop;
//! use hustings_core::time::MILLISECOND;
//! use hustings_core::{Scenario, text::Narrator};
//!
//! let scenario = Scenario::parse(
//!     r#"{ "algorithm": "bully", "actions": [{ "at_ms": 1000, "do": { "crash": "leader" } }] }"#,
//! )?;
//! let mut simulation = scenario.start();
//! simulation.run(Stop::at(2000 * MILLISECOND), None);
//! assert_eq!(simulation.report(Narrator::english())["leaders"], serde_json::json!([4]));
//! # Ok::<(), hustings_core::Problem>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Read what happened in a run | [`story`] |
//! | Search for faults that break a promise | [`find_counterexample`], or [`hunt`] for each step of it |
//! | Try every order of steps, within bounds | [`explore`] |
//! | Measure a scenario over many seeds | [`lab::Runner`] |
//! | Choose etcd's or ZooKeeper's timeouts for a cluster | [`advice::Advice`] |
//! | Mark answers to an exercise | [`exercise::Marker`] |
//! | Seek, step back and act in the past | [`playback::Playback`] |
//! | Share a run | [`Link`] for a URL, and [`write_export`] for a diagram or a trace |
//! | Run an algorithm in JavaScript | A [`Scenario`] whose algorithm is `script`, and [`script`] for its faults |
//! | Run an algorithm of your own | Implement [`protocol::Protocol`], name it with [`Algorithm::new`], and add it to the [`registry`] |
//!
//! Times are microseconds in Rust, and milliseconds in JSON. Reports are `serde_json` values, so the example
//! also needs that crate. In the repository, `docs/adding-an-algorithm.md` has a whole program, and
//! `docs/scenarios.md` lists a scenario's keys.
//!
//! Most programs need only the modules above. [`view`], [`frames`], [`diagram`], [`trace`] and [`comparison`]
//! serve the page, and [`pool`] is work stealing.

#![warn(missing_docs)]
#![cfg_attr(doctest, doc = include_str!("../../../docs/adding-an-algorithm.md"))]

mod counterexample;
mod experiments;
pub mod explore;
mod models;
mod standard;

pub use counterexample::{Counterexample, find_counterexample, story};
pub use experiments::READY_EXPERIMENTS;
#[doc(inline)]
pub use hustings_present::{diagram, export, frames};
#[doc(inline)]
pub use hustings_protocol as protocol;
#[doc(no_inline)]
pub use hustings_protocol::{NodeId, NodeSet};
#[doc(inline)]
pub use hustings_script as script;
#[doc(inline)]
pub use hustings_search::{advice, exercise, hunt, lab, layout};
#[doc(inline)]
pub use hustings_sim::scenario::{Algorithm, Registry};
#[doc(inline)]
pub use hustings_sim::{
    action, checks, comparison, engine, input, limits, playback, random, scenario, time, trace,
    view,
};
#[doc(inline)]
pub use hustings_sim::{input::Problem, link::Link};
#[doc(inline)]
pub use hustings_stealing as pool;
#[doc(inline)]
pub use hustings_text as text;
pub use models::{Format, StageView, draw_export, write_export};
pub use standard::{Scenario, example, registry};
