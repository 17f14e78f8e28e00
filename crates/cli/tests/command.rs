//! `run`, `link`, `show` and `trials`, through the real program.

use hustings_core::scenario::Scenario;
use hustings_core::{Link, registry};
use serde_json::{Value, json};
use std::io::Write;
use std::process::{Command, Stdio};

const SAMPLE: &str = r#"{
  "title": "脑裂 🧠", "algorithm": "Raft", // a comment
  "actions": [{ "at_ms": [900, 1000], "do": { "write": { "node": "leader", "value": "值 🙂" } } },],
}"#;

struct Ran {
    status: i32,
    out: String,
    err: String,
}

impl Ran {
    fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("{}{}", self.out, self.err))
    }

    #[track_caller]
    fn assert_refused(&self, words: &str) {
        assert_eq!((self.status, self.out.as_str()), (2, ""));
        assert!(self.err.contains(words), "{}", self.err);
    }
}

fn hustings(arguments: &[&str], input: impl AsRef<[u8]>) -> Ran {
    let mut child = Command::new(env!("CARGO_BIN_EXE_hustings"))
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // A refusal may come before all of the input is read.
    let _ = child.stdin.take().unwrap().write_all(input.as_ref());
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran {
        status: output.status.code().unwrap(),
        out: text(output.stdout),
        err: text(output.stderr),
    }
}

fn report(input: impl AsRef<[u8]>) -> Value {
    hustings(&["run", "-", "--json"], input).json()
}

#[test]
fn a_file_in_any_usual_encoding_gives_the_same_run() {
    let expected = report(SAMPLE);
    assert_eq!(expected["requests"][0]["value"], "值 🙂");
    let windows = format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n"));
    for (name, bytes) in [
        ("utf-8.json", windows.as_bytes().to_vec()),
        ("场景 utf-16le.json", windows.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("utf-16be.json", windows.encode_utf16().flat_map(u16::to_be_bytes).collect()),
    ] {
        let path = format!("{}/{name}", env!("CARGO_TARGET_TMPDIR"));
        std::fs::write(&path, &bytes).unwrap();
        assert_eq!(hustings(&["run", &path, "--json"], "").json(), expected, "{name}");
        assert_eq!(report(bytes), expected, "{name}");
    }
}

#[test]
fn a_link_gives_the_same_run_as_an_argument_or_as_input() {
    let link = hustings(&["link", "-", "--base", "https://example.org/x/#old"], SAMPLE).out;
    assert!(link.starts_with("https://example.org/x/#v1-"), "{link}");
    let (start, end) = link.trim().split_at(60);
    let mangled = format!("<{}\n{end}?utm_source=chat>.", start.replace('#', "%23"));
    let ran = hustings(&["run", &mangled, "--json"], "");
    assert_eq!((ran.json(), ran.err), (report(SAMPLE), String::new()));
    assert_eq!(report(mangled), report(SAMPLE));
    hustings(&["run", start], "").assert_refused("cut off");
}

#[test]
fn what_show_prints_runs_to_the_same_digest() {
    let examples = registry().iter().map(|it| hustings_core::example(&it).to_json().to_string());
    let derived = json!({
        "algorithm": "ring", "network": {"latency_ms": [0.5, 80], "loss": 0.1},
        "initial": {"2": {"priority": 9}},
    });
    for scenario in examples.chain([SAMPLE.to_owned(), derived.to_string()]) {
        let shown = hustings(&["show", "-"], &scenario).out;
        assert_eq!(report(&shown), report(&scenario), "{shown}");
        assert_eq!(hustings(&["show", "-"], &shown).out, shown);
    }
    let shown = hustings(&["show", "-"], SAMPLE).json();
    assert_eq!(shown["options"]["election_timeout_ms"], json!([150, 300]));
}

#[test]
fn a_run_stops_at_until_then_at_the_playhead_then_at_its_end() {
    let link = Link { playhead: Some(1_234_500.into()), ..Link::read(SAMPLE, registry()).unwrap() }
        .fragment()
        .unwrap();
    assert_eq!(hustings(&["run", &link, "--json", "--until", "20"], "").json()["time_ms"], 20);
    assert_eq!(report(link)["time_ms"], 1234.5);
    assert_eq!(report(SAMPLE)["time_ms"], 4000);
    let crash =
        r#"{"algorithm": "raft", "until_ms": 7, "actions": [{"at_ms": 7, "do": {"crash": 1}}]}"#;
    assert_eq!(report(crash)["nodes"][0]["role"], "down");
}

#[test]
fn a_seed_replaces_the_scenarios() {
    let reseeded = hustings(&["run", "-", "--json", "--seed", "9"], SAMPLE).json();
    assert_eq!(reseeded, report(SAMPLE.replacen('{', r#"{"seed": 9,"#, 1)));
    assert_ne!(reseeded["digest"], report(SAMPLE)["digest"]);
}

#[test]
fn a_replay_that_differs_from_its_link_is_reported() {
    let link = Link { digest: Some("0123".into()), ..Link::read(SAMPLE, registry()).unwrap() };
    let ran = hustings(&["run", &link.fragment().unwrap()], "");
    assert!(ran.err.contains("differs") && ran.err.contains("0123"), "{}", ran.err);
}

#[test]
fn the_exit_status_tells_fine_from_violated() {
    let fine = hustings(&["run", "-"], SAMPLE);
    assert_eq!(fine.status, 0);
    assert!(fine.out.contains(report(SAMPLE)["digest"].as_str().unwrap()));
    let split = r#"{"algorithm": "bully", "actions": [{"at_ms": 500, "do": {"isolate": 5}}]}"#;
    let violated = hustings(&["run", "-"], split);
    assert_eq!((violated.status, hustings(&["run", "-", "--json"], split).status), (1, 1));
    assert!(violated.out.contains("(split-brain)"), "{}", violated.out);
}

#[test]
fn bad_input_gives_status_2_and_its_cause() {
    for command in ["run", "link", "show"] {
        hustings(&[command, "-"], r#"{"algorithm": "raft", "sead": 1}"#).assert_refused("“seed”");
        hustings(&[command, "absent.json"], "").assert_refused("Cannot read absent.json");
    }
    hustings(&["run", "-"], "").assert_refused("empty");
    hustings(&["run", "-"], b"{\"title\": \"\xc4\xd4\xc1\xd1\"}").assert_refused("not UTF-8");
    hustings(&["run", "-"], vec![b' '; 5 << 20]).assert_refused("1 MiB");
    hustings(&["run", "-", "--until", "3600001"], SAMPLE).assert_refused("one simulated hour");
    hustings(&["run", "-", "--lang", "zh-CN"], "{}").assert_refused("缺少");
}

#[test]
fn a_run_that_meets_a_limit_names_it() {
    let endless = r#"{"algorithm": "bully", "nodes": 128, "options": {"heartbeat_ms": 0.001}}"#;
    let ran = hustings(&["run", "-", "--json"], endless);
    assert_eq!(ran.status, 2);
    assert!(ran.err.contains(ran.json()["limit"].as_str().unwrap()), "{}", ran.err);
}

#[test]
fn control_characters_in_a_users_text_never_reach_the_terminal() {
    let text = "\u{1b}[2J\u{9b}1m\u{7}\r\u{202e}";
    let write = json!({"at_ms": 1000, "do": {"write": {"node": "leader", "value": text}}});
    let scenario = json!({"algorithm": "raft", "title": text, "actions": [write]}).to_string();
    for ran in [
        hustings(&["run", "-"], &scenario),
        hustings(&["run", "-", "--json"], &scenario),
        hustings(&["show", "-"], &scenario),
        hustings(&["run", "-"], json!({"algorithm": "raft", text: 1}).to_string()),
    ] {
        let printed = ran.out + &ran.err;
        assert!(printed.contains("\\u001b[2J"), "{printed}");
        assert!(!printed.contains(['\u{1b}', '\u{9b}', '\u{7}', '\r', '\u{202e}']), "{printed:?}");
    }
    assert_eq!(report(scenario)["requests"][0]["value"], text);
}

const FAILOVER: &str = r#"{ "algorithm": "raft", "until_ms": 2000, "actions": [{ "at_ms": 1000, "do": { "crash": "leader" } }] }"#;

fn trials(options: &str, input: &str) -> Ran {
    hustings(&[vec!["trials", "-"], options.split(' ').collect()].concat(), input)
}

#[test]
fn trials_give_the_same_statistics_on_any_number_of_threads() {
    let on = |threads| trials(&format!("--trials 3000 --json --threads {threads}"), FAILOVER);
    let one = on(1);
    assert_eq!((one.status, &one.json()["failover_ms"]["count"]), (0, &json!(3000)));
    assert_eq!([on(2).out, on(7).out], [one.out.as_str(); 2]);
}

#[test]
fn shards_and_ranges_of_seeds_share_a_job() {
    let delivered = |options: &str| {
        trials(&format!("{options} --json"), FAILOVER).json()["delivered"].as_u64().unwrap()
    };
    let shards = (1..=3).map(|shard| delivered(&format!("--trials 100 --shard {shard}/3")));
    assert_eq!(shards.sum::<u64>(), delivered("--trials 100"));
    assert_eq!(delivered("--seeds 1..9") + delivered("--seeds 10..20"), delivered("--seeds 1..20"));
    let last = trials("--seeds 4294967295..4294967295 --json", FAILOVER).json();
    assert_eq!(last["failover_ms"]["worst_seed"], u32::MAX);
    trials("--seeds 9..1", FAILOVER).assert_refused("ascending");
    trials("--shard 0/2", FAILOVER).assert_refused("counted from 1");
    trials("--trials 0", FAILOVER).assert_refused("--trials");
}

#[test]
fn trials_fail_on_a_violation_and_name_a_seed_that_replays_it() {
    let split = r#"{ "algorithm": "bully", "actions": [{ "at_ms": 500, "do": { "partition": [[1, 2]] } }] }"#;
    let ran = trials("--trials 5 --json", split);
    assert_eq!((ran.status, &ran.json()["violations"]), (1, &json!(5)));
    let seed = ran.json()["violation_seed"].to_string();
    assert_eq!(hustings(&["run", "-", "--seed", &seed], split).status, 1);
}

#[test]
fn a_sweep_prints_a_table_json_or_a_link() {
    let sweep = "--trials 20 --algorithms bully,raft --sweep nodes=3..7:2";
    let results = trials(&format!("{sweep} --json"), FAILOVER).json();
    let last = &results["results"][5];
    assert_eq!(
        [&results["trials"], &last["series"], &last["value"]],
        [&json!(120), &json!("Raft"), &json!(7)]
    );
    let table = trials(sweep, FAILOVER).out;
    let row = table.lines().rfind(|line| line.starts_with("Raft")).unwrap();
    assert!(row.ends_with(&last["failover_ms"]["worst_seed"].to_string()), "{table}");
    let link = trials(&format!("{sweep} --link page.html"), FAILOVER).out;
    assert_eq!(trials("--json", &link).json(), results);
    trials("--sweep node=3", FAILOVER).assert_refused("Did you mean “nodes”?");
}

#[test]
fn a_trial_that_meets_a_limit_is_counted_and_fails_the_command() {
    let endless = r#"{ "algorithm": "raft", "nodes": 128, "until_ms": 3600000 }"#;
    let ran = trials("--trials 1 --json", endless);
    let report = ran.json();
    assert_eq!(
        [&report["limited"], &report["unfinished"], &report["messages"]["unfinished"]],
        [1; 3]
    );
    assert!(ran.status == 2 && ran.err.contains("limit of 10000000 events"), "{}", ran.err);
}

#[test]
fn trials_that_all_meet_a_limit_are_given_up() {
    let flood =
        r#"{ "algorithm": "raft", "nodes": 128, "options": { "election_timeout_ms": 0.001 } }"#;
    let ran = trials("--trials 1000000 --json", flood);
    assert_eq!([&ran.json()["trials"], &ran.json()["limited"]], [8; 2]);
    assert!(ran.status == 2 && ran.err.contains("8 trials stopped at the limit"), "{}", ran.err);
    assert_eq!(ran.json()["stopped"], false);
}

#[test]
fn a_table_says_what_was_run_and_what_it_lacks() {
    let write = |ms| json!({"at_ms": ms, "do": {"write": {"node": "leader", "value": ms}}});
    let scenario = json!({
        "algorithm": "raft", "broken": ["persist-vote"],
        "actions": [write(900), {"at_ms": 1000, "do": {"isolate": "leader"}}, write(1001)],
    });
    let table = trials("--trials 100", &scenario.to_string()).out;
    for words in
        ["(persist-vote)", "Nodes: 5", "5–15 ms", "is cut off", "100 of 200 writes were never"]
    {
        assert!(table.contains(words), "{table}");
    }
    let commit = table.lines().find(|line| line.starts_with("Commit")).unwrap();
    let columns: Vec<_> = commit.split_whitespace().skip(3).collect();
    assert!(columns[..2] == ["0", "100"] && columns[2].starts_with('>'), "{table}");

    let by_number = FAILOVER.replace(r#""leader""#, "3");
    let spared = &trials("--trials 100 --json", &by_number).json()["leader_spared"];
    let table = trials("--trials 100", &by_number).out;
    assert!(table.contains(&format!("{spared} trials had no failover to measure")), "{table}");
}

#[test]
fn a_lessons_short_link_opens_on_its_side_and_in_its_language() {
    let root = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
    let mut sides = 0;
    for group in std::fs::read_dir(format!("{root}/web/lessons")).unwrap().flatten() {
        for file in std::fs::read_dir(group.path()).unwrap().flatten() {
            let lesson: Value =
                serde_json::from_slice(&std::fs::read(file.path()).unwrap()).unwrap();
            let name = file.file_name().into_string().unwrap();
            let name = name.split_once('-').unwrap().1.trim_end_matches(".json");
            let link =
                format!("https://example.org/?lesson={}/{name}", group.file_name().display());
            let shown = |link: &str| {
                let scenario = registry().parse(&hustings(&["show", link], "").out).unwrap();
                let title = scenario.title.as_deref().unwrap();
                assert!(title.starts_with(lesson["title"]["en"].as_str().unwrap()), "{title}");
                Scenario { title: None, ..scenario }.to_full_json()
            };
            let first = registry().read(&lesson["scenario"]).unwrap();
            assert_eq!(shown(&link), first.to_full_json(), "{link}");
            if let Some(patch) = lesson.pointer("/switch/patch") {
                assert_eq!(
                    shown(&format!("{link}&side=2")),
                    first.patched(patch).unwrap().to_full_json()
                );
                sides += 1;
            }
        }
    }
    assert!(sides > 0);
    let link = "?lang=zh-CN&lesson=raft%2Ffirst-election";
    assert!(hustings(&["run", link], "").out.contains("摘要"));
    assert!(hustings(&["trials", "-", "--trials", "2"], link).out.contains("选举耗时"));
    assert!(hustings(&["run", link, "--lang", "en"], "").out.contains("digest"));
    hustings(&["run", "?lesson=raft/first-electon"], "").assert_refused("“raft/first-election”?");
}

/// Linux shows when a process has begun to catch a signal, so the test need not guess.
#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_prints_the_trials_so_far() {
    let link = Link::read(FAILOVER, registry()).unwrap().fragment().unwrap();
    for command in ["trials", "hunt"] {
        let child = Command::new(env!("CARGO_BIN_EXE_hustings"))
            .args([command, &link, "--trials", "1000000000", "--threads", "1", "--json"])
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let catches_sigint = || {
            let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
            let mask = status.lines().find_map(|line| line.strip_prefix("SigCgt:")).unwrap();
            u64::from_str_radix(mask.trim(), 16).unwrap() & 2 != 0
        };
        while !catches_sigint() {
            std::thread::yield_now();
        }
        Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
        let output = child.wait_with_output().unwrap();
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!((output.status.code(), &report["stopped"]), (Some(130), &json!(true)));
        assert!(report["trials"].as_u64().unwrap() < 1_000_000_000);
    }
}

#[test]
fn timers_that_are_too_short_are_reported_once_with_their_cure() {
    let far = |timeout: Value| {
        let options = json!({ "election_timeout_ms": timeout });
        json!({ "algorithm": "raft", "network": { "latency_ms": 200 }, "options": options })
            .to_string()
    };
    for command in [&["run", "-", "--json"][..], &["trials", "-", "--trials", "2"]] {
        let short = hustings(command, far(json!([150, 300])));
        assert_eq!((short.status, short.err.lines().count()), (0, 1), "{}", short.err);
        assert!(
            short.err.contains("400 ms")
                && short.err.contains(r#""election_timeout_ms": [800, 1600]"#),
            "{}",
            short.err
        );
        assert_eq!(hustings(command, far(json!([800, 1600]))).err, "");
    }
}

#[test]
fn a_setting_gives_the_default_address() {
    let printed = |setting: &str, arguments: &[&str]| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_hustings"));
        command.env("HUSTINGS_BASE", setting).args(arguments).arg("?lesson=raft/first-election");
        String::from_utf8(command.output().unwrap().stdout).unwrap()
    };
    assert!(printed("http://a.test/h/", &["link"]).starts_with("http://a.test/h/#v1-"));
    assert!(printed(" a.test/h/ ", &["link"]).starts_with("https://a.test/h/#v1-"));
    assert!(printed("", &["link"]).starts_with("http://127.0.0.1:8080/#v1-"));
    let stated = printed("a.test", &["link", "--base", "http://b.test/"]);
    assert!(stated.starts_with("http://b.test/#v1-"));
}

#[test]
fn a_page_needs_the_built_site() {
    hustings(&["export", "-", "--format", "html", "--site", "nowhere"], SAMPLE)
        .assert_refused("cargo xtask build");
}
