//! What the picture of logs, ballot boxes and acceptors is given, and its figure for print.

use crate::support::{at, scenario};
use hustings_core::export::Excerpt;
use hustings_core::playback::Playback;
use hustings_core::protocol::{NodeId, NodeSet, Progress, Window};
use hustings_core::text::Narrator;
use hustings_core::time::from_ms;
use hustings_core::view::{Board, Cell, Stage};
use hustings_core::{Format, frames, write_export};
use serde_json::{Value, json};

fn lesson(name: &str) -> Value {
    let path = format!("{}/../../web/lessons/{name}.json", env!("CARGO_MANIFEST_DIR"));
    serde_json::from_str::<Value>(&std::fs::read_to_string(path).unwrap()).unwrap()["scenario"]
        .take()
}

fn with(run: &Value, key: &str, value: Value) -> Value {
    let mut run = run.clone();
    run[key] = value;
    run
}

fn playback(run: &Value, ms: f64) -> Playback {
    let mut playback = Playback::new(scenario(run));
    playback.seek(from_ms(ms));
    playback
}

fn boards(run: &Value, ms: f64) -> Vec<Board> {
    let playback = playback(run, ms);
    playback.boards(Window::widest(playback.scenario().size), Narrator::english())
}

/// Each cell as its column, value and term.
fn words(cells: &[Cell]) -> Vec<String> {
    cells.iter().map(|it| format!("{}:{}{}", it.column, it.text, it.brief)).collect()
}

fn do_boards_matter(playback: &mut Playback) -> Option<bool> {
    let place = playback.place();
    let Stage::Cluster(stage) = frames::frame(playback, place, Narrator::english()).stage else {
        panic!("it is a cluster");
    };
    stage.boards.map(|offer| offer.matter)
}

/// S1 leads term 1 from 20 ms, and is asked to write at 100 ms.
fn one_write(value: &str) -> Value {
    json!({"algorithm": "raft", "nodes": 3, "network": {"latency_ms": 10}, "actions": [
        at(0, json!({"timeout": 1})), at(100, json!({"write": {"node": 1, "value": value}}))]})
}

fn figure(run: &Value, until_ms: f64, after_events: Option<u32>) -> Result<String, String> {
    let (heartbeats, by_time, dark) = (false, false, false);
    let excerpt = Excerpt { from_ms: 0.0, until_ms, after_events, heartbeats, by_time, dark };
    let mut file = String::new();
    let sink = &mut |text: &str| {
        file += text;
        true
    };
    let written = write_export(&scenario(run), Format::Logs, &excerpt, Narrator::english(), sink);
    written.map(|_| file).map_err(|problem| problem.to_string())
}

fn count_texts(file: &str, text: &str) -> usize {
    file.matches(&format!(">{text}</text>")).count()
}

#[test]
fn the_boards_are_the_picture_for_the_whole_of_a_run_in_which_entries_matter() {
    let raft = json!({"algorithm": "raft"});
    let asks = json!([{"at_ms": 900, "text": "Look", "tab": "boards"}]);
    let cases = [
        (json!({"algorithm": "bully"}), None),
        (raft.clone(), Some(false)),
        (with(&raft, "initial", json!({"1": {"term": 2}})), Some(false)),
        (with(&raft, "initial", json!({"1": {"log": [1]}})), Some(true)),
        (with(&raft, "captions", asks), Some(true)),
        (one_write("x"), Some(true)),
    ];
    for (run, expected) in cases {
        for ms in [0.0, 2000.0] {
            assert_eq!(do_boards_matter(&mut playback(&run, ms)), expected, "{run} at {ms}");
        }
    }
    let mut acted = playback(&raft, 1000.0);
    acted.act(&json!({"write": {"node": "leader", "value": "x"}})).unwrap();
    assert_eq!(do_boards_matter(&mut acted), Some(true));
}

#[test]
fn an_entry_travels_is_stored_and_commits_while_the_leaders_markers_follow() {
    let run = one_write("x");
    let sent = &boards(&run, 105.0)[0];
    assert_eq!(sent.parcels.iter().map(|it| words(&it.cells)).collect::<Vec<_>>(), [["2:xt1"]; 2]);
    assert_eq!(sent.lengths, [2, 1, 1]);
    assert_eq!(sent.rows[0].progress, None);
    assert_eq!(sent.rows[1].progress, Some(Progress { matched: 1, next: 3 }));

    let settled = |ms| {
        let board = boards(&run, ms).remove(0);
        board.rows.iter().map(|row| row.cells[1].settled).collect::<Vec<_>>()
    };
    assert_eq!(settled(115.0), [false; 3]);
    assert_eq!(settled(120.0), [true, false, false]);
    assert_eq!(settled(400.0), [true; 3]);
    let done = &boards(&run, 400.0)[0];
    assert_eq!(done.rows[2].progress, Some(Progress { matched: 2, next: 3 }));
    assert!(done.parcels.is_empty());
}

#[test]
fn deleted_entries_show_for_a_moment_however_the_playhead_came_there() {
    let run = lesson("raft/05-who-may-win");
    let deleted = |ms, id: usize| words(&boards(&run, ms)[0].rows[id - 1].deleted);
    assert_eq!(deleted(175.0, 4), ["10:t6", "11:t6"]);
    assert_eq!(deleted(175.0, 5), ["10:t6", "11:t7", "12:t7"]);
    assert!([deleted(165.0, 5), deleted(175.0, 3), deleted(260.0, 5)].iter().all(Vec::is_empty));
}

#[test]
fn a_snap_shows_as_deleted_only_what_the_leaders_history_lacks() {
    let run = json!({"algorithm": "zab", "nodes": 2, "network": {"latency_ms": 10},
        "initial": {"1": {"log": [1, 1]}, "2": {"log": [1, 2]}}});
    let mut seen: Vec<u32> = (0..60)
        .flat_map(|step| boards(&run, f64::from(step) * 10.0).pop().unwrap().rows.remove(0).deleted)
        .map(|cell| cell.column)
        .collect();
    seen.dedup();
    assert_eq!(seen, [2]);
}

#[test]
fn zab_shows_its_ballot_boxes_during_an_election_and_its_logs_after() {
    let run = lesson("zab/03-newer-data");
    let titles = |ms| boards(&run, ms).into_iter().map(|it| it.title).collect::<Vec<_>>();
    assert_eq!(titles(5.0), ["Votes", "Ballot boxes"]);
    assert_eq!(titles(235.0), ["Logs"]);
    assert_eq!(titles(335.0), ["Votes", "Ballot boxes", "Logs"]);
    assert_eq!(titles(460.0), ["Logs"]);
}

#[test]
fn a_window_of_long_logs_holds_only_its_own_rows_and_columns() {
    let run =
        json!({"algorithm": "raft", "nodes": 128, "initial": {"70": {"log": vec![1; 10_000]}}});
    let nodes = NodeSet::only(NodeId(70)).with(NodeId(71));
    let window = Window { first: Some(5000), columns: 3, nodes, is_narrow: false };
    let board = playback(&run, 0.0).boards(window, Narrator::english()).remove(0);
    assert_eq!((board.rows.len(), board.lengths[69], board.lengths.len()), (2, 10_000, 128));
    assert_eq!(words(&board.rows[0].cells), ["5000:t1", "5001:t1", "5002:t1"]);

    let file = figure(&run, 0.0, None).unwrap();
    assert!(file.contains("entries before index 9970 left out"));
    assert_eq!([9969, 9970, 10_000].map(|it| count_texts(&file, &it.to_string())), [0, 1, 1]);
}

#[test]
fn figure_7_has_every_entry_as_text_and_no_caption() {
    let file = figure(&lesson("raft/05-who-may-win"), 0.0, None).unwrap();
    let terms = [1, 2, 3, 4, 5, 6, 7].map(|term| count_texts(&file, &format!("t{term}")));
    assert_eq!(terms, [21, 3, 5, 13, 8, 12, 2]);
    assert!(["S1", "S7", "12"].iter().all(|text| count_texts(&file, text) == 1));
    assert!(file.contains("Raft, 7 nodes, seed 1") && !file.contains("four votes"));
    // Each entry has a broken edge, as has the key's.
    assert_eq!(file.matches("stroke-dasharray").count(), 64 + 1);
}

#[test]
fn a_figure_shows_the_exact_moment_the_rules_that_are_off_and_a_users_text_as_text() {
    let value = "<b>&</b> a rather long value";
    let run = with(&one_write(value), "names", json!({"2": "<fra-1>"}));
    let run = with(&run, "broken", json!(["majority"]));
    let copies = |after_events| {
        let file = figure(&run, 110.0, after_events).unwrap();
        assert!(!file.contains("<b>") && count_texts(&file, "&lt;fra-1&gt;") == 1);
        assert!(file.contains("Need more than half") && file.contains("nextIndex"));
        count_texts(&file, "&lt;b&gt;&amp;&lt;/b&gt; a rather long value")
    };
    let mut counts: Vec<usize> = (0..5).map(Some).chain([None]).map(copies).collect();
    counts.dedup();
    assert_eq!(counts, [1, 2, 3]);
    for algorithm in ["bully", "work-stealing"] {
        assert!(
            figure(&json!({"algorithm": algorithm}), 0.0, None).unwrap_err().contains("no logs")
        );
    }
}
