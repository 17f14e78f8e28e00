//! One node's state machine.

mod display;
mod effects;

pub use display::{Display, MessageClass};
pub use effects::{Effects, Usage};

use crate::client::{Answer, Request, RequestId};
use crate::node::NodeId;
use crate::observation::Status;
use crate::operation::Operation;
use std::fmt::Debug;

/// One node of an algorithm. It sees its own state and its messages, and acts through [`Effects`].
///
/// Three handlers and [`status`](Protocol::status) are required. All else is optional.
#[expect(unused_variables, reason = "the defaults name their arguments for the reader")]
pub trait Protocol: Sized + 'static {
    /// What nodes send each other.
    type Message: Clone + Debug;
    /// The names of a node's timers, of which a run may use 255. If several run, the page shows the one
    /// that sorts first.
    type Timer: Clone + Ord + Debug;

    /// How nodes, messages and timers are shown.
    const DISPLAY: Display<Self> = Display::DEBUG;

    /// Whether its timers' names may differ from run to run, so that each run must forget the last one's.
    const MAKES_UP_TIMERS: bool = false;

    /// The node starts.
    fn on_start(&mut self, ctx: &mut impl Effects<Self>);

    /// A message arrives.
    fn on_message(&mut self, ctx: &mut impl Effects<Self>, from: NodeId, message: Self::Message);

    /// A timer runs out.
    fn on_timer(&mut self, ctx: &mut impl Effects<Self>, timer: Self::Timer);

    /// What the node believes. It is asked after each handler, so no change can escape the checks.
    fn status(&self) -> Status;

    /// Whether a leader has won its term. By default it has. Say no while it waits for others to confirm that.
    fn has_won(&self) -> bool {
        true
    }

    /// A crash has replaced the node with a new one, `self`, which takes over what was on disk.
    /// By default it takes nothing.
    fn recover(&mut self, crashed: Self) {}

    /// An action starts the node, which was down. By default this is `on_start`.
    fn on_restart(&mut self, ctx: &mut impl Effects<Self>) {
        self.on_start(ctx);
    }

    /// A `timeout` action makes the node suspect its leader. It is never called on a leader.
    fn on_suspicion(&mut self, ctx: &mut impl Effects<Self>) {
        ctx.note(crate::phrase!("{node} has no `on_suspicion`, so it does nothing."));
    }

    /// A client asks for something. By default it is refused.
    fn on_request(&mut self, ctx: &mut impl Effects<Self>, request: Request) {
        ctx.answer(request.id(), Answer::Refused { leader: None });
    }

    /// An operator asks for one of the [operations](crate::AlgorithmSpec::operations) that the algorithm takes.
    fn on_operation(&mut self, ctx: &mut impl Effects<Self>, operation: Operation) {}

    /// Whether the node may yet acknowledge a write that it has taken. Trials wait for it if so,
    /// as they do by default.
    fn may_acknowledge(&self, write: RequestId) -> bool {
        true
    }

    /// A connection opens. The nodes that are up at time 0 hear this of each other just before they start.
    fn on_connected(&mut self, ctx: &mut impl Effects<Self>, peer: NodeId) {}

    /// The node learns that a connection has closed. That news cannot cross a cut.
    fn on_disconnected(&mut self, ctx: &mut impl Effects<Self>, peer: NodeId) {}

    /// Whether a timer stands in for a look at the clock, and its handler only records that time has
    /// passed. The stage does not show such a timer, and it runs out even while its node is paused.
    fn is_hidden(timer: &Self::Timer) -> bool {
        false
    }

    /// What an `expire` action calls a timer. By default a string is its own name, and anything else is its
    /// `Debug` form in kebab case, such as `quorum-check`.
    fn timer_name(timer: &Self::Timer) -> String {
        name_from_debug(&format!("{timer:?}"))
    }

    /// `Some(self.clone())` makes rewinding fast. Without it, a run is replayed from its start.
    fn try_clone(&self) -> Option<Self> {
        None
    }
}

fn name_from_debug(debug: &str) -> String {
    if let Some(string) = debug.strip_prefix('"').and_then(|it| it.strip_suffix('"')) {
        return string.to_owned();
    }
    let mut name = String::new();
    for letter in debug.chars() {
        if letter.is_ascii_uppercase() && name.ends_with(|it: char| it.is_ascii_alphanumeric()) {
            name.push('-');
        }
        name.push(letter.to_ascii_lowercase());
    }
    name
}
