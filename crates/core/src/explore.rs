//! Every order: a breadth-first [`Search`] through all that can happen on a manual network, within [`Bounds`].
//!
//! A search needs the type of the nodes. [`standard`] knows those that come with Hustings, and
//! [`Explorable::of`] names your own. The registry holds neither, so a program that never searches has none of this code.

#[doc(inline)]
pub use hustings_search::explore::*;

use hustings_algorithms::paxos::{multi::MultiPaxos, single::Paxos};
use hustings_algorithms::{raft::Raft, zab::Zab};
use hustings_sim::input::Problem;
use hustings_sim::scenario::Scenario;
use hustings_text::phrase;

/// The nodes of a standard algorithm, or why the search cannot judge it.
pub fn standard(scenario: &Scenario) -> Result<Explorable, Problem> {
    let algorithm = scenario.algorithm.name;
    Err(match algorithm {
        "raft" => return Ok(Explorable::of::<Raft>()),
        "zab" => return Ok(Explorable::of::<Zab>()),
        "paxos" => return Ok(Explorable::of::<Paxos>()),
        "multi-paxos" => return Ok(Explorable::of::<MultiPaxos>()),
        "bully" | "ring" | "lease" => phrase!("explore.problem.timed", algorithm),
        _ if !scenario.algorithm.has_network() => phrase!("explore.problem.no_network", algorithm),
        _ => phrase!("explore.problem.unknown", algorithm),
    }
    .into())
}
