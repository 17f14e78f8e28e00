//! The sequence diagram, laid out a window at a time.
//!
//! A window is placed by an anchor and not by a height from the run's start, and only its own events are
//! replayed, so its cost follows what it shows and not the length of the run.

mod axis;
pub mod canvas;
mod contents;
mod labels;
pub(crate) mod lanes;
mod marks;

pub use axis::{clock, round_step};

use axis::Axis;
use canvas::Canvas;
use contents::Contents;
use hustings_protocol::NodeId;
use hustings_sim::engine::{Event, Outline};
use hustings_sim::time::{MILLISECOND, Micros};
use hustings_sim::trace::{Place, Trace};
use hustings_sim::view::Diagram;
use hustings_text::Narrator;

/// How far past the run's start and end a label may reach.
const OVERRUN: f64 = 14.0;

/// Which window to lay out, and how.
#[derive(Clone, Copy, Debug, serde::Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "DiagramQuery"))]
pub struct Query {
    /// Whether each event gets a row, or height stands for time.
    pub is_even: bool,
    /// Whether to show heartbeats.
    pub heartbeats: bool,
    /// A place at which to end, with no hint of what comes after.
    #[serde(skip)]
    pub hides_after: Option<Place>,
    /// Pixels to a row, or to a millisecond.
    pub scale: f64,
    /// A count of events, which stands for the last row among them, or a time in milliseconds.
    pub anchor: f64,
    /// How far down the anchor stands.
    pub above: f64,
    /// The window's width.
    pub width: f64,
    /// Where the window's top is. The room above it is left for headings.
    pub top: f64,
    /// Where its bottom is.
    pub height: f64,
    /// Spaced by time, a window with more events than this is thinned.
    pub most: usize,
}

struct Layout<'a> {
    query: &'a Query,
    outline: &'a Outline,
    narrator: Narrator<'a>,
    axis: Axis,
    contents: Contents,
    /// The width of the column of times.
    gutter: f64,
    /// The distance between two lanes.
    gap: f64,
}

impl Layout<'_> {
    fn x(&self, node: NodeId) -> f64 {
        self.gutter + self.gap * (node.index() as f64 + 0.5)
    }

    fn y(&self, event: &Event) -> f64 {
        match event.index {
            Event::IN_FLIGHT => self.axis.of_time(event.at),
            index => self.axis.of_event(self.outline, index),
        }
    }
}

/// Lays out a window of the run as far as it is worked out, unless it has no nodes and messages.
pub fn lay_out(trace: &mut dyn Trace, query: &Query, narrator: Narrator) -> Option<Diagram> {
    lay_out_until(trace.end(), trace, query, narrator)
}

/// The same, of a run that is cut off at a time.
pub(crate) fn lay_out_until(
    until: Micros,
    trace: &mut dyn Trace,
    query: &Query,
    narrator: Narrator,
) -> Option<Diagram> {
    let schedule = trace.schedule();
    let narrator = narrator.about(&*schedule);
    let whole = Place { time: trace.explored().min(until), events: u32::MAX };
    let end = query.hides_after.unwrap_or(whole);
    let axis = Axis::new(trace.outline(), end.time, end.events, query);
    let contents = contents::read(trace, &axis, query, narrator)?;
    let step = if query.is_even { MILLISECOND } else { lanes::tick_step(query.scale) };
    let gutter = canvas::text_width(&clock(until, step)) + 14.0;
    let gap = (query.width - gutter - 4.0) / trace.size() as f64;
    let layout = Layout { query, outline: trace.outline(), narrator, axis, contents, gutter, gap };

    let mut canvas = Canvas::new(query.width, query.height);
    // The view stops soon after either end of the run, so no label may stand further out.
    let (start, end) = layout.axis.extent();
    canvas.reserve(0.0, 0.0, query.width, query.top.max(start - OVERRUN));
    canvas.reserve(0.0, query.height, query.width, (query.height - end - OVERRUN).max(0.0));
    layout.draw_faults(&mut canvas);
    layout.draw_clock(&mut canvas);
    layout.draw_lanes(&mut canvas);
    let targets = layout.draw_events(&mut canvas);
    layout.write_labels(&mut canvas);
    Some(Diagram {
        head: layout.head(),
        body: canvas.drawing,
        axis: layout.axis.visible().to_vec(),
        targets,
        omitted: layout.contents.omitted.map(|key| narrator.text(key)),
    })
}
