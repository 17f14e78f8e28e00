//! What the page's editor shows of a script.

use crate::bridge::{narrator, to_js};
use crate::player::Player;
use hustings_core::scenario::json;
use hustings_core::script::{self, Fault, Memory, StepEffect};
use hustings_core::trace::Trace;
use wasm_bindgen::prelude::*;

fn fault_to_js(Fault { line, column, why }: Fault, event: Option<u32>) -> JsValue {
    let narrator = narrator();
    let mut fault = json::object([("message", narrator.say(&why).into()), ("event", event.into())]);
    (fault["line"], fault["column"]) = (line.into(), column.into());
    to_js(&fault)
}

/// What is wrong with a script's syntax, exports or top level, or `null`.
#[wasm_bindgen(js_name = checkScript, unchecked_return_type = "import('./js/script/types').Fault | null")]
pub fn check_script(source: &str) -> JsValue {
    script::check(source).map_or(JsValue::NULL, |fault| fault_to_js(fault, None))
}

#[wasm_bindgen]
impl Player {
    /// The fault that stops the script's run, as far as that is worked out, or `null`.
    #[wasm_bindgen(js_name = scriptFault, unchecked_return_type = "import('./js/script/types').Fault & { event: number } | null")]
    pub fn script_fault(&self) -> JsValue {
        let event = self.playback.outline().len().checked_sub(1);
        let fault = script::fault_of(self.playback.lookahead());
        fault.map_or(JsValue::NULL, |fault| fault_to_js(fault, event))
    }

    /// The call of a handler in an event, or `null` if it has none.
    #[wasm_bindgen(js_name = scriptStep, unchecked_return_type = "import('./js/script/types').Step | null")]
    pub fn script_step(&mut self, index: u32) -> JsValue {
        let Some(step) = script::step(&mut self.playback, index) else { return JsValue::NULL };
        let fields = |all: &[(String, String)]| {
            json::object(all.iter().map(|(key, text)| (key.as_str(), text.as_str().into())))
        };
        let memory =
            |it: &Memory| json::object([("state", fields(&it.state)), ("disk", fields(&it.disk))]);
        let effect = |it: &StepEffect| {
            let mut effect = json::object([("call", it.call.into()), ("text", (*it.text).into())]);
            effect["line"] = it.line.into();
            effect
        };
        let mut view = json::object([
            ("node", step.node.0.into()),
            ("handler", step.handler.into()),
            ("before", memory(&step.before)),
            ("after", memory(&step.after)),
            ("effects", step.effects.iter().map(effect).collect()),
        ]);
        view["line"] = step.line.into();
        to_js(&view)
    }
}
