//! A `Protocol` over datagrams, with Hustings' checks, as a Stateright model. It shares no code with our search.
//!
//! It is written to be quick. As in Stateright's own actor model, states share all that a step leaves alone.
//! Beyond that, each node, message and history is hashed only once.

use hustings_core::Scenario;
use hustings_core::action::{Action, Who};
use hustings_core::checks::Checks;
use hustings_core::engine::{RunState, Schedule};
use hustings_core::explore::Bounds;
use hustings_core::protocol::time::Span;
use hustings_core::protocol::{
    Answer, Effects, NodeId, NodeSet, Note, Observation, Observer, Protocol, Request, RequestId,
    Role,
};
use hustings_core::time::Moment;
use stateright::{Model, Property};
use std::collections::VecDeque;
use std::hash::{Hash, Hasher};
use std::rc::Rc;
use std::sync::Arc;

/// The ID of the first read. Writes count from 0.
const FIRST_READ: u16 = Bounds::MOST as u16;

thread_local! {
    /// The checks tell values apart by their text.
    static WRITES: Rc<Schedule> = {
        let (mut schedule, at) = (Schedule::default(), Moment { time: 0, after_events: None });
        (0..FIRST_READ).for_each(|it| schedule.push(at, Action::Write(Who::Leader, it.to_string())));
        Rc::new(schedule)
    };
}

pub trait Node:
    Protocol<Message: Hash + Send + Sync, Timer: Send + Sync> + Clone + Hash + Send + Sync
{
}

impl<P> Node for P where
    P: Protocol<Message: Hash + Send + Sync, Timer: Send + Sync> + Clone + Hash + Send + Sync
{
}

/// A value that states share, after its hash.
struct Shared<T>(u64, Arc<T>);

impl<T: Hash> Shared<T> {
    fn new(value: T) -> Shared<T> {
        Shared(ahash::RandomState::with_seeds(1, 2, 3, 4).hash_one(&value), Arc::new(value))
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Shared<T> {
        Shared(self.0, Arc::clone(&self.1))
    }
}

/// A node and its running timers, ascending.
#[derive(Clone)]
struct Member<P: Node>(P, Vec<P::Timer>);

impl<P: Node> Hash for Member<P> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.hash(hasher);
        self.1.iter().for_each(|timer| std::mem::discriminant(timer).hash(hasher));
    }
}

#[derive(Clone)]
pub struct State<P: Node> {
    members: Vec<Shared<Member<P>>>,
    /// Ascending by hash.
    network: Vec<Shared<(NodeId, NodeId, P::Message)>>,
    /// The checks, and the requests that have no answer yet.
    history: Shared<(Checks, Vec<RequestId>)>,
    left: Bounds,
    is_broken: bool,
}

impl<P: Node> State<P> {
    fn hashes(&self) -> impl Iterator<Item = u64> {
        let Bounds { timeouts, crashes, writes, reads, drops, duplicates } = self.left;
        let left = [timeouts, crashes, writes, reads, drops, duplicates, self.is_broken.into()];
        let left = left.into_iter().fold(0, |all, count| all << 10 | u64::from(count));
        let members = self.members.iter().map(|it| it.0);
        [left, self.history.0].into_iter().chain(members).chain(self.network.iter().map(|it| it.0))
    }

    fn post(&mut self, envelope: Shared<(NodeId, NodeId, P::Message)>) {
        self.network.insert(self.network.partition_point(|it| it.0 < envelope.0), envelope);
    }
}

impl<P: Node> Hash for State<P> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.hashes().for_each(|hash| hash.hash(hasher));
    }
}

impl<P: Node> PartialEq for State<P> {
    fn eq(&self, other: &State<P>) -> bool {
        self.hashes().eq(other.hashes())
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Step {
    Deliver(usize),
    Drop(usize),
    Duplicate(usize),
    Expire(NodeId, usize),
    Restart(NodeId),
    Write(NodeId),
    Read(NodeId),
}

pub struct Adapter<P: Node> {
    nodes: NodeSet,
    bounds: Bounds,
    checks: Checks,
    new: Box<dyn Fn(NodeId) -> P + Send + Sync>,
}

impl<P: Node> Adapter<P> {
    pub fn new(
        scenario: &Scenario,
        bounds: Bounds,
        new: impl Fn(NodeId) -> P + Send + Sync + 'static,
    ) -> Adapter<P> {
        let (setup, spec) = (scenario.setup(), &scenario.algorithm);
        let checks = Checks::new(spec, scenario.size, setup.quorum((spec.voters)(&setup)));
        Adapter { nodes: scenario.nodes(), bounds, checks, new: Box::new(new) }
    }

    /// Runs a handler, and then one for each message that the node sends itself.
    fn handle(
        &self,
        state: &mut State<P>,
        id: NodeId,
        mut request: Option<Request>,
        handler: impl FnOnce(&mut P, &mut Sink<P>),
    ) {
        let Member(mut node, timers) = Member::clone(&state.members[id.index()].1);
        let (own, observations, answers) = Default::default();
        let peers = self.nodes.without(id);
        let mut sink = Sink { id, peers, state, timers, own, observations, answers };
        let (mut before, mut history) = (standing(&node), None);
        handler(&mut node, &mut sink);
        loop {
            let now = standing(&node);
            sink.observations.extend((std::mem::replace(&mut before, now) != now).then_some(now));
            if request.is_some() || !sink.observations.is_empty() || !sink.answers.is_empty() {
                let history = history.get_or_insert_with(|| (*sink.state.history.1).clone());
                sink.check(history, request.take());
            }
            let Some(message) = sink.own.pop_front() else { break };
            node.on_message(&mut sink, id, message);
        }
        let timers = sink.timers;
        state.members[id.index()] = Shared::new(Member(node, timers));
        if let Some(history) = history {
            state.history = Shared::new(history);
        }
    }
}

fn standing(node: &impl Protocol) -> Observation {
    let status = node.status();
    Observation::InTerm(status.term, status.role == Role::Leader && node.has_won())
}

impl<P: Node> Model for Adapter<P> {
    type State = State<P>;
    type Action = Step;

    fn init_states(&self) -> Vec<State<P>> {
        let member = |id| Shared::new(Member((self.new)(id), Vec::new()));
        let mut state = State {
            members: self.nodes.iter().map(member).collect(),
            network: Vec::new(),
            history: Shared::new((self.checks.clone(), Vec::new())),
            left: self.bounds,
            is_broken: false,
        };
        for id in self.nodes {
            self.handle(&mut state, id, None, |node, sink| node.on_start(sink));
        }
        vec![state]
    }

    fn actions(&self, state: &State<P>, steps: &mut Vec<Step>) {
        let State { network, left, .. } = state;
        for place in (0..network.len()).filter(|&it| it == 0 || network[it - 1].0 != network[it].0)
        {
            steps.push(Step::Deliver(place));
            steps.extend((left.drops > 0).then_some(Step::Drop(place)));
            steps.extend((left.duplicates > 0).then_some(Step::Duplicate(place)));
        }
        for id in self.nodes {
            let timers = if left.timeouts > 0 { state.members[id.index()].1.1.len() } else { 0 };
            steps.extend((0..timers).map(|timer| Step::Expire(id, timer)));
            steps.extend((left.crashes > 0).then_some(Step::Restart(id)));
            steps.extend((left.writes > 0).then_some(Step::Write(id)));
            steps.extend((left.reads > 0).then_some(Step::Read(id)));
        }
    }

    fn next_state(&self, before: &State<P>, step: Step) -> Option<State<P>> {
        let mut state = before.clone();
        let ask = |state: &mut State<P>, id, request| {
            self.handle(state, id, Some(request), |node, sink| node.on_request(sink, request))
        };
        match step {
            Step::Deliver(place) => {
                let (from, to, message) = (*state.network.remove(place).1).clone();
                self.handle(&mut state, to, None, |node, sink| {
                    node.on_message(sink, from, message)
                });
            }
            Step::Drop(place) => {
                state.left.drops -= 1;
                state.network.remove(place);
            }
            Step::Duplicate(place) => {
                state.left.duplicates -= 1;
                state.post(before.network[place].clone());
            }
            Step::Expire(id, place) => {
                state.left.timeouts -= 1;
                self.handle(&mut state, id, None, |node, sink| {
                    let timer = sink.timers.remove(place);
                    node.on_timer(sink, timer);
                });
            }
            Step::Restart(id) => {
                state.left.crashes -= 1;
                self.handle(&mut state, id, None, |node, sink| {
                    let crashed = std::mem::replace(node, (self.new)(id));
                    node.recover(crashed);
                    sink.timers.clear();
                    sink.observe(Observation::Committed(0));
                    node.on_restart(sink);
                });
            }
            Step::Write(id) => {
                state.left.writes -= 1;
                let count = (self.bounds.writes - before.left.writes) as u16;
                ask(&mut state, id, Request::Write(RequestId(count)));
            }
            Step::Read(id) => {
                state.left.reads -= 1;
                let count = (self.bounds.reads - before.left.reads) as u16;
                ask(&mut state, id, Request::Read(RequestId(FIRST_READ + count)));
            }
        }
        Some(state)
    }

    fn properties(&self) -> Vec<Property<Self>> {
        vec![Property::always("every promise holds", |_, state: &State<P>| !state.is_broken)]
    }
}

struct Sink<'a, P: Node> {
    id: NodeId,
    peers: NodeSet,
    state: &'a mut State<P>,
    timers: Vec<P::Timer>,
    own: VecDeque<P::Message>,
    observations: Vec<Observation>,
    answers: Vec<(RequestId, Answer)>,
}

impl<P: Node> Sink<'_, P> {
    fn check(&mut self, (checks, open): &mut (Checks, Vec<RequestId>), request: Option<Request>) {
        let mut run = RunState::new(WRITES.with(Rc::clone));
        run.events = 1;
        if let Some(request) = request {
            checks.on_request(request);
            open.push(request.id());
            open.sort_unstable();
        }
        checks.observe(self.id, &self.observations, &mut run);
        self.observations.clear();
        self.answers.retain(|it| open.binary_search(&it.0).map(|place| open.remove(place)).is_ok());
        while let Some((request, answer)) = self.answers.pop() {
            checks.on_answer(self.id, request, answer, &mut run);
        }
        self.state.is_broken |= !run.violations.is_empty();
    }
}

impl<P: Node> Observer for Sink<'_, P> {
    fn observe(&mut self, observation: Observation) {
        self.observations.push(observation);
    }
}

impl<P: Node> Effects<P> for Sink<'_, P> {
    fn peers(&self) -> NodeSet {
        self.peers
    }

    fn send(&mut self, to: NodeId, message: P::Message) {
        match to == self.id {
            true => self.own.push_back(message),
            false => self.state.post(Shared::new((self.id, to, message))),
        }
    }

    fn send_after_disk(&mut self, to: NodeId, _: bool, message: P::Message) {
        self.send(to, message);
    }

    fn has_slow_disk(&self) -> bool {
        false
    }

    fn is_blocked(&self) -> bool {
        false
    }

    fn send_newest(&mut self, _: NodeId, _: P::Message) {
        unreachable!("neither Raft nor Paxos replaces a message");
    }

    fn connect(&mut self, _: NodeId) {
        unreachable!("neither Raft nor Paxos has connections");
    }

    fn set_timer(&mut self, timer: P::Timer, _: impl Into<Span>) {
        if let Err(place) = self.timers.binary_search(&timer) {
            self.timers.insert(place, timer);
        }
    }

    fn cancel_timer(&mut self, timer: P::Timer) {
        self.timers.retain(|running| *running != timer);
    }

    fn note(&mut self, _: impl Note) {}

    fn answer(&mut self, request: RequestId, answer: Answer) {
        self.answers.push((request, answer));
    }

    fn charge(&mut self, _: usize) {}
}
