//! What a scenario does to a run.

mod describe;
mod format;
mod links;
mod network;
mod operation;
mod rate;
mod regions;

pub use describe::span;
pub(crate) use links::read_links;
pub use links::{End, Latencies, LinkSetting, LinkTable};
pub use network::{Conditions, ConditionsChange};
pub use rate::Rate;
pub use regions::{Region, RegionAction};

use crate::input::{Field, Problem};
use crate::time::{Micros, Span};
use crate::view::MarkKind;
use hustings_protocol::{NodeId, NodeSet, Operation};
use hustings_text::Phrase;
use serde_json::Value;

/// The actions that a model takes.
#[derive(Clone, Copy, Debug)]
pub struct ActionSet {
    /// Their names.
    pub names: &'static [&'static str],
    /// Whether an action may name a node by its role, such as `"leader"`.
    pub has_roles: bool,
    /// Reads the body of an action that only this model knows, given its name and the number of nodes.
    pub read_own: Option<ReadOwn>,
}

type ReadOwn = fn(&str, &Field, usize) -> Result<OwnAction, Problem>;

/// The actions of a cluster.
pub const CLUSTER_ACTIONS: ActionSet = ActionSet { names: NAMES, has_roles: true, read_own: None };

const NAMES: &[&str] = &[
    "crash",
    "restart",
    "pause",
    "resume",
    "timeout",
    "cut",
    "cut_one_way",
    "mend",
    "isolate",
    "partition",
    "split",
    "heal",
    "write",
    "read",
    "drop",
    "delay",
    "duplicate",
    "network",
    "timer",
    "link",
    "disk",
    "wipe",
    "clock",
    "reconfigure",
    "transfer",
    "snapshot",
    "resign",
    "deliver",
    "expire",
];

/// An action that only its model understands.
#[derive(Clone, Debug, PartialEq)]
pub struct OwnAction {
    /// Its name.
    pub name: &'static str,
    /// Its body, as a scenario writes it.
    pub body: Value,
    /// The node that it names.
    pub node: Option<NodeId>,
    /// The action in words, and its sort.
    pub told: (Phrase, MarkKind),
}

/// A node, named outright or by its role when the action applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Who {
    /// This node.
    Node(NodeId),
    /// The live leader of the highest term.
    Leader,
    /// The node that `"leader"` named in the latest crash, wipe, pause, isolation or resignation.
    FormerLeader,
}

/// One message in flight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MessageRef {
    /// Its sender.
    pub from: Who,
    /// Its receiver.
    pub to: Who,
    /// Its place among those in flight on that link; 1 is the one that left first.
    pub place: u32,
}

/// A fault, a repair or a request.
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// Stops a node. Only its durable state survives.
    Crash(Who),
    /// Starts a node, crashing it first if it is up.
    Restart(Who),
    /// Freezes a node: its messages and timers wait.
    Pause(Who),
    /// Unfreezes a node.
    Resume(Who),
    /// Makes a node suspect its leader.
    Timeout(Who),
    /// Cuts a link both ways.
    Cut(Who, Who),
    /// Cuts the direction from the first node to the second.
    CutOneWay(Who, Who),
    /// Removes a link's cuts.
    Mend(Who, Who),
    /// Cuts all of a node's links.
    Isolate(Who),
    /// Replaces all cuts with groups. The nodes that it does not name form one more.
    Partition(Vec<Vec<Who>>),
    /// Like a partition, but adds to the cuts that there are.
    Split(Vec<Vec<Who>>),
    /// Removes all cuts.
    Heal,
    /// A client asks a node to write a value.
    Write(Who, String),
    /// A client asks a node for the value.
    Read(Who),
    /// Makes a message arrive now.
    Deliver(MessageRef),
    /// Ends a node's timer of this [name](hustings_protocol::Protocol::timer_name), or its foremost one.
    Expire(Who, Option<String>),
    /// Kills a message.
    Drop(MessageRef),
    /// Holds a message back for a while longer.
    Delay(MessageRef, Micros),
    /// Sends a copy of a message.
    Duplicate(MessageRef),
    /// Changes the network for the messages that leave from now on.
    Network(ConditionsChange),
    /// Makes a node's foremost timer fire after this long.
    Timer(Who, Micros),
    /// Gives links conditions of their own, for the messages that leave from now on.
    Link(Box<LinkSetting>),
    /// Makes a node's writes take this long from now on.
    Disk(Who, Span),
    /// Stops a node, if it is up, and empties its disk.
    Wipe(Who),
    /// Makes a node's timers run at this rate from now on.
    Clock(Who, Rate),
    /// Does one thing to every node of a region.
    Region(RegionAction, Region),
    /// An operator asks something of a node. Only some algorithms take these.
    Operate(Who, Operation),
    /// Whatever a model adds.
    Own(Box<OwnAction>),
}

/// An action and when it applies.
#[derive(Clone, Debug, PartialEq)]
pub struct TimedAction {
    /// The time, or a range from which the seed draws it.
    pub at: Span,
    /// How many events of that instant come first. `None` is all that can.
    pub after_events: Option<u32>,
    /// What happens.
    pub action: Action,
}

impl From<NodeId> for Who {
    fn from(node: NodeId) -> Who {
        Who::Node(node)
    }
}

impl TimedAction {
    /// An action that follows everything else of its instant.
    pub fn new(at: impl Into<Span>, action: Action) -> TimedAction {
        TimedAction { at: at.into(), after_events: None, action }
    }
}

impl Action {
    /// Whether it is of a kind that can take a leader away.
    pub fn can_depose(&self) -> bool {
        use Action::*;
        matches!(
            self,
            Crash(_)
                | Restart(_)
                | Pause(_)
                | Isolate(_)
                | Cut(..)
                | CutOneWay(..)
                | Partition(_)
                | Split(_)
                | Wipe(_)
                | Operate(
                    _,
                    Operation::Reconfigure { .. } | Operation::Transfer(_) | Operation::Resign
                )
        ) || matches!(self, Region(action, _) if *action != RegionAction::Resume)
    }

    /// Whether it sets a length of time or a chance, neither of which counts on a manual network.
    pub fn is_about_time(&self) -> bool {
        use Action::*;
        matches!(self, Delay(..) | Timer(..) | Network(_) | Link(_) | Disk(..) | Clock(..))
    }

    /// Every node that the action names.
    pub fn named(&self) -> impl Iterator<Item = Who> + '_ {
        use Action::*;
        let (pair, groups): ([Option<Who>; 2], &[Vec<Who>]) = match self {
            Crash(who)
            | Restart(who)
            | Pause(who)
            | Resume(who)
            | Timeout(who)
            | Isolate(who)
            | Write(who, _)
            | Read(who)
            | Disk(who, _)
            | Wipe(who)
            | Clock(who, _)
            | Operate(who, _)
            | Expire(who, _)
            | Timer(who, _) => ([Some(*who), None], &[]),
            Cut(a, b) | CutOneWay(a, b) | Mend(a, b) => ([Some(*a), Some(*b)], &[]),
            Deliver(message) | Drop(message) | Delay(message, _) | Duplicate(message) => {
                ([Some(message.from), Some(message.to)], &[])
            }
            Partition(groups) | Split(groups) => ([None; 2], groups),
            Own(own) => ([own.node.map(Who::Node), None], &[]),
            Heal | Network(_) | Link(_) | Region(..) => ([None; 2], &[]),
        };
        pair.into_iter().flatten().chain(groups.iter().flatten().copied())
    }

    /// Whether the action makes sense among these nodes. A partition forgets the others.
    pub(crate) fn keep_nodes(&mut self, kept: NodeSet) -> bool {
        let is_kept = |who: &Who| !matches!(who, Who::Node(node) if !kept.contains(*node));
        if let Action::Partition(groups) | Action::Split(groups) = self {
            groups.iter_mut().for_each(|group| group.retain(is_kept));
        }
        let others = if let Action::Operate(_, it) = self { operation::nodes(*it) } else { kept };
        (others - kept).is_empty() && self.named().all(|who| is_kept(&who))
    }

    /// Whether the regions and the ends of links that it names are all there.
    pub(crate) fn fits(&self, nodes: NodeSet, has_region: &dyn Fn(&Region) -> bool) -> bool {
        match self {
            Action::Link(link) => link.fits(nodes, has_region),
            Action::Region(_, region) => has_region(region),
            _ => true,
        }
    }
}
