//! Scripts as people write them, and as they get them wrong.

#[path = "../../core/tests/suite/support/mod.rs"]
#[allow(dead_code)] // These tests use a part of it.
mod support;

use hustings_core::hunt::Hunt;
use hustings_core::playback::Playback;
use hustings_core::script;
use hustings_core::text::Narrator;
use serde_json::{Value, json};
use std::process::Command;
use support::{at, each, report, scenario, then, transcript, violated, with_seed};

const BULLY: &str = include_str!("../../../web/scripts/bully.js");
const RING: &str = include_str!("../../../web/scripts/ring.js");
const ELECTION: &str = include_str!("../../../web/scripts/raft-election.js");
const RAFT: &str = include_str!("../../../web/scripts/raft.js");

fn of(script: &str) -> Value {
    json!({ "algorithm": "script", "script": script, "nodes": 3, "until_ms": 2000 })
}

/// A script whose top level is line 1, and whose `onStart` is line 3.
fn starting(top: &str, body: &str) -> Value {
    of(&format!("{top}\nexport default {{ onStart(node) {{\n{body}\n}} }};"))
}

/// What S1 prints, after one handler has prepared and a later one has looked.
fn printed(top: &str, first: &str, later: &str) -> String {
    let script = format!(
        "{top}\nexport default {{ onStart(node) {{ {first}; node.setTimer('t', 1) }},
          onTimer(node) {{ {later} }}, onMessage(node, from, message) {{ console.log(message) }} }}"
    );
    assert_eq!(report(&of(&script))["limit"], Value::Null, "{script}");
    let told = transcript(&of(&script));
    let lines = told.lines().filter_map(|line| line.split_once("S1 prints: "));
    lines.map(|(_, rest)| rest.split(" S1 ").next().unwrap()).collect::<Vec<_>>().join("|")
}

#[test]
fn a_module_may_be_written_in_any_usual_way() {
    let lead = "node.become(node.id === 3 ? 'leader' : 'follower', { leader: 3 })";
    for form in [
        "export default { onStart(node) { LEAD } }",
        "const algo = { onStart: (node) => LEAD }\nexport default algo",
        "const algo = { onStart(node) { LEAD } }; export { algo as default };",
        "export const name = 'N'; export function onStart(node) { LEAD }",
        "function begin(node) { LEAD }\nexport { begin as onStart }",
        "export default { onStart(node) { this.help(node) }, help(node) { LEAD } }",
        "export default class A { onStart(node) { this.#help(node) } #help(node) { LEAD } }",
        "class A { constructor(x) { this.x = x } onStart(node) { LEAD } }\nexport default new A(1)",
        "const make = (x) => { const y = [x]; return { onStart(node) { LEAD } } }; export default make(1)",
        "// export default 1\n/* import x */ const a = 'export default', b = /export {'/, c = `${`}`} import`;
         export default { onStart(node) { LEAD } }",
        "export default { onStart({ id, become }) { const node = { id, become }; LEAD } }",
        "\u{feff}Here:\r\n```js\r\nexport default { onStart(node) { LEAD } }\r\n```\r\nEnjoy!",
        "class Oops extends Error { constructor() { super('m'); this.name = 'Oops' } }
         export default { onStart(node) { try { throw new Oops() } catch ({ name }) { if (name === 'Oops') LEAD } } }",
        "export default { onStart(node) { let n = 0; do n++; while (n < 1e5); for (; n; ) n--; LEAD } }",
    ] {
        let report = report(&of(&form.replace("LEAD", lead)));
        assert_eq!((&report["limit"], &report["leaders"]), (&Value::Null, &json!([3])), "{form}");
    }
}

#[test]
fn data_is_the_same_in_the_next_handler() {
    for (top, first, later, expected) in [
        (
            "",
            "node.state = { m: new Map([[1, new Set([undefined])]]), i: -Infinity, u: undefined, $: NaN }",
            "console.log(node.state)",
            "{m: {1: [undefined]}, i: -Infinity, u: undefined, $: NaN}",
        ),
        (
            "",
            "node.state.log = node.disk.log = []; node.state.again = node.state.log",
            "node.state.again.push(7); console.log(node.disk.log)",
            "[7]",
        ),
        (
            "",
            "node.state.next = []; node.state.next[3] = 1",
            "console.log(node.state.next.length, Object.keys(node.state.next))",
            r#"4 ["3"]"#,
        ),
        (
            "class Log { #all = []; add(x) { return this.#all.push(x) } }",
            "(node.disk.log = new Log()).add(1)",
            "console.log(node.disk.log.add(2))",
            "2",
        ),
        (
            "",
            "const m = { type: 'A', s: new Set([1]) }; node.send(node.id, m); m.s.add(2)",
            "",
            r#"{type: "A", s: [1]}"#,
        ),
        ("const ONCE = /a/g;", "ONCE.test('a')", "console.log(ONCE.test('a'))", "true"),
        (
            "",
            "",
            "console.log(Math.log2(8), Math.log10(1000), Math.pow(2, 10), Math.pow(9, 0.5), Math.exp(1).toFixed(12))",
            "3 3 1024 3 2.718281828459",
        ),
    ] {
        assert_eq!(printed(top, first, later), expected, "{first}");
    }
}

#[test]
fn a_mistake_stops_the_run_with_its_cause_and_line() {
    let recursion = "const f = () => f() + 1; try { f() } catch {}";
    let names = "for (let n = 0; n < 300; n++)";
    for (top, body, line, words) in [
        ("", "while (true) {}", 3, "too many steps"),
        ("", "try { for (;;) {} } catch (error) {} finally { return }", 3, "too many steps"),
        ("", "const all = []; for (;;) all.push(new Array(1e5).fill(0))", 3, "out of memory"),
        ("", "let text = 'x'; for (;;) text += text", 3, "out of memory"),
        ("", "let n = 0;\nwhile (n < 10) { node.state.n = n }", 4, "too many steps"),
        ("", recursion, 3, "too deep"),
        ("", "node.setTimer('a', 150, 300)", 3, "too many, 300"),
        ("", "node.broadcast(2, { type: 'A' })", 3, "node.broadcast(message)"),
        ("", "node.become('leader', { epoch: 1 })", 3, "not {epoch: 1}"),
        ("", "/(a+)+$/.test('a'.repeat(60) + 'b')", 3, "too many steps"),
        ("", "new Array(4e9).sort()", 3, "too many steps"),
        ("", "const big = new Array(1e5).fill(0); for (;;) [...big]", 3, "too many steps"),
        (
            "",
            "const m = { type: 'A' }; m.self = m; node.send(2, m)",
            3,
            "message.self contains itself",
        ),
        ("", "node.send(2, { type: 'A', text: 'x'.repeat(1e6) })", 3, "message is too big"),
        ("", "node.state.text = 'x'.repeat(1e6)", 0, "node.state is too big"),
        ("", "node.state.later = () => 1", 0, "node.state.later holds a function"),
        ("", "try { node.send(9, {}) } catch {}", 3, "from 1 to 3, not 9"),
        ("", "node.setTimer('a', [300, 150])", 3, "not [300, 150]"),
        ("", "node.become('king')", 3, "not \"king\""),
        ("", "node.become('leader', { term: 1e15 })", 3, "whole number"),
        ("", "node.reply(7)", 3, "onWrite was given"),
        ("", "node.sendTo(2)", 3, "node.sendTo is not a function"),
        ("", "node.state.a.b", 3, "TypeError"),
        ("", "let x = = 1", 3, "SyntaxError"),
        ("", "for (;;) node.say('hi')", 3, "over 5000 times"),
        ("", &format!("{names} node.setTimer('t' + n, 5)"), 3, "250 names of timers"),
        ("", &format!("{names} node.send(2, {{ type: 'T' + n }})"), 3, "250 types"),
        ("", "Date.now()", 3, "no clock"),
        ("", "setTimeout(() => {}, 5)", 3, "node.setTimer"),
        ("", "fetch('x')", 3, "node.send"),
        ("", "const f = async () => {}", 3, "“async”"),
        ("", "(() => {}).constructor('return 1')", 3, "“Function”"),
        ("", "3n ** 100000n", 3, "BigInt"),
        ("import x from './x.js';", "", 1, "cannot import"),
        ("const wait = Math.random();", "", 1, "inside a handler"),
        ("let count = 0;", "count += 1", 3, "“count”"),
        ("const seen = {};", "seen[node.id] = true", 3, "“seen”"),
        ("const seen = new Set();", "seen.add(node.id)", 3, "“seen”"),
        ("const next = (() => { let n = 0; return () => n++ })();", "next()", 1, "“n”"),
        ("function help() {}", "help.calls = 1", 3, "“help”"),
        ("", "this.votes = 0", 3, "“this.votes”"),
        ("", "node.votes = 0", 3, "“node.votes”"),
        ("", "globalThis.votes = 0", 3, "“globalThis”"),
        ("", "Array.prototype.last = 0", 3, "“Array”"),
    ] {
        let limit = report(&starting(top, body))["limit"].to_string().replace("\\\"", "\"");
        let has_line = if line == 0 {
            !limit.contains("line")
        } else {
            limit.contains(&format!("line {line}"))
        };
        assert!(has_line && limit.contains(words), "{top} {body}: {limit}");
    }
    for (script, words) in [
        ("export default { onStart() {}, onMesage() {} }", "Did you mean onMessage?"),
        ("module.exports = { onStart() {} }", "export default"),
        ("export default {}", "export default"),
        (
            "export default { onStart(n) { n.setTimer('a', 0) }, onTimer(n) { n.send(n.id, {}) }, onMessage(n) { this.onStart(n) } }",
            "no time passing",
        ),
        (
            "export default { onStart(n) { n.broadcast({}) }, onMessage(n) { n.broadcast({}) } }",
            "on their way",
        ),
    ] {
        let limit = report(&of(script))["limit"].to_string();
        assert!(limit.contains(words), "{script}: {limit}");
    }
}

#[test]
fn a_counter_that_is_hidden_from_the_host_is_still_not_shared() {
    let make = "const make = (n) => () => n++;";
    for (top, count) in [
        (r"let \u0061 = 0;", r"\u0061++"),
        ("const Math = { a: make }, next = Math.a(0);", "next()"),
        ("const o = { Math: { a: make } }, next = o.Math.a(0);", "next()"),
        ("const next = false ? () => 1 : make(0);", "next()"),
        ("let next; const f = () => 1\n++[next = make(0)][0]", "next()"),
        ("let next; `${{ ['to' + 'String']() { next = make(0); return '' } }}`;", "next()"),
        ("function f() {} /'/; const next = make(0); // '", "next()"),
        ("const all = [0, 1, 2].values();", "all.next().value"),
        ("const all = new Map([[1, { n: 0 }]]);", "all.get(1).n++"),
        ("const f = () => ({}).valueOf;", "(Reflect.set(f(), 'n', (f().n ?? 0) + 1), f().n)"),
    ] {
        // Nodes that counted together would commit different values.
        let report =
            report(&starting(&format!("{make} {top}"), &format!("node.commit(1, {count})")));
        assert_eq!((&report["limit"], violated(&report)), (&Value::Null, vec![]), "{top}");
    }
}

#[test]
fn a_run_and_its_cost_do_not_depend_on_what_ran_before() {
    let script = "export default {
      onStart(node) { node.setTimer('t', 20 + 50 * Math.random()) },
      onTimer(node) {
        for (let n = Math.floor(30000 * Math.random()); n > 0; n--);
        node.broadcast({ type: 'Hi' });
        this.onStart(node);
      } }";
    let run = |seed| {
        let mut simulation = scenario(&with_seed(&of(script), seed)).start();
        simulation.run(hustings_core::engine::Stop::at(500_000), None);
        (simulation.run_state().digest(), simulation.run_state().work())
    };
    let (first, other) = (run(1), run(2));
    assert_ne!(first, other);
    assert_eq!(run(1), first);
    let chance = transcript(&starting("", "console.log(Math.random())"));
    let draws: Vec<_> = chance.lines().map(|line| line.split("prints").last()).collect();
    assert!(draws[0] != draws[1] && draws[1] != draws[2], "{chance}");
}

#[test]
fn remembered_transitions_give_the_same_run_as_fresh_ones() {
    // A call that draws is never remembered.
    let drawing = RAFT.replace("export default", "const inner =")
        + "export default Object.fromEntries(Object.keys(inner).map((key) =>
             [key, key === 'name' ? 'Raft' : (...all) => (Math.random(), inner[key](...all))]));";
    let faults = [
        at(500, json!({ "write": { "node": "leader", "value": "A" } })),
        at(700, json!({ "crash": "leader" })),
        at(1200, json!({ "restart": "former-leader" })),
    ];
    let [remembered, fresh] = [RAFT, &drawing].map(|it| report(&then(&of(it), &faults)));
    assert_eq!(remembered, fresh);
    assert_eq!(each(&fresh, "committed"), json!([["A"], ["A"], ["A"]]));
    assert_eq!((violated(&fresh), &fresh["requests"][0]["outcome"]), (vec![], &json!("ok")));
}

#[test]
fn leaders_are_held_to_terms_or_to_settling_by_what_they_say() {
    let all_lead = |belief| report(&starting("", &format!("node.become('leader', {belief})")));
    assert_eq!(violated(&all_lead("{ term: 0 }")), ["election-safety"]);
    assert_eq!(violated(&all_lead("{ term: node.id }")), [""; 0]);
    assert_eq!(violated(&all_lead("{}")), ["split-brain"]);
    for (script, nodes, seed) in [BULLY, RING].iter().flat_map(|it| (2..9).map(move |n| (it, n, n)))
    {
        let base = json!({ "algorithm": "script", "script": script, "nodes": nodes, "seed": seed });
        let handover = [
            at(900, json!({ "crash": "leader" })),
            at(2000, json!({ "restart": "former-leader" })),
        ];
        assert_eq!(violated(&report(&then(&base, &handover))), [""; 0], "{nodes}");
        let split = [at(900, json!({ "isolate": "leader" }))];
        assert_eq!(violated(&report(&then(&base, &split))), ["split-brain"], "{nodes}");
    }
}

#[test]
fn commits_must_agree_and_come_before_replies() {
    let commits = |body| violated(&report(&starting("", body))).join(" ");
    assert_eq!(commits("node.commit(9, 'A'); node.commit(2, null); node.commit(9, 'A')"), "");
    assert_eq!(commits("node.commit(1, node.id > 1 ? { a: 1, b: [2] } : { b: [2], a: 1 })"), "");
    assert_eq!(commits("node.commit(1, node.id)"), "state-machine-safety");
    let writing = |body: &str| {
        let script = format!("export default {{ onWrite(node, value, request) {{ {body} }} }}");
        let write =
            |node: u32, value| at(10 * node, json!({ "write": { "node": node, "value": value } }));
        violated(&report(&then(&of(&script), &[write(1, "1"), write(2, "two words")]))).join(" ")
    };
    assert_eq!(writing("node.reply(request); node.commit(node.id, { term: 1, value })"), "");
    assert_eq!(writing("node.commit(node.id, { term: 1 }); node.reply(request)"), "lost-write");
    assert_eq!(
        writing("node.commit(1, value); node.reply(request)"),
        "state-machine-safety lost-write"
    );
}

#[test]
fn the_hunt_tells_the_line_that_decided() {
    let forgetful = ELECTION.replace("if (grant) disk.votedFor = from;", "");
    let line = forgetful.lines().position(|it| it.contains("become('leader'")).unwrap() + 1;
    let found =
        hustings_core::find_counterexample(&scenario(&of(&forgetful)), 2000).unwrap().unwrap();
    let story = found.story(Narrator::english());
    assert!(story.last().unwrap().contains(&format!("(line {line})")), "{story:#?}");
    let mut playback = Playback::new(found.0.scenario.clone());
    playback.seek(found.0.violation.at);
    let step = script::step(&mut playback, found.0.violation.event).unwrap();
    let role = |it: &script::Memory| it.state.iter().find(|it| it.0 == "role").unwrap().1.clone();
    assert_eq!([role(&step.before), role(&step.after)], ["\"candidate\"", "\"leader\""]);
    assert_eq!((step.effects[0].call, step.effects[0].line), ("become", Some(line as u32)));
    let mut hunt = Hunt::new(&scenario(&of(ELECTION)), 1).unwrap();
    let writes = |trial| hunt.scenario(trial).to_json()["actions"].to_string().contains("write");
    assert!(!(0..30).any(writes));
}

fn hustings(name: &str, bytes: &[u8], arguments: &str) -> (i32, String, String) {
    let path = format!("{}/{name}", env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(&path, bytes).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_hustings"));
    let ran = command.args(arguments.split(' ')).arg(path).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (ran.status.code().unwrap(), text(ran.stdout), text(ran.stderr))
}

#[test]
fn a_js_file_stands_for_a_scenario_however_it_is_saved() {
    let json = json!({ "algorithm": "script", "script": BULLY }).to_string();
    let expected = hustings("bully.json", json.as_bytes(), "show");
    let windows = format!("\u{feff}{}", BULLY.replace('\n', "\r\n"));
    let wide: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(hustings("bully.JS", &wide, "show"), expected);
    assert_eq!(hustings("bully.txt", windows.as_bytes(), "show"), expected);
    assert!(hustings("bully.js", &wide, "export --format svg").1.contains("Bully"));
    let (status, _, error) = hustings("none.json", br#"{"algorithm": "script"}"#, "run");
    assert!(status == 2 && error.contains("“script” is missing"), "{error}");
}

#[test]
fn a_failure_is_bad_input_to_every_command() {
    let late = "export default { onStart(n) { n.setTimer('a', [5, 9]) },\nonTimer(n) { n.x.y } }";
    for script in [late, "export default {\nonStart( }"] {
        for command in [
            "run",
            "run --json",
            "trials",
            "hunt --trials 9",
            "show",
            "link",
            "export --format jsonl",
        ] {
            let (status, _, error) = hustings("failing.js", script.as_bytes(), command);
            assert!(status == 2 && error.contains("line 2"), "{command}: {status} {error}");
        }
    }
    let rare = b"export default { onStart(n) { if (Math.random() < 0.01) n.x.y } }";
    let error = hustings("rare.js", rare, "trials").2;
    let seed = error.split("seed ").nth(1).unwrap().split(' ').next().unwrap();
    assert_eq!(hustings("rare.js", rare, &format!("run --seed {seed}")).0, 2);
}

#[test]
fn the_page_has_the_same_version_of_quickjs() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../node_modules/quickjs-wasi");
    let ask = format!(
        "const {{ QuickJS }} = await import('file://{folder}/dist/index.js');
         const wasm = (await import('node:fs')).readFileSync('{folder}/quickjs.wasm');
         console.log((await QuickJS.create({{ wasm }})).versions.quickjs)"
    );
    let told = Command::new("node").args(["--input-type=module", "--eval", &ask]).output().unwrap();
    // rquickjs tells its version only to unsafe code, so its header is read.
    let arguments = ["metadata", "--format-version=1"];
    let metadata = Command::new(env!("CARGO")).args(arguments).output().unwrap().stdout;
    let metadata: Value = serde_json::from_slice(&metadata).unwrap();
    let sys =
        metadata["packages"].as_array().unwrap().iter().find(|it| it["name"] == "rquickjs-sys");
    let manifest = std::path::Path::new(sys.unwrap()["manifest_path"].as_str().unwrap());
    let header = std::fs::read_to_string(manifest.with_file_name("quickjs/quickjs.h")).unwrap();
    let parts = header.lines().filter_map(|it| it.strip_prefix("#define QJS_VERSION_"));
    let linked: Vec<_> = parts.take(3).filter_map(|it| it.split(' ').nth(1)).collect();
    assert_eq!(String::from_utf8_lossy(&told.stdout).trim(), linked.join("."));
}
