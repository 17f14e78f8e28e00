//! Many runs of a scenario: the [`lab`] measures them, and the [`hunt`] looks for one that breaks a promise.
//! [`explore`] tries every order of its steps.
//! A [`layout`] gives them the user's own cluster, and [`advice`] finds the timeouts that suit it.
//! An [`exercise`] has its answers marked.

#![warn(missing_docs)]

pub mod advice;
pub mod exercise;
pub mod explore;
pub mod hunt;
pub mod lab;
pub mod layout;
