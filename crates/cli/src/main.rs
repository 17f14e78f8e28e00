//! The `hustings` command: the simulator in a terminal.

mod advise;
mod child_process;
mod explain;
mod explore;
mod export;
mod grade;
mod hunt;
mod input;
mod interrupt;
mod lessons;
mod link;
mod output;
mod progress;
mod run;
mod schema;
mod script;
mod trials;

use clap::{Parser, Subcommand};
use hustings_core::scenario::json;
use hustings_core::text::Narrator;
use input::{Input, Source};
use output::{Failure, Outcome, Output};
use std::process::ExitCode;

/// Run, measure and break leader elections.
///
/// Exit status: 0 fine, 1 a property was violated, 2 bad input or a limit met, 130 stopped by Ctrl-C.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// The language of narration and errors [default: a lesson link's, or en]
    #[arg(long, global = true, value_name = "TAG", value_parser = input::language)]
    lang: Option<String>,
}

#[derive(Subcommand)]
enum Command {
    /// Narrate a run, or print its report
    Run(run::Run),
    /// Measure a scenario over many seeds, or run an experiment
    Trials(trials::Trials),
    /// Say how etcd and ZooKeeper would do on a cluster, and which timeouts suit it
    Advise(advise::Advise),
    /// Write a run as a trace or a diagram
    Export(export::Export),
    /// Print a link that replays a scenario
    Link {
        #[command(flatten)]
        source: Source,
        /// The address of the page. The variable HUSTINGS_BASE sets the default
        #[arg(long, value_name = "URL", default_value = link::page())]
        base: String,
    },
    /// Print a scenario as JSON, with every default filled in
    Show {
        #[command(flatten)]
        source: Source,
    },
    /// Generate faults until a promise breaks, and shrink that run
    Hunt(hunt::Hunt),
    /// Mark answers to an exercise
    Grade(grade::Grade),
    /// Mark one script, for the `grade` that started this process
    #[command(hide = true)]
    GradeOne,
    /// Try every order of deliveries, timeouts and crashes, within bounds
    Explore(explore::Explore),
    /// Explain the elections in real servers' logs
    Explain(explain::Explain),
    /// Print the JSON Schema with which editors complete scenarios
    Schema,
}

impl Command {
    fn input(&self) -> Option<&Input> {
        match self {
            Command::Run(run::Run { source, .. })
            | Command::Export(export::Export { source, .. })
            | Command::Hunt(hunt::Hunt { source, .. })
            | Command::Explore(explore::Explore { source, .. })
            | Command::Link { source, .. }
            | Command::Show { source } => Some(&source.input),
            Command::Grade(grade) => Some(&grade.exercise),
            Command::Advise(advise) => advise.scenario.as_ref(),
            Command::Trials(trials) => trials.scenario.as_ref(),
            Command::Explain(_) | Command::GradeOne | Command::Schema => None,
        }
    }
}

fn execute(command: &Command, output: &mut Output) -> Result<Outcome, Failure> {
    match command {
        Command::Explain(explain) => explain.execute(output),
        Command::Grade(grade) => grade.execute(output),
        Command::GradeOne => child_process::serve(output),
        Command::Hunt(hunt) => hunt.execute(output),
        Command::Explore(explore) => explore.execute(output),
        Command::Advise(advise) => advise.execute(output),
        Command::Run(run) => run.execute(output),
        Command::Trials(trials) => trials.execute(output),
        Command::Export(export) => export.execute(output),
        Command::Link { source, base } => link::print(source, base, output),
        Command::Schema => {
            output.json(&format!("{:#}", schema::schema(output.narrator)))?;
            Ok(Outcome::Fine)
        }
        Command::Show { source } => {
            let scenario = source.read(output.narrator)?.scenario;
            output.json(&json::layout(&scenario.to_full_json()))?;
            script::check_run(&scenario)?;
            Ok(Outcome::Fine)
        }
    }
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let language = arguments.lang.or_else(|| arguments.command.input()?.language());
    let mut output = Output::new(Narrator::for_language(language.as_deref().unwrap_or("en")));
    if let Some(correction) = arguments.command.input().and_then(Input::correction) {
        output.warn(&correction);
    }
    let result = execute(&arguments.command, &mut output);
    output.finish(result)
}
