//! What a scenario does to a run, and how that is written.

mod describe;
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

use crate::input::json::{self, ToJson};
use crate::input::{Field, Problem, unknown};
use crate::limits;
use crate::time::{self, Micros, Span};
use crate::view::MarkKind;
use hustings_protocol::{NodeId, NodeSet, Operation};
use hustings_text::{Phrase, phrase};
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

impl Who {
    fn read(field: &Field, size: usize) -> Result<Who, Problem> {
        match field.value.as_str() {
            Some(word) if word.trim().eq_ignore_ascii_case("leader") => Ok(Who::Leader),
            Some(word) if word.trim().eq_ignore_ascii_case("former-leader") => {
                Ok(Who::FormerLeader)
            }
            Some(word) if word.trim().parse::<u32>().is_err() => {
                Err(field.expected(phrase!("expected.who")))
            }
            _ => field.node(size).map(Who::Node),
        }
    }

    fn to_json(self) -> Value {
        match self {
            Who::Node(node) => node.0.into(),
            Who::Leader => "leader".into(),
            Who::FormerLeader => "former-leader".into(),
        }
    }
}

impl From<NodeId> for Who {
    fn from(node: NodeId) -> Who {
        Who::Node(node)
    }
}

impl MessageRef {
    fn read(field: &Field, size: usize) -> Result<MessageRef, Problem> {
        Ok(MessageRef {
            from: Who::read(&field.require("from")?, size)?,
            to: Who::read(&field.require("to")?, size)?,
            place: field
                .optional("place", |place| place.count(1, limits::IN_FLIGHT as u32))?
                .unwrap_or(1),
        })
    }

    fn to_json(self, by: Option<Micros>) -> Value {
        json::object([
            ("from", self.from.to_json()),
            ("to", self.to.to_json()),
            ("place", self.place.into()),
            ("by_ms", by.map(time::to_json).into()),
        ])
    }
}

impl TimedAction {
    /// An action that follows everything else of its instant.
    pub fn new(at: impl Into<Span>, action: Action) -> TimedAction {
        TimedAction { at: at.into(), after_events: None, action }
    }

    pub(crate) fn read(
        field: &Field,
        set: ActionSet,
        size: usize,
        regions: &[Region],
    ) -> Result<TimedAction, Problem> {
        field.only(&["at_ms", "after_events", "do"])?;
        Ok(TimedAction {
            at: field.require("at_ms")?.span()?,
            after_events: field.after_events()?,
            action: Action::read(&field.require("do")?, set, size, regions)?,
        })
    }

    pub(crate) fn to_json(&self) -> Value {
        json::object([
            ("at_ms", self.at.to_json()),
            ("after_events", self.after_events.into()),
            ("do", self.action.to_json()),
        ])
    }
}

impl Action {
    /// Reads a `do` that is in a set, in a scenario of `size` nodes and these regions.
    pub fn read(
        field: &Field,
        set: ActionSet,
        size: usize,
        regions: &[Region],
    ) -> Result<Action, Problem> {
        let names = set.names;
        if field.value.is_string() {
            return match field.choice(names)? {
                "heal" => Ok(Action::Heal),
                name => Err(field.problem(phrase!("problem.bare_action", name))),
            };
        }
        let entries = field.entries().unwrap_or_default();
        let [(name, body)] = &entries[..] else {
            return Err(field.expected(phrase!("expected.action")));
        };
        let who = |field: &Field| match set.has_roles {
            true => Who::read(field, size),
            false => field.node(size).map(Who::Node),
        };
        let message = |keys| MessageRef::read(body.only(keys)?, size);
        let link = |action: fn(Who, Who) -> Action| {
            let [a, b] = body.pair(phrase!("expected.link"))?;
            match (who(&a)?, who(&b)?) {
                (a, b) if a == b => Err(body.expected(phrase!("expected.link"))),
                (a, b) => Ok(action(a, b)),
            }
        };
        if let Some(action) = RegionAction::named(name).filter(|_| !regions.is_empty())
            && let Some(region) = Region::find(body, regions)?
        {
            return Ok(Action::Region(action, region));
        }
        Ok(match *name {
            _ if !names.contains(name) => {
                return Err(body.problem(unknown(phrase!("problem.an_action"), name, names)));
            }
            "crash" => Action::Crash(who(body)?),
            "restart" => Action::Restart(who(body)?),
            "pause" => Action::Pause(who(body)?),
            "resume" => Action::Resume(who(body)?),
            "timeout" => Action::Timeout(who(body)?),
            "cut" => link(Action::Cut)?,
            "cut_one_way" => link(Action::CutOneWay)?,
            "mend" => link(Action::Mend)?,
            "isolate" => Action::Isolate(who(body)?),
            "partition" => Action::Partition(read_groups(body, size, regions)?),
            "split" => Action::Split(read_groups(body, size, regions)?),
            "write" => {
                body.only(&["node", "value"])?;
                Action::Write(who(&body.require("node")?)?, body.require("value")?.text()?)
            }
            "read" => Action::Read(who(body)?),
            "deliver" => Action::Deliver(message(&["from", "to", "place"])?),
            "expire" if body.value.is_object() => {
                body.only(&["node", "timer"])?;
                Action::Expire(who(&body.require("node")?)?, body.optional("timer", Field::text)?)
            }
            "expire" => Action::Expire(who(body)?, None),
            "drop" => Action::Drop(message(&["from", "to", "place"])?),
            "delay" => Action::Delay(
                message(&["from", "to", "place", "by_ms"])?,
                body.require("by_ms")?.time()?,
            ),
            "duplicate" => Action::Duplicate(message(&["from", "to", "place"])?),
            "network" => Action::Network(ConditionsChange::read(body)?),
            "timer" => {
                body.only(&["node", "in_ms"])?;
                Action::Timer(who(&body.require("node")?)?, body.require("in_ms")?.time()?)
            }
            "link" => Action::Link(Box::new(LinkSetting::read(body, size, regions)?)),
            "disk" => {
                body.only(&["node", "ms"])?;
                Action::Disk(who(&body.require("node")?)?, body.require("ms")?.span()?)
            }
            "wipe" => Action::Wipe(who(body)?),
            "clock" => {
                body.only(&["node", "rate"])?;
                Action::Clock(who(&body.require("node")?)?, Rate::read(&body.require("rate")?)?)
            }
            name if Operation::NAMES.contains(&name) => operation::read(name, body, size)?,
            name => match set.read_own.filter(|_| name != "heal") {
                Some(read) => Action::Own(Box::new(read(name, body, size)?)),
                None => return Err(field.problem(phrase!("problem.heal_is_bare"))),
            },
        })
    }

    /// The action as a scenario's `do` writes it.
    pub fn to_json(&self) -> Value {
        let list = |nodes: &[Who]| nodes.iter().map(|who| who.to_json()).collect::<Value>();
        let (name, body) = match self {
            Action::Crash(who) => ("crash", who.to_json()),
            Action::Restart(who) => ("restart", who.to_json()),
            Action::Pause(who) => ("pause", who.to_json()),
            Action::Resume(who) => ("resume", who.to_json()),
            Action::Timeout(who) => ("timeout", who.to_json()),
            Action::Cut(a, b) => ("cut", list(&[*a, *b])),
            Action::CutOneWay(a, b) => ("cut_one_way", list(&[*a, *b])),
            Action::Mend(a, b) => ("mend", list(&[*a, *b])),
            Action::Isolate(who) => ("isolate", who.to_json()),
            Action::Partition(groups) => {
                ("partition", groups.iter().map(|group| list(group)).collect())
            }
            Action::Split(groups) => ("split", groups.iter().map(|group| list(group)).collect()),
            Action::Heal => return "heal".into(),
            Action::Write(who, value) => {
                ("write", json::object([("node", who.to_json()), ("value", value.as_str().into())]))
            }
            Action::Read(who) => ("read", who.to_json()),
            Action::Deliver(message) => ("deliver", message.to_json(None)),
            Action::Expire(who, None) => ("expire", who.to_json()),
            Action::Expire(who, Some(name)) => {
                ("expire", json::object([("node", who.to_json()), ("timer", name.as_str().into())]))
            }
            Action::Drop(message) => ("drop", message.to_json(None)),
            Action::Delay(message, by) => ("delay", message.to_json(Some(*by))),
            Action::Duplicate(message) => ("duplicate", message.to_json(None)),
            Action::Network(change) => ("network", change.to_json()),
            Action::Timer(who, time) => {
                ("timer", json::object([("node", who.to_json()), ("in_ms", time::to_json(*time))]))
            }
            Action::Link(link) => ("link", link.to_json()),
            Action::Disk(who, time) => {
                ("disk", json::object([("node", who.to_json()), ("ms", time.to_json())]))
            }
            Action::Wipe(who) => ("wipe", who.to_json()),
            Action::Clock(who, rate) => {
                ("clock", json::object([("node", who.to_json()), ("rate", rate.to_json())]))
            }
            Action::Region(action, region) => (action.name(), region.name.as_str().into()),
            Action::Operate(who, it) => (it.name(), operation::body(*who, *it)),
            Action::Own(own) => (own.name, own.body.clone()),
        };
        json::object([(name, body)])
    }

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

fn read_groups(field: &Field, size: usize, regions: &[Region]) -> Result<Vec<Vec<Who>>, Problem> {
    let mut groups: Vec<Vec<Who>> = Vec::new();
    for members in field.items(limits::NODES as usize + 1)? {
        let mut group = Vec::new();
        for member in members.items(limits::NODES as usize + 1)? {
            let region = if regions.is_empty() { None } else { Region::find(&member, regions)? };
            let named = match region {
                Some(region) => region.nodes.iter().map(Who::Node).collect(),
                None => vec![Who::read(&member, size)?],
            };
            if groups.iter().flatten().any(|earlier| named.contains(earlier)) {
                return Err(member.problem(phrase!("problem.two_groups", written = member.text()?)));
            }
            group.extend(named);
        }
        groups.push(group);
    }
    Ok(groups)
}
