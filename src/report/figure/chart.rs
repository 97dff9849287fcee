//! Charts, described as data.

use std::ops::Range;

use super::{Axis, Canvas, Ink, Pen, Scale, Tint};

pub const TEXT_SIZE: u32 = 25;
const PEN: Pen = Pen::left(TEXT_SIZE, Tint::TEXT);
const MOST_TICKS: usize = 12;
const BARS: f64 = 24.0;
const KEY_LINE: i32 = 32;
/// A line through more points than this has no dots.
const MOST_DOTS: usize = 30;

pub type Point = (f64, f64);

pub enum Shape {
    Line(Vec<Point>),
    /// A broad line, which still shows where another lies on it.
    Ribbon(Vec<Point>),
    Dots(Vec<Point>),
    /// Between a low and a high value at each x.
    Band(Vec<(f64, f64, f64)>),
    /// A thin line, which shows the edge of a band that another hides.
    Trace(Vec<Point>),
    /// Each between two opposite corners.
    Boxes(Vec<[Point; 2]>),
    /// A vertical line from a low to a high value.
    Stroke(f64, Range<f64>),
    /// A line of the full height, with these words beside it.
    Flag(f64, String),
}

pub struct Mark {
    pub shape: Shape,
    pub ink: Ink,
    pub strength: f64,
    /// Its entry in the key, which stands above the chart and never over the data.
    pub label: Option<String>,
}

impl Shape {
    pub fn inked(self, ink: Ink) -> Mark {
        let strength = if matches!(self, Self::Band(_)) { 0.2 } else { 1.0 };
        Mark { shape: self, ink, strength, label: None }
    }

    pub fn grey(self) -> Mark {
        Mark { strength: 0.36, ..self.inked(Ink::Black) }
    }
}

impl Mark {
    pub fn labelled(self, label: impl Into<String>) -> Self {
        Self { label: Some(label.into()), ..self }
    }
}

pub struct Chart {
    pub x: Axis,
    pub y: Axis,
    pub marks: Vec<Mark>,
}

/// Draws a key in lines across `xs` from `top`, and returns the height that it took.
pub fn draw_key(canvas: &mut Canvas, entries: &[(Tint, &str)], xs: Range<i32>, top: i32) -> i32 {
    let (mut x, mut y) = (xs.start, top + KEY_LINE / 2);
    for &(tint, label) in entries {
        let pen = PEN.fitting(label, xs.end - xs.start - 26);
        if x > xs.start && x + 26 + pen.width(label) > xs.end {
            (x, y) = (xs.start, y + KEY_LINE);
        }
        canvas.fill(x..x + 18, y - 9..y + 9, tint);
        canvas.text(label, x + 26, y, pen);
        x += pen.width(label) + 52;
    }
    if entries.is_empty() { 0 } else { y + KEY_LINE / 2 - top }
}

impl Chart {
    /// Draws it in a part of the canvas, and returns the pixels of its data area.
    pub fn draw(&self, canvas: &mut Canvas, xs: Range<i32>, ys: Range<i32>) -> (Range<i32>, Range<i32>) {
        let (xs, ys) = self.draw_axes(canvas, xs, ys);
        let at = |&(x, y): &Point| (self.x.place(x, xs.start, xs.end), self.y.place(y, ys.end, ys.start));
        for Mark { shape, ink, strength, .. } in &self.marks {
            let tint = ink.tint(*strength);
            let path = |canvas: &mut Canvas, points: &[Point], width| {
                canvas.path(Vec::from_iter(points.iter().map(at)), width, tint)
            };
            match shape {
                Shape::Line(points) => {
                    path(canvas, points, 3.0);
                    points
                        .iter()
                        .filter(|_| points.len() <= MOST_DOTS)
                        .for_each(|&point| path(canvas, &[point; 2], 10.0));
                }
                Shape::Ribbon(points) => {
                    path(canvas, &[points, &points[points.len().saturating_sub(1)..]].concat(), 9.0)
                }
                Shape::Trace(points) => path(canvas, points, 1.0),
                Shape::Dots(points) => points.iter().for_each(|&point| path(canvas, &[point; 2], 16.0)),
                Shape::Stroke(x, heights) => path(canvas, &[(*x, heights.start), (*x, heights.end)], 4.0),
                Shape::Flag(x, words) => {
                    path(canvas, &[(*x, self.y.range.start), (*x, self.y.range.end)], 4.0);
                    let (x, _) = at(&(*x, 0.0));
                    let is_on_the_right = 2 * x > xs.start + xs.end;
                    let pen = Pen { tint, align: f32::from(is_on_the_right), ..PEN };
                    canvas.text(words, if is_on_the_right { x - 10 } else { x + 10 }, ys.start + 14, pen);
                }
                Shape::Band(spans) => canvas.band(
                    Vec::from_iter(spans.iter().map(|&(x, low, high)| [at(&(x, high)), at(&(x, low))])),
                    tint,
                ),
                Shape::Boxes(boxes) => boxes
                    .iter()
                    .map(|corners| corners.each_ref().map(at))
                    .for_each(|[low, high]| canvas.fill(low.0..high.0 + 1, high.1..low.1, tint)),
            }
        }
        (xs, ys)
    }

    fn draw_axes(&self, canvas: &mut Canvas, xs: Range<i32>, ys: Range<i32>) -> (Range<i32>, Range<i32>) {
        let widest = |axis: &Axis, ticks: &[f64]| {
            ticks.iter().map(|&tick| PEN.width(&axis.tick_label(tick))).max().unwrap_or(0)
        };
        let y_ticks = self.y.ticks(((ys.end - ys.start - 110) / 30).max(4) as usize);
        let left = xs.start + widest(&self.y, &y_ticks) + 58;
        // Names cannot be guessed from their neighbours as numbers can, so crowded ones take two lines.
        let width_of = |ticks: &[f64]| (widest(&self.x, ticks) + 24) * ticks.len() as i32;
        let is_crowded =
            matches!(self.x.scale, Scale::Named(_)) && width_of(&self.x.ticks(MOST_TICKS)) > xs.end - left;
        let (room, second_line) = if is_crowded { (3 * (xs.end - left), 26) } else { (xs.end - left, 0) };
        let mut choices = (2..=MOST_TICKS).rev().map(|most| self.x.ticks(most));
        let x_ticks = choices.find(|ticks| width_of(ticks) <= room).unwrap_or_else(|| self.x.ticks(2));
        let entries =
            self.marks.iter().filter_map(|mark| Some((mark.ink.tint(mark.strength), mark.label.as_deref()?)));
        let top = ys.start + 16 + draw_key(canvas, &Vec::from_iter(entries), left..xs.end, ys.start + 4);
        let (right, bottom) =
            (xs.end - 8 - (widest(&self.x, &x_ticks) / 2).min(40), ys.end - 74 - second_line);

        for (tick, y) in y_ticks.iter().map(|&tick| (tick, self.y.place(tick, bottom, top))) {
            canvas.fill(left - 6..right, y..y + 1, Ink::Black.tint(0.09));
            canvas.text(&self.y.tick_label(tick), left - 10, y, Pen { align: 1.0, ..PEN });
        }
        let centred = Pen { align: 0.5, ..PEN };
        for (&tick, lower) in x_ticks.iter().zip([0, second_line].into_iter().cycle()) {
            let (x, label) = (self.x.place(tick, left, right), self.x.tick_label(tick));
            canvas.fill(x..x + 1, bottom..bottom + 7 + lower, Tint::QUIET);
            let pen = centred.fitting(&label, 2 * (right - left) / x_ticks.len() as i32 - 16);
            canvas.text(&label, x, bottom + 22 + lower, pen);
        }
        canvas.path(vec![(left, top), (left, bottom), (right, bottom)], 1.0, Tint::QUIET);
        canvas.text(
            &self.x.label,
            (left + right) / 2,
            bottom + 54 + second_line,
            centred.fitting(&self.x.label, right - xs.start),
        );
        let upright = Pen { upright: true, ..centred }.fitting(&self.y.label, bottom - top + 40);
        canvas.text(&self.y.label, xs.start + 20, (top + bottom) / 2, upright);
        (left..right, top..bottom)
    }
}

/// The values as grey bars, with a labelled line at one more. The axes are `x_label` and `y_label`.
pub fn histogram(
    values: &[f64],
    (flagged, words): (f64, String),
    scale: Scale,
    [x_label, y_label, key]: [&str; 3],
) -> Chart {
    let mut distinct = values.to_vec();
    distinct.sort_by(f64::total_cmp);
    distinct.dedup();
    let [low, high] = [distinct.first(), distinct.last()].map(|end| end.copied().unwrap_or(flagged));
    // Counts of cells come in steps. A bar spans a whole number of them, or bars would alternate in height.
    let wanted = ((high - low) / BARS).max((high.max(flagged) - low.min(flagged)) / 80.0).max(1e-5);
    let steps = distinct.windows(2).map(|pair| pair[1] - pair[0]);
    let step = steps.reduce(f64::min).unwrap_or(wanted.max(0.005)).max(1e-9);
    let (width, first) = (step * (wanted / step).round().max(1.0), low - step / 2.0);

    let mut heights = vec![0.0; ((high - first) / width) as usize + 1];
    values.iter().for_each(|value| heights[((value - first) / width) as usize] += 1.0);
    let edge = |bar: usize| first + bar as f64 * width;
    let bars = heights.iter().enumerate().filter(|&(_, &height)| height > 0.0);
    let bars = bars.map(|(bar, &height)| [(edge(bar), 0.0), (edge(bar + 1), height)]).collect();
    let room = if distinct.len() == 1 { 0.05 } else { 0.0 };
    Chart {
        x: Axis::around(x_label, scale, [first - room, edge(heights.len()) + room, flagged]),
        // The flag's words stand above the highest bar.
        y: Axis::from_zero(y_label, Scale::Whole, heights.iter().map(|height| 1.15 * height)),
        marks: vec![Shape::Boxes(bars).grey().labelled(key), Shape::Flag(flagged, words).inked(Ink::Blue)],
    }
}

/// Charts side by side, `across` to a row, each of this many pixels.
pub fn panels(charts: &[Chart], across: usize, (width, height): (i32, i32)) -> Canvas {
    let mut canvas =
        Canvas::new(width * across.min(charts.len()) as i32, height * charts.len().div_ceil(across) as i32);
    for (index, chart) in charts.iter().enumerate() {
        let (left, top) = (width * (index % across) as i32, height * (index / across) as i32);
        chart.draw(&mut canvas, left..left + width, top..top + height);
    }
    canvas
}
