//! From boards to numbers.

mod connectivity;
mod counts;
pub mod cycle;
mod moments;
pub mod patches;
mod shuffle;

use serde::{Serialize, Serializer};

pub use connectivity::Connectivity;
pub use counts::{Changes, interior_cover};
pub use moments::{Moments, quantile};
pub use shuffle::{ShuffleTest, shuffle_test};

use crate::error::Result;
use crate::grid::Grid;
use crate::model::Edges;

/// The measures of one board: a row of `stats.csv`. `None` means undefined.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Stats {
    /// Live cells.
    pub population: u64,
    /// Live cells over all cells. On infinite edges, over the live cells' bounding box.
    pub cover: f64,
    /// Cover among the cells that an iteration updates, if there are any.
    pub interior_cover: Option<f64>,
    /// Cells that came alive in the iteration that made this board.
    pub births: Option<u64>,
    /// Cells that died in the iteration that made this board.
    pub deaths: Option<u64>,
    /// Connected groups of live cells. They wrap on a torus only.
    pub patches: u64,
    /// Cells in the largest patch.
    pub largest_patch: u64,
    /// Side-by-side pairs with one live and one empty cell, over all cells.
    pub edge_density: f64,
    /// Moran's I with binary side-by-side weights, unless all cells are alike.
    pub morans_i: Option<f64>,
    /// Whether a patch joins the top row to the bottom row without wrapping.
    #[serde(serialize_with = "as_digit")]
    pub spanning: bool,
}

fn as_digit<S: Serializer>(flag: &bool, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_u8(u8::from(*flag))
}

impl Stats {
    /// The fields' names, in the order of the tables.
    pub(crate) const COLUMNS: [&str; 10] = [
        "population",
        "cover",
        "interior_cover",
        "births",
        "deaths",
        "patches",
        "largest_patch",
        "edge_density",
        "morans_i",
        "spanning",
    ];

    pub(crate) fn of(
        grid: &Grid,
        edges: Edges,
        connectivity: Connectivity,
        changes: Option<Changes>,
    ) -> Result<Self> {
        if edges == Edges::Infinite {
            return Self::of(&grid.trimmed()?, Edges::Dead, connectivity, changes);
        }
        let wrap = edges == Edges::Torus;
        let census = counts::Census::of(grid, wrap);
        let (mut patches, mut largest_patch) = (0, 0);
        let spanning = patches::find(grid, connectivity, wrap, |sizes| {
            patches += sizes.iter().filter(|&&size| size > 0).count() as u64;
            largest_patch = sizes.iter().copied().fold(largest_patch, u64::max);
        });
        Ok(Self {
            population: census.live,
            cover: census.cover(),
            interior_cover: interior_cover(grid, edges),
            births: changes.map(|changes| changes.births),
            deaths: changes.map(|changes| changes.deaths),
            patches,
            largest_patch,
            edge_density: census.edge_density(),
            morans_i: census.morans_i(),
            spanning,
        })
    }

    pub(crate) fn value(&self, column: &str) -> Option<f64> {
        self.values()[Self::COLUMNS.iter().position(|&name| name == column)?]
    }

    /// The fields as numbers, in the order of [`Self::COLUMNS`].
    pub(crate) fn values(&self) -> [Option<f64>; 10] {
        [
            Some(self.population as f64),
            Some(self.cover),
            self.interior_cover,
            self.births.map(|births| births as f64),
            self.deaths.map(|deaths| deaths as f64),
            Some(self.patches as f64),
            Some(self.largest_patch as f64),
            Some(self.edge_density),
            self.morans_i,
            Some(f64::from(self.spanning)),
        ]
    }
}
