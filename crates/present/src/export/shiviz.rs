//! A log for ShiViz: each event's host and vector clock on one line, and its text on the next.
//!
//! Only a delivery carries a clock from one node to another. Lost messages, and events on no one node,
//! belong to a host of their own that never sends. ShiViz shows nothing but events, so the heading
//! and the captions join the texts of theirs.

use super::captions::take_due;
use super::{Export, Sink, inert, milliseconds};
use hustings_protocol::NodeSet;
use hustings_sim::engine::{Event, Happening};
use hustings_sim::input::Problem;
use hustings_sim::trace::Reached;
use hustings_text::{Duration, Narrator, phrase};
use std::fmt::Write;

/// ShiViz reads a file's first line as the pattern of an event, and its second as what parts executions.
const HEADER: &str = "(?<host>\\S*) (?<clock>{.*})\\n(?<event>.*)\n\n";
/// ShiViz's parser takes time quadratic in the length, and about ten seconds for this many.
const MOST_EVENTS: usize = 5000;

/// Clocks have a place for the network, and then one for each node.
struct Clocks {
    /// The index of the stretch's first event.
    first: u32,
    /// Each event's clock.
    stamps: Vec<Vec<u32>>,
    /// Each host's latest clock.
    latest: Vec<Vec<u32>>,
}

impl Clocks {
    /// Stamps the next event, and gives its host.
    fn tick(&mut self, event: &Event) -> usize {
        let (host, sending) = match event.happening {
            Happening::Delivery(ref transit) => (transit.to.0.into(), event.cause),
            Happening::Loss(_) => (0, event.cause),
            _ => event.node.map_or((0, event.cause), |node| (node.0.into(), None)),
        };
        let clock = &mut self.latest[host];
        if let Some(place) = sending.and_then(|index| index.checked_sub(self.first)) {
            let sent = &self.stamps[place as usize];
            clock.iter_mut().zip(sent).for_each(|(own, &sent)| *own = sent.max(*own));
        }
        clock[host] += 1;
        self.stamps.push(clock.clone());
        host
    }
}

/// The network's name, and then each node's. A host's name is one word that stands as it is both in a
/// line and in a clock's JSON.
fn host_names(size: usize, narrator: Narrator) -> Vec<String> {
    let mut names = vec!["network".to_owned()];
    for node in NodeSet::first(size) {
        let is_unfit = |it: char| !it.is_alphanumeric() && !"-.:".contains(it);
        let mut name = narrator.name(node).replace(is_unfit, "-");
        while names.contains(&name) {
            name += &format!("-{node}");
        }
        names.push(name);
    }
    names
}

impl Export<'_> {
    /// Writes a log for ShiViz.
    pub fn shiviz(self, sink: Sink) -> Result<Reached, Problem> {
        let mut events = Vec::new();
        let reached = self.trace.read(self.from..=self.until, &mut |batch| {
            events.extend_from_slice(batch);
            events.len() <= MOST_EVENTS
        });
        if let Some(time) = events.get(MOST_EVENTS).map(|event| Duration(event.at)) {
            return Err(phrase!("export.shiviz_limit", most = MOST_EVENTS, time).into());
        }
        let first = events.first().ok_or(phrase!("export.empty"))?.index;

        let schedule = self.trace.schedule();
        let (narrator, mut captions) = (self.narrator.about(&*schedule), &self.captions[..]);
        let names: Vec<String> = host_names(self.trace.size(), narrator);
        let hosts = names.len();
        let mut clocks = Clocks { first, stamps: Vec::new(), latest: vec![vec![0; hosts]; hosts] };
        let mut heading = Some(self.heading.line());
        let mut text = String::from(HEADER);
        for event in &events {
            let host = clocks.tick(event);
            text += &names[host];
            let known = names.iter().zip(&clocks.latest[host]).filter(|(_, time)| **time > 0);
            for (place, (name, time)) in known.enumerate() {
                _ = write!(text, "{}\"{name}\":{time}", if place == 0 { " {" } else { "," });
            }
            let mut told = event.tell(narrator);
            let due = take_due(&mut captions, event.index + 1).iter().map(|it| it.timed(narrator));
            told.extend(heading.take().into_iter().chain(due).map(|aside| format!(" [{aside}]")));
            let told = inert(&told, &['<', '>', '&', '{', '}']);
            _ = writeln!(text, "}}\n{} ms {told}", milliseconds(event.at));
        }
        sink(&text);
        Ok(reached)
    }
}
