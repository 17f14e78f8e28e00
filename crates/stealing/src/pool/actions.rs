//! The actions that a pool takes.

use super::Pool;
use super::tasks::TaskRef;
use super::worker::{Activity, rescaled};
use crate::view::WorkerStatus;
use crate::workload::{MOST_WORKERS, Task};
use hustings_protocol::{NodeId, Phrase, Weight, phrase};
use hustings_sim::action::{Action, ActionSet, OwnAction, Who};
use hustings_sim::input::{Field, Problem, json};
use hustings_sim::view::MarkKind;
use serde_json::Value;
use std::rc::Rc;

pub const ACTIONS: ActionSet = ActionSet {
    names: &["submit", "slow", "pause", "resume"],
    has_roles: false,
    read_own: Some(|name, body, size| Ok(PoolAction::read(name, body, size)?.to_own())),
};

/// The actions that only a pool takes.
pub enum PoolAction {
    /// Gives it one more task.
    Submit(Task),
    /// Changes a worker's speed.
    Slow(NodeId, Slowness),
}

impl PoolAction {
    fn read(name: &str, body: &Field, size: usize) -> Result<PoolAction, Problem> {
        if name == "submit" {
            return Task::read(body, Task::SUBMITTED_KEYS, size).map(PoolAction::Submit);
        }
        let worker = body.only(&["worker", "factor"])?.require("worker")?.node(size)?;
        Ok(PoolAction::Slow(worker, Slowness::read(&body.require("factor")?)?))
    }

    fn to_own(&self) -> OwnAction {
        match *self {
            PoolAction::Submit(ref task) => {
                let key = if task.worker.is_some() { "action.submit_to" } else { "action.submit" };
                let told = (phrase!(key, target = task.worker), MarkKind::Request);
                OwnAction { name: "submit", body: task.to_json(), node: task.worker, told }
            }
            PoolAction::Slow(target, slowness) => {
                let factor = slowness.to_json();
                let told = match slowness {
                    Slowness::NONE => (phrase!("action.full_speed", target), MarkKind::Repair),
                    _ => (
                        phrase!("action.slow", target, factor = factor.to_string()),
                        MarkKind::Fault,
                    ),
                };
                let body = json::object([("worker", target.0.into()), ("factor", factor)]);
                OwnAction { name: "slow", body, node: Some(target), told }
            }
        }
    }
}

impl From<PoolAction> for Action {
    fn from(action: PoolAction) -> Action {
        Action::Own(Box::new(action.to_own()))
    }
}

/// How many times longer a worker takes over its tasks, in hundredths.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slowness(pub u32);

impl Slowness {
    /// Full speed. No worker is faster, so T₁ and T∞ stay lower bounds.
    pub const NONE: Slowness = Slowness(100);
    /// The greatest factor.
    pub const MOST: u32 = 1000;

    fn read(field: &Field) -> Result<Slowness, Problem> {
        let factor = field.value.as_f64().filter(|it| (1.0..=Slowness::MOST.into()).contains(it));
        factor
            .map(|factor| Slowness((factor * 100.0).round() as u32))
            .ok_or_else(|| field.expected_bare(phrase!("expected.factor", max = Slowness::MOST)))
    }

    /// The factor as a scenario writes it.
    pub fn to_json(self) -> Value {
        if self.0.is_multiple_of(100) {
            (self.0 / 100).into()
        } else {
            (f64::from(self.0) / 100.0).into()
        }
    }
}

impl Pool {
    /// Applies a step of the schedule, whose event has begun.
    pub(super) fn apply(&mut self, step: usize) {
        let action = Rc::clone(&self.run.schedule.steps[step].action);
        if let Some(Who::Node(id)) = action.named().next() {
            self.run.locate(id);
        }
        let told = match *action {
            Action::Pause(Who::Node(id)) => self.pause(id),
            Action::Resume(Who::Node(id)) => self.resume(id),
            Action::Own(ref own) => {
                let read =
                    PoolAction::read(own.name, &Field::new(&own.body, ""), MOST_WORKERS as usize);
                match read.expect("it was checked when read") {
                    PoolAction::Submit(task) => self.submit(&task),
                    PoolAction::Slow(id, slowness) => {
                        self.slow(id, slowness);
                        own.told.0.clone()
                    }
                }
            }
            _ => unreachable!("a pool's scenario has no other actions"),
        };
        self.run.note(Weight::Milestone, || told);
    }

    fn submit(&mut self, submitted: &Task) -> Phrase {
        let ids = self.tasks.admit(submitted);
        let task = TaskRef::of(*ids.start());
        ids.for_each(|id| self.totals.add(self.tasks.body(TaskRef::of(id))));
        self.checks.grow(self.tasks.count);
        self.makespan = None;
        let Some(worker) = submitted.worker else {
            self.submissions.push_back(task);
            return phrase!("stealing.note.submitted", task = self.tasks.name(task));
        };
        self.push(worker, task);
        self.wake(worker);
        phrase!("stealing.note.submitted_to", task = self.tasks.name(task))
    }

    /// What is left of the task in hand runs at the new speed too.
    fn slow(&mut self, id: NodeId, slowness: Slowness) {
        let (is_paused, now) = (self.paused.contains(id), self.run.now);
        let worker = self.worker(id);
        let before = std::mem::replace(&mut worker.slowness, slowness);
        match (worker.activity, worker.ends) {
            (Activity::Running(_), Some(left)) if is_paused => {
                worker.ends = Some(rescaled(left, before, slowness))
            }
            (Activity::Running(_), Some(ends)) => {
                self.end_after(id, Some(rescaled(ends - now, before, slowness)))
            }
            _ => {}
        }
    }

    fn pause(&mut self, id: NodeId) -> Phrase {
        if self.paused.contains(id) {
            return phrase!("stealing.note.still_paused");
        }
        let (now, worker) = (self.run.now, &self.workers[id.index()]);
        let left = worker.ends.map(|ends| ends - now);
        if let Some(idle) = self.idle.set_for(worker.activity) {
            idle.remove(id);
        }
        self.paused.insert(id);
        self.end_after(id, None);
        self.worker(id).ends = left;
        self.set_status(id, WorkerStatus::Paused, None);
        phrase!("stealing.note.paused")
    }

    fn resume(&mut self, id: NodeId) -> Phrase {
        if !self.paused.contains(id) {
            return phrase!("stealing.note.not_paused");
        }
        self.paused.remove(id);
        let worker = &self.workers[id.index()];
        match worker.activity {
            Activity::Running(_) | Activity::Blocked(_) | Activity::Joining => {
                self.begin_activity(id, worker.activity, worker.ends)
            }
            // Whatever it knew of the queues is out of date.
            _ => self.begin_activity(id, Activity::Waking { was_parked: false }, Some(0)),
        }
        phrase!("stealing.note.resumed")
    }
}
