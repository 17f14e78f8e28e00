//! The facts of a report that a lecturer can tick, and the goal that they make.

use super::expectation::items;
use super::wording::{Wording, node_of, nodes_of};
use hustings_text::{Phrase, phrase};
use serde::Serialize;
use serde_json::{Value, json};

/// The fields of a node, and of a pool's report, that say something of the algorithm.
const NODE_FIELDS: &[&str] = &[
    "term",
    "epoch",
    "leader",
    "voted_for",
    "log",
    "commit",
    "zxid",
    "promised",
    "accepted",
    "chosen",
    "holder",
    "token",
    "value",
    "voters",
    "paused",
];
const POOL_FIELDS: &[&str] = &["makespan_ms", "tasks_done", "steals", "failed_steals"];
const MOST_REQUESTS: usize = 20;

/// Something that holds at the end of a run.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Fact {
    /// The same from one moment to the next, though its value may change.
    pub id: String,
    /// The name of the node that it is about, if it is about one.
    pub node: Option<String>,
    /// The fact as a sentence.
    pub text: String,
    #[serde(skip)]
    path: Vec<String>,
    #[serde(skip)]
    expected: Value,
}

pub fn facts(wording: Wording) -> Vec<Fact> {
    let (report, mut facts) = (wording.report, Vec::new());
    let mut add = |path: &[&str], variant: &str, expected: Value, text: Phrase| {
        let node = path.get(1).and_then(|id| node_of(&id.parse().ok()?));
        facts.push(Fact {
            id: [path, &[variant]].concat().join(" ").trim_end().to_owned(),
            node: node.map(|node| wording.narrator.name(node)),
            text: wording.say(&text),
            path: path.iter().map(|&key| key.to_owned()).collect(),
            expected,
        });
    };
    let is = |path: &[&str], value: &Value| {
        let actual = wording.value(path[path.len() - 1], value);
        phrase!("marking.fact.is", subject = wording.subject(path), actual)
    };

    if let Some(leaders) = report.get("leaders") {
        let nodes = nodes_of(leaders);
        let count = nodes.len();
        if count == 0 {
            add(&["leaders"], "", json!([]), phrase!("marking.fact.no_leader"));
        } else {
            add(&["leaders"], "", leaders.clone(), phrase!("marking.fact.leaders", nodes));
            let counted = json!({ "some": {}, "min": count, "max": count });
            add(&["leaders"], "count", counted, phrase!("marking.fact.leader_count", count));
        }
    }
    if items(&report["violations"]).is_empty() {
        add(&["violations"], "", json!([]), phrase!("marking.fact.no_violation"));
    }
    for property in items(&report["violations"]).iter().map(|it| &it["property"]) {
        let text = phrase!("marking.fact.broken", promise = wording.value("property", property));
        let name = property.as_str().unwrap_or_default();
        add(&["violations"], name, json!({ "some": { "property": property } }), text);
    }
    let mut requests: Vec<Value> = Vec::new();
    for request in items(&report["requests"]).iter().take(MOST_REQUESTS) {
        let kept =
            ["kind", "value", "outcome"].into_iter().filter(|key| request.get(key).is_some());
        let like: Value = kept.map(|key| (key, request[key].clone())).collect();
        if !requests.contains(&like) {
            let key =
                if request["kind"] == "write" { "marking.fact.write" } else { "marking.fact.read" };
            let [value, outcome] =
                ["value", "outcome"].map(|key| wording.value(key, &request[key]));
            add(
                &["requests"],
                &like.to_string(),
                json!({ "some": like }),
                phrase!(key, value, outcome),
            );
            requests.push(like);
        }
    }
    for &key in POOL_FIELDS.iter().filter(|key| report.get(key).is_some()) {
        add(&[key], "", report[key].clone(), is(&[key], &report[key]));
    }
    for state in items(&report["nodes"]) {
        let (id, role) = (state["id"].to_string(), state["role"].as_str().unwrap_or_default());
        let words = wording.narrator.lookup(&["marking.role", role].join(".")).unwrap_or(role);
        let text = phrase!("marking.fact.role", node = node_of(&state["id"]), role = words);
        add(&["nodes", &id, "role"], "", role.into(), text);
        for &key in NODE_FIELDS.iter().filter(|key| state.get(key).is_some()) {
            let path = ["nodes", &id, key];
            add(&path, "", state[key].clone(), is(&path, &state[key]));
        }
    }
    facts
}

/// The goal that all these facts hold.
pub fn goal_of<'a>(facts: impl Iterator<Item = &'a Fact>) -> Value {
    let mut goal = json!({});
    for Fact { path, expected, .. } in facts {
        let slot = path.iter().fold(&mut goal, |part, key| &mut part[key]);
        *slot = match slot.take() {
            Value::Null => expected.clone(),
            earlier => {
                let earlier = earlier.get("all_of").map_or(std::slice::from_ref(&earlier), items);
                json!({ "all_of": ([earlier, std::slice::from_ref(expected)].concat()) })
            }
        };
    }
    goal
}
