//! Several runs under the same faults. One scenario holds what they share: the seed, the network and the
//! actions. Each side is a merge patch to it, and a link carries those under the key `compare`.

use crate::action::TimedAction;
use crate::input::{Field, Problem, json};
use crate::link::Link;
use crate::scenario::Scenario;
use crate::time::{self, Micros, Moment};
use hustings_text::{Phrase, phrase};
use serde_json::Value;
use std::ops::RangeInclusive;

const SIDES: RangeInclusive<usize> = 2..=4;
/// The keys of a scenario in which sides may differ.
const OWN_KEYS: [&str; 5] = ["algorithm", "nodes", "options", "broken", "script"];

/// The sides of a comparison, checked against the scenario that they share.
pub struct Comparison {
    /// Each side's patch, and its run as it was saved, without the actions.
    sides: Vec<(Value, Link)>,
}

/// A comparison that has been made or changed.
pub struct Revised {
    /// The shared scenario, with the sides among its extras.
    pub link: Link,
    /// What the change left no room for.
    pub dropped: Option<Phrase>,
}

impl Comparison {
    /// Reads a link's `compare`, which may be a stranger's.
    pub fn read(shared: &Link, saved: &Value) -> Result<Comparison, Problem> {
        let is_side = |patch| Field::new(patch, "").only(&OWN_KEYS).is_ok();
        let patches = saved["sides"]
            .as_array()
            .filter(|patches| SIDES.contains(&patches.len()) && patches.iter().all(is_side))
            .ok_or_else(|| phrase!("compare.bad_sides", keys = OWN_KEYS.join(", ")))?;
        // There may be thousands of actions.
        let outline = Scenario { actions: Vec::new(), ..shared.scenario.clone() };
        // Checking a digest beyond the run would hold up the page.
        let last = shared.moment().time.max(outline.end());
        let at = Field::new(&saved["at_ms"], "").time().ok().filter(|&at| at <= last);
        let mut sides = Vec::new();
        for (place, patch) in patches.iter().enumerate() {
            let mut side = Link::to(outline.edited(patch)?);
            if !outline.algorithm.has_network() || !side.scenario.algorithm.has_network() {
                return Err(phrase!("compare.not_cluster").into());
            }
            let (current, digest) = (side.revision, saved["digests"].get(place));
            side.revision = match &saved["revisions"][place] {
                // The first release wrote none. Its digests outlive saving the shared scenario again.
                Value::Null if shared.correction().is_some() || digest.is_some() => 1,
                stated => Field::new(stated, "").count(1, u32::MAX).unwrap_or(current),
            };
            if let Some(digest) = digest.filter(|_| at.is_some() && side.revision == current) {
                side.playhead = at.map(Moment::from);
                side.digest = Some(digest.as_str().unwrap_or_default().to_owned());
            }
            sides.push((patch.clone(), side));
        }
        Ok(Comparison { sides })
    }

    /// A link's `compare`, for today's models and with no digests.
    pub fn to_json(&self) -> Value {
        let revisions = self.sides.iter().map(|(_, side)| side.scenario.algorithm.revision());
        let patches = self.sides.iter().map(|(patch, _)| patch.clone());
        json::object([("sides", patches.collect()), ("revisions", revisions.collect())])
    }

    /// A side without the actions, which is quick to open.
    pub fn preview(&self, place: usize) -> Link {
        Link { playhead: None, digest: None, ..self.sides[place].1.clone() }
    }

    /// A side's whole run, with its saved revision and digest. Actions on nodes that it lacks are left out.
    pub fn side(&self, shared: &Scenario, place: usize) -> Result<Link, Problem> {
        let (patch, saved) = &self.sides[place];
        Ok(Link { scenario: shared.edited(patch)?, ..saved.clone() })
    }

    /// Compares a list of sides, in a scenario after a change to it.
    pub fn of(from: &Scenario, change: &Value, sides: Value) -> Result<Revised, Problem> {
        // The shared scenario has every side's nodes, so that it can hold an action on any.
        let sizes = sides.as_array().into_iter().flatten().map(|side| side["nodes"].as_u64());
        let mut change = change.clone();
        json::set(&mut change, "nodes", sizes.max().flatten().into());
        let mut link = Link::to(from.edited(&change)?);
        let comparison = Comparison::read(&link, &json::object([("sides", sides)]))?;
        link.extras.insert("compare".to_owned(), comparison.to_json());
        let lacks_some = |side: &&Link| {
            link.scenario
                .actions
                .iter()
                .any(|it| side.scenario.algorithm.admit(&it.action).is_err())
        };
        let lacking = comparison.sides.iter().map(|(_, side)| side).find(lacks_some);
        let left_out = lacking.map(|_| phrase!("compare.operations_left_out"));
        Ok(Revised { link, dropped: from.dropped_by(&change)?.or(left_out) })
    }

    /// Compares a run, under its own faults, with the first two of these algorithms that are not its own.
    pub fn of_run(run: &Scenario, rivals: &[&str]) -> Result<Revised, Problem> {
        let rival =
            |&name: &&str| json::object([("algorithm", name.into()), ("nodes", run.size.into())]);
        let rivals = rivals.iter().filter(|&&name| name != run.algorithm.name).take(2).map(rival);
        // Steps that were chosen by hand for one algorithm would mean nothing to another.
        let change = r#"{"options": null, "broken": null, "captions": null, "exercise": null, "title": null,
            "network": {"manual": null}}"#;
        let sides = [own_part(run)].into_iter().chain(rivals);
        Comparison::of(run, &json::parse(change)?, sides.collect())
    }

    /// Keeps the sides at these places, in this order. A place that is repeated makes a copy.
    pub fn arranged(&self, shared: &Scenario, places: &[usize]) -> Result<Revised, Problem> {
        let sides = places.iter().map(|&place| own_part(&self.sides[place].1.scenario));
        Comparison::of(shared, &json::object([]), sides.collect())
    }

    /// Changes one side's algorithm, size, options or rules, and anything else in the patch for all.
    pub fn edited(
        &self,
        shared: &Scenario,
        place: usize,
        patch: &Value,
    ) -> Result<Revised, Problem> {
        // All sides share the regions, and so the nodes that stand in them.
        let size = patch["regions"].is_object().then(|| patch["nodes"].clone());
        let resized = |(_, side): &(_, Link)| {
            Ok(own_part(&side.scenario.edited(&json::object([("nodes", size.clone().into())]))?))
        };
        let mut sides: Value = self.sides.iter().map(resized).collect::<Result<_, Problem>>()?;
        sides[place] = own_part(&self.sides[place].1.scenario.edited(patch)?);
        let mut change = json::object([]);
        for (key, field) in Field::new(patch, "").entries()? {
            if !OWN_KEYS.contains(&key) {
                change[key] = field.value.clone();
            }
        }
        Comparison::of(shared, &change, sides)
    }
}

/// The shared scenario with a `do` added at a time. Later actions are what is being compared, so they stay.
pub fn with_action(shared: &Scenario, at: Micros, action: Value) -> Result<Scenario, Problem> {
    let is_later = |timed: &&TimedAction| timed.at.lo == timed.at.hi && timed.at.lo > at;
    let mut actions: Vec<Value> = shared.actions.iter().map(TimedAction::to_json).collect();
    let place = actions.len() - shared.actions.iter().rev().take_while(is_later).count();
    actions.insert(place, json::object([("at_ms", time::to_json(at)), ("do", action)]));
    shared.patched(&json::object([("actions", actions.into())]))
}

/// What makes a scenario a side. The size is always stated, since the shared scenario's may be larger.
fn own_part(side: &Scenario) -> Value {
    let mut whole = side.to_json();
    let mut own = json::object(OWN_KEYS.map(|key| (key, whole[key].take())));
    own["nodes"] = side.size.into();
    own
}
