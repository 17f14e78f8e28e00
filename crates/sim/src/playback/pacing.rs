//! How fast playback goes. It never affects what happens.

use super::{Playback, SLICE};
use crate::engine::{Halt, Stop};
use crate::limits;
use crate::time::{MILLISECOND, Micros, to_ms};
use crate::trace::Trace;
use crate::view::{Playhead, StopReason};
use hustings_protocol::Weight;

/// Real milliseconds that a typical motion takes when it matters, when it is a heartbeat, and when nothing moves.
const WALL_MS_A_BEAT: [f64; 3] = [1100.0, 170.0, 35.0];
/// A decision's sentence stays up about this long, if slowing down this many times is enough for that.
const WALL_MS_A_DECISION: f64 = 700.0;
const MOST_SLOWING: f64 = 3.0;
/// Larger clusters decide too much for every sentence to be read.
const MOST_NODES_READ: usize = 9;
/// No wait between two events of note lasts longer than this.
const WALL_MS_A_WAIT: f64 = 2500.0;
/// The lookahead stays this many beats ahead, to see the next event of note coming.
const BEATS_AHEAD: Micros = 400;
/// One call does no more work than this, so that a storm slows playback and not the page.
const MOST_WORK_A_CALL: u32 = 5 * SLICE;

/// How fast to play.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Speed {
    /// Slow while messages that matter fly, and quick through waiting.
    Auto,
    /// This much simulated time for each unit of real time.
    Fixed(f64),
}

impl Playback {
    /// Where playback stands.
    pub fn playhead(&self) -> Playhead {
        let steps = self.steps();
        let is_over = match steps {
            Some(steps) => self.next_step(steps) > steps.total,
            None => self.now() >= self.last_time() && self.events() == self.outline().len(),
        };
        let stop = is_over.then_some(StopReason::End);
        Playhead {
            time_ms: to_ms(self.now()),
            moment: self.moment().into(),
            events: self.events(),
            version: self.version(),
            end_ms: to_ms(self.end()),
            steps,
            stop,
        }
    }

    /// The same wherever the frame is the same, however the playhead came there.
    fn version(&self) -> u32 {
        // A frame tells of a routine event only while the playhead stands on it.
        let is_on_event = self.after(self.events()) == self.place();
        let within_run = 2 * self.present.run_state().work() + u32::from(is_on_event);
        self.branches.wrapping_mul(4 * limits::EVENTS).wrapping_add(within_run)
    }

    /// Plays on for some real time, lengthening the run at its end and stopping at a violation.
    pub fn advance(&mut self, wall_ms: f64, speed: Speed) -> Playhead {
        if let Some(steps) = self.steps() {
            return self.advance_by_steps(wall_ms, steps);
        }
        let (now, events) = (self.now(), self.events());
        let (rate, barrier) = match speed {
            Speed::Fixed(factor) => (factor * MILLISECOND as f64, None),
            Speed::Auto => self.automatic_rate(),
        };
        let span = (rate * wall_ms).max(0.0) + self.unspent;
        self.unspent = if span.is_finite() { span.fract() } else { 0.0 };
        let target = now
            .saturating_add(span as Micros)
            .min(barrier.unwrap_or(limits::TIME))
            .min(self.scenario.deadline());
        self.history.explore(Stop::at(target), MOST_WORK_A_CALL);
        let target = target.min(self.last_time());
        self.make_room(target);

        let violation = self.violations().iter().map(|it| it.event).find(|&it| it >= events);
        let (done, known) = (self.present.run_state().work(), self.history.work());
        let is_known = self.history.explore(Stop::at(target), 0);
        let stop = Stop {
            events: violation.map_or(u32::MAX, |event| event + 1),
            work: (done + MOST_WORK_A_CALL).min(if is_known { u32::MAX } else { known }),
            ..Stop::at(target)
        };
        match self.present.run(stop, None) {
            Halt::Finished => self.present.run_state_mut().now = target,
            // It may stand between an event and a silent timer of one instant, where no moment is.
            Halt::Events if !self.present.run_state().is_before(Stop::after(self.events())) => {
                let next = Stop { events: self.events() + 1, ..Stop::at(self.now()) };
                self.present.run(next, None);
            }
            _ => {}
        }
        self.settle();
        let is_violated = self.present.run_state().violations.iter().any(|it| it.event >= events);
        let playhead = self.playhead();
        Playhead {
            stop: is_violated.then_some(StopReason::Violation).or(playhead.stop),
            ..playhead
        }
    }

    /// Microseconds for each real millisecond, and a time not to hurry past.
    fn automatic_rate(&mut self) -> (f64, Option<Micros>) {
        let pace = self.present.pace();
        let beat = pace.beat.max(MILLISECOND / 10);
        self.history.explore(
            Stop::at((self.now() + BEATS_AHEAD * beat).min(self.scenario.end())),
            SLICE / 2,
        );
        let [slow, brisk, quick] = WALL_MS_A_BEAT.map(|wall_ms| beat as f64 / wall_ms);
        let (gap, next) = self.gap(Weight::Plain);
        let hurried = gap.unwrap_or(0.0) / WALL_MS_A_WAIT;
        match pace.motion {
            None => (quick.max(hurried), next),
            Some(Weight::Routine) => (brisk.max(hurried), next),
            Some(_) => {
                let readable =
                    self.gap(Weight::Decision).0.filter(|_| self.scenario.size <= MOST_NODES_READ);
                let rate = readable.map_or(slow, |gap| {
                    (gap / WALL_MS_A_DECISION).clamp(slow / MOST_SLOWING, slow)
                });
                (rate.max(hurried), None)
            }
        }
    }

    /// The time between the events of a weight on either side of the playhead, and when the later one is.
    fn gap(&self, least: Weight) -> (Option<f64>, Option<Micros>) {
        let time = |index: u32| self.outline().times.at(index);
        let next = self.outline().next(self.events(), least).map(time);
        (
            next.map(|next| {
                (next - self.outline().previous(self.events(), least).map_or(0, time)) as f64
            }),
            next,
        )
    }
}
