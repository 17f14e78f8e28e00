//! Says, in one sentence, why a report does not meet a goal.

use super::expectation::{Part, count, departure, items, matches};
use super::wording::{Wording, node_of, nodes_of};
use hustings_protocol::NodeId;
use hustings_text::{Phrase, phrase};
use serde_json::Value;

/// The first thing that is amiss, if anything is.
pub fn why_not(goal: &Value, wording: Wording) -> Option<Phrase> {
    let mut trail = departure(goal, wording.report, "")?;
    // A list of plain values reads better whole than item by item.
    let is_plain_list = |it: &Part| it.expected.is_array() && !it.expected[0].is_object();
    trail.truncate(trail.iter().position(is_plain_list).map_or(trail.len(), |place| place + 1));
    let path: Vec<&str> = trail[1..].iter().map(|part| part.key.as_str()).collect();
    let particular = match path[..] {
        ["leaders"] => about_leaders(goal, &trail[1], wording),
        ["nodes", _, "role" | "term" | "epoch"] => about_standing(goal, &trail[2], wording),
        ["violations", ..] => about_violations(&trail[1], wording),
        _ => None,
    };
    particular.or_else(|| Some(about_anything(&path, trail.last()?, wording)))
}

fn about_leaders(goal: &Value, leaders: &Part, wording: Wording) -> Option<Phrase> {
    leaders.expected.as_array()?;
    let [wanted, actual] = [leaders.expected, leaders.actual].map(nodes_of);
    let Some(node) = (wanted - actual).iter().next() else {
        let nodes = actual - wanted;
        return (!nodes.is_empty()).then(|| phrase!("marking.why.leads", nodes));
    };
    let term = &goal["nodes"][node.0.to_string()][wording.term_key()];
    standing(node, "leader", term, wording)
}

fn about_standing(goal: &Value, part: &Part, wording: Wording) -> Option<Phrase> {
    let node = node_of(&part.actual["id"])?;
    let should_lead = nodes_of(&goal["leaders"]).contains(node);
    let role = match &part.expected["role"] {
        Value::Null if should_lead => "leader",
        role => role.as_str()?,
    };
    let term = &part.expected[wording.term_key()];
    // Another sentence tells of a term that must lie in a range.
    (term.is_null() || term.is_number()).then(|| standing(node, role, term, wording))?
}

/// "S3 is a follower in term 1, and should lead term 2."
fn standing(node: NodeId, role: &str, term: &Value, wording: Wording) -> Option<Phrase> {
    let state = wording.report["nodes"].get(node.index())?;
    let label = wording.term_label();
    let in_term = |role: &str, term: &Value| {
        let role = wording.narrator.lookup(&["marking.role", role].join(".")).unwrap_or(role);
        match term.as_u64() {
            Some(term) => phrase!("marking.in_term", role, label = label.as_str(), term),
            None => Phrase::plain(role),
        }
    };
    let is = in_term(state["role"].as_str()?, &state[wording.term_key()]);
    Some(match (role, term.as_u64()) {
        ("leader", Some(term)) => {
            phrase!("marking.why.should_lead_term", node, is, label = label.as_str(), term)
        }
        ("leader", None) => phrase!("marking.why.should_lead", node, is),
        _ => phrase!("marking.why.should_stand", node, is, wanted = in_term(role, term)),
    })
}

fn about_violations(violations: &Part, wording: Wording) -> Option<Phrase> {
    let Part { expected, actual, .. } = *violations;
    let promise = |name: &Value| wording.value("property", name);
    let wanted: Vec<&Value> = match expected {
        _ if expected["max"] == 0 => Vec::new(),
        Value::Array(list) => list.iter().collect(),
        Value::Object(conditions) => {
            conditions.iter().filter(|(key, _)| *key != "not").map(|(_, like)| like).collect()
        }
        _ => return None,
    };
    let names = || wanted.iter().map(|like| &like["property"]).filter(|name| name.is_string());
    let broken = || items(actual).iter().map(|violation| &violation["property"]);
    if let Some(kept) = names().find(|name| broken().all(|it| it != *name)) {
        return Some(phrase!("marking.why.holds", promise = promise(kept)));
    }
    if items(actual).is_empty() {
        return Some(phrase!("marking.why.all_hold"));
    }
    let unwanted = match expected {
        Value::Array(_) => broken().find(|it| names().all(|name| name != *it)),
        _ if expected["max"] == 0 => {
            items(actual).iter().find(|it| matches(&expected["some"], it)).map(|it| &it["property"])
        }
        _ => None,
    };
    unwanted.map(|name| phrase!("marking.why.broken", promise = promise(name)))
}

fn about_anything(path: &[&str], part: &Part, wording: Wording) -> Phrase {
    let Part { expected, actual, .. } = *part;
    let key = path.iter().rfind(|key| key.parse::<usize>().is_err()).copied().unwrap_or_default();
    let subject = wording.subject(path);
    let is_table = path.len() == 1 && ["nodes", "workers", "requests", "violations"].contains(&key);
    if let Some(like) = expected.get("some")
        && let is_any = like.as_object().is_some_and(|like| like.is_empty())
        && (is_table || is_any && path.len() == 1)
    {
        let things = wording.narrator.lookup(&["marking.things", key].join(".")).unwrap_or(key);
        let sentence = if is_any { "marking.why.count" } else { "marking.why.count_like" };
        let (count, wanted) = (count(like, actual), wording.bounds("", expected));
        return phrase!(sentence, things, like = wording.value(key, like), count, wanted);
    }
    if is_table && let Some(wanted) = expected.as_array() {
        let things = wording.narrator.text_at(&["marking.things", key]);
        return phrase!(
            "marking.why.count",
            things,
            count = items(actual).len(),
            wanted = wanted.len()
        );
    }
    // A report has no count of a script's messages until one is sent.
    let none_sent = Value::from(0);
    let actual =
        if path.first() == Some(&"messages") && actual.is_null() { &none_sent } else { actual };
    match expected.get("not").filter(|unwanted| matches(unwanted, actual)) {
        Some(unwanted) if actual.is_object() => {
            phrase!("marking.why.has", subject, like = wording.value(key, unwanted))
        }
        Some(_) => phrase!("marking.why.should_not", subject, actual = wording.value(key, actual)),
        None => {
            let [actual, wanted] = [actual, expected].map(|it| wording.value(key, it));
            phrase!("marking.why.should", subject, actual, wanted)
        }
    }
}
