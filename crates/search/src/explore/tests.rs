//! The search's steps against the simulator's, on random walks.

use super::start::Start;
use super::steps::{Halt, Queue, Step};
use super::{Bounds, Explorable, actions, start};
use hustings_algorithms::paxos::{multi::MultiPaxos, single::Paxos};
use hustings_algorithms::{raft::Raft, zab::Zab};
use hustings_sim::random::mix;

/// Takes each step both ways, from the same state, and gives how many of the walks broke a promise.
fn walk(explorable: Explorable, scenario: &str) -> usize {
    let scenario = hustings_core::Scenario::parse(scenario).unwrap();
    let mut broken = 0;
    for seed in 0..12 {
        let (mut taken, mut dice) = (start::own_actions(&scenario), mix(seed, 1));
        let mut roll = |sides: usize| {
            dice = mix(dice, 1);
            (dice >> 32) as usize % sides
        };
        for _ in 0..60 {
            // One request at a time has the ID that the simulator will give it.
            let [timeouts, crashes, writes, drops, duplicates] =
                [3, 12, 4, 10, 10].map(|sides| u32::from(roll(sides) == 0));
            let reads = u32::from(writes == 0 && roll(6) == 0);
            let bounds = Bounds { timeouts, crashes, writes, reads, drops, duplicates };
            let before = start::by_hand(&scenario, taken.clone());
            let Start { mut rules, mut evaluator, state, .. } =
                Start::new(&before, &*start::play(&before, None), explorable, bounds).unwrap();
            rules.lists_by_age = true;
            let mut steps = Vec::<Step>::new();
            rules.list_steps(&state, &mut steps);
            let Some(&step) = steps.get(roll(steps.len().max(1))) else { continue };
            let values = &mut start::fresh_values(&before);
            taken.push(actions::action(&rules, &evaluator, &state, step, values));
            let (mut ours, mut queue) = (state.clone(), Queue::new());
            let result = loop {
                ours.copy(&state);
                match rules.take(&mut ours, step, &mut queue) {
                    Err(Halt::Unknown(question)) => evaluator.answer(question, &mut rules.known),
                    result => break result,
                }
            };
            let after = start::by_hand(&scenario, taken.clone());
            let run = start::play(&after, None);
            assert_eq!(
                result.is_ok(),
                run.run_state().violations.is_empty(),
                "{}",
                after.to_json()
            );
            if result.is_err() {
                broken += 1;
                break;
            }
            ours.spent = 0;
            let theirs =
                start::state_of(evaluator.nodes.read(&*run).unwrap(), &mut rules, &mut evaluator);
            assert_eq!(ours, theirs, "{}", after.to_json());
        }
    }
    broken
}

#[test]
fn every_step_is_the_simulators() {
    let (raft, zab) = (Explorable::of::<Raft>(), Explorable::of::<Zab>());
    let cut = r#""actions": [{ "at_ms": 0, "do": { "cut_one_way": [1, 3] } }]"#;
    let down = r#""nodes": 4, "initial": { "2": { "down": true } }"#;
    let etcd = r#""options": { "pre_vote": true, "check_quorum": true, "sticky_leader": true, "snapshot_every": 1 }"#;
    let script = serde_json::Value::from(include_str!("../../../../web/scripts/raft.js"));
    let sound = [
        (raft, r#""raft", "nodes": 3"#.to_owned()),
        (raft, format!(r#""raft", {down}, {etcd}, {cut}"#)),
        (zab, r#""zab", "nodes": 3"#.to_owned()),
        (zab, r#""zab", "nodes": 2"#.to_owned()),
        (zab, format!(r#""zab", {down}, {cut}"#)),
        (Explorable::of::<Paxos>(), r#""paxos", "nodes": 3"#.to_owned()),
        (Explorable::of::<MultiPaxos>(), r#""multi-paxos", "nodes": 3"#.to_owned()),
        (
            Explorable::of::<hustings_core::script::Node>(),
            format!(r#""script", "nodes": 3, "script": {script}"#),
        ),
    ];
    for (explorable, keys) in sound {
        assert_eq!(walk(explorable, &format!(r#"{{ "algorithm": {keys} }}"#)), 0, "{keys}");
    }
    assert!(walk(raft, r#"{ "algorithm": "raft", "nodes": 2, "broken": ["majority"] }"#) > 0);
}
