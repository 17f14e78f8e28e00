//! Runs trials, one after another, in one simulation.

use super::outcome::Outcome;
use super::{Metric, Tally, metrics_of};
use hustings_sim::action::Action;
use hustings_sim::engine::{Halt, Limit, Reading, Simulation, Stop, Writes};
use hustings_sim::limits;
use hustings_sim::random::trial_seed;
use hustings_sim::scenario::Scenario;
use hustings_sim::time::{MILLISECOND, Micros};
use hustings_text::{Phrase, phrase};

/// A trial may run on for this long, or for as long again if that is more.
const LEAST_OVERTIME: Micros = 60_000 * MILLISECOND;
/// A trial that runs on is looked at after this long, and then at doubling intervals.
const FIRST_CHECK: Micros = 50 * MILLISECOND;

/// Which seed each trial has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seeds {
    /// One derived from this seed and the trial's number.
    From(u32),
    /// The trial's number itself.
    Numbered,
}

impl Seeds {
    /// The seed with which the scenario replays a trial.
    pub fn of(self, trial: u32) -> u32 {
        match self {
            Seeds::From(seed) => trial_seed(seed, trial),
            Seeds::Numbered => trial,
        }
    }
}

/// The time up to which a trial runs on, if a metric is still unknown at the scenario's end.
pub fn cap(scenario: &Scenario) -> Micros {
    let end = scenario.end();
    (end + end.max(LEAST_OVERTIME)).min(limits::TIME)
}

/// What a trial is waiting for.
#[derive(Default, PartialEq, Eq)]
struct Unknown {
    election: bool,
    failover: bool,
    /// How many of the simulation's own metrics.
    own: usize,
    writes: u32,
}

/// A scenario, ready to run again and again.
pub struct Runner {
    simulation: Box<dyn Simulation>,
    metrics: Vec<Metric>,
    is_cluster: bool,
    seeds: Seeds,
    end: Micros,
    cap: Micros,
    /// Whether an action could take the leader away before the end.
    has_faults: bool,
    has_writes: bool,
    failure: Option<Phrase>,
}

impl Runner {
    /// Prepares a scenario's trials.
    pub fn new(scenario: &Scenario, seeds: Seeds) -> Runner {
        let (end, simulation) = (scenario.end(), scenario.start());
        let is_cluster = simulation.cluster_status().is_some();
        let due = || scenario.actions.iter().filter(|timed| timed.at.lo <= end);
        Runner {
            metrics: metrics_of(&*simulation),
            simulation,
            is_cluster,
            seeds,
            end,
            cap: cap(scenario),
            has_faults: is_cluster && due().any(|timed| timed.action.can_depose()),
            has_writes: due().any(|timed| matches!(timed.action, Action::Write(..))),
            failure: None,
        }
    }

    /// Runs the trials of these numbers, and adds them to a tally. None is run after a [failure](Self::failure).
    pub fn run(&mut self, trials: impl IntoIterator<Item = u32>, tally: &mut Tally) {
        for trial in trials {
            if self.failure.is_none() {
                self.run_one(trial, tally);
            }
        }
    }

    /// Why a script has failed in a trial, and with which seed.
    pub fn failure(&self) -> Option<&Phrase> {
        self.failure.as_ref()
    }

    fn run_one(&mut self, trial: u32, tally: &mut Tally) {
        self.simulation.restart(self.seeds.of(trial));
        self.simulation.run(Stop::at(self.end), None);
        let (measures, run) = (self.simulation.measures(), self.simulation.run_state());
        let mut outcome = Outcome {
            measures,
            own_readings: self.simulation.readings(),
            writes: Writes::default(),
            missed_writes: 0,
            length: run.now,
            waited_until: run.now,
            overtime: 0,
            violated: !run.violations.is_empty(),
            limited: run.limit.is_some(),
            is_cluster: self.is_cluster,
            has_faults: self.has_faults,
        };
        if let Some(Limit::Failure(why)) = run.limit {
            let seed = self.seeds.of(trial);
            self.failure = Some(phrase!("script.fails_in_trial", failure = why.clone(), seed));
        }
        if self.has_writes {
            let due = run.schedule.steps.iter().take_while(|step| step.at <= run.now);
            let sent = due.filter(|step| matches!(*step.action, Action::Write(..)));
            outcome.missed_writes = (sent.count() as u32).saturating_sub(measures.writes);
            outcome.writes = self.simulation.writes(self.end);
        }
        if !outcome.limited {
            self.run_on(&mut outcome);
        }
        tally.add(trial, &self.metrics, &outcome);
    }

    /// Goes past the end for the times that are still unknown. The totals stay as they were.
    fn run_on(&mut self, outcome: &mut Outcome) {
        let mut extra = FIRST_CHECK;
        while outcome.waited_until < self.cap {
            let before = self.unknown(outcome);
            if before == Unknown::default() {
                return;
            }
            let may_end = (before.election || before.failover) && self.simulation.may_be_led();
            if !may_end && before.own == 0 && before.writes == outcome.writes.lost {
                outcome.waited_until = self.cap;
                return;
            }
            let halt = self.simulation.run(Stop::at(self.cap.min(self.end + extra)), None);
            let (later, measures) = (self.simulation.measures(), &mut outcome.measures);
            measures.election = later.election;
            // A leader that comes back before another takes over was never lost.
            measures.leader_lost = later.leader_lost.filter(|&lost| lost <= self.end);
            measures.failover = measures.leader_lost.and(later.failover);
            let later = self.simulation.metrics().iter().zip(self.simulation.readings());
            for (reading, (metric, later)) in outcome.own_readings.iter_mut().zip(later) {
                if metric.is_awaited {
                    *reading = later;
                }
            }
            outcome.writes = self.simulation.writes(self.end);
            outcome.waited_until = self.simulation.run_state().now;
            if self.unknown(outcome) != before {
                outcome.overtime = outcome.waited_until - self.end;
            }
            if halt != Halt::Time {
                return;
            }
            extra *= 2;
        }
    }

    fn unknown(&self, Outcome { measures, own_readings, writes, .. }: &Outcome) -> Unknown {
        Unknown {
            election: self.is_cluster && measures.election.is_none(),
            failover: measures.leader_lost.is_some() && measures.failover.is_none(),
            own: own_readings.iter().filter(|it| matches!(it, Reading::Beyond(_))).count(),
            writes: writes.pending,
        }
    }
}
