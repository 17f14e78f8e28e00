//! How Bully's nodes and messages show themselves.

use super::{Bully, Message, State, Timer};
use crate::kinds::message_kinds;
use hustings_protocol::{Display, phrase};

pub const DISPLAY: Display<Bully> = Display {
    title: |node| (node.state == State::AwaitingVictory).then(|| phrase!("bully.waiting")),
    badge: |node| phrase!("priority.badge", priority = node.config.priorities.of(node.id)),
    state: |node| {
        let priorities = &node.config.priorities;
        vec![
            ("field.priority", priorities.of(node.id).into()),
            ("field.leader", node.leader().into()),
            ("bully.field.higher", priorities.higher_than(node.id).into()),
        ]
    },
    report: |node| vec![("priority", node.config.priorities.of(node.id).into())],
    label: |message| match message {
        Message::Election => phrase!("bully.message.election"),
        Message::Alive => phrase!("bully.message.alive"),
        Message::Victory => phrase!("bully.message.victory"),
        Message::Heartbeat => phrase!("bully.message.heartbeat"),
    },
    timer: |timer| match timer {
        Timer::Answer => phrase!("bully.timer.Answer"),
        Timer::Victory => phrase!("bully.timer.Victory"),
        Timer::Leader => phrase!("bully.timer.Leader"),
        Timer::Heartbeat => phrase!("bully.timer.Heartbeat"),
        Timer::Fresh => phrase!("bully.timer.Fresh"),
    },
    ..message_kinds! {
        Election: Message::Election => Request;
        Alive: Message::Alive => Refusal;
        Victory: Message::Victory => Announcement;
        Heartbeat: Message::Heartbeat => Heartbeat;
    }
};
