//! A message's life: the sender's disk, the link, and its arrival or death.
//!
//! Nearly every event passes through here twice. Left to itself, the compiler keeps the steps of that path
//! as calls and copies in the rare cases, so the attributes say which is which.

use super::AnyMembers;
use super::network::{Death, Envelope, Head, Phase, Times, about, weight_of};
use super::world::{Due, World, facts};
use crate::action::Conditions;
use crate::engine::{Fact, Happening, Key, Transit};
use crate::time::Micros;
use hustings_protocol::{NodeId, Transport, Weight};

impl World {
    /// Works out again what only actions change.
    pub fn review_network(&mut self) {
        let Conditions { loss, duplicate, .. } = self.network.conditions;
        let may_block = self.setup.blocking_writes.is_some() && self.disks.slowest > 0;
        let is_lossless = loss.0 == 0 && duplicate.0 == 0 && !self.cuts.any();
        let may_wait = may_block || self.is_manual();
        self.network.is_plain = is_lossless && self.network.links.is_empty() && !may_wait;
        self.has_true_timers = self.rates.is_empty() && !may_wait;
        self.network.is_unobstructed = self.paused.is_empty() && !self.cuts.any();
    }

    /// Drops the envelopes that a storm has left, once none is in use, and says whether it did.
    /// Otherwise every frame and checkpoint would pay for them, and the next storm would find them shuffled.
    pub fn clear_up_after_storm(&mut self) -> bool {
        const STORM: usize = 1024;
        let is_over = self.network.envelopes.len() > STORM
            && self.queue.is_empty()
            && self.paused.is_empty()
            && !self.is_manual();
        if is_over {
            self.network.drop_envelopes();
        }
        is_over
    }

    /// Takes a message from a node, to leave now or once it is `written`. Its contents are in the next slot.
    #[inline(always)] // Most callers are known to wait for no disk.
    pub fn send(&mut self, from: NodeId, to: NodeId, kind: usize, written: Option<Micros>) {
        debug_assert!(to.0 > 0 && self.setup.nodes.contains(to), "{from} sends to no node: {to}");
        match written {
            None => self.send_now(from, to, kind as u8),
            Some(written) => self.send_with_care(from, to, kind as u8, Some(written)),
        }
    }

    #[inline(never)]
    fn send_now(&mut self, from: NodeId, to: NodeId, kind: u8) {
        let is_plain = self.network.is_plain && self.connections.is_untroubled(from, to);
        if !is_plain || from == to || !self.network.has_free_slot() {
            return self.send_with_care(from, to, kind, None);
        }
        let (slot, now) = (self.network.allocate(&mut self.run), self.run.now);
        self.network.kinds[usize::from(kind)].sent += 1;
        let latency = self.network.conditions.latency;
        let arrival = now + self.network.lane(from, to).random.within(latency);
        let arrival = self.keep_order(from, to, arrival);
        let session = self.connections.untroubled_session();
        let head = Head { cause: self.run.current(), session, from, to, kind };
        self.launch(slot, head, now, arrival, Phase::Flying);
    }

    #[inline(never)]
    fn send_with_care(&mut self, from: NodeId, to: NodeId, kind: u8, written: Option<Micros>) {
        let slot = self.network.allocate(&mut self.run);
        self.network.kinds[usize::from(kind)].sent += u32::from(from != to);
        let (now, session) = (self.run.now, self.connections.believed(from, to));
        let head = Head { cause: self.run.current(), session, from, to, kind };
        match written {
            Some(written) => self.launch(slot, head, now, written, Phase::Writing),
            None if from == to => self.launch(slot, head, now, now, Phase::Flying),
            None => self.depart_unless_blocked(slot, head, now),
        }
    }

    fn depart_unless_blocked(&mut self, slot: u32, head: Head, now: Micros) {
        match self.blocked_until(head.from) {
            Some(end) => self.launch(slot, head, now, end, Phase::Writing),
            None if self.is_manual()
                && self.draw_fate(head, self.network.conditions).0 == Phase::Flying =>
            {
                self.hold(slot, head, now)
            }
            None => self.depart(slot, head, now),
        }
    }

    /// Gives the present event the slot of a lane's unsent message of this kind. If there is none, the
    /// next message to be sent will be that lane's unsent one until the instant ends or, by hand, the event.
    pub fn reuse_unsent(&mut self, from: NodeId, to: NodeId, kind: usize) -> Option<u32> {
        let (now, session) = (self.run.now, self.connections.believed(from, to));
        let (slot, is_manual) = (self.network.lane(from, to).newest, self.is_manual());
        if let Some(envelope) = self.network.envelopes.get_mut(slot as usize)
            && envelope.is_in_flight()
            && envelope.times.departure() == now
            && let head = envelope.head
            && (!is_manual || head.cause == self.run.current())
            && (head.from, head.to, head.session, head.kind) == (from, to, session, kind as u8)
        {
            envelope.head.cause = self.run.current();
            return Some(slot);
        }
        self.network.lane(from, to).newest = self.network.next_slot();
        None
    }

    /// Moves a message's next step.
    pub fn schedule(&mut self, slot: u32, at: Micros) {
        self.network.envelopes[slot as usize].key = self.queue.push(at, Due::Message(slot));
    }

    /// Decides a message's fate as it leaves.
    #[inline(always)]
    fn depart(&mut self, slot: u32, head: Head, now: Micros) {
        let Head { from, to, session, .. } = head;
        let (mut arrival, mut phase, mut is_duplicated) = (now, Phase::Flying, false);
        if from != to {
            let conditions = self.network.conditions_of(from, to);
            arrival += self.network.lane(from, to).random.within(conditions.latency);
            (phase, is_duplicated) = self.draw_fate(head, conditions);
            if phase == Phase::Flying {
                arrival = self.keep_order(from, to, arrival);
            }
        }
        self.launch(slot, head, now, arrival, phase);
        if phase != Phase::Flying {
            self.break_connection(now, from, to, session);
        } else if is_duplicated {
            self.launch_copy(slot, now);
        }
    }

    /// Whether a message will arrive, and whether twice.
    #[inline(always)]
    fn draw_fate(&mut self, head: Head, conditions: Conditions) -> (Phase, bool) {
        let (Head { from, to, session, .. }, Conditions { loss, duplicate, .. }) =
            (head, conditions);
        let random = &mut self.network.lane(from, to).random;
        let (is_lost, is_duplicated) = (random.happens(loss), random.happens(duplicate));
        let on_connection = self.network.transport == Transport::Connections;
        let death = if self.cuts.blocks(from, to) {
            Death::Cut
        } else if is_lost {
            Death::Lost
        } else if on_connection && !self.connections.is_open(from, to, session) {
            Death::ConnectionClosed
        } else {
            return (Phase::Flying, is_duplicated && !on_connection);
        };
        (Phase::Doomed(death), false)
    }

    /// Fills a message's envelope and queues its next step. A doomed one gets halfway.
    #[inline(always)]
    fn launch(&mut self, slot: u32, head: Head, departure: Micros, arrival: Micros, phase: Phase) {
        let end = if let Phase::Doomed(_) = phase { departure.midpoint(arrival) } else { arrival };
        let key = self.queue.reserve(end);
        self.network.envelopes[slot as usize] = Envelope {
            key,
            times: Times::new(departure, arrival),
            serial: key.serial(),
            head,
            phase,
        };
        self.queue.insert(key, Due::Message(slot));
    }

    /// Sends a copy of a message, with a latency of its own.
    #[cold]
    pub fn launch_copy(&mut self, original: u32, now: Micros) {
        let head = self.network.envelopes[original as usize].head;
        let slot = self.network.allocate(&mut self.run);
        if self.is_manual() {
            self.hold(slot, head, now);
        } else {
            let arrival = now + self.draw_latency(head.from, head.to);
            let arrival = self.keep_order(head.from, head.to, arrival);
            self.launch(slot, head, now, arrival, Phase::Flying);
        }
        self.network.duplicates.push((original, slot));
    }

    /// Gives the copies that the network has made their contents.
    pub fn fill_duplicates(&mut self, members: &mut dyn AnyMembers) {
        while let Some((original, copy)) = self.network.duplicates.pop() {
            members.copy_message(original, copy);
        }
    }

    pub fn draw_latency(&mut self, from: NodeId, to: NodeId) -> Micros {
        let latency = self.network.conditions_of(from, to).latency;
        self.network.lane(from, to).random.within(latency)
    }

    /// Holds an arrival back, on an ordered lane, until those before it are in.
    pub fn keep_order(&mut self, from: NodeId, to: NodeId, arrival: Micros) -> Micros {
        if self.network.transport == Transport::Datagrams {
            return arrival;
        }
        self.network.lane(from, to).keep_order(arrival)
    }

    /// Takes a message's next step. If that is its delivery, begins the event and gives sender and receiver.
    #[inline(always)]
    pub fn move_message(
        &mut self,
        key: Key,
        slot: u32,
        members: &mut dyn AnyMembers,
    ) -> Option<(NodeId, NodeId)> {
        let envelope = &self.network.envelopes[slot as usize];
        let Head { from, to, .. } = envelope.head;
        if envelope.key != key {
            return None;
        }
        let is_plain = envelope.phase == Phase::Flying
            && self.up.contains(to)
            && self.network.is_unobstructed
            && self.connections.is_untroubled(to, from);
        if !is_plain && !self.survives(key.time(), slot, members) {
            return None;
        }
        self.network.delivered += u32::from(from != to);
        self.end_flight(key.time(), slot, true, members);
        Some((from, to))
    }

    /// Deals with everything but a plain arrival, and says whether the message is delivered now.
    #[inline(never)]
    fn survives(&mut self, now: Micros, slot: u32, members: &mut dyn AnyMembers) -> bool {
        let Envelope { head: head @ Head { from, to, session, .. }, phase, .. } =
            self.network.envelopes[slot as usize];
        let on_connection = self.network.transport == Transport::Connections && from != to;
        let death = match phase {
            Phase::Writing if self.paused.contains(from) => {
                self.held[from.index()].push(Due::Message(slot));
                return false;
            }
            Phase::Writing => {
                self.begin_stage(now, slot, facts::DEPARTURE, "event.departed", members);
                self.depart(slot, head, now);
                self.fill_duplicates(members);
                return false;
            }
            Phase::Doomed(death) => death,
            Phase::Flying if !self.up.contains(to) => Death::ReceiverDown,
            Phase::Flying if self.cuts.blocks(from, to) => {
                self.connections.sever(from, to, session);
                Death::Cut
            }
            Phase::Flying if on_connection && self.connections.is_severed(from, to, session) => {
                Death::ConnectionClosed
            }
            Phase::Flying if self.paused.contains(to) => {
                self.begin_stage(now, slot, facts::WAITING, "event.waits", members);
                self.network.envelopes[slot as usize].phase = Phase::Waiting;
                self.held[to.index()].push(Due::Message(slot));
                return false;
            }
            Phase::Waiting if self.paused.contains(to) => {
                self.held[to.index()].push(Due::Message(slot));
                return false;
            }
            _ if on_connection && self.connections.believed(to, from) != session => {
                Death::ConnectionClosed
            }
            _ => return true,
        };
        self.end_flight(now, slot, false, members);
        self.run
            .note(Weight::Routine, || about(members.label(slot), from, to).reworded(death.key()));
        self.break_connection(now, from, to, session);
        false
    }

    /// Begins an event that no node handles, but in which a message appears on the stage or leaves it.
    fn begin_stage(
        &mut self,
        now: Micros,
        slot: u32,
        fact: Fact,
        told: &'static str,
        members: &dyn AnyMembers,
    ) {
        let Head { from, to, cause, .. } = self.network.envelopes[slot as usize].head;
        let describe = || {
            (
                Happening::Local,
                if from == to { Weight::Routine } else { weight_of(members.class(slot)) },
            )
        };
        self.run.begin(now, None, Some(cause), fact.with(from), describe);
        self.label_event(|| about(members.label(slot), from, to).reworded(told));
    }

    #[inline(always)]
    fn end_flight(&mut self, now: Micros, slot: u32, arrives: bool, members: &dyn AnyMembers) {
        let Head { from, to, kind, .. } = self.network.envelopes[slot as usize].head;
        self.network.free(slot);
        let fact =
            if arrives { self.network.kinds[usize::from(kind)].delivery } else { facts::LOSS };
        if self.run.advance(now, Some(to), fact.with(from)) {
            self.record_flight(slot, arrives, members);
        }
    }

    #[cold]
    fn record_flight(&mut self, slot: u32, arrives: bool, members: &dyn AnyMembers) {
        let Envelope { head: Head { from, to, cause, .. }, times, .. } =
            self.network.envelopes[slot as usize];
        let class = members.class(slot);
        let transit = Transit {
            from,
            to,
            departed: Some(times.departure()),
            arrival: Some(times.arrival()),
            class,
        };
        let happening =
            if !arrives { Happening::Loss(transit) } else { Happening::Delivery(transit) };
        self.run.record(Some(cause), happening, weight_of(class));
        self.label_event(|| members.label(slot));
    }
}
