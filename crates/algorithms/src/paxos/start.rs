//! What a scenario's acceptors have promised and accepted before the run begins.

use super::acceptor::Acceptor;
use crate::start::{COMMIT, leaders};
use hustings_protocol::{
    Ballot, Command, InitialSpec, Kind, NodeId, NodeSet, Observation, Observer, Proposal, Quorum,
    RequestId, Setting, Setup, StatedProposal,
};

/// By default it is the highest ballot that the node has accepted, or that a leader holds.
pub const PROMISED: InitialSpec = InitialSpec {
    key: "promised",
    kind: Kind::Ballot,
    default: |setup, node| {
        let (accepted, leaders) = (highest_accepted(setup, node), leaders(setup));
        Setting::Ballot(match leaders.contains(node) {
            true => own_ballot(node, accepted),
            false => leaders.iter().map(|it| leader_ballot(setup, it)).fold(accepted, Ballot::max),
        })
    },
};
pub const ACCEPTED: InitialSpec =
    InitialSpec { key: "accepted", kind: Kind::Proposal, default: |_, _| Setting::Proposal(None) };
pub const ACCEPTED_BY_SLOT: InitialSpec = InitialSpec {
    kind: Kind::Proposals,
    default: |_, _| Setting::Proposals(Vec::new()),
    ..ACCEPTED
};

fn highest_accepted(setup: &Setup, node: NodeId) -> Ballot {
    let slots = setup.stated(node, &ACCEPTED).map_or(&[][..], Setting::proposals);
    slots.iter().flatten().map(|it| it.ballot).max().unwrap_or_default()
}

/// A node's lowest ballot that is not below another.
fn own_ballot(node: NodeId, least: Ballot) -> Ballot {
    Ballot { round: (least.round + u32::from(node < least.node)).max(1), node }
}

/// The ballot in which a node leads.
pub fn leader_ballot(setup: &Setup, leader: NodeId) -> Ballot {
    own_ballot(leader, setup.initial(leader, &PROMISED).ballot())
}

/// Every node's part of a starting state.
pub struct Start {
    pub promised: Vec<Ballot>,
    /// For each node, its slots.
    pub accepted: Vec<Vec<Option<Proposal>>>,
    /// For each node, how many of its first slots it knows to be chosen.
    pub applied: Vec<u32>,
    /// For each node, the highest round that it is seen to have used.
    pub rounds: Vec<u32>,
    quorum: Quorum,
}

impl Start {
    pub fn read(setup: &Setup, acceptors: NodeSet) -> Start {
        let nodes = || setup.nodes().iter();
        let stated: Vec<&[Option<StatedProposal>]> = nodes()
            .map(|node| setup.stated(node, &ACCEPTED).map_or(&[][..], Setting::proposals))
            .collect();
        let values = setup.starting_values();
        // A command is the same wherever it stands, so its origin is its slot's lowest round.
        let proposal = |place: usize, it: &StatedProposal| {
            let copies = stated.iter().filter_map(|slots| slots.get(place)?.as_ref());
            let rounds = copies.filter(|copy| copy.value == it.value).map(|copy| copy.ballot.round);
            let value = it.value.as_deref().and_then(|value| values.binary_search(&value).ok());
            let origin = rounds.fold(it.ballot.round, u32::min);
            let command = Command { origin, value: value.map(RequestId::of_starting_value) };
            Proposal { ballot: it.ballot, command }
        };
        let read_slots = |slots: &&[Option<StatedProposal>]| {
            let end = slots.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
            (0..end).map(|place| slots[place].as_ref().map(|it| proposal(place, it))).collect()
        };
        let accepted: Vec<Vec<_>> = stated.iter().map(read_slots).collect();
        let applied = |node: NodeId| {
            let unbroken = accepted[node.index()].iter().take_while(|it| it.is_some()).count();
            setup.initial(node, &COMMIT).count().min(unbroken as u32)
        };
        let promised: Vec<_> = nodes().map(|it| setup.initial(it, &PROMISED).ballot()).collect();
        let mut rounds = vec![0; setup.size];
        let held = leaders(setup).iter().map(|leader| leader_ballot(setup, leader));
        let used = accepted.iter().flatten().flatten().map(|it| it.ballot).chain(held);
        for Ballot { round, node } in used.chain(promised.iter().copied()) {
            rounds[node.index()] = round.max(rounds[node.index()]);
        }
        let (applied, quorum) = (nodes().map(applied).collect(), setup.quorum(acceptors));
        Start { promised, accepted, applied, rounds, quorum }
    }

    pub fn acceptor(&self, node: NodeId) -> Acceptor {
        Acceptor::holding(self.promised[node.index()], self.accepted[node.index()].clone())
    }

    pub fn proposal(&self, node: NodeId, slot: u32) -> Option<Proposal> {
        *self.accepted[node.index()].get(slot as usize - 1)?
    }

    /// Every node's proposal in a slot.
    pub fn proposals(&self, slot: u32) -> impl Iterator<Item = (NodeId, Proposal)> {
        let nodes = NodeSet::first(self.accepted.len()).iter();
        nodes.filter_map(move |node| Some((node, self.proposal(node, slot)?)))
    }

    pub fn holders(&self, slot: u32, proposal: Proposal) -> NodeSet {
        self.quorum.voters_where(|it| self.proposal(it, slot) == Some(proposal))
    }

    /// Tells the checks what a node starts with. They cannot count the acceptors that have yet to start,
    /// or that have since accepted the value in another ballot, so they are told what is chosen.
    pub fn announce(&self, observer: &mut impl Observer, node: NodeId) {
        for (slot, proposal) in (1..).zip(&self.accepted[node.index()]) {
            let Some(proposal) = *proposal else { continue };
            let is_known = slot <= self.applied[node.index()];
            if is_known || self.quorum.is_met_by(self.holders(slot, proposal)) {
                observer.observe(Observation::Chosen(slot, proposal));
            } else if self.quorum.voters().contains(node) {
                observer.observe(Observation::Accepted(slot, proposal));
            }
        }
    }
}
