//! Every order: a breadth-first search through all that can happen on a manual network, within [`Bounds`].
//!
//! It calls the handlers that play and the checks that watch them. What it finds, the simulator has replayed.
//!
//! ```
//! use hustings_core::Scenario;
//! use hustings_core::explore::{Bounds, Ending, Search, standard};
//!
//! let text = r#"{ "algorithm": "raft", "nodes": 3, "broken": ["persist-vote"] }"#;
//! let scenario = Scenario::parse(text)?;
//! let bounds = Bounds { timeouts: 2, crashes: 1, ..Bounds::NONE };
//! let Ending::Violated(found, _) = Search::new(&scenario, standard(&scenario)?, bounds)?.finish()?
//! else {
//!     panic!("a node that forgets its vote can elect two leaders");
//! };
//! assert_eq!(found.steps, 7);
//! # Ok::<(), hustings_core::Problem>(())
//! ```

mod actions;
mod bounds;
mod breadth;
mod cache;
mod interner;
mod nodes;
mod report;
mod start;
mod state;
mod steps;
#[cfg(test)]
mod tests;
mod visited;

pub use bounds::Bounds;
pub use breadth::{Job, Spread, in_turn};
pub use nodes::Explorable;

use breadth::{Breadth, End};
use hustings_sim::action::Action;
use hustings_sim::engine::{Property, Violation};
use hustings_sim::input::Problem;
use hustings_sim::scenario::Scenario;
use hustings_text::{Phrase, phrase};
use start::Start;
use state::State;
use steps::Halt;

/// A megabyte.
const MB: u64 = 1_000_000;

/// A search in progress.
pub struct Search {
    /// The scenario on a manual network, with the actions after which the search starts.
    base: Scenario,
    /// How many of the scenario's own actions could not apply there.
    left_out: usize,
    bounds: Bounds,
    properties: Vec<Property>,
    most_megabytes: u32,
    /// The first state, with its messages listed by age.
    start: State,
    /// The scenario's own actions already break a promise, or meet a limit.
    ends_at_start: bool,
    breadth: Breadth,
}

/// Some steps from the start of a search.
#[derive(Clone, Debug, PartialEq)]
pub struct Order {
    /// How many. The scenario's own actions do not count.
    pub steps: usize,
    /// Those actions and then these steps, on a manual network.
    pub scenario: Scenario,
}

/// How a search ended.
#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    /// Every order within the bounds keeps every promise.
    Complete,
    /// This order breaks a promise, and no shorter one does.
    Violated(Order, Violation),
    /// The run of this order cannot go on, as when a script fails. The phrase says why.
    Failed(Order, Phrase),
    /// The search stopped early. The phrase says why.
    CutShort(Phrase),
}

impl Search {
    /// The memory that a search may take unless it is [told otherwise](Search::within), in megabytes.
    pub const USUAL_MEGABYTES: u32 = 4000;
    /// The most that it can use.
    pub const MOST_MEGABYTES: u32 = 200_000;

    /// A search from where a scenario's `initial` and actions lead. The actions are done in their order, on a
    /// manual network. Any that cannot apply there are left out.
    pub fn new(
        scenario: &Scenario,
        explorable: Explorable,
        bounds: Bounds,
    ) -> Result<Search, Problem> {
        Bounds::read(&bounds.to_json())?;
        if scenario.size > start::MOST_NODES {
            return Err(phrase!("explore.problem.too_many", most = start::MOST_NODES).into());
        }
        let base = start::by_hand(scenario, start::own_actions(scenario));
        let run = start::play(&base, None);
        let Start { rules, evaluator, state: start, algorithm, bounds } =
            Start::new(&base, &*run, explorable, bounds)?;
        let mut first = start.clone();
        if !rules.lists_by_age {
            first.messages.sort_unstable();
        }
        Ok(Search {
            left_out: scenario.actions.len() - base.actions.len(),
            base,
            bounds,
            properties: algorithm.properties.clone(),
            most_megabytes: Search::USUAL_MEGABYTES,
            start,
            ends_at_start: !run.run_state().violations.is_empty()
                || run.run_state().limit.is_some(),
            breadth: Breadth::new(rules, evaluator, first),
        })
    }

    /// The search stops before it needs more than about so many megabytes.
    pub fn within(self, megabytes: u32) -> Search {
        Search { most_megabytes: megabytes.min(Search::MOST_MEGABYTES), ..self }
    }

    /// Skips the steps that change no node and send nothing, or not. By default it does not. It then finds the
    /// same number of steps, or that there is no violation, in fewer states.
    pub fn pruning(mut self, prunes: bool) -> Search {
        self.breadth.rules.prunes = prunes;
        self
    }

    /// How many distinct states it has reached.
    pub fn states(&self) -> u64 {
        self.breadth.states()
    }

    /// It has tried every order of up to so many steps.
    pub fn depth(&self) -> usize {
        self.breadth.depth
    }

    /// The share of its memory that it has used, from 0 to 1.
    pub fn fullness(&self) -> f64 {
        (self.breadth.footprint(0) as f64 / self.most_bytes() as f64).min(1.0)
    }

    /// Whether some node leads, and is held only to having no rival for long. No order of steps can show that.
    fn has_timed_leaders(&self) -> bool {
        self.properties.contains(&Property::SPLIT_BRAIN)
            && self.breadth.evaluator.nodes.has_leaders()
    }

    fn most_bytes(&self) -> u64 {
        u64::from(self.most_megabytes) * MB
    }

    /// Searches on this thread to the end.
    pub fn finish(&mut self) -> Result<Ending, Problem> {
        loop {
            if let Some(ending) = self.advance(&in_turn, &|| None)? {
                return Ok(ending);
            }
        }
    }

    /// Searches a few thousand more states. It cuts the search short if `must_stop` gives a reason.
    /// Once it has given an ending, it must not be called again.
    pub fn advance(
        &mut self,
        spread: Spread,
        must_stop: &dyn Fn() -> Option<Phrase>,
    ) -> Result<Option<Ending>, Problem> {
        if self.ends_at_start {
            return self.replay(Vec::new()).map(Some);
        }
        let result = self.breadth.advance(spread, self.most_bytes(), must_stop);
        if self.has_timed_leaders() && self.properties.len() == 1 {
            return Err(phrase!("explore.problem.termless").into());
        }
        let end = match result {
            Ok(()) => return Ok(must_stop().map(Ending::CutShort)),
            Err(end) => end,
        };
        Ok(Some(match end {
            End::Exhausted => Ending::Complete,
            End::Stopped(why) => Ending::CutShort(why),
            End::Memory => {
                Ending::CutShort(phrase!("explore.cut.memory", most = self.most_megabytes))
            }
            End::Halted(_, Halt::Flooded) => {
                Ending::CutShort(phrase!("explore.cut.flooded", most = steps::MOST_MESSAGES))
            }
            End::Halted(_, Halt::Endless) => {
                Ending::CutShort(phrase!("explore.cut.endless", most = steps::MOST_HANDLERS))
            }
            End::Halted(way, _) => {
                let Breadth { rules, evaluator, .. } = &mut self.breadth;
                let values = &mut start::fresh_values(&self.base);
                let steps = actions::retrace(rules, evaluator, self.start.clone(), &way, values);
                self.replay(steps)?
            }
        }))
    }

    /// Has the simulator confirm that the last of these steps, and no earlier one, ends badly. It reads the
    /// scenario as it will be printed.
    fn replay(&self, steps: Vec<Action>) -> Result<Ending, Problem> {
        let (count, own) = (steps.len(), self.base.actions.iter().map(|it| it.action.clone()));
        let scenario = start::by_hand(&self.base, own.chain(steps));
        let scenario = scenario.algorithm.registry().read(&scenario.to_json())?;
        let run = start::play(&scenario, None);
        let (run, last) = (run.run_state(), scenario.actions.last().map(|it| it.at.lo));
        let order = Order { steps: count, scenario };
        match (run.violations.first(), run.limit) {
            (Some(it), _) if count == 0 || Some(it.at) == last => {
                Ok(Ending::Violated(order, it.clone()))
            }
            (None, Some(limit)) => Ok(Ending::Failed(order, limit.phrase())),
            _ => Err(phrase!("explore.problem.no_replay").into()),
        }
    }
}
