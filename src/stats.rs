//! The statistics of `stats.csv` and of the memo, for any board of 0s and 1s.
//!
//! `edges` says how the board is to be read: neighbours and patches wrap on [`Edges::Torus`] only,
//! [`Edges::Dead`] is an ordinary map, and [`Edges::Infinite`] crops it to its live cells. Every
//! function refuses a board with no cells, or with a value other than 0 and 1.
//!
//! ```
//! use biomat::{Connectivity, Edges, ndarray::array, stats};
//!
//! let board = array![[1, 1, 0], [0, 0, 0], [1, 0, 1]];
//! assert_eq!(stats::patch_sizes(&board, Edges::Dead, Connectivity::Four)?, [2, 1, 1]);
//! assert_eq!(stats::patch_sizes(&board, Edges::Torus, Connectivity::Four)?, [4]);
//! assert_eq!(stats::measure(&board, Edges::Dead, Connectivity::Four)?.edge_density, 7.0 / 9.0);
//! # Ok::<(), biomat::Error>(())
//! ```

use ndarray::ArrayRef2;

pub use sim::stats::{Moments, ShuffleTest, Stats};

use sim::error::Result;
use sim::grid::Grid;
use sim::model::Edges;
use sim::stats::{self, Connectivity, Domain, patches};

/// Cover, patches, edge density, Moran's I and spanning. One board has no births or deaths.
pub fn measure(board: &ArrayRef2<u8>, edges: Edges, connectivity: Connectivity) -> Result<Stats> {
    read(board, edges).and_then(|(grid, domain)| Stats::of(&grid, domain, connectivity, None))
}

/// The number of cells in each patch, largest first.
pub fn patch_sizes(board: &ArrayRef2<u8>, edges: Edges, connectivity: Connectivity) -> Result<Vec<u64>> {
    read(board, edges).and_then(|(grid, domain)| patches::sizes(&grid, connectivity, domain.wraps))
}

/// Compares the board with shuffles of the cells that `edges` lets an iteration update, made as by
/// repeated calls of NumPy's `RandomState(seed).shuffle`. Gives `None` if those cells are all alike.
pub fn shuffle_test(
    board: &ArrayRef2<u8>,
    edges: Edges,
    connectivity: Connectivity,
    shuffles: u32,
    seed: u32,
) -> Result<Option<ShuffleTest>> {
    let (grid, domain) = read(board, edges)?;
    stats::shuffle_test(&grid, domain, connectivity, shuffles, seed)
}

fn read(board: &ArrayRef2<u8>, edges: Edges) -> Result<(Grid, Domain<'static>)> {
    let grid = Grid::from_array(board)?;
    let grid = if edges == Edges::Infinite { grid.trimmed()? } else { grid };
    let domain = Domain::updated(grid.frame(), edges);
    Ok((grid, domain))
}
