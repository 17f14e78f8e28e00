//! Everything that reaches the terminal, and the exit status.

use hustings_core::engine::Simulation;
use hustings_core::scenario::{Scenario, json};
use hustings_core::text::{Narrator, Phrase};
use hustings_core::view::TimerWarning;
use hustings_core::{Problem, export};
use std::io::{self, BufWriter, StdoutLock, Write};
use std::process::ExitCode;

pub enum Outcome {
    Fine,
    Violated,
    /// The work met a limit, and what it had found has been printed.
    Limited,
    /// Ctrl-C ended the work early, and what it had found has been printed.
    Stopped,
}

pub enum Failure {
    Refused(Problem),
    Unwritable(io::Error),
}

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Failure {
        Failure::Refused(problem)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Failure {
        Failure::Unwritable(error)
    }
}

pub struct Output {
    pub narrator: Narrator<'static>,
    stdout: BufWriter<StdoutLock<'static>>,
}

pub fn inert(text: &str) -> String {
    export::inert(text, &[])
}

impl Output {
    pub fn new(narrator: Narrator<'static>) -> Output {
        Output { narrator, stdout: BufWriter::new(io::stdout().lock()) }
    }

    pub fn line(&mut self, text: &str) -> io::Result<()> {
        writeln!(self.stdout, "{}", inert(text))
    }

    /// Prints JSON text, whose only raw line breaks are its own.
    pub fn json(&mut self, text: &str) -> io::Result<()> {
        text.lines().try_for_each(|line| self.line(line))
    }

    /// Prints an export, in which core has already made users' text inert.
    pub fn exported(&mut self, text: &str) -> io::Result<()> {
        self.stdout.write_all(text.as_bytes())
    }

    pub fn warn(&self, warning: &Phrase) {
        eprintln!("hustings: {}", inert(&self.narrator.say(warning)));
    }

    /// Says so if the algorithm could not have reached a scenario's starting state.
    pub fn remark_on_start(&self, scenario: &Scenario) {
        scenario.remark_on_start(self.narrator).inspect(|it| self.warn(&Phrase::plain(it)));
    }

    /// Says, once each, that a timeout is too short in any of these states, and how a scenario would mend that.
    pub fn warn_of_timers(&self, states: &[&dyn Simulation]) {
        let mut warnings =
            Vec::from_iter(states.iter().filter_map(|it| it.timer_warning(self.narrator)));
        warnings.dedup();
        for TimerWarning { text, patch } in warnings {
            self.warn(
                &Phrase::new("cli.timers").with("text", text).with("patch", json::one_line(&patch)),
            );
        }
    }

    pub fn finish(mut self, result: Result<Outcome, Failure>) -> ExitCode {
        let flushed = self.stdout.flush();
        let message = match result.and_then(|outcome| Ok(flushed.map(|()| outcome)?)) {
            Ok(Outcome::Fine) => return ExitCode::SUCCESS,
            Ok(Outcome::Violated) => return ExitCode::from(1),
            Ok(Outcome::Limited) => return ExitCode::from(2),
            // What a shell reports for a program that Ctrl-C has ended.
            Ok(Outcome::Stopped) => return ExitCode::from(130),
            // The reader, such as `head`, has all that it wants.
            Err(Failure::Unwritable(error)) if error.kind() == io::ErrorKind::BrokenPipe => {
                return ExitCode::SUCCESS;
            }
            Err(Failure::Unwritable(error)) => error.to_string(),
            Err(Failure::Refused(problem)) => problem.message(self.narrator),
        };
        eprintln!("hustings: {}", inert(&message));
        ExitCode::from(2)
    }
}
