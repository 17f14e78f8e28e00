//! Moving a recording's playhead. Real events come in bursts, so by default each gets its own time on the stage.

use super::Recording;
use hustings_present::frames;
use hustings_protocol::Weight;
use hustings_sim::time::{MILLISECOND, Micros, Moment, to_ms};
use hustings_sim::trace::{Place, Trace};
use hustings_sim::view::{Frame, Playhead, StopReason};
use hustings_text::Narrator;

/// Real milliseconds for which an event's sentence stays up, by its weight.
const WALL_MS: [f64; 4] = [80.0, 900.0, 1900.0, 2200.0];

impl Recording {
    /// The playhead's place in the trace.
    pub fn place(&self) -> Place {
        let time = self.playhead as Micros;
        Place { time, events: self.outline.times.partition_point(|at| at <= time) }
    }

    /// Where playback stands.
    pub fn playhead(&self) -> Playhead {
        let Place { time, events } = self.place();
        Playhead {
            steps: None,
            time_ms: self.playhead / MILLISECOND as f64,
            moment: Moment::from(time).into(),
            events,
            version: events,
            end_ms: to_ms(self.end()),
            stop: (time >= self.end()).then_some(StopReason::End),
        }
    }

    /// Goes to a time, that instant included.
    pub fn seek(&mut self, time: Micros) {
        self.playhead = time.min(self.end()) as f64;
    }

    /// Goes to the next or the previous event of at least a weight, or else to that end.
    pub fn step(&mut self, is_forward: bool, least: Weight) {
        let place = self.place();
        let earlier =
            place.events - u32::from(place.events > 0 && self.after(place.events) == place);
        let found = if is_forward {
            self.outline.next(place.events, least)
        } else {
            self.outline.previous(earlier, least)
        };
        let end = if is_forward { self.end() } else { 0 };
        self.seek(found.map_or(end, |index| self.outline.times.at(index)));
    }

    /// Plays on for some real time, at a multiple of real speed or else an event at a time. It stops at a violation.
    pub fn advance(&mut self, wall_ms: f64, speed: Option<f64>) -> Playhead {
        let done = self.place().events;
        let (from, until) =
            (self.after(done).time, self.events.get(done as usize).map_or(self.end(), |it| it.at));
        let target = match speed {
            Some(speed) => self.playhead + wall_ms * speed * MILLISECOND as f64,
            None => {
                let latest = done
                    .checked_sub(1)
                    .map_or(Weight::Plain, |it| self.outline.weights[it as usize]);
                let flight = self.events.get(done as usize).filter(|it| it.transit().is_some());
                let weight =
                    latest.max(flight.map_or(Weight::Routine, |it| it.weight.min(Weight::Plain)));
                (self.playhead + (until - from) as f64 * wall_ms / WALL_MS[weight as usize])
                    .min(until as f64)
            }
        };
        let violation = self.violations.iter().find(|it| it.event >= done).map(|it| it.at as f64);
        self.playhead = target.max(self.playhead).min(violation.unwrap_or(self.end() as f64));
        let playhead = self.playhead();
        let is_violated = violation == Some(self.playhead);
        Playhead {
            stop: is_violated.then_some(StopReason::Violation).or(playhead.stop),
            ..playhead
        }
    }

    /// What to draw at the playhead. The caption is always the latest event of note, as its line stands beside it.
    pub fn frame(&mut self, narrator: Narrator) -> Frame {
        let place = self.place();
        let latest = Vec::from_iter(self.outline.previous(place.events, Weight::Plain));
        Frame {
            caption: frames::tell(self, &latest, narrator).pop(),
            ..frames::frame(self, place, narrator)
        }
    }
}
