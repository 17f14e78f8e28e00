//! `hustings hunt`.

use crate::input::Source;
use crate::interrupt::Interrupt;
use crate::link::{address, page};
use crate::output::{Failure, Outcome, Output};
use crate::progress::spinner;
use hustings_core::hunt::{self, Effort, Ending};
use hustings_core::lab::Setup;
use hustings_core::scenario::{Scenario, json};
use hustings_core::text::Phrase;
use hustings_core::{Counterexample, Link, Problem};
use serde_json::{Value, json};
use std::num::NonZero;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};
use std::time::{Duration, Instant};
use std::{io, thread};

/// How long a hunt lasts when neither trials nor seconds are given.
const DEFAULT_TIME: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
pub struct Hunt {
    #[command(flatten)]
    pub source: Source,
    /// Give up after this many trials
    #[arg(long, value_name = "N")]
    trials: Option<NonZero<u32>>,
    /// Give up after this long [default: 10, unless --trials is given]
    #[arg(long, value_name = "S", value_parser = seconds)]
    seconds: Option<Duration>,
    /// Draw the trials from this seed instead of the scenario's
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
    /// Wipe disks too, which breaks what the algorithms assume
    #[arg(long)]
    wipe: bool,
    /// Use this many threads, which changes only the speed [default: one a processor]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Print the outcome as JSON
    #[arg(long)]
    json: bool,
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("expected a number of seconds above 0")
}

/// A link that opens on the Hunt tab.
pub fn link_to(scenario: &Scenario) -> Result<String, Problem> {
    let mut link = Link::to(scenario.clone());
    link.extras.insert("hunt".to_owned(), true.into());
    address(page(), &link)
}

/// A hunt keeps the options as given, and under some a broken rule can hardly do harm.
pub fn warn_of_masked_rules(scenario: &Scenario, output: &Output) -> Result<(), Problem> {
    for rule in scenario.algorithm.rules.iter().filter(|rule| !scenario.setup().keeps(rule)) {
        if rule.only_saves_time {
            output.warn(&Phrase::new("cli.rule_saves_time").with("rule", rule.name));
        }
        let needs = scenario.needs(rule);
        if scenario.patched(&needs)? != *scenario {
            let warning = Phrase::new("cli.rule_masked").with("rule", rule.name);
            output.warn(&warning.with("needs", needs.to_string()));
        }
    }
    Ok(())
}

fn story(found: &Counterexample, output: &Output) -> Value {
    let steps = found.steps(output.narrator).into_iter();
    steps.map(|it| json!({ "at_ms": it.at_ms, "text": it.text, "breaks": it.breaks })).collect()
}

fn tell(
    report: &Value,
    base: &Scenario,
    found: Option<&Counterexample>,
    output: &mut Output,
) -> io::Result<()> {
    let setup = Setup::of(base, output.narrator);
    setup.rules_off().map(|line| output.line(line)).transpose()?;
    output.line(&setup.line_without(&["until_ms", "actions"]))?;
    output.line("")?;
    let text = |pointer| report.pointer(pointer).and_then(Value::as_str).unwrap_or_default();
    output.line(text("/verdict"))?;
    let Some(found) = found else { return Ok(()) };
    found.story(output.narrator).iter().try_for_each(|line| output.line(line))?;
    output.line("")?;
    output.json(&json::layout(&report["scenario"]))?;
    output.line("")?;
    output.line(text("/link"))
}

impl Hunt {
    pub fn execute(&self, output: &mut Output) -> Result<Outcome, Failure> {
        let scenario = self.source.read(output.narrator)?.scenario;
        let seed = self.seed.unwrap_or(scenario.seed);
        let mut hunt = hunt::Hunt::new(&scenario, seed)?.with_wipes(self.wipe);
        warn_of_masked_rules(&scenario, output)?;
        output.warn_of_timers(&[&*scenario.start()]);
        let interrupt = Interrupt::catch()?;
        let (effort, first) = self.search(&scenario, seed, &interrupt);
        let finding = first.map(|trial| hunt.finding(trial));
        let mut report = hunt::report(effort, finding.as_ref(), output.narrator);
        report["link"] = finding.as_ref().map(|it| link_to(&it.scenario)).transpose()?.into();
        let is_stopped = finding.is_none() && interrupt.has_come();
        if is_stopped {
            let verdict = Phrase::new("hunt.stopped").with("verdict", report["verdict"].as_str());
            report["verdict"] = output.narrator.say(&verdict).into();
        }
        report["stopped"] = is_stopped.into();
        report["hunted"] = Scenario { seed, ..hunt.base().clone() }.to_full_json();
        let found = finding.map(Counterexample);
        if self.json {
            report["story"] = found.as_ref().map(|it| story(it, output)).into();
            output.json(&json::layout(&report))?;
        } else {
            tell(&report, hunt.base(), found.as_ref(), output)?;
        }
        match found {
            Some(Counterexample(it)) if it.violation.property == hunt::SCRIPT_ERROR => {
                Err(Problem::from(it.violation.explanation).into())
            }
            Some(_) => Ok(Outcome::Violated),
            None if is_stopped => Ok(Outcome::Stopped),
            None if effort.is_inconclusive() => {
                Err(Problem::from(Phrase::new("cli.hunt_limited")).into())
            }
            None => Ok(Outcome::Fine),
        }
    }

    /// How many trials count as run, and the lowest-numbered that broke a promise.
    ///
    /// Threads take numbers in order and finish each one that they take, so no lower one is missed.
    fn search(
        &self,
        scenario: &Scenario,
        seed: u32,
        interrupt: &Interrupt,
    ) -> (Effort, Option<u32>) {
        let most = self.trials.map_or(u32::MAX, NonZero::get);
        let time = self.seconds.or(self.trials.is_none().then_some(DEFAULT_TIME));
        let (start, next, first) = (Instant::now(), AtomicU64::new(0), AtomicU32::new(most));
        let limited = AtomicU32::new(0);
        let bar = spinner();
        let work = || {
            let hunt = hunt::Hunt::new(scenario, seed).expect("the scenario can be hunted");
            let mut hunt = hunt.with_wipes(self.wipe);
            loop {
                let trial = next.fetch_add(1, Relaxed);
                if trial >= first.load(Relaxed).into() {
                    break;
                }
                match hunt.run(trial as u32) {
                    Ending::Violated => _ = first.fetch_min(trial as u32, Relaxed),
                    Ending::Limited => _ = limited.fetch_add(1, Relaxed),
                    Ending::Clean => {}
                }
                bar.inc(1);
                if interrupt.has_come() || time.is_some_and(|time| start.elapsed() >= time) {
                    break;
                }
            }
        };
        let threads = self.threads.map_or_else(rayon::current_num_threads, usize::from);
        thread::scope(|scope| (0..threads).for_each(|_| drop(scope.spawn(work))));
        bar.finish_and_clear();
        let first = Some(first.into_inner()).filter(|&trial| trial < most);
        let trials = first.map_or(bar.position() as u32, |trial| trial + 1);
        (Effort { trials, limited: limited.into_inner() }, first)
    }
}
