//! Life on a small torus, one generation at a time.

use std::fmt;
use std::io::{self, Write};

use ndarray::Array2;

use crate::rule::live_neighbours;
use sim::error::Result;
use sim::grid::Size;
use sim::model::{Edges, Model};
use sim::run::Run;

/// Conway's Life on a board whose opposite borders are glued together.
///
/// ```
/// let mut game = biomat::GameOfLife::default();
/// for col in [19, 0, 1] {
///     game.board[[0, col]] = 1;
/// }
/// assert_eq!(game.neighbour_sum(19, 0), 3);
/// game.next_pattern()?;
/// assert_eq!(game.board[[19, 0]], 1);
/// # Ok::<(), biomat::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct GameOfLife {
    /// 1 for a live cell, and 0 for a dead one.
    pub board: Array2<u8>,
    model: Model,
}

impl GameOfLife {
    /// A game that starts from this board.
    pub fn new(board: Array2<u8>) -> Self {
        Self { board, model: Model::CLASSIC }
    }

    /// The same board under another rule and update order.
    pub(crate) fn under(self, model: Model) -> Result<Self> {
        Ok(Self { model: model.with_edges(Edges::Torus)?, ..self })
    }

    /// The live neighbours of the cell in row `i`, column `j`. Both wrap around.
    pub fn neighbour_sum(&self, i: usize, j: usize) -> usize {
        let wrapped = i.checked_rem(self.board.nrows()).zip(j.checked_rem(self.board.ncols()));
        wrapped.map_or(0, |(i, j)| live_neighbours(&self.board, i, j, &self.model))
    }

    /// Replaces the board with the next generation.
    ///
    /// # Errors
    /// The board has no cells, or holds a value other than 0 and 1.
    pub fn next_pattern(&mut self) -> Result<()> {
        let mut run = Run::from_board(self.model, &self.board, 0)?;
        run.advance(1)?;
        self.board = run.board()?;
        Ok(())
    }

    /// Prints the board: `*` for a live cell, and a space for a dead one.
    ///
    /// # Errors
    /// Standard output is closed or full.
    pub fn print_board(&self) -> io::Result<()> {
        write!(io::stdout().lock(), "{self}")
    }
}

/// An empty 20 x 20 board.
impl Default for GameOfLife {
    fn default() -> Self {
        Self::new(Array2::zeros((Size::DEFAULT.rows, Size::DEFAULT.cols)))
    }
}

/// What [`GameOfLife::print_board`] prints.
impl fmt::Display for GameOfLife {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = |row: ndarray::ArrayView1<u8>| {
            row.iter().map(|&cell| if cell == 0 { ' ' } else { '*' }).collect::<String>()
        };
        self.board.rows().into_iter().try_for_each(|row| writeln!(f, "{}", line(row)))
    }
}
