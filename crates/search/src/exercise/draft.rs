//! Makes an exercise of a run, from a lecturer's choices.

use super::facts::{Fact, facts, goal_of};
use super::wording::{Wording, action_label};
use super::{Mark, Marker};
use hustings_sim::action::TimedAction;
use hustings_sim::engine::Stop;
use hustings_sim::input::{Problem, json};
use hustings_sim::limits;
use hustings_sim::scenario::Scenario;
use hustings_sim::time::{self, MILLISECOND, Micros};
use hustings_text::{Narrator, phrase};
use serde::{Deserialize, Serialize};
use serde_json::json;

/// By hand, each step takes a millisecond, so this leaves room for a thousand more.
const ROOM_BY_HAND: Micros = 1000 * MILLISECOND;

/// What a lecturer has written and ticked.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Choices {
    /// What to do.
    pub task: String,
    /// The hint, or nothing.
    pub hint: String,
    /// The time whose state gives the facts. Later actions are left out.
    pub at_ms: f64,
    /// The places in [`Draft::actions`] of those that stay, as the set-up. The rest are the lecturer's solution.
    pub set_up: Vec<usize>,
    /// The [IDs](Fact::id) of the facts that make the goal.
    pub facts: Vec<String>,
    /// The kinds of action to allow. By default, they are those of the solution.
    pub allow: Option<Vec<String>>,
    /// The budget.
    pub most_actions: Option<u32>,
}

/// What there is to choose from, and the exercise as it stands.
pub struct Draft {
    /// The time of each of the run's actions, and the action in words.
    pub actions: Vec<(f64, String)>,
    /// What holds at the chosen time.
    pub facts: Vec<Fact>,
    /// Every kind of action.
    pub kinds: Vec<ActionKind>,
    /// The exercise, once it has a goal.
    pub made: Option<Made>,
}

/// A kind of action that an exercise may allow.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ActionKind {
    /// As a scenario writes it.
    pub name: &'static str,
    /// In words.
    pub label: String,
    /// Whether the choices allow it.
    pub allowed: bool,
}

/// An exercise, and the two marks that show whether it is a sound one.
pub struct Made {
    /// It holds nothing of the solution.
    pub exercise: Scenario,
    /// The mark of the lecturer's own solution.
    pub solution: Mark,
    /// The mark for handing the exercise in as it is.
    pub nothing: Mark,
}

impl Draft {
    /// Refuses a run that meets a limit before the chosen time.
    pub fn new(run: &Scenario, choices: &Choices, narrator: Narrator) -> Result<Draft, Problem> {
        let at = time::from_ms(choices.at_ms).min(limits::TIME);
        let mut simulation = run.start();
        simulation.run(Stop::at(at), None);
        let state = simulation.run_state();
        if let Some(limit) = state.limit {
            return Err(limit.phrase().into());
        }
        let narrator = narrator.about(&state.schedule);
        let report = simulation.report(Narrator::english());
        let facts = facts(Wording { narrator, report: &report });

        // Ranges become the times that were drawn, since leaving one out would change the others' draws.
        let steps = state.schedule.steps.iter().take_while(|step| step.at <= at);
        let taken = steps.map(|it| TimedAction {
            at: it.at.into(),
            after_events: it.after_events,
            action: (*it.action).clone(),
        });
        let taken: Vec<TimedAction> = taken.collect();
        let told = |it: &TimedAction| {
            (time::to_ms(it.at.lo), narrator.say(&it.action.describe(|_| None).0))
        };
        let those = |in_set_up: bool| -> Vec<TimedAction> {
            let chosen = taken
                .iter()
                .enumerate()
                .filter(|(place, _)| choices.set_up.contains(place) == in_set_up);
            chosen.map(|(_, timed)| timed.clone()).collect()
        };
        let (set_up, solution) = (those(true), those(false));

        let used = || solution.iter().map(|timed| timed.action.name()).collect();
        let allowed: Vec<String> = choices.allow.clone().unwrap_or_else(used);
        let kind = |name| ActionKind {
            name,
            label: action_label(name, narrator),
            allowed: allowed.iter().any(|it| it == name),
        };
        let kinds: Vec<ActionKind> = run.algorithm.actions().into_iter().map(kind).collect();

        let goal = goal_of(facts.iter().filter(|fact| choices.facts.contains(&fact.id)));
        let mut draft =
            Draft { actions: taken.iter().map(told).collect(), facts, kinds, made: None };
        if goal == json!({}) {
            return Ok(draft);
        }
        // Where the whole set-up comes before the solution, students start where it ends.
        let last_given = set_up.last().map_or(0, |timed| timed.at.lo);
        let from =
            if solution.iter().all(|timed| timed.at.lo >= last_given) { last_given } else { 0 };
        let until = if run.manual {
            (last_given + ROOM_BY_HAND).max(run.end()).min(limits::TIME)
        } else {
            at
        };
        // A title or a caption may well give the solution away.
        let bare = Scenario {
            title: None,
            captions: Vec::new(),
            exercise: None,
            until: Some(until),
            ..run.clone()
        };
        let answer = Scenario { actions: [&set_up[..], &solution].concat(), ..bare.clone() };
        let mut written = Scenario { actions: set_up, ..bare }.to_json();
        let (task, hint) = (choices.task.trim(), choices.hint.trim());
        written["exercise"] = json::object([
            ("task", task.into()),
            ("hint", (!hint.is_empty()).then_some(hint).into()),
            ("goal", goal),
            ("allow", draft.kinds.iter().filter(|it| it.allowed).map(|it| it.name).collect()),
            ("most_actions", choices.most_actions.into()),
            ("from_ms", time::to_json(from)),
        ]);
        let mut exercise = run.algorithm.registry().read(&written)?;
        if exercise.asks_for_script() {
            if !solution.is_empty() {
                return Err(phrase!("marking.script_with_actions").into());
            }
            exercise = exercise
                .patched(&json!({ "script": exercise.algorithm.model().blank_section() }))?;
        }
        let marker = Marker::new(&exercise)?;
        let [solution, nothing] =
            [&answer, &exercise].map(|it| marker.mark(&it.to_json().to_string(), narrator));
        draft.made = Some(Made { exercise, solution, nothing });
        Ok(draft)
    }
}
