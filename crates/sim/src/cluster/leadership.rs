//! Watches who leads and who follows: for `"leader"` in actions, the figures, and the split-brain check.

use super::cuts::Cuts;
use super::membership::Membership;
use super::world::{Due, Input, RunSetup, World};
use crate::action::Rate;
use crate::engine::{Fact, Key, Measures, RoleChange};
use crate::time::Micros;
use hustings_protocol::{NodeId, NodeSet, Observation, Property, Role, Status};
use hustings_text::{Duration, phrase};
use std::mem::take;

const DOWN: Status = Status { role: Role::Down, leader: None, term: 0 };

/// A role's name in the digest.
fn fact(role: Role) -> Fact {
    macro_rules! by_name {
        ($($role:ident),*) => {
            match role { $(Role::$role => const { Fact::named(Role::$role.name()) }),* }
        };
    }
    by_name!(
        Leader,
        Follower,
        Candidate,
        PreCandidate,
        Looking,
        Observer,
        Store,
        Resource,
        Learner,
        Spare,
        Down
    )
}

/// The latest term in which anyone stood.
#[derive(Clone, Copy, Default)]
struct Contest {
    term: u32,
    candidates: u32,
    won: bool,
}

/// Two or more live, unpaused nodes lead at once.
#[derive(Clone, Copy)]
struct Overlap {
    since: Micros,
    cause: u32,
    audit: Key,
}

#[derive(Clone)]
pub struct Leadership {
    pub membership: Membership,
    /// Each node's status, and whether it has won its term.
    beliefs: Vec<(Status, bool)>,
    /// The live nodes that believe that they lead.
    pub leaders: NodeSet,
    /// For each node, the nodes that take it for the leader.
    supporters: Vec<NodeSet>,
    /// The unpaused leader whom a majority follows and can hear, and since when.
    reign: Option<(NodeId, Micros)>,
    last_ruler: Option<NodeId>,
    /// The leader that was lost to a pause or a cut, for as long as it believes that it leads.
    absentee: Option<NodeId>,
    /// Since when the ruler cannot hear a majority, though they hear it.
    deaf_since: Option<Micros>,
    contest: Contest,
    overlap: Option<Overlap>,
    measures: Measures,
}

impl Leadership {
    pub fn new(membership: Membership) -> Leadership {
        let (beliefs, leaders, supporters, contest, measures) = Default::default();
        let (reign, last_ruler, absentee, deaf_since, overlap) = Default::default();
        Leadership {
            membership,
            beliefs,
            leaders,
            supporters,
            reign,
            last_ruler,
            absentee,
            deaf_since,
            contest,
            overlap,
            measures,
        }
    }

    pub fn restart(&mut self, setup: &RunSetup) {
        self.membership.clear();
        let (mut beliefs, mut supporters) = (take(&mut self.beliefs), take(&mut self.supporters));
        beliefs.clear();
        beliefs.resize(setup.scenario.size, (DOWN, false));
        supporters.clear();
        supporters.resize(setup.scenario.size, NodeSet::EMPTY);
        *self = Leadership { beliefs, supporters, ..Leadership::new(self.membership.clone()) };
    }

    pub fn status(&self, id: NodeId) -> Status {
        self.beliefs[id.index()].0
    }

    /// The live leader of the highest term.
    pub fn foremost(&self) -> Option<NodeId> {
        self.foremost_of(self.leaders)
    }

    /// The same, among some nodes.
    pub fn foremost_of(&self, nodes: NodeSet) -> Option<NodeId> {
        (self.leaders & nodes).iter().max_by_key(|&node| self.status(node).term)
    }

    /// Starts the clock on a failover, for a leader that goes of its own accord.
    pub fn note_loss(&mut self, now: Micros) {
        self.measures.leader_lost.get_or_insert(now);
    }

    /// Records that a fault was aimed at the leader when there was none.
    pub fn note_miss(&mut self) {
        self.measures.missed_leader = true;
    }

    pub fn measures(&self, now: Micros) -> Measures {
        Measures {
            led: self.measures.led + self.reign.map_or(0, |(_, since)| now - since),
            ..self.measures
        }
    }

    fn change(&mut self, id: NodeId, new: Status) {
        let old = std::mem::replace(&mut self.beliefs[id.index()].0, new);
        self.leaders =
            if new.role == Role::Leader { self.leaders.with(id) } else { self.leaders.without(id) };
        self.absentee = self.absentee.filter(|&absentee| self.leaders.contains(absentee));
        old.leader.inspect(|leader| self.supporters[leader.index()].remove(id));
        new.leader.inspect(|leader| self.supporters[leader.index()].insert(id));
        self.count_contests(old, new);
    }

    /// Ends the reign of a ruler that no longer rules, and begins that of an `heir` that does.
    pub fn update_reign(
        &mut self,
        now: Micros,
        heir: Option<NodeId>,
        paused: NodeSet,
        cuts: &Cuts,
    ) {
        let rules = |it: &Leadership, node: NodeId| {
            (it.leaders - paused).contains(node)
                && it
                    .membership
                    .is_majority(it.supporters[node.index()] - cuts.blocked_from(node), node)
        };
        if let Some((_, since)) = self.reign.filter(|&(ruler, _)| !rules(self, ruler)) {
            self.measures.led += now - since;
            self.measures.unseatings += 1;
            self.measures.leader_lost = self.measures.leader_lost.or(self.deaf_since.take());
            self.reign = None;
        }
        if let Some(ruler) = heir.filter(|&heir| self.reign.is_none() && rules(self, heir)) {
            self.begin_reign(now, ruler);
        }
    }

    fn begin_reign(&mut self, now: Micros, ruler: NodeId) {
        self.reign = Some((ruler, now));
        let measures = &mut self.measures;
        measures.leader_changes +=
            u32::from(self.last_ruler.replace(ruler).is_some_and(|last| last != ruler));
        measures.election.get_or_insert(now);
        if self.absentee.take() == Some(ruler) {
            measures.leader_lost = None;
        }
        measures.failover = measures.failover.or(measures.leader_lost.map(|lost| now - lost));
    }

    /// A term counts as split once a later one begins, if several stood in it and nobody won.
    fn count_contests(&mut self, old: Status, new: Status) {
        let contest = &mut self.contest;
        let stands =
            new.role == Role::Candidate && (old.role != Role::Candidate || old.term != new.term);
        if stands && new.term > contest.term {
            self.measures.split_votes += u32::from(contest.candidates > 1 && !contest.won);
            *contest = Contest { term: new.term, ..Contest::default() };
        }
        if new.term == contest.term {
            contest.candidates += u32::from(stands);
            contest.won |= new.role == Role::Leader;
        }
    }
}

impl World {
    /// Takes in what a node believes after an event.
    #[inline(always)] // Most events change nothing, which a call would cost more than finding out.
    pub fn observe_status(&mut self, id: NodeId, status: Status, has_won: bool) {
        if self.leadership.beliefs[id.index()] != (status, has_won) {
            self.change_belief(id, status, has_won);
        }
    }

    #[inline(never)]
    fn change_belief(&mut self, id: NodeId, status: Status, has_won: bool) {
        if self.leadership.status(id) != status {
            self.change_status(id, status);
        }
        self.leadership.beliefs[id.index()].1 = has_won;
        self.observations.push(Observation::InTerm(status.term, has_won));
    }

    pub fn observe_crash(&mut self, id: NodeId) {
        self.leadership.deaf_since =
            self.leadership.deaf_since.filter(|_| self.incumbent() != Some(id));
        self.change_status(id, DOWN);
        self.change_belief(id, DOWN, false);
        self.leadership.membership.forget(id);
        self.observations.push(Observation::Committed(0));
    }

    /// Whether a leader is in a state to lead a majority, whatever they believe.
    fn can_lead(&self, node: NodeId) -> bool {
        (self.leadership.leaders - self.paused).contains(node)
            && self
                .leadership
                .membership
                .is_majority(self.setup.nodes - self.cuts.blocked_from(node), node)
    }

    /// The ruler or, between reigns, the leader that is about to rule.
    pub fn incumbent(&self) -> Option<NodeId> {
        let heir = || self.leadership.foremost().filter(|&node| self.can_lead(node));
        self.leadership.reign.map(|(ruler, _)| ruler).or_else(heir)
    }

    /// Sees whether an action has cost the cluster its `incumbent`, or given it a leader back.
    pub fn review_leadership(&mut self, incumbent: Option<NodeId>) {
        let now = self.run.now;
        let lost = incumbent.filter(|&node| !self.can_lead(node));
        let is_deaf = incumbent.filter(|_| lost.is_none()).is_some_and(|node| {
            let heard = self.setup.nodes.iter().filter(|&other| !self.cuts.blocks(other, node));
            !self.leadership.membership.is_majority(heard.collect(), node)
        });
        let leadership = &mut self.leadership;
        leadership.deaf_since = is_deaf.then(|| leadership.deaf_since.unwrap_or(now));
        if lost.is_some() && leadership.measures.leader_lost.is_none() {
            leadership.measures.leader_lost = Some(now);
            leadership.absentee = lost.filter(|&node| leadership.leaders.contains(node));
        }
        for leader in leadership.leaders {
            leadership.update_reign(now, Some(leader), self.paused, &self.cuts);
        }
    }

    fn change_status(&mut self, id: NodeId, status: Status) {
        let (role, old_role) = (status.role, self.leadership.status(id).role);
        let leader = status.leader.map_or(0, |node| node.0);
        self.run.absorb(fact(role), u64::from(status.term) << 8 | u64::from(leader));
        self.leadership.change(id, status);
        self.leadership.update_reign(self.run.now, status.leader, self.paused, &self.cuts);
        if role != old_role {
            let event = self.run.current();
            if let Some(recorder) = self.run.recorder() {
                recorder.change_role(RoleChange { event, node: id, role });
            }
            if role == Role::Leader || old_role == Role::Leader {
                self.watch_overlap();
                self.change_leader(id, status);
            }
        }
    }

    /// A node has begun to lead, or stopped.
    fn change_leader(&mut self, id: NodeId, status: Status) {
        match status.role {
            Role::Leader => return self.leadership.membership.follow_leader(id, status.term),
            // It has removed itself, which costs the cluster its leader as a fault would.
            Role::Learner | Role::Spare if self.leadership.reign.is_none() => {
                self.leadership.measures.leader_lost.get_or_insert(self.run.now);
            }
            _ => {}
        }
        self.restart_progress_clock();
    }

    /// Starts or stops the clock on two leaders, after either may have changed.
    pub fn watch_overlap(&mut self) {
        if (self.leadership.leaders - self.paused).len() < 2 {
            self.leadership.overlap = None;
        } else if self.leadership.overlap.is_none()
            && let Some(settling) = self.settling_time()
        {
            let (since, cause) = (self.run.now, self.run.current());
            let audit = self.queue.push(since + settling + 1, Due::Audit);
            self.leadership.overlap = Some(Overlap { since, cause, audit });
        }
    }

    /// How long two leaders may overlap. Nodes settle that by their timers, so the slowest clock counts.
    fn settling_time(&self) -> Option<Micros> {
        let settling_time =
            self.setup.scenario.algorithm.settling_time.filter(|_| !self.is_manual())?;
        let setup = self.setup.scenario.setup_given(self.setup.latencies);
        let slowest = self.rates.iter().copied().fold(Rate::TRUE, Rate::min);
        Some(slowest.matching(Rate::TRUE, settling_time(&setup, self.network.latencies.span.hi)))
    }

    /// Gives two leaders more time, if a clock has just slowed down.
    pub fn extend_overlap(&mut self) {
        if let Some(settling) = self.settling_time()
            && let Some(overlap) = &mut self.leadership.overlap
            && let end = overlap.since + settling + 1
            && end > overlap.audit.time().max(self.run.now)
        {
            overlap.audit = self.queue.push(end, Due::Audit);
        }
    }

    pub fn audit(&mut self, key: Key) -> Option<(NodeId, Input)> {
        let overlap = self.leadership.overlap.filter(|overlap| overlap.audit == key)?;
        if !self.run.has_violated(Property::SPLIT_BRAIN) {
            let leaders = self.leadership.leaders - self.paused;
            self.run.begin_check(key.time(), overlap.cause);
            let is_cut = leaders.iter().any(|a| leaders.iter().any(|b| self.cuts.blocks(a, b)));
            let assumption = if !self.setup.scenario.algorithm.explains_itself {
                phrase!("violation.none_yields")
            } else if is_cut {
                phrase!("violation.assumed_links")
            } else {
                phrase!("violation.assumed_delay")
            };
            let settling = Duration(key.time() - overlap.since - 1);
            self.run.violate(
                Property::SPLIT_BRAIN,
                leaders,
                phrase!("violation.split_brain", leaders, settling, assumption),
            );
        }
        None
    }
}
