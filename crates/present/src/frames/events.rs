//! Lists of events, told.

use super::crowds::{Crowd, gather};
use hustings_protocol::Weight;
use hustings_sim::engine::Event;
use hustings_sim::trace::Trace;
use hustings_sim::view::{EventView, Mention};
use hustings_text::Narrator;
use std::collections::BTreeSet;
use std::iter::successors;

/// How far back a story follows the chain of causes, and how many of its events it tells.
const CHAIN_REACH: usize = 1000;
const MOST_CAUSES: usize = 40;
const MOST_MILESTONES: usize = 200;

/// Gives the nodes in a text the roles that they had after so many events.
pub(super) fn add_roles(trace: &dyn Trace, mentions: &mut [Mention], events: u32) {
    mentions.iter_mut().for_each(|it| it.role = trace.outline().role(it.node, events));
}

/// Tells an event, with the roles as they were after so many events.
pub(super) fn view(trace: &dyn Trace, event: &Event, events: u32, narrator: Narrator) -> EventView {
    let mut view = event.view(narrator);
    add_roles(trace, &mut view.mentions, events);
    view
}

/// Tells events of the outline, one by one.
pub fn tell(trace: &mut dyn Trace, indexes: &[u32], narrator: Narrator) -> Vec<EventView> {
    let schedule = trace.schedule();
    let narrator = narrator.about(&*schedule).briefly();
    let told = |&index: &u32| {
        let event = trace.event(index)?.clone();
        Some(view(trace, &event, index + 1, narrator))
    };
    indexes.iter().filter_map(told).collect()
}

/// Tells events of the outline, given in order, and says what a crowd did once.
pub fn tell_crowds(trace: &mut dyn Trace, indexes: &[u32], narrator: Narrator) -> Vec<EventView> {
    let schedule = trace.schedule();
    let narrator = narrator.about(&*schedule).briefly();
    let crowds = gather(indexes.iter().filter_map(|&it| trace.event(it).cloned()), narrator);
    let told = |crowd: &Crowd| EventView {
        others: crowd.others.iter().map(|event| event.index).collect(),
        ..view(trace, &crowd.event, crowd.last().index + 1, narrator)
    };
    crowds.iter().map(told).collect()
}

/// Up to `before` events below an index and `after` from it on, of at least a weight, in order.
/// Those below it are gathered into crowds.
pub fn events_around(
    trace: &mut dyn Trace,
    index: u32,
    before: usize,
    after: usize,
    least: Weight,
    narrator: Narrator,
) -> Vec<EventView> {
    let outline = trace.outline();
    let past = successors(outline.previous(index, least), |&it| outline.previous(it, least));
    let future = successors(outline.next(index, least), |&it| outline.next(it + 1, least));
    let mut indexes: Vec<u32> = past.take(before).collect();
    indexes.reverse();
    let future: Vec<u32> = future.take(after).collect();
    let mut events = tell_crowds(trace, &indexes, narrator);
    events.extend(tell(trace, &future, narrator));
    events
}

fn chain(trace: &mut dyn Trace, index: u32, most: usize) -> Vec<u32> {
    successors(Some(index), |&index| trace.event(index)?.cause).take(most).collect()
}

/// An event and the chain of events that caused it, latest first.
pub fn causes(
    trace: &mut dyn Trace,
    index: u32,
    most: usize,
    narrator: Narrator,
) -> Vec<EventView> {
    let chain = chain(trace, index, most);
    tell(trace, &chain, narrator)
}

/// An event, its chain of causes and the milestones before it, in order. Every action is a milestone, and
/// so is every step that only a broken rule allowed.
pub fn story(trace: &mut dyn Trace, index: u32, narrator: Narrator) -> Vec<EventView> {
    let (chain, outline) = (chain(trace, index, CHAIN_REACH), trace.outline());
    let weight = |index: u32| outline.weights.get(index as usize).copied();
    let causes = chain.into_iter().filter(|&cause| weight(cause) > Some(Weight::Routine));
    let earlier = (0..index.min(outline.len())).rev();
    let milestones = earlier.filter(|&event| weight(event) == Some(Weight::Milestone));
    let steps: BTreeSet<u32> =
        causes.take(MOST_CAUSES).chain(milestones.take(MOST_MILESTONES)).collect();
    tell_crowds(trace, &Vec::from_iter(steps), narrator)
}
