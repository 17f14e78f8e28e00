//! `hustings trials`.

mod arguments;
mod notes;
mod table;
mod threads;

pub use arguments::Trials;
pub use table::aligned;

use crate::interrupt::Interrupt;
use crate::link::address;
use crate::output::{Failure, Outcome, Output};
use crate::progress::{progress_bar, thread_pool};
use hustings_core::lab::{Experiment, Measured, Tally};
use hustings_core::scenario::{Scenario, json};
use hustings_core::text::Phrase;
use hustings_core::{Link, Problem, limits, registry};
use serde_json::Value;
use std::ops::Range;
use threads::Threads;

impl Trials {
    pub fn execute(&self, output: &mut Output) -> Result<Outcome, Failure> {
        let source = self.source(output.narrator)?;
        let mut experiment = Experiment::read(&source, registry(), output.narrator)?;
        if let Some(base) = &self.link {
            output.line(&address(base, &link_to(source)?)?)?;
            return Ok(Outcome::Fine);
        }
        let numbers = self.numbers(experiment.trials);
        experiment.trials = (numbers.end - numbers.start) as u32;
        let results = self.measure(&experiment, &numbers)?;
        crate::script::check_trials(&experiment, &results)?;
        if self.json {
            output.json(&json::layout(&experiment.report(&results)))?;
        } else {
            let lines = match self.csv {
                true => experiment.csv(&results),
                false => table::lines(&experiment, &results, output.narrator),
            };
            lines.iter().try_for_each(|line| output.line(line))?;
        }
        // An experiment tries short timeouts on purpose.
        if let [only] = &experiment.cells[..] {
            output.remark_on_start(&only.scenario);
            output.warn_of_timers(&[&*only.scenario.start()]);
        }
        let stopped = notes::stopped(&experiment, &results);
        if let Some(note) = stopped.as_ref().filter(|_| self.json || self.csv) {
            output.warn(note);
        }
        let cells = experiment.cells.iter().zip(&results);
        let mut limits: Vec<Phrase> = cells
            .filter(|(_, (tally, _))| tally.limited.count > 0)
            .map(|(cell, (tally, _))| {
                limited(experiment.name(cell.series, cell.point, output.narrator), tally)
            })
            .collect();
        let is_violated = results.iter().any(|(tally, _)| tally.violations.count > 0);
        // As in `run`, meeting a limit fails the command, but a violation matters more.
        let refusal = limits.pop_if(|_| !is_violated && stopped.is_none());
        limits.iter().for_each(|warning| output.warn(warning));
        match refusal {
            Some(limit) => Err(Problem::from(limit).into()),
            None if is_violated => Ok(Outcome::Violated),
            None if stopped.is_some() => Ok(Outcome::Stopped),
            None => Ok(Outcome::Fine),
        }
    }

    fn measure(
        &self,
        experiment: &Experiment,
        numbers: &Range<u64>,
    ) -> Result<Vec<Measured>, Failure> {
        let pool = thread_pool(self.threads)?;
        let bar = progress_bar((numbers.end - numbers.start) * experiment.cells.len() as u64);
        let threads = Threads { pool, bar, interrupt: Interrupt::catch()? };
        let measure = |scenario: &Scenario| {
            let seeds = self.seeds_for(scenario);
            (threads::tally(&threads, scenario, seeds, numbers), seeds)
        };
        let results = experiment.cells.iter().map(|cell| measure(&cell.scenario)).collect();
        threads.bar.finish_and_clear();
        Ok(results)
    }
}

fn link_to(source: Value) -> Result<Link, Problem> {
    let mut link = Link::to(registry().read(&source["scenario"])?);
    link.extras.insert("experiment".to_owned(), source);
    Ok(link)
}

fn limited(name: String, tally: &Tally) -> Phrase {
    Phrase::new("lab.limited")
        .with("name", name)
        .with("count", tally.limited.count)
        .with("events", limits::EVENTS)
        .with("in_flight", limits::IN_FLIGHT)
}
