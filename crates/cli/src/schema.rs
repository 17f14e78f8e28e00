//! `hustings schema`: a JSON Schema for scenarios, built from the algorithms' own tables.
//!
//! It is for editors, and checks each value alone. Whether a node exists or a range is reversed is left
//! to the reader.

use hustings_core::action::Rate;
use hustings_core::input::json::{self, ToJson};
use hustings_core::pool::{MOST_TASKS, Recipe, Slowness, Task, Workload};
use hustings_core::scenario::{
    Algorithm, Conditions, DOWN, Exercise, FORMAT, InitialSpec, Kind, OptionSpec, Scenario,
};
use hustings_core::text::Narrator;
use hustings_core::time::{self, MILLISECOND, Span};
use hustings_core::{NodeId, limits, registry};
use serde_json::{Value, json};

type Entry = (&'static str, Value);

/// The schema, with its descriptions in the narrator's language.
pub fn schema(narrator: Narrator) -> Value {
    let writer = Writer(narrator);
    let names = registry().iter().map(|it| (it.name, narrator.text_at(&[it.name, "summary"])));
    let mut algorithm = choice(names);
    let patterns: Vec<_> = registry().iter().map(|it| in_any_case(it.name)).collect();
    algorithm["anyOf"]
        .as_array_mut()
        .expect("a choice has a list")
        .push(pattern(&patterns.join("|")));
    let branch = |algorithm: Algorithm| {
        let name = pattern(&in_any_case(algorithm.name));
        json!({
            "if": { "type": "object", "required": ["algorithm"], "properties": { "algorithm": name } },
            "then": writer.scenario(&algorithm),
        })
    };
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": narrator.text("schema.name"),
        "allowComments": true,
        "allowTrailingCommas": true,
        "type": "object",
        "required": ["algorithm"],
        "properties": { "algorithm": writer.key("algorithm", algorithm).1 },
        "allOf": registry().iter().map(branch).collect::<Value>(),
        "definitions": writer.definitions(),
    })
}

fn in_any_case(name: &str) -> String {
    name.chars().map(|letter| format!("[{letter}{}]", letter.to_ascii_uppercase())).collect()
}

fn pattern(whole: &str) -> Value {
    json!({ "type": "string", "pattern": format!("^({whole})$") })
}

fn choice(names: impl Iterator<Item = (&'static str, String)>) -> Value {
    let option = |(name, description)| json!({ "const": name, "description": description });
    json!({ "anyOf": names.map(option).collect::<Value>() })
}

/// Draft 7 ignores whatever stands beside a `$ref`, so it is wrapped.
fn defined(name: &str) -> Value {
    json!({ "allOf": [{ "$ref": format!("#/definitions/{name}") }] })
}

fn object(entries: impl IntoIterator<Item = Entry>, required: &[&str]) -> Value {
    json::object([
        ("type", "object".into()),
        ("additionalProperties", false.into()),
        ("required", (!required.is_empty()).then_some(required).into()),
        ("properties", json::object(entries)),
    ])
}

fn list(items: Value, most: usize) -> Value {
    json!({ "type": "array", "maxItems": most, "items": items })
}

fn by_node(value: Value) -> Value {
    json!({ "type": "object", "propertyNames": pattern("[1-9][0-9]*"), "additionalProperties": value })
}

fn pair(items: Value) -> Value {
    with(list(items, 2), "minItems", 2)
}

fn count(min: impl Into<i64>, max: u32) -> Value {
    json!({ "type": "integer", "minimum": min.into(), "maximum": max })
}

fn with(mut schema: Value, keyword: &str, value: impl Into<Value>) -> Value {
    json::set(&mut schema, keyword, value.into());
    schema
}

fn of_kind(kind: Kind) -> Value {
    match kind {
        Kind::Flag => json!({ "type": "boolean" }),
        Kind::Count(min, max) => count(min, max),
        Kind::Integer(min, max) => count(min, max),
        Kind::Time => defined("time"),
        Kind::Period => defined("period"),
        Kind::Range => defined("range"),
        Kind::PeriodRange => defined("period-range"),
        Kind::Choice(names) => json!({ "enum": names }),
        Kind::Node => defined("node"),
        Kind::Nodes => list(defined("node"), limits::NODES as usize),
        Kind::Log => list(count(1, limits::INITIAL_NUMBER), limits::INITIAL_LOG),
        Kind::Commit => count(0, limits::INITIAL_LOG as u32),
        Kind::Ballot => json!({ "type": "string", "pattern": r"^[1-9][0-9]*\.[1-9][0-9]*$" }),
        Kind::Proposal => proposal(&["ballot", "value"]),
        Kind::Proposals => list(
            json!({ "anyOf": [proposal(&["ballot"]), { "type": "null" }] }),
            limits::INITIAL_LOG,
        ),
    }
}

fn proposal(required: &[&str]) -> Value {
    object([("ballot", of_kind(Kind::Ballot)), ("value", defined("text"))], required)
}

struct Writer<'a>(Narrator<'a>);

impl Writer<'_> {
    /// A key that no form has.
    fn key(&self, key: &'static str, schema: Value) -> Entry {
        (key, with(schema, "description", self.0.text_at(&["schema.key", key])))
    }

    /// A key that the page's forms explain.
    fn setting(&self, key: &'static str, schema: Value, default: &Value) -> Entry {
        let help = self.0.text_at(&["setting", key, "help"]);
        (key, with(with(schema, "description", help), "default", default[key].clone()))
    }

    fn scenario(&self, algorithm: &Algorithm) -> Value {
        let plain = Scenario::new(algorithm);
        let defaults = plain.to_full_json();
        let (size_key, most) = algorithm.size_key();
        let options =
            self.options(&algorithm.options, &[algorithm.name, "option"].join("."), &plain);
        let rules = algorithm
            .rules
            .iter()
            .map(|rule| (rule.name, self.0.text_at(&[algorithm.name, "rule", rule.name, "help"])));
        let broken = match algorithm.rules[..] {
            [] => list(false.into(), 0),
            _ => list(choice(rules), limits::ACTIONS),
        };
        let mut entries = vec![
            ("$schema", json!({ "type": "string" })),
            ("algorithm", true.into()),
            self.key("format", json!({ "const": FORMAT })),
            self.key("revision", count(1, u32::MAX)),
            self.key("title", defined("text")),
            self.setting(size_key, count(1, most), &defaults),
            self.key("names", by_node(defined("text"))),
            self.setting("seed", count(0, u32::MAX), &defaults),
            self.setting("until_ms", defined("time"), &defaults),
            self.key("options", options),
            self.key("broken", broken),
            self.key("actions", list(self.timed_action(algorithm), limits::ACTIONS)),
            self.key("captions", list(defined("caption"), limits::CAPTIONS)),
            self.exercise(algorithm),
        ];
        if algorithm.has_network() {
            entries.extend([
                self.key("progress_ms", defined("period")),
                self.key("regions", defined("regions")),
                self.key("network", defined("first-network")),
                self.setting("disk_ms", defined("range"), &defaults),
                self.key("initial", self.initial(&plain)),
            ]);
        } else {
            entries.push(self.key("workload", self.workload(&plain)));
        }
        if algorithm.name == hustings_core::script::NAME {
            entries.push(self.key("script", json!({ "type": "string" })));
        }
        object(entries, &[])
    }

    fn options(&self, specs: &[OptionSpec], strings: &str, plain: &Scenario) -> Value {
        let mut other = Scenario { size: 2 * plain.size, ..plain.clone() };
        other.network.latency = Span::from(1000 * MILLISECOND);
        let option = |spec: &OptionSpec| {
            let default = (spec.default)(&plain.setup());
            let mut help = self.0.text_at(&[strings, spec.key, "help"]);
            if default != (spec.default)(&other.setup()) {
                help = [help, self.0.text("schema.derived")].join(" ");
            }
            let schema = with(of_kind(spec.kind), "description", help);
            (spec.key, with(schema, "default", default.to_json()))
        };
        object(specs.iter().map(option), &[])
    }

    fn initial(&self, plain: &Scenario) -> Value {
        let entry = |spec: &InitialSpec| {
            let [first, second] =
                [0, 1].map(|index| (spec.default)(&plain.setup(), NodeId::at(index)));
            let default = (first == second).then(|| first.to_json());
            // A new algorithm's own keys need no description.
            let help = self.0.lookup(&["schema.initial", spec.key].join("."));
            (spec.key, with(with(of_kind(spec.kind), "description", help), "default", default))
        };
        let state = object([&DOWN].into_iter().chain(&plain.algorithm.initial).map(entry), &[]);
        by_node(state)
    }

    fn workload(&self, plain: &Scenario) -> Value {
        let recipes =
            Recipe::ALL.map(|it| self.key(it.name(), self.options(it.keys(), "workload", plain)));
        let others = [
            self.key("tasks", list(self.task(Task::LISTED_KEYS), MOST_TASKS as usize)),
            (
                "leaf_ms",
                with(defined("range"), "description", self.0.text("workload.leaf_ms.help")),
            ),
        ];
        let kinds: Value =
            Workload::KINDS.iter().map(|kind| json!({ "required": [kind] })).collect();
        with(object(recipes.into_iter().chain(others), &[]), "oneOf", kinds)
    }

    fn task(&self, keys: &[&str]) -> Value {
        let entries = [
            self.key("ms", defined("range")),
            self.key("blocks", of_kind(Kind::Flag)),
            self.key("wakes", defined("woken-task")),
            self.key("worker", defined("node")),
            self.key("count", count(1, MOST_TASKS)),
        ];
        let task = object(entries.into_iter().filter(|(key, _)| keys.contains(key)), &[]);
        let blocks =
            json!({ "required": ["blocks"], "properties": { "blocks": { "const": true } } });
        with(task, "anyOf", json!([{ "required": ["ms"] }, blocks]))
    }

    fn timed_action(&self, algorithm: &Algorithm) -> Value {
        let names = algorithm.actions().into_iter();
        let (bare, others): (Vec<_>, Vec<_>) = names.partition(|&name| name == "heal");
        let help = |name| self.0.text_at(&["schema.action", name]);
        let bodies = others.into_iter().map(|name: &'static str| {
            (name, with(self.action(name, algorithm), "description", help(name)))
        });
        let one = with(with(object(bodies, &[]), "minProperties", 1), "maxProperties", 1);
        let bare = bare.into_iter().map(|name| json!({ "const": name, "description": help(name) }));
        let forms = json!({ "anyOf": bare.chain([one]).collect::<Value>() });
        object(
            [self.key("at_ms", defined("range")), self.after_events(), ("do", forms)],
            &["at_ms", "do"],
        )
    }

    fn action(&self, name: &str, algorithm: &Algorithm) -> Value {
        let who = || defined(if algorithm.has_network() { "who" } else { "node" });
        let all = |entries: [Entry; 2]| object(entries.clone(), &entries.map(|(key, _)| key));
        let group = |items| list(items, limits::NODES as usize + 1);
        match name {
            "cut" | "cut_one_way" | "mend" => with(pair(who()), "uniqueItems", true),
            "crash" | "restart" | "pause" | "resume" | "isolate" if algorithm.has_network() => {
                defined("who-or-region")
            }
            "partition" | "split" => group(group(defined("who-or-region"))),
            "link" => defined("link"),
            "disk" => all([("node", who()), ("ms", defined("range"))]),
            "clock" => {
                let (least, most) = (1.0 / f64::from(Rate::MOST), Rate::MOST);
                let rate = json!({ "type": "number", "minimum": least, "maximum": most });
                all([("node", who()), ("rate", rate)])
            }
            "write" => all([("node", who()), ("value", defined("text"))]),
            "deliver" | "drop" | "duplicate" => defined("message"),
            "expire" => {
                let named =
                    object([("node", who()), self.key("timer", defined("text"))], &["node"]);
                json!({ "anyOf": [who(), named] })
            }
            "delay" => defined("delayed-message"),
            "network" => defined("network"),
            "timer" => all([("node", who()), ("in_ms", defined("time"))]),
            "reconfigure" => {
                let voters = ("voters", with(of_kind(Kind::Nodes), "minItems", 1));
                object(
                    [("node", who()), voters, ("learners", of_kind(Kind::Nodes))],
                    &["node", "voters"],
                )
            }
            "transfer" => all([("node", who()), ("to", defined("node"))]),
            "submit" => self.task(Task::SUBMITTED_KEYS),
            "slow" => {
                let factor = json!({ "type": "number", "minimum": 1, "maximum": Slowness::MOST });
                all([("worker", who()), ("factor", factor)])
            }
            _ => who(),
        }
    }

    fn after_events(&self) -> Entry {
        self.key("after_events", count(0, limits::EVENTS))
    }

    fn exercise(&self, algorithm: &Algorithm) -> Entry {
        let described = |(key, schema): Entry| {
            (key, with(schema, "description", self.0.text_at(&["schema.exercise", key])))
        };
        let entries = [
            ("task", defined("words")),
            ("hint", defined("words")),
            ("goal", json!({ "type": "object", "minProperties": 1 })),
            ("allow", list(json!({ "enum": algorithm.actions() }), limits::ACTIONS)),
            ("most_actions", count(0, limits::ACTIONS as u32)),
            ("from_ms", defined("time")),
            ("trials", count(0, Exercise::MOST_TRIALS)),
            ("given", count(0, u32::MAX)),
        ];
        described(("exercise", object(entries.map(described), &["task", "goal"])))
    }

    fn caption(&self) -> Value {
        let words = defined("words");
        let entries = [
            self.key("at_ms", defined("time")),
            self.after_events(),
            self.key("text", words.clone()),
            self.key("highlight", of_kind(Kind::Nodes)),
            self.key("tab", defined("text")),
            self.key("choices", list(words, limits::CHOICES)),
            self.key("answer", count(1, limits::CHOICES as u32)),
            self.key("expect", json!({})),
        ];
        let together = json!({ "choices": ["answer"], "answer": ["choices"] });
        with(object(entries, &["at_ms", "text"]), "dependencies", together)
    }

    fn definitions(&self) -> Value {
        let time = |least| json!({ "type": "number", "minimum": time::to_json(least), "maximum": time::to_json(limits::TIME) });
        let range = |end| json!({ "anyOf": [defined(end), pair(defined(end))] });
        let probability = || json!({ "type": "number", "minimum": 0, "maximum": 1 });
        let defaults = &Conditions::default().change_from(None).to_json();
        let network = [
            self.setting("latency_ms", defined("range"), defaults),
            self.setting("loss", probability(), defaults),
            self.setting("duplicate", probability(), defaults),
        ];
        let links = self.key("links", list(defined("link"), limits::LINKS));
        let first_network =
            network.clone().into_iter().chain([links, self.key("manual", of_kind(Kind::Flag))]);
        let end = json!({ "anyOf": [defined("node"), defined("region")] });
        let own = network.clone().map(|(key, mut schema)| {
            schema.as_object_mut().expect("a setting is an object").shift_remove("default");
            (key, schema)
        });
        let link = [self.key("between", pair(end))].into_iter().chain(own);
        let members = with(of_kind(Kind::Nodes), "minItems", 1);
        let place = self.key("place", with(count(1, limits::IN_FLIGHT as u32), "default", 1));
        let message = [("from", defined("who")), ("to", defined("who")), place];
        let delayed = message.clone().into_iter().chain([("by_ms", defined("time"))]);
        json!({
            "time": time(0),
            "period": time(1),
            "range": range("time"),
            "period-range": range("period"),
            "text": { "anyOf": [{ "type": "string" }, { "type": "number" }] },
            "node": { "anyOf": [count(1, limits::NODES), pattern("[1-9][0-9]*")] },
            "who": { "anyOf": [defined("node"), { "enum": ["leader", "former-leader"] }] },
            "region": { "type": "string", "maxLength": limits::REGION_NAME, "pattern": "[^0-9 ]" },
            "who-or-region": { "anyOf": [defined("who"), defined("region")] },
            "regions": {
                "type": "object", "maxProperties": limits::REGIONS,
                "propertyNames": defined("region"), "additionalProperties": members,
            },
            "link": with(object(link, &["between"]), "minProperties", 2),
            "first-network": object(first_network, &[]),
            "network": object(network, &[]),
            "message": object(message, &["from", "to"]),
            "delayed-message": object(delayed, &["from", "to", "by_ms"]),
            "woken-task": self.task(Task::WOKEN_KEYS),
            "words": { "anyOf": [
                defined("text"),
                { "type": "object", "minProperties": 1, "additionalProperties": defined("text") },
            ] },
            "caption": self.caption(),
        })
    }
}
