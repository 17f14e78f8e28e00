//! JSON Lines: one object for each event. The first also says what was run, so that every line is an event.

use super::captions::PlacedCaption;
use super::{Export, Sink, inert, milliseconds, quoted};
use hustings_sim::engine::{Event, Happening, Transit};
use hustings_sim::time;
use hustings_sim::trace::Reached;
use hustings_text::Narrator;
use serde_json::{Value, json};
use std::fmt::{self, Write};

/// By [`hustings_protocol::Weight`].
const WEIGHTS: [&str; 4] = ["routine", "plain", "decision", "milestone"];

impl Export<'_> {
    /// Writes JSON Lines, a batch at a time.
    pub fn json_lines(self, sink: Sink) -> Reached {
        let schedule = self.trace.schedule();
        let narrator = self.narrator.about(&*schedule);
        let caption = |it: &PlacedCaption| json!({"at_ms": time::to_json(it.at), "events": it.events, "text": it.text});
        let mut run = self.heading.fields;
        run["captions"] = self.captions.iter().map(caption).collect::<Value>();
        let mut run = Some(inert(&run.to_string(), &[]));
        let mut text = String::new();
        self.trace.read(self.from..=self.until, &mut |events| {
            text.clear();
            let write = |event| write_event(&mut text, event, run.take(), narrator);
            events.iter().try_for_each(write).is_ok() && sink(&text)
        })
    }
}

fn write_event(
    text: &mut String,
    event: &Event,
    run: Option<String>,
    narrator: Narrator,
) -> fmt::Result {
    let kind = match event.happening {
        Happening::Action => "action",
        Happening::Local => "local",
        Happening::Delivery(_) => "delivery",
        Happening::Loss(_) => "loss",
        Happening::Departure(_) => "departure",
    };
    let (index, at, weight) = (event.index, milliseconds(event.at), WEIGHTS[event.weight as usize]);
    write!(text, r#"{{"index":{index},"at_ms":{at},"kind":"{kind}","weight":"{weight}""#)?;
    let (node, cause) = (json!(event.node.map(|node| node.0)), json!(event.cause));
    write!(text, r#","node":{node},"cause":{cause}"#)?;
    if let Some((&Transit { from, to, departed, .. }, label)) =
        event.transit().zip(event.label.as_ref())
    {
        let (sent, label) =
            (departed.map_or_else(|| "null".into(), milliseconds), quoted(&narrator.say(label)));
        let (from, to) = (from.0, to.0);
        write!(text, r#","message":{{"from":{from},"to":{to},"sent_ms":{sent},"label":{label}}}"#)?;
    }
    write!(text, r#","text":{}"#, quoted(&event.tell(narrator)))?;
    if let Some(run) = run {
        write!(text, r#","run":{run}"#)?;
    }
    writeln!(text, "}}")
}
