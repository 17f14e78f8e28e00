//! Marks an answer, by replaying what it adds on the exercise's own set-up.

use super::wording::{Wording, action_label};
use super::{goal, handed_in, why};
use crate::hunt::{Effort, Ending, Hunt, first_fault};
use hustings_sim::action::TimedAction;
use hustings_sim::engine::{Limit, Simulation, Stop};
use hustings_sim::input::{Problem, json};
use hustings_sim::limits;
use hustings_sim::scenario::{Exercise, Scenario};
use hustings_text::{Arg, Duration, Narrator, Phrase, cut, phrase};
use serde_json::Value;
use std::collections::BTreeMap;

/// How many trials a script must survive, unless the exercise says.
const USUAL_TRIALS: u32 = 200;
/// A sound script takes a fraction of this for the usual trials.
const PATIENCE_SECONDS: u32 = 30;
const LONGEST_WHY: usize = 500;

/// The verdict on one answer.
#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    /// Whether it solves the exercise.
    pub solved: bool,
    /// How many actions it adds.
    pub actions: usize,
    /// Why, in a sentence or two.
    pub why: String,
    /// The run that shows it, unless the answer could not be read.
    pub replay: Option<Scenario>,
}

impl Mark {
    /// The mark of an answer that could not be read or run.
    pub fn refused(problem: &Problem, narrator: Narrator) -> Mark {
        let why = cut(&problem.message(narrator), LONGEST_WHY);
        Mark { solved: false, actions: 0, why, replay: None }
    }
}

/// An exercise as its author set it.
pub struct Marker {
    /// It has only the exercise's own actions.
    set_up: Scenario,
    exercise: Exercise,
}

/// Why an answer solves the exercise, or why not.
type Verdict = Result<Phrase, Phrase>;

impl Marker {
    /// Refuses a scenario that is no exercise, or whose goal names what no report has.
    pub fn new(scenario: &Scenario) -> Result<Marker, Problem> {
        let exercise = scenario.exercise.clone().ok_or(phrase!("marking.no_exercise"))?;
        let mut set_up = scenario.clone();
        set_up.actions.truncate(exercise.given);
        goal::check(&exercise.goal, &set_up)?;
        Ok(Marker { set_up, exercise })
    }

    /// The exercise, with nothing added.
    pub fn set_up(&self) -> &Scenario {
        &self.set_up
    }

    /// How long a caller that marks in another process should wait for one answer.
    pub fn most_seconds(&self) -> u32 {
        PATIENCE_SECONDS * self.exercise.trials.unwrap_or(0).div_ceil(USUAL_TRIALS).max(1)
    }

    /// Marks a link, a scenario's JSON or a script. Whatever is wrong with it only makes it unsolved.
    pub fn mark(&self, answer: &str, narrator: Narrator) -> Mark {
        let narrator = narrator.about(&self.set_up.names);
        self.try_to_mark(answer, narrator)
            .unwrap_or_else(|problem| Mark::refused(&problem, narrator))
    }

    /// Whether a text holds an attempt at this very exercise, sound or not.
    pub(super) fn is_attempted_in(&self, text: &str) -> bool {
        let is_attempt = |it: &Value| self.has_task_of(it) && self.is_changed_by(it);
        self.scenarios_in(text).is_ok_and(|all| all.iter().any(is_attempt))
    }

    fn scenarios_in(&self, text: &str) -> Result<Vec<Value>, Problem> {
        let may_be_script = self.set_up.asks_for_script() && text.len() <= limits::INPUT_BYTES;
        let script = may_be_script.then(|| self.set_up.algorithm.model().recognise(text)).flatten();
        script.map_or_else(|| handed_in::scenarios_in(text), |script| Ok(vec![script]))
    }

    fn has_task_of(&self, answer: &Value) -> bool {
        answer["exercise"]["task"] == self.exercise.task.to_json()
    }

    fn is_changed_by(&self, answer: &Value) -> bool {
        self.answered(answer).map_or(true, |run| run != self.set_up)
    }

    fn try_to_mark(&self, text: &str, narrator: Narrator) -> Result<Mark, Problem> {
        // A message may quote the exercise's own link before the answer's.
        let all = self.scenarios_in(text)?;
        let changes = all.iter().filter(|it| all.len() == 1 || self.is_changed_by(it));
        let answer = changes.min_by_key(|it| !self.has_task_of(it)).unwrap_or(&all[0]);
        let mut replay = self.answered(answer)?;
        let actions = replay.actions.len() - self.exercise.given;
        let verdict = match self.set_up.asks_for_script() {
            true => self.judge_script(&mut replay, narrator)?,
            false => self.judge_actions(&replay, narrator),
        };
        let is_of_another = answer.get("exercise").is_some() && !self.has_task_of(answer);
        let why = match &verdict {
            Err(why) if is_of_another => phrase!("marking.another_exercise", why = why.clone()),
            Ok(why) | Err(why) => why.clone(),
        };
        let why = cut(&Wording { narrator, report: &Value::Null }.say(&why), LONGEST_WHY);
        Ok(Mark { solved: verdict.is_ok(), actions, why, replay: Some(replay) })
    }

    /// The set-up with an answer's script, or else with the actions that it adds.
    fn answered(&self, answer: &Value) -> Result<Scenario, Problem> {
        if self.set_up.asks_for_script() {
            let script = answer["script"].as_str().ok_or(phrase!("marking.no_script"))?;
            return self.set_up.patched(&json::object([("script", script.into())]));
        }
        if answer.get("algorithm").or(answer.get("actions")).is_none() {
            return Err(phrase!("marking.no_link").into());
        }
        // They are read against the exercise's own nodes and regions, and not the answer's.
        let listed = answer.get("actions").filter(|it| !it.is_null()).cloned();
        let patch = json::object([("actions", listed.unwrap_or(Value::Array(Vec::new())))]);
        let listed = self.set_up.patched(&patch)?.actions;

        // Each of the exercise's own actions excuses one copy, so one that was moved or repeated is an added one.
        let identity = |it: &TimedAction| {
            (it.at.lo, it.at.hi, it.after_events, it.action.to_json().to_string())
        };
        let mut own = BTreeMap::<_, usize>::new();
        self.set_up.actions.iter().for_each(|it| *own.entry(identity(it)).or_default() += 1);
        let added = listed.into_iter().filter(|it| match own.get_mut(&identity(it)) {
            Some(copies @ 1..) => {
                *copies -= 1;
                false
            }
            _ => true,
        });
        // Listed last, they change neither the order of the exercise's own nor the times drawn for those.
        let mut run = self.set_up.clone();
        run.actions.extend(added);
        match run.actions.len() > limits::ACTIONS {
            true => Err(phrase!("problem.too_many_actions", most = limits::ACTIONS).into()),
            false => Ok(run),
        }
    }

    fn judge_actions(&self, run: &Scenario, narrator: Narrator) -> Verdict {
        let Exercise { given, from, most_actions, .. } = self.exercise;
        let (added, end) = (&run.actions[given..], run.end());
        let label = |name: &str| Arg::from(action_label(name, narrator));
        if let Some(timed) = added.iter().find(|timed| !run.allows(&timed.action)) {
            let allowed: Vec<Arg> = run.allowed_actions().into_iter().map(label).collect();
            return Err(phrase!(
                "marking.not_allowed",
                action = label(&timed.action.name()),
                allowed
            ));
        }
        if let Some(most) = most_actions.filter(|&most| added.len() > most as usize) {
            return Err(phrase!("marking.over_budget", count = added.len(), most));
        }
        if let Some(timed) = added.iter().find(|timed| timed.at.lo < from) {
            return Err(phrase!(
                "marking.too_early",
                at = Duration(timed.at.lo),
                from = Duration(from)
            ));
        }
        match self.reach_goal(run, narrator) {
            Err(why) if added.iter().any(|timed| timed.at.lo > end) => {
                Err(phrase!("marking.too_late", why, end = Duration(end)))
            }
            reached => reached.map(|_| phrase!("marking.reached")),
        }
    }

    /// Runs to the end, and gives the simulation if the goal holds there.
    fn reach_goal(
        &self,
        run: &Scenario,
        narrator: Narrator,
    ) -> Result<Box<dyn Simulation>, Phrase> {
        let mut simulation = run.start();
        simulation.run(Stop::at(run.end()), None);
        if let Some(limit) = simulation.run_state().limit {
            return Err(limit.phrase());
        }
        // Some of a report is in words, and a mark must not depend on who reads it.
        let report = simulation.report(Narrator::english());
        why::why_not(&self.exercise.goal, Wording { narrator, report: &report })
            .map_or(Ok(simulation), Err)
    }

    /// If a trial of the hunt fails the script, that trial takes the place of `run`.
    fn judge_script(&self, run: &mut Scenario, narrator: Narrator) -> Result<Verdict, Problem> {
        let breach = |simulation: &dyn Simulation| {
            let state = simulation.run_state();
            first_fault(state).map(|it| narrator.about(&state.schedule).say(&it.explanation))
        };
        let simulation = match self.reach_goal(run, narrator) {
            Ok(simulation) => simulation,
            Err(why) => return Ok(Err(why)),
        };
        if let Some(explanation) = breach(&*simulation) {
            return Ok(Err(phrase!("marking.script_breaks", explanation)));
        }
        // Silence breaks no promise, and so would pass any hunt.
        if run.size > 1 && simulation.measures().delivered == 0 {
            return Ok(Err(phrase!("marking.script_is_silent")));
        }
        let trials = self.exercise.trials.unwrap_or(USUAL_TRIALS);
        let (mut hunt, mut limited) = (Hunt::new(run, run.seed)?, 0);
        for trial in 0..trials {
            let ending = hunt.run(trial);
            limited += u32::from(ending == Ending::Limited);
            let explanation = match hunt.latest().run_state().limit {
                Some(Limit::Failure(error)) => Some(narrator.say(error)),
                _ => breach(hunt.latest()).filter(|_| ending == Ending::Violated),
            };
            if let Some(explanation) = explanation {
                *run = hunt.latest_scenario(trial);
                return Ok(Err(phrase!("marking.script_fails", trial = trial + 1, explanation)));
            }
        }
        Ok(match (Effort { trials, limited }).is_inconclusive() {
            true => Err(phrase!("hunt.inconclusive", limited, trials)),
            false => Ok(phrase!("marking.script_survives", trials)),
        })
    }
}
