//! From the values of a table or an array to cells: 0 is empty, 1 or 255 is alive, and NaN is outside.

use crate::raster::Raster;
use crate::{Anchor, Format, Note, Parsed, Pattern};
use sim::grid::{Grid, Size};
use sim::message;
use sim::message::{Message, flag};
use sim::wording::count;

/// A board that is filled a row at a time, so that no number is kept.
pub struct BoardBuilder {
    alive: Grid,
    outside: Option<Grid>,
    /// Whichever of 1 and 255 came first. Beside 1, 255 might well mean no data.
    live_value: Option<f64>,
    has_empty_cells: bool,
}

impl BoardBuilder {
    pub fn new(size: Size) -> Parsed<Self> {
        Ok(Self { alive: Grid::new(size)?, outside: None, live_value: None, has_empty_cells: false })
    }

    /// `fault` words the refusal of the value in a column.
    pub fn set_row(&mut self, row: usize, values: &[f64], fault: impl Fn(usize) -> Message) -> Parsed<()> {
        self.live_value =
            self.live_value.or_else(|| values.iter().copied().find(|value| matches!(value, 1.0 | 255.0)));
        let live = self.live_value.unwrap_or(1.0);
        if let Some(col) = values.iter().position(|&value| value != 0.0 && value != live && !value.is_nan()) {
            return Err(fault(col));
        }
        let marked =
            |test: fn(f64) -> bool| Vec::from_iter(values.iter().map(|&value| u8::from(test(value))));
        self.alive.set_row(row, &marked(|value| value > 0.0));
        self.has_empty_cells |= values.contains(&0.0);
        if values.iter().any(|value| value.is_nan()) {
            let outside = self.outside.take().map_or_else(|| Grid::new(self.alive.size()), Ok)?;
            self.outside.insert(outside).set_row(row, &marked(f64::is_nan));
        }
        Ok(())
    }

    pub fn finish(self, format: Format) -> Parsed<Pattern> {
        let mut pattern = Pattern::new(self.alive, Anchor::Board, format);
        if self.live_value == Some(255.0) {
            pattern.note("255 was read as alive");
        }
        let Some(outside) = self.outside else { return Ok(pattern) };
        let cells = count(outside.population(), "cell");
        // Only a table or a raster leaves its empty cells blank. In an array NaN is always meant.
        if self.has_empty_cells || format == Format::Npy && self.live_value.is_some() {
            pattern.note(format!("the study area leaves out {cells} without data (NaN or NA)"));
            pattern.inside = Some(outside.inverted()?);
        } else if self.live_value.is_some() {
            pattern.note(format!(
                "all cells with data are alive, so the {cells} without (NaN or NA) counted as empty"
            ));
        } else {
            return Err("none of its cells has data; make each 0 (empty) or 1 (alive)".into());
        }
        Ok(pattern)
    }
}

/// The board whose rows `values_of` gives.
pub fn board(size: Size, format: Format, values_of: impl Fn(usize) -> Vec<f64>) -> Parsed<Pattern> {
    let mut board = BoardBuilder::new(size)?;
    for row in board.alive.watched_rows("its cells") {
        let values = values_of(row);
        board.set_row(row, &values, |col| {
            message!(
                "row {row}, column {col} holds {}, not 0 or 1; correct it, or say what is alive with {}",
                values[col],
                flag("alive")
            )
        })?;
    }
    board.finish(format)
}

/// A number for each cell, row by row, with NaN where there is no data.
pub struct Numbers {
    pub size: Size,
    pub values: Vec<f64>,
    pub notes: Vec<Note>,
}

impl Numbers {
    pub fn into_board(self, format: Format) -> Parsed<Pattern> {
        let Self { size, values, notes } = self;
        let mut pattern = board(size, format, |row| values[row * size.cols..][..size.cols].to_vec())?;
        pattern.origin.notes.splice(0..0, notes);
        Ok(pattern)
    }

    pub fn into_raster(self) -> Parsed<Raster> {
        Ok(Raster { notes: self.notes, ..Raster::of_numbers(self.size, self.values)? })
    }
}
