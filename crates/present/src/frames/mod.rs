//! What the page shows of a trace: the frame at a place, the timeline, and lists of events.

mod caption;
mod crowds;
mod events;
mod timeline;

pub use crowds::{Crowd, gather};
pub use events::{causes, events_around, story, tell, tell_crowds};
pub use timeline::{timeline, timeline_of_steps};

use hustings_protocol::Property;
use hustings_sim::engine::Violation;
use hustings_sim::time::{Micros, to_ms};
use hustings_sim::trace::{Place, Trace};
use hustings_sim::view::{CheckView, Frame, LossView, Stage};
use hustings_text::Narrator;

/// A dead message stays on the stage for this many beats.
const BEATS_A_LOSS_LINGERS: Micros = 2;
const MOST_LOSSES_SHOWN: usize = 24;

/// What to draw at a place.
pub fn frame(trace: &mut dyn Trace, place: Place, narrator: Narrator) -> Frame {
    let schedule = trace.schedule();
    let narrator = narrator.about(&*schedule).briefly();
    let (state, mut numbers) = (trace.state(place), Vec::new());
    let mut stage = state.stage(&mut numbers, narrator);
    let summary: Vec<String> = state.summary().iter().map(|part| narrator.say(part)).collect();
    let (properties, beat) = (state.properties().to_vec(), state.pace().beat);
    if let Stage::Cluster(cluster) = &mut stage {
        let step = trace.outline().actions_before(place.events).last().filter(|_| cluster.manual);
        let first = step.map_or(0, |&action| action);
        cluster.losses = recent_losses(trace, first, place, beat);
    }
    let caption = caption::caption(trace, place, (&stage, beat), narrator);
    let told = |violation: &Violation| {
        let mut view = violation.view(narrator);
        events::add_roles(trace, &mut view.mentions, violation.event + 1);
        view
    };
    let violations = || trace.violations().iter().filter(|it| it.event < place.events);
    let check = |property: &Property| CheckView {
        property: property.0.to_owned(),
        label: narrator.text_at(&["property", property.0]),
        violation: violations().find(|it| it.property == *property).map(told),
    };
    let checks = properties.iter().map(check).collect();
    Frame { events: place.events, summary: summary.join(" · "), caption, checks, stage, numbers }
}

/// Those from the event `first` on.
fn recent_losses(trace: &mut dyn Trace, first: u32, place: Place, beat: Micros) -> Vec<LossView> {
    // Counted from the latest event, since one frame serves every time until the next.
    let since = trace.after(place.events).time.saturating_sub(BEATS_A_LOSS_LINGERS * beat);
    let outline = trace.outline();
    let past = &outline.losses[..outline.losses.partition_point(|&event| event < place.events)];
    let latest = &past[past.len().saturating_sub(MOST_LOSSES_SHOWN)..];
    let recent = latest
        [latest.partition_point(|&event| event < first || outline.times.at(event) < since)..]
        .to_vec();
    let loss = |index| {
        let event = trace.event(index)?;
        let it = event.transit()?;
        let (progress, at_ms) = (it.flown(event.at), to_ms(event.at));
        Some(LossView { from: it.from, to: it.to, progress, at_ms, class: it.class })
    };
    recent.into_iter().filter_map(loss).collect()
}
