//! What an exercise's goal, a lesson's caption or an answer in the guide expects of a report.
//!
//! An object need only match in the keys that it has, and matches a list by place, from 1. A list matches item by
//! item. The keys `min`, `max`, `some`, `every`, `not`, `any_of` and `all_of` are conditions.

use serde_json::Value;

/// A part of a report, and what is expected of it.
#[derive(Clone, Debug)]
pub(super) struct Part<'a> {
    /// Its key or its place in the part that holds it.
    pub key: String,
    pub expected: &'a Value,
    pub actual: &'a Value,
}

/// The parts that lead from the whole report down to one that departs from what is expected.
pub(super) type Trail<'a> = Vec<Part<'a>>;

/// Where `actual` first departs from `expected`, as a line for a test's failure. `name` is what to call the whole.
pub fn difference(expected: &Value, actual: &Value, name: &str) -> Option<String> {
    let trail = departure(expected, actual, name)?;
    let path = trail.iter().map(|part| part.key.as_str()).collect::<Vec<_>>().join(".");
    trail.last().map(|part| format!("{path} is {}, not {}", part.actual, part.expected))
}

pub(super) fn matches(expected: &Value, actual: &Value) -> bool {
    departure(expected, actual, "").is_none()
}

pub(super) fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// How many items of a list are like this.
pub(super) fn count(like: &Value, list: &Value) -> usize {
    items(list).iter().filter(|item| matches(like, item)).count()
}

pub(super) fn departure<'a>(
    expected: &'a Value,
    actual: &'a Value,
    key: &str,
) -> Option<Trail<'a>> {
    let here = || vec![Part { key: key.to_owned(), expected, actual }];
    let unless = |holds: bool| (!holds).then(here);
    let within = |expected, actual, key: &str| {
        departure(expected, actual, key).map(|trail| [here(), trail].concat())
    };
    let at_place =
        |(place, (expected, actual)): (usize, _)| within(expected, actual, &place.to_string());
    // A report leaves out an empty list of requests.
    let is_list = actual.is_array() || actual.is_null();
    let is_in_bounds = |number: f64, least: f64| {
        let bound = |key, default| expected[key].as_f64().unwrap_or(default);
        (bound("min", least)..=bound("max", f64::MAX)).contains(&number)
    };
    let entry = |(name, wanted): (&'a String, &'a Value)| match name.as_str() {
        "min" | "max" if expected.get("some").is_some() => None,
        "min" | "max" => unless(actual.as_f64().is_some_and(|it| is_in_bounds(it, f64::MIN))),
        "some" => {
            let least = if expected["max"].is_null() { 1.0 } else { 0.0 };
            unless(is_list && is_in_bounds(count(wanted, actual) as f64, least))
        }
        "every" if is_list => {
            (1..).zip(items(actual).iter().map(|item| (wanted, item))).find_map(at_place)
        }
        "not" => unless(!matches(wanted, actual)),
        "all_of" => items(wanted).iter().find_map(|it| departure(it, actual, key)),
        "any_of" if items(wanted).iter().any(|it| matches(it, actual)) => None,
        // Whole states make poor reading, so the first way stands for them all.
        "any_of" if actual.is_object() && wanted[0].is_object() => {
            departure(&wanted[0], actual, key)
        }
        "any_of" => Some(here()),
        _ if actual.is_object() => within(wanted, &actual[name], name),
        _ => match name.parse::<usize>() {
            Ok(place @ 1..) if actual.is_array() => within(wanted, &actual[place - 1], name),
            _ => Some(here()),
        },
    };
    match (expected, actual) {
        (Value::Object(wanted), _) => wanted.iter().find_map(entry),
        (Value::Array(wanted), _) if is_list && wanted.len() == items(actual).len() => {
            (1..).zip(wanted.iter().zip(items(actual))).find_map(at_place)
        }
        (Value::Number(a), Value::Number(b)) => unless(a.as_f64() == b.as_f64()),
        // A client's value is text, even if it was written as a number.
        (Value::Number(number), Value::String(text)) => unless(number.to_string() == *text),
        // A report leaves out a flag that is not set.
        (Value::Bool(false), Value::Null) => None,
        _ => unless(expected == actual),
    }
}
