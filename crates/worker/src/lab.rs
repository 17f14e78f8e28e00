//! The lab's jobs. Only workers call them, and each stands alone, so any worker can take any job.

use crate::bridge::{narrator, refusal, to_js};
use hustings_core::lab::{Cell, Experiment, Runner, Seeds, Tally, all_metrics};
use hustings_core::scenario::json;
use hustings_core::{Link, READY_EXPERIMENTS, registry};
use js_sys::BigUint64Array;
use wasm_bindgen::prelude::*;

/// Runs `count` trials of a scenario, from the one numbered `first`, and gives their packed tally.
#[wasm_bindgen(js_name = runTrials)]
pub fn run_trials(scenario: &str, first: u32, count: u32) -> Result<Vec<u64>, JsError> {
    let scenario = Link::read(scenario, registry()).map_err(refusal)?.scenario;
    let mut tally = Tally::default();
    let mut runner = Runner::new(&scenario, Seeds::From(scenario.seed));
    runner.run(first..first + count, &mut tally);
    runner.failure().map_or_else(|| Ok(tally.pack()), |why| Err(refusal(why.clone().into())))
}

/// Makes one packed tally of several that stand end to end.
#[wasm_bindgen(js_name = mergeTallies)]
pub fn merge_tallies(packed: &[u64]) -> Vec<u64> {
    unpack(packed).pack()
}

/// The statistics of a scenario's packed tallies, as `hustings trials --json` prints them.
#[wasm_bindgen(js_name = reportTrials, unchecked_return_type = "Record<string, any>")]
pub fn report_trials(scenario: &str, trials: f64, packed: &[u64]) -> Result<JsValue, JsError> {
    let experiment = read_alone(scenario, trials)?;
    let seeds = Seeds::From(experiment.cells[0].scenario.seed);
    Ok(to_js(&experiment.report(&[(unpack(packed), seeds)])))
}

/// The results in packed tallies, for charts and tables.
#[wasm_bindgen(js_name = viewTrials, unchecked_return_type = "import('./js/core').ResultView")]
pub fn view_trials(packed: &[u64], seed: u32) -> JsValue {
    to_js(&unpack(packed).view(Seeds::From(seed)))
}

/// Each ready experiment's name, title and JSON.
#[wasm_bindgen(js_name = readyExperiments, unchecked_return_type = "[string, string, string][]")]
pub fn ready_experiments() -> JsValue {
    let entry = |&(name, source): &(&str, &str)| {
        vec![name.to_owned(), narrator().text_at(&["lab.ready", name]), source.to_owned()]
    };
    to_js(&READY_EXPERIMENTS.iter().map(entry).collect::<Vec<_>>())
}

fn unpack(packed: &[u64]) -> Tally {
    Tally::unpack(packed, &all_metrics(registry()))
}

fn read(experiment: &str) -> Result<Experiment, JsError> {
    let source = Experiment::source(experiment, registry());
    source.and_then(|source| Experiment::read(&source, registry(), narrator())).map_err(refusal)
}

/// Checks an experiment, or a scenario or link alone, and says what to run.
#[wasm_bindgen(js_name = planExperiment, unchecked_return_type = "import('./js/core').PlanView")]
pub fn plan_experiment(experiment: &str) -> Result<JsValue, JsError> {
    Ok(to_js(&read(experiment)?.view(narrator())))
}

/// An experiment's results as CSV, from each cell's packed tallies.
#[wasm_bindgen(js_name = experimentCsv)]
pub fn experiment_csv(experiment: &str, cells: Vec<BigUint64Array>) -> Result<String, JsError> {
    let experiment = read(experiment)?;
    let measured = |(cell, packed): (&Cell, BigUint64Array)| {
        (unpack(&packed.to_vec()), Seeds::From(cell.scenario.seed))
    };
    let results: Vec<_> = experiment.cells.iter().zip(cells).map(measured).collect();
    Ok(experiment.csv(&results).join("\n") + "\n")
}

/// Plans so many trials of a scenario alone, whatever experiment its link may carry.
#[wasm_bindgen(js_name = planTrials, unchecked_return_type = "import('./js/core').PlanView")]
pub fn plan_trials(scenario: &str, trials: f64) -> Result<JsValue, JsError> {
    Ok(to_js(&read_alone(scenario, trials)?.view(narrator())))
}

fn read_alone(scenario: &str, trials: f64) -> Result<Experiment, JsError> {
    let scenario = Link::read(scenario, registry()).map_err(refusal)?.scenario.to_json();
    // No count at all is a mistake here, not a wish for the default.
    let trials = if trials.is_finite() { trials } else { 0.0 };
    let source = json::object([("scenario", scenario), ("trials", trials.into())]);
    Experiment::read(&source, registry(), narrator()).map_err(refusal)
}
