//! Maps: a number for each cell, read by value and not as alive or empty.

use image::DynamicImage;

use crate::contents::Contents;
use crate::load::unpacked;
use crate::raster::{self, Palette, Raster, Samples, ascii_grid};
use crate::{Anchor, Input, Note, Parsed, Pattern, ReadOptions, room_for};
use sim::error::{Error, Result};
use sim::grid::Size;
use sim::model::Scale;
use sim::progress::Gauge;

#[derive(Clone, Debug)]
pub struct Map {
    pub name: String,
    pub size: Size,
    /// Row by row, as the file gives them, with NaN where it has no data.
    pub values: Vec<f64>,
    /// The value of white, if the map is a picture.
    pub white: Option<f64>,
    /// Whether compression has changed the values a little, as JPEG's does.
    pub is_lossy: bool,
    pub cell_size: Option<Scale>,
    pub notes: Vec<Note>,
}

pub fn load_map(source: &Input) -> Result<Map> {
    let bytes = source.bytes()?;
    let map = match source.layout() {
        Some(layout) => layout.over(&bytes).and_then(|array| of_contents(&Contents::of_array(array))),
        None => read(&bytes),
    };
    let mut map = map.map_err(|cause| Error::input(source.name(), cause))?;
    map.cell_size = map.cell_size.or_else(|| ascii_grid::cell_size(source.path()?, &bytes, &mut map.notes));
    Ok(Map { name: source.name(), ..map })
}

pub fn read(bytes: &[u8]) -> Parsed<Map> {
    of_contents(&Contents::of(&unpacked(bytes)?, None)?)
}

fn of_contents(contents: &Contents) -> Parsed<Map> {
    match contents.values(Palette::Colours)? {
        Some(raster) => of_raster(raster),
        None => of_board(contents.pattern(&ReadOptions::default())?),
    }
}

fn of_board(pattern: Pattern) -> Parsed<Map> {
    let cells = match pattern.anchor {
        Anchor::Board | Anchor::Scaled => pattern.cells,
        Anchor::Shape { drawn: Some(size) } => pattern.cells.reframed(size.at(0, 0))?,
        _ => {
            let cause =
                "it gives live cells but not the size of their board; save a whole board, as CSV or PNG";
            return Err(cause.into());
        }
    };
    let size = cells.size();
    let mut values = room_for(size)?;
    cells.watched_rows("its cells").for_each(|row| values.extend(cells.row_cells(row).map(f64::from)));
    of_raster(Raster {
        inside: pattern.inside,
        notes: pattern.origin.notes,
        ..Raster::of_numbers(size, values)?
    })
}

fn of_raster(raster: Raster) -> Parsed<Map> {
    let Raster { samples, inside, cell_size, stamp, is_lossy, notes } = raster;
    let size = samples.size();
    let (mut values, mut white) = match samples {
        Samples::Numbers { values, .. } => (values, None),
        Samples::Picture(image) => levels(&image, size).map(|(levels, white)| (levels, Some(white)))?,
    };
    if let Some(inside) = inside {
        raster::clear_outside(&mut values, &inside);
    }
    if let Some(white) = white.take_if(|_| stamp.is_some_and(|stamp| stamp.frame.size == size)) {
        for level in values.iter_mut().filter(|level| !level.is_nan()) {
            *level = f64::from(*level < white / 2.0);
        }
    }
    if white.is_some() && !values.iter().any(|&level| level > 1.0 || level.fract() > 0.0) {
        white = Some(1.0);
    }
    Ok(Map { name: String::new(), size, values, white, is_lossy, cell_size, notes })
}

/// Each pixel's grey level or Rec. 709 luminance, and that of white.
fn levels(image: &DynamicImage, size: Size) -> Parsed<(Vec<f64>, f64)> {
    fn of<T: Copy + Into<f64>>(samples: &[T], size: Size) -> Parsed<Vec<f64>> {
        let (mut levels, channels) = (room_for(size)?, samples.len() / size.cells() as usize);
        for row in Gauge::over("its shades", size.cells(), samples.chunks_exact(size.cols * channels)) {
            levels.extend(row.chunks_exact(channels).map(|pixel| match *pixel {
                // Whole weights keep a grey that is stored as colour exact.
                [red, green, blue, ..] => {
                    (2126.0 * red.into() + 7152.0 * green.into() + 722.0 * blue.into()) / 1e4
                }
                _ => pixel[0].into(),
            }));
        }
        Ok(levels)
    }
    Ok(match (image.as_flat_samples_u16(), image.as_flat_samples_f32()) {
        (Some(wide), _) => (of(wide.samples, size)?, 65535.0),
        (_, Some(floats)) => (of(floats.samples, size)?, 1.0),
        _ => (of(image.as_bytes(), size)?, 255.0),
    })
}
