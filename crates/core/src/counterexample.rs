//! The hunt in one call, and runs told as stories.

use hustings_present::frames;
use hustings_search::hunt::{Effort, Ending, Finding, Hunt};
use hustings_sim::input::{Problem, json};
use hustings_sim::playback::Playback;
use hustings_sim::scenario::Scenario;
use hustings_sim::{engine::Weight, view::EventView};
use hustings_text::{Narrator, phrase};
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// A shrunk run that breaks a promise. It prints as its story in English, and then its scenario.
#[derive(Clone, Debug, PartialEq)]
pub struct Counterexample(pub Finding);

/// Hunts a scenario for up to so many trials, drawn from its seed, and shrinks the first that breaks a promise.
///
/// ```
/// use hustings_core::{Scenario, find_counterexample};
///
/// let scenario = Scenario::parse(r#"{ "algorithm": "raft", "nodes": 3 }"#)?;
/// if let Some(counterexample) = find_counterexample(&scenario, 100)? {
///     panic!("{counterexample}");
/// }
/// # Ok::<(), hustings_core::Problem>(())
/// ```
///
/// It fails if the scenario cannot be hunted, or if most trials stop on a limit and so show nothing.
/// If a node panics, so does this, with a scenario that replays the trial.
pub fn find_counterexample(
    scenario: &Scenario,
    trials: u32,
) -> Result<Option<Counterexample>, Problem> {
    let mut hunt = Hunt::new(scenario, scenario.seed)?;
    let mut limited = 0;
    for trial in 0..trials {
        let ending = catch_unwind(AssertUnwindSafe(|| hunt.run(trial))).unwrap_or_else(|_| {
            let replay = json::layout(&hunt.latest_scenario(trial).to_json());
            panic!("a trial panicked, as it will again in this scenario:\n{replay}")
        });
        match ending {
            Ending::Violated => return Ok(Some(Counterexample(hunt.finding(trial)))),
            Ending::Limited => limited += 1,
            Ending::Clean => {}
        }
    }
    if (Effort { trials, limited }).is_inconclusive() {
        return Err(phrase!("hunt.inconclusive", limited, trials).into());
    }
    Ok(None)
}

/// Runs a scenario to its end, and gives a line for each decision, action and broken promise.
pub fn story(scenario: &Scenario, narrator: Narrator) -> Vec<String> {
    let mut playback = Playback::new(scenario.clone());
    playback.seek(scenario.end());
    let end = playback.events();
    let steps =
        frames::events_around(&mut playback, end, usize::MAX, 0, Weight::Decision, narrator);
    steps.iter().map(|step| line(step, scenario, narrator)).collect()
}

/// A step that breaks a rule has a `!` in the margin, and ends with the rule's name.
fn line(step: &EventView, scenario: &Scenario, narrator: Narrator) -> String {
    let text = step.breaks.iter().fold(step.text.clone(), |text, rule| {
        let rule = scenario.algorithm.text(narrator, &["rule", rule]);
        narrator.say(&phrase!("hunt.breaks", text, rule))
    });
    let mark = if step.breaks.is_empty() { ' ' } else { '!' };
    format!("{mark}{:>10.3} ms  {text}", step.at_ms)
}

impl Counterexample {
    /// The steps that lead to the broken promise, from the first to the last.
    pub fn steps(&self, narrator: Narrator) -> Vec<EventView> {
        let Finding { scenario, violation, .. } = &self.0;
        let mut playback = Playback::new(scenario.clone());
        playback.seek(violation.at);
        frames::story(&mut playback, violation.event, narrator)
    }

    /// The broken promise, an empty line, and then a line for each of the [steps](Self::steps). Those that
    /// a rule which is off would have decided otherwise are marked.
    pub fn story(&self, narrator: Narrator) -> Vec<String> {
        let Finding { scenario, violation, .. } = &self.0;
        let property = violation.property.0;
        let label = narrator.text_at(&["property", property]);
        let why =
            narrator.about(&scenario.start().run_state().schedule).say(&violation.explanation);
        let steps = self.steps(narrator);
        let heading = [format!("✗ {label} ({property}): {why}"), String::new()];
        heading.into_iter().chain(steps.iter().map(|step| line(step, scenario, narrator))).collect()
    }
}

impl fmt::Display for Counterexample {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let story = self.story(Narrator::english()).join("\n");
        write!(out, "{story}\n\n{}", json::layout(&self.0.scenario.to_json()))
    }
}
