//! Nodes' names: in scenarios, sentences and exports.

use crate::support::{at, report, scenario, transcript};
use hustings_core::export::Excerpt;
use hustings_core::playback::Playback;
use hustings_core::text::Narrator;
use hustings_core::{Format, Link, frames, registry, write_export};
use serde_json::{Value, json};

fn named(names: Value) -> Value {
    json!({"algorithm": "raft", "until_ms": 300, "names": names})
}

fn refusal(json: &Value) -> String {
    registry().read(json).unwrap_err().to_string()
}

#[test]
fn names_change_the_sentences_and_nothing_else() {
    let (plain, renamed) = (named(Value::Null), named(json!({"5": " sfo-1 ", "1": "fra-1"})));
    assert!(transcript(&plain).contains("S1 votes for S5:"));
    assert!(transcript(&renamed).contains("fra-1 votes for sfo-1:"));
    assert_eq!(report(&plain), report(&renamed));
    assert_eq!(report(&renamed)["nodes"][0]["voted_for"], 5);

    let link = Link::to(scenario(&renamed)).fragment().unwrap();
    let opened = Link::read(&link, registry()).unwrap().scenario;
    assert_eq!(opened.to_json()["names"], json!({"1": "fra-1", "5": "sfo-1"}));
    assert_eq!(
        scenario(&json!({"algorithm": "work-stealing"})).all_names(),
        ["W1", "W2", "W3", "W4"]
    );
}

#[test]
fn a_name_that_could_mislead_is_refused() {
    for (names, cause) in [
        (json!({"1": " "}), "names.1: a name cannot be empty"),
        (json!({"1": "\u{200b}"}), "names.1: a name cannot be empty"),
        (json!({"1": "x".repeat(65)}), "at most 64 characters"),
        (json!({"1": "a\nb"}), "invisible"),
        (json!({"1": "a\u{1b}[2J"}), "invisible"),
        (json!({"1": "a\u{202e}b"}), "invisible"),
        (json!({"1": "2"}), "“2” cannot be a name"),
        (json!({"1": 7}), "“7” cannot be a name"),
        (json!({"1": "Leader"}), "“Leader” cannot be a name"),
        (json!({"1": "a", "2": "A"}), "names.2: the node with ID 1 is already called “A”"),
        (json!({"1": "S2"}), "names.1: the node with ID 2 is already called “S2”"),
        (json!({"1": "a", "01": "b"}), "listed twice"),
        (json!({"6": "a"}), "names.6: there is no node with ID 6"),
        (json!(["a"]), "names: expected an object"),
    ] {
        let message = refusal(&named(names));
        assert!(message.contains(cause), "{message}");
    }
    let from_zero = json!({"1": "S0", "2": "S1", "3": "S2", "4": "S3", "5": "S4"});
    assert!(transcript(&named(from_zero)).contains("S0 votes for S4:"));
}

#[test]
fn an_edit_keeps_the_names_that_still_have_a_node() {
    let before = scenario(&named(json!({"1": "a", "5": "e"})));
    let patch = json!({"nodes": 3, "algorithm": "zab"});
    assert_eq!(before.edited(&patch).unwrap().all_names(), ["a", "S2", "S3"]);
    let dropped = before.dropped_by(&patch).unwrap().unwrap();
    assert_eq!(Narrator::english().say(&dropped), "That change removed 1 name.");
}

#[test]
fn a_caption_follows_a_renamed_node() {
    let mut json = named(json!({"1": "fra"}));
    json["captions"] = json!([{"at_ms": 0, "text": "S1's vote, S12, XS1 与S1、S2"}]);
    let captions = scenario(&json).describe(Narrator::english()).captions;
    assert_eq!(captions[0].text, "fra's vote, S12, XS1 与fra、S2");
}

#[test]
fn a_sentence_marks_exactly_its_nodes_with_their_roles_then() {
    let mut json = named(json!({"1": "A", "2": "😀"}));
    json["actions"] = json!([at(250, json!({"write": {"node": 1, "value": "😀 S5"}}))]);
    let mut playback = Playback::new(scenario(&json));
    playback.seek(300_000);
    let all: Vec<u32> = (0..playback.events()).collect();
    let events = frames::tell(&mut playback, &all, Narrator::english());
    let marked = |opening: &str| {
        let event = events.iter().find(|it| it.text.starts_with(opening)).unwrap();
        let units: Vec<u16> = event.text.encode_utf16().collect();
        let mentions = event.mentions.iter().map(|it| {
            let name = String::from_utf16(&units[it.start as usize..it.end as usize]).unwrap();
            format!("{name} {}", it.role.unwrap().name())
        });
        mentions.collect::<Vec<_>>()
    };
    assert_eq!(
        marked("A client sends “set 😀 S5” to A."),
        ["A follower", "A follower", "S5 leader"]
    );
    assert_eq!(marked("😀 votes")[..2], ["😀 follower", "S5 candidate"]);
}

fn exported(json: &Value, format: Format) -> String {
    let excerpt = Excerpt {
        from_ms: 0.0,
        until_ms: 200.0,
        after_events: None,
        heartbeats: false,
        by_time: false,
        dark: false,
    };
    let mut written = String::new();
    write_export(&scenario(json), format, &excerpt, Narrator::english(), &mut |text| {
        written += text;
        true
    })
    .unwrap();
    written
}

#[test]
fn exports_use_the_names_and_keep_them_text() {
    let names = json!({"1": "<b>\"a\";#&", "2": "a b", "3": "a-b", "4": "network"});
    let cluster = named(names.clone());
    let mermaid = exported(&cluster, Format::Mermaid);
    assert!(mermaid.contains("participant n1 as #60;b#62;#34;a#34;#59;#35;#38;\n"), "{mermaid}");
    assert!(mermaid.contains("participant n5 as S5\n"));

    let shiviz = exported(&cluster, Format::Shiviz);
    let stamps = shiviz.lines().skip(2).step_by(2).map(|line| line.split_once(' ').unwrap());
    let mut hosts = Vec::new();
    for (host, clock) in stamps {
        assert!(serde_json::from_str::<Value>(clock).unwrap()[host].is_number());
        hosts.push(host);
    }
    assert_eq!(hosts[..5], ["-b--a----", "a-b", "a-b-3", "network-4", "S5"]);

    let first: Value =
        serde_json::from_str(exported(&cluster, Format::Jsonl).lines().next().unwrap()).unwrap();
    assert_eq!((&first["node"], &first["run"]["names"]), (&json!(1), &names));

    let pool = json!({"algorithm": "work-stealing", "names": {"1": names["1"]}});
    for svg in [&cluster, &pool].map(|json| exported(json, Format::Svg)) {
        assert!(svg.contains("&lt;b&gt;") && !svg.contains("<b>"), "{svg}");
    }
    let trace: Value = serde_json::from_str(&exported(&pool, Format::Chrome)).unwrap();
    let threads = trace["traceEvents"].as_array().unwrap().iter();
    let threads = threads.filter(|it| it["name"] == "thread_name").map(|it| &it["args"]["name"]);
    assert_eq!(threads.take(2).collect::<Vec<_>>(), [&names["1"], &json!("W2")]);
}
