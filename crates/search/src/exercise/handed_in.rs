//! Finds what a student handed in, in whatever surrounds it. Nothing is checked yet, as only a part will be used.

use hustings_sim::input::{Problem, json};
use hustings_sim::limits;
use hustings_sim::link::Link;
use hustings_text::phrase;
use serde_json::Value;

/// What web pages, mail and word processors put into a link, and what stood there before.
const MANGLINGS: [(&str, &str); 16] = [
    ("&#35;", "#"),
    ("&#x23;", "#"),
    ("&num;", "#"),
    ("&#45;", "-"),
    ("&#95;", "_"),
    ("&shy;", ""),
    ("<wbr>", ""),
    ("<wbr/>", ""),
    ("<wbr />", ""),
    ("<br>", ""),
    ("<br/>", ""),
    ("<br />", ""),
    ("=\r\n", ""),
    ("=\n", ""),
    ("–", "--"),
    ("—", "--"),
];
/// The two codes in which Proofpoint's safe links hide an address. Other wrappers use percent-encoding.
const PROOFPOINT: [(&str, &str); 4] = [("*v", "#v"), ("-23v", "#v"), ("-5F", "_"), ("-2D", "-")];

fn unwrapped(text: &str) -> String {
    let wrapper = match text.contains("urldefense.") {
        true if text.contains("-23v") => &PROOFPOINT[1..],
        true => &PROOFPOINT[..1],
        false => &[],
    };
    let undo = |text: String, (from, to): &(&str, &str)| match text.contains(from) {
        true => text.replace(from, to),
        false => text,
    };
    MANGLINGS.iter().chain(wrapper).fold(text.to_owned(), undo)
}

/// Whether a text holds a link to a run, sound or not.
pub fn has_link(text: &str) -> bool {
    Link::has_run(&unwrapped(text))
}

pub fn is_script(text: &str) -> bool {
    ["export default", "onStart("].iter().any(|it| text.contains(it))
        && !json::trimmed(text).starts_with('{')
}

/// The JSON of each scenario in a text: a file's, or its links'. There is at least one.
pub fn scenarios_in(text: &str) -> Result<Vec<Value>, Problem> {
    // Moodle writes a dash where nothing was handed in.
    if ["", "-"].contains(&json::trimmed(text)) {
        return Err(phrase!("marking.no_answer").into());
    }
    if text.starts_with("PK\u{3}\u{4}") {
        return Err(phrase!("marking.archive").into());
    }
    if text.len() > limits::INPUT_BYTES {
        return Err(phrase!("problem.too_big").into());
    }
    let mut problem = None;
    if json::is_object(text) {
        match json::parse(text) {
            Ok(file)
                if ["algorithm", "actions", "script"].iter().any(|key| file.get(key).is_some()) =>
            {
                return Ok(vec![file]);
            }
            other => problem = other.err(),
        }
    }
    let mut scenarios = Vec::new();
    for found in Link::scenarios_in(&unwrapped(text)) {
        match found {
            Ok(scenario) => scenarios.push(scenario),
            Err(refusal) => _ = problem.get_or_insert(refusal),
        }
    }
    match scenarios.is_empty() {
        true => Err(problem.unwrap_or_else(|| phrase!("marking.no_link").into())),
        false => Ok(scenarios),
    }
}
