//! What a call came to, read from the lines that `prelude/node.js` writes.

use crate::call::Call;
use crate::data::{self, Text};
use crate::fault::Fault;
use hustings_protocol::time::Span;
use hustings_protocol::{NodeId, NodeSet, RequestId, Role};
use std::rc::Rc;

const ROLES: [Role; 7] = [
    Role::Leader,
    Role::Follower,
    Role::Candidate,
    Role::PreCandidate,
    Role::Looking,
    Role::Observer,
    Role::Learner,
];

/// Besides its text: its place in the list, and what it points to.
const BYTES_OF_AN_EFFECT: usize = 150;

/// A message's contents.
#[derive(Debug)]
pub struct Body {
    pub kind: String,
    pub text: Text,
    /// Whether it holds a list with something in it, such as entries.
    pub has_cargo: bool,
}

/// A value that is committed.
pub struct Entry {
    pub text: Text,
    pub fingerprint: u64,
    /// The [words](data::add_words) in it.
    pub words: Vec<u64>,
}

/// A call of one of `node`'s methods.
pub enum Effect {
    Send(NodeId, Rc<Body>),
    Broadcast(Rc<Body>),
    SetTimer(Text, Span),
    ClearTimer(Text),
    Become { role: Role, term: Option<u32>, leader: Option<NodeId> },
    Commit(u32, Rc<Entry>),
    Reply(RequestId),
    Say(String),
    Log(String),
}

pub struct Transition {
    pub disk: Text,
    pub state: Text,
    pub effects: Vec<Effect>,
    /// If the call was traced, each effect's line.
    pub lines: Vec<Option<u32>>,
    /// Whether it used `Math.random`.
    pub has_drawn: bool,
    /// What it cost, counted in events.
    pub work: usize,
    /// If there is one, only what the script said counts of the rest.
    pub fault: Option<Fault>,
}

impl Transition {
    /// A call that does nothing.
    pub fn idle(call: &Call) -> Transition {
        let (disk, state) = (call.disk.clone(), call.state.clone());
        let (effects, lines) = Default::default();
        Transition { disk, state, effects, lines, has_drawn: false, work: 1, fault: None }
    }

    /// Adds the effect of a line.
    pub fn read_effect(&mut self, line: &str) -> Option<()> {
        let mut fields = line.split('\t');
        let (letter, number) = fields.next()?.split_at_checked(1)?;
        let mut next = || fields.next().unwrap_or_default();
        let name = |json| Text::new(&data::unquoted(json));
        self.effects.push(match letter {
            "s" => Effect::Send(NodeId(next().parse().ok()?), body(next(), next())),
            "b" => Effect::Broadcast(body(next(), next())),
            "t" => Effect::SetTimer(
                name(next()),
                Span { lo: next().parse().ok()?, hi: next().parse().ok()? },
            ),
            "x" => Effect::ClearTimer(name(next())),
            "r" => Effect::Become {
                role: role(next())?,
                term: next().parse().ok(),
                leader: next().parse().ok().map(NodeId),
            },
            "c" => Effect::Commit(next().parse().ok()?, entry(next())),
            "a" => Effect::Reply(RequestId(next().parse().ok()?)),
            "n" => Effect::Say(data::unquoted(next())),
            _ => Effect::Log(data::unquoted(next())),
        });
        if !number.is_empty() {
            self.lines.resize(self.effects.len() - 1, None);
            self.lines.push(number.parse().ok());
        }
        Some(())
    }

    /// About the most memory that keeping it holds on to.
    pub fn bytes(&self) -> usize {
        let held = |effect: &Effect| match effect {
            Effect::Send(_, body) | Effect::Broadcast(body) => body.kind.len() + body.text.len(),
            Effect::SetTimer(name, _) | Effect::ClearTimer(name) => name.len(),
            Effect::Commit(_, entry) => entry.text.len() + 8 * entry.words.capacity(),
            Effect::Say(text) | Effect::Log(text) => text.len(),
            Effect::Become { .. } | Effect::Reply(_) => 0,
        };
        let effects: usize = self.effects.iter().map(|it| BYTES_OF_AN_EFFECT + held(it)).sum();
        size_of::<Transition>() + self.disk.len() + self.state.len() + effects
    }

    /// The line of an effect, if the call was traced.
    pub fn line(&self, effect: usize) -> Option<u32> {
        self.lines.get(effect).copied().flatten()
    }
}

impl Effect {
    /// Its message and who gets it, if it sends one.
    pub fn sent(&self, call: &Call) -> Option<(NodeSet, &Rc<Body>)> {
        match self {
            Effect::Send(to, body) => Some((NodeSet::only(*to), body)),
            Effect::Broadcast(body) => Some((call.peers(), body)),
            _ => None,
        }
    }
}

fn role(name: &str) -> Option<Role> {
    ROLES.into_iter().find(|role| role.name() == name)
}

fn body(kind: &str, text: &str) -> Rc<Body> {
    let has_cargo = text.as_bytes().windows(2).any(|pair| pair[0] == b'[' && pair[1] != b']');
    Rc::new(Body { kind: data::unquoted(kind), text: Text::new(text), has_cargo })
}

fn entry(text: &str) -> Rc<Entry> {
    let (text, mut words) = (Text::new(text), Vec::new());
    let value = text.parse().unwrap_or_else(|_| (*text).into());
    data::add_words(&value, &mut words);
    Rc::new(Entry { fingerprint: data::fingerprint(&value), text, words })
}
