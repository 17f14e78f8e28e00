//! The search through every order. A worker keeps one, and is asked for one slice of it at a time.

use crate::bridge::{narrator, refusal, to_js};
use hustings_core::explore::{Bounds, Ending, Search, in_turn, standard};
use hustings_core::scenario::json;
use hustings_core::text::Phrase;
use hustings_core::{Problem, registry};
use wasm_bindgen::prelude::*;

/// The bounds that a scenario's search has by default. It refuses one that the search cannot judge.
#[wasm_bindgen(js_name = usualBounds, unchecked_return_type = "Record<string, number>")]
pub fn usual_bounds(scenario: &str) -> Result<JsValue, JsError> {
    let scenario = registry().parse(scenario).map_err(refusal)?;
    standard(&scenario).map_err(refusal)?;
    Ok(to_js(&Bounds::usual(&scenario.algorithm).to_json()))
}

#[wasm_bindgen]
pub struct Exploration(Search);

#[wasm_bindgen]
impl Exploration {
    /// Both the scenario and the bounds are JSON.
    #[wasm_bindgen(constructor)]
    pub fn new(scenario: &str, bounds: &str, megabytes: u32) -> Result<Exploration, JsError> {
        let start = || -> Result<Search, Problem> {
            let (scenario, bounds) = (registry().parse(scenario)?, json::parse(bounds)?);
            Search::new(&scenario, standard(&scenario)?, Bounds::read(&bounds)?)
        };
        Ok(Exploration(start().map_err(refusal)?.within(megabytes)))
    }

    /// Searches a few thousand more states, and says whether the search is over. `report` is what
    /// `hustings explore --json` would print if it were stopped now.
    #[wasm_bindgen(
        unchecked_return_type = "{ over: boolean, fullness: number, report: Record<string, any> }"
    )]
    pub fn advance(&mut self) -> Result<JsValue, JsError> {
        let ending = self.0.advance(&in_turn, &|| None).map_err(refusal)?;
        let over = ending.is_some();
        let ending = ending.unwrap_or(Ending::CutShort(Phrase::new("explore.cut.stopped")));
        Ok(to_js(&json::object([
            ("over", over.into()),
            ("fullness", self.0.fullness().into()),
            ("report", self.0.report(&ending, narrator())),
        ])))
    }
}
