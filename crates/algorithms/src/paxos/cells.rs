//! Ballots and proposals on the boards and in reports.

use hustings_protocol::{Arg, Ballot, Cell, CellKind, Command, Proposal, phrase};

/// A proposal as a report writes it, which is also how a starting state does.
pub fn reported(Proposal { ballot, command }: Proposal) -> Arg {
    Arg::Record(vec![("ballot", ballot.into()), ("value", command.value.into())])
}

pub fn ballot_cell(ballot: Ballot) -> Cell {
    match ballot {
        Ballot::NONE => Cell::default(),
        _ => Cell { shade: Some(ballot.round), ..Cell::of(ballot) },
    }
}

pub fn proposal_cell(Proposal { ballot, command }: Proposal, settled: bool) -> Cell {
    Cell {
        detail: phrase!("paxos.board.ballot", ballot).into(),
        brief: Some(ballot.into()),
        shade: Some(ballot.round),
        settled,
        ..learned_cell(command)
    }
}

/// A chosen command belongs to no ballot, so it takes no ballot's colour.
pub fn learned_cell(command: Command) -> Cell {
    Cell { kind: CellKind::Entry, shade: Some(0), settled: true, ..Cell::of(command.bare()) }
}
