//! What the network holds: envelopes, links and lanes.

use super::world::RunSetup;
use crate::action::{Conditions, Latencies, LinkTable};
use crate::engine::{Fact, Key, Limit, RunState};
use crate::limits;
use crate::random::{Random, Stream};
use crate::time::Micros;
use hustings_protocol::{MessageClass, NodeId, Transport, Weight};
use hustings_text::{Phrase, phrase};
use std::rc::Rc;

/// A kind of message.
#[derive(Clone)]
pub struct MessageKind {
    pub name: Rc<str>,
    /// Its delivery, as the digest names that.
    pub delivery: Fact,
    pub sent: u32,
}

impl MessageKind {
    fn named(name: &str) -> MessageKind {
        MessageKind { name: name.into(), delivery: Fact::named("delivery").and(name), sent: 0 }
    }
}

/// Why a message dies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Death {
    Lost,
    Cut,
    ReceiverDown,
    Dropped,
    ConnectionClosed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// The slot is unused.
    Free,
    /// It waits for its sender's disk.
    Writing,
    Flying,
    /// It is in flight, but will not arrive.
    Doomed(Death),
    /// It has arrived at a paused node.
    Waiting,
}

/// What is settled when a message is sent. Packed, it leaves its envelope a byte for the phase.
#[derive(Clone, Copy, Debug)]
#[repr(Rust, packed)]
pub struct Head {
    pub cause: u32,
    /// The connection that it was sent on.
    pub session: u32,
    pub from: NodeId,
    pub to: NodeId,
    pub kind: u8,
}

/// When a message leaves, and how long it takes. Flights beyond 71 minutes, which outlast every run, read alike.
#[derive(Clone, Copy, Debug, Default)]
pub struct Times {
    departure: u32,
    flight: u32,
}

impl Times {
    pub fn new(departure: Micros, arrival: Micros) -> Times {
        Times {
            departure: departure as u32,
            flight: u32::try_from(arrival - departure).unwrap_or(u32::MAX),
        }
    }

    pub fn departure(self) -> Micros {
        self.departure.into()
    }

    pub fn arrival(self) -> Micros {
        self.departure() + Micros::from(self.flight)
    }
}

/// All that the world knows of a message. A storm reads these at random, so each fills half a cache line exactly.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
pub struct Envelope {
    /// Its entry in the queue. Any other entry for its slot is stale.
    pub key: Key,
    pub times: Times,
    /// Names it for its whole flight, and orders messages by departure. In a free slot, the next free slot.
    pub serial: u32,
    pub head: Head,
    pub phase: Phase,
}

const _: () = assert!(size_of::<Envelope>() == 32);

impl Envelope {
    pub fn is_in_flight(&self) -> bool {
        matches!(self.phase, Phase::Flying | Phase::Doomed(_)) && self.head.from != self.head.to
    }
}

/// One direction of a link.
#[derive(Clone)]
pub struct Lane {
    pub random: Random,
    /// On an ordered lane, nothing sent now can arrive before this.
    last_arrival: Micros,
    /// The slot of its latest message that a newer one may replace. The slot may have been used again since.
    pub newest: u32,
}

impl Lane {
    pub fn keep_order(&mut self, arrival: Micros) -> Micros {
        self.last_arrival = self.last_arrival.max(arrival);
        self.last_arrival
    }
}

#[derive(Clone, Default)]
pub struct Network {
    /// Those of the links that have none of their own.
    pub conditions: Conditions,
    pub links: Rc<LinkTable>,
    pub latencies: Latencies,
    pub envelopes: Vec<Envelope>,
    /// The kinds that the algorithm declares, and then any others in the order of their first sending.
    pub kinds: Vec<MessageKind>,
    declared_kinds: usize,
    pub delivered: u32,
    /// Copies that the network has just made and that still lack contents, each after its original's slot.
    pub duplicates: Vec<(u32, u32)>,
    pub transport: Transport,
    /// Every message leaves at once, on a link like any other, and none is cut, lost or repeated.
    pub is_plain: bool,
    /// Nothing is cut, and nobody is paused.
    pub is_unobstructed: bool,
    /// The end of `envelopes` when none is free.
    first_free: u32,
    lanes: Vec<Lane>,
    size: usize,
}

impl Network {
    pub fn new(kinds: &[&str]) -> Network {
        let kinds: Vec<_> = kinds.iter().map(|name| MessageKind::named(name)).collect();
        Network { declared_kinds: kinds.len(), kinds, ..Network::default() }
    }

    /// The kind of a message whose algorithm declares none: the first word of its `Debug` form.
    pub fn kind_named(&mut self, debug: &str) -> usize {
        let word = debug.split(|it: char| !it.is_alphanumeric() && it != '_').next();
        let name = word.filter(|it| it.starts_with(char::is_alphabetic)).unwrap_or("Message");
        self.kind_called(name)
    }

    /// The kind of a name, which is added if it is new.
    pub fn kind_called(&mut self, name: &str) -> usize {
        self.kinds.iter().position(|kind| &*kind.name == name).unwrap_or_else(|| {
            self.kinds.push(MessageKind::named(name));
            self.kinds.len() - 1
        })
    }

    /// How many messages have been sent.
    pub fn sent(&self) -> u32 {
        self.kinds.iter().map(|kind| kind.sent).sum()
    }

    pub fn restart(&mut self, setup: &RunSetup, seed: u32) {
        self.conditions = setup.scenario.network;
        (self.links, self.latencies) = (Rc::clone(&setup.links), setup.latencies);
        if setup.scenario.manual {
            self.conditions = Conditions { latency: 0.into(), ..Conditions::default() };
            self.links = Rc::new(LinkTable::new(&[], setup.scenario.size));
        }
        self.transport = setup.scenario.algorithm.transport;
        self.size = setup.scenario.size;
        self.drop_envelopes();
        self.kinds.truncate(self.declared_kinds);
        self.kinds.iter_mut().for_each(|kind| kind.sent = 0);
        self.delivered = 0;
        self.lanes.clear();
        for from in (0..self.size).map(NodeId::at) {
            let lane = |to| Lane {
                random: Random::new(seed, Stream::Link(from, NodeId::at(to))),
                last_arrival: 0,
                newest: u32::MAX,
            };
            self.lanes.extend((0..self.size).map(lane));
        }
    }

    /// How one direction of a link treats messages.
    pub fn conditions_of(&self, from: NodeId, to: NodeId) -> Conditions {
        self.links.conditions(from, to, self.conditions)
    }

    pub fn drop_envelopes(&mut self) {
        self.envelopes.clear();
        self.first_free = 0;
    }

    pub fn lane(&mut self, from: NodeId, to: NodeId) -> &mut Lane {
        &mut self.lanes[from.index() * self.size + to.index()]
    }

    /// The slot that the next message will take.
    pub fn next_slot(&self) -> u32 {
        self.first_free
    }

    pub fn has_free_slot(&self) -> bool {
        (self.first_free as usize) < self.envelopes.len()
    }

    /// A slot that is free, or a new one.
    pub fn allocate(&mut self, run: &mut RunState) -> u32 {
        let slot = self.first_free;
        match self.envelopes.get(slot as usize) {
            Some(free) => self.first_free = free.serial,
            None => self.grow(run),
        }
        slot
    }

    #[cold]
    fn grow(&mut self, run: &mut RunState) {
        if self.envelopes.len() >= limits::IN_FLIGHT {
            run.meet(Limit::InFlight);
        }
        let head = Head { cause: 0, session: 0, from: NodeId(1), to: NodeId(1), kind: 0 };
        self.envelopes.push(Envelope {
            key: Key::NEVER,
            times: Times::default(),
            serial: 0,
            head,
            phase: Phase::Free,
        });
        self.first_free += 1;
    }

    pub fn free(&mut self, slot: u32) {
        let envelope = &mut self.envelopes[slot as usize];
        (envelope.phase, envelope.key, envelope.serial) =
            (Phase::Free, Key::NEVER, self.first_free);
        self.first_free = slot;
    }

    /// The messages in flight, with their slots, in no particular order.
    pub fn in_flight(&self) -> impl Iterator<Item = (u32, &Envelope)> {
        (0..).zip(&self.envelopes).filter(|(_, envelope)| envelope.is_in_flight())
    }

    /// The slots of the messages in flight on one lane, in the order in which they left.
    pub fn on_lane(&self, from: NodeId, to: NodeId) -> Vec<u32> {
        let on_lane = self
            .in_flight()
            .filter(|(_, envelope)| (envelope.head.from, envelope.head.to) == (from, to));
        let mut slots: Vec<u32> = on_lane.map(|(slot, _)| slot).collect();
        slots.sort_unstable_by_key(|&slot| self.envelopes[slot as usize].serial);
        slots
    }

    pub fn footprint(&self) -> usize {
        size_of_val(&self.envelopes[..]) + size_of_val(&self.lanes[..]) + self.links.footprint()
    }
}

pub fn weight_of(class: MessageClass) -> Weight {
    if class == MessageClass::Heartbeat { Weight::Routine } else { Weight::Plain }
}

/// A message, named by its label, sender and receiver.
pub fn about(label: Phrase, from: NodeId, to: NodeId) -> Phrase {
    phrase!("message.name", label, from, to)
}

impl Death {
    pub fn key(self) -> &'static str {
        match self {
            Death::Lost => "event.lost",
            Death::Cut => "event.lost_to_cut",
            Death::ReceiverDown => "event.lost_to_crash",
            Death::Dropped => "event.lost_to_drop",
            Death::ConnectionClosed => "event.lost_to_close",
        }
    }
}
