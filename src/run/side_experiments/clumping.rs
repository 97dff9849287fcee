//! Is it more clumped than chance?

use serde::Serialize;

use super::budget;
use sim::error::Result;
use sim::grid::{Grid, Rect};
use sim::stats::{Connectivity, Domain, Moments, ShuffleTest, shuffle_test};

const SHUFFLES: u32 = 999;
const SHUFFLE_SEED: u32 = 0;
const LARGEST_SIDE: usize = 200;

#[derive(Serialize)]
pub struct Clumping {
    pub iteration: u64,
    /// The part that was tested, if not the whole board.
    pub window: Option<Rect>,
    pub shuffles: u32,
    #[serde(flatten)]
    pub test: ShuffleTest,
    /// How many of the shuffled cells are of the rarer kind, alive or empty.
    pub rarer_cells: u64,
    pub as_clumped: usize,
    pub as_dispersed: usize,
    pub shuffled_mean: f64,
    pub shuffled_highest: f64,
    pub patches: f64,
    pub shuffled_patches: f64,
}

/// Gives nothing if the cells that would be shuffled are all alike.
pub fn test(
    board: &Grid,
    iteration: u64,
    domain: Domain,
    connectivity: Connectivity,
) -> Result<Option<Clumping>> {
    let is_large = budget::shrunk(board.size(), LARGEST_SIDE) != board.size();
    if is_large && domain.cells.size.cells() == 0 {
        return Ok(None);
    }
    let part = if is_large { Some(budget::sample(board, domain.cells, LARGEST_SIDE)?) } else { None };
    let window = part.as_ref().map(Grid::frame);
    let inside = window.zip(domain.inside).map(|(window, inside)| inside.reframed(window)).transpose()?;
    let (tested, domain) = match &part {
        Some(part) => (part, Domain::flat(part.frame()).within(inside.as_ref())),
        None => (board, domain),
    };
    let test = shuffle_test(tested, domain, connectivity, SHUFFLES, SHUFFLE_SEED)?;
    let live = tested.reframed(domain.cells).map_or(0, |cells| cells.population());
    Ok(test.map(|test| Clumping {
        iteration,
        window,
        shuffles: SHUFFLES,
        rarer_cells: live.min(domain.count() - live),
        as_clumped: test.shuffled_morans_i.iter().filter(|&&other| other >= test.morans_i).count(),
        as_dispersed: test.shuffled_morans_i.iter().filter(|&&other| other <= test.morans_i).count(),
        shuffled_mean: test.shuffled_morans_i.iter().copied().collect::<Moments>().mean().unwrap_or_default(),
        shuffled_highest: test.shuffled_morans_i.iter().copied().fold(f64::MIN, f64::max),
        patches: test.patches_by_size.iter().sum(),
        shuffled_patches: test.shuffled_patches_by_size.iter().sum(),
        test,
    }))
}
