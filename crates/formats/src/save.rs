//! Choosing a writer by a file's extension.

use std::io::{self, Write};
use std::path::Path;

use crate::stamp::Stamp;
use crate::{MAX_FILE_BYTES, npy, plaintext, raster, rle, table};
use sim::error::{Error, Result};
use sim::grid::{Grid, Size};

/// A format that biomat can write.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Writer {
    Csv,
    Npy,
    Rle,
    Cells,
    Coordinates,
    Png,
}

impl Writer {
    pub fn for_path(path: &Path) -> Result<Self> {
        match path.extension().map(|extension| extension.to_string_lossy().to_lowercase()).as_deref() {
            Some("csv") => Ok(Self::Csv),
            Some("npy") => Ok(Self::Npy),
            Some("rle") => Ok(Self::Rle),
            Some("cells") => Ok(Self::Cells),
            Some("txt") => Ok(Self::Coordinates),
            Some("png") => Ok(Self::Png),
            _ => Err(Error::settings(format!(
                "cannot tell a format from the name {}; end it in .csv, .npy, .rle, .cells, .txt or .png",
                path.display()
            ))),
        }
    }

    /// Refuses a board that might make a file too large to read back.
    pub fn check_size(self, size: Size) -> Result<()> {
        let most_cells = match self {
            Self::Rle => return Ok(()),
            Self::Png => raster::MAX_PIXELS,
            Self::Coordinates => MAX_FILE_BYTES / 16,
            Self::Csv | Self::Npy | Self::Cells => MAX_FILE_BYTES / 2,
        };
        if size.cells() > most_cells {
            return Err(Error::settings(format!(
                "a board of {size} is too large to read back in that format; save it as .rle"
            )));
        }
        Ok(())
    }

    pub fn write(self, grid: &Grid, stamp: Stamp, out: &mut dyn Write) -> io::Result<()> {
        match self {
            Self::Csv => table::matrix::write(grid, out),
            Self::Npy => npy::write(grid, out),
            Self::Rle => rle::write(grid, &stamp, out),
            Self::Cells => plaintext::write(grid, &stamp, out),
            Self::Coordinates => table::list::write(grid, &stamp, out),
            Self::Png => raster::png::write(grid, None, &stamp, out),
        }
    }
}
