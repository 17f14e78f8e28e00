//! What a search may say of its result, which is never more than it has shown.

use super::{Ending, Order, Search};
use hustings_sim::scenario::Scenario;
use hustings_text::{Narrator, Phrase, phrase};
use serde_json::{Value, json};

/// The size at which a search has a fair chance to finish.
const SMALL: usize = 3;

/// A count with its thousands set apart, as both languages write it.
fn grouped(count: u64) -> String {
    match count / 1000 {
        0 => count.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), count % 1000),
    }
}

impl Ending {
    /// The order that ends badly, if one was found.
    pub fn order(&self) -> Option<&Order> {
        match self {
            Ending::Violated(order, _) | Ending::Failed(order, _) => Some(order),
            Ending::Complete | Ending::CutShort(_) => None,
        }
    }
}

impl Search {
    /// The result, as `hustings explore --json` prints it.
    pub fn report(&self, ending: &Ending, narrator: Narrator) -> Value {
        let (violation, error) = match ending {
            Ending::Violated(order, it) => (
                Some(it.to_json(narrator.about(&order.scenario.start().run_state().schedule))),
                None,
            ),
            Ending::Failed(_, why) => (None, Some(narrator.about(&self.base.names).say(why))),
            Ending::Complete | Ending::CutShort(_) => (None, None),
        };
        let verdict = narrator
            .about(&self.base.start().run_state().schedule)
            .tell(&self.verdict(ending))
            .text;
        json!({
            "bounds": self.bounds.to_json(),
            "states": self.states(),
            "complete": *ending == Ending::Complete,
            "depth": self.depth(),
            "pruned": self.breadth.rules.prunes,
            "verdict": verdict,
            "error": error,
            "violation": violation,
            "steps": ending.order().map(|it| it.steps),
            "scenario": ending.order().map(|it| it.scenario.to_json()),
        })
    }

    fn verdict(&self, ending: &Ending) -> Vec<Phrase> {
        let (bounds, depth, own) = (self.bounds.phrase(), self.depth(), self.base.actions.len());
        let states = phrase!("explore.states", count = grouped(self.states()), one = self.states());
        let mut sentences = match ending {
            Ending::Complete => vec![phrase!("explore.complete", states, bounds)],
            Ending::Violated(Order { steps: 0, .. }, _) => vec![phrase!("explore.at_start")],
            Ending::Violated(Order { steps, .. }, _) => {
                vec![phrase!("explore.found", steps = *steps, bounds)]
            }
            Ending::Failed(Order { steps: 0, .. }, why) => vec![why.clone()],
            Ending::Failed(Order { steps, .. }, why) => {
                vec![phrase!("explore.failed", steps = *steps), why.clone()]
            }
            Ending::CutShort(why) => {
                vec![why.clone(), phrase!("explore.so_far", states, depth, bounds)]
            }
        };
        let is_cut = matches!(ending, Ending::CutShort(_));
        let is_alone = *ending == Ending::Complete && self.states() == 1;
        let remarks = [
            (is_cut && self.base.size > SMALL).then(|| phrase!("explore.try_fewer")),
            self.has_timed_leaders().then(|| phrase!("explore.unjudged")),
            is_alone.then(|| phrase!("explore.no_step")),
            (own > 0).then(|| phrase!("explore.after_actions", count = own)),
            (self.left_out > 0).then(|| phrase!("explore.left_out", count = self.left_out)),
        ];
        sentences.extend(remarks.into_iter().flatten());
        let Scenario { algorithm, broken, initial, .. } = &self.base;
        let has_every_rule = broken.is_empty() && !algorithm.rules.is_empty();
        let is_suspect =
            matches!(ending, Ending::Violated(..)) && has_every_rule && !initial.is_empty();
        let doubt = is_suspect.then(|| phrase!("explore.doubts_initial"));
        sentences.extend(self.base.why_unreachable().or(doubt));
        sentences
    }
}
