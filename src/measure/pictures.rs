//! Photographs with their outlines, plain maps, and maps of gain and loss, alone or on a sheet.

use image::imageops::FilterType;
use image::{Rgb, RgbImage};

use super::names::{self, CHANGES, OUTLINES};
use super::{Findings, Measured};
use crate::chart::colour::{BLACK, INDIGO, LIVE, ORANGE, RGBColor, SKY, WHITE, channels, tint};
use crate::chart::{Body, Draw, Entry, Figure, Panel, Sheet, resized};
use crate::series::Observation;
use formats::Segmentation;
use sim::error::Result;
use sim::grid::{Size, bits};
use sim::stats::quadrat::{Overlap, Quadrat, Shift};
use sim::wording::{count, percent};

/// The longer side of a picture that has a file to itself.
pub const FULL_SIDE: usize = 1200;
const MOST_TILES: usize = 12;
const LARGEST_CELL: usize = 40;
const THINNEST_MAP: usize = 12;

const OUTSIDE: RGBColor = tint(BLACK, 0.3);
const STAYED: RGBColor = tint(SKY, 0.55);
const GAINED: RGBColor = INDIGO;
const LOST: RGBColor = ORANGE;

type Key = Vec<(RGBColor, &'static str)>;

/// A picture under two lines of words.
struct Tile {
    title: String,
    subtitle: String,
    image: RgbImage,
    key: Key,
    is_photograph: bool,
}

/// Draws each file as it is measured, and chooses those that the memo shows.
pub struct Painter {
    short_names: Vec<String>,
    pub stems: Vec<String>,
}

/// The tiles of the memo's two sheets.
#[derive(Default)]
pub struct Thumbnails {
    observations: Vec<Tile>,
    changes: Vec<Tile>,
}

impl Painter {
    pub fn new(names: &[String]) -> Self {
        Self { short_names: names::short(names), stems: names::stems(names) }
    }

    /// A file's own figures, and its tiles if the memo shows it.
    pub fn draw(&self, &Measured { observation, row, .. }: &Measured) -> Result<(Vec<Figure>, Thumbnails)> {
        let (index, files) = (row.source.index, self.stems.len());
        let tile = |room| -> Result<Tile> {
            let (image, key) = seen(observation, room)?;
            let title = self.title(index, room);
            let subtitle = format!("cover {}, {}", percent(row.cover), count(row.patches, "patch"));
            Ok(Tile { title, subtitle, image, key, is_photograph: observation.preview.is_some() })
        };
        let (mut figures, mut thumbnails) = (Vec::new(), Thumbnails::default());
        if observation.preview.is_some() {
            figures.push((names::picture(OUTLINES, &self.stems[index]), sheet(vec![tile(FULL_SIDE)?])?));
        }
        if (0..MOST_TILES).any(|place| place * (files - 1) / (MOST_TILES - 1) == index) {
            thumbnails.observations.push(tile(room_for(files))?);
        }
        if let Some(previous) = &observation.previous {
            let change = |room| changed(self.title(index, room), previous, &observation.quadrat, room);
            figures.push((names::picture(CHANGES, &self.stems[index]), sheet(vec![change(FULL_SIDE)])?));
            if (3..=MOST_TILES).contains(&files) {
                thumbnails.changes.push(change(room_for(files)));
            }
        }
        Ok((figures, thumbnails))
    }

    fn title(&self, index: usize, room: usize) -> String {
        let number = if self.stems.len() > 1 { format!("{}: ", index + 1) } else { String::new() };
        let forms = names::abridged(&self.short_names[index], &self.short_names);
        Panel::title_within(forms.iter().map(|form| format!("{number}{form}")), room as u32)
    }
}

impl Thumbnails {
    pub fn append(&mut self, other: Self) {
        self.observations.extend(other.observations);
        self.changes.extend(other.changes);
    }

    pub fn shown(&self) -> usize {
        self.observations.len()
    }

    /// Whether the sheet of gain and loss has each step, beside the whole.
    pub fn has_steps(&self) -> bool {
        self.changes.len() > 1
    }

    pub fn overview(&mut self) -> Result<Vec<u8>> {
        sheet(std::mem::take(&mut self.observations))
    }

    pub fn gain_and_loss(self, findings: &Findings) -> Result<Vec<u8>> {
        let files = findings.rows.len() + findings.unreadable.len();
        let (mut tiles, room) =
            if self.has_steps() { (self.changes, room_for(files)) } else { (Vec::new(), room_for(1)) };
        if let Some([first, last]) = &findings.ends {
            tiles.push(changed("From first to last".into(), first, last, room));
        }
        sheet(tiles)
    }
}

fn across(tiles: usize) -> usize {
    match tiles {
        ..=3 => tiles.max(1),
        4 => 2,
        5..=9 => 3,
        _ => 4,
    }
}

/// The longer side of each of so many tiles.
fn room_for(tiles: usize) -> usize {
    (FULL_SIDE / across(tiles)).min(1000)
}

fn sheet(tiles: Vec<Tile>) -> Result<Vec<u8>> {
    let (mut key, has_photograph) = (Key::new(), tiles.iter().any(|tile| tile.is_photograph));
    for entry in tiles.iter().flat_map(|tile| &tile.key) {
        key.extend((!key.contains(entry)).then_some(entry));
    }
    let across = across(tiles.len());
    let key = key.into_iter().map(|(colour, label)| Entry::square(colour, label)).collect();
    let panels =
        tiles.into_iter().map(|tile| Panel::titled(tile.title, tile.subtitle, Body::Photo(tile.image)));
    let bitmap = Sheet { panels: panels.collect(), across, key, caveat: None }.bitmap()?;
    if has_photograph { bitmap.png_of_photographs() } else { bitmap.png() }
}

#[derive(Clone, Copy, PartialEq)]
enum Cell {
    Empty,
    Live,
    Outside,
}

/// The cell in the middle of each pixel. Averaging instead would blur the outlines and mix the colours.
fn sampled(quadrat: &Quadrat, pixels: Size) -> Vec<Cell> {
    let middles =
        |cells: usize, pixels: usize| (0..pixels).map(move |pixel| (2 * pixel + 1) * cells / (2 * pixels));
    let (cols, mut cells) = (Vec::from_iter(middles(quadrat.size().cols, pixels.cols)), Vec::new());
    for row in middles(quadrat.size().rows, pixels.rows) {
        let (live, inside) = (quadrat.cells().row(row), quadrat.inside().map(|inside| inside.row(row)));
        cells.extend(cols.iter().map(|&col| match bits::get(live, col) {
            true => Cell::Live,
            false if inside.is_some_and(|inside| !bits::get(inside, col)) => Cell::Outside,
            false => Cell::Empty,
        }));
    }
    cells
}

/// A size magnified a whole number of times, since a fraction paints false bands, or else shrunk to fit.
fn fitted(size: Size, room: usize) -> Size {
    let longest = size.rows.max(size.cols);
    let zoom = (room / longest).min(LARGEST_CELL);
    let side = |side: usize| if zoom > 0 { side * zoom } else { side * room / longest }.max(THINNEST_MAP);
    Size::new(side(size.rows), side(size.cols))
}

fn painted(pixels: Size, tints: impl Iterator<Item = RGBColor>) -> RgbImage {
    let mut image = RgbImage::new(pixels.cols as u32, pixels.rows as u32);
    image.pixels_mut().zip(tints).for_each(|(pixel, colour)| *pixel = Rgb(channels(colour)));
    image
}

fn with_outside(mut key: Key, quadrats: &[&Quadrat]) -> Key {
    if quadrats.iter().any(|quadrat| quadrat.inside().is_some()) {
        key.push((OUTSIDE, "not measured"));
    }
    key
}

fn seen(Observation { quadrat, preview, source, .. }: &Observation, room: usize) -> Result<(RgbImage, Key)> {
    let Some(photo) = preview else {
        let pixels = fitted(quadrat.size(), room);
        let tints = sampled(quadrat, pixels).into_iter().map(|cell| [WHITE, LIVE, OUTSIDE][cell as usize]);
        return Ok((painted(pixels, tints), with_outside(vec![(LIVE, "alive")], &[quadrat])));
    };
    let moved_back = |Shift { down, right }| quadrat.reframed(quadrat.size().at(-down, -right));
    let as_taken = source.aligned_by.map(moved_back).transpose()?;
    let quadrat = as_taken.as_ref().unwrap_or(quadrat);
    let ink = source.origin.image.as_ref().map_or(SKY, ink_for);
    let key = with_outside(vec![(ink, "outlined and tinted: alive")], &[quadrat]);
    Ok((outlined(photo, quadrat, ink, room), key))
}

/// One that stands out from what was taken to be alive, and is the same for every file.
fn ink_for(photo: &Segmentation) -> RGBColor {
    match (photo.colour, photo.dark_is_alive) {
        (Some(colour), true) if colour.is_cool() => ORANGE,
        (None, true) => SKY,
        _ => INDIGO,
    }
}

fn outlined(photo: &RgbImage, quadrat: &Quadrat, ink: RGBColor, room: usize) -> RgbImage {
    let own = Size::new(photo.height() as usize, photo.width() as usize);
    let pixels @ Size { rows, cols } = fitted(own, room);
    let filter = if rows > own.rows { FilterType::Nearest } else { FilterType::Triangle };
    let mut image = resized(photo, (cols as u32, rows as u32), filter);
    let (cells, line, grey) = (sampled(quadrat, pixels), channels(ink), channels(OUTSIDE));
    let levels: &mut [[u8; 3]] = image.as_chunks_mut().0;
    for row in 0..rows {
        for col in 0..cols {
            let index = row * cols + col;
            let ends_here = || {
                row > 0 && cells[index - cols] != Cell::Live
                    || col > 0 && cells[index - 1] != Cell::Live
                    || col + 1 < cols && cells[index + 1] != Cell::Live
                    || row + 1 < rows && cells[index + cols] != Cell::Live
            };
            let (over, eighths) = match cells[index] {
                Cell::Empty => continue,
                Cell::Live if ends_here() => (line, 8),
                Cell::Live => (line, 1),
                Cell::Outside => (grey, 7),
            };
            let blend = |channel: usize| {
                ((u16::from(levels[index][channel]) * (8 - eighths) + u16::from(over[channel]) * eighths) / 8)
                    as u8
            };
            levels[index] = [blend(0), blend(1), blend(2)];
        }
    }
    image
}

fn changed(title: String, before: &Quadrat, after: &Quadrat, room: usize) -> Tile {
    let (pixels, change) = (fitted(after.size(), room), Overlap::of(before, after, Shift::NONE));
    let tints = sampled(before, pixels).into_iter().zip(sampled(after, pixels)).map(|cells| match cells {
        (Cell::Outside, _) | (_, Cell::Outside) => OUTSIDE,
        (Cell::Live, Cell::Live) => STAYED,
        (Cell::Empty, Cell::Live) => GAINED,
        (Cell::Live, Cell::Empty) => LOST,
        (Cell::Empty, Cell::Empty) => WHITE,
    });
    let [gained, lost] =
        [change.gained(), change.lost()].map(|cells| percent(cells as f64 / change.cells.max(1) as f64));
    let key =
        with_outside(vec![(GAINED, "gained"), (LOST, "lost"), (STAYED, "stayed alive")], &[before, after]);
    let subtitle = format!("gained {gained}, lost {lost}");
    Tile { title, subtitle, image: painted(pixels, tints), key, is_photograph: false }
}
