//! What a search through every order leaves out of a node's state.

use std::hash::{Hash, Hasher};

/// A part of a node that only sentences, pictures or the lengths of timers depend on.
///
/// It adds nothing to a hash, so two nodes that differ only here count as one state.
#[derive(Clone, Copy, Debug, Default)]
pub struct Unhashed<T>(pub T);

impl<T> Hash for Unhashed<T> {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}
