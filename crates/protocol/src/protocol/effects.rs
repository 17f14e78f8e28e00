//! The one sink through which a node acts.

use super::Protocol;
use crate::client::{Answer, RequestId};
use crate::configuration::Configuration;
use crate::log::Observer;
use crate::node::{NodeId, NodeSet};
use crate::note::Note;
use crate::phrase::Phrase;
use crate::time::Span;

/// How much of a run's room is in use.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    /// The events so far in this instant.
    pub events_now: usize,
    /// The most messages that have lately been on their way at once.
    pub messages: usize,
    /// The kinds of message so far, of which there may be 255.
    pub kinds: usize,
    /// The names of timers so far, of which there may be 255.
    pub timers: usize,
}

/// What a node can do while it handles an event.
///
/// A node has no clock and draws no random numbers. It asks for a timer within a range.
pub trait Effects<P: Protocol>: Observer {
    /// Every other node.
    fn peers(&self) -> NodeSet;

    /// Sends a message now. One to the node itself arrives at once, and is not counted.
    fn send(&mut self, to: NodeId, message: P::Message);

    /// Sends the same message to several nodes.
    fn broadcast(&mut self, to: NodeSet, message: P::Message) {
        to.iter().for_each(|node| self.send(node, message.clone()));
    }

    /// Sends a reply that vouches for what is on disk. It waits for the writes under way, and for one
    /// more if the node `wrote` in handling this event.
    fn send_after_disk(&mut self, to: NodeId, wrote: bool, message: P::Message);

    /// Whether a write would take time, so that the node must wait before it counts its own vote or copy.
    fn has_slow_disk(&self) -> bool;

    /// Whether a [blocking write](crate::AlgorithmSpec::blocking_writes) keeps all that the node sends or answers
    /// from leaving now.
    fn is_blocked(&self) -> bool;

    /// Sends a message that outdates the others of its kind. One that was sent this way to the same node
    /// in this instant has yet to leave, and is replaced.
    fn send_newest(&mut self, to: NodeId, message: P::Message);

    /// Tries once to open a connection. If that works, both ends hear of it a round trip later.
    fn connect(&mut self, peer: NodeId);

    /// Starts a timer, or moves its deadline. A time is in microseconds, and a [`Span`] is drawn from.
    fn set_timer(&mut self, timer: P::Timer, after: impl Into<Span>);

    /// Stops a timer, if it is running.
    fn cancel_timer(&mut self, timer: P::Timer);

    /// Says what the node decided, and why.
    fn note(&mut self, note: impl Note);

    /// Answers a client. Only the first answer to a request reaches it.
    fn answer(&mut self, request: RequestId, answer: Answer);

    /// Says that the node now goes by these members. At each start it is taken to go by the first ones.
    fn announce_members(&mut self, _members: Configuration) {}

    /// Counts work on many entries at once against the run's limit on events. This is optional: it
    /// only keeps a stranger's link from making the page slow.
    fn charge(&mut self, items: usize);

    /// The run's seed, for a node that must offer its own random numbers, as a script's does.
    fn seed(&self) -> u32 {
        0
    }

    /// The text of a client's write. Any other request has none.
    fn written(&self, _request: RequestId) -> Option<&str> {
        None
    }

    /// How much room is in use, for a node that runs a stranger's code.
    fn usage(&self) -> Usage {
        Usage::default()
    }

    /// Ends the run after this event, as the node's code cannot go on.
    fn fail(&mut self, _why: &'static Phrase) {}
}
