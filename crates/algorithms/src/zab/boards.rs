//! Each server's vote and ballot box during an election, and its log.

use super::messages::{Message, ToLearner};
use super::vote::{Criterion, Notification, State};
use super::zxid::Zxid;
use super::{Phase, Zab};
use hustings_protocol::{Arg, Board, Cell, Entry, Log, Window, phrase};

/// A box has a column for each voter. With more than this, its ballots are counted instead.
const MOST_BALLOTS_SHOWN: usize = 16;
const MOST_BALLOTS_IF_NARROW: usize = 5;

const BALLOTS: &str = "zab.board.ballots";
const LOGS: &str = "zab.board.logs";

/// The boxes stay until each server has reached its leader. Until somebody has logged an entry, they
/// are all that there is to see.
pub fn boards(servers: &[Zab], window: Window) -> Vec<Board> {
    let has_entries = servers.iter().any(|it| it.durable.log.last_index() > 0);
    let is_electing =
        |it: &Zab| matches!(it.phase, Phase::Election | Phase::Connection) && it.has_vote();
    let mut boards = Vec::new();
    if !has_entries || servers.iter().any(is_electing) {
        boards.extend([votes(servers, window), boxes(servers, window)]);
    }
    if has_entries {
        let logs: Vec<_> = servers.iter().map(|it| (&it.durable.log, it.commit)).collect();
        let board = Board::of_logs(LOGS, &logs, window, log_cell);
        boards.push(Board { deleted: Some(Cell::entry), ..board });
    }
    boards
}

pub fn carried(sender: &Zab, message: &Message, board: &Board) -> Vec<Cell> {
    let log = &sender.durable.log;
    match (message, board.name) {
        (Message::Notification(notification), BALLOTS) => {
            let place = sender.config.voters.iter().position(|voter| voter == sender.id);
            Vec::from_iter(place.map(|place| ballot_cell(notification).at(place as u32 + 1)))
        }
        (Message::ToLearner(_, ToLearner::Proposal(it) | ToLearner::Inform(it)), LOGS) => {
            let entry = Entry { term: it.zxid.epoch, value: it.value };
            board.run_of(it.zxid.index_in(log), 1, &|_| entry_cell(entry, it.zxid))
        }
        (Message::ToLearner(_, ToLearner::Sync(transfer)), LOGS) => {
            let (first, entries) = (transfer.keep.index_in(log) + 1, &transfer.entries);
            let cell = |place| entry_cell(entries[place], Zxid::at(log, first + place as u32));
            board.run_of(first, entries.len(), &cell)
        }
        _ => Vec::new(),
    }
}

impl Zab {
    /// A server is in round 0 only while it is down.
    fn has_vote(&self) -> bool {
        self.election.round > 0
    }
}

fn rows(servers: &[Zab], window: Window, row: &dyn Fn(&Zab) -> Vec<Cell>) -> Vec<Vec<Cell>> {
    let is_shown = |it: &Zab| it.has_vote() && window.nodes.contains(it.id);
    servers.iter().map(|it| if is_shown(it) { row(it) } else { Vec::new() }).collect()
}

fn votes(servers: &[Zab], window: Window) -> Board {
    let headings = ["zab.board.round", "zab.board.epoch", "zab.field.zxid", "zab.board.for"];
    let skipped = usize::from(window.is_narrow);
    let rows = rows(servers, window, &|it| vote_row(it).split_off(skipped));
    Board::table("zab.board.votes", &headings[skipped..], rows.into_iter())
}

fn boxes(servers: &[Zab], window: Window) -> Board {
    let voters = servers[0].config.voters;
    let most = if window.is_narrow { MOST_BALLOTS_IF_NARROW } else { MOST_BALLOTS_SHOWN };
    if voters.len() > most {
        let headings = ["zab.board.heard", "zab.board.first", "zab.board.second"];
        let candidates = if window.is_narrow { 1 } else { 2 };
        let rows = rows(servers, window, &|it| count_row(it, candidates));
        return Board::table("zab.board.counts", &headings[..=candidates], rows.into_iter());
    }
    let row = |it: &Zab| {
        let held = voters.iter().map(|from| it.election.ballot_of(from));
        held.map(|ballot| ballot.map_or_else(Cell::default, ballot_cell)).collect()
    };
    Board::headed(BALLOTS, voters.iter().map(Arg::from).collect(), rows(servers, window, &row))
}

fn vote_row(server: &Zab) -> Vec<Cell> {
    let (election, vote) = (&server.election, server.election.vote);
    let cell = |text: Arg, criteria: &[Criterion]| Cell {
        text,
        decisive: election.decided_by.0.is_some_and(|by| criteria.contains(&by)),
        ..Cell::default()
    };
    let mut row = vec![cell(election.round.into(), &[])];
    if server.config.voters.contains(vote.leader) {
        let candidate = cell(vote.leader.into(), &[Criterion::Id, Criterion::IdAlone]);
        row.extend([
            cell(vote.epoch.into(), &[Criterion::Epoch]),
            cell(vote.zxid.into(), &[Criterion::Zxid]),
            Cell { shade: Some(vote.leader.0.into()), ..candidate },
        ]);
    }
    row
}

/// How many ballots a box holds, and the candidates that most of them name.
fn count_row(server: &Zab, candidates: usize) -> Vec<Cell> {
    let voters = server.config.voters;
    let mut named = [0_u32; 256];
    for ballot in voters.iter().filter_map(|from| server.election.ballot_of(from)) {
        named[usize::from(ballot.vote.leader.0)] += 1;
    }
    let heard = phrase!("zab.tally", votes = named.iter().sum::<u32>(), size = voters.len());
    let mut row = vec![Cell::of(heard)];
    for _ in 0..candidates {
        let top = voters.iter().map(|id| (named[usize::from(id.0)], id)).max();
        let Some((votes @ 1.., id)) = top else { break };
        named[usize::from(id.0)] = 0;
        row.push(Cell {
            detail: phrase!("zab.board.votes_for", votes).into(),
            brief: Some(format!("×{votes}").into()),
            shade: Some(id.0.into()),
            ..Cell::of(id)
        });
    }
    row
}

fn ballot_cell(&Notification { vote, state, .. }: &Notification) -> Cell {
    let cell = Cell { shade: Some(vote.leader.0.into()), ..Cell::of(vote.leader) };
    let (detail, brief) = match state {
        State::Leading => (phrase!("zab.leads"), "L"),
        State::Following => (phrase!("zab.follows"), "F"),
        State::Looking | State::Asking => return cell,
    };
    Cell { detail: detail.into(), brief: Some(brief.into()), ..cell }
}

fn log_cell(log: &Log, index: u32) -> Cell {
    log.get(index).map_or_else(Cell::default, |&entry| entry_cell(entry, Zxid::at(log, index)))
}

fn entry_cell(entry: Entry, zxid: Zxid) -> Cell {
    let detail = phrase!("zab.board.zxid", zxid).into();
    Cell { detail, brief: Some(zxid.into()), ..Cell::entry(entry) }
}
