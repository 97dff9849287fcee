//! A piece of ground as it was seen, with nothing wrapped, and the measures that only such a map has.

mod blocks;
mod clumping;
mod correlation;
mod neighbours;
mod overlap;
mod patch_list;
mod shift;

pub use blocks::Blocks;
pub use clumping::Clumping;
pub use neighbours::Neighbours;
pub use overlap::Overlap;
pub use patch_list::{Patch, Patches};
pub use shift::{Match, Shift};

use super::Domain;
use super::counts::Census;
use crate::error::Result;
use crate::grid::{Grid, Rect, Size};

/// A board and its study area, both with their corner at row 0, column 0.
#[derive(Debug, PartialEq)]
pub struct Quadrat {
    cells: Grid,
    inside: Option<Grid>,
}

impl Quadrat {
    /// Cells that are not `inside`, which has the board's size, are emptied.
    pub fn new(cells: Grid, inside: Option<Grid>) -> Result<Self> {
        let inside = inside.filter(|inside| inside.population() < inside.size().cells());
        let cells = match &inside {
            Some(inside) => cells.combined(inside, |live, inside| live & inside)?,
            None => cells,
        };
        Ok(Self { cells: cells.moved_to(0, 0), inside: inside.map(|inside| inside.moved_to(0, 0)) })
    }

    /// The cells, and the study area unless that is the whole board.
    pub fn into_parts(self) -> (Grid, Option<Grid>) {
        (self.cells, self.inside)
    }

    pub fn cells(&self) -> &Grid {
        &self.cells
    }

    /// The study area, unless that is the whole board.
    pub fn inside(&self) -> Option<&Grid> {
        self.inside.as_ref()
    }

    pub fn size(&self) -> Size {
        self.cells.size()
    }

    pub fn domain(&self) -> Domain<'_> {
        Domain::flat(self.cells.frame()).within(self.inside())
    }

    /// The share of the study area that is alive, unless it has no cells.
    pub fn cover(&self) -> Option<f64> {
        self.domain().cover(&self.cells)
    }

    /// The study area, even if that is the whole board.
    pub fn area(&self) -> Result<Grid> {
        self.inside().map_or_else(|| Grid::new(self.size())?.inverted(), Grid::try_clone)
    }

    /// With only those of its cells inside that `mask` has too.
    pub fn within(self, mask: Option<&Grid>) -> Result<Self> {
        let Some(mask) = mask else { return Ok(self) };
        let inside = self.area()?.combined(mask, |own, mask| own & mask)?;
        Self::new(self.cells, Some(inside))
    }

    /// What is seen through `frame`. Whatever that adds is outside.
    pub fn reframed(&self, frame: Rect) -> Result<Self> {
        Self::new(self.cells.reframed(frame)?, Some(self.area()?.reframed(frame)?))
    }

    pub fn resampled(&self, size: Size) -> Result<Self> {
        let cells = self.cells.resampled(size)?;
        Self::new(cells, self.inside().map(|inside| inside.resampled(size)).transpose()?)
    }

    /// The sides between a live cell and an empty one, both inside.
    pub fn edges(&self) -> Result<u64> {
        Ok(Census::of(&self.cells, self.domain())?.mixed_pairs)
    }

    pub fn morans_i(&self) -> Result<Option<f64>> {
        Ok(Census::of(&self.cells, self.domain())?.morans_i())
    }

    /// From a picture in `#` and `.`, with `x` for a cell that is outside.
    pub fn drawn(picture: &str) -> Self {
        Self::new(Grid::drawn(picture), Some(Grid::drawn(&picture.replace('.', "#")))).unwrap()
    }
}
