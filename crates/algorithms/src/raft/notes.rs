//! What Raft's nodes say, and which sentence fits a decision. Nothing here decides anything.

use super::Raft;
use super::rpc::{AppendEntries, Entry, RequestVote};
use crate::minority::{is_minority, note_minority};
use hustings_protocol::{
    Arg, Configuration, Effects, NodeId, NodeSet, Quorum, RequestId, Role, notes, phrase,
};

notes! { "raft":
    Milestone StartsAsLeader { term: u32 },
    Plain TimesOut,
    Decision StartsElection { term: u32 },
    Decision StartsPreVote { term: u32 },
    Plain AdoptsTerm { from: NodeId, term: u32 },
    Milestone StepsDown { from: NodeId, term: u32, old: u32 },
    Decision Grants { candidate: NodeId, term: u32 },
    Decision GrantsAgain { candidate: NodeId, term: u32 },
    Decision RefusesOldTerm { candidate: NodeId, theirs: u32, ours: u32 },
    Decision RefusesVoted { candidate: NodeId, term: u32, voted_for: NodeId },
    Decision RefusesOlderLog { candidate: NodeId, theirs: u32, ours: u32 },
    Decision RefusesShorterLog { candidate: NodeId, theirs: u32, ours: u32 },
    Decision WouldGrant { candidate: NodeId, term: u32 },
    Decision WouldRefuseTerm { candidate: NodeId, theirs: u32, ours: u32 },
    Decision IgnoresCandidate { candidate: NodeId, leader: NodeId },
    Decision IgnoresCandidateAsLeader { candidate: NodeId },
    Decision CountsVote { voter: NodeId, votes: usize, needed: usize },
    Plain CountsRefusal { voter: NodeId, votes: usize, needed: usize },
    Plain HasCounted { voter: NodeId },
    Plain WroteOwnVote { term: u32 },
    Decision AwaitsOwnVote { voters: NodeSet },
    Decision GivesUp { refusers: NodeSet, needed: usize },
    Decision PassesPreVote { voters: NodeSet },
    Milestone Wins { term: u32, voters: NodeSet, size: usize },
    Plain IgnoresOldReply { from: NodeId, theirs: u32, ours: u32 },
    Plain IgnoresLateVote { voter: NodeId },
    Plain IgnoresOldPreVote { voter: NodeId, theirs: u32, ours: u32 },
    Plain Follows { leader: NodeId, term: u32 },
    Decision Concedes { leader: NodeId, term: u32 },
    Decision RejectsOldLeader { leader: NodeId, theirs: u32, ours: u32 },
    Plain IgnoresRival { rival: NodeId, term: u32 },
    Milestone LosesQuorum { heard: usize, needed: usize },

    Decision Proposes { value: RequestId, index: u32 },
    Plain AppendsNoOp { index: u32 },
    Decision Redirects { leader: NodeId },
    Decision KnowsNoLeader,
    Decision LacksEntry { leader: NodeId, index: u32 },
    Decision HoldsOtherEntry { leader: NodeId, index: u32, theirs: u32, ours: u32 },
    Decision Truncates { index: u32, theirs: u32, ours: u32 },
    Decision Stores { leader: NodeId, count: usize, last: u32 },
    Plain StoresNoOp { leader: NodeId, last: u32 },
    Plain HasEntries { leader: NodeId, last: u32 },
    Plain LearnsCommit { leader: NodeId, index: u32 },
    Plain KnowsCopy { follower: NodeId, index: u32 },
    Plain CountsLateCopy { follower: NodeId, index: u32 },
    Plain CountsCopy { follower: NodeId, index: u32, copies: usize, needed: usize },
    Plain WroteOwnCopy { index: u32 },
    Decision BacksUp { follower: NodeId, index: u32 },
    Plain IgnoresOldRefusal { follower: NodeId },
    Milestone Commits { index: u32, copies: usize, size: usize },
    Decision WithholdsCommit { index: u32, copies: usize, entry_term: u32, term: u32 },
    Milestone Acknowledges { value: RequestId },
    Decision ConfirmsRead,
    Decision DefersRead { term: u32 },
    Milestone AnswersRead { value: Option<RequestId> },

    Milestone ProposesMembers { index: u32 },
    Milestone EntersJoint { index: u32, old: NodeSet, new: NodeSet },
    Milestone LeavesJoint { index: u32, members: Configuration },
    Decision AdoptsMembers { index: u32 },
    Decision RevertsMembers { members: Configuration },
    Milestone RefusesSecondChange { index: u32 },
    Milestone RefusesEarlyChange { term: u32 },
    Decision RefusesSameMembers,
    Milestone StepsDownRemoved { index: u32 },
    Decision StandsWhileRemoved { index: u32 },
    Decision CannotStand,
    Decision HearsOutsider { candidate: NodeId },
    Decision CountsJointVote { voter: NodeId, tally: JointTally },
    Plain CountsJointRefusal { voter: NodeId, tally: JointTally },
    Milestone WinsJoint { term: u32, old: NodeSet, new: NodeSet },
    Decision CountsJointCopy { follower: NodeId, index: u32, tally: JointTally },
    Plain IgnoresLearnersCopy { follower: NodeId, index: u32 },
    Milestone CommitsJoint { index: u32, old: NodeSet, new: NodeSet },

    Milestone StartsTransfer { to: NodeId },
    Decision ContinuesTransfer { to: NodeId },
    Decision AlreadyLeads,
    Decision RefusesTransfer { to: NodeId },
    Decision RefusesDuringTransfer { to: NodeId },
    Milestone HandsOver { to: NodeId },
    Milestone TransferTimesOut { to: NodeId },
    Milestone CallsOffTransfer { to: NodeId },
    Decision TakesOver { leader: NodeId },
    Decision IgnoresTimeoutNow { leader: NodeId },

    Decision Compacts { index: u32 },
    Decision HasNothingToCompact,
    Milestone SendsSnapshot { follower: NodeId, needed: u32, index: u32 },
    Milestone InstallsSnapshot { leader: NodeId, index: u32 },
    Decision KeepsLogAfterSnapshot { leader: NodeId, index: u32 },
    Decision IgnoresStaleSnapshot { leader: NodeId, index: u32, commit: u32 },
    Plain HasCompactedEntries { leader: NodeId, index: u32 },

    Breaks("vote-log-check") GrantsToStaleLog { candidate: NodeId, term: u32 },
    Breaks("vote-log-check") WouldGrantToStaleLog { candidate: NodeId, term: u32 },
    Milestone KeepsVoteInMemory,
    Breaks("persist-vote") HasLostVote { candidate: NodeId, term: u32 },
    Breaks("persist-vote") GrantsSecondVote { candidate: NodeId, term: u32, earlier: NodeId },
    Breaks("reply-term-check") TakesOldVote { voter: NodeId, granted: bool, theirs: u32, ours: u32 },
    Breaks("reply-term-check") TakesOldReply { follower: NodeId, theirs: u32, ours: u32 },
    Breaks("commit-current-term") CommitsOldEntry { entry_term: u32, term: u32 },
    Breaks("follower-commit-cap") CommitsUnverified { leader: NodeId, index: u32, verified: u32 },
    Breaks("read-quorum") AnswersReadUnchecked { value: Option<RequestId> },
    Breaks("majority") ContinuesWithoutMajority,
    Breaks("truncate-on-conflict") TruncatesWithoutConflict { index: u32 },
    Breaks("match-what-was-sent") AssumesMatch { follower: NodeId, index: u32, sent: u32 },
    Breaks("stand-again") NeverStandsAgain { term: u32 },
    Breaks("timer-on-grant") RestartsTimerOnRefusal,
    Breaks("joint-consensus") SkipsJoint { changed: NodeSet },
    Breaks("one-change-at-a-time") OverlapsChanges { index: u32 },
    Breaks("commit-before-change") ChangesEarly { term: u32 },
    Breaks("ignore-stale-snapshot") InstallsStaleSnapshot { index: u32, last: u32 },
}

/// How many of the old voters agree and how many must, and the same of the new.
#[derive(Clone, Copy, Debug)]
pub struct JointTally([(u8, u8); 2]);

impl JointTally {
    fn of(halves: [Quorum; 2], nodes: NodeSet) -> JointTally {
        JointTally(halves.map(|it| ((nodes & it.voters()).len() as u8, it.size() as u8)))
    }
}

impl From<JointTally> for Arg {
    fn from(JointTally(halves): JointTally) -> Arg {
        let [(old_count, old_needed), (new_count, new_needed)] = halves;
        phrase!("raft.joint_tally", old_count, old_needed, new_count, new_needed).into()
    }
}

/// How many of these nodes count, and how many are needed: in a joint quorum, for a half that they miss.
pub fn shortfall(quorum: Quorum, nodes: NodeSet) -> (usize, usize) {
    let half =
        quorum.halves().map_or(quorum, |[old, new]| if old.is_met_by(nodes) { new } else { old });
    ((nodes & half.voters()).len(), half.size())
}

/// Where a log ends, as its last term and index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LogEnd(u32, u32);

impl Raft {
    pub(super) fn explain_later_term(&self, from: NodeId, term: u32) -> Note {
        match self.role {
            Role::Leader => Note::StepsDown { from, term, old: self.durable.current_term },
            _ => Note::AdoptsTerm { from, term },
        }
    }

    pub(super) fn explain_old_leader(&self, leader: NodeId, theirs: u32) -> Note {
        Note::RejectsOldLeader { leader, theirs, ours: self.durable.current_term }
    }

    pub(super) fn explain_new_leader(&self, leader: NodeId) -> Note {
        match self.role {
            Role::Candidate | Role::PreCandidate => {
                Note::Concedes { leader, term: self.durable.current_term }
            }
            _ => Note::Follows { leader, term: self.durable.current_term },
        }
    }

    pub(super) fn explain_redirect(&self) -> Note {
        self.leader.map_or(Note::KnowsNoLeader, |leader| Note::Redirects { leader })
    }

    pub(super) fn explain_truncation(&self, index: u32, theirs: Option<&Entry>) -> Note {
        match theirs.zip(self.durable.log.term_at(index)) {
            Some((theirs, ours)) => Note::Truncates { index, theirs: theirs.term, ours },
            None => Note::TruncatesWithoutConflict { index },
        }
    }

    pub(super) fn explain_mismatch(&self, args: &AppendEntries) -> Note {
        let (leader, index) = (args.leader_id, args.prev_log_index);
        match self.durable.log.term_at(index) {
            Some(ours) => Note::HoldsOtherEntry { leader, index, theirs: args.prev_log_term, ours },
            None => Note::LacksEntry { leader, index },
        }
    }

    pub(super) fn explain_append(&self, leader: NodeId, appended: &[Entry], last: u32) -> Note {
        match appended {
            [] => Note::HasEntries { leader, last },
            [Entry { term, value: None, configuration: None }]
                if *term == self.durable.current_term =>
            {
                Note::StoresNoOp { leader, last }
            }
            _ => Note::Stores { leader, count: appended.len(), last },
        }
    }

    pub(super) fn explain_learned_commit(&self, leader: NodeId, verified: u32) -> Note {
        match self.commit_index {
            index if index > verified => Note::CommitsUnverified { leader, index, verified },
            index => Note::LearnsCommit { leader, index },
        }
    }

    pub(super) fn explain_vote(&self, args: RequestVote, granted: bool) -> Note {
        let (candidate, term) = (args.candidate_id, self.durable.current_term);
        let (theirs, ours) = self.log_ends(args);
        match (self.durable.voted_for, self.durable.lost_vote.0) {
            _ if args.term < term => {
                Note::RefusesOldTerm { candidate, theirs: args.term, ours: term }
            }
            (Some(voted_for), _) if voted_for != candidate => {
                Note::RefusesVoted { candidate, term, voted_for }
            }
            _ if !granted => self.explain_stale_log(args),
            (None, Some(earlier)) if earlier != candidate => {
                Note::GrantsSecondVote { candidate, term, earlier }
            }
            _ if theirs < ours => Note::GrantsToStaleLog { candidate, term },
            (Some(_), _) => Note::GrantsAgain { candidate, term },
            (None, _) => Note::Grants { candidate, term },
        }
    }

    pub(super) fn explain_pre_vote(&self, args: RequestVote, granted: bool) -> Note {
        let (candidate, term, (theirs, ours)) = (args.candidate_id, args.term, self.log_ends(args));
        match granted {
            true if theirs < ours => Note::WouldGrantToStaleLog { candidate, term },
            true => Note::WouldGrant { candidate, term },
            false if term > self.durable.current_term => self.explain_stale_log(args),
            false => {
                Note::WouldRefuseTerm { candidate, theirs: term, ours: self.durable.current_term }
            }
        }
    }

    fn explain_stale_log(&self, args: RequestVote) -> Note {
        let (LogEnd(their_term, theirs), LogEnd(term, ours)) = self.log_ends(args);
        match their_term < term {
            true => Note::RefusesOlderLog {
                candidate: args.candidate_id,
                theirs: their_term,
                ours: term,
            },
            false => Note::RefusesShorterLog { candidate: args.candidate_id, theirs, ours },
        }
    }

    /// The candidate's, and the node's own.
    fn log_ends(&self, args: RequestVote) -> (LogEnd, LogEnd) {
        let ours = LogEnd(self.durable.log.last_term(), self.durable.log.last_index());
        (LogEnd(args.last_log_term, args.last_log_index), ours)
    }

    pub(super) fn explain_stickiness(&self, candidate: NodeId) -> Note {
        match self.leader.filter(|&leader| leader != self.id) {
            Some(leader) => Note::IgnoresCandidate { candidate, leader },
            None => Note::IgnoresCandidateAsLeader { candidate },
        }
    }

    /// An answer that leaves the election open.
    pub(super) fn note_tally(&self, ctx: &mut impl Effects<Self>, voter: NodeId, granted: bool) {
        let quorum = self.members.quorum;
        let (votes, needed) = ((self.grants & quorum.voters()).len(), quorum.size());
        ctx.note(match (quorum.halves().map(|it| JointTally::of(it, self.grants)), granted) {
            (None, true) => Note::CountsVote { voter, votes, needed },
            (None, false) => Note::CountsRefusal { voter, votes, needed },
            (Some(tally), true) => Note::CountsJointVote { voter, tally },
            (Some(tally), false) => Note::CountsJointRefusal { voter, tally },
        });
        if !granted && is_minority(quorum, quorum.voters() - (self.refusals - self.grants)) {
            ctx.note(Note::ContinuesWithoutMajority);
        }
    }

    pub(super) fn explain_defeat(&self, refusers: NodeSet) -> Note {
        let quorum = self.members.quorum;
        Note::GivesUp { refusers, needed: shortfall(quorum, quorum.voters() - refusers).1 }
    }

    pub(super) fn explain_win(&self) -> Note {
        let (term, Configuration { voters, outgoing, .. }) =
            (self.durable.current_term, self.members.configuration);
        match outgoing.is_empty() {
            true => Note::Wins { term, voters: self.grants & voters, size: voters.len() },
            false => {
                Note::WinsJoint { term, old: self.grants & outgoing, new: self.grants & voters }
            }
        }
    }

    /// A candidate that is no voter, as far as the node knows, is about to cost it a leader (§4.2.3).
    pub(super) fn note_outsider(&self, ctx: &mut impl Effects<Self>, args: RequestVote) {
        let disrupts = self.leader.is_some() && args.term > self.durable.current_term;
        if disrupts && !args.is_transfer && !self.members.configuration.has_voter(args.candidate_id)
        {
            ctx.note(Note::HearsOutsider { candidate: args.candidate_id });
        }
    }

    /// The node has left the configuration at an index. A leader that has just appended one has said enough.
    pub(super) fn note_members(&self, ctx: &mut impl Effects<Self>, left: u32) {
        let (index, members) = (self.members.index, self.members.configuration);
        if index < left {
            ctx.note(Note::RevertsMembers { members });
        } else if self.role != Role::Leader || self.config.applies_on_commit {
            ctx.note(Note::AdoptsMembers { index });
        }
    }

    /// A copy that leaves an entry short of a quorum.
    pub(super) fn note_copy(&self, ctx: &mut impl Effects<Self>, follower: NodeId, index: u32) {
        let (quorum, holders) = (self.members.quorum, self.holders_of(index));
        ctx.note(match quorum.halves() {
            _ if !self.leads(follower) => return,
            _ if !holders.contains(follower) => Note::IgnoresLearnersCopy { follower, index },
            Some(halves) => {
                Note::CountsJointCopy { follower, index, tally: JointTally::of(halves, holders) }
            }
            None => {
                Note::CountsCopy { follower, index, copies: holders.len(), needed: quorum.size() }
            }
        });
    }

    /// A quorum holds an entry, which the leader commits or not.
    pub(super) fn note_commit(&self, ctx: &mut impl Effects<Self>, index: u32, commits: bool) {
        let (holders, term) = (self.holders_of(index), self.durable.current_term);
        let (copies, entry_term) = (holders.len(), self.durable.log.term_at(index).unwrap_or(0));
        if !commits {
            return ctx.note(Note::WithholdsCommit { index, copies, entry_term, term });
        }
        let Configuration { voters, outgoing, .. } = self.members.configuration;
        ctx.note(match outgoing.is_empty() {
            true => Note::Commits { index, copies, size: voters.len() },
            false => Note::CommitsJoint { index, old: holders & outgoing, new: holders & voters },
        });
        note_minority(ctx, self.members.quorum, holders);
        if entry_term != term {
            ctx.note(Note::CommitsOldEntry { entry_term, term });
        }
    }
}
