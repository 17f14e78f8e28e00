//! The work-stealing pool: published numbers, its rules one by one, and properties of random runs.

use crate::support;
use crate::support::{report, report_at, scenario, transcript, violated, with_seed};
use hustings_core::engine::{Halt, Limit, Stop};
use hustings_core::playback::{Playback, Speed};
use hustings_core::pool::{PoolMeasures, Schedule, WithoutStealing, WorkerStatus};
use hustings_core::scenario::Scenario;
use hustings_core::text::Narrator;
use hustings_core::trace::Trace;
use hustings_core::view::{StopReason, Target};
use hustings_core::{NodeId, StageView, limits, registry};
use proptest::prelude::*;
use serde_json::{Value, json};

fn pool(workers: u32, options: Value, workload: Value) -> Value {
    json!({"algorithm": "work-stealing", "workers": workers, "options": options, "workload": workload})
}

fn acting(mut scenario: Value, actions: &[(u32, Value)]) -> Value {
    scenario["actions"] =
        actions.iter().map(|(at, action)| json!({"at_ms": at, "do": action})).collect();
    scenario
}

fn example() -> Scenario {
    hustings_core::example(&registry().named("work-stealing").unwrap())
}

fn explored(scenario: &Scenario) -> Playback {
    let mut playback = Playback::new(scenario.clone());
    playback.explore(u32::MAX);
    playback
}

fn classic(steal: &str, idle_wait_ms: u32, is_dealt: bool) -> Value {
    let task = |id: u32| {
        let ms = if id.is_multiple_of(4) { 1100 } else { 300 };
        json!({"ms": ms, "worker": is_dealt.then_some(id % 4 + 1)})
    };
    let options = json!({"steal": steal, "owner_takes": "oldest", "steal_cost_ms": 0, "idle_wait_ms": idle_wait_ms});
    pool(4, options, json!({"tasks": (1..=20).map(task).collect::<Value>()}))
}

fn makespan(scenario: &Value) -> Value {
    let report = report(scenario);
    assert_eq!(violated(&report), [""; 0]);
    report["makespan_ms"].clone()
}

fn refusal(scenario: &Value) -> String {
    registry().read(scenario).unwrap_err().to_string()
}

#[test]
fn the_classic_example_gives_the_published_times() {
    for seed in 0..200 {
        for (scenario, makespan, steals) in [
            (classic("off", 100, true), 5500, 0),
            (classic("one", 100, true), 2700, 3),
            (classic("one", 0, true), 2600, 3),
            (classic("one", 100, false), 3100, 0),
            (classic("off", 0, false), 3100, 0),
        ] {
            let report = report(&with_seed(&scenario, seed));
            let fields = ["makespan_ms", "time_ms", "steals", "work_ms", "span_ms", "tasks"];
            assert_eq!(
                fields.map(|key| report[key].clone()),
                [makespan, makespan, steals, 10_000, 1100, 20].map(Value::from)
            );
        }
    }
}

#[test]
fn the_tab_opens_on_the_classic_example() {
    assert_eq!(report(&example().to_json()), report(&classic("one", 100, true)));
    let run = explored(&example());
    let schedule = Schedule::of(&run).unwrap();
    let mut stolen: Vec<_> =
        schedule.segments().filter(|it| it.victim.is_some()).map(|it| (it.task, it.from)).collect();
    stolen.sort();
    assert_eq!(stolen, [12, 16, 20].map(|task| (Some(task), 1_600_000)));
    let mut baseline = WithoutStealing::new(&example()).unwrap();
    while !baseline.advance(5) {}
    assert_eq!(baseline.makespan(), Some(5_500_000));
}

#[test]
fn runs_are_told_decision_by_decision() {
    insta::assert_snapshot!("classic", transcript(&example().to_json()));
    let sum =
        json!({"sum": {"from": 1, "to": 10, "threshold": 2, "leaf_ms": [50, 150], "fork_ms": 10}});
    insta::assert_snapshot!("sum", transcript(&pool(2, json!({"steal_cost_ms": 5}), sum)));
}

#[test]
fn the_sum_is_5050_from_71_tasks_under_any_policy() {
    for workers in 1..=64 {
        for (steal, owner) in
            ["off", "one", "half"].into_iter().flat_map(|it| [(it, "newest"), (it, "oldest")])
        {
            let options = json!({"steal": steal, "owner_takes": owner, "steal_cost_ms": workers % 3, "idle_wait_ms": workers % 2});
            let sum = pool(
                workers,
                options,
                json!({"sum": {"from": 1, "to": 100, "threshold": 2, "leaf_ms": 10}}),
            );
            for seed in 0..4 {
                let report = report(&with_seed(&sum, seed * 64 + workers));
                let fields = ["result", "tasks", "tasks_done", "work_ms", "span_ms"];
                assert_eq!(
                    fields.map(|key| report[key].clone()),
                    [5050, 71, 71, 360, 10].map(Value::from)
                );
                assert_eq!(violated(&report), [""; 0]);
            }
        }
    }
}

#[test]
fn fibonacci_and_leaf_costs() {
    for (n, result, tasks) in [(0, 0, 1), (1, 1, 1), (2, 1, 3), (10, 55, 177)] {
        let report = report(&pool(3, json!({}), json!({"fib": {"n": n}})));
        assert_eq!((&report["result"], &report["tasks"]), (&json!(result), &json!(tasks)));
    }
    let inside = report(&pool(1, json!({}), json!({"fib": {"n": 10, "leaf_ms": 7, "fork_ms": 1}})));
    assert_eq!([&inside["makespan_ms"], &inside["span_ms"]], [89 * 7 + 88, 9 + 7]);
    assert_eq!(
        inside,
        report(&pool(1, json!({}), json!({"fib": {"n": 10, "fork_ms": 1}, "leaf_ms": 7})))
    );
}

#[test]
fn a_thief_takes_one_or_half_and_pays_for_each_attempt() {
    let nine = json!({"tasks": [{"ms": 100, "worker": 1, "count": 10}]});
    for (steal, stolen) in [("one", 1), ("half", 5)] {
        assert_eq!(
            report_at(&pool(2, json!({"steal": steal}), nine.clone()), 0.0)["tasks_stolen"],
            stolen
        );
    }
    let two = json!({"tasks": [{"ms": 100, "worker": 1, "count": 2}]});
    assert_eq!(makespan(&pool(2, json!({"steal_cost_ms": 30, "idle_wait_ms": 5}), two)), 135);
    let one = report(&pool(
        3,
        json!({"steal_cost_ms": 30}),
        json!({"tasks": [{"ms": 100, "worker": 2}]}),
    ));
    assert_eq!([&one["makespan_ms"], &one["steals"], &one["failed_steals"]], [100, 0, 4]);
}

#[test]
fn a_thief_of_half_runs_the_last_task_that_it_takes_and_keeps_the_others_in_order() {
    let options = json!({"steal": "half", "owner_takes": "oldest"});
    let ten = pool(2, options, json!({"tasks": [{"ms": 100, "worker": 1, "count": 10}]}));
    let in_hand = [0.0, 100.0, 200.0].map(|ms| report_at(&ten, ms)["workers"][1]["task"].clone());
    assert_eq!(in_hand, [6, 2, 3]);
}

#[test]
fn a_stuck_pool_names_what_holds_it_up() {
    let stuck = |spares: u32, actions: &[(u32, Value)]| {
        let tasks = json!({"tasks": [{"blocks": true, "count": 2}, {"ms": 100}]});
        let mut pool = acting(pool(2, json!({"spare_workers": spares}), tasks), actions);
        pool["until_ms"] = 1000.into();
        let told = transcript(&pool);
        told.rsplit_once("nothing can move. ").unwrap().1.trim_end().to_owned()
    };
    assert_eq!(stuck(0, &[]), "W1 and W2 are blocked for ever.");
    assert_eq!(stuck(2, &[]), "2 tasks block for ever, on threads that spares have replaced.");
    let paused = stuck(2, &[(50, json!({"pause": 1})), (50, json!({"pause": 2}))]);
    assert!(paused.ends_with("replaced. W1 and W2 are paused."), "{paused}");
}

#[test]
fn the_stage_holds_a_blocked_task_for_as_long_as_a_spare_stands_in() {
    let tasks = json!({"tasks": [{"ms": 400, "blocks": true}, {"blocks": true}]});
    let mut simulation = scenario(&pool(1, json!({"spare_workers": 2}), tasks)).start();
    for (micros, labels) in [(0, &["1", "2"][..]), (400_000, &["2"])] {
        simulation.run(Stop::at(micros), None);
        let Some(StageView::Pool(stage)) =
            StageView::of(simulation.stage(&mut Vec::new(), Narrator::english()))
        else {
            panic!("a pool's stage is a pool")
        };
        assert!(stage.set_aside.unwrap().cards.iter().map(|card| &card.label).eq(labels));
    }
}

#[test]
fn taking_the_oldest_needs_fewer_steals() {
    let steals = |end| {
        let tree = pool(
            8,
            json!({"thief_takes": end}),
            json!({"tree": {"leaves": 1500, "leaf_ms": [5, 15], "fork_ms": 1}}),
        );
        (0..10).map(|seed| report(&with_seed(&tree, seed))["steals"].as_u64().unwrap()).sum::<u64>()
    };
    assert!(steals("newest") > 2 * steals("oldest"));
}

#[test]
fn an_unstealable_slot_strands_a_woken_task() {
    let waker = json!({"tasks": [{"ms": 2000, "worker": 1, "wakes": {"ms": 300}}]});
    for (slot, expected) in [("unstealable", 2300), ("stealable", 2000), ("off", 2000)] {
        assert_eq!(makespan(&pool(2, json!({"run_next": slot}), waker.clone())), expected);
    }
}

#[test]
fn blocked_workers_starve_a_short_task_unless_spares_stand_in() {
    for (spares, done, end) in [(0, 0, 500), (4, 1, 600)] {
        let watchers = pool(
            4,
            json!({"spare_workers": spares}),
            json!({"tasks": [{"blocks": true, "count": 4}]}),
        );
        let report = report(&acting(watchers, &[(500, json!({"submit": {"ms": 100}}))]));
        assert_eq!([&report["tasks_done"], &report["time_ms"]], [done, end]);
        assert!(report["makespan_ms"].is_null() && violated(&report).is_empty());
    }
    let tasks = json!({"tasks": [{"ms": 400, "blocks": true}, {"ms": 100}]});
    assert_eq!(
        [0, 1].map(|spares| makespan(&pool(1, json!({"spare_workers": spares}), tasks.clone()))),
        [500, 400]
    );
}

#[test]
fn workers_can_be_slowed_paused_and_given_tasks() {
    let alone = |actions: &[_]| {
        makespan(&acting(pool(1, json!({}), json!({"tasks": [{"ms": 100}]})), actions))
    };
    let slow = |factor: f64| json!({"slow": {"worker": 1, "factor": factor}});
    let (pause, resume) = (json!({"pause": 1}), json!({"resume": 1}));
    assert_eq!(alone(&[(40, slow(2.5))]), 190);
    assert_eq!(alone(&[(0, slow(4.0)), (200, slow(1.0))]), 250);
    assert_eq!(alone(&[(40, pause.clone())]), Value::Null);
    assert_eq!(
        alone(&[(40, pause.clone()), (50, pause.clone()), (60, slow(2.0)), (500, resume.clone())]),
        620
    );
    assert_eq!(
        alone(&[(10, resume.clone()), (900, json!({"submit": {"ms": 5, "worker": 1}}))]),
        905
    );
    let three = pool(
        2,
        json!({"idle_wait_ms": 50}),
        json!({"tasks": [{"ms": 100, "worker": 1, "count": 3}]}),
    );
    assert_eq!(report(&acting(three, &[(10, pause)]))["tasks_done"], 2);
}

#[test]
fn a_sum_may_reach_below_zero_and_still_splits_after_the_floor() {
    fn tasks(from: i64, to: i64) -> u32 {
        let middle = (from + to).div_euclid(2);
        if to - from <= 2 { 1 } else { 1 + tasks(from, middle) + tasks(middle + 1, to) }
    }
    let sum = |from: i64, to: i64| pool(3, json!({}), json!({"sum": {"from": from, "to": to}}));
    let (least, most) = (i32::MIN.into(), u32::MAX.into());
    for (from, to) in
        [(-100, -1), (-50, 50), (-7, 30), (-3, -3), (least, least + 9), (most - 9, most)]
    {
        let report = report(&sum(from, to));
        assert_eq!(report["result"], (from..=to).sum::<i64>());
        assert_eq!(report["tasks"], tasks(from, to));
    }
    assert!(transcript(&sum(-5, 2)).contains("splits sum(-5…2) into sum(-5…-2) and sum(-1…2)"));
}

#[test]
fn workloads_past_a_limit_are_refused() {
    let most = u32::MAX;
    for (workload, cause) in [
        (json!({"fib": {"n": 28}}), "1000000 tasks"),
        (json!({"fib": {"n": 90}}), "1000000 tasks"),
        (json!({"sum": {"from": 0, "to": most, "threshold": 0}}), "1000000 tasks"),
        (json!({"sum": {"to": 500_001, "threshold": 0}}), "1000000 tasks"),
        (json!({"tree": {"leaves": most}}), "1000000 tasks"),
        (json!({"tasks": [{"ms": 1, "count": 600_000, "wakes": {"ms": 1}}]}), "1000000 tasks"),
        (json!({"sum": {"to": most, "threshold": most}}), "2^53"),
        (json!({"sum": {"from": -200_000_000, "to": 200_000_000, "threshold": most}}), "2^53"),
        (json!({"sum": {"from": i32::MIN, "to": most, "threshold": most}}), "2^53"),
        (json!({"sum": {"from": 5, "to": 4}}), "Swap"),
        (json!({"sum": {"to": -4}}), "“to” (-4) is below “from” (1)"),
        (json!({"tasks": [{"ms": 3_600_000, "count": 5}]}), "one simulated hour"),
        (json!({"tasks": [{"ms": 1, "worker": 5}]}), "workload.tasks[0].worker"),
        (json!({"sum": {"treshold": 1}}), "“threshold”?"),
        (json!({"sum": {}, "fib": {}}), "exactly one"),
    ] {
        let refusal = refusal(&pool(4, json!({}), workload));
        assert!(refusal.contains(cause), "{refusal}");
    }
    assert!(refusal(&json!({"algorithm": "work-stealing", "nodes": 4})).contains("“workers”?"));
    assert!(refusal(&json!({"algorithm": "raft", "workers": 4})).contains("“nodes”?"));
    assert!(
        refusal(&json!({"algorithm": "work-stealing", "network": {}}))
            .starts_with("network: unknown")
    );
    assert!(refusal(&json!({"algorithm": "work-stealing", "workers": 65})).contains("limit of 64"));
    assert!(
        refusal(&acting(classic("one", 0, true), &[(1, json!({"pause": "leader"}))]))
            .contains("do.pause")
    );
    let serial = pool(
        4,
        json!({"steal": "off"}),
        json!({"tasks": [{"ms": 3_000_000, "count": 2, "worker": 1}]}),
    );
    assert_eq!(
        scenario(&serial).start().run(Stop::at(limits::TIME), None),
        Halt::Limit(Limit::Time)
    );
}

#[test]
fn edits_keep_a_scenario_valid() {
    let raft = scenario(
        &json!({"algorithm": "raft", "nodes": 100, "disk_ms": 3, "actions": [{"at_ms": 1, "do": {"pause": "leader"}}]}),
    );
    let pool = raft.edited(&json!({"algorithm": "work-stealing"})).unwrap();
    assert_eq!(
        pool.to_json(),
        json!({"format": 1, "algorithm": "work-stealing", "revision": 2, "workers": 64})
    );
    let fewer = scenario(&classic("off", 0, true)).edited(&json!({"workers": 2})).unwrap();
    assert_eq!(makespan(&fewer.to_json()), 7000);
    assert_eq!(fewer.edited(&json!({"algorithm": "bully"})).unwrap().size, 2);
    // A preset gives the same run whichever came before it.
    let presets = example().describe(Narrator::english()).presets;
    for (first, second) in presets.iter().zip(presets.iter().cycle().skip(1)) {
        let direct = example().edited(&second.patch).unwrap();
        assert_eq!(example().edited(&first.patch).unwrap().edited(&second.patch).unwrap(), direct);
        direct.describe(Narrator::for_language("zh-CN"));
    }
}

#[test]
fn playback_ends_with_the_work_and_can_act_after_that() {
    let mut playback = Playback::new(example());
    assert!(playback.end() <= 2_700_000);
    while playback.advance(50.0, Speed::Auto).stop != Some(StopReason::End) {}
    assert_eq!((playback.now(), playback.end()), (2_700_000, 2_700_000));
    playback.act(&json!({"submit": {"ms": 250}})).unwrap();
    playback.seek(limits::TIME);
    assert_eq!(playback.report(Narrator::english()), report(&playback.scenario().to_json()));
    assert_eq!(Schedule::of(&playback).unwrap().figures().makespan_ms, Some(2950.0));
    playback.seek(1_000_000);
    playback.act(&json!({"slow": {"worker": 2, "factor": 3}})).unwrap();
    playback.explore(u32::MAX);
    let run = explored(playback.scenario());
    let fresh = Schedule::of(&run).unwrap();
    assert!(Schedule::of(&playback).unwrap().segments().eq(fresh.segments()));
}

#[test]
fn large_runs_are_aggregated_and_their_checkpoints_small() {
    let large = scenario(&pool(
        64,
        json!({"steal_cost_ms": 0.1}),
        json!({"tree": {"leaves": 20_000, "fork_ms": 0.1}}),
    ));
    let run = explored(&large);
    let schedule = Schedule::of(&run).unwrap();
    let (gantt, tree) = (schedule.gantt(Narrator::english()), schedule.tree(Narrator::english()));
    let running: Vec<f64> =
        gantt.shares.iter().flatten().map(|share| f64::from(share[0]) / 100.0).collect();
    let mean = running.iter().sum::<f64>() / running.len() as f64;
    assert!(
        gantt.bars.is_empty() && (mean - schedule.figures().utilisation.unwrap()).abs() < 0.005
    );
    assert!(tree.len() < 200 && tree[0].result == Some(20_000.0) && tree[0].critical);
    for node in &tree {
        let Some((left, right)) =
            node.children.map(|(a, b)| (&tree[a as usize], &tree[b as usize]))
        else {
            continue;
        };
        assert_eq!(node.result, Some(left.result.unwrap() + right.result.unwrap()));
        assert!(
            node.finished > left.finished.max(right.finished)
                && node.started < left.started.min(right.started)
        );
        assert_eq!(u8::from(left.critical) + u8::from(right.critical), u8::from(node.critical));
    }
    let mut simulation = large.start();
    simulation.run(Stop::at(schedule.end / 2), None);
    assert!(simulation.footprint() < 200_000);
}

#[test]
fn the_mean_makespan_is_within_a_small_constant_of_the_ideal() {
    for (workers, skew) in [(2, 0), (8, 50), (8, 90), (64, 0), (64, 90)] {
        let tree =
            json!({"tree": {"leaves": 1000, "skew": skew, "leaf_ms": [5, 15], "fork_ms": 1}});
        let mut simulation = scenario(&pool(workers, json!({"steal_cost_ms": 1}), tree)).start();
        let (mut makespans, mut ideals) = (0, 0);
        for seed in 0..100 {
            simulation.restart(seed);
            simulation.run(Stop::at(limits::TIME), None);
            let measures = PoolMeasures::of(&*simulation).unwrap();
            makespans += measures.makespan.unwrap();
            ideals += measures.work / u64::from(workers) + measures.span;
        }
        let ratio = makespans as f64 / ideals as f64;
        assert!(ratio < 1.5, "{workers} workers, skew {skew}: {ratio}");
    }
}

fn one_of(names: &'static [&'static str]) -> impl Strategy<Value = &'static str> {
    proptest::sample::select(names)
}

prop_compose! {
    fn any_options()(
        steal in one_of(&["off", "one", "half"]), owner in one_of(&["newest", "oldest"]), thief in one_of(&["newest", "oldest"]),
        slot in one_of(&["off", "stealable", "unstealable"]), cost in 0..3, wait in 0..3, spares in 0..2,
    ) -> Value {
        json!({"steal": steal, "owner_takes": owner, "thief_takes": thief, "run_next": slot,
            "steal_cost_ms": cost, "idle_wait_ms": wait, "spare_workers": spares})
    }
}

/// A workload and its result.
fn any_workload() -> impl Strategy<Value = (Value, Value)> {
    prop_oneof![
        (1..150, 0..=90, 0..3).prop_map(|(leaves, skew, fork)| {
            (json!({"tree": {"leaves": leaves, "skew": skew, "leaf_ms": [0, 9], "fork_ms": fork}}), json!(leaves))
        }),
        (0..50u32, 0..200u32, 0..9).prop_map(|(from, more, threshold)| {
            (json!({"sum": {"from": from, "to": from + more, "threshold": threshold}}), json!((from..=from + more).sum::<u32>()))
        }),
        (0..60, one_of(&["modulo", "first", "submit"])).prop_map(|(count, deal)| {
            (json!({"batch": {"count": count, "ms": [0, 9], "long_ms": 30, "deal": deal}}), Value::Null)
        }),
    ]
}

proptest! {
    #[test]
    fn random_runs_hold_the_checks_and_never_deadlock(
        workers in 1..14u32, seed in any::<u32>(), options in any_options(), (workload, result) in any_workload(),
        drawn in proptest::collection::vec((0..60u32, 0..4u32, 0..64u32, 1..9u32), 0..8),
    ) {
        let mut actions = Vec::new();
        for (at, kind, worker, amount) in drawn {
            let worker = worker % workers + 1;
            match kind {
                0 => actions.extend([(at, json!({"pause": worker})), (at + amount, json!({"resume": worker}))]),
                1 => actions.push((at, json!({"slow": {"worker": worker, "factor": f64::from(amount + 2) / 3.0}}))),
                2 => actions.push((at, json!({"submit": {"ms": amount, "worker": worker, "wakes": {"ms": 2}}}))),
                _ => actions.push((at, json!({"submit": {"ms": amount, "blocks": amount > 4}}))),
            }
        }
        let json = with_seed(&acting(pool(workers, options, workload), &actions), seed);
        let (scenario, report) = (scenario(&json), report(&json));
        prop_assert_eq!(violated(&report), [""; 0]);
        prop_assert_eq!((&report["tasks_done"], &report["result"]), (&report["tasks"], &result));
        prop_assert!(report["makespan_ms"].as_f64() >= report["bound_ms"].as_f64());
        prop_assert_eq!(&support::report(&scenario.to_full_json()), &report);
        prop_assert_eq!(&registry().read(&scenario.to_json()).unwrap(), &scenario);

        // A trial, which reuses another seed's memory, is the same run; and every state on the way can be shown.
        let mut trial = Scenario { seed: !seed, ..scenario.clone() }.start();
        trial.run(Stop::after(seed % 200), None);
        for narrator in [Narrator::english(), Narrator::for_language("zh-CN")] {
            trial.stage(&mut Vec::new(), narrator);
            prop_assert!(trial.inspect(Target::Node(NodeId(1)), narrator).is_some());
        }
        trial.restart(seed);
        prop_assert_eq!(trial.run(Stop::at(scenario.end()), None), Halt::Finished);
        prop_assert_eq!(&trial.report(Narrator::english()), &report);
        let told = transcript(&json);
        prop_assert!(!told.contains(" starts."), "an event has no sentence");
        prop_assert!(told.contains("All the work is done") || report["tasks"] == 0);

        let run = explored(&scenario);
        let schedule = Schedule::of(&run).unwrap();
        let time = |keep: fn(WorkerStatus) -> bool| schedule.segments().filter(|it| keep(it.status)).map(|it| it.to - it.from).sum::<u64>();
        prop_assert_eq!(time(|_| true), schedule.end * u64::from(workers));
        let measures = PoolMeasures::of(&*trial).unwrap();
        prop_assert_eq!(time(|status| status == WorkerStatus::Running), measures.busy);
        prop_assert!(measures.busy >= measures.work);
    }
}

#[test]
fn the_leaf_option_serves_a_workload_that_names_no_cost() {
    let work = |workload| report(&pool(1, json!({"leaf_ms": 10}), workload))["work_ms"].clone();
    assert_eq!(work(json!({"sum": {"from": 1, "to": 100, "threshold": 2}})), 360);
    assert_eq!(work(json!({"sum": {"from": 1, "to": 100, "threshold": 2, "leaf_ms": 2}})), 72);
}
