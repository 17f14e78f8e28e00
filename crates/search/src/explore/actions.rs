//! Writes the search's steps as a scenario's actions.

use super::cache::Evaluator;
use super::state::State;
use super::steps::{Queue, Rules, Step};
use hustings_protocol::Request;
use hustings_sim::action::{Action, MessageRef};

/// The action of a step in a state whose messages are listed by link and age.
pub fn action(
    rules: &Rules,
    evaluator: &Evaluator,
    state: &State,
    step: Step,
    values: &mut dyn Iterator<Item = String>,
) -> Action {
    let named = |place: usize| {
        let (from, to) = rules.route(state.messages[place]);
        let on_link = state.messages[..=place].iter().filter(|&&it| rules.route(it) == (from, to));
        MessageRef { from: from.into(), to: to.into(), place: on_link.count() as u32 }
    };
    match step {
        Step::Deliver(place) => Action::Deliver(named(place)),
        Step::Drop(place) => Action::Drop(named(place)),
        Step::Duplicate(place) => Action::Duplicate(named(place)),
        Step::Expire(node, it) => Action::Expire(node.into(), Some(evaluator.nodes.timer_name(it))),
        Step::Restart(node) => Action::Restart(node.into()),
        Step::Ask(node, Request::Read(_)) => Action::Read(node.into()),
        Step::Ask(node, Request::Write(_)) => {
            Action::Write(node.into(), values.next().expect("there is a value for every write"))
        }
    }
}

/// An action names a message by its age, which the search forgets over datagrams. So this takes the steps
/// again, from a start that lists its messages by age.
pub fn retrace(
    rules: &mut Rules,
    evaluator: &Evaluator,
    mut state: State,
    way: &[(State, Step)],
    values: &mut dyn Iterator<Item = String>,
) -> Vec<Action> {
    let knew_ages = std::mem::replace(&mut rules.lists_by_age, true);
    let retake = |(searched, step): &(State, Step)| {
        let mut step = *step;
        if let Step::Deliver(place) | Step::Drop(place) | Step::Duplicate(place) = &mut step
            && !knew_ages
        {
            let oldest = state.messages.iter().position(|&it| it == searched.messages[*place]);
            *place = oldest.expect("both lists hold the same messages");
        }
        let action = action(rules, evaluator, &state, step, values);
        // Only the last step halts.
        _ = rules.take(&mut state, step, &mut Queue::new());
        action
    };
    way.iter().map(retake).collect()
}
