//! The plot of one iteration, laid out as matplotlib's `spy` does: row 0 on top, and a marker on each live cell.

use std::ops::Range;

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use crate::chart::colour;
use crate::chart::colour::{LIVE, QUIET, RIM, VERMILION, tint};
use crate::chart::{
    Area, Axis, Backdrop, Draw, Drawn, Entry, Key, Map, PAGE_INCHES, Ticks, Zoom, shade, text,
};
use sim::error::Result;
use sim::grid::{Grid, Rect, Size};
use sim::model::{Edges, Scale};

/// The pixels above the board, those under it, and those of each further line of the key.
const TOP: u32 = 132;
const BOTTOM: u32 = 56;
const KEY_LINE: u32 = 34;
const TALLEST_INCHES: f64 = 7.5;
/// Under a board that is too large to show its cells stands a strip that does.
const DETAIL: Size = Size::new(32, 128);

/// The layout that all plots of a run share.
pub struct Spy {
    zoom: Zoom,
    detail: Option<Zoom>,
    edges: Edges,
    backdrop: Backdrop,
    /// With a scale, the axes are lengths.
    scale: Option<Scale>,
    key: Vec<Vec<Entry>>,
}

/// One board, ready to be drawn.
pub struct SpyPlot<'a> {
    spy: &'a Spy,
    title: String,
    subtitle: String,
    board: Map,
    detail: Option<Map>,
}

impl Spy {
    pub fn new(window: Rect, edges: Edges, backdrop: Backdrop, scale: Option<Scale>) -> Self {
        let zoom = Zoom::fitting(window, 1200, 640);
        let mut key = Vec::new();
        if zoom.block > 1 {
            let (rows, cols) = (zoom.block.min(window.size.rows), zoom.block.min(window.size.cols));
            key.push(vec![Entry::ramp(
                &format!("cover per block of {rows} x {cols} cells"),
                ["0%", "100%"],
                shade,
            )]);
            key.extend(backdrop.outside().map(|outside| vec![outside]));
        } else {
            let rim = zoom.shows_rim(edges).then(|| Entry::square(RIM, "shaded rim: read but never updated"));
            key.push(
                [Entry::square(LIVE, "microbes")].into_iter().chain(rim).chain(backdrop.outside()).collect(),
            );
        }
        key.extend(backdrop.ramp().map(|ramp| vec![ramp]));
        // The middle of an infinite run's window is usually empty.
        let detail = (zoom.block > 1 && edges != Edges::Infinite)
            .then(|| Zoom::fitting(window.centred(DETAIL).intersection(window), 640, 160));
        Self { zoom, detail, edges, backdrop, scale, key }
    }

    pub fn window(&self) -> Rect {
        self.zoom.window
    }

    /// Whether it shows blocks of cells, and not single ones.
    pub fn is_shaded(&self) -> bool {
        self.zoom.block > 1
    }

    pub fn plot(&self, grid: &Grid, title: String, subtitle: String) -> SpyPlot<'_> {
        let mut board = self.zoom.map(grid, self.edges, &self.backdrop);
        let detail = self.detail.map(|zoom| {
            let mut strip = zoom.map(grid, Edges::Dead, &self.backdrop);
            strip.outline(zoom.pixels_of(zoom.window), 2, VERMILION);
            board.outline(self.zoom.pixels_of(zoom.window), 2, VERMILION);
            strip
        });
        SpyPlot { spy: self, title, subtitle, board, detail }
    }

    /// A user's board over the right one, as a PNG.
    pub fn differences(found: &Grid, right: &Grid, subtitle: String) -> Result<Vec<u8>> {
        let window = found.frame().union(right.frame());
        let (found, right) = (found.reframed(window)?, right.reframed(window)?);
        let layers = [
            (
                found.combined(&right, |found, right| found & right)?,
                tint(colour::BLACK, 0.2),
                "alive in both",
            ),
            (found.combined(&right, |found, right| found & !right)?, VERMILION, "should be empty"),
            (found.combined(&right, |found, right| !found & right)?, LIVE, "should be alive"),
        ];
        let key = vec![layers.iter().map(|&(_, colour, label)| Entry::square(colour, label)).collect()];
        let spy = Self { detail: None, key, ..Self::new(window, Edges::Dead, Backdrop::default(), None) };
        let mut board = spy.zoom.frame();
        layers.iter().for_each(|(cells, colour, _)| spy.zoom.mark(&mut board, cells, |_| *colour));
        let title = "Differences from the right result".into();
        SpyPlot { spy: &spy, title, subtitle, board, detail: None }.bitmap()?.sealed_png()
    }

    /// The axis along these rows or columns. A number stands at the middle of its cell, and a length at an edge.
    fn axis(&self, cells: Range<i64>) -> Axis {
        let (first, end, label) = (cells.start as f64, cells.end as f64, String::new());
        match self.scale {
            Some(scale) => Axis { label, ticks: Ticks::Number, range: first * scale.side..end * scale.side },
            None => Axis { label, ticks: Ticks::Plain, range: first - 0.5..end - 0.5 },
        }
    }

    fn with_unit(&self, number: String) -> String {
        match self.scale {
            Some(scale) => format!("{number} {}", scale.unit.symbol()),
            None => number,
        }
    }

    /// How many ticks to ask for along a side of so many pixels.
    fn ticks(&self, axis: &Axis, pixels: u32, each: u32) -> usize {
        axis.count(((pixels / each) as usize + usize::from(self.scale.is_some())).max(2))
    }

    fn widest_word(&self, axis: &Axis, size: u32) -> u32 {
        axis.words(6).into_iter().map(|word| text::width(&self.with_unit(word), size)).max().unwrap_or(0)
    }

    /// Where the board and its key end.
    fn bottom(&self) -> u32 {
        TOP + self.zoom.height() + BOTTOM + KEY_LINE * (self.key.len() as u32 - 1)
    }
}

impl Draw for SpyPlot<'_> {
    fn size(&self) -> (u32, u32) {
        let Spy { zoom, detail, .. } = self.spy;
        let size = if zoom.width() > 900 { 28 } else { 22 };
        let margin = self.spy.widest_word(&self.spy.axis(zoom.window.rows()), size) + 25;
        let below = detail.map_or(0, |detail| detail.height() + BOTTOM);
        ((zoom.width() + 2 * margin).max(720), self.spy.bottom() + below)
    }

    /// It fills the width of a page.
    fn dots_per_inch(&self) -> f64 {
        let (width, height) = self.size();
        (f64::from(width) / PAGE_INCHES).max(f64::from(height) / TALLEST_INCHES)
    }

    fn draw<Backend: DrawingBackend>(&self, area: &Area<Backend>) -> Drawn<Backend> {
        let (spy, (width, height), smallest) = (self.spy, self.size(), text::smallest(self.dots_per_inch()));
        let (middle, tick_size, key_size) = (width as i32 / 2, smallest.max(22), smallest.max(20));
        text::write(area, &self.title, &text::style(36, colour::BLACK), (middle, 32), HPos::Center)?;
        let size =
            (smallest..=22).rfind(|&size| text::width(&self.subtitle, size) < width - 24).unwrap_or(smallest);
        let subtitle = text::elided(&self.subtitle, size, width - 24);
        text::write(area, &subtitle, &text::style(size, QUIET), (middle, 70), HPos::Center)?;

        let (across, down) = (spy.axis(spy.window().cols()), spy.axis(spy.window().rows()));
        let ((wide, high), each) = (self.board.size, (spy.widest_word(&across, tick_size) + 50).max(110));
        let left = (width - wide) / 2;
        ChartBuilder::on(&area.clone().shrink((0, 0), (left + wide + 1, TOP + high + 1)))
            .top_x_label_area_size(TOP)
            .y_label_area_size(left)
            .build_cartesian_2d(across.range.clone(), down.range.end..down.range.start)?
            .configure_mesh()
            .disable_mesh()
            .axis_style(QUIET)
            .set_all_tick_mark_size(6)
            .label_style(text::style(tick_size, colour::BLACK))
            .y_label_offset(text::sag(tick_size))
            .x_labels(spy.ticks(&across, wide, each))
            .y_labels(spy.ticks(&down, high, 110))
            .x_label_formatter(&|&x| spy.with_unit(across.word(x)))
            .y_label_formatter(&|&y| spy.with_unit(down.word(y)))
            .draw()?;
        self.board.draw(area, (left as i32, TOP as i32))?;

        for (entries, line) in spy.key.iter().zip(0..) {
            let top = TOP + high + BOTTOM / 2 + line * KEY_LINE - key_size * 2 / 3;
            Key { entries, size: key_size, colour: QUIET }.draw(&area.margin(top, 0, 0, 0))?;
        }
        if let (Some(strip), Some(zoom)) = (&self.detail, spy.detail) {
            strip.draw(area, ((width - strip.size.0) as i32 / 2, spy.bottom() as i32 + 2))?;
            let words = format!("the outlined {} cells, magnified", zoom.window.size);
            let place = (middle, (height - BOTTOM / 2) as i32);
            text::write(area, &words, &text::style(key_size, QUIET), place, HPos::Center)?;
        }
        Ok(())
    }
}
