//! A call of a handler, and the request that `prelude/serve.js` gets for it.

use crate::data::Text;
use hustings_protocol::{NodeId, NodeSet, RequestId};
use serde_json::Value;
use std::fmt::Write;

/// What a handler is called for.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Input {
    Start,
    Message(NodeId, Text),
    Timer(Text),
    Suspicion,
    Write(Text, RequestId),
}

/// Each input's handler, in the same order.
pub const HANDLERS: [&str; 5] = ["onStart", "onMessage", "onTimer", "onSuspect", "onWrite"];

impl Input {
    /// The place of `onWrite`.
    pub const WRITE: usize = 4;

    /// Its place among the [`HANDLERS`].
    pub fn place(&self) -> usize {
        match self {
            Input::Start => 0,
            Input::Message(..) => 1,
            Input::Timer(_) => 2,
            Input::Suspicion => 3,
            Input::Write(..) => Input::WRITE,
        }
    }

    pub fn handler(&self) -> &'static str {
        HANDLERS[self.place()]
    }
}

/// All that a handler can know, but for chance.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Call {
    pub id: NodeId,
    pub size: u8,
    pub disk: Text,
    pub state: Text,
    pub input: Input,
}

impl Call {
    pub fn peers(&self) -> NodeSet {
        NodeSet::first(self.size.into()).without(self.id)
    }

    /// The most memory that keeping it holds on to.
    pub fn bytes(&self) -> usize {
        let input = match &self.input {
            Input::Message(_, text) | Input::Timer(text) | Input::Write(text, _) => text.len(),
            Input::Start | Input::Suspicion => 0,
        };
        size_of::<Call>() + self.disk.len() + self.state.len() + input
    }

    /// A JSON list: the handler, whether any data has tags, whether to trace lines, the ID, the peers, the seed of
    /// `Math.random`, the disk, the state, and then the handler's own arguments.
    pub fn request(&self, chance: u32, is_traced: bool) -> String {
        let Call { id, disk, state, input, .. } = self;
        let mut rest = String::with_capacity(disk.len() + state.len() + 128);
        for (place, peer) in self.peers().iter().enumerate() {
            _ = write!(rest, "{}{peer}", if place > 0 { "," } else { "" });
        }
        _ = write!(rest, "],{},{},{}", chance as i32, &**disk, &**state);
        _ = match input {
            Input::Message(from, message) => write!(rest, ",{from},{}", &**message),
            Input::Timer(name) => write!(rest, ",{}", Value::from(&**name)),
            Input::Write(value, request) => {
                write!(rest, ",{},{}", Value::from(&**value), request.0)
            }
            Input::Start | Input::Suspicion => Ok(()),
        };
        let (handler, has_tags) = (input.handler(), rest.contains("{\"$\":"));
        format!("[\"{handler}\",{has_tags},{is_traced},{id},[{rest}]")
    }
}
