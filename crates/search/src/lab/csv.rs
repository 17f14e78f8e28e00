//! An experiment's results as CSV.

use super::setup::LATENCY;
use super::tally::number;
use super::{Experiment, Measured, Metric, Statistic, metrics_of};
use hustings_sim::time;
use serde_json::Value;

/// The columns of a metric's report. An interval takes two, for its ends.
const COLUMNS: [&str; 12] = [
    "count",
    "unfinished",
    "min",
    "mean",
    "mean_ci",
    "median",
    "median_ci",
    "p99",
    "p99_ci",
    "max",
    "sd",
    "worst_seed",
];

/// The columns of a metric's report that say what its statistics lack.
const GAPS: [&str; 5] = ["absent", "mean_bound", "median_bound", "p99_bound", "max_bound"];
/// The columns of a cell's report that say what was left out.
const OMISSIONS: [&str; 11] = [
    "planned_trials",
    "stopped",
    "cap_ms",
    "missed_crashes",
    "leader_spared",
    "limited",
    "writes",
    "acknowledged",
    "refused",
    "unanswered",
    "missed_writes",
];
const SETUP: &str =
    "algorithm,rules_off,size,latency_min_ms,latency_max_ms,until_ms,settings,actions";

impl Experiment {
    /// A header, then a line for each metric of each cell.
    pub fn csv(&self, results: &[Measured]) -> Vec<String> {
        let ours = COLUMNS.map(|name| match name.ends_with("_ci") {
            true => format!("{name}_low,{name}_high"),
            false => name.to_owned(),
        });
        let theirs = Statistic::NAMES.map(|name| format!("reference_{name}"));
        let columns = [ours.join(","), theirs.join(","), GAPS.join(","), OMISSIONS.join(",")];
        let mut lines =
            vec![format!("series,value,figure,trials,violations,{},{SETUP}", columns.join(","))];
        for (place, (cell, measured)) in self.cells.iter().zip(results).enumerate() {
            let ((tally, seeds), whole) = (measured, self.cell_report(cell, measured));
            let mut metrics: Vec<Metric> = tally.metrics().collect();
            if metrics.is_empty() {
                // A point that was never reached still has its line.
                metrics.extend(
                    self.metric.or_else(|| metrics_of(&*cell.scenario.start()).first().copied()),
                );
            }
            for metric in metrics {
                let report = tally.readings(metric).report(metric, *seeds, tally.trials);
                let mut line = vec![
                    csv_text(&self.series[cell.series].label),
                    csv_text(&self.sweep.points[cell.point].label),
                    metric.name.to_owned(),
                    tally.trials.to_string(),
                    tally.violations.count.to_string(),
                ];
                let ours = COLUMNS.iter().flat_map(|name| match name.ends_with("_ci") {
                    true => vec![&report[name][0], &report[name][1]],
                    false => vec![&report[name]],
                });
                let theirs = Statistic::ALL.map(|it| number(self.reference(cell, metric, it)));
                let lacking =
                    GAPS.map(|it| &report[it]).into_iter().chain(OMISSIONS.map(|it| &whole[it]));
                line.extend(ours.chain(&theirs).chain(lacking).map(csv_value));
                line.extend(self.csv_setup(place));
                lines.push(line.join(","));
            }
        }
        lines
    }

    fn csv_setup(&self, cell: usize) -> [String; 8] {
        let scenario = &self.cells[cell].scenario;
        let ms = |time: Option<_>| csv_value(&time.map(time::to_json).into());
        let latency = self.setups[cell].states(LATENCY).then(|| scenario.latencies().span);
        let size = scenario.algorithm.size_key().0;
        let elsewhere = ["algorithm", size, LATENCY, "until_ms", "actions"];
        [
            scenario.algorithm.name.to_owned(),
            scenario.broken.join(" "),
            scenario.size.to_string(),
            ms(latency.map(|span| span.lo)),
            ms(latency.map(|span| span.hi)),
            ms((!scenario.ends_by_itself()).then(|| scenario.end())),
            csv_text(&self.setups[cell].line_without(&elsewhere)),
            csv_text(&self.actions[cell]),
        ]
    }
}

fn csv_value(value: &Value) -> String {
    if value.is_null() { String::new() } else { value.to_string() }
}

/// Quotes a user's text, on one line, so that no spreadsheet takes it for a formula.
pub(crate) fn csv_text(text: &str) -> String {
    let text = text.replace(char::is_control, " ");
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    format!("\"{}{}\"", if is_formula { "'" } else { "" }, text.replace('"', "\"\""))
}
