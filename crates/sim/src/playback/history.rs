//! Everything that is kept of a run in order to move about in it.
//!
//! One copy of the run, the lookahead, goes ahead once and leaves an outline and a bounded number of
//! checkpoints. Any state is then a checkpoint and a short replay away, and so are any event's details.

use crate::engine::{Event, Halt, Outline, Recorder, Schedule, Simulation, Stop};
use crate::limits;
use crate::scenario::Scenario;
use crate::time::Micros;
use std::collections::VecDeque;
use std::ops::Range;
use std::rc::Rc;

/// Checkpoints stand this much work apart at first.
const FIRST_SPACING: u32 = 2048;
/// Replaying more than this would hold up the page, so checkpoints get no further apart to save memory.
const WIDEST_SPACING: u32 = 1 << 18;
const MOST_CHECKPOINTS: usize = 128;
const MOST_CHECKPOINT_BYTES: usize = 24 << 20;
/// Details are replayed and cached this many events at a time.
const PAGE_EVENTS: u32 = 64;
const MOST_PAGES: usize = 128;

struct Checkpoint {
    simulation: Box<dyn Simulation>,
    bytes: usize,
}

pub struct History {
    schedule: Rc<Schedule>,
    lookahead: Box<dyn Simulation>,
    recorder: Recorder,
    /// Why the lookahead last stopped.
    halt: Halt,
    /// In order, about `spacing` apart in work.
    checkpoints: Vec<Checkpoint>,
    spacing: u32,
    /// Stands where details were last read, as the next ones are usually close behind.
    reader: Box<dyn Simulation>,
    /// The most recently used is first.
    pages: VecDeque<Vec<Event>>,
}

impl History {
    pub fn new(scenario: &Scenario) -> History {
        let lookahead = scenario.start();
        History {
            schedule: Rc::clone(&lookahead.run_state().schedule),
            recorder: Recorder::Outline(Outline::default()),
            halt: Halt::Events,
            checkpoints: vec![Checkpoint { simulation: lookahead.fork(), bytes: 0 }],
            spacing: if lookahead.forks_by_replay() { limits::EVENTS } else { FIRST_SPACING },
            reader: lookahead.fork(),
            pages: VecDeque::new(),
            lookahead,
        }
    }

    pub fn schedule(&self) -> &Rc<Schedule> {
        &self.schedule
    }

    pub fn outline(&self) -> &Outline {
        let Recorder::Outline(outline) = &self.recorder else {
            unreachable!("the lookahead records an outline")
        };
        outline
    }

    pub fn lookahead(&self) -> &(dyn Simulation + 'static) {
        &*self.lookahead
    }

    pub fn reader(&self) -> &(dyn Simulation + 'static) {
        &*self.reader
    }

    /// The time that the lookahead has reached.
    pub fn explored(&self) -> Micros {
        self.lookahead.run_state().now
    }

    /// Whether the run has nothing left to do, though its work is not done. An action could still free it.
    pub fn is_stuck(&self) -> bool {
        self.halt == Halt::Finished && self.lookahead.has_work_left()
    }

    /// When the run ended by itself or met a limit, if it has.
    pub fn ended(&self) -> Option<Micros> {
        matches!(self.halt, Halt::Finished | Halt::Limit(_)).then(|| self.explored())
    }

    /// Sends the lookahead on towards a stop, for at most `work`. Says whether all up to there is known.
    pub fn explore(&mut self, stop: Stop, work: u32) -> bool {
        let last = self.work().saturating_add(work);
        loop {
            if self.ended().is_some()
                || self.lookahead.run_state().events >= stop.events
                || self.explored() > stop.time
                || self.explored() == stop.time && self.halt == Halt::Time
            {
                return true;
            }
            if self.work() >= last {
                return false;
            }
            let latest = self.checkpoints.last().expect("the start is always kept");
            let due = latest.simulation.run_state().work() + self.spacing;
            self.halt =
                self.lookahead.run(Stop { work: last.min(due), ..stop }, Some(&mut self.recorder));
            if self.work() >= due {
                self.add_checkpoint();
            }
        }
    }

    /// How much work the lookahead has done.
    pub fn work(&self) -> u32 {
        self.lookahead.run_state().work()
    }

    fn add_checkpoint(&mut self) {
        self.checkpoints.push(Checkpoint {
            simulation: self.lookahead.fork(),
            bytes: self.lookahead.footprint(),
        });
        let bytes: usize = self.checkpoints.iter().map(|checkpoint| checkpoint.bytes).sum();
        let is_heavy = bytes > MOST_CHECKPOINT_BYTES && self.spacing < WIDEST_SPACING;
        if is_heavy || self.checkpoints.len() > MOST_CHECKPOINTS {
            self.spacing *= 2;
            self.checkpoints =
                std::mem::take(&mut self.checkpoints).into_iter().step_by(2).collect();
        }
    }

    /// How many events happen up to an explored time, that instant included.
    pub fn events_by(&self, time: Micros) -> u32 {
        self.outline().times.partition_point(|at| at <= time)
    }

    /// The stop just after a count of events that the lookahead has seen.
    pub fn stop_after(&self, events: u32) -> Stop {
        let time = events.checked_sub(1).map_or(0, |last| self.outline().times.at(last));
        Stop { events, ..Stop::at(time) }
    }

    /// A copy of the latest checkpoint from which a stop can be reached.
    pub fn restore(&self, stop: Stop) -> Box<dyn Simulation> {
        let mut simulation = self.checkpoint(stop).fork();
        simulation.run_state_mut().schedule = Rc::clone(&self.schedule);
        simulation
    }

    fn checkpoint(&self, stop: Stop) -> &dyn Simulation {
        let usable =
            self.checkpoints.partition_point(|it| it.simulation.run_state().is_before(stop));
        &*self.checkpoints[usable - 1].simulation
    }

    /// A checkpoint, if it is a better start than `simulation` for reaching a stop.
    pub fn better_start(
        &self,
        simulation: &dyn Simulation,
        stop: Stop,
    ) -> Option<Box<dyn Simulation>> {
        let run = simulation.run_state();
        // Copying a checkpoint costs more than replaying a few events.
        let is_far = run.work() + FIRST_SPACING / 2 < self.checkpoint(stop).run_state().work();
        (is_far || !run.is_before(stop)).then(|| self.restore(stop))
    }

    /// Brings the reader to a stop, without disturbing the playhead. A recorder sees every event on its way.
    pub fn replay(&mut self, stop: Stop, recorder: Option<&mut Recorder>) -> Halt {
        if recorder.is_none()
            && let Some(start) = self.better_start(&*self.reader, stop)
        {
            self.reader = start;
        }
        self.reader.run(stop, recorder)
    }

    /// Replays events that the lookahead has seen.
    pub fn events(&mut self, range: Range<u32>) -> Vec<Event> {
        let mut recorder = Recorder::Details(Vec::new());
        self.replay(self.stop_after(range.start), None);
        self.replay(Stop::after(range.end), Some(&mut recorder));
        recorder.drain()
    }

    /// The details of an event that the lookahead has seen.
    pub fn event(&mut self, index: u32) -> &Event {
        let (first, offset) = (index - index % PAGE_EVENTS, (index % PAGE_EVENTS) as usize);
        let cached =
            self.pages.iter().position(|page| page[0].index == first && page.len() > offset);
        let page = cached
            .and_then(|place| self.pages.remove(place))
            .unwrap_or_else(|| self.events(first..(first + PAGE_EVENTS).min(self.outline().len())));
        self.pages.truncate(MOST_PAGES - 1);
        self.pages.push_front(page);
        &self.pages[0][offset]
    }

    /// Forgets all after the state of `present`, which is to go on with another schedule.
    pub fn branch(&mut self, present: &mut dyn Simulation, schedule: Schedule) {
        self.schedule = Rc::new(schedule);
        present.run_state_mut().schedule = Rc::clone(&self.schedule);
        let (events, work) = (present.run_state().events, present.run_state().work());
        self.checkpoints.retain(|checkpoint| checkpoint.simulation.run_state().work() <= work);
        (self.lookahead, self.reader, self.halt) = (present.fork(), present.fork(), Halt::Events);
        self.pages.clear();
        if let Recorder::Outline(outline) = &mut self.recorder {
            outline.truncate(events);
        }
    }
}
