//! Coarser cells for a board that is already alive or empty in each of its own.

use std::cmp::Reverse;

use xxhash_rust::xxh3::xxh3_64;

use crate::mask::Masked;
use crate::{Anchor, Pattern, PixelMapping, ReadOptions, span};
use sim::error::Result;
use sim::grid::{Grid, Size, bits, reserve};
use sim::progress::Gauge;
use sim::question::Cell;
use sim::stats::quadrat::Quadrat;

/// As much of an empty cell as its lines may cover.
const GRID_LINES: f32 = 0.15;

/// `pixels` shrunk in proportion until `board` holds it.
pub(super) fn shrunk_to_fit(pixels: Size, board: Size) -> Size {
    let scale = (board.rows as f64 / pixels.rows as f64).min(board.cols as f64 / pixels.cols as f64).min(1.0);
    let scaled = |side: usize| ((side as f64 * scale).round() as usize).max(1);
    Size::new(scaled(pixels.rows), scaled(pixels.cols))
}

/// How many of each cell's pixels are alive, and the study area, in which at least half of them are inside.
fn shares(pixels: &Quadrat, size: Size) -> Result<(Vec<f32>, Grid)> {
    let (own, mut shares, mut area) = (pixels.size(), reserve(size.cells(), size)?, Grid::new(size)?);
    let spans = Vec::from_iter((0..size.cols).map(|col| span(col, size.cols, own.cols)));
    for row in Gauge::over("coarser cells", own.cells(), 0..size.rows) {
        let rows = span(row, size.rows, own.rows);
        for (col, cols) in spans.iter().enumerate() {
            let count = |grid: &Grid| rows.clone().map(|row| bits::count(grid.row(row), cols.clone())).sum();
            let all = (rows.len() * cols.len()) as u64;
            let seen = pixels.inside().map_or(all, count);
            area.set(row, col, 2 * seen >= all);
            shares.push(count(pixels.cells()) as f32 / seen.max(1) as f32);
        }
    }
    Ok((shares, area))
}

/// A cell of a drawing is alive if it has most of the ink of the fullest, since a marker does not fill its cell.
pub(super) fn by_majority(pixels: &Quadrat, size: Size) -> Result<Quadrat> {
    let (shares, area) = shares(pixels, size)?;
    let most = (shares.iter().copied().fold(0.0, f32::max) / 2.0).max(GRID_LINES);
    Quadrat::new(Grid::from_fn(size, |row, col| shares[row * size.cols + col] > most)?, Some(area))
}

/// With the cover of all the pixels. Only the cells of the `mask` are inside.
fn reduced(pixels: &Quadrat, size: Size, mask: Option<&Grid>) -> Result<Quadrat> {
    fullest(pixels, size, mask, pixels.cover())
}

/// The fullest cells are alive, as many as give this cover, or else that of their own pixels. Ties go to the
/// fuller surroundings, and then by a fixed scatter.
fn fullest(pixels: &Quadrat, size: Size, mask: Option<&Grid>, cover: Option<f64>) -> Result<Quadrat> {
    let (shares, mut area) = shares(pixels, size)?;
    mask.iter().for_each(|mask| area.combine(mask, |own, mask| own & mask));
    let mut ranked = Vec::new();
    for (row, col) in area.live_cells().filter(|&(row, col)| shares[row * size.cols + col] > 0.0) {
        let near = |place: usize, places: usize| place.saturating_sub(1)..(place + 2).min(places);
        let (rows, cols, index) = (near(row, size.rows), near(col, size.cols), row * size.cols + col);
        let around = rows.clone().flat_map(|row| &shares[row * size.cols..][cols.clone()]);
        // In whole numbers, so that the order of a sum cannot break a tie.
        let fullness =
            around.map(|share| (share * 1e6) as u32).sum::<u32>() / (rows.len() * cols.len()) as u32;
        let scatter = xxh3_64(&(index as u64).to_le_bytes()) as u32;
        ranked.push(Reverse((shares[index].to_bits(), fullness, scatter, index as u32)));
    }
    let own = || area.live_cells().map(|(row, col)| f64::from(shares[row * size.cols + col])).sum();
    let wanted = cover.map_or_else(own, |cover| cover * area.population() as f64).round() as usize;
    if wanted < ranked.len() {
        ranked.select_nth_unstable(wanted);
    }
    let mut cells = Grid::new(size)?;
    for &Reverse((.., index)) in ranked.iter().take(wanted) {
        cells.set(index as usize / size.cols, index as usize % size.cols, true);
    }
    Quadrat::new(cells, Some(area))
}

/// The `common` ground of a series is reduced by itself, or what a file shows beyond it would pass for change on it.
pub fn reduced_in_series(
    pixels: &Quadrat,
    size: Size,
    mask: Option<&Grid>,
    common: Option<&Grid>,
) -> Result<Quadrat> {
    let Some(common) = common.filter(|common| common.size() == pixels.size()) else {
        return reduced(pixels, size, mask);
    };
    let shared = reduced(&pixels.with_cells(pixels.cells().try_clone()?)?.within(Some(common))?, size, mask)?;
    let mut left = shared.area()?.inverted()?;
    mask.iter().for_each(|mask| left.combine(mask, |own, mask| own & mask));
    let rest = fullest(pixels, size, Some(&left), None)?;
    let either = |one: &Grid, other: &Grid| one.combined(other, |one, other| one | other);
    Quadrat::new(either(shared.cells(), rest.cells())?, Some(either(&shared.area()?, &rest.area()?)?))
}

/// The cell in the middle of each pixel of a picture. Averaging instead would blur outlines and mix colours.
pub fn sampled(quadrat: &Quadrat, pixels: Size) -> Vec<Cell> {
    let middles =
        |cells: usize, pixels: usize| (0..pixels).map(move |pixel| (2 * pixel + 1) * cells / (2 * pixels));
    let (cols, mut cells) = (Vec::from_iter(middles(quadrat.size().cols, pixels.cols)), Vec::new());
    for row in middles(quadrat.size().rows, pixels.rows) {
        let (live, inside) = (quadrat.cells().row(row), quadrat.inside().map(|inside| inside.row(row)));
        cells.extend(cols.iter().map(|&col| match bits::get(live, col) {
            true => Cell::Live,
            false if inside.is_some_and(|inside| !bits::get(inside, col)) => Cell::Outside,
            false => Cell::Empty,
        }));
    }
    cells
}

impl Pattern {
    /// Reduces a whole board until `board` holds it.
    pub fn reduced_to(mut self, board: Size, options: &ReadOptions) -> Result<Self> {
        let (own, size) = (self.cells.size(), shrunk_to_fit(self.cells.size(), board));
        if size != own {
            let mapping = PixelMapping::of(&self).placed(size, size.at(0, 0));
            let masked = options
                .mask
                .as_ref()
                .and_then(|mask| mask.laid_over(mapping, self.origin.georeference.as_ref()));
            let (pixels, cells) = masked.map(|Masked { pixels, cells }| (pixels, cells)).unzip();
            let pixels = Quadrat::new(self.cells, self.inside)?.within(pixels.as_ref())?;
            (self.cells, self.inside) =
                reduced_in_series(&pixels, size, cells.as_deref(), options.common_ground.as_deref())?
                    .into_parts();
            (self.anchor, self.origin.mapping) = (Anchor::Scaled, Some(mapping));
            self.note(format!("its {own} cells were reduced to {size}, with the same cover"));
        }
        Ok(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use sim::grid::Stream;

    #[test]
    fn by_majority_a_tie_is_inside_and_empty() {
        let pixels = Quadrat::drawn("####.xx.#x\n##...#xx.x");
        assert_eq!(by_majority(&pixels, Size::new(1, 5)).unwrap(), Quadrat::drawn("#..x."));
    }

    #[test]
    fn markers_that_fill_a_quarter_of_their_cells_are_alive() {
        let pixels = Quadrat::drawn("#...#.\n......");
        assert_eq!(by_majority(&pixels, Size::new(1, 3)).unwrap(), Quadrat::drawn("#.#"));
    }

    #[test]
    fn the_fullest_cells_are_alive_and_a_tie_goes_to_the_fuller_surroundings() {
        let pixels = Quadrat::drawn("#.....#.##\n#.....#.##");
        assert_eq!(reduced(&pixels, Size::new(1, 5), None).unwrap(), Quadrat::drawn("...##"));
    }

    #[test]
    fn ground_that_only_one_file_shows_changes_no_cell_of_the_common_ground() {
        let (wide, narrow) = (Quadrat::drawn("#...##..#.#.#.#."), Quadrat::drawn("#...##..xxxxxxxx"));
        for (pixels, live) in [(&wide, 4), (&narrow, 2)] {
            let cells = reduced_in_series(pixels, Size::new(1, 8), None, narrow.inside()).unwrap();
            assert_eq!(
                cells.reframed(Size::new(1, 4).at(0, 0)).unwrap().cells(),
                Quadrat::drawn("#.#.").cells()
            );
            assert_eq!(cells.cells().population(), live);
        }
    }

    #[test]
    fn the_cover_is_kept_to_the_nearest_cell() {
        for (density, side) in [(0.03, 20), (0.3, 37), (0.5, 50), (0.9, 99)] {
            let pixels = Stream::new(1).grid(Size::new(100, 100), Some(density)).unwrap();
            let wanted = pixels.population() as f64 * (side * side) as f64 / 1e4;
            let cells = reduced(&Quadrat::new(pixels, None).unwrap(), Size::new(side, side), None).unwrap();
            assert!((cells.cells().population() as f64 - wanted).abs() <= 0.5);
        }
    }
}
