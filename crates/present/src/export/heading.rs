//! What every export says about its run.

use hustings_sim::scenario::Scenario;
use hustings_text::{Narrator, phrase};
use serde_json::{Value, json};

/// What was run.
pub struct Heading {
    /// The scenario's title, or else its algorithm's name.
    pub title: String,
    /// The algorithm, its size and the seed.
    pub run: String,
    /// A sentence that names the rules that are off, if any are.
    pub broken: Option<String>,
    /// The same for programs, as a JSON object.
    pub fields: Value,
}

impl Heading {
    /// A scenario's heading. `key` is the sentence that gives its algorithm, size and seed.
    pub fn of(scenario: &Scenario, key: &'static str, narrator: Narrator) -> Heading {
        let Scenario { size, seed, .. } = *scenario;
        let name = scenario.algorithm.name;
        let algorithm = scenario.label(narrator);
        let title = scenario.title.clone().filter(|title| !title.trim().is_empty());
        let title = title.unwrap_or_else(|| algorithm.clone());
        let run = phrase!(key, algorithm, size, seed);
        let quoted = |rule: &&str| {
            let rule = scenario.algorithm.text(narrator, &["rule", rule]);
            narrator.say(&phrase!("export.rule", rule))
        };
        let rules: Vec<String> = scenario.broken.iter().map(quoted).collect();
        let (count, rules) = (rules.len(), rules.join(&narrator.text("text.comma")));
        let broken = (count > 0).then(|| narrator.say(&phrase!("export.broken", count, rules)));
        let mut fields = json!({
            "title": scenario.title,
            "algorithm": name,
            scenario.algorithm.size_key().0: size,
            "seed": seed,
            "broken": scenario.broken,
        });
        if !scenario.names.given().is_empty() {
            fields["names"] = scenario.names_json();
        }
        Heading { title, run: narrator.say(&run), broken, fields }
    }

    /// All of it, for a format that has room for one line.
    pub(super) fn line(&self) -> String {
        let title = Some(&self.title).filter(|title| !self.run.starts_with(*title));
        let parts = title.into_iter().chain([&self.run]).chain(&self.broken);
        parts.map(String::as_str).collect::<Vec<_>>().join(" · ")
    }
}
