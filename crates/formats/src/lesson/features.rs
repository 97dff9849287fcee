//! What a lesson knows of a pixel: its own colour, and the colours and the grain around it.
//!
//! Colours are logarithms, so that exposure moves little but the lightness. The surroundings are taken on a copy
//! of about 1,000 by 750 pixels, so that their scales follow the picture and not the camera.

use crate::segment::pixels::{Pixel, Pixels, WHITE};
use sim::grid::Size;
use sim::plane::Plane;

const USUAL_PIXELS: f64 = 750_000.0;
/// As a share of white. It keeps the noise of deep shadows from passing for colour.
const DARKNESS: f32 = 0.19;
/// Grain that is fainter than this is none.
const SMOOTH: f32 = 0.002;

/// The pixel's lightness, redness and yellowness, and then [`Surroundings`]' planes.
pub const MEASURED: usize = 11;
pub type Measured = [f32; MEASURED];
pub const NEAR_COLOUR: std::ops::Range<usize> = 3..6;
/// The lightness of the wider ground, from which the pixel's own is taken to give its relief.
pub const RELIEF: usize = 6;
pub const GRAIN: std::ops::Range<usize> = 9..11;

/// The logarithm of every level.
pub struct Logarithms(Vec<f32>);

impl Logarithms {
    pub fn new(white: u16) -> Self {
        Self((0..=WHITE).map(|level| (f32::from(level) / f32::from(white.max(1)) + DARKNESS).ln()).collect())
    }

    #[inline]
    pub fn of(&self, pixel: Pixel) -> [f32; 3] {
        pixel.map(|level| self.0[usize::from(level)])
    }
}

/// Lightness, redness and yellowness.
pub fn opponents([red, green, blue]: [f32; 3]) -> [f32; 3] {
    [(red + green + blue) / 3.0, red - green, (red + green) / 2.0 - blue]
}

/// How many pixels make the side of a cell in the usual copy.
pub fn step_for(size: Size) -> usize {
    ((size.cells() as f64 / USUAL_PIXELS).sqrt().round() as usize).max(1)
}

pub struct Surroundings {
    /// The side of one of their cells, in pixels.
    pub step: usize,
    planes: [Plane; MEASURED - 3],
}

impl Surroundings {
    /// Of the whole image, of which `pixels` may be a part.
    pub fn of(pixels: Pixels, logarithms: &Logarithms) -> Self {
        let step = step_for(pixels.whole());
        let [light, red, yellow] = reduced(pixels.uncropped(), step, logarithms);
        let near = light.blurred(1);
        let grain = |fine: &Plane, coarse: &Plane, radius| {
            fine.with(coarse, |fine, coarse| (fine - coarse).abs())
                .blurred(radius)
                .map(|grain| (grain.abs() + SMOOTH).ln())
        };
        let (fine, coarse) = (grain(&light, &near, 3), grain(&near, &light.blurred(3), 7));
        let planes = [
            near,
            red.blurred(1),
            yellow.blurred(1),
            light.blurred(14),
            red.blurred(3),
            yellow.blurred(3),
            fine,
            coarse,
        ];
        Self { step, planes }
    }

    pub fn size(&self) -> Size {
        self.planes[0].size
    }

    /// What is measured of a pixel of that colour in one of the cells.
    #[inline]
    pub fn around(&self, colour: [f32; 3], cell: usize) -> Measured {
        let mut measured: Measured =
            std::array::from_fn(
                |place| if place < 3 { colour[place] } else { self.planes[place - 3].values[cell] },
            );
        measured[RELIEF] = colour[0] - measured[RELIEF];
        measured
    }

    /// Of a pixel of the whole image.
    pub fn cell_of(&self, row: usize, col: usize) -> usize {
        row / self.step * self.size().cols + col / self.step
    }
}

/// The mean colour of each square of `step` pixels. What is outside gets that of the rest, so that it shows no edge.
pub fn reduced(pixels: Pixels, step: usize, logarithms: &Logarithms) -> [Plane; 3] {
    let Size { rows, cols } = pixels.size();
    let size = Size::new(rows.div_ceil(step), cols.div_ceil(step));
    let (mut line, mut colours) = (vec![Pixel::default(); cols], Vec::with_capacity(size.cells() as usize));
    for top in (0..rows).step_by(step) {
        let (mut sums, lines) = (vec![[0u32; 3]; cols], step.min(rows - top));
        let mut counts = vec![lines as u32; cols];
        for row in top..top + lines {
            pixels.read(row, 0, &mut line);
            for col in (0..pixels.inside.map_or(0, |_| cols)).filter(|&col| !pixels.is_inside(row, col)) {
                (line[col], counts[col]) = ([0; 3], counts[col] - 1);
            }
            sums.as_flattened_mut()
                .iter_mut()
                .zip(line.as_flattened())
                .for_each(|(sum, &level)| *sum += u32::from(level));
        }
        colours.extend(sums.chunks(step).zip(counts.chunks(step)).map(|(sums, counts)| {
            let count = counts.iter().sum::<u32>();
            let mean = |band: usize| (sums.iter().map(|sum| sum[band]).sum::<u32>() / count) as u16;
            (count > 0).then(|| opponents(logarithms.of([mean(0), mean(1), mean(2)])))
        }));
    }
    [0, 1, 2].map(|band| {
        let known = || colours.iter().flatten().map(|colour| f64::from(colour[band]));
        let usual =
            pixels.inside.map_or(0.0, |_| known().sum::<f64>() / known().count().max(1) as f64) as f32;
        Plane {
            size,
            values: colours.iter().map(|colour| colour.map_or(usual, |colour| colour[band])).collect(),
        }
    })
}
