//! Why Raft could not have reached a starting state.

use super::settings::first_members;
use super::start::{TERM, VOTED_FOR};
use crate::start::COMMIT;
use crate::start::Verdict;
use crate::start::logs::{Cluster, Node, Reign, freshness};
use hustings_protocol::{NodeId, NodeSet, Phrase, Setting, Setup, phrase};

/// The first reason found. It is not part of [`spec`](super::spec), so that a program which never
/// asks does not carry it.
pub fn why_unreachable(setup: &Setup) -> Option<Phrase> {
    let cluster = Cluster::new(setup, first_members(setup).voters, [&TERM, &COMMIT], "text.term");
    Votes { setup, cluster }.check().err()
}

struct Votes<'a> {
    setup: &'a Setup<'a>,
    cluster: Cluster<'a>,
}

impl Votes<'_> {
    fn check(&self) -> Verdict {
        let reigns = self.cluster.reigns()?;
        self.cluster.nodes.iter().try_for_each(|node| self.check_vote(node))?;
        reigns.iter().rev().try_for_each(|reign| self.check_election(reign))?;
        self.cluster.check_commits(&reigns, |node| freshness(node.log))?;
        reigns.last().map_or(Ok(()), |reign| self.check_votes_are_spent(reign))
    }

    /// A vote that the scenario leaves out may have gone to anyone.
    fn stated_vote(&self, node: &Node) -> Option<NodeId> {
        self.setup.stated(node.id, &VOTED_FOR).and_then(Setting::node)
    }

    fn check_vote(&self, voter: &Node) -> Verdict {
        let Some(candidate) = self.stated_vote(voter) else { return Ok(()) };
        let (node, term) = (voter.id, self.cluster.term(voter.term));
        let theirs = &self.cluster.nodes[candidate.index()];
        if voter.term == 0 {
            Err(phrase!("start.raft.vote_before_terms", node))
        } else if voter.leads && candidate != node {
            Err(phrase!("start.raft.leader_voted_for_other", node, candidate, term))
        } else if theirs.term < voter.term {
            Err(phrase!("start.raft.candidate_behind", node, candidate, term))
        } else if let Some(other) = self.stated_vote(theirs)
            && theirs.term == voter.term
            && other != candidate
        {
            Err(phrase!("start.raft.candidate_voted_for_other", node, candidate, other, term))
        } else {
            Ok(())
        }
    }

    /// Somebody had the votes of a majority.
    fn check_election(&self, reign: &Reign) -> Verdict {
        let (cluster, evidence) = (&self.cluster, || reign.evidence(&self.cluster));
        // Whoever has moved on may have held any log and cast any vote.
        let moved_on = cluster.voters_where(|it| it.term > reign.term);
        if cluster.quorum.is_met_by(moved_on) {
            return Ok(());
        }
        let reached = cluster.voters_where(|it| it.term >= reign.term);
        cluster.require_majority(reached, |few| {
            phrase!("start.raft.term_unreached", evidence = evidence(), few)
        })?;
        // Only the term's leader can have changed a voter's log since, and then with entries of its own log.
        let is_content = |it: &Node| {
            freshness(it.log).0 == reign.term || freshness(it.log) <= freshness(reign.history)
        };
        let voters_of = |winner: NodeId| {
            let has_voted = |it: &Node| self.stated_vote(it).is_none_or(|vote| vote == winner);
            moved_on | reached & cluster.voters_where(|it| has_voted(it) && is_content(it))
        };
        // A winner that is still in the term holds all of its entries.
        let may_have_won = |it: &Node| moved_on.contains(it.id) || it.log == reign.log;
        let winners =
            reign.leader().map_or(reached & cluster.voters_where(may_have_won), NodeSet::only);
        let voters = winners.iter().map(voters_of).max_by_key(NodeSet::len).unwrap_or_default();
        cluster.require_majority(voters, |few| {
            phrase!("start.raft.too_few_votes", evidence = evidence(), few)
        })
    }

    /// A term that has been won cannot be won again.
    fn check_votes_are_spent(&self, reign: &Reign) -> Verdict {
        let cluster = &self.cluster;
        let has_no_vote = |it: &Node| self.setup.initial(it.id, &VOTED_FOR).node().is_none();
        let free = cluster
            .voters_where(|it| it.term < reign.term || it.term == reign.term && has_no_vote(it));
        for rival in cluster.voters_where(|it| it.term < reign.term) {
            let theirs = freshness(cluster.nodes[rival.index()].log);
            let voters = free & cluster.voters_where(|it| freshness(it.log) <= theirs);
            if cluster.quorum.is_met_by(voters) {
                let evidence = reign.evidence(cluster);
                return Err(phrase!("start.raft.votes_unspent", evidence, voters, rival));
            }
        }
        Ok(())
    }
}
