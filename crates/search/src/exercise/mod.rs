//! Exercises: marking an answer, reading a pile of them, and making an exercise of a run.
//!
//! ```
//! use hustings_core::{Scenario, exercise::Marker, text::Narrator};
//!
//! let exercise = Scenario::parse(
//!     r#"{ "algorithm": "bully", "exercise": { "task": "Make S4 lead.", "goal": { "leaders": [4] } } }"#,
//! )?;
//! let answer = r#"{ "actions": [{ "at_ms": 500, "do": { "crash": 5 } }] }"#;
//! assert!(Marker::new(&exercise)?.mark(answer, Narrator::english()).solved);
//! # Ok::<(), hustings_core::Problem>(())
//! ```

mod draft;
mod encoding;
mod expectation;
mod facts;
mod form;
mod goal;
mod handed_in;
mod marker;
mod pile;
mod records;
mod sheet;
mod why;
mod wording;

pub use draft::{ActionKind, Choices, Draft, Made};
pub use encoding::encoding_of;
pub use expectation::difference;
pub use facts::Fact;
pub use marker::{Mark, Marker};
pub use pile::{Answer, MOST_BYTES, Origin, answers_in};
pub use sheet::{Row, csv};
pub use wording::action_label;
