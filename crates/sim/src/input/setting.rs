//! Reads and writes options and starting state.

use super::json::{self, ToJson};
use super::{Field, Problem};
use crate::limits;
use hustings_protocol::{Ballot, Kind, Setting, Settings, StatedProposal, phrase};
use serde_json::Value;

impl Field<'_> {
    /// A value of a kind, in a scenario of `size` nodes.
    pub fn setting(&self, kind: Kind, size: usize) -> Result<Setting, Problem> {
        if matches!(kind, Kind::Period | Kind::PeriodRange) {
            self.check_period(kind)?;
        }
        let setting = match kind {
            Kind::Flag => Setting::Flag(self.flag()?),
            Kind::Count(min, max) => Setting::Count(self.count(min, max)?),
            Kind::Integer(min, max) => Setting::Integer(self.integer(min.into(), max)?),
            Kind::Time | Kind::Period => Setting::Time(self.time()?.into()),
            Kind::Range | Kind::PeriodRange => Setting::Time(self.span()?),
            Kind::Choice(names) => Setting::Choice(self.choice(names)?),
            Kind::Node => Setting::Node(Some(self.node(size)?)),
            Kind::Nodes => Setting::Nodes(self.nodes(size)?),
            Kind::Log => Setting::Log(read_log(self)?),
            Kind::Commit => Setting::Count(self.count(0, limits::INITIAL_LOG as u32)?),
            Kind::Ballot => Setting::Ballot(read_ballot(self, size)?),
            Kind::Proposal => {
                let proposal = read_proposal(self, size)?;
                self.require("value")?;
                Setting::Proposal(Some(proposal))
            }
            Kind::Proposals => Setting::Proposals(read_proposals(self, size)?),
        };
        if matches!(kind, Kind::Period | Kind::PeriodRange) && setting.span().lo == 0 {
            return Err(self.problem(phrase!("problem.zero_period")));
        }
        Ok(setting)
    }

    /// Any other time may be zero, so its own refusal would offer a value that is refused too.
    fn check_period(&self, kind: Kind) -> Result<(), Problem> {
        let is_range = matches!(kind, Kind::PeriodRange) && !self.value.is_number();
        let ends = if is_range { self.items(2).unwrap_or_default() } else { vec![self.clone()] };
        match ends.iter().find(|end| end.value.as_f64().is_none_or(|ms| ms < 0.0)) {
            Some(end) => Err(end.expected_bare(phrase!("expected.period"))),
            None => Ok(()),
        }
    }

    /// An object whose keys are among `specs`.
    pub fn settings(
        &self,
        specs: &[(&'static str, Kind)],
        size: usize,
    ) -> Result<Settings, Problem> {
        self.only(&specs.iter().map(|&(key, _)| key).collect::<Vec<_>>())?;
        let stated = specs.iter().filter_map(|&(key, kind)| Some((key, kind, self.get(key)?)));
        let read = stated.map(|(key, kind, field)| Ok((key, field.setting(kind, size)?)));
        read.collect::<Result<_, _>>().map(Settings)
    }
}

fn read_log(field: &Field) -> Result<Vec<u32>, Problem> {
    field.items(limits::INITIAL_LOG)?.iter().map(|it| it.count(1, limits::INITIAL_NUMBER)).collect()
}

/// Without quotation marks, 2.10 would be read as 2.1, so only a small cluster may leave them out.
fn read_ballot(field: &Field, size: usize) -> Result<Ballot, Problem> {
    let text = field.text().ok().filter(|_| field.value.is_string() || size < 10);
    let numbers = text.and_then(|text| {
        let (round, node) = text.trim().split_once('.')?;
        Some((round.parse::<u32>().ok()?, node.parse::<u32>().ok()?))
    });
    match numbers {
        Some((round @ 1..=limits::INITIAL_NUMBER, node)) => {
            Ok(Ballot { round, node: field.node_of_key(&node.to_string(), size)? })
        }
        _ => Err(field.expected(phrase!("expected.ballot"))),
    }
}

fn read_proposal(field: &Field, size: usize) -> Result<StatedProposal, Problem> {
    let ballot = read_ballot(&field.only(&["ballot", "value"])?.require("ballot")?, size)?;
    Ok(StatedProposal { ballot, value: field.optional("value", Field::text)? })
}

fn read_proposals(field: &Field, size: usize) -> Result<Vec<Option<StatedProposal>>, Problem> {
    let read =
        |slot: &Field| (!slot.value.is_null()).then(|| read_proposal(slot, size)).transpose();
    field.items(limits::INITIAL_LOG)?.iter().map(read).collect()
}

impl ToJson for Ballot {
    fn to_json(&self) -> Value {
        (*self != Ballot::NONE).then(|| format!("{}.{}", self.round, self.node)).into()
    }
}

impl ToJson for Option<StatedProposal> {
    fn to_json(&self) -> Value {
        let Some(StatedProposal { ballot, value }) = self else { return Value::Null };
        json::object([("ballot", ballot.to_json()), ("value", value.clone().into())])
    }
}

impl ToJson for Setting {
    fn to_json(&self) -> Value {
        match self {
            Setting::Flag(flag) => (*flag).into(),
            Setting::Count(count) => (*count).into(),
            Setting::Integer(integer) => (*integer).into(),
            Setting::Time(span) => span.to_json(),
            Setting::Choice(name) => (*name).into(),
            Setting::Node(node) => node.map(|node| node.0).into(),
            Setting::Nodes(nodes) => nodes.to_json(),
            Setting::Log(log) => log.clone().into(),
            Setting::Ballot(ballot) => ballot.to_json(),
            Setting::Proposal(proposal) => proposal.to_json(),
            Setting::Proposals(slots) => slots.iter().map(ToJson::to_json).collect(),
        }
    }
}

impl ToJson for Settings {
    fn to_json(&self) -> Value {
        json::object(self.0.iter().map(|(key, setting)| (*key, setting.to_json())))
    }
}
