//! Nodes that exchange messages over a faulty network.
//!
//! A `Cluster` joins an algorithm's nodes to a `World` that knows nothing of any algorithm. The world
//! decides what happens next. The cluster hands that to one node, and what the node shows to the checks.

mod actions;
mod boards;
mod clients;
mod connections;
mod cuts;
mod delivery;
mod disks;
mod effects;
mod in_flight;
mod inspect;
mod leadership;
mod manual;
mod members;
mod membership;
mod network;
mod outlook;
mod places;
mod position;
mod progress;
mod regions;
mod roster;
mod stage;
mod timers;
mod waits;
mod world;

pub use position::{Position, Surroundings};

use crate::engine::{Measures, Report, RunState, Simulation, Stop};
use crate::scenario::{Algorithm, Model, Scenario};
use effects::Context;
use hustings_protocol::{AlgorithmSpec, NodeId, Property, Protocol, Role, Setup};
use hustings_text::Narrator;
use members::{AnyMembers, Members, NewNode};
use std::rc::Rc;
use timers::Firing;
use world::{Due, Input, World};

impl Algorithm {
    /// An algorithm for a cluster, from its name or its [`AlgorithmSpec`].
    ///
    /// `nodes` reads a scenario once, and gives a function that makes a node from its ID, at the start and
    /// after each crash. With nothing to read, it is `|_| MyNode::new`.
    ///
    /// It panics if the spec has only one of [`Property::SPLIT_BRAIN`] and a settling time.
    pub fn new<P: Protocol, New: Fn(NodeId) -> P + 'static>(
        spec: impl Into<AlgorithmSpec>,
        nodes: impl Fn(&Setup) -> New + Send + Sync + 'static,
    ) -> Algorithm {
        let spec: AlgorithmSpec = spec.into();
        let promises_to_settle = spec.properties.contains(&Property::SPLIT_BRAIN);
        assert_eq!(
            promises_to_settle,
            spec.settling_time.is_some(),
            "`SPLIT_BRAIN` and `settling_time` go together"
        );
        let start = move |scenario: &Scenario| -> Box<dyn Simulation> {
            let setup = scenario.setup();
            let new: NewNode<P> = Rc::new(nodes(&setup));
            let blank: NewNode<P> = match setup.initial {
                [] => Rc::clone(&new),
                _ => Rc::new(nodes(&Setup { initial: &[], ..setup })),
            };
            Box::new(Cluster::new(scenario, new, blank))
        };
        Algorithm::of_model(spec, ClusterModel(Box::new(start)))
    }
}

type Start = dyn Fn(&Scenario) -> Box<dyn Simulation> + Send + Sync;

struct ClusterModel(Box<Start>);

impl Model for ClusterModel {
    fn start(&self, scenario: &Scenario) -> Box<dyn Simulation> {
        self.0(scenario)
    }
}

/// A run of one algorithm.
struct Cluster<P: Protocol> {
    world: World,
    members: Members<P>,
}

impl<P: Protocol> Cluster<P> {
    fn new(scenario: &Scenario, new: NewNode<P>, blank: NewNode<P>) -> Cluster<P> {
        let world = World::new(scenario, P::DISPLAY.kinds);
        let mut cluster = Cluster { world, members: Members::new(new, blank) };
        cluster.restart(scenario.seed);
        cluster
    }

    /// Lets one node handle an event, and then looks at what has changed.
    #[inline(always)] // Deliveries are most events. They stay in the loop, and the other kinds out of it.
    fn handle(&mut self, id: NodeId, handler: impl FnOnce(&mut P, &mut Context<P>)) {
        let Members { nodes, mail, timers, .. } = &mut self.members;
        let node = &mut nodes[id.index()];
        handler(node, &mut Context { id, world: &mut self.world, mail, timers });
        let status = node.status();
        self.world.observe_status(id, status, status.role == Role::Leader && node.has_won());
        self.world.check(id);
        self.world.fill_duplicates(&mut self.members);
    }

    #[inline(never)]
    fn handle_timer(&mut self, firing: Firing) {
        if self.world.clear_up_after_storm() {
            self.members.mail.clear();
        }
        let timer = self.members.timers[usize::from(firing.slot)].clone();
        self.handle(firing.node, |node, ctx| node.on_timer(ctx, timer));
        self.world.finish_timer(firing);
    }

    #[inline(never)]
    fn handle_other(&mut self, input: Option<(NodeId, Input)>) {
        let Some((id, input)) = input else { return };
        if input == Input::Restart {
            self.members.crash(id);
        }
        if input == Input::Check {
            return self.world.check(id);
        }
        self.handle(id, |node, ctx| match input {
            Input::Start | Input::Restart => {
                for peer in ctx.world.connections.peers(id) {
                    node.on_connected(ctx, peer);
                }
                if input == Input::Start { node.on_start(ctx) } else { node.on_restart(ctx) }
            }
            Input::Suspicion => node.on_suspicion(ctx),
            Input::Request(request) => node.on_request(ctx, request),
            Input::Operation(step) => {
                let operation = ctx.world.operation(step);
                node.on_operation(ctx, operation)
            }
            Input::Connected(peer) => node.on_connected(ctx, peer),
            Input::Disconnected(peer) => node.on_disconnected(ctx, peer),
            Input::Check => {}
        });
    }

    /// A copy of a run whose nodes cannot be cloned.
    fn replayed(&self) -> Box<dyn Simulation> {
        let RunState { now, ref schedule, .. } = self.world.run;
        let (new, blank) = (Rc::clone(&self.members.new), Rc::clone(&self.members.blank));
        let mut copy: Box<dyn Simulation> =
            Box::new(Cluster::new(&self.world.setup.scenario, new, blank));
        copy.restart(self.world.seed);
        copy.run_state_mut().schedule = Rc::clone(schedule);
        copy.run(Stop { work: self.world.run.work(), ..Stop::at(now) }, None);
        copy.run_state_mut().now = now;
        copy
    }
}

impl<P: Protocol> Simulation for Cluster<P> {
    fn run_state(&self) -> &RunState {
        &self.world.run
    }

    fn run_state_mut(&mut self) -> &mut RunState {
        &mut self.world.run
    }

    fn restart(&mut self, seed: u32) {
        if P::MAKES_UP_TIMERS {
            self.members.timers.clear();
            self.world.timers = timers::Timers::new(self.world.setup.scenario.size);
        }
        self.world.restart(seed);
        self.members.nodes.clear();
        self.members.nodes.extend(self.world.setup.nodes.iter().map(&*self.members.new));
    }

    fn advance(&mut self) {
        while self.world.run.may_continue() {
            let world = &mut self.world;
            let (horizon, timer) = (world.run.horizon(), world.timers.bound);
            let input = match world.queue.pop_before(horizon.min(timer)) {
                Some((key, Due::Message(slot))) => {
                    if let Some((from, to)) = world.move_message(key, slot, &mut self.members) {
                        self.handle(to, |node, ctx| {
                            let message = ctx.mail.take(slot);
                            node.on_message(ctx, from, message)
                        });
                    }
                    continue;
                }
                Some((key, due)) => world.begin_other(key, due),
                None if timer < horizon => {
                    if let Some(firing) = world.fire_timer() {
                        self.handle_timer(firing);
                    }
                    continue;
                }
                None => match world.begin_action(&mut self.members) {
                    Some(input) => input,
                    None => return,
                },
            };
            self.handle_other(input);
        }
    }

    fn fork(&self) -> Box<dyn Simulation> {
        let Some(members) = self.members.try_clone() else { return self.replayed() };
        Box::new(Cluster { world: self.world.clone(), members })
    }

    fn forks_by_replay(&self) -> bool {
        self.members.nodes[0].try_clone().is_none()
    }

    fn footprint(&self) -> usize {
        self.world.footprint() + self.members.footprint()
    }

    fn measures(&self) -> Measures {
        self.world.measures()
    }

    fn fill_report<'a>(&'a self, report: &mut Report<'a>, narrator: Narrator<'a>) {
        self.world.fill_report(&self.members, report, narrator);
    }
}
