//! The picture of one board, laid out as matplotlib's `spy` does.

use std::ops::Range;

use super::board::{LIVE, RIM, View, shade};
use super::{Canvas, Ink, Pen, Tint};
use crate::error::Result;
use crate::grid::{Grid, Rect, Size};
use crate::model::Edges;

const TICK_PEN: Pen = Pen::centred(22, Tint::TEXT);
const KEY_PEN: Pen = Pen::left(20, Tint::QUIET);
const TOP: i32 = 132;
const BOTTOM: i32 = 56;
/// Under a board that is too large to show its cells stands a strip that does.
const DETAIL: Size = Size::new(32, 128);
const DETAIL_PIXELS: (i32, i32) = (640, 160);

/// The layout that all frames of a run share.
pub struct Spy {
    view: View,
    detail: Option<View>,
    edges: Edges,
    left: i32,
    width: i32,
}

impl Spy {
    pub fn new(window: Rect, edges: Edges) -> Self {
        let view = View::fitting(window, 1200, 640);
        let widest_label =
            TICK_PEN.width(&window.top.to_string()).max(TICK_PEN.width(&window.rows().end.to_string()));
        let width = (view.width() + 2 * (widest_label + 24)).max(720);
        let strip = window.centred(DETAIL).intersection(window);
        // The middle of an infinite run's window is usually empty.
        let detail = (view.block > 1 && edges != Edges::Infinite)
            .then(|| View::fitting(strip, DETAIL_PIXELS.0, DETAIL_PIXELS.1));
        Self { view, detail, edges, left: (width - view.width()) / 2, width }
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
        self.view.draw(&mut canvas, self.left, TOP, grid, self.edges);
        if self.is_shaded() {
            self.shade_key(&mut canvas);
            self.detail.iter().for_each(|detail| self.magnify(&mut canvas, detail, grid));
        } else if self.view.shows_rim(self.edges) {
            self.key(&mut canvas, &[(LIVE, "microbes"), (RIM, "shaded rim: read but never updated")]);
        } else {
            self.key(&mut canvas, &[(LIVE, "microbes")]);
        }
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
        );
        Ok(canvas)
    }

    /// Where the board and its key end.
    fn bottom(&self) -> i32 {
        TOP + self.view.height() + BOTTOM
    }

    fn magnify(&self, canvas: &mut Canvas, detail: &View, grid: &Grid) {
        let (rows, cols, marker) = (detail.window.rows(), detail.window.cols(), Ink::Vermilion.full());
        let (x, y) = (|col| self.left + self.view.x(col), |row| TOP + self.view.y(row));
        canvas.outline(x(cols.start)..x(cols.end - 1) + 1, y(rows.start)..y(rows.end - 1) + 1, 2, marker);
        let (left, top) = ((self.width - detail.width()) / 2, self.bottom() + 2);
        detail.draw(canvas, left, top, grid, Edges::Dead);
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
        for col in ticks(window.cols(), self.view.width() / (widest_label + 50).max(110)) {
            let x = self.left + self.view.x(col);
            canvas.fill(x..x + 1, TOP - 7..TOP, Tint::QUIET);
            canvas.text(&col.to_string(), x, TOP - 21, TICK_PEN);
        }
        for row in ticks(window.rows(), self.view.height() / 110) {
            let y = TOP + self.view.y(row);
            canvas.fill(self.left - 7..self.left, y..y + 1, Tint::QUIET);
            canvas.text(&row.to_string(), self.left - 12, y, Pen::right(TICK_PEN.size, TICK_PEN.tint));
        }
        canvas
    }

    fn key(&self, canvas: &mut Canvas, entries: &[(Tint, &str)]) {
        let y = self.bottom() - BOTTOM / 2;
        let width_of = |label| KEY_PEN.width(label) + 56;
        let mut x = (self.width + 30 - entries.iter().map(|(_, label)| width_of(label)).sum::<i32>()) / 2;
        for &(tint, label) in entries {
            canvas.fill(x..x + 18, y - 9..y + 9, tint);
            canvas.text(label, x + 26, y, KEY_PEN);
            x += width_of(label);
        }
    }

    fn shade_key(&self, canvas: &mut Canvas) {
        const BAR: i32 = 128;
        let (size, block) = (self.view.window.size, self.view.block);
        let label =
            format!("cover per block of {} x {} cells:  0%", block.min(size.rows), block.min(size.cols));
        let (x, y) = ((self.width + KEY_PEN.width(&label) - BAR - 60) / 2, self.bottom() - BOTTOM / 2);
        canvas.text(&label, x - 8, y, Pen::right(KEY_PEN.size, KEY_PEN.tint));
        let tint = |step| shade(f64::from(step / 4) / f64::from(BAR / 4 - 1));
        (0..BAR).for_each(|step| canvas.fill(x + step..x + step + 1, y - 8..y + 8, tint(step)));
        canvas.outline(x..x + BAR, y - 8..y + 8, 1, Tint::QUIET);
        canvas.text("100%", x + BAR + 8, y, KEY_PEN);
    }
}

/// Round numbers in `range`, about `most` of them or fewer.
fn ticks(range: Range<i64>, most: i32) -> impl Iterator<Item = i64> {
    let mut steps = (0..18).flat_map(|power| [1, 2, 5].map(|digit| digit * 10i64.pow(power)));
    let step = steps.find(|step| step * i64::from(most.max(1)) >= range.end - range.start).unwrap_or(1);
    (range.start + (-range.start).rem_euclid(step)..range.end).step_by(step as usize)
}
