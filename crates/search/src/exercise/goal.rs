//! Refuses a goal that names what no report has, as every answer would fail it.

use super::expectation::items;
use hustings_sim::input::{Field, Problem};
use hustings_sim::limits;
use hustings_sim::scenario::Scenario;
use hustings_text::{Arg, Narrator, phrase, shortened};
use serde_json::{Value, json};

pub fn check(goal: &Value, scenario: &Scenario) -> Result<(), Problem> {
    check_part(&Field::new(goal, "exercise.goal"), "", &sample(scenario), scenario.size)
}

/// A report with every key that the scenario's reports can have. `null` stands for any shape.
fn sample(scenario: &Scenario) -> Value {
    let mut report = scenario.start().report(Narrator::english());
    report["limit"] = Value::Null;
    report["violations"] = json!([{ "property": "", "at_ms": 0, "nodes": [0], "explanation": "" }]);
    if !scenario.algorithm.has_network() {
        return report;
    }
    (report["election_ms"], report["failover_ms"]) = (0.into(), 0.into());
    report["requests"] = json!([{ "kind": "", "node": 0, "at_ms": 0, "outcome": "", "value": "", "answered_ms": 0 }]);
    report["nodes"][0]["paused"] = false.into();
    // An algorithm that declares no kinds of message may not know its fields before it runs either.
    if report["messages"] == json!({}) {
        (report["messages"], report["nodes"][0]["term"]) = (Value::Null, Value::Null);
    }
    report
}

/// An item with the keys of all a list's items.
fn any_item(list: &Value) -> Value {
    let entries = items(list).iter().filter_map(Value::as_object).flatten();
    let object: Value = entries.map(|(key, value)| (key.clone(), value.clone())).collect();
    if list[0].is_object() { object } else { list[0].clone() }
}

fn check_part(goal: &Field, name: &str, sample: &Value, size: usize) -> Result<(), Problem> {
    let check_all = |list: &Field, sample: &Value| {
        list.items(limits::INITIAL_LOG)?
            .iter()
            .try_for_each(|it| check_part(it, name, sample, size))
    };
    let unknown = |field: &Field, written: &str, valid: Vec<Arg>| {
        Err(field.problem(phrase!("marking.unknown_key", written = shortened(written), valid)))
    };
    match goal.value {
        Value::Array(_) => return check_all(goal, &any_item(sample)),
        Value::String(word) if ["role", "property"].contains(&name) => {
            let is_known = Narrator::english().lookup(&format!("{name}.{word}")).is_some();
            let unknown = || goal.problem(phrase!("marking.unknown_word", word = shortened(word)));
            return is_known.then_some(()).ok_or_else(unknown);
        }
        Value::Object(_) => {}
        _ => return Ok(()),
    }
    for (key, inner) in goal.entries()? {
        match (key, sample) {
            ("min" | "max", _) if inner.value.is_number() => {}
            ("min" | "max", _) => return Err(inner.expected_bare(phrase!("marking.a_number"))),
            ("not", _) => check_part(&inner, name, sample, size)?,
            ("any_of" | "all_of", _) => check_all(&inner, sample)?,
            (_, Value::Null) => {}
            ("some" | "every", Value::Array(_)) => {
                check_part(&inner, name, &any_item(sample), size)?
            }
            (_, Value::Array(list)) => {
                let has_each_node = list.first().is_some_and(|item| item.get("id").is_some());
                let most = if has_each_node { size } else { usize::MAX };
                if !key.parse().is_ok_and(|place| (1..=most).contains(&place)) {
                    return Err(match has_each_node {
                        true => inner.problem(phrase!(
                            "problem.no_such_node",
                            id = shortened(key),
                            size
                        )),
                        false => inner.problem(phrase!("marking.not_a_place")),
                    });
                }
                check_part(&inner, name, &any_item(sample), size)?;
            }
            (_, Value::Object(fields)) => match fields.get(key) {
                Some(sample) => check_part(&inner, key, sample, size)?,
                None => {
                    return unknown(
                        &inner,
                        key,
                        fields.keys().map(|it| it.as_str().into()).collect(),
                    );
                }
            },
            _ => {
                return unknown(&inner, key, ["min", "max", "not", "any_of"].map(Arg::from).into());
            }
        }
    }
    Ok(())
}
