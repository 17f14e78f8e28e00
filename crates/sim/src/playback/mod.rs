//! A run with a playhead: seeking, stepping, playing, and acting in the past.

mod history;
mod manual;
mod moving;
mod pacing;
mod trace;

pub use pacing::Speed;

use crate::action::Action;
use crate::engine::{Schedule, Simulation, Stop};
use crate::input::{Field, Problem};
use crate::limits;
use crate::link::Link;
use crate::scenario::Scenario;
use crate::time::{MILLISECOND, Micros, Moment};
use crate::trace::{Place, Trace};
use crate::view::{Board, Inspection, Target};
use history::History;
use hustings_protocol::{Operation, Window};
use hustings_text::Narrator;
use serde_json::Value;
use std::rc::Rc;

/// So much work takes a few milliseconds in a browser, whatever the run.
pub const SLICE: u32 = 4096;
const LEAST_EXTENSION: Micros = 4000 * MILLISECOND;

/// A scenario, what is known of its run, and a place in it.
pub struct Playback {
    scenario: Scenario,
    history: History,
    /// The state at the playhead. The lookahead has seen the next event too, or the end of that instant.
    present: Box<dyn Simulation>,
    /// A copy on its way to a far moment.
    seeker: Option<Box<dyn Simulation>>,
    /// How far the timeline reaches, if the run is stuck.
    stuck_until: Micros,
    /// How many times an action has started a new future.
    branches: u32,
    /// What playing has yet to spend: a fraction of a microsecond or, between steps, real milliseconds.
    unspent: f64,
}

impl Playback {
    /// Opens a scenario at time 0.
    pub fn new(scenario: impl Into<Scenario>) -> Playback {
        let scenario = scenario.into();
        let history = History::new(&scenario);
        let present = history.restore(Stop::after(0));
        let mut playback = Playback {
            scenario,
            history,
            present,
            seeker: None,
            stuck_until: 0,
            branches: 0,
            unspent: 0.0,
        };
        playback.settle();
        // Even the first instant can hold a whole budget of events.
        playback.approach(0.into());
        playback
    }

    /// The scenario, with the actions taken so far.
    pub fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    /// The state at the playhead.
    pub fn present(&self) -> &(dyn Simulation + 'static) {
        &*self.present
    }

    /// The playhead's time.
    pub fn now(&self) -> Micros {
        self.present.run_state().now
    }

    /// How many events have happened by the playhead.
    pub fn events(&self) -> u32 {
        self.present.run_state().events
    }

    /// The playhead's place in the trace.
    pub fn place(&self) -> Place {
        Place { time: self.now(), events: self.events() }
    }

    /// Exactly where the playhead stands.
    pub fn moment(&self) -> Moment {
        let after_events =
            self.is_within_instant().then(|| self.present.run_state().events_at(self.now()));
        Moment { time: self.now(), after_events }
    }

    /// Whether more is to happen at the playhead's instant.
    fn is_within_instant(&self) -> bool {
        self.events() < self.outline().len() && self.outline().times.at(self.events()) == self.now()
    }

    /// The latest time that the playhead can reach, as far as is known.
    fn last_time(&self) -> Micros {
        let ended = self.history.ended().filter(|_| !self.history.is_stuck());
        ended.unwrap_or(limits::TIME).min(self.scenario.deadline())
    }

    /// Makes the timeline reach a time.
    fn lengthen(&mut self, time: Micros) {
        let time = time.min(self.scenario.deadline());
        if self.history.is_stuck() {
            self.stuck_until = self.stuck_until.max(time);
        } else if time > self.scenario.end() {
            self.scenario.until = Some(time);
        }
    }

    /// Makes the timeline reach well past a time at its end.
    fn make_room(&mut self, time: Micros) {
        if time >= self.end() {
            self.lengthen((time + LEAST_EXTENSION.max(self.end() / 4)).min(limits::TIME));
        }
    }

    /// Does up to `work` more of the run, and says whether it is known to its end.
    pub fn explore(&mut self, work: u32) -> bool {
        self.history.explore(Stop::at(self.scenario.end()), work)
    }

    /// The state as far as the run is worked out.
    pub fn lookahead(&self) -> &(dyn Simulation + 'static) {
        self.history.lookahead()
    }

    /// A target's state at the playhead, and the actions on offer.
    pub fn inspect(&self, target: Target, narrator: Narrator) -> Option<Inspection> {
        let mut inspection = self.present.inspect(target, narrator.about(&*self.schedule()))?;
        inspection.offers.retain(|offer| self.scenario.allows_written(&offer.action));
        Some(inspection)
    }

    /// Logs, ballot boxes and the like at the playhead.
    pub fn boards(&self, window: Window, narrator: Narrator) -> Vec<Board> {
        self.present.boards(window, narrator.about(&*self.schedule()))
    }

    /// Applies a scenario's `do` to the state at the playhead. Later actions are dropped, but for an exercise's
    /// own; the past stays as it was.
    pub fn act(&mut self, action: &Value) -> Result<(), Problem> {
        let action = Action::read(
            &Field::new(action, "do"),
            self.scenario.algorithm.model().shape().actions,
            self.scenario.size,
            &self.scenario.regions,
        )?;
        self.scenario.algorithm.admit(&action)?;
        let (now, run) = (self.now(), self.present.run_state());
        if let Some(limit) = run.limit {
            return Err(limit.phrase().into());
        }
        let (applied, events) = (run.applied_steps(), run.events_at(now));
        let mut schedule = Schedule::clone(self.history.schedule());
        schedule.steps.truncate(applied);
        let at = Moment { time: now, after_events: self.has_more_now(&schedule).then_some(events) };
        let is_exercise = self.scenario.exercise.is_some();
        let at = match is_exercise {
            true => self.scenario.add_to_answer(applied, at, action.clone())?,
            false => self.scenario.branch((applied, events), at, action.clone()).map(|()| at)?,
        };
        let at = self.give_own_time(at);
        schedule.push(at, action);
        if is_exercise {
            // The exercise's own later actions stay, so the new one is not the last.
            schedule = Schedule::clone(&self.scenario.start().run_state().schedule);
        }
        self.history.branch(&mut *self.present, schedule);
        (self.seeker, self.stuck_until, self.branches) = (None, 0, self.branches + 1);

        // The playhead passes the action, and all that it sets off unless other events of the instant are to come.
        self.go(Moment { after_events: Some(if at.time == now { events + 1 } else { 1 }), ..at });
        if at.after_events.is_none() {
            self.approach(at);
        }
        Ok(())
    }

    /// The scenario after a `do` at the playhead, if that makes a member of the node after the last.
    /// The new node has been a spare until then, so the past stays as it was.
    pub fn grown_by(&self, action: &Value) -> Result<Option<Scenario>, Problem> {
        let (Scenario { algorithm, size, regions, .. }, run) =
            (&self.scenario, self.present.run_state());
        let most = (size + 1).min(limits::NODES as usize);
        let read = Action::read(
            &Field::new(action, "do"),
            algorithm.model().shape().actions,
            most,
            regions,
        );
        let Ok(action @ Action::Operate(_, Operation::Reconfigure { voters, learners })) = read
        else {
            return Ok(None);
        };
        if ((voters | learners) - self.scenario.nodes()).is_empty()
            || self.scenario.exercise.is_some()
        {
            return Ok(None);
        }
        algorithm.admit(&action)?;
        let mut grown = self.scenario.with_spare();
        grown.branch((run.applied_steps(), run.events_at(self.now())), self.moment(), action)?;
        Ok(Some(grown))
    }

    /// Whether more would happen at the playhead's instant under another schedule.
    fn has_more_now(&self, schedule: &Schedule) -> bool {
        self.is_within_instant() && {
            let mut probe = self.present.fork();
            probe.run_state_mut().schedule = Rc::new(schedule.clone());
            probe.run(Stop { events: self.events() + 1, ..Stop::at(self.now()) }, None);
            probe.run_state().events > self.events()
        }
    }

    /// The digest at a moment.
    pub fn digest_at(&mut self, moment: Moment) -> String {
        let stop = self.explore_to(moment, u32::MAX).expect("there is no bound on the work");
        if moment == self.moment() {
            return self.present.run_state().digest();
        }
        self.history.replay(stop, None);
        self.history.reader().run_state().digest()
    }

    /// The report at the playhead.
    pub fn report(&self, narrator: Narrator) -> Value {
        self.present.report(narrator)
    }

    /// A link that replays the run and opens at the playhead.
    pub fn link(&self) -> Link {
        Link {
            playhead: Some(self.moment()),
            digest: Some(self.present.run_state().digest()),
            ..Link::to(self.scenario.clone())
        }
    }
}
