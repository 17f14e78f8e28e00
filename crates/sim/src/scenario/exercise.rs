//! What makes a scenario an exercise: a task, a goal, and the actions that may be added. None of it affects the run.

use super::{Action, Algorithm, Field, Scenario, TimedAction, Words, json};
use crate::engine::Schedule;
use crate::input::Problem;
use crate::limits;
use crate::time::{self, Micros, Moment};
use crate::view::ExerciseView;
use hustings_text::{Duration, Narrator, Phrase, phrase};
use serde_json::Value;

/// A task that is solved by adding actions to a scenario, or by writing its script.
#[derive(Clone, Debug, PartialEq)]
pub struct Exercise {
    /// What to do.
    pub task: Words,
    /// Help that is shown on request.
    pub hint: Option<Words>,
    /// What the report must hold when the run ends, written as a caption's `expect`.
    pub goal: Value,
    /// The names of the actions that may be added, if it lists them.
    pub allow: Option<Vec<&'static str>>,
    /// How many may be added.
    pub most_actions: Option<u32>,
    /// None may be added before this time.
    pub from: Micros,
    /// How many trials of the hunt a script must survive, if it says.
    pub trials: Option<u32>,
    /// How many of the scenario's actions are the exercise's own. The rest, listed after them, are an answer.
    pub given: usize,
}

impl Exercise {
    /// The most trials that it may ask for.
    pub const MOST_TRIALS: u32 = 10_000;

    /// Reads the exercise of a scenario with so many actions.
    pub(super) fn read(
        field: &Field,
        algorithm: &Algorithm,
        actions: usize,
    ) -> Result<Exercise, Problem> {
        field.only(&[
            "task",
            "hint",
            "goal",
            "allow",
            "most_actions",
            "from_ms",
            "trials",
            "given",
        ])?;
        let goal = field.require("goal")?;
        if goal.entries()?.is_empty() || goal.get("said").is_some() {
            return Err(goal.problem(phrase!("problem.exercise_no_goal")));
        }
        let names = algorithm.actions();
        let read_names = |list: &Field| {
            list.items(limits::ACTIONS)?.iter().map(|item| item.choice(&names)).collect()
        };
        let count = |key, most| field.optional(key, |count| count.count(0, most));
        Ok(Exercise {
            task: Words::read(&field.require("task")?)?,
            hint: field.optional("hint", Words::read)?,
            goal: goal.value.clone(),
            allow: field.optional("allow", read_names)?,
            most_actions: count("most_actions", limits::ACTIONS as u32)?,
            from: field.optional("from_ms", Field::time)?.unwrap_or(0),
            trials: count("trials", Exercise::MOST_TRIALS)?,
            given: count("given", u32::MAX)?.map_or(actions, |given| actions.min(given as usize)),
        })
    }
}

impl Scenario {
    pub(super) fn exercise_json(&self) -> Value {
        let Some(exercise) = &self.exercise else { return Value::Null };
        json::object([
            ("task", exercise.task.to_json()),
            ("hint", exercise.hint.as_ref().map(Words::to_json).into()),
            ("goal", exercise.goal.clone()),
            ("allow", exercise.allow.clone().into()),
            ("most_actions", exercise.most_actions.into()),
            ("from_ms", (exercise.from > 0).then(|| time::to_json(exercise.from)).into()),
            ("trials", exercise.trials.into()),
            ("given", (exercise.given < self.actions.len()).then_some(exercise.given).into()),
        ])
    }

    pub(super) fn exercise_view(&self, narrator: Narrator) -> Option<ExerciseView> {
        let exercise = self.exercise.as_ref()?;
        Some(ExerciseView {
            task: exercise.task.say(narrator),
            hint: exercise.hint.as_ref().map(|hint| hint.say(narrator)),
            allow: self.allowed_actions().into_iter().map(str::to_owned).collect(),
            most_actions: exercise.most_actions,
            used: self.actions.len().saturating_sub(exercise.given) as u32,
            from_ms: time::to_ms(exercise.from),
            asks_for_script: self.asks_for_script(),
        })
    }

    /// Whether it is an exercise whose answer is a script: one that runs a script and allows no action.
    pub fn asks_for_script(&self) -> bool {
        let lists_none = |it: &Exercise| it.allow.as_ref().is_none_or(Vec::is_empty);
        self.exercise.as_ref().is_some_and(lists_none)
            && self.algorithm.model().blank_section().is_some()
    }

    /// The names of the actions that may be added to it.
    pub fn allowed_actions(&self) -> Vec<&'static str> {
        match self.exercise.as_ref().and_then(|exercise| exercise.allow.clone()) {
            Some(listed) => listed,
            None if self.asks_for_script() => Vec::new(),
            None => self.algorithm.actions(),
        }
    }

    /// Whether this kind of action may be added to it. Only an exercise refuses any.
    pub fn allows(&self, action: &Action) -> bool {
        self.exercise.is_none() || self.allowed_actions().contains(&action.name().as_str())
    }

    /// Whether an action, as a `do` writes it, could be added to it as it stands.
    pub(crate) fn allows_written(&self, action: &Value) -> bool {
        let set = self.algorithm.model().shape().actions;
        self.exercise.is_none()
            || Action::read(&Field::new(action, "do"), set, self.size, &self.regions)
                .is_ok_and(|action| self.allows(&action))
    }

    /// The time past which its run cannot be made longer.
    pub(crate) fn deadline(&self) -> Micros {
        if self.exercise.is_some() { self.end() } else { limits::TIME }
    }

    /// Adds to an exercise's answer, at a moment by which `applied` actions have happened. The answer's later
    /// actions are dropped, and the exercise's own stay. Gives the moment at which the action will apply.
    pub(crate) fn add_to_answer(
        &mut self,
        applied: usize,
        at: Moment,
        action: Action,
    ) -> Result<Moment, Phrase> {
        let Exercise { given, from, most_actions, .. } =
            *self.exercise.as_ref().expect("only an exercise has an answer");
        // A line across the stage gives either of these, by whether any link is cut.
        let action = match (self.allows(&action), action) {
            (false, Action::Split(groups)) => Action::Partition(groups),
            (false, Action::Partition(groups)) => Action::Split(groups),
            (_, action) => action,
        };
        if !self.allows(&action) {
            return Err(phrase!("problem.exercise_not_allowed"));
        }
        if !(from..=self.end()).contains(&at.time) {
            let [from, until] = [from, self.end()].map(Duration);
            return Err(phrase!("problem.exercise_not_now", from, until));
        }

        let times: Vec<Micros> = Schedule::draw_times(&self.actions, self.seed).collect();
        let mut left_this_instant = applied - times.iter().filter(|&&time| time < at.time).count();
        let (mut actions, mut must_wait) = (Vec::new(), false);
        for (listed, (timed, &time)) in self.actions.iter().zip(&times).enumerate() {
            let is_past = time < at.time || time == at.time && left_this_instant > 0;
            left_this_instant -= usize::from(is_past && time == at.time);
            if listed < given {
                must_wait |= !is_past && time == at.time;
                actions.push(timed.clone());
            } else if is_past {
                // A dropped range would hand its draw to this one.
                actions.push(TimedAction { at: time.into(), ..timed.clone() });
            }
        }
        let most =
            most_actions.map_or(usize::MAX, |most| most as usize).min(limits::ACTIONS - given);
        if actions.len() - given >= most {
            return Err(phrase!("problem.exercise_spent", most));
        }
        // Within an instant, the exercise's own actions come first.
        let after_events = at.after_events.filter(|_| !must_wait);
        actions.push(TimedAction { at: at.time.into(), after_events, action });
        self.actions = actions;
        Ok(Moment { after_events, ..at })
    }
}

impl Action {
    /// What a scenario calls its kind, such as `crash`.
    pub fn name(&self) -> String {
        let written = self.to_json();
        let key = written.as_object().and_then(|object| object.keys().next());
        key.map(String::as_str).or(written.as_str()).unwrap_or_default().to_owned()
    }
}
