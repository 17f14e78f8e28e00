//! Why Paxos or Multi-Paxos could not have reached a starting state.
//!
//! Each test is a consequence of the rules. A state that passes them all may still be out of reach.

use super::start::{Start, leader_ballot};
use crate::start::{COMMIT, leaders};
use crate::start::{Verdict, require_majority};
use hustings_protocol::{Ballot, NodeId, NodeSet, Phrase, Proposal, Quorum, Setup, phrase};

/// The first reason found. `in_slot` places a reason that is about one slot.
pub fn why_unreachable(
    setup: &Setup,
    [proposers, acceptors]: [NodeSet; 2],
    in_slot: fn(u32, Phrase) -> Phrase,
) -> Option<Phrase> {
    let (start, quorum) = (Start::read(setup, acceptors), Quorum::majority(acceptors));
    let slots = start.accepted.iter().map(Vec::len).max().unwrap_or(0) as u32;
    let state = State { setup, start, proposers, quorum };
    let of_slot = |slot| state.check_slot(slot).err().map(|why| in_slot(slot, why));
    let of_node = |node| state.check_node(node).err();
    setup.nodes().iter().find_map(of_node).or_else(|| (1..=slots).find_map(of_slot))
}

struct State<'a> {
    setup: &'a Setup<'a>,
    start: Start,
    proposers: NodeSet,
    quorum: Quorum,
}

impl State<'_> {
    fn check_node(&self, node: NodeId) -> Verdict {
        let ballot = self.start.promised[node.index()];
        let commit = self.setup.initial(node, &COMMIT).count();
        if commit > self.start.applied[node.index()] {
            let slot = self.start.applied[node.index()] + 1;
            return Err(phrase!("start.paxos.applied_nothing", node, slot));
        }
        if ballot == Ballot::NONE {
            return Ok(());
        }
        if !self.quorum.voters().contains(node) {
            return Err(phrase!("start.paxos.no_acceptor", node));
        }
        self.check_proposer(ballot)?;
        if !leaders(self.setup).contains(node) {
            return Ok(());
        }
        if ballot != leader_ballot(self.setup, node) {
            return Err(phrase!(
                "start.paxos.leader_promised_rival",
                node,
                ballot,
                rival = ballot.node
            ));
        }
        require_majority(self.quorum, self.promisers(ballot), |few| {
            phrase!("start.paxos.leader_unpromised", node, ballot, few)
        })
    }

    fn check_proposer(&self, ballot: Ballot) -> Verdict {
        match self.proposers.contains(ballot.node) {
            true => Ok(()),
            false => Err(phrase!("start.paxos.no_proposer", ballot, node = ballot.node)),
        }
    }

    fn promisers(&self, ballot: Ballot) -> NodeSet {
        self.quorum.voters_where(|it| self.start.promised[it.index()] >= ballot)
    }

    fn check_slot(&self, slot: u32) -> Verdict {
        let mut held: Vec<(NodeId, Proposal)> = self.start.proposals(slot).collect();
        held.sort_by_key(|(_, it)| it.ballot);
        held.iter().try_for_each(|&(node, it)| self.check_acceptance(node, it))?;
        for (&(node, first), &(other, second)) in held.iter().zip(held.iter().skip(1)) {
            if first.ballot == second.ballot && first != second {
                let (ballot, first, second) = (first.ballot, first.command, second.command);
                return Err(phrase!("start.paxos.two_values", node, first, other, second, ballot));
            }
        }
        for (place, &(node, proposal)) in held.iter().enumerate() {
            let holders = self.start.holders(slot, proposal);
            let contradicts = |(_, it): &&(_, Proposal)| it.command != proposal.command;
            if self.quorum.is_met_by(holders)
                && let Some(&(other, later)) = held[place..].iter().find(contradicts)
            {
                return Err(phrase!(
                    "start.paxos.contradicts_chosen",
                    holders,
                    proposal,
                    other,
                    later
                ));
            }
            if slot <= self.start.applied[node.index()] {
                self.check_applied(node, slot, proposal, &held)?;
            }
        }
        Ok(())
    }

    /// Accepting is promising too, and a proposer asks only once a majority has promised.
    fn check_acceptance(&self, node: NodeId, Proposal { ballot, .. }: Proposal) -> Verdict {
        self.check_proposer(ballot)?;
        let promised = self.start.promised[node.index()];
        if ballot > promised {
            return Err(phrase!("start.paxos.above_promise", node, ballot, promised));
        }
        require_majority(self.quorum, self.promisers(ballot), |few| {
            phrase!("start.paxos.few_promises", node, ballot, few)
        })
    }

    /// The majority that chose a value holds it for ever, so no majority's highest report is another.
    /// What is `held` ascends by ballot.
    fn check_applied(
        &self,
        node: NodeId,
        slot: u32,
        Proposal { command, .. }: Proposal,
        held: &[(NodeId, Proposal)],
    ) -> Verdict {
        let holding = |test: &dyn Fn(Option<Proposal>) -> bool| {
            self.quorum.voters_where(|it| test(self.start.proposal(it, slot)))
        };
        let holders = holding(&|it| it.is_some_and(|it| it.command == command));
        require_majority(self.quorum, holders, |few| {
            phrase!("start.paxos.applied_on_minority", node, command, few)
        })?;
        let Some(&(_, rival)) = held.iter().rfind(|(_, it)| it.command != command) else {
            return Ok(());
        };
        let acceptors = holding(&|it| it.is_none_or(|it| it.ballot <= rival.ballot));
        match self.quorum.is_met_by(acceptors) {
            true => {
                Err(phrase!("start.paxos.applied_overwritable", node, command, acceptors, rival))
            }
            false => Ok(()),
        }
    }
}
