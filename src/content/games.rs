//! Games in which two take turns to claim a cell, and the first to hold a whole line wins.

use serde::{Deserialize, Serialize};

use super::reader::{Fields, Value};
use super::scene::Vocabulary;
use super::table::FactId;

/// With more, looking ahead to the end would hold up a run.
pub const MOST_CELLS: u8 = 9;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Game {
    pub cells: u8,
    /// How many cells are drawn in a row.
    pub columns: u8,
    /// Each has a bit for each of its cells.
    pub lines: Vec<u16>,
    /// What the winner does to the loser, and what each does to the other in a draw.
    pub won: Option<FactId>,
    pub drawn: Option<FactId>,
}

impl Game {
    pub(super) fn read(f: &mut Fields, names: &Vocabulary) -> Self {
        let cells = f.required("cells").whole(2..=MOST_CELLS);
        let line = |written: Value| {
            let line = written.list().fold(0, |line, cell| line | 1 << cell.whole(0..=cells - 1));
            if line == 0 && written.all_sound() {
                written.reject("a line has at least one cell");
            }
            line
        };
        Self {
            cells,
            columns: f.required("columns").whole(1..=cells),
            lines: f.required("lines").list().map(line).collect(),
            won: f.optional("won").id(&names.facts),
            drawn: f.optional("drawn").id(&names.facts),
        }
    }

    pub fn is_won_with(&self, held: u16) -> bool {
        self.lines.iter().any(|&line| line & !held == 0)
    }
}
