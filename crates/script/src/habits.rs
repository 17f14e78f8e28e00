//! What a script does not declare, learnt from one short run: whether it has terms, and how long it waits.

use crate::transition::Effect;
use crate::watch::watch;
use hustings_protocol::Role;
use hustings_protocol::time::{MILLISECOND, Micros};
use hustings_sim::action::{Action, Who};
use hustings_sim::engine::{Simulation, Stop};
use std::collections::BTreeMap;
use std::rc::Rc;

/// Each part of the run ends after this many events, and one more for each pair of nodes, or after this long.
const EVENTS: u32 = 300;
const TIME: Micros = 600_000 * MILLISECOND;
/// The whole run may cost this much, counted in events, and more for each pair of nodes.
const WORK: u32 = 100_000;

#[derive(Clone, Copy, Default)]
pub struct Habits {
    /// Whether its leaders name a term, if any was seen.
    pub has_terms: Option<bool>,
    pub commits: bool,
    /// The longest and the shortest of its timers, and all of them added up.
    pub longest: Micros,
    shortest: Micros,
    total: Micros,
}

impl Habits {
    /// Runs a script through a start, a write, the loss and return of its leader, and a suspicion.
    pub fn of(simulation: &mut (dyn Simulation + 'static), size: usize) -> Habits {
        let faults = [
            Action::Write(Who::Leader, "1".to_owned()),
            Action::Crash(Who::Leader),
            Action::Restart(Who::FormerLeader),
            Action::Timeout(hustings_protocol::NodeId(1).into()),
        ];
        let pairs = size.pow(2) as u32;
        let seen = watch(|| {
            for fault in [None].into_iter().chain(faults.map(Some)) {
                let run = simulation.run_state_mut();
                let (now, events) = (run.now, run.events + EVENTS + pairs);
                if let Some(fault) = fault {
                    Rc::make_mut(&mut run.schedule).push(now.into(), fault);
                }
                simulation
                    .run(Stop { events, work: WORK + 20 * pairs, ..Stop::at(now + TIME) }, None);
            }
        });
        let (mut habits, mut timers) = (Habits::default(), BTreeMap::<&str, Micros>::new());
        for effect in seen.iter().flat_map(|(.., transition)| &transition.effects) {
            match effect {
                // Timers that differ only by a number, such as one for each peer, run side by side.
                Effect::SetTimer(name, after) => {
                    let longest = timers.entry(name.trim_matches(char::is_numeric)).or_default();
                    *longest = after.hi.max(*longest);
                }
                Effect::Become { term: Some(_), .. } => habits.has_terms = Some(true),
                Effect::Become { role: Role::Leader, .. } => {
                    _ = habits.has_terms.get_or_insert(false)
                }
                Effect::Commit(..) => habits.commits = true,
                _ => {}
            }
        }
        habits.longest = timers.values().copied().max().unwrap_or(0);
        habits.shortest = timers.values().copied().min().unwrap_or(0);
        habits.total = timers.values().sum();
        // A script that counts the ticks of one short timer shows its timeout only in how long it takes to elect.
        let measures = simulation.measures();
        let slowest = measures.election.max(measures.failover).unwrap_or(0);
        if timers.len() == 1 && slowest > 3 * habits.longest {
            habits.longest = slowest;
        }
        habits
    }

    /// How long two leaders may overlap, leaving out messages' flights. Each timer may run once, or the longest
    /// twice, and a ring may have to wait for every node in turn.
    pub fn settling_time(self, size: usize) -> Micros {
        self.total.max(2 * self.longest) + size as Micros * self.shortest.min(self.longest / 4)
    }
}
