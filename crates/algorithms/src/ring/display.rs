//! How Ring's nodes and messages show themselves.

use super::relay::{SentToken, Token};
use super::settings::Variant;
use super::{Message, Ring, Timer};
use crate::kinds::message_kinds;
use hustings_protocol::{Arg, Display, Fields, NodeId, NodeSet, Phrase, phrase};

/// A longer list is labelled by its length.
const LONGEST_LABELLED_LIST: usize = 6;

pub const DISPLAY: Display<Ring> = Display {
    badge: |node| phrase!("priority.badge", priority = node.config.priorities.of(node.id)),
    state: Ring::state,
    report: |node| vec![("priority", node.config.priorities.of(node.id).into())],
    footprint: |node| {
        size_of_val(&node.latest_laps[..]) + node.unacknowledged.len() * size_of::<SentToken>()
    },
    label: Message::label,
    contents: Message::contents,
    timer: |timer| match timer {
        Timer::Answer => phrase!("ring.timer.Answer"),
        Timer::Leader => phrase!("ring.timer.Leader"),
        Timer::Retry => phrase!("ring.timer.Retry"),
        Timer::Heartbeat => phrase!("ring.timer.Heartbeat"),
        Timer::OwnList => phrase!("ring.timer.OwnList"),
    },
    ..message_kinds! {
        Election: Message::Token(_, Token::List(_) | Token::Id) => Request;
        Coordinator: Message::Token(_, Token::Coordinator(_)) => Announcement;
        Ack: Message::Ack(_) => Heartbeat;
        Heartbeat: Message::Heartbeat => Heartbeat;
    }
};

impl Ring {
    fn state(&self) -> Fields {
        let mut fields: Fields = vec![
            ("field.priority", self.config.priorities.of(self.id).into()),
            ("field.leader", self.leader.into()),
            ("ring.field.successor", self.successor().into()),
            ("ring.field.participating", self.participating.into()),
        ];
        if self.config.variant == Variant::List {
            let awaited: NodeSet = self.unacknowledged.iter().map(|it| it.to).collect();
            fields.push(("ring.field.awaited", awaited.into()));
        }
        fields
    }
}

impl Message {
    fn label(&self) -> Phrase {
        match *self {
            Message::Token(_, Token::List(visited)) if visited.len() > LONGEST_LABELLED_LIST => {
                phrase!("ring.message.long_list", count = visited.len())
            }
            Message::Token(lap, Token::List(visited)) => {
                phrase!("ring.message.list", ids = in_order_of_visit(visited, lap.origin))
            }
            Message::Token(lap, Token::Id) => phrase!("ring.message.id", candidate = lap.origin),
            Message::Token(_, Token::Coordinator(winner)) => {
                phrase!("ring.message.coordinator", winner)
            }
            Message::Ack(_) => phrase!("ring.message.ack"),
            Message::Heartbeat => phrase!("ring.message.heartbeat"),
        }
    }

    fn contents(&self) -> Fields {
        let (Message::Token(lap, _) | Message::Ack(lap)) = *self else { return Vec::new() };
        let mut fields: Fields =
            vec![("ring.field.origin", lap.origin.into()), ("ring.field.lap", lap.number.into())];
        match *self {
            Message::Token(_, Token::List(visited)) => {
                fields.push(("ring.field.list", in_order_of_visit(visited, lap.origin)));
            }
            Message::Token(_, Token::Coordinator(winner)) => {
                fields.push(("field.leader", winner.into()));
            }
            _ => {}
        }
        fields
    }
}

fn in_order_of_visit(visited: NodeSet, origin: NodeId) -> Arg {
    let wrapped = visited & NodeSet::first(origin.index());
    Arg::List((visited - wrapped).iter().chain(wrapped).map(Arg::from).collect())
}
