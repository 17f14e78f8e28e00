//! Every order: a breadth-first [`Search`] through all that can happen on a manual network, within [`Bounds`].
//!
//! A search needs the type of the nodes. [`standard`] knows those that come with Hustings, and
//! [`Explorable::of`] names your own. The registry holds neither, so a program that never searches has none of this code.

#[doc(inline)]
pub use hustings_search::explore::*;

use hustings_algorithms::paxos::{multi::MultiPaxos, single::Paxos};
use hustings_algorithms::{raft::Raft, zab::Zab};
use hustings_protocol::Property;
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
        hustings_script::NAME => return Ok(Explorable::of::<hustings_script::Node>()),
        "bully" | "ring" | "lease" => phrase!("explore.problem.timed", algorithm),
        _ if !scenario.algorithm.has_network() => phrase!("explore.problem.no_network", algorithm),
        _ => phrase!("explore.problem.unknown", algorithm),
    }
    .into())
}

/// The bounds of a search that is given none. With every rule in force, three nodes complete them in seconds.
/// With a rule off, they leave room for what goes wrong without it.
pub fn usual_bounds(scenario: &Scenario) -> Bounds {
    let (name, none) = (scenario.algorithm.name, Bounds::NONE);
    let usual = match name {
        "zab" => Bounds { timeouts: 3, ..none },
        // Nothing happens until clients ask, and it takes two of them to disagree.
        "paxos" => Bounds { writes: 2, ..none },
        "multi-paxos" => Bounds { timeouts: 2, writes: 1, ..none },
        "raft" => Bounds { timeouts: 2, crashes: 1, ..none },
        _ => {
            let takes_writes = scenario.start().properties().contains(&Property::LOST_WRITE);
            Bounds { timeouts: 2, crashes: 1, writes: takes_writes.into(), ..none }
        }
    };
    let without = |&rule: &&str| match (name, rule) {
        ("raft", "reply-term-check") => Bounds { timeouts: 3, ..none },
        ("raft", "follower-commit-cap") => Bounds { timeouts: 4, ..none },
        ("raft", "commit-current-term") => Bounds { timeouts: 5, writes: 2, ..none },
        ("raft", "truncate-on-conflict" | "match-what-was-sent") => {
            Bounds { timeouts: 2, writes: 1, ..none }
        }
        ("raft", "read-quorum") => Bounds { timeouts: 2, writes: 1, reads: 1, ..none },
        ("raft", "ignore-stale-snapshot") => {
            Bounds { timeouts: 1, writes: 1, duplicates: 1, ..none }
        }
        ("zab", "freshest-wins" | "truncate-on-sync") => {
            Bounds { timeouts: 5, crashes: 1, writes: 2, ..none }
        }
        ("paxos", "persist-promise") => Bounds { crashes: 1, ..usual },
        ("paxos", "accept-raises-promise") => Bounds { timeouts: 1, ..usual },
        ("multi-paxos", "persist-promise") => Bounds { crashes: 1, writes: 2, ..usual },
        ("multi-paxos", "accept-raises-promise") => Bounds { timeouts: 3, writes: 2, ..none },
        ("multi-paxos", _) => Bounds { writes: 2, ..usual },
        _ => usual,
    };
    scenario.broken.iter().map(without).reduce(Bounds::covering).unwrap_or(usual)
}
