//! An experiment: a scenario, the series to compare, and one parameter to sweep.

use super::change::Change;
use super::sweep::{Point, Sweep};
use super::{MOST_TRIALS, Metric, Setup, Statistic, all_metrics, setup};
use hustings_sim::input::{Field, Problem, json};
use hustings_sim::limits;
use hustings_sim::link::Link;
use hustings_sim::scenario::{Registry, Scenario};
use hustings_text::{Narrator, phrase};
use serde_json::Value;

/// The most series times points.
pub(super) const MOST_CELLS: usize = 256;
/// Charts have this many colours.
const MOST_SERIES: usize = 6;
/// The most bytes of scenario in all cells together.
const MOST_BYTES: usize = 8 * limits::SCENARIO_BYTES;
const LONGEST_LABEL: usize = 100;
/// A file's row names this many actions, and counts the others.
const MOST_LISTED_ACTIONS: usize = 20;
const KEYS: &[&str] =
    &["title", "scenario", "series", "sweep", "figure", "statistic", "log_scale", "trials"];

/// One curve.
#[derive(Clone, Debug)]
pub struct Series {
    /// Its name.
    pub label: String,
    /// What others found for it.
    pub reference: Option<Reference>,
    change: Change,
}

/// Values from a paper or a formula, to show beside ours.
#[derive(Clone, Debug)]
pub struct Reference {
    /// Where they come from.
    pub label: String,
    /// The metric that they are of.
    pub metric: Metric,
    /// For each statistic, the value at each point.
    values: [Vec<Option<f64>>; Statistic::ALL.len()],
}

/// One series at one point.
#[derive(Clone, Debug)]
pub struct Cell {
    /// The series' place.
    pub series: usize,
    /// The point's place.
    pub point: usize,
    /// What runs. With a trial's seed it is that trial.
    pub scenario: Scenario,
}

/// A checked experiment, with its labels in one language.
#[derive(Clone, Debug)]
pub struct Experiment {
    /// What its author calls it.
    pub title: Option<String>,
    /// What to look for, if it is a ready one.
    pub help: Option<String>,
    /// The curves: one at least.
    pub series: Vec<Series>,
    /// What varies. With nothing swept, it has one point and no label.
    pub sweep: Sweep,
    /// The metric that it is about, if it says.
    pub metric: Option<Metric>,
    /// The statistic that its curves show.
    pub statistic: Statistic,
    /// Whether its values span too much for a linear axis.
    pub log_scale: bool,
    /// How many trials each cell has.
    pub trials: u32,
    /// Every point of the first series, then of the second, and so on.
    pub cells: Vec<Cell>,
    /// Every metric that it could be about.
    pub(super) metrics: Vec<Metric>,
    /// Each cell in words.
    pub(super) setups: Vec<Setup>,
    /// Each cell's actions, at more length.
    pub(super) actions: Vec<String>,
}

impl Experiment {
    /// The JSON of an experiment in a file or a link. A scenario alone makes the plainest one.
    pub fn source(text: &str, registry: &Registry) -> Result<Value, Problem> {
        if let Some(file) = json::parse(text).ok().filter(|file| file.get("scenario").is_some()) {
            return Ok(file);
        }
        let link = Link::read(text, registry)?;
        let mut source = json::object([("scenario", link.scenario.to_json())]);
        if let Some(carried) = link.extras.get("experiment") {
            for (key, entry) in Field::new(carried, "experiment").entries()? {
                json::set(&mut source, key, entry.value.clone());
            }
        }
        Ok(source)
    }

    /// Reads an experiment, and checks the scenario of every cell.
    pub fn read(
        source: &Value,
        registry: &Registry,
        narrator: Narrator,
    ) -> Result<Experiment, Problem> {
        let root = Field::new(source, "");
        let base = registry.read(root.only(KEYS)?.require("scenario")?.value)?;
        let metrics = all_metrics(registry);
        let names: Vec<_> = metrics.iter().map(|metric| metric.name).collect();
        let metric = root.optional("figure", |it| Ok(metrics[place_among(it, &names)?]))?;
        let statistic = root.optional("statistic", |it| place_among(it, &Statistic::NAMES))?;

        let mut series = Vec::new();
        for field in root.optional("series", |list| list.items(MOST_SERIES))?.unwrap_or_default() {
            series.push(Series::read(&field, registry, metric, narrator)?);
        }
        if series.is_empty() {
            series.push(Series::of(Change::default()));
        }
        let (mut bases, mut unnamed) = (Vec::new(), Vec::new());
        for series in &mut series {
            let scenario = series.change.apply(&base).map_err(within(&series.label, narrator))?;
            unnamed.push(series.label.is_empty());
            if series.label.is_empty() {
                series.label = scenario.label(narrator);
            }
            bases.push(scenario);
        }
        let sweep = root.optional("sweep", |field| Sweep::read(field, &bases[0], narrator))?;
        let mut experiment = Experiment {
            title: root.optional("title", |title| label(title, narrator))?.or(base.title),
            help: source["title"]
                .as_str()
                .and_then(|it| ready_text(&format!("{it}.help"), narrator)),
            series,
            sweep: sweep.unwrap_or(Sweep {
                label: String::new(),
                path: None,
                points: vec![Point::default()],
            }),
            metric,
            statistic: Statistic::ALL[statistic.unwrap_or(0)],
            log_scale: root.optional("log_scale", Field::flag)?.unwrap_or(false),
            trials: root.optional("trials", |it| it.count(1, MOST_TRIALS))?.unwrap_or(1000),
            cells: Vec::new(),
            metrics,
            setups: Vec::new(),
            actions: Vec::new(),
        };
        experiment.fill_cells(&bases, narrator)?;
        let rows = experiment.cells.chunks(experiment.sweep.points.len());
        for ((series, row), is_unnamed) in experiment.series.iter_mut().zip(rows).zip(unnamed) {
            if is_unnamed && row.iter().all(|cell| !cell.scenario.broken.is_empty()) {
                series.label = narrator.say(&phrase!("lab.broken", label = series.label.as_str()));
            }
        }
        Ok(experiment)
    }

    fn fill_cells(&mut self, bases: &[Scenario], narrator: Narrator) -> Result<(), Problem> {
        let too_big = || phrase!("lab.problem.too_big", most = MOST_CELLS).into();
        if bases.len() * self.sweep.points.len() > MOST_CELLS {
            return Err(too_big());
        }
        let mut bytes = 0;
        for (series, base) in bases.iter().enumerate() {
            for (point, Point { change, .. }) in self.sweep.points.iter().enumerate() {
                let name = self.name(series, point, narrator);
                let scenario = change.apply(base).map_err(within(&name, narrator))?;
                if scenario.manual {
                    return Err(Problem::at("network.manual", phrase!("manual.problem.trials")));
                }
                bytes += scenario.to_json().to_string().len();
                if bytes > MOST_BYTES {
                    return Err(too_big());
                }
                self.setups.push(Setup::of(&scenario, narrator));
                self.actions.push(setup::actions(&scenario, MOST_LISTED_ACTIONS, narrator));
                self.cells.push(Cell { series, point, scenario });
            }
        }
        Ok(())
    }

    /// What a cell is called, such as "Raft, Nodes: 5".
    pub fn name(&self, series: usize, point: usize, narrator: Narrator) -> String {
        let (series, value) =
            (self.series[series].label.as_str(), &*self.sweep.points[point].label);
        match self.sweep.label.as_str() {
            _ if value.is_empty() => series.to_owned(),
            "" => [series, value].join(&narrator.text("text.comma")),
            parameter => narrator.say(&phrase!("lab.cell", series, parameter, value)),
        }
    }

    /// What others found for a cell, if the experiment says.
    pub fn reference(&self, cell: &Cell, metric: Metric, statistic: Statistic) -> Option<f64> {
        let reference = self.series[cell.series].reference.as_ref()?;
        *reference.values[statistic as usize]
            .get(cell.point)
            .filter(|_| reference.metric == metric)?
    }
}

impl Series {
    fn of(change: Change) -> Series {
        Series { label: String::new(), reference: None, change }
    }

    fn read(
        field: &Field,
        registry: &Registry,
        metric: Option<Metric>,
        narrator: Narrator,
    ) -> Result<Series, Problem> {
        if field.value.is_string() {
            let patch = json::object([("algorithm", registry.find(field)?.name.into())]);
            return Ok(Series::of(Change { patch: Some(patch), set: Vec::new() }));
        }
        field.only(&["label", "patch", "set", "reference"])?;
        Ok(Series {
            label: field.optional("label", |it| label(it, narrator))?.unwrap_or_default(),
            reference: field.optional("reference", |it| Reference::read(it, metric, narrator))?,
            change: Change::read(field)?,
        })
    }
}

impl Reference {
    fn read(
        field: &Field,
        metric: Option<Metric>,
        narrator: Narrator,
    ) -> Result<Reference, Problem> {
        field.only(&[&["label"][..], &Statistic::NAMES].concat())?;
        let mut reference = Reference {
            label: label(&field.require("label")?, narrator)?,
            metric: metric.ok_or_else(|| phrase!("problem.missing", key = "figure"))?,
            values: Default::default(),
        };
        for (name, values) in Statistic::NAMES.into_iter().zip(&mut reference.values) {
            for item in field.optional(name, |list| list.items(MOST_CELLS))?.unwrap_or_default() {
                let value = item.value.as_f64().filter(|value| *value >= 0.0);
                if value.is_none() && !item.value.is_null() {
                    return Err(item.expected(phrase!("lab.problem.a_number")));
                }
                values.push(value);
            }
        }
        Ok(reference)
    }
}

fn place_among(field: &Field, names: &[&'static str]) -> Result<usize, Problem> {
    let chosen = field.choice(names)?;
    Ok(names.iter().take_while(|&&name| name != chosen).count())
}

/// Ready experiments give catalogue keys for labels, so that they speak the reader's language.
fn ready_text(key: &str, narrator: Narrator) -> Option<String> {
    narrator.lookup(key).filter(|_| key.starts_with("lab.ready.")).map(str::to_owned)
}

pub(super) fn label(field: &Field, narrator: Narrator) -> Result<String, Problem> {
    let text = field.text()?;
    Ok(ready_text(&text, narrator).unwrap_or_else(|| text.chars().take(LONGEST_LABEL).collect()))
}

/// Says which series or cell a scenario's problem is in.
fn within<'a>(name: &'a str, narrator: Narrator<'a>) -> impl FnOnce(Problem) -> Problem + 'a {
    move |problem| match name {
        "" => problem,
        name => phrase!("lab.problem.within", name, cause = problem.message(narrator)).into(),
    }
}
