//! Who led when, with actions and violations.

use hustings_protocol::Role;
use hustings_sim::action::Action;
use hustings_sim::engine::{Step, Violation};
use hustings_sim::time::{MILLISECOND, Micros, to_ms};
use hustings_sim::trace::Trace;
use hustings_sim::view::{Mark, Reign, Timeline, ViolationView};
use hustings_text::Narrator;

/// The timeline tells apart this many stretches of time.
const TIMELINE_STEPS: Micros = 1000;
/// This many marks of one kind may stand at one instant.
const MARKS_AT_ONCE: usize = 4;

/// The whole run at a glance.
pub fn timeline(trace: &dyn Trace, narrator: Narrator) -> Timeline {
    let schedule = trace.schedule();
    let narrator = narrator.about(&*schedule);
    let (end, grain) = (trace.end(), trace.end() / TIMELINE_STEPS);
    let mut marks: Vec<Mark> = Vec::new();
    // For each kind, the time of its last mark and how many stand there.
    let mut latest: [Option<(Micros, usize)>; 3] = [None; 3];
    for step in schedule.steps.iter().take_while(|step| step.at <= end) {
        let (action, kind) = step.action.describe(|_| None);
        let count = match latest[kind as usize] {
            Some((at, count)) if at == step.at && count < MARKS_AT_ONCE => count + 1,
            Some((at, _)) if step.at < at + grain => continue,
            _ => 1,
        };
        latest[kind as usize] = Some((step.at, count));
        marks.push(Mark { at_ms: to_ms(step.at), kind, text: narrator.say(&action) });
    }
    let violations = trace.violations().iter().filter(|it| it.at <= end);
    Timeline {
        end_ms: to_ms(end),
        explored_ms: to_ms(trace.explored().min(end)),
        reigns: reigns(
            trace,
            &|event| trace.outline().times.at(event),
            trace.explored().min(end),
            grain,
        ),
        marks,
        violations: violations.map(|it| it.view(narrator)).collect(),
        limit: trace.limit().map(|limit| narrator.say(&limit.phrase())),
    }
}

/// The same for a manual network, on which each of `total` steps stands for a millisecond. Only the actions that
/// are no delivery or timeout are marked.
pub fn timeline_of_steps(trace: &dyn Trace, total: u32, narrator: Narrator) -> Timeline {
    let (schedule, outline) = (trace.schedule(), trace.outline());
    let narrator = narrator.about(&*schedule);
    let step_of = |event: u32| outline.actions_before(event + 1).len() as Micros;
    let mark = |(number, step): (u32, &Step)| {
        let (action, kind) = step.action.describe(|_| None);
        let is_marked = !matches!(*step.action, Action::Deliver(_) | Action::Expire(..));
        is_marked.then(|| Mark { at_ms: number.into(), kind, text: narrator.say(&action) })
    };
    let violations = trace.violations().iter().filter(|it| step_of(it.event) <= total.into());
    let violation =
        |it: &Violation| ViolationView { at_ms: step_of(it.event) as f64, ..it.view(narrator) };
    // A reign covers the step in which it begins, so that one which begins in the last step can be seen.
    let start_of_step = |event| step_of(event).saturating_sub(1) * MILLISECOND;
    Timeline {
        end_ms: total.into(),
        explored_ms: total.into(),
        reigns: reigns(trace, &start_of_step, Micros::from(total) * MILLISECOND, 0),
        marks: (1..=total).zip(&schedule.steps).filter_map(mark).collect(),
        violations: violations.map(violation).collect(),
        limit: trace.limit().map(|limit| narrator.say(&limit.phrase())),
    }
}

/// Who led when, up to `end`. A node's reigns less than `grain` apart are joined.
fn reigns(
    trace: &dyn Trace,
    time_of: &dyn Fn(u32) -> Micros,
    end: Micros,
    grain: Micros,
) -> Vec<Reign> {
    let outline = trace.outline();
    let mut reigns: Vec<Reign> = Vec::new();
    // Each node's latest reign, and whether it still lasts.
    let mut latest: Vec<Option<(usize, bool)>> = vec![None; trace.size()];
    for change in &outline.roles {
        let (at_ms, leads) = (to_ms(time_of(change.event)), change.role == Role::Leader);
        match &mut latest[change.node.index()] {
            _ if at_ms > to_ms(end) => break,
            Some((place, lasts))
                if *lasts || leads && at_ms - reigns[*place].to_ms < to_ms(grain) =>
            {
                (reigns[*place].to_ms, *lasts) = (if leads { to_ms(end) } else { at_ms }, leads);
            }
            latest if leads => {
                *latest = Some((reigns.len(), true));
                reigns.push(Reign { node: change.node, from_ms: at_ms, to_ms: to_ms(end) });
            }
            _ => {}
        }
    }
    reigns
}
