//! Moving the playhead: to a moment, to an event, or by a step.

use super::{Playback, SLICE};
use crate::engine::{Halt, Stop};
use crate::time::{Micros, Moment};
use crate::trace::Trace;
use hustings_protocol::Weight;

/// A step looks no further ahead than this much work, so that it never holds up the page.
const MOST_WORK_A_STEP: u32 = 32 * SLICE;

impl Playback {
    /// Does up to `work` more of the run. Gives the stop at a moment, once all up to there is known.
    pub(super) fn explore_to(&mut self, moment: Moment, work: u32) -> Option<Stop> {
        let time = moment.time.min(self.scenario.deadline());
        if moment.after_events.is_some() && time > 0 {
            self.history.explore(Stop::at(time - 1), work).then_some(())?;
        }
        let stop = Stop::at_moment(Moment { time, ..moment }, |time| self.history.events_by(time));
        self.history
            .explore(stop, work)
            .then(|| Stop { time: stop.time.min(self.last_time()), ..stop })
    }

    /// Restores what is promised of `present` after it has moved: at the last event of an instant,
    /// the instant is over.
    pub(super) fn settle(&mut self) {
        let next = Stop { events: self.events() + 1, ..Stop::at(self.now()) };
        self.history.explore(next, u32::MAX);
        if !self.is_within_instant() {
            self.present.run(next, None);
        }
        self.lengthen(self.now());
    }

    /// Brings the playhead to a stop that is worked out.
    pub(super) fn reach(&mut self, stop: Stop) {
        if let Some(start) = self.history.better_start(&*self.present, stop) {
            self.present = start;
        }
        self.present.run(stop, None);
        self.present.run_state_mut().now = stop.time;
        self.settle();
    }

    /// Goes to a moment, however much work that takes. One past the end lengthens the run.
    pub fn go(&mut self, moment: Moment) {
        let stop = self.explore_to(moment, u32::MAX).expect("there is no bound on the work");
        self.reach(stop);
    }

    /// Does a slice of the work of going to a moment, and says whether the playhead is there.
    /// Until then it stays where it is.
    pub fn approach(&mut self, moment: Moment) -> bool {
        let Some(stop) = self.explore_to(moment, SLICE) else { return false };
        let latest = self.seeker.take();
        let start = self.history.better_start(&**latest.as_ref().unwrap_or(&self.present), stop);
        let mut seeker = start.or(latest).unwrap_or_else(|| self.present.fork());
        let work = seeker.run_state().work() + SLICE;
        let halt = seeker.run(Stop { work, ..stop }, None);
        if halt == Halt::Events && seeker.run_state().events < stop.events {
            self.seeker = Some(seeker);
            return false;
        }
        self.present = seeker;
        self.reach(stop);
        true
    }

    /// Goes to a time, that instant included.
    pub fn seek(&mut self, time: Micros) {
        self.go(time.into());
    }

    /// Goes to just after an event, if the run is worked out that far.
    pub fn seek_event(&mut self, index: u32) {
        if index < self.outline().len() {
            self.reach(self.history.stop_after(index + 1));
        }
    }

    /// Goes to the next event of at least this weight, even past the end of the timeline. If none is in sight,
    /// it goes to that end, and from there it lets time pass. On a manual network it takes a whole step.
    pub fn step_forward(&mut self, least: Weight) {
        if let Some(steps) = self.steps() {
            return self.seek_step(self.next_step(steps));
        }
        let last_work = self.history.work().saturating_add(MOST_WORK_A_STEP);
        let mut from = self.events();
        loop {
            if let Some(index) = self.outline().next(from, least) {
                let at = self.outline().times.at(index);
                if at > self.end() {
                    self.make_room(at);
                }
                return self.seek_event(index);
            }
            from = self.outline().len();
            let is_complete = self.history.work() >= last_work
                || self.history.explore(Stop::at(self.scenario.deadline()), SLICE);
            if is_complete && from == self.outline().len() {
                break;
            }
        }
        self.make_room(self.now());
        if self.explore(0) {
            self.seek(self.end().max(self.now()));
        } else {
            let stop = self.history.stop_after(from);
            self.reach(if from > self.events() { stop } else { Stop::at(self.explored()) });
        }
    }

    /// Goes to the previous event of at least this weight, or to the start if there is none.
    pub fn step_back(&mut self, least: Weight) {
        if let Some(steps) = self.steps() {
            return self.seek_step(steps.done.saturating_sub(1));
        }
        let events = self.events();
        let is_on_event = events > 0 && self.history.stop_after(events).time == self.now();
        let found = self.outline().previous(events - u32::from(is_on_event), least);
        self.reach(self.history.stop_after(found.map_or(0, |index| index + 1)));
    }
}
