//! Marking answers and drafting exercises. Only workers call these, so the page's own wasm holds none of it.

use crate::bridge::{narrator, refusal, to_js};
use hustings_core::exercise::{self, Choices, Draft, MOST_BYTES, Made, Mark, Marker, Row};
use hustings_core::text::phrase;
use hustings_core::{Link, registry};
use serde_json::{Value, json};
use serde_wasm_bindgen::from_value;
use wasm_bindgen::prelude::*;

fn marker(exercise: &str) -> Result<Marker, JsError> {
    registry().parse(exercise).and_then(|it| Marker::new(&it)).map_err(refusal)
}

fn view(Mark { solved, actions, why, replay }: &Mark) -> Value {
    let replay = replay.as_ref().map(|run| run.to_json().to_string());
    json!({ "solved": solved, "actions": actions, "why": why, "replay": replay })
}

/// What the page must know to mark an exercise, whose goal is checked here.
#[wasm_bindgen(js_name = markingLimits, unchecked_return_type = "import('./js/exercise/marking').Limits")]
pub fn marking_limits(exercise: &str) -> Result<JsValue, JsError> {
    let (marker, narrator) = (marker(exercise)?, narrator());
    let allowed = marker.set_up().allowed_actions().into_iter();
    Ok(to_js(&json!({
        "allowed": allowed.map(|name| exercise::action_label(name, narrator)).collect::<Value>(),
        "most_bytes": MOST_BYTES,
        "most_seconds": marker.most_seconds(),
        "too_big": narrator.say(&phrase!("marking.file_too_big", most = MOST_BYTES >> 20)),
        "too_slow": narrator.say(&phrase!("marking.too_slow", seconds = marker.most_seconds())),
        "crashed": narrator.say(&phrase!("marking.crashed")),
    })))
}

/// Marks a link, a scenario or a script. An exercise that holds added actions can stand as its own answer.
#[wasm_bindgen(js_name = markAnswer, unchecked_return_type = "import('./js/exercise/marking').Mark")]
pub fn mark_answer(exercise: &str, answer: &str) -> Result<JsValue, JsError> {
    Ok(to_js(&view(&marker(exercise)?.mark(answer, narrator()))))
}

/// The label with which `TextDecoder` reads a file of answers.
#[wasm_bindgen(js_name = encodingOf)]
pub fn encoding_of(bytes: &[u8]) -> String {
    exercise::encoding_of(bytes).to_owned()
}

/// Every answer in a file's text.
#[wasm_bindgen(js_name = answersIn, unchecked_return_type = "import('./js/exercise/marking').Answer[]")]
pub fn answers_in(exercise: &str, name: &str, text: &str) -> Result<JsValue, JsError> {
    Ok(to_js(&exercise::answers_in(name, text, &marker(exercise)?)))
}

/// The marks as `hustings grade --csv` prints them.
#[wasm_bindgen(js_name = marksCsv)]
pub fn marks_csv(
    #[wasm_bindgen(unchecked_param_type = "import('./js/exercise/marking').Row[]")] rows: JsValue,
) -> Result<String, JsValue> {
    Ok(exercise::csv(&from_value::<Vec<Row>>(rows)?).join("\r\n") + "\r\n")
}

/// What a lecturer can choose from in a run, and the exercise that the choices make.
#[wasm_bindgen(js_name = draftExercise, unchecked_return_type = "import('./js/exercise/maker').Draft")]
pub fn draft_exercise(
    run: &str,
    #[wasm_bindgen(unchecked_param_type = "import('./js/exercise/maker').Choices")]
    choices: JsValue,
) -> Result<JsValue, JsValue> {
    let choices: Choices = from_value(choices)?;
    let draft = registry().parse(run).and_then(|run| Draft::new(&run, &choices, narrator()));
    let Draft { actions, facts, kinds, made } = draft.map_err(refusal)?;
    let made = made.map(|Made { exercise, solution, nothing }| {
        let fragment = Link::to(exercise).fragment()?;
        Ok(json!({ "fragment": fragment, "solution": view(&solution), "nothing": view(&nothing) }))
    });
    let made = made.transpose().map_err(refusal)?;
    Ok(to_js(&json!({ "actions": actions, "facts": facts, "kinds": kinds, "made": made })))
}
