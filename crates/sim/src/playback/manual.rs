//! A run on a manual network is played by steps and not by time. A step is an action and all that it sets off.

use super::Playback;
use crate::engine::Stop;
use crate::time::{MILLISECOND, Moment};
use crate::trace::Trace;
use crate::view::{Playhead, Steps, StopReason, Waiting};
use hustings_protocol::{NodeId, Weight};
use hustings_text::Narrator;

/// In playback, real milliseconds for which a step stays up: one in which a node decides something, and any other.
const WALL_MS_A_DECISION: f64 = 2400.0;
const WALL_MS_A_STEP: f64 = 1300.0;

impl Playback {
    /// How many steps have begun by the playhead, and how many there are, if the network is manual.
    pub fn steps(&self) -> Option<Steps> {
        self.scenario.manual.then(|| {
            let done = self.present.run_state().applied_steps() as u32;
            let total = match self.limit() {
                Some(_) => self.outline().actions.len(),
                None => self.history.schedule().steps.partition_point(|it| it.at <= self.end()),
            };
            Steps { done, total: total as u32 }
        })
    }

    /// What waits at the playhead: for one node, or for all.
    pub fn waiting(&self, node: Option<NodeId>, narrator: Narrator) -> Waiting {
        self.present.waiting(node, narrator.about(&*self.schedule()).briefly())
    }

    /// Goes to the end of a step, counted from 1. In step 0 the nodes start.
    pub fn seek_step(&mut self, step: u32) {
        let step = step.min(self.steps().map_or(0, |it| it.total));
        let last = step.checked_sub(1).map(|last| &self.history.schedule().steps[last as usize]);
        self.history.explore(Stop::at(last.map_or(0, |it| it.at)), u32::MAX);
        self.reach(self.history.stop_after(self.outline().end_of_step(step)));
        self.unspent = 0.0;
    }

    /// The step after the playhead, or the one that it stands within.
    pub(super) fn next_step(&self, Steps { done, .. }: Steps) -> u32 {
        done + u32::from(self.events() == self.outline().end_of_step(done))
    }

    /// Takes the next step once the present one has had time to be read.
    pub(super) fn advance_by_steps(&mut self, wall_ms: f64, steps: Steps) -> Playhead {
        let (events, outline) = (self.events(), self.outline());
        let decides = outline.previous(events, Weight::Decision)
            > outline.actions_before(events).last().copied();
        self.unspent += wall_ms;
        if self.unspent >= if decides { WALL_MS_A_DECISION } else { WALL_MS_A_STEP } {
            self.seek_step(self.next_step(steps));
        }
        let is_violated = self.present.run_state().violations.iter().any(|it| it.event >= events);
        let playhead = self.playhead();
        Playhead {
            stop: is_violated.then_some(StopReason::Violation).or(playhead.stop),
            ..playhead
        }
    }

    /// Moves the action that has just been added at a moment to the next whole millisecond, if it is a new step
    /// and the run lasts so long. Each step then has a time of its own, for links, captions and diagrams.
    pub(super) fn give_own_time(&mut self, at: Moment) -> Moment {
        let time = (at.time / MILLISECOND + 1) * MILLISECOND;
        let is_step = self.scenario.manual && at.after_events.is_none() && time <= self.end();
        let Some(added) = self.scenario.actions.last_mut().filter(|_| is_step) else { return at };
        added.at = time.into();
        time.into()
    }
}
