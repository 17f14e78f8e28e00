//! Carries out a node's effects in the simulated world.

use super::members::Mail;
use super::world::World;
use crate::engine::{Limit, RunState};
use hustings_protocol::time::{Micros, Span};
use hustings_protocol::{
    Answer, Configuration, Effects, NodeId, NodeSet, Note, Observation, Observer, Phrase, Protocol,
    RequestId, Usage, Weight,
};
use hustings_text::Values;

/// The node that is handling an event, and the world round it.
pub struct Context<'a, P: Protocol> {
    pub id: NodeId,
    pub world: &'a mut World,
    pub mail: &'a mut Mail<P::Message>,
    pub timers: &'a mut Vec<P::Timer>,
}

impl<P: Protocol> Context<'_, P> {
    fn kind(&mut self, message: &P::Message) -> usize {
        match (P::DISPLAY.kinds, P::DISPLAY.kind_name) {
            (_, Some(name)) => self.world.network.kind_called(name(message)),
            ([], _) => self.world.network.kind_named(&format!("{message:?}")),
            _ => (P::DISPLAY.kind)(message),
        }
    }

    #[inline(always)] // The message is then built in its slot, and not copied there.
    fn post(&mut self, to: NodeId, message: P::Message, written: Option<Micros>) {
        let kind = self.kind(&message);
        self.mail.store(self.world.network.next_slot(), message);
        self.world.send(self.id, to, kind, written);
    }

    fn slot(&self, timer: &P::Timer) -> Option<usize> {
        self.timers.iter().position(|known| known == timer)
    }

    #[inline(never)] // One call does it all, so a handler that sets timers stays small enough to be inlined.
    fn start_timer(&mut self, timer: P::Timer, after: Span) {
        let slot = self.slot(&timer).unwrap_or_else(|| self.add_timer(timer));
        self.world.set_timer(self.id, slot, after);
    }

    #[cold]
    fn add_timer(&mut self, timer: P::Timer) -> usize {
        let shown = self.timers.iter().filter(|known| !P::is_hidden(known));
        let rank = shown.filter(|&known| *known < timer).count();
        let name = (!P::is_hidden(&timer)).then(|| (P::DISPLAY.timer)(&timer));
        self.timers.push(timer);
        self.world.timers.add_slot(name, rank)
    }
}

/// Out of line, so that a handler with many notes is still small enough to be inlined.
#[cold]
#[inline(never)]
fn tell(run: &mut RunState, note: impl Note) {
    run.note(note.weight(), || note.phrase());
}

impl<P: Protocol> Observer for Context<'_, P> {
    fn observe(&mut self, observation: Observation) {
        self.world.observations.push(observation);
    }
}

impl<P: Protocol> Effects<P> for Context<'_, P> {
    fn peers(&self) -> NodeSet {
        self.world.setup.nodes.without(self.id)
    }

    #[inline(always)] // As for `post`, here and below.
    fn send(&mut self, to: NodeId, message: P::Message) {
        self.post(to, message, None);
    }

    #[inline(always)]
    fn send_after_disk(&mut self, to: NodeId, wrote: bool, message: P::Message) {
        let written = self.world.wait_for_disk(self.id, wrote);
        self.post(to, message, written);
    }

    fn has_slow_disk(&self) -> bool {
        self.world.disks.is_slow(self.id, self.world.run.now)
    }

    fn is_blocked(&self) -> bool {
        self.world.blocked_until(self.id).is_some()
    }

    fn send_newest(&mut self, to: NodeId, message: P::Message) {
        let kind = self.kind(&message);
        match self.world.reuse_unsent(self.id, to, kind) {
            Some(slot) => self.mail.store(slot, message),
            None => self.send(to, message),
        }
    }

    fn connect(&mut self, peer: NodeId) {
        self.world.start_handshake(self.id, peer);
    }

    fn set_timer(&mut self, timer: P::Timer, after: impl Into<Span>) {
        self.start_timer(timer, after.into());
    }

    fn cancel_timer(&mut self, timer: P::Timer) {
        if let Some(slot) = self.slot(&timer) {
            self.world.timers.cancel(self.id, slot);
        }
    }

    fn note(&mut self, note: impl Note) {
        if self.world.run.begin_note() {
            tell(&mut self.world.run, note);
        }
    }

    fn answer(&mut self, request: RequestId, answer: Answer) {
        self.world.answer(self.id, request, answer);
    }

    fn announce_members(&mut self, members: Configuration) {
        self.world.announce_members(self.id, members);
    }

    fn charge(&mut self, items: usize) {
        self.world.run.charge(items);
    }

    fn seed(&self) -> u32 {
        self.world.seed
    }

    fn written(&self, request: RequestId) -> Option<&str> {
        self.world.run.schedule.value(request)
    }

    fn usage(&self) -> Usage {
        let World { run, network, .. } = &*self.world;
        Usage {
            events_now: run.events_at(run.now) as usize,
            messages: network.envelopes.len(),
            kinds: network.kinds.len(),
            timers: self.timers.len(),
        }
    }

    fn fail(&mut self, why: &'static Phrase) {
        self.world.run.note(Weight::Milestone, || why.clone());
        self.world.run.meet(Limit::Failure(why));
    }
}
