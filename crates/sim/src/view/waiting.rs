//! What a run on a manual network offers to do next.

use hustings_protocol::{MessageClass, NodeId};

views! {
    /// The messages and timers that wait to be chosen.
    #[derive(Default)]
    pub struct Waiting {
        /// The oldest messages, oldest first.
        pub messages: Vec<WaitingMessage>,
        /// How many messages wait in all.
        pub count: u32,
        /// The running timers, by node. A node's foremost comes first.
        pub timers: Vec<WaitingTimer>,
    }

    /// A message that waits.
    pub struct WaitingMessage {
        /// Names it for as long as it waits.
        pub serial: u32,
        /// Its sender.
        pub from: NodeId,
        /// Its receiver.
        pub to: NodeId,
        /// Its place on that link, as actions count it.
        pub place: u32,
        /// Its name and key value.
        pub label: String,
        /// What it does.
        pub class: MessageClass,
        /// Whether an older message on its link must arrive first.
        pub is_behind: bool,
    }

    /// A timer that runs.
    pub struct WaitingTimer {
        /// Its node.
        pub node: NodeId,
        /// Its name in actions.
        pub name: String,
        /// Its name in sentences.
        pub label: String,
        /// Whether it is the one that the stage shows.
        pub is_shown: bool,
    }

    /// How far a run on a manual network has got.
    #[derive(Copy)]
    pub struct Steps {
        /// How many actions have been taken.
        pub done: u32,
        /// How many the run has.
        pub total: u32,
    }
}
