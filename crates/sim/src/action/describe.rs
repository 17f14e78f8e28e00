//! Actions in words.

use super::{Action, ConditionsChange, End, Rate, RegionAction, Who, operation};
use crate::random::Probability;
use crate::time::{self, Span};
use crate::view::MarkKind;
use hustings_protocol::NodeId;
use hustings_text::{Arg, Duration, Phrase, phrase, shortened};

impl Action {
    /// The key of the sentence that tells of an action which could not apply.
    pub const SKIPPED: &str = "action.skipped";

    /// The action in words, and its sort. `find` says whom a role turned out to name, if that is known.
    pub fn describe(&self, find: impl Fn(Who) -> Option<NodeId>) -> (Phrase, MarkKind) {
        use MarkKind::{Fault, Repair, Request};
        let name = |&who: &Who| match (who, find(who)) {
            (Who::Node(node), _) | (_, Some(node)) => Arg::from(node),
            (Who::Leader, None) => phrase!("action.the_leader").into(),
            (Who::FormerLeader, None) => phrase!("action.the_former_leader").into(),
        };
        let on = |key, who: &Who| phrase!(key, target = name(who));
        let between = |key, a, b| phrase!(key, from = name(a), to = name(b));
        match self {
            Action::Crash(who) => (on("action.crash", who), Fault),
            Action::Restart(who) => (on("action.restart", who), Repair),
            Action::Pause(who) => (on("action.pause", who), Fault),
            Action::Resume(who) => (on("action.resume", who), Repair),
            Action::Timeout(who) => (on("action.timeout", who), Fault),
            Action::Isolate(who) => (on("action.isolate", who), Fault),
            Action::Cut(a, b) => (between("action.cut", a, b), Fault),
            Action::CutOneWay(a, b) => (between("action.cut_one_way", a, b), Fault),
            Action::Mend(a, b) => (between("action.mend", a, b), Repair),
            Action::Partition(groups) | Action::Split(groups) => {
                let listed = |group: &Vec<Who>| Arg::List(group.iter().map(name).collect());
                let group = |it| phrase!("action.group", members = listed(it)).into();
                let told = match &groups[..] {
                    [only] if only.len() == 1 => on("action.split_off_one", &only[0]),
                    [only] => phrase!("action.split_off", members = listed(only)),
                    _ => phrase!(
                        "action.partition",
                        groups = Arg::List(groups.iter().map(group).collect())
                    ),
                };
                (told, Fault)
            }
            Action::Heal => (phrase!("action.heal"), Repair),
            Action::Write(who, value) => {
                (on("action.write", who).with("value", shortened(value)), Request)
            }
            Action::Read(who) => (on("action.read", who), Request),
            Action::Deliver(it) => (between("manual.action.deliver", &it.from, &it.to), Request),
            Action::Expire(who, None) => (on("manual.action.expire", who), Request),
            Action::Expire(who, Some(name)) => {
                (on("manual.action.expire_named", who).with("name", shortened(name)), Request)
            }
            Action::Drop(it) => (between("action.drop", &it.from, &it.to), Fault),
            Action::Delay(it, by) => {
                (between("action.delay", &it.from, &it.to).with("by", Duration(*by)), Fault)
            }
            Action::Duplicate(it) => (between("action.duplicate", &it.from, &it.to), Fault),
            Action::Network(change) => {
                (phrase!("action.network", changes = change.describe()), Fault)
            }
            Action::Link(link) => {
                let [a, b] = link.between.each_ref().map(End::label);
                (phrase!("regions.action.link", a, b, changes = link.own.describe()), Fault)
            }
            Action::Disk(who, time) if time.hi == 0 => {
                (on("regions.action.instant_disk", who), Repair)
            }
            Action::Disk(who, time) => {
                (on("regions.action.disk", who).with("time", span(*time)), Fault)
            }
            Action::Wipe(who) => (on("regions.action.wipe", who), Fault),
            Action::Clock(who, Rate::TRUE) => (on("regions.action.true_clock", who), Repair),
            Action::Clock(who, rate) => {
                (on("regions.action.clock", who).with("rate", rate.to_json().to_string()), Fault)
            }
            Action::Region(action, region) => {
                let (key, kind) = match action {
                    RegionAction::Crash => ("regions.action.crash", Fault),
                    RegionAction::Restart => ("regions.action.restart", Repair),
                    RegionAction::Pause => ("regions.action.pause", Fault),
                    RegionAction::Resume => ("regions.action.resume", Repair),
                    RegionAction::Isolate => ("regions.action.isolate", Fault),
                };
                (phrase!(key, region = region.label(), nodes = region.nodes), kind)
            }
            Action::Timer(who, after) => {
                (on("action.timer", who).with("after", Duration(*after)), Fault)
            }
            Action::Operate(who, it) => {
                (operation::describe(*it).with("target", name(who)), Request)
            }
            Action::Own(own) => own.told.clone(),
        }
    }
}

impl ConditionsChange {
    /// What it sets, as a list.
    pub fn describe(self) -> Arg {
        let chance = |key, chance: Probability| phrase!(key, chance = chance.to_json().to_string());
        let changes = [
            self.latency.map(|it| match it.lo == it.hi {
                true => phrase!("regions.latency", time = Duration(it.lo)),
                false => phrase!("action.latency", lo = Duration(it.lo), hi = Duration(it.hi)),
            }),
            self.loss.map(|it| chance("action.loss", it)),
            self.duplicate.map(|it| chance("action.duplication", it)),
        ];
        changes.into_iter().flatten().map(Arg::from).collect::<Vec<_>>().into()
    }
}

/// A time or a range of times, for a sentence.
pub fn span(Span { lo, hi }: Span) -> Arg {
    let [lo, hi] = [lo, hi].map(|it| time::to_json(it).to_string());
    phrase!("text.milliseconds", ms = if lo == hi { lo } else { [lo, hi].join("–") }).into()
}
