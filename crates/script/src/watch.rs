//! Lets a caller see the calls that nodes make deep within a run.

use crate::call::Call;
use crate::transition::Transition;
use std::cell::RefCell;
use std::rc::Rc;

/// A call that was made, with its chance, and what it came to.
pub type Seen = (Call, u32, Rc<Transition>);

thread_local! {
    static SEEN: RefCell<Option<Vec<Seen>>> = const { RefCell::new(None) };
}

/// Every call that nodes make while something runs.
pub fn watch(run: impl FnOnce()) -> Vec<Seen> {
    let outer = SEEN.replace(Some(Vec::new()));
    run();
    SEEN.replace(outer).unwrap_or_default()
}

/// Shows a call to whoever is [watching](watch).
pub fn show(call: &Call, chance: u32, transition: &Rc<Transition>) {
    SEEN.with_borrow_mut(|seen| {
        if let Some(seen) = seen {
            seen.push((call.clone(), chance, Rc::clone(transition)));
        }
    });
}
