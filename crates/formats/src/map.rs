//! Maps: a number for each cell, read by value and not as alive or empty.

use std::borrow::Cow;

use image::{DynamicImage, GenericImageView};

use crate::contents::Contents;
use crate::load::with_contents;
use crate::raster::{self, Raster, Samples, Wanted};
use crate::{Anchor, Georeference, Input, Note, Parsed, Pattern, PixelMapping, ReadOptions, room_for};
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
    /// Whether it is a picture in colours, which stand for values in a way that it does not record.
    pub is_coloured: bool,
    pub cell_size: Option<Scale>,
    pub georeference: Option<Georeference>,
    pub notes: Vec<Note>,
}

impl Map {
    /// By their coordinates, on the grid of a board or else of the `file` that became it, which is called `name`.
    pub fn laid_on(
        &self,
        file: Option<&Georeference>,
        mapping: PixelMapping,
        name: &str,
    ) -> Result<Cow<'_, Self>> {
        let Some((own, file)) = self.georeference.as_ref().zip(file) else { return Ok(Cow::Borrowed(self)) };
        let (board, named) = (file.of_board(mapping), |cause| Error::input(&self.name, cause));
        let grid = if own.has_cells_of(&board) { &board } else { file };
        let Some(warp) = own.warp_to(grid, name).map_err(named)? else { return Ok(Cow::Borrowed(self)) };
        let values = warp.values(&self.values, self.size).map_err(named)?;
        let (name, notes, georeference) = (self.name.clone(), Vec::new(), Some(grid.clone()));
        Ok(Cow::Owned(Self { name, size: grid.size, values, georeference, notes, ..*self }))
    }

    /// Refuses false colours, whose key is not in the file.
    pub fn check_values(&self) -> Result<()> {
        let cause = "it is a picture in false colours, which do not give its values; save the numbers as CSV, .npy or GeoTIFF";
        if self.is_coloured { Err(Error::input(&self.name, cause)) } else { Ok(()) }
    }

    /// Refuses a picture that cannot say which cells it marks, since none of it is black.
    pub fn check_marks(&self) -> Result<()> {
        let Some(white) = self.white else { return Ok(()) };
        let known = || self.values.iter().copied().filter(|level| !level.is_nan());
        let is_black = |level: &f64| if self.is_lossy { *level < white / 2.0 } else { *level == 0.0 };
        let is_all_marked = known().all(|level| level >= 0.95 * white)
            || known().count() < self.values.len() && known().all(|level| Some(level) == known().next());
        let black = known().filter(is_black).count();
        let has_ground =
            if self.is_coloured { !self.is_lossy && 100 * black >= known().count() } else { black > 0 };
        if black == known().count() {
            return Err(Error::input(&self.name, "it marks no cell; draw it white on black"));
        }
        if has_ground || is_all_marked {
            return Ok(());
        }
        let flaw = if self.is_coloured {
            "its colours do not say which cells it marks"
        } else {
            "no part of it is black"
        };
        Err(Error::input(
            &self.name,
            format!("{flaw}; draw it white on black, as cmap=\"gray\" does in matplotlib"),
        ))
    }
}

/// Whether a hundredth of its pixels are plainly not grey.
fn is_coloured(image: &DynamicImage) -> bool {
    let step = (image.width().max(image.height()) / 256).max(1) as usize;
    let places = || {
        (0..image.height()).step_by(step).flat_map(|y| (0..image.width()).step_by(step).map(move |x| (x, y)))
    };
    let is_vivid = |&(x, y): &(u32, u32)| {
        let [red, green, blue, alpha] = image.get_pixel(x, y).0;
        alpha > 0 && red.max(green).max(blue) - red.min(green).min(blue) > 32
    };
    100 * places().filter(is_vivid).count() >= places().count()
}

pub fn load_map(source: &Input) -> Result<Map> {
    let map = with_contents(source, None, |contents| {
        of_contents(contents).map_err(|cause| Error::input(source.name(), cause))
    })?;
    Ok(Map { name: source.name(), ..map })
}

#[cfg(any(test, fuzzing))]
pub fn read(bytes: &[u8]) -> Parsed<Map> {
    of_contents(&Contents::of(&crate::load::unpacked(bytes)?, None, None)?)
}

pub(super) fn of_contents(contents: &Contents) -> Parsed<Map> {
    match contents.values(Wanted::Map)? {
        Some(raster) => of_raster(raster),
        None => of_board(contents.cells(&ReadOptions::default())?),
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

pub(super) fn of_raster(raster: Raster) -> Parsed<Map> {
    let georeference = raster.georeference();
    let Raster { samples, inside, cell_size, stamp, is_lossy, white, notes, .. } = raster;
    let is_coloured = matches!(&samples, Samples::Picture(image) if is_coloured(image));
    let size = samples.size();
    let (mut values, mut white) = match samples {
        Samples::Numbers { values, .. } => (values, white),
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
    if white >= Some(255.0) && !values.iter().any(|&level| level > 1.0 || level.fract() > 0.0) {
        white = Some(1.0);
    }
    Ok(Map {
        name: String::new(),
        size,
        values,
        white,
        is_lossy,
        is_coloured,
        cell_size,
        georeference,
        notes,
    })
}

/// Each pixel's grey level or Rec. 709 luminance, and that of white.
pub(super) fn levels(image: &DynamicImage, size: Size) -> Parsed<(Vec<f64>, f64)> {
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
