//! Reads the cells at a guessed lattice, and tests the guess: it must explain the pixels between them too.

use super::canvas::{Area, Canvas, Rgb, distance, squared_distance};
use sim::grid::Size;

/// How far a cell's colour may stray from its kind's, as a share of the contrast between the two kinds.
const STRAY: f64 = 0.3;
/// JPEG makes differences of up to this much within one colour.
const NOISE: f64 = 16.0;
/// Where pixels are tested, as shares of the way from one cell's middle to the next's.
const BETWEEN: [f64; 4] = [0.125, 0.375, 0.625, 0.875];
const MOST_UNEXPLAINED: f64 = 0.002;

#[derive(Clone, Copy)]
pub struct Lattice {
    pub size: Size,
    /// The middle of the first cell, and the step to the next, down and across.
    first: [f64; 2],
    pitch: [f64; 2],
}

/// Cells of two colours.
pub struct Cells {
    pub lattice: Lattice,
    /// Row by row. All are false if there is only one colour.
    pub is_dark: Vec<bool>,
    /// The light colour, and then the dark.
    pub colours: [Rgb; 2],
    /// Whether no cell can have been hidden or misread.
    pub is_sure: bool,
}

impl Lattice {
    /// The one whose outer marks, each `mark` cells wide, reach to `inset` pixels within an area.
    pub fn over(area: &Area, size: Size, mark: f64, inset: f64) -> Self {
        let pitch = [(0, size.rows), (1, size.cols)]
            .map(|(axis, cells)| (area.sides()[axis] as f64 - 2.0 * inset) / (cells as f64 - 1.0 + mark));
        let first = [0, 1].map(|axis| area.0[axis].start as f64 + inset + mark * pitch[axis] / 2.0);
        Self { size, first, pitch }
    }

    /// The same with more rows and columns, of which some come before its own.
    pub fn within(self, size: Size, (above, before): (usize, usize)) -> Self {
        Self { size, first: self.point(-(above as f64), -(before as f64)), ..self }
    }

    pub fn is_square(&self) -> bool {
        (self.pitch[0] / self.pitch[1] - 1.0).abs() < 0.03
    }

    pub fn point(&self, row: f64, col: f64) -> [f64; 2] {
        [self.first[0] + row * self.pitch[0], self.first[1] + col * self.pitch[1]]
    }

    pub fn read(self, canvas: &Canvas) -> Option<Cells> {
        let [down, across] = self.pitch;
        if down.min(across) < 1.5 || down.max(across) > 8.0 * down.min(across) {
            return None;
        }
        // Most guesses are false, and a part of a large board shows that sooner.
        const PART: usize = 24;
        let Size { rows, cols } = self.size;
        if rows.min(cols) >= 2 * PART {
            let first = self.point((rows / 8) as f64, (cols / 8) as f64);
            Self { size: Size::new(PART, PART), first, ..self }.read(canvas)?;
        }
        // Grid lines run through the middles of cells.
        self.read_at(canvas, 0.0).or_else(|| self.read_at(canvas, 0.25).filter(|cells| !cells.are_alike()))
    }

    fn read_at(self, canvas: &Canvas, aside: f64) -> Option<Cells> {
        let middles = self.size.places().map(|(row, col)| self.point(row as f64 + aside, col as f64 + aside));
        let middles = Vec::from_iter(middles);
        let seen = Vec::from_iter(middles.iter().map(|&point| canvas.at(point)));
        let (is_dark, colours) = two_kinds(&seen, if canvas.is_lossy { NOISE } else { 0.0 })?;
        let mut cells = Cells { lattice: self, is_dark, colours, is_sure: false };
        let worst = cells.unexplained(canvas)?;
        // Markers that nearly close over an empty cell may quite close over another.
        let is_clear = |(&point, &is_dark): (&[f64; 2], &bool)| {
            is_dark || around(point, 1.0).all(|point| !cells.shows_dark(canvas.at(point)))
        };
        cells.is_sure = worst < 3
            && cells.has_fine_detail()
            && !cells.misses_marks(canvas)
            && middles.iter().zip(&cells.is_dark).all(is_clear);
        Some(cells)
    }
}

fn around([y, x]: [f64; 2], reach: f64) -> impl Iterator<Item = [f64; 2]> {
    [0.0, -reach, reach]
        .into_iter()
        .flat_map(move |down| [0.0, -reach, reach].map(|across| [y + down, x + across]))
}

/// Which are the darker, and the two colours, unless there are more than two.
fn two_kinds(seen: &[Rgb], noise: f64) -> Option<(Vec<bool>, [Rgb; 2])> {
    let furthest = |from: Rgb| {
        let far = seen.iter().map(|&own| (distance(from, own), own)).max_by(|a, b| a.0.total_cmp(&b.0));
        far.map(|(_, own)| own)
    };
    let one = furthest(*seen.first()?)?;
    let mut ends = [one, furthest(one)?];
    if distance(ends[0], ends[1]) <= noise {
        return Some((vec![false; seen.len()], [one; 2]));
    }
    ends.sort_by_key(|&[red, green, blue]| -(3 * i32::from(red) + 6 * i32::from(green) + i32::from(blue)));
    let is_dark = Vec::from_iter(seen.iter().map(|&own| distance(own, ends[1]) < distance(own, ends[0])));
    let colours = [false, true].map(|kind| {
        let own = || seen.iter().zip(&is_dark).filter(|(_, is_dark)| **is_dark == kind);
        [0, 1, 2]
            .map(|band| (own().map(|(own, _)| usize::from(own[band])).sum::<usize>() / own().count()) as u8)
    });
    let reach = STRAY * distance(colours[0], colours[1]);
    let are_two =
        seen.iter().zip(&is_dark).all(|(&own, &kind)| distance(own, colours[usize::from(kind)]) <= reach);
    are_two.then_some((is_dark, colours))
}

impl Cells {
    pub fn are_alike(&self) -> bool {
        self.colours[0] == self.colours[1]
    }

    pub fn get(&self, row: usize, col: usize) -> bool {
        self.is_dark[row * self.lattice.size.cols + col]
    }

    pub fn shows_dark(&self, pixel: Rgb) -> bool {
        let [light, dark] = self.colours.map(|colour| squared_distance(pixel, colour));
        if self.are_alike() { f64::from(light) > (2.0 * NOISE).powi(2) } else { dark < light }
    }

    /// However cells are drawn, the ground between four of them looks the same wherever those four are the same.
    /// Gives the most exceptions in one such square, or nothing if there are too many in all.
    fn unexplained(&self, canvas: &Canvas) -> Option<usize> {
        let Lattice { size, pitch, .. } = self.lattice;
        let squares = || Size::new(size.rows - 1, size.cols - 1).places();
        let tests = |(row, col): (usize, usize)| {
            (0..16).map(move |spot: usize| {
                let (down, across) = (spot / 4, spot % 4);
                // Mirror images count as one kind, so that a small board still has several of each.
                let corner =
                    |far: usize| self.get(row + (far / 2 + down / 2) % 2, col + (far + across / 2) % 2);
                let corners = (0..4).fold(0, |corners, far| 2 * corners + usize::from(corner(far)));
                let kind = 4 * corners + 2 * down.min(3 - down) + across.min(3 - across);
                (kind, self.lattice.point(row as f64 + BETWEEN[down], col as f64 + BETWEEN[across]))
            })
        };
        let mut votes = [0i64; 64];
        for (kind, point) in squares().flat_map(tests) {
            votes[kind] += if self.shows_dark(canvas.at(point)) { 1 } else { -1 };
        }
        // Edges are snapped to whole pixels.
        let step = pitch[0].min(pitch[1]);
        let reach = (step / 6.0).clamp(1.0, 2.0).max(0.08 * step);
        let is_odd = |&(kind, point): &(usize, [f64; 2])| {
            around(point, reach).all(|point| self.shows_dark(canvas.at(point)) != (votes[kind] > 0))
        };
        let (mut left, mut worst) = ((MOST_UNEXPLAINED * 16.0 * size.cells() as f64) as usize, 0);
        for square in squares() {
            let odd = tests(square).filter(is_odd).count();
            (left, worst) = (left.checked_sub(odd)?, worst.max(odd));
        }
        Some(worst)
    }

    /// Whether there is ink among four cells of bare paper. Small markers slip between the points of a false lattice.
    fn misses_marks(&self, canvas: &Canvas) -> bool {
        let (Lattice { size, pitch, .. }, paper) = (self.lattice, self.shows_dark(canvas.paper()));
        let is_bare =
            |&(row, col): &(usize, usize)| (0..4).all(|far| self.get(row + far / 2, col + far % 2) == paper);
        let steps = (pitch[0].max(pitch[1]) as usize).min(32);
        let share = |step: usize| step as f64 / steps as f64;
        Size::new(size.rows - 1, size.cols - 1).places().filter(is_bare).any(|(row, col)| {
            let points = Size::new(steps, steps).places().map(|(down, across)| (share(down), share(across)));
            let mut points =
                points.map(|(down, across)| self.lattice.point(row as f64 + down, col as f64 + across));
            points.any(|point| self.shows_dark(canvas.at(point)) != paper)
        })
    }

    /// Whether each colour is somewhere one cell wide. It is not if markers cover their neighbours, or if
    /// the plot is of a board with half as many rows and columns.
    fn has_fine_detail(&self) -> bool {
        let Size { rows, cols } = self.lattice.size;
        let is_thin = |kind: bool, (row, col): (usize, usize)| {
            let differ = |a: bool, b: bool| a != kind && b != kind;
            self.get(row, col) == kind
                && ((1..rows - 1).contains(&row) && differ(self.get(row - 1, col), self.get(row + 1, col))
                    || (1..cols - 1).contains(&col) && differ(self.get(row, col - 1), self.get(row, col + 1)))
        };
        [false, true].iter().all(|&kind| self.lattice.size.places().any(|place| is_thin(kind, place)))
    }
}
