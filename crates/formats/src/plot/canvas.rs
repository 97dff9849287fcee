//! A picture of a figure, and where its ink lies.

use std::ops::Range;

use image::DynamicImage;

pub type Rgb = [u8; 3];

pub fn distance(a: Rgb, b: Rgb) -> f64 {
    f64::from(squared_distance(a, b)).sqrt()
}

pub fn squared_distance(a: Rgb, b: Rgb) -> u32 {
    (0..3).map(|band| u32::from(a[band].abs_diff(b[band])).pow(2)).sum()
}

pub struct Canvas {
    pixels: Vec<Rgb>,
    pub whole: Area,
    pub is_lossy: bool,
}

/// Rows and columns of pixels. Neither is empty.
#[derive(Clone, PartialEq)]
pub struct Area(pub [Range<usize>; 2]);

impl Area {
    pub fn sides(&self) -> [usize; 2] {
        [self.0[0].len(), self.0[1].len()]
    }
}

impl Canvas {
    /// What is transparent is shown on white.
    pub fn of(image: &DynamicImage, is_lossy: bool) -> Self {
        let on_white = |pixel: &image::Rgba<u8>| {
            [0, 1, 2].map(|band| 255 - (u16::from(255 - pixel[band]) * u16::from(pixel[3]) / 255) as u8)
        };
        let whole = Area([0..image.height() as usize, 0..image.width() as usize]);
        Self { pixels: image.to_rgba8().pixels().map(on_white).collect(), whole, is_lossy }
    }

    /// The pixel that holds a point, or the nearest.
    pub fn at(&self, [y, x]: [f64; 2]) -> Rgb {
        let [rows, cols] = self.whole.sides();
        self.pixels[(y as usize).min(rows - 1) * cols + (x as usize).min(cols - 1)]
    }

    pub fn paper(&self) -> Rgb {
        self.pixels[0]
    }

    /// The pixels that differ from the paper by more than `faintest` in some band.
    pub fn ink(&self, faintest: u8) -> Ink {
        let paper = self.paper();
        let is_ink = |pixel: &Rgb| (0..3).any(|band| pixel[band].abs_diff(paper[band]) > faintest);
        Ink { marks: self.pixels.iter().map(is_ink).collect(), cols: self.whole.sides()[1] }
    }
}

pub struct Ink {
    marks: Vec<bool>,
    cols: usize,
}

impl Ink {
    /// How much ink each row of an area has, and each column.
    fn totals(&self, Area([rows, cols]): &Area) -> [Vec<usize>; 2] {
        let (mut in_rows, mut in_cols) = (Vec::new(), vec![0; cols.len()]);
        for row in rows.clone() {
            let line = &self.marks[row * self.cols..][cols.clone()];
            in_rows.push(line.iter().filter(|&&mark| mark).count());
            in_cols.iter_mut().zip(line).for_each(|(total, &mark)| *total += usize::from(mark));
        }
        [in_rows, in_cols]
    }

    /// An area less its outer rows and columns in which no more than this share is ink.
    pub fn trimmed(&self, area: &Area, share: f64) -> Option<Area> {
        let totals = self.totals(area);
        let kept = |axis: usize| {
            let is_inked = |&total: &usize| total as f64 > share * area.sides()[1 - axis] as f64;
            let (start, totals) = (area.0[axis].start, &totals[axis]);
            Some(start + totals.iter().position(is_inked)?..start + totals.iter().rposition(is_inked)? + 1)
        };
        Some(Area([kept(0)?, kept(1)?]))
    }

    /// The rows of an area at which ink begins again after blank ones.
    pub fn tops(&self, area: &Area) -> Vec<usize> {
        let [totals, _] = self.totals(area);
        let begins = |&row: &usize| totals[row] > 0 && (row == 0 || totals[row - 1] == 0);
        (0..totals.len()).filter(begins).map(|row| area.0[0].start + row).collect()
    }

    /// The rectangles that ink outlines or fills, without their ticks, largest first.
    pub fn boxes(&self, least_length: usize) -> Vec<Area> {
        const MOST_BLOTS: usize = 100;
        let mut blots = self.blots(least_length);
        blots.sort_by_key(|blot| std::cmp::Reverse(blot.sides()[0] * blot.sides()[1]));
        blots.iter().take(MOST_BLOTS).filter_map(|blot| self.closed(self.trimmed(blot, 0.6)?)).collect()
    }

    /// An area whose four sides are lines of ink, once any fringe that JPEG left outside them is gone.
    fn closed(&self, mut area: Area) -> Option<Area> {
        const MOST_FRINGES: usize = 12;
        for _ in 0..=MOST_FRINGES {
            let share = |&(axis, is_last): &(usize, bool)| {
                let mut side = area.clone();
                let place = if is_last { area.0[axis].end - 1 } else { area.0[axis].start };
                side.0[axis] = place..place + 1;
                100 * self.totals(&side)[axis][0] / area.sides()[1 - axis]
            };
            let weakest @ (axis, is_last) =
                [(0, false), (0, true), (1, false), (1, true)].into_iter().min_by_key(share)?;
            match is_last {
                _ if share(&weakest) >= 90 => return Some(area),
                _ if area.sides()[axis] == 1 => break,
                true => area.0[axis].end -= 1,
                false => area.0[axis].start += 1,
            }
        }
        None
    }

    /// The bounds of each connected blot that is so long.
    fn blots(&self, least_length: usize) -> Vec<Area> {
        let (mut left, cols, mut blots, mut pending) =
            (self.marks.clone(), self.cols, Vec::new(), Vec::new());
        for first in 0..left.len() {
            if !std::mem::take(&mut left[first]) {
                continue;
            }
            let (mut least, mut most) = ([usize::MAX; 2], [0; 2]);
            pending.push(first);
            while let Some(place) = pending.pop() {
                let (row, col) = (place / cols, place % cols);
                (least, most) =
                    ([least[0].min(row), least[1].min(col)], [most[0].max(row), most[1].max(col)]);
                let beside = [(col > 0).then(|| place - 1), (col + 1 < cols).then_some(place + 1)];
                for next in [place.checked_sub(cols), Some(place + cols)].into_iter().chain(beside).flatten()
                {
                    if left.get_mut(next).is_some_and(std::mem::take) {
                        pending.push(next);
                    }
                }
            }
            if (most[0] - least[0]).max(most[1] - least[1]) >= least_length {
                blots.push(Area([least[0]..most[0] + 1, least[1]..most[1] + 1]));
            }
        }
        blots
    }
}
