//! A stretch of a run, in the formats that other tools read.

mod annotations;
mod boards;
mod captions;
mod heading;
mod json_lines;
mod mermaid;
mod picture;
mod shiviz;
mod svg;

pub use captions::PlacedCaption;
pub use heading::Heading;
pub use svg::svg;

use hustings_sim::input::Problem;
use hustings_sim::scenario::Caption;
use hustings_sim::time::{Micros, from_ms};
use hustings_sim::trace::Trace;
use hustings_sim::view::views;
use hustings_text::{Duration, Narrator, phrase};

views! {
    /// What to export.
    #[derive(Copy, serde::Deserialize)]
    pub struct Excerpt {
        /// The first instant.
        pub from_ms: f64,
        /// The last instant.
        pub until_ms: f64,
        /// For a picture of that instant, how many of its events have happened, if not all.
        #[cfg_attr(feature = "typescript", ts(optional))]
        pub after_events: Option<u32>,
        /// Whether a diagram shows heartbeats. Traces always hold them.
        pub heartbeats: bool,
        /// Whether a sequence diagram spaces events by time, and not evenly.
        pub by_time: bool,
        /// Whether an SVG file takes the dark theme's colours.
        pub dark: bool,
    }
}

/// Takes whole lines, and says whether it wants more.
pub type Sink<'a> = &'a mut dyn FnMut(&str) -> bool;

/// A stretch of a trace, ready to be written in any format. A refusal comes before any text.
pub struct Export<'a> {
    trace: &'a mut dyn Trace,
    excerpt: Excerpt,
    /// The first instant.
    pub from: Micros,
    /// The last instant.
    pub until: Micros,
    /// What was run.
    pub heading: Heading,
    /// The stretch's captions, in order.
    pub captions: Vec<PlacedCaption>,
    /// Whose words it is written in.
    pub narrator: Narrator<'a>,
}

impl<'a> Export<'a> {
    /// Checks the stretch, and finds its captions' places.
    pub fn new(
        trace: &'a mut dyn Trace,
        heading: Heading,
        captions: &[Caption],
        excerpt: Excerpt,
        narrator: Narrator<'a>,
    ) -> Result<Self, Problem> {
        let [from, until] = [excerpt.from_ms, excerpt.until_ms].map(from_ms);
        if from > until {
            let (from, until) = (Duration(from), Duration(until));
            return Err(phrase!("export.reversed", from, until).into());
        }
        let schedule = trace.schedule();
        let captions = captions::place(trace, captions, from..=until, narrator.about(&*schedule));
        Ok(Export { trace, excerpt, from, until, heading, captions, narrator })
    }
}

/// Spells out the characters with which a user's text could drive a terminal, break a line or reorder
/// one, and those in `also`. The spelling is JSON's, so JSON stays valid and means the same.
pub fn inert(text: &str, also: &[char]) -> String {
    let is_active = |c: char| {
        c.is_control()
            || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
            || also.contains(&c)
    };
    text.chars().fold(String::with_capacity(text.len()), |mut safe, c| {
        if is_active(c) {
            safe += &format!("\\u{:04x}", u32::from(c))
        } else {
            safe.push(c)
        }
        safe
    })
}

/// A text as a JSON string.
pub fn quoted(text: &str) -> String {
    inert(&serde_json::Value::from(text).to_string(), &[])
}

/// A time in milliseconds, to the microsecond.
fn milliseconds(time: Micros) -> String {
    format!("{}.{:03}", time / 1000, time % 1000)
}
