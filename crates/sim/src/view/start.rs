//! A starting state, as the page's editor shows it.

use serde_json::Value;

views! {
    /// Every node's starting state.
    pub struct StartingState {
        /// The keys that a node can have.
        pub fields: Vec<StartField>,
        /// Each node's value for each key, stated or by default, as a scenario writes it.
        #[cfg_attr(feature = "typescript", ts(type = "Record<string, any>[]"))]
        pub nodes: Vec<Value>,
        /// The shades that terms and rounds take in turn, as on the boards.
        pub shades: Vec<u8>,
        /// Why the algorithm could not have reached it, if so.
        pub remark: Option<String>,
    }

    /// One key of a node's starting state.
    pub struct StartField {
        /// Its name under the node in `initial`.
        pub key: String,
        /// Its label.
        pub label: String,
        /// What it takes.
        pub control: StartControl,
    }

    /// How a part of a starting state is entered.
    #[serde(tag = "kind", rename_all = "kebab-case")]
    pub enum StartControl {
        /// On or off.
        Flag,
        /// A whole number.
        Count {
            /// The least.
            min: i32,
            /// The most.
            max: u32,
        },
        /// A node, or none.
        Node,
        /// A cell for each entry, which holds a number.
        Log {
            /// What that number is called.
            unit: String,
            /// The most that it can be.
            max: u32,
        },
        /// How many of the node's first cells are committed.
        Commit,
        /// A ballot, or none.
        Ballot,
        /// A value in a ballot, or none.
        Proposal,
        /// A cell for each slot, which may hold one of those.
        Proposals,
    }
}
