//! `hustings advise`.

use crate::input::{Input, Source, milliseconds};
use crate::link::page;
use crate::output::{Failure, Outcome, Output};
use crate::progress::{progress_bar, thread_pool};
use crate::trials::aligned;
use hustings_core::advice::{Advice, AdviceView};
use hustings_core::layout::Layout;
use hustings_core::scenario::{Scenario, json};
use hustings_core::text::Narrator;
use hustings_core::{registry, time};
use rayon::prelude::*;
use serde_json::Value;

#[derive(clap::Args)]
pub struct Advise {
    /// The cluster: a file, - for standard input, or a link
    #[arg(required_unless_present = "pings")]
    pub scenario: Option<Input>,
    /// A table of round trips between regions: a file, or - for standard input
    #[arg(long, value_name = "TABLE")]
    pings: Option<Input>,
    /// How many nodes stand in each of the table's regions [default: one]
    #[arg(long, value_name = "NAME=N,...", value_delimiter = ',', value_parser = region, requires = "pings")]
    regions: Vec<Value>,
    /// How long a durable write takes, as in 4 or 2-30 [default: the scenario's, or 0]
    #[arg(long, value_name = "MS", value_parser = range)]
    disk_ms: Option<Value>,
    /// Use this many threads, which changes only the speed [default: one a processor]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Print the figures as JSON, each with a link to a run that shows it
    #[arg(long)]
    json: bool,
    /// The address of the page, for those links
    #[arg(long, value_name = "URL", default_value = page(), requires = "json")]
    base: String,
}

fn region(text: &str) -> Result<Value, &'static str> {
    let parts = text
        .rsplit_once('=')
        .and_then(|(name, size)| Some((name, size.trim().parse::<u32>().ok()?)));
    let (name, size) = parts.ok_or("expected regions and their sizes, as in fra=2,lon=2,sfo=1")?;
    Ok(json::object([("name", name.into()), ("size", size.into())]))
}

fn range(text: &str) -> Result<Value, String> {
    let (lo, hi) = text.split_once(['-', '–']).unwrap_or((text, text));
    [lo, hi].into_iter().map(|end| milliseconds(end.trim()).map(time::to_json)).collect()
}

impl Advise {
    fn cluster(&self, narrator: Narrator) -> Result<Scenario, Failure> {
        let mut cluster = match self.scenario.clone() {
            Some(input) => Source { input }.read(narrator)?.scenario,
            None => Scenario::new(&registry().named("raft")?),
        };
        if let Some(pings) = &self.pings {
            let (regions, pings) = (self.regions.clone().into(), pings.text()?.into());
            let layout = Layout::read(&json::object([("regions", regions), ("pings", pings)]))?;
            cluster = cluster.edited(&layout.patch(&cluster))?;
        }
        Ok(cluster.patched(&json::object([("disk_ms", self.disk_ms.clone().into())]))?)
    }

    pub fn execute(&self, output: &mut Output) -> Result<Outcome, Failure> {
        let advice = Advice::new(&self.cluster(output.narrator)?)?;
        let bar = progress_bar(Advice::JOBS as u64);
        let measure = |job| {
            let measured = advice.measure(job);
            bar.inc(1);
            measured
        };
        let jobs = (0..Advice::JOBS).into_par_iter().with_max_len(1);
        let results: Vec<_> = thread_pool(self.threads)?.install(|| jobs.map(measure).collect());
        bar.finish_and_clear();
        let answer = advice.answer(&results, output.narrator)?;
        if self.json {
            let page = self.base.split('#').next().unwrap_or_default();
            output.json(&format!("{:#}", advice.report(&results, &answer, page)))?;
        } else {
            lines(&answer).iter().try_for_each(|line| output.line(line))?;
        }
        Ok(Outcome::Fine)
    }
}

fn lines(answer: &AdviceView) -> Vec<String> {
    let mut parts = vec![vec![answer.cluster.clone(), answer.summary.clone()]];
    let mut table = vec![vec![String::new()]; 2];
    for system in &answer.systems {
        let flags = system.flags.iter().map(|flag| format!("    {flag}"));
        let opening = [system.name.clone(), system.verdict.clone()];
        parts.push(opening.into_iter().chain(flags).chain(system.cost.clone()).collect());
        table[0].extend([system.name.clone(), system.name.clone()]);
        table[1].extend(answer.columns.clone());
    }
    for row in &answer.rows {
        let figures = row.figures.iter().map(|figure| figure.text.clone());
        table.push([row.label.clone()].into_iter().chain(figures).collect());
    }
    parts.extend([aligned(&table), vec![answer.method.clone()]]);
    let caveats = answer.caveats.iter().map(|caveat| format!("- {caveat}"));
    parts.push([answer.left_out.clone()].into_iter().chain(caveats).collect());
    parts.join(&String::new())
}
