//! What is wrong with a script.

use hustings_protocol::{Arg, NodeId, Phrase, phrase};
use hustings_sim::engine::{Limit, Simulation};
use serde_json::Value;
use std::cell::RefCell;

/// The faults that the prelude finds. It names each by the last part of its key.
const KEYS: [&str; 34] = [
    "script.fault.async",
    "script.fault.clock",
    "script.fault.cycle",
    "script.fault.early_chance",
    "script.fault.effects",
    "script.fault.exception",
    "script.fault.exports",
    "script.fault.extra",
    "script.fault.fixed",
    "script.fault.frozen",
    "script.fault.import",
    "script.fault.memory",
    "script.fault.misspelt",
    "script.fault.network",
    "script.fault.no_method",
    "script.fault.not_data",
    "script.fault.not_function",
    "script.fault.not_object",
    "script.fault.outside",
    "script.fault.recursion",
    "script.fault.steps",
    "script.fault.timers",
    "script.fault.too_big",
    "script.fault.too_deep",
    "script.fault.unavailable",
    "script.fault.wrong_belief",
    "script.fault.wrong_delay",
    "script.fault.wrong_message",
    "script.fault.wrong_name",
    "script.fault.wrong_node",
    "script.fault.wrong_number",
    "script.fault.wrong_request",
    "script.fault.wrong_role",
    NO_ENGINE,
];
const NO_ENGINE: &str = "script.fault.no_engine";

/// Why a script cannot go on, and where.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    /// The line, from 1, if there is one.
    pub line: Option<u32>,
    /// The column, from 1, if it is known.
    pub column: Option<u32>,
    /// What is wrong.
    pub why: Phrase,
}

/// The fault of a script that has stopped a run, if one has.
pub fn fault_of(simulation: &dyn Simulation) -> Option<Fault> {
    let Limit::Failure(failure) = simulation.run_state().limit? else { return None };
    let number = |name| match failure.arg(name)? {
        Arg::Number(number) => Some(*number as u32),
        _ => None,
    };
    let Arg::Phrase(why) = failure.arg("why")? else { return None };
    Some(Fault { line: number("line"), column: number("column"), why: why.clone() })
}

impl From<Phrase> for Fault {
    fn from(why: Phrase) -> Fault {
        Fault { line: None, column: None, why }
    }
}

impl Fault {
    /// A fault as the prelude writes it.
    pub(crate) fn read(json: &str) -> Fault {
        let fault: Value = json.parse().unwrap_or_default();
        let key = KEYS.into_iter().find(|key| key.rsplit('.').next() == fault["kind"].as_str());
        let why = Phrase::new(key.unwrap_or("script.fault.exception"))
            .with("name", fault["name"].as_str().map(|name| hustings_text::cut(name, 80)))
            .with("value", fault["value"].as_str())
            .with("most", fault["most"].as_u64());
        let number = |key: &str| fault[key].as_u64().map(|it| it as u32);
        Fault { line: number("line"), column: number("column"), why }
    }

    /// The fault of a call that ended with an error that even the prelude could not catch.
    pub(crate) fn of_abort(error: &str) -> Fault {
        // With no memory left, QuickJS cannot make an error to say so.
        let why = match error.lines().next().unwrap_or_default() {
            it if it.contains("interrupted") => phrase!("script.fault.steps"),
            it if it.contains("stack") || it.contains("recursion") => {
                phrase!("script.fault.recursion")
            }
            _ => phrase!("script.fault.memory"),
        };
        let place = error.split_once("<input>:").and_then(|(_, rest)| rest.split_once(':'));
        // The script is compiled after a line of the prelude's.
        let line = place.and_then(|(line, _)| line.parse::<u32>().ok()?.checked_sub(1));
        Fault { line, column: None, why }
    }

    /// The fault of a page that could not fetch QuickJS.
    pub(crate) fn of_missing_engine(cause: String) -> Fault {
        phrase!(NO_ENGINE, cause).into()
    }

    /// Whether the script is not to blame, so that a later try may do better.
    pub(crate) fn is_passing(&self) -> bool {
        self.why.key() == NO_ENGINE
    }

    /// The whole sentence, for a fault outside any handler.
    pub fn phrase(&self) -> Phrase {
        let key = if self.line.is_some() { "script.fails_at" } else { "script.fails" };
        phrase!(key, line = self.line, column = self.column, why = self.why.clone())
    }

    /// The whole sentence, for a fault in a node's handler.
    pub(crate) fn in_handler(&self, id: NodeId, handler: &str) -> Phrase {
        let has_line = self.line.is_some();
        let key = if has_line { "script.handler_fails_at" } else { "script.handler_fails" };
        self.phrase().reworded(key).with("id", id).with("handler", handler)
    }
}

/// A phrase that lasts, as a [`Limit`] needs. Each is kept once, however often its run is replayed.
pub(crate) fn kept(phrase: Phrase) -> &'static Phrase {
    thread_local! {
        static KEPT: RefCell<Vec<&'static Phrase>> = const { RefCell::new(Vec::new()) };
    }
    KEPT.with_borrow_mut(|kept| {
        kept.iter().rev().take(256).copied().find(|&known| *known == phrase).unwrap_or_else(|| {
            kept.push(Box::leak(Box::new(phrase)));
            kept[kept.len() - 1]
        })
    })
}
