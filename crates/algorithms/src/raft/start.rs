//! The state in which a scenario starts a node.

use super::{Durable, Note, Raft, Timer};
use crate::start::{COMMIT, Knowledge, LEADER, LOG, leader_of, log_of, usual_term};
use hustings_protocol::{
    Effects, InitialSpec, Kind, Log, MOST_INITIAL_NUMBER, NodeId, Setting, Setup,
};

pub const KEYS: [InitialSpec; 5] = [TERM, VOTED_FOR, LOG, COMMIT, LEADER];

pub const TERM: InitialSpec = InitialSpec {
    key: "term",
    kind: Kind::Count(0, MOST_INITIAL_NUMBER),
    default: |setup, node| usual_term(setup, node, &TERM, |_, _| true),
};
/// A vote that was still free could give the term a second leader.
pub const VOTED_FOR: InitialSpec = InitialSpec {
    key: "voted_for",
    kind: Kind::Node,
    default: |setup, node| Setting::Node(leader_of(setup, node, &TERM)),
};

pub fn read(setup: &Setup, node: NodeId) -> (Durable, Knowledge) {
    let log = Log::of_terms(log_of(setup, node));
    let commit = setup.initial(node, &COMMIT).count().min(log.last_index());
    let durable = Durable {
        current_term: setup.initial(node, &TERM).count(),
        voted_for: setup.initial(node, &VOTED_FOR).node(),
        log,
        applied_members: 0,
        lost_vote: Default::default(),
    };
    (durable, Knowledge { leader: leader_of(setup, node, &TERM), commit })
}

impl Raft {
    /// Takes up the leader and the commit index that the scenario gives the node.
    pub(super) fn resume(&mut self, ctx: &mut impl Effects<Self>) {
        let (_, Knowledge { leader, commit }) = self.config.initial[self.id.index()];
        if commit > 0 {
            self.set_commit_index(ctx, commit);
        }
        if leader == Some(self.id) {
            self.resume_leading(ctx);
        } else if leader.is_some() && self.members.configuration.members().contains(self.id) {
            self.leader = leader;
            self.renew_stickiness(ctx);
        }
    }

    /// It knows nothing yet of the others' logs. It sends nothing either, unless it owes its term a no-op.
    fn resume_leading(&mut self, ctx: &mut impl Effects<Self>) {
        let term = self.durable.current_term;
        ctx.note(Note::StartsAsLeader { term });
        self.take_office(ctx);
        ctx.set_timer(Timer::Heartbeat, self.config.heartbeat);
        if self.config.no_op && self.durable.log.last_term() < term {
            self.append(ctx, None);
        } else {
            self.advance_commit_index(ctx);
        }
    }
}
