//! Holds a resource to the order of fencing tokens.

use super::promises::Promises;
use crate::engine::{Fact, RunState};
use hustings_protocol::{NodeId, NodeSet, Property, phrase};
use std::hash::{Hash, Hasher};

#[derive(Clone)]
pub struct TokenChecks {
    promises: Promises,
    /// For each resource that has accepted a write: its highest token, and who wrote with that.
    highest: Vec<(NodeId, u32, NodeId)>,
}

impl Hash for TokenChecks {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.highest.len().hash(hasher);
        self.highest.iter().for_each(|&(resource, token, _)| (resource, token).hash(hasher));
    }
}

impl TokenChecks {
    pub fn new(promises: Promises) -> TokenChecks {
        TokenChecks { promises, highest: Vec::new() }
    }

    pub fn clear(&mut self) {
        self.highest.clear();
    }

    pub fn check_write(&mut self, id: NodeId, writer: NodeId, token: u32, run: &mut RunState) {
        run.absorb(const { Fact::named("stored") }, u64::from(token) << 8 | u64::from(writer.0));
        match self.highest.iter_mut().find(|(resource, ..)| *resource == id) {
            Some(&mut (_, highest, successor)) if token < highest => {
                let why = phrase!("violation.stale_write", writer, token, successor, highest);
                let nodes = NodeSet::from_iter([id, writer, successor]);
                self.promises.violate(run, Property::STALE_WRITE, nodes, why);
            }
            Some(known) => *known = (id, token, writer),
            None => self.highest.push((id, token, writer)),
        }
    }
}
