//! Scenarios for property tests: random settings, under the faults that the hunt generates.

use hustings_core::hunt::Hunt;
use hustings_core::random::{Random, Stream};
use hustings_core::registry;
use hustings_core::scenario::{Algorithm, Kind, Scenario};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value, json};

/// One algorithm on some nodes. Everything else is drawn from the seed.
#[derive(Clone, Copy, Debug)]
pub struct Case {
    pub algorithm: &'static Algorithm,
    pub size: usize,
    pub seed: u32,
}

/// Checks `cases` cases of each algorithm that is `wanted`, the same ones every time.
pub fn check_where(wanted: fn(&Algorithm) -> bool, cases: u32, property: impl Fn(Case)) {
    // A longer search: HUSTINGS_THOROUGHNESS=100 cargo test --test suite properties::
    let factor = std::env::var("HUSTINGS_THOROUGHNESS").map_or(1, |it| it.parse().unwrap());
    for algorithm in
        Vec::from_iter(registry().iter()).leak().iter().filter(|algorithm| wanted(algorithm))
    {
        let config = Config {
            cases: cases * factor,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            max_shrink_iters: 4,
            ..Config::default()
        };
        let fits = |size| Scenario::new(algorithm).patched(&json!({ "nodes": size })).is_ok();
        let least = (1..=9usize).find(|&size| fits(size)).unwrap_or(1);
        let all = (least..=9, any::<u32>()).prop_map(|(size, seed)| Case { algorithm, size, seed });
        let outcome = TestRunner::new(config).run(&all, |case| {
            property(case);
            Ok(())
        });
        outcome.unwrap_or_else(|failure| panic!("{failure}"));
    }
}

pub fn check(cases: u32, property: impl Fn(Case)) {
    check_where(|_| true, cases, property);
}

pub fn is_cluster(algorithm: &Algorithm) -> bool {
    algorithm.actions().contains(&"crash") && algorithm.actions().contains(&"partition")
}

impl Case {
    pub fn random(self) -> Random {
        Random::new(self.seed, Stream::Workload)
    }

    /// Random options and no faults, with every rule in force.
    pub fn calm(self) -> Scenario {
        let (random, size) = (&mut self.random(), self.size);
        let mut scenario = Scenario { size, seed: self.seed, ..Scenario::new(self.algorithm) };
        if !is_cluster(self.algorithm) {
            scenario = Scenario { seed: self.seed, ..hustings_core::example(self.algorithm) };
        }
        let options = self.algorithm.options.iter().map(|spec| {
            let value = match spec.kind {
                Kind::Flag => (random.below(2) == 0).into(),
                Kind::Choice(names) => names[random.below(names.len() as u64) as usize].into(),
                Kind::Count(least, _) if random.below(2) == 0 => least.into(),
                Kind::Nodes if random.below(3) == 0 => {
                    (1..=size).filter(|_| random.below(2) == 0).collect()
                }
                _ => Value::Null,
            };
            json!({ "options": { spec.key: value } })
        });
        let slow_disk = self.seed.is_multiple_of(3).then(|| json!({ "disk_ms": [0, 8] }));
        // A draw that the algorithm refuses, such as no voters at all, leaves the default.
        options
            .chain(slow_disk)
            .fold(scenario, |scenario, patch| scenario.patched(&patch).unwrap_or(scenario))
    }

    /// One of the hunt's trials, in half of the cases with a rule off.
    pub fn stormy(self) -> Scenario {
        let calm = self.calm();
        let rules = &self.algorithm.rules;
        let rule = rules.get(self.random().below(2 * rules.len() as u64) as usize);
        let base = rule.map_or(calm.clone(), |rule| calm.patched(&calm.flip(rule)).unwrap());
        Hunt::new(&base, self.seed).map_or(base, |mut hunt| hunt.scenario(0))
    }
}
