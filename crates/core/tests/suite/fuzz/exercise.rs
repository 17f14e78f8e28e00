//! Does with an input all that the page and the command line can.

use super::dice::Dice;
use super::{classroom, inputs};
use hustings_core::diagram::{self, Query};
use hustings_core::engine::{Halt, Stop, Weight};
use hustings_core::export::Excerpt;
use hustings_core::lab::{Experiment, Runner, Seeds, Tally, all_metrics};
use hustings_core::playback::{Playback, Speed};
use hustings_core::pool::Schedule;
use hustings_core::protocol::Window;
use hustings_core::scenario::{Scenario, json};
use hustings_core::text::{Narrator, catalogues};
use hustings_core::time::to_ms;
use hustings_core::trace::Trace;
use hustings_core::view::Target;
use hustings_core::{Format, Link, NodeId, Problem, frames, registry, write_export};

/// A run is cut short at about this many events.
const EVENTS: u32 = 3000;

/// Says whether a reader accepted the text.
pub fn input(text: &str, dice: &mut Dice) -> bool {
    let narrator = Narrator::for_language(dice.pick(catalogues()).0);
    let explain = |problem: &Problem| assert!(!problem.message(narrator).is_empty());
    let link = Link::read(text, registry()).inspect_err(explain);
    let experiment = Experiment::source(text, registry())
        .and_then(|it| Experiment::read(&it, registry(), narrator));
    if let Ok(link) = &link {
        assert_eq!(
            Link::read(&link.fragment().unwrap(), registry()).unwrap().scenario,
            link.scenario
        );
        scenario(&link.scenario, dice, narrator);
        if let Ok(edited) = link.scenario.edited(&inputs::patch(dice)).inspect_err(explain) {
            scenario(&edited, dice, narrator);
        }
    }
    if let Ok(experiment) = experiment.as_ref().inspect_err(|it| explain(it)) {
        measure(experiment, dice, narrator);
    }
    link.is_ok() || experiment.is_ok()
}

/// The scenario's first events, unless too many share its first instant.
fn shortened(scenario: &Scenario) -> Option<Scenario> {
    let mut simulation = scenario.start();
    let until = match simulation.run(Stop { events: EVENTS, ..Stop::at(scenario.end()) }, None) {
        Halt::Events | Halt::Limit(_) => Some(simulation.run_state().now.checked_sub(1)?),
        _ => scenario.until,
    };
    Some(Scenario { until, ..scenario.clone() })
}

fn digest(scenario: &Scenario) -> String {
    let mut simulation = scenario.start();
    simulation.run(Stop { events: EVENTS, ..Stop::at(scenario.end()) }, None);
    simulation.run_state().digest()
}

fn scenario(scenario: &Scenario, dice: &mut Dice, narrator: Narrator) {
    scenario.describe(narrator);
    scenario.describe_start(narrator);
    let shown = registry().parse(&json::layout(&scenario.to_full_json())).unwrap();
    assert_eq!(digest(&shown), digest(scenario), "what `show` prints is another run");
    let Some(short) = shortened(scenario) else { return };

    let mut playback = Playback::new(short.clone());
    while !playback.explore(1000) {}
    let end = playback.end();
    assert_eq!(playback.digest_at(end.into()), digest(&short), "playback is another run");
    let everything: Vec<u32> = (0..playback.outline().len()).collect();
    frames::tell(&mut playback, &everything, narrator);
    for _ in 0..3 {
        match dice.below(5) {
            0 => playback.seek(dice.pick(&[0, end / 2, end])),
            1 => playback.step_forward(Weight::Plain),
            2 => playback.step_back(Weight::Routine),
            _ => playback.seek_event(dice.below(everything.len() + 1) as u32),
        }
        look(&mut playback, dice, narrator);
    }
    let (from_ms, until_ms) = (dice.pick(&[0.0, to_ms(end / 2)]), to_ms(end));
    let excerpt = Excerpt {
        from_ms,
        until_ms,
        after_events: None,
        heartbeats: dice.one_in(2),
        by_time: dice.one_in(2),
        dark: false,
    };
    write_export(&short, dice.pick(&Format::ALL).1, &excerpt, narrator, &mut |_| true).ok();
    classroom::step_by_hand(&mut playback, dice, narrator);
    act(&mut playback, dice, narrator);
    if dice.one_in(4) {
        classroom::make_exercise(&short, dice, narrator);
    }
    if let Some(answer) = shortened(playback.scenario()) {
        classroom::hand_in(&answer, dice, narrator);
    }
}

fn look(playback: &mut Playback, dice: &mut Dice, narrator: Narrator) {
    let place = playback.place();
    let frame = frames::frame(playback, place, narrator);
    assert!(frame.numbers.iter().all(|number| !number.is_nan()));
    playback.report(narrator);
    frames::timeline(playback, narrator);
    if let Some(steps) = playback.steps() {
        frames::timeline_of_steps(playback, steps.total, narrator);
        playback.waiting(None, narrator);
    }
    let first = dice.pick(&[None, Some(0), Some(3), Some(u32::MAX)]);
    let columns = dice.count(0, 60);
    let window = Window { first, columns, is_narrow: columns < 20, ..Window::widest(128) };
    playback.boards(window, narrator);
    frames::causes(playback, place.events, 10, narrator);
    frames::events_around(playback, place.events, 3, 3, Weight::Plain, narrator);
    if let Some(schedule) = Schedule::of(playback) {
        let _ = (schedule.gantt(narrator), schedule.figures(), schedule.tree(narrator));
    }
    let is_even = dice.one_in(2);
    let query = Query {
        is_even,
        heartbeats: dice.one_in(2),
        hides_after: dice.one_in(4).then_some(place),
        scale: if is_even { 18.0 } else { dice.pick(&[0.0001, 1.0, 5000.0]) },
        anchor: if is_even { playback.events().into() } else { to_ms(playback.now()) },
        above: 100.0,
        width: dice.pick(&[0.0, 320.0, 1200.0]),
        top: 0.0,
        height: 400.0,
        most: 200,
    };
    diagram::lay_out(playback, &query, narrator);
}

/// Takes an action that the inspector offers, and one that it may not.
fn act(playback: &mut Playback, dice: &mut Dice, narrator: Narrator) {
    let (algorithm, size) = (playback.scenario().algorithm.clone(), playback.scenario().size);
    let [a, b] = [(); 2].map(|()| NodeId::at(dice.below(size + 1)));
    let serial = dice.below(playback.events() as usize + 5) as u32;
    let targets = [Target::All, Target::Node(a), Target::Link(a, b), Target::Message(serial)];
    let inspections = targets.into_iter().filter_map(|target| playback.inspect(target, narrator));
    let offered: Vec<_> = inspections.flat_map(|it| it.offers).map(|offer| offer.action).collect();
    let offer = (!offered.is_empty()).then(|| dice.pick(&offered));
    for action in offer.into_iter().chain([inputs::action(dice, &algorithm, size)]) {
        // Only an exercise refuses any.
        let taken = playback.act(&action);
        assert!(taken.is_ok() || playback.scenario().exercise.is_some(), "{taken:?}");
    }
    let link = Link::read(&playback.link().fragment().unwrap(), registry()).unwrap();
    assert_eq!(link.mismatch(|at| link.scenario.digest_at(at)), None, "the link is another run");
    playback.advance(0.0, Speed::Auto);
    look(playback, dice, narrator);
}

fn measure(experiment: &Experiment, dice: &mut Dice, narrator: Narrator) {
    experiment.view(narrator);
    let mut results = vec![(Tally::default(), Seeds::Numbered); experiment.cells.len()];
    let cell = dice.below(results.len());
    let (tally, seeds) = &mut results[cell];
    if let Some(short) = shortened(&experiment.cells[cell].scenario) {
        // Only the scenario's own seed is known to stay short.
        Runner::new(&short, *seeds).run([short.seed; 2], tally);
    }
    Tally::unpack(&tally.pack(), &all_metrics(registry())).view(*seeds);
    experiment.report(&results);
    experiment.csv(&results);
}
