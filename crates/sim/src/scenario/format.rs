//! The scenario's JSON form.

use super::{
    Algorithm, Caption, Conditions, ConditionsChange, DOWN, Exercise, Field, InitialSpec, Kind,
    OptionSpec, Registry, Scenario, Settings, TimedAction, names,
};
use crate::action::{LinkSetting, Region, read_links};
use crate::input::Problem;
use crate::input::json::{self, ToJson};
use crate::limits;
use crate::time::{self, Span};
use hustings_protocol::NodeId;
use hustings_text::phrase;
use serde_json::Value;

/// The version of the syntax of scenarios and links.
pub const FORMAT: u32 = 1;

/// The keys that an algorithm's scenarios may have.
fn keys(algorithm: &Algorithm) -> Vec<&'static str> {
    let shape = algorithm.model().shape();
    let of_network = |keys| if shape.has_network { keys } else { &[][..] };
    let parts = [
        &["format", "title", "algorithm", "revision", shape.size_key, "names", "seed", "until_ms"],
        of_network(&["progress_ms", "regions", "network", "disk_ms"]),
        &["options"],
        of_network(&["initial"]),
        shape.section.as_slice(),
        &["broken", "actions", "captions", "exercise", "$schema"],
    ];
    parts.concat()
}

impl Registry {
    /// Reads and checks a scenario.
    pub fn read(&self, value: &Value) -> Result<Scenario, Problem> {
        let root = Field::new(value, "");
        // The version comes first: a newer format's keys would only confuse.
        if let Some(found) =
            root.optional("format", |format| format.count(1, u32::MAX))?.filter(|&it| it > FORMAT)
        {
            return Err(Problem::at(
                "format",
                phrase!("problem.newer_format", found, known = FORMAT),
            ));
        }
        if root.get("algorithm").is_none() {
            if root.get("scenario").is_some() {
                return Err(match root.get("summary") {
                    Some(_) => phrase!("problem.lesson_file").into(),
                    None => phrase!("problem.experiment").into(),
                });
            }
            let mut known = Vec::new();
            for key in self.iter().flat_map(|algorithm| keys(&algorithm)) {
                if !known.contains(&key) {
                    known.push(key);
                }
            }
            root.only(&known)?;
        }
        let algorithm = &self.find(&root.require("algorithm")?)?;
        let model = algorithm.model();
        root.only(&keys(algorithm))?;
        Scenario::saved_revision(value)?;
        let (size_key, most) = algorithm.size_key();
        let defaults = Scenario::new(algorithm);
        let size = root
            .optional(size_key, |size| size.count(1, most))?
            .map_or(defaults.size, |it| it as usize);
        let options: Vec<_> = algorithm.options.iter().map(|spec| (spec.key, spec.kind)).collect();
        let regions =
            root.optional("regions", |it| Region::read_all(it, size))?.unwrap_or_default();
        let network =
            root.optional("network", |it| ConditionsChange::read_beside(it, &["links", "manual"]))?;
        let of_network = |key| root.get("network").and_then(|network| network.get(key));
        let links = of_network("links");
        let read_actions = |list: &Field| {
            list.items(limits::ACTIONS)?
                .iter()
                .map(|item| {
                    let timed = TimedAction::read(item, model.shape().actions, size, &regions)?;
                    algorithm.admit(&timed.action).map_err(|why| item.problem(why))?;
                    Ok(timed)
                })
                .collect()
        };
        let mut scenario = Scenario {
            title: root.optional("title", Field::text)?,
            algorithm: algorithm.clone(),
            size,
            names: root
                .optional("names", |field| names::read(field, &defaults.names, size))?
                .unwrap_or_else(|| defaults.names.clone()),
            seed: root.optional("seed", |seed| seed.count(0, u32::MAX))?.unwrap_or(defaults.seed),
            until: root.optional("until_ms", Field::time)?,
            progress: root
                .optional("progress_ms", |it| Ok(it.setting(Kind::Period, size)?.time()))?,
            network: defaults.network.changed(network.unwrap_or_default()),
            manual: of_network("manual").map_or(Ok(false), |manual| manual.flag())?,
            links: links.map_or(Ok(Vec::new()), |links| read_links(&links, size, &regions))?,
            disk: root.optional("disk_ms", Field::span)?.unwrap_or(defaults.disk),
            section: root
                .optional(defaults.section_key(), |field| model.read_section(field, size))?
                .unwrap_or_else(|| model.default_section()),
            options: root
                .optional("options", |field| field.settings(&options, size))?
                .unwrap_or_default(),
            initial: root
                .optional("initial", |field| defaults.read_initial(field, size))?
                .unwrap_or_default(),
            broken: root
                .optional("broken", |field| defaults.read_broken(field))?
                .unwrap_or_default(),
            actions: root.optional("actions", read_actions)?.unwrap_or_default(),
            captions: root
                .optional("captions", |field| Caption::read_all(field, size))?
                .unwrap_or_default(),
            exercise: None,
            regions,
        };
        scenario.exercise =
            root.optional("exercise", |it| Exercise::read(it, algorithm, scenario.actions.len()))?;
        scenario.check_starting_values()?;
        (algorithm.check)(&scenario.setup()).map_err(|(path, cause)| Problem::at(path, cause))?;
        model.check(&scenario)?;
        Ok(scenario)
    }
}

impl Scenario {
    /// The key of its model's own section. Without one, it is a key that no scenario has.
    pub(super) fn section_key(&self) -> &'static str {
        self.algorithm.model().shape().section.unwrap_or_default()
    }

    /// The revision of its algorithm with which a scenario was saved. `None` is a file that was written by hand.
    pub fn saved_revision(value: &Value) -> Result<Option<u32>, Problem> {
        let root = Field::new(value, "");
        let stated = root.optional("revision", |revision| revision.count(1, u32::MAX))?;
        // Only the first release wrote a format with no revision.
        Ok(stated.or(root.get("format").map(|_| 1)))
    }

    pub(super) fn initial_specs(&self) -> impl Iterator<Item = &InitialSpec> {
        [&DOWN].into_iter().chain(&self.algorithm.initial)
    }

    fn read_initial(&self, field: &Field, size: usize) -> Result<Vec<(NodeId, Settings)>, Problem> {
        let specs: Vec<_> = self.initial_specs().map(|spec| (spec.key, spec.kind)).collect();
        let mut initial: Vec<(NodeId, Settings)> = Vec::new();
        for (key, state) in field.entries()? {
            let node = state.node_of_key(key, size)?;
            match initial.binary_search_by_key(&node, |(node, _)| *node) {
                Ok(_) => return Err(state.problem(phrase!("problem.repeated_node", id = node.0))),
                Err(place) => initial.insert(place, (node, state.settings(&specs, size)?)),
            }
        }
        Ok(initial)
    }

    fn read_broken(&self, field: &Field) -> Result<Vec<&'static str>, Problem> {
        let mut rules: Vec<_> = self.algorithm.rules.iter().map(|rule| rule.name).collect();
        let named = field
            .items(limits::ACTIONS)?
            .iter()
            .map(|item| item.choice(&rules))
            .collect::<Result<Vec<_>, _>>()?;
        rules.retain(|rule| named.contains(rule));
        Ok(rules)
    }

    /// The scenario with its defaults left out, as saved files hold it.
    pub fn to_json(&self) -> Value {
        let defaults = Scenario::new(&self.algorithm);
        let unless = |default: bool, value: Value| if default { Value::Null } else { value };
        json::object([
            ("format", FORMAT.into()),
            ("title", self.title.clone().into()),
            ("algorithm", self.algorithm.name.into()),
            ("revision", self.algorithm.revision().into()),
            (self.algorithm.size_key().0, unless(self.size == defaults.size, self.size.into())),
            ("names", self.names_json()),
            ("seed", unless(self.seed == defaults.seed, self.seed.into())),
            ("until_ms", self.until.map(time::to_json).into()),
            ("progress_ms", self.progress.map(time::to_json).into()),
            ("regions", Region::all_to_json(&self.regions)),
            (
                "network",
                unless(
                    self.network == defaults.network && self.links.is_empty() && !self.manual,
                    self.network_json(Some(defaults.network)),
                ),
            ),
            ("disk_ms", unless(self.disk == Span::default(), self.disk.to_json())),
            ("options", unless(self.options.is_empty(), self.options.to_json())),
            (self.section_key(), self.section.clone()),
            (
                "initial",
                unless(self.initial.is_empty(), self.initial_json(&|_, state| state.to_json())),
            ),
            ("broken", unless(self.broken.is_empty(), self.broken.clone().into())),
            ("actions", unless(self.actions.is_empty(), self.actions_json())),
            ("captions", self.captions_json()),
            ("exercise", self.exercise_json()),
        ])
    }

    /// The scenario with every default filled in. `initial` lists only the nodes that it names.
    pub fn to_full_json(&self) -> Value {
        let state = |node, _: &Settings| {
            json::object(
                self.initial_specs()
                    .map(|spec| (spec.key, self.setup().initial(node, spec).to_json())),
            )
        };
        let in_cluster = |value| if self.algorithm.has_network() { value } else { Value::Null };
        json::object([
            ("format", FORMAT.into()),
            ("title", self.title.clone().into()),
            ("algorithm", self.algorithm.name.into()),
            ("revision", self.algorithm.revision().into()),
            (self.algorithm.size_key().0, self.size.into()),
            ("names", self.names_json()),
            ("seed", self.seed.into()),
            ("until_ms", (!self.ends_by_itself()).then(|| time::to_json(self.end())).into()),
            ("progress_ms", self.progress.map(time::to_json).into()),
            ("regions", Region::all_to_json(&self.regions)),
            ("network", in_cluster(self.network_json(None))),
            ("disk_ms", in_cluster(self.disk.to_json())),
            ("options", self.all_options_json()),
            (self.section_key(), self.algorithm.model().describe_section(self).full),
            ("initial", in_cluster(self.initial_json(&state))),
            ("broken", in_cluster(self.broken.clone().into())),
            ("actions", self.actions_json()),
            ("captions", self.captions_json()),
            ("exercise", self.exercise_json()),
        ])
    }

    /// Every option's value, stated or by default.
    pub(crate) fn all_options_json(&self) -> Value {
        self.options_json(&|_| true)
    }

    /// The options that are stated, or whose defaults may yet change.
    pub(crate) fn linked_options_json(&self) -> Value {
        let is_later = |key| self.algorithm.later_options.iter().any(|spec| spec.key == key);
        self.options_json(&|key| !is_later(key) || self.options.get(key).is_some())
    }

    fn options_json(&self, is_wanted: &dyn Fn(&'static str) -> bool) -> Value {
        let wanted = self.algorithm.options.iter().filter(|spec| is_wanted(spec.key));
        json::object(wanted.map(|spec| (spec.key, self.setup().option(spec).to_json())))
    }

    /// Leaves an option to its default again, if that is its value, so that it follows other settings.
    pub(crate) fn unstate(&mut self, spec: &OptionSpec) {
        if self.options.get(spec.key) == Some(&(spec.default)(&self.setup())) {
            self.options.0.retain(|(key, _)| *key != spec.key);
        }
    }

    fn network_json(&self, unless: Option<Conditions>) -> Value {
        let mut network = self.network.change_from(unless).to_json();
        json::set(&mut network, "manual", self.manual.then_some(true).into());
        if !self.links.is_empty() {
            network["links"] = self.links.iter().map(LinkSetting::to_json).collect();
        }
        network
    }

    fn initial_json(&self, state: &dyn Fn(NodeId, &Settings) -> Value) -> Value {
        let mut object = json::object([]);
        for (node, stated) in &self.initial {
            json::set(&mut object, &node.0.to_string(), state(*node, stated));
        }
        object
    }

    fn captions_json(&self) -> Value {
        (!self.captions.is_empty())
            .then(|| self.captions.iter().map(Caption::to_json).collect::<Value>())
            .into()
    }

    fn actions_json(&self) -> Value {
        self.actions.iter().map(TimedAction::to_json).collect()
    }
}
