//! Plain data for whoever draws a run. Every string is already in the reader's language.

/// Declares types that cross to the page, so that each also gets a TypeScript declaration.
#[macro_export]
macro_rules! views {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, serde::Serialize)]
        #[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
        $item
    )*};
}
pub use views;

mod boards;
mod description;
mod drawing;
mod frame;
mod panels;
mod start;
mod waiting;

pub use boards::*;
pub use description::*;
pub use drawing::*;
pub use frame::*;
pub use hustings_protocol::{MessageClass, Role};
pub use panels::*;
pub use start::*;
pub use waiting::*;
