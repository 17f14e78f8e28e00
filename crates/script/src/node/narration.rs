//! The sentences of a script's event: what it says, and else what it does.

use super::display::label;
use super::{Belief, Node};
use crate::call::{Call, Input};
use crate::data;
use crate::transition::{Effect, Transition};
use hustings_protocol::{Arg, Effects, NodeId, NodeSet, Note, Phrase, Role, Weight, phrase};
use std::cell::OnceCell;

/// An event tells no more of its effects than this.
const MOST_SENTENCES: usize = 24;
const MOST_NAMES_IN_A_SENTENCE: usize = 16;

/// A note whose sentence is made only if someone reads it.
struct Lazy<F>(Weight, F);

impl<F: FnOnce() -> Phrase> Note for Lazy<F> {
    fn weight(&self) -> Weight {
        self.0
    }

    fn phrase(self) -> Phrase {
        self.1()
    }
}

/// A transition, and the node as it was before.
pub struct Telling<'a> {
    node: &'a Node,
    call: &'a Call,
    chance: u32,
    transition: &'a Transition,
    traced: OnceCell<Transition>,
    belief: Belief,
    /// The place of the `become` that changed what the node believes.
    conversion: Option<usize>,
    last_say: Option<usize>,
    /// A timer came round again, or a heartbeat came, and nothing was decided.
    pub is_routine: bool,
}

impl<'a> Telling<'a> {
    pub fn new(
        node: &'a Node,
        call: &'a Call,
        chance: u32,
        transition: &'a Transition,
        follows_routine: bool,
    ) -> Telling<'a> {
        let (mut belief, mut conversion, mut last_say) = (node.belief, None, None);
        let (mut recurs, mut has_news) = (follows_routine, transition.disk != call.disk);
        for (place, effect) in transition.effects.iter().enumerate() {
            match effect {
                Effect::Become { .. } if belief.after(effect) != belief => {
                    (belief, conversion) = (belief.after(effect), Some(place))
                }
                Effect::SetTimer(name, _) => {
                    recurs |= matches!(&call.input, Input::Timer(fired) if fired == name)
                }
                Effect::Say(_) => last_say = Some(place),
                Effect::Commit(index, entry) => has_news |= !node.has_committed(*index, entry),
                _ => {}
            }
        }
        let conversion = conversion.filter(|_| belief != node.belief && transition.fault.is_none());
        let is_routine = recurs && !has_news && conversion.is_none() && last_say.is_none();
        let traced = OnceCell::new();
        Telling { node, call, chance, transition, traced, belief, conversion, last_say, is_routine }
    }

    pub fn tell(&self, ctx: &mut impl Effects<Node>) {
        self.each_note(&mut |weight, phrase| ctx.note(Lazy(weight, phrase)));
    }

    fn each_note(&self, note: &mut dyn FnMut(Weight, &dyn Fn() -> Phrase)) {
        let mut count = 0;
        let mut note = |weight, phrase: &dyn Fn() -> Phrase| {
            count += 1;
            if count <= MOST_SENTENCES {
                note(weight, phrase);
            }
        };
        let effects = || self.transition.effects.iter().enumerate();
        for (place, effect) in effects() {
            let Effect::Say(text) = effect else { continue };
            match self.conversion.filter(|_| self.last_say == Some(place)) {
                Some(at) if self.is_milestone() => {
                    note(Weight::Milestone, &|| self.at_line(self.said(text), at))
                }
                _ => note(Weight::Decision, &|| self.said(text).with("at", "")),
            }
        }
        match self.conversion.filter(|_| self.last_say.is_none()) {
            Some(at) if self.is_milestone() => {
                note(Weight::Milestone, &|| self.at_line(self.converted(), at))
            }
            Some(_) => note(Weight::Decision, &|| self.converted().with("at", "")),
            None => {}
        }
        for (place, effect) in effects() {
            match effect {
                Effect::Log(text) => {
                    note(Weight::Plain, &|| phrase!("outcome.script.logs", text = text.as_str()))
                }
                _ if self.transition.fault.is_some() => {}
                Effect::Commit(index, entry) if !self.node.has_committed(*index, entry) => {
                    note(Weight::Milestone, &|| {
                        let value = hustings_text::shortened(&data::bare(&entry.text.value()));
                        self.at_line(
                            phrase!("outcome.script.commits", value, index = *index),
                            place,
                        )
                    })
                }
                Effect::Reply(value) => note(Weight::Milestone, &|| {
                    self.at_line(phrase!("outcome.script.replies", value = *value), place)
                }),
                _ => {}
            }
        }
        if self.last_say.is_none() && self.transition.fault.is_none() {
            self.note_the_rest(&mut note);
        }
    }

    /// What a script that says nothing sends and writes.
    fn note_the_rest(&self, note: &mut dyn FnMut(Weight, &dyn Fn() -> Phrase)) {
        let (call, transition) = (self.call, self.transition);
        let wrote = transition.disk != call.disk;
        if wrote && self.conversion.is_none() && call.input != Input::Start {
            note(Weight::Decision, &|| {
                let old = data::fields(&call.disk.value());
                let new = data::fields(&transition.disk.value());
                let changed = new.into_iter().filter(|it| !old.contains(it));
                let changes: Vec<_> = changed.map(|(key, it)| format!("{key}: {it}")).collect();
                let changes = hustings_text::cut(&format!("{{{}}}", changes.join(", ")), 60);
                phrase!("outcome.script.writes", changes)
            });
        }
        let mut sends = transition.effects.iter().filter_map(|it| it.sent(call)).peekable();
        let is_silent = sends.peek().is_none() && !wrote && self.conversion.is_none();
        while let Some((mut to, body)) = sends.next() {
            while let Some((more, _)) = sends.next_if(|(_, next)| next.kind == body.kind) {
                to = to | more;
            }
            let weight = match self.is_routine && !body.has_cargo {
                true => Weight::Routine,
                false if to.len() > 1 => Weight::Decision,
                false => Weight::Plain,
            };
            if to != NodeSet::EMPTY {
                note(weight, &|| phrase!("outcome.script.sends", label = label(body), to));
            }
        }
        // A note also keeps a timer that changed only the script's state from being taken for no event.
        match call.input {
            _ if !is_silent => {}
            Input::Timer(_) => note(Weight::Routine, &|| phrase!("outcome.script.silent")),
            Input::Suspicion => note(Weight::Plain, &|| phrase!("outcome.script.silent")),
            _ => {}
        }
    }

    /// Standing, winning and stepping down are milestones.
    fn is_milestone(&self) -> bool {
        let (old, new) = (self.node.belief.role, self.belief.role);
        matches!(new, Role::Leader | Role::Candidate) || old == Role::Leader
    }

    fn converted(&self) -> Phrase {
        let Belief { role, term, leader } = self.belief;
        let key = match (role, leader, term) {
            (Role::Leader, _, Some(_)) => "outcome.script.leads_term",
            (Role::Leader, ..) => "outcome.script.leads",
            (Role::Follower, Some(_), Some(_)) => "outcome.script.follows_term",
            (Role::Follower, Some(_), None) => "outcome.script.follows",
            (.., Some(_)) => "outcome.script.becomes_term",
            _ => "outcome.script.becomes",
        };
        let role = match role {
            Role::Candidate => "role.candidate",
            Role::PreCandidate => "role.pre-candidate",
            Role::Looking => "role.looking",
            Role::Observer => "role.observer",
            Role::Learner => "role.learner",
            _ => "role.follower",
        };
        phrase!(key, role = Phrase::new(role), term, leader)
    }

    /// A sentence with the line of an effect. Finding that takes another call of the handler.
    fn at_line(&self, sentence: Phrase, effect: usize) -> Phrase {
        let traced = self.traced.get_or_init(|| self.node.program.traced(self.call, self.chance));
        let line = traced.line(effect).map(|line| phrase!("script.line", line));
        sentence.with("at", line.map_or_else(Arg::default, Arg::from))
    }

    /// What `say` was given, with its nodes as nodes, so that they go by the scenario's names.
    fn said(&self, text: &str) -> Phrase {
        let (text, size) = (text.trim(), self.call.size);
        let stop = text.chars().next_back().filter(|it| ".!?…。！？".contains(*it));
        let words = &text[..text.len() - stop.map_or(0, char::len_utf8)];
        let is_chinese = words.contains(|it| ('\u{4e00}'..='\u{9fff}').contains(&it));
        let stop = stop.unwrap_or(if is_chinese { '。' } else { '.' }).to_string();
        let own = node_in(words, size).is_some_and(|(before, ..)| before.is_empty());
        let key = if own { "script.says" } else { "script.node_says" };
        phrase!(key, words = with_nodes(words, size, MOST_NAMES_IN_A_SENTENCE), stop)
    }
}

fn with_nodes(text: &str, size: u8, most: usize) -> Arg {
    let Some((before, id, after)) = node_in(text, size).filter(|_| most > 0) else {
        return text.into();
    };
    phrase!("script.around", before, id, after = with_nodes(after, size, most - 1)).into()
}

/// The first node that a text calls S1, S2…, with the text before and after it.
fn node_in(text: &str, size: u8) -> Option<(&str, NodeId, &str)> {
    text.match_indices('S').find_map(|(at, _)| {
        let (before, rest) = (&text[..at], &text[at + 1..]);
        let after = rest.trim_start_matches(|it: char| it.is_ascii_alphanumeric());
        let id =
            rest[..rest.len() - after.len()].parse().ok().filter(|id| (1..=size).contains(id))?;
        (!before.ends_with(|it: char| it.is_ascii_alphanumeric())).then_some((
            before,
            NodeId(id),
            after,
        ))
    })
}
