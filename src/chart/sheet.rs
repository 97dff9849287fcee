//! A memo's figure: charts, maps or photographs in rows, with their titles and one key.

use image::imageops::FilterType;
use image::{DynamicImage, RgbImage};
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::colour::{self, QUIET, VERMILION, tint};
use super::graph::FINENESS;
use super::{Area, Chart, Draw, Drawn, Entry, Key, Map, PAGE_INCHES, text};

/// At [`DOTS_PER_INCH`] this is 7.3 points.
pub(super) const TEXT_SIZE: u32 = 26;
const DOTS_PER_INCH: f64 = 220.0;
/// Panels that would be wider than this go on to another row.
const WIDEST: u32 = (PAGE_INCHES * DOTS_PER_INCH) as u32;
const NARROWEST: u32 = 760;
const GUTTER: u32 = 20;
const LINE: u32 = 32;

pub enum Body {
    /// With its width and height.
    Chart(Chart, (u32, u32)),
    Map(Map),
    Photo(RgbImage),
}

/// By way of `DynamicImage`, whose code is compiled with image's optimisation and not with this crate's.
pub fn resized(photo: &RgbImage, (width, height): (u32, u32), filter: FilterType) -> RgbImage {
    if photo.dimensions() == (width, height) {
        return photo.clone();
    }
    DynamicImage::from(photo.clone()).resize_exact(width, height, filter).into_rgb8()
}

pub struct Panel {
    pub title: String,
    pub subtitle: String,
    pub body: Body,
}

impl Panel {
    pub fn of(body: Body) -> Self {
        Self::titled("", "", body)
    }

    pub fn titled(title: impl Into<String>, subtitle: impl Into<String>, body: Body) -> Self {
        Self { title: title.into(), subtitle: subtitle.into(), body }
    }

    /// The first form of a title that fits above a picture of this width, or else the last, cut to fit.
    pub fn title_within(forms: impl Iterator<Item = String>, width: u32) -> String {
        let shorter =
            |title: String, next| if text::width(&title, TEXT_SIZE) <= width { title } else { next };
        text::elided(&forms.reduce(shorter).unwrap_or_default(), TEXT_SIZE, width)
    }
}

#[derive(Default)]
pub struct Sheet {
    pub panels: Vec<Panel>,
    /// The most panels in a row.
    pub across: usize,
    pub key: Vec<Entry>,
    /// Stands in the picture itself, since figures get pasted into slides.
    pub caveat: Option<&'static str>,
}

impl Sheet {
    /// A map has so many times its usual pixels where it stands beside a chart.
    pub const FINENESS: u32 = FINENESS;

    pub fn row(panels: Vec<Panel>, key: Vec<Entry>) -> Self {
        Self { across: panels.len(), panels, key, caveat: None }
    }

    /// Charts of one size, two to a row.
    pub fn of_charts(charts: impl IntoIterator<Item = Chart>, size: (u32, u32)) -> Self {
        let panels = charts.into_iter().map(|chart| Panel::of(Body::Chart(chart, size))).collect();
        Self { panels, across: 2, ..Self::default() }
    }

    fn has_chart(&self) -> bool {
        self.panels.iter().any(|panel| matches!(panel.body, Body::Chart(..)))
    }

    fn fineness(&self) -> u32 {
        if self.has_chart() { FINENESS } else { 1 }
    }

    fn key(&self) -> Key<'_> {
        Key { entries: &self.key, size: TEXT_SIZE * self.fineness(), colour: colour::BLACK }
    }

    fn body_size(&self, panel: &Panel) -> (u32, u32) {
        let gutter = GUTTER * self.fineness();
        let (width, height) = match &panel.body {
            Body::Chart(_, (width, height)) => return (FINENESS * width, FINENESS * height),
            Body::Map(map) => map.size,
            Body::Photo(photo) => photo.dimensions(),
        };
        (width + gutter, height + gutter)
    }

    fn panel_width(&self, panel: &Panel) -> u32 {
        let lines = panel.subtitle.lines().chain([&*panel.title]);
        let words = lines.map(|line| text::width(line, TEXT_SIZE)).max().unwrap_or(0);
        match panel.body {
            Body::Chart(..) => self.body_size(panel).0,
            _ => self.body_size(panel).0.max((words + GUTTER) * self.fineness()),
        }
    }

    fn row_width(&self, row: &[Panel]) -> u32 {
        row.iter().map(|panel| self.panel_width(panel)).sum()
    }

    fn heading_height(&self, row: &[Panel]) -> u32 {
        let lines =
            |panel: &Panel| u32::from(!panel.title.is_empty()) + panel.subtitle.lines().count() as u32;
        LINE * self.fineness() * row.iter().map(lines).max().unwrap_or(0)
    }

    fn row_height(&self, row: &[Panel]) -> u32 {
        self.heading_height(row) + row.iter().map(|panel| self.body_size(panel).1).max().unwrap_or(0)
    }

    fn rows(&self) -> std::slice::Chunks<'_, Panel> {
        let fits = |&across: &usize| {
            self.panels.chunks(across).all(|row| self.row_width(row) <= WIDEST * self.fineness())
        };
        let most = (1..=self.across).rfind(fits).unwrap_or(1);
        // As many rows, but more even ones.
        self.panels.chunks(self.panels.len().div_ceil(self.panels.len().div_ceil(most).max(1)).max(1))
    }

    fn caveat_height(&self) -> u32 {
        if self.caveat.is_some() { (LINE + 12) * self.fineness() } else { 0 }
    }

    fn draw_panel<Backend: DrawingBackend>(
        &self,
        panel: &Panel,
        area: &Area<Backend>,
        heading: u32,
    ) -> Drawn<Backend> {
        let (fineness, width) = (self.fineness(), area.dim_in_pixel().0);
        let (size, line, gutter) = (TEXT_SIZE * fineness, (LINE * fineness) as i32, GUTTER * fineness);
        let (middle, title) = (width as i32 / 2, text::elided(&panel.title, size, width));
        text::write(area, &title, &text::style(size, colour::BLACK), (middle, line * 2 / 3), HPos::Center)?;
        for (words, below) in panel.subtitle.lines().zip(0..) {
            text::write(
                area,
                words,
                &text::style(size, QUIET),
                (middle, line * 5 / 3 + below * line),
                HPos::Center,
            )?;
        }

        let (own_width, own_height) = self.body_size(panel);
        let spare = area.dim_in_pixel().1 - heading - own_height;
        let top = heading + if self.has_chart() { spare / 2 } else { 0 };
        let corner = ((width + gutter - own_width) as i32 / 2, (top + gutter / 2) as i32);
        match &panel.body {
            Body::Chart(chart, _) => {
                chart.draw(&area.clone().shrink(((width - own_width) / 2, top), (own_width, own_height)))
            }
            Body::Map(map) => map.draw(area, corner),
            Body::Photo(photo) => {
                let ((left, top), (width, height)) = (corner, photo.dimensions());
                let frame = [(left - 1, top - 1), (left + width as i32, top + height as i32)];
                area.draw(&Rectangle::new(frame, QUIET))?;
                let pixels: Option<BitMapElement<_>> =
                    BitMapElement::with_ref(corner, (width, height), photo);
                pixels.iter().try_for_each(|pixels| area.draw(pixels))
            }
        }
    }
}

impl Draw for Sheet {
    fn size(&self) -> (u32, u32) {
        let caveat = self.caveat.map_or(0, |words| text::width(words, TEXT_SIZE) + 2 * GUTTER);
        let least = NARROWEST.max(caveat) * self.fineness();
        let width = self.rows().map(|row| self.row_width(row)).fold(least, u32::max);
        let panels: u32 = self.rows().map(|row| self.row_height(row)).sum();
        (width, self.caveat_height() + panels + self.key().height(width) + GUTTER / 2 * self.fineness())
    }

    fn dots_per_inch(&self) -> f64 {
        DOTS_PER_INCH * f64::from(self.fineness())
    }

    fn draw<Backend: DrawingBackend>(&self, area: &Area<Backend>) -> Drawn<Backend> {
        let (width, pad) = (area.dim_in_pixel().0, GUTTER / 4 * self.fineness());
        let (banner, mut rest) = area.split_vertically(self.caveat_height());
        if let Some(words) = self.caveat {
            banner.fill(&tint(VERMILION, 0.2))?;
            let style = text::style(self.key().size, colour::BLACK);
            let middle = self.caveat_height() as i32 / 2;
            text::write(&banner, words, &style, (width as i32 / 2, middle), HPos::Center)?;
        }
        rest = rest.margin(pad, 0, 0, 0);
        // A key is read before a chart, and after a picture.
        if self.has_chart() {
            self.key().draw(&rest)?;
            rest = rest.margin(self.key().height(width), 0, 0, 0);
        }
        let columns = self.rows().next().map_or(1, <[Panel]>::len) as u32;
        for row in self.rows() {
            let (mut left, spare) = (0, (width - self.row_width(row)) / row.len() as u32);
            for panel in row {
                // A short last row keeps to the columns of the others.
                let own = self.panel_width(panel);
                let is_full = row.len() as u32 == columns;
                let room =
                    own + if is_full { spare } else { (width / columns).saturating_sub(own).min(spare) };
                let own = rest.clone().shrink((left, 0), (room, self.row_height(row)));
                self.draw_panel(panel, &own, self.heading_height(row))?;
                left += room;
            }
            rest = rest.margin(self.row_height(row), 0, 0, 0);
        }
        if self.has_chart() { Ok(()) } else { self.key().draw(&rest) }
    }
}
