//! What holds of Raft's and ZAB's logs in every state that they can reach.
//!
//! Each test is a consequence of the rules, so a state that fails one cannot be reached. One that passes
//! them all may still be out of reach.

use super::{LEADER, Verdict, log_of, require_majority};
use hustings_protocol::{InitialSpec, NodeId, NodeSet, Phrase, Quorum, Setup, phrase};
use std::collections::BTreeMap;

#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub id: NodeId,
    pub term: u32,
    pub log: &'a [u32],
    pub leads: bool,
    pub commit: u32,
}

/// A term that somebody has won, as a log or its leader shows it.
#[derive(Clone, Copy)]
pub struct Reign<'a> {
    pub term: u32,
    /// Its leader if it still leads, or else the node that holds most of its entries.
    pub witness: Node<'a>,
    /// The log with which its leader won.
    pub history: &'a [u32],
    /// Its leader's log, as far as any node still holds it.
    pub log: &'a [u32],
}

pub struct Cluster<'a> {
    pub nodes: Vec<Node<'a>>,
    pub quorum: Quorum,
    /// The catalogue key of the algorithm's word for a term.
    word: &'static str,
}

/// The entries of a log that are older than a term.
pub fn history_before(log: &[u32], term: u32) -> &[u32] {
    &log[..log.partition_point(|&it| it < term)]
}

/// How up to date a log is.
pub fn freshness(log: &[u32]) -> (u32, usize) {
    (log.last().copied().unwrap_or(0), log.len())
}

impl Node<'_> {
    /// Whether it holds these entries. Once logs are known to match, the last one tells.
    fn holds(&self, entries: &[u32]) -> bool {
        entries.last().is_none_or(|last| self.log.get(entries.len() - 1) == Some(last))
    }
}

impl<'a> Cluster<'a> {
    pub fn new(
        setup: &Setup<'a>,
        voters: NodeSet,
        [term, commit]: [&InitialSpec; 2],
        word: &'static str,
    ) -> Cluster<'a> {
        let node = |id| Node {
            id,
            term: setup.initial(id, term).count(),
            log: log_of(setup, id),
            leads: setup.initial(id, &LEADER).flag(),
            commit: setup.initial(id, commit).count(),
        };
        let nodes = setup.nodes().iter().map(node).collect();
        Cluster { nodes, quorum: Quorum::majority(voters), word }
    }

    pub fn term(&self, term: u32) -> Phrase {
        phrase!(self.word, term)
    }

    pub fn voters_where(&self, test: impl Fn(&Node) -> bool) -> NodeSet {
        self.quorum.voters_where(|voter| test(&self.nodes[voter.index()]))
    }

    /// [`require_majority`], of its voters.
    pub fn require_majority(&self, nodes: NodeSet, why: impl FnOnce(Phrase) -> Phrase) -> Verdict {
        require_majority(self.quorum, nodes, why)
    }

    /// Checks each log alone and against the others, and gives every term that has been won.
    pub fn reigns(&self) -> Result<Vec<Reign<'a>>, Phrase> {
        self.nodes.iter().try_for_each(|node| self.check_alone(node))?;
        let mut reigns = BTreeMap::<u32, Reign>::new();
        for &witness in &self.nodes {
            let mut end = 0;
            for entries in witness.log.chunk_by(|a, b| a == b) {
                let history = &witness.log[..end];
                end += entries.len();
                let reign = Reign { term: entries[0], witness, history, log: &witness.log[..end] };
                let known = reigns.entry(reign.term).or_insert(reign);
                self.check_same_history(known, &reign)?;
                if end > known.log.len() {
                    *known = reign;
                }
            }
        }
        for &leader in self.nodes.iter().filter(|node| node.leads) {
            if let Some(known) = reigns.get(&leader.term) {
                let (other, term) = (known.witness, self.term(leader.term));
                if other.leads && other.term == leader.term && other.id != leader.id {
                    let leaders = NodeSet::only(other.id).with(leader.id);
                    return Err(phrase!("start.two_leaders", leaders, term));
                }
                if !leader.holds(known.log) {
                    let (leader, holder, index) = (leader.id, other.id, known.log.len());
                    return Err(phrase!("start.leader_lacks_own", leader, holder, index, term));
                }
            }
            let history = history_before(leader.log, leader.term);
            let reign = Reign { term: leader.term, witness: leader, history, log: leader.log };
            reigns.insert(leader.term, reign);
        }
        Ok(reigns.into_values().collect())
    }

    fn check_alone(&self, &Node { id: node, term, log, commit, leads }: &Node) -> Verdict {
        if let Some(place) = log.windows(2).position(|pair| pair[0] > pair[1]) {
            let (earlier, later) = (self.term(log[place]), self.term(log[place + 1]));
            return Err(phrase!("start.falls", node, index = place + 2, earlier, later));
        }
        match freshness(log) {
            (last, _) if last > term => {
                let (term, last) = (self.term(term), self.term(last));
                Err(phrase!("start.entry_beyond_term", node, term, last))
            }
            (_, length) if commit as usize > length => {
                Err(phrase!("start.commit_beyond_log", node, index = commit))
            }
            _ if leads && term == 0 => {
                Err(phrase!("start.leads_unelected", node, term = self.term(0)))
            }
            _ => Ok(()),
        }
    }

    /// All of a term's entries are copies from one log. Earlier terms have passed this test, so the
    /// last entry before the term stands for all of them.
    fn check_same_history(&self, a: &Reign, b: &Reign) -> Verdict {
        if freshness(a.history) == freshness(b.history) {
            return Ok(());
        }
        let (nodes, term) = (NodeSet::only(a.witness.id).with(b.witness.id), self.term(a.term));
        let index = a.history.len().max(b.history.len()) + 1;
        Err(match index <= a.log.len().min(b.log.len()) {
            true => phrase!("start.prefixes_differ", nodes, index, term),
            false => phrase!("start.term_begins_twice", nodes, term),
        })
    }

    /// A committed entry is on a majority, and with every node that has won since or could win now.
    /// `rank` is what an election compares.
    pub fn check_commits<Rank: Ord>(
        &self,
        reigns: &[Reign],
        rank: impl Fn(&Node) -> Rank,
    ) -> Verdict {
        for knower in self.nodes.iter().filter(|node| node.commit > 0) {
            let (node, index) = (knower.id, knower.commit);
            let committed = &knower.log[..index as usize];
            let holders = self.voters_where(|it| it.holds(committed));
            self.require_majority(holders, |few| {
                phrase!("start.commit_on_minority", node, index, few)
            })?;
            let has_lost_it = |it: &&Reign| it.term >= knower.term && !it.witness.holds(committed);
            // A follower's copy of the term in which the entry was committed may simply end before it.
            let is_known = |it: &&Reign| it.term > knower.term || it.leader().is_some();
            if let Some(Reign { term, witness, .. }) =
                reigns.iter().filter(is_known).find(has_lost_it)
            {
                let (other, term) = (witness.id, self.term(*term));
                return Err(phrase!("start.later_leader_lacks", node, index, other, term));
            }
            for rival in self.quorum.voters() - holders {
                let voters = self.voters_where(|it| rank(it) <= rank(&self.nodes[rival.index()]));
                if self.quorum.is_met_by(voters) {
                    return Err(phrase!("start.commit_overwritable", node, index, rival, voters));
                }
            }
        }
        Ok(())
    }
}

impl Reign<'_> {
    /// Its leader, if it still leads.
    pub fn leader(&self) -> Option<NodeId> {
        (self.witness.leads && self.witness.term == self.term).then_some(self.witness.id)
    }

    /// What shows that the term was won.
    pub fn evidence(&self, cluster: &Cluster) -> Phrase {
        let (node, term) = (self.witness.id, cluster.term(self.term));
        match self.leader() {
            Some(_) => phrase!("start.evidence.leads", node, term),
            None => phrase!("start.evidence.entry", node, term),
        }
    }
}
