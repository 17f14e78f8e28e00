//! Each node's named timers.
//!
//! Heartbeats push deadlines back far more often than timers fire. So timers stay out of the queue: setting
//! one only keeps a bound on the earliest, and the true earliest is looked for when that bound comes up.

use super::manual::UNTIL_CHOSEN;
use super::world::{Due, World};
use crate::action::Rate;
use crate::engine::{Key, Serials, Tentative};
use crate::limits;
use crate::time::{Micros, Span};
use hustings_protocol::NodeId;
use hustings_text::{Phrase, phrase};

/// How many timers are searched together. A small cluster has no more.
const GROUP: usize = 16;
/// The key of a timer that has run out while its node is paused.
const OVERDUE: Key = Key::end_of(limits::TIME + 1);

#[derive(Clone, Copy, Default)]
pub struct Setting {
    pub set_at: Micros,
    pub deadline: Micros,
    cause: u32,
    node: u8,
    slot: u8,
}

#[derive(Clone)]
struct Group {
    /// No timer here is earlier. It is the key that one of them has, or had.
    bound: Key,
    /// When each fires, in the order of all events, tagged with its place here.
    keys: [Key; GROUP],
    settings: [Setting; GROUP],
}

#[derive(Clone)]
pub struct Timers {
    /// The earliest of the groups' bounds.
    pub bound: Key,
    groups: Vec<Group>,
    nodes: usize,
    /// By slot, each timer's name. A hidden one has none.
    names: Vec<Option<Phrase>>,
    /// The slots of the others, foremost first.
    shown: Vec<usize>,
    serials: Serials,
}

/// A timer that has run out, and what it takes to tell whether that was an event.
pub struct Firing {
    pub node: NodeId,
    pub slot: u8,
    cause: u32,
    event: Tentative,
    queued: Serials,
}

impl Timers {
    pub fn new(nodes: usize) -> Timers {
        let (groups, names, shown, serials) = Default::default();
        Timers { bound: Key::NEVER, groups, nodes, names, shown, serials }
    }

    /// Gives every node one more timer, which `rank` of the shown ones go before.
    pub fn add_slot(&mut self, name: Option<Phrase>, rank: usize) -> usize {
        let slot = self.names.len();
        assert!(
            slot < u8::MAX.into(),
            "a run may use 255 timers; keep numbers in the node's state"
        );
        if name.is_some() {
            self.shown.insert(rank, slot);
        }
        self.names.push(name);
        let (keys, settings) = ([Key::NEVER; GROUP], [Setting::default(); GROUP]);
        let idle = Group { bound: Key::NEVER, keys, settings };
        self.groups.resize((self.nodes * self.names.len()).div_ceil(GROUP), idle);
        slot
    }

    pub fn clear(&mut self) {
        (self.bound, self.serials) = (Key::NEVER, Serials::default());
        for group in &mut self.groups {
            (group.bound, group.keys) = (Key::NEVER, [Key::NEVER; GROUP]);
        }
    }

    /// A timer's group, and its place there.
    fn locate(&self, node: NodeId, slot: usize) -> (usize, usize) {
        let number = slot * self.nodes + node.index();
        (number / GROUP, number % GROUP)
    }

    fn key(&mut self, node: NodeId, slot: usize) -> &mut Key {
        let (group, place) = self.locate(node, slot);
        &mut self.groups[group].keys[place]
    }

    fn arm(&mut self, node: NodeId, slot: usize, key: Key) -> &mut Setting {
        let (group, place) = self.locate(node, slot);
        let (group, key) = (&mut self.groups[group], key.tagged(place));
        (self.bound, group.bound) = (self.bound.min(key), group.bound.min(key));
        group.keys[place] = key;
        &mut group.settings[place]
    }

    pub fn cancel(&mut self, node: NodeId, slot: usize) {
        *self.key(node, slot) = Key::NEVER;
    }

    pub fn cancel_all(&mut self, node: NodeId) {
        (0..self.names.len()).for_each(|slot| self.cancel(node, slot));
    }

    /// A node's running timers, foremost first, without the hidden ones.
    pub fn running(&self, node: NodeId) -> impl Iterator<Item = (usize, &Phrase, &Setting)> {
        self.shown.iter().filter_map(move |&slot| {
            let (group, place) = self.locate(node, slot);
            let Group { keys, settings, .. } = &self.groups[group];
            (keys[place] != Key::NEVER).then_some((
                slot,
                self.names[slot].as_ref()?,
                &settings[place],
            ))
        })
    }

    pub fn is_hidden(&self, slot: usize) -> bool {
        self.names[slot].is_none()
    }

    /// The slots of a node's timers that have yet to run out, foremost first and the hidden ones last.
    pub fn pending(&self, node: NodeId) -> Vec<usize> {
        let hidden = (0..self.names.len()).filter(|&slot| self.is_hidden(slot));
        let is_pending = |&slot: &usize| {
            let (group, place) = self.locate(node, slot);
            ![Key::NEVER, OVERDUE].contains(&self.groups[group].keys[place])
        };
        self.shown.iter().copied().chain(hidden).filter(is_pending).collect()
    }

    /// Moves the bound on, and takes the timer that it stood for unless that was moved or stopped.
    fn pass_bound(&mut self) -> Option<Setting> {
        let passed = std::mem::replace(&mut self.bound, Key::NEVER);
        let mut due = None;
        for group in &mut self.groups {
            if group.bound == passed {
                let place = passed.tag() % GROUP;
                if group.keys[place] == passed {
                    group.keys[place] = Key::NEVER;
                    due = Some(group.settings[place]);
                }
                group.bound = group.keys.iter().copied().fold(Key::NEVER, Key::min);
            }
            self.bound = self.bound.min(group.bound);
        }
        due
    }
}

impl World {
    #[inline] // Its one busy caller is itself a call.
    pub fn set_timer(&mut self, node: NodeId, slot: usize, after: Span) {
        debug_assert!(after.lo <= after.hi, "{node} sets a timer whose range is reversed");
        let after = self.randoms[node.index()].within(after);
        let deadline =
            if self.has_true_timers { self.run.now + after } else { self.deadline(node, after) };
        self.set_deadline(node, slot, deadline);
    }

    /// When a node will think that some time has passed.
    #[cold]
    fn deadline(&self, node: NodeId, after: Micros) -> Micros {
        if self.is_manual() {
            return UNTIL_CHOSEN;
        }
        self.deadline_after_writes(node, self.run.now + self.rate(node).matching(Rate::TRUE, after))
    }

    pub fn rate(&self, node: NodeId) -> Rate {
        self.rates.get(node.index()).copied().unwrap_or(Rate::TRUE)
    }

    /// Changes a node's clock. Its running timers count what they have left at the new rate.
    pub fn set_rate(&mut self, node: NodeId, rate: Rate) {
        self.rates.resize(self.setup.scenario.size, Rate::TRUE);
        let old = std::mem::replace(&mut self.rates[node.index()], rate);
        // While writes block the node, its timers count nothing.
        let from = self.blocked_until(node).map_or(self.run.now, |_| self.disks.busy_until(node));
        self.move_timers(node, &|deadline| match deadline.checked_sub(from) {
            Some(left) => from + rate.matching(old, left),
            None => deadline,
        });
    }

    /// Gives a node's running timers new deadlines. Those of one instant keep their order.
    pub fn move_timers(&mut self, node: NodeId, moved: &dyn Fn(Micros) -> Micros) {
        let mut left: Vec<_> =
            (0..self.timers.names.len()).map(|slot| *self.timers.key(node, slot)).collect();
        while let Some((slot, key)) = left.iter_mut().enumerate().min_by_key(|(_, key)| **key)
            && *key != Key::NEVER
        {
            let (group, place) = self.timers.locate(node, slot);
            let setting = self.timers.groups[group].settings[place];
            let deadline = moved(setting.deadline);
            if std::mem::replace(key, Key::NEVER) != OVERDUE && deadline != setting.deadline {
                let key = self.timers.serials.next_late(deadline);
                *self.timers.arm(node, slot, key) = Setting { deadline, ..setting };
            }
        }
    }

    #[inline(always)] // It is most of `set_timer`.
    pub fn set_deadline(&mut self, node: NodeId, slot: usize, deadline: Micros) {
        let (set_at, cause) = (self.run.now, self.run.current());
        let key = self.timers.serials.next_late(deadline);
        *self.timers.arm(node, slot, key) =
            Setting { set_at, deadline, cause, node: node.0, slot: slot as u8 };
    }

    /// The timers' bound has come up. If a timer really fires, begins its event and names it.
    pub fn fire_timer(&mut self) -> Option<Firing> {
        let now = self.timers.bound.time();
        let Setting { cause, node, slot, .. } = self.timers.pass_bound()?;
        let node = NodeId(node);
        if self.paused.contains(node) && self.timers.names[usize::from(slot)].is_some() {
            *self.timers.key(node, slot.into()) = OVERDUE;
            self.held[node.index()].push(Due::Timer(slot));
            return None;
        }
        let event = self.run.begin_timer(now, node, cause);
        if let Some(recorded) = self.run.recorder().and_then(|recorder| recorder.current()) {
            let name = self.timers.names[usize::from(slot)].clone();
            recorded.label = name.map(|timer| phrase!("event.timer", timer));
        }
        Some(Firing { node, slot, cause, event, queued: self.queue.serials() })
    }

    /// A timer that sent nothing and changed nothing visible was no event.
    pub fn finish_timer(&mut self, Firing { node, cause, event, queued, .. }: Firing) {
        if self.queue.serials() != queued || !self.run.retract_if_silent(event) {
            return;
        }
        for slot in 0..self.timers.names.len() {
            let (group, place) = self.timers.locate(node, slot);
            let setting = &mut self.timers.groups[group].settings[place];
            if setting.cause == self.run.events {
                setting.cause = cause;
            }
        }
    }

    /// Lets a timer that ran out during a pause fire now, in its turn among the messages that waited,
    /// unless an action has set it since.
    pub fn release_timer(&mut self, node: NodeId, slot: u8) {
        if *self.timers.key(node, slot.into()) == OVERDUE {
            self.timers.arm(node, slot.into(), self.queue.reserve(self.run.now));
        }
    }
}
