//! `hustings explain`: the elections in real servers' logs.

use crate::output::{Failure, Outcome, Output, inert};
use clap::builder::PossibleValuesParser;
use hustings_core::Problem;
use hustings_core::engine::Weight;
use hustings_core::text::{Arg, phrase};
use hustings_core::trace::Trace;
use hustings_logs::{Explanation, Logs, Quote, Recording, Refusal, Sentence, System, limits};
use serde_json::Value;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

const MOST_EPISODES_LISTED: usize = 200;

#[derive(clap::Args)]
pub struct Explain {
    /// Files or folders, which may be rotated, gzipped or merged, or - for standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Print servers, leaders, elections and violations as JSON
    #[arg(long)]
    json: bool,
    /// Tell one entry of the timeline step by step
    #[arg(long, value_name = "NUMBER", conflicts_with = "json")]
    election: Option<usize>,
    /// Which system to explain, if the files mix several
    #[arg(long, value_parser = PossibleValuesParser::new(System::NAMED.map(|it| it.0)))]
    system: Option<String>,
}

fn unreadable(path: &Path, cause: impl ToString) -> Problem {
    phrase!("cli.unreadable", name = path.display().to_string(), cause = cause.to_string()).into()
}

fn place(quote: &Quote) -> String {
    format!("{}:{}", quote.file, quote.line)
}

impl Explain {
    /// Every file, and whether it was named itself.
    fn list(&self) -> Result<Vec<(PathBuf, bool)>, Problem> {
        let (mut files, mut bytes) = (Vec::new(), 0);
        for path in &self.files {
            if !path.is_dir() {
                bytes += path.metadata().map_or(0, |it| it.len());
                files.push((path.clone(), true));
                continue;
            }
            // Kubernetes keeps its logs behind links. Pipes and devices in a folder could wait for ever.
            let entries = WalkDir::new(path).sort_by_file_name().into_iter().flatten();
            let found = entries.filter_map(|it| Some((it.path().metadata().ok()?, it.into_path())));
            for (metadata, path) in found.filter(|it| it.0.is_file()).take(limits::FILES + 1) {
                bytes += metadata.len();
                files.push((path, false));
            }
        }
        Logs::check_size(files.len(), bytes).map(|()| files)
    }

    fn read(&self, output: &Output) -> Result<Explanation, Problem> {
        let mut logs = Logs::default();
        for (path, is_named) in self.list()? {
            let name = path.display().to_string();
            match File::open(&path) {
                _ if name == "-" => logs.read("stdin", io::stdin().lock())?,
                Ok(file) => logs.read(&name, file)?,
                Err(error) if is_named => return Err(unreadable(&path, error)),
                Err(error) => output.warn(&unreadable(&path, error).into_cause()),
            }
        }
        logs.explain(self.system.as_deref().and_then(System::named)).map_err(
            |Refusal { problem, choices }| {
                let names = Vec::from_iter(choices.iter().map(|it| Arg::from(it.name())));
                if names.is_empty() {
                    problem
                } else {
                    phrase!("logs.cli.choose", problem = problem.into_cause(), names).into()
                }
            },
        )
    }

    pub fn execute(&self, output: &mut Output) -> Result<Outcome, Failure> {
        let explanation = self.read(output)?;
        match self.election {
            Some(number) => print_steps(&explanation, number, output)?,
            None if self.json => print_json(&explanation, output)?,
            None => print_answer(&explanation, output)?,
        }
        Ok(if explanation.is_violated() { Outcome::Violated } else { Outcome::Fine })
    }
}

fn print_json(explanation: &Explanation, output: &mut Output) -> io::Result<()> {
    output.exported(&format!("{{\n  \"system\": {}", Value::from(explanation.system())))?;
    for (key, rows) in explanation.report(output.narrator) {
        output.exported(&format!(",\n  \"{key}\": ["))?;
        let mut is_empty = true;
        for row in rows {
            let comma = if std::mem::take(&mut is_empty) { "" } else { "," };
            output.exported(&format!("{comma}\n    {}", inert(&row.to_string())))?;
        }
        output.exported(if is_empty { "]" } else { "\n  ]" })?;
    }
    output.exported("\n}\n")
}

fn print_sentence(sentence: &Sentence, indent: &str, output: &mut Output) -> io::Result<()> {
    let inferred =
        || output.narrator.say(&phrase!("logs.cli.inferred", text = sentence.text.as_str()));
    output.line(&format!(
        "{indent}{}",
        if sentence.is_inferred { inferred() } else { sentence.text.clone() }
    ))
}

fn print_answer(explanation: &Explanation, output: &mut Output) -> io::Result<()> {
    let narrator = output.narrator;
    let answer = explanation.answer(narrator);
    answer.sentences.iter().try_for_each(|it| print_sentence(it, "", output))?;
    let episodes =
        (0..MOST_EPISODES_LISTED).map_while(|place| explanation.episode(place, narrator));
    for (number, episode) in (1..).zip(episodes) {
        if number == 1 {
            output.exported(&format!("\n{}\n", narrator.text("logs.cli.timeline")))?;
        }
        episode.before.iter().try_for_each(|quiet| output.line(&format!("     ⋮ {quiet}")))?;
        let heading = [episode.when, Some(episode.cause), Some(episode.result)];
        output.line(&format!(
            "{number:>3}. {}",
            Vec::from_iter(heading.into_iter().flatten()).join(" · ")
        ))?;
        print_sentence(&episode.story, "     ", output)?;
        output.line(&format!(
            "     {}",
            Vec::from_iter(episode.story.lines.iter().map(place)).join("  ")
        ))?;
    }
    let count = answer.episodes.saturating_sub(MOST_EPISODES_LISTED);
    let footer = [
        (count > 0, phrase!("logs.cli.more", count)),
        (answer.episodes > 0, phrase!("logs.cli.steps")),
    ];
    for (_, line) in footer.iter().filter(|it| it.0) {
        output.line(&format!("     {}", narrator.say(line)))?;
    }
    if !answer.notes.is_empty() {
        output.exported(&format!("\n{}\n", narrator.text("logs.cli.notes")))?;
    }
    answer.notes.iter().try_for_each(|note| output.line(&format!("  - {note}")))
}

fn print_steps(
    explanation: &Explanation,
    number: usize,
    output: &mut Output,
) -> Result<(), Failure> {
    let absent = || {
        Problem::from(phrase!("logs.refused.episode", number, count = explanation.episode_count()))
    };
    let scene =
        number.checked_sub(1).and_then(|place| explanation.scene(place)).ok_or_else(absent)?;
    let mut recording = Recording::new(scene);
    output.line(&recording.story(output.narrator))?;
    let (schedule, events) =
        (recording.schedule(), recording.events_in(0..recording.outline().len()));
    let narrator = output.narrator.about(&*schedule);
    for event in events.iter().filter(|it| it.weight > Weight::Routine) {
        let seconds = (event.at - events[0].at) as f64 / 1e6;
        let source = recording.quote(event.index).map(place).unwrap_or_default();
        output.line(&format!("{seconds:>9.3} s  {}  {source}", event.tell(narrator)))?;
    }
    Ok(())
}
