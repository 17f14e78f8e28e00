//! What every simulation shares: the clock, the queue, the schedule of actions, the trace and violations.

mod cluster_status;
mod digest;
mod key;
mod measures;
mod metric;
mod outline;
mod queue;
mod recorder;
mod report;
mod run_state;
mod schedule;
mod violation;
mod wheel;

pub use cluster_status::{ClusterStatus, Flight, Probe, Writes};
pub use digest::Fact;
pub use hustings_protocol::{Property, RequestId, Weight, Window};
pub use key::{Key, Serials};
pub use measures::Measures;
pub use metric::{Metric, Reading, Unit};
pub use outline::{Outline, Record, RoleChange, Times};
pub use queue::Queue;
pub use recorder::{Event, Happening, Recorder, Transit};
pub use report::{Report, reported};
pub use run_state::{Limit, RunState, Tentative};
pub use schedule::{Schedule, Step};
pub use violation::Violation;

use crate::limits;
use crate::time::{self, Micros, Moment};
use crate::view::{Board, Inspection, Stage, Target, TimerWarning, Waiting};
use hustings_protocol::NodeId;
use hustings_text::{Narrator, Phrase};
use serde_json::Value;
use std::any::Any;

/// Where a call of [`run`](trait.Simulation.html#method.run) stops: at whichever comes first.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stop {
    /// After everything of this instant.
    pub time: Micros,
    /// When this many events have happened in all.
    pub events: u32,
    /// After an event with a note of at least this weight.
    pub weight: Option<Weight>,
    /// When this much [work](RunState::work) has been done in all.
    pub work: u32,
}

impl Stop {
    /// After everything of an instant.
    pub fn at(time: Micros) -> Stop {
        Stop { time, events: u32::MAX, weight: None, work: u32::MAX }
    }

    /// At a moment, given how many events happen up to the end of any earlier instant.
    pub fn at_moment(moment: Moment, events_by: impl FnOnce(Micros) -> u32) -> Stop {
        match (moment.after_events, moment.time.checked_sub(1)) {
            (None, _) => Stop::at(moment.time),
            (Some(0), Some(earlier)) => Stop::at(earlier),
            (Some(count), earlier) => Stop {
                events: earlier.map_or(0, events_by).saturating_add(count),
                ..Stop::at(moment.time)
            },
        }
    }

    /// When this many events have happened in all.
    pub fn after(events: u32) -> Stop {
        Stop { events, ..Stop::at(limits::TIME) }
    }
}

/// Why a run stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    /// It reached the time asked for.
    Time,
    /// It reached the count of events, or of work, asked for.
    Events,
    /// An event of the weight asked for has just happened, on this node.
    Moment(Option<NodeId>),
    /// Nothing is left to do, and the run ends by itself.
    Finished,
    /// It met a limit, and can go no further.
    Limit(Limit),
}

/// How much is going on, for playback to pace itself by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pace {
    /// How long one motion on the stage typically takes, such as a message's flight.
    pub beat: Micros,
    /// The weight of the most important motion in progress.
    pub motion: Option<Weight>,
}

/// What can be seen of a run at one moment.
pub trait State {
    /// The promises that are checked.
    fn properties(&self) -> &[Property];

    /// Totals for the line above the stage.
    fn summary(&self) -> Vec<Phrase>;

    /// What to draw. Bulk numbers go into `numbers`.
    fn stage(&self, numbers: &mut Vec<f64>, narrator: Narrator) -> Stage;

    /// A target's state and the actions on offer, if it is there.
    fn inspect(&self, target: Target, narrator: Narrator) -> Option<Inspection>;

    /// Logs, ballot boxes and the like.
    fn boards(&self, window: Window, narrator: Narrator) -> Vec<Board>;

    /// Says so if a timeout is too short for the network as it is now.
    fn timer_warning(&self, _narrator: Narrator) -> Option<TimerWarning> {
        None
    }

    /// The messages and timers that an action could deliver or end: those of one node, or of all.
    fn waiting(&self, _node: Option<NodeId>, _narrator: Narrator) -> Waiting {
        Waiting::default()
    }

    /// How much is going on.
    fn pace(&self) -> Pace;

    /// Adds the events that would, as things stand, end the flights of messages of at least a weight.
    /// Of more than `most` it adds a sample, and then says `false`.
    fn in_flight(&self, _least: Weight, _most: usize, _events: &mut Vec<Event>) -> bool {
        true
    }
}

/// One run in progress. Playback, trials and the hunt all drive it through `run`.
pub trait Simulation: State + Probe + Any {
    /// The clock, the digest, the schedule and the violations.
    fn run_state(&self) -> &RunState;

    /// The same, to change the schedule of actions yet to come.
    fn run_state_mut(&mut self) -> &mut RunState;

    /// Goes back to time 0 with another seed, keeping the memory already allocated.
    fn restart(&mut self, seed: u32);

    /// Lets events happen for as long as [`RunState`] allows. Callers use `run`.
    fn advance(&mut self);

    /// A copy that can run on by itself.
    fn fork(&self) -> Box<dyn Simulation>;

    /// Whether making a copy costs as much as the run so far.
    fn forks_by_replay(&self) -> bool {
        false
    }

    /// Roughly how many bytes a copy takes.
    fn footprint(&self) -> usize;

    /// The figures of a cluster. Any other model keeps the defaults.
    fn measures(&self) -> Measures {
        Measures::default()
    }

    /// What trials measure of this model, besides the figures of a cluster.
    fn metrics(&self) -> &'static [Metric] {
        &[]
    }

    /// What the run says of each of those so far, in the same order.
    fn readings(&self) -> Vec<Reading> {
        Vec::new()
    }

    /// The least time that a run which ends by itself will take.
    fn least_duration(&self) -> Micros {
        0
    }

    /// Whether the run has work that is not done. If nothing more can happen, it is stuck.
    fn has_work_left(&self) -> bool {
        false
    }

    /// Adds this kind of simulation's own fields to a report.
    fn fill_report<'a>(&'a self, report: &mut Report<'a>, narrator: Narrator<'a>);
}

impl dyn Simulation {
    /// Runs on to a stop. A recorder sees what happens and changes nothing.
    pub fn run(&mut self, stop: Stop, mut recorder: Option<&mut Recorder>) -> Halt {
        self.run_state_mut().open(stop, recorder.as_deref_mut());
        self.advance();
        self.run_state_mut().close(recorder)
    }

    /// The stop at a moment that the run has not passed. It may run on to the start of that instant.
    pub fn stop_at(&mut self, moment: Moment) -> Stop {
        Stop::at_moment(moment, |earlier| {
            self.run(Stop::at(earlier), None);
            self.run_state().events - self.run_state().events_at(moment.time)
        })
    }

    /// The state of the run, with the fields that `docs/command-line.md` lists.
    pub fn report(&self, narrator: Narrator) -> Value {
        self.lazy_report(narrator).into_json()
    }

    /// The same, whose long lists are made only as they are read.
    pub fn lazy_report<'a>(&'a self, narrator: Narrator<'a>) -> Report<'a> {
        let run = self.run_state();
        let narrator = narrator.about(&run.schedule);
        let mut report = Report::default();
        report.set("time_ms", time::to_json(run.now));
        report.set("digest", run.digest().into());
        report.set("events", run.events.into());
        self.fill_report(&mut report, narrator);
        report.set_rows("violations", run.violations.iter().map(move |it| it.to_json(narrator)));
        report.set_some("limit", run.limit.map(|limit| narrator.say(&limit.phrase())));
        report
    }
}
