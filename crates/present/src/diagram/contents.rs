//! Reads just the events that a window shows.

use super::Query;
use super::axis::Axis;
use hustings_protocol::{NodeSet, Weight};
use hustings_sim::engine::{Event, Happening, Outline};
use hustings_sim::random::scramble;
use hustings_sim::trace::Trace;
use hustings_sim::view::{ClusterStage, Stage};
use hustings_text::Narrator;

/// Messages are sampled only from a window of up to this many events, as all of them must be replayed.
const MOST_EVENTS_SAMPLED: usize = 60_000;
/// How many times the cluster is read after a change of role, if it has few nodes.
const MOST_SNAPSHOTS: usize = 300;

/// An event, and what the diagram needs of the state after it.
pub struct Entry {
    pub event: Event,
    /// The cluster, after an action or a change of role.
    pub cluster: Option<ClusterStage>,
    /// The nodes involved in a violation, and its explanation.
    pub violation: Option<(NodeSet, String)>,
}

pub struct Contents {
    /// The cluster at the top of the window.
    pub opening: ClusterStage,
    /// The events shown, and then the expected ends of the messages in flight at the bottom.
    pub entries: Vec<Entry>,
    /// The catalogue's key for what is left out.
    pub omitted: Option<&'static str>,
}

/// The cluster after a count of events.
fn cluster(trace: &mut dyn Trace, events: u32, narrator: Narrator) -> Option<ClusterStage> {
    let state = trace.state(trace.after(events));
    let Stage::Cluster(cluster) = state.stage(&mut Vec::new(), narrator) else { return None };
    Some(*cluster)
}

/// The events to draw, the least weight of a message among them, and what that leaves out.
fn choose(
    outline: &Outline,
    axis: &Axis,
    query: &Query,
) -> (Vec<u32>, Weight, Option<&'static str>) {
    let weights = &outline.weights[axis.events.start as usize..axis.events.end as usize];
    let count = |least: Weight| weights.iter().filter(|&&weight| weight >= least).count();
    let fits = |least: Weight| query.is_even || count(least) <= query.most;
    let (least, omitted) = match query.least() {
        least if fits(least) => (least, None),
        _ if fits(Weight::Plain) => (Weight::Plain, Some("diagram.no_heartbeats")),
        least if weights.len() <= MOST_EVENTS_SAMPLED => (least, Some("diagram.sampled")),
        _ => (Weight::Milestone, Some("diagram.no_messages")),
    };
    // Sampling by index keeps the same events from one window to the next.
    let mask = |least| match omitted {
        Some(_) => count(least).div_ceil(query.most).next_power_of_two() as u64 - 1,
        None => 0,
    };
    let masks = [mask(least), mask(Weight::Milestone)];
    let is_kept = |&(index, &weight): &(u32, &Weight)| {
        query.shows(outline, index, least)
            && scramble(index.into()) & masks[usize::from(weight == Weight::Milestone)] == 0
    };
    let chosen = axis.events.clone().zip(weights).filter(is_kept).map(|(index, _)| index);
    (chosen.collect(), least, omitted)
}

/// Reads a window, unless the run has no nodes and messages.
pub fn read(
    trace: &mut dyn Trace,
    axis: &Axis,
    query: &Query,
    narrator: Narrator,
) -> Option<Contents> {
    let (chosen, least, mut omitted) = choose(trace.outline(), axis, query);
    let opening = cluster(trace, axis.events.start, narrator)?;
    // Only a label needs the cluster after a change of role, and a crowd has no room for labels.
    let mut snapshots = MOST_SNAPSHOTS / opening.nodes.len().div_ceil(8).pow(2);
    let mut entries = Vec::new();
    for index in chosen {
        let roles = &trace.outline().roles;
        let changes_role =
            snapshots > 0 && roles.binary_search_by_key(&index, |change| change.event).is_ok();
        snapshots -= usize::from(changes_role);
        let event = trace.events_in(index..index + 1).pop()?;
        // The arrow says all that there is to say of a message that is delivered by hand.
        if event.notes.iter().any(|it| it.key() == "manual.delivered") {
            continue;
        }
        let is_wanted = changes_role || event.happening == Happening::Action;
        let violation = trace.violations().iter().find(|it| it.event == index);
        entries.push(Entry {
            violation: violation.map(|it| (it.nodes, narrator.say(&it.explanation))),
            cluster: if is_wanted { cluster(trace, index + 1, narrator) } else { None },
            event,
        });
    }
    let mut awaited = Vec::new();
    let is_cut_off = query.hides_after.is_some_and(|end| end.events == axis.events.end);
    if !is_cut_off
        && !trace.state(trace.after(axis.events.end)).in_flight(least, query.most / 2, &mut awaited)
    {
        omitted = omitted.or(Some("diagram.sampled"));
    }
    let entry = |event| Entry { event, cluster: None, violation: None };
    entries.extend(awaited.into_iter().map(entry));
    Some(Contents { opening, entries, omitted })
}
