//! How a scenario writes an action.

use super::*;
use crate::input::json::{self, ToJson};
use crate::input::unknown;
use crate::{limits, time};
use hustings_text::phrase;

impl Who {
    pub(super) fn read(field: &Field, size: usize) -> Result<Who, Problem> {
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

    pub(super) fn to_json(self) -> Value {
        match self {
            Who::Node(node) => node.0.into(),
            Who::Leader => "leader".into(),
            Who::FormerLeader => "former-leader".into(),
        }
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
