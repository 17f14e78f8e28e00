//! An algorithm written in JavaScript, as one more [`Protocol`](hustings_protocol::Protocol).
//!
//! A handler is a pure function from a node's state, its disk and an input to a new state, a new disk and
//! effects. The states stay here, as text, and QuickJS keeps nothing between calls. So a node can be copied
//! and hashed, and a call that has been made before need not be made again. The JavaScript in `prelude/` runs
//! beside the script, and gives it `node`.

#![warn(missing_docs)]

mod call;
mod data;
pub mod engine;
mod fault;
mod habits;
mod model;
mod node;
mod program;
mod source;
mod step;
mod transition;
mod watch;

pub use fault::{Fault, fault_of};
pub use model::{algorithm, check};
pub use node::{Message, Node};
pub use source::{NAME, scenario_json};
pub use step::{Memory, Step, StepEffect, step};
