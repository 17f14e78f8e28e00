//! The answers in a file: one, a list of links, or a form's table.

use super::handed_in::{has_link, is_script, scenarios_in};
use super::{Marker, form};
use hustings_sim::input::json;
use hustings_text::cut;
use serde::{Deserialize, Serialize};

/// The most bytes in a file of answers.
pub const MOST_BYTES: usize = 64 << 20;
/// A longer name, or any other cell that is passed on, is cut short.
pub(super) const LONGEST_NAME: usize = 200;
/// A link that mail has broken into lines is put together from at most so many.
const MOST_LINES_OF_A_LINK: usize = 1000;

/// Whose an answer is, and where it was found.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    /// What to call it: a student's name if the file gives one, and otherwise the file's or the link.
    pub answer: String,
    /// The file, with the line or the cell if it holds several answers.
    pub source: String,
    /// The headings and cells of a form's columns that say who answered, and when.
    pub details: Vec<(String, String)>,
}

/// One answer, not yet marked.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Answer {
    /// Whose it is.
    pub origin: Origin,
    /// What [`Marker::mark`] takes. It is never the name of a file.
    pub text: String,
}

impl Answer {
    /// An answer that is all of a file, or a link by itself.
    pub fn whole(name: &str, text: &str) -> Answer {
        let origin =
            Origin { answer: name.to_owned(), source: name.to_owned(), details: Vec::new() };
        Answer { origin, text: text.to_owned() }
    }
}

/// Every answer in the text of a file of this name, in order.
pub fn answers_in(name: &str, text: &str, marker: &Marker) -> Vec<Answer> {
    let text = text.trim_start_matches('\u{feff}');
    let extension = name.rsplit_once('.').map_or("", |(_, it)| it).to_ascii_lowercase();
    let is_table = ["csv", "tsv"].contains(&extension.as_str());
    let start = json::trimmed(text);
    let is_single = start.is_empty()
        || text.starts_with("PK\u{3}\u{4}")
        || ["js", "mjs", "html", "htm", "eml"].contains(&extension.as_str())
        || !is_table && start.starts_with('{');
    let several = match is_single {
        true => None,
        false => form::answers_in(name, text, is_table, marker).or_else(|| listed(name, text)),
    };
    several.unwrap_or_else(|| vec![Answer::whole(name, text)])
}

/// An answer for each line of a list of links, unless the text is only one answer with words round it.
fn listed(name: &str, text: &str) -> Option<Vec<Answer>> {
    let lines = text.lines().flat_map(|line| line.split('\r'));
    let lines: Vec<(usize, &str)> =
        (1..).zip(lines).filter(|(_, it)| !it.trim().is_empty()).collect();
    let is_link = |line: &str| has_link(line) || line.contains("://");
    let links = lines.iter().filter(|(_, line)| has_link(line)).count();
    let has_only_addresses = lines.len() > 1 && lines.iter().all(|(_, line)| is_link(line));
    if links < 2 && !has_only_addresses || is_script(text) && links < lines.len() / 2 {
        return None;
    }
    let (mut answers, mut rest) = (Vec::new(), &lines[..]);
    while let [(number, line), following @ ..] = rest {
        let mut text = (*line).to_owned();
        rest = following;
        if has_link(line) && scenarios_in(line).is_err() {
            let pieces =
                following.iter().take(MOST_LINES_OF_A_LINK).take_while(|(_, it)| is_piece(it));
            let pieces: Vec<&str> = pieces.map(|(_, piece)| *piece).collect();
            let joined = [*line, &pieces.concat()].concat();
            if scenarios_in(&joined).is_ok() {
                (text, rest) = (joined, &following[pieces.len()..]);
            }
        }
        let origin = Origin {
            answer: name_in(line),
            source: format!("{name}:{number}"),
            details: Vec::new(),
        };
        answers.push(Answer { origin, text });
    }
    Some(answers)
}

/// Whether a line could be the rest of a link, perhaps quoted in a reply.
fn is_piece(line: &str) -> bool {
    let piece = line.trim_start_matches(['>', ' ']).trim_end();
    !has_link(line) && piece.chars().all(|it| it.is_ascii_alphanumeric() || "-_".contains(it))
}

/// The words beside the link in a line or, with none, the line.
fn name_in(line: &str) -> String {
    let parts = line.split(|it: char| it.is_whitespace() || ",;，；：\"".contains(it));
    let words = parts
        .filter(|it| it.contains(char::is_alphanumeric) && !it.contains("://") && !has_link(it));
    let words: Vec<&str> = words.take(LONGEST_NAME).collect();
    match words.is_empty() {
        true => cut(line.trim(), 10 * LONGEST_NAME),
        false => cut(words.join(" ").trim_end_matches(':'), LONGEST_NAME),
    }
}
