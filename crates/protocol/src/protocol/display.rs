//! How an algorithm shows itself.

use super::Protocol;
use crate::board::{Board, Cell, Window};
use crate::node::NodeSet;
use crate::phrase;
use crate::phrase::{Fields, Phrase};

/// What a message does, which picks how it is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum MessageClass {
    /// Asks for support.
    Request,
    /// Says yes.
    Grant,
    /// Says no.
    Refusal,
    /// Announces an outcome.
    Announcement,
    /// Carries log entries or values.
    Data,
    /// A heartbeat or a routine acknowledgement.
    Heartbeat,
}

/// How nodes, messages and timers are shown. Build on [`Display::DEBUG`].
pub struct Display<P: Protocol> {
    /// A node's role in the algorithm's own word, where the common one will not do.
    pub title: fn(&P) -> Option<Phrase>,
    /// Its term, epoch, priority or ballot, in short.
    pub badge: fn(&P) -> Phrase,
    /// The votes that it holds.
    pub votes: fn(&P) -> NodeSet,
    /// As a leader, the first entry that it has yet to commit, and the nodes that it knows to hold that.
    pub copies: fn(&P) -> Option<(u32, NodeSet)>,
    /// Its state, for the inspector.
    pub state: fn(&P) -> Fields,
    /// Its own keys in a report.
    pub report: fn(&P) -> Fields,
    /// Roughly how many bytes it keeps on the heap, which limits the copies kept for rewinding.
    pub footprint: fn(&P) -> usize,
    /// The first words of the line above the stage, such as "Term 3".
    pub headline: fn(&[P]) -> Option<Phrase>,
    /// Logs, ballot boxes and the like.
    pub boards: fn(&[P], Window) -> Vec<Board>,
    /// The cells that a node's message is bringing to its receiver's row of a board.
    pub carried: fn(&P, &P::Message, &Board) -> Vec<Cell>,
    /// The kinds of message that reports count. If there are none, a kind is the first word of `Debug`.
    pub kinds: &'static [&'static str],
    /// A message's place in `kinds`.
    pub kind: fn(&P::Message) -> usize,
    /// A message's kind, where kinds are not known beforehand.
    pub kind_name: Option<fn(&P::Message) -> &str>,
    /// What it does.
    pub class: fn(&P::Message) -> MessageClass,
    /// Its name and key value, such as "RequestVote t3".
    pub label: fn(&P::Message) -> Phrase,
    /// Its contents, for the inspector.
    pub contents: fn(&P::Message) -> Fields,
    /// Roughly how many bytes a copy of it takes on the heap.
    pub message_footprint: fn(&P::Message) -> usize,
    /// What sentences call a timer.
    pub timer: fn(&P::Timer) -> Phrase,
}

impl<P: Protocol> Display<P> {
    /// A node shows its term. Messages and timers show as `Debug` writes them.
    pub const DEBUG: Display<P> = Display {
        title: |_| None,
        badge: |node| phrase!("text.term", term = node.status().term),
        votes: |_| NodeSet::EMPTY,
        copies: |_| None,
        state: |_| Vec::new(),
        report: |node| vec![("term", node.status().term.into())],
        footprint: |_| 0,
        headline: |_| None,
        boards: |_, _| Vec::new(),
        carried: |_, _, _| Vec::new(),
        kinds: &[],
        kind: |_| 0,
        kind_name: None,
        class: |_| MessageClass::Data,
        label: |message| Phrase::plain(format_args!("{message:?}")),
        contents: |_| Vec::new(),
        message_footprint: |_| 0,
        timer: |timer| Phrase::plain(format_args!("{timer:?}")),
    };
}
