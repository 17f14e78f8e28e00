//! A node that runs a script.

mod display;
mod narration;

use crate::call::{Call, Input};
use crate::data::Text;
use crate::fault::{Fault, kept};
use crate::program::Program;
use crate::transition::{Body, Effect, Entry, Transition};
use crate::watch;
use hustings_protocol::time::MILLISECOND;
use hustings_protocol::{
    Answer, Display, Effects, NodeId, Observation, Phrase, Protocol, Request, Role, Status, phrase,
};
use hustings_sim::random::{mix, scramble};
use narration::Telling;
use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

/// The names of timers in one run, and the types of messages.
const MOST_NAMES: usize = 250;
/// Events in one instant, and messages on their way at once, besides 8 for each pair of nodes.
const MOST_AT_ONCE: usize = 20_000;
/// What a timer of under a millisecond costs, counted in events, so that a run of them soon ends.
const WORK_OF_A_HASTY_TIMER: usize = 200;
/// [`Effects::charge`] counts this many items as one event.
const ITEMS_PER_EVENT: usize = 16;

/// One node of a script. Its state and its disk are text, so it is cheap to copy and to hash.
#[derive(Clone)]
pub struct Node {
    pub(crate) program: Rc<Program>,
    id: NodeId,
    size: u8,
    pub(crate) state: Text,
    pub(crate) disk: Text,
    pub(crate) belief: Belief,
    /// How many of its calls have used `Math.random`.
    draws: u32,
    /// All that it has ever committed, for the picture. The script cannot read it.
    pub(crate) commits: Rc<BTreeMap<u32, Rc<Entry>>>,
}

/// What a node last told `become`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Belief {
    pub role: Role,
    pub term: Option<u32>,
    pub leader: Option<NodeId>,
}

/// A script's message.
#[derive(Clone, Debug)]
pub struct Message {
    pub(crate) body: Rc<Body>,
    /// Whether it is a heartbeat, or the answer to one.
    pub(crate) is_routine: bool,
}

impl Hash for Message {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.body.text.hash(hasher);
    }
}

impl Hash for Node {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let Belief { role, term, leader } = self.belief;
        (&self.state, &self.disk, role as u8, term, leader, self.draws).hash(hasher);
    }
}

impl Node {
    pub(crate) fn new(program: Rc<Program>, id: NodeId, size: usize) -> Node {
        let (state, commits) = (Text::new("{}"), Rc::default());
        let belief = Belief { role: Role::Follower, term: None, leader: None };
        Node {
            program,
            id,
            size: size as u8,
            disk: state.clone(),
            state,
            belief,
            draws: 0,
            commits,
        }
    }

    /// Calls a handler and carries out its effects. `follows_routine` says whether a heartbeat set it off.
    fn handle(&mut self, ctx: &mut impl Effects<Node>, input: Input, follows_routine: bool) {
        if let Err(fault) = self.program.exports() {
            return ctx.fail(kept(fault.phrase()));
        }
        let (disk, state) = (self.disk.clone(), self.state.clone());
        let call = Call { id: self.id, size: self.size, disk, state, input };
        let stream = u64::from(ctx.seed()) << 8 | u64::from(self.id.0);
        let chance = scramble(mix(scramble(stream), self.draws.into())) as u32;
        let transition = self.program.transition(&call, chance);
        watch::show(&call, chance, &transition);
        ctx.charge(transition.work * ITEMS_PER_EVENT);
        let telling = Telling::new(self, &call, chance, &transition, follows_routine);
        telling.tell(ctx);
        let is_routine = telling.is_routine;
        let outcome = match &transition.fault {
            Some(fault) => Err(fault.clone()),
            None => self.apply(ctx, &call, &transition, is_routine).map_err(|(effect, why)| {
                Fault { line: self.program.traced(&call, chance).line(effect), ..why.into() }
            }),
        };
        if let Err(fault) = outcome {
            ctx.fail(kept(fault.in_handler(self.id, call.input.handler())));
        }
    }

    /// An effect that the run cannot take ends this, with its place and the reason.
    fn apply(
        &mut self,
        ctx: &mut impl Effects<Node>,
        call: &Call,
        transition: &Transition,
        is_routine: bool,
    ) -> Result<(), (usize, Phrase)> {
        let mut wrote = transition.disk != self.disk;
        (self.disk, self.state) = (transition.disk.clone(), transition.state.clone());
        self.draws += u32::from(transition.has_drawn);
        for (place, effect) in transition.effects.iter().enumerate() {
            if let Some((receivers, body)) = effect.sent(call) {
                let is_routine = is_routine && !body.has_cargo;
                for to in receivers {
                    let message = Message { body: Rc::clone(body), is_routine };
                    ctx.send_after_disk(to, std::mem::take(&mut wrote), message);
                }
            }
            match effect {
                Effect::Send(..) | Effect::Broadcast(_) => {}
                Effect::SetTimer(name, after) => {
                    if after.hi < MILLISECOND {
                        ctx.charge(WORK_OF_A_HASTY_TIMER * ITEMS_PER_EVENT);
                    }
                    ctx.set_timer(name.clone(), *after);
                }
                _ => {
                    self.apply_locally(ctx, effect).map_err(|why| (place, why))?;
                    continue;
                }
            }
            self.check_usage(ctx).map_err(|why| (place, why))?;
        }
        Ok(())
    }

    fn apply_locally(
        &mut self,
        ctx: &mut impl Effects<Node>,
        effect: &Effect,
    ) -> Result<(), Phrase> {
        match effect {
            Effect::ClearTimer(name) => ctx.cancel_timer(name.clone()),
            Effect::Become { .. } => self.belief = self.belief.after(effect),
            Effect::Commit(index, entry) => {
                ctx.observe(Observation::Decided(*index, entry.fingerprint));
                entry.words.iter().for_each(|&it| ctx.observe(Observation::Carried(*index, it)));
                if !self.has_committed(*index, entry) {
                    Rc::make_mut(&mut self.commits).insert(*index, Rc::clone(entry));
                }
            }
            Effect::Reply(request) if ctx.written(*request).is_none() => {
                return Err(phrase!("script.fault.wrong_request", value = u32::from(request.0)));
            }
            Effect::Reply(request) => ctx.answer(*request, Answer::Written { index: 0 }),
            _ => {}
        }
        Ok(())
    }

    pub(crate) fn has_committed(&self, index: u32, entry: &Entry) -> bool {
        self.commits.get(&index).is_some_and(|known| known.fingerprint == entry.fingerprint)
    }

    fn check_usage(&self, ctx: &impl Effects<Node>) -> Result<(), Phrase> {
        let (usage, most) = (ctx.usage(), MOST_AT_ONCE + 8 * usize::from(self.size).pow(2));
        match usage {
            it if it.timers > MOST_NAMES => {
                Err(phrase!("script.fault.timer_names", most = MOST_NAMES))
            }
            it if it.kinds > MOST_NAMES => Err(phrase!("script.fault.types", most = MOST_NAMES)),
            it if it.messages > most => Err(phrase!("script.fault.storm", most)),
            it if it.events_now > most => Err(phrase!("script.fault.standstill", most)),
            _ => Ok(()),
        }
    }
}

impl Belief {
    /// The belief after an effect. A term that `become` leaves out stays as it was.
    pub fn after(self, effect: &Effect) -> Belief {
        let Effect::Become { role, term, leader } = *effect else { return self };
        Belief { role, term: term.or(self.term), leader }
    }
}

impl Protocol for Node {
    type Message = Message;
    type Timer = Text;

    const DISPLAY: Display<Node> = display::DISPLAY;
    const MAKES_UP_TIMERS: bool = true;

    fn on_start(&mut self, ctx: &mut impl Effects<Self>) {
        self.handle(ctx, Input::Start, false);
    }

    fn on_message(&mut self, ctx: &mut impl Effects<Self>, from: NodeId, message: Message) {
        self.handle(ctx, Input::Message(from, message.body.text.clone()), message.is_routine);
    }

    fn on_timer(&mut self, ctx: &mut impl Effects<Self>, timer: Text) {
        self.handle(ctx, Input::Timer(timer), false);
    }

    fn on_suspicion(&mut self, ctx: &mut impl Effects<Self>) {
        self.handle(ctx, Input::Suspicion, false);
    }

    fn on_request(&mut self, ctx: &mut impl Effects<Self>, request: Request) {
        match ctx.written(request.id()).map(Text::new) {
            Some(value) => self.handle(ctx, Input::Write(value, request.id()), false),
            None => {
                ctx.note(phrase!("script.no_reads"));
                ctx.answer(request.id(), Answer::Refused { leader: None });
            }
        }
    }

    fn status(&self) -> Status {
        let Belief { role, term, leader } = self.belief;
        Status { role, leader, term: term.unwrap_or(0) }
    }

    fn has_won(&self) -> bool {
        self.belief.term.is_some()
    }

    fn recover(&mut self, crashed: Node) {
        (self.disk, self.draws, self.commits) = (crashed.disk, crashed.draws, crashed.commits);
    }

    fn timer_name(timer: &Text) -> String {
        (**timer).to_owned()
    }

    fn try_clone(&self) -> Option<Node> {
        Some(self.clone())
    }
}
