//! What an algorithm says of itself.

use crate::node::NodeSet;
use crate::observation::Property;
use crate::phrase::Phrase;
use crate::setting::Setting;
use crate::setup::{InitialSpec, OptionSpec, Rule, Setup};
use crate::time::Micros;
use crate::wait::Wait;

/// An algorithm's name, options and promises. Build on [`AlgorithmSpec::named`].
///
/// Its strings, if it has any, stand in the catalogues at `<name>.label`, `<name>.summary`,
/// `<name>.option.<key>`, `<name>.rule.<rule>` and `<name>.preset.<preset>`, the last three each with a `.help`.
#[derive(Clone, Debug)]
pub struct AlgorithmSpec {
    /// Its name in scenarios.
    pub name: &'static str,
    /// What each revision after the first corrected. A change to its runs adds one.
    pub corrections: Vec<&'static str>,
    /// The keys under `options`.
    pub options: Vec<OptionSpec>,
    /// The options that came after links had been saved without them. Their defaults must never change,
    /// so links leave those out.
    pub later_options: Vec<OptionSpec>,
    /// The keys under a node in `initial`, besides `down`.
    pub initial: Vec<InitialSpec>,
    /// The rules that `broken` can switch off.
    pub rules: Vec<Rule>,
    /// One-click settings.
    pub presets: Vec<Preset>,
    /// Refuses settings that are fine one by one but make no sense together.
    pub check: fn(&Setup) -> Result<(), Refusal>,
    /// Why it could not have reached the starting state with all its rules in force, if it can tell.
    pub why_unreachable: fn(&Setup) -> Option<Phrase>,
    /// The promises that are checked. No others are.
    pub properties: Vec<Property>,
    /// For [`Property::SPLIT_BRAIN`], which needs it, how long two leaders may overlap. It is given the
    /// network's longest one-way latency at that time.
    pub settling_time: Option<fn(&Setup, Micros) -> Micros>,
    /// If one loop of a node writes to disk, sends and ticks, the length of a tick. While such a node writes,
    /// its messages and answers wait, and it loses every tick but one.
    pub blocking_writes: fn(&Setup) -> Option<Micros>,
    /// The timeouts that must outlast a round trip, for the warning that they are too short.
    pub waits: fn(&Setup) -> Vec<Wait>,
    /// The catalogue key of its word for a term.
    pub term_word: &'static str,
    /// The nodes whose support makes a quorum.
    pub voters: fn(&Setup) -> NodeSet,
    /// The members that have no vote at the start. Both may change, if it takes `reconfigure`.
    pub learners: fn(&Setup) -> NodeSet,
    /// The [names](crate::Operation::NAMES) of the operations that it takes. A scenario with any other is refused.
    pub operations: &'static [&'static str],
    /// Whether it keeps a leader, and so can be held to [`Property::NO_PROGRESS`].
    pub elects_leader: bool,
    /// The longest that a node waits for another, if that is more than its timers and options show.
    pub longest_wait: fn(&Setup) -> Micros,
    /// What the links promise.
    pub transport: Transport,
    /// Whether the stage draws a ring.
    pub is_ring: bool,
    /// Whether clients have anything to ask for.
    pub serves_clients: bool,
    /// Whether its notes tell of changes to its log, commits and answers. If not, the simulator tells of them.
    pub explains_itself: bool,
}

impl AlgorithmSpec {
    /// An algorithm with no options, in which every node votes, and which serves clients over
    /// [datagrams](Transport::Datagrams). It makes the promises of [`Property::OF_A_LOG`].
    pub fn named(name: &'static str) -> AlgorithmSpec {
        AlgorithmSpec {
            name,
            corrections: Vec::new(),
            options: Vec::new(),
            later_options: Vec::new(),
            initial: Vec::new(),
            rules: Vec::new(),
            presets: Vec::new(),
            check: |_| Ok(()),
            why_unreachable: |_| None,
            properties: Property::OF_A_LOG.into(),
            settling_time: None,
            blocking_writes: |_| None,
            waits: |_| Vec::new(),
            term_word: "text.term",
            voters: |setup| setup.nodes(),
            learners: |_| NodeSet::EMPTY,
            operations: &[],
            elects_leader: true,
            longest_wait: |_| 0,
            transport: Transport::Datagrams,
            is_ring: false,
            serves_clients: true,
            explains_itself: false,
        }
    }

    /// Whether it takes `reconfigure`.
    pub fn changes_members(&self) -> bool {
        self.operations.contains(&"reconfigure")
    }

    /// The revision of today's model.
    pub fn revision(&self) -> u32 {
        self.corrections.len() as u32 + 1
    }
}

impl From<&'static str> for AlgorithmSpec {
    fn from(name: &'static str) -> AlgorithmSpec {
        AlgorithmSpec::named(name)
    }
}

/// The place in a scenario that makes no sense, such as `options.observers`, and why.
pub type Refusal = (String, Phrase);

/// Several options at once.
#[derive(Clone, Debug)]
pub struct Preset {
    /// Its name in the catalogue.
    pub name: &'static str,
    /// Each key and its value, or `None` for its default.
    pub options: Vec<(&'static str, Option<Setting>)>,
}

impl Preset {
    /// Gives options these values.
    pub fn setting(name: &'static str, values: &[(OptionSpec, Setting)]) -> Preset {
        let value = |(spec, value): &(OptionSpec, Setting)| (spec.key, Some(value.clone()));
        Preset { name, options: values.iter().map(value).collect() }
    }

    /// Leaves options to their defaults.
    pub fn resetting(name: &'static str, specs: &[OptionSpec]) -> Preset {
        Preset { name, options: specs.iter().map(|spec| (spec.key, None)).collect() }
    }
}

/// What the links promise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Transport {
    /// Each message draws its own latency, and may overtake others.
    #[default]
    Datagrams,
    /// Messages keep their order on a link, but can still be lost or repeated.
    Ordered,
    /// Messages keep their order and are never repeated. A loss or a crash closes the connection,
    /// and it opens again only when an end [asks](crate::Effects::connect).
    Connections,
}
