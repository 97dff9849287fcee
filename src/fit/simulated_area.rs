//! Where a quadrat is simulated.
//!
//! A quadrat does not wrap: beyond its border lies more of the same mat. So it is surrounded by its own
//! mirror image, and only that margin wraps. Copies stand side by side to fill the engine's vectors,
//! and each has its own luck.

use std::sync::Arc;

use super::Data;
use sim::error::Result;
use sim::grid::{Grid, Rect, Size};
use sim::model::site::Damage;
use sim::model::{Model, Site};
use sim::run::{Experiment, Start};
use sim::stats::quadrat::Quadrat;

/// The widest vector, on any machine, so that results do not depend on which it has.
const FILLED_COLS: usize = 512;

pub struct SimulatedArea<'a> {
    data: &'a Data,
    margin: usize,
    /// One copy, with its margin.
    tile: Size,
    pub copies: usize,
    site: Option<Arc<Site>>,
}

impl<'a> SimulatedArea<'a> {
    /// `what_if` replaces the data's own ground, and may bring damage.
    pub fn new(data: &'a Data, margin: usize, what_if: Option<&Site>) -> Result<Self> {
        let (tile, copies) = tiling(data.size, margin);
        let area = Self { data, margin, tile, copies, site: None };
        let ground = what_if.map_or(data.ground.as_ref(), Site::ground);
        let ground =
            ground.map(|ground| ground.rearranged(data.size, area.size(), |row, col| area.source(row, col)));
        let inside = data.last().inside().map(|inside| area.spread(inside).map(Arc::new)).transpose()?;
        let damage = what_if.and_then(|site| site.damage.as_ref()).map(|Damage { cells, at }| {
            let mut all = Grid::new(area.size())?;
            for window in area.windows() {
                all.paste(&cells.try_clone()?.moved_to(window.top, window.left));
            }
            Result::Ok(Damage { cells: Arc::new(all), at: *at })
        });
        let site = Site::of(area.size(), inside, ground)?.damaged(damage.transpose()?);
        Ok(Self { site: Some(Arc::new(site)), ..area })
    }

    pub fn size(&self) -> Size {
        Size::new(self.tile.rows, self.tile.cols * self.copies)
    }

    /// The cell of the quadrat that one of the area's is a copy of.
    fn source(&self, row: usize, col: usize) -> (usize, usize) {
        let Rect { top, left, size } = self.data.seen;
        let place = |index: usize, first: i64, length| {
            first as usize + mirrored(index as i64 - self.margin as i64 - first, length)
        };
        (place(row, top, size.rows), place(col % self.tile.cols, left, size.cols))
    }

    fn windows(&self) -> impl Iterator<Item = Rect> {
        (0..self.copies)
            .map(|copy| self.data.size.at(self.margin as i64, (copy * self.tile.cols + self.margin) as i64))
    }

    pub fn start_from(&self, quadrat: &Quadrat) -> Result<Start> {
        Ok(Start::Given(Arc::new(self.spread(quadrat.cells())?)))
    }

    fn spread(&self, cells: &Grid) -> Result<Grid> {
        Grid::from_fn(self.size(), |row, col| {
            let (row, col) = self.source(row, col);
            cells.get(row, col)
        })
    }

    pub fn experiment(&self, model: Model, start: Start, seed: u32) -> Experiment {
        let mut experiment = Experiment::with_random_start(model, self.size(), None, seed);
        (experiment.start, experiment.site) = (start, self.site.clone());
        experiment
    }

    /// Each copy of the quadrat on one of the area's boards.
    pub fn quadrats(&self, board: &Grid) -> Result<Vec<Quadrat>> {
        self.windows().map(|window| self.data.last().with_cells(board.reframed(window)?)).collect()
    }
}

/// One copy of a quadrat with its margin, and how many stand side by side.
pub fn tiling(size: Size, margin: usize) -> (Size, usize) {
    let tile = size.at(0, 0).grown(margin).size;
    (tile, (FILLED_COLS / tile.cols).max(1))
}

/// The border is not repeated, or each cell on it would be its own neighbour.
fn mirrored(index: i64, length: usize) -> usize {
    let last = length as i64 - 1;
    (last - (last - index.rem_euclid((2 * last).max(1))).abs()) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quadrat_stands_among_its_mirror_images() {
        let places = Vec::from_iter((-4..7).map(|index| mirrored(index, 3)));
        assert_eq!(places, [0, 1, 2, 1, 0, 1, 2, 1, 0, 1, 2]);
        assert_eq!(mirrored(-5, 1), 0);
        let data = Data::new(vec![Arc::new(Quadrat::drawn("#.. ..x"))], vec![0], None);
        let area = SimulatedArea::new(&data, 1, None).unwrap();
        let board = area.spread(data.last().cells()).unwrap();
        let corner = board.reframed(Size::new(4, 7).at(0, 0)).unwrap();
        assert_eq!(corner, Grid::drawn("....... .#....# ....... .#....#"));
        assert!(area.quadrats(&board).unwrap().iter().all(|copy| copy == data.last()));
    }
}
