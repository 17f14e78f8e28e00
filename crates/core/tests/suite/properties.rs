//! What holds for every algorithm in the registry, under generated faults.

use crate::generated::{Case, check, check_where, is_cluster};
use hustings_core::engine::{Event, Halt, Happening, Outline, Recorder, Simulation, Stop};
use hustings_core::hunt::Hunt;
use hustings_core::playback::Playback;
use hustings_core::protocol::Window;
use hustings_core::random::Random;
use hustings_core::scenario::{Action, Scenario, Setting, TimedAction, Who, json};
use hustings_core::text::{Narrator, catalogues};
use hustings_core::time::{MILLISECOND, Micros, Span};
use hustings_core::trace::Trace;
use hustings_core::view::Target;
use hustings_core::{Link, NodeId, NodeSet, StageView, frames, registry};
use serde_json::Value;

const SECOND: Micros = 1000 * MILLISECOND;

type Run = Box<dyn Simulation>;

fn run_to(scenario: &Scenario, stop: Stop) -> Run {
    let mut simulation = scenario.start();
    simulation.run(stop, None);
    simulation
}

fn report(simulation: &(dyn Simulation + 'static)) -> Value {
    simulation.report(Narrator::english())
}

/// The report, and everything that the stage would draw.
fn state(simulation: &(dyn Simulation + 'static)) -> String {
    let report = report(simulation);
    let (narrator, mut numbers) =
        (Narrator::english().about(&simulation.run_state().schedule), Vec::new());
    let stage =
        serde_json::to_string(&StageView::of(simulation.stage(&mut numbers, narrator)).unwrap())
            .unwrap();
    format!("{report} {stage} {numbers:?}")
}

fn events(scenario: &Scenario, stop: Stop) -> Vec<Event> {
    let mut recorder = Recorder::Details(Vec::new());
    scenario.start().run(stop, Some(&mut recorder));
    recorder.drain()
}

fn pick<T: Clone>(random: &mut Random, items: &[T]) -> Option<T> {
    items.get(random.below(items.len() as u64) as usize).cloned()
}

/// Everything that can be clicked.
fn targets(playback: &Playback) -> Vec<Target> {
    let nodes = playback.scenario().nodes();
    let mut flights = Vec::new();
    playback.present().list_flights(&mut flights);
    let links = nodes.iter().skip(1).map(|node| Target::Link(NodeId(1), node));
    let messages = flights.iter().map(|flight| Target::Message(flight.serial));
    nodes.iter().map(Target::Node).chain([Target::All]).chain(links).chain(messages).collect()
}

/// Turns some of the actions' times into ranges.
fn blurred(mut scenario: Scenario, random: &mut Random) -> Scenario {
    for TimedAction { at, .. } in &mut scenario.actions {
        *at = Span { hi: at.hi + random.below(2) * random.below(SECOND), ..*at };
    }
    scenario
}

#[test]
fn a_trial_equals_its_scenario() {
    check_where(is_cluster, 40, |case| {
        let mut hunt = Hunt::new(&case.calm(), case.seed).unwrap();
        for trial in 0..5 {
            let scenario = hunt.scenario(trial);
            let events = hunt.latest().run_state().events;
            let work = hunt.latest().run_state().work();
            let mut replayed = run_to(&scenario, Stop { work, ..Stop::at(scenario.end()) });
            assert_eq!(replayed.run_state().events, events);
            replayed.run_state_mut().now = scenario.end();
            assert_eq!(state(&*replayed), state(hunt.latest()));
        }
    });
}

#[test]
fn seeking_equals_running_straight_through() {
    check(12, |case| {
        let random = &mut case.random();
        let mut scenario = case.stormy();
        // Long enough to pass several checkpoints.
        if is_cluster(case.algorithm) {
            scenario.until =
                Some(run_to(&scenario, Stop::after(7000)).run_state().now.max(scenario.end()));
        }
        let mut playback = Playback::new(scenario.clone());
        while !playback.explore(1 + random.below(3000) as u32) {}
        let times: Vec<Micros> = playback.outline().times.iter().collect();
        for _ in 0..4 {
            let index = random.below(times.len() as u64) as u32;
            playback.seek_event(index);
            assert_eq!(playback.events(), index + 1);
            let (moment, shown) = (playback.moment(), state(playback.present()));
            assert_eq!(shown, state(&*run_to(&scenario, scenario.stop_at(moment))));
            let mut reopened = Playback::new(scenario.clone());
            while !reopened.approach(moment) {}
            assert_eq!((reopened.moment(), state(reopened.present())), (moment, shown));

            let time = (pick(random, &times).unwrap() + random.below(2) * 700).min(playback.end());
            playback.seek(time);
            assert_eq!(state(playback.present()), state(&*run_to(&scenario, Stop::at(time))));
        }
        let index = random.below(times.len() as u64) as u32;
        assert_eq!(playback.event(index), events(&scenario, Stop::after(index + 1)).last());
    });
}

#[test]
fn a_recorder_changes_nothing() {
    check(40, |case| {
        let scenario = case.stormy();
        let unrecorded = state(&*run_to(&scenario, Stop::at(scenario.end())));
        for mut recorder in [Recorder::Details(Vec::new()), Recorder::Outline(Outline::default())] {
            let mut recorded = scenario.start();
            recorded.run(Stop::at(scenario.end()), Some(&mut recorder));
            assert_eq!(state(&*recorded), unrecorded);
        }
    });
}

#[test]
fn a_restarted_simulation_equals_a_fresh_one() {
    check(40, |case| {
        let random = &mut case.random();
        let scenario = blurred(case.stormy(), random);
        let mut reused = run_to(&scenario, Stop::at(random.below(scenario.end() + 1)));
        let fresh = Scenario { seed: !case.seed, ..scenario };
        reused.restart(fresh.seed);
        reused.run(Stop::at(fresh.end()), None);
        assert_eq!(state(&*reused), state(&*run_to(&fresh, Stop::at(fresh.end()))));
    });
}

#[test]
fn an_action_never_changes_the_past_and_equals_a_fresh_run() {
    check(30, |case| {
        let random = &mut case.random();
        let mut playback = Playback::new(blurred(case.stormy(), random));
        for _ in 0..3 {
            playback.explore(u32::MAX);
            playback.seek_event(random.below(playback.outline().len() as u64) as u32);
            if random.below(3) == 0 {
                playback.seek(playback.now() + random.below(5 * MILLISECOND));
            }
            let inspect = |&target| playback.inspect(target, Narrator::english());
            let offers: Vec<_> =
                targets(&playback).iter().filter_map(inspect).flat_map(|it| it.offers).collect();
            let Some(offer) = pick(random, &offers) else { continue };
            let count = playback.events();
            let past = events(playback.scenario(), Stop::after(count));
            if let Some(grown) = playback.grown_by(&offer.action).unwrap() {
                // The new node starts too, so only the older ones' past can be compared.
                let older = |scenario: &Scenario| {
                    let mut run = scenario.start();
                    run.run(Stop::at(playback.now().saturating_sub(1)), None);
                    let nodes = run.report(Narrator::english())["nodes"].take();
                    nodes.as_array().unwrap()[..playback.scenario().size].to_vec()
                };
                assert_eq!(older(&grown), older(playback.scenario()));
                continue;
            }
            playback.act(&offer.action).unwrap();

            let mut whole = events(playback.scenario(), Stop::after(count + 1));
            assert_eq!(whole.pop().unwrap().happening, Happening::Action);
            assert!(whole == past, "{} changed the past", offer.action);
            let link = Link::read(&playback.link().fragment().unwrap(), registry()).unwrap();
            let linked = run_to(&link.scenario, link.scenario.stop_at(link.moment()));
            assert_eq!(state(playback.present()), state(&*linked));
            playback.explore(u32::MAX);
            playback.seek(playback.end());
            assert_eq!(
                state(playback.present()),
                state(&*run_to(playback.scenario(), Stop::at(playback.now())))
            );
        }
    });
}

#[test]
fn a_scenario_survives_its_link_and_being_shown_in_full() {
    check(30, |case| {
        let scenario = blurred(case.stormy(), &mut case.random());
        let link =
            Link { playhead: Some((scenario.end() / 2).into()), ..Link::to(scenario.clone()) };
        assert_eq!(Link::read(&link.fragment().unwrap(), registry()).unwrap(), link);

        let shown = registry().parse(&json::layout(&scenario.to_full_json())).unwrap();
        assert_eq!(shown.to_full_json(), scenario.to_full_json());
        let [first, second] = [scenario, shown].map(|it| state(&*run_to(&it, Stop::at(it.end()))));
        assert_eq!(first, second);
    });
}

/// In a debug build, a missing string or value also panics.
#[test]
fn everything_is_told_in_every_language() {
    check(40, |case| {
        let (scenario, random) = (case.stormy(), &mut case.random());
        let mut playback = Playback::new(scenario.clone());
        playback.explore(u32::MAX);
        let all: Vec<u32> = (0..playback.outline().len()).collect();
        for narrator in catalogues().iter().map(|(tag, _)| Narrator::for_language(tag)) {
            for event in frames::tell(&mut playback, &all, narrator) {
                assert!(
                    !event.text.is_empty() && !event.text.contains(['{', '}']),
                    "{}",
                    event.text
                );
            }
            scenario.describe(narrator);
            frames::timeline(&playback, narrator);
            for _ in 0..6 {
                playback.seek_event(pick(random, &all).unwrap());
                let place = playback.place();
                assert_ne!(frames::frame(&mut playback, place, narrator).summary, "");
                playback.report(narrator);
                let window = Window::widest(playback.scenario().size);
                playback.boards(window, narrator);
                let first = Some(random.below(9) as u32);
                playback.boards(Window { first, columns: 2, is_narrow: true, ..window }, narrator);
                for inspection in
                    targets(&playback).iter().filter_map(|&it| playback.inspect(it, narrator))
                {
                    assert_ne!(inspection.title, "");
                }
            }
        }
    });
}

#[test]
fn consensus_is_safe_under_any_options_on_one_to_nine_nodes() {
    check_where(
        |algorithm| !algorithm.rules.is_empty(),
        300,
        |case| {
            let mut hunt = Hunt::new(&case.calm(), case.seed).unwrap();
            if let Some(trial) = hunt.search(0..10) {
                panic!("{}", hunt.finding(trial).scenario.to_json());
            }
        },
    );
}

fn option(scenario: &Scenario, key: &str) -> Option<Setting> {
    scenario
        .algorithm
        .options
        .iter()
        .find(|spec| spec.key == key)
        .map(|spec| scenario.setup().option(spec))
}

/// A trial, after which the faults stop, every node is brought up and one more write is made.
fn recovering(case: Case) -> Scenario {
    const SETTLING: Micros = 10 * SECOND;
    let calm = case.calm();
    let mut hunt = Hunt::new(&calm, case.seed).unwrap();
    let tolerates_faults = option(&calm, "variant") != Some(Setting::Choice("chang-roberts"));
    let mut scenario = if tolerates_faults { hunt.scenario(0) } else { calm.clone() };
    let end = scenario.until.unwrap_or(0);
    let ended = run_to(&scenario, Stop::at(end));
    let status = ended.cluster_status().unwrap();
    let repairs = (ended.restorations().into_iter())
        .chain([Action::Heal])
        .chain((calm.nodes() - status.up).iter().map(|node| Action::Restart(node.into())))
        .chain(status.paused.iter().map(|node| Action::Resume(node.into())));
    scenario.actions.extend(repairs.map(|action| TimedAction::new(end, action)));
    if case.algorithm.name == "raft" {
        // A removed server would force elections for ever.
        let halfway = end + SETTLING / 2;
        let members = run_to(&scenario, Stop::at(halfway)).cluster_status().unwrap().members;
        let removed = (calm.nodes() - members.members()).iter();
        scenario
            .actions
            .extend(removed.map(|it| TimedAction::new(halfway, Action::Crash(it.into()))));
    }
    let server = match option(&calm, "proposers") {
        Some(proposers) if case.algorithm.name == "paxos" => {
            proposers.nodes().iter().next().unwrap().into()
        }
        _ => Who::Leader,
    };
    scenario.actions.push(TimedAction::new(end + SETTLING, Action::Write(server, "last".into())));
    scenario.until = Some(end + SETTLING + 3 * SECOND);
    scenario
}

#[test]
fn once_the_faults_stop_all_agree() {
    check_where(is_cluster, 120, |case| {
        let scenario = recovering(case);
        let mut simulation = scenario.start();
        assert_eq!(simulation.run(Stop::at(scenario.end()), None), Halt::Time);
        let (report, shown) = (report(&*simulation), scenario.to_json());
        let learners = match case.algorithm.name {
            "raft" => simulation.cluster_status().unwrap().members.members(),
            _ => option(&scenario, "learners").map_or(scenario.nodes(), |it| it.nodes()),
        };
        // As in ZooKeeper, a server that has accepted a later epoch than any entered is left out.
        let number = |node: NodeId, field: &str| report["nodes"][node.index()][field].as_u64();
        let epoch = learners.iter().filter_map(|node| number(node, "epoch")).max();
        let can_join = |&node: &NodeId| number(node, "accepted_epoch") <= epoch;
        let learners: NodeSet = learners.iter().filter(can_join).collect();
        let agreed = |field: &str| {
            let mut values = learners.iter().map(|node| &report["nodes"][node.index()][field]);
            let first = values.next().unwrap_or(&Value::Null);
            assert!(values.all(|value| value == first), "{field} differs in {shown}");
            first.clone()
        };
        if case.algorithm.name == "paxos" {
            return assert!(
                learners.is_empty() || !agreed("chosen").is_null(),
                "nothing is chosen in {shown}"
            );
        }
        if case.algorithm.name == "lease" {
            let (store, resource) = (&report["nodes"][0], &report["nodes"][1]);
            assert_eq!(report["leaders"], Value::from([store["holder"].clone()]), "in {shown}");
            return assert_eq!(resource["value"], "last", "in {shown}");
        }
        assert_eq!(report["leaders"], Value::from([agreed("leader")]), "in {shown}");
        if simulation.cluster_status().unwrap().serves_clients {
            // Raft's nodes may have compacted different parts of one log.
            let length = match case.algorithm.name {
                "raft" => agreed("last_index"),
                _ => agreed("log").as_array().unwrap().len().into(),
            };
            // The last write may finish a change of members. With no no-op, the next leader cannot commit its end.
            let leader = &report["nodes"][agreed("leader").as_u64().unwrap() as usize - 1];
            let is_left_over = option(&scenario, "no_op") == Some(Setting::Flag(false))
                && leader["log"].as_array().unwrap().last().is_some_and(|it| *it != leader["term"]);
            assert!(agreed("commit") == length || is_left_over, "commit lags in {shown}");
            let before = run_to(&scenario, Stop::at(scenario.actions.last().unwrap().at.lo - 1));
            assert!(
                simulation.measures().acknowledged > before.measures().acknowledged,
                "the last write fails in {shown}"
            );
        }
    });
}
