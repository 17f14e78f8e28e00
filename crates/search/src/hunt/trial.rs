//! One trial: watches a run, and adds actions to its schedule as it goes.

use super::machines::Changed;
use super::profile::{FaultProfile, Scale};
use super::rng::Rng;
use super::{Ending, first_fault};
use hustings_protocol::{NodeId, Property, Weight};
use hustings_sim::action::Action;
use hustings_sim::engine::{ClusterStatus, Flight, Halt, Simulation, Stop};
use hustings_sim::limits;
use hustings_sim::scenario::Scenario;
use hustings_sim::time::Micros;
use std::rc::Rc;

/// The share of trials that end quietly, in per cent.
const QUIET_ENDINGS: u8 = 20;

pub struct Trial<'a> {
    pub simulation: &'a mut (dyn Simulation + 'static),
    pub base: &'a Scenario,
    pub scale: Scale,
    pub rng: Rng,
    pub profile: FaultProfile,
    pub writes: u32,
    pub changed: Changed,
    /// The winners of its handovers, in order.
    pub reigns: Vec<NodeId>,
}

/// Runs the trial of a seed to its end or its first violation, unless a limit comes first.
pub fn run(
    simulation: &mut (dyn Simulation + 'static),
    base: &Scenario,
    scale: Scale,
    seed: u32,
    wipes: bool,
) -> Ending {
    simulation.restart(seed);
    let mut rng = Rng::new(seed);
    let profile = FaultProfile::draw(&mut rng, scale, base.algorithm.changes_members());
    let (changed, reigns) = Default::default();
    let mut trial = Trial { simulation, base, scale, rng, profile, writes: 0, changed, reigns };
    let played = trial.play(Rng::new(!seed), wipes);
    // Under lasting faults, such as a network slower than its timers, a sound cluster stalls too.
    let first = trial.simulation.run_state().violations.first().map(|it| it.property);
    if scale.progress.is_some() && first == Some(Property::NO_PROGRESS) {
        return Ending::Limited;
    }
    let ended = played.and_then(|()| match scale.progress {
        Some(limit) if trial.rng.percent(QUIET_ENDINGS) => trial.end_quietly(limit),
        _ => Some(()),
    });
    match ended {
        Some(()) => Ending::Clean,
        None if first_fault(trial.simulation.run_state()).is_none() => Ending::Limited,
        None => Ending::Violated,
    }
}

impl Trial<'_> {
    /// Here and below, `None` means that the trial is over.
    fn play(&mut self, machine_rng: Rng, wipes: bool) -> Option<()> {
        self.wait(0)?;
        if let Some(network) = self.profile.network {
            self.change_network(network)?;
        }
        self.add_machine_moves(machine_rng, wipes)?;
        self.write_to_several()?;
        let mut focus = None;
        for _ in 0..self.profile.move_count {
            if !self.rng.percent(self.profile.back_to_back) {
                focus = self.await_trigger()?;
            }
            let chosen = self.rng.pick(&self.profile.moves);
            self.make(chosen, focus)?;
        }
        // Damage often shows only when the sides meet again, and a split brain only when they do not.
        if self.rng.percent(self.profile.repair) {
            let pause = self.rng.log_uniform(self.scale.latency, self.scale.timeout);
            self.wait(pause)?;
            self.repair_all()?;
        }
        // However quick the moves were, the first timers get to end.
        self.wait(self.profile.settle_time.max(self.scale.timeout.saturating_sub(self.now())))
    }

    /// Runs to an event that calls for a move, and gives its node, or else until it has waited long enough.
    fn await_trigger(&mut self) -> Option<Option<NodeId>> {
        let wait = self.profile.longest_wait / 2 + self.rng.up_to(self.profile.longest_wait / 2);
        let deadline = self.now() + wait;
        loop {
            let weight = if self.rng.percent(self.profile.at_decision) {
                Some(Weight::Decision)
            } else {
                self.rng.percent(self.profile.at_milestone).then_some(Weight::Milestone)
            };
            let Halt::Moment(node) =
                self.advance(deadline, weight.or(Some(self.least_weight())))?
            else {
                return Some(None);
            };
            if weight.is_some()
                || self.rng.percent(self.profile.at_broadcast) && self.has_broadcast()
            {
                self.wait(0)?;
                return Some(node);
            }
        }
    }

    /// The least weight of the events that this trial watches for.
    fn least_weight(&self) -> Weight {
        let FaultProfile { at_decision, at_broadcast, .. } = self.profile;
        if at_decision + at_broadcast > 0 { Weight::Decision } else { Weight::Milestone }
    }

    pub fn has_broadcast(&self) -> bool {
        self.flights().iter().filter(|flight| flight.departure == self.now()).count() > 1
    }

    pub fn flights(&self) -> Vec<Flight> {
        let mut flights = Vec::new();
        self.simulation.list_flights(&mut flights);
        flights
    }

    pub fn advance(&mut self, time: Micros, weight: Option<Weight>) -> Option<Halt> {
        let halt =
            self.simulation.run(Stop { events: self.scale.events, weight, ..Stop::at(time) }, None);
        let goes_on = matches!(halt, Halt::Time | Halt::Moment(_)) && time < limits::TIME;
        (goes_on && self.simulation.run_state().violations.is_empty()).then_some(halt)
    }

    /// Lets time pass, to the end of an instant, where its actions go.
    pub fn wait(&mut self, time: Micros) -> Option<()> {
        self.advance(self.now() + time, None).map(drop)
    }

    pub fn act(&mut self, action: Action) -> Option<()> {
        let run = self.simulation.run_state_mut();
        Rc::make_mut(&mut run.schedule).push(run.now.into(), action);
        self.wait(0)
    }

    pub fn now(&self) -> Micros {
        self.simulation.run_state().now
    }

    pub fn cluster_status(&self) -> ClusterStatus {
        self.simulation.cluster_status().expect("only clusters are hunted")
    }
}
