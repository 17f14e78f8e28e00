//! How far a run has got, and the bookkeeping that every event goes through.

use super::digest::Digest;
use super::{Fact, Halt, Happening, Key, Property, Recorder, Schedule, Stop, Violation, Weight};
use crate::limits;
use crate::time::Micros;
use hustings_protocol::{NodeId, NodeSet};
use hustings_text::{Phrase, phrase};
use std::rc::Rc;

/// Handling this many log entries or queue slots in bulk counts as one event against the budget.
const ITEMS_PER_EVENT: usize = 16;

/// A limit that a run can meet on its way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// [`limits::EVENTS`].
    Events,
    /// [`limits::IN_FLIGHT`].
    InFlight,
    /// [`limits::TIME`], for a run that ends by itself.
    Time,
    /// A node's code, such as a script, has failed for this reason.
    Failure(&'static Phrase),
}

impl Limit {
    /// The limit, named.
    pub fn phrase(self) -> Phrase {
        match self {
            Limit::Events => phrase!("limit.events", most = limits::EVENTS),
            Limit::Failure(why) => why.clone(),
            Limit::Time => phrase!("limit.time"),
            Limit::InFlight => phrase!("limit.in_flight", most = limits::IN_FLIGHT),
        }
    }
}

/// An event that has begun, with what it takes to undo that.
#[derive(Clone, Copy)]
pub struct Tentative {
    before: Digest,
    begun: Digest,
    instant: (Micros, u32),
}

/// The state that every kind of simulation has.
#[derive(Clone, Default)]
pub struct RunState {
    /// The simulated time.
    pub now: Micros,
    /// How many events have happened.
    pub events: u32,
    /// The actions in order of time. Those not yet applied may be replaced between runs.
    pub schedule: Rc<Schedule>,
    /// The first violation of each property, in order of time.
    pub violations: Vec<Violation>,
    /// The limit that ended the run, if one did.
    pub limit: Option<Limit>,
    /// Set by a simulation that has nothing left to do and ends by itself.
    pub finished: bool,
    digest: Digest,
    applied_steps: usize,
    /// The time of the latest event, and the index of that instant's first.
    instant: (Micros, u32),
    /// Work besides events: bulk work, and timers that came to nothing.
    other_work: u32,
    stop: Stop,
    /// The count of events at which this call of `run` ends. Other work lowers it.
    last_event: u32,
    /// The first place in the order of events that must wait for the stop or the next action.
    horizon: Key,
    /// The instant of the next action, if that goes between its events.
    split_instant: Option<Micros>,
    has_noted: bool,
    /// A timer has come to nothing since the latest event.
    is_past_event: bool,
    node: Option<NodeId>,
    at_moment: bool,
    /// A recorder or the stop wants to hear of notes.
    is_watched: bool,
    recorder: Option<Box<Recorder>>,
}

impl RunState {
    /// Time 0, with nothing done.
    pub fn new(schedule: Rc<Schedule>) -> RunState {
        RunState { schedule, ..RunState::default() }
    }

    /// Sixteen hex digits that cover all that could be observed so far.
    pub fn digest(&self) -> String {
        self.digest.hex()
    }

    /// What the run has cost so far, counted in events.
    pub fn work(&self) -> u32 {
        self.events.saturating_add(self.other_work)
    }

    /// Whether the run can still be brought to a stop, and has not gone past it.
    pub fn is_before(&self, stop: Stop) -> bool {
        self.now <= stop.time && (self.events, self.is_past_event) <= (stop.events, false)
    }

    pub(super) fn open(&mut self, stop: Stop, recorder: Option<&mut Recorder>) {
        let work = if self.limit.is_some() { 0 } else { stop.work.min(limits::EVENTS) };
        self.stop = Stop { time: stop.time.min(limits::TIME), work, ..stop };
        self.last_event = stop.events.min(work.saturating_sub(self.other_work));
        self.at_moment = false;
        self.finished = false;
        self.is_watched = recorder.is_some() || stop.weight.is_some();
        self.recorder = recorder.map(|recorder| Box::new(recorder.take()));
        self.find_horizon();
    }

    pub(super) fn close(&mut self, recorder: Option<&mut Recorder>) -> Halt {
        if let Some((returned, recorded)) = recorder.zip(self.recorder.take()) {
            *returned = *recorded;
        }
        if self.work() >= limits::EVENTS {
            self.limit.get_or_insert(Limit::Events);
        }
        match self.limit {
            Some(limit) => Halt::Limit(limit),
            None if self.at_moment => Halt::Moment(self.node),
            None if !self.may_continue() => Halt::Events,
            None if self.finished => Halt::Finished,
            None => {
                self.now = self.now.max(self.stop.time);
                Halt::Time
            }
        }
    }

    /// How many events have happened at an instant that is not yet over.
    pub fn events_at(&self, time: Micros) -> u32 {
        if self.instant.0 == time { self.events - self.instant.1 } else { 0 }
    }

    #[inline(never)] // It is rare, and would crowd the event loop.
    fn find_horizon(&mut self) {
        (self.horizon, self.split_instant) = (Key::end_of(self.stop.time), None);
        let Some(step) = self.schedule.steps.get(self.applied_steps) else { return };
        let is_due = step.after_events.is_some_and(|count| self.events_at(step.at) >= count);
        let before_step = if is_due { Key::start_of(step.at) } else { Key::end_of(step.at) };
        self.horizon = self.horizon.min(before_step);
        if step.after_events.is_some() {
            self.split_instant = Some(step.at);
        }
    }

    /// Whether another event may happen in this call of `run`.
    pub fn may_continue(&self) -> bool {
        self.events < self.last_event
    }

    /// Whatever is due before this comes before the next action and before the stop.
    pub fn horizon(&self) -> Key {
        self.horizon
    }

    /// How many of the schedule's actions have been applied.
    pub fn applied_steps(&self) -> usize {
        self.applied_steps
    }

    /// Whether the schedule holds actions that have not been applied.
    pub fn has_steps_left(&self) -> bool {
        self.applied_steps < self.schedule.steps.len()
    }

    /// Begins the event of the next action, if it is due before the stop, and gives its place in the schedule.
    pub fn begin_step(&mut self) -> Option<usize> {
        let place = self.applied_steps;
        let step = self.schedule.steps.get(place).filter(|step| step.at <= self.stop.time)?;
        let (at, fingerprint) = (step.at, step.fingerprint);
        self.applied_steps += 1;
        self.begin(at, None, None, Fact::ACTION, || (Happening::Action, Weight::Milestone));
        self.absorb(Fact::ACTION, fingerprint);
        self.find_horizon();
        Some(place)
    }

    /// Begins an event. `describe` is called only for a recorder.
    pub fn begin(
        &mut self,
        at: Micros,
        node: Option<NodeId>,
        cause: Option<u32>,
        fact: Fact,
        describe: impl FnOnce() -> (Happening, Weight),
    ) {
        if self.advance(at, node, fact) {
            let (happening, weight) = describe();
            self.record(cause, happening, weight);
        }
    }

    /// Begins an event in which only a check speaks, and which the digest therefore leaves out.
    pub fn begin_check(&mut self, at: Micros, cause: u32) {
        let digest = self.digest;
        self.begin(at, None, Some(cause), Fact::ACTION, || (Happening::Local, Weight::Milestone));
        self.digest = digest;
    }

    /// Begins a timer's event, which [`RunState::retract_if_silent`] may take back.
    pub fn begin_timer(&mut self, at: Micros, node: NodeId, cause: u32) -> Tentative {
        const TIMER: Fact = Fact::named("timer");
        let (before, instant) = (self.digest, self.instant);
        self.begin(at, Some(node), Some(cause), TIMER, || (Happening::Local, Weight::Routine));
        self.has_noted = false;
        Tentative { before, begun: self.digest, instant }
    }

    /// Takes back an event that has noted nothing and had no outcome, and says whether it did.
    pub fn retract_if_silent(&mut self, event: Tentative) -> bool {
        if self.has_noted || self.digest != event.begun {
            return false;
        }
        (self.digest, self.instant, self.is_past_event) = (event.before, event.instant, true);
        self.events -= 1;
        self.spend(1);
        self.find_horizon();
        if let Some(recorder) = &mut self.recorder {
            recorder.retract();
        }
        true
    }

    /// The first half of [`RunState::begin`]. It says whether a recorder wants the second.
    #[inline(always)] // Every delivery does this, and a call would cost as much again.
    pub(crate) fn advance(&mut self, at: Micros, node: Option<NodeId>, fact: Fact) -> bool {
        self.instant = (at, self.events - self.events_at(at));
        (self.now, self.node, self.is_past_event) = (at, node, false);
        self.events += 1;
        self.digest.add_event(at, node, fact);
        if Some(at) == self.split_instant {
            self.find_horizon();
        }
        self.recorder.is_some()
    }

    #[cold]
    pub(crate) fn record(&mut self, cause: Option<u32>, happening: Happening, weight: Weight) {
        if let Some(recorder) = &mut self.recorder {
            recorder.begin(self.events - 1, self.now, self.node, cause, happening, weight);
        }
    }

    /// The index of the event that is happening.
    pub fn current(&self) -> u32 {
        self.events - 1
    }

    /// Says which node the current event happens on, once an action has found it.
    pub fn locate(&mut self, node: NodeId) {
        self.node = Some(node);
        if let Some(recorder) = &mut self.recorder {
            recorder.locate(node);
        }
    }

    /// Folds an outcome of the current event into the digest.
    pub fn absorb(&mut self, fact: Fact, value: u64) {
        self.digest.add_outcome(fact, value);
    }

    /// Says what the current event decided. `tell` is called only for a recorder of details.
    #[inline(always)] // Unwatched, a note then costs one test, and is never built.
    pub fn note(&mut self, weight: Weight, tell: impl FnOnce() -> Phrase) {
        if self.begin_note()
            && let Some(notes) = self.weigh(weight)
        {
            notes.push(tell().weighing(weight));
        }
    }

    /// The first half of [`RunState::note`]. It says whether anyone wants the second.
    pub(crate) fn begin_note(&mut self) -> bool {
        self.has_noted = true;
        self.is_watched
    }

    #[cold]
    fn weigh(&mut self, weight: Weight) -> Option<&mut Vec<Phrase>> {
        if self.stop.weight.is_some_and(|wanted| weight >= wanted) {
            self.at_moment = true;
            self.last_event = 0;
        }
        self.recorder.as_mut()?.weigh(weight)
    }

    /// The recorder, while one is watching.
    pub fn recorder(&mut self) -> Option<&mut Recorder> {
        self.recorder.as_deref_mut()
    }

    /// Whether a property has been violated.
    pub fn has_violated(&self, property: Property) -> bool {
        self.violations.iter().any(|violation| violation.property == property)
    }

    /// Records that the current event broke a property, unless an earlier one did.
    #[cold]
    pub fn violate(&mut self, property: Property, nodes: NodeSet, explanation: Phrase) {
        if !self.has_violated(property) {
            self.note(Weight::Milestone, || {
                phrase!("event.violation", explanation = explanation.clone())
            });
            self.violations.push(Violation {
                property,
                at: self.now,
                event: self.current(),
                nodes,
                explanation,
            });
        }
    }

    /// Counts bulk work against the budget of events, so that no scenario can make events slow without end.
    pub fn charge(&mut self, items: usize) {
        self.spend((items / ITEMS_PER_EVENT) as u32);
    }

    fn spend(&mut self, work: u32) {
        self.other_work = self.other_work.saturating_add(work);
        self.last_event = self.last_event.min(self.stop.work.saturating_sub(self.other_work));
    }

    /// Ends the run after the current event.
    #[cold]
    pub fn meet(&mut self, limit: Limit) {
        self.limit.get_or_insert(limit);
        self.last_event = 0;
    }
}
