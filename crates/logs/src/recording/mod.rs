//! A scene as a trace, which the stage, the diagram and the exports read.

mod messages;
mod playing;
mod sentences;
mod standings;

use crate::observation::Server;
use crate::scene::{Quote, Scene, Step};
use crate::wording::term;
use hustings_present::export::Heading;
use hustings_protocol::{NodeId, NodeSet, Property, Weight, Window};
use hustings_sim::engine::{Event, Outline, Pace, RoleChange, Schedule, State, Violation};
use hustings_sim::time::{MILLISECOND, Micros, to_ms};
use hustings_sim::trace::{Place, Trace};
use hustings_sim::view::{Board, ClusterStage, Inspection, NodeView, Stage, Target};
use hustings_text::{Narrator, Phrase, phrase};
use standings::Standing;
use std::rc::Rc;

/// The stage is still for at least this long before the first event.
const LEAD_IN: Micros = MILLISECOND;
const MOST_MESSAGES_DRAWN: usize = 80;

/// A scene, its events, and a playhead.
pub struct Recording {
    scene: Scene,
    events: Vec<Event>,
    /// The step that each event tells.
    steps: Vec<usize>,
    outline: Outline,
    /// How the servers stand before any event, and after each.
    standings: Vec<Vec<Standing>>,
    violations: Vec<Violation>,
    schedule: Rc<Schedule>,
    /// The count of events whose state was last asked for.
    shown: usize,
    /// In microseconds, with a fraction so that events a microsecond apart can be played slowly.
    playhead: f64,
}

impl Recording {
    /// Opens a scene where its episode begins.
    pub fn new(scene: Scene) -> Recording {
        let mut schedule = Schedule::default();
        for (place, seat) in scene.servers.iter().enumerate() {
            seat.name
                .clone()
                .into_iter()
                .for_each(|name| schedule.names.give(NodeId::at(place), name));
        }
        let mut recording = Recording {
            events: Vec::new(),
            steps: Vec::new(),
            outline: Outline::default(),
            standings: vec![standings::opening(&scene)],
            violations: Vec::new(),
            schedule: Rc::new(schedule),
            shown: 0,
            playhead: 0.0,
            scene,
        };
        recording.add_events();
        let before = recording.steps.partition_point(|&step| step < recording.scene.focus);
        recording.playhead = recording.after(before as u32).time as f64;
        recording
    }

    fn add_events(&mut self) {
        let (scene, partners) = (&self.scene, messages::partners(&self.scene.steps));
        let mut event_of: Vec<Option<u32>> = vec![None; scene.steps.len()];
        let mut standing = self.standings[0].clone();
        let lead_in = LEAD_IN.max(scene.steps.last().map_or(0, |last| last.at as Micros / 50));
        for (place, step) in scene.steps.iter().enumerate() {
            let told = sentences::tell(scene, place, partners[place], &standing);
            standings::apply(&mut standing, scene, step);
            let Some((mut weight, mut notes)) = told else {
                // A request leaves with the campaign that came before it.
                event_of[place] = self
                    .events
                    .iter()
                    .rev()
                    .find(|it| it.node == step.by.map(Server::node))
                    .map(|it| it.index);
                continue;
            };
            let index = self.events.len() as u32;
            // No two events share an instant, so that each has its turn on the stage.
            let at =
                (step.at as Micros + lead_in).max(self.events.last().map_or(0, |last| last.at + 1));
            let cause = partners[place].filter(|&it| it < place).and_then(|it| event_of[it]);
            let departed = cause.map(|cause| self.events[cause as usize].at);
            let (happening, label) = messages::message(scene, step, partners[place], departed, at);
            if let Some(breach) = step.breach {
                let explanation = breach.phrase(term(scene.system, breach.number));
                notes.push(explanation.clone());
                weight = Weight::Milestone;
                let nodes = NodeSet::from_iter(breach.servers.map(Server::node));
                self.violations.push(Violation {
                    property: breach.property(),
                    at,
                    event: index,
                    nodes,
                    explanation,
                });
            }
            let event = Event {
                index,
                at,
                node: step.by.map(Server::node),
                cause,
                happening,
                label,
                weight,
                notes,
            };
            self.outline.push(&event);
            let before = &self.standings[index as usize];
            for (place, now) in standing
                .iter()
                .enumerate()
                .filter(|(place, now)| index == 0 || now.role() != before[*place].role())
            {
                self.outline.roles.push(RoleChange {
                    event: index,
                    node: NodeId::at(place),
                    role: now.role(),
                });
            }
            self.standings.push(standing.clone());
            self.events.push(event);
            self.steps.push(place);
            event_of[place] = Some(index);
        }
    }

    /// Its facts.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    fn step_of(&self, event: u32) -> Option<&Step> {
        self.scene.steps.get(*self.steps.get(event as usize)?)
    }

    /// The line behind an event, unless the scene came from a link.
    pub fn quote(&self, event: u32) -> Option<&Quote> {
        self.step_of(event)?.quote.as_ref()
    }

    /// The servers whose role at the playhead is inferred or unknown.
    pub fn uncertain(&self) -> Vec<NodeId> {
        let all = self.standings[self.place().events as usize].iter().enumerate();
        all.filter(|(_, it)| it.is_inferred || it.role.is_none())
            .map(|it| NodeId::at(it.0))
            .collect()
    }

    /// What the episode came to, in a few sentences.
    pub fn story(&self, narrator: Narrator) -> String {
        let Scene { system, verdict, is_coarse, omitted, .. } = self.scene;
        let mut said = verdict.map_or_else(Vec::new, |it| it.sentences(system, is_coarse));
        said.extend(self.violations.iter().take(1).map(|it| it.explanation.clone()));
        said.extend((omitted > 0).then(|| phrase!("logs.omitted", count = omitted)));
        let narrator = narrator.about(&*self.schedule);
        Vec::from_iter(said.iter().map(|it| narrator.say(it)))
            .join(&narrator.text("text.between_sentences"))
    }

    /// What an export says of it.
    pub fn heading(&self, narrator: Narrator) -> Heading {
        let (system, size) = (self.scene.system, self.size());
        let title = narrator.say(&phrase!("logs.title", system = system.label()));
        Heading {
            title,
            run: self.story(narrator),
            broken: None,
            fields: serde_json::json!({ "system": system.name(), "nodes": size }),
        }
    }

    /// Writes the messages that are on their way to events yet to come, and gives their labels.
    fn list_messages(&self, numbers: &mut Vec<f64>, narrator: Narrator) -> Vec<String> {
        let (now, mut labels) = (self.after(self.shown as u32).time, Vec::new());
        for event in self.events[self.shown..].iter().take(10 * MOST_MESSAGES_DRAWN) {
            let Some((transit, label)) = event.transit().zip(event.label.as_ref()) else {
                continue;
            };
            let is_next = event.index as usize == self.shown;
            // With one end unknown, it flies just before its own event.
            let departure = transit.departed.filter(|&it| it <= now).or(is_next.then_some(now));
            let Some(departure) = departure
                .filter(|_| transit.arrival.is_some() && labels.len() < MOST_MESSAGES_DRAWN)
            else {
                continue;
            };
            let (from, to, class) =
                (transit.from.0.into(), transit.to.0.into(), f64::from(transit.class as u8));
            numbers.extend([
                event.index.into(),
                from,
                to,
                to_ms(departure),
                to_ms(event.at),
                -1.0,
                class,
                labels.len() as f64,
            ]);
            labels.push(narrator.say(label));
        }
        labels
    }
}

impl Trace for Recording {
    fn size(&self) -> usize {
        self.scene.servers.len()
    }

    fn end(&self) -> Micros {
        self.events
            .first()
            .zip(self.events.last())
            .map_or(LEAD_IN, |(first, last)| first.at + last.at)
    }

    fn outline(&self) -> &Outline {
        &self.outline
    }

    fn event(&mut self, index: u32) -> Option<&Event> {
        self.events.get(index as usize)
    }

    fn state(&mut self, place: Place) -> &dyn State {
        self.shown = self.events.len().min(place.events as usize);
        self
    }

    fn schedule(&self) -> Rc<Schedule> {
        Rc::clone(&self.schedule)
    }

    fn violations(&self) -> &[Violation] {
        &self.violations
    }
}

impl State for Recording {
    fn properties(&self) -> &[Property] {
        &[]
    }

    fn summary(&self) -> Vec<Phrase> {
        Vec::new()
    }

    fn stage(&self, numbers: &mut Vec<f64>, narrator: Narrator) -> Stage {
        let (scene, standings) = (&self.scene, &self.standings[self.shown]);
        let node = |(place, it): (usize, &Standing)| NodeView {
            id: NodeId::at(place),
            name: self.schedule.names.of(NodeId::at(place)),
            role: it.role(),
            title: narrator.say(&it.title(scene.system, scene.servers[place].has_log)),
            badge: it.term.map_or_else(String::new, |it| narrator.say(&term(scene.system, it))),
            leader: it.leader.map(Server::node),
            paused: false,
            timer: None,
            votes: 0,
            oddities: Vec::new(),
        };
        let labels = self.list_messages(numbers, narrator);
        Stage::Cluster(Box::new(ClusterStage {
            nodes: standings.iter().enumerate().map(node).collect(),
            groups: vec![(0..self.size()).map(NodeId::at).collect()],
            in_flight: labels.len() as u32,
            labels,
            beat_ms: to_ms(self.pace().beat),
            ..ClusterStage::default()
        }))
    }

    fn inspect(&self, _: Target, _: Narrator) -> Option<Inspection> {
        None
    }

    fn boards(&self, _: Window, _: Narrator) -> Vec<Board> {
        Vec::new()
    }

    fn pace(&self) -> Pace {
        Pace { beat: (self.end() / (self.events.len() as Micros + 1)).max(1), motion: None }
    }
}
