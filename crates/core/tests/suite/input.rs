//! Scenarios and links as people bring them, and input that must be refused.

use crate::support::{at, report, scenario, with_seed};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use hustings_core::scenario::Scenario;
use hustings_core::text::Narrator;
use hustings_core::{Link, limits, registry};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

const CLEAN: &str = r#"{
  "title": "脑裂 🧠 // not /* a comment */, ]",
  "algorithm": "raft",
  "broken": ["majority"],
  "actions": [
    { "at_ms": 1000, "do": { "write": { "node": "leader", "value": "值 👩‍👩‍👧" } } },
    { "at_ms": 2000, "do": "heal" }
  ]
}"#;

fn clean() -> Scenario {
    scenario(&serde_json::from_str(CLEAN).unwrap())
}

fn url(link: &Link) -> String {
    format!("https://example.org/hustings/{}", link.fragment().unwrap())
}

/// A link to any envelope, sound or not.
fn link_holding(envelope: &[u8]) -> String {
    let compressed = miniz_oxide::deflate::compress_to_vec_zlib(envelope, 1);
    format!("#v1-{}", BASE64_URL_SAFE_NO_PAD.encode(compressed))
}

#[track_caller]
fn assert_refused(text: &str, words: &[&str]) {
    let problem = Link::read(text, registry()).expect_err("it should be refused");
    let message = problem.to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message:?} lacks one of {words:?}");
    assert_ne!(problem.message(Narrator::for_language("zh-CN")), message);
}

#[track_caller]
fn assert_raft_refuses(mut settings: Value, words: &[&str]) {
    settings["algorithm"] = "raft".into();
    assert_refused(&settings.to_string(), words);
}

#[test]
fn a_scenario_reads_the_same_however_it_was_saved_or_copied() {
    let commented = CLEAN.replace(",\n", ", // it's a \"注释\n");
    for text in [
        format!("\u{feff}{CLEAN}"),
        format!("\n\t /** first **/ {CLEAN} // last"),
        format!("// first\n{CLEAN}\n\n"),
        format!("```json\n{CLEAN}\n```"),
        format!("Try `this`:\r\n```jsonc\r\n// first\r\n{CLEAN}\r\n```\r\nIt isn't {{long}}."),
        format!("```{CLEAN}```"),
        format!("```json\n{CLEAN}"),
        format!("~~~\n{CLEAN}\n~~~"),
        format!("`{CLEAN}`"),
        format!("// `first`\n{CLEAN}"),
        format!("\u{200b}{CLEAN}"),
        CLEAN.replace('\n', "\u{a0}\n"),
        commented.replace('\n', "\r\n"),
        commented.replace('\n', "\r"),
        commented,
        CLEAN.replace("\"heal\" }\n  ]", "\"heal\", }, /* no more */\n  ],"),
        CLEAN.replace("\n  ", "\n\u{a0}\u{3000}"),
        CLEAN.replace("raft", "Raft").replace("leader", "LEADER").replace("majority", "Majority"),
        CLEAN.replace("1000", "1e3").replace("2000", "[2000.0, 2000]"),
        CLEAN.replacen('{', r#"{ "$schema": "scenario.schema.json", "format": 1,"#, 1),
    ] {
        assert_eq!(Link::read(&text, registry()).map(|link| link.scenario), Ok(clean()), "{text}");
    }
}

#[test]
fn every_algorithm_is_known_in_capitals() {
    for algorithm in registry().iter() {
        let capitals = json!({"algorithm": algorithm.name.to_uppercase()});
        assert_eq!(scenario(&capitals).algorithm, algorithm);
    }
}

#[test]
fn chinese_and_emoji_reach_the_report() {
    assert_eq!(report(&clean().to_json())["requests"][0]["value"], "值 👩‍👩‍👧");
}

#[test]
fn a_report_does_not_repeat_a_huge_value_whole() {
    for (length, ending) in [(limits::REPORTED_VALUE, ""), (100_000, "…")] {
        let write = at(900, json!({ "write": { "node": "leader", "value": "值".repeat(length) } }));
        let report = report(&json!({ "algorithm": "multi-paxos", "actions": [write] }));
        let kept = json!("值".repeat(limits::REPORTED_VALUE) + ending);
        assert!(report["requests"][0]["value"] == kept);
        assert!(report["nodes"][0]["chosen"].as_array().unwrap().contains(&kept));
    }
}

#[test]
fn a_link_survives_what_chat_and_mail_do_to_it() {
    let encode = |text: &str| utf8_percent_encode(text, NON_ALPHANUMERIC).to_string();
    // The seeds vary the link's length and its last characters.
    for seed in 0..64 {
        let link = Link::to(scenario(&with_seed(&clean().to_json(), seed)));
        let url = url(&link);
        let lines: Vec<_> = url.as_bytes().chunks(31).flat_map(str::from_utf8).collect();
        for text in [
            encode(&url),
            format!("https://example.com/redirect?url={}&data=05", encode(&encode(&url))),
            url.replace('#', "%23"),
            format!("<{url}>"),
            format!("({url})"),
            format!("[{url}]"),
            format!("“{url}”"),
            format!("看这个：（{url}）。"),
            format!("[{}…]({url})", &url[..50]),
            format!("```\n{url}\n```"),
            url.replace('_', "\\_"),
            lines.join("\r\n"),
            lines.join("\n> "),
            lines.join("\u{200b}"),
            lines.join("%0A"),
            url.replace('#', "?utm_source=chat&fbclid=x-1#"),
            format!("{url}?utm_source=chat"),
            format!("{url}&utm_medium=social"),
            format!("{url}."),
            format!("Look at {url} and tell me why"),
            url.split_once('#').unwrap().1.to_owned(),
        ] {
            assert_eq!(Link::read(&text, registry()).as_ref(), Ok(&link), "{text}");
        }
    }
}

#[test]
fn a_link_cut_anywhere_says_so() {
    let url = url(&Link::to(clean()));
    // The very last character may be padding.
    for end in url.find("#v1-").unwrap() + 4..url.len() - 1 {
        assert_refused(&url[..end], &["cut off"]);
    }
}

#[test]
fn a_changed_character_never_gives_another_run() {
    let link = Link::to(clean());
    let url = url(&link);
    for place in url.find("#v1-").unwrap() + 4..url.len() {
        let mut changed = url.clone();
        changed.replace_range(place..=place, "x");
        match Link::read(&changed, registry()) {
            Ok(read) => assert_eq!(read, link),
            Err(_) => assert_refused(&changed, &["The link is"]),
        }
    }
}

#[test]
fn a_newer_format_is_named_before_its_unknown_keys() {
    assert_refused(&url(&Link::to(clean())).replace("#v1-", "#v2-"), &["format 2", "newer"]);
    assert_raft_refuses(json!({"novelty": 1, "format": 2}), &["format 2", "newer"]);
}

#[test]
fn a_misspelling_names_its_place_and_the_nearest_word() {
    assert_refused(r#"{"algoritm": "raft"}"#, &["algoritm", "mean “algorithm”"]);
    assert_refused(r#"{"algorithm": "rfat"}"#, &["algorithm:", "mean “raft”"]);
    for (settings, path, nearest) in [
        (json!({"nodse": 3}), "nodse", "nodes"),
        (json!({"network": {"latency": 3}}), "network.latency", "latency_ms"),
        (json!({"options": {"preVote": true}}), "options.preVote", "pre_vote"),
        (json!({"initial": {"2": {"trem": 1}}}), "initial.2.trem", "term"),
        (json!({"network": {"latncy": 3}}), "network.latncy", "latency_ms"),
        (json!({"options": {"timeout": 3}}), "options.timeout", "election_timeout_ms"),
        (json!({"broken": ["majorty"]}), "broken[0]", "majority"),
        (json!({"actions": [{"at": 1, "do": "heal"}]}), "actions[0].at", "at_ms"),
        (json!({"actions": [at(1, json!({"crsh": 1}))]}), "actions[0].do.crsh", "crash"),
    ] {
        assert_raft_refuses(settings, &[&format!("{path}:"), &format!("mean “{nearest}”")]);
    }
}

#[test]
fn a_word_that_is_near_no_name_gets_the_list_and_no_guess() {
    for word in ["remove", "unpause", "kill", "stop", "delete", "x", ""] {
        let scenario = json!({"algorithm": "raft", "actions": [at(1, json!({word: 1}))]});
        let message = registry().read(&scenario).unwrap_err().to_string();
        assert!(message.contains("crash, restart") && !message.contains("mean"), "{message}");
    }
    assert_refused(r#"{"scenario": {"algorithm": "raft"}}"#, &["an experiment", "hustings trials"]);
    assert_refused(r#"{"summary": "", "scenario": {"algorithm": "raft"}}"#, &["a lesson's file"]);
}

#[test]
fn a_wrong_value_names_its_place_and_its_cause() {
    let act = |action| json!({"actions": [at(0, json!("heal")), at(1, action)]});
    for (settings, path, cause) in [
        (act(json!({"crash": 6})), "actions[1].do.crash", "no node with ID 6"),
        (act(json!({"cut": [1, 0]})), "actions[1].do.cut[1]", "no node with ID 0"),
        (
            act(json!({"partition": [[1], [2, 9]]})),
            "actions[1].do.partition[1][1]",
            "no node with ID 9",
        ),
        (act(json!({"partition": [[1], [2, 1]]})), "actions[1].do.partition", "two groups"),
        (json!({"initial": {"7": {"down": true}}}), "initial.7", "no node with ID 7"),
        (json!({"initial": {"1": {"log": [2, 0]}}}), "initial.1.log[1]", "from 1 to"),
        (json!({"network": {"latency_ms": [15, 5]}}), "network.latency_ms", "reversed"),
        (json!({"network": {"loss": 20}}), "network.loss", "from 0 to 1"),
        (json!({"options": {"heartbeat_ms": 0}}), "options.heartbeat_ms", "above zero"),
        (json!({"options": {"heartbeat_ms": 0.0001}}), "options.heartbeat_ms", "above zero"),
        (json!({"options": {"heartbeat_ms": -1}}), "options.heartbeat_ms", "above zero"),
        (json!({"options": {"heartbeat_ms": "soon"}}), "options.heartbeat_ms", "above zero"),
        (json!({"options": {"election_timeout_ms": [-1, 5]}}), "timeout_ms[0]", "above zero"),
        (json!({"until_ms": -1}), "until_ms", "not below zero"),
        (json!({"nodes": 0}), "nodes", "from 1 to 128"),
    ] {
        assert_raft_refuses(settings, &[path, cause]);
    }
}

#[test]
fn broken_json_names_its_line_and_column() {
    assert_refused("{\r\n\"title\": \"领导\" \"nodes\": 3}", &["Line 2, column 15", "nodes"]);
    assert_refused("{\"title\":\u{a0}\"a\"}", &["Line 1, column 10", "no-break"]);
    assert_refused("{\"nodes\": 3,\n\"nodes\": 4}", &["Line 2", "“nodes” appears twice"]);
    assert_refused(&CLEAN[..CLEAN.len() - 3], &["ends too soon"]);
    assert_refused(" \n", &["empty"]);
    assert_refused("https://example.org/hustings/", &["neither"]);
}

#[test]
fn what_slides_and_keyboards_change_is_named_with_its_fix() {
    for (text, words) in [
        ("{“algorithm”: “raft”}", ["Line 1, column 2", "has “ where JSON needs \" "]),
        ("{'algorithm': 'raft'}", ["Line 1, column 2", "has ' where JSON needs \" "]),
        ("｛\"algorithm\": \"raft\"｝", ["Line 1, column 1", "has ｛ where JSON needs { "]),
        ("好：\n```json {\"nodes\"：3}```", ["Line 2, column 17", "has ： where JSON needs : "]),
        ("{\"nodes\": ３，", ["Line 1, column 11", "has ３ where JSON needs 3 "]),
        ("{\n\"algorithm\": \"raft”\n}", ["Line 2:", "not closed"]),
        (r#"{"Algorithm": "raft"}"#, ["lower case", "Write “algorithm”"]),
        (r#"{"algorithm": "ｒａｆｔ"}"#, ["algorithm:", "Write “raft”"]),
        (r#"{"algorithm": "Multi–Paxos"}"#, ["algorithm:", "Write “multi-paxos”"]),
    ] {
        assert_refused(text, &words);
    }
    for (settings, path) in [
        (json!({"nodes": "3"}), "nodes"),
        (json!({"until_ms": "3"}), "until_ms"),
        (json!({"disk_ms": "3"}), "disk_ms"),
        (json!({"network": {"loss": "0.5"}}), "network.loss"),
        (json!({"options": {"no_op": "true"}}), "options.no_op"),
    ] {
        assert_raft_refuses(settings, &[&format!("{path}:"), "Remove the quotation marks"]);
    }
    assert_raft_refuses(json!({"actions": [at(1, json!({"crash": "boss"}))]}), &["“leader” or"]);
}

#[test]
fn utf_16_without_its_mark_is_named() {
    let ascii = r#"{"algorithm": "raft"}"#;
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        let bytes = ascii.encode_utf16().flat_map(order).collect();
        assert_refused(&String::from_utf8(bytes).unwrap(), &["UTF-16", "Save it as UTF-8"]);
    }
}

#[test]
fn each_limit_admits_its_own_value_and_is_named_past_it() {
    let heals = |count| vec![at(1, json!("heal")); count];
    scenario(
        &json!({"algorithm": "raft", "nodes": 128, "until_ms": 3_600_000, "actions": heals(10_000)}),
    );
    assert_raft_refuses(json!({"nodes": 129}), &["limit of 128"]);
    assert_raft_refuses(json!({"actions": heals(10_001)}), &["limit of 10000"]);
    assert_raft_refuses(json!({"until_ms": 3_600_001}), &["one simulated hour"]);
    assert_raft_refuses(json!({"options": {"heartbeat_ms": 1e300}}), &["one simulated hour"]);
    assert_raft_refuses(json!({"title": "x".repeat(limits::SCENARIO_BYTES)}), &["1 MiB"]);
}

#[test]
fn a_link_that_inflates_or_nests_past_the_limit_is_refused() {
    assert_refused(&link_holding(&vec![b' '; 16 * limits::SCENARIO_BYTES]), &["1 MiB"]);
    for opening in ["[", "{\"a\":"] {
        let nested = format!("{{\"scenario\":{}", opening.repeat(100_000));
        assert_refused(&nested, &["limit of 128 levels"]);
        assert_refused(&link_holding(nested.as_bytes()), &["limit of 128 levels"]);
    }
}

#[test]
fn endless_runs_stop_at_a_named_limit() {
    let events = format!("limit of {} events", limits::EVENTS);
    let in_flight = format!("limit of {} messages in flight", limits::IN_FLIGHT);
    for (mut endless, limit) in [
        (
            json!({"algorithm": "raft", "nodes": 128, "network": {"latency_ms": 0, "duplicate": 1}}),
            &events,
        ),
        (
            json!({"algorithm": "bully", "nodes": 128, "options": {"heartbeat_ms": 0.001}}),
            &in_flight,
        ),
        (
            json!({
                "algorithm": "ring", "initial": {"2": {"down": true}},
                "options": {"answer_timeout_ms": 10_000, "retry_timeout_ms": 0.01},
            }),
            &events,
        ),
    ] {
        endless["until_ms"] = 3_600_000.into();
        let report = report(&endless);
        assert!(report["limit"].as_str().unwrap().contains(limit), "{endless}");
        assert!(report["time_ms"].as_f64().unwrap() < 3_600_000.0);
    }
}

#[test]
fn a_shared_link_with_ten_actions_is_under_600_characters() {
    let actions = [
        json!({"write": {"node": "leader", "value": "5"}}),
        json!({"crash": 3}),
        json!({"partition": [[1, 2], [3, 4, 5]]}),
        json!({"restart": 3}),
        json!({"timeout": 4}),
        json!({"cut_one_way": [4, 5]}),
        json!({"pause": 1}),
        json!({"drop": {"from": 4, "to": 3, "place": 1}}),
        json!({"resume": 1}),
        json!("heal"),
    ];
    let timed = |(step, action)| json!({"at_ms": f64::from(step * 617_389) / 1000.0, "do": action});
    let actions: Vec<_> = (1..).zip(actions).map(timed).collect();
    let scenario = scenario(
        &json!({"algorithm": "raft", "seed": 3_141_592_653u32, "until_ms": 8000, "actions": actions}),
    );
    let digest = report(&scenario.to_json())["digest"].as_str().map(str::to_owned);
    let url = url(&Link { playhead: Some(7_654_321.into()), digest, ..Link::to(scenario) });
    assert!(url.len() < 600, "{}", url.len());
}

#[test]
fn a_link_spells_out_every_option_and_remembers_which_were_stated() {
    use base64::Engine;
    let stated = scenario(&json!({"algorithm": "bully", "options": {"heartbeat_ms": 50}}));
    let fragment = Link::to(stated.clone()).fragment().unwrap();
    let data = fragment.trim_start_matches("#v1-");
    let bytes = base64::engine::general_purpose::URL_SAFE_NO_PAD.decode(data).unwrap();
    let envelope = miniz_oxide::inflate::decompress_to_vec_zlib(&bytes).unwrap();
    let envelope: serde_json::Value = serde_json::from_slice(&envelope).unwrap();
    assert_eq!(envelope["scenario"]["options"], stated.to_full_json()["options"]);
    assert_eq!(envelope["scenario"]["revision"], stated.algorithm.revision());

    let slower = Link::read(&fragment, registry())
        .unwrap()
        .scenario
        .patched(&json!({"network": {"latency_ms": 100}}));
    let options = &slower.unwrap().to_full_json()["options"];
    assert_eq!(
        (&options["heartbeat_ms"], &options["answer_timeout_ms"]),
        (&json!(50), &json!(210))
    );
    assert_eq!(Link::read(&fragment, registry()).unwrap().scenario, stated);
}

#[test]
fn a_file_says_what_was_corrected_only_if_it_is_of_another_revision() {
    let said = |keys: serde_json::Value| {
        let mut file = json!({"algorithm": "raft"});
        hustings_core::scenario::json::merge(&mut file, &keys);
        let read = Link::read(&file.to_string(), registry()).unwrap();
        for saved in [read.scenario.to_json().to_string(), read.fragment().unwrap()] {
            assert_eq!(Link::read(&saved, registry()).unwrap().correction(), None);
        }
        read.correction().map(|it| it.key())
    };
    assert_eq!(said(json!({})), None);
    assert_eq!(said(json!({"format": 1})), Some("revision.earlier"));
    assert_eq!(said(json!({"revision": 1})), Some("revision.earlier"));
    assert_eq!(said(json!({"format": 1, "revision": 99})), Some("revision.later"));
}

#[test]
fn an_edit_says_what_it_drops() {
    let dropped = |from: serde_json::Value, patch| {
        let dropped = scenario(&from).dropped_by(&patch).unwrap();
        dropped.map(|it| hustings_core::text::Narrator::english().say(&it))
    };
    let crash = json!({"algorithm": "raft", "actions": [{"at_ms": 5, "do": {"crash": 4}}]});
    assert_eq!(dropped(crash.clone(), json!({"nodes": 4})), None);
    assert_eq!(dropped(crash, json!({"nodes": 3})).unwrap(), "That change removed 1 action.");
    let tasks = json!({"algorithm": "work-stealing", "workload": {"tasks": [{"ms": 1, "worker": 4, "count": 3}]}});
    assert_eq!(
        dropped(tasks, json!({"workers": 2})).unwrap(),
        "That change moved 3 tasks to other workers."
    );
}
