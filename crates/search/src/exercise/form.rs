//! A form's table of answers: which column holds them, and which say whose each row is.

use super::Marker;
use super::handed_in::{has_link, is_script};
use super::pile::{Answer, LONGEST_NAME, Origin};
use super::records::{Record, records};
use hustings_sim::input::json;
use hustings_text::cut;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

/// Words in the heading of a column that says who answered.
const WHO: &[&str] = &[
    "name",
    "surname",
    "firstname",
    "lastname",
    "fullname",
    "username",
    "user",
    "login",
    "student",
    "email",
    "mail",
    "id",
    "candidate",
    "nom",
    "prénom",
    "nombre",
    "apellido",
    "nome",
    "vorname",
    "nachname",
    "matrikelnummer",
    "姓",
    "名",
    "学号",
    "邮",
    "账号",
];
/// Words in the heading of one that says when.
const WHEN: &[&str] = &["timestamp", "completed", "submitted", "date", "时间"];
/// Moodle can add the lecturer's own answer to every row.
const MODEL_ANSWER: &[&str] = &["right answer", "correct answer", "正确答案", "参考答案"];
const MOST_COLUMNS: usize = 1000;
/// So many columns say who, and so many when, at most.
const MOST_DETAILS: usize = 6;
/// Of a column's answers, so many show which exercise it is for.
const MOST_SAMPLED: usize = 50;

fn is_answer(cell: &str) -> bool {
    has_link(cell) || is_script(cell) || json::trimmed(cell).starts_with('{')
}

fn has_word(heading: &str, words: &[&str]) -> bool {
    let heading = heading.to_lowercase();
    let is_there = |word: &&str| match word.starts_with(|it: char| it.is_ascii()) {
        true => heading.split(|it: char| !it.is_alphabetic()).any(|it| it == *word),
        false => heading.contains(word),
    };
    words.iter().any(is_there)
}

fn cell(record: &Record, column: usize) -> &str {
    record.cells.get(column).map_or("", |cell| cell.trim())
}

/// An answer for each row. A text that is not known to be a table must look like one, with headings.
pub fn answers_in(name: &str, text: &str, is_table: bool, marker: &Marker) -> Option<Vec<Answer>> {
    let records = records(text);
    let records = &records[titles(&records)..];
    let first = records.first()?;
    let width = first.cells.len();
    let is_in_step =
        |it: &Record| it.cells.len() == width && it.cells.iter().any(|it| is_answer(it));
    let has_headings = has_headings(first);
    if !(is_table || width > 1 && has_headings && records[1..].iter().any(is_in_step)) {
        return None;
    }
    let rows = &records[usize::from(has_headings)..];
    let heading = |column| if has_headings { cell(first, column) } else { "" };

    let mut by_column = BTreeMap::<usize, BTreeSet<&str>>::new();
    for row in rows.iter().filter(|row| row.cells.len() == width) {
        for (column, cell) in
            row.cells.iter().enumerate().take(MOST_COLUMNS).filter(|(_, it)| is_answer(it))
        {
            by_column.entry(column).or_default().insert(cell);
        }
    }
    let is_model =
        |column| MODEL_ANSWER.iter().any(|it| heading(column).to_lowercase().contains(it));
    let candidates = by_column.iter().filter(|(column, _)| !is_model(**column));
    let column = candidates
        .max_by_key(|(column, cells)| {
            let sample = cells.iter().take(if by_column.len() > 1 { MOST_SAMPLED } else { 0 });
            (sample.filter(|it| marker.is_attempted_in(it)).count(), cells.len(), Reverse(**column))
        })
        .map(|(column, _)| *column)
        .or_else(|| (0..width).rfind(|&column| !is_model(column)))
        .unwrap_or(width);

    let others = || {
        (0..width).filter(|it| {
            *it != column && by_column.get(it).is_none_or(|_| has_word(heading(*it), WHO))
        })
    };
    let headed =
        |words| others().filter(|&it| has_word(heading(it), words)).take(MOST_DETAILS).collect();
    let (mut who, when): (Vec<usize>, Vec<usize>) = (headed(WHO), headed(WHEN));
    if who.is_empty() {
        who = others().filter(|it| !when.contains(it)).take(MOST_DETAILS / 2).collect();
    }
    let answer = |row: &Record| {
        // A stray separator moves a row's link out of its column.
        let is_astray =
            row.cells.len() != width && by_column.len() <= 1 && !is_answer(cell(row, column));
        let found = row.cells.iter().position(|it| is_astray && is_answer(it)).unwrap_or(column);
        let source = format!("{name}:{}{}", letters(found), row.number);
        let shown = |column: usize| {
            if column == found { String::new() } else { cut(cell(row, column), LONGEST_NAME) }
        };
        let names: Vec<String> =
            who.iter().map(|&it| shown(it)).filter(|it| !it.is_empty()).collect();
        let details = who.iter().chain(&when).filter(|&&it| !heading(it).is_empty());
        let origin = Origin {
            answer: if names.is_empty() { source.clone() } else { names.join(" · ") },
            source,
            details: details.map(|&it| (cut(heading(it), LONGEST_NAME), shown(it))).collect(),
        };
        Answer { origin, text: cell(row, found).to_owned() }
    };
    Some(rows.iter().map(answer).collect())
}

/// How many rows of a title stand above the headings. Such a row has one cell filled, where headings have several.
fn titles(records: &[Record]) -> usize {
    let is_title = |it: &&Record| {
        let mut filled = it.cells.iter().filter(|cell| !cell.trim().is_empty());
        filled.next().is_some_and(|cell| !is_answer(cell)) && filled.next().is_none()
    };
    let count = records.iter().take_while(is_title).count();
    let is_header =
        |next: &Record| has_headings(next) && next.cells.iter().any(|it| has_word(it, WHO));
    if records.get(count).is_some_and(is_header) { count } else { 0 }
}

/// A heading may quote the exercise's link, and a first student may have handed in nothing.
fn has_headings(first: &Record) -> bool {
    let is_heading = |cell: &String| {
        let is_data = cell.contains(|it: char| it.is_ascii_digit() || it == '@');
        let is_short = cell.chars().count() <= 4 || cell.is_ascii() || cell.contains(' ');
        !is_data && is_short && (has_word(cell, WHO) || has_word(cell, WHEN))
    };
    let is_bare_link = |cell: &String| has_link(cell) && !cell.trim().contains(' ');
    let is_given = |cell: &String| is_answer(cell) || cell.contains("://");
    let is_blank = first.cells.last().is_some_and(|it| it.trim().is_empty());
    !first.cells.iter().any(is_bare_link)
        && (first.cells.iter().any(is_heading) || !is_blank && !first.cells.iter().any(is_given))
}

/// A column as spreadsheets name it: A, B, …, AA.
fn letters(column: usize) -> String {
    let before = (column / 26).checked_sub(1).map(letters).unwrap_or_default();
    format!("{before}{}", char::from(b'A' + (column % 26) as u8))
}
