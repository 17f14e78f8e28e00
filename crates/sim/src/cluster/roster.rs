//! The members as the page shows them, and the changes that it offers.

use super::AnyMembers;
use super::world::World;
use crate::action::{Action, Who};
use crate::engine::Step;
use crate::limits;
use crate::view::{MemberGroup, Roster};
use hustings_protocol::{Configuration, NodeId, NodeSet, Operation, Quorum, Role};
use hustings_text::{Narrator, Phrase, phrase};

impl World {
    fn takes(&self, operation: &str) -> bool {
        self.setup.scenario.algorithm.operations.contains(&operation)
    }

    /// Whether a node is a member for no leader.
    fn is_outsider(&self, id: NodeId) -> bool {
        let (membership, leaders) = (&self.leadership.membership, self.leadership.leaders);
        self.takes("reconfigure")
            && !membership.latest.members().contains(id)
            && leaders.iter().all(|leader| !membership.of(leader).members().contains(id))
    }

    /// A node that has lost its place in the cluster, but waits for its leader as if it had not.
    pub fn is_unaware_of_removal(&self, id: NodeId) -> bool {
        matches!(self.role(id), Role::Follower | Role::Learner) && self.is_outsider(id)
    }

    /// Whether there is one depends on the whole scenario, so that playback never moves the picture.
    pub fn roster(&self, members: &dyn AnyMembers, narrator: Narrator) -> Option<Roster> {
        let membership = &self.leadership.membership;
        let changes =
            |step: &Step| matches!(*step.action, Action::Operate(_, Operation::Reconfigure { .. }));
        if !self.takes("reconfigure")
            || membership.first.voters == self.setup.nodes
                && !self.run.schedule.steps.iter().any(changes)
        {
            return None;
        }
        let count = self.count_under_way(members);
        let shown = count.as_ref().map_or(&membership.latest, |(node, ..)| membership.of(*node));
        let agreeing = count.as_ref().map_or(NodeSet::EMPTY, |&(_, agreeing, _)| agreeing);
        let group = |key, nodes: NodeSet, needed: usize| MemberGroup {
            label: narrator.text(key),
            nodes: nodes.iter().map(|node| (node, agreeing.contains(node))).collect(),
            needed: needed as u32,
            tally: match needed {
                0 => String::new(),
                _ if count.is_none() => narrator.say(&phrase!("roster.needs", needed)),
                _ => narrator.say(&phrase!("roster.has", held = (agreeing & nodes).len(), needed)),
            },
        };
        let majority = |key, quorum: Quorum| group(key, quorum.voters(), quorum.size());
        let quorum = self.quorum(shown);
        let mut groups = match quorum.halves() {
            Some([old, new]) => vec![majority("roster.old", old), majority("roster.new", new)],
            None => vec![majority("roster.voters", quorum)],
        };
        groups.push(group("roster.learners", shown.learners - shown.outgoing, 0));
        groups.push(group("roster.outside", self.setup.nodes - shown.members(), 0));
        groups.retain(|group| !group.nodes.is_empty());
        let tallies = |id| {
            let (quorum, votes) = (self.quorum_of(id), members.votes(id));
            let tally = |it: Quorum| ((votes & it.voters()).len() as u32, it.size() as u32);
            quorum.halves().map_or_else(|| vec![tally(quorum)], |halves| halves.map(tally).into())
        };
        Some(Roster {
            subject: count.map(|(.., subject)| narrator.say(&subject)),
            groups,
            tallies: self.setup.nodes.iter().map(tallies).collect(),
        })
    }

    /// Who is counting what, and who agrees: the member of the highest term that leads or stands.
    fn count_under_way(&self, members: &dyn AnyMembers) -> Option<(NodeId, NodeSet, Phrase)> {
        let stands = |id| !members.votes(id).is_empty() && !self.is_outsider(id);
        let counting =
            self.up.iter().filter(|&id| self.leadership.leaders.contains(id) || stands(id));
        let rank = |&id: &NodeId| {
            (
                self.leadership.status(id).term,
                self.leadership.leaders.contains(id),
                members.votes(id).len(),
            )
        };
        let node = counting.max_by_key(rank)?;
        if stands(node) {
            return Some((node, members.votes(node), phrase!("roster.votes", candidate = node)));
        }
        members
            .copies(node)
            .map(|(index, holders)| (node, holders, phrase!("roster.copies", index)))
    }

    /// What can be asked of the leader about a node, and of the node itself.
    pub fn operations_on(&self, id: NodeId) -> Vec<(Phrase, Action)> {
        let Configuration { voters, learners, .. } = self.leadership.membership.latest;
        let (mut offers, leader) = (Vec::new(), self.leadership.foremost());
        let mut offer = |label, who, operation: Operation| {
            if self.takes(operation.name()) && (who != Who::Leader || leader.is_some()) {
                offers.push((Phrase::new(label), Action::Operate(who, operation)));
            }
        };
        if voters.contains(id) && leader != Some(id) {
            offer("offer.transfer", Who::Leader, Operation::Transfer(id));
        }
        let mut change = |label, voters, learners| {
            offer(label, Who::Leader, Operation::Reconfigure { voters, learners })
        };
        if learners.contains(id) {
            change("offer.promote", voters.with(id), learners.without(id));
        } else if !voters.contains(id) {
            change("offer.add_learner", voters, learners.with(id));
            change("offer.add_voter", voters.with(id), learners);
        }
        if (voters | learners).contains(id) && voters != NodeSet::only(id) {
            change("offer.remove", voters.without(id), learners.without(id));
        }
        if self.up.contains(id) {
            offer("offer.snapshot", id.into(), Operation::Snapshot);
        }
        offers.extend(self.new_node_offer().filter(|_| leader == Some(id)));
        offers
    }

    /// With no spare left, a node can be added that the scenario does not have yet.
    pub fn new_node_offer(&self) -> Option<(Phrase, Action)> {
        let (latest, size) = (self.leadership.membership.latest, self.setup.scenario.size);
        let has_room = size < limits::NODES as usize && (self.up - latest.members()).is_empty();
        (has_room && self.takes("reconfigure") && self.leadership.foremost().is_some()).then(|| {
            let (voters, learners) = (latest.voters, latest.learners.with(NodeId::at(size)));
            (
                phrase!("offer.new_node"),
                Action::Operate(Who::Leader, Operation::Reconfigure { voters, learners }),
            )
        })
    }
}
