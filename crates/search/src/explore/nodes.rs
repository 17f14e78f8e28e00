//! The only part of the search that has an algorithm's own types. It calls handlers, and turns nodes,
//! messages and timers into numbers.

use super::interner::Interner;
use hustings_protocol::time::Span;
use hustings_protocol::{
    Answer, Effects, NodeId, NodeSet, Note, Observation, Observer, Protocol, Request, RequestId,
    Role,
};
use hustings_sim::engine::{Schedule, Simulation};
use hustings_sim::{Position, Surroundings};
use hustings_text::{Phrase, Values};
use std::hash::Hash;
use std::mem::{Discriminant, discriminant};
use std::rc::Rc;

/// The type of an algorithm's nodes, which is all that the search needs besides a scenario.
#[derive(Clone, Copy)]
pub struct Explorable(pub(super) fn(Inputs) -> Box<dyn Nodes>);

impl Explorable {
    /// The hash of a node, and of a message, must cover all that decides what happens next. What does not
    /// belongs in an [`Unhashed`](hustings_protocol::Unhashed), or it will multiply the states.
    pub fn of<P: Protocol<Message: Hash> + Clone + Hash>() -> Explorable {
        Explorable(|inputs| {
            let (nodes, messages, timers) = (Interner::new(), Interner::new(), Vec::new());
            Box::new(Typed::<P> { nodes, messages, timers, new: None, inputs, has_leaders: false })
        })
    }
}

/// What a node may ask of the run.
pub struct Inputs {
    pub nodes: NodeSet,
    pub seed: u32,
    /// It holds the values of the writes.
    pub schedule: Rc<Schedule>,
}

/// What a node is handed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    Message(u32),
    Timer(u32),
    Restart,
    Request(Request),
    Connected(NodeId),
    Disconnected(NodeId),
}

/// A message's number, with its sender and receiver.
#[derive(Clone, Copy, Debug)]
pub struct Sent {
    pub message: u32,
    pub route: (NodeId, NodeId),
}

#[derive(Clone, Copy, Debug)]
pub enum Output {
    Send(Sent),
    Connect(NodeId),
}

/// What one handler did.
#[derive(Default)]
pub struct Handled {
    /// The number of the node as it is now.
    pub node: u32,
    pub timers: Vec<u32>,
    pub outputs: Vec<Output>,
    pub observations: Vec<Observation>,
    pub answers: Vec<(RequestId, Answer)>,
    /// The node is a script, and has met an error.
    pub has_failed: bool,
}

/// A [`Position`] in numbers.
pub struct Numbered {
    pub nodes: Vec<(u32, Vec<u32>)>,
    pub messages: Vec<Sent>,
    pub surroundings: Surroundings,
}

pub trait Nodes {
    /// Where a run stands, unless its nodes are of another type.
    fn read(&mut self, simulation: &dyn Simulation) -> Option<Numbered>;
    /// Hands an input to a copy of a node that has these timers running.
    fn handle(&mut self, node: u32, timers: Vec<u32>, input: Input) -> Handled;
    fn timer_name(&self, timer: u32) -> String;
    /// Whether any node that it has met takes itself for a leader.
    fn has_leaders(&self) -> bool;
    fn footprint(&self) -> usize;
}

struct Typed<P: Protocol> {
    nodes: Interner<(NodeId, P)>,
    messages: Interner<(NodeId, NodeId, P::Message)>,
    timers: Vec<P::Timer>,
    new: Option<Rc<dyn Fn(NodeId) -> P>>,
    inputs: Inputs,
    has_leaders: bool,
}

impl<P: Protocol<Message: Hash> + Clone + Hash> Typed<P> {
    fn node(&mut self, id: NodeId, node: P) -> u32 {
        self.has_leaders |= node.status().role == Role::Leader;
        self.nodes.id((id, node), |(_, node)| (P::DISPLAY.footprint)(node))
    }

    fn message(&mut self, message: (NodeId, NodeId, P::Message)) -> Sent {
        let route = (message.0, message.1);
        let message = self.messages.id(message, |it| (P::DISPLAY.message_footprint)(&it.2));
        Sent { message, route }
    }

    fn timer(&mut self, timer: P::Timer) -> u32 {
        self.timers.iter().position(|known| *known == timer).unwrap_or_else(|| {
            self.timers.push(timer);
            self.timers.len() - 1
        }) as u32
    }
}

/// What the checks are told of a node's status.
fn standing(node: &impl Protocol) -> Observation {
    let status = node.status();
    Observation::InTerm(status.term, status.role == Role::Leader && node.has_won())
}

impl<P: Protocol<Message: Hash> + Clone + Hash> Nodes for Typed<P> {
    fn read(&mut self, simulation: &dyn Simulation) -> Option<Numbered> {
        let Position::<P> { nodes, messages, new, surroundings } = Position::of(simulation)?;
        self.new = Some(new);
        let nodes = nodes.into_iter().enumerate().map(|(place, (node, timers))| {
            let timers = timers.into_iter().map(|timer| self.timer(timer)).collect();
            (self.node(NodeId::at(place), node), timers)
        });
        let nodes = nodes.collect();
        let messages = messages.into_iter().map(|it| self.message(it)).collect();
        Some(Numbered { nodes, messages, surroundings })
    }

    fn handle(&mut self, node: u32, timers: Vec<u32>, input: Input) -> Handled {
        let (id, mut node) = self.nodes.get(node).clone();
        let before = standing(&node);
        let handled = Handled { timers, ..Handled::default() };
        let mut sink = Sink { id, typed: self, handled, newest: Vec::new() };
        match input {
            Input::Message(message) => {
                let (from, _, message) = sink.typed.messages.get(message).clone();
                node.on_message(&mut sink, from, message);
            }
            Input::Timer(timer) => {
                sink.handled.timers.retain(|&running| running != timer);
                let timer = sink.typed.timers[timer as usize].clone();
                node.on_timer(&mut sink, timer);
            }
            Input::Restart => {
                let new = sink.typed.new.as_ref().expect("a position was read");
                let crashed = std::mem::replace(&mut node, new(id));
                node.recover(crashed);
                sink.handled.timers.clear();
                sink.observe(Observation::Committed(0));
                node.on_restart(&mut sink);
            }
            Input::Request(request) => node.on_request(&mut sink, request),
            Input::Connected(peer) => node.on_connected(&mut sink, peer),
            Input::Disconnected(peer) => node.on_disconnected(&mut sink, peer),
        }
        let mut handled = sink.handled;
        handled.observations.extend(Some(standing(&node)).filter(|&now| now != before));
        Handled { node: self.node(id, node), ..handled }
    }

    fn timer_name(&self, timer: u32) -> String {
        P::timer_name(&self.timers[timer as usize])
    }

    fn has_leaders(&self) -> bool {
        self.has_leaders
    }

    fn footprint(&self) -> usize {
        self.nodes.footprint() + self.messages.footprint()
    }
}

/// Writes down a handler's effects. As on a manual network, disks take no time and a timer's length does not count.
struct Sink<'a, P: Protocol> {
    id: NodeId,
    typed: &'a mut Typed<P>,
    handled: Handled,
    /// The receiver and kind of each message that a newer one may replace, and its place among the outputs.
    newest: Vec<(NodeId, Kind<P::Message>, usize)>,
}

/// A declared kind or, if the algorithm declares none, a variant.
type Kind<M> = (usize, Option<Discriminant<M>>);

impl<P: Protocol> Observer for Sink<'_, P> {
    fn observe(&mut self, observation: Observation) {
        self.handled.observations.push(observation);
    }
}

impl<P: Protocol<Message: Hash> + Clone + Hash> Effects<P> for Sink<'_, P> {
    fn peers(&self) -> NodeSet {
        self.typed.inputs.nodes.without(self.id)
    }

    fn send(&mut self, to: NodeId, message: P::Message) {
        self.handled.outputs.push(Output::Send(self.typed.message((self.id, to, message))));
    }

    fn send_after_disk(&mut self, to: NodeId, _wrote: bool, message: P::Message) {
        self.send(to, message);
    }

    fn has_slow_disk(&self) -> bool {
        false
    }

    fn is_blocked(&self) -> bool {
        false
    }

    fn send_newest(&mut self, to: NodeId, message: P::Message) {
        let variant = P::DISPLAY.kinds.is_empty().then(|| discriminant(&message));
        let (kind, end) = (((P::DISPLAY.kind)(&message), variant), self.handled.outputs.len());
        self.send(to, message);
        match self.newest.iter().rfind(|it| it.0 == to && to != self.id) {
            Some(&(_, known, place)) if known == kind => {
                _ = self.handled.outputs.swap_remove(place)
            }
            _ => self.newest.push((to, kind, end)),
        }
    }

    fn connect(&mut self, peer: NodeId) {
        self.handled.outputs.push(Output::Connect(peer));
    }

    fn set_timer(&mut self, timer: P::Timer, _after: impl Into<Span>) {
        self.handled.timers.push(self.typed.timer(timer));
    }

    fn cancel_timer(&mut self, timer: P::Timer) {
        let known = &self.typed.timers;
        self.handled.timers.retain(|&running| known[running as usize] != timer);
    }

    fn note(&mut self, _note: impl Note) {}

    fn answer(&mut self, request: RequestId, answer: Answer) {
        self.handled.answers.push((request, answer));
    }

    fn charge(&mut self, _items: usize) {}

    fn seed(&self) -> u32 {
        self.typed.inputs.seed
    }

    fn written(&self, request: RequestId) -> Option<&str> {
        self.typed.inputs.schedule.value(request)
    }

    fn fail(&mut self, _why: &'static Phrase) {
        self.handled.has_failed = true;
    }
}
