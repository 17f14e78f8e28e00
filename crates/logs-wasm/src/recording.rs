//! One election that the page plays. Its methods are those of a `Player` that the stage and its tabs call.

use crate::bridge::{narrator, refusal, to_js};
use crate::frame::frame_to_js;
use hustings_core::diagram::{self, Query};
use hustings_core::engine::Weight;
use hustings_core::export::{self, Excerpt, Export};
use hustings_core::time::{from_ms, to_ms};
use hustings_core::trace::Trace;
use hustings_core::{NodeId, frames};
use hustings_logs::Scene;
use wasm_bindgen::prelude::*;

/// An election and a playhead. Call `free` when done with it.
#[wasm_bindgen]
pub struct Recording(hustings_logs::Recording);

#[wasm_bindgen]
impl Recording {
    /// Opens an election's facts, which may come from anybody's link.
    #[wasm_bindgen(constructor)]
    pub fn new(scene: &str) -> Result<Recording, JsError> {
        Ok(Recording(hustings_logs::Recording::new(Scene::read(scene).map_err(refusal)?)))
    }

    /// The JSON of the facts that a link may hold.
    pub fn shared(&self, keeps_names: bool) -> String {
        self.0.scene().shared(keeps_names).to_json()
    }

    /// Those facts as `svg`, `mermaid` or `jsonl`.
    pub fn exported(&self, format: &str, keeps_names: bool, dark: bool) -> Result<String, JsError> {
        let mut shared = hustings_logs::Recording::new(self.0.scene().shared(keeps_names));
        let (heading, until_ms) = (shared.heading(narrator()), to_ms(shared.end()));
        let (title, mut text) = (heading.title.clone(), String::new());
        let excerpt = Excerpt {
            from_ms: 0.0,
            until_ms,
            after_events: None,
            heartbeats: true,
            by_time: false,
            dark,
        };
        let export =
            Export::new(&mut shared, heading, &[], excerpt, narrator()).map_err(refusal)?;
        let mut sink = |lines: &str| {
            text += lines;
            true
        };
        match format {
            "jsonl" => _ = export.json_lines(&mut sink),
            "mermaid" => _ = export.mermaid(&mut sink).map_err(refusal)?,
            _ => text = export::svg(&export.picture().map_err(refusal)?.0, &title, dark),
        }
        Ok(text)
    }

    /// What it came to, in a few sentences.
    pub fn story(&self) -> String {
        self.0.story(narrator())
    }

    /// The ID of the nearest lesson.
    pub fn lesson(&self) -> String {
        self.0.scene().lesson().to_owned()
    }

    /// A scenario of the same size and timers.
    pub fn scenario(&self) -> String {
        self.0.scene().scenario().to_string()
    }

    /// The log line behind an event.
    #[wasm_bindgen(unchecked_return_type = "import('./js/core').Quote | null")]
    pub fn quote(&self, event: u32) -> JsValue {
        to_js(&self.0.quote(event))
    }

    /// The servers whose role at the playhead is inferred or unknown.
    #[wasm_bindgen(unchecked_return_type = "number[]")]
    pub fn uncertain(&self) -> JsValue {
        to_js(&self.0.uncertain())
    }

    /// Every server's name, in the order of their IDs.
    pub fn names(&self) -> Vec<String> {
        (0..self.0.size()).map(|place| self.0.schedule().names.of(NodeId::at(place))).collect()
    }

    /// Where playback stands.
    #[wasm_bindgen(unchecked_return_type = "import('./js/core').Playhead")]
    pub fn playhead(&self) -> JsValue {
        to_js(&self.0.playhead())
    }

    /// Plays on for `wall_ms` of real time.
    #[wasm_bindgen(unchecked_return_type = "import('./js/core').Playhead")]
    pub fn advance(&mut self, wall_ms: f64, speed: Option<f64>) -> JsValue {
        to_js(&self.0.advance(wall_ms, speed))
    }

    /// Goes to a time, that instant included.
    #[wasm_bindgen(unchecked_return_type = "import('./js/core').Playhead")]
    pub fn seek(&mut self, ms: f64) -> JsValue {
        self.0.seek(from_ms(ms));
        self.playhead()
    }

    /// Steps one event forward or back.
    #[wasm_bindgen(unchecked_return_type = "import('./js/core').Playhead")]
    pub fn step(&mut self, forward: bool, heartbeats: bool) -> JsValue {
        self.0.step(forward, Weight::least_shown(heartbeats));
        self.playhead()
    }

    /// What to draw.
    #[wasm_bindgen(unchecked_return_type = "import('./js/core').Frame")]
    pub fn frame(&mut self) -> Result<JsValue, JsValue> {
        frame_to_js(self.0.frame(narrator()))
    }

    /// Up to `before` events that have happened and `after` that will, in order.
    #[wasm_bindgen(unchecked_return_type = "import('./js/core').EventView[]")]
    pub fn events(
        &mut self,
        before: usize,
        after: usize,
        heartbeats: bool,
        index: Option<u32>,
    ) -> JsValue {
        let (index, least) =
            (index.unwrap_or(self.0.place().events), Weight::least_shown(heartbeats));
        to_js(&frames::events_around(&mut self.0, index, before, after, least, narrator()))
    }

    /// An event and the chain of events that caused it, latest first.
    #[wasm_bindgen(unchecked_return_type = "import('./js/core').EventView[]")]
    pub fn causes(&mut self, index: u32, most: usize) -> JsValue {
        to_js(&frames::causes(&mut self.0, index, most, narrator()))
    }

    /// Who led when, with violations.
    #[wasm_bindgen(unchecked_return_type = "import('./js/core').Timeline")]
    pub fn timeline(&self) -> JsValue {
        to_js(&frames::timeline(&self.0, narrator()))
    }

    /// A window of the sequence diagram.
    #[wasm_bindgen(unchecked_return_type = "import('./js/core').Diagram | null")]
    pub fn diagram(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "import('./js/core').DiagramQuery")] query: JsValue,
    ) -> Result<JsValue, JsValue> {
        let query: Query = serde_wasm_bindgen::from_value(query)?;
        Ok(to_js(&diagram::lay_out(&mut self.0, &query, narrator())))
    }
}
