//! Scripts as an entry of the registry.

use crate::call::Input;
use crate::fault::Fault;
use crate::habits::Habits;
use crate::node::Node;
use crate::program::Program;
use crate::source::{self, NAME};
use hustings_protocol::time::Micros;
use hustings_protocol::{AlgorithmSpec, NodeId, Property, Setting, Settings, Setup};
use hustings_sim::engine::Simulation;
use hustings_sim::input::{Field, Problem};
use hustings_sim::scenario::{Algorithm, Model, Scenario, Section, Shape};
use hustings_text::{cut, phrase};
use serde_json::Value;
use std::rc::Rc;

const STARTER: &str = include_str!(env!("STARTER"));
const BLANK: &str = "export default {
  onStart(node) {},
  onMessage(node, from, message) {},
  onTimer(node, name) {},
};
";
const LONGEST_NAME: usize = 40;
/// An option that only the run's own copy of the scenario has.
const SETTLING: &str = "settling_ms";
/// A message may go round a ring this often before two leaders are down to one.
const LAPS: Micros = 3;

/// Scripts, for a registry.
pub fn algorithm() -> Algorithm {
    Algorithm::of_model(spec(), ScriptModel)
}

/// What is wrong with a script before any handler has run, if anything: its syntax, exports or top level.
pub fn check(source: &str) -> Option<Fault> {
    Program::of(source).exports().err().cloned()
}

fn nodes_of(source: &str, size: usize) -> impl Fn(NodeId) -> Node + use<> {
    let program = Program::of(source);
    move |id| Node::new(Rc::clone(&program), id, size)
}

pub fn program_of(scenario: &Scenario) -> Option<Rc<Program>> {
    scenario.section.as_str().filter(|_| scenario.algorithm.name == NAME).map(Program::of)
}

fn spec() -> AlgorithmSpec {
    let properties =
        vec![Property::ELECTION_SAFETY, Property::STATE_MACHINE_SAFETY, Property::LOST_WRITE];
    AlgorithmSpec { properties, explains_itself: true, ..AlgorithmSpec::named(NAME) }
}

/// Starts a cluster of a scenario's script that is held to a spec.
fn start_as(scenario: &Scenario, spec: AlgorithmSpec, options: Settings) -> Box<dyn Simulation> {
    let source = scenario.section.as_str().unwrap_or_default().to_owned();
    let algorithm = Algorithm::new(spec, move |setup| nodes_of(&source, setup.size));
    Scenario { algorithm, options, ..scenario.clone() }.start()
}

/// They depend only on the script and the size, so no action can change what came before it.
fn habits(program: &Program, scenario: &Scenario) -> Habits {
    let Scenario { size, ref algorithm, ref section, .. } = *scenario;
    let known = program.habits.borrow().iter().find(|it| it.0 == size).map(|it| it.1);
    known.unwrap_or_else(|| {
        let plain = Scenario { size, section: section.clone(), ..Scenario::new(algorithm) };
        let habits = Habits::of(&mut *start_as(&plain, spec(), Settings::default()), size);
        program.habits.borrow_mut().push((size, habits));
        habits
    })
}

fn settling_time(setup: &Setup, latency: Micros) -> Micros {
    let waits = setup.options.get(SETTLING).map_or(0, Setting::time);
    waits + LAPS * setup.size as Micros * (latency + setup.disk.hi)
}

struct ScriptModel;

impl Model for ScriptModel {
    fn start(&self, scenario: &Scenario) -> Box<dyn Simulation> {
        let source = scenario.section.as_str().unwrap_or_default();
        let (program, mut spec) = (Program::of(source), spec());
        let habits = habits(&program, scenario);
        // A script that elects nobody by itself can only be judged by its words.
        let mentions = |word| source.split(|it: char| !it.is_alphabetic()).any(|it| it == word);
        if !habits.has_terms.unwrap_or_else(|| mentions("term")) {
            spec.properties[0] = Property::SPLIT_BRAIN;
            spec.settling_time = Some(settling_time);
        }
        spec.serves_clients = program.exports().is_ok_and(|it| it.lines[Input::WRITE].is_some());
        if !spec.serves_clients {
            let may_commit = habits.commits || source.contains("commit(");
            spec.properties.truncate(1 + usize::from(may_commit));
        }
        let waits = Setting::duration(habits.settling_time(scenario.size));
        start_as(scenario, spec, Settings(vec![(SETTLING, waits)]))
    }

    fn shape(&self) -> &'static Shape {
        &Shape { section: Some(NAME), ..Shape::CLUSTER }
    }

    fn default_section(&self) -> Value {
        STARTER.into()
    }

    fn blank_section(&self) -> Option<Value> {
        Some(BLANK.into())
    }

    /// Any text is taken, so that a mistake in it loses nothing. Its run then fails at the first event.
    fn read_section(&self, field: &Field, _: usize) -> Result<Value, Problem> {
        match field.value {
            Value::String(_) => Ok(field.value.clone()),
            _ => Err(field.expected(phrase!("expected.text"))),
        }
    }

    fn describe_section(&self, scenario: &Scenario) -> Section {
        Section { full: scenario.section.clone(), ..Section::default() }
    }

    fn recognise(&self, text: &str) -> Option<Value> {
        source::is_script(text).then(|| source::scenario_json(text))
    }

    fn label(&self, scenario: &Scenario) -> Option<String> {
        let name = cut(program_of(scenario)?.exports().ok()?.name.trim(), LONGEST_NAME);
        (!name.is_empty()).then_some(name)
    }

    fn longest_timer(&self, scenario: &Scenario) -> Option<Micros> {
        Some(habits(&*program_of(scenario)?, scenario).longest)
    }
}
