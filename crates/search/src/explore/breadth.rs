//! The breadth-first search itself, in batches of a few thousand states.
//!
//! A batch is cut into parts of a fixed size. Threads take the steps of each part, and then fill each shard from
//! the parts in their order. So no result depends on how many threads there are, or on which is quicker.

use super::cache::Evaluator;
use super::state::State;
use super::steps::{Halt, Queue, Rules, Step};
use super::visited::{self, Inbox, SHARDS, Shard};
use hustings_text::Phrase;

/// Work that any thread may do.
pub type Job<'a> = Box<dyn FnOnce() + Send + 'a>;
/// Does all of some jobs, in any order, before it returns.
pub type Spread<'a> = &'a dyn Fn(Vec<Job<'_>>);

/// Does jobs one after another, on this thread.
pub fn in_turn(jobs: Vec<Job<'_>>) {
    jobs.into_iter().for_each(|job| job());
}

const MOST_PARTS: usize = 64;
/// Roughly how many bytes of successors a part may make. A state has about as many steps as bytes.
const PART_BYTES: usize = 1 << 16;

/// Why a batch was the last.
pub enum End {
    Exhausted,
    /// These steps from the start end in a halt. Each comes with the state that it is taken in.
    Halted(Vec<(State, Step)>, Halt),
    Memory,
    Stopped(Phrase),
}

/// Some records of one shard, and what their steps lead to.
struct Part {
    shard: usize,
    records: std::ops::Range<usize>,
    inboxes: Vec<Inbox>,
    /// The states that need something which is not yet known, by where their records start.
    deferred: Vec<usize>,
    halt: Option<(usize, Step, Halt)>,
    scratch: Scratch,
}

struct Scratch {
    state: State,
    next: State,
    steps: Vec<Step>,
    queue: Queue,
    bytes: Vec<u8>,
}

impl Scratch {
    fn new(start: &State) -> Scratch {
        let (steps, queue, bytes) = Default::default();
        Scratch { state: start.clone(), next: start.clone(), steps, queue, bytes }
    }

    /// Takes each step that a packed state allows.
    fn expand(
        &mut self,
        rules: &Rules,
        packed: &[u8],
        mut found: impl FnMut(Step, Result<&[u8], Halt>),
    ) {
        let Scratch { state, next, steps, queue, bytes } = self;
        state.unpack(packed);
        rules.list_steps(state, steps);
        for &step in &*steps {
            next.copy(state);
            match rules.take(next, step, queue) {
                Ok(()) if rules.prunes && rules.is_idle(state, next, step) => {}
                Ok(()) => {
                    next.pack(bytes);
                    found(step, Ok(bytes));
                }
                Err(halt) => found(step, Err(halt)),
            }
        }
    }
}

impl Part {
    /// Expands the record that starts at a place, and gives its end. Asking again does no harm, as a shard takes
    /// no state twice.
    fn expand(&mut self, rules: &Rules, all: &[u8], start: usize) -> usize {
        let mut rest = &all[start..];
        let (packed, _) = visited::read(&mut rest).expect("a part holds whole records");
        self.scratch.expand(rules, packed, |step, result| match result {
            Ok(next) => visited::address(&mut self.inboxes, next, self.shard as u8),
            Err(Halt::Unknown(_)) if self.deferred.last() == Some(&start) => {}
            Err(Halt::Unknown(_)) => self.deferred.push(start),
            Err(halt) => _ = self.halt.get_or_insert((start, step, halt)),
        });
        all.len() - rest.len()
    }

    fn expand_all(&mut self, rules: &Rules, all: &[u8]) {
        self.inboxes.iter_mut().for_each(Inbox::clear);
        let mut start = self.records.start;
        while start < self.records.end {
            start = self.expand(rules, all, start);
        }
    }
}

pub struct Breadth {
    pub rules: Rules,
    pub evaluator: Evaluator,
    pub start: State,
    /// Every state within this many steps has been reached. Those at it are being expanded.
    pub depth: usize,
    shards: Vec<Shard>,
    /// The first record of this depth that is in no batch yet: its shard, and its place there.
    next: (usize, usize),
    parts: Vec<Part>,
}

impl Breadth {
    pub fn new(rules: Rules, evaluator: Evaluator, start: State) -> Breadth {
        let (mut inboxes, mut packed) = (new_inboxes(), Vec::new());
        start.pack(&mut packed);
        visited::address(&mut inboxes, &packed, 0);
        let shard = |inbox| {
            let mut shard = Shard::default();
            shard.take_in([inbox].into_iter());
            shard.close_depth();
            shard
        };
        let shards = inboxes.iter().map(shard).collect();
        Breadth { rules, evaluator, start, depth: 0, shards, next: (0, 0), parts: Vec::new() }
    }

    pub fn states(&self) -> u64 {
        self.shards.iter().map(|shard| shard.len() as u64).sum()
    }

    /// Roughly how many bytes it will take once the shards have taken in so many parts.
    pub fn footprint(&self, parts: usize) -> u64 {
        let shard = |(place, shard): (usize, &Shard)| {
            let room = shard.room_for(self.parts[..parts].iter().map(|it| &it.inboxes[place]));
            room.footprint() + shard.footprint_of_depths()
        };
        let inboxes = self.parts.iter().flat_map(|part| &part.inboxes).map(Inbox::footprint);
        let all = self.shards.iter().enumerate().map(shard).chain(inboxes);
        all.chain([self.evaluator.footprint(&self.rules.known)]).map(|bytes| bytes as u64).sum()
    }

    /// Expands one batch. After an error it must not be called again.
    pub fn advance(
        &mut self,
        spread: Spread,
        memory: u64,
        must_stop: &dyn Fn() -> Option<Phrase>,
    ) -> Result<(), End> {
        let count = self.cut_batch();
        let run = |jobs: Vec<Job>| match count {
            ..=1 => in_turn(jobs),
            _ => spread(jobs),
        };
        let Breadth { rules, shards, parts, depth, .. } = self;
        run(Vec::from_iter(parts[..count].iter_mut().map(|part| {
            let (rules, records) = (&*rules, shards[part.shard].at_depth(*depth));
            Box::new(move || part.expand_all(rules, records)) as Job
        })));
        self.expand_deferred(count, memory, must_stop)?;
        if self.footprint(count) > memory {
            return Err(End::Memory);
        }
        let parts = &self.parts[..count];
        let batch = Vec::from_iter(parts.iter().map(|part| &part.inboxes[..]));
        run(Vec::from_iter(self.shards.iter_mut().enumerate().map(|(place, shard)| {
            let inboxes = batch.iter().map(move |inboxes| &inboxes[place]);
            Box::new(move || shard.take_in(inboxes)) as Job
        })));
        if self.next.0 == SHARDS {
            self.shards.iter_mut().for_each(Shard::close_depth);
            if self.shards.iter().all(|shard| shard.at_depth(self.depth + 1).is_empty()) {
                return Err(End::Exhausted);
            }
            (self.depth, self.next) = (self.depth + 1, (0, 0));
        }
        Ok(())
    }

    /// Shares the next records out among parts, and says how many those are.
    fn cut_batch(&mut self) -> usize {
        let mut count = 0;
        while let (shard @ ..SHARDS, start) = self.next
            && count < MOST_PARTS
        {
            let all = self.shards[shard].at_depth(self.depth);
            let (mut rest, mut bytes) = (&all[start..], 0);
            while bytes < PART_BYTES
                && let Some((state, _)) = visited::read(&mut rest)
            {
                bytes += state.len().pow(2);
            }
            let records = start..all.len() - rest.len();
            self.next = if rest.is_empty() { (shard + 1, 0) } else { (shard, records.end) };
            if records.is_empty() {
                continue;
            }
            if count == self.parts.len() {
                let (inboxes, scratch) = (new_inboxes(), Scratch::new(&self.start));
                let (records, deferred, halt) = Default::default();
                self.parts.push(Part { shard, records, inboxes, deferred, halt, scratch });
            }
            (self.parts[count].shard, self.parts[count].records) = (shard, records);
            count += 1;
        }
        count
    }

    /// On this one thread, works out what the parts did not know. The first halt ends the search.
    fn expand_deferred(
        &mut self,
        count: usize,
        memory: u64,
        must_stop: &dyn Fn() -> Option<Phrase>,
    ) -> Result<(), End> {
        let others = self.footprint(0) - self.evaluator.footprint(&self.rules.known) as u64;
        for part in &mut self.parts[..count] {
            let all = self.shards[part.shard].at_depth(self.depth);
            for start in std::mem::take(&mut part.deferred) {
                let packed = visited::read(&mut &all[start..]).expect("a record starts there").0;
                let Scratch { state, next, steps, queue, .. } = &mut part.scratch;
                state.unpack(packed);
                self.rules.list_steps(state, steps);
                for &step in &*steps {
                    next.copy(state);
                    while let Err(Halt::Unknown(question)) = self.rules.take(next, step, queue) {
                        if let Some(why) = must_stop() {
                            return Err(End::Stopped(why));
                        } else if others + self.evaluator.footprint(&self.rules.known) as u64
                            > memory
                        {
                            return Err(End::Memory);
                        }
                        self.evaluator.answer(question, &mut self.rules.known);
                        next.copy(state);
                    }
                }
                part.expand(&self.rules, all, start);
            }
            if let Some((start, step, halt)) = part.halt {
                let shard = part.shard;
                return Err(End::Halted(self.way_to(shard, start, step), halt));
            }
        }
        Ok(())
    }

    /// The steps from the start to a state of the present depth, and one more.
    fn way_to(&self, shard: usize, start: usize, mut step: Step) -> Vec<(State, Step)> {
        let (mut way, mut scratch) = (Vec::new(), Scratch::new(&self.start));
        let records = &mut &self.shards[shard].at_depth(self.depth)[start..];
        let (mut state, mut parent) = visited::read(records).expect("a record starts there");
        for above in (0..self.depth).rev() {
            scratch.state.unpack(state);
            way.push((scratch.state.clone(), step));
            let mut records = self.shards[usize::from(parent)].at_depth(above);
            ((state, parent), step) = std::iter::from_fn(|| visited::read(&mut records))
                .find_map(|record| {
                    let mut leading = None;
                    scratch.expand(&self.rules, record.0, |step, next| {
                        leading = leading.or(next.is_ok_and(|it| it == state).then_some(step));
                    });
                    Some((record, leading?))
                })
                .expect("a state was reached from its parent's shard");
        }
        way.push((self.start.clone(), step));
        way.reverse();
        way
    }
}

fn new_inboxes() -> Vec<Inbox> {
    std::iter::repeat_with(Inbox::default).take(SHARDS).collect()
}
