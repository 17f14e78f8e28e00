//! Scenarios, links and experiments, built from the algorithms' own tables.

use super::damage;
use super::dice::Dice;
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use hustings_core::pool::Recipe;
use hustings_core::scenario::{Algorithm, DOWN, Kind, OptionSpec, json};
use hustings_core::{READY_EXPERIMENTS, limits, registry};
use serde_json::{Value, json};

/// A text as a user might give it.
pub fn any(dice: &mut Dice) -> String {
    let form = dice.below(10);
    let mut document = match form {
        0 => experiment(dice),
        1 | 2 => json!({
            "scenario": scenario(dice),
            "at_ms": dice.perhaps(2, Dice::time),
            "digest": dice.perhaps(2, Dice::text),
            "experiment": dice.perhaps(4, experiment),
        }),
        _ => scenario(dice),
    };
    if dice.one_in(6) {
        damage::value(dice, &mut document);
    }
    let mut text = document.to_string();
    if dice.one_in(15) {
        text = damage::text(dice, &text);
    }
    if matches!(form, 1 | 2) {
        let compressed = miniz_oxide::deflate::compress_to_vec_zlib(text.as_bytes(), 1);
        text = format!("https://example.org/#v1-{}", BASE64_URL_SAFE_NO_PAD.encode(compressed));
        if dice.one_in(5) {
            text = damage::text(dice, &text);
        }
    }
    text
}

pub fn scenario(dice: &mut Dice) -> Value {
    let algorithm = &dice.pick(&Vec::from_iter(registry().iter()));
    let (size_key, most) = algorithm.size_key();
    let size = if dice.one_in(5) { dice.count(1, most) } else { 1 + dice.below(7) as u32 } as usize;
    // Faults meet each other only if they come close together.
    let stretch = dice.pick(&[1, 50, 1000, 1000, 4000]);
    let is_manual = algorithm.has_network() && dice.one_in(5);
    let timed = |dice: &mut Dice| {
        let at = if dice.one_in(12) { dice.range() } else { dice.below(stretch).into() };
        let action = match dice.below(6) {
            0 if is_manual => json!({ "expire": id(dice, size) }),
            1..=3 if is_manual => {
                json!({ "deliver": { "from": id(dice, size), "to": id(dice, size) } })
            }
            _ => action(dice, algorithm, size),
        };
        json!({ "at_ms": at, "do": action })
    };
    let most_actions = dice.pick(&[0, 5, 30, 120]);
    let mut scenario = json!({
        "algorithm": algorithm.name,
        size_key: size,
        "title": dice.perhaps(3, Dice::text),
        "seed": dice.count(0, u32::MAX),
        "until_ms": dice.perhaps(4, Dice::time),
        "options": settings(dice, &algorithm.options, size),
        "broken": algorithm.rules.iter().filter(|_| dice.one_in(4)).map(|it| it.name).collect::<Value>(),
        "actions": dice.list(most_actions, timed),
        "captions": dice.perhaps(5, |dice| dice.list(3, |dice| caption(dice, size))),
        "exercise": dice.perhaps(5, |dice| exercise(dice, algorithm, size)),
    });
    if !algorithm.has_network() {
        scenario["workload"] = workload(dice, size);
    } else {
        scenario["network"] = dice.perhaps(2, network);
        scenario["network"]["manual"] = is_manual.then_some(true).into();
        scenario["progress_ms"] = dice.perhaps(4, Dice::time);
        if dice.one_in(3) {
            add_regions(dice, &mut scenario, size, stretch);
        }
        scenario["disk_ms"] = dice.perhaps(3, Dice::range);
        for _ in 0..dice.pick(&[0, 0, 1, size]) {
            let node = id(dice, size).to_string();
            for spec in [&DOWN].into_iter().chain(&algorithm.initial) {
                scenario["initial"][&node][spec.key] =
                    dice.perhaps(2, |it| setting(it, spec.kind, size));
            }
        }
    }
    scenario
}

fn id(dice: &mut Dice, size: usize) -> Value {
    (1 + dice.below(size)).into()
}

fn settings(dice: &mut Dice, specs: &[OptionSpec], size: usize) -> Value {
    let rarity = dice.pick(&[1, 3, 3, 10]);
    let entry =
        |spec: &OptionSpec| (spec.key, dice.perhaps(rarity, |it| setting(it, spec.kind, size)));
    json::object(specs.iter().map(entry))
}

fn setting(dice: &mut Dice, kind: Kind, size: usize) -> Value {
    match kind {
        Kind::Flag => dice.one_in(2).into(),
        Kind::Count(min, max) => dice.count(min, max).into(),
        Kind::Integer(min, _) if dice.one_in(4) => {
            (-i64::from(dice.count(0, min.unsigned_abs()))).into()
        }
        Kind::Integer(_, max) => dice.count(0, max).into(),
        Kind::Time => dice.time().into(),
        Kind::Period => dice.time().max(0.001).into(),
        Kind::Range | Kind::PeriodRange => dice.range(),
        Kind::Choice(names) => dice.pick(names).into(),
        Kind::Node => id(dice, size),
        Kind::Nodes => dice.list(size, |dice| id(dice, size)),
        Kind::Log => {
            let length = dice.pick(&[0, 1, 2, 3, 5, 40]);
            let highest = dice.pick(&[3, 3, limits::INITIAL_NUMBER]);
            let mut terms: Vec<u32> = (0..length).map(|_| dice.count(1, highest)).collect();
            if !dice.one_in(8) {
                terms.sort_unstable();
            }
            terms.into()
        }
        Kind::Commit => dice.count(0, 5).into(),
        Kind::Ballot => format!("{}.{}", dice.count(1, 3), dice.count(1, size as u32)).into(),
        Kind::Proposal => {
            json!({ "ballot": setting(dice, Kind::Ballot, size), "value": dice.pick(&["A", "B"]) })
        }
        Kind::Proposals => {
            dice.list(5, |dice| dice.perhaps(2, |it| setting(it, Kind::Proposal, size)))
        }
    }
}

fn network(dice: &mut Dice) -> Value {
    json!({
        "latency_ms": dice.perhaps(2, Dice::range),
        "loss": dice.perhaps(3, Dice::probability),
        "duplicate": dice.perhaps(3, Dice::probability),
    })
}

fn link(dice: &mut Dice, between: Value) -> Value {
    let mut link = network(dice);
    (link["between"], link["latency_ms"]) = (between, dice.range());
    link
}

/// Puts the nodes in regions, gives some of those links of their own, and acts on them.
fn add_regions(dice: &mut Dice, scenario: &mut Value, size: usize, stretch: usize) {
    let names = &["a", "b", "东"][..size.min(3)];
    for (place, name) in names.iter().enumerate() {
        scenario["regions"][name] = (1 + place..=size).step_by(3).collect();
    }
    scenario["network"]["links"] = dice.list(4, |dice| {
        let between = json!([dice.pick(names), dice.pick(names)]);
        link(dice, between)
    });
    for _ in 0..dice.below(8) {
        let verb = dice.pick(&["crash", "restart", "pause", "resume", "isolate"]);
        let timed = json!({ "at_ms": dice.below(stretch), "after_events": dice.perhaps(4, |it| it.below(4)), "do": { verb: dice.pick(names) } });
        scenario["actions"].as_array_mut().unwrap().push(timed);
    }
}

pub fn action(dice: &mut Dice, algorithm: &Algorithm, size: usize) -> Value {
    let who = |dice: &mut Dice| {
        if algorithm.has_network() && dice.one_in(4) { "leader".into() } else { id(dice, size) }
    };
    let (first, second) = (who(dice), who(dice));
    let name = dice.pick(&algorithm.actions());
    let body = match name {
        "heal" => return name.into(),
        "cut" | "cut_one_way" | "mend" if first == second => return "heal".into(),
        "cut" | "cut_one_way" | "mend" => json!([first, second]),
        "partition" | "split" => {
            let mut groups = vec![Vec::new(); 4];
            (1..=size).for_each(|node| groups[dice.below(4)].push(Value::from(node)));
            groups[3] = dice.pick(&[vec![], vec!["leader".into()]]);
            groups.into()
        }
        "write" => json!({ "node": first, "value": dice.text() }),
        "expire" if dice.one_in(2) => {
            let timer = dice.pick(&["election", "Heartbeat", "retry", "sticky", "expiry", ""]);
            json!({ "node": first, "timer": timer })
        }
        "deliver" | "drop" | "duplicate" => {
            json!({ "from": first, "to": second, "place": dice.count(1, 2) })
        }
        "delay" => json!({ "from": first, "to": second, "by_ms": dice.time() }),
        "network" => network(dice),
        "timer" => json!({ "node": first, "in_ms": dice.time() }),
        "link" if size == 1 => return "heal".into(),
        "link" => {
            let between = json!([1, 2 + dice.below(size - 1)]);
            link(dice, between)
        }
        "disk" => json!({ "node": first, "ms": dice.range() }),
        "clock" => {
            json!({ "node": first, "rate": dice.pick(&[0.001, 0.3, 1.0, 1.0001, 2.0, 1000.0]) })
        }
        "reconfigure" => {
            let mut parts = vec![Vec::new(); 3];
            (1..=size).for_each(|node| parts[if node == 1 { 0 } else { dice.below(3) }].push(node));
            json!({ "node": first, "voters": parts[0], "learners": parts[1] })
        }
        "transfer" => json!({ "node": first, "to": id(dice, size) }),
        "submit" => task(dice, Some(size)),
        "slow" => json!({ "worker": first, "factor": dice.pick(&[1.0, 1.005, 3.0, 1000.0]) }),
        _ => first,
    };
    json!({ name: body })
}

fn task(dice: &mut Dice, workers: Option<usize>) -> Value {
    let mut task = json!({ "ms": dice.range(), "wakes": dice.perhaps(3, |dice| task(dice, None)) });
    if dice.one_in(4) {
        task["blocks"] = true.into();
        task["ms"] = dice.perhaps(2, Dice::range);
    }
    if let Some(size) = workers {
        task["worker"] = dice.perhaps(2, |dice| id(dice, size));
    }
    task
}

fn workload(dice: &mut Dice, size: usize) -> Value {
    if dice.one_in(3) {
        let listed = |dice: &mut Dice| {
            let mut task = task(dice, Some(size));
            task["count"] = dice.perhaps(4, |dice| dice.count(1, 2000));
            task
        };
        return json!({ "tasks": dice.list(8, listed) });
    }
    let recipe = dice.pick(&Recipe::ALL);
    json!({ recipe.name(): settings(dice, recipe.keys(), size) })
}

fn caption(dice: &mut Dice, size: usize) -> Value {
    let asks = dice.one_in(2);
    json!({
        "at_ms": dice.time(),
        "text": if dice.one_in(2) { dice.text() } else { json!({ "zh-CN": dice.text(), "": "?" }) },
        "highlight": setting(dice, Kind::Nodes, size),
        "tab": dice.perhaps(2, Dice::text),
        "choices": asks.then(|| [dice.text(), dice.text()]),
        "answer": asks.then(|| dice.count(1, 2)),
        "expect": dice.perhaps(2, |_| json!({ "leaders": [1] })),
    })
}

fn exercise(dice: &mut Dice, algorithm: &Algorithm, size: usize) -> Value {
    let (node, number) = (id(dice, size), dice.count(0, 3));
    let goals = [
        json!({ "leaders": [node] }),
        json!({ "leaders": { "some": {}, "min": number } }),
        json!({ "nodes": { node.to_string(): { "role": { "not": "down" } } } }),
        json!({ "nodes": { "every": { "log": { "1": { "any_of": [number, { "min": 2 }] } } } } }),
        json!({ "violations": { "some": { "property": "election-safety" } } }),
        json!({ "not": { "violations": [] } }),
        json!({ "requests": { "some": { "value": dice.text() } } }),
    ];
    let allowed = |dice: &mut Dice| {
        algorithm.actions().into_iter().filter(|_| !dice.one_in(4)).collect::<Value>()
    };
    json!({
        "task": dice.text(),
        "goal": dice.pick(&goals),
        "allow": dice.perhaps(2, allowed),
        "most_actions": dice.perhaps(2, |dice| dice.count(0, 200)),
        "from_ms": dice.perhaps(4, Dice::time),
        "given": dice.perhaps(2, |dice| dice.count(0, 200)),
        "trials": 1,
    })
}

/// Some keys of another scenario, as a form or a series would send them.
pub fn patch(dice: &mut Dice) -> Value {
    let mut patch = scenario(dice);
    patch.as_object_mut().unwrap().retain(|_, _| dice.one_in(5));
    patch
}

fn experiment(dice: &mut Dice) -> Value {
    const PATHS: &[&str] = &[
        "nodes",
        "workers",
        "seed",
        "algorithm",
        "network.loss",
        "network.latency_ms",
        "until_ms",
        "options.heartbeat_ms",
        "actions.0.at_ms",
        "actions.99999999999.do",
        "nodes.0.x",
        "",
        "..",
    ];
    const VALUES: &[&str] = &[
        "3, 5",
        "1..4",
        "0..0.2:0.1",
        "1..2:1e-300",
        "-1e308..1e308",
        "5..1",
        "1-2，3–4",
        "raft、zab",
        ",",
    ];
    if dice.one_in(3) {
        let mut ready = json::parse(dice.pick(READY_EXPERIMENTS).1).unwrap();
        damage::value(dice, &mut ready);
        return ready;
    }
    let series = |dice: &mut Dice| match dice.below(3) {
        0 => dice.pick(&Vec::from_iter(registry().iter())).name.into(),
        1 => json!({ "label": dice.text(), "patch": patch(dice) }),
        _ => json!({ "set": { dice.pick(PATHS): dice.time() } }),
    };
    json!({
        "title": dice.perhaps(2, Dice::text),
        "scenario": scenario(dice),
        "series": dice.list(2, series),
        "sweep": dice.perhaps(2, |dice| json!({ "path": dice.pick(PATHS), "values": dice.pick(VALUES) })),
        "trials": dice.count(1, 1_000_000_000),
    })
}
