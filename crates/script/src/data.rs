//! A script's data, as the text that `prelude/data.js` writes.

use hustings_sim::checks::word;
use hustings_sim::random::{mix, scramble};
use hustings_text::cut;
use serde_json::Value;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

/// The most characters of a value that anyone is shown.
const LONGEST_SHOWN: usize = 2000;
/// A number under one of these keys is no client's value.
const BOOKKEEPING: [&str; 8] = ["term", "epoch", "ballot", "round", "view", "index", "slot", "id"];

/// A text that is cheap to copy, compare and hash.
#[derive(Clone)]
pub struct Text {
    text: Rc<str>,
    hash: u64,
}

impl Text {
    pub fn new(text: &str) -> Text {
        Text { text: text.into(), hash: hash(text) }
    }

    /// A text that is likely to be the same as this one.
    pub fn changed_to(&self, text: &str) -> Text {
        if *self.text == *text { self.clone() } else { Text::new(text) }
    }

    /// The data that it encodes. A string with half a surrogate pair leaves none.
    pub fn value(&self) -> Value {
        self.parse().unwrap_or_default()
    }
}

fn hash(text: &str) -> u64 {
    let word = |bytes: &[u8]| bytes.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
    text.as_bytes().chunks(8).fold(text.len() as u64, |hash, it| scramble(hash ^ word(it)))
}

impl std::ops::Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Text) -> bool {
        self.hash == other.hash && (Rc::ptr_eq(&self.text, &other.text) || self.text == other.text)
    }
}

impl Eq for Text {}

impl Hash for Text {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.hash);
    }
}

impl Ord for Text {
    fn cmp(&self, other: &Text) -> Ordering {
        self.text.cmp(&other.text)
    }
}

impl PartialOrd for Text {
    fn partial_cmp(&self, other: &Text) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.text.fmt(formatter)
    }
}

/// The string that a JSON string stands for.
pub fn unquoted(json: &str) -> String {
    let escaped = json.contains('\\').then(|| json.parse::<Value>().ok()).flatten();
    escaped.as_ref().and_then(Value::as_str).unwrap_or(json.trim_matches('"')).to_owned()
}

/// A value as JavaScript would write it.
pub fn readable(value: &Value) -> String {
    let list = |items: &mut dyn Iterator<Item = String>| items.collect::<Vec<_>>().join(", ");
    let pairs = || list(&mut fields(value).into_iter().map(|(key, it)| format!("{key}: {it}")));
    let text = match (value, value["$"].as_str(), &value["v"]) {
        (Value::Array(items), ..) => format!("[{}]", list(&mut items.iter().map(readable))),
        (_, Some("undefined"), _) => "undefined".to_owned(),
        (_, Some("number"), Value::String(number)) => number.clone(),
        (_, Some("same"), _) => value["as"].as_str().unwrap_or_default().to_owned(),
        (_, Some("Set"), items) => format!("Set {}", readable(items)),
        (_, Some("Map"), _) => format!("Map {{{}}}", pairs()),
        (_, Some("sparse"), _) => format!("[{}]", pairs()),
        (Value::Object(_), ..) => format!("{{{}}}", pairs()),
        _ => value.to_string(),
    };
    cut(&text, LONGEST_SHOWN)
}

/// An object's keys, each with its value as JavaScript would write it.
pub fn fields(value: &Value) -> Vec<(String, String)> {
    let parts = value["v"].as_array().map_or(&[][..], Vec::as_slice);
    let pair = |pair: &[Value]| (bare(&pair[0]), readable(&pair[1]));
    match (value, value["$"].as_str()) {
        (_, Some("Map")) => parts.chunks(2).map(pair).collect(),
        (_, Some("fields" | "sparse")) => {
            parts.iter().filter_map(|it| Some(pair(it.as_array()?))).collect()
        }
        (Value::Object(all), None) => {
            all.iter().map(|(key, it)| (key.clone(), readable(it))).collect()
        }
        _ => vec![(String::new(), readable(value))],
    }
}

/// Like [`readable`], but a string has no quotation marks.
pub fn bare(value: &Value) -> String {
    value.as_str().map_or_else(|| readable(value), |text| cut(text, LONGEST_SHOWN))
}

/// The same for equal values, in whatever order their keys were set.
pub fn fingerprint(value: &Value) -> u64 {
    let Value::Object(entries) = value else {
        return value.as_array().map_or_else(
            || hash(&value.to_string()),
            |items| items.iter().fold(1, |all, it| scramble(mix(all, fingerprint(it)))),
        );
    };
    let defined = entries.iter().filter(|(_, it)| it["$"] != "undefined");
    defined.map(|(key, it)| scramble(mix(hash(key), fingerprint(it)))).fold(2, u64::wrapping_add)
}

/// Adds the [`word`] of each part of a value that could be what a client wrote.
pub fn add_words(value: &Value, words: &mut Vec<u64>) {
    match value {
        Value::String(text) => {
            let parts = text.split(|it: char| !it.is_alphanumeric());
            words.extend(parts.chain(text.split(' ')).chain([text.as_str()]).map(word));
        }
        Value::Array(items) => items.iter().for_each(|it| add_words(it, words)),
        Value::Object(entries) => entries
            .iter()
            .filter(|(key, it)| !(it.is_number() && BOOKKEEPING.contains(&key.as_str())))
            .for_each(|(_, it)| add_words(it, words)),
        _ => {}
    }
    if !value.is_string() {
        words.push(word(&value.to_string()));
    }
}
