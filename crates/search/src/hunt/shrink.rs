//! Shrinks a run that breaks a promise: fewer and plainer actions, a calmer network, rounder times.
//!
//! Effort is counted in events, never on a clock, so that the result is the same everywhere.

use super::profile::Scale;
use super::rng::Rng;
use super::{Hunt, SCRIPT_ERROR, first_fault, quiet, simplify};
use hustings_protocol::{Property, Weight};
use hustings_sim::engine::{Halt, RunState, Stop, Violation};
use hustings_sim::limits;
use hustings_sim::random::Probability;
use hustings_sim::scenario::Scenario;
use hustings_sim::time::Micros;

/// A result with more actions than this is worth starting again from a later trial.
const READABLE: usize = 12;
/// The most events spent on one run.
const EFFORT: u32 = 6_000_000;
/// The most events spent on looking for other runs to start from.
const RETRY_EFFORT: u32 = 60_000_000;
/// How many random edits in a row may fail to remove an action.
const RANDOM_EDITS: usize = 1500;
/// How many other seeds are tried, to be rid of a long wait.
const RESEEDS: u32 = 40;

/// A run's events or, if they were costly ones, as a script's are, its work.
fn cost(run: &RunState) -> u32 {
    run.events.max(run.work() / 2) + 1
}

struct Shrinker {
    best: Scenario,
    violation: Violation,
    scale: Scale,
    /// The trial stalled with its faults ended. A stall under a lasting fault would prove less.
    is_quiet: bool,
    rng: Rng,
    spent: u32,
}

/// Shrinks `found`, which is the hunt's latest trial and has that `number`.
pub fn shrink(hunt: &mut Hunt, found: Scenario, number: u32) -> (Scenario, Violation) {
    let mut shortest = Shrinker::run(hunt, found);
    let (mut number, mut spent) = (number, 0);
    while shortest.best.actions.len() > READABLE && spent < RETRY_EFFORT {
        number = number.wrapping_add(1);
        if hunt.violates(number) {
            let found = hunt.scenario(number);
            let rival = Shrinker::run(hunt, found);
            spent += rival.spent;
            if rival.best.actions.len() < shortest.best.actions.len() {
                shortest = rival;
            }
        }
        spent += cost(hunt.latest().run_state());
    }
    (shortest.best, shortest.violation)
}

impl Shrinker {
    fn run(hunt: &Hunt, mut best: Scenario) -> Shrinker {
        let violation = first_fault(hunt.latest().run_state()).expect("the trial broke a promise");
        let rng = Rng::new(best.seed);
        let (mut scale, has_stalled) = (hunt.scale, violation.property == Property::NO_PROGRESS);
        scale.events *= if has_stalled { quiet::EVENT_FACTOR } else { 1 };
        if !has_stalled {
            best.progress = hunt.base.progress;
        }
        let is_quiet = has_stalled && hunt.latest().restorations().is_empty();
        let mut shrinker = Shrinker { best, violation, scale, is_quiet, rng, spent: 0 };
        shrinker.remove_actions();
        shrinker.attempt(|it| it.network.loss = Probability(0));
        shrinker.attempt(|it| it.network.duplicate = Probability(0));
        while shrinker.spent < EFFORT / 2 && shrinker.remove_and_perturb() {
            shrinker.remove_actions();
        }
        for _ in 0..2 {
            shrinker.plain_actions();
            shrinker.close_gaps();
            shrinker.round_times();
            shrinker.remove_actions();
        }
        shrinker.finish();
        shrinker
    }

    fn len(&self) -> usize {
        self.best.actions.len()
    }

    /// Keeps an edit if a promise still breaks, at most `slack` later than before.
    fn attempt_within(&mut self, slack: Micros, edit: impl FnOnce(&mut Scenario)) -> bool {
        let mut edited = self.best.clone();
        edit(&mut edited);
        if self.spent >= EFFORT || edited == self.best {
            return false;
        }
        let time = self.violation.at + slack;
        let stop = Stop {
            events: 2 * self.scale.events,
            weight: Some(Weight::Milestone),
            ..Stop::at(time)
        };
        let mut simulation = edited.start();
        while matches!(simulation.run(stop, None), Halt::Moment(_))
            && simulation.run_state().violations.is_empty()
        {}
        self.spent += cost(simulation.run_state());
        let is_error = |it: &Violation| it.property == SCRIPT_ERROR;
        let is_alike = |it: &Violation| is_error(it) == is_error(&self.violation);
        let Some(violation) = first_fault(simulation.run_state()).filter(is_alike) else {
            return false;
        };
        if self.is_quiet && !simulation.restorations().is_empty() {
            return false;
        }
        edited.actions.retain(|timed| timed.at.lo <= violation.at);
        (self.best, self.violation) = (edited, violation);
        true
    }

    fn attempt(&mut self, edit: impl FnOnce(&mut Scenario)) -> bool {
        self.attempt_within(2 * self.scale.timeout, edit)
    }

    /// Takes out runs of actions, long ones first, until no single action can go.
    fn remove_actions(&mut self) {
        let mut length = self.len();
        while length > 0 {
            let before = self.len();
            let mut end = before;
            while end > 0 {
                let start = end.saturating_sub(length);
                self.attempt(|it| drop(it.actions.drain(start..end)));
                end = (end - length.div_ceil(2).min(end)).min(self.len());
            }
            if length > 1 || self.len() == before {
                length /= 2;
            }
        }
    }

    /// An action may matter only for the timing that it causes. Removes one while it disturbs the
    /// others or the seed, in the hope of hitting that timing another way.
    fn remove_and_perturb(&mut self) -> bool {
        (0..RANDOM_EDITS).any(|_| {
            if self.len() == 0 || self.spent >= EFFORT / 2 {
                return false;
            }
            let mut edited = self.best.clone();
            let removes = self.rng.percent(80);
            if removes {
                edited.actions.remove(self.rng.below(self.len()));
            }
            for _ in 0..=self.rng.below(2) {
                self.perturb(&mut edited);
            }
            // An edit that removes nothing only moves the search to new ground.
            let slack = if removes { 2 * self.scale.timeout } else { 0 };
            let before = self.len();
            self.attempt_within(slack, |it| *it = edited) && self.len() < before
        })
    }

    fn perturb(&mut self, scenario: &mut Scenario) {
        let place = self.rng.below(scenario.actions.len());
        let by = self.rng.log_uniform(self.scale.latency / 4, self.scale.timeout);
        let Some(at) = scenario.actions.get(place).map(|timed| timed.at.lo) else { return };
        match self.rng.below(6) {
            0 | 1 => scenario.seed = 1 + self.rng.below(999) as u32,
            2 => simplify::move_earlier(scenario, place, by),
            3 => simplify::retime(scenario, place, at.saturating_sub(by)),
            4 => simplify::retime(scenario, place, (at + by).min(limits::TIME)),
            _ => drop(scenario.actions.remove(place)),
        }
    }

    fn plain_actions(&mut self) {
        let mut place = 0;
        while let Some(timed) = self.best.actions.get(place) {
            let options = simplify::plainer(&timed.action);
            if !options.iter().any(|new| self.attempt(|it| it.actions[place].action = new.clone()))
            {
                place += 1;
            }
        }
    }

    fn close_gaps(&mut self) {
        for place in 0..self.len() {
            // Actions a message's flight apart are easier to follow than those of one instant.
            let mut by = simplify::gap_before(&self.best, place).saturating_sub(self.scale.latency);
            while by > self.scale.latency && place < self.len() {
                self.move_earlier(place, by);
                by /= 2;
            }
        }
    }

    /// Cutting out a long wait changes every draw after it, so other seeds get their turn too.
    fn move_earlier(&mut self, place: usize, by: Micros) {
        let is_worth_seeds = by > self.scale.timeout / 2 && self.spent < EFFORT / 4 * 3;
        let others = 1..=if is_worth_seeds { RESEEDS } else { 0 };
        std::iter::once(self.best.seed).chain(others).any(|seed| {
            self.attempt_within(0, |it| {
                simplify::move_earlier(it, place, by);
                it.seed = seed;
            })
        });
    }

    fn round_times(&mut self) {
        for place in 0..self.len() {
            let Some(at) = self.best.actions.get(place).map(|timed| timed.at.lo) else { return };
            let slack = self.scale.latency;
            simplify::roundings(at)
                .any(|time| self.attempt_within(slack, |it| simplify::retime(it, place, time)));
        }
    }

    /// Ends the run a little after the violation, at a round time.
    fn finish(&mut self) {
        self.spent = self.spent.min(EFFORT - 1);
        self.attempt(simplify::renumber);
        let unit = 10u64.pow(self.scale.timeout.ilog10());
        let end = (self.violation.at + self.scale.timeout / 2).next_multiple_of(unit);
        self.best.until = Some(end.min(limits::TIME));
    }
}
