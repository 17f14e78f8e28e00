//! Exercises: goals and their reasons, what an answer can and cannot change, piles, solving and making one.

use crate::support::{at, scenario, then};
use hustings_core::exercise::{Choices, Draft, Mark, Marker, answers_in, difference, encoding_of};
use hustings_core::playback::{Playback, Speed};
use hustings_core::protocol::{NodeId, Weight};
use hustings_core::scenario::json::merge;
use hustings_core::text::Narrator;
use hustings_core::time::from_ms;
use hustings_core::view::{StopReason, Target};
use hustings_core::{Link, registry};
use serde_json::{Value, json};

/// S1 leads term 1 from the start, and S2 is down for a while.
fn exercise() -> Value {
    json!({
        "algorithm": "raft", "nodes": 3, "until_ms": 1000,
        "actions": [
            at(0, json!({"timeout": 1})),
            {"at_ms": [700, 750], "do": {"crash": 2}},
            at(800, json!({"restart": 2})),
        ],
        "exercise": {
            "task": {"en": "Make S3 the leader of term 2.", "zh-CN": "让 S3 成为任期 2 的领导者。"},
            "goal": {"leaders": [3], "nodes": {"3": {"term": 2}}},
            "allow": ["crash", "restart", "timeout"], "most_actions": 2,
        },
    })
}

fn solution() -> Value {
    then(&exercise(), &[at(400, json!({"timeout": 3}))])
}

fn patched(mut scenario: Value, patch: Value) -> Value {
    merge(&mut scenario, &patch);
    scenario
}

fn link(json: &Value) -> String {
    format!("https://example.org/{}", Link::to(scenario(json)).fragment().unwrap())
}

fn mark_text(exercise: &Value, answer: &str) -> Mark {
    Marker::new(&scenario(exercise)).unwrap().mark(answer, Narrator::english())
}

fn mark(answer: &Value) -> (bool, usize, String) {
    let Mark { solved, actions, why, .. } = mark_text(&exercise(), &answer.to_string());
    (solved, actions, why)
}

const NOT_YET: &str = "S3 is a follower in term 1, and should lead term 2.";

#[test]
fn only_added_actions_count_and_a_link_is_as_good_as_a_file() {
    assert_eq!(mark(&exercise()), (false, 0, NOT_YET.into()));
    assert_eq!(mark(&solution()), (true, 1, "The goal is reached.".into()));
    assert!(mark_text(&exercise(), &link(&solution())).solved);
    let chinese = Narrator::for_language("zh-CN");
    let why = Marker::new(&scenario(&exercise())).unwrap().mark(&link(&exercise()), chinese).why;
    assert_eq!(why, "S3 是任期 1 的跟随者，但应当是任期 2 的领导者。");
}

#[test]
fn editing_the_set_up_neither_gains_nor_loses_anything() {
    for edit in [
        json!({"seed": 9}),
        json!({"until_ms": 5}),
        json!({"nodes": 7, "algorithm": "bully"}),
        json!({"options": {"pre_vote": true}, "broken": ["majority"]}),
        json!({"initial": {"3": {"term": 1}, "1": {"down": true}}}),
        json!({"network": {"loss": 1}}),
        json!({"exercise": {"goal": {"leaders": [1], "nodes": null}, "most_actions": 0, "given": 9}}),
        json!({"exercise": null, "no such key": 1}),
    ] {
        assert_eq!(mark(&patched(exercise(), edit.clone())), (false, 0, NOT_YET.into()), "{edit}");
        assert_eq!(mark(&patched(solution(), edit.clone())), mark(&solution()), "{edit}");
    }
    let loose = patched(solution(), json!({"exercise": {"allow": ["pause"], "most_actions": 9}}));
    let why = mark(&then(&loose, &[at(900, json!({"pause": 2}))])).2;
    assert_eq!(
        why,
        "The action “pause” is not allowed. The exercise allows: crash, restart, time out."
    );
    let why = mark(&then(&loose, &[900, 901].map(|ms| at(ms, json!({"crash": 2}))))).2;
    assert_eq!(why, "The answer takes 3 actions, and the exercise allows at most 2.");
    let larger = then(&patched(exercise(), json!({"nodes": 7})), &[at(1, json!({"crash": 7}))]);
    assert!(mark(&larger).2.contains("actions[3].do.crash"));
}

#[test]
fn the_exercises_own_actions_always_happen_and_come_first_in_their_instant() {
    let own = exercise()["actions"].clone();
    let replayed = |actions: Value| {
        let Mark { actions, replay, .. } =
            mark_text(&exercise(), &json!({"actions": actions}).to_string());
        let replay = replay.unwrap();
        assert_eq!(replay.actions[..3], scenario(&exercise()).actions);
        (actions, replay.digest_at(replay.end().into()))
    };
    let untouched = replayed(own.clone());
    assert_eq!(replayed(json!([])), untouched, "removed");
    assert_eq!(replayed(json!([own[2], own[1], own[0]])), untouched, "reordered");
    assert_eq!(replayed(json!([own[0], own[0], own[0]])).0, 2, "repeated");
    assert_eq!(replayed(json!([at(1, json!({"timeout": 1}))])).0, 1, "moved");

    // Listed first, a range would take the draw of the exercise's own, and a crash would come before its restart.
    let range = json!({"at_ms": [10, 20], "do": {"timeout": 1}});
    let crash = json!({"at_ms": 800, "after_events": 0, "do": {"crash": 2}});
    let first = replayed(json!([range, crash, own[0], own[1], own[2]]));
    assert_eq!(first, replayed(json!([own[0], own[1], own[2], range, crash])));
    let down = patched(
        exercise(),
        json!({"exercise": {"goal": {"leaders": null, "nodes": {"3": null, "2": {"role": "follower"}}}}}),
    );
    assert!(!mark_text(&down, &json!({"actions": [crash, own[2]]}).to_string()).solved);

    let late =
        patched(then(&exercise(), &[at(1500, json!({"timeout": 3}))]), json!({"until_ms": 2000}));
    assert_eq!(
        mark(&late).2,
        format!("{NOT_YET} An action after the end, at 1000 ms, never happens.")
    );
    let later = patched(exercise(), json!({"exercise": {"from_ms": 500}}));
    assert!(mark_text(&later, &solution().to_string()).why.contains("none before 500 ms"));
}

#[test]
fn every_kind_of_goal_says_why_not_with_names() {
    let why = |goal: Value, language| {
        let mut exercise = patched(exercise(), json!({"names": {"2": "fra"}}));
        exercise["exercise"]["goal"] = goal;
        let marker = Marker::new(&scenario(&exercise)).unwrap();
        marker.mark(&exercise.to_string(), Narrator::for_language(language)).why
    };
    for (goal, wanted) in [
        (json!({"leaders": []}), "S1 leads, and should not."),
        (json!({"leaders": [2]}), "fra is a follower in term 1, and should lead."),
        (
            json!({"leaders": {"some": {}, "min": 2}}),
            "The number of leaders is 1, and should be at least 2.",
        ),
        (
            json!({"nodes": {"1": {"role": "down"}}}),
            "S1 is the leader in term 1, and should be down.",
        ),
        (
            json!({"nodes": {"every": {"term": {"min": 2, "max": 4}}}}),
            "S1's term is 1, and should be from 2 to 4.",
        ),
        (
            json!({"nodes": {"3": {"voted_for": {"any_of": [2, 3]}}}}),
            "S3's vote is S1, and should be fra or S3.",
        ),
        (json!({"nodes": {"3": {"leader": {"not": 1}}}}), "S3's leader is S1, and should not be."),
        (
            json!({"nodes": {"3": {"log": [1, 2]}}}),
            "S3's log, by term, is [1], and should be [1, 2].",
        ),
        (
            json!({"nodes": {"3": {"log": {"1": 2}}}}),
            "The term of entry 1 in S3's log is 1, and should be 2.",
        ),
        (
            json!({"nodes": {"some": {"role": "candidate", "term": 1}, "min": 2}}),
            "The number of nodes with role candidate and term 1 is 0, and should be at least 2.",
        ),
        (
            json!({"messages": {"RequestVote": {"min": 6}}}),
            "The number of “RequestVote” messages is 2, and should be at least 6.",
        ),
        (
            json!({"violations": {"some": {"property": "election-safety"}}}),
            "The promise “One leader a term or epoch” still holds, and should be broken.",
        ),
        (
            json!({"requests": {"some": {"value": 5, "outcome": "ok"}}}),
            "The number of requests with value 5 and outcome answered is 0, and should be at least 1.",
        ),
        (
            json!({"failover_ms": {"max": 300}}),
            "The time to a new leader is none, and should be at most 300 ms.",
        ),
        (
            json!({"violations": [], "requests": [], "nodes": {"every": {"paused": false}}}),
            "The goal is reached.",
        ),
    ] {
        assert_eq!(why(goal.clone(), "en"), wanted);
        let chinese = why(goal, "zh-CN");
        assert!(chinese.ends_with('。') && !chinese.contains("marking."), "{chinese}");
    }
}

#[test]
fn conditions_hold_only_when_they_should() {
    let report = json!({"list": [1, 2, 2], "value": "5"});
    for (expected, holds) in [
        (json!({"list": {"some": 2, "min": 2}}), true),
        (json!({"list": {"some": 2, "max": 1}}), false),
        (json!({"list": {"some": 3}}), false),
        (json!({"list": {"some": 3, "max": 0}}), true),
        (json!({"list": {"every": {"max": 2}}}), true),
        (json!({"list": {"every": 2}}), false),
        (json!({"list": {"0": 1}}), false),
        (json!({"value": {"some": {}, "max": 0}}), false),
        (json!({"any_of": [{"value": 6}, {"value": 5}]}), true),
        (json!({"all_of": [{"value": 5}, {"list": []}]}), false),
        (json!({"not": {"value": "5"}}), false),
    ] {
        assert_eq!(difference(&expected, &report, "").is_none(), holds, "{expected}");
    }
}

#[test]
fn a_goal_that_no_report_could_meet_is_refused_by_its_place() {
    for (goal, place) in [
        (json!({}), "exercise.goal"),
        (json!({"said": ["S1 wins"]}), "exercise.goal"),
        (json!({"leader": [3]}), "exercise.goal.leader"),
        (json!({"nodes": {"4": {"term": 1}}}), "exercise.goal.nodes.4"),
        (json!({"nodes": {"some": {"epoch": 1}}}), "exercise.goal.nodes.some.epoch"),
        (json!({"nodes": {"1": {"role": "boss"}}}), "exercise.goal.nodes.1.role"),
        (json!({"messages": {"Prepare": 1}}), "exercise.goal.messages.Prepare"),
        (json!({"violations": [{"property": "safety"}]}), "exercise.goal.violations[0].property"),
    ] {
        let mut exercise = exercise();
        exercise["exercise"]["goal"] = goal;
        let problem =
            registry().read(&exercise).and_then(|it| Marker::new(&it).map(drop)).unwrap_err();
        assert!(problem.to_string().contains(place), "{problem}");
    }
}

/// Each row's name and source, and whether it is solved.
fn pile(name: &str, text: &str) -> Vec<String> {
    let marker = Marker::new(&scenario(&exercise())).unwrap();
    let answers = answers_in(name, text, &marker).into_iter();
    answers
        .map(|it| {
            let solved = marker.mark(&it.text, Narrator::english()).solved;
            format!("{} | {} | {solved}", it.origin.answer, it.origin.source)
        })
        .collect()
}

#[test]
fn a_forms_rows_keep_their_names_however_it_was_saved() {
    let (right, wrong) =
        (link(&solution()), link(&then(&exercise(), &[at(9, json!({"crash": 2}))])));
    let (own, cut) = (link(&exercise()), &right[..right.len() - 30]);
    let other = link(&json!({"algorithm": "bully", "actions": [at(1, json!({"crash": 1}))]}));
    let rows = [
        [
            "Timestamp",
            "Full name",
            "Question 1",
            &format!("Solve {own} and paste your link"),
            "Right answer 2",
        ],
        ["9:01", "Ruiz, Ana", &other, &format!("For {own}\nmy answer is:\n{right}."), &right],
        [
            "9:02",
            "Bo",
            &format!("{other} too"),
            &format!("<p><a href=\"{wrong}\">{wrong}</a></p>"),
            &right,
        ],
        ["9:03", "Cy", &format!("see {other}"), cut, &right],
        ["9:04", "Di", &format!("{other}!"), "", &right],
        ["9:05", "Ed", &format!("{other}?"), "Cargo.toml", &right],
    ]
    .map(|row| row.map(|cell| format!("\"{}\"", cell.replace('"', "\"\""))));
    let wanted = [
        "Ruiz, Ana | f.csv:D2 | true",
        "Bo | f.csv:D3 | false",
        "Cy | f.csv:D4 | false",
        "Di | f.csv:D5 | false",
        "Ed | f.csv:D6 | false",
    ];
    for (start, separator, end) in
        [("", ",", "\n"), ("\u{feff}", ";", "\r\n"), ("", "\t", "\r"), ("sep=|\r\n", "|", "\r\n")]
    {
        let text = rows.each_ref().map(|row| row.join(separator)).join(end);
        assert_eq!(pile("f.csv", &format!("{start}{text}{end}")), wanted, "{separator:?}");
    }

    let unclosed = format!("name,link\n\"Al,{right}\nBo,{wrong}\n\nCy, Jr,{right}\n,,\nDi\n");
    let wanted = [
        "Al | f.csv:B2 | true",
        "Bo | f.csv:B3 | false",
        "Cy | f.csv:C5 | true",
        "Di | f.csv:B7 | false",
    ];
    assert_eq!(pile("f.csv", &unclosed), wanted);
    assert_eq!(
        pile("f.csv", &format!("Al,\nBo,{right}")),
        ["Al | f.csv:B1 | false", "Bo | f.csv:B2 | true"]
    );
    assert_eq!(
        pile("f.csv", &format!("Week 3,,\n\n姓名,学号,链接\n李雷,7,{right}")),
        ["李雷 · 7 | f.csv:C4 | true"]
    );
    assert_eq!(pile("f.csv", &format!("name,link\nAl,{wrong}\nBo,\nRight answer,x")).len(), 3);
    let unanswered = format!("Name,Response 1,Right answer 1\nAl,-,{right}");
    assert_eq!(pile("f.csv", &unanswered), ["Al | f.csv:B2 | false"]);
}

#[test]
fn a_list_has_a_row_for_each_line_and_a_letter_is_one_answer() {
    let right = link(&solution());
    let (start, rest) = right.split_at(70);
    let list = format!("nonsense\nAna Ruiz: {right}\n\nBo\t{start}\n{rest}\nCy {start}\n");
    let wanted = [
        "nonsense | l.txt:1 | false",
        "Ana Ruiz | l.txt:2 | true",
        "Bo | l.txt:4 | true",
        "Cy | l.txt:6 | false",
    ];
    assert_eq!(pile("l.txt", &list), wanted);
    assert_eq!(
        pile("al.txt", &format!("Hello,\n> {start}\n> {rest}\nThanks, Al")),
        ["al.txt | al.txt | true"]
    );
    assert_eq!(
        pile("al.html", &format!("<a href=\"{right}\">\n{right}</a>")),
        ["al.html | al.html | true"]
    );

    let encoded = right.replace(':', "%3A").replace('/', "%2F").replace('#', "%23");
    let proofpoint = right.replace('-', "-2D").replace('_', "-5F").replace('#', "-23");
    for wrapped in [
        format!("https://eur01.safelinks.protection.outlook.com/?url={encoded}&data=05%7C02"),
        format!("https://urldefense.com/v3/__{}__;Iw!!x$", right.replace('#', "*")),
        format!("https://urldefense.proofpoint.com/v2/url?u={proofpoint}&d=Dw"),
        format!("{}<wbr>{rest}", start.replace('#', "&#35;")),
        format!("=HYPERLINK(\"{right}\",\"mine\")"),
    ] {
        assert!(mark_text(&exercise(), &wrapped).solved, "{wrapped}");
    }
}

#[test]
fn encodings_are_told_apart() {
    for (bytes, label) in [
        (&b"name\nJos\xe9,M\xfcller,Concei\xe7\xe3o"[..], "windows-1252"),
        (b"\xd0\xd5\xc3\xfb,link\n\xc0\xee\xc0\xd7,x", "gb18030"),
        ("姓名,Zoë".as_bytes(), "utf-8"),
        (b"Zo\xc3\xab,Jos\xc3\xa9,\xff", "utf-8"),
        (b"\xff\xfen\0", "utf-16le"),
        (b"\0n\0a", "utf-16be"),
    ] {
        assert_eq!(encoding_of(bytes), label, "{bytes:?}");
    }
}

#[test]
fn playback_keeps_the_set_up_the_budget_and_the_end() {
    let mut playback = Playback::new(scenario(&exercise()));
    let mut act = |ms, action: Value| {
        playback.seek(from_ms(ms));
        playback.act(&action).map_err(|problem| problem.to_string())?;
        let run = playback.scenario().clone();
        assert_eq!(playback.digest_at(run.end().into()), run.digest_at(run.end().into()));
        Ok::<_, String>(mark(&run.to_json()))
    };
    assert!(act(600.0, json!({"pause": 1})).unwrap_err().contains("does not allow"));
    assert_eq!(act(600.0, json!({"crash": 2})).unwrap().1, 1);
    assert_eq!(act(900.0, json!({"crash": 2})).unwrap().1, 2);
    assert!(act(950.0, json!({"crash": 1})).unwrap_err().contains("only 2 actions"));
    assert_eq!(act(400.0, json!({"timeout": 3})).unwrap(), mark(&solution()));
    assert_eq!(playback.scenario().actions, scenario(&solution()).actions);

    let offers = playback.inspect(Target::Node(NodeId(2)), Narrator::english()).unwrap().offers;
    assert_eq!(Vec::from_iter(offers.iter().map(|it| &it.label)), ["Crash", "Time out", "Restart"]);
    playback.seek(from_ms(5000.0));
    playback.step_forward(Weight::Routine);
    let playhead = playback.advance(100.0, Speed::Fixed(10.0));
    assert_eq!(
        (playhead.time_ms, playhead.end_ms, playhead.stop),
        (1000.0, 1000.0, Some(StopReason::End))
    );
}

#[test]
fn an_exercise_made_of_a_run_holds_nothing_of_its_solution() {
    let run = then(&solution(), &[at(3000, json!({"crash": 3}))]);
    let run = scenario(&patched(
        run,
        json!({"exercise": null, "title": "Time S3 out", "until_ms": null}),
    ));
    let mut choices =
        Choices { task: "Go.".into(), at_ms: 1000.0, set_up: vec![0, 2, 3], ..Choices::default() };
    let draft = |choices: &Choices| Draft::new(&run, choices, Narrator::english()).unwrap();
    let Draft { actions, facts, made, .. } = draft(&choices);
    assert_eq!(
        (actions.len(), &*actions[1].1, made.is_none()),
        (4, "S3 is made to time out.", true)
    );

    let ticked = |text: &str| facts.iter().find(|fact| fact.text == text).unwrap().id.clone();
    choices.facts = vec![ticked("No promise is broken.")];
    assert!(draft(&choices).made.unwrap().nothing.solved);
    choices.facts = facts.iter().map(|fact| fact.id.clone()).collect();
    assert!(draft(&choices).made.unwrap().solution.solved, "every fact is true of the run");
    choices.facts = ["S3 leads, and no other node does.", "S3's term is 2."].map(ticked).into();
    let made = draft(&choices).made.unwrap();
    assert_eq!((made.solution.solved, &*made.nothing.why), (true, NOT_YET));
    let written = made.exercise.to_json();
    assert_eq!(
        written["exercise"],
        json!({"task": "Go.", "goal": exercise()["exercise"]["goal"], "allow": ["timeout"]})
    );
    assert_eq!((made.exercise.actions.len(), &written["until_ms"]), (3, &json!(1000)));
    assert!(!written.to_string().contains(r#""timeout":3"#) && written.get("title").is_none());
    choices.most_actions = Some(0);
    assert!(!draft(&choices).made.unwrap().solution.solved);
}
