//! How Raft's nodes and messages show themselves.

use super::rpc::{AppendEntries, Entry, Failure, RequestVoteReply};
use super::{Durable, Message, Raft, Timer, boards};
use crate::kinds::message_kinds;
use hustings_protocol::{Arg, Configuration, Display, Fields, NodeSet, Phrase, Role, phrase};

pub const DISPLAY: Display<Raft> = Display {
    votes: Raft::votes,
    copies: |node| {
        let index = node.commit_index + 1;
        let is_waiting = node.role == Role::Leader && index <= node.durable.log.last_index();
        is_waiting.then(|| (index, node.holders_of(index)))
    },
    state: Raft::state,
    report: |node| {
        let Durable { current_term, voted_for, ref log, .. } = node.durable;
        let Configuration { voters, outgoing, learners } = node.members.configuration;
        let mut fields = vec![
            ("term", current_term.into()),
            ("voted_for", voted_for.into()),
            ("log", log.terms()),
            ("commit", node.commit_index.into()),
            ("last_index", log.last_index().into()),
            ("snapshot", log.snapshot_index().into()),
            ("voters", voters.into()),
            ("learners", (learners - outgoing).into()),
        ];
        fields.extend((!outgoing.is_empty()).then(|| ("outgoing_voters", outgoing.into())));
        fields
    },
    footprint: Raft::footprint,
    headline: |nodes| {
        let term = nodes.iter().map(|node| node.durable.current_term).max();
        Some(phrase!("raft.headline", term))
    },
    boards: boards::boards,
    carried: boards::carried,
    label: Message::label,
    contents: Message::contents,
    timer: |timer| match timer {
        Timer::Election => phrase!("raft.timer.Election"),
        Timer::Transfer => phrase!("raft.timer.Transfer"),
        Timer::Heartbeat => phrase!("raft.timer.Heartbeat"),
        Timer::QuorumCheck => phrase!("raft.timer.QuorumCheck"),
        Timer::Sticky => phrase!("raft.timer.Sticky"),
    },
    ..message_kinds! {
        RequestVote: Message::RequestVote(_) => Request;
        RequestVoteReply: Message::RequestVoteReply(it) if it.vote_granted => Grant,
            Message::RequestVoteReply(_) => Refusal;
        PreVote: Message::PreVote(_) => Request;
        PreVoteReply: Message::PreVoteReply(it) if it.vote_granted => Grant,
            Message::PreVoteReply(_) => Refusal;
        AppendEntries: Message::AppendEntries(it) if !it.entries.is_empty() => Data;
        AppendEntriesReply:
            Message::AppendEntriesReply(it) if !it.to_heartbeat && it.success.is_ok() => Grant,
            Message::AppendEntriesReply(it) if !it.to_heartbeat => Refusal;
        Heartbeat: Message::AppendEntries(_) => Heartbeat;
        HeartbeatReply: Message::AppendEntriesReply(it) if it.success.is_ok() => Heartbeat,
            Message::AppendEntriesReply(_) => Refusal;
        InstallSnapshot: Message::InstallSnapshot(_) => Data;
        InstallSnapshotReply: Message::InstallSnapshotReply(it) if it.success.is_ok() => Grant,
            Message::InstallSnapshotReply(_) => Refusal;
        TimeoutNow: Message::TimeoutNow { .. } => Announcement;
    }
};

impl Raft {
    fn votes(&self) -> NodeSet {
        let is_counting = matches!(self.role, Role::Candidate | Role::PreCandidate);
        if is_counting { self.grants } else { NodeSet::EMPTY }
    }

    fn state(&self) -> Fields {
        let log = &self.durable.log;
        let mut fields: Fields = vec![
            ("raft.field.term", self.durable.current_term.into()),
            ("raft.field.voted_for", self.durable.voted_for.into()),
            ("field.leader", self.leader.into()),
            ("raft.field.last_entry", position(log.last_index(), log.last_term())),
            ("raft.field.commit", self.commit_index.into()),
        ];
        if log.snapshot_index() > 0 {
            fields.push(("raft.field.snapshot", log.snapshot_index().into()));
        }
        if self.members.configuration
            != Configuration::new(NodeSet::first(self.config.size), NodeSet::EMPTY)
        {
            fields.push(("raft.field.members", self.members.configuration.into()));
        }
        if self.role == Role::Leader {
            fields.extend(self.leadership.successor.map(|to| ("raft.field.successor", to.into())));
            let match_index = self.leadership.match_index.iter().map(|&index| index.into());
            fields.push(("raft.field.matched", Arg::List(match_index.collect())));
        } else if !self.votes().is_empty() {
            fields.extend([
                ("raft.field.grants", self.grants.into()),
                ("raft.field.refusals", self.refusals.into()),
            ]);
        }
        fields
    }

    /// A leader keeps three numbers for each node.
    fn footprint(&self) -> usize {
        self.durable.log.footprint() + 3 * size_of_val(&self.leadership.match_index[..])
    }
}

fn position(index: u32, term: u32) -> Arg {
    (index > 0).then(|| phrase!("raft.position", index, term)).into()
}

impl Message {
    fn label(&self) -> Phrase {
        match *self {
            Message::RequestVote(args) => phrase!("raft.message.request_vote", term = args.term),
            Message::PreVote(args) => phrase!("raft.message.pre_vote", term = args.term),
            Message::RequestVoteReply(RequestVoteReply { term, vote_granted }) => {
                phrase!("raft.message.vote", term, granted = vote_granted)
            }
            Message::PreVoteReply(RequestVoteReply { term, vote_granted }) => {
                phrase!("raft.message.pre_vote_reply", term, granted = vote_granted)
            }
            Message::AppendEntries(AppendEntries { term, prev_log_index, ref entries, .. }) => {
                let (index, last) = (prev_log_index + 1, prev_log_index + entries.len() as u32);
                match entries[..] {
                    [] => phrase!("raft.message.heartbeat", term),
                    [Entry { configuration: Some(_), .. }] => {
                        phrase!("raft.message.append_members", index)
                    }
                    [Entry { value: None, .. }] => phrase!("raft.message.append_one", index),
                    [Entry { value, .. }] => phrase!("raft.message.append_value", index, value),
                    _ => phrase!("raft.message.append_many", first = index, last),
                }
            }
            Message::InstallSnapshot(ref args) => {
                phrase!("raft.message.snapshot", index = args.snapshot.last_index())
            }
            Message::TimeoutNow { term } => phrase!("raft.message.timeout_now", term),
            Message::AppendEntriesReply(reply) | Message::InstallSnapshotReply(reply) => {
                match reply.success {
                    Ok(_) if reply.to_heartbeat => phrase!("raft.message.heartbeat_reply"),
                    Ok(index) => phrase!("raft.message.matched", index),
                    Err(Failure::Mismatch(at)) => {
                        phrase!("raft.message.mismatch", index = at.prev_log_index)
                    }
                    Err(Failure::OldTerm) => phrase!("raft.message.outdated", term = reply.term),
                }
            }
        }
    }

    fn contents(&self) -> Fields {
        let term = |term: u32| ("raft.field.term", term.into());
        match *self {
            Message::RequestVote(args) | Message::PreVote(args) => vec![
                term(args.term),
                ("raft.field.last_entry", position(args.last_log_index, args.last_log_term)),
            ],
            Message::RequestVoteReply(reply) | Message::PreVoteReply(reply) => {
                vec![term(reply.term), ("raft.field.granted", reply.vote_granted.into())]
            }
            Message::AppendEntries(ref args) => vec![
                term(args.term),
                ("raft.field.previous", position(args.prev_log_index, args.prev_log_term)),
                ("raft.field.entries", args.entries.len().into()),
                ("raft.field.commit", args.leader_commit.into()),
            ],
            Message::InstallSnapshot(ref args) => vec![
                term(args.term),
                (
                    "raft.field.last_entry",
                    position(args.snapshot.last_index(), args.snapshot.last_term()),
                ),
            ],
            Message::TimeoutNow { term: sent_in } => vec![term(sent_in)],
            Message::AppendEntriesReply(reply) | Message::InstallSnapshotReply(reply) => {
                match reply.success {
                    Ok(index) => vec![term(reply.term), ("raft.field.matched_to", index.into())],
                    Err(Failure::Mismatch(at)) => {
                        vec![term(reply.term), ("raft.field.retry_from", at.retry_from.into())]
                    }
                    Err(Failure::OldTerm) => vec![term(reply.term)],
                }
            }
        }
    }
}
