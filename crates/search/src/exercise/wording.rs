//! The parts of a report, their values and a goal's conditions, in words.

use super::expectation::items;
use hustings_protocol::{NodeId, NodeSet};
use hustings_sim::time::from_ms;
use hustings_text::{Arg, Narrator, Phrase, phrase, shortened};
use serde_json::Value;

/// The keys whose numbers are nodes' IDs.
const NODE_KEYS: [&str; 10] = [
    "id",
    "node",
    "nodes",
    "leader",
    "leaders",
    "voted_for",
    "voters",
    "learners",
    "holder",
    "writer",
];
/// A longer list is cut short in a sentence.
const MOST_ITEMS: usize = 12;

/// Speaks of one report.
#[derive(Clone, Copy)]
pub struct Wording<'a> {
    pub narrator: Narrator<'a>,
    pub report: &'a Value,
}

pub fn node_of(id: &Value) -> Option<NodeId> {
    id.as_u64().filter(|id| (1..=128).contains(id)).map(|id| NodeId(id as u8))
}

pub fn nodes_of(ids: &Value) -> NodeSet {
    items(ids).iter().filter_map(node_of).collect()
}

/// What a kind of action is called in a list of them.
pub fn action_label(name: &str, narrator: Narrator) -> String {
    narrator.lookup(&["marking.action", name].join(".")).unwrap_or(name).to_owned()
}

impl Wording<'_> {
    /// A phrase in words. Chinese templates set a space round every value, which only Latin text needs.
    pub fn say(self, phrase: &Phrase) -> String {
        let text: Vec<char> = self.narrator.say(phrase).chars().collect();
        let is_wide = |place: usize| text.get(place).is_some_and(|&it| it >= '\u{3000}');
        let is_quote = |place: usize| text.get(place).is_some_and(|it| "“”".contains(*it));
        let is_needless = |at: usize| {
            let [before, after] = [at.wrapping_sub(1), at + 1];
            is_wide(before) && (is_wide(after) || is_quote(after))
                || is_quote(before) && is_wide(after)
        };
        let kept = text.iter().enumerate().filter(|&(at, &it)| it != ' ' || !is_needless(at));
        kept.map(|(_, it)| it).collect()
    }

    /// The key under which nodes report their term: `term` or `epoch`.
    pub fn term_key(self) -> &'static str {
        if self.report["nodes"][0].get("epoch").is_some() { "epoch" } else { "term" }
    }

    /// What the algorithm calls a term.
    pub fn term_label(self) -> String {
        let has_ballots = self.report["nodes"][0].get("promised").is_some();
        self.field(if has_ballots { "round" } else { self.term_key() })
    }

    /// A field's name. One with no translation goes by its key.
    pub fn field(self, key: &str) -> String {
        let known = self.narrator.lookup(&["marking.field", key].join("."));
        known.map_or_else(|| format!("“{}”", shortened(key)), str::to_owned)
    }

    /// What stands at a path in the report, as the opening of a sentence.
    pub fn subject(self, path: &[&str]) -> Phrase {
        let field = |rest: &[&str]| self.field(&rest.join("."));
        let term = self.term_label();
        let node = path.get(1).and_then(|id| node_of(&id.parse::<u64>().ok()?.into()));
        let is_place = |key: &str| key.parse::<usize>().is_ok();
        match (path, node) {
            ([], _) => phrase!("marking.subject.run"),
            (["nodes" | "workers", _], Some(node)) => Phrase::plain(self.narrator.name(node)),
            (["nodes", _, "log"], Some(node)) => phrase!("marking.subject.log", node, term),
            (["nodes", _, "log", place], Some(node)) => {
                phrase!("marking.subject.entry", node, term, place = *place)
            }
            (["nodes", _, "term"], Some(node)) => phrase!("marking.subject.of", node, field = term),
            (["nodes", _, list, place], Some(node)) if is_place(place) => {
                phrase!("marking.subject.item", node, field = self.field(list), place = *place)
            }
            (["nodes" | "workers", _, rest @ ..], Some(node)) => {
                phrase!("marking.subject.of", node, field = field(rest))
            }
            (["messages", kind], _) => phrase!("marking.subject.messages", kind = shortened(kind)),
            (["requests", place], _) => phrase!("marking.subject.request", place = *place),
            (["requests", place, rest @ ..], _) => {
                phrase!("marking.subject.of_request", place = *place, field = field(rest))
            }
            _ => phrase!("marking.subject.whole", field = field(path)),
        }
    }

    /// A value, or a condition on one, under a key.
    pub fn value(self, key: &str, value: &Value) -> Arg {
        let word = |family: &str, word: &str| self.narrator.lookup(&format!("{family}.{word}"));
        match value {
            Value::Null => Arg::Nothing,
            Value::Bool(flag) => Arg::Flag(*flag),
            Value::Number(number) => match (node_of(value), number.as_f64()) {
                (Some(node), _) if NODE_KEYS.contains(&key) => node.into(),
                (_, Some(ms @ 0.0..)) if key.ends_with("_ms") => Arg::Time(from_ms(ms)),
                _ => number.to_string().into(),
            },
            Value::String(text) => {
                let known = match key {
                    "role" => word(key, text),
                    "kind" | "outcome" => self.narrator.lookup(&["marking.word", text].join(".")),
                    _ => None,
                };
                let quoted = word("property", text).filter(|_| key == "property");
                let quoted = quoted.map_or_else(|| shortened(text), str::to_owned);
                known.map_or_else(|| format!("“{quoted}”").into(), Arg::from)
            }
            Value::Array(list) if list.is_empty() => phrase!("marking.value.empty").into(),
            Value::Array(list) => {
                let shown = list.iter().take(MOST_ITEMS).map(|item| self.value(key, item));
                let mut items: Vec<String> = shown.map(|it| self.narrator.value(&it)).collect();
                items.extend((list.len() > MOST_ITEMS).then(|| "…".to_owned()));
                format!("[{}]", items.join(", ")).into()
            }
            Value::Object(_) => self.conditions(key, value),
        }
    }

    fn conditions(self, key: &str, all: &Value) -> Arg {
        let joined = |list: &Value, by: &'static str| {
            let each = items(list).iter().map(|it| self.value(key, it));
            each.reduce(|first, second| phrase!(by, first, second).into()).unwrap_or(Arg::Nothing)
        };
        let is_counted = all.get("some").is_some();
        let condition = |(name, inner): (&String, &Value)| {
            let value = || self.value(key, inner);
            Some(match name.as_str() {
                "min" | "max" if is_counted => return None,
                "max" if all.get("min").is_some() => return None,
                "min" | "max" => self.bounds(key, all),
                "some" => {
                    phrase!("marking.value.some", like = value(), count = self.bounds("", all))
                        .into()
                }
                "every" => phrase!("marking.value.every", like = value()).into(),
                "not" => phrase!("marking.value.not", value = value()).into(),
                "any_of" => joined(inner, "marking.value.or"),
                "all_of" => joined(inner, "marking.value.and"),
                place if place.parse::<usize>().is_ok() => {
                    phrase!("marking.value.at", place, value = value()).into()
                }
                _ => phrase!(
                    "marking.value.field",
                    field = self.field(name),
                    value = self.value(name, inner)
                )
                .into(),
            })
        };
        let each = all.as_object().into_iter().flatten().take(MOST_ITEMS).filter_map(condition);
        let all = each.reduce(|first, second| phrase!("marking.value.and", first, second).into());
        all.unwrap_or_else(|| phrase!("marking.value.anything").into())
    }

    /// The `min` and `max` of a condition. With neither, it counts at least one.
    pub fn bounds(self, key: &str, condition: &Value) -> Arg {
        let [min, max] = ["min", "max"].map(|it| condition.get(it).map(|it| self.value(key, it)));
        match (min, max) {
            (Some(min), Some(max)) if min == max => min,
            (Some(min), Some(max)) => phrase!("marking.value.between", min, max).into(),
            (None, Some(max)) if condition["max"] == 0 => max,
            (None, Some(max)) => phrase!("marking.value.at_most", max).into(),
            (min, None) => {
                phrase!("marking.value.at_least", min = min.unwrap_or(1_u8.into())).into()
            }
        }
    }
}
