//! Node IDs and sets of them.

use std::fmt;
use std::ops::{BitAnd, BitOr, BitXor, Sub};

/// A node's or worker's ID, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct NodeId(pub u8);

impl NodeId {
    /// Its place in a table of nodes.
    pub fn index(self) -> usize {
        usize::from(self.0) - 1
    }

    /// The node at a place in a table of nodes.
    pub fn at(index: usize) -> NodeId {
        NodeId(index as u8 + 1)
    }
}

impl fmt::Display for NodeId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// A set of up to 128 nodes. It iterates in ascending order.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct NodeSet([u64; 2]);

impl NodeSet {
    /// No node.
    pub const EMPTY: NodeSet = NodeSet([0; 2]);

    /// Nodes 1 to `count`.
    pub fn first(count: usize) -> NodeSet {
        NodeSet::of_bits(u128::MAX.checked_shr(128 - count as u32).unwrap_or(0))
    }

    fn of_bits(bits: u128) -> NodeSet {
        NodeSet([bits as u64, (bits >> 64) as u64])
    }

    /// One node.
    pub fn only(node: NodeId) -> NodeSet {
        NodeSet::of_bits(1 << node.index())
    }

    /// Whether the node is a member.
    pub fn contains(&self, node: NodeId) -> bool {
        self.0[node.index() / 64 % 2] >> (node.index() % 64) & 1 != 0
    }

    /// Adds a node.
    pub fn insert(&mut self, node: NodeId) {
        self.0[node.index() / 64 % 2] |= 1 << (node.index() % 64);
    }

    /// Removes a node.
    pub fn remove(&mut self, node: NodeId) {
        self.0[node.index() / 64 % 2] &= !(1 << (node.index() % 64));
    }

    /// The set with a node added.
    pub fn with(self, node: NodeId) -> NodeSet {
        self | NodeSet::only(node)
    }

    /// The set with a node removed.
    pub fn without(self, node: NodeId) -> NodeSet {
        self - NodeSet::only(node)
    }

    /// The number of members.
    pub fn len(&self) -> usize {
        (self.0[0].count_ones() + self.0[1].count_ones()) as usize
    }

    /// Whether there are no members.
    pub fn is_empty(&self) -> bool {
        *self == NodeSet::EMPTY
    }

    /// The members, ascending.
    pub fn iter(self) -> Members {
        Members { word: self.0[0], next_word: self.0[1], base: 0 }
    }
}

impl fmt::Debug for NodeSet {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_set().entries(self.iter().map(|node| node.0)).finish()
    }
}

/// The members of a [`NodeSet`], ascending.
#[derive(Clone, Debug)]
pub struct Members {
    word: u64,
    next_word: u64,
    base: usize,
}

impl Iterator for Members {
    type Item = NodeId;

    fn next(&mut self) -> Option<NodeId> {
        if self.word == 0 {
            (self.word, self.base) =
                (std::num::NonZero::new(std::mem::take(&mut self.next_word))?.get(), 64);
        }
        let bit = self.word.trailing_zeros();
        self.word &= self.word - 1;
        Some(NodeId::at(self.base + bit as usize))
    }
}

impl IntoIterator for NodeSet {
    type Item = NodeId;
    type IntoIter = Members;

    fn into_iter(self) -> Members {
        self.iter()
    }
}

impl FromIterator<NodeId> for NodeSet {
    fn from_iter<I: IntoIterator<Item = NodeId>>(nodes: I) -> NodeSet {
        nodes.into_iter().fold(NodeSet::EMPTY, NodeSet::with)
    }
}

impl BitOr for NodeSet {
    type Output = NodeSet;

    fn bitor(self, other: NodeSet) -> NodeSet {
        NodeSet([self.0[0] | other.0[0], self.0[1] | other.0[1]])
    }
}

impl BitAnd for NodeSet {
    type Output = NodeSet;

    fn bitand(self, other: NodeSet) -> NodeSet {
        NodeSet([self.0[0] & other.0[0], self.0[1] & other.0[1]])
    }
}

impl BitXor for NodeSet {
    type Output = NodeSet;

    fn bitxor(self, other: NodeSet) -> NodeSet {
        NodeSet([self.0[0] ^ other.0[0], self.0[1] ^ other.0[1]])
    }
}

impl Sub for NodeSet {
    type Output = NodeSet;

    fn sub(self, other: NodeSet) -> NodeSet {
        NodeSet([self.0[0] & !other.0[0], self.0[1] & !other.0[1]])
    }
}
