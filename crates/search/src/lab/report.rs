//! An experiment's results as JSON.

use super::tally::number;
use super::{Cell, Experiment, Seeds, Statistic, Tally, cap};
use hustings_sim::input::json;
use hustings_sim::scenario::Scenario;
use hustings_sim::time;
use serde_json::Value;

/// A cell's tally, and the seeds that its trials had.
pub type Measured = (Tally, Seeds);

impl Experiment {
    /// Whether someone stopped a cell's trials before all had run.
    pub fn is_stopped(&self, tally: &Tally) -> bool {
        tally.trials < self.trials && !tally.is_given_up()
    }

    /// A cell's statistics, and what they are of.
    pub(super) fn cell_report(&self, cell: &Cell, (tally, seeds): &Measured) -> Value {
        let mut report = tally.report(*seeds);
        report["planned_trials"] = self.trials.into();
        report["stopped"] = self.is_stopped(tally).into();
        report["cap_ms"] = time::to_json(cap(&cell.scenario));
        let scenario = Scenario { captions: Vec::new(), exercise: None, ..cell.scenario.clone() };
        report["scenario"] = scenario.to_full_json();
        report
    }

    /// The statistics of the only cell or, if there are several, of each under `results`.
    pub fn report(&self, results: &[Measured]) -> Value {
        if let ([only], "") = (results, &*self.sweep.points[0].label) {
            return self.cell_report(&self.cells[0], only);
        }
        let entry = |(cell, measured): (&Cell, &Measured)| {
            let point = &self.sweep.points[cell.point];
            let value = point.x.map_or(point.label.as_str().into(), |x| number(Some(x)));
            let series = self.series[cell.series].label.as_str();
            let mut entry = json::object([("series", series.into()), ("value", value)]);
            if let Value::Object(report) = self.cell_report(cell, measured) {
                report.into_iter().for_each(|(key, value)| json::set(&mut entry, &key, value));
            }
            if let Some(reference) = &self.series[cell.series].reference {
                let value = |it| number(self.reference(cell, reference.metric, it));
                let values = json::object(Statistic::ALL.map(|it| (it.name(), value(it))));
                json::set(&mut entry, "reference", values);
            }
            entry
        };
        let total = |count: fn(&Tally) -> u32| {
            results.iter().map(|(tally, _)| u64::from(count(tally))).sum::<u64>().into()
        };
        json::object([
            ("title", self.title.clone().into()),
            ("parameter", self.sweep.label.as_str().into()),
            ("figure", self.metric.map(|it| it.name).into()),
            ("trials", total(|tally| tally.trials)),
            ("violations", total(|tally| tally.violations.count)),
            ("unfinished", total(|tally| tally.unfinished.count)),
            ("stopped", results.iter().any(|(tally, _)| self.is_stopped(tally)).into()),
            ("results", self.cells.iter().zip(results).map(entry).collect()),
        ])
    }
}
