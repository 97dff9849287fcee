//! Photographs with their outlines, plain maps, and maps of gain and loss, alone or on a sheet.

use image::{Rgb, RgbImage};

use super::names::{self, CHANGES, OUTLINES};
use super::{Findings, Measured};
use crate::chart::colour::{INDIGO, LIVE, ORANGE, RGBColor, SKY, WHITE, channels, tint};
use crate::chart::overlay::{MAGENTA, NOT_MEASURED, fitted, overlay};
use crate::chart::{Body, Draw, Entry, Figure, Panel, Sheet};
use crate::series::Observation;
use formats::{Colour, sampled};
use sim::error::Result;
use sim::grid::Size;
use sim::question::Cell;
use sim::stats::quadrat::{Overlap, Quadrat, Shift};
use sim::wording::{count, percent};

/// The longer side of a picture that has a file to itself.
pub const FULL_SIDE: usize = 1200;
const MOST_TILES: usize = 12;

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
        if let Some((_, previous)) = &observation.previous {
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

fn painted(pixels: Size, tints: impl Iterator<Item = RGBColor>) -> RgbImage {
    let mut image = RgbImage::new(pixels.cols as u32, pixels.rows as u32);
    image.pixels_mut().zip(tints).for_each(|(pixel, colour)| *pixel = Rgb(channels(colour)));
    image
}

fn with_outside(mut key: Key, quadrats: &[&Quadrat]) -> Key {
    if quadrats.iter().any(|quadrat| quadrat.inside().is_some()) {
        key.push((NOT_MEASURED, "not measured"));
    }
    key
}

fn seen(Observation { quadrat, preview, source, .. }: &Observation, room: usize) -> Result<(RgbImage, Key)> {
    let Some(photo) = preview else {
        let pixels = fitted(quadrat.size(), room);
        let tints =
            sampled(quadrat, pixels).into_iter().map(|cell| [WHITE, LIVE, NOT_MEASURED][cell as usize]);
        return Ok((painted(pixels, tints), with_outside(vec![(LIVE, "alive")], &[quadrat])));
    };
    let colour = source.origin.image.as_ref().and_then(|photo| photo.colour);
    let ink = if colour.is_some_and(Colour::is_like_magenta) { SKY } else { MAGENTA };
    let pixels = fitted(Size::new(photo.height() as usize, photo.width() as usize), room);
    let key = with_outside(vec![(ink, "tinted: counted as alive")], &[quadrat]);
    Ok((overlay(photo, pixels, &sampled(quadrat, pixels), ink), key))
}

fn changed(title: String, before: &Quadrat, after: &Quadrat, room: usize) -> Tile {
    let (pixels, change) = (fitted(after.size(), room), Overlap::of(before, after, Shift::NONE));
    let tints = sampled(before, pixels).into_iter().zip(sampled(after, pixels)).map(|cells| match cells {
        (Cell::Outside, _) | (_, Cell::Outside) => NOT_MEASURED,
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
