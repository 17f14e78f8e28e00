//! The one sentence under the stage.

use super::crowds::{Crowd, gather};
use super::events::view;
use hustings_protocol::{MessageClass, NodeSet, Role, Weight};
use hustings_sim::engine::Event;
use hustings_sim::time::Micros;
use hustings_sim::trace::{Place, Trace};
use hustings_sim::view::{ClusterStage, EventView, NodeView, Stage};
use hustings_text::{Narrator, Phrase, phrase};
use std::iter::successors;

/// About three lines on a phone.
const WIDEST: usize = 130;
/// After so many beats of nothing but routine, the picture no longer shows the latest decision.
const BEATS_A_DECISION_LASTS: Micros = 8;

/// The event that the reader has stepped onto, or else the latest decision. Once that is long past,
/// it is how the cluster stands.
pub(super) fn caption(
    trace: &mut dyn Trace,
    place: Place,
    (stage, beat): (&Stage, Micros),
    narrator: Narrator,
) -> Option<EventView> {
    let is_manual = matches!(stage, Stage::Cluster(cluster) if cluster.manual);
    let step = trace.outline().actions_before(place.events).len() as u32;
    if is_manual && trace.outline().end_of_step(step) == place.events {
        return caption_of_step(trace, place.events, narrator);
    }
    let latest = trace.after(place.events);
    let least = if place.time > 0 && latest == place { Weight::Routine } else { Weight::Decision };
    let index = trace.outline().previous(place.events, least)?;
    let crowd = crowd_ending_in(trace, index, narrator)?;
    let mut event = Event { notes: crowd.event.notes.clone(), ..crowd.last().clone() };
    let mut events = index + 1;
    if let Stage::Cluster(cluster) = stage
        && latest.time > event.at + BEATS_A_DECISION_LASTS * beat
        && let Some(notes) = standing(cluster, has_heartbeats(trace, place))
    {
        (event.notes, event.weight, events) = (notes, Weight::Decision, place.events);
    }
    let EventView { notes, breaks, .. } = event.view(narrator);
    shorten(&mut event.notes, narrator);
    Some(EventView { notes, breaks, ..view(trace, &event, events, narrator) })
}

/// On a manual network, the first of the weightiest events in the step that has just ended. An action that only
/// picks a message or a timer leaves the word to what comes of that.
fn caption_of_step(trace: &mut dyn Trace, events: u32, narrator: Narrator) -> Option<EventView> {
    let Some(&action) = trace.outline().actions_before(events).last() else {
        let notes = vec![phrase!("manual.start")];
        let start = Event { notes, node: None, ..trace.event(events.checked_sub(1)?)?.clone() };
        return Some(EventView { notes: Vec::new(), ..view(trace, &start, events, narrator) });
    };
    let only_picks = |it: &Phrase| matches!(it.key(), "manual.delivered" | "manual.expired");
    let first = action + u32::from(trace.event(action)?.notes.iter().any(only_picks));
    let weights = &trace.outline().weights;
    let index = (first..events).rev().max_by_key(|&it| weights[it as usize]).unwrap_or(action);
    let event = trace.event(index)?;
    let mut event = Event { notes: event.sentences(), ..event.clone() };
    let EventView { notes, breaks, .. } = event.view(narrator);
    shorten(&mut event.notes, narrator);
    Some(EventView { notes, breaks, ..view(trace, &event, events, narrator) })
}

fn crowd_ending_in(trace: &mut dyn Trace, index: u32, narrator: Narrator) -> Option<Crowd> {
    let outline = trace.outline();
    let least = outline.weights[index as usize].min(Weight::Decision);
    let earlier = successors(Some(index), |&it| outline.previous(it, least));
    let indexes: Vec<u32> = earlier.take(2 * trace.size()).collect();
    let events = indexes.iter().rev().filter_map(|&it| trace.event(it).cloned());
    gather(events, narrator).into_iter().find(|crowd| crowd.last().index == index)
}

/// Drops the lightest sentences, the later ones first, until the rest fit.
fn shorten(sentences: &mut Vec<Phrase>, narrator: Narrator) {
    // The answer to an operator says more than the request, and may be a refusal.
    let is_request = |it: &Phrase| matches!(it.key(), "action.reconfigure" | "action.transfer");
    let rank = |it: &Phrase| (!is_request(it), it.weight());
    while sentences.len() > 1 && narrator.tell(sentences).width() > WIDEST {
        let lightest = (0..sentences.len()).rev().min_by_key(|&it| rank(&sentences[it]));
        sentences.remove(lightest.unwrap_or_default());
    }
}

/// Whether a heartbeat has arrived within the last round of messages.
fn has_heartbeats(trace: &mut dyn Trace, place: Place) -> bool {
    let round = place.events.saturating_sub(2 * trace.size() as u32)..place.events;
    let class = |index| Some(trace.event(index)?.transit()?.class);
    round.rev().filter_map(class).any(|class| class == MessageClass::Heartbeat)
}

/// Who leads whom, and who takes no part. There is nothing to say unless some leader has followers.
fn standing(cluster: &ClusterStage, has_heartbeats: bool) -> Option<Vec<Phrase>> {
    let those = |test: &dyn Fn(&NodeView) -> bool| -> NodeSet {
        cluster.nodes.iter().filter(|node| test(node)).map(|node| node.id).collect()
    };
    let (down, paused) = (those(&|it| it.role == Role::Down), those(&|it| it.paused));
    let leaders = those(&|it| it.role == Role::Leader) - paused;
    let mut apart = those(&|_| true) - down - paused;
    let mut sentences = Vec::new();
    for leader in leaders.iter() {
        let side = cluster.groups.iter().find(|group| group.contains(&leader))?;
        apart = apart - side.iter().copied().collect();
        let follows = |it: &NodeView| it.leader == Some(leader) && side.contains(&it.id);
        let followers = those(&follows) - leaders - down - paused;
        sentences.push(match followers.is_empty() {
            true => phrase!("standing.alone", leader),
            false => phrase!("standing.leads", leader, followers),
        });
    }
    sentences.iter().find(|it| it.key() == "standing.leads")?;
    let absent = [("standing.apart", apart), ("standing.paused", paused), ("standing.down", down)];
    sentences.extend(
        absent.iter().filter(|it| !it.1.is_empty()).map(|&(key, nodes)| phrase!(key, nodes)),
    );
    if has_heartbeats && leaders.len() == 1 {
        sentences.push(phrase!("standing.heartbeats", leader = leaders));
    }
    Some(sentences)
}
