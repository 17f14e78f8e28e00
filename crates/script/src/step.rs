//! Looking inside an event: the handler, its lines, and the node before and after.

use crate::data::{self, Text};
use crate::model::program_of;
use crate::transition::Effect;
use crate::watch::watch;
use hustings_protocol::NodeId;
use hustings_sim::engine::Stop;
use hustings_sim::playback::Playback;

/// One call of a handler.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    /// Whose.
    pub node: NodeId,
    /// Its name, such as `onMessage`.
    pub handler: &'static str,
    /// Its line, if the script has it.
    pub line: Option<u32>,
    /// The node before.
    pub before: Memory,
    /// The node after.
    pub after: Memory,
    /// What it asked of `node`, in order.
    pub effects: Vec<StepEffect>,
}

/// A node's data: each key, with its value as JavaScript would write it.
#[derive(Clone, Debug, PartialEq)]
pub struct Memory {
    /// `node.state`.
    pub state: Vec<(String, String)>,
    /// `node.disk`.
    pub disk: Vec<(String, String)>,
}

/// A call of one of `node`'s methods, or of `console.log`.
#[derive(Clone, Debug, PartialEq)]
pub struct StepEffect {
    /// The method, such as `send`.
    pub call: &'static str,
    /// Its line.
    pub line: Option<u32>,
    /// Its arguments, as JavaScript would write them.
    pub text: String,
}

/// The call of a handler in an event of a script's run, if it has one.
pub fn step(playback: &mut Playback, event: u32) -> Option<Step> {
    let program = program_of(playback.scenario())?;
    let mut simulation = playback.fork_before(event)?;
    let (call, chance, _) = watch(|| _ = simulation.run(Stop::after(event + 1), None)).pop()?;
    let traced = program.traced(&call, chance);
    let memory = |state: &Text, disk: &Text| Memory {
        state: data::fields(&state.value()),
        disk: data::fields(&disk.value()),
    };
    let effect = |(place, effect)| {
        let (call, text) = written(effect);
        StepEffect { call, line: traced.line(place), text }
    };
    Some(Step {
        node: call.id,
        handler: call.input.handler(),
        line: program.exports().ok()?.lines[call.input.place()],
        before: memory(&call.state, &call.disk),
        after: memory(&traced.state, &traced.disk),
        effects: traced.effects.iter().enumerate().map(effect).collect(),
    })
}

fn written(effect: &Effect) -> (&'static str, String) {
    let readable = |text: &Text| data::readable(&text.value());
    let quoted = |text: &str| data::readable(&text.into());
    match effect {
        Effect::Send(to, body) => ("send", format!("{to}, {}", readable(&body.text))),
        Effect::Broadcast(body) => ("broadcast", readable(&body.text)),
        Effect::SetTimer(name, after) => {
            let [lo, hi] = [after.lo, after.hi].map(hustings_sim::time::to_json);
            let ms = if lo == hi { lo } else { vec![lo, hi].into() };
            ("setTimer", format!("{}, {}", quoted(name), data::readable(&ms)))
        }
        Effect::ClearTimer(name) => ("clearTimer", quoted(name)),
        Effect::Become { role, term, leader } => {
            let belief = [("term", (*term).into()), ("leader", leader.map(|it| it.0).into())];
            let belief = data::readable(&hustings_sim::input::json::object(belief));
            ("become", format!("{}, {belief}", quoted(role.name())))
        }
        Effect::Commit(index, entry) => ("commit", format!("{index}, {}", readable(&entry.text))),
        Effect::Reply(request) => ("reply", request.0.to_string()),
        Effect::Say(text) => ("say", quoted(text)),
        Effect::Log(text) => ("log", text.clone()),
    }
}
