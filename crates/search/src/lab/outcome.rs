//! Which metrics a trial has, and what it says of them.

use hustings_sim::engine::{Measures, Metric, Reading, Simulation, Writes};
use hustings_sim::scenario::{Registry, Scenario};
use hustings_sim::time::Micros;

/// The metrics of every cluster, in the order of [`Outcome::cluster_readings`].
const CLUSTER: [Metric; 8] = [
    Metric::ELECTION,
    Metric::FAILOVER,
    Metric::MESSAGES,
    Metric::SPLIT_VOTES,
    Metric::SPLIT_RATE,
    Metric::LEADER_CHANGES,
    Metric::AVAILABILITY,
    Metric::COMMIT,
];

/// The metrics of a simulation's trials: a cluster's if it is one, and then its own.
pub fn metrics_of(simulation: &dyn Simulation) -> Vec<Metric> {
    let common = if simulation.cluster_status().is_some() { &CLUSTER[..] } else { &[] };
    [common, simulation.metrics()].concat()
}

/// The metrics of every algorithm, each once.
pub fn all_metrics(registry: &Registry) -> Vec<Metric> {
    let mut all = Vec::new();
    // A script has only a cluster's, and to start one would need a JavaScript engine.
    for algorithm in registry.iter().filter(|it| it.model().default_section().is_null()) {
        let mut metrics = metrics_of(&*Scenario::new(&algorithm).start());
        metrics.retain(|metric| !all.contains(metric));
        all.extend(metrics);
    }
    all
}

/// How a trial ended.
pub(super) struct Outcome {
    /// The totals at the scenario's end, and the times as far as they came to be known.
    pub measures: Measures,
    /// The same for the simulation's own metrics.
    pub own_readings: Vec<Reading>,
    pub writes: Writes,
    /// Writes that reached no node, as `"leader"` named none.
    pub missed_writes: u32,
    /// The time that the totals cover.
    pub length: Micros,
    /// What is still unknown had not happened by then.
    pub waited_until: Micros,
    /// How far past its end it ran to learn what it did.
    pub overtime: Micros,
    pub violated: bool,
    /// It met a limit, so its totals cover only a part of the run.
    pub limited: bool,
    pub is_cluster: bool,
    /// Whether an action could have taken the leader away.
    pub has_faults: bool,
}

impl Outcome {
    /// What it says of each metric, in the order of [`metrics_of`].
    pub fn readings(&self) -> impl Iterator<Item = Reading> {
        let common = self.is_cluster.then(|| self.cluster_readings());
        common.into_iter().flatten().chain(self.own_readings.iter().copied())
    }

    /// Whether a limit cut the trial short, so that nothing can be said of a metric.
    pub fn is_cut_short(&self, metric: &Metric) -> bool {
        let may_lose_leader = self.has_faults && self.measures.leader_lost.is_none();
        self.limited && (!metric.is_awaited || may_lose_leader && *metric == Metric::FAILOVER)
    }

    fn cluster_readings(&self) -> [Reading; CLUSTER.len()] {
        let &Outcome { ref measures, writes, length, waited_until, .. } = self;
        let awaited = |time: Option<Micros>, since: Micros| {
            time.map_or(Reading::Beyond(waited_until - since), Reading::Value)
        };
        let commit = match [writes.acknowledged, writes.pending].map(u64::from) {
            [0, 0] => Reading::Absent,
            [acknowledged, 0] => Reading::Value(writes.time / acknowledged),
            [acknowledged, pending] => {
                let time = writes.time + pending * (waited_until - length);
                Reading::Beyond(time / (acknowledged + pending))
            }
        };
        [
            awaited(measures.election, 0),
            measures.leader_lost.map_or(Reading::Absent, |lost| awaited(measures.failover, lost)),
            Reading::Value(measures.sent.into()),
            Reading::Value(measures.split_votes.into()),
            Reading::Value((measures.split_votes > 0).into()),
            Reading::Value(measures.leader_changes.into()),
            Reading::Value(Metric::ratio(measures.led, length)),
            commit,
        ]
    }
}
