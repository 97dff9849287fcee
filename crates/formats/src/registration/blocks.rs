//! Block matching: where small squares of the earlier picture lie in the later one, near a guess.

use super::similarity::{Point, Similarity};
use super::view::{Level, View, dot};
use sim::grid::Size;

pub const SIDE: usize = 16;
/// How far a block is looked for, each way.
const REACH: usize = 3;
const WINDOW: usize = SIDE + 2 * REACH;
/// About how many cells a level is cut into. Each gives two blocks at most.
const CELLS: f64 = 160.0;
/// Detail that is fainter than this may be only the rounding of levels.
const FAINTEST: f32 = 0.002;
const LEAST_CORRELATION: f32 = 0.6;
/// Taken off the correlation for each squared pixel, so that a block does not slide along a straight edge.
const SLIDING_COST: f32 = 0.002;

/// A block's pixels: each row holds its three bands, pixel by pixel.
type Pixels = [[f32; 3 * SIDE]; SIDE];

pub struct Block {
    centre: Point,
    /// Less than one where blocks overlap.
    worth: f64,
    /// Of unit length.
    pixels: Pixels,
}

/// In the view's pixels.
#[derive(Clone)]
pub struct Match {
    pub from: Point,
    pub to: Point,
    pub weight: f64,
    /// The structure tensor (xx, xy, yy) with a trace of one, in the earlier picture. It tells in which
    /// directions the match is firm, so that an edge constrains the fit only across itself.
    pub tensor: [f64; 3],
}

/// The strongest block of each cell, and a weak one, since the ground is often fainter than an outline.
pub fn chosen(level: &Level) -> Vec<Block> {
    let size = level.size();
    // A small level has few blocks, so there they overlap.
    let stride = if (size.cells() as f64) < 2.0 * CELLS * (SIDE * SIDE) as f64 { SIDE / 2 } else { SIDE };
    let grid = Size::new((size.rows - SIDE - 2) / stride + 1, (size.cols - SIDE - 2) / stride + 1);
    let group = (grid.cells() as f64 / CELLS).sqrt().round().max(1.0) as usize;
    let worth = ((stride * group) as f64 / SIDE as f64).powi(2).min(1.0);
    let mut blocks = Vec::new();
    for (row, col) in Size::new(grid.rows.div_ceil(group), grid.cols.div_ceil(group)).places() {
        let cell = Size::new(group.min(grid.rows - row * group), group.min(grid.cols - col * group));
        let mut ranked = Vec::new();
        for (down, right) in cell.places() {
            let (top, left) = ((row * group + down) * stride + 1, (col * group + right) * stride + 1);
            let line = |row: usize, band: usize| &level.detail[band].row(top + row)[left..][..SIDE];
            let lines = Size::new(SIDE, 3).places().map(|(row, band)| line(row, band));
            let length = lines.map(|line| dot(line, line)).sum::<f32>().sqrt();
            let centre = Point::new((left + SIDE / 2) as f64, (top + SIDE / 2) as f64);
            if length > FAINTEST * SIDE as f32 && fits(level, centre, Point::ONE) {
                ranked.push((length, centre, top, left));
            }
        }
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        let picked = ranked
            .iter()
            .enumerate()
            .filter(|&(rank, _)| rank + 1 == ranked.len() || rank == ranked.len() / 5);
        blocks.extend(picked.map(|(_, &(length, centre, top, left))| {
            let line = |row| {
                std::array::from_fn(|place| level.detail[place % 3].row(top + row)[left + place / 3] / length)
            };
            Block { centre, worth, pixels: std::array::from_fn(line) }
        }));
    }
    blocks
}

fn fits(level: &Level, centre: Point, factor: Point) -> bool {
    let corner = factor * Point::new(1.0, 1.0) * (SIDE / 2 - 1) as f64;
    [corner, -corner, corner * Point::I, -corner * Point::I].iter().all(|corner| level.holds(centre + corner))
}

/// The blocks that were found, and the worth of all that lie in both pictures.
pub fn matched(level: &Level, later: &View, guess: Similarity) -> (Vec<Match>, f64) {
    let other = later.level_near(level.step * guess.factor().norm());
    let factor = guess.factor() * level.step / other.step;
    let (mut matches, mut compared) = (Vec::new(), 0.0);
    for block in &level.blocks {
        let from = block.centre * level.step;
        let centre = guess.of(from) / other.step;
        if !fits(other, centre, factor) {
            continue;
        }
        compared += block.worth;
        let mut window = [[[0.0; 3]; WINDOW]; WINDOW];
        let first = centre - factor * Point::new(1.0, 1.0) * (WINDOW - 1) as f64 / 2.0;
        for (row, line) in window.iter_mut().enumerate() {
            for (col, own) in line.iter_mut().enumerate() {
                *own = other.at(first + factor * Point::new(col as f64, row as f64));
            }
        }
        if let Some((offset, correlation, tensor)) = located(&block.pixels, &window) {
            let weight =
                block.worth * f64::from((correlation - LEAST_CORRELATION) / (1.0 - LEAST_CORRELATION));
            matches.push(Match { from, to: guess.of(from + offset * level.step), weight, tensor });
        }
    }
    (matches, compared)
}

/// The peak of the normalised cross-correlation, taken below a pixel by one Lucas-Kanade step.
fn located(block: &Pixels, window: &[[[f32; 3]; WINDOW]; WINDOW]) -> Option<(Point, f32, [f64; 3])> {
    let cut = |top: usize, left: usize| -> Pixels {
        std::array::from_fn(|row| {
            *window[top + row][left..].as_flattened().first_chunk().unwrap_or(&[0.0; _])
        })
    };
    let offset = |top: usize, left: usize| Point::new(left as f64 - REACH as f64, top as f64 - REACH as f64);
    let score = |(top, left): (usize, usize)| {
        let other = cut(top, left);
        let length = dot(other.as_flattened(), other.as_flattened()).sqrt().max(FAINTEST * SIDE as f32);
        let correlation = dot(block.as_flattened(), other.as_flattened()) / length;
        (correlation - SLIDING_COST * offset(top, left).norm_sqr() as f32, length, top, left)
    };
    // The detail is smooth, so it is enough to try every other offset and then the neighbours of the best.
    let best = |first: (usize, usize), spacing: usize| {
        let places = (0..9).map(|place| (first.0 + place / 3 * spacing, first.1 + place % 3 * spacing));
        places.map(score).max_by(|a, b| a.0.total_cmp(&b.0))
    };
    let (rough, _, top, left) = best((REACH - 2, REACH - 2), 2)?;
    let (correlation, length, top, left) =
        (rough > LEAST_CORRELATION / 2.0).then(|| best((top - 1, left - 1), 1))??;
    if correlation <= LEAST_CORRELATION {
        return None;
    }
    let (other, mut sums) = (cut(top, left), [0.0; 5]);
    let mean = |row: usize, place: usize| (block[row][place] + other[row][place] / length) / 2.0;
    for row in 1..SIDE - 1 {
        for place in 3..3 * (SIDE - 1) {
            let x = (mean(row, place + 3) - mean(row, place - 3)) / 2.0;
            let y = (mean(row + 1, place) - mean(row - 1, place)) / 2.0;
            let change = block[row][place] - other[row][place] / length;
            let terms = [x * x, x * y, y * y, x * change, y * change];
            sums = std::array::from_fn(|term| sums[term] + terms[term]);
        }
    }
    let trace = f64::from(sums[0] + sums[2]).max(f64::MIN_POSITIVE);
    let [xx, xy, yy, x, y] = sums.map(|sum| f64::from(sum) / trace);
    // A little damping keeps the step along an edge finite.
    let (across, down) = (xx + 0.01, yy + 0.01);
    let step = Point::new(down * x - xy * y, across * y - xy * x) / (across * down - xy * xy);
    (step.norm() < 1.5).then_some((offset(top, left) + step, correlation, [xx, xy, yy]))
}
