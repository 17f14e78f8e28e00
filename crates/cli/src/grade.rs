//! `hustings grade`: marks a pile of answers to an exercise.

use crate::child_process;
use crate::input::{Input, Source};
use crate::output::{Failure, Outcome, Output, inert};
use hustings_core::exercise::{self, Answer, MOST_BYTES, Mark, Marker, Origin, Row};
use hustings_core::scenario::json;
use hustings_core::text::{Narrator, catalogues, cut, phrase};
use hustings_core::{Link, Problem};
use rayon::prelude::*;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use unicode_width::UnicodeWidthStr;
use walkdir::{DirEntry, WalkDir};

/// A longer name does not push the other rows' columns aside.
const WIDEST_NAME: usize = 60;
/// Enough of a link to find it by, at each end.
const LINK_END: usize = 16;

#[derive(clap::Args)]
pub struct Grade {
    /// The exercise: a file, - for standard input, or a link
    #[arg(value_name = "EXERCISE")]
    pub exercise: Input,
    /// Links, files, folders, lists of links, a form's CSV with a column of links, or - for standard input
    #[arg(value_name = "ANSWER", required = true)]
    answers: Vec<PathBuf>,
    /// Print the marks as JSON
    #[arg(long)]
    json: bool,
    /// Print the marks as CSV
    #[arg(long, conflicts_with = "json")]
    csv: bool,
}

/// What an argument leads to.
enum Place {
    Link(String),
    File(PathBuf),
}

/// Systems leave such files in a folder, and no student does.
fn is_litter(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    let is_known = ["__MACOSX", "Thumbs.db", "desktop.ini"].contains(&&*name);
    entry.depth() > 0 && (name.starts_with('.') || name.starts_with("~$") || is_known)
}

fn read(path: &Path) -> Result<String, Problem> {
    let (mut bytes, most) = (Vec::new(), MOST_BYTES as u64 + 1);
    let outcome = match path == Path::new("-") {
        true => io::stdin().take(most).read_to_end(&mut bytes),
        false => File::open(path).and_then(|file| file.take(most).read_to_end(&mut bytes)),
    };
    let name = path.display().to_string();
    outcome.map_err(|error| phrase!("cli.unreadable", name, cause = error.to_string()))?;
    if bytes.len() > MOST_BYTES {
        return Err(phrase!("marking.file_too_big", most = MOST_BYTES >> 20).into());
    }
    let encoding = encoding_rs::Encoding::for_label(exercise::encoding_of(&bytes).as_bytes());
    Ok(encoding.expect("the label is a standard one").decode(&bytes).0.into_owned())
}

impl Grade {
    pub fn execute(&self, output: &mut Output) -> Result<Outcome, Failure> {
        let narrator = output.narrator;
        let marker =
            Marker::new(&Source { input: self.exercise.clone() }.read(narrator)?.scenario)?;
        // A narrator cannot cross to another thread, and its language's tag can.
        let language = catalogues().iter().map(|&(tag, _)| tag).find(|tag| narrator.speaks(tag));
        let (places, language) = (self.places(), language.unwrap_or("en"));
        let rows: Vec<Row> =
            places.par_iter().flat_map(|it| rows_of(it, &marker, language)).collect();
        if rows.is_empty() {
            output.warn(&phrase!("marking.no_answers"));
        }
        if self.json {
            let lines = rows.iter().map(|row| format!("\n  {}", json::one_line(&row.to_json())));
            output.json(&format!("[{}\n]", lines.collect::<Vec<_>>().join(",")))?;
        } else if self.csv {
            exercise::csv(&rows).iter().try_for_each(|line| output.line(line))?;
        } else {
            print_table(&rows, output)?;
        }
        Ok(Outcome::Fine)
    }

    fn places(&self) -> Vec<Place> {
        let exercise = Path::new(self.exercise.name()).canonicalize().ok();
        let mut places = Vec::new();
        for path in &self.answers {
            let text = path.to_string_lossy();
            if path.is_dir() {
                let entries = WalkDir::new(path).sort_by_file_name().into_iter();
                // A folder that cannot be read gets a row that says so. Pipes and devices could wait for ever.
                let found =
                    entries.filter_entry(|it| !is_litter(it)).filter_map(|entry| match entry {
                        Ok(entry) => entry.path().is_file().then(|| entry.into_path()),
                        Err(error) => error.path().map(Path::to_owned),
                    });
                let is_answer =
                    |path: &PathBuf| exercise.is_none() || path.canonicalize().ok() != exercise;
                places.extend(found.filter(is_answer).map(Place::File));
            } else if !path.exists() && (Link::is_in(&text) || json::is_object(&text)) {
                places.push(Place::Link(text.into_owned()));
            } else {
                places.push(Place::File(path.clone()));
            }
        }
        places
    }
}

fn rows_of(place: &Place, marker: &Marker, language: &str) -> Vec<Row> {
    let narrator = || Narrator::for_language(language);
    let answers = match place {
        Place::Link(link) => vec![Answer::whole(link, link)],
        Place::File(path) => {
            let name = path.display().to_string();
            match read(path) {
                Ok(text) => exercise::answers_in(&name, &text, marker),
                Err(problem) => {
                    let origin = Answer::whole(&name, "").origin;
                    return vec![Row::new(origin, Mark::refused(&problem, narrator()))];
                }
            }
        }
    };
    let mark = |Answer { origin, text }| match marker.set_up().asks_for_script() {
        true => Row::new(origin, child_process::mark(marker, &text, language)),
        false => Row::new(origin, marker.mark(&text, narrator())),
    };
    answers.into_par_iter().map(mark).collect()
}

/// Links all begin alike, so a row that has no better name shows where its link stood, or else its end.
fn short_name(Origin { answer, source, .. }: &Origin) -> String {
    let characters: Vec<char> = answer.chars().collect();
    if !Link::has_run(answer) || characters.len() <= 2 * LINK_END {
        answer.clone()
    } else if answer != source {
        source.clone()
    } else {
        cut(answer, LINK_END) + &String::from_iter(&characters[characters.len() - LINK_END..])
    }
}

fn print_table(rows: &[Row], output: &mut Output) -> io::Result<()> {
    let narrator = output.narrator;
    let cells = |row: &Row| {
        [
            inert(&short_name(&row.origin)),
            narrator.say(&phrase!("marking.actions", count = row.actions)),
        ]
    };
    let cells: Vec<[String; 2]> = rows.iter().map(cells).collect();
    let widths =
        [0, 1].map(|at| cells.iter().map(|it| it[at].width()).max().unwrap_or(0).min(WIDEST_NAME));
    for (row, cells) in rows.iter().zip(&cells) {
        let [name, actions] = [0, 1].map(|at| {
            cells[at].clone() + &" ".repeat(widths[at].saturating_sub(cells[at].width()))
        });
        output.line(&format!(
            "{} {name}  {actions}  {}",
            if row.solved { '✓' } else { '✗' },
            row.why
        ))?;
    }
    let solved = rows.iter().filter(|row| row.solved).count();
    output.line("")?;
    output.line(&narrator.say(&phrase!("marking.total", solved, count = rows.len())))
}
