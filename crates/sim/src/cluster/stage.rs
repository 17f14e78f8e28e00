//! A cluster as the stage, the report and the hunt see it.

use super::network::Phase;
use super::world::World;
use super::{AnyMembers, Cluster};
use crate::action::Action;
use crate::engine::{ClusterStatus, Event, Flight, Pace, Probe, Report, State, Writes, reported};
use crate::input::json::{self, ToJson};
use crate::random::scramble;
use crate::time::{self, Micros, to_ms};
use crate::view::{
    Board, ClusterStage, Inspection, NodeView, Stage, Target, TimerWarning, Waiting,
};
use hustings_protocol::{MessageClass, NodeId, Property, Protocol, Role, Weight, Window};
use hustings_text::{Narrator, Phrase, cut, phrase};

/// A badge may quote a client's value, and must not run over the next node.
const LONGEST_BADGE: usize = 19;
const MOST_MESSAGES_DRAWN: usize = 1500;
const MOST_MESSAGES_LABELLED: usize = 80;
const MOST_REQUESTS_SHOWN: usize = 6;

impl<P: Protocol> Probe for Cluster<P> {
    fn cluster_status(&self) -> Option<ClusterStatus> {
        Some(self.world.status())
    }

    fn may_be_led(&self) -> bool {
        self.world.may_be_led()
    }

    fn awaits_leader(&self) -> bool {
        self.world.leaderless_majority().is_some()
    }

    fn restorations(&self) -> Vec<Action> {
        self.world.restorations()
    }

    fn writes(&self, asked_by: Micros) -> Writes {
        let nodes = &self.members.nodes;
        self.world.writes(asked_by, &|node, write| nodes[node.index()].may_acknowledge(write))
    }

    fn list_flights(&self, flights: &mut Vec<Flight>) {
        self.world.list_flights(flights);
    }

    fn last_deadline(&self) -> Micros {
        let timers = self.world.setup.nodes.iter().flat_map(|node| self.world.timers.running(node));
        timers.map(|(.., timer)| timer.deadline).max().unwrap_or(0)
    }
}

impl<P: Protocol> State for Cluster<P> {
    fn properties(&self) -> &[Property] {
        &self.world.setup.properties
    }

    fn summary(&self) -> Vec<Phrase> {
        self.world.summary((P::DISPLAY.headline)(&self.members.nodes))
    }

    fn stage(&self, numbers: &mut Vec<f64>, narrator: Narrator) -> Stage {
        self.world.stage(&self.members, numbers, narrator)
    }

    fn inspect(&self, target: Target, narrator: Narrator) -> Option<Inspection> {
        self.world.inspect(&self.members, target, narrator)
    }

    fn boards(&self, window: Window, narrator: Narrator) -> Vec<Board> {
        self.world.boards(&self.members, window, narrator)
    }

    fn timer_warning(&self, narrator: Narrator) -> Option<TimerWarning> {
        self.world.timer_warning(narrator)
    }

    fn waiting(&self, node: Option<NodeId>, narrator: Narrator) -> Waiting {
        self.world.waiting(&self.members, node, narrator)
    }

    fn pace(&self) -> Pace {
        self.world.pace(&self.members)
    }

    fn in_flight(&self, least: Weight, most: usize, events: &mut Vec<Event>) -> bool {
        self.world.in_flight(&self.members, least, most, events)
    }
}

impl World {
    fn status(&self) -> ClusterStatus {
        ClusterStatus {
            up: self.up,
            paused: self.paused,
            leaders: self.leadership.leaders,
            foremost: self.leadership.foremost(),
            members: self.leadership.membership.latest,
            has_cuts: self.cuts.any(),
            serves_clients: self.setup.scenario.algorithm.serves_clients,
        }
    }

    fn list_flights(&self, flights: &mut Vec<Flight>) {
        flights.extend(self.network.in_flight().map(|(_, it)| Flight {
            from: it.head.from,
            to: it.head.to,
            departure: it.times.departure(),
            serial: it.serial,
            is_sound: it.phase == Phase::Flying,
        }));
    }

    pub fn role(&self, id: NodeId) -> Role {
        match self.leadership.status(id).role {
            // It has yet to take its first step, at time 0.
            Role::Down if self.up.contains(id) => self.first_role(id),
            role => role,
        }
    }

    fn first_role(&self, id: NodeId) -> Role {
        match self.leadership.membership.of(id) {
            it if it.has_voter(id) || !self.setup.scenario.algorithm.changes_members() => {
                Role::Follower
            }
            it if it.learners.contains(id) => Role::Learner,
            _ => Role::Spare,
        }
    }

    pub fn title(&self, members: &dyn AnyMembers, id: NodeId, narrator: Narrator) -> String {
        match members.title(id).filter(|_| self.up.contains(id)) {
            Some(title) => narrator.say(&title),
            None if self.is_unaware_of_removal(id) => narrator.text("role.removed"),
            None => narrator.text_at(&["role", self.role(id).name()]),
        }
    }

    pub fn summary(&self, headline: Option<Phrase>) -> Vec<Phrase> {
        let leaders = self.leadership.leaders;
        let who = if leaders.is_empty() {
            phrase!("summary.no_leader")
        } else {
            phrase!("summary.leaders", leaders)
        };
        let messages = phrase!("summary.messages", count = self.network.sent());
        headline.into_iter().chain([who, messages]).collect()
    }

    pub fn stage(
        &self,
        members: &dyn AnyMembers,
        numbers: &mut Vec<f64>,
        narrator: Narrator,
    ) -> Stage {
        // Most nodes wear the same badge as their neighbour, and this runs for nearly every frame.
        let mut last: Option<(Phrase, String)> = None;
        let mut badge = |phrase: Phrase| {
            last.take_if(|(said, _)| *said != phrase);
            let say = || (phrase.clone(), cut(&narrator.say(&phrase), LONGEST_BADGE));
            last.get_or_insert_with(say).1.clone()
        };
        let node = |id: NodeId| NodeView {
            id,
            name: narrator.name(id),
            role: if self.is_unaware_of_removal(id) { Role::Spare } else { self.role(id) },
            title: self.title(members, id, narrator),
            badge: badge(members.badge(id)),
            paused: self.paused.contains(id),
            leader: self.leadership.status(id).leader,
            timer: self
                .timers
                .running(id)
                .next()
                .filter(|_| !self.is_manual())
                .map(|(.., timer)| (to_ms(timer.set_at), to_ms(timer.deadline))),
            votes: members.votes(id).len() as u32,
            oddities: self.oddities(id, narrator),
        };
        let groups = if self.cuts.any() { self.cuts.groups() } else { vec![self.setup.nodes] };
        let in_flight = self.network.in_flight().count();
        let exchanges = &self.clients.exchanges;
        let latest = &exchanges[exchanges.len().saturating_sub(MOST_REQUESTS_SHOWN)..];
        Stage::Cluster(Box::new(ClusterStage {
            ring: self.setup.scenario.algorithm.is_ring,
            manual: self.is_manual(),
            nodes: self.setup.nodes.iter().map(node).collect(),
            quorum: self.quorum(&self.leadership.membership.latest).size() as u32,
            roster: self.roster(members, narrator).map(Box::new),
            cuts: groups.iter().flat_map(|&group| self.cuts.within(group)).collect(),
            groups: groups.iter().map(|group| group.iter().collect()).collect(),
            regions: self.region_views(&groups, narrator),
            pings: if self.is_manual() { Vec::new() } else { self.pings(narrator) },
            own_links: self.own_links(narrator),
            labels: self.list_messages(members, in_flight, numbers, narrator),
            in_flight: in_flight as u32,
            requests: latest.iter().map(|exchange| exchange.view(narrator)).collect(),
            losses: Vec::new(),
            beat_ms: to_ms(self.network.latencies.typical),
            boards: self.boards_offer(members, narrator),
        }))
    }

    /// Writes the messages in flight as numbers, and gives their labels.
    fn list_messages(
        &self,
        members: &dyn AnyMembers,
        count: usize,
        numbers: &mut Vec<f64>,
        narrator: Narrator,
    ) -> Vec<String> {
        // Sampling by serial keeps the same messages from frame to frame.
        let mask = count.div_ceil(MOST_MESSAGES_DRAWN).next_power_of_two() as u64 - 1;
        let mut labels: Vec<Phrase> = Vec::new();
        for (slot, envelope) in
            self.network.in_flight().filter(|(_, it)| scramble(it.serial.into()) & mask == 0)
        {
            let label = (count <= MOST_MESSAGES_LABELLED).then(|| {
                let label = members.label(slot);
                labels.iter().position(|known| *known == label).unwrap_or_else(|| {
                    labels.push(label);
                    labels.len() - 1
                })
            });
            numbers.extend([
                envelope.serial.into(),
                envelope.head.from.0.into(),
                envelope.head.to.0.into(),
                to_ms(envelope.times.departure()),
                to_ms(envelope.times.arrival()),
                if envelope.phase == Phase::Flying { -1.0 } else { to_ms(envelope.key.time()) },
                f64::from(members.class(slot) as u8),
                label.map_or(-1.0, |place| place as f64),
            ]);
        }
        labels.iter().map(|label| narrator.say(label)).collect()
    }

    pub fn pace(&self, members: &dyn AnyMembers) -> Pace {
        let mut classes = self.network.in_flight().map(|(slot, _)| members.class(slot)).peekable();
        let any = classes.peek().map(|_| Weight::Routine);
        let motion = if classes.any(|class| class != MessageClass::Heartbeat) {
            Some(Weight::Plain)
        } else {
            any
        };
        Pace { beat: self.network.latencies.typical, motion }
    }

    pub fn fill_report<'a>(
        &'a self,
        members: &'a dyn AnyMembers,
        report: &mut Report<'a>,
        narrator: Narrator<'a>,
    ) {
        let node = move |id: NodeId| {
            let mut entry =
                json::object([("id", id.0.into()), ("role", self.role(id).name().into())]);
            entry["leader"] = self.leadership.status(id).leader.map(|leader| leader.0).into();
            json::set(&mut entry, "paused", self.paused.contains(id).then_some(true).into());
            if !self.setup.scenario.algorithm.explains_itself {
                let (log, commit) = self.checks.log_of(id);
                (entry["log"], entry["commit"]) = (log.into(), commit.into());
            }
            for (key, value) in members.report(id) {
                entry[key] = reported(value, narrator);
            }
            entry
        };
        let sent = self.network.kinds.iter().map(|kind| (&*kind.name, kind.sent.into()));
        let measures = self.measures();
        report.set("leaders", self.leadership.leaders.to_json());
        report.set_rows("nodes", self.setup.nodes.iter().map(node));
        report.set("messages", json::object(sent));
        report.set("delivered", measures.delivered.into());
        report.set_some("election_ms", measures.election.map(time::to_json));
        report.set_some("failover_ms", measures.failover.map(time::to_json));
        if !self.clients.exchanges.is_empty() {
            report.set_rows(
                "requests",
                self.clients.exchanges.iter().map(move |it| it.to_json(narrator)),
            );
        }
    }
}
