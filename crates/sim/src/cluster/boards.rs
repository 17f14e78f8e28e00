//! A cluster's boards, with what is on its way to them and what has just been deleted.

use super::AnyMembers;
use super::world::World;
use crate::action::Action;
use crate::scenario::Kind;
use crate::time::{Micros, to_ms};
use crate::view::{Board, BoardsOffer, Cell, Parcel, Row};
use hustings_protocol::{self as protocol, NodeId, NodeSet, Operation, Window};
use hustings_text::Narrator;

/// Any more would hide the board.
const MOST_PARCELS: usize = 24;
/// A deleted entry stays in the picture for this many beats.
const BEATS_A_DELETION_LINGERS: Micros = 4;

impl World {
    pub fn boards_offer(
        &self,
        members: &dyn AnyMembers,
        narrator: Narrator,
    ) -> Option<BoardsOffer> {
        let main = members.boards(Window { nodes: NodeSet::EMPTY, ..Window::widest(0) }).pop()?;
        Some(BoardsOffer { title: narrator.text(main.name), matter: self.do_boards_matter() })
    }

    /// It depends on the whole scenario and not on the moment, so playback never swaps the picture.
    fn do_boards_matter(&self) -> bool {
        let (scenario, steps) = (&self.setup.scenario, &self.run.schedule.steps);
        let mut logs = scenario.algorithm.initial.iter().filter(|spec| {
            matches!(spec.kind, Kind::Log | Kind::Ballot | Kind::Proposal | Kind::Proposals)
        });
        let is_stated = |key| scenario.initial.iter().any(|(_, state)| state.get(key).is_some());
        logs.any(|spec| is_stated(spec.key))
            || steps.iter().any(|step| match *step.action {
                // Among regions, it is the way that a write takes which matters.
                Action::Write(..) => scenario.regions.is_empty(),
                Action::Operate(_, Operation::Reconfigure { .. } | Operation::Snapshot) => true,
                _ => false,
            })
            || scenario.captions.iter().any(|caption| caption.tab.as_deref() == Some("boards"))
    }

    pub fn boards(
        &self,
        members: &dyn AnyMembers,
        window: Window,
        narrator: Narrator,
    ) -> Vec<Board> {
        let view = |board: &protocol::Board| {
            let shown = self.setup.nodes.iter().filter(|&id| window.nodes.contains(id));
            Board {
                rows: shown.map(|id| self.row(board, id, narrator)).collect(),
                parcels: self.parcels(members, board, window.nodes, narrator),
                ..Board::of(board, narrator)
            }
        };
        members.boards(window).iter().map(view).collect()
    }

    fn row(&self, board: &protocol::Board, node: NodeId, narrator: Narrator) -> Row {
        let row = &board.rows[node.index()];
        let (at, entries) = self.checks.deleted_by(node, board.columns.clone());
        let until = at + BEATS_A_DELETION_LINGERS * self.network.latencies.typical;
        let deleted = board.deleted.filter(|_| self.run.now <= until).map_or(Vec::new(), |cell| {
            entries.into_iter().map(|(index, entry)| cell(entry).at(index)).collect()
        });
        Row {
            node,
            cells: Cell::all(&row.cells, narrator),
            progress: row.progress,
            deleted: Cell::all(&deleted, narrator),
            deleted_ms: (to_ms(at), to_ms(until)),
        }
    }

    fn parcels(
        &self,
        members: &dyn AnyMembers,
        board: &protocol::Board,
        receivers: NodeSet,
        narrator: Narrator,
    ) -> Vec<Parcel> {
        let mut parcels = Vec::new();
        for (slot, envelope) in self.network.in_flight() {
            if !receivers.contains(envelope.head.to) {
                continue;
            }
            let cells = members.carried(envelope.head.from, slot, board);
            if cells.is_empty() {
                continue;
            }
            if parcels.len() == MOST_PARCELS {
                return Vec::new();
            }
            parcels.push(Parcel { serial: envelope.serial, cells: Cell::all(&cells, narrator) });
        }
        parcels
    }
}
