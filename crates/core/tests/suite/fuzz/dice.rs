//! Seeded choices, which favour the ends of every range.

use hustings_core::random::{Random, Stream};
use serde_json::{Value, json};

const TIMES: &[f64] =
    &[0.0, 0.001, 0.002, 1.0, 5.0, 15.0, 50.0, 150.0, 1000.0, 3_599_999.999, 3.6e6];
const TEXTS: &[&str] = &[
    "",
    "5",
    "leader",
    "值 🙂",
    "{node}",
    "</svg><script>",
    "\u{1b}[2J\r\n\0\u{202e}",
    "\"\\ // /* ,] %% ;#",
    "👩‍👩‍👧‍👦👩‍👩‍👧‍👦👩‍👩‍👧‍👦👩‍👩‍👧‍👦👩‍👩‍👧‍👦👩‍👩‍👧‍👦👩‍👩‍👧‍👦👩‍👩‍👧‍👦👩‍👩‍👧‍👦👩‍👩‍👧‍👦",
];

pub struct Dice(Random);

impl Dice {
    pub fn new(case: u32) -> Dice {
        Dice(Random::new(case, Stream::Hunt))
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.0.below(bound as u64) as usize
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    /// A value one time in `count`, and otherwise `null`, which readers take for absent.
    pub fn perhaps<T: Into<Value>>(
        &mut self,
        count: usize,
        make: impl FnOnce(&mut Dice) -> T,
    ) -> Value {
        self.one_in(count).then(|| make(self)).into()
    }

    pub fn list(&mut self, most: usize, mut make: impl FnMut(&mut Dice) -> Value) -> Value {
        (0..self.below(most + 1)).map(|_| make(self)).collect()
    }

    pub fn count(&mut self, min: u32, max: u32) -> u32 {
        let small = min.saturating_add(self.below(12) as u32).min(max);
        let any = min + self.0.below(u64::from(max - min) + 1) as u32;
        self.pick(&[min, max, any, small, small, small, small, small])
    }

    pub fn time(&mut self) -> f64 {
        let usual = [self.below(30) as f64, self.below(400_000) as f64 / 1000.0];
        if self.one_in(3) { self.pick(TIMES) } else { self.pick(&usual) }
    }

    pub fn range(&mut self) -> Value {
        let (a, b) = (self.time(), self.time());
        if self.one_in(2) { a.into() } else { json!([a.min(b), a.max(b)]) }
    }

    pub fn probability(&mut self) -> f64 {
        self.pick(&[0.0, 1e-12, 0.01, 0.1, 0.3, 0.5, 0.999_999_999_9, 1.0])
    }

    pub fn text(&mut self) -> Value {
        self.pick(TEXTS).into()
    }
}
