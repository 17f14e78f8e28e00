//! What the page asks of a run that is made by hand: on a manual network, or from a starting state.

use crate::bridge::{narrator, to_js};
use crate::player::Player;
use hustings_core::frames;
use hustings_core::protocol::NodeId;
use hustings_core::trace::Trace;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Player {
    /// Every node's starting state, and why it could not have been reached, if so.
    #[wasm_bindgen(js_name = startingState, unchecked_return_type = "import('./js/core').StartingState")]
    pub fn starting_state(&self) -> JsValue {
        to_js(&self.playback.scenario().describe_start(narrator()))
    }

    /// The messages and timers that wait: for one node, or for all.
    #[wasm_bindgen(unchecked_return_type = "import('./js/core').Waiting")]
    pub fn waiting(&self, node: Option<u8>) -> JsValue {
        to_js(&self.playback.waiting(node.map(NodeId), narrator()))
    }

    /// Goes to the end of a step, counted from 1.
    #[wasm_bindgen(js_name = seekStep, unchecked_return_type = "import('./js/core').Playhead")]
    pub fn seek_step(&mut self, step: u32) -> JsValue {
        self.playback.seek_step(step);
        self.playhead()
    }

    /// The step in which an event happens.
    #[wasm_bindgen(js_name = stepOf)]
    pub fn step_of(&self, event: u32) -> usize {
        self.playback.outline().actions_before(event.saturating_add(1)).len()
    }

    /// Like `timeline`, with numbers of steps in place of milliseconds.
    #[wasm_bindgen(js_name = timelineOfSteps, unchecked_return_type = "import('./js/core').Timeline")]
    pub fn timeline_of_steps(&self) -> JsValue {
        let total = self.playback.steps().map_or(0, |steps| steps.total);
        to_js(&frames::timeline_of_steps(&self.playback, total, narrator()))
    }
}
