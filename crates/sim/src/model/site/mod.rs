//! The ground that a mat lives on: a study area, how well each cell suits it, and damage.

mod from_arrays;
mod ground;
mod habitat;

use std::sync::Arc;

pub use ground::{Suitability, Surface, Tolerance};
pub use habitat::BirthChances;

use super::Edges;
use crate::error::{Error, Result};
use crate::grid::{Grid, Size};
use crate::message;
use crate::message::flag;

/// The ground that a mat lives on. It works with every rule, on all but infinite edges.
///
/// ```
/// use biomat::{Connectivity, Model, Run, Site};
///
/// let pool = Site::new((120, 120))?.with_temperature(&Site::spring((120, 120))?, [40.0, 60.0, 73.0])?;
/// let mut run = Run::random("spread".parse::<Model>()?, (120, 120), None, 42)?.on(&pool)?;
/// run.advance(150)?;
/// assert_eq!(run.stats(Connectivity::Four)?.population, 2788);
/// # Ok::<(), biomat::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Site {
    size: Size,
    inside: Option<Arc<Grid>>,
    ground: Option<Suitability>,
    /// What those two mean for births.
    habitat: Option<Arc<BirthChances>>,
    #[doc(hidden)]
    pub damage: Option<Damage>,
}

/// Cells that are cleared once an iteration is computed, and before it is measured.
#[derive(Clone, Debug)]
pub struct Damage {
    pub cells: Arc<Grid>,
    pub at: u64,
}

impl Site {
    /// The maps must be of this size.
    #[doc(hidden)]
    pub fn of(size: Size, inside: Option<Arc<Grid>>, ground: Option<Suitability>) -> Result<Self> {
        let habitat = BirthChances::of(size, inside.as_ref(), ground.as_ref())?.map(Arc::new);
        Ok(Self { size, inside, ground, habitat, damage: None })
    }

    #[doc(hidden)]
    pub fn damaged(&self, damage: Option<Damage>) -> Self {
        Self { damage, ..self.clone() }
    }

    /// The same, with other ground.
    #[doc(hidden)]
    pub fn regrounded(&self, ground: Option<Suitability>) -> Result<Self> {
        Ok(Self::of(self.size, self.inside.clone(), ground)?.damaged(self.damage.clone()))
    }

    /// A copy on fewer cells, each like the one under its centre.
    #[doc(hidden)]
    pub fn miniature(&self, size: Size) -> Result<Self> {
        let smaller = |cells: &Arc<Grid>| cells.resampled(size).map(Arc::new);
        let inside = self.inside.as_ref().map(smaller).transpose()?;
        let under = |row, col| self.size.under(size, row, col);
        let site = Self::of(size, inside, self.ground().map(|own| own.rearranged(self.size, size, under)))?;
        let damage = self.damage.as_ref().map(|own| Ok(Damage { cells: smaller(&own.cells)?, at: own.at }));
        damage.transpose().map(|damage| site.damaged(damage))
    }

    #[doc(hidden)]
    pub fn size(&self) -> Size {
        self.size
    }

    #[doc(hidden)]
    pub fn inside(&self) -> Option<&Grid> {
        self.inside.as_deref()
    }

    #[doc(hidden)]
    pub fn is_inside(&self, row: usize, col: usize) -> bool {
        self.inside().is_none_or(|inside| inside.get(row, col))
    }

    #[doc(hidden)]
    pub fn ground(&self) -> Option<&Suitability> {
        self.ground.as_ref()
    }

    #[doc(hidden)]
    pub fn habitat(&self) -> Option<&Arc<BirthChances>> {
        self.habitat.as_ref()
    }

    /// Whether no birth can succeed.
    #[doc(hidden)]
    pub fn is_barren(&self) -> bool {
        self.habitat().is_some_and(|habitat| habitat.possible.population() == 0)
    }

    /// The ground's lowest and highest value in the study area.
    #[doc(hidden)]
    pub fn range(&self) -> Option<[f64; 2]> {
        self.habitat()?.range
    }

    /// Whether some births are left to luck.
    #[doc(hidden)]
    pub fn is_stochastic(&self) -> bool {
        self.habitat().is_some_and(|habitat| !habitat.digits.is_empty())
    }
}

pub fn check_edges(edges: Edges) -> Result<()> {
    if edges != Edges::Infinite {
        return Ok(());
    }
    Err(Error::settings(message!(
        "infinite edges have no place for a study area, habitat, temperatures or damage; use {}",
        flag("edges").is_either("torus", "dead")
    )))
}

/// How far a cell lies from a point.
pub fn distance((row, col): (usize, usize), [from_row, from_col]: [f64; 2]) -> f64 {
    let (down, right) = (row as f64 - from_row, col as f64 - from_col);
    (down * down + right * right).sqrt()
}

pub fn middle_of(size: Size) -> [f64; 2] {
    [size.rows, size.cols].map(|length| (length - 1) as f64 / 2.0)
}

/// The cells within `radius` of a point.
pub fn disc(size: Size, centre: [f64; 2], radius: f64) -> Result<Grid> {
    let near =
        |middle: f64, length: usize| (middle - radius) as usize..length.min((middle + radius + 1.0) as usize);
    let mut cells = Grid::new(size)?;
    for row in near(centre[0], size.rows) {
        near(centre[1], size.cols)
            .for_each(|col| cells.set(row, col, distance((row, col), centre) <= radius));
    }
    Ok(cells)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_disc_holds_its_rim_and_is_cut_by_the_border() {
        let size = Size::new(4, 5);
        assert_eq!(disc(size, [1.0, 2.0], 2.0).unwrap(), Grid::drawn(".###. ##### .###. ..#.."));
        assert_eq!(disc(size, [-1.0, 0.5], 1.2).unwrap(), Grid::drawn("##... ..... ..... ....."));
        assert_eq!(disc(size, middle_of(size), 0.0).unwrap().population(), 0);
        assert_eq!(disc(size, [1e18, -1e18], 3.0).unwrap().population(), 0);
    }
}
