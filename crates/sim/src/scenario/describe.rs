//! Describes a scenario for the page's forms.

use super::{Kind, OptionSpec, Rule, Scenario};
use crate::input::json::{self, ToJson};
use crate::limits;
use crate::view::{AlgorithmView, Control, Description, PresetView, RuleView, SettingView};
use hustings_text::Narrator;
use serde_json::Value;

/// Gives a setting's label or, with more of a key, its help or the label of a choice.
type Text<'a> = &'a dyn Fn(&[&str]) -> String;

impl Scenario {
    /// What its algorithm is called. A script has a name of its own.
    pub fn label(&self, narrator: Narrator) -> String {
        let own = self.algorithm.model().label(self);
        own.unwrap_or_else(|| self.algorithm.text(narrator, &["label"]))
    }

    /// Everything that a form can change, with its present value.
    pub fn describe(&self, narrator: Narrator) -> Description {
        let (algorithm, narrator) = (&self.algorithm, narrator.about(&self.names));
        // No form shows the actions, and writing 10,000 of them out would be most of the work.
        let settings = Scenario { actions: Vec::new(), ..self.clone() };
        let (stated, full) = (settings.to_json(), settings.to_full_json());
        let setting = |path: &[&str], text: Text, control| {
            let find = |root: &Value| path.iter().fold(root, |value, key| &value[key]).clone();
            SettingView {
                path: path.iter().map(|&key| key.to_owned()).collect(),
                label: text(&[]),
                help: text(&["help"]),
                control,
                value: find(&full),
                default: find(&stated).is_null(),
            }
        };
        let common = |path: &[&str], control| {
            let name = ["setting", path[path.len() - 1]];
            setting(path, &|rest| narrator.text_at(&[&name, rest].concat()), control)
        };
        let option = |spec: &OptionSpec| {
            let text: Text =
                &|rest| algorithm.text(narrator, &[&["option", spec.key], rest].concat());
            setting(&["options", spec.key], text, control(spec.kind, text, &|| self.all_names()))
        };
        let (section, key) = (algorithm.model().describe_section(self), self.section_key());
        let of_section = |spec: &OptionSpec| {
            let text: Text = &|rest| narrator.text_at(&[&[key, spec.key], rest].concat());
            setting(
                &[key, section.settings.0, spec.key],
                text,
                control(spec.kind, text, &|| self.all_names()),
            )
        };
        let options =
            section.settings.1.iter().map(of_section).chain(algorithm.options.iter().map(option));
        let mut world = vec![common(&["seed"], Control::Count { min: 0, max: u32::MAX })];
        if !self.ends_by_itself() && !self.manual {
            world.push(common(&["until_ms"], Control::Time));
        }
        if algorithm.has_network() && !self.manual {
            world.extend([
                common(&["network", "latency_ms"], Control::Range),
                common(&["network", "loss"], Control::Probability),
                common(&["network", "duplicate"], Control::Probability),
                common(&["disk_ms"], Control::Range),
            ]);
        }
        let (size_key, max) = algorithm.size_key();
        let patches = algorithm.presets();
        let presets = patches.as_object().into_iter().flatten().map(|(name, patch)| PresetView {
            label: algorithm.text(narrator, &["preset", name]),
            help: algorithm.text(narrator, &["preset", name, "help"]),
            patch: patch.clone(),
        });
        Description {
            algorithm: AlgorithmView { label: self.label(narrator), ..algorithm.view(narrator) },
            title: self.title.clone(),
            captions: self.captions.iter().map(|caption| caption.view(narrator)).collect(),
            exercise: self.exercise_view(narrator),
            size: common(&[size_key], Control::Count { min: 1, max }),
            options: options.collect(),
            section: section.summary,
            world,
            presets: presets.collect(),
            rules: algorithm.rules.iter().map(|rule| self.describe_rule(rule, narrator)).collect(),
        }
    }

    fn describe_rule(&self, rule: &Rule, narrator: Narrator) -> RuleView {
        RuleView {
            name: rule.name.to_owned(),
            label: self.algorithm.text(narrator, &["rule", rule.name]),
            help: self.algorithm.text(narrator, &["rule", rule.name, "help"]),
            broken: !self.setup().keeps(rule),
            only_saves_time: rule.only_saves_time,
            patch: self.flip(rule),
        }
    }

    /// The patch that sets the options under which a rule matters. It leaves out those that hold already.
    pub fn needs(&self, rule: &Rule) -> Value {
        let present = self.all_options_json();
        let wanted = rule.needs.iter().map(|(key, value)| (*key, value.to_json()));
        let unmet: Vec<_> = wanted.filter(|(key, value)| present[key] != *value).collect();
        json::object([("options", (!unmet.is_empty()).then(|| json::object(unmet)).into())])
    }

    /// The patch that flips a rule. Switching it off also sets the options under which it matters.
    pub fn flip(&self, rule: &Rule) -> Value {
        let mut broken = self.broken.clone();
        let mut patch = json::object([]);
        if self.setup().keeps(rule) {
            broken.push(rule.name);
            patch = self.needs(rule);
        } else {
            broken.retain(|name| *name != rule.name);
        }
        json::set(&mut patch, "broken", broken.into());
        patch
    }
}

fn control(kind: Kind, text: Text, names: &dyn Fn() -> Vec<String>) -> Control {
    match kind {
        Kind::Flag => Control::Flag,
        Kind::Count(min, max) => Control::Count { min: min as i32, max },
        Kind::Integer(min, max) => Control::Count { min, max },
        Kind::Node => Control::Count { min: 1, max: limits::NODES },
        Kind::Time | Kind::Period => Control::Time,
        Kind::Range | Kind::PeriodRange => Control::Range,
        Kind::Nodes => Control::List { names: names() },
        Kind::Commit => Control::Count { min: 0, max: limits::INITIAL_LOG as u32 },
        Kind::Log | Kind::Ballot | Kind::Proposal | Kind::Proposals => {
            Control::List { names: Vec::new() }
        }
        Kind::Choice(names) => {
            let choice = |&choice: &&str| (choice.to_owned(), text(&[choice]));
            Control::Choice { choices: names.iter().map(choice).collect() }
        }
    }
}
