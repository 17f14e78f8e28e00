//! What the commands do for scripts: `.js` files, and failures as bad input.

use hustings_core::engine::{Limit, Stop};
use hustings_core::lab::{Experiment, Measured, Runner, Tally};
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
    if scenario.algorithm.name != script::NAME {
        return Ok(());
    }
    let mut simulation = scenario.start();
    simulation.run(Stop::at(scenario.end()), None);
    match simulation.run_state().limit {
        Some(Limit::Failure(why)) => Err(why.clone().into()),
        _ => Ok(()),
    }
}

/// Refuses a script that has failed in a trial, and says which seed shows that.
pub fn check_trials(experiment: &Experiment, results: &[Measured]) -> Result<(), Problem> {
    let cells = experiment.cells.iter().zip(results);
    for (cell, (tally, seeds)) in cells.filter(|it| it.0.scenario.algorithm.name == script::NAME) {
        let mut runner = Runner::new(&cell.scenario, *seeds);
        runner.run(tally.limited.first(), &mut Tally::default());
        if let Some(why) = runner.failure() {
            return Err(why.clone().into());
        }
    }
    Ok(())
}
