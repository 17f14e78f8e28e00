//! A script's text, as people save and paste it.

use hustings_sim::input::json;
use serde_json::Value;

/// The algorithm's name, and the key that holds the script.
pub const NAME: &str = "script";
/// Words that a link never has, and a scenario only within its script.
const SIGNS: [&str; 6] =
    ["export default", "export {", "module.exports", "onStart(", "onMessage(", "onMessage:"];

/// The scenario that a `.js` file stands for.
pub fn scenario_json(text: &str) -> Value {
    json::object([("algorithm", NAME.into()), (NAME, tidy(text).into())])
}

/// Whether a text is a script, and not a scenario that holds one.
pub fn is_script(text: &str) -> bool {
    let sign = SIGNS.iter().filter_map(|sign| text.find(sign)).min();
    let follows_key = |at| {
        text[..at].split("\"script\"").skip(1).any(|it: &str| it.trim_start().starts_with(':'))
    };
    sign.is_some_and(|at| !follows_key(at))
        && !json::trimmed(text).starts_with('{')
        && !json::parse(text).is_ok_and(|it| it.is_object())
}

/// The code alone, without a byte-order mark, `#!` or Markdown. Every line keeps its number.
pub fn tidy(text: &str) -> String {
    let text = text.trim_start_matches(['\u{feff}', '\u{200b}']);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let lines: Vec<&str> = text.split('\n').collect();
    let is_fence = |line: &&str| ["```", "~~~"].iter().any(|it| line.trim_start().starts_with(it));
    // After code has begun, a fence is in a comment or a string.
    let is_code = |line: &&str| line.contains(['{', '=']) || line.contains("/*");
    let opening = lines.iter().position(is_fence).filter(|&at| !lines[..at].iter().any(is_code));
    let first = opening.map_or(usize::from(text.starts_with("#!")), |at| at + 1);
    let closing = opening.and(lines[first..].iter().position(is_fence));
    "\n".repeat(first) + &lines[first..closing.map_or(lines.len(), |at| first + at)].join("\n")
}
