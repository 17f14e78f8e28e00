//! Everything round the nodes: the clock, the network, the timers and the faults.

use super::AnyMembers;
use super::clients::Clients;
use super::connections::Connections;
use super::cuts::Cuts;
use super::disks::Disks;
use super::leadership::Leadership;
use super::membership::Membership;
use super::network::Network;
use super::progress::ProgressClock;
use super::timers::Timers;
use crate::action::{Latencies, LinkTable, Rate};
use crate::checks::Checks;
use crate::engine::{Fact, Happening, Key, Measures, Queue, RunState, Schedule};
use crate::random::{Random, Stream};
use crate::scenario::{DOWN, Scenario};
use hustings_protocol::time::Micros;
use hustings_protocol::{
    Configuration, NodeId, NodeSet, Observation, Phrase, Property, Request, RequestId, Weight,
};
use hustings_text::Values;
use std::rc::Rc;

/// What never changes in a run.
pub struct RunSetup {
    pub scenario: Scenario,
    pub nodes: NodeSet,
    /// The scenario's `progress_ms`, if its algorithm can be held to that.
    pub progress: Option<Micros>,
    /// All that is checked.
    pub properties: Vec<Property>,
    /// The links at the start.
    pub links: Rc<LinkTable>,
    pub latencies: Latencies,
    /// The length of a node's tick, if its writes block it.
    pub blocking_writes: Option<Micros>,
}

/// An entry of the queue. Some turn out to be stale, or only move things along, and are no event.
#[derive(Clone, Copy, Debug, Default)]
pub enum Due {
    /// A message's next step: leaving the disk, arriving or dying.
    Message(u32),
    /// A timer that waits for its paused node. It is never queued.
    Timer(u8),
    Start(NodeId),
    /// A node starts with the rest of its region.
    Restart {
        node: NodeId,
        cause: u32,
    },
    /// A write no longer blocks the answer to a client.
    Answer {
        node: NodeId,
        request: RequestId,
        cause: u32,
    },
    Suspicion {
        node: NodeId,
        cause: u32,
    },
    Request {
        node: NodeId,
        request: RequestId,
        cause: u32,
    },
    Operation {
        node: NodeId,
        step: u16,
        cause: u32,
    },
    /// The handshake between two nodes ends.
    Handshake(NodeId, NodeId),
    /// A node learns that its connection to a peer is now this session, or 0 for closed.
    Signal {
        node: NodeId,
        peer: NodeId,
        session: u32,
    },
    /// The cluster may have been without a leader for too long.
    ProgressAudit,
    /// Two leaders have overlapped for the settling time, unless they have stopped since.
    #[default]
    Audit,
}

/// What an event hands to a node, other than a message or a timer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    Start,
    /// Nothing, but the checks must see what has become of the node.
    Check,
    Restart,
    Suspicion,
    Request(Request),
    /// The operation at this step of the schedule.
    Operation(u16),
    Connected(NodeId),
    Disconnected(NodeId),
}

/// The kinds of event, by their names in the digest.
pub mod facts {
    use crate::engine::Fact;

    pub const START: Fact = Fact::named("start");
    pub const RESTART: Fact = Fact::named("restart");
    pub const ANSWER: Fact = Fact::named("answer");
    pub const SUSPICION: Fact = Fact::named("suspicion");
    pub const REQUEST: Fact = Fact::named("request");
    pub const CONNECTED: Fact = Fact::named("connected");
    pub const DISCONNECTED: Fact = Fact::named("disconnected");
    pub const LOSS: Fact = Fact::named("loss");
    pub const DEPARTURE: Fact = Fact::named("departure");
    pub const WAITING: Fact = Fact::named("waiting");
}

#[derive(Clone)]
pub struct World {
    pub setup: Rc<RunSetup>,
    pub seed: u32,
    pub run: RunState,
    pub queue: Queue<Due>,
    pub up: NodeSet,
    pub paused: NodeSet,
    /// What waits for each paused node, in order.
    pub held: Vec<Vec<Due>>,
    /// Whatever was queued for a node before this was meant for a life that has ended.
    pub crashes: Vec<Key>,
    /// Whom `"former-leader"` names.
    pub former_leader: Option<NodeId>,
    pub randoms: Vec<Random>,
    pub timers: Timers,
    /// Each node's clock. It holds nothing while all keep true time.
    pub rates: Vec<Rate>,
    /// No clock is off, and no write can hold up a timer.
    pub has_true_timers: bool,
    pub disks: Disks,
    pub network: Network,
    pub cuts: Cuts,
    pub connections: Connections,
    pub leadership: Leadership,
    pub progress: ProgressClock,
    /// What the present event has shown of its node.
    pub observations: Vec<Observation>,
    pub checks: Checks,
    pub clients: Clients,
    initially_up: NodeSet,
}

impl World {
    /// A world that must be restarted before it runs.
    pub fn new(scenario: &Scenario, kinds: &[&str]) -> World {
        let (spec, nodes) = (&*scenario.algorithm, scenario.nodes());
        let setup = scenario.setup();
        let voters = (spec.voters)(&setup);
        let quorum = setup.quorum(voters);
        let links = Rc::new(scenario.link_table());
        let first_members = Configuration::new(voters, (spec.learners)(&setup));
        let progress = scenario.progress.filter(|_| spec.elects_leader && !scenario.manual);
        let mut properties = spec.properties.clone();
        // By hand, the time that two leaders take to settle says nothing of the algorithm.
        properties.retain(|&it| !scenario.manual || it != Property::SPLIT_BRAIN);
        properties.extend(progress.map(|_| Property::NO_PROGRESS));
        World {
            seed: scenario.seed,
            run: RunState::new(Rc::new(
                Schedule::new(&scenario.actions, scenario.seed, &scenario.names)
                    .starting_with(&setup),
            )),
            queue: Queue::default(),
            up: NodeSet::EMPTY,
            paused: NodeSet::EMPTY,
            held: vec![Vec::new(); scenario.size],
            crashes: vec![Key::start_of(0); scenario.size],
            former_leader: None,
            randoms: Vec::new(),
            timers: Timers::new(scenario.size),
            rates: Vec::new(),
            has_true_timers: true,
            disks: Disks::default(),
            network: Network::new(kinds),
            cuts: Cuts::new(scenario.size),
            connections: Connections::default(),
            leadership: Leadership::new(Membership::new(first_members)),
            progress: ProgressClock::default(),
            observations: Vec::new(),
            checks: Checks::new(spec, scenario.size, quorum),
            clients: Clients::default(),
            initially_up: nodes.iter().filter(|&node| !setup.initial(node, &DOWN).flag()).collect(),
            setup: Rc::new(RunSetup {
                scenario: scenario.clone(),
                nodes,
                progress,
                properties,
                latencies: links.latencies(scenario.network),
                links,
                blocking_writes: (spec.blocking_writes)(&setup),
            }),
        }
    }

    pub fn restart(&mut self, seed: u32) {
        self.seed = seed;
        let setup = &*self.setup;
        Rc::make_mut(&mut self.run.schedule).redraw(&setup.scenario.actions, seed);
        self.run = RunState::new(Rc::clone(&self.run.schedule));
        self.queue.clear();
        (self.up, self.paused) = (self.initially_up, NodeSet::EMPTY);
        self.held.iter_mut().for_each(Vec::clear);
        self.crashes.fill(Key::start_of(0));
        self.former_leader = None;
        self.randoms.clear();
        self.randoms.extend(setup.nodes.iter().map(|node| Random::new(seed, Stream::Node(node))));
        self.timers.clear();
        self.rates.clear();
        self.disks.restart(setup, seed);
        self.network.restart(setup, seed);
        if setup.scenario.manual {
            self.network.latencies.typical = super::manual::BEAT;
        }
        self.cuts.heal();
        self.connections.restart(setup, self.up);
        self.leadership.restart(setup);
        self.checks.clear();
        self.clients.clear();
        self.review_network();
        for node in self.up {
            self.queue.push(0, Due::Start(node));
        }
        self.progress = ProgressClock::default();
        self.restart_progress_clock();
    }

    /// Begins the event of the next action, if one is due. The outer `None` means that none is.
    pub fn begin_action(
        &mut self,
        members: &mut dyn AnyMembers,
    ) -> Option<Option<(NodeId, Input)>> {
        let step = self.run.begin_step()?;
        let incumbent = self.incumbent();
        let input = self.apply(step, members);
        self.review_leadership(incumbent);
        self.restart_progress_clock();
        self.fill_duplicates(members);
        self.review_network();
        Some(input)
    }

    /// Shows the checks what the present event's node has done.
    #[inline(always)] // Most events leave nothing to show, which a call would cost more than finding out.
    pub fn check(&mut self, id: NodeId) {
        if !self.observations.is_empty() || self.clients.has_fresh_answers() {
            self.show_checks(id);
        }
    }

    #[inline(never)]
    fn show_checks(&mut self, id: NodeId) {
        self.checks.observe(id, &self.observations, &mut self.run);
        self.observations.clear();
        while let Some((request, answer)) = self.clients.take_fresh_answer() {
            self.checks.on_answer(id, request, answer, &mut self.run);
        }
    }

    /// Takes an entry that is neither a message nor a timer, and begins its event if it is one.
    pub fn begin_other(&mut self, key: Key, due: Due) -> Option<(NodeId, Input)> {
        let at = key.time();
        match due {
            Due::Start(node)
            | Due::Suspicion { node, .. }
            | Due::Request { node, .. }
            | Due::Answer { node, .. }
            | Due::Operation { node, .. }
            | Due::Signal { node, .. }
                if key < self.crashes[node.index()] || self.paused.contains(node) =>
            {
                if key > self.crashes[node.index()] {
                    self.held[node.index()].push(due);
                }
                None
            }
            Due::Start(node) => {
                self.run.begin(at, Some(node), None, facts::START, || {
                    (Happening::Local, Weight::Routine)
                });
                Some((node, Input::Start))
            }
            Due::Restart { node, .. } if self.up.contains(node) => None,
            Due::Restart { node, cause } => {
                self.begin_local(at, node, Some(cause), facts::RESTART, "event.started", node);
                self.up.insert(node);
                Some((node, Input::Restart))
            }
            Due::Answer { node, request, cause } => {
                let told = "regions.event.answers";
                self.begin_local(at, node, Some(cause), facts::ANSWER, told, node);
                self.release_answer(request);
                Some((node, Input::Check))
            }
            Due::Suspicion { node, cause } => {
                self.begin_local(at, node, Some(cause), facts::SUSPICION, "event.suspects", node);
                self.suspect(node)
            }
            Due::Request { node, request, cause } => {
                self.begin_local(at, node, Some(cause), facts::REQUEST, "event.request", node);
                let is_write = self.run.schedule.value(request).is_some();
                let request =
                    if is_write { Request::Write(request) } else { Request::Read(request) };
                Some((node, Input::Request(request)))
            }
            Due::Operation { node, step, cause } => {
                self.begin_local(at, node, Some(cause), facts::REQUEST, "event.request", node);
                Some((node, Input::Operation(step)))
            }
            Due::ProgressAudit => {
                self.audit_progress(at);
                None
            }
            Due::Signal { node, peer, session } => self.signal(at, node, peer, session),
            Due::Handshake(a, b) => self.finish_handshake(at, a, b),
            Due::Audit => self.audit(key),
            Due::Message(_) | Due::Timer(..) => unreachable!("the cluster handles these itself"),
        }
    }

    /// Begins an event within one node. `told` is its sentence, should the node have nothing to say.
    pub fn begin_local(
        &mut self,
        at: Micros,
        node: NodeId,
        cause: Option<u32>,
        fact: Fact,
        told: &'static str,
        peer: NodeId,
    ) {
        self.run.begin(at, Some(node), cause, fact, || (Happening::Local, Weight::Plain));
        self.label_event(|| Phrase::new(told).with("peer", peer));
    }

    pub fn label_event(&mut self, label: impl FnOnce() -> Phrase) {
        if let Some(event) = self.run.recorder().and_then(|recorder| recorder.current()) {
            event.label = Some(label());
        }
    }

    pub fn measures(&self) -> Measures {
        let mut measures = self.leadership.measures(self.run.now);
        measures.sent = self.network.sent();
        measures.delivered = self.network.delivered;
        self.clients.fill_measures(&mut measures);
        measures
    }

    pub fn footprint(&self) -> usize {
        let waiting = self.held.iter().map(Vec::len).sum::<usize>();
        let per_node = 256 * self.held.len();
        let tables = self.network.footprint()
            + self.connections.footprint()
            + self.clients.footprint()
            + self.checks.footprint();
        size_of::<World>() + waiting * size_of::<Due>() + self.queue.footprint() + per_node + tables
    }
}
