//! Experiments: how they are read and written, and what the ready ones find.

use hustings_core::lab::{Cell, Experiment, Measured, Metric, Runner, Seeds, Statistic, Tally};
use hustings_core::text::Narrator;
use hustings_core::{Link, Problem, READY_EXPERIMENTS, registry};
use serde_json::{Value, json};

fn read(source: &Value) -> Result<Experiment, Problem> {
    Experiment::read(source, registry(), Narrator::english())
}

fn ready(name: &str) -> Experiment {
    let (_, text) = READY_EXPERIMENTS.iter().find(|(known, _)| *known == name).unwrap();
    read(&Experiment::source(text, registry()).unwrap()).unwrap()
}

fn measure(cell: &Cell, trials: u32) -> Measured {
    let (mut tally, seeds) = (Tally::default(), Seeds::From(cell.scenario.seed));
    Runner::new(&cell.scenario, seeds).run(0..trials, &mut tally);
    (tally, seeds)
}

fn mean((tally, _): &Measured, metric: Metric) -> f64 {
    Statistic::Mean.of(metric, &tally.readings(metric).values).unwrap().value
}

/// Each series' means, point by point.
fn curves(name: &str, trials: u32) -> Vec<Vec<f64>> {
    let experiment = ready(name);
    let at = |cell| mean(&measure(cell, trials), experiment.metric.unwrap());
    let rows = experiment.cells.chunks(experiment.sweep.points.len());
    rows.map(|row| row.iter().map(at).collect()).collect()
}

fn sweep(path: &str, values: Value) -> Value {
    let actions = json!([{ "at_ms": 1000, "do": { "crash": 5 } }]);
    json!({ "scenario": { "algorithm": "raft", "actions": actions }, "sweep": { "path": path, "values": values } })
}

/// The dissertation's chance that the first term has no winner, with `up` of five nodes.
fn split_formula(up: i32, latency: f64) -> f64 {
    let choose = |k| (0..k).map(|i| f64::from(up - i) / f64::from(i + 1)).product::<f64>();
    (up - 2..=up).map(|k| choose(k) * latency.powi(k) * (1.0 - latency).powi(up - k)).sum()
}

#[test]
fn split_votes_agree_with_the_formula() {
    const TRIALS: u32 = 10_000;
    let experiment = ready("split-votes");
    for cell in &experiment.cells {
        let latency = experiment.sweep.points[cell.point].x.unwrap() / 100.0;
        let expected = split_formula([4, 3][cell.series], latency);
        let drawn = experiment.reference(cell, Metric::SPLIT_RATE, Statistic::Mean).unwrap();
        assert!((drawn / 100.0 - expected).abs() < 1e-6);
        // The second term has begun by then, which settles the first.
        let scenario = cell.scenario.patched(&json!({ "until_ms": 2500 })).unwrap();
        let rate = mean(&measure(&Cell { scenario, ..*cell }, TRIALS), Metric::SPLIT_RATE) / 100.0;
        let error = (expected * (1.0 - expected) / f64::from(TRIALS)).sqrt();
        assert!((rate - expected).abs() < 3.0 * error, "{rate} for {expected}");
    }
}

#[test]
fn restarting_the_timer_on_a_refusal_slows_elections_and_more_so_in_larger_clusters() {
    let [kept, restarted] = &curves("refused-votes", 200)[..] else { panic!("it has two series") };
    assert!(kept.iter().all(|&ms| ms < 400.0), "{kept:?}");
    assert!(kept.iter().zip(restarted).all(|(a, b)| *b > 1.2 * a), "{kept:?} {restarted:?}");
    assert!(restarted.is_sorted(), "{restarted:?}");
}

#[test]
fn figure_16_has_six_means_within_15_percent_and_the_narrow_ranges_in_order() {
    let experiment = ready("figure-16");
    let cell = |label| {
        let point = experiment.sweep.points.iter().position(|point| point.label == label);
        &experiment.cells[point.unwrap()]
    };
    let published = [
        ("150–175", 164),
        ("150–200", 156),
        ("150–300", 181),
        ("25–50", 48),
        ("50–100", 71),
        ("100–200", 125),
    ];
    for (label, theirs) in published.map(|(label, ms)| (label, f64::from(ms))) {
        let measured = measure(cell(label), 2000);
        let ours = mean(&measured, Metric::FAILOVER);
        assert!((ours / theirs - 1.0).abs() < 0.15, "{label}: {ours} for {theirs}");
        assert_eq!((measured.0.unfinished.count, measured.0.violations.count), (0, 0));
        assert_eq!(
            experiment.reference(cell(label), Metric::FAILOVER, Statistic::Mean),
            Some(theirs)
        );
    }
    let narrowing = ["150–175", "150–155", "150–151"].map(cell);
    assert!(narrowing.map(|cell| mean(&measure(cell, 300), Metric::FAILOVER)).is_sorted());
    assert_eq!(measure(cell("150–150"), 10).0.unfinished.count, 10);
}

#[test]
fn ready_experiments_show_what_their_captions_say() {
    let [bully, raft, zab] = &curves("flapping", 50)[..] else { panic!("three series") };
    assert!(bully[5] >= 10.0 && raft[5] <= 1.0 && zab[5] <= 1.0, "{bully:?} {raft:?} {zab:?}");

    let survives = |curve: &Vec<f64>| curve.iter().position(|&percent| percent > 50.0).unwrap() + 3;
    assert_eq!(curves("odd-even", 20).iter().map(survives).collect::<Vec<_>>(), [3, 5, 7]);

    let growth: Vec<f64> = curves("messages", 5).iter().map(|curve| curve[6] / curve[1]).collect();
    assert!(growth[0] > growth[1] && growth[2] > growth[1], "{growth:?}");

    let [bully, raft, zab] = &curves("failover", 10)[..] else { panic!("three series") };
    assert!((0..7).all(|point| zab[point] < bully[point].min(raft[point])));

    let [free, costly, off] = &curves("speed-up", 10)[..] else { panic!("three series") };
    assert!(free[0] == 1.0 && free[2] > 3.5 && free[8] < 64.0 && costly[8] < free[8]);
    assert!(off.iter().all(|&speed_up| speed_up == 1.0));
}

#[test]
fn ready_experiments_speak_every_language() {
    for (tag, _) in hustings_core::text::catalogues() {
        let narrator = Narrator::for_language(tag);
        for (name, text) in READY_EXPERIMENTS {
            let experiment = Experiment::read(
                &Experiment::source(text, registry()).unwrap(),
                registry(),
                narrator,
            )
            .unwrap();
            let plan = serde_json::to_string(&experiment.view(narrator)).unwrap();
            assert!(experiment.help.is_some() && !plan.contains("lab."), "{name} in {tag}");
        }
    }
}

#[test]
fn values_are_a_list_or_text() {
    let labels = |path, values: Value| {
        let points = read(&sweep(path, values)).unwrap().sweep.points;
        points.into_iter().map(|point| point.label).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(labels("nodes", json!([3, 5])), "3 5");
    assert_eq!(labels("nodes", json!("1..3, 5..9:2，12")), "1 2 3 5 7 9 12");
    assert_eq!(labels("network.loss", json!("0..0.3:0.1")), "0 0.1 0.2 0.3");
    assert_eq!(labels("network.latency_ms", json!("1-2, 0.5–4, 7")), "1–2 0.5–4 7");
    assert_eq!(labels("network.latency_ms", json!("[1, 2], [3, 4]")), "1–2 3–4");
    assert_eq!(labels("options.pre_vote", json!("false, true")), "false true");
    assert_eq!(labels("algorithm", json!("bully, multi-paxos")), "bully multi-paxos");
}

#[test]
fn a_sweep_edits_the_scenario_as_a_form_would() {
    let cells = read(&sweep("nodes", json!([3, 5]))).unwrap().cells;
    assert_eq!(cells.iter().map(|cell| cell.scenario.actions.len()).collect::<Vec<_>>(), [0, 1]);
    let cells = read(&sweep("actions[0].at_ms", json!([250]))).unwrap().cells;
    assert_eq!(cells[0].scenario.actions[0].at.lo, 250_000);
}

#[test]
fn refusals_name_their_cause() {
    let with = |key: &str, value: Value| {
        let mut source = sweep("options.pre_vote", json!([true]));
        source[key] = value;
        source
    };
    let mut crowded = sweep("seed", json!("1..200"));
    crowded["series"] = json!(["raft", "bully"]);
    let cases = [
        (
            sweep("nodes", json!([3, 500])),
            "For Raft, Nodes: 500: nodes: 500 is more than the limit of 128",
        ),
        (sweep("network.los", json!([0])), "Did you mean “loss”?"),
        (sweep("actions[3].at_ms", json!([0])), "“actions[3].at_ms” is no place"),
        (sweep("", json!([0])), "is no place"),
        (sweep("nodes", json!("")), "sweep.values: a sweep needs at least one value"),
        (sweep("nodes", json!("9..3")), "cannot sweep “9..3”"),
        (sweep("nodes", json!("1..3:0")), "cannot sweep"),
        (sweep("seed", json!("0..1e12")), "at most 256 values"),
        (crowded, "limit of 256 series times points"),
        (with("series", json!(["raft", "bully"])), "For Bully, PreVote: true: options.pre_vote"),
        (with("series", json!(["rafft"])), "series[0]: unknown name"),
        (with("figure", json!("failover")), "Did you mean “failover_ms”?"),
        (with("trials", json!(2e9)), "limit of 1000000000"),
        (with("trails", json!(5)), "Did you mean “trials”?"),
    ];
    for (source, expected) in cases {
        let message = read(&source).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_link_carries_an_experiment_on_its_own_scenario() {
    let mut link = Link::to(registry().parse(r#"{ "algorithm": "bully", "seed": 9 }"#).unwrap());
    link.carry(r#"{ "experiment": { "sweep": { "path": "nodes", "values": [3, 4] } } }"#).unwrap();
    let cells =
        read(&Experiment::source(&link.fragment().unwrap(), registry()).unwrap()).unwrap().cells;
    assert_eq!(cells[1].scenario, link.scenario.patched(&json!({ "nodes": 4 })).unwrap());
}

#[test]
fn csv_keeps_a_label_as_text() {
    let series = json!([{ "label": " =SUM(1,\"2\")\nx" }]);
    let experiment =
        read(&json!({ "scenario": { "algorithm": "raft" }, "series": series })).unwrap();
    let lines = experiment.csv(&[measure(&experiment.cells[0], 3)]);
    let rest = lines[1].strip_prefix(r#""' =SUM(1,""2"") x","",election_ms,3,0,3,0,"#).unwrap();
    assert_eq!(7 + rest.split(',').count(), lines[0].split(',').count());
}

#[test]
fn every_output_says_what_was_run() {
    let scenario = json!({
        "algorithm": "raft", "broken": ["persist-vote"], "options": { "pre_vote": true },
        "network": { "latency_ms": [40, 60], "loss": 0.1 },
        "actions": [{ "at_ms": 1000, "do": { "crash": 5 } }],
    });
    let sweep = json!({ "path": "nodes", "values": [3, 5] });
    let source = json!({ "scenario": scenario, "series": ["raft", "bully"], "sweep": sweep });
    let experiment = read(&source).unwrap();
    let plan = experiment.view(Narrator::english());
    // Another algorithm has no such rule or option, and three nodes have no 5.
    assert_eq!(plan.series, ["Raft (broken)", "Bully"]);
    let [rules] = &plan.rules_off[..] else { panic!("{:?}", plan.rules_off) };
    assert!(rules.starts_with("Raft (broken)") && rules.contains("(persist-vote)"), "{rules}");
    assert_eq!(
        plan.setup,
        [
            "Length: 4000 ms · Latency: 40–60 ms · Loss: 0.1 · No faults (for Nodes: 3) · At 1000 ms: S5 crashes. (for Nodes: 5)",
            "Raft (broken) — PreVote: yes",
        ]
    );

    let mut results: Vec<_> = experiment.cells.iter().map(|cell| measure(cell, 2)).collect();
    results[3].0 = Tally::default();
    let report = experiment.report(&results);
    let ran = registry().read(&report["results"][1]["scenario"]).unwrap();
    assert_eq!(ran.to_full_json(), experiment.cells[1].scenario.to_full_json());
    assert_eq!(
        [&report["stopped"], &report["results"][0]["planned_trials"]],
        [&json!(true), &json!(1000)]
    );

    let lines = experiment.csv(&results);
    let column = |line: &str, name| {
        let place = lines[0].split(',').position(|it| it == name).unwrap();
        line.split(',').nth(place).unwrap().to_owned()
    };
    let names =
        ["algorithm", "rules_off", "size", "latency_max_ms", "trials", "stopped", "actions"];
    assert_eq!(
        names.map(|name| column(&lines[1], name)),
        ["raft", "persist-vote", "3", "60", "2", "true", r#""No faults""#]
    );
    assert_eq!(
        names.map(|name| column(lines.last().unwrap(), name)),
        ["bully", "", "5", "60", "0", "true", r#""At 1000 ms: S5 crashes.""#]
    );
}
