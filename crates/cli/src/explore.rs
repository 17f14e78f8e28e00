//! `hustings explore`.

use crate::hunt::{link_to, seconds, warn_of_masked_rules};
use crate::input::Source;
use crate::interrupt::Interrupt;
use crate::output::{Failure, Outcome, Output};
use crate::progress::{spinner, thread_pool};
use clap::builder::RangedI64ValueParser;
use hustings_core::explore::{Bounds, Ending, Job, Search, in_turn, standard, usual_bounds};
use hustings_core::hunt::Finding;
use hustings_core::lab::Setup;
use hustings_core::scenario::{Scenario, json};
use hustings_core::text::Phrase;
use hustings_core::{Counterexample, Problem};
use rayon::prelude::*;
use serde_json::Value;
use std::io;
use std::time::{Duration, Instant};

#[derive(clap::Args)]
#[command(
    after_help = "If any bound is given, the others are 0. If none is, the algorithm's own apply."
)]
pub struct Explore {
    #[command(flatten)]
    pub source: Source,
    /// Let at most this many timers end
    #[arg(long, value_name = "N", value_parser = bound())]
    timeouts: Option<u32>,
    /// Crash and restart a node at most this many times
    #[arg(long, value_name = "N", value_parser = bound())]
    crashes: Option<u32>,
    /// Let clients write at most this many values
    #[arg(long, value_name = "N", value_parser = bound())]
    writes: Option<u32>,
    /// Let clients read at most this many times
    #[arg(long, value_name = "N", value_parser = bound())]
    reads: Option<u32>,
    /// Lose at most this many messages
    #[arg(long, value_name = "N", value_parser = bound())]
    drops: Option<u32>,
    /// Copy at most this many messages
    #[arg(long, value_name = "N", value_parser = bound())]
    duplicates: Option<u32>,
    /// Stop after this long
    #[arg(long, value_name = "S", value_parser = seconds)]
    seconds: Option<Duration>,
    /// Stop before the search needs more than about this many megabytes
    #[arg(long, value_name = "MB", default_value_t = Search::USUAL_MEGABYTES)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(Search::MOST_MEGABYTES)))]
    memory: u32,
    /// Skip the steps that change nothing, which gives the same answer from fewer states
    #[arg(long)]
    prune: bool,
    /// Use this many threads, which changes only the speed [default: one a processor]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Print the outcome as JSON
    #[arg(long)]
    json: bool,
}

fn bound() -> RangedI64ValueParser<u32> {
    clap::value_parser!(u32).range(0..=i64::from(Bounds::MOST))
}

fn tell(
    report: &Value,
    scenario: &Scenario,
    ending: Ending,
    output: &mut Output,
) -> io::Result<()> {
    let setup = Setup::of(scenario, output.narrator);
    setup.rules_off().map(|line| output.line(line)).transpose()?;
    let text = |key| report[key].as_str().unwrap_or_default();
    output.line(text("verdict"))?;
    if let Ending::Violated(order, violation) = ending {
        let (trial, generated) = (0, order.steps);
        let found = Finding { trial, generated, scenario: order.scenario, violation };
        let story = Counterexample(found).story(output.narrator);
        story.iter().try_for_each(|line| output.line(line))?;
    }
    if !report["scenario"].is_null() {
        output.line("")?;
        output.json(&json::layout(&report["scenario"]))?;
        output.line("")?;
        output.line(text("link"))?;
    }
    Ok(())
}

impl Explore {
    pub fn execute(&self, output: &mut Output) -> Result<Outcome, Failure> {
        let scenario = self.source.read(output.narrator)?.scenario;
        let search = Search::new(&scenario, standard(&scenario)?, self.bounds(&scenario))?;
        let mut search = search.within(self.memory).pruning(self.prune);
        warn_of_masked_rules(&scenario, output)?;
        let ending = self.search(&mut search)?;
        let mut report = search.report(&ending, output.narrator);
        report["link"] = ending.order().map(|it| link_to(&it.scenario)).transpose()?.into();
        let outcome = match &ending {
            Ending::Complete => Ok(Outcome::Fine),
            Ending::Violated(..) => Ok(Outcome::Violated),
            Ending::CutShort(_) => Ok(Outcome::Limited),
            Ending::Failed(_, why) => Err(Problem::from(why.clone()).into()),
        };
        if self.json {
            output.json(&json::layout(&report))?;
        } else {
            tell(&report, &scenario, ending, output)?;
        }
        outcome
    }

    fn bounds(&self, scenario: &Scenario) -> Bounds {
        let given =
            [self.timeouts, self.crashes, self.writes, self.reads, self.drops, self.duplicates];
        match given == [None; 6] {
            true => usual_bounds(scenario),
            false => Bounds::from(given.map(Option::unwrap_or_default)),
        }
    }

    fn search(&self, search: &mut Search) -> Result<Ending, Failure> {
        let (interrupt, start) = (Interrupt::catch()?, Instant::now());
        let must_stop = || match self.seconds {
            _ if interrupt.has_come() => Some(Phrase::new("explore.cut.stopped")),
            Some(time) if start.elapsed() >= time => Some(Phrase::new("explore.cut.time")),
            _ => None,
        };
        let pool = thread_pool(self.threads)?;
        let spread = |jobs: Vec<Job>| match pool.current_num_threads() {
            1 => in_turn(jobs),
            _ => pool.install(|| jobs.into_par_iter().for_each(|job| job())),
        };
        let bar = spinner();
        loop {
            if let Some(ending) = search.advance(&spread, &must_stop).transpose() {
                bar.finish_and_clear();
                return Ok(ending?);
            }
            bar.set_position(search.states());
            bar.set_message(format!("{:.0} MB · ", search.fullness() * f64::from(self.memory)));
        }
    }
}
