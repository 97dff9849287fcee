//! The two terminal games.

mod game_of_life;
#[cfg(feature = "cli")]
pub mod menu;
pub mod torus;

pub use game_of_life::GameOfLife;

use formats::{Anchor, Pattern};
use sim::error::Result;
use sim::grid::{Grid, Size, Stream};
use sim::model::Edges;

/// A board with the pattern on it whole: at a random place if there is a stream, else in the middle.
fn board_with(mut pattern: Pattern, size: Size, stream: Option<&mut Stream>) -> Result<Grid> {
    (pattern.cells, pattern.anchor) = (pattern.cells.trimmed()?, Anchor::Plane);
    let own = pattern.cells.size();
    let at = stream
        .filter(|_| size.holds(own))
        .map(|stream| (stream.up_to(size.rows - own.rows) as i64, stream.up_to(size.cols - own.cols) as i64));
    pattern.placed(Edges::Torus, Some(size), at)
}
