//! A Mermaid sequence diagram. Its arrows are level, so each stands where its message arrives or dies.

use super::captions::take_due;
use super::heading::Heading;
use super::{Export, Sink, inert};
use crate::diagram::canvas::fitted;
use hustings_protocol::{MessageClass, NodeSet, Weight};
use hustings_sim::engine::{Event, Happening};
use hustings_sim::input::Problem;
use hustings_sim::time::Moment;
use hustings_sim::trace::Reached;
use hustings_text::{Duration, Narrator, phrase};

/// Mermaid's default `maxTextSize`, in UTF-16 units. It draws an error in place of anything longer.
const MOST_CHARACTERS: usize = 50_000;
const TITLE_WIDTH: f64 = 800.0;

/// Writes as an entity whatever Mermaid could take for syntax, markup, mathematics or its own placeholders.
fn escaped(text: &str) -> String {
    let is_plain = |c: char| match c {
        '¶' | 'ﬂ' => false,
        _ => c.is_ascii_alphanumeric() || " .,-()[]'?!=/".contains(c) || !c.is_ascii(),
    };
    let entity = |c: char| if is_plain(c) { c.into() } else { format!("#{};", u32::from(c)) };
    inert(text, &[]).chars().map(entity).collect()
}

fn note(over: &str, text: &str) -> String {
    format!("  Note over {over}:wrap: {}\n", escaped(text))
}

fn lines(event: &Event, all: &str, narrator: Narrator) -> String {
    let mut text = String::new();
    if let Some((transit, label)) = event.transit().zip(event.label.as_ref()) {
        let line = if transit.class == MessageClass::Heartbeat { "--" } else { "-" };
        let head = match event.happening {
            Happening::Loss(_) => "x",
            Happening::Departure(_) => ")",
            _ => ">>",
        };
        let (from, to, label) = (transit.from.0, transit.to.0, escaped(&narrator.say(label)));
        text += &format!("  n{from}{line}{head}n{to}: {label}\n");
    }
    let least =
        if event.happening == Happening::Local { Weight::Decision } else { Weight::Milestone };
    if event.weight >= least {
        let over = event.node.map_or(all.to_owned(), |node| format!("n{}", node.0));
        let told = phrase!("export.note", time = Duration(event.at), text = event.tell(narrator));
        text += &note(&over, &narrator.say(&told));
    }
    text
}

impl Export<'_> {
    /// Writes a Mermaid sequence diagram.
    pub fn mermaid(self, sink: Sink) -> Result<Reached, Problem> {
        let (schedule, size, heartbeats) =
            (self.trace.schedule(), self.trace.size(), self.excerpt.heartbeats);
        let (narrator, mut captions) = (self.narrator.about(&*schedule), &self.captions[..]);
        let Heading { title, run, broken, .. } = self.heading;
        let title = escaped(&fitted(title.trim(), TITLE_WIDTH));
        let mut text = format!("sequenceDiagram\n  title {title}\n");
        let participant = |id| format!("  participant n{id} as {}\n", escaped(&narrator.name(id)));
        text.extend(NodeSet::first(size).iter().map(participant));
        let all = format!("n1,n{size}");
        let omitted = (!heartbeats).then(|| narrator.text("export.no_heartbeats"));
        let run = [run].into_iter().chain(omitted).collect::<Vec<_>>().join(" · ");
        text.extend([run].iter().chain(&broken).map(|line| note(&all, line)));
        let mut notes_due = |events: u32| -> String {
            let due = take_due(&mut captions, events).iter();
            due.map(|caption| note(&all, &caption.timed(narrator))).collect()
        };
        let start = self.trace.locate(Moment { time: self.from, after_events: Some(0) });
        text += &notes_due(start.place.events);
        let (mut length, mut overflow) = (text.encode_utf16().count(), None);
        let reached = self.trace.read(self.from..=self.until, &mut |events| {
            for event in events {
                let is_shown = heartbeats || event.weight > Weight::Routine;
                let lines = if is_shown { lines(event, &all, narrator) } else { String::new() };
                let lines = lines + &notes_due(event.index + 1);
                length += lines.encode_utf16().count();
                if length > MOST_CHARACTERS {
                    overflow = Some(Duration(event.at));
                    return false;
                }
                text += &lines;
            }
            true
        });
        let end = Duration(self.until);
        if let Some(time) = overflow.or((length > MOST_CHARACTERS).then_some(end)) {
            return Err(phrase!("export.mermaid_limit", most = MOST_CHARACTERS, time).into());
        }
        sink(&text);
        Ok(reached)
    }
}
