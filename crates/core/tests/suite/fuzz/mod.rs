//! Feeds generated scenarios, links and experiments to their readers, and runs whatever they accept.
//! A case is a function of its number. To try other cases, and hear of slow ones:
//! `HUSTINGS_FUZZ=1000..200000 cargo test -p hustings-core --test suite fuzz:: -- --nocapture`

mod classroom;
mod damage;
mod dice;
mod exercise;
mod inputs;

use dice::Dice;
use std::ops::Range;
use std::panic::catch_unwind;
use std::time::{Duration, Instant};

const QUICK: Range<u32> = 0..400;
const SLOW: Duration = Duration::from_secs(2);

fn asked_for() -> Option<Range<u32>> {
    let range = std::env::var("HUSTINGS_FUZZ").ok()?;
    let (first, end) = range.split_once("..").expect("HUSTINGS_FUZZ is FIRST..END");
    Some(first.parse().unwrap()..end.parse().unwrap())
}

#[test]
fn no_input_panics_and_whatever_is_accepted_replays() {
    let cases = asked_for().unwrap_or(QUICK);
    let (mut accepted, mut failed) = (0, Vec::new());
    for case in cases.clone() {
        let mut dice = Dice::new(case);
        let text = inputs::any(&mut dice);
        let start = Instant::now();
        match catch_unwind(|| exercise::input(&text, &mut Dice::new(!case))) {
            Ok(was_accepted) => accepted += usize::from(was_accepted),
            Err(_) => {
                println!("Case {case} failed: {text:.4000}");
                failed.push(case);
            }
        }
        if start.elapsed() > SLOW {
            println!("Case {case} took {:.1?}: {text:.4000}", start.elapsed());
        }
    }
    println!("{accepted} of {} inputs were accepted", cases.len());
    assert!(failed.is_empty(), "these cases failed: {failed:?}");
    // Inputs that are all refused would leave the simulator untried.
    assert!(cases.len() < 100 || accepted > cases.len() / 3);
}
