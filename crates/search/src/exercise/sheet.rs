//! The marks of a pile, for a program or a spreadsheet.

use super::{Mark, Origin};
use crate::lab::csv_text;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

const COLUMNS: [&str; 5] = ["answer", "solved", "actions", "why", "source"];
/// Files with ever different headings get no more columns than this.
const MOST_DETAILS: usize = 32;

/// An answer with its mark.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// Whose it is.
    pub origin: Origin,
    /// Whether it solves the exercise.
    pub solved: bool,
    /// How many actions it adds.
    pub actions: usize,
    /// Why, in a sentence or two.
    pub why: String,
}

impl Row {
    /// Puts a mark beside its answer's origin.
    pub fn new(origin: Origin, Mark { solved, actions, why, .. }: Mark) -> Row {
        Row { origin, solved, actions, why }
    }

    /// As `hustings grade --json` prints it.
    pub fn to_json(&self) -> Value {
        let Row { origin: Origin { answer, source, .. }, solved, actions, why } = self;
        json!({ "answer": answer, "solved": solved, "actions": actions, "why": why, "source": source })
    }
}

/// A header and a line for each row. The form's own columns of names follow, to match rows with a class list.
pub fn csv(rows: &[Row]) -> Vec<String> {
    let mut headings: Vec<&str> = Vec::new();
    for (heading, _) in rows.iter().flat_map(|row| &row.origin.details) {
        let is_ours = COLUMNS.iter().any(|it| it.eq_ignore_ascii_case(heading));
        if !is_ours && !headings.contains(&heading.as_str()) && headings.len() < MOST_DETAILS {
            headings.push(heading);
        }
    }
    let line = |Row { origin, solved, actions, why }: &Row| {
        let detail = |heading: &&str| {
            csv_text(origin.details.iter().find(|it| it.0 == *heading).map_or("", |it| &it.1))
        };
        let [answer, why, source] = [&origin.answer, why, &origin.source].map(|it| csv_text(it));
        let ours = [answer, solved.to_string(), actions.to_string(), why, source];
        ours.into_iter().chain(headings.iter().map(detail)).collect::<Vec<_>>().join(",")
    };
    let header =
        COLUMNS.map(str::to_owned).into_iter().chain(headings.iter().map(|it| csv_text(it)));
    [header.collect::<Vec<_>>().join(",")].into_iter().chain(rows.iter().map(line)).collect()
}
