//! A key, which has an area of its own since plotters' legend would lie over the data.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::colour::QUIET;
use super::{Area, Drawn, text};

#[derive(Clone)]
pub enum Swatch {
    /// The label is only a remark.
    None,
    Square(RGBAColor),
    Outline(RGBColor),
    /// With its width in twelfths of the text's size, and whether it has dots.
    Line(RGBColor, u32, bool),
    Dot(RGBColor),
    Upright(RGBColor),
    /// A bar of colours from 0 to 1 that follows the label, and the words at its far end.
    Ramp(fn(f64) -> RGBColor, String),
}

#[derive(Clone)]
pub struct Entry {
    pub swatch: Swatch,
    pub label: String,
}

impl Entry {
    pub fn square(colour: impl Color, label: impl Into<String>) -> Self {
        Self { swatch: Swatch::Square(colour.to_rgba()), label: label.into() }
    }

    pub fn outline(colour: RGBColor, label: impl Into<String>) -> Self {
        Self { swatch: Swatch::Outline(colour), label: label.into() }
    }

    pub fn remark(label: impl Into<String>) -> Self {
        Self { swatch: Swatch::None, label: label.into() }
    }

    pub fn ramp(label: &str, [low, high]: [&str; 2], colour: fn(f64) -> RGBColor) -> Self {
        Self { swatch: Swatch::Ramp(colour, high.into()), label: format!("{label}:  {low}") }
    }
}

pub struct Key<'a> {
    pub entries: &'a [Entry],
    pub size: u32,
    pub colour: RGBColor,
}

impl Key<'_> {
    pub fn height(&self, width: u32) -> u32 {
        self.lines(width).len() as u32 * self.line_height()
    }

    fn line_height(&self) -> u32 {
        self.size * 4 / 3
    }

    /// The width of a swatch with the space after it.
    fn swatch_width(&self, swatch: &Swatch) -> u32 {
        match swatch {
            Swatch::None => 0,
            Swatch::Line(..) => self.size * 7 / 4,
            Swatch::Ramp(_, end) => 7 * self.size + text::width(end, self.size),
            _ => self.size * 5 / 4,
        }
    }

    /// Each entry as it fits, with its width and the space after it.
    fn lines(&self, room: u32) -> Vec<Vec<(&Swatch, String, u32)>> {
        let (mut lines, mut used) = (Vec::<Vec<_>>::new(), room);
        for Entry { swatch, label } in self.entries {
            let beside = self.swatch_width(swatch) + self.size;
            let label = text::elided(label, self.size, room.saturating_sub(beside));
            let width = beside + text::width(&label, self.size);
            match lines.last_mut() {
                Some(line) if used + width <= room => line.push((swatch, label, width)),
                _ => {
                    lines.push(vec![(swatch, label, width)]);
                    used = 0;
                }
            }
            used += width;
        }
        lines
    }

    /// Draws it in centred lines from the top of the area.
    pub fn draw<Backend: DrawingBackend>(&self, area: &Area<Backend>) -> Drawn<Backend> {
        let (room, style) = (area.dim_in_pixel().0, text::style(self.size, self.colour));
        let mut y = self.line_height() as i32 / 2;
        for line in self.lines(room) {
            let mut x = (room + self.size).saturating_sub(line.iter().map(|entry| entry.2).sum()) as i32 / 2;
            for (swatch, label, width) in line {
                let (swatch_x, label_x) = match swatch {
                    Swatch::Ramp(..) => (x + text::width(&label, self.size) as i32, x),
                    _ => (x, x + self.swatch_width(swatch) as i32),
                };
                self.draw_swatch(area, swatch, (swatch_x, y))?;
                text::write(area, &label, &style, (label_x, y), HPos::Left)?;
                x += width as i32;
            }
            y += self.line_height() as i32;
        }
        Ok(())
    }

    fn draw_swatch<Backend: DrawingBackend>(
        &self,
        area: &Area<Backend>,
        swatch: &Swatch,
        (x, y): (i32, i32),
    ) -> Drawn<Backend> {
        let (size, half) = (self.size as i32, self.size as i32 * 9 / 20);
        let block = |left, right, style| Rectangle::new([(left, y - half), (right, y + half)], style);
        match *swatch {
            Swatch::None => {}
            Swatch::Square(colour) => area.draw(&block(x, x + 2 * half, colour.filled()))?,
            Swatch::Outline(colour) => {
                area.draw(&block(x, x + 2 * half, colour.stroke_width(self.size / 8)))?
            }
            Swatch::Upright(colour) => {
                area.draw(&block(x + half - size / 12, x + half + size / 12, colour.filled()))?
            }
            Swatch::Dot(colour) => area.draw(&Circle::new((x + half, y), size * 3 / 10, colour.filled()))?,
            Swatch::Line(colour, twelfths, has_dots) => {
                let style = colour.stroke_width((self.size * twelfths / 12).max(2));
                area.draw(&PathElement::new([(x, y), (x + 3 * half, y)], style))?;
                if has_dots {
                    area.draw(&Circle::new((x + 3 * half / 2, y), size / 5, colour.filled()))?;
                }
            }
            Swatch::Ramp(colour, ref end) => {
                let edge = |step: i32| x + half + step * 6 * size / 32;
                for step in 0..32 {
                    area.draw(&block(edge(step), edge(step + 1), colour(f64::from(step) / 31.0).filled()))?;
                }
                area.draw(&block(edge(0), edge(32), QUIET.stroke_width(1)))?;
                let style = text::style(self.size, self.colour);
                text::write(area, end, &style, (edge(32) + half, y), HPos::Left)?;
            }
        }
        Ok(())
    }
}
