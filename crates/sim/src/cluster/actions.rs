//! Applies a scenario's actions to a cluster.

use super::AnyMembers;
use super::network::{Death, Envelope, Head, Phase, Times};
use super::world::{Due, Input, World};
use crate::action::{Action, MessageRef, Who};
use hustings_protocol::time::Micros;
use hustings_protocol::{
    Answer, NodeId, NodeSet, Observation, Operation, Phrase, Request, RequestId, Role, Transport,
    Weight, phrase,
};
use std::rc::Rc;

/// An action that applies may give a node something to handle. One that cannot says why.
type Outcome = Result<Option<(NodeId, Input)>, Phrase>;

impl World {
    /// Applies a step of the schedule, whose event has begun.
    pub fn apply(&mut self, step: usize, members: &mut dyn AnyMembers) -> Option<(NodeId, Input)> {
        let mut action = Rc::clone(&self.run.schedule.steps[step].action);
        // The leader that can be resumed is one that is paused, even if another has taken over.
        if *action == Action::Resume(Who::Leader)
            && let Some(paused) = self.leadership.foremost_of(self.paused)
        {
            action = Rc::new(Action::Resume(paused.into()));
        }
        let (leader, former) = (self.leadership.foremost(), self.former_leader);
        let find = |who| if who == Who::Leader { leader } else { former };
        if let Action::Crash(Who::Leader)
        | Action::Wipe(Who::Leader)
        | Action::Pause(Who::Leader)
        | Action::Operate(Who::Leader, Operation::Resign)
        | Action::Isolate(Who::Leader) = *action
        {
            self.former_leader = leader.or(former);
        }
        if leader.is_none() && action.can_depose() && action.named().any(|who| who == Who::Leader) {
            self.leadership.note_miss();
        }
        self.run.note(Weight::Milestone, || action.describe(find).0);
        self.try_apply(&action, RequestId(step as u16), members).unwrap_or_else(|reason| {
            // The action's own sentence would now be untrue.
            if let Some(event) = self.run.recorder().and_then(|recorder| recorder.current()) {
                event.notes =
                    vec![phrase!(Action::SKIPPED, action = action.describe(find).0, reason)];
            }
            None
        })
    }

    fn try_apply(
        &mut self,
        action: &Action,
        id: RequestId,
        members: &mut dyn AnyMembers,
    ) -> Outcome {
        let everyone = self.setup.nodes;
        match *action {
            _ if self.is_manual() && action.is_about_time() => {
                return Err(phrase!("manual.skipped.timeless"));
            }
            Action::Deliver(message) => self.deliver(message, members)?,
            Action::Expire(who, ref name) => {
                let node = self.live(who)?;
                self.expire(node, name.as_deref(), members)?
            }
            Action::Crash(who) => {
                let node = self.live(who)?;
                self.crash(node, members);
                return Ok(Some((node, Input::Check)));
            }
            Action::Wipe(who) => {
                let node = self.subject(who)?;
                if self.up.contains(node) {
                    self.crash(node, members);
                }
                members.wipe(node);
                self.interrupt_disk(node, true);
                self.checks.on_wipe(node);
                self.observations.push(Observation::Truncated(0));
                return Ok(Some((node, Input::Check)));
            }
            Action::Restart(who) => {
                let node = self.subject(who)?;
                if self.up.contains(node) {
                    if let Some(event) = self.run.recorder().and_then(|it| it.current()) {
                        event.notes.insert(0, phrase!("action.crash", target = node));
                    }
                    self.crash(node, members);
                }
                self.up.insert(node);
                return Ok(Some((node, Input::Restart)));
            }
            Action::Pause(who) => {
                let node = self.live(who)?;
                self.paused.insert(node);
                self.watch_overlap();
            }
            Action::Resume(who) => {
                let node = self.live(who)?;
                self.resume(node)?;
            }
            Action::Timeout(who) => {
                let node = self.live(who)?;
                if self.leadership.leaders.contains(node) {
                    return Err(phrase!("skipped.leads", target = node));
                }
                if !self.defer(node, Due::Suspicion { node, cause: self.run.current() }) {
                    return Ok(self.suspect(node));
                }
            }
            Action::Cut(a, b) => self.cuts.cut(self.find(a)?, self.find(b)?),
            Action::CutOneWay(a, b) => self.cuts.cut_one_way(self.find(a)?, self.find(b)?),
            Action::Mend(a, b) => {
                let (a, b) = (self.find(a)?, self.find(b)?);
                self.cuts.mend(a, b);
                self.report_closes(NodeSet::only(a));
            }
            Action::Isolate(who) => {
                let node = self.subject(who)?;
                everyone.iter().for_each(|other| self.cuts.cut(node, other));
            }
            Action::Partition(ref named) => {
                let groups = self.groups(named)?;
                self.cuts.heal();
                self.cuts.split(&groups);
                self.report_closes(everyone);
            }
            Action::Split(ref named) => self.cuts.split(&self.groups(named)?),
            Action::Heal => {
                self.cuts.heal();
                self.report_closes(everyone);
            }
            Action::Write(who, _) => return self.ask(who, Request::Write(id)),
            Action::Read(who) => return self.ask(who, Request::Read(id)),
            Action::Drop(message) => self.tamper(message, members, World::drop_message)?,
            Action::Delay(message, by) => {
                self.tamper(message, members, |world, lane| world.delay_message(lane, by))?
            }
            Action::Duplicate(_) if self.network.transport == Transport::Connections => {
                return Err(phrase!("skipped.connection"));
            }
            Action::Duplicate(message) => self.tamper(message, members, |world, lane| {
                world.launch_copy(lane[0], world.run.now)
            })?,
            Action::Network(change) => {
                self.network.conditions = self.network.conditions.changed(change);
                self.review_latencies();
            }
            Action::Link(ref link) => {
                Rc::make_mut(&mut self.network.links).set(link);
                self.review_latencies();
            }
            Action::Disk(who, write_time) => {
                let node = self.subject(who)?;
                self.disks.set(&self.setup, node, write_time);
            }
            Action::Clock(who, rate) => {
                let node = self.subject(who)?;
                self.set_rate(node, rate);
                self.extend_overlap();
            }
            Action::Region(action, ref region) => self.apply_to_region(action, region, members)?,
            Action::Timer(who, after) => {
                let node = self.live(who)?;
                let (slot, ..) = self
                    .timers
                    .running(node)
                    .next()
                    .ok_or_else(|| phrase!("skipped.no_timer", target = node))?;
                self.set_deadline(node, slot, self.run.now + after);
            }
            Action::Operate(who, operation) => {
                let (node, step, cause) = (self.live(who)?, id.0, self.run.current());
                if operation == Operation::Resign && self.incumbent() == Some(node) {
                    self.leadership.note_loss(self.run.now);
                }
                if !self.defer(node, Due::Operation { node, step, cause }) {
                    return Ok(Some((node, Input::Operation(step))));
                }
            }
            Action::Own(_) => unreachable!("a cluster has no actions of its own"),
        }
        Ok(None)
    }

    fn review_latencies(&mut self) {
        let network = &mut self.network;
        network.latencies = network.links.latencies(network.conditions);
        self.run.charge(if network.links.is_empty() { 0 } else { self.setup.scenario.size.pow(2) });
    }

    /// The operation at a step of the schedule.
    pub fn operation(&self, step: u16) -> Operation {
        match *self.run.schedule.steps[usize::from(step)].action {
            Action::Operate(_, operation) => operation,
            _ => unreachable!("only an operation is handed to a node as one"),
        }
    }

    fn find(&self, who: Who) -> Result<NodeId, Phrase> {
        match who {
            Who::Node(node) => Ok(node),
            Who::Leader => self.leadership.foremost().ok_or_else(|| phrase!("skipped.no_leader")),
            Who::FormerLeader => {
                self.former_leader.ok_or_else(|| phrase!("skipped.no_former_leader"))
            }
        }
    }

    /// The node on which the action happens.
    fn subject(&mut self, who: Who) -> Result<NodeId, Phrase> {
        self.find(who).inspect(|&node| self.run.locate(node))
    }

    fn live(&mut self, who: Who) -> Result<NodeId, Phrase> {
        let node = self.subject(who)?;
        if self.up.contains(node) { Ok(node) } else { Err(phrase!("skipped.down", target = node)) }
    }

    /// The groups of a partition. A node goes where its role stands, even if its ID stands elsewhere.
    fn groups(&self, named: &[Vec<Who>]) -> Result<Vec<NodeSet>, Phrase> {
        let mut groups = vec![NodeSet::EMPTY; named.len()];
        for by_role in [false, true] {
            for (place, members) in named.iter().enumerate() {
                for &who in members.iter().filter(|who| matches!(who, Who::Node(_)) != by_role) {
                    let node = self.find(who)?;
                    if by_role {
                        groups.iter_mut().for_each(|group| group.remove(node));
                    }
                    groups[place].insert(node);
                }
            }
        }
        groups.push(groups.iter().fold(self.setup.nodes, |rest, &group| rest - group));
        Ok(groups)
    }

    pub fn crash(&mut self, node: NodeId, members: &mut dyn AnyMembers) {
        members.crash(node);
        self.interrupt_disk(node, false);
        self.drop_answers(node);
        self.up.remove(node);
        self.paused.remove(node);
        self.timers.cancel_all(node);
        self.held[node.index()].clear();
        self.crashes[node.index()] = self.queue.reserve(self.run.now);
        self.run.charge(self.network.envelopes.len());
        for slot in 0..self.network.envelopes.len() as u32 {
            let Envelope { head: Head { from, to, .. }, phase, .. } =
                self.network.envelopes[slot as usize];
            if (phase, from) == (Phase::Writing, node) || (phase, to) == (Phase::Waiting, node) {
                self.network.free(slot);
            }
        }
        self.break_connections_of(node);
        self.observe_crash(node);
    }

    pub fn resume(&mut self, node: NodeId) -> Result<(), Phrase> {
        if !self.paused.contains(node) {
            return Err(phrase!("skipped.not_paused", target = node));
        }
        self.paused.remove(node);
        self.watch_overlap();
        for due in std::mem::take(&mut self.held[node.index()]) {
            match due {
                Due::Message(slot) => self.schedule(slot, self.run.now),
                Due::Timer(slot) => self.release_timer(node, slot),
                other => _ = self.queue.push(self.run.now, other),
            }
        }
        Ok(())
    }

    pub fn suspect(&mut self, node: NodeId) -> Option<(NodeId, Input)> {
        (self.leadership.status(node).role != Role::Leader).then_some((node, Input::Suspicion))
    }

    fn ask(&mut self, who: Who, request: Request) -> Outcome {
        if !self.setup.scenario.algorithm.serves_clients {
            return Err(phrase!("skipped.no_data"));
        }
        let node = self.subject(who)?;
        let refusal = (!self.up.contains(node)).then_some(Answer::Refused { leader: None });
        self.clients.ask(self.run.now, node, request, refusal);
        self.live(who)?;
        self.checks.on_request(request);
        let waits = self
            .defer(node, Due::Request { node, request: request.id(), cause: self.run.current() });
        Ok((!waits).then_some((node, Input::Request(request))))
    }

    /// Queues an input for a live node that is paused or has yet to start, and says whether it did.
    fn defer(&mut self, node: NodeId, due: Due) -> bool {
        let must_wait =
            self.paused.contains(node) || self.leadership.status(node).role == Role::Down;
        if must_wait {
            self.queue.push(self.run.now, due);
        }
        must_wait
    }

    /// Finds a message and calls `act` with its slot, followed by the slots of those behind it on its link.
    fn tamper<T>(
        &mut self,
        message: MessageRef,
        members: &dyn AnyMembers,
        act: impl FnOnce(&mut World, &[u32]) -> T,
    ) -> Result<T, Phrase> {
        let (lane, place) = self.find_message(message)?;
        let label = || phrase!("action.which", label = members.label(lane[place]));
        self.run.note(Weight::Milestone, label);
        Ok(act(self, &lane[place..]))
    }

    /// The slots of the messages on a link, oldest first, and the index of one that can still arrive.
    pub fn find_message(&mut self, message: MessageRef) -> Result<(Vec<u32>, usize), Phrase> {
        let (from, to) = (self.find(message.from)?, self.find(message.to)?);
        self.run.charge(self.network.envelopes.len());
        let (lane, place) = (self.network.on_lane(from, to), message.place as usize - 1);
        match lane.get(place).map(|&slot| self.network.envelopes[slot as usize].phase) {
            None => Err(phrase!("skipped.no_message", place = message.place)),
            Some(Phase::Flying) => Ok((lane, place)),
            Some(_) => Err(phrase!("skipped.doomed")),
        }
    }

    fn drop_message(&mut self, lane: &[u32]) {
        let now = self.run.now;
        let Envelope { head: Head { from, to, session, .. }, .. } =
            self.network.envelopes[lane[0] as usize];
        if self.is_manual() {
            self.lose_waiting(lane[0], Death::Dropped);
            return self.break_connection(now, from, to, session);
        }
        self.network.envelopes[lane[0] as usize].phase = Phase::Doomed(Death::Dropped);
        self.schedule(lane[0], now);
        if self.network.transport == Transport::Connections {
            for &slot in &lane[1..] {
                let envelope = &mut self.network.envelopes[slot as usize];
                if envelope.phase == Phase::Flying && envelope.head.session == session {
                    envelope.phase = Phase::Doomed(Death::ConnectionClosed);
                }
            }
            self.break_connection(now, from, to, session);
        }
    }

    fn delay_message(&mut self, lane: &[u32], by: Micros) {
        let Envelope { head: Head { from, to, .. }, times, .. } =
            self.network.envelopes[lane[0] as usize];
        let arrival = times.arrival() + by;
        let held = if self.network.transport == Transport::Datagrams { &lane[..1] } else { lane };
        self.keep_order(from, to, arrival);
        for &slot in held {
            let envelope = &mut self.network.envelopes[slot as usize];
            if envelope.phase == Phase::Flying && envelope.times.arrival() <= arrival {
                envelope.times = Times::new(envelope.times.departure(), arrival);
                self.schedule(slot, arrival);
            }
        }
    }
}
