//! Where a search starts: after the scenario's own actions, done on a manual network by the real simulator.

use super::bounds::{Bounds, Budget};
use super::cache::{Evaluator, Known};
use super::nodes::{Explorable, Inputs, Numbered};
use super::state::{Ends, State, bit};
use super::steps::{MOST_MESSAGES, Rules};
use hustings_protocol::time::MILLISECOND;
use hustings_protocol::{NodeSet, Transport};
use hustings_sim::Surroundings;
use hustings_sim::action::{Action, TimedAction, Who};
use hustings_sim::engine::{Happening, Recorder, Schedule, Simulation, Stop};
use hustings_sim::input::Problem;
use hustings_sim::scenario::{Algorithm, Scenario};
use hustings_sim::time::Moment;
use hustings_text::phrase;
use std::rc::Rc;

/// The most nodes that can be searched, which is far more than any search can complete.
pub const MOST_NODES: usize = u32::BITS as usize;

/// A scenario on a manual network with only these actions, a millisecond apart.
pub fn by_hand(scenario: &Scenario, actions: impl IntoIterator<Item = Action>) -> Scenario {
    let timed = |(place, action)| TimedAction::new(place * MILLISECOND, action);
    let actions = Vec::from_iter((1..).zip(actions).map(timed));
    let scenario = Scenario {
        title: None,
        until: None,
        progress: None,
        captions: Vec::new(),
        exercise: None,
        manual: true,
        actions,
        ..scenario.clone()
    };
    let last = scenario.actions.len() as u64 * MILLISECOND;
    Scenario { until: (last > scenario.end()).then_some(last), ..scenario }
}

/// Runs a scenario that [`by_hand`] has made.
pub fn play(scenario: &Scenario, recorder: Option<&mut Recorder>) -> Box<dyn Simulation> {
    let mut simulation = scenario.start();
    simulation.run(Stop::at(scenario.end()), recorder);
    simulation
}

/// A scenario's actions in their order, without those that cannot apply on a manual network.
pub fn own_actions(scenario: &Scenario) -> Vec<Action> {
    let schedule = Schedule::new(&scenario.actions, scenario.seed, &scenario.names);
    let in_time = schedule.steps.iter().filter(|step| step.at <= scenario.end());
    let mut actions = Vec::from_iter(in_time.map(|step| (*step.action).clone()));
    let mut recorder = Recorder::Details(Vec::new());
    play(&by_hand(scenario, actions.clone()), Some(&mut recorder));
    let events = recorder.drain().into_iter();
    let mut events = events.filter(|event| matches!(event.happening, Happening::Action));
    actions.retain(|_| {
        events.next().is_none_or(|it| it.notes.iter().all(|note| note.key() != Action::SKIPPED))
    });
    actions
}

/// What the search's writes write: 1, 2, 3…, but for the values that the run already has.
pub fn fresh_values(base: &Scenario) -> impl Iterator<Item = String> + use<> {
    let stated = base.to_json();
    let stated = format!("{}{}", stated["initial"], stated["actions"]);
    let numbers = (1u32..).map(|number| number.to_string());
    numbers.filter(move |value| !stated.contains(&format!("\"{value}\"")))
}

/// A search's rules, and its first state with the messages listed by link and age.
pub struct Start {
    pub rules: Rules,
    pub evaluator: Evaluator,
    pub state: State,
    /// What the run is held to.
    pub algorithm: Algorithm,
    /// The bounds, with no requests if the algorithm takes none.
    pub bounds: Bounds,
}

impl Start {
    /// The start of a search from where a run of `base` stands.
    pub fn new(
        base: &Scenario,
        run: &dyn Simulation,
        explorable: Explorable,
        mut bounds: Bounds,
    ) -> Result<Start, Problem> {
        let mut schedule = Schedule::clone(&run.run_state().schedule);
        let first_write = schedule.steps.len() as u16;
        for value in fresh_values(base).take(bounds.writes as usize) {
            schedule
                .push(Moment { time: 0, after_events: None }, Action::Write(Who::Leader, value));
        }
        let (first_requests, schedule) =
            ([first_write, schedule.steps.len() as u16], Rc::new(schedule));
        let inputs =
            Inputs { nodes: base.nodes(), seed: base.seed, schedule: Rc::clone(&schedule) };
        let mut evaluator = Evaluator::new(explorable.0(inputs), schedule);
        let numbered =
            evaluator.nodes.read(run).ok_or_else(|| phrase!("explore.problem.other_nodes"))?;
        let Surroundings { algorithm, up, paused, cut, .. } = &numbered.surroundings;
        if !paused.is_empty() {
            return Err(phrase!("explore.problem.paused", nodes = *paused).into());
        } else if numbered.messages.len() > MOST_MESSAGES {
            return Err(phrase!("explore.cut.flooded", most = MOST_MESSAGES).into());
        }
        if !algorithm.serves_clients {
            (bounds.writes, bounds.reads) = (0, 0);
        }
        let mut rules = Rules {
            known: Known::new(),
            budget: Budget::new(bounds),
            transport: algorithm.transport,
            lists_by_age: algorithm.transport != Transport::Datagrams,
            up: *up,
            cut: cut.clone(),
            first_requests,
            prunes: false,
        };
        let algorithm = algorithm.clone();
        let state = state_of(numbered, &mut rules, &mut evaluator);
        Ok(Start { rules, evaluator, state, algorithm, bounds })
    }
}

pub fn state_of(numbered: Numbered, rules: &mut Rules, evaluator: &mut Evaluator) -> State {
    let Numbered { nodes, messages, surroundings: around } = numbered;
    messages.iter().for_each(|&sent| rules.known.note_route(sent));
    let locals = NodeSet::first(nodes.len()).iter().zip(nodes);
    let bits = |peers: &NodeSet| peers.iter().map(bit).sum();
    let ends = around.open.iter().zip(&around.believed);
    let ends = ends.filter(|_| rules.transport == Transport::Connections);
    State {
        history: evaluator.history(around.checks, around.unanswered),
        spent: 0,
        ends: ends.map(|(open, it)| Ends { open: bits(open), believed: bits(it) }).collect(),
        locals: locals.map(|(id, (node, timers))| rules.known.local(id, node, timers)).collect(),
        messages: messages.iter().map(|sent| sent.message).collect(),
    }
}
