//! What the commands do for scripts: `.js` files, and failures as bad input.

use hustings_core::engine::{Limit, Stop};
use hustings_core::lab::{Experiment, Measured};
use hustings_core::scenario::{Scenario, json};
use hustings_core::text::Phrase;
use hustings_core::{Problem, script};
use std::path::Path;

/// An input's text, or the scenario that it stands for if it is a `.js` file.
pub fn as_scenario(name: &str, text: String) -> Result<String, Problem> {
    let extension = Path::new(name).extension().unwrap_or_default();
    if ["js", "mjs"].iter().any(|it| extension.eq_ignore_ascii_case(it)) {
        return Ok(script::scenario_json(&text).to_string());
    }
    // The page starts such a scenario from a starter. In a file, the script has been forgotten.
    let lacks_script = text.contains(script::NAME)
        && json::parse(&text)
            .is_ok_and(|it| it["algorithm"] == script::NAME && it[script::NAME].is_null());
    if lacks_script { Err(Phrase::new("script.missing").into()) } else { Ok(text) }
}

/// Refuses a script that cannot run at all.
pub fn check(scenario: &Scenario) -> Result<(), Problem> {
    let fault = scenario.section.as_str().and_then(script::check);
    fault.map_or(Ok(()), |fault| Err(fault.phrase().into()))
}

/// Refuses a script that fails in its scenario's run.
pub fn check_run(scenario: &Scenario) -> Result<(), Problem> {
    failure(scenario).map_or(Ok(()), |why| Err(why.into()))
}

/// Refuses a script that has failed in a trial, and says which seed shows that.
pub fn check_trials(experiment: &Experiment, results: &[Measured]) -> Result<(), Problem> {
    for (cell, (tally, seeds)) in experiment.cells.iter().zip(results) {
        let Some(seed) = tally.limited.first().map(|trial| seeds.of(trial)) else { continue };
        if let Some(failure) = failure(&Scenario { seed, ..cell.scenario.clone() }) {
            let why = Phrase::new("script.fails_in_trial").with("failure", failure);
            return Err(why.with("seed", seed).into());
        }
    }
    Ok(())
}

fn failure(scenario: &Scenario) -> Option<Phrase> {
    let mut simulation = (scenario.algorithm.name == script::NAME).then(|| scenario.start())?;
    simulation.run(Stop::at(scenario.end()), None);
    simulation.run_state().limit.filter(|it| matches!(it, Limit::Failure(_))).map(Limit::phrase)
}
