//! What views read of a run, whether it is replayed or was recorded.

use crate::engine::{Event, Limit, Outline, Schedule, State, Stop, Violation};
use crate::time::{Micros, Moment};
use std::ops::{Range, RangeInclusive};
use std::rc::Rc;

/// [`Trace::read`] hands over this many events at a time, so that a long run needs little memory.
pub const BATCH: u32 = 1024;

/// Where a reader stands in a trace.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    /// The time.
    pub time: Micros,
    /// How many events have happened.
    pub events: u32,
}

/// How far a reader got, and how the run stood there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reached {
    /// Where.
    pub place: Place,
    /// Whether the run had ended by itself.
    pub is_finished: bool,
    /// Whether a property had been violated.
    pub is_violated: bool,
    /// The limit that cut the run short, if one did.
    pub limit: Option<Limit>,
}

/// A run's outline, events and states. Reading may replay, so some of it needs `&mut self`.
pub trait Trace {
    /// How many nodes there are.
    fn size(&self) -> usize;

    /// The end of the timeline.
    fn end(&self) -> Micros;

    /// The events known so far, in a few bytes each.
    fn outline(&self) -> &Outline;

    /// The details of an event in the outline.
    fn event(&mut self, index: u32) -> Option<&Event>;

    /// The state at a place in the outline.
    fn state(&mut self, place: Place) -> &dyn State;

    /// The time up to which the outline is complete.
    fn explored(&self) -> Micros {
        self.end()
    }

    /// The actions that were taken, with the values that clients wrote.
    fn schedule(&self) -> Rc<Schedule> {
        Rc::default()
    }

    /// The violations among the outline's events.
    fn violations(&self) -> &[Violation] {
        &[]
    }

    /// The limit that cut the run short, if one did.
    fn limit(&self) -> Option<Limit> {
        None
    }

    /// The place just after a count of the outline's events.
    fn after(&self, events: u32) -> Place {
        let time = events.checked_sub(1).map_or(0, |last| self.outline().times.at(last));
        Place { time, events }
    }

    /// A range of the outline's events, for a reader who goes forward and does not come back.
    fn events_in(&mut self, range: Range<u32>) -> Vec<Event> {
        range.filter_map(|index| self.event(index).cloned()).collect()
    }

    /// Finds a moment. A source that can should do so beyond the outline too, without lengthening it.
    fn locate(&mut self, moment: Moment) -> Reached {
        let by = |time| self.outline().times.partition_point(|at| at <= time);
        let stop = Stop::at_moment(moment, by);
        let place = Place { time: moment.time, events: stop.events.min(by(stop.time)) };
        let is_violated = self.violations().iter().any(|it| it.event < place.events);
        let limit = self.limit().filter(|_| moment.time >= self.explored());
        Reached { place, is_finished: false, is_violated, limit }
    }

    /// Hands over a stretch's events in batches, for as long as they are wanted. Like `locate`, it may go
    /// beyond the outline.
    fn read(
        &mut self,
        stretch: RangeInclusive<Micros>,
        take: &mut dyn FnMut(&[Event]) -> bool,
    ) -> Reached {
        let first = self.outline().times.partition_point(|at| at < *stretch.start());
        let end = self.locate((*stretch.end()).into());
        let mut starts = (first..end.place.events).step_by(BATCH as usize);
        starts.all(|start| take(&self.events_in(start..end.place.events.min(start + BATCH))));
        end
    }
}
