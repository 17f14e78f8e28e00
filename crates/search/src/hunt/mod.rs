//! The hunt: a deterministic search for faults that break a promise.
//!
//! A trial is a function of the scenario, the hunt's seed and the trial's number, so threads can share
//! the numbers out in any way. Nothing here knows an algorithm or a rule.
//!
//! ```
//! use hustings_core::{Scenario, hunt::Hunt};
//!
//! let scenario = Scenario::parse(r#"{ "algorithm": "raft", "broken": ["majority"] }"#)?;
//! let mut hunt = Hunt::new(&scenario, 1)?;
//! let trial = hunt.search(0..10_000).expect("two halves can each elect a leader");
//! assert!(hunt.finding(trial).scenario.actions.len() <= 12);
//! # Ok::<(), hustings_core::Problem>(())
//! ```

mod handover;
mod machines;
mod moves;
mod operations;
mod profile;
mod quiet;
mod rng;
mod shrink;
mod simplify;
mod trial;

use hustings_protocol::{NodeSet, Property};
use hustings_sim::action::{Action, TimedAction};
use hustings_sim::engine::{Limit, RunState, Simulation, Violation};
use hustings_sim::input::{Problem, json};
use hustings_sim::random::trial_seed;
use hustings_sim::scenario::Scenario;
use hustings_text::{Narrator, phrase};
use profile::Scale;
use serde_json::Value;
use std::ops::Range;

/// What a [`Finding`] breaks if a script's own error, such as an exception, ends its run.
pub const SCRIPT_ERROR: Property = Property("script-error");

/// A run's first violation, or else the error that its script stopped on.
pub fn first_fault(run: &RunState) -> Option<Violation> {
    run.violations.first().cloned().or_else(|| {
        let Limit::Failure(why) = run.limit? else { return None };
        let (at, event, nodes) = (run.now, run.events.saturating_sub(1), NodeSet::EMPTY);
        Some(Violation { property: SCRIPT_ERROR, at, event, nodes, explanation: why.clone() })
    })
}

/// A series of trials of one scenario.
pub struct Hunt {
    /// The scenario without its own actions.
    base: Scenario,
    seed: u32,
    scale: Scale,
    wipes: bool,
    simulation: Box<dyn Simulation>,
}

/// How a trial ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// It ran to its end, and every promise held.
    Clean,
    /// It used up its events or met another limit first, so it says little.
    Limited,
    /// A promise broke, or the script failed.
    Violated,
}

/// How much a hunt has tried.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effort {
    /// How many trials ran.
    pub trials: u32,
    /// How many of them stopped on a limit.
    pub limited: u32,
}

impl Effort {
    /// Whether most trials stopped on a limit, so that finding nothing means nothing.
    pub fn is_inconclusive(self) -> bool {
        self.limited > self.trials / 2
    }
}

/// A violation, and a short scenario that leads to it.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// The number of the trial that found it, from 0.
    pub trial: u32,
    /// How many actions that trial had taken by then.
    pub generated: usize,
    /// The shrunk run.
    pub scenario: Scenario,
    /// The first promise that it breaks.
    pub violation: Violation,
}

impl Finding {
    /// With all its rules in force, an algorithm that has any fails only from a state that it cannot reach.
    fn blames_starting_state(&self) -> bool {
        let Scenario { algorithm, broken, initial, .. } = &self.scenario;
        !algorithm.rules.is_empty() && broken.is_empty() && !initial.is_empty()
    }
}

impl Hunt {
    /// Keeps everything of a scenario but its title, seed, actions, captions and end. A manual network runs by
    /// itself here.
    pub fn new(scenario: &Scenario, seed: u32) -> Result<Hunt, Problem> {
        let (actions, captions) = Default::default();
        let base = Scenario {
            title: None,
            until: None,
            manual: false,
            actions,
            captions,
            exercise: None,
            ..scenario.clone()
        };
        if base.start().cluster_status().is_none() {
            return Err(phrase!("hunt.no_faults", algorithm = base.algorithm.name).into());
        }
        let scale = Scale::of(&base);
        let simulation =
            Scenario { progress: base.progress.or(scale.progress), ..base.clone() }.start();
        Ok(Hunt { scale, base, seed, wipes: false, simulation })
    }

    /// Lets trials wipe disks, or not. By default they do not, as algorithms assume that a disk lasts.
    pub fn with_wipes(self, wipes: bool) -> Hunt {
        Hunt { wipes, ..self }
    }

    /// What every trial starts from.
    pub fn base(&self) -> &Scenario {
        &self.base
    }

    /// Runs one trial.
    pub fn run(&mut self, trial: u32) -> Ending {
        trial::run(
            &mut *self.simulation,
            &self.base,
            self.scale,
            trial_seed(self.seed, trial),
            self.wipes,
        )
    }

    /// Runs one trial, and says whether it broke a promise.
    pub fn violates(&mut self, trial: u32) -> bool {
        self.run(trial) == Ending::Violated
    }

    /// The first of these trials that breaks a promise.
    pub fn search(&mut self, mut trials: Range<u32>) -> Option<u32> {
        trials.find(|&trial| self.violates(trial))
    }

    /// The run of the latest trial, where it ended.
    pub fn latest(&self) -> &(dyn Simulation + 'static) {
        &*self.simulation
    }

    /// Runs one trial, and writes it down as an ordinary scenario.
    pub fn scenario(&mut self, trial: u32) -> Scenario {
        self.run(trial);
        self.latest_scenario(trial)
    }

    /// Writes down the latest trial, which had this number, as far as it ran.
    pub fn latest_scenario(&self, trial: u32) -> Scenario {
        let run = self.simulation.run_state();
        let steps = run.schedule.steps.iter();
        Scenario {
            seed: trial_seed(self.seed, trial),
            until: Some(run.now),
            progress: self.base.progress.or(self.scale.progress),
            actions: steps.map(|step| TimedAction::new(step.at, (*step.action).clone())).collect(),
            ..self.base.clone()
        }
    }

    /// Shrinks a trial that broke a promise. Any other trial is the caller's bug, and panics.
    pub fn finding(&mut self, trial: u32) -> Finding {
        let found = self.scenario(trial);
        let generated = found.actions.len();
        let (scenario, violation) = shrink::shrink(self, found, trial);
        Finding { trial, generated, scenario, violation }
    }
}

/// The outcome of a hunt, as `hustings hunt --json` prints it.
pub fn report(effort: Effort, finding: Option<&Finding>, narrator: Narrator) -> Value {
    let Effort { trials, limited } = effort;
    let mut report = json::object([
        ("trials", trials.into()),
        ("limited", finding.is_none().then_some(limited).into()),
    ]);
    report["violation"] = finding
        .map(|it| it.violation.to_json(narrator.about(&it.scenario.start().run_state().schedule)))
        .into();
    report["scenario"] = finding.map(|it| it.scenario.to_json()).into();
    let verdict = match finding {
        Some(it) => phrase!(
            if it.violation.property == SCRIPT_ERROR { "hunt.found_error" } else { "hunt.found" },
            trial = trials,
            generated = it.generated,
            kept = it.scenario.actions.len()
        ),
        None if effort.is_inconclusive() => phrase!("hunt.inconclusive", limited, trials),
        None if limited > 0 => {
            phrase!("hunt.some_limited", verdict = phrase!("hunt.nothing", trials), limited)
        }
        None => phrase!("hunt.nothing", trials),
    };
    let verdict = match finding.filter(|it| it.blames_starting_state()) {
        Some(it) => match it.scenario.remark_on_start(narrator) {
            Some(remark) => phrase!("hunt.blames_initial", verdict, remark),
            None => phrase!("hunt.doubts_initial", verdict),
        },
        None => verdict,
    };
    let is_wipe = |timed: &TimedAction| matches!(timed.action, Action::Wipe(_));
    let verdict = match finding.filter(|it| it.scenario.actions.iter().any(is_wipe)) {
        Some(_) => phrase!("hunt.blames_wipe", verdict),
        None => verdict,
    };
    report["verdict"] = narrator.say(&verdict).into();
    report
}
