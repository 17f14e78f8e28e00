//! Spoils an input a little, so that it gets deep into a reader before it goes wrong.

use super::dice::Dice;
use serde_json::{Value, json};

/// Replaces one part of a document.
pub fn value(dice: &mut Dice, value: &mut Value) {
    let mut parts: Vec<&mut Value> = match value {
        Value::Array(items) => items.iter_mut().collect(),
        Value::Object(entries) => entries.values_mut().filter(|it| !it.is_null()).collect(),
        _ => Vec::new(),
    };
    if !parts.is_empty() && !dice.one_in(8) {
        let place = dice.below(parts.len());
        return self::value(dice, parts[place]);
    }
    let odd = json!([
        null, true, -1, -0.0, 0, 0.0004, 0.5, 129, 256, 257, 3_600_000.001, 4_294_967_295u32,
        4_294_967_296u64, u64::MAX, i64::MIN, 1e308, 5e-324, "1", [], [[]], [2, 1], [0, 0], {},
        { "": null }, { "值": 1 }, dice.text(), [value, value], { "wakes": value }
    ]);
    *value = dice.pick(odd.as_array().unwrap());
}

/// Cuts a text short, or takes characters out of it or puts some in.
pub fn text(dice: &mut Dice, text: &str) -> String {
    const NOISE: &[&str] = &[
        "",
        "\"",
        "\\",
        "\\ud800",
        "/",
        "/*",
        "*/",
        "//",
        "#",
        "#v1-",
        "#v99999999999-",
        "%",
        "%E5",
        ",",
        "[",
        "}",
        "\r\n",
        "\0",
        "\u{feff}",
        "\u{a0}",
        "“",
        "🙂",
        "-",
        "9",
        "e999",
        "```",
    ];
    let mut characters: Vec<char> = text.chars().collect();
    for _ in 0..=dice.below(3) {
        let from = dice.below(characters.len() + 1);
        let to =
            from.saturating_add(dice.pick(&[0, 0, 0, 1, 1, 5, usize::MAX])).min(characters.len());
        characters.splice(from..to, dice.pick(NOISE).chars());
    }
    characters.into_iter().collect()
}
