//! Laying a map over a board: cell for cell, or cropped and reduced as the board's photograph was.

use std::ops::Range;

use crate::{Map, Pattern, span};
use sim::error::{Error, Result};
use sim::grid::{Grid, Rect, Size, reserve};
use sim::message;
use sim::message::flag;

/// Which of a file's pixels became which of a board's cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PixelMapping {
    pub board: Size,
    /// The cells that came from the file. The rest are padding.
    pub extent: Rect,
    pub(super) file: Size,
    pub(super) used: Rect,
}

impl PixelMapping {
    /// For a board that came from no file.
    pub fn whole(board: Size) -> Self {
        Self { board, extent: board.at(0, 0), file: board, used: board.at(0, 0) }
    }

    /// For a board that is just this pattern.
    pub fn of(pattern: &Pattern) -> Self {
        pattern.origin.mapping.unwrap_or(Self::whole(pattern.cells.size()))
    }

    /// For a board that was made of the `used` part of a file.
    pub(super) fn out_of(file: Size, used: Rect, board: Size) -> Self {
        Self { file, used, ..Self::whole(board) }
    }

    pub fn placed(self, board: Size, extent: Rect) -> Self {
        Self { board, extent, ..self }
    }

    /// The cells that lie wholly within these pixels of the file.
    pub fn cells_within(self, pixels: Rect) -> Rect {
        let (pixels, Self { used, extent, .. }) = (pixels.intersection(self.used), self);
        let cells = |own: Range<i64>, used: Range<i64>, cells: usize| {
            let place =
                |pixel: i64| ((pixel - used.start) * cells as i64) as f64 / (used.end - used.start) as f64;
            place(own.start).ceil() as i64..place(own.end).floor() as i64
        };
        Rect::spanning(
            cells(pixels.rows(), used.rows(), extent.size.rows),
            cells(pixels.cols(), used.cols(), extent.size.cols),
        )
    }

    /// How many of the file's pixels make the side of a cell.
    pub fn pixels_per_cell(self) -> f64 {
        let longer = |size: Size| size.rows.max(size.cols) as f64;
        longer(self.used.size) / longer(self.extent.size)
    }
}

/// A map as a board sees it.
pub struct ResampledMap<'a> {
    map: &'a Map,
    pub mapping: PixelMapping,
}

impl Map {
    pub fn resampled_to(&self, mapping: PixelMapping) -> Result<ResampledMap<'_>> {
        let mapping = match self.size {
            size if size == mapping.board => PixelMapping::whole(size),
            size if size == mapping.file => mapping,
            size if size == mapping.extent.size => {
                PixelMapping::whole(size).placed(mapping.board, mapping.extent)
            }
            size => {
                let (own, board) = (mapping.file, mapping.board);
                let other = if own == board { String::new() } else { format!(", from a file of {own}") };
                let setting = flag("size").is(size.flag());
                let fix = message!("give a map of that size, or {} if the map is right", setting);
                let cause = message!("this map is {size}, but the board is {board}{other}; {}", fix);
                return Err(Error::input(&self.name, cause));
            }
        };
        Ok(ResampledMap { map: self, mapping })
    }
}

impl ResampledMap<'_> {
    /// The mean over a cell's pixels. It is NaN where most have no data, and in any padding.
    fn mean(&self, row: usize, col: usize, of: impl Fn(f64) -> f64) -> f64 {
        let PixelMapping { extent, used, .. } = self.mapping;
        if !extent.contains(Size::new(1, 1).at(row as i64, col as i64)) {
            return f64::NAN;
        }
        let rows = span(row - extent.top as usize, extent.size.rows, used.size.rows);
        let cols = span(col - extent.left as usize, extent.size.cols, used.size.cols);
        let line = |row: usize| {
            &self.map.values[(used.top as usize + row) * self.map.size.cols + used.left as usize..]
        };
        let pixels = rows.clone().flat_map(|row| &line(row)[cols.clone()]);
        let (sum, known) = pixels
            .filter(|value| !value.is_nan())
            .fold((0.0, 0), |(sum, known), &value| (sum + of(value), known + 1));
        if 2 * known < rows.len() * cols.len() { f64::NAN } else { sum / known as f64 }
    }

    /// Each cell's value, row by row.
    pub fn values(&self) -> Result<Vec<f64>> {
        let board = self.mapping.board;
        let mut values = reserve(board.cells(), board)?;
        values.extend(board.places().map(|(row, col)| self.mean(row, col, |value| value)));
        Ok(values)
    }

    /// The cells that have data.
    pub fn known(&self) -> Result<Grid> {
        Grid::from_fn(self.mapping.board, |row, col| !self.mean(row, col, |_| 0.0).is_nan())
    }

    /// The cells that are not 0. Compression and averaging blur that, so then they must be above half.
    pub fn marked(&self) -> Result<Grid> {
        let white = if self.map.is_lossy {
            self.map.white.or(self.map.values.iter().copied().reduce(f64::max))
        } else {
            self.map.white.filter(|_| self.mapping.used.size != self.mapping.extent.size)
        };
        let share = |value: f64| white.map_or(f64::from(value != 0.0), |white| value / white);
        Grid::from_fn(self.mapping.board, |row, col| self.mean(row, col, share) > 0.5)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn map(cols: usize, values: &[f64], white: Option<f64>) -> Map {
        let size = Size::new(values.len() / cols, cols);
        let (name, values) = ("map".into(), values.into());
        Map {
            name,
            size,
            values,
            white,
            is_lossy: false,
            is_coloured: false,
            cell_size: None,
            georeference: None,
            notes: Vec::new(),
        }
    }

    #[test]
    fn a_map_is_cropped_reduced_and_padded_with_its_photograph() {
        const NO: f64 = f64::NAN;
        let values = [[9.0, 0.0, 10.0, 200.0, 255.0, NO, NO], [9.0, 20.0, 10.0, 255.0, NO, NO, 255.0]];
        let map = map(7, values.as_flattened(), Some(255.0));
        let extent = Size::new(1, 3).at(0, 1);
        let mapping =
            PixelMapping { board: Size::new(1, 4), extent, file: map.size, used: Size::new(2, 6).at(0, 1) };
        let resampled = map.resampled_to(mapping).unwrap();
        assert_eq!(resampled.values().unwrap()[1..3], [10.0, 710.0 / 3.0]);
        assert_eq!(resampled.known().unwrap(), Grid::drawn(".##."));
        assert_eq!(resampled.marked().unwrap(), Grid::drawn("..#."));
    }

    #[test]
    fn any_value_but_0_marks_a_cell_unless_the_file_is_lossy() {
        let exact = map(4, &[0.0, 3.0, 200.0, f64::NAN], Some(255.0));
        let marked = |map: &Map| map.resampled_to(PixelMapping::whole(map.size)).unwrap().marked().unwrap();
        assert_eq!(marked(&exact), Grid::drawn(".##."));
        assert_eq!(marked(&Map { is_lossy: true, ..exact }), Grid::drawn("..#."));
    }
}
