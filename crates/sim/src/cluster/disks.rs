//! Each node's disk, and what waits for it.
//!
//! Usually writes overlap, and only a reply that vouches for one waits. A node whose writes
//! [block](hustings_protocol::AlgorithmSpec::blocking_writes) does one at a time. Meanwhile it still takes in
//! messages, but nothing leaves it and its timers stand still.

use super::world::{RunSetup, World};
use crate::random::{Random, Stream};
use crate::time::{Micros, Span};
use hustings_protocol::NodeId;

#[derive(Clone)]
struct Disk {
    random: Random,
    write_time: Span,
    /// When all that it has been given is written.
    busy_until: Micros,
    /// When the write under way ends, if writes block. All that came during it is one more write.
    blocked_until: Micros,
}

/// It holds nothing while every disk is instant.
#[derive(Clone, Default)]
pub struct Disks {
    disks: Vec<Disk>,
    seed: u32,
    /// The longest that a write has been allowed to take.
    pub slowest: Micros,
}

impl Disks {
    pub fn restart(&mut self, setup: &RunSetup, seed: u32) {
        self.disks.clear();
        self.seed = seed;
        self.slowest = if setup.scenario.manual { 0 } else { setup.scenario.disk.hi };
        if self.slowest > 0 {
            self.fill(setup);
        }
    }

    fn fill(&mut self, setup: &RunSetup) {
        self.disks.extend(setup.nodes.iter().map(|node| Disk {
            random: Random::new(self.seed, Stream::Disk(node)),
            write_time: setup.scenario.disk,
            busy_until: 0,
            blocked_until: 0,
        }));
    }

    pub fn set(&mut self, setup: &RunSetup, node: NodeId, write_time: Span) {
        if self.disks.is_empty() {
            self.fill(setup);
        }
        self.disks[node.index()].write_time = write_time;
        self.slowest = self.slowest.max(write_time.hi);
    }

    pub fn write_time(&self, node: NodeId) -> Span {
        self.disks.get(node.index()).map(|disk| disk.write_time).unwrap_or_default()
    }

    /// When a node's disk will have nothing left to write.
    pub fn busy_until(&self, node: NodeId) -> Micros {
        self.disks.get(node.index()).map_or(0, |disk| disk.busy_until)
    }

    /// Whether a write that a node began now would have to be waited for.
    pub fn is_slow(&self, node: NodeId, now: Micros) -> bool {
        self.disks.get(node.index()).is_some_and(|it| it.write_time.hi > 0 || it.busy_until > now)
    }
}

impl Disk {
    /// The end of the write under way. In the instant between two writes, that is now.
    fn end_of_write(&self, now: Micros) -> Micros {
        if now <= self.blocked_until { self.blocked_until } else { self.busy_until.max(now) }
    }
}

impl World {
    /// When a node's disk will be done with the writes under way, and with one more if it `writes`.
    /// `None` is now.
    pub fn wait_for_disk(&mut self, node: NodeId, writes: bool) -> Option<Micros> {
        let (now, disk) = (self.run.now, self.disks.disks.get_mut(node.index())?);
        if writes && self.setup.blocking_writes.is_some() {
            self.begin_blocking_write(node);
        } else if writes {
            // Writes overlap, but finish in order.
            disk.busy_until = disk.busy_until.max(now + disk.random.within(disk.write_time));
        }
        Some(self.disks.busy_until(node)).filter(|&written| written > now)
    }

    #[cold]
    fn begin_blocking_write(&mut self, node: NodeId) {
        let (now, disk) = (self.run.now, &mut self.disks.disks[node.index()]);
        let start = disk.end_of_write(now);
        if disk.busy_until <= start {
            let end = start + disk.random.within(disk.write_time);
            (disk.blocked_until, disk.busy_until) = (if start > now { start } else { end }, end);
            let tick = self.setup.blocking_writes.unwrap_or_default();
            self.move_timers(node, &|deadline| put_off(deadline, start, end, tick));
        }
    }

    /// Until when nothing can leave a node, if a write blocks it.
    pub fn blocked_until(&self, node: NodeId) -> Option<Micros> {
        let (now, disk) = (self.run.now, self.disks.disks.get(node.index())?);
        self.setup.blocking_writes.map(|_| disk.end_of_write(now)).filter(|&end| end > now)
    }

    /// When a timer that a node sets now runs out, given the writes that block it.
    pub fn deadline_after_writes(&self, node: NodeId, deadline: Micros) -> Micros {
        let (now, end) = (self.run.now, self.disks.busy_until(node));
        self.setup.blocking_writes.map_or(deadline, |tick| put_off(deadline, now, end, tick))
    }

    /// A crash ends a stall. A write of the usual length is still waited out, unless the disk is lost.
    pub fn interrupt_disk(&mut self, node: NodeId, is_lost: bool) {
        let is_dropped = is_lost || self.setup.blocking_writes.is_some();
        let end = self.run.now + if is_dropped { 0 } else { self.setup.scenario.disk.hi };
        if let Some(disk) = self.disks.disks.get_mut(node.index()) {
            (disk.busy_until, disk.blocked_until) = (disk.busy_until.min(end), 0);
        }
    }
}

/// A deadline, once its node has been blocked from `start` to `end`. One tick waits for the node, and the
/// others are lost.
fn put_off(deadline: Micros, start: Micros, end: Micros, tick: Micros) -> Micros {
    if deadline <= start { deadline } else { end.max(deadline + end.saturating_sub(start + tick)) }
}
