//! Descriptions from which the page builds its tabs and forms.

use serde_json::Value;

views! {
    /// An algorithm on offer.
    pub struct AlgorithmView {
        /// Its name in scenarios.
        pub name: String,
        /// Its name on a tab.
        pub label: String,
        /// What it does, in a sentence.
        pub summary: String,
    }

    /// Everything about a scenario that a form can change.
    pub struct Description {
        /// The scenario's algorithm.
        pub algorithm: AlgorithmView,
        /// The scenario's title.
        pub title: Option<String>,
        /// Its captions, in order of time.
        pub captions: Vec<CaptionView>,
        /// The task that it sets, if it is an exercise.
        pub exercise: Option<ExerciseView>,
        /// The number of nodes or workers.
        pub size: SettingView,
        /// The algorithm's options.
        pub options: Vec<SettingView>,
        /// The model's own section in a few words, if no setting describes it.
        #[serde(skip)]
        pub section: Option<hustings_text::Phrase>,
        /// The seed, the length of the run, the network and the disk.
        pub world: Vec<SettingView>,
        /// One-click settings.
        pub presets: Vec<PresetView>,
        /// The rules that can be switched off.
        pub rules: Vec<RuleView>,
    }

    /// What the page needs to let an exercise be solved. Its goal is left to the marker.
    pub struct ExerciseView {
        /// What to do.
        pub task: String,
        /// Help that is shown on request.
        pub hint: Option<String>,
        /// The names of the actions that may be added.
        pub allow: Vec<String>,
        /// How many may be added.
        pub most_actions: Option<u32>,
        /// How many have been. They are the last in the scenario's list.
        pub used: u32,
        /// None may be added before this time.
        pub from_ms: f64,
        /// Whether the answer is a script.
        pub asks_for_script: bool,
    }

    /// A sentence at which a lesson pauses.
    pub struct CaptionView {
        /// When it shows.
        pub at_ms: f64,
        /// How many events of that instant come first, if not all.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "typescript", ts(optional))]
        pub after_events: Option<u32>,
        /// What it says.
        pub text: String,
        /// The nodes that it is about.
        pub highlight: Vec<hustings_protocol::NodeId>,
        /// The tab that it brings forward.
        pub tab: Option<String>,
        /// If it asks the reader to predict, the answers on offer.
        pub choices: Vec<String>,
        /// The right choice, from 1.
        pub answer: Option<u32>,
    }

    /// One field of a form.
    pub struct SettingView {
        /// The keys that lead to it in a scenario.
        pub path: Vec<String>,
        /// Its label.
        pub label: String,
        /// What it means.
        pub help: String,
        /// How it is entered.
        pub control: Control,
        /// Its value, as a scenario writes it.
        #[cfg_attr(feature = "typescript", ts(type = "boolean | number | string | number[]"))]
        pub value: Value,
        /// Whether the scenario leaves it to the default.
        pub default: bool,
    }

    /// How a setting is entered.
    #[serde(tag = "kind", rename_all = "kebab-case")]
    pub enum Control {
        /// On or off.
        Flag,
        /// A whole number.
        Count {
            /// The least.
            min: i32,
            /// The most.
            max: u32,
        },
        /// Milliseconds.
        Time,
        /// Milliseconds, as one number or as `[lo, hi]`.
        Range,
        /// A number from 0 to 1.
        Probability,
        /// One of several names.
        Choice {
            /// Each name and its label.
            choices: Vec<(String, String)>,
        },
        /// A list of whole numbers.
        List {
            /// If they are node IDs, every node's name.
            names: Vec<String>,
        },
    }

    /// Several settings at once.
    pub struct PresetView {
        /// The button's text.
        pub label: String,
        /// What it sets, and why.
        pub help: String,
        /// The edit to make.
        #[cfg_attr(feature = "typescript", ts(type = "Record<string, any>"))]
        pub patch: Value,
    }

    /// A rule that can be switched off.
    pub struct RuleView {
        /// Its name under `broken`.
        pub name: String,
        /// Its label.
        pub label: String,
        /// What the rule says, and which options its switch also sets.
        pub help: String,
        /// Whether it is off.
        pub broken: bool,
        /// Whether its absence only costs time, so that a hunt would find nothing.
        pub only_saves_time: bool,
        /// The edit that flips it.
        #[cfg_attr(feature = "typescript", ts(type = "Record<string, any>"))]
        pub patch: Value,
    }
}
