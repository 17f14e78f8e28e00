//! Clients' requests and the answers that they get.

use super::world::{Due, World};
use crate::engine::{Fact, Measures, Writes, reported};
use crate::input::json;
use crate::time::{self, Micros, to_ms};
use crate::view::RequestView;
use hustings_protocol::{Answer, NodeId, Request, RequestId, Weight};
use hustings_text::{Narrator, Phrase, phrase};
use serde_json::Value;

fn request_phrase(request: Request) -> Phrase {
    match request {
        Request::Write(value) => phrase!("request.write", value),
        Request::Read(_) => phrase!("request.read"),
    }
}

fn answer_phrase(answer: Answer) -> Phrase {
    match answer {
        Answer::Written { .. } => phrase!("answer.written"),
        Answer::Value { value, .. } => phrase!("answer.value", value),
        Answer::Chosen(value) => phrase!("answer.chosen", value),
        Answer::Refused { leader: Some(leader) } => phrase!("answer.redirected", leader),
        Answer::Refused { leader: None } => phrase!("answer.refused"),
    }
}

#[derive(Clone, Copy)]
pub struct Exchange {
    request: Request,
    node: NodeId,
    asked_at: Micros,
    answer: Option<(Micros, Answer)>,
    /// An answer that cannot leave while a write blocks the node.
    blocked: Option<Answer>,
}

impl Exchange {
    pub fn to_json(self, narrator: Narrator) -> Value {
        let (outcome, value) = match (self.answer, self.request) {
            (Some((_, Answer::Value { value, .. })), _) => ("ok", value),
            (Some((_, Answer::Chosen(value))), _) => ("ok", Some(value)),
            (Some((_, Answer::Written { .. })), request) => ("ok", Some(request.id())),
            (Some((_, Answer::Refused { .. })), request) => ("refused", Some(request.id())),
            (None, request) => ("pending", Some(request.id())),
        };
        json::object([
            (
                "kind",
                if matches!(self.request, Request::Write(_)) { "write" } else { "read" }.into(),
            ),
            ("node", self.node.0.into()),
            ("at_ms", time::to_json(self.asked_at)),
            ("outcome", outcome.into()),
            ("value", reported(value.into(), narrator)),
            ("answered_ms", self.answer.map(|(at, _)| time::to_json(at)).into()),
        ])
    }

    pub fn view(&self, narrator: Narrator) -> RequestView {
        RequestView {
            node: self.node,
            label: narrator.say(&request_phrase(self.request)),
            asked_ms: to_ms(self.asked_at),
            answer: self.answer.map(|(_, answer)| narrator.say(&answer_phrase(answer))),
            answered_ms: self.answer.map(|(at, _)| to_ms(at)),
            refused: matches!(self.answer, Some((_, Answer::Refused { .. }))),
        }
    }
}

#[derive(Clone, Default)]
pub struct Clients {
    /// In order of asking, and so of ID.
    pub exchanges: Vec<Exchange>,
    /// Answers that the checker has yet to see.
    fresh: Vec<(RequestId, Answer)>,
}

impl Clients {
    pub fn clear(&mut self) {
        self.exchanges.clear();
        self.fresh.clear();
    }

    pub fn ask(&mut self, now: Micros, node: NodeId, request: Request, answer: Option<Answer>) {
        self.exchanges.push(Exchange {
            request,
            node,
            asked_at: now,
            answer: answer.map(|answer| (now, answer)),
            blocked: None,
        });
    }

    fn unanswered(&mut self, request: RequestId) -> Option<&mut Exchange> {
        let place = self.exchanges.binary_search_by_key(&request, |it| it.request.id()).ok()?;
        Some(&mut self.exchanges[place]).filter(|exchange| exchange.answer.is_none())
    }

    pub fn unanswered_requests(&self) -> Vec<RequestId> {
        self.exchanges.iter().filter(|it| it.answer.is_none()).map(|it| it.request.id()).collect()
    }

    pub fn has_fresh_answers(&self) -> bool {
        !self.fresh.is_empty()
    }

    pub fn take_fresh_answer(&mut self) -> Option<(RequestId, Answer)> {
        self.fresh.pop()
    }

    pub fn fill_measures(&self, measures: &mut Measures) {
        let is_write = |it: &&Exchange| matches!(it.request, Request::Write(_));
        measures.writes = self.exchanges.iter().filter(is_write).count() as u32;
        measures.acknowledged = self.writes(Micros::MAX).0.acknowledged;
    }

    /// The writes that were asked for up to a time, and where those without an answer wait.
    pub fn writes(&self, asked_by: Micros) -> (Writes, Vec<(NodeId, RequestId)>) {
        let (mut writes, mut pending) = (Writes::default(), Vec::new());
        for exchange in self.exchanges.iter().take_while(|it| it.asked_at <= asked_by) {
            match (exchange.request, exchange.answer) {
                (Request::Write(_), None) if exchange.blocked.is_some() => writes.pending += 1,
                (Request::Write(write), None) => pending.push((exchange.node, write)),
                (Request::Write(_), Some((at, Answer::Written { .. } | Answer::Chosen(_)))) => {
                    writes.acknowledged += 1;
                    writes.time += at - exchange.asked_at;
                }
                _ => {}
            }
        }
        (Writes { pending: writes.pending + pending.len() as u32, ..writes }, pending)
    }

    pub fn footprint(&self) -> usize {
        size_of_val(&self.exchanges[..])
    }
}

impl World {
    pub fn answer(&mut self, node: NodeId, request: RequestId, answer: Answer) {
        let end = self.blocked_until(node).filter(|_| !matches!(answer, Answer::Refused { .. }));
        let exchange = self.clients.unanswered(request).filter(|it| it.blocked.is_none());
        match (exchange, end) {
            (Some(exchange), Some(end)) => {
                exchange.blocked = Some(answer);
                self.run.note(Weight::Milestone, || phrase!("regions.event.answer_waits"));
                self.queue.push(end, Due::Answer { node, request, cause: self.run.current() });
            }
            (Some(_), None) => self.send_answer(request, answer),
            (None, _) => {}
        }
    }

    pub fn release_answer(&mut self, request: RequestId) {
        if let Some(answer) = self.clients.unanswered(request).and_then(|it| it.blocked.take()) {
            self.send_answer(request, answer);
        }
    }

    /// A crash loses the answers that a node has yet to send.
    pub fn drop_answers(&mut self, node: NodeId) {
        if self.setup.blocking_writes.is_some() {
            self.run.charge(self.clients.exchanges.len());
            let exchanges = self.clients.exchanges.iter_mut();
            exchanges.filter(|it| it.node == node).for_each(|it| it.blocked = None);
        }
    }

    fn send_answer(&mut self, request: RequestId, answer: Answer) {
        if let Some(exchange) = self.clients.unanswered(request) {
            exchange.answer = Some((self.run.now, answer));
            let asked = exchange.request;
            self.clients.fresh.push((request, answer));
            if !self.setup.scenario.algorithm.explains_itself {
                let (asked, answer) = (request_phrase(asked), answer_phrase(answer));
                self.run.note(Weight::Milestone, || phrase!("outcome.answer", asked, answer));
            }
            let (fact, value) = match answer {
                Answer::Written { index } => (const { Fact::named("written") }, index.into()),
                Answer::Value { index, .. } => (const { Fact::named("read") }, index.into()),
                Answer::Chosen(value) => {
                    (const { Fact::named("chosen") }, RequestId::word(Some(value)))
                }
                Answer::Refused { .. } => (const { Fact::named("refused") }, 0),
            };
            self.run.absorb(fact, u64::from(request.0) << 32 | value);
        }
    }
}
