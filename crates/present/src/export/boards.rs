//! The logs, ballot boxes or acceptors at one moment, as a figure for print.
//!
//! The page fits these to a box and scrolls them. A figure has no box: every column is as wide as its
//! text, and a long log goes on in bands below.

use super::annotations::{self, MARGIN, wrapped, write};
use super::{Export, Heading};
use crate::diagram::canvas::{Canvas, LABEL_HEIGHT, Path, fitted, text_width};
use hustings_protocol::{CellKind, Progress, Role, Window};
use hustings_sim::input::Problem;
use hustings_sim::time::Moment;
use hustings_sim::trace::Reached;
use hustings_sim::view::{Board, Cell, Drawing, Label, NodeView, Row, Stage};
use hustings_text::{Duration, Narrator, phrase};
use std::ops::Range;

const CELL_HEIGHT: f64 = 40.0;
/// A row, with the markers below its cells.
const ROW: f64 = 56.0;
const LEAST_COLUMN: f64 = 44.0;
/// No column is wider, and no band of a log either.
const WIDEST: f64 = 880.0;
const LEAST_WIDTH: f64 = 480.0;
const GAP: f64 = 18.0;
/// How much wider a large label is.
const LARGE: f64 = 1.35;
/// With many nodes, fewer of the last entries are drawn.
const MOST_CELLS: usize = 4000;

const SHADES: [(&str, &str); 10] = [
    ("shade-0", "tint-0"),
    ("shade-1", "tint-1"),
    ("shade-2", "tint-2"),
    ("shade-3", "tint-3"),
    ("shade-4", "tint-4"),
    ("shade-5", "tint-5"),
    ("shade-6", "tint-6"),
    ("shade-7", "tint-7"),
    ("shade-8", "tint-8"),
    ("shade-9", "tint-9"),
];

impl Export<'_> {
    /// Draws the boards as they stand at the stretch's end.
    pub fn boards(self) -> Result<(Drawing, Reached), Problem> {
        let Export { trace, excerpt, until, heading, narrator, .. } = self;
        let reached = trace.locate(Moment { time: until, after_events: excerpt.after_events });
        let (schedule, widest) = (trace.schedule(), Window::widest(trace.size()));
        let columns = widest.columns.min((MOST_CELLS / trace.size()) as u32);
        let (narrator, state) = (narrator.about(&*schedule), trace.state(reached.place));
        let boards = state.boards(Window { columns, ..widest }, narrator);
        let (Stage::Cluster(cluster), Some(main)) =
            (state.stage(&mut Vec::new(), narrator), boards.last())
        else {
            return Err(phrase!("export.needs_boards").into());
        };
        let mut notes = vec![narrator.say(&phrase!("export.at", time = Duration(until)))];
        if main.first > 1 {
            notes.push(narrator.say(&phrase!("export.first_entry", index = main.first)));
        }
        notes.extend(reached.limit.map(|limit| narrator.say(&limit.phrase())));
        Ok((draw(&cluster.nodes, &boards, &heading, &notes, narrator), reached))
    }
}

/// Some columns of a board, side by side.
struct Piece<'a> {
    board: &'a Board,
    columns: Range<u32>,
    /// Of each column.
    width: f64,
}

impl Piece<'_> {
    /// A table whole, or a log in as many bands as it takes.
    fn all_of(board: &Board) -> Vec<Piece<'_>> {
        let cells = board.rows.iter().flat_map(|row| &row.cells);
        let single = cells.filter(|cell| cell.through == cell.column);
        let needs = single
            .map(lines)
            .map(|[main, detail]| (LARGE * text_width(main)).max(text_width(detail)));
        let headings = board.headings.iter().map(|heading| text_width(heading));
        let widest = needs.chain(headings).map(|need| need + 14.0).fold(LEAST_COLUMN, f64::max);
        let width = widest.min(WIDEST).ceil();
        if !board.headings.is_empty() {
            return vec![Piece { board, columns: 1..board.headings.len() as u32 + 1, width }];
        }
        let next = board.rows.iter().filter_map(|row| Some(row.progress?.next));
        let end = board.lengths.iter().copied().chain(next).fold(board.first, u32::max) + 1;
        let count = (WIDEST / width) as u32;
        let piece = |first| Piece { board, columns: first..end.min(first + count), width };
        (board.first..end).step_by(count as usize).map(piece).collect()
    }

    fn length(&self) -> f64 {
        (self.width * self.columns.len() as f64).max(text_width(&self.board.title))
    }

    fn draw(&self, canvas: &mut Canvas, left: f64, top: f64) {
        let board = self.board;
        write_from(canvas, left, top - 1.5 * LABEL_HEIGHT - 4.0, &board.title, "ink");
        let x =
            |column: u32| left + self.width * (f64::from(column) - f64::from(self.columns.start));
        for column in self.columns.clone() {
            let heading = board.headings.get(column as usize - 1).cloned();
            let (x, y) = (x(column) + self.width / 2.0 - 2.0, top - LABEL_HEIGHT / 2.0 - 2.0);
            write(
                &mut canvas.drawing,
                x,
                y,
                heading.unwrap_or_else(|| column.to_string()),
                "muted",
            );
        }
        for (place, Row { cells, progress, .. }) in board.rows.iter().enumerate() {
            let top = top + ROW * place as f64;
            for cell in cells {
                let first = cell.column.max(self.columns.start);
                let end = (cell.through + 1).min(self.columns.end);
                if first < end {
                    draw_cell(canvas, cell, [x(first), top, x(end) - 4.0, top + CELL_HEIGHT]);
                }
            }
            let Some(Progress { matched, next }) = *progress else { continue };
            for (index, marker) in [(matched, draw_match as Marker), (next, draw_next)] {
                let y = top + CELL_HEIGHT + 7.0;
                if self.columns.contains(&index) {
                    marker(canvas, x(index) + self.width / 2.0 - 2.0, y);
                } else if index == 0 && self.columns.start == 1 {
                    marker(canvas, left - 7.0, y);
                }
            }
        }
    }
}

fn draw(
    nodes: &[NodeView],
    boards: &[Board],
    heading: &Heading,
    notes: &[String],
    narrator: Narrator,
) -> Drawing {
    let about = |node: &NodeView| {
        let title = if node.paused { &narrator.text("export.paused") } else { &node.title };
        [title, &node.badge].map(String::as_str).join(" · ")
    };
    let labels: Vec<[String; 2]> = nodes.iter().map(|it| [it.name.clone(), about(it)]).collect();
    let widths =
        labels.iter().map(|[name, about]| (LARGE * text_width(name)).max(text_width(about)));
    let label_width = widths.fold(0.0, f64::max) + 16.0;
    let left = MARGIN + label_width + GAP;

    // The first band has the tables too.
    let mut pieces = boards.iter().flat_map(Piece::all_of);
    let mut bands = vec![Vec::from_iter(pieces.by_ref().take(boards.len()))];
    bands.extend(pieces.map(|piece| vec![piece]));
    let length = |band: &Vec<Piece>| band.iter().map(|it| it.length() + GAP).sum::<f64>();
    let width = bands.iter().map(|band| left + length(band)).fold(LEAST_WIDTH, f64::max).ceil();

    let mut canvas = Canvas::new(0.0, 0.0);
    canvas.drawing = annotations::heading(heading, notes, width);
    for band in bands {
        let top = canvas.drawing.height + 2.0 * LABEL_HEIGHT + MARGIN;
        for (place, (node, [name, about])) in nodes.iter().zip(&labels).enumerate() {
            let y = top + ROW * place as f64;
            if node.role == Role::Leader {
                let frame = Path::default().block(MARGIN, y, MARGIN + label_width, y + CELL_HEIGHT);
                canvas.shape(frame, "leader", "leader-edge", (1.5, 0.0));
            }
            let colours = match node.role {
                Role::Leader => ["on-leader"; 2],
                Role::Down => ["muted", "refusal"],
                _ => ["ink", "muted"],
            };
            write_from(&mut canvas, MARGIN + 8.0, y + 11.0, name, colours[0]).is_large = true;
            write_from(&mut canvas, MARGIN + 8.0, y + 29.0, about, colours[1]);
        }
        let mut x = left;
        for piece in band {
            piece.draw(&mut canvas, x, top);
            x += piece.length() + GAP;
        }
        canvas.drawing.height = top + ROW * nodes.len() as f64;
    }
    draw_key(&mut canvas, boards);
    canvas.drawing
}

/// What the marks mean, and how to read each board.
fn draw_key(canvas: &mut Canvas, boards: &[Board]) {
    let (mut x, mut y) = (MARGIN, canvas.drawing.height + LABEL_HEIGHT);
    let mut item = |canvas: &mut Canvas, label: &str, mark: &dyn Fn(&mut Canvas, f64, f64)| {
        mark(canvas, x + 7.0, y);
        write_from(canvas, x + 20.0, y, label, "muted");
        x += 20.0 + text_width(label) + MARGIN;
    };
    for (settled, unsettled) in boards.iter().filter_map(|board| board.states.as_ref()) {
        for (label, is_settled) in [(settled, true), (unsettled, false)] {
            item(canvas, label, &|canvas, x, y| {
                let square = [x - 7.0, y - 7.0, x + 7.0, y + 7.0];
                draw_face(canvas, CellKind::Entry, Some(5), is_settled, square);
            });
        }
    }
    if boards.iter().flat_map(|board| &board.rows).any(|row| row.progress.is_some()) {
        item(canvas, "matchIndex", &draw_match);
        item(canvas, "nextIndex", &draw_next);
    }
    y += 6.0;
    let room = canvas.drawing.width - 2.0 * MARGIN;
    for line in boards.iter().flat_map(|board| wrapped(&board.help, room)) {
        y += LABEL_HEIGHT;
        write_from(canvas, MARGIN, y, &line, "muted");
    }
    canvas.drawing.height = (y + LABEL_HEIGHT).ceil();
}

/// A settled entry is solid, and an unsettled one light with a broken edge, so no colour is needed.
fn draw_face(
    canvas: &mut Canvas,
    kind: CellKind,
    shade: Option<u8>,
    settled: bool,
    area: [f64; 4],
) {
    let [left, top, right, bottom] = area;
    let (edge, tint) = shade.map_or(("muted", "surface"), |shade| SHADES[usize::from(shade)]);
    let block = |by: f64| Path::default().block(left + by, top + by, right - by, bottom - by);
    let dash = if settled || kind == CellKind::Plain { 0.0 } else { 3.5 };
    canvas.shape(block(0.0), if settled { edge } else { tint }, edge, (1.5, dash));
    if matches!(kind, CellKind::Configuration | CellKind::Snapshot) {
        canvas.stroke(block(3.0), if settled { "on-colour" } else { edge }, 1.0, 0.0);
    }
}

fn draw_cell(canvas: &mut Canvas, cell: &Cell, area: [f64; 4]) {
    let [left, top, right, bottom] = area;
    let [main, detail] = lines(cell);
    if main.is_empty() {
        return canvas.stroke(Path::default().block(left, top, right, bottom), "line", 1.0, 0.0);
    }
    draw_face(canvas, cell.kind, cell.shade, cell.settled, area);
    if cell.decisive {
        canvas.stroke(Path::default().block(left, top, right, bottom), "ink", 3.5, 0.0);
    }
    let (x, y, room) = (left.midpoint(right), top.midpoint(bottom), right - left);
    let colour = if cell.settled { "on-colour" } else { "ink" };
    let raised = if detail.is_empty() { -1.0 } else { 7.0 };
    add_label(canvas, x, y - raised, &fitted(main, room / LARGE), colour).is_large = true;
    if !detail.is_empty() {
        add_label(canvas, x, y + 9.5, &fitted(detail, room), colour);
    }
}

/// A cell's large line and its small one. An entry with no value shows its term large, as Raft's paper does.
fn lines(cell: &Cell) -> [&str; 2] {
    if cell.text.is_empty() { [&cell.brief, ""] } else { [&cell.text, &cell.detail] }
}

type Marker = fn(&mut Canvas, f64, f64);

fn draw_match(canvas: &mut Canvas, x: f64, y: f64) {
    canvas.fill(Path::default().capsule(x, y, 0.0, 4.0), "ink");
}

fn draw_next(canvas: &mut Canvas, x: f64, y: f64) {
    let corners = [x, y - 4.5, x + 5.5, y + 4.0, x - 5.5, y + 4.0, x, y - 4.5];
    canvas.shape(Path::default().line(&corners), "leader", "leader-edge", (1.0, 0.0));
}

fn add_label<'a>(
    canvas: &'a mut Canvas,
    x: f64,
    y: f64,
    text: &str,
    colour: &'static str,
) -> &'a mut Label {
    write(&mut canvas.drawing, x, y, text.to_owned(), colour);
    canvas.drawing.labels.last_mut().expect("it has just been written")
}

fn write_from<'a>(
    canvas: &'a mut Canvas,
    x: f64,
    y: f64,
    text: &str,
    colour: &'static str,
) -> &'a mut Label {
    let label = add_label(canvas, x, y, text, colour);
    label.starts_at_x = true;
    label
}
