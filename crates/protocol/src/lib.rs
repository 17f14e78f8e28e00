//! What an algorithm is written against. There is no simulator here.
//!
//! An algorithm is one node's state machine, a [`Protocol`]. Its handlers write [`Effects`]: messages,
//! timers, notes and [`Observation`]s. An [`AlgorithmSpec`] gives it a name and, if it wants them, options.

#![warn(missing_docs)]

mod ballot;
mod board;
mod client;
mod configuration;
mod log;
mod node;
mod note;
mod observation;
mod operation;
mod phrase;
mod protocol;
mod quorum;
mod setting;
mod setup;
mod spec;
pub mod time;
mod unhashed;
mod wait;
mod weight;

pub use ballot::{Ballot, Command, Proposal};
pub use board::{Board, Cell, CellKind, Progress, Row, Window};
pub use client::{Answer, MOST_INITIAL_ENTRIES, Request, RequestId};
pub use configuration::Configuration;
pub use log::{Log, Observer, Snapshot};
pub use node::{Members, NodeId, NodeSet};
pub use note::Note;
pub use observation::{Entry, Observation, Property, Role, Status};
pub use operation::Operation;
pub use phrase::{Arg, Duration, Fields, Phrase};
pub use protocol::{Display, Effects, MessageClass, Protocol, Usage};
pub use quorum::Quorum;
pub use setting::{Kind, MOST_INITIAL_NUMBER, Setting, Settings, StatedProposal};
pub use setup::{InitialSpec, MAJORITY, OptionSpec, Rule, Setup};
pub use spec::{AlgorithmSpec, Preset, Refusal, Transport};
pub use unhashed::Unhashed;
pub use wait::{Awaits, Wait};
pub use weight::Weight;
