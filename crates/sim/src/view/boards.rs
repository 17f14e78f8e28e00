//! Logs, ballot boxes and promises, as the picture shows them.

use hustings_protocol::{self as protocol, CellKind, NodeId, Progress};
use hustings_text::Narrator;

/// The page's shades, in the order in which terms take them. Neighbours differ most.
pub(crate) const SHADES: [u8; 10] = [5, 0, 2, 3, 1, 6, 7, 9, 8, 4];

views! {
    /// What a run has to show beside its nodes.
    pub struct BoardsOffer {
        /// The main board's heading.
        pub title: String,
        /// Whether the boards are the picture, unless the reader chooses otherwise.
        pub matter: bool,
    }

    /// A table with a row for each node.
    pub struct Board {
        /// Its heading.
        pub title: String,
        /// How to read it.
        pub help: String,
        /// The words for an entry that is settled and for one that is not, if it has entries.
        pub states: Option<(String, String)>,
        /// A table's headings. A numbered board has none.
        pub headings: Vec<String>,
        /// The first column that it holds, from 1.
        pub first: u32,
        /// Each node's last column, by ID.
        pub lengths: Vec<u32>,
        /// The rows that were asked for.
        pub rows: Vec<Row>,
        /// The cells that messages in flight are bringing to those rows.
        pub parcels: Vec<Parcel>,
    }

    /// One node's part of a board.
    pub struct Row {
        /// The node.
        pub node: NodeId,
        /// Its cells in the window.
        pub cells: Vec<Cell>,
        /// What its leader knows of its log.
        pub progress: Option<Progress>,
        /// The entries that it deleted a moment ago.
        pub deleted: Vec<Cell>,
        /// When it did, and when they leave the picture.
        pub deleted_ms: (f64, f64),
    }

    /// What one message carries.
    pub struct Parcel {
        /// The message's serial.
        pub serial: u32,
        /// Its cells, each in the column for which it is bound.
        pub cells: Vec<Cell>,
    }

    /// One cell of a board.
    pub struct Cell {
        /// Its first column.
        pub column: u32,
        /// Its last.
        pub through: u32,
        /// What it stands for.
        pub kind: CellKind,
        /// Its main text.
        pub text: String,
        /// A second line, such as "term 3".
        pub detail: String,
        /// The same for a small cell, such as "t3".
        pub brief: String,
        /// The number of its `shade-` and `tint-` tokens.
        pub shade: Option<u8>,
        /// Whether it is committed or chosen.
        pub settled: bool,
        /// Whether it decided the latest comparison.
        pub decisive: bool,
    }
}

impl Board {
    /// An algorithm's board in words, with no rows yet.
    pub fn of(board: &protocol::Board, narrator: Narrator) -> Board {
        let word = |ending| Some(narrator.lookup(&[board.name, ending].concat())?.to_owned());
        Board {
            title: narrator.text(board.name),
            help: word(".help").unwrap_or_default(),
            states: word(".settled").zip(word(".unsettled")),
            headings: board.headings.iter().map(|heading| narrator.value(heading)).collect(),
            first: board.columns.start,
            lengths: board.rows.iter().map(|row| row.length).collect(),
            rows: Vec::new(),
            parcels: Vec::new(),
        }
    }
}

impl Cell {
    /// An algorithm's cells, in words.
    pub fn all(cells: &[protocol::Cell], narrator: Narrator) -> Vec<Cell> {
        let cell = |cell: &protocol::Cell| Cell {
            column: cell.column,
            through: cell.through.unwrap_or(cell.column),
            kind: cell.kind,
            text: narrator.value(&cell.text),
            detail: narrator.value(&cell.detail),
            brief: narrator.value(cell.brief.as_ref().unwrap_or(&cell.detail)),
            shade: cell.shade.map(|term| SHADES[term as usize % SHADES.len()]),
            settled: cell.settled,
            decisive: cell.decisive,
        };
        cells.iter().map(cell).collect()
    }
}
