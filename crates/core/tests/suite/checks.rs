//! The checks judge observations, with no algorithm behind them.

use hustings_core::action::Action;
use hustings_core::checks::Checks;
use hustings_core::engine::{RunState, Schedule, Violation};
use hustings_core::protocol::*;
use hustings_core::text::Narrator;
use std::rc::Rc;

/// Three acceptors, and writes of "x", "y" and "z", of which the last has not been sent.
fn watch() -> (Checks, RunState) {
    let properties = vec![Property::AGREEMENT, Property::VALIDITY];
    let spec = AlgorithmSpec { properties, ..AlgorithmSpec::named("test") };
    let (mut checks, mut script) =
        (Checks::new(&spec, 3, Quorum::majority(NodeSet::first(3))), Schedule::default());
    for text in ["x", "y", "z"] {
        script.push(0.into(), Action::Write(NodeId(1).into(), text.into()));
    }
    (0..2).for_each(|id| checks.on_request(Request::Write(RequestId(id))));
    let mut run = RunState::new(Rc::new(script));
    run.events = 1;
    (checks, run)
}

fn proposal(round: u32, value: u16) -> Proposal {
    let command = Command { origin: 1, value: Some(RequestId(value)) };
    Proposal { ballot: Ballot { round, node: NodeId(1) }, command }
}

fn verdicts(run: &RunState) -> Vec<String> {
    let narrator = Narrator::english().about(&run.schedule);
    let tell = |it: &Violation| format!("{}: {}", it.property.0, narrator.say(&it.explanation));
    run.violations.iter().map(tell).collect()
}

#[test]
fn validity_fires_on_a_value_that_no_client_sent() {
    let (mut checks, mut run) = watch();
    checks.observe(NodeId(1), &[Observation::Accepted(1, proposal(1, 2))], &mut run);
    assert!(run.violations.is_empty());
    checks.observe(NodeId(3), &[Observation::Accepted(1, proposal(1, 2))], &mut run);
    assert_eq!(
        verdicts(&run),
        ["validity: S1 and S3 chose “z” in ballot 1.1, but no client had proposed it."]
    );
}

#[test]
fn one_value_in_different_ballots_is_not_chosen() {
    let (mut checks, mut run) = watch();
    checks.observe(NodeId(1), &[Observation::Accepted(1, proposal(1, 0))], &mut run);
    checks.observe(NodeId(2), &[Observation::Accepted(1, proposal(3, 0))], &mut run);
    checks.observe(NodeId(3), &[Observation::Learned(1, proposal(3, 0).command)], &mut run);
    assert_eq!(
        verdicts(&run),
        [
            "agreement: S3 takes “x” as chosen, but too few nodes have accepted it in any one ballot."
        ]
    );
}

#[test]
fn an_acceptance_still_counts_once_it_is_overwritten() {
    let (mut checks, mut run) = watch();
    for (node, round, value) in [(1, 2, 0), (1, 3, 1), (3, 1, 1), (2, 2, 0)] {
        checks.observe(NodeId(node), &[Observation::Accepted(1, proposal(round, value))], &mut run);
    }
    checks.observe(NodeId(3), &[Observation::Learned(1, proposal(3, 1).command)], &mut run);
    assert_eq!(
        verdicts(&run),
        ["agreement: S3 takes “y” as chosen, but S1 and S2 chose “x” in ballot 2.1."]
    );
}

#[test]
fn logs_that_reach_one_entry_by_different_prefixes_do_not_match() {
    let mut checks = Checks::new(&"test".into(), 3, Quorum::majority(NodeSet::first(3)));
    let (_, mut run) = watch();
    let log = |terms: [u32; 2]| {
        [1, 2].map(|index| {
            Observation::Appended(index, Entry { term: terms[index as usize - 1], value: None })
        })
    };
    checks.observe(NodeId(1), &log([1, 3]), &mut run);
    checks.observe(NodeId(2), &log([1, 3]), &mut run);
    checks.observe(NodeId(3), &log([2, 2]), &mut run);
    assert!(run.violations.is_empty());
    checks.observe(NodeId(3), &log([2, 3]), &mut run);
    let [violation] = &run.violations[..] else { panic!("{:?}", verdicts(&run)) };
    assert_eq!(violation.property, Property::LOG_MATCHING);
    assert_eq!(violation.nodes, NodeSet::only(NodeId(1)).with(NodeId(3)));
}

#[test]
fn an_acknowledged_write_is_called_uncommitted_only_if_no_node_has_committed_its_index() {
    for (commit, reason) in [(0, "no node has committed"), (2, "is something else")] {
        let mut checks = Checks::new(&"test".into(), 3, Quorum::majority(NodeSet::first(3)));
        let (_, mut run) = watch();
        let holds = |index, term| Observation::Appended(index, Entry { term, value: None });
        checks.observe(NodeId(1), &[holds(1, 1), Observation::Committed(1)], &mut run);
        checks.observe(
            NodeId(2),
            &[holds(1, 2), holds(2, 2), Observation::Committed(commit)],
            &mut run,
        );
        checks.on_answer(NodeId(2), RequestId(0), Answer::Written { index: 2 }, &mut run);
        assert!(verdicts(&run).last().unwrap().contains(reason), "{:?}", verdicts(&run));
    }
}
