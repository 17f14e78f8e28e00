//! What can no longer happen in a run, so that trials need not wait for it.

use super::network::Phase;
use super::world::World;
use crate::engine::Writes;
use crate::random::Probability;
use crate::time::Micros;
use hustings_protocol::{NodeId, NodeSet, RequestId};

/// What was under way at the last fault has had its effect after this many messages in a row.
const LONGEST_EXCHANGE: u64 = 8;

impl World {
    /// See [`crate::engine::Probe::may_be_led`].
    pub fn may_be_led(&self) -> bool {
        let membership = &self.leadership.membership;
        let has_majority = |&group: &NodeSet| {
            let leader = |voter: NodeId| self.leadership.status(voter).leader;
            let may_follow = |&voter: &NodeId| {
                group.contains(voter) || leader(voter).is_some_and(|it| group.contains(it))
            };
            let followers = self.setup.nodes.iter().filter(may_follow).collect();
            group.iter().any(|node| membership.is_majority(followers, node))
        };
        self.lasting_groups().is_none_or(|groups| groups.iter().any(has_majority))
    }

    /// See [`crate::engine::Probe::writes`]. `holds` asks a node whether it may yet answer one.
    pub fn writes(&self, asked_by: Micros, holds: &dyn Fn(NodeId, RequestId) -> bool) -> Writes {
        let (mut writes, pending) = self.clients.writes(asked_by);
        if !pending.is_empty()
            && let Some(groups) = self.lasting_groups()
        {
            let able = groups
                .into_iter()
                .filter(|&group| group.iter().any(|node| self.quorum_of(node).is_met_by(group)));
            let able = able.fold(NodeSet::EMPTY, |all, group| all | group);
            let is_lost = |&&(node, write): &&_| !able.contains(node) || !holds(node, write);
            writes.lost = pending.iter().filter(is_lost).count() as u32;
        }
        writes
    }

    /// The groups of running nodes that can hear from each other, once nothing can change them.
    fn lasting_groups(&self) -> Option<Vec<NodeSet>> {
        let conditions = self.network.conditions;
        if let Some(last) = self.run.schedule.steps.last() {
            let flight = self.network.latencies.span.hi + self.disks.slowest;
            let mut flying = self.network.in_flight().filter(|(_, it)| it.phase == Phase::Flying);
            if self.run.now <= last.at + LONGEST_EXCHANGE * flight
                || flying.any(|(_, it)| it.times.departure() <= last.at)
            {
                return None;
            }
        }
        let running = self.up - self.paused;
        Some(if conditions.loss == Probability::of(1.0) && self.network.links.is_empty() {
            running.iter().map(NodeSet::only).collect()
        } else {
            self.cuts.groups().into_iter().map(|group| group & running).collect()
        })
    }
}
