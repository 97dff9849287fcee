//! The picture of one board, laid out as matplotlib's `spy` does.

use std::ops::Range;

use super::axis::{self, Axis};
use super::backdrop::{Backdrop, Ramp};
use super::board::{LIVE, RIM, View, shade};
use super::{Canvas, Ink, Pen, Tint};
use crate::error::Result;
use crate::grid::{Grid, Rect, Size};
use crate::model::{Edges, Scale};

const TICK_PEN: Pen = Pen::centred(22, Tint::TEXT);
const KEY_PEN: Pen = Pen::left(20, Tint::QUIET);
const TOP: i32 = 132;
const BOTTOM: i32 = 56;
const KEY_LINE: i32 = 34;
/// Under a board that is too large to show its cells stands a strip that does.
const DETAIL: Size = Size::new(32, 128);
const DETAIL_PIXELS: (i32, i32) = (640, 160);

/// The layout that all frames of a run share.
pub struct Spy {
    view: View,
    detail: Option<View>,
    edges: Edges,
    backdrop: Backdrop,
    scale: Option<Scale>,
    left: i32,
    width: i32,
}

impl Spy {
    pub fn new(window: Rect, edges: Edges) -> Self {
        Self::of_site(window, edges, Backdrop::default(), None)
    }

    /// With a scale, its axes are lengths.
    pub fn of_site(window: Rect, edges: Edges, backdrop: Backdrop, scale: Option<Scale>) -> Self {
        let view = View::fitting(window, 1200, 640);
        let labels = match scale {
            Some(scale) => {
                Vec::from_iter(length_ticks(window.rows(), view.height(), scale).map(|(_, label)| label))
            }
            None => vec![window.top.to_string(), window.rows().end.to_string()],
        };
        let widest_label = labels.iter().map(|label| TICK_PEN.width(label)).max().unwrap_or(0);
        let width = (view.width() + 2 * (widest_label + 24)).max(720);
        let strip = window.centred(DETAIL).intersection(window);
        // The middle of an infinite run's window is usually empty.
        let detail = (view.block > 1 && edges != Edges::Infinite)
            .then(|| View::fitting(strip, DETAIL_PIXELS.0, DETAIL_PIXELS.1));
        Self { view, detail, edges, backdrop, scale, left: (width - view.width()) / 2, width }
    }

    pub fn window(&self) -> Rect {
        self.view.window
    }

    /// Whether it shows blocks of cells, and not single ones.
    pub fn is_shaded(&self) -> bool {
        self.view.block > 1
    }

    pub fn draw(&self, grid: &Grid, title: &str, subtitle: &str) -> Canvas {
        let mut canvas = self.axes(title, subtitle);
        self.view.draw(&self.backdrop, &mut canvas, (self.left, TOP), grid, self.edges);
        let (mut y, outside) = (TOP + self.view.height() + BOTTOM / 2, self.backdrop.outside());
        if self.is_shaded() {
            self.shade_ramp().draw(&mut canvas, y, KEY_PEN);
            self.detail.iter().for_each(|detail| self.magnify(&mut canvas, detail, grid));
            if let Some(outside) = outside {
                y += KEY_LINE;
                self.key(&mut canvas, &[outside], y);
            }
        } else {
            let rim = self.view.shows_rim(self.edges).then_some((RIM, "shaded rim: read but never updated"));
            self.key(
                &mut canvas,
                &Vec::from_iter([(LIVE, "microbes")].into_iter().chain(rim).chain(outside)),
                y,
            );
        }
        self.backdrop.ramp().iter().for_each(|ramp| ramp.draw(&mut canvas, y + KEY_LINE, KEY_PEN));
        canvas
    }

    /// A user's board over the right one.
    pub fn draw_difference(found: &Grid, right: &Grid, subtitle: &str) -> Result<Canvas> {
        let window = found.frame().union(right.frame());
        let spy = Self { detail: None, ..Self::new(window, Edges::Dead) };
        let (found, right) = (found.reframed(window)?, right.reframed(window)?);
        let mut canvas = spy.axes("Differences from the right result", subtitle);
        canvas.outline(spy.left..spy.left + spy.view.width(), TOP..TOP + spy.view.height(), 1, Tint::QUIET);
        let mut layer = |cells: fn(u64, u64) -> u64, tint| {
            found
                .combined(&right, cells)
                .map(|cells| spy.view.mark(&mut canvas, spy.left, TOP, &cells, |_| tint))
        };
        let (both, extra) = (Ink::Black.tint(0.2), Ink::Vermilion.full());
        layer(|found, right| found & right, both)?;
        layer(|found, right| found & !right, extra)?;
        layer(|found, right| !found & right, LIVE)?;
        spy.key(
            &mut canvas,
            &[(both, "alive in both"), (extra, "should be empty"), (LIVE, "should be alive")],
            spy.bottom() - BOTTOM / 2,
        );
        Ok(canvas)
    }

    /// Where the board and its key end.
    fn bottom(&self) -> i32 {
        let more_lines = i32::from(self.backdrop.ramp().is_some())
            + i32::from(self.is_shaded() && self.backdrop.outside().is_some());
        TOP + self.view.height() + BOTTOM + more_lines * KEY_LINE
    }

    fn magnify(&self, canvas: &mut Canvas, detail: &View, grid: &Grid) {
        let (rows, cols, marker) = (detail.window.rows(), detail.window.cols(), Ink::Vermilion.full());
        let (x, y) = (|col| self.left + self.view.x(col), |row| TOP + self.view.y(row));
        canvas.outline(x(cols.start)..x(cols.end - 1) + 1, y(rows.start)..y(rows.end - 1) + 1, 2, marker);
        let (left, top) = ((self.width - detail.width()) / 2, self.bottom() + 2);
        detail.draw(&self.backdrop, canvas, (left, top), grid, Edges::Dead);
        canvas.outline(left..left + detail.width(), top..top + detail.height(), 2, marker);
        let label = format!("the outlined {} cells, magnified", detail.window.size);
        canvas.text(&label, self.width / 2, canvas.height - BOTTOM / 2, Pen { align: 0.5, ..KEY_PEN });
    }

    fn axes(&self, title: &str, subtitle: &str) -> Canvas {
        let mut canvas =
            Canvas::new(self.width, self.bottom() + self.detail.map_or(0, |detail| detail.height() + BOTTOM));
        canvas.text(title, self.width / 2, 32, Pen::centred(36, Tint::TEXT));
        let pen = Pen::centred(22, Tint::QUIET).fitting(subtitle, self.width - 24);
        canvas.text(subtitle, self.width / 2, 70, pen);
        let window = self.view.window;
        let widest_label = TICK_PEN.width(&format!("-{}", window.left.abs().max(window.cols().end)));
        let numbered = |cells, most, place: fn(&View, i64) -> i32| {
            Vec::from_iter(ticks(cells, most).map(|cell| (place(&self.view, cell), cell.to_string())))
        };
        let (width, height) = (self.view.width(), self.view.height());
        let [across, down] = match self.scale {
            Some(scale) => [(window.cols(), width), (window.rows(), height)]
                .map(|(cells, pixels)| length_ticks(cells, pixels, scale).collect()),
            None => [
                numbered(window.cols(), width / (widest_label + 50).max(110), View::x),
                numbered(window.rows(), height / 110, View::y),
            ],
        };
        for (x, label) in across.into_iter().map(|(x, label)| (self.left + x, label)) {
            canvas.fill(x..x + 1, TOP - 7..TOP, Tint::QUIET);
            canvas.text(&label, x, TOP - 21, TICK_PEN);
        }
        for (y, label) in down.into_iter().map(|(y, label)| (TOP + y, label)) {
            canvas.fill(self.left - 7..self.left, y..y + 1, Tint::QUIET);
            canvas.text(&label, self.left - 12, y, Pen::right(TICK_PEN.size, TICK_PEN.tint));
        }
        canvas
    }

    fn key(&self, canvas: &mut Canvas, entries: &[(Tint, &str)], y: i32) {
        let width_of = |label| KEY_PEN.width(label) + 56;
        let mut x = (self.width + 30 - entries.iter().map(|(_, label)| width_of(label)).sum::<i32>()) / 2;
        for &(tint, label) in entries {
            canvas.fill(x..x + 18, y - 9..y + 9, tint);
            canvas.text(label, x + 26, y, KEY_PEN);
            x += width_of(label);
        }
    }

    fn shade_ramp(&self) -> Ramp {
        let (size, block) = (self.view.window.size, self.view.block);
        let label = format!("cover per block of {} x {} cells:", block.min(size.rows), block.min(size.cols));
        Ramp { label, ends: ["0%", "100%"].map(String::from), tint: shade }
    }
}

/// Round lengths from the plane's corner, and their places among the `pixels` that show these cells.
fn length_ticks(cells: Range<i64>, pixels: i32, scale: Scale) -> impl Iterator<Item = (i32, String)> {
    let range = cells.start as f64 * scale.side..cells.end as f64 * scale.side;
    let axis = Axis { label: String::new(), scale: axis::Scale::Number, range };
    let lengths = axis.ticks((1 + pixels as usize / 130).max(2)).into_iter();
    lengths.map(move |length| {
        (axis.place(length, 0, pixels), format!("{} {}", axis.tick_label(length), scale.unit.symbol()))
    })
}

/// Round numbers in `range`, about `most` of them or fewer.
fn ticks(range: Range<i64>, most: i32) -> impl Iterator<Item = i64> {
    let mut steps = (0..18).flat_map(|power| [1, 2, 5].map(|digit| digit * 10i64.pow(power)));
    let step = steps.find(|step| step * i64::from(most.max(1)) >= range.end - range.start).unwrap_or(1);
    (range.start + (-range.start).rem_euclid(step)..range.end).step_by(step as usize)
}
