//! Tallies against the same trials run one by one, and against arithmetic.

use hustings_core::engine::{Measures, Stop};
use hustings_core::hunt::Hunt;
use hustings_core::lab::{
    Distribution, Metric, Runner, Sample, Seeds, Statistic, Tally, all_metrics,
};
use hustings_core::registry;
use hustings_core::scenario::Scenario;
use proptest::prelude::*;
use serde_json::{Value, json};

const SEEDS: Seeds = Seeds::From(1);

fn failover() -> Value {
    json!({ "algorithm": "raft", "until_ms": 2000, "actions": [{ "at_ms": 1000, "do": { "crash": "leader" } }] })
}

fn tally(scenario: &Value, trials: impl IntoIterator<Item = u32>) -> Tally {
    let mut tally = Tally::default();
    Runner::new(&registry().read(scenario).unwrap(), SEEDS).run(trials, &mut tally);
    tally
}

fn alone(scenario: &Value, seed: u32) -> Measures {
    let scenario = Scenario { seed, ..registry().read(scenario).unwrap() };
    let mut simulation = scenario.start();
    simulation.run(Stop::at(scenario.end()), None);
    simulation.measures()
}

fn distribution(values: &[u32]) -> Distribution {
    let mut distribution = Distribution::default();
    (0..).zip(values).for_each(|(trial, &value)| distribution.add(Sample { value, trial }));
    distribution
}

proptest! {
    #[test]
    fn every_rank_is_a_real_trial_within_a_thousandth(
        values in prop::collection::vec((any::<u32>(), 0..32).prop_map(|(value, shift)| value >> shift), 1..60),
    ) {
        let (distribution, mut sorted) = (distribution(&values), values.clone());
        sorted.sort_unstable();
        for (rank, &exact) in (1..).zip(&sorted) {
            let Sample { value, trial } = distribution.ranked(rank).unwrap();
            prop_assert_eq!(values[trial as usize], value);
            prop_assert!(value >= exact && value - exact <= exact / 1000);
        }
        for (found, exact) in [(distribution.min(), sorted.first()), (distribution.max(), sorted.last())] {
            let first = values.iter().position(|value| Some(value) == exact).unwrap();
            prop_assert_eq!(found, Some(Sample { value: values[first], trial: first as u32 }));
        }
    }
}

#[test]
fn intervals_are_the_textbooks() {
    let interval = |statistic: Statistic, metric, values: &[u32]| {
        let ends = statistic.of(metric, &distribution(values)).unwrap().interval;
        ends.map(|ends| ends.map(|end| (end * 100.0).round() / 100.0))
    };
    let up_to = |last| (1..=last).collect::<Vec<u32>>();
    // Student's t is 2.776 for 4 degrees of freedom, and 2.262 for 9.
    assert_eq!(interval(Statistic::Mean, Metric::MESSAGES, &up_to(5)), Some([1.04, 4.96]));
    assert_eq!(interval(Statistic::Mean, Metric::MESSAGES, &up_to(10)), Some([3.33, 7.67]));
    assert_eq!(interval(Statistic::Mean, Metric::MESSAGES, &[7]), None);
    assert_eq!(interval(Statistic::Mean, Metric::SPLIT_RATE, &[0; 100]), Some([0.0, 3.7]));
    assert_eq!(interval(Statistic::Median, Metric::MESSAGES, &up_to(100)), Some([40.0, 61.0]));
    assert_eq!(interval(Statistic::P99, Metric::MESSAGES, &up_to(100)), None);
}

#[test]
fn statistics_are_those_of_the_runs_one_by_one() {
    let runs: Vec<Measures> = (0..200).map(|trial| alone(&failover(), SEEDS.of(trial))).collect();
    let mut times: Vec<f64> = runs.iter().map(|run| run.failover.unwrap() as f64 / 1e3).collect();
    times.sort_by(f64::total_cmp);
    let report = tally(&failover(), 0..200).report(SEEDS);
    let ours = |name: &str| report["failover_ms"][name].as_f64().unwrap();
    assert_eq!(report["delivered"], runs.iter().map(|run| run.delivered).sum::<u32>());
    assert_eq!([ours("count"), ours("min"), ours("max")], [200.0, times[0], times[199]]);
    assert!((ours("mean") - times.iter().sum::<f64>() / 200.0).abs() < 1e-5);
    assert!((ours("median") / times[99] - 1.0).abs() < 1e-3);
    assert!((ours("p99") / times[197] - 1.0).abs() < 1e-3);
    let worst = alone(&failover(), ours("worst_seed") as u32);
    assert_eq!(worst.failover.unwrap() as f64 / 1e3, ours("max"));
}

#[test]
fn any_sharing_out_gives_the_same_tally_for_every_algorithm() {
    for algorithm in registry().iter() {
        let mut scenario = hustings_core::example(&algorithm).to_json();
        if algorithm.has_network() {
            scenario["network"]["loss"] = 0.1.into();
            scenario["actions"] = json!([{ "at_ms": [0, 1500], "do": { "crash": "leader" } }]);
        }
        let share = |first| tally(&scenario, (first..60).step_by(3).rev()).pack();
        let nested = Tally::unpack(
            &[share(2), Tally::default().pack(), share(0)].concat(),
            &all_metrics(registry()),
        )
        .pack();
        let shared = Tally::unpack(&[share(1), nested].concat(), &all_metrics(registry()));
        assert!(shared == tally(&scenario, 0..60), "{}", algorithm.name);
    }
}

#[test]
fn memory_stops_growing() {
    let mut values = Distribution::default();
    (0..1_000_000).for_each(|trial| values.add(Sample { value: 131_072 + trial % 131_072, trial }));
    assert_eq!((values.count(), values.groups().count()), (1_000_000, 1024));
}

/// The report of 100 trials of the failover scenario, changed by a patch.
fn report(patch: Value) -> Value {
    let mut scenario = failover();
    hustings_core::scenario::json::merge(&mut scenario, &patch);
    tally(&scenario, 0..100).report(SEEDS)
}

fn counts(metric: &Value) -> [u64; 3] {
    ["count", "unfinished", "absent"].map(|key| metric[key].as_u64().unwrap())
}

fn at(ms: u32, action: Value) -> Value {
    json!({ "at_ms": ms, "do": action })
}

fn write(ms: u32, node: Value) -> Value {
    at(ms, json!({ "write": { "node": node, "value": ms.to_string() } }))
}

#[test]
fn a_trial_runs_on_for_its_times_but_not_for_its_totals() {
    let slow = |until: u32| {
        let options = json!({ "election_timeout_ms": [75, 150], "heartbeat_ms": 25 });
        let network = json!({ "latency_ms": [40, 60] });
        report(json!({ "until_ms": until, "options": options, "network": network }))
    };
    let (short, long) = (slow(1200), slow(60_000));
    assert!(short["ran_on"].as_u64().unwrap() > 20 && long["ran_on"] == 0);
    assert!(short["failover_ms"]["max"].as_f64().unwrap() > 1000.0);
    for figure in ["election_ms", "failover_ms"] {
        assert_eq!(short[figure], long[figure]);
    }
    let brief = json!({ "algorithm": "raft", "until_ms": 170 });
    let sent = (0..50).map(|trial| alone(&brief, SEEDS.of(trial)).sent).sum::<u32>();
    let tally = tally(&brief, 0..50);
    assert_eq!(tally.readings(Metric::ELECTION).values.count(), 50);
    assert_eq!(tally.readings(Metric::MESSAGES).values.sum(), u64::from(sent));
}

#[test]
fn a_trial_that_ran_on_can_be_watched_to_its_end() {
    let mut scenario = failover();
    scenario["until_ms"] = 1100.into();
    let view = tally(&scenario, 0..100).view(SEEDS);
    for (_, trial) in &view.figures["failover_ms"].steps {
        scenario["until_ms"] = (1100.0 + trial.overtime_ms).into();
        assert_eq!(alone(&scenario, trial.seed).failover.unwrap() as f64 / 1e3, trial.value);
    }
    assert_eq!(view.figures["messages"].worst.as_ref().unwrap().overtime_ms, 0.0);
}

#[test]
fn trials_that_never_finish_are_the_slowest() {
    let deaf = report(json!({ "network": { "loss": 1 } }));
    assert_eq!((&deaf["unfinished"], counts(&deaf["election_ms"])), (&json!(100), [0, 100, 0]));
    assert!(deaf["election_ms"]["median"].is_null());
    assert_eq!(deaf["election_ms"]["median_bound"], 62_000);

    // Two of five go, unless the leader is neither 1 nor 2: then three do.
    let crashes = [json!("leader"), json!(1), json!(2)].map(|it| at(1000, json!({ "crash": it })));
    let some = report(json!({ "actions": crashes }));
    let failover = &some["failover_ms"];
    let [finished, unfinished, _] = counts(failover);
    assert!((20..50).contains(&finished) && finished + unfinished == 100);
    assert!(["mean", "median", "max", "sd"].iter().all(|&name| failover[name].is_null()));
    assert_eq!(failover["worst_seed"], some["unfinished_seed"]);
    assert!(failover["mean_bound"].as_f64().unwrap() > 30_000.0);
}

#[test]
fn a_percentile_ranks_the_unfinished_last() {
    // The crash of 1 leaves no majority in the trials in which it comes before the failover.
    let mut scenario = failover();
    scenario["nodes"] = 3.into();
    scenario["actions"] = json!([at(1000, json!({ "crash": "leader" })), { "at_ms": [1000, 1900], "do": { "crash": 1 } }]);
    let mut times: Vec<_> = (0..200).map(|it| alone(&scenario, SEEDS.of(it)).failover).collect();
    times.sort_by_key(|time| time.unwrap_or(u64::MAX));
    let failover = &tally(&scenario, 0..200).report(SEEDS)["failover_ms"];
    assert!(times[190].is_none() && failover["p99"].is_null() && failover["p99_bound"] == 61_000);
    let median = times[99].unwrap() as f64 / 1e3;
    assert!((failover["median"].as_f64().unwrap() / median - 1.0).abs() < 1e-3);
}

#[test]
fn a_trial_with_no_failover_says_why() {
    let reasons = |action: Value| {
        let report = report(json!({ "actions": [action] }));
        let [missed, spared] =
            ["missed_crashes", "leader_spared"].map(|it| report[it].as_u64().unwrap());
        let [count, unfinished, absent] = counts(&report["failover_ms"]);
        assert_eq!((unfinished, absent), (0, missed + spared), "{action}");
        [count, missed, spared]
    };
    for fault in ["crash", "pause", "isolate"] {
        assert_eq!(reasons(at(10, json!({ fault: "leader" }))), [0, 100, 0], "{fault}");
        assert_eq!(reasons(at(1000, json!({ fault: "leader" }))), [100, 0, 0], "{fault}");
        let [count, missed, spared] = reasons(at(1000, json!({ fault: 3 })));
        assert!((5..40).contains(&count) && [missed, spared] == [0, 100 - count], "{fault}");
    }
    assert_eq!(reasons(at(1000, json!({ "cut": [1, 2] }))), [0, 0, 100]);
    for (paused, resumed) in [(1000, 1010), (1995, 2005)] {
        let pause = at(paused, json!({ "pause": "leader" }));
        let brief =
            report(json!({ "actions": [pause, at(resumed, json!({ "resume": "leader" }))] }));
        assert_eq!([&brief["leader_spared"], &brief["unfinished"]], [100, 0], "at {paused}");
    }
    let calm = report(json!({ "actions": [] }));
    assert_eq!([&calm["unfinished"], &calm["leader_spared"]], [0, 0]);
}

#[test]
fn every_write_is_accounted_for() {
    let writes = |actions: Value| {
        let report = report(json!({ "actions": actions }));
        let fates = ["acknowledged", "unanswered", "refused", "missed_writes"];
        (fates.map(|key| report[key].as_u64().unwrap()), counts(&report["commit_ms"]))
    };
    let leader = |ms| write(ms, json!("leader"));
    let isolated = json!([leader(900), at(1000, json!({ "isolate": "leader" })), leader(1001)]);
    assert_eq!(writes(isolated), ([100, 100, 0, 0], [0, 100, 0]));
    // The first finds no leader, the second is answered after the end, and the third comes after it.
    assert_eq!(
        writes(json!([leader(1), leader(2000), leader(2001)])),
        ([100, 0, 0, 100], [100, 0, 0])
    );
    let ([acknowledged, 0, refused, 0], trials) = writes(json!([write(1000, json!(1))])) else {
        panic!("a write is lost")
    };
    assert!(refused > 50 && trials == [acknowledged, 0, refused]);
}

#[test]
fn hope_is_given_up_only_where_running_on_would_not_help() {
    let mut given_up = [0; 2];
    for algorithm in registry().iter().filter(|it| it.has_network()) {
        let mut hunt = Hunt::new(&hustings_core::example(&algorithm), 1).unwrap();
        for scenario in (0..150).map(|trial| hunt.scenario(trial)) {
            let (mut simulation, end) = (scenario.start(), scenario.end());
            simulation.run(Stop::at(end), None);
            let (may_be_led, before) = (simulation.may_be_led(), simulation.measures());
            let writes = simulation.writes(end);
            simulation.run(Stop::at(end + 3_000_000), None);
            let after = simulation.measures();
            let is_same = (after.election, after.failover) == (before.election, before.failover);
            assert!(may_be_led || is_same, "{}", scenario.to_json());
            let acknowledged = after.acknowledged - before.acknowledged;
            assert!(acknowledged <= writes.pending - writes.lost, "{}", scenario.to_json());
            given_up = [given_up[0] + u32::from(!may_be_led), given_up[1] + writes.lost];
        }
    }
    assert!(given_up.iter().all(|&count| count > 10), "{given_up:?}");
}

#[test]
fn a_constant_figure_is_exact() {
    let scenario = json!({
        "algorithm": "raft",
        "network": { "latency_ms": 7.123 },
        "actions": [{ "at_ms": 2000, "do": { "write": { "node": "leader", "value": "5" } } }],
    });
    let commit = &tally(&scenario, 0..50).report(SEEDS)["commit_ms"];
    for name in ["min", "mean", "median", "p99", "max"] {
        assert_eq!(commit[name], 14.246, "{name}");
    }
}

#[test]
fn a_pool_has_its_own_figures() {
    let tasks = json!([{ "ms": 100, "worker": 1, "count": 4 }]);
    let mut scenario = json!({
        "algorithm": "work-stealing",
        "workers": 4,
        "options": { "steal": "one", "steal_cost_ms": 0, "idle_wait_ms": 0 },
        "workload": { "tasks": tasks },
    });
    let report = tally(&scenario, 0..20).report(SEEDS);
    let means = ["makespan_ms", "speed_up", "steals"].map(|name| report[name]["mean"].clone());
    assert_eq!(means, [100, 4, 3]);
    assert_eq!((&report["unfinished"], &report["election_ms"]), (&json!(0), &Value::Null));
    scenario["until_ms"] = 50.into();
    assert_eq!(tally(&scenario, 0..20).report(SEEDS)["makespan_ms"], report["makespan_ms"]);
    scenario["actions"] = json!([at(10, json!({ "pause": 1 }))]);
    let stuck = tally(&scenario, 0..20).report(SEEDS);
    assert_eq!(
        (&stuck["unfinished"], &stuck["makespan_ms"]["mean_bound"]),
        (&json!(20), &json!(60_050))
    );
    assert!(
        stuck["speed_up"]["min"].is_null()
            && stuck["speed_up"]["max_bound"].as_f64().unwrap() < 0.01
    );
}
