//! `hustings grade`, on files and folders as a lecturer has them.

use hustings_core::{Link, registry};
use serde_json::{Value, json};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

fn exercise() -> Value {
    json!({
        "algorithm": "bully", "until_ms": 1500,
        "exercise": {"task": "Make S4 lead.", "goal": {"leaders": [4]}, "allow": ["crash"]},
    })
}

fn crashing(node: u32) -> Value {
    let mut answer = exercise();
    answer["actions"] = json!([{"at_ms": 300, "do": {"crash": node}}]);
    answer
}

fn link(scenario: &Value) -> String {
    format!(
        "https://example.org/{}",
        Link::to(registry().read(scenario).unwrap()).fragment().unwrap()
    )
}

/// A new folder with these files.
fn folder(name: &str, files: &[(&str, &[u8])]) -> PathBuf {
    let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    _ = fs::remove_dir_all(&root);
    for (name, bytes) in files {
        fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
        fs::write(root.join(name), bytes).unwrap();
    }
    root
}

fn grade(folder: &Path, arguments: &[&str]) -> (i32, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hustings"));
    let output = command.current_dir(folder).arg("grade").args(arguments).output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
    )
}

fn rows(folder: &Path, arguments: &[&str]) -> Vec<(String, bool, String)> {
    let (status, printed) = grade(folder, &[arguments, &["--json"]].concat());
    assert_eq!(status, 0, "{printed}");
    let text = |value: &Value| value.as_str().unwrap().replace('\\', "/");
    let rows: Vec<Value> = serde_json::from_str(&printed).unwrap();
    rows.iter()
        .map(|row| (text(&row["answer"]), row["solved"] == true, text(&row["why"])))
        .collect()
}

#[test]
fn every_answer_gets_a_row_in_order_and_a_damaged_one_spoils_only_its_own() {
    let (right, file) = (link(&crashing(5)), crashing(5).to_string());
    let form = format!("Name\tLink\r\n李雷\t{right}\r\nEve\tin/a.json\r\n");
    let wide: Vec<u8> =
        format!("\u{feff}{form}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin = format!("Name;Link\nJosé;{right}");
    let root = folder(
        "grade-pile",
        &[
            ("in/exercise.json", exercise().to_string().as_bytes()),
            ("in/a.json", file.as_bytes()),
            ("in/b/cut.json", &file.as_bytes()[..40]),
            ("in/c.json", "[".repeat(5 << 20).as_bytes()),
            ("in/d.xlsx", b"PK\x03\x04\0\0"),
            ("in/.DS_Store", b"\0"),
            ("excel.txt", &wide),
            ("gbk.csv", &encoding_rs::GBK.encode(&form).0),
            ("latin.csv", &encoding_rs::WINDOWS_1252.encode(&latin).0),
        ],
    );
    let arguments =
        ["in/exercise.json", &right, "in", "gone.json", "excel.txt", "gbk.csv", "latin.csv"];
    let wanted = [
        (&*right, true, "reached"),
        ("in/a.json", true, "reached"),
        ("in/b/cut.json", false, "not closed"),
        ("in/c.json", false, "limit"),
        ("in/d.xlsx", false, "save it as CSV"),
        ("gone.json", false, "Cannot read gone.json"),
        ("李雷", true, "reached"),
        ("Eve", false, "no link"),
        ("李雷", true, "reached"),
        ("Eve", false, "no link"),
        ("José", true, "reached"),
    ];
    let rows = rows(&root, &arguments);
    assert_eq!(rows.len(), wanted.len(), "{rows:?}");
    for (row, (answer, solved, why)) in rows.iter().zip(wanted) {
        assert!((&*row.0, row.1) == (answer, solved) && row.2.contains(why), "{row:?}");
    }
    assert!(grade(&root, &arguments).1.ends_with("Solved: 5 of 11.\n"));
    let (status, said) = grade(&root, &[&link(&json!({"algorithm": "bully"})), "in"]);
    assert!(status == 2 && said.contains("no “exercise”"), "{said}");
}

#[test]
fn students_text_stays_text() {
    let wrong = link(&crashing(1));
    let form = format!("@Name,Link\n\"=cmd|\"\"x\"\"\n2\",{wrong}\n\u{1b}[2J\u{202e}Al,{wrong}\n");
    let root = folder("grade-text", &[("f.csv", form.as_bytes())]);
    let (_, csv) = grade(&root, &[&link(&exercise()), "f.csv", "--csv"]);
    let name = r#""'=cmd|""x"" 2""#;
    let row = format!(r#"{name},false,1,"S4 is a follower, and should lead.","f.csv:B2",{name}"#);
    assert_eq!(
        Vec::from_iter(csv.lines().take(2)),
        [r#"answer,solved,actions,why,source,"'@Name""#, &row]
    );
    for printed in [csv, grade(&root, &[&link(&exercise()), "f.csv"]).1] {
        assert!(!printed.contains(['\u{1b}', '\u{202e}']), "{printed}");
    }
}

#[test]
fn a_script_must_reach_the_goal_and_survive_the_hunt() {
    let exercise = json!({
        "algorithm": "script", "script": "export default { onStart() {} };", "nodes": 3, "until_ms": 1000,
        "exercise": {"task": "Elect.", "goal": {"leaders": {"some": {}, "max": 1, "min": 1}}, "trials": 40},
    });
    let sound = include_str!("../../../web/scripts/raft-election.js");
    let script = |start: &str| {
        format!(
            "export default {{ onStart(node) {{ {start} }}, onMessage() {{}}, onTimer() {{}} }};"
        )
    };
    let silent = script("if (node.id === 1) node.become('leader');");
    let fragile = script(
        "node.broadcast({ type: 'Hi' });
         if (node.id === 1 || node.disk.ran) node.become('leader', { term: 1 });
         node.disk.ran = true;",
    );
    let root = folder(
        "grade-scripts",
        &[
            ("exercise.json", exercise.to_string().as_bytes()),
            ("in/1.js", sound.as_bytes()),
            ("in/2.js", script("").as_bytes()),
            ("in/3.js", silent.as_bytes()),
            ("in/4.js", fragile.as_bytes()),
            ("in/5.js", script("for (;;);").as_bytes()),
            (
                "in/6.json",
                json!({"algorithm": "script", "nodes": 1, "script": sound}).to_string().as_bytes(),
            ),
            ("in/6b.js", script("if (node.disk.ran) boom(); node.disk.ran = true; node.broadcast({ type: 'Hi' }); if (node.id === 1) node.become('leader', { term: 1 });").as_bytes()),
            ("in/7.json", crashing(1).to_string().as_bytes()),
        ],
    );
    let wanted = [
        (true, "in 40 trials"),
        (false, "The number of leaders is 0"),
        (false, "does nothing"),
        (false, "have both won term 1"),
        (false, "ine 1"),
        (true, "in 40 trials"),
        (false, "boom"),
        (false, "asks for a script"),
    ];
    let rows = rows(&root, &["exercise.json", "in"]);
    assert_eq!(rows.len(), wanted.len());
    for (row, (solved, why)) in rows.iter().zip(wanted) {
        assert!(row.1 == solved && row.2.contains(why), "{row:?}");
    }
}
