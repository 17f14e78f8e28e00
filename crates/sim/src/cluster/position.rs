//! Where a run on a manual network stands, for a search to go on from.

use super::Cluster;
use crate::checks::Checks;
use crate::engine::Simulation;
use crate::scenario::Algorithm;
use hustings_protocol::{NodeId, NodeSet, Protocol, RequestId};
use std::any::Any;
use std::rc::Rc;

/// All that decides how a run on a manual network can go on, between two of its actions.
pub struct Position<P: Protocol> {
    /// Each node, and its running timers.
    pub nodes: Vec<(P, Vec<P::Timer>)>,
    /// The waiting messages, each after its sender and receiver. They ascend by those, and then by age.
    pub messages: Vec<(NodeId, NodeId, P::Message)>,
    /// Makes the node that takes a crashed one's place.
    pub new: Rc<dyn Fn(NodeId) -> P>,
    /// All that has none of the algorithm's types.
    pub surroundings: Surroundings,
}

/// The part of a [`Position`] that is the same for every algorithm.
pub struct Surroundings {
    /// What the run is held to. A script's promises depend on what the script does.
    pub algorithm: Algorithm,
    /// The nodes that are up.
    pub up: NodeSet,
    /// Those of them that are paused.
    pub paused: NodeSet,
    /// For each node, those that its messages cannot reach.
    pub cut: Vec<NodeSet>,
    /// For each node, the peers to which a connection is open.
    pub open: Vec<NodeSet>,
    /// For each node, the peers to which it believes that one is.
    pub believed: Vec<NodeSet>,
    /// The checks, with their history.
    pub checks: Checks,
    /// The requests that have had no answer, ascending.
    pub unanswered: Vec<RequestId>,
}

impl<P: Protocol + Clone> Position<P> {
    /// Where a run stands, unless its nodes are of another type.
    pub fn of(simulation: &dyn Simulation) -> Option<Position<P>> {
        let Cluster::<P> { world, members, .. } = (simulation as &dyn Any).downcast_ref()?;
        let everyone = world.setup.nodes;
        let node = |id: NodeId| {
            let timers = world.timers.pending(id).into_iter();
            let timers = timers.map(|slot| members.timers[slot].clone());
            (members.nodes[id.index()].clone(), timers.collect())
        };
        let mut messages = Vec::new();
        for (from, to) in everyone.iter().flat_map(|a| everyone.iter().map(move |b| (a, b))) {
            let slots = world.network.on_lane(from, to).into_iter();
            messages.extend(slots.map(|slot| (from, to, members.mail.get(slot).clone())));
        }
        let of_each = |set: &dyn Fn(NodeId) -> NodeSet| everyone.iter().map(set).collect();
        let open = |id| {
            let others = everyone.without(id).iter();
            others.filter(|&peer| world.connections.session(id, peer) != 0).collect()
        };
        Some(Position {
            nodes: everyone.iter().map(node).collect(),
            messages,
            new: Rc::clone(&members.new),
            surroundings: Surroundings {
                algorithm: world.setup.scenario.algorithm.clone(),
                up: world.up,
                paused: world.paused,
                cut: of_each(&|id| world.cuts.blocked_from(id)),
                open: of_each(&open),
                believed: of_each(&|id| world.connections.peers(id)),
                checks: world.checks.clone(),
                unanswered: world.clients.unanswered_requests(),
            },
        })
    }
}
