//! Paxos, after Lamport's "Paxos Made Simple".
//!
//! `single` chooses one value and `multi` a log of them. They share the acceptor.

mod acceptor;
mod cells;
pub mod multi;
mod reachable;
pub mod single;
mod start;

use hustings_protocol::{MAJORITY, Rule, Setup};

const ADOPT_HIGHEST: Rule = Rule::named("adopt-highest");
const PERSIST_PROMISE: Rule = Rule::named("persist-promise");
const ACCEPT_RAISES_PROMISE: Rule = Rule::named("accept-raises-promise");
const RULES: &[Rule] = &[ADOPT_HIGHEST, PERSIST_PROMISE, ACCEPT_RAISES_PROMISE, MAJORITY];

/// Each is true unless the scenario has switched it off.
#[derive(Clone, Copy)]
pub struct Rules {
    adopt_highest: bool,
    persist_promise: bool,
    accept_raises_promise: bool,
}

impl Rules {
    fn read(setup: &Setup) -> Rules {
        Rules {
            adopt_highest: setup.keeps(&ADOPT_HIGHEST),
            persist_promise: setup.keeps(&PERSIST_PROMISE),
            accept_raises_promise: setup.keeps(&ACCEPT_RAISES_PROMISE),
        }
    }
}
