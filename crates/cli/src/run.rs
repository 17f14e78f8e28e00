//! `hustings run`.

use crate::input::{self, Source};
use crate::output::{Failure, Outcome, Output};
use hustings_core::Problem;
use hustings_core::engine::{Halt, Recorder, Simulation, Stop, Weight};
use hustings_core::frames::{Crowd, gather};
use hustings_core::scenario::Scenario;
use hustings_core::text::{Duration, Phrase};
use hustings_core::time::{Micros, Moment};

/// Events are told this many at a time, so that a long run needs little memory.
const BATCH: u32 = 1024;

#[derive(clap::Args)]
pub struct Run {
    #[command(flatten)]
    pub source: Source,
    /// Stop at this time, instead of at a link's playhead or the scenario's end
    #[arg(long, value_name = "MS", value_parser = input::milliseconds)]
    until: Option<Micros>,
    /// Use this seed instead of the scenario's
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
    /// Print the report as JSON instead of narrating
    #[arg(long)]
    json: bool,
    /// Narrate heartbeats too
    #[arg(long)]
    heartbeats: bool,
}

impl Run {
    pub fn execute(&self, output: &mut Output) -> Result<Outcome, Failure> {
        let link = self.source.read(output.narrator)?;
        let scenario =
            Scenario { seed: self.seed.unwrap_or(link.scenario.seed), ..link.scenario.clone() };
        let moment = self.until.map_or(link.moment(), Moment::from);
        let stop = scenario.stop_at(moment);
        let mut simulation = scenario.start();
        if self.json {
            simulation.run(stop, None);
            simulation.lazy_report(output.narrator).write(|line| output.line(line))?;
        } else {
            self.narrate(&scenario, &mut *simulation, stop, output)?;
        }
        output.remark_on_start(&scenario);
        output.warn_of_timers(&[&*scenario.start(), &*simulation]);
        let digest_at = |linked| {
            if linked == moment && scenario.seed == link.scenario.seed {
                return simulation.run_state().digest();
            }
            link.scenario.digest_at(linked)
        };
        link.mismatch(digest_at).inspect(|warning| output.warn(warning));
        match simulation.run_state().limit {
            Some(limit) => Err(Problem::from(limit.phrase()).into()),
            None if simulation.run_state().violations.is_empty() => Ok(Outcome::Fine),
            None => Ok(Outcome::Violated),
        }
    }

    fn narrate(
        &self,
        scenario: &Scenario,
        simulation: &mut (dyn Simulation + 'static),
        stop: Stop,
        output: &mut Output,
    ) -> Result<(), Failure> {
        let schedule = simulation.run_state().schedule.clone();
        let narrator = output.narrator.about(&schedule);
        if let Some(title) = &scenario.title {
            output.line(title)?;
        }
        for &rule in &scenario.broken {
            output.line(&narrator.say(&Phrase::new("cli.rule_off").with("rule", rule)))?;
        }
        let least = Weight::least_shown(self.heartbeats);
        let mut recorder = Recorder::Details(Vec::new());
        loop {
            let events = stop.events.min(simulation.run_state().events + BATCH);
            let halt = simulation.run(Stop { events, ..stop }, Some(&mut recorder));
            let shown = recorder.drain().into_iter().filter(|event| event.weight >= least);
            for Crowd { event, .. } in gather(shown, narrator) {
                let (ms, micros) = (event.at / 1000, event.at % 1000);
                output.line(&format!("{ms:>7}.{micros:03} ms  {}", event.tell(narrator)))?;
            }
            if halt != Halt::Events || events == stop.events {
                break;
            }
        }
        let state = simulation.run_state();
        let summary: Vec<String> =
            simulation.summary().iter().map(|part| narrator.say(part)).collect();
        let closing = Phrase::new("cli.closing")
            .with("time", Duration(state.now))
            .with("digest", state.digest());
        output.line("")?;
        output.line(&narrator.say(&closing.with("summary", summary.join(" · "))))?;
        for property in simulation.properties() {
            let label = narrator.text_at(&["property", property.0]);
            output.line(&match state.violations.iter().find(|it| it.property == *property) {
                Some(violation) => {
                    format!("✗ {label} ({}): {}", property.0, narrator.say(&violation.explanation))
                }
                None => format!("✓ {label}"),
            })?;
        }
        Ok(())
    }
}
