//! Clients' requests, and the answers to them.

use crate::node::NodeId;
use crate::phrase::Arg;

/// The most entries in a log that a node starts with.
pub const MOST_INITIAL_ENTRIES: usize = 10_000;

/// A client's request, by its place among the scenario's actions, or a value that was written before the run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RequestId(pub u16);

impl RequestId {
    /// The ID of one of the [starting values](crate::Setup::starting_values). These count down from the top.
    pub fn of_starting_value(place: usize) -> RequestId {
        RequestId(u16::MAX - place as u16)
    }

    /// Its place among the starting values, if it is one.
    pub fn starting_place(self) -> Option<usize> {
        Some(usize::from(u16::MAX - self.0)).filter(|&place| place < MOST_INITIAL_ENTRIES)
    }

    /// A request or none, as a number below 2³² for hashing.
    pub fn word(request: Option<RequestId>) -> u64 {
        request.map_or(0, |request| u64::from(request.0) + 1)
    }
}

impl From<RequestId> for Arg {
    fn from(write: RequestId) -> Arg {
        Arg::Value(write.0)
    }
}

/// What a client asks of a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Request {
    /// Write a value. The ID stands for the value wherever it is stored.
    Write(RequestId),
    /// Read the latest value.
    Read(RequestId),
}

impl Request {
    /// Its ID.
    pub fn id(self) -> RequestId {
        let (Request::Write(id) | Request::Read(id)) = self;
        id
    }
}

/// What a node tells a client.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Answer {
    /// The write is committed.
    Written {
        /// Its place in the log, from 1. A node that shows no log gives 0, and the write is looked for
        /// in what was [decided](crate::Observation::Decided).
        index: u32,
    },
    /// The latest value that the node has applied.
    Value {
        /// The write that set it, if any has.
        value: Option<RequestId>,
        /// That write's place in the log, or 0.
        index: u32,
    },
    /// This value is chosen, which may not be the client's own.
    Chosen(RequestId),
    /// The node cannot serve the request.
    Refused {
        /// Whom to ask instead, if it knows.
        leader: Option<NodeId>,
    },
}
