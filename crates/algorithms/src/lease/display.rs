//! How the store, the resource, the contenders and their messages show themselves.

use super::messages::{Call, Message, Outcome, Purpose, Record, Reply, Write};
use super::{Lease, Timer};
use crate::kinds::message_kinds;
use hustings_protocol::{
    Arg, Board, Cell, Display, Fields, NodeId, Phrase, Protocol, RequestId, Role, Status, phrase,
};

pub const DISPLAY: Display<Lease> = Display {
    title: |node| match node.status().role {
        Role::Leader => Some(phrase!("lease.title.holder")),
        Role::Follower => Some(phrase!("lease.title.waiting")),
        Role::Observer => Some(phrase!("lease.title.resigned")),
        _ => None,
    },
    badge: Lease::badge,
    state: Lease::state,
    report: Lease::report,
    footprint: |node| match node {
        Lease::Contender(it) => size_of_val(&it.clients[..]),
        Lease::Store(_) | Lease::Resource(_) => 0,
    },
    headline: |nodes| {
        let token = nodes[0].status().term;
        (token > 0).then(|| phrase!("lease.headline", token))
    },
    boards: |nodes, _| {
        let columns = ["lease.field.holder", "lease.field.token", "lease.field.value"];
        vec![Board::table("lease.board", &columns, nodes.iter().map(Lease::row))]
    },
    carried: |sender, message, _| match (sender, *message) {
        (Lease::Contender(it), Message::Call(_, Call::Update(Purpose::Acquire, record))) => {
            cells(it.elector.id, record.token, None)
        }
        (Lease::Contender(it), Message::Write(Write { token, value: value @ Some(_) })) => {
            cells(it.elector.id, token, value)
        }
        _ => Vec::new(),
    },
    label: Message::label,
    contents: Message::contents,
    timer: |timer| match timer {
        Timer::Retry => phrase!("lease.timer.Retry"),
        Timer::RenewDeadline => phrase!("lease.timer.RenewDeadline"),
        Timer::Request => phrase!("lease.timer.Request"),
        Timer::Work => phrase!("lease.timer.Work"),
        Timer::Expiry => phrase!("lease.timer.Expiry"),
    },
    ..message_kinds! {
        Get: Message::Call(_, Call::Get) => Heartbeat;
        Found: Message::Reply(_, Reply::Found(_)) => Heartbeat;
        Acquire: Message::Call(_, Call::Update(Purpose::Acquire, _)) => Request;
        Renew: Message::Call(_, Call::Update(Purpose::Renew, _)) => Heartbeat;
        Release: Message::Call(_, Call::Update(Purpose::Release, _)) => Announcement;
        Updated: Message::Reply(_, Reply::Updated(Purpose::Renew, _)) => Heartbeat,
            Message::Reply(_, Reply::Updated(..)) => Grant;
        Conflict: Message::Reply(_, Reply::Conflict) => Refusal;
        Write: Message::Write(Write { value: None, .. }) => Heartbeat, Message::Write(_) => Data;
        Written:
            Message::Outcome(Outcome::Written { write, .. }) if write.value.is_none() => Heartbeat,
            Message::Outcome(Outcome::Written { .. }) => Grant;
        Rejected: Message::Outcome(Outcome::Rejected { .. }) => Refusal;
        Read: Message::Read(_) => Request;
        Value: Message::Outcome(Outcome::Value { .. }) => Data;
    }
};

/// Token 0 is nobody's.
fn token(token: u32) -> Arg {
    (token > 0).then_some(token).into()
}

fn record_fields(record: Record) -> Fields {
    vec![
        ("lease.field.holder", record.holder.into()),
        ("lease.field.token", token(record.token)),
        ("lease.field.version", record.version.into()),
    ]
}

impl Lease {
    fn badge(&self) -> Phrase {
        let status = self.status();
        if let Lease::Resource(it) = self
            && let Some((value, (_, token))) = it.value.zip(it.latest)
        {
            return phrase!("lease.badge.value", value, token);
        }
        match (status.role, status.leader) {
            (Role::Store, Some(holder)) => phrase!("lease.badge.held", holder),
            (Role::Store, None) => phrase!("lease.badge.free"),
            (Role::Follower, Some(holder)) => phrase!("lease.badge.sees", holder),
            (Role::Follower | Role::Observer, None) => Phrase::plain(""),
            _ if status.term == 0 => phrase!("lease.badge.empty"),
            _ => phrase!("lease.token", term = status.term),
        }
    }

    fn state(&self) -> Fields {
        match self {
            Lease::Store(it) => record_fields(it.record),
            Lease::Resource(it) => vec![
                ("lease.field.value", it.value.into()),
                ("lease.field.writer", it.latest.map(|(writer, _)| writer).into()),
                ("lease.field.token", it.latest.map(|(_, token)| token).into()),
                ("lease.field.highest", token(it.highest)),
            ],
            Lease::Contender(it) => {
                let mut fields = record_fields(it.elector.observed);
                fields.push(("lease.field.is_valid", it.elector.is_lease_valid.into()));
                fields.push(("lease.field.leads_with", it.elector.leading.into()));
                fields
            }
        }
    }

    fn report(&self) -> Fields {
        match self {
            Lease::Store(it) => vec![
                ("holder", it.record.holder.into()),
                ("token", token(it.record.token)),
                ("version", it.record.version.into()),
            ],
            Lease::Resource(it) => vec![
                ("value", it.value.into()),
                ("writer", it.latest.map(|(writer, _)| writer).into()),
                ("token", it.latest.map(|(_, token)| token).into()),
                ("highest_token", token(it.highest)),
            ],
            Lease::Contender(it) => vec![("token", it.elector.leading.into())],
        }
    }

    /// What the store and the resource hold, and below them each contender that believes that it leads.
    fn row(&self) -> Vec<Cell> {
        let Status { role, leader, term } = self.status();
        let (held, value, detail) = match self {
            Lease::Store(_) => (leader.zip(Some(term)), None, phrase!("lease.cell.store")),
            Lease::Resource(it) => (it.latest, it.value, phrase!("lease.cell.resource")),
            Lease::Contender(_) => {
                let held = leader.filter(|_| role == Role::Leader).zip(Some(term));
                (held, None, phrase!("lease.cell.contender"))
            }
        };
        let mut cells = held.map_or(Vec::new(), |(holder, token)| cells(holder, token, value));
        cells.iter_mut().take(1).for_each(|holder| holder.detail = detail.clone().into());
        cells
    }
}

fn cells(holder: NodeId, token: u32, value: Option<RequestId>) -> Vec<Cell> {
    let texts = [holder.into(), token.into()].into_iter().chain(value.map(Arg::from));
    let cell = |(text, column)| Cell { shade: Some(token), ..Cell::of(text) }.at(column);
    texts.zip(1..).map(cell).collect()
}

impl Message {
    fn label(&self) -> Phrase {
        match *self {
            Message::Call(_, Call::Get) => phrase!("lease.message.get"),
            Message::Call(_, Call::Update(purpose, Record { token, .. })) => match purpose {
                Purpose::Acquire => phrase!("lease.message.acquire", token),
                Purpose::Renew => phrase!("lease.message.renew"),
                Purpose::Release => phrase!("lease.message.release"),
            },
            Message::Reply(_, Reply::Found(Record { holder: Some(holder), .. })) => {
                phrase!("lease.badge.held", holder)
            }
            Message::Reply(_, Reply::Found(_)) => phrase!("lease.badge.free"),
            Message::Reply(_, Reply::Updated(..)) => phrase!("lease.message.updated"),
            Message::Reply(_, Reply::Conflict) => phrase!("lease.message.conflict"),
            Message::Write(Write { token, value: Some(value) }) => {
                phrase!("lease.message.set", value, token)
            }
            Message::Write(Write { token, value: None }) => phrase!("lease.message.write", token),
            Message::Read(_) => phrase!("request.read"),
            Message::Outcome(Outcome::Written { .. }) => phrase!("lease.message.written"),
            Message::Outcome(Outcome::Rejected { .. }) => phrase!("lease.message.rejected"),
            Message::Outcome(Outcome::Value { value, .. }) => phrase!("answer.value", value),
        }
    }

    fn contents(&self) -> Fields {
        match *self {
            Message::Call(_, Call::Update(_, record))
            | Message::Reply(_, Reply::Found(record) | Reply::Updated(_, record)) => {
                record_fields(record)
            }
            Message::Write(write) | Message::Outcome(Outcome::Written { write, .. }) => vec![
                ("lease.field.value", write.value.into()),
                ("lease.field.token", write.token.into()),
            ],
            Message::Outcome(Outcome::Rejected { write, highest }) => vec![
                ("lease.field.token", write.token.into()),
                ("lease.field.highest", highest.into()),
            ],
            Message::Outcome(Outcome::Value { value, .. }) => {
                vec![("lease.field.value", value.into())]
            }
            Message::Call(_, Call::Get) | Message::Reply(_, Reply::Conflict) | Message::Read(_) => {
                Vec::new()
            }
        }
    }
}
