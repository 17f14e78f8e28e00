//! Does with a short scenario what a lecturer and a student can.

use super::damage;
use super::dice::Dice;
use hustings_core::exercise::{Choices, Draft, Marker, Row, answers_in, csv};
use hustings_core::playback::Playback;
use hustings_core::scenario::Scenario;
use hustings_core::text::Narrator;
use hustings_core::time::to_ms;
use hustings_core::{Link, NodeId};
use serde_json::json;

/// Takes steps from the list of what waits. None of them may be skipped, or change the steps before it.
pub fn step_by_hand(playback: &mut Playback, dice: &mut Dice, narrator: Narrator) {
    let Some(steps) = playback.steps() else { return };
    playback.seek_step(dice.below(steps.total as usize + 1) as u32);
    for _ in 0..dice.below(20) {
        let only = dice.one_in(4).then_some(NodeId(1));
        let waiting = playback.waiting(only, narrator);
        let messages = waiting.messages.iter().map(|it| {
            let verb = if it.is_behind || it.serial % 7 == 0 { "drop" } else { "deliver" };
            json!({ verb: { "from": it.from, "to": it.to, "place": it.place } })
        });
        let timers = waiting.timers.iter();
        let timers = timers.map(|it| json!({ "expire": { "node": it.node, "timer": it.name } }));
        let steps = Vec::from_iter(messages.chain(timers));
        let (before, digest) = (playback.moment(), playback.report(narrator)["digest"].clone());
        if steps.is_empty() || playback.act(&dice.pick(&steps)).is_err() {
            return;
        }
        if playback.now() > before.time && playback.scenario().exercise.is_none() {
            assert_eq!(playback.scenario().digest_at(before), digest, "a step changed the past");
        }
    }
}

/// Whatever facts of a run are made its goal, the run itself solves the exercise.
pub fn make_exercise(run: &Scenario, dice: &mut Dice, narrator: Narrator) {
    let set_up = (0..dice.below(run.actions.len() + 1)).collect();
    let mut choices = Choices { at_ms: to_ms(run.end()), set_up, ..Choices::default() };
    let Ok(draft) = Draft::new(run, &choices, narrator) else { return };
    choices.facts = draft.facts.into_iter().map(|it| it.id).filter(|_| dice.one_in(2)).collect();
    match Draft::new(run, &choices, narrator) {
        Ok(Draft { made: Some(made), .. }) if !made.exercise.asks_for_script() => {
            assert!(made.solution.solved, "{}", made.solution.why);
        }
        Err(problem) => panic!("{problem}"),
        _ => {}
    }
}

/// Hands in the work on an exercise, on a form between two damaged copies of it.
pub fn hand_in(answer: &Scenario, dice: &mut Dice, narrator: Narrator) {
    let Ok(marker) = Marker::new(answer) else { return };
    let link = Link::to(answer.clone()).fragment().unwrap();
    let mark = marker.mark(&link, narrator);
    if !answer.asks_for_script() {
        assert_eq!(mark.replay.as_ref(), Some(answer), "the marker replays another run");
    }

    let mut edited = answer.to_json();
    damage::value(dice, &mut edited);
    let cells = [damage::text(dice, &link), link, edited.to_string()];
    let lines = cells.map(|cell| format!("Al,\"{}\"\n", cell.replace('"', "\"\"")));
    let form = format!("Name,Link\n{}", lines.concat());
    let rows = answers_in("form.csv", &form, &marker).into_iter();
    let rows = Vec::from_iter(rows.map(|it| Row::new(it.origin, marker.mark(&it.text, narrator))));
    assert_eq!(rows.len(), 3, "{form}");
    assert_eq!(rows[1], Row::new(rows[1].origin.clone(), mark));
    assert!(!csv(&rows).concat().contains(char::is_control));
    answers_in(dice.pick(&["form.csv", "list.txt"]), &damage::text(dice, &form), &marker);
}
