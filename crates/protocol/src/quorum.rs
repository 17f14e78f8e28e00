//! Who must agree.

use crate::node::{NodeId, NodeSet};

/// The sets of nodes that are enough to decide. Only voters count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Quorum {
    voters: NodeSet,
    size: u8,
    /// A joint quorum also needs so many of the outgoing voters. Any other needs none.
    outgoing: NodeSet,
    outgoing_size: u8,
}

impl Quorum {
    /// More than half of the voters, so that any two quorums share a node.
    pub fn majority(voters: NodeSet) -> Quorum {
        Quorum::of(voters, voters.len() / 2 + 1)
    }

    /// Half of the voters, which is not safe.
    pub fn half(voters: NodeSet) -> Quorum {
        Quorum::of(voters, (voters.len() / 2).max(1))
    }

    fn of(voters: NodeSet, size: usize) -> Quorum {
        Quorum { voters, size: size as u8, outgoing: NodeSet::EMPTY, outgoing_size: 0 }
    }

    /// Both this quorum and another, neither of which is joint.
    pub fn joint_with(self, outgoing: Quorum) -> Quorum {
        Quorum { outgoing: outgoing.voters, outgoing_size: outgoing.size, ..self }
    }

    /// The outgoing and the incoming half of a joint quorum.
    pub fn halves(&self) -> Option<[Quorum; 2]> {
        let outgoing = Quorum::of(self.outgoing, self.outgoing_size.into());
        (self.outgoing_size > 0).then(|| [outgoing, Quorum::of(self.voters, self.size())])
    }

    /// Whether these nodes are enough.
    pub fn is_met_by(&self, nodes: NodeSet) -> bool {
        (nodes & self.voters).len() >= self.size()
            && (self.outgoing_size == 0
                || (nodes & self.outgoing).len() >= self.outgoing_size.into())
    }

    /// The highest index that a quorum holds, given each voter's last. It is never below `floor`.
    pub fn highest_index(&self, floor: u32, last_index: impl Fn(NodeId) -> u32) -> u32 {
        let ahead = self.voters_where(|voter| last_index(voter) > floor);
        if !self.is_met_by(ahead) {
            return floor;
        }
        let held_by_all = ahead.iter().map(&last_index).min().expect("no quorum is empty");
        self.highest_index(held_by_all, last_index)
    }

    /// The voters that pass a test.
    pub fn voters_where(&self, test: impl Fn(NodeId) -> bool) -> NodeSet {
        self.voters().iter().filter(|&voter| test(voter)).collect()
    }

    /// The nodes that count.
    pub fn voters(&self) -> NodeSet {
        self.voters | self.outgoing
    }

    /// The fewest nodes that are enough: in a joint quorum, of its incoming half.
    pub fn size(&self) -> usize {
        self.size.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_highest_index_is_the_median_of_the_voters_and_never_falls() {
        let quorum = Quorum::majority(NodeSet::first(5));
        let last_index = |node: NodeId| [9, 2, 7, 1, 4, 99][node.index()];
        assert_eq!([0, 4, 5].map(|floor| quorum.highest_index(floor, last_index)), [4, 4, 5]);
    }

    #[test]
    fn a_joint_quorum_needs_both_majorities() {
        let set = |ids: &[u8]| ids.iter().map(|&id| NodeId(id)).collect::<NodeSet>();
        let joint = Quorum::majority(set(&[3, 4, 5])).joint_with(Quorum::majority(set(&[1, 2, 3])));
        let met = [&[1, 2, 3][..], &[3, 4, 5], &[1, 3, 5]].map(|it| joint.is_met_by(set(it)));
        assert_eq!(met, [false, false, true]);
        assert_eq!(joint.highest_index(0, |node| [9, 8, 1, 4, 6][node.index()]), 4);
    }
}
