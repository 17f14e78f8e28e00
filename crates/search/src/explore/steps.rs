//! The steps that a state allows, and what each does. They are those of the simulator's manual network.

use super::bounds::{Budget, Kind};
use super::cache::{Known, Question};
use super::nodes::{Input, Output, Sent};
use super::state::{State, bit};
use hustings_protocol::{NodeId, NodeSet, Request, RequestId, Transport};
use std::collections::VecDeque;

/// The most handlers that one step may set off, as nodes send to themselves.
pub const MOST_HANDLERS: usize = 10_000;
/// The most messages that may wait. A state costs the square of their number.
pub const MOST_MESSAGES: usize = 2000;

/// A message is named by its place in the state's list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Deliver(usize),
    Drop(usize),
    Duplicate(usize),
    Expire(NodeId, u32),
    Restart(NodeId),
    Ask(NodeId, Request),
}

/// Why a step leads to no state.
#[derive(Clone, Copy, Debug)]
pub enum Halt {
    Unknown(Question),
    /// A promise breaks, or a script fails.
    Broken,
    Endless,
    Flooded,
}

/// What happens within a step, in its turn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pending {
    Input(NodeId, Input),
    Handshake(NodeId, NodeId),
}

pub type Queue = VecDeque<Pending>;

/// All that threads need to take steps. No step changes the cuts, or which nodes are up.
pub struct Rules {
    pub known: Known,
    pub budget: Budget,
    pub transport: Transport,
    /// Whether messages are listed by link and age. If not they ascend, so that their order makes no other state.
    pub lists_by_age: bool,
    pub up: NodeSet,
    pub cut: Vec<NodeSet>,
    /// The IDs of the first write and of the first read. Later ones count on from there.
    pub first_requests: [u16; 2],
    pub prunes: bool,
}

impl Rules {
    pub fn route(&self, message: u32) -> (NodeId, NodeId) {
        self.known.routes[message as usize]
    }

    pub fn list_steps(&self, state: &State, steps: &mut Vec<Step>) {
        steps.clear();
        let allows = |kind| self.budget.allows(state.spent, kind);
        let on_connections = self.transport == Transport::Connections;
        let (drops, copies) = (allows(Kind::Drop), allows(Kind::Duplicate) && !on_connections);
        for (place, &message) in state.messages.iter().enumerate() {
            let before = place.checked_sub(1).map(|place| state.messages[place]);
            let is_behind = self.transport != Transport::Datagrams
                && before.is_some_and(|it| self.route(it) == self.route(message));
            // A twin does as the message before it, and any loss closes a connection as the first does.
            if before == Some(message) || is_behind && on_connections {
                continue;
            }
            steps.extend((!is_behind).then_some(Step::Deliver(place)));
            steps.extend(drops.then_some(Step::Drop(place)));
            steps.extend(copies.then_some(Step::Duplicate(place)));
        }
        let next = |kind, first: u16| {
            allows(kind).then(|| RequestId(first + self.budget.count(state.spent, kind) as u16))
        };
        let write = next(Kind::Write, self.first_requests[0]).map(Request::Write);
        let read = next(Kind::Read, self.first_requests[1]).map(Request::Read);
        for node in self.up {
            if allows(Kind::Timeout) {
                let timers = &self.known.locals.get(state.locals[node.index()]).timers;
                steps.extend(timers.iter().map(|&timer| Step::Expire(node, timer)));
            }
            steps.extend(allows(Kind::Crash).then_some(Step::Restart(node)));
            steps.extend([write, read].into_iter().flatten().map(|it| Step::Ask(node, it)));
        }
    }

    pub fn take(&self, state: &mut State, step: Step, queue: &mut Queue) -> Result<(), Halt> {
        queue.clear();
        self.begin(state, step, queue)?;
        for _ in 0..MOST_HANDLERS {
            match queue.pop_front() {
                Some(Pending::Handshake(a, b)) => {
                    for (node, peer) in [(a, b), (b, a)] {
                        state.ends[node.index()].open |= bit(peer);
                        queue.push_back(Pending::Input(node, Input::Connected(peer)));
                    }
                }
                Some(Pending::Input(node, input)) => self.hand(state, node, input, queue)?,
                None => return Ok(()),
            }
        }
        Err(Halt::Endless)
    }

    /// Whether a state can do nothing that the one before it cannot do as soon: no node and no check has
    /// changed, and it has no message more. Over datagrams, a message that is never delivered is as good as gone.
    pub fn is_idle(&self, before: &State, after: &State, step: Step) -> bool {
        let taken = usize::from(matches!(step, Step::Deliver(_) | Step::Drop(_)));
        (before.history, &before.locals, &before.ends)
            == (after.history, &after.locals, &after.ends)
            && match self.transport {
                Transport::Datagrams => after.messages.len() + taken == before.messages.len(),
                _ => after.messages == before.messages,
            }
    }

    fn begin(&self, state: &mut State, step: Step, queue: &mut Queue) -> Result<(), Halt> {
        let kind = match step {
            Step::Deliver(_) => None,
            Step::Drop(_) => Some(Kind::Drop),
            Step::Duplicate(_) => Some(Kind::Duplicate),
            Step::Expire(..) => Some(Kind::Timeout),
            Step::Restart(_) => Some(Kind::Crash),
            Step::Ask(_, Request::Write(_)) => Some(Kind::Write),
            Step::Ask(_, Request::Read(_)) => Some(Kind::Read),
        };
        kind.inspect(|&kind| self.budget.spend(&mut state.spent, kind));
        match step {
            Step::Deliver(place) | Step::Drop(place) => {
                let message = state.messages.remove(place);
                let (from, to) = self.route(message);
                if kind.is_none() && self.up.contains(to) && !self.is_cut(from, to) {
                    return self.hand(state, to, Input::Message(message), queue);
                }
                self.close(state, from, to, queue);
                Ok(())
            }
            Step::Duplicate(place) => self.post(state, state.messages[place]),
            Step::Expire(node, timer) => self.hand(state, node, Input::Timer(timer), queue),
            Step::Ask(node, request) => self.hand(state, node, Input::Request(request), queue),
            Step::Restart(node) => {
                state.ends.get_mut(node.index()).into_iter().for_each(|ends| ends.believed = 0);
                self.up.iter().for_each(|peer| self.close(state, node, peer, queue));
                self.hand(state, node, Input::Restart, queue)
            }
        }
    }

    fn hand(
        &self,
        state: &mut State,
        node: NodeId,
        input: Input,
        queue: &mut Queue,
    ) -> Result<(), Halt> {
        match input {
            Input::Connected(peer) => state.ends[node.index()].believed |= bit(peer),
            Input::Disconnected(peer) => state.ends[node.index()].believed &= !bit(peer),
            _ => {}
        }
        let local = &mut state.locals[node.index()];
        let reaction = self.known.reactions.get(&(*local, input));
        let reaction = reaction.ok_or(Halt::Unknown(Question::Reaction(*local, input)))?;
        let reaction = reaction.as_ref().ok_or(Halt::Broken)?;
        *local = reaction.local;
        if let Some(shown) = reaction.shown {
            let verdict = self.known.verdicts.get(&(state.history, shown));
            let verdict = verdict.ok_or(Halt::Unknown(Question::Verdict(state.history, shown)))?;
            state.history = verdict.ok_or(Halt::Broken)?;
        }
        for &output in &reaction.outputs {
            match output {
                Output::Send(sent) => self.send(state, sent, queue)?,
                Output::Connect(peer) => self.connect(state, node, peer, queue),
            }
        }
        Ok(())
    }

    fn is_cut(&self, from: NodeId, to: NodeId) -> bool {
        self.cut[from.index()].contains(to)
    }

    fn send(&self, state: &mut State, sent: Sent, queue: &mut Queue) -> Result<(), Halt> {
        let Sent { message, route: (from, to) } = sent;
        let ends = state.ends.get(from.index());
        if from == to {
            queue.push_back(Pending::Input(to, Input::Message(message)));
        } else if ends.is_some_and(|ends| ends.open & ends.believed & bit(to) == 0) {
            // It is lost with a connection that has closed.
        } else if self.is_cut(from, to) {
            self.close(state, from, to, queue);
        } else {
            return self.post(state, message);
        }
        Ok(())
    }

    pub fn post(&self, state: &mut State, message: u32) -> Result<(), Halt> {
        let place = match self.lists_by_age {
            true => state.messages.partition_point(|&it| self.route(it) <= self.route(message)),
            false => state.messages.partition_point(|&it| it <= message),
        };
        state.messages.insert(place, message);
        if state.messages.len() > MOST_MESSAGES { Err(Halt::Flooded) } else { Ok(()) }
    }

    fn connect(&self, state: &State, a: NodeId, b: NodeId, queue: &mut Queue) {
        let is_closed = state.ends.get(a.index()).is_some_and(|ends| ends.open & bit(b) == 0);
        let can_meet = a != b && self.up.contains(b) && !self.is_cut(a, b) && !self.is_cut(b, a);
        let handshakes = [Pending::Handshake(a, b), Pending::Handshake(b, a)];
        if is_closed && can_meet && !handshakes.iter().any(|it| queue.contains(it)) {
            queue.push_back(handshakes[0]);
        }
    }

    /// Closes a connection, if one is open, with all that waits on it. `b` hears of that before `a`.
    fn close(&self, state: &mut State, a: NodeId, b: NodeId, queue: &mut Queue) {
        if state.ends.get(a.index()).is_none_or(|ends| ends.open & bit(b) == 0) {
            return;
        }
        state.messages.retain(|&message| ![(a, b), (b, a)].contains(&self.route(message)));
        for (node, peer) in [(b, a), (a, b)] {
            let ends = &mut state.ends[node.index()];
            ends.open &= !bit(peer);
            if ends.believed & bit(peer) != 0 && !self.is_cut(peer, node) {
                queue.push_back(Pending::Input(node, Input::Disconnected(peer)));
            }
        }
    }
}
