//! A forecast's two maps: each cell's chance of being alive, and of changing. They lie over the last photograph.

use image::imageops::FilterType;
use image::{Rgb, RgbImage};

use super::{Findings, Forecast};
use crate::chart::colour::{BLUE, INDIGO, ORANGE, OUTSIDE, RGBColor, SKY, VERMILION, WHITE, channels, tint};
use crate::chart::overlay::fitted;
use crate::chart::{Body, Entry, Panel, Sheet, resized};
use sim::error::Result;
use sim::wording::{capitalised, count, percent};

const SIDE: usize = 600;
const ALIVE_NOW: RGBColor = tint(SKY, 0.3);
/// A scale ends at the first of these that nearly all the chances lie below, so that small ones show.
const SCALES: [f64; 7] = [0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0];
/// The photograph shows through even where a chance is highest.
const OPACITY: f64 = 0.7;

pub fn draw(Findings { data, site, .. }: &Findings, forecast: &Forecast) -> Result<Sheet> {
    let (now, size) = (data.last(), data.size);
    let pixels = fitted(size, SIDE);
    let (width, height) = (pixels.cols as u32, pixels.rows as u32);
    let photo = data.photograph.as_ref().map(|photo| {
        resized(
            photo,
            (width, height),
            if photo.width() as usize == size.cols { FilterType::Nearest } else { FilterType::Triangle },
        )
    });
    let rows = Vec::from_iter((0..pixels.rows).map(|row| size.under(pixels, row, 0).0));
    let cols = Vec::from_iter((0..pixels.cols).map(|col| size.under(pixels, 0, col).1));
    let chance = |row: usize, col: usize| forecast.futures.chances[row * size.cols + col];
    let change = |row, col| (chance(row, col) - f64::from(now.cells().get(row, col))).abs();
    let scale_of = |state: Option<bool>, value: &dyn Fn(usize, usize) -> f64| {
        let cells =
            rows.iter().step_by(3).flat_map(|&row| cols.iter().step_by(3).map(move |&col| (row, col)));
        let own = cells.filter(|&(row, col)| state.is_none_or(|state| now.cells().get(row, col) == state));
        let values = Vec::from_iter(own.map(|(row, col)| value(row, col)));
        let holds = |&scale: &f64| 200 * values.iter().filter(|&&own| own > scale).count() <= values.len();
        SCALES.into_iter().find(holds).unwrap_or(1.0)
    };
    let (highest, [gain, loss]) =
        (scale_of(None, &chance), [false, true].map(|state| scale_of(Some(state), &change)));
    // A rare change must not look as strong as a common one.
    let scales = [gain.max(loss / 2.0), loss.max(gain / 2.0)];

    let damage =
        site.site(size)?.and_then(|site| site.damage).map(|own| own.cells.resampled(pixels)).transpose()?;
    let is_outlined = |row: usize, col: usize| {
        let Some(cells) = damage.as_ref().filter(|cells| !cells.get(row, col)) else { return false };
        let beside = [(row.wrapping_sub(2), col), (row + 2, col), (row, col.wrapping_sub(2)), (row, col + 2)];
        beside.into_iter().any(|(row, col)| row < pixels.rows && col < pixels.cols && cells.get(row, col))
    };
    // `ink` gives a cell's ground where there is no photograph, its colour and its strength.
    let paint = |ink: &dyn Fn(usize, usize) -> (RGBColor, RGBColor, f64)| {
        Body::Photo(RgbImage::from_fn(width, height, |x, y| {
            let (row, col) = (rows[y as usize], cols[x as usize]);
            if is_outlined(y as usize, x as usize) {
                return Rgb(channels(VERMILION));
            } else if now.inside().is_some_and(|inside| !inside.get(row, col)) {
                return Rgb(channels(OUTSIDE));
            }
            let (ground, colour, strength) = ink(row, col);
            Rgb(match &photo {
                Some(photo) => blended(paled(photo.get_pixel(x, y).0), colour, OPACITY * strength),
                None => blended(channels(ground), colour, strength),
            })
        }))
    };
    let alive = paint(&|row, col| (WHITE, BLUE, (chance(row, col) / highest).min(1.0)));
    let changes = paint(&|row, col| {
        let state = usize::from(now.cells().get(row, col));
        ([WHITE, ALIVE_NOW][state], [INDIGO, ORANGE][state], (change(row, col) / scales[state]).min(1.0))
    });

    let later = data
        .calendar
        .when_after(forecast.elapsed)
        .unwrap_or(count(forecast.iterations, site.step()) + " later");
    let panels = vec![
        Panel::titled(capitalised(&later), "", alive),
        Panel::titled("Gain and loss by then", "", changes),
    ];
    let [gain, loss, highest] = [scales[0], scales[1], highest]
        .map(|scale| percent(scale) + if scale < 1.0 { " or more" } else { "" });
    let mut key = vec![
        Entry::ramp("chance of being alive", ["0%", &highest], |chance| tint(BLUE, chance)),
        Entry::ramp("chance of gain", ["0%", &gain], |chance| tint(INDIGO, chance)),
        Entry::ramp("chance of loss", ["0%", &loss], |chance| tint(ORANGE, chance)),
    ];
    key.push(if photo.is_some() {
        Entry::remark("no tint: 0%")
    } else {
        Entry::square(ALIVE_NOW, "alive now")
    });
    key.extend(now.inside().map(|_| Entry::square(OUTSIDE, "outside")));
    key.extend(damage.as_ref().map(|_| Entry::outline(VERMILION, "damage")));
    Ok(Sheet::row(panels, key))
}

/// Light grey, so that the photograph's own colours cannot pass for the forecast's.
fn paled([red, green, blue]: [u8; 3]) -> [u8; 3] {
    [128 + ((u16::from(red) + 2 * u16::from(green) + u16::from(blue)) / 8) as u8; 3]
}

fn blended(ground: [u8; 3], colour: RGBColor, strength: f64) -> [u8; 3] {
    let ink = channels(colour);
    [0, 1, 2].map(|band| {
        (f64::from(ground[band]) * (1.0 - strength) + f64::from(ink[band]) * strength + 0.5) as u8
    })
}
