//! Is it more clumped than chance?

use serde::Serialize;

use super::budget;
use crate::analysis::{Connectivity, Moments, ShuffleTest, shuffle_test};
use crate::error::Result;
use crate::grid::{Grid, Rect};
use crate::model::Edges;

const SHUFFLES: u32 = 999;
const SHUFFLE_SEED: u32 = 0;
const LARGEST_SIDE: usize = 200;

#[derive(Debug, Serialize)]
pub struct Clumping {
    pub iteration: u64,
    /// The part that was tested, if not the whole board.
    pub window: Option<Rect>,
    pub shuffles: u32,
    #[serde(flatten)]
    pub test: ShuffleTest,
    pub shuffled_mean: f64,
    pub shuffled_highest: f64,
    pub patches: f64,
    pub shuffled_patches: f64,
}

/// Gives nothing if the cells that would be shuffled are all alike.
pub fn test(
    board: &Grid,
    iteration: u64,
    edges: Edges,
    connectivity: Connectivity,
) -> Result<Option<Clumping>> {
    let size = board.size();
    let visited = |length| edges.updated(length).start as i64..edges.updated(length).end as i64;
    let interior = Rect::spanning(visited(size.rows), visited(size.cols));
    let part = match budget::shrunk(size, LARGEST_SIDE) == size {
        true => None,
        false if interior.size.cells() == 0 => return Ok(None),
        false if interior.size == size => Some(budget::sample(board, LARGEST_SIDE)?),
        false => Some(budget::sample(&board.reframed(interior)?, LARGEST_SIDE)?),
    };
    let window = part.as_ref().map(Grid::frame);
    let (tested, edges) = part.as_ref().map_or((board, edges), |part| (part, Edges::Dead));
    let test = shuffle_test(tested, edges, connectivity, SHUFFLES, SHUFFLE_SEED)?;
    Ok(test.map(|test| Clumping {
        iteration,
        window,
        shuffles: SHUFFLES,
        shuffled_mean: test.shuffled_morans_i.iter().copied().collect::<Moments>().mean().unwrap_or_default(),
        shuffled_highest: test.shuffled_morans_i.iter().copied().fold(f64::MIN, f64::max),
        patches: test.patches_by_size.iter().sum(),
        shuffled_patches: test.shuffled_patches_by_size.iter().sum(),
        test,
    }))
}
