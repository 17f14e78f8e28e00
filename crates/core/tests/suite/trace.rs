//! Views read a trace that no simulation made: one of a second day, whose messages may lack an end.

use hustings_core::diagram::{Query, lay_out};
use hustings_core::engine::{
    Event, Happening, Outline, Pace, Property, RoleChange, State, Transit, Weight, Window,
};
use hustings_core::export::{Excerpt, Export, Heading};
use hustings_core::text::{Narrator, Phrase};
use hustings_core::time::{MILLISECOND, Micros, to_ms};
use hustings_core::trace::{Place, Trace};
use hustings_core::view::{
    Board, ClusterStage, Inspection, MessageClass, NodeView, Role, Stage, Target,
};
use hustings_core::{NodeId, frames};
use serde_json::{Value, json};

/// The clock's lower half starts again between the first event and the second.
const START: Micros = (21 << 32) - 5 * MILLISECOND;

fn time(ms: u64) -> Micros {
    START + ms * MILLISECOND
}

struct Roles([Role; 2]);

impl State for Roles {
    fn properties(&self) -> &'static [Property] {
        &[]
    }

    fn summary(&self) -> Vec<Phrase> {
        Vec::new()
    }

    fn stage(&self, _: &mut Vec<f64>, _: Narrator) -> Stage {
        let node = |(index, role): (usize, Role)| NodeView {
            name: format!("S{}", index + 1),
            id: NodeId::at(index),
            role,
            title: role.name().into(),
            badge: String::new(),
            paused: false,
            leader: None,
            timer: None,
            votes: 0,
            oddities: Vec::new(),
        };
        let nodes = self.0.into_iter().enumerate().map(node).collect();
        Stage::Cluster(Box::new(ClusterStage { nodes, ..ClusterStage::default() }))
    }

    fn inspect(&self, _: Target, _: Narrator) -> Option<Inspection> {
        None
    }

    fn boards(&self, _: Window, _: Narrator) -> Vec<Board> {
        Vec::new()
    }

    fn pace(&self) -> Pace {
        Pace { beat: 10 * MILLISECOND, motion: None }
    }
}

struct Recording {
    events: Vec<Event>,
    outline: Outline,
    /// Before node 2 leads, and from then on.
    states: [Roles; 2],
}

impl Trace for Recording {
    fn size(&self) -> usize {
        2
    }

    fn end(&self) -> Micros {
        time(100)
    }

    fn outline(&self) -> &Outline {
        &self.outline
    }

    fn event(&mut self, index: u32) -> Option<&Event> {
        self.events.get(index as usize)
    }

    fn state(&mut self, place: Place) -> &dyn State {
        &self.states[usize::from(place.events > 1)]
    }
}

/// Node 1 sends three messages. Of one both ends were seen, of one the arrival, and of one the departure.
fn recording() -> Recording {
    let (from, to) = (NodeId(1), NodeId(2));
    let transit = |departed: Option<u64>, arrival: Option<u64>| Transit {
        from,
        to,
        departed: departed.map(time),
        arrival: arrival.map(time),
        class: MessageClass::Request,
    };
    let happenings = [
        (0, from, None, Happening::Local),
        (10, to, Some(0), Happening::Delivery(transit(Some(0), Some(10)))),
        (30, to, None, Happening::Delivery(transit(None, Some(30)))),
        (50, from, None, Happening::Departure(transit(Some(50), None))),
    ];
    let (mut events, mut outline) = (Vec::new(), Outline::default());
    for (index, (ms, node, cause, happening)) in (0..).zip(happenings) {
        let (at, node, label) = (time(ms), Some(node), Some(Phrase::new("action.heal")));
        let (weight, notes) = (Weight::Decision, Vec::new());
        events.push(Event { index, at, node, cause, happening, label, weight, notes });
    }
    events.iter().for_each(|event| outline.push(event));
    outline.roles.push(RoleChange { event: 1, node: to, role: Role::Leader });
    Recording {
        events,
        outline,
        states: [Roles([Role::Down; 2]), Roles([Role::Down, Role::Leader])],
    }
}

fn export(trace: &mut Recording, from: u64, until: u64) -> Export<'_> {
    let (title, run) = ("Last night".into(), "Two servers".into());
    let heading = Heading { title, run, broken: None, fields: json!({}) };
    let [from_ms, until_ms] = [from, until].map(time).map(to_ms);
    let excerpt = Excerpt {
        from_ms,
        until_ms,
        after_events: None,
        heartbeats: true,
        by_time: false,
        dark: false,
    };
    Export::new(trace, heading, &[], excerpt, Narrator::english()).unwrap()
}

#[test]
fn a_recording_feeds_the_timeline_the_diagram_and_exports() {
    let (mut trace, narrator, ms) = (recording(), Narrator::english(), |ms| to_ms(time(ms)));
    let reigns = frames::timeline(&trace, narrator).reigns;
    let reigns = Vec::from_iter(reigns.iter().map(|it| (it.node.0, it.from_ms, it.to_ms)));
    assert_eq!(reigns, [(2, ms(10), ms(100))]);
    let frame = frames::frame(&mut trace, Place { time: time(20), events: 2 }, narrator);
    assert_eq!(frame.caption.map(|it| (it.index, it.at_ms)), Some((1, ms(10))));

    let query = Query {
        is_even: false,
        heartbeats: true,
        hides_after: None,
        scale: 4.0,
        anchor: ms(0),
        above: 20.0,
        width: 560.0,
        top: 0.0,
        height: 400.0,
        most: 900,
    };
    let diagram = lay_out(&mut trace, &query, narrator).unwrap();
    let [one, two] = [1, 2].map(|id| diagram.head.labels[id].x);
    let half = one.midpoint(two);
    let lines = Vec::from_iter(diagram.targets.iter().map(|target| target.line.map(f64::round)));
    let expected = [
        [one, 20.0, one, 20.0],
        [one, 20.0, two, 60.0],
        [half, 140.0, two, 140.0],
        [one, 220.0, half, 220.0],
    ];
    assert_eq!(lines, expected.map(|line| line.map(f64::round)));

    let mut text = String::new();
    export(&mut trace, 10, 50).json_lines(&mut |batch| {
        text += batch;
        true
    });
    let told = text.lines().map(|line| line.parse::<Value>().unwrap());
    let told = told.map(|it| json!([it["kind"], it["at_ms"], it["message"]["sent_ms"]]));
    let expected = json!([
        ["delivery", ms(10), ms(0)],
        ["delivery", ms(30), null],
        ["departure", ms(50), ms(50)],
    ]);
    assert_eq!(told.collect::<Value>(), expected);

    let (picture, reached) = export(&mut trace, 10, 40).picture().unwrap();
    assert_eq!(reached.place.events, 3);
    assert_eq!(picture.shapes.iter().filter_map(|shape| shape.event).max(), Some(2));
}
