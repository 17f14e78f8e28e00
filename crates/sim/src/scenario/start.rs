//! A scenario's starting state as a whole.

use super::{InitialSpec, Kind, Scenario};
use crate::engine::Schedule;
use crate::input::Problem;
use crate::input::json::{self, ToJson};
use crate::limits;
use crate::view::{SHADES, StartControl, StartField, StartingState};
use hustings_text::{Narrator, Phrase, phrase};

impl Scenario {
    /// Why its algorithm could not have reached the starting state, if it can tell. The phrase may quote a
    /// value, so say it with a narrator that is about the run.
    pub fn why_unreachable(&self) -> Option<Phrase> {
        let why = (self.algorithm.why_unreachable)(&self.setup())?;
        Some(match self.broken.is_empty() {
            true => phrase!("start.unreachable", why),
            false => phrase!("start.unreachable_by_rules", why),
        })
    }

    /// [`Scenario::why_unreachable`], in words.
    pub fn remark_on_start(&self, narrator: Narrator) -> Option<String> {
        let why = self.why_unreachable()?;
        let values = Schedule::new(&[], self.seed, &self.names).starting_with(&self.setup());
        Some(narrator.about(&values).say(&why))
    }

    /// What an editor of the starting state shows. It leaves out any key of a kind that has no control.
    pub fn describe_start(&self, narrator: Narrator) -> StartingState {
        let field = |spec: &InitialSpec| {
            let label = narrator.lookup(&["start.key", spec.key].join(".")).unwrap_or(spec.key);
            let control = self.start_control(spec.kind, narrator)?;
            Some(StartField { key: spec.key.to_owned(), label: label.to_owned(), control })
        };
        let setup = self.setup();
        let state = |node| {
            json::object(self.initial_specs().map(|it| (it.key, setup.initial(node, it).to_json())))
        };
        StartingState {
            fields: self.initial_specs().filter_map(field).collect(),
            nodes: self.nodes().iter().map(state).collect(),
            shades: SHADES.into(),
            remark: self.remark_on_start(narrator),
        }
    }

    fn start_control(&self, kind: Kind, narrator: Narrator) -> Option<StartControl> {
        Some(match kind {
            Kind::Flag => StartControl::Flag,
            Kind::Count(min, max) => StartControl::Count { min: min as i32, max },
            Kind::Integer(min, max) => StartControl::Count { min, max },
            Kind::Node => StartControl::Node,
            Kind::Log => {
                let unit = narrator.say(&phrase!(self.algorithm.term_word, term = ""));
                StartControl::Log { unit: unit.trim().to_owned(), max: limits::INITIAL_NUMBER }
            }
            Kind::Commit => StartControl::Commit,
            Kind::Ballot => StartControl::Ballot,
            Kind::Proposal => StartControl::Proposal,
            Kind::Proposals => StartControl::Proposals,
            _ => return None,
        })
    }

    /// Each different value needs an ID that no request has.
    pub(super) fn check_starting_values(&self) -> Result<(), Problem> {
        let (count, most) = (self.setup().starting_values().len(), limits::INITIAL_LOG);
        match count <= most {
            true => Ok(()),
            false => Err(Problem::at("initial", phrase!("problem.too_many_values", count, most))),
        }
    }
}
