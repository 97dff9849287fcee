//! Reads a board of a known size back from a plot of it, such as `spy`, `imshow` or `matshow` draws.
//!
//! This file guesses where the cells lie, and `lattice.rs` keeps only a guess that explains the pixels.

mod canvas;
mod key;
mod lattice;

use crate::load::with_contents;
use crate::raster::{Samples, Wanted};
use crate::{Input, ReadOptions};
use canvas::{Area, Canvas, Ink};
use key::ColourBar;
use lattice::{Cells, Lattice};
use sim::error::{Error, Result};
use sim::grid::{Grid, Size};

/// What counts as ink. The first two are above JPEG's noise, and the others find a map's palest colour.
const FAINTEST: [u8; 4] = [56, 110, 20, 3];
/// A figure of the usual size at 1,400 dpi.
const MOST_PIXELS: u64 = 1 << 26;
/// Without axes, rows and columns in the paper's colour cannot be seen. With more, the board's place is in doubt.
const MOST_UNSEEN: usize = 2;
const MOST_TITLE_LINES: usize = 3;

/// One way to read a picture.
pub struct Plot {
    /// The darker cells of each panel, from left to right and then down.
    pub panels: Vec<Grid>,
    /// Unset unless markers or a colour bar say.
    pub dark_is_alive: Option<bool>,
    /// If not, a difference from the right board may be a misreading.
    pub is_sure: bool,
}

/// The sure reading, or else all that are possible.
pub fn read(input: &Input, size: Size, options: &ReadOptions) -> Result<Vec<Plot>> {
    // Too few cells would fit any picture.
    if !size.holds(Size::new(3, 3)) {
        return Ok(Vec::new());
    }
    let named = |cause| Error::input(input.name(), cause);
    let raster =
        with_contents(input, options.format, |contents| contents.values(Wanted::Colours).map_err(named))?;
    let Some(raster) = raster.filter(|raster| raster.samples.size().cells() <= MOST_PIXELS) else {
        return Ok(Vec::new());
    };
    let canvas = match (&raster.samples, options.crop) {
        (Samples::Numbers { .. }, _) => return Ok(Vec::new()),
        (Samples::Picture(image), None) => Canvas::of(image, raster.is_lossy),
        (Samples::Picture(image), Some(crop)) => {
            let part = crop.within(raster.samples.size()).map_err(named)?;
            let (rows, cols) = (part.size.rows as u32, part.size.cols as u32);
            Canvas::of(&image.crop_imm(part.left as u32, part.top as u32, cols, rows), raster.is_lossy)
        }
    };
    let mut possible = Vec::new();
    for faintest in FAINTEST {
        let ink = canvas.ink(faintest);
        let boxes = ink.boxes(shorter_side(&canvas) / 10);
        let bar = boxes.iter().find_map(|area| ColourBar::of(&canvas, area));
        let figure = Figure { canvas: &canvas, ink, boxes, bar, size };
        for find in [Figure::in_boxes, Figure::without_margins, Figure::without_axes] {
            possible.extend(find(&figure)?);
            if let Some(sure) = possible.iter().position(|plot: &Plot| plot.is_sure) {
                return Ok(vec![possible.swap_remove(sure)]);
            }
        }
    }
    Ok(possible)
}

fn shorter_side(canvas: &Canvas) -> usize {
    canvas.whole.sides()[0].min(canvas.whole.sides()[1])
}

struct Figure<'a> {
    canvas: &'a Canvas,
    ink: Ink,
    boxes: Vec<Area>,
    bar: Option<ColourBar>,
    size: Size,
}

impl Figure<'_> {
    /// Axes, or a map with no white in it, make a box. Others of the same size are more panels.
    fn in_boxes(&self) -> Result<Vec<Plot>> {
        let Some(largest) = self.boxes.first() else { return Ok(Vec::new()) };
        let is_panel =
            |area: &&Area| (0..2).all(|axis| area.sides()[axis].abs_diff(largest.sides()[axis]) <= 3);
        let mut panels = Vec::from_iter(self.boxes.iter().filter(is_panel));
        let tops = Vec::from_iter(panels.iter().map(|area| area.0[0].start));
        let line = |area: &Area| tops.iter().filter(|&&top| top + 3 < area.0[0].start).count();
        panels.sort_by_key(|area| (line(area), area.0[1].start));

        let length = largest.sides()[0].max(largest.sides()[1]);
        // The board ends in the middle of the axes' lines, whose width goes with the figure's.
        let insets = [0.0015 * length as f64, 0.0, 0.5, 0.004 * length as f64];
        let read = |area: &&Area| self.best(insets.map(|inset| Lattice::over(area, self.size, 1.0, inset)));
        let Some(panels) = panels.iter().map(read).collect::<Option<Vec<_>>>() else { return Ok(Vec::new()) };
        // A small box of one colour is a patch of cells.
        if 2 * length < shorter_side(self.canvas) && panels.iter().any(Cells::are_alike) {
            return Ok(Vec::new());
        }
        Ok(vec![self.plot(&panels)?])
    }

    fn without_margins(&self) -> Result<Vec<Plot>> {
        let cells = self.best([Lattice::over(&self.canvas.whole, self.size, 1.0, 0.0)]);
        cells.filter(|cells| !cells.are_alike()).into_iter().map(|cells| self.plot(&[cells])).collect()
    }

    /// Tiles or markers of any width, on bare paper, under any title and beside any colour bar.
    fn without_axes(&self) -> Result<Vec<Plot>> {
        let mut room = self.canvas.whole.clone();
        if let Some(ColourBar { area, along, .. }) = &self.bar {
            let (bar, whole) = (&area.0[1 - along], &mut room.0[1 - along]);
            *whole = if bar.start > whole.end - bar.end {
                0..bar.start * 49 / 50 + 1
            } else {
                bar.end - 1..whole.end
            };
        }
        let mut plots = Vec::new();
        for top in self.ink.tops(&room).into_iter().take(MOST_TITLE_LINES + 1) {
            room.0[0].start = top;
            let Some(area) = self.ink.trimmed(&room, 0.0) else { break };
            for (rows, cols) in Size::new(MOST_UNSEEN + 1, MOST_UNSEEN + 1).places() {
                if self.size.rows <= 2 * rows || self.size.cols <= 2 * cols {
                    continue;
                }
                let seen = Size::new(self.size.rows - rows, self.size.cols - cols);
                let marks = [20].into_iter().chain(1..38).map(|twentieths| f64::from(twentieths) / 20.0);
                let guesses = marks.map(|mark| Lattice::over(&area, seen, mark, 0.0));
                // Only a board that is seen whole can be told from a stretched one.
                let guesses = guesses.filter(|lattice| seen == self.size || lattice.is_square());
                let Some(cells) = self.best(guesses).filter(|cells| !cells.are_alike()) else { continue };
                let is_whole = seen == self.size && cells.lattice.is_square();
                for corner in Size::new(rows + 1, cols + 1).places() {
                    if let Some(placed) = cells.lattice.within(self.size, corner).read(self.canvas) {
                        let plot = self.plot(&[placed])?;
                        plots.push(Plot { is_sure: plot.is_sure && is_whole, ..plot });
                    }
                }
                if cells.is_sure && cells.lattice.is_square() {
                    return Ok(plots);
                }
            }
        }
        Ok(plots)
    }

    /// The first sure reading, or else the first with two colours.
    fn best(&self, guesses: impl IntoIterator<Item = Lattice>) -> Option<Cells> {
        let mut first: Option<Cells> = None;
        for cells in guesses.into_iter().filter_map(|lattice| lattice.read(self.canvas)) {
            if cells.is_sure {
                return Some(cells);
            }
            // A guess that misses every small marker sees one colour.
            first = first.filter(|first| !first.are_alike()).or(Some(cells));
        }
        first
    }

    fn plot(&self, panels: &[Cells]) -> Result<Plot> {
        let board = |cells: &Cells| Grid::from_fn(self.size, |row, col| cells.get(row, col));
        Ok(Plot {
            panels: panels.iter().map(board).collect::<Result<_>>()?,
            dark_is_alive: panels
                .first()
                .and_then(|cells| key::dark_is_alive(self.canvas, cells, self.bar.as_ref())),
            is_sure: panels.iter().all(|cells| cells.is_sure),
        })
    }
}
