//! What the inspector says of a node, link or message, and the actions that it offers.

use super::AnyMembers;
use super::network::{Envelope, Head, Phase, about};
use super::timers::Setting;
use super::world::World;
use crate::action::{
    Action, Conditions, ConditionsChange, End, LinkSetting, MessageRef, Rate, Who, span,
};
use crate::limits;
use crate::random::Probability;
use crate::time::{MILLISECOND, Span};
use crate::view::{Inspection, Offer, Target};
use hustings_protocol::{Fields, NodeId, Operation, Transport};
use hustings_text::{Arg, Duration, Narrator, Phrase, phrase};

/// An inspection before it has a language.
struct Sheet {
    title: Phrase,
    fields: Vec<(Phrase, Arg)>,
    offers: Vec<(Phrase, Action)>,
}

impl Sheet {
    fn new(title: Phrase, fields: Fields) -> Sheet {
        let fields = fields.into_iter().map(|(label, value)| (Phrase::new(label), value));
        Sheet { title, fields: fields.collect(), offers: Vec::new() }
    }

    fn field(&mut self, label: &'static str, value: impl Into<Arg>) {
        self.fields.push((Phrase::new(label), value.into()));
    }

    fn offer(&mut self, label: &'static str, action: Action) {
        self.offers.push((Phrase::new(label), action));
    }
}

impl World {
    pub fn inspect(
        &self,
        members: &dyn AnyMembers,
        target: Target,
        narrator: Narrator,
    ) -> Option<Inspection> {
        let exists = |node: NodeId| (1..=self.setup.scenario.size).contains(&node.0.into());
        let mut sheet = match target {
            Target::All => self.inspect_all(),
            Target::Node(id) if exists(id) => self.inspect_node(members, id, narrator),
            Target::Link(a, b) if exists(a) && exists(b) && a != b => self.inspect_link(a, b),
            Target::Message(serial) => self.inspect_message(members, serial)?,
            Target::Node(_) | Target::Link(..) => return None,
        };
        sheet.offers.retain(|(_, action)| !(self.is_manual() && action.is_about_time()));
        let offer = |(label, action): &(Phrase, Action)| {
            let input = match action {
                Action::Write(..) => Some(("value", "offer.input.value")),
                Action::Delay(..) => Some(("by_ms", "offer.input.milliseconds")),
                Action::Timer(..) => Some(("in_ms", "offer.input.milliseconds")),
                Action::Disk(..) => Some(("ms", "regions.inspect.disk")),
                Action::Clock(..) => Some(("rate", "regions.inspect.clock")),
                Action::Link(link) if link.own.loss.is_some() => {
                    Some(("loss", "regions.inspect.loss"))
                }
                Action::Link(_) => Some(("latency_ms", "regions.inspect.latency")),
                _ => None,
            };
            let input = input.map(|(field, label)| (field.to_owned(), narrator.text(label)));
            Offer { label: narrator.say(label), action: action.to_json(), input }
        };
        Some(Inspection {
            title: narrator.say(&sheet.title),
            fields: sheet
                .fields
                .iter()
                .map(|(label, value)| (narrator.say(label), narrator.value(value)))
                .collect(),
            offers: sheet.offers.iter().map(offer).collect(),
        })
    }

    /// A node that was struck as the leader is named so, for the scenario to mean the same under another seed.
    fn name_of(&self, node: NodeId) -> Who {
        if self.former_leader == Some(node) { Who::FormerLeader } else { Who::Node(node) }
    }

    fn offer_requests(&self, sheet: &mut Sheet, who: Who) {
        if self.setup.scenario.algorithm.serves_clients {
            sheet
                .offer("offer.write", Action::Write(who, (self.measures().writes + 5).to_string()));
            sheet.offer("offer.read", Action::Read(who));
        }
    }

    fn inspect_all(&self) -> Sheet {
        let mut sheet = Sheet::new(phrase!("inspect.all"), Vec::new());
        if self.leadership.foremost().is_some() {
            // By its role and not its ID, so that the scenario means the same under another seed.
            sheet.offer("offer.crash_leader", Action::Crash(Who::Leader));
            sheet.offer("offer.isolate_leader", Action::Isolate(Who::Leader));
            self.offer_requests(&mut sheet, Who::Leader);
            sheet.offers.extend(self.new_node_offer());
        }
        if self.cuts.any() {
            sheet.offer("offer.heal", Action::Heal);
        }
        for target in (self.setup.nodes - self.up).iter().take(3) {
            sheet.offers.push((
                phrase!("offer.restart_node", target),
                Action::Restart(self.name_of(target)),
            ));
        }
        sheet
    }

    fn inspect_node(&self, members: &dyn AnyMembers, id: NodeId, narrator: Narrator) -> Sheet {
        let title = phrase!("inspect.node", id, role = self.title(members, id, narrator));
        let mut sheet = Sheet::new(title, members.state(id));
        let due = |(_, name, timer): (_, &Phrase, &Setting)| {
            (name.clone(), phrase!("inspect.due", at = Duration(timer.deadline)).into())
        };
        let who = Who::Node(id);
        if self.is_manual() {
            sheet.offers.extend(self.timers.pending(id).into_iter().map(|slot| {
                let label = phrase!("manual.offer.expire", timer = members.timer_label(slot));
                (label, Action::Expire(who, Some(members.timer_name(slot))))
            }));
        } else {
            sheet.fields.extend(self.timers.running(id).map(due));
        }
        if !self.up.contains(id) {
            sheet.offer("offer.restart", Action::Restart(who));
            sheet.offers.extend(self.operations_on(id));
            self.describe_machine(&mut sheet, id);
            return sheet;
        }
        sheet.offer("offer.crash", Action::Crash(who));
        if self.paused.contains(id) {
            sheet.field("inspect.held", self.held[id.index()].len());
            sheet.offer("offer.resume", Action::Resume(who));
        } else {
            sheet.offer("offer.pause", Action::Pause(who));
        }
        if !self.leadership.leaders.contains(id) {
            sheet.offer("offer.timeout", Action::Timeout(who));
        } else if self.setup.scenario.algorithm.operations.contains(&"resign") {
            sheet.offer("offer.resign", Action::Operate(who, Operation::Resign));
        }
        sheet.offer("offer.isolate", Action::Isolate(who));
        sheet.offer("offer.restart", Action::Restart(who));
        sheet.offers.extend(self.operations_on(id));
        self.offer_requests(&mut sheet, who);
        if self.timers.running(id).next().is_some() {
            sheet.offer("offer.timer", Action::Timer(who, 20 * MILLISECOND));
        }
        self.describe_machine(&mut sheet, id);
        sheet
    }

    /// A node's region, disk and clock. What is on offer spoils a sound one, and restores any other.
    fn describe_machine(&self, sheet: &mut Sheet, id: NodeId) {
        let (scenario, who) = (&self.setup.scenario, Who::Node(id));
        let (write_time, rate) = (self.disks.write_time(id), self.rate(id));
        if let Some(region) = scenario.regions.iter().find(|region| region.nodes.contains(id)) {
            sheet.field("regions.inspect.region", region.label());
        }
        if write_time.hi > 0 {
            sheet.field("regions.inspect.disk", span(write_time));
        }
        if rate != Rate::TRUE {
            sheet.field("regions.inspect.clock", rate.to_json().to_string());
        }
        let other = if rate == Rate::TRUE { Rate::percent(50) } else { Rate::TRUE };
        sheet.offer("regions.offer.clock", Action::Clock(who, other));
        // An algorithm that only elects keeps no data.
        if scenario.algorithm.serves_clients {
            let other =
                if write_time == scenario.disk { Span::ms(500, 500) } else { scenario.disk };
            sheet.offer("regions.offer.disk", Action::Disk(who, other));
            sheet.offer("regions.offer.wipe", Action::Wipe(who));
        }
    }

    fn inspect_link(&self, a: NodeId, b: NodeId) -> Sheet {
        let mut sheet = Sheet::new(phrase!("inspect.link", a, b), Vec::new());
        let state = match (self.cuts.blocks(a, b), self.cuts.blocks(b, a)) {
            (false, false) => phrase!("inspect.intact"),
            (true, true) => phrase!("inspect.cut"),
            (true, false) => phrase!("inspect.cut_one_way", from = a, to = b),
            (false, true) => phrase!("inspect.cut_one_way", from = b, to = a),
        };
        sheet.field("inspect.state", state);
        let Conditions { latency, loss, .. } = self.network.conditions_of(a, b);
        if !self.is_manual() {
            sheet.field("regions.inspect.latency", span(latency));
            sheet.field("regions.inspect.loss", format!("{}%", loss.percent()));
        }
        sheet.field(
            "inspect.in_flight",
            self.network.on_lane(a, b).len() + self.network.on_lane(b, a).len(),
        );
        if self.network.transport == Transport::Connections {
            sheet.field("inspect.connected", self.connections.session(a, b) != 0);
        }
        if self.cuts.blocks_either_way(a, b) {
            sheet.offer("offer.mend", Action::Mend(a.into(), b.into()));
        }
        if !(self.cuts.blocks(a, b) && self.cuts.blocks(b, a)) {
            sheet.offer("offer.cut", Action::Cut(a.into(), b.into()));
        }
        for (from, to) in
            [(a, b), (b, a)].into_iter().filter(|_| !self.cuts.blocks_either_way(a, b))
        {
            sheet.offers.push((
                phrase!("offer.cut_one_way", from, to),
                Action::CutOneWay(from.into(), to.into()),
            ));
        }
        let link =
            |own| Action::Link(Box::new(LinkSetting { between: [a, b].map(End::Node), own }));
        let (latency, loss) = (Some(Span::ms(100, 100)), Some(Probability::of(0.2)));
        sheet.offer(
            "regions.offer.latency",
            link(ConditionsChange { latency, ..Default::default() }),
        );
        sheet.offer("regions.offer.loss", link(ConditionsChange { loss, ..Default::default() }));
        sheet
    }

    fn inspect_message(&self, members: &dyn AnyMembers, serial: u32) -> Option<Sheet> {
        let (slot, envelope) =
            self.network.in_flight().find(|(_, envelope)| envelope.serial == serial)?;
        let Envelope { head: Head { from, to, .. }, times, phase, .. } = *envelope;
        let name = about(members.label(slot), from, to);
        let mut sheet = Sheet::new(name.clone(), members.contents(slot));
        if !self.is_manual() {
            sheet.field("inspect.left", Duration(times.departure()));
        }
        if let Phase::Doomed(death) = phase {
            sheet.field("inspect.fate", name.reworded(death.key()));
            return Some(sheet);
        }
        let lane = self.network.on_lane(from, to);
        let ahead = lane.iter().position(|&other| other == slot)?;
        let message = MessageRef { from: from.into(), to: to.into(), place: ahead as u32 + 1 };
        if !self.is_manual() {
            let arrival = match times.arrival() {
                ..=limits::TIME => Arg::Time(times.arrival()),
                _ => phrase!("inspect.after_the_hour").into(),
            };
            sheet.field("inspect.arrives", arrival);
        } else if self.is_behind(&lane[..ahead]) {
            sheet.field("inspect.arrives", phrase!("manual.inspect.behind"));
        } else {
            sheet.offer("manual.offer.deliver", Action::Deliver(message));
        }
        sheet.offer("offer.drop", Action::Drop(message));
        if self.network.transport != Transport::Connections {
            sheet.offer("offer.duplicate", Action::Duplicate(message));
        }
        sheet.offer("offer.delay", Action::Delay(message, 100 * MILLISECOND));
        Some(sheet)
    }
}
