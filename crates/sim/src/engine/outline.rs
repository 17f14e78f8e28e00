//! A whole run in a few bytes an event.

use super::{Event, Happening, Weight};
use crate::time::Micros;
use hustings_protocol::{NodeId, Role};
use std::any::Any;
use std::fmt::Debug;

/// Times in order. Each takes four bytes, as its upper half changes only once in 71 minutes.
#[derive(Clone, Debug, Default)]
pub struct Times {
    lower_halves: Vec<u32>,
    /// The indexes at which the upper half goes up by one.
    carries: Vec<u32>,
}

impl Times {
    /// An event's time.
    pub fn at(&self, index: u32) -> Micros {
        let upper = self.carries.partition_point(|&carry| carry <= index) as Micros;
        upper << 32 | Micros::from(self.lower_halves[index as usize])
    }

    /// Every time.
    pub fn iter(&self) -> impl Iterator<Item = Micros> {
        (0..self.lower_halves.len() as u32).map(|index| self.at(index))
    }

    /// How many times pass a test that only the earliest pass.
    pub fn partition_point(&self, is_early: impl Fn(Micros) -> bool) -> u32 {
        let (mut low, mut high) = (0, self.lower_halves.len() as u32);
        while low < high {
            let middle = low.midpoint(high);
            if is_early(self.at(middle)) { low = middle + 1 } else { high = middle }
        }
        low
    }

    fn push(&mut self, time: Micros) {
        self.carries.resize((time >> 32) as usize, self.lower_halves.len() as u32);
        self.lower_halves.push(time as u32);
    }
}

/// A node's change of role.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RoleChange {
    /// The index of the event.
    pub event: u32,
    /// The node.
    pub node: NodeId,
    /// Its new role.
    pub role: Role,
}

/// What a model keeps in an outline for its own charts.
pub trait Record: Any + Debug {
    /// Forgets all but so many events.
    fn truncate(&mut self, events: u32);

    /// A copy.
    fn boxed(&self) -> Box<dyn Record>;
}

impl Clone for Box<dyn Record> {
    fn clone(&self) -> Self {
        self.boxed()
    }
}

/// Enough to find an event by time or weight, and to draw a timeline.
#[derive(Clone, Debug, Default)]
pub struct Outline {
    /// Each event's time.
    pub times: Times,
    /// Each event's weight.
    pub weights: Vec<Weight>,
    /// The events that are actions.
    pub actions: Vec<u32>,
    /// The events in which a message died.
    pub losses: Vec<u32>,
    /// Every change of role. All nodes count as down before their first.
    pub roles: Vec<RoleChange>,
    /// Each timeout that was more than routine, after the event that set its timer. In order of those.
    timeouts: Vec<(u32, u32)>,
    /// What caused the latest event, if that happened within one node.
    local_cause: Option<u32>,
    record: Option<Box<dyn Record>>,
}

impl Outline {
    /// How many events it holds.
    pub fn len(&self) -> u32 {
        self.weights.len() as u32
    }

    /// Whether it holds none.
    pub fn is_empty(&self) -> bool {
        self.weights.is_empty()
    }

    /// Adds an event that is no earlier than the last.
    pub fn push(&mut self, event: &Event) {
        self.begin(event.at, event.cause, &event.happening, event.weight);
        self.weigh(event.weight);
    }

    /// The first event from `index` on of at least this weight.
    pub fn next(&self, index: u32, least: Weight) -> Option<u32> {
        let mut later = self.weights.get(index as usize..)?.iter();
        later.position(|&weight| weight >= least).map(|offset| index + offset as u32)
    }

    /// The last event before `index` of at least this weight.
    pub fn previous(&self, index: u32, least: Weight) -> Option<u32> {
        let mut earlier = self.weights[..index.min(self.len()) as usize].iter();
        earlier.rposition(|&weight| weight >= least).map(|found| found as u32)
    }

    /// The actions among so many events.
    pub fn actions_before(&self, events: u32) -> &[u32] {
        &self.actions[..self.actions.partition_point(|&event| event < events)]
    }

    /// How many events come before the action that follows so many others.
    pub fn end_of_step(&self, step: u32) -> u32 {
        self.actions.get(step as usize).copied().unwrap_or(self.len())
    }

    /// A node's role after so many events, if the model has roles.
    pub fn role(&self, node: NodeId, events: u32) -> Option<Role> {
        let past = &self.roles[..self.roles.partition_point(|change| change.event < events)];
        let latest = past.iter().rfind(|change| change.node == node);
        self.roles.first().map(|_| latest.map_or(Role::Down, |change| change.role))
    }

    /// Whether a diagram shows an event: one of at least a weight, or the heartbeat after which a node timed out.
    pub fn shows(&self, index: u32, least: Weight) -> bool {
        self.weights[index as usize] >= least
            || least == Weight::Plain
                && self.timeouts.binary_search_by_key(&index, |&(cause, _)| cause).is_ok()
    }

    /// The model's own record, if it has begun one of this type.
    pub fn record<R: Record>(&self) -> Option<&R> {
        (self.record.as_deref()? as &dyn Any).downcast_ref()
    }

    /// Forgets all but so many events.
    pub fn truncate(&mut self, events: u32) {
        self.times.lower_halves.truncate(events as usize);
        self.times.carries.retain(|&carry| carry < events);
        self.weights.truncate(events as usize);
        self.actions.retain(|&event| event < events);
        self.losses.retain(|&event| event < events);
        self.timeouts.retain(|&(_, event)| event < events);
        self.roles.retain(|change| change.event < events);
        self.record.iter_mut().for_each(|record| record.truncate(events));
    }

    pub(super) fn record_mut<R: Record + Default>(&mut self) -> Option<&mut R> {
        let record = self.record.get_or_insert_with(|| Box::new(R::default()));
        (&mut **record as &mut dyn Any).downcast_mut()
    }

    pub(super) fn begin(
        &mut self,
        at: Micros,
        cause: Option<u32>,
        what: &Happening,
        weight: Weight,
    ) {
        match what {
            Happening::Action => self.actions.push(self.len()),
            Happening::Loss(_) => self.losses.push(self.len()),
            _ => {}
        }
        self.times.push(at);
        self.weights.push(weight);
        self.local_cause = cause.filter(|_| *what == Happening::Local);
    }

    /// Forgets the latest event, in which nothing came to pass.
    pub(super) fn retract(&mut self) {
        self.times.lower_halves.pop();
        self.weights.pop();
    }

    /// Raises the latest event's weight.
    pub(super) fn weigh(&mut self, weight: Weight) {
        let Some(latest) = self.weights.last_mut() else { return };
        *latest = weight.max(*latest);
        if let Some(cause) = self.local_cause.take_if(|_| weight > Weight::Routine) {
            let place = self.timeouts.partition_point(|&(earlier, _)| earlier <= cause);
            self.timeouts.insert(place, (cause, self.len() - 1));
        }
    }
}
