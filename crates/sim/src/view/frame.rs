//! What the stage shows between one event and the next.

use super::Offer;
use crate::time::{Moment, to_ms};
use hustings_protocol::{MessageClass, NodeId, Role, Weight};
use hustings_text::Said;

/// The run at the playhead. It holds until the next event: motion is computed from its times.
#[derive(Debug, serde::Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Frame {
    /// How many events have happened.
    pub events: u32,
    /// One line of totals, such as "Term 3 · leader S2 · 148 messages".
    pub summary: String,
    /// The latest event worth a sentence, in short, or how the cluster has stood since.
    pub caption: Option<EventView>,
    /// The algorithm's promises, and whether each has held so far.
    pub checks: Vec<CheckView>,
    /// What to draw.
    #[serde(serialize_with = "left_to_the_caller")]
    #[cfg_attr(feature = "typescript", ts(type = "Stage"))]
    pub stage: Stage,
    /// Bulk numbers, laid out as the kind of stage describes.
    #[serde(serialize_with = "left_to_the_caller")]
    #[cfg_attr(feature = "typescript", ts(type = "Float64Array"))]
    pub numbers: Vec<f64>,
}

/// One kind of picture.
#[derive(Debug)]
pub enum Stage {
    /// Nodes that exchange messages.
    Cluster(Box<ClusterStage>),
    /// A model's own kind, for whoever knows that model to downcast.
    Own(Box<dyn std::any::Any>),
}

views! {
    /// Nodes, cuts and messages.
    ///
    /// The frame's numbers are the messages in flight, eight each: serial, sender, receiver,
    /// departure (ms), arrival (ms), death (ms, or −1 if none is in store), [`MessageClass`] by position,
    /// and an index into `labels` (or −1 when there are too many messages to label).
    #[derive(Default)]
    pub struct ClusterStage {
        /// Whether messages travel round a ring.
        pub ring: bool,
        /// Whether messages and timers wait to be chosen.
        pub manual: bool,
        /// Every node, by ID.
        pub nodes: Vec<NodeView>,
        /// How many votes win.
        pub quorum: u32,
        /// Who is a member, if that is worth showing.
        pub roster: Option<Box<Roster>>,
        /// The sides of a partition; one group when everyone is somehow connected.
        pub groups: Vec<Vec<NodeId>>,
        /// Directed cuts inside the groups, as sender and receiver.
        pub cuts: Vec<(NodeId, NodeId)>,
        /// Where the nodes stand.
        pub regions: Vec<RegionView>,
        /// For each two regions, by their places, the round trip and any loss.
        pub pings: Vec<(u32, u32, String)>,
        /// The same for the first links between two nodes that have conditions of their own.
        pub own_links: Vec<(NodeId, NodeId, String)>,
        /// The distinct labels of the messages in flight.
        pub labels: Vec<String>,
        /// All messages in flight. In a storm the frame holds a steady sample of them.
        pub in_flight: u32,
        /// The latest client requests, oldest first.
        pub requests: Vec<RequestView>,
        /// Messages that died a moment ago.
        pub losses: Vec<LossView>,
        /// A typical one-way latency, to time fades by.
        pub beat_ms: f64,
        /// Its logs, ballot boxes or the like, if it has any.
        pub boards: Option<super::BoardsOffer>,
    }

    /// The members of a cluster in which they can change.
    pub struct Roster {
        /// What is being counted, such as "Copies of entry 3", if anything.
        pub subject: Option<String>,
        /// The voters (in a joint configuration, the old and then the new), the learners and the rest.
        pub groups: Vec<MemberGroup>,
        /// For each node, the votes that it holds and needs in each majority that it goes by.
        pub tallies: Vec<Vec<(u32, u32)>>,
    }

    /// Nodes that have the same part.
    pub struct MemberGroup {
        /// Such as "Old voters".
        pub label: String,
        /// Each node, and whether it has given its vote or stored its copy.
        pub nodes: Vec<(NodeId, bool)>,
        /// How many of them must agree, or 0 if they do not count.
        pub needed: u32,
        /// That number in words, with how many do.
        pub tally: String,
    }

    /// One node on the stage.
    pub struct NodeView {
        /// Its ID.
        pub id: NodeId,
        /// Its name.
        pub name: String,
        /// Its role, which picks its shape and colour.
        pub role: Role,
        /// Its role in the algorithm's own word.
        pub title: String,
        /// Its term, epoch, priority or ballot, in short.
        pub badge: String,
        /// Whether it is frozen.
        pub paused: bool,
        /// Whom it follows.
        pub leader: Option<NodeId>,
        /// Its foremost timer's start and deadline, in milliseconds. On a manual network it has neither.
        pub timer: Option<(f64, f64)>,
        /// How many votes it holds.
        pub votes: u32,
        /// Its disk and its clock in short, where an action has made them unlike the others'.
        pub oddities: Vec<String>,
    }

    /// A region on the stage.
    pub struct RegionView {
        /// Its name.
        pub name: String,
        /// Its nodes.
        pub nodes: Vec<NodeId>,
        /// Whether nothing passes between them and the other nodes.
        pub cut_off: bool,
        /// Failing it and cutting it off, or what undoes each.
        pub offers: Vec<Offer>,
    }

    /// A client's request and its fate.
    pub struct RequestView {
        /// The node that was asked.
        pub node: NodeId,
        /// The request, such as "set 5".
        pub label: String,
        /// When it was made.
        pub asked_ms: f64,
        /// The answer, if one came.
        pub answer: Option<String>,
        /// When the answer came.
        pub answered_ms: Option<f64>,
        /// Whether the answer was a refusal.
        pub refused: bool,
    }

    /// A message that died.
    pub struct LossView {
        /// Its sender.
        pub from: NodeId,
        /// Its receiver.
        pub to: NodeId,
        /// How far it got, from 0 to 1.
        pub progress: f64,
        /// When it died.
        pub at_ms: f64,
        /// What it was doing.
        pub class: MessageClass,
    }

    /// One promise of the algorithm.
    pub struct CheckView {
        /// Its name in reports.
        pub property: String,
        /// What it says.
        pub label: String,
        /// How it was broken, if it has been.
        pub violation: Option<ViolationView>,
    }

    /// A broken promise.
    pub struct ViolationView {
        /// When.
        pub at_ms: f64,
        /// The index of the event that broke it.
        pub event: u32,
        /// The nodes involved.
        pub nodes: Vec<NodeId>,
        /// What went wrong, with the values.
        pub text: String,
        /// The nodes in that text.
        pub mentions: Vec<Mention>,
    }

    /// A node's name in a text.
    pub struct Mention {
        /// Where it starts, in UTF-16 units.
        pub start: u32,
        /// Where it ends.
        pub end: u32,
        /// The node.
        pub node: NodeId,
        /// Its role at the time of which the text speaks, if it has one.
        pub role: Option<Role>,
    }

    /// One event, or a crowd of like ones, told.
    pub struct EventView {
        /// Its place in the run, from 0.
        pub index: u32,
        /// The later events of its crowd.
        pub others: Vec<u32>,
        /// When it happened.
        pub at_ms: f64,
        /// Where it happened.
        pub node: Option<NodeId>,
        /// The index of the event that caused it.
        pub cause: Option<u32>,
        /// How much it matters.
        pub weight: Weight,
        /// What happened and why.
        pub text: String,
        /// The nodes in that text.
        pub mentions: Vec<Mention>,
        /// The catalogue keys of its notes or, if it has none, of its message or timer. A card of rules lists them.
        pub notes: Vec<String>,
        /// The rules that are off, and would have decided it otherwise.
        pub breaks: Vec<String>,
    }

    /// A time, and a place among the events of that instant.
    #[cfg_attr(feature = "typescript", ts(rename = "Moment"))]
    pub struct MomentView {
        /// The instant.
        pub at_ms: f64,
        /// How many of its events have happened, if not all.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "typescript", ts(optional))]
        pub after_events: Option<u32>,
    }

    /// Where playback stands.
    pub struct Playhead {
        /// The simulated time.
        pub time_ms: f64,
        /// The same, with the place among that instant's events.
        pub moment: MomentView,
        /// How many events have happened.
        pub events: u32,
        /// A frame holds while this stays the same.
        pub version: u32,
        /// The end of the timeline.
        pub end_ms: f64,
        /// On a manual network, the steps that stand in for time.
        pub steps: Option<super::Steps>,
        /// Why playback should pause here, if it should.
        pub stop: Option<StopReason>,
    }

    /// Why playback pauses by itself.
    #[derive(Copy, Eq)]
    #[serde(rename_all = "kebab-case")]
    pub enum StopReason {
        /// A promise has just been broken.
        Violation,
        /// The run is over, or has met a limit.
        End,
    }
}

impl Mention {
    /// The nodes in what was said, as yet without their roles.
    pub fn all_in(said: &Said) -> Vec<Mention> {
        let place = |byte| said.text[..byte].encode_utf16().count() as u32;
        let mention = |(bytes, node): &(std::ops::Range<usize>, NodeId)| Mention {
            start: place(bytes.start),
            end: place(bytes.end),
            node: *node,
            role: None,
        };
        said.mentions.iter().map(mention).collect()
    }
}

impl From<Moment> for MomentView {
    fn from(Moment { time, after_events }: Moment) -> MomentView {
        MomentView { at_ms: to_ms(time), after_events }
    }
}

/// `serde` can make neither a typed array of bulk numbers nor anything of a model's own stage.
fn left_to_the_caller<T, S: serde::Serializer>(_: &T, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_none()
}
