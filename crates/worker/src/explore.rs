//! The search through every order. A worker keeps one, and is asked for one slice of it at a time.

use crate::bridge::{narrator, refusal, to_js};
use hustings_core::explore::{self, Bounds, Ending, Search, in_turn, standard};
use hustings_core::scenario::json;
use hustings_core::text::{Narrator, Phrase, catalogues};
use hustings_core::{Problem, registry};
use wasm_bindgen::prelude::*;

/// The bounds that a scenario's search has by default.
#[wasm_bindgen(js_name = usualBounds, unchecked_return_type = "Record<string, number>")]
pub fn usual_bounds(scenario: &str) -> Result<JsValue, JsError> {
    Ok(to_js(&explore::usual_bounds(&registry().parse(scenario).map_err(refusal)?).to_json()))
}

#[wasm_bindgen]
pub struct Exploration {
    search: Search,
    ending: Option<Ending>,
}

#[wasm_bindgen]
impl Exploration {
    /// Both the scenario and the bounds are JSON.
    #[wasm_bindgen(constructor)]
    pub fn new(scenario: &str, bounds: &str, megabytes: u32) -> Result<Exploration, JsError> {
        let start = || -> Result<Search, Problem> {
            let (scenario, bounds) = (registry().parse(scenario)?, json::parse(bounds)?);
            Search::new(&scenario, standard(&scenario)?, Bounds::read(&bounds)?)
        };
        Ok(Exploration { search: start().map_err(refusal)?.within(megabytes), ending: None })
    }

    /// Searches a few thousand more states, and says whether there is more to do.
    pub fn advance(&mut self) -> Result<bool, JsError> {
        if self.ending.is_none() {
            self.ending = self.search.advance(&in_turn, &|| None).map_err(refusal)?;
        }
        Ok(self.ending.is_none())
    }

    /// `report` is what `hustings explore --json` would print if it were stopped now, and `verdicts` has its
    /// verdict in every language.
    #[wasm_bindgen(
        unchecked_return_type = "{ over: boolean, fullness: number, report: Record<string, any>, verdicts: Record<string, string> }"
    )]
    pub fn standing(&self) -> JsValue {
        let stopped = Ending::CutShort(Phrase::new("explore.cut.stopped"));
        let report =
            |narrator| self.search.report(self.ending.as_ref().unwrap_or(&stopped), narrator);
        let verdict = |tag| (tag, report(Narrator::for_language(tag))["verdict"].take());
        to_js(&json::object([
            ("over", self.ending.is_some().into()),
            ("fullness", self.search.fullness().into()),
            ("report", report(narrator())),
            ("verdicts", json::object(catalogues().iter().map(|&(tag, _)| verdict(tag)))),
        ]))
    }
}
