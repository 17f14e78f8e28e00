//! Remembers what handlers and checks have done, so that each runs once for each state and input.
//!
//! Millions of states are made of a few thousand nodes and histories. So nearly every step is two look-ups in
//! [`Known`], which threads share. What it lacks, one thread works out, and so nodes need not be `Send`.

use super::interner::{Interner, footprint};
use super::nodes::{Handled, Input, Nodes, Output, Sent};
use hustings_protocol::{Answer, NodeId, Observation, Request, RequestId};
use hustings_sim::checks::Checks;
use hustings_sim::engine::{RunState, Schedule};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// What a node does with an input.
pub struct Reaction {
    /// The node as it is afterwards.
    pub local: u32,
    /// What the checks are shown, if anything.
    pub shown: Option<u32>,
    pub outputs: Box<[Output]>,
}

/// Something that is not yet [`Known`].
#[derive(Clone, Copy, Debug)]
pub enum Question {
    Reaction(u32, Input),
    /// What becomes of a history that is shown something.
    Verdict(u32, u32),
}

/// A node with its running timers.
#[derive(Hash)]
pub struct Local {
    id: NodeId,
    node: u32,
    /// Ascending.
    pub timers: Vec<u32>,
}

pub struct Known {
    pub locals: Interner<Local>,
    /// Each message's sender and receiver.
    pub routes: Vec<(NodeId, NodeId)>,
    /// `None` if a script fails.
    pub reactions: FxHashMap<(u32, Input), Option<Reaction>>,
    /// `None` if a promise breaks.
    pub verdicts: FxHashMap<(u32, u32), Option<u32>>,
}

impl Known {
    pub fn new() -> Known {
        let (routes, reactions, verdicts) = Default::default();
        Known { locals: Interner::new(), routes, reactions, verdicts }
    }

    pub fn local(&mut self, id: NodeId, node: u32, mut timers: Vec<u32>) -> u32 {
        timers.sort_unstable();
        timers.dedup();
        self.locals.id(Local { id, node, timers }, |_| ALLOCATION)
    }

    pub fn note_route(&mut self, Sent { message, route }: Sent) {
        self.routes.resize(self.routes.len().max(message as usize + 1), route);
        self.routes[message as usize] = route;
    }
}

/// About what a short list costs on the heap, with the allocator's own share.
const ALLOCATION: usize = 48;

/// All that one event shows the checks.
#[derive(Hash)]
struct Shown {
    id: NodeId,
    request: Option<Request>,
    observations: Vec<Observation>,
    answers: Vec<(RequestId, Answer)>,
}

#[derive(Clone, Hash)]
struct History {
    checks: Checks,
    /// Only the first answer to a request counts. Ascending.
    unanswered: Vec<RequestId>,
}

/// Answers [`Question`]s by running the algorithm's handlers and the simulator's checks.
pub struct Evaluator {
    pub nodes: Box<dyn Nodes>,
    shown: Interner<Shown>,
    histories: Interner<History>,
    /// It holds the values of the writes.
    schedule: Rc<Schedule>,
    outputs: usize,
}

impl Evaluator {
    pub fn new(nodes: Box<dyn Nodes>, schedule: Rc<Schedule>) -> Evaluator {
        let (shown, histories) = (Interner::new(), Interner::new());
        Evaluator { nodes, shown, histories, schedule, outputs: 0 }
    }

    pub fn history(&mut self, checks: Checks, unanswered: Vec<RequestId>) -> u32 {
        let heap = |it: &History| it.checks.footprint() + 16 * ALLOCATION;
        self.histories.id(History { checks, unanswered }, heap)
    }

    pub fn answer(&mut self, question: Question, known: &mut Known) {
        match question {
            Question::Reaction(local, input) => {
                let reaction = self.react(local, input, known);
                known.reactions.insert((local, input), reaction);
            }
            Question::Verdict(history, shown) => {
                known.verdicts.insert((history, shown), self.judge(history, shown));
            }
        }
    }

    fn react(&mut self, local: u32, input: Input, known: &mut Known) -> Option<Reaction> {
        let &Local { id, node, ref timers } = known.locals.get(local);
        let Handled { node, timers, outputs, observations, answers, has_failed } =
            self.nodes.handle(node, timers.clone(), input);
        if has_failed {
            return None;
        }
        for &output in &outputs {
            if let Output::Send(sent) = output {
                known.note_route(sent);
            }
        }
        self.outputs += if outputs.is_empty() { 0 } else { 16 + size_of_val(&outputs[..]) };
        let request = if let Input::Request(request) = input { Some(request) } else { None };
        let shows = request.is_some() || !observations.is_empty() || !answers.is_empty();
        let heap = |it: &Shown| size_of_val(&it.observations[..]) + 2 * ALLOCATION;
        let shown =
            shows.then(|| self.shown.id(Shown { id, request, observations, answers }, heap));
        Some(Reaction { local: known.local(id, node, timers), shown, outputs: outputs.into() })
    }

    fn judge(&mut self, history: u32, shown: u32) -> Option<u32> {
        let History { mut checks, mut unanswered } = self.histories.get(history).clone();
        let Shown { id, request, observations, answers } = self.shown.get(shown);
        let mut run = RunState::new(Rc::clone(&self.schedule));
        run.events = 1;
        if let &Some(request) = request {
            unanswered.insert(unanswered.partition_point(|&it| it < request.id()), request.id());
            checks.on_request(request);
        }
        checks.observe(*id, observations, &mut run);
        let is_first = |(request, _): &&_| {
            unanswered.binary_search(request).map(|place| unanswered.remove(place)).is_ok()
        };
        // The simulator shows an event's answers from its last to its first.
        for &(request, answer) in Vec::from_iter(answers.iter().filter(is_first)).into_iter().rev()
        {
            checks.on_answer(*id, request, answer, &mut run);
        }
        run.violations.is_empty().then(|| self.history(checks, unanswered))
    }

    /// Roughly how many bytes it and its answers take.
    pub fn footprint(&self, known: &Known) -> usize {
        let values = self.nodes.footprint() + self.shown.footprint() + self.histories.footprint();
        let answers = footprint(&known.reactions) + footprint(&known.verdicts) + self.outputs;
        values + answers + known.locals.footprint() + size_of_val(&known.routes[..])
    }
}
