//! A pool's run: its state, and the loop that takes it from event to event.

mod actions;
mod checks;
mod display;
mod inspect;
mod measures;
mod model;
mod options;
pub mod record;
mod scheduler;
mod steal;
mod tasks;
mod without_stealing;
mod worker;

pub use actions::Slowness;
pub use measures::PoolMeasures;
pub use model::{algorithm, is_pool};
pub use without_stealing::WithoutStealing;

use crate::workload::{Plan, TaskRng, Totals};
use checks::Checks;
use hustings_protocol::{NodeId, NodeSet, Weight};
use hustings_sim::engine::{
    Fact, Happening, Key, Limit, Metric, Probe, Queue, Reading, Report, RunState, Schedule,
    Simulation,
};
use hustings_sim::limits;
use hustings_sim::scenario::Scenario;
use hustings_sim::time::Micros;
use hustings_text::Narrator;
use options::Policy;
use std::collections::VecDeque;
use std::rc::Rc;
use tasks::{TaskRef, Tasks};
use worker::{Activity, IdleWorkers, Worker};

const TURN: Fact = Fact::named("turn");
const UNBLOCKED: Fact = Fact::named("unblocked");

/// What the queue of events holds.
#[derive(Clone, Copy)]
enum Due {
    /// The end of a worker's activity.
    Worker(NodeId),
    /// The end of a block for which a spare stands in, and the event that began it.
    Unblocked(TaskRef, u32),
}

impl Default for Due {
    fn default() -> Due {
        Due::Worker(NodeId(1))
    }
}

/// A run of a pool.
#[derive(Clone)]
struct Pool {
    scenario: Rc<Scenario>,
    policy: Policy,
    ends_by_itself: bool,
    run: RunState,
    queue: Queue<Due>,
    /// How many entries of the queue have not been called off.
    pending: u32,
    workers: Vec<Worker>,
    idle: IdleWorkers,
    paused: NodeSet,
    /// The blocked tasks for each of which a spare stands in, oldest first.
    set_aside: VecDeque<TaskRef>,
    submissions: VecDeque<TaskRef>,
    /// How many tasks wait where a thief could take them.
    stealable: usize,
    /// How many tasks thieves have taken.
    stolen: u64,
    tasks: Tasks,
    /// Of the workload and the tasks submitted so far.
    totals: Totals,
    checks: Checks,
    makespan: Option<Micros>,
    result: Option<i64>,
}

impl Pool {
    fn new(scenario: &Scenario) -> Pool {
        Pool::with_seed(Rc::new(scenario.clone()), Plan::new(scenario), scenario.seed)
    }

    /// A pool at time 0, with the workload's first tasks queued and every worker about to look for one.
    fn with_seed(scenario: Rc<Scenario>, mut plan: Plan, seed: u32) -> Pool {
        plan.rng = TaskRng::new(seed);
        let ids = scenario.nodes();
        let mut pool = Pool {
            policy: Policy::of(&scenario),
            ends_by_itself: scenario.ends_by_itself(),
            run: RunState::new(Rc::new(Schedule::new(&scenario.actions, seed, &scenario.names))),
            scenario,
            queue: Queue::default(),
            pending: 0,
            workers: ids.iter().map(|id| Worker::new(id, ids, seed)).collect(),
            idle: IdleWorkers::default(),
            paused: NodeSet::EMPTY,
            set_aside: VecDeque::new(),
            submissions: VecDeque::new(),
            stealable: 0,
            stolen: 0,
            tasks: Tasks::new(plan.clone()),
            totals: plan.totals(),
            checks: Checks::default(),
            makespan: (plan.tasks == 0).then_some(0),
            result: None,
        };
        pool.checks.grow(plan.tasks);
        plan.deal(ids.len(), |id, worker| match worker {
            Some(worker) => pool.push(worker, TaskRef::of(id)),
            None => pool.submissions.push_back(TaskRef::of(id)),
        });
        for id in ids {
            pool.begin_activity(id, Activity::Waking { was_parked: false }, Some(0));
        }
        pool
    }

    /// Lets the next event happen, and says whether one was due.
    fn step(&mut self) -> bool {
        let local = || (Happening::Local, Weight::Plain);
        while let Some((key, due)) = self.queue.pop_before(self.run.horizon()) {
            match due {
                Due::Worker(id) if self.worker(id).due == Some(key) => {
                    let cause = self.worker(id).cause;
                    self.run.begin(key.time(), Some(id), cause, TURN, local);
                    self.end_activity(id);
                }
                Due::Worker(_) => continue,
                Due::Unblocked(task, cause) => {
                    self.run.begin(key.time(), None, Some(cause), UNBLOCKED, local);
                    self.unblock(task);
                }
            }
            return true;
        }
        self.run.begin_step().map(|step| self.apply(step)).is_some()
    }
}

impl Probe for Pool {}

impl Simulation for Pool {
    fn run_state(&self) -> &RunState {
        &self.run
    }

    fn run_state_mut(&mut self) -> &mut RunState {
        &mut self.run
    }

    fn restart(&mut self, seed: u32) {
        *self = Pool::with_seed(Rc::clone(&self.scenario), self.tasks.plan.clone(), seed);
    }

    fn advance(&mut self) {
        while self.run.may_continue() && self.step() {
            self.wake_for_queued_tasks();
            self.check_completion();
        }
        if self.ends_by_itself && !self.run.has_steps_left() {
            self.run.finished = self.pending == 0;
            if self.pending > 0
                && self.run.may_continue()
                && self.run.horizon() == Key::end_of(limits::TIME)
            {
                self.run.now = limits::TIME;
                self.run.meet(Limit::Time);
            }
        }
    }

    fn fork(&self) -> Box<dyn Simulation> {
        Box::new(self.clone())
    }

    fn footprint(&self) -> usize {
        let queues = self.submissions.len() * size_of::<TaskRef>() + self.queue.footprint();
        let workers: usize = self.workers.iter().map(Worker::footprint).sum();
        size_of::<Pool>() + queues + workers + self.tasks.footprint() + self.checks.footprint()
    }

    fn metrics(&self) -> &'static [Metric] {
        measures::METRICS
    }

    fn readings(&self) -> Vec<Reading> {
        self.metric_readings()
    }

    fn least_duration(&self) -> Micros {
        self.totals.bound(self.workers.len())
    }

    fn has_work_left(&self) -> bool {
        self.makespan.is_none()
    }

    fn fill_report<'a>(&'a self, report: &mut Report<'a>, _: Narrator) {
        self.add_to_report(report);
    }
}
