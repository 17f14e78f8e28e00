//! Reaches QuickJS, which is a wasm file of its own, through `web/js/script/quickjs.js`.

use hustings_core::script::engine::{self, Engine, MEMORY, MOST_MS, Reply, STACK};
use js_sys::Function;
use std::cell::RefCell;
use wasm_bindgen::prelude::*;

thread_local! {
    static OPEN: RefCell<Option<Function>> = const { RefCell::new(None) };
}

/// Gives scripts a way to open an engine. It is called only when one runs.
#[wasm_bindgen(js_name = supplyScriptEngine)]
pub fn supply_script_engine(open: Function) {
    OPEN.set(Some(open));
    engine::supply(|| {
        let open = OPEN.with_borrow(Clone::clone).expect("it has just been set");
        let call = open.call2(&JsValue::NULL, &MEMORY.into(), &STACK.into()).map_err(message)?;
        Ok(Box::new(Instance(call.unchecked_into())))
    });
}

fn message(error: JsValue) -> String {
    error.unchecked_into::<js_sys::Error>().message().into()
}

struct Instance(Function);

impl Engine for Instance {
    fn call(&mut self, request: &str, most_ticks: u32) -> Reply {
        // The instance traps if the browser's own stack runs out first.
        match self.0.call3(&JsValue::NULL, &request.into(), &most_ticks.into(), &MOST_MS.into()) {
            Err(error) => Reply { ticks: 0, text: Err(message(error)) },
            Ok(reply) => {
                let reply = reply.as_string().unwrap_or_default();
                let (ticks, text) = reply.split_once(' ').unwrap_or_default();
                let text = text.strip_prefix('=').map(str::to_owned).ok_or_else(|| text.to_owned());
                Reply { ticks: ticks.parse().unwrap_or_default(), text }
            }
        }
    }
}
