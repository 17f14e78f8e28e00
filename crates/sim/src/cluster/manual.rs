//! A network that is worked by hand: messages and timers wait until an action names them.
//!
//! A waiting message has no entry in the queue, and a waiting timer's deadline is past the end of every run.
//! All else takes no time, so a run depends on the order of its actions and not on their times.

use super::AnyMembers;
use super::network::{Death, Envelope, Head, Phase, Times};
use super::world::World;
use crate::action::MessageRef;
use crate::engine::Key;
use crate::limits;
use crate::time::Micros;
use crate::view::{Waiting, WaitingMessage, WaitingTimer};
use hustings_protocol::{Arg, NodeId, Phrase, Transport, phrase};
use hustings_text::Narrator;

/// When that which waits for an action would happen without one.
pub const UNTIL_CHOSEN: Micros = limits::TIME + 2;
/// What the stage takes for a typical latency. Steps are a millisecond apart, so its marks last for a few of them.
pub const BEAT: Micros = 200;
const MOST_LISTED: usize = 200;

impl World {
    pub fn is_manual(&self) -> bool {
        self.setup.scenario.manual
    }

    /// Fills the envelope of a message that is to wait.
    pub fn hold(&mut self, slot: u32, head: Head, now: Micros) {
        self.network.envelopes[slot as usize] = Envelope {
            key: Key::NEVER,
            times: Times::new(now, UNTIL_CHOSEN),
            serial: self.queue.reserve(now).serial(),
            head,
            phase: Phase::Flying,
        };
    }

    /// Loses a waiting message now, halfway along its link.
    pub fn lose_waiting(&mut self, slot: u32, death: Death) {
        let (now, envelope) = (self.run.now, &mut self.network.envelopes[slot as usize]);
        let departure = envelope.times.departure();
        envelope.times = Times::new(departure, 2 * now - departure);
        envelope.phase = Phase::Doomed(death);
        self.schedule(slot, now);
    }

    /// Loses all that waits on a connection which has closed.
    pub fn lose_waiting_between(&mut self, a: NodeId, b: NodeId) {
        self.run.charge(self.network.envelopes.len());
        for slot in [self.network.on_lane(a, b), self.network.on_lane(b, a)].concat() {
            if self.network.envelopes[slot as usize].key == Key::NEVER {
                self.lose_waiting(slot, Death::ConnectionClosed);
            }
        }
    }

    /// Whether a message must let an older one on its link arrive first.
    pub fn is_behind(&self, ahead: &[u32]) -> bool {
        let will_arrive =
            |&slot: &u32| self.network.envelopes[slot as usize].phase == Phase::Flying;
        self.network.transport != Transport::Datagrams && ahead.iter().any(will_arrive)
    }

    /// The `deliver` action: a message arrives now.
    pub fn deliver(&mut self, message: MessageRef, members: &dyn AnyMembers) -> Result<(), Phrase> {
        let (lane, place) = self.find_message(message)?;
        if self.is_behind(&lane[..place]) {
            return Err(phrase!("manual.skipped.ordered"));
        }
        let (now, slot) = (self.run.now, lane[place]);
        let envelope = &mut self.network.envelopes[slot as usize];
        envelope.times = Times::new(envelope.times.departure(), now);
        let Head { from, to, .. } = envelope.head;
        self.schedule(slot, now);
        self.retell(|| phrase!("manual.delivered", label = members.label(slot), from, to));
        Ok(())
    }

    /// The `expire` action: the timer of this name, or the one that the stage shows, runs out now.
    pub fn expire(
        &mut self,
        node: NodeId,
        name: Option<&str>,
        members: &dyn AnyMembers,
    ) -> Result<(), Phrase> {
        let pending = self.timers.pending(node);
        let names: Vec<String> = pending.iter().map(|&slot| members.timer_name(slot)).collect();
        let place = match name {
            None => pending.first().filter(|&&slot| !self.timers.is_hidden(slot)).map(|_| 0),
            Some(name) => (names.iter().position(|it| it == name))
                .or_else(|| names.iter().position(|it| letters(it).eq(letters(name)))),
        };
        let slot = place.map(|place| pending[place]).ok_or_else(|| match names[..] {
            [] => phrase!("skipped.no_timer", target = node),
            _ => {
                let quoted = |name| Arg::from(phrase!("manual.timer_name", name));
                let names = Arg::List(names.iter().cloned().map(quoted).collect());
                phrase!("manual.skipped.other_timers", target = node, names)
            }
        })?;
        self.set_deadline(node, slot, self.run.now);
        self.retell(|| phrase!("manual.expired", target = node, timer = members.timer_label(slot)));
        Ok(())
    }

    /// See [`crate::engine::State::waiting`].
    pub fn waiting(
        &self,
        members: &dyn AnyMembers,
        only: Option<NodeId>,
        narrator: Narrator,
    ) -> Waiting {
        let is_wanted = |node: NodeId| only.is_none_or(|only| only == node);
        let mut slots: Vec<u32> = self
            .network
            .in_flight()
            .filter(|(_, it)| is_wanted(it.head.to))
            .map(|(slot, _)| slot)
            .collect();
        slots.sort_unstable_by_key(|&slot| self.network.envelopes[slot as usize].serial);
        let mut waiting = Waiting { count: slots.len() as u32, ..Waiting::default() };
        for (older, &slot) in slots.iter().enumerate().take(MOST_LISTED) {
            let envelope = |slot: u32| &self.network.envelopes[slot as usize];
            let Envelope { head: Head { from, to, .. }, serial, key, .. } = *envelope(slot);
            // Within a step, a message may be about to arrive or die.
            if key != Key::NEVER {
                waiting.count -= 1;
                continue;
            }
            let shares_lane =
                |&it: &u32| (envelope(it).head.from, envelope(it).head.to) == (from, to);
            let ahead: Vec<u32> = slots[..older].iter().copied().filter(shares_lane).collect();
            waiting.messages.push(WaitingMessage {
                serial,
                from,
                to,
                place: ahead.len() as u32 + 1,
                label: narrator.say(&members.label(slot)),
                class: members.class(slot),
                is_behind: self.is_behind(&ahead),
            });
        }
        for node in self.setup.nodes.iter().filter(|&node| is_wanted(node)) {
            for (rank, slot) in self.timers.pending(node).into_iter().enumerate() {
                waiting.timers.push(WaitingTimer {
                    node,
                    name: members.timer_name(slot),
                    label: narrator.say(&members.timer_label(slot)),
                    is_shown: rank == 0 && !self.timers.is_hidden(slot),
                });
            }
        }
        waiting
    }

    /// Replaces the sentence of the present action, now that it is known what the action has found.
    fn retell(&mut self, told: impl FnOnce() -> Phrase) {
        if let Some(event) = self.run.recorder().and_then(|recorder| recorder.current()) {
            event.notes = vec![told().weighing(event.weight)];
        }
    }
}

/// A name without its letter case and punctuation, so that `QuorumCheck` and `quorum_check` are one.
fn letters(name: &str) -> impl Iterator<Item = char> {
    name.chars()
        .filter(|it| !it.is_ascii() || it.is_ascii_alphanumeric())
        .map(|it| it.to_ascii_lowercase())
}
