//! A sentence before it has a language.

use crate::node::{NodeId, NodeSet};
use crate::time::Micros;
use crate::weight::Weight;

/// Builds a [`Phrase`]: `phrase!("raft.badge", term, leader = self.leader)`.
#[macro_export]
macro_rules! phrase {
    (@value $name:ident) => { $name };
    (@value $name:ident $value:expr) => { $value };
    ($key:expr $(, $name:ident $(= $value:expr)?)* $(,)?) => {
        $crate::Phrase::new($key)
            $(.with(stringify!($name), $crate::phrase!(@value $name $($value)?)))*
    };
}

/// A catalogue key and the values that fill its template.
// Boxed, so that an error which holds one is small.
#[derive(Clone, Debug, PartialEq)]
pub struct Phrase(Box<Parts>);

impl Eq for Phrase {}

#[derive(Clone, Debug, PartialEq)]
struct Parts {
    key: &'static str,
    args: Vec<(&'static str, Arg)>,
    weight: Weight,
    breaks: Option<&'static str>,
}

impl Phrase {
    /// A phrase with no values yet.
    pub fn new(key: &'static str) -> Phrase {
        Phrase(Box::new(Parts { key, args: Vec::new(), weight: Weight::Milestone, breaks: None }))
    }

    /// Text that is the same in every language.
    pub fn plain(text: impl ToString) -> Phrase {
        phrase!("text.plain", text = text.to_string())
    }

    /// The phrase with one more value.
    pub fn with(mut self, name: &'static str, value: impl Into<Arg>) -> Phrase {
        self.0.args.push((name, value.into()));
        self
    }

    /// The phrase with another value in place of one.
    pub fn replacing(mut self, name: &str, value: impl Into<Arg>) -> Phrase {
        if let Some((_, arg)) = self.0.args.iter_mut().find(|(known, _)| *known == name) {
            *arg = value.into();
        }
        self
    }

    /// The phrase as a note of this weight.
    pub fn weighing(mut self, weight: Weight) -> Phrase {
        self.0.weight = weight;
        self
    }

    /// How much it matters among the sentences of one event.
    pub fn weight(&self) -> Weight {
        self.0.weight
    }

    /// The same values in another template.
    pub fn reworded(mut self, key: &'static str) -> Phrase {
        self.0.key = key;
        self
    }

    /// The phrase, as telling of a step that this rule would have decided otherwise.
    pub fn breaking(mut self, rule: &'static str) -> Phrase {
        self.0.breaks = Some(rule);
        self
    }

    /// The rule that would have decided its step otherwise, if any.
    pub fn breaks(&self) -> Option<&'static str> {
        self.0.breaks
    }

    /// The catalogue key.
    pub fn key(&self) -> &'static str {
        self.0.key
    }

    /// The value of this name.
    pub fn arg(&self, name: &str) -> Option<&Arg> {
        self.0.args.iter().find(|(known, _)| *known == name).map(|(_, arg)| arg)
    }
}

/// Marks microseconds as a time, to be written in milliseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Duration(pub Micros);

/// Values, each after its label: a catalogue key, or plain words.
pub type Fields = Vec<(&'static str, Arg)>;

/// A value in a phrase.
#[derive(Clone, Debug, PartialEq)]
pub enum Arg {
    /// An absent value, written as "none".
    Nothing,
    /// Yes or no.
    Flag(bool),
    /// A count, term or index.
    Number(u64),
    /// A time.
    Time(Micros),
    /// A node, which a sentence calls by its name and a report by its ID.
    Node(NodeId),
    /// Several nodes.
    Nodes(NodeSet),
    /// The value of a client's write, by the number of its request.
    Value(u16),
    /// Text that is not translated, perhaps a user's.
    Text(String),
    /// Another phrase.
    Phrase(Phrase),
    /// Several values, listed with commas.
    List(Vec<Arg>),
    /// Named values, which a report writes as an object.
    Record(Fields),
}

impl Default for Arg {
    fn default() -> Arg {
        Arg::Text(String::new())
    }
}

macro_rules! conversions {
    ($($from:ty: $value:ident => $arg:expr,)*) => {$(
        impl From<$from> for Arg {
            fn from($value: $from) -> Arg {
                $arg
            }
        }
    )*};
}

conversions! {
    bool: flag => Arg::Flag(flag),
    u8: number => Arg::Number(number.into()),
    u32: number => Arg::Number(number.into()),
    u64: number => Arg::Number(number),
    i64: number => u64::try_from(number).map_or_else(|_| Arg::Text(number.to_string()), Arg::Number),
    usize: number => Arg::Number(number as u64),
    NodeId: node => Arg::Node(node),
    Duration: time => Arg::Time(time.0),
    NodeSet: nodes => Arg::Nodes(nodes),
    String: text => Arg::Text(text),
    &str: text => Arg::Text(text.to_owned()),
    Phrase: phrase => Arg::Phrase(phrase),
    Vec<Arg>: list => Arg::List(list),
}

impl<T: Into<Arg>> From<Option<T>> for Arg {
    fn from(value: Option<T>) -> Arg {
        value.map_or(Arg::Nothing, Into::into)
    }
}
