//! Bully, Ring, Raft, ZAB, Paxos, Multi-Paxos and Lease.
//!
//! Each module gives its algorithm's `spec`, and `nodes`, which builds its nodes for a scenario.

pub mod bully;
mod kinds;
pub mod lease;
mod minority;
pub mod paxos;
mod priority;
pub mod raft;
mod reads;
pub mod ring;
mod start;
pub mod zab;
