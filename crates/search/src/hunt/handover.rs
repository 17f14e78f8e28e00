//! One short reign after another. A log's worst faults take three or four, each cut off at the wrong time.

use super::trial::Trial;
use hustings_protocol::{NodeId, NodeSet, Weight};
use hustings_sim::action::Action;
use hustings_sim::engine::Halt;
use hustings_sim::time::Micros;

/// A node that has been away needs one try to learn the term, and another to win.
const TRIES: usize = 3;

impl Trial<'_> {
    /// Lets a bare majority elect a leader, often an earlier one, which may take a write or be cut off.
    pub fn hand_over(&mut self) -> Option<()> {
        let status = self.cluster_status();
        let latest = self.reigns.last().map_or(status.leaders, |&it| NodeSet::only(it));
        let earlier = self.reigns.iter().copied().collect::<NodeSet>() - latest;
        let favourite = self.rng.member(earlier).filter(|_| self.rng.percent(70));
        let Some(favourite) = favourite.or_else(|| self.rng.member(self.base.nodes() - latest))
        else {
            return Some(());
        };
        let majority = self.leave_bare_majority(NodeSet::only(favourite), latest)?;
        let Some(leader) = self.elect(favourite, majority)? else { return Some(()) };
        self.reigns.push(leader);
        if self.rng.percent(45) {
            self.act(Action::Isolate(leader.into()))?;
            return self.write(leader.into(), status);
        }
        if self.rng.percent(50) {
            self.write(leader.into(), status)?;
        }
        self.await_milestone(self.now() + self.scale.timeout)?;
        match self.rng.member(majority).filter(|_| self.rng.percent(30)) {
            Some(node) => self.act(Action::Restart(node.into())),
            None => Some(()),
        }
    }

    /// Gives the next of `majority` to win, if one does in time. `favourite` is made to stand first.
    fn elect(&mut self, favourite: NodeId, majority: NodeSet) -> Option<Option<NodeId>> {
        if self.cluster_status().leaders.contains(favourite) {
            self.act(Action::Restart(favourite.into()))?;
        }
        for _ in 0..TRIES {
            self.act(Action::Timeout(favourite.into()))?;
            // Not every algorithm answers to that action.
            if !self.has_broadcast() {
                self.act(Action::Timer(favourite.into(), self.scale.latency / 10))?;
            }
            if let Some(winner) = self.await_winner(majority, 4 * self.scale.latency)? {
                return Some(Some(winner));
            }
        }
        self.await_winner(majority, 2 * self.scale.timeout)
    }

    fn await_winner(&mut self, among: NodeSet, wait: Micros) -> Option<Option<NodeId>> {
        let (deadline, before) = (self.now() + wait, self.cluster_status().leaders);
        while self.await_milestone(deadline)? {
            if let Some(winner) = self.rng.member((self.cluster_status().leaders - before) & among)
            {
                return Some(Some(winner));
            }
        }
        Some(None)
    }

    /// Runs to the end of the next milestone's instant, and says whether one came in time.
    fn await_milestone(&mut self, deadline: Micros) -> Option<bool> {
        let halt = self.advance(deadline, Some(Weight::Milestone))?;
        self.wait(0).map(|()| matches!(halt, Halt::Moment(_)))
    }
}
