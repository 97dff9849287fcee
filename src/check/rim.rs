//! What the cells that never change say of the start that a board came from.

use statrs::distribution::{DiscreteCDF, Hypergeometric};

use sim::error::Result;
use sim::grid::{Grid, Rect};

/// Rims that agree by luck less often than this came from one start.
const LUCK: f64 = 1e-5;

/// How a file's rim compares with the right one.
pub struct Rim {
    pub is_equal: bool,
    /// Whether they agree too well to have come from two starts.
    pub is_telling: bool,
    /// Whether one has all the live cells of the other and several more, as another density gives.
    pub is_nested: bool,
}

impl Rim {
    /// Both boards have one frame, of which `updated` is not rim.
    pub fn of(found: &Grid, right: &Grid, updated: Rect) -> Result<Self> {
        let on_rim = |grid: &Grid| {
            let inner = if updated.size.cells() == 0 { 0 } else { grid.reframed(updated)?.population() };
            Result::Ok(grid.population() - inner)
        };
        let (in_found, in_right) = (on_rim(found)?, on_rim(right)?);
        let in_both = on_rim(&found.combined(right, |found, right| found & right)?)?;
        let cells = right.size().cells() - updated.size.cells();
        let by_luck = Hypergeometric::new(cells, in_right, in_found).ok().zip(in_both.checked_sub(1));
        Ok(Self {
            is_equal: in_found == in_both && in_right == in_both,
            is_nested: in_both == in_found.min(in_right) && in_found.abs_diff(in_right) > 1,
            is_telling: by_luck.is_some_and(|(overlap, fewer)| overlap.sf(fewer) < LUCK),
        })
    }
}
