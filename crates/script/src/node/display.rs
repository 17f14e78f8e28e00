//! How a script's nodes and messages are shown. A script declares none of it, so it is read off its data.

use super::{Message, Node};
use crate::call::Input;
use crate::data::{self, Text};
use crate::transition::Body;
use hustings_protocol::{
    Arg, Board, Cell, CellKind, Display, Fields, MessageClass, Phrase, Window, phrase,
};
use hustings_text::{cut, shortened};
use serde_json::Value;

const LONGEST_TYPE: usize = 24;
/// The keys under which an answer says yes or no.
const VERDICTS: [&str; 6] = ["granted", "voteGranted", "success", "ok", "accepted", "yes"];
/// Parts of a message's type, and what they suggest. The first that fits counts.
const CLASSES: [(&str, MessageClass); 4] = [
    ("nack reject refus deny denied outdated stale", MessageClass::Refusal),
    ("reply response answer granted ack alive promise accepted voted", MessageClass::Grant),
    ("request election prepare ask probe propose", MessageClass::Request),
    ("victory coordinator leader elected heartbeat announce", MessageClass::Announcement),
];

pub const DISPLAY: Display<Node> = Display {
    badge: |node| match node.belief.term {
        Some(term) => phrase!("text.term", term),
        None => Phrase::plain(""),
    },
    state: |node| vec![("script.state", listed(&node.state)), ("script.disk", listed(&node.disk))],
    report,
    footprint: |node| node.state.len() + node.disk.len() + 24 * node.commits.len(),
    headline: |nodes| {
        let term = nodes.iter().filter_map(|node| node.belief.term).max()?;
        Some(phrase!("script.headline", term))
    },
    boards,
    kind_name: Some(|message| &message.body.kind),
    class,
    label: |message| label(&message.body),
    contents: |message| vec![("script.contents", listed(&message.body.text))],
    message_footprint: |message| message.body.text.len(),
    timer: |name| phrase!("script.timer", name = shortened(name)),
    ..Display::DEBUG
};

/// An object's keys and values, without its braces.
fn listed(text: &Text) -> Arg {
    let written = data::readable(&text.value());
    match written.strip_prefix('{').map(|it| it.strip_suffix('}').unwrap_or(it)) {
        Some("") => Arg::Nothing,
        inside => inside.unwrap_or(&written).into(),
    }
}

fn report(node: &Node) -> Fields {
    let mut fields: Fields = node.belief.term.iter().map(|&term| ("term", term.into())).collect();
    if let Some((&last, _)) = node.commits.last_key_value() {
        let values = node.commits.values().map(|entry| data::bare(&entry.text.value()).into());
        fields.extend([("commit", last.into()), ("committed", Arg::List(values.collect()))]);
    }
    fields
}

fn boards(nodes: &[Node], window: Window) -> Vec<Board> {
    let takes_writes = nodes[0].program.exports().is_ok_and(|it| it.lines[Input::WRITE].is_some());
    if !takes_writes && nodes.iter().all(|node| node.commits.is_empty()) {
        return Vec::new();
    }
    let last = |node: &Node| node.commits.last_key_value().map_or(0, |(&index, _)| index);
    let lengths: Vec<u32> = nodes.iter().map(last).collect();
    vec![Board::numbered("script.board", &lengths, window, &|id, index| {
        let Some(entry) = nodes[id.index()].commits.get(&index) else { return Cell::default() };
        let entry = entry.text.value();
        let text = shortened(&data::bare(entry.get("value").unwrap_or(&entry)));
        let shade = Some(term_of(&entry).unwrap_or(1));
        Cell { kind: CellKind::Entry, shade, settled: true, ..Cell::of(text) }
    })]
}

fn term_of(value: &Value) -> Option<u32> {
    value["term"].as_u64()?.try_into().ok()
}

pub fn label(body: &Body) -> Phrase {
    let kind = cut(&body.kind, LONGEST_TYPE);
    match term_of(&body.text.value()) {
        Some(term) => Phrase::plain(format_args!("{kind} t{term}")),
        None => Phrase::plain(kind),
    }
}

fn class(Message { body, is_routine }: &Message) -> MessageClass {
    if *is_routine {
        return MessageClass::Heartbeat;
    }
    let says =
        |answer| VERDICTS.iter().any(|key| body.text.contains(&format!("\"{key}\":{answer}")));
    let kind = body.kind.to_ascii_lowercase();
    let named = CLASSES.iter().find(|(words, _)| words.split(' ').any(|word| kind.contains(word)));
    match named {
        _ if says(false) => MessageClass::Refusal,
        _ if says(true) => MessageClass::Grant,
        Some(&(_, class)) => class,
        None if matches!(kind.as_str(), "vote" | "ok") => MessageClass::Grant,
        None => MessageClass::Data,
    }
}
