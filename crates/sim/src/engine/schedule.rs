//! A scenario's actions, with their times drawn and in the order in which they apply.

use crate::action::{Action, TimedAction};
use crate::random::{Random, Stream, mix};
use crate::time::{Micros, Moment};
use hustings_protocol::{RequestId, Setup};
use hustings_text::{Names, Values};
use serde_json::Value;
use std::rc::Rc;

/// One action at one time.
#[derive(Clone, Debug)]
pub struct Step {
    /// When it applies.
    pub at: Micros,
    /// How many events of that instant come first. `None` is all that can.
    pub after_events: Option<u32>,
    /// What it does.
    pub action: Rc<Action>,
    pub(super) fingerprint: u64,
    /// Its place in the scenario's list.
    listed: usize,
}

/// Actions in order of time.
#[derive(Clone, Debug, Default)]
pub struct Schedule {
    /// The steps. Those of one instant keep the order in which they were listed.
    pub steps: Vec<Step>,
    /// What the run calls its nodes.
    pub names: Names,
    /// The values that were written before the run.
    starting_values: Vec<String>,
}

impl Schedule {
    /// Orders a scenario's actions.
    pub fn new(actions: &[TimedAction], seed: u32, names: &Names) -> Schedule {
        let mut schedule = Schedule { names: names.clone(), ..Schedule::default() };
        for TimedAction { after_events, action, .. } in actions.iter().cloned() {
            schedule.push(Moment { time: 0, after_events }, action);
        }
        schedule.redraw(actions, seed);
        schedule
    }

    /// The schedule of a run that begins with values in it.
    pub fn starting_with(self, setup: &Setup) -> Schedule {
        let starting_values = setup.starting_values().into_iter().map(str::to_owned).collect();
        Schedule { starting_values, ..self }
    }

    /// Each action's time, as listed.
    pub fn draw_times(actions: &[TimedAction], seed: u32) -> impl Iterator<Item = Micros> {
        let mut random = Random::new(seed, Stream::Schedule);
        actions.iter().map(move |timed| random.within(timed.at))
    }

    /// Goes back to the `actions` that the schedule was made from, with their times drawn from `seed`.
    pub fn redraw(&mut self, actions: &[TimedAction], seed: u32) {
        self.steps.truncate(actions.len());
        self.sort_by(|step| step.listed as u64);
        self.steps
            .iter_mut()
            .zip(Schedule::draw_times(actions, seed))
            .for_each(|(step, at)| step.at = at);
        self.sort_by(|step| step.at << 32 | step.listed as u64);
    }

    fn sort_by(&mut self, key: fn(&Step) -> u64) {
        self.steps.sort_unstable_by_key(key);
    }

    /// Adds an action after all the others.
    pub fn push(&mut self, at: Moment, action: Action) {
        let fingerprint = fingerprint(0, &action.to_json());
        self.steps.push(Step {
            at: at.time,
            after_events: at.after_events,
            action: Rc::new(action),
            fingerprint,
            listed: self.steps.len(),
        });
    }
}

impl Values for Schedule {
    fn value(&self, request: RequestId) -> Option<&str> {
        if let Some(place) = request.starting_place() {
            return self.starting_values.get(place).map(String::as_str);
        }
        match &*self.steps.get(usize::from(request.0))?.action {
            Action::Write(_, value) => Some(value),
            _ => None,
        }
    }

    fn names(&self) -> &Names {
        &self.names
    }
}

/// Folds an action, as a scenario writes it, into a hash.
fn fingerprint(hash: u64, value: &Value) -> u64 {
    let text = |hash, text: &str| text.bytes().fold(hash, |hash, byte| mix(hash, byte.into()));
    match value {
        Value::Object(entries) => entries
            .iter()
            .fold(mix(hash, 1), |hash, (key, value)| fingerprint(text(hash, key), value)),
        Value::Array(items) => items.iter().fold(mix(hash, 2), fingerprint),
        Value::String(string) => text(mix(hash, 3), string),
        Value::Number(number) => mix(hash, number.as_f64().unwrap_or_default().to_bits()),
        Value::Bool(_) | Value::Null => mix(hash, 4 + u64::from(*value == true)),
    }
}
