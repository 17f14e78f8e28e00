//! One script on one thread: its engine, and the transitions that it has worked out.

use crate::call::{Call, HANDLERS};
use crate::engine::{self, Engine};
use crate::fault::Fault;
use crate::habits::Habits;
use crate::source;
use crate::transition::{Effect, Transition};
use hustings_protocol::phrase;
use serde_json::Value;
use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

/// Bytes in a script.
const LONGEST_SOURCE: usize = 100_000;
/// The ticks that one call may take: six million steps, or about a million rounds of a loop.
const MOST_TICKS: u32 = 600;
/// How many ticks a short call sees depends on the calls before it, so up to this many are free.
const FREE_TICKS: u32 = 2;

/// What a call costs, counted in the events of a built-in algorithm.
const WORK_OF_A_CALL: usize = 8;
const WORK_OF_A_TICK: usize = 500;
const BYTES_FOR_ONE: usize = 32;
const ITEMS_FOR_ONE: usize = 64;

/// The transitions are forgotten once they take about this many bytes.
const CACHE_BYTES: usize = 48 << 20;
/// How many scripts a thread keeps ready.
const MOST_PROGRAMS: usize = 3;

thread_local! {
    /// The most recently used is last.
    static PROGRAMS: RefCell<Vec<Rc<Program>>> = const { RefCell::new(Vec::new()) };
}

/// What a script exports.
pub struct Exports {
    pub name: String,
    /// The line of each of the [`HANDLERS`] that it has.
    pub lines: [Option<u32>; HANDLERS.len()],
}

pub struct Program {
    source: String,
    exports: OnceCell<Result<Exports, Fault>>,
    /// One that has met a limit is dropped.
    engine: RefCell<Option<Box<dyn Engine>>>,
    /// The transitions, and their bytes.
    cache: RefCell<(HashMap<Call, Rc<Transition>>, usize)>,
    /// The latest call that drew and failed, with its chance. Playback replays it often, and it may be slow.
    failure: RefCell<Option<(Call, u32, Rc<Transition>)>>,
    /// For each size of cluster that it has run in.
    pub habits: RefCell<Vec<(usize, Habits)>>,
}

/// The prelude's answer: a head, then `=` and a result or `!` and a fault, and then a line for each effect.
struct Answer {
    text: String,
    ticks: u32,
}

/// A call that ended with an error that even the prelude could not catch.
struct Abort {
    fault: Fault,
    has_drawn: bool,
}

impl Abort {
    fn of(engine: &mut dyn Engine, error: &str) -> Abort {
        let aftermath = engine.call("[\"aftermath\"]", 1).text.unwrap_or_default();
        let (has_drawn, loop_line) = aftermath.split_once('\t').unwrap_or_default();
        let mut fault = Fault::of_abort(error);
        fault.line = loop_line.parse().ok().filter(|_| is_interruption(error)).or(fault.line);
        Abort { fault, has_drawn: has_drawn != "0" }
    }
}

fn is_interruption(error: &str) -> bool {
    error.contains("interrupted")
}

impl Program {
    /// This thread's program of a source. No engine is needed until it is asked something.
    pub fn of(source: &str) -> Rc<Program> {
        PROGRAMS.with_borrow_mut(|programs| {
            programs.retain(|it| !matches!(it.exports.get(), Some(Err(it)) if it.is_passing()));
            let known = programs.iter().position(|it| it.source == source);
            let program = known.map_or_else(|| Program::new(source), |it| programs.remove(it));
            if programs.len() == MOST_PROGRAMS {
                programs.remove(0);
            }
            programs.push(Rc::clone(&program));
            program
        })
    }

    fn new(source: &str) -> Rc<Program> {
        let (exports, engine, cache, failure, habits) = Default::default();
        Rc::new(Program { source: source.to_owned(), exports, engine, cache, failure, habits })
    }

    pub fn exports(&self) -> Result<&Exports, &Fault> {
        let read = || {
            let exports: Value = self.load()?.parse().unwrap_or_default();
            let lines = HANDLERS.map(|it| exports["handlers"][it].as_u64().map(|it| it as u32));
            Ok(Exports { name: exports["name"].as_str().unwrap_or_default().to_owned(), lines })
        };
        self.exports.get_or_init(read).as_ref()
    }

    /// Starts an engine with the script in it, and gives the JSON of its exports.
    fn load(&self) -> Result<String, Fault> {
        if self.source.len() > LONGEST_SOURCE {
            return Err(phrase!("script.fault.too_long", most = LONGEST_SOURCE).into());
        }
        let mut engine = engine::open().map_err(Fault::of_missing_engine)?;
        let request = Value::from(vec!["load", &source::tidy(&self.source)]).to_string();
        let text = engine.call(&request, MOST_TICKS).text;
        let text = text.map_err(|error| Abort::of(&mut *engine, &error).fault)?;
        let result = text.lines().nth(1).unwrap_or_default();
        let exports = result.strip_prefix('=').ok_or_else(|| Fault::read(&result[1..]))?;
        self.engine.replace(Some(engine));
        Ok(exports.to_owned())
    }

    /// What a call comes to. `chance` seeds `Math.random`.
    pub fn transition(&self, call: &Call, chance: u32) -> Rc<Transition> {
        if let Some(known) = self.cache.borrow().0.get(call) {
            return Rc::clone(known);
        }
        if let Some((failed, drawn, known)) = &*self.failure.borrow()
            && (failed, *drawn) == (call, chance)
        {
            return Rc::clone(known);
        }
        let transition = Rc::new(self.work_out(call, chance, false));
        let is_passing = transition.fault.as_ref().is_some_and(Fault::is_passing);
        if !transition.has_drawn && !is_passing {
            let (known, bytes) = &mut *self.cache.borrow_mut();
            if *bytes > CACHE_BYTES {
                (*known, *bytes) = Default::default();
            }
            *bytes += call.bytes() + transition.bytes();
            known.insert(call.clone(), Rc::clone(&transition));
        } else if transition.fault.is_some() && !is_passing {
            self.failure.replace(Some((call.clone(), chance, Rc::clone(&transition))));
        }
        transition
    }

    /// The same, with the line of each effect.
    pub fn traced(&self, call: &Call, chance: u32) -> Transition {
        self.work_out(call, chance, true)
    }

    fn work_out(&self, call: &Call, chance: u32, is_traced: bool) -> Transition {
        let mut transition = Transition::idle(call);
        if self.exports().is_ok_and(|it| it.lines[call.input.place()].is_none()) {
            return transition;
        }
        let request = call.request(chance, is_traced);
        let Answer { text, ticks } = match self.ask(&request) {
            Ok(answer) => answer,
            Err(Abort { fault, has_drawn }) => {
                return Transition { fault: Some(fault), has_drawn, ..transition };
            }
        };
        let mut lines = text.split('\n');
        let mut next = || lines.next().unwrap_or_default();
        let (items, has_drawn) = next().split_once('\t').unwrap_or_default();
        match next().split_at_checked(1).unwrap_or_default() {
            ("=", disk) => {
                transition.disk = call.disk.changed_to(disk);
                transition.state = call.state.changed_to(next());
            }
            (_, fault) => transition.fault = Some(Fault::read(fault)),
        }
        lines.for_each(|line| _ = transition.read_effect(line));
        let bytes = request.len() + text.len();
        let sends = transition.effects.iter().filter(|it| matches!(it, Effect::Broadcast(_)));
        transition.has_drawn = has_drawn == "1";
        transition.work = WORK_OF_A_CALL
            + ticks as usize * WORK_OF_A_TICK
            + bytes / BYTES_FOR_ONE
            + items.parse::<usize>().unwrap_or_default() / ITEMS_FOR_ONE
            + sends.count() * usize::from(call.size) / 4;
        transition
    }

    /// Asks the engine, in such a way that the answer does not depend on what it was asked before.
    fn ask(&self, request: &str) -> Result<Answer, Abort> {
        let is_used = self.engine.borrow().is_some();
        if !is_used {
            self.load().map_err(|fault| Abort { fault, has_drawn: true })?;
        }
        let mut engine = self.engine.take().expect("loading leaves an engine");
        let mut reply = engine.call(request, FREE_TICKS - 1);
        // A short call is interrupted only if the machine slept in the middle of it.
        if reply.ticks >= FREE_TICKS || reply.text.as_ref().is_err_and(|it| is_interruption(it)) {
            // QuickJS's count of steps runs on from call to call. Just after an interruption, it is known.
            engine.call("[\"spin\"]", 0);
            reply = engine.call(request, MOST_TICKS);
        }
        match reply.text {
            Ok(text) => {
                self.engine.replace(Some(engine));
                Ok(Answer { text, ticks: reply.ticks.saturating_sub(FREE_TICKS) })
            }
            // The garbage of earlier calls may be what filled the memory.
            Err(error) if is_used && !is_interruption(&error) => {
                drop(engine);
                self.ask(request)
            }
            Err(error) => Err(Abort::of(&mut *engine, &error)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::call::Input;
    use crate::data::Text;
    use hustings_protocol::NodeId;

    fn call(input: Input) -> Call {
        Call { id: NodeId(1), size: 2, disk: Text::new("{}"), state: Text::new("{}"), input }
    }

    #[test]
    fn large_messages_do_not_pile_up_in_the_cache() {
        const BYTES: usize = 250_000;
        let program = Program::of("export default { onStart() {} }");
        for number in 0..2 * CACHE_BYTES / BYTES {
            let message = Text::new(&format!("[{number}, \"{}\"]", "x".repeat(BYTES)));
            program.transition(&call(Input::Message(NodeId(2), message)), 0);
            assert!(program.cache.borrow().0.len() <= CACHE_BYTES / BYTES + 1);
        }
    }

    #[test]
    fn an_endless_loop_that_chance_chose_is_not_remembered_for_other_chances() {
        let source = "export default { onStart() { if (Math['ran' + 'dom']() < 0.5) for (;;); } }";
        let program = Program::of(source);
        let fails = |chance: &u32| program.transition(&call(Input::Start), *chance).fault.is_some();
        let first = (0..20).find(fails).expect("half of them loop");
        assert!(!(first..20).all(|it| fails(&it)));
    }
}
