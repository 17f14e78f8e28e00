//! The page's surface over the simulator. It converts values and decides nothing.
//!
//! A refused input is thrown as an `Error` whose message is in the current language.

mod boards;
mod bridge;
mod comparison;
mod diagram;
mod frame;
mod language;
mod manual;
mod player;
mod script;
mod script_engine;
mod stealing;
#[cfg(all(test, target_arch = "wasm32"))]
mod tests;

pub use language::set_language;
pub use player::Player;

use bridge::{narrator, to_js};
use hustings_core::registry;
use wasm_bindgen::prelude::*;

/// The algorithms on offer, in the order of their tabs.
#[wasm_bindgen(unchecked_return_type = "import('./js/core').AlgorithmView[]")]
pub fn algorithms() -> JsValue {
    to_js(&registry().iter().map(|algorithm| algorithm.view(narrator())).collect::<Vec<_>>())
}

/// A seed that nobody chose.
#[wasm_bindgen(js_name = freshSeed)]
pub fn fresh_seed() -> Result<u32, JsError> {
    getrandom::u32().map_err(|error| JsError::new(&error.to_string()))
}
