//! The search through every order: its counts against a naive search of the real simulator, and its results.

use crate::shortest;
use hustings_algorithms::paxos::{multi::MultiPaxos, single::Paxos};
use hustings_algorithms::{raft::Raft, zab::Zab};
use hustings_core::action::{Action, MessageRef};
use hustings_core::engine::{Simulation, Stop};
use hustings_core::explore::{Bounds, Ending, Explorable, Job, Search, in_turn, standard};
use hustings_core::protocol::{AlgorithmSpec, Effects, Protocol, Role, Status, Transport};
use hustings_core::scenario::{self, json};
use hustings_core::text::Narrator;
use hustings_core::time::Moment;
use hustings_core::{Algorithm, NodeId, Scenario, registry};
use hustings_sim::Position;
use serde_json::{Value, json};
use std::collections::{BTreeSet, HashSet, VecDeque};
use std::hash::{BuildHasher, Hash, RandomState};

fn parse(scenario: Value) -> Scenario {
    Scenario::parse(&scenario.to_string()).unwrap()
}

fn search(scenario: &Scenario, bounds: Value) -> Search {
    Search::new(scenario, standard(scenario).unwrap(), Bounds::read(&bounds).unwrap()).unwrap()
}

fn report(mut search: Search) -> Value {
    let ending = search.finish().unwrap();
    search.report(&ending, Narrator::english())
}

/// Counts states by forking the simulator itself, and trying every action that a user could take by hand.
/// A request's ID is its place among the actions, so any requests must be the scenario's own.
fn count_naively<P: Protocol<Message: Hash> + Clone + Hash>(
    scenario: &scenario::Scenario,
    bounds: Bounds,
) -> u64 {
    let (transport, hasher) = (scenario.algorithm.transport, RandomState::new());
    let mut first = scenario::Scenario { manual: true, ..scenario.clone() }.start();
    first.run(Stop::at(0), None);
    let left = [bounds.timeouts, bounds.crashes, bounds.drops, bounds.duplicates, u32::MAX];
    let (mut queue, mut seen) = (VecDeque::from([(first, left)]), HashSet::new());
    while let Some((run, left)) = queue.pop_front() {
        let Position::<P> { nodes, messages, surroundings: around, .. } =
            Position::of(&*run).unwrap();
        let names = |timers: &[P::Timer]| BTreeSet::from_iter(timers.iter().map(P::timer_name));
        let nodes = Vec::from_iter(nodes.iter().map(|(node, timers)| (node, names(timers))));
        let mut waiting = Vec::from_iter(messages.iter().map(|it| hasher.hash_one(it)));
        if transport == Transport::Datagrams {
            waiting.sort_unstable();
        }
        let rest = (&around.checks, &around.unanswered, &around.open, &around.believed);
        if !seen.insert(hasher.hash_one((&nodes, waiting, rest, &left[..4]))) {
            continue;
        }
        let mut actions = Vec::new();
        for (id, (_, timers)) in scenario.nodes().iter().zip(nodes) {
            actions.extend(timers.into_iter().map(|it| (0, Action::Expire(id.into(), Some(it)))));
            actions.extend(around.up.contains(id).then_some((1, Action::Restart(id.into()))));
        }
        for link in messages.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            for (place, &(from, to, _)) in (1..).zip(link) {
                let it = MessageRef { from: from.into(), to: to.into(), place };
                actions.extend([(2, Action::Drop(it)), (4, Action::Deliver(it))]);
                actions.extend(
                    (transport != Transport::Connections).then_some((3, Action::Duplicate(it))),
                );
            }
        }
        for (kind, action) in actions.into_iter().filter(|&(kind, _)| left[kind] > 0) {
            let (mut next, mut left): (Box<dyn Simulation>, _) = (run.fork(), left);
            left[kind] -= 1;
            let time = next.run_state().now + 1;
            std::rc::Rc::make_mut(&mut next.run_state_mut().schedule)
                .push(Moment { time, after_events: None }, action);
            next.run(Stop::at(time), None);
            queue.push_back((next, left));
        }
    }
    seen.len() as u64
}

fn assert_counts_agree<P: Protocol<Message: Hash> + Clone + Hash>(
    scenario: &scenario::Scenario,
    bounds: Value,
) {
    let bounds = Bounds::read(&bounds).unwrap();
    let mut search = Search::new(scenario, Explorable::of::<P>(), bounds).unwrap();
    assert_eq!(search.finish().unwrap(), Ending::Complete);
    let naive = count_naively::<P>(scenario, bounds);
    assert_eq!(search.states(), naive, "{}", scenario.to_json());
    assert!(naive > 200, "{naive} states of {} show little", scenario.to_json());
}

#[test]
fn a_naive_search_of_the_simulator_counts_the_same_states() {
    let of = |algorithm, nodes| parse(json!({ "algorithm": algorithm, "nodes": nodes }));
    assert_counts_agree::<Raft>(&of("raft", 3), json!({ "timeouts": 1, "crashes": 1, "drops": 1 }));
    assert_counts_agree::<Raft>(&of("raft", 2), json!({ "timeouts": 2, "duplicates": 1 }));
    assert_counts_agree::<Zab>(&of("zab", 2), json!({ "timeouts": 2, "crashes": 1, "drops": 1 }));
    assert_counts_agree::<MultiPaxos>(&of("multi-paxos", 2), json!({ "timeouts": 3 }));
    let write = |node| json!({ "at_ms": 0, "do": { "write": { "node": node, "value": node } } });
    let duel = parse(json!({ "algorithm": "paxos", "nodes": 2, "actions": [write(1), write(2)] }));
    assert_counts_agree::<Paxos>(&duel, json!({ "timeouts": 1, "crashes": 1 }));
}

/// Sends each peer 1 and then 2, and remembers the last that it heard from anyone.
#[derive(Clone, Default, Hash)]
struct Counter(u8);

impl Protocol for Counter {
    type Message = u8;
    type Timer = ();

    fn on_start(&mut self, ctx: &mut impl Effects<Self>) {
        (1..=2).for_each(|number| ctx.broadcast(ctx.peers(), number));
    }

    fn on_message(&mut self, _: &mut impl Effects<Self>, _: NodeId, number: u8) {
        self.0 = number;
    }

    fn on_timer(&mut self, _: &mut impl Effects<Self>, (): ()) {}

    fn status(&self) -> Status {
        Status { role: Role::Follower, leader: None, term: 0 }
    }

    fn try_clone(&self) -> Option<Self> {
        Some(self.clone())
    }
}

#[test]
fn an_outsiders_algorithm_has_the_states_that_can_be_counted_by_hand() {
    // Each direction has had nothing, 1, or 1 and 2. Datagrams add 2, and 2 and 1.
    for (transport, states) in [(Transport::Ordered, 3 * 3), (Transport::Datagrams, 5 * 5)] {
        let spec = AlgorithmSpec { transport, ..AlgorithmSpec::named("counter") };
        let algorithm = Algorithm::new(spec, |_| |_| Counter::default());
        let scenario = scenario::Scenario { size: 2, ..scenario::Scenario::new(&algorithm) };
        let search = Search::new(&scenario, Explorable::of::<Counter>(), Bounds::default());
        assert_eq!(report(search.unwrap())["states"], states);
        assert_counts_agree::<Counter>(
            &scenario,
            json!({ "drops": 1, "duplicates": 1, "crashes": 1 }),
        );
    }
}

#[test]
fn every_rule_has_its_shortest_counterexample_or_a_reason_for_none() {
    let cases = shortest::cases();
    for case in cases.iter().filter(|it| it.is_quick) {
        let steps = [false, true].map(|prunes| case.search(prunes).1);
        assert_eq!(steps, [case.steps; 2], "{}", case.scenario.to_json());
    }
    for algorithm in registry().iter().filter(|it| shortest::ALGORITHMS.contains(&it.name)) {
        for rule in algorithm.rules.iter().map(|it| it.name) {
            let is_shown = |it: &shortest::Case| {
                it.scenario.algorithm == algorithm && it.scenario.broken == [rule]
            };
            assert_ne!(
                cases.iter().any(is_shown),
                shortest::ONLY_COST_TIME.contains(&rule),
                "{rule}"
            );
        }
    }
}

#[test]
fn the_result_is_the_same_in_whatever_order_threads_work() {
    let scenario =
        parse(json!({ "algorithm": "raft", "nodes": 3, "broken": ["truncate-on-conflict"] }));
    let backwards = |jobs: Vec<Job>| in_turn(jobs.into_iter().rev().collect());
    let threads = |jobs: Vec<Job>| {
        std::thread::scope(|scope| jobs.into_iter().for_each(|job| drop(scope.spawn(job))))
    };
    let new = || search(&scenario, json!({ "timeouts": 2, "writes": 1 }));
    let expected = report(new());
    assert!(expected["states"].as_u64() > Some(100_000));
    for spread in [&backwards as &dyn Fn(Vec<Job>), &threads] {
        let mut search = new();
        let ending = std::iter::repeat_with(|| search.advance(spread, &|| None).unwrap());
        let ending = ending.flatten().next().unwrap();
        assert_eq!(search.report(&ending, Narrator::english()), expected);
    }
}

#[test]
fn a_search_that_meets_its_memory_claims_only_the_depth_that_it_completed() {
    let scenario =
        parse(json!({ "algorithm": "raft", "nodes": 3, "broken": ["truncate-on-conflict"] }));
    let new = || search(&scenario, json!({ "timeouts": 2, "writes": 1 }));
    let (cut, whole) = (report(new().within(3)), report(new()));
    assert_eq!(
        json!([cut["complete"], cut["violation"], cut["steps"]]),
        json!([false, null, null])
    );
    assert!((4..whole["steps"].as_u64().unwrap()).contains(&cut["depth"].as_u64().unwrap()));
    let claim = format!("limit of 3 MB. No order of up to {} steps", cut["depth"]);
    assert!(cut["verdict"].as_str().unwrap().contains(&claim), "{cut}");
}

#[test]
fn the_search_goes_on_from_the_scenarios_own_actions() {
    let actions = json!([
        { "at_ms": 900, "do": { "timeout": 1 } },
        { "at_ms": 100, "do": { "crash": "leader" } },
        { "at_ms": 950, "do": { "timeout": 2 } },
    ]);
    let scenario =
        json!({ "algorithm": "raft", "nodes": 3, "broken": ["persist-vote"], "actions": actions });
    let found = report(search(&parse(scenario), json!({ "crashes": 1 })));
    assert_eq!(found["steps"], 5);
    assert_eq!(found["scenario"]["actions"].as_array().unwrap().len(), 2 + 5);
    assert!(found["verdict"].as_str().unwrap().contains("left out 1 of"));
    let again = report(search(&parse(found["scenario"].clone()), json!({})));
    assert_eq!((&again["steps"], &again["violation"]), (&json!(0), &found["violation"]));
}

#[test]
fn promises_that_depend_on_time_are_not_judged() {
    for name in ["bully", "ring", "lease", "work-stealing"] {
        let refusal = standard(&parse(json::object([("algorithm", name.into())]))).err().unwrap();
        assert!(refusal.to_string().starts_with("This search cannot judge"), "{refusal}");
    }
}

fn script(handlers: &str) -> Scenario {
    let script = format!("export default {{ name: 'Test',\n{handlers} }};");
    parse(json!({ "algorithm": "script", "nodes": 3, "script": script }))
}

#[test]
fn scripts_are_counted_caught_and_blamed() {
    let greets = "onStart(node) { node.broadcast({ type: 'Here' }); }, onTimer() {},";
    let with = |handler: &str| script(&format!("{greets}\nonMessage(node, from) {{ {handler} }}"));
    assert_eq!(report(search(&with(""), json!({})))["states"], 1 << 6);

    let found = report(search(&with("node.become('leader', { term: 1 });"), json!({})));
    assert_eq!(
        json!([found["steps"], found["violation"]["property"]]),
        json!([2, "election-safety"])
    );

    let throws = with("if (node.state.heard) node.state.no.such = 1; node.state.heard = true;");
    let failed = report(search(&throws, json!({})));
    assert_eq!(
        json!([failed["steps"], failed["violation"], failed["complete"]]),
        json!([2, null, false])
    );
    assert!(failed["error"].as_str().unwrap().contains("line 3"), "{failed}");

    let termless = search(&with("node.become('leader');"), json!({})).finish();
    assert!(termless.unwrap_err().to_string().contains("without a term"));
    let commits = report(search(&with("node.become('leader'); node.commit(1, 'x');"), json!({})));
    assert!(commits["verdict"].as_str().unwrap().contains("does not judge"), "{commits}");

    let endless = report(search(&with("node.send(node.id, { type: 'Again' });"), json!({})));
    assert_eq!(json!([endless["complete"], endless["depth"]]), json!([false, 0]));
}
