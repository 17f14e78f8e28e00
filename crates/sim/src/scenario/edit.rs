//! Changing a scenario.

use super::{
    Action, Algorithm, DOWN, Field, OptionSpec, Scenario, Setting, Settings, TimedAction, json,
};
use crate::action::Region;
use crate::engine::Schedule;
use crate::input::Problem;
use crate::limits;
use crate::time::{Micros, Moment};
use hustings_protocol::NodeSet;
use hustings_text::{Arg, Phrase, phrase};
use serde_json::Value;

impl Scenario {
    /// The scenario after a JSON merge patch, in which `null` restores a default. Its `regions` replace all
    /// that there were.
    pub fn patched(&self, patch: &Value) -> Result<Scenario, Problem> {
        let mut value = self.to_json();
        let key = self.section_key();
        if self.algorithm.model().is_replacement(&self.section, &patch[key]) {
            value[key].take();
        }
        if patch.get("regions").is_some() {
            value["regions"].take();
        }
        json::merge(&mut value, patch);
        self.algorithm.registry().read(&value)
    }

    /// Like [`Scenario::patched`], but first drops what a new size or algorithm leaves no room for.
    pub fn edited(&self, patch: &Value) -> Result<Scenario, Problem> {
        self.fitted_to(patch)?.0.patched(patch)
    }

    /// What [`Scenario::edited`] drops or moves, in words, if anything. Captions are not lost: the open
    /// lesson keeps them.
    pub fn dropped_by(&self, patch: &Value) -> Result<Option<Phrase>, Problem> {
        let (fitted, moved) = self.fitted_to(patch)?;
        let actions = self.actions.len() - fitted.actions.len();
        let is_kept = |state: &&_| fitted.initial.contains(state);
        // What a patch replaces is not lost.
        let lost =
            |replacement: Option<&Value>, count| if replacement.is_some() { 0 } else { count };
        let losses = [
            (
                "regions.edit.regions",
                lost(patch.get("regions"), self.regions.len() - fitted.regions.len()),
            ),
            (
                "regions.edit.links",
                lost(patch["network"].get("links"), self.links.len() - fitted.links.len()),
            ),
            ("edit.actions", actions),
            ("edit.names", self.names.given().len() - fitted.names.given().len()),
            ("edit.initial", self.initial.len() - self.initial.iter().filter(is_kept).count()),
            (
                "edit.settings",
                usize::from(self.options != fitted.options || self.broken != fitted.broken),
            ),
        ];
        let losses = losses.into_iter().filter(|&(_, count)| count > 0);
        let losses = losses.map(|(key, count)| phrase!(key, count)).chain(moved);
        let losses: Vec<Arg> = losses.map(Arg::from).collect();
        Ok((!losses.is_empty()).then(|| phrase!("edit.dropped", losses)))
    }

    /// The scenario without what a patch leaves no room for, and what was moved in its section.
    fn fitted_to(&self, patch: &Value) -> Result<(Scenario, Option<Phrase>), Problem> {
        let (mut base, mut moved) = (self.clone(), None);
        let changes = Field::new(patch, "");
        if let Some(algorithm) = changes
            .optional("algorithm", |it| self.algorithm.registry().find(it))?
            .filter(|it| *it != self.algorithm)
        {
            base.change_algorithm(algorithm);
        }
        let (size_key, most) = base.algorithm.size_key();
        if patch.get(size_key).is_some() {
            let size = changes.optional(size_key, |size| size.count(1, most))?;
            base.size = size.map_or(base.algorithm.model().shape().usual_size, |it| it as usize);
            base.keep_nodes(base.nodes());
            Region::resize(&mut base.regions, self.size, base.size);
            moved = base.algorithm.model().resize_section(&mut base.section, base.size);
        }
        // Steps that were chosen by hand mean nothing where time passes, and times mean nothing by hand.
        if patch["network"].get("manual").is_some_and(|manual| (*manual == true) != self.manual) {
            base.actions.clear();
        }
        base.keep_regions(patch.get("regions"));
        // A lesson that vouches for its outcomes would lie about any other run.
        let is_harmless =
            |key: &String| ["title", "names", "until_ms", "captions"].contains(&key.as_str());
        let changes_run = patch.as_object().is_none_or(|patch| !patch.keys().all(is_harmless));
        if changes_run && base.captions.iter().any(|caption| caption.expect.is_some()) {
            base.captions.clear();
        }
        // An exercise's goal was set for its own run, of which an answer may change only the script.
        let is_answer = |key: &String| {
            self.algorithm.model().shape().section == Some(key) && self.asks_for_script()
        };
        let keys = || patch.as_object().into_iter().flat_map(|patch| patch.keys());
        if changes_run && !keys().all(is_answer) {
            base.exercise = None;
        }
        Ok((base, moved))
    }

    /// Keeps what every algorithm shares: the size, the network, the nodes that start down and the faults.
    fn change_algorithm(&mut self, algorithm: Algorithm) {
        if algorithm.size_key() != self.algorithm.size_key() {
            // Different models have only a size and a seed in common.
            let size = self.size.min(algorithm.size_key().1 as usize);
            *self = Scenario {
                title: self.title.take(),
                size,
                seed: self.seed,
                ..Scenario::new(&algorithm)
            };
        }
        let actions = algorithm.model().shape().actions;
        self.section = algorithm.model().default_section();
        self.algorithm = algorithm;
        self.options = Settings::default();
        self.broken.clear();
        self.initial.retain_mut(|(_, state)| {
            state.0.retain(|(key, _)| *key == DOWN.key);
            !state.is_empty()
        });
        self.actions.retain(|timed| {
            Action::read(
                &Field::new(&timed.action.to_json(), ""),
                actions,
                self.size,
                &self.regions,
            )
            .is_ok()
                && self.algorithm.admit(&timed.action).is_ok()
        });
    }

    fn keep_nodes(&mut self, kept: NodeSet) {
        keep_nodes(&mut self.options, kept);
        self.names.truncate(kept.len());
        self.captions.iter_mut().for_each(|caption| caption.highlight = caption.highlight & kept);
        self.initial.retain_mut(|(node, state)| {
            keep_nodes(state, kept);
            kept.contains(*node)
        });
        self.actions.retain_mut(|timed| timed.action.keep_nodes(kept));
    }

    /// Drops the links and actions whose ends or regions are gone, or will be after a `replacement`.
    fn keep_regions(&mut self, replacement: Option<&Value>) {
        let names: Vec<&String> = match replacement {
            Some(regions) => regions.as_object().into_iter().flat_map(|it| it.keys()).collect(),
            None => self.regions.iter().map(|region| &region.name).collect(),
        };
        let has_region = |region: &Region| names.iter().any(|name| region.is_called(name));
        let nodes = self.nodes();
        self.links.retain(|link| link.fits(nodes, &has_region));
        self.actions.retain(|timed| timed.action.fits(nodes, &has_region));
    }

    /// The scenario with one more node, which the options that list nodes leave out.
    pub(crate) fn with_spare(&self) -> Scenario {
        let stated = |spec: &OptionSpec| match self.setup().option(spec) {
            listed @ Setting::Nodes(nodes) if !nodes.is_empty() => Some((spec.key, listed)),
            _ => Some((spec.key, self.options.get(spec.key)?.clone())),
        };
        let options = Settings(self.algorithm.options.iter().filter_map(stated).collect());
        Scenario { size: self.size + 1, options, ..self.clone() }
    }

    /// Starts a new future from a moment by which `applied` actions and `events` of that instant have happened:
    /// drops the other actions, and adds this one.
    pub(crate) fn branch(
        &mut self,
        (applied, events): (usize, u32),
        at: Moment,
        action: Action,
    ) -> Result<(), Problem> {
        if applied >= limits::ACTIONS {
            return Err(phrase!("problem.too_many_actions", most = limits::ACTIONS).into());
        }
        let times: Vec<Micros> = Schedule::draw_times(&self.actions, self.seed).collect();
        let mut left_this_instant = applied - times.iter().filter(|&&time| time < at.time).count();
        let mut shifted = false;
        let mut times = times.into_iter();
        self.actions.retain_mut(|timed| {
            let time = times.next().expect("each action has a time");
            let is_past = time < at.time || time == at.time && left_this_instant > 0;
            left_this_instant -= usize::from(is_past && time == at.time);
            // A dropped range hands its draw to the next one, whose time is in the past and must not move.
            shifted |= !is_past && timed.at.lo != timed.at.hi;
            if shifted {
                timed.at = time.into();
            }
            is_past
        });
        self.actions.push(TimedAction {
            at: at.time.into(),
            after_events: at.after_events,
            action,
        });

        // A caption that vouches for the old future would lie about the new one.
        let before_action = Moment { after_events: Some(events), ..at };
        self.captions.retain(|caption| caption.at < before_action || caption.expect.is_none());
        // One that was written about the present stays with the state that it was written about.
        if at.after_events.is_none() {
            let present = self.captions.iter_mut().filter(|caption| caption.at == at);
            present.for_each(|caption| caption.at = before_action);
        }
        Ok(())
    }
}

/// Forgets the nodes outside `kept`.
fn keep_nodes(settings: &mut Settings, kept: NodeSet) {
    settings.0.retain_mut(|(_, setting)| match setting {
        Setting::Node(node) => node.is_none_or(|node| kept.contains(node)),
        Setting::Nodes(nodes) if !nodes.is_empty() => {
            *nodes = *nodes & kept;
            !nodes.is_empty()
        }
        Setting::Ballot(ballot) => kept.contains(ballot.node),
        Setting::Proposal(proposal) => proposal.iter().all(|it| kept.contains(it.ballot.node)),
        Setting::Proposals(slots) => {
            slots.iter_mut().for_each(|slot| _ = slot.take_if(|it| !kept.contains(it.ballot.node)));
            true
        }
        _ => true,
    });
}
