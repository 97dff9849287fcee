//! Charts, described as data and drawn by plotters.

use std::ops::Range;

use plotters::coord::ranged1d::Ranged;
use plotters::prelude::*;

use super::axis::Axis;
use super::canvas::{Canvas, INKS, Ink, Pen, Tint};
use crate::error::{Error, Result};

pub const TEXT_SIZE: u32 = 25;
const PEN: Pen = Pen::left(TEXT_SIZE, Tint::TEXT);
const KEY_LINE: i32 = 32;
/// A line through more points than this has no dots.
const MOST_DOTS: usize = 30;

pub type Point = (f64, f64);

pub enum Shape {
    Line(Vec<Point>),
    Dots(Vec<Point>),
    /// Between a low and a high value at each x.
    Band(Vec<(f64, f64, f64)>),
    /// A thin line, which shows the edge of a band that another hides.
    Trace(Vec<Point>),
    /// Each between two opposite corners.
    Boxes(Vec<[Point; 2]>),
    /// A vertical line from a low to a high value.
    Stroke(f64, Range<f64>),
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

fn colour(ink: Ink, strength: f64) -> RGBAColor {
    let [red, green, blue] = INKS[ink as usize].1;
    RGBAColor(red, green, blue, strength)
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
    y + KEY_LINE / 2 - top
}

impl Chart {
    /// Draws it in a part of the canvas, and returns the pixels of its data area.
    pub fn draw(
        &self,
        canvas: &mut Canvas,
        xs: Range<i32>,
        ys: Range<i32>,
    ) -> Result<(Range<i32>, Range<i32>)> {
        let widest = |axis: &Axis, most| {
            axis.key_points(most).iter().map(|&tick| PEN.width(&axis.tick_label(tick))).max()
        };
        let y_ticks = ((ys.end - ys.start - 110) / 42).max(3) as usize;
        let left = widest(&self.y, y_ticks).unwrap_or(0) + 50;
        let x_label_width = widest(&self.x, 100).unwrap_or(0).min(widest(&self.x, 8).unwrap_or(0) + 20);
        let x_ticks = ((xs.end - xs.start - left) / (x_label_width + 18)).clamp(2, 11) as usize;

        let entries: Vec<(Tint, &str)> = self
            .marks
            .iter()
            .filter_map(|mark| Some((mark.ink.tint(mark.strength), mark.label.as_deref()?)))
            .collect();
        let top = ys.start
            + 12
            + if entries.is_empty() {
                4
            } else {
                draw_key(canvas, &entries, xs.start + left..xs.end, ys.start + 4)
            };
        let size = (xs.end - xs.start - 8 - (x_label_width / 2).min(40), ys.end - top - 6);
        let area = canvas.into_drawing_area().shrink((xs.start + 8, top), size);

        let mut chart = ChartBuilder::on(&area)
            .x_label_area_size(68)
            .y_label_area_size(left)
            .build_cartesian_2d(self.x.clone(), self.y.clone())
            .map_err(Error::report)?;
        let text = TextStyle::from(("sans-serif", TEXT_SIZE));
        chart
            .configure_mesh()
            .disable_x_mesh()
            .max_light_lines(0)
            .bold_line_style(colour(Ink::Black, 0.09))
            .axis_style(colour(Ink::Black, 0.68))
            .label_style(text.clone())
            .axis_desc_style(text)
            .x_labels(x_ticks)
            .y_labels(y_ticks)
            .x_label_formatter(&|&tick| self.x.tick_label(tick))
            .y_label_formatter(&|&tick| self.y.tick_label(tick))
            .x_desc(&self.x.label)
            .y_desc(&self.y.label)
            .draw()
            .map_err(Error::report)?;

        let data = chart.plotting_area();
        for Mark { shape, ink, strength, .. } in &self.marks {
            let (fill, stroke) = (colour(*ink, *strength).filled(), colour(*ink, *strength).stroke_width(3));
            let dots = |points: &[Point], radius| {
                points.iter().try_for_each(|&point| data.draw(&Circle::new(point, radius, fill)))
            };
            match shape {
                Shape::Line(points) => data
                    .draw(&PathElement::new(points.clone(), stroke))
                    .and_then(|()| dots(if points.len() <= MOST_DOTS { points } else { &[] }, 5)),
                Shape::Trace(points) => data.draw(&PathElement::new(points.clone(), colour(*ink, 0.6))),
                Shape::Dots(points) => dots(points, 8),
                Shape::Band(spans) => {
                    let (lows, highs) = (
                        spans.iter().map(|&(x, low, _)| (x, low)),
                        spans.iter().map(|&(x, _, high)| (x, high)),
                    );
                    data.draw(&Polygon::new(lows.chain(highs.rev()).collect::<Vec<_>>(), fill))
                }
                Shape::Boxes(boxes) => {
                    boxes.iter().try_for_each(|&corners| data.draw(&Rectangle::new(corners, fill)))
                }
                Shape::Stroke(x, ys) => {
                    data.draw(&PathElement::new([(*x, ys.start), (*x, ys.end)], stroke.stroke_width(4)))
                }
            }
            .map_err(Error::report)?;
        }
        Ok(data.get_pixel_range())
    }
}

/// Charts side by side, `across` to a row, each of this many pixels.
pub fn panels(charts: &[Chart], across: usize, (width, height): (i32, i32)) -> Result<Canvas> {
    let mut canvas =
        Canvas::new(width * across.min(charts.len()) as i32, height * charts.len().div_ceil(across) as i32);
    for (index, chart) in charts.iter().enumerate() {
        let (left, top) = (width * (index % across) as i32, height * (index / across) as i32);
        chart.draw(&mut canvas, left..left + width, top..top + height)?;
    }
    Ok(canvas)
}
