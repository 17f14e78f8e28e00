//! A playback as a trace.

use super::Playback;
use crate::engine::{
    Event, Halt, Limit, Outline, Recorder, Schedule, Simulation, State, Stop, Violation,
};
use crate::limits;
use crate::time::{Micros, Moment};
use crate::trace::{BATCH, Place, Reached, Trace};
use std::ops::{Range, RangeInclusive};
use std::rc::Rc;

impl Trace for Playback {
    fn size(&self) -> usize {
        self.scenario.size
    }

    fn end(&self) -> Micros {
        match self.history.ended() {
            Some(ended) if self.history.is_stuck() => ended.max(self.stuck_until),
            Some(ended) => ended.min(self.scenario.end()),
            None if self.scenario.ends_by_itself() => {
                self.explored().max(self.lookahead().least_duration()).min(limits::TIME)
            }
            None => self.scenario.end(),
        }
    }

    fn outline(&self) -> &Outline {
        self.history.outline()
    }

    fn event(&mut self, index: u32) -> Option<&Event> {
        (index < self.outline().len()).then(|| self.history.event(index))
    }

    fn state(&mut self, place: Place) -> &dyn State {
        if place == self.place() {
            return &*self.present;
        }
        let stop = self.history.stop_after(place.events);
        self.history.replay(if place.time > stop.time { Stop::at(place.time) } else { stop }, None);
        self.history.reader()
    }

    fn explored(&self) -> Micros {
        self.history.explored()
    }

    fn schedule(&self) -> Rc<Schedule> {
        Rc::clone(self.history.schedule())
    }

    fn violations(&self) -> &[Violation] {
        &self.lookahead().run_state().violations
    }

    fn limit(&self) -> Option<Limit> {
        self.lookahead().run_state().limit
    }

    fn events_in(&mut self, range: Range<u32>) -> Vec<Event> {
        self.history.events(range)
    }

    fn locate(&mut self, moment: Moment) -> Reached {
        let stop = Stop::at_moment(moment, |earlier| {
            if self.history.reader().run_state().now != moment.time {
                self.history.replay(Stop::at(earlier), None);
            }
            let run = self.history.reader().run_state();
            run.events - run.events_at(moment.time)
        });
        let halt = self.history.replay(stop, None);
        self.reached(halt)
    }

    fn read(
        &mut self,
        stretch: RangeInclusive<Micros>,
        take: &mut dyn FnMut(&[Event]) -> bool,
    ) -> Reached {
        self.locate(Moment { time: *stretch.start(), after_events: Some(0) });
        let mut recorder = Recorder::Details(Vec::new());
        loop {
            let events = self.history.reader().run_state().events + BATCH;
            let stop = Stop { events, ..Stop::at(*stretch.end()) };
            let halt = self.history.replay(stop, Some(&mut recorder));
            if !take(&recorder.drain()) || halt != Halt::Events {
                return self.reached(halt);
            }
        }
    }
}

impl Playback {
    /// A copy of the run just before an event of the outline.
    pub fn fork_before(&mut self, event: u32) -> Option<Box<dyn Simulation>> {
        (event < self.outline().len()).then(|| {
            self.history.replay(self.history.stop_after(event), None);
            self.history.reader().fork()
        })
    }

    fn reached(&self, halt: Halt) -> Reached {
        let run = self.history.reader().run_state();
        Reached {
            place: Place { time: run.now, events: run.events },
            is_finished: halt == Halt::Finished,
            is_violated: !run.violations.is_empty(),
            limit: run.limit,
        }
    }
}
