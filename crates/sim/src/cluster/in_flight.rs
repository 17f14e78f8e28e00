//! The messages that are on their way, as the events that would end their flights.

use super::AnyMembers;
use super::network::{Envelope, Head, Phase, weight_of};
use super::world::World;
use crate::engine::{Event, Happening, Key, Transit};
use crate::random::scramble;
use hustings_protocol::Weight;

impl World {
    /// See [`crate::engine::State::in_flight`].
    pub fn in_flight(
        &self,
        members: &dyn AnyMembers,
        least: Weight,
        most: usize,
        events: &mut Vec<Event>,
    ) -> bool {
        let class = |slot: u32| members.class(slot);
        let weight = |slot| weight_of(class(slot));
        let is_wanted = |&(slot, it): &(u32, &Envelope)| {
            (it.is_in_flight() || it.phase == Phase::Waiting) && weight(slot) >= least
        };
        let wanted = || (0..).zip(&self.network.envelopes).filter(is_wanted);
        let mask = wanted().count().div_ceil(most).next_power_of_two() as u64 - 1;
        for (slot, envelope) in wanted().filter(|(_, it)| scramble(it.serial.into()) & mask == 0) {
            let Envelope { head: Head { from, to, cause, .. }, times, .. } = *envelope;
            let (departed, arrival) = (times.departure(), times.arrival());
            let transit = Transit {
                from,
                to,
                departed: Some(departed),
                arrival: Some(arrival),
                class: class(slot),
            };
            let (at, happening) = match envelope.phase {
                // It waits for an action, which may never come.
                _ if envelope.key == Key::NEVER => {
                    (departed, Happening::Departure(Transit { arrival: None, ..transit }))
                }
                Phase::Doomed(_) => (envelope.key.time(), Happening::Loss(transit)),
                _ => (arrival, Happening::Delivery(transit)),
            };
            events.push(Event {
                index: Event::IN_FLIGHT,
                at,
                node: Some(to),
                cause: Some(cause),
                happening,
                label: Some(members.label(slot)),
                weight: weight(slot),
                notes: Vec::new(),
            });
        }
        mask == 0
    }
}
