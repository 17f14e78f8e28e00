//! The jobs of the page's workers: trials, the hunt and exports.
//!
//! They have a wasm file of their own because the page's is built to be small, and this one to be fast.

mod advice;
#[path = "../../wasm/src/bridge.rs"]
mod bridge;
mod exercise;
mod explore;
mod export;
mod hunt;
mod lab;
mod layout;
#[path = "../../wasm/src/script_engine.rs"]
mod script_engine;

use hustings_core::text::Narrator;
use wasm_bindgen::prelude::*;

/// Chooses the language of all text from now on, by its tag, such as `zh-CN`.
#[wasm_bindgen(js_name = setLanguage)]
pub fn set_language(tag: &str) {
    bridge::set_narrator(Narrator::for_language(tag));
}
