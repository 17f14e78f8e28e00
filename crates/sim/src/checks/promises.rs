//! Which properties count.

use crate::engine::RunState;
use hustings_protocol::{NodeSet, Phrase, Property};
use std::sync::Arc;

/// What an algorithm promises. Nothing else can be violated.
#[derive(Clone, Default)]
pub struct Promises(pub Arc<[Property]>);

impl Promises {
    pub fn include(&self, property: Property) -> bool {
        self.0.contains(&property)
    }

    pub fn violate(&self, run: &mut RunState, property: Property, nodes: NodeSet, why: Phrase) {
        if self.include(property) {
            run.violate(property, nodes, why);
        }
    }
}
