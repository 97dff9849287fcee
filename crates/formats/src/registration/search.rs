//! Guesses from thumbnails, cross-correlated at every turn and scale. They hold when outlines have changed.

use super::mat::Sketch;
use super::similarity::{Point, Similarity, centre, pixel};
use super::view::sample;
use rustfft::{Fft, FftPlanner, num_complex::Complex32};
use sim::grid::Size;
use sim::plane::Plane;
use std::f64::consts::PI;

/// The side of the transforms, which leaves the thumbnails room to shift without wrapping far.
const SIDE: usize = 64;
const SQUARE: Size = Size::new(SIDE, SIDE);
const DIAGONAL: f64 = 60.0;
const HALF_TURN_STEPS: usize = 30;
const SCALES: [f64; 5] = [0.83, 0.91, 1.0, 1.1, 1.2];
/// Local contrast is evened out down to this share of the whole picture's.
const CONTRAST_FLOOR: f32 = 0.4;

pub struct Peak {
    pub similarity: Similarity,
    /// How far it stands above the usual peak of a turn and scale, in units of their scatter.
    pub prominence: f64,
}

/// The best shift for each turn and scale, the highest first. `ratio` is the scale to search around.
pub fn peaks(earlier: &Sketch, later: &Sketch, ratio: f64) -> Vec<Peak> {
    let fft = FftPlanner::new().plan_fft_forward(SIDE);
    let middles = [earlier, later].map(|sketch| centre(sketch.tone.size) * sketch.step);
    let step = 2.0 * middles[0].norm() / DIAGONAL;
    let spectrum = |(plane, own_step): &(Plane, f64), middle: Point, factor: Point| {
        let far = 2.0 * centre(plane.size);
        let values = SQUARE.places().map(|place| {
            let point = (middle + factor * step * (pixel(place) - centre(SQUARE))) / *own_step;
            let is_inside = (0.0..far.re).contains(&point.re) && (0.0..far.im).contains(&point.im);
            Complex32::from(if is_inside { sample(plane, point) } else { 0.0 })
        });
        let values: Vec<_> = values.collect();
        let length = values.iter().map(|value| value.re * value.re).sum::<f32>().sqrt().max(1e-9);
        transformed(&*fft, values.iter().map(|value| value / length).collect())
    };
    // The earlier one upright and, as the imaginary part, upside down: each transform then tries two turns.
    let own = thumbnail(earlier, step);
    let scaled = SCALES.map(|scale| {
        let [upright, inverted] =
            [1.0, -1.0].map(|sign| spectrum(&own, middles[0], Point::from(sign / scale)));
        upright.iter().zip(&inverted).map(|(a, b)| a + Complex32::I * b).collect::<Vec<_>>()
    });
    let other = thumbnail(later, step * ratio);
    let shifts: Vec<Point> = SQUARE.places().map(|(row, col)| Point::new(signed(col), signed(row))).collect();
    // Less of the pictures overlaps at a long shift, so its sum is smaller for as good a match.
    let gains: Vec<f32> =
        shifts.iter().map(|shift| (1.0 - shift.norm() / DIAGONAL).max(0.65).powf(-0.5) as f32).collect();
    let mut peaks = Vec::new();
    for turn in 0..HALF_TURN_STEPS {
        let factor = Point::from_polar(ratio, PI * turn as f64 / HALF_TURN_STEPS as f64);
        let turned = spectrum(&other, middles[1], factor);
        for (both, scale) in scaled.iter().zip(SCALES) {
            let sums = transformed(&*fft, both.iter().zip(&turned).map(|(a, b)| a * b.conj()).collect());
            for sign in [1.0, -1.0] {
                let heights = sums
                    .iter()
                    .zip(&gains)
                    .map(|(sum, gain)| gain * if sign > 0.0 { sum.re } else { sum.im });
                let (height, place) =
                    heights.zip(0..).fold((0.0, 0), |best, own| if own.0 > best.0 { own } else { best });
                let to = middles[1] + factor * step * shifts[place];
                let similarity = Similarity::taking(middles[0], to, sign * scale * factor);
                peaks.push(Peak { similarity, prominence: f64::from(height) });
            }
        }
    }
    peaks.sort_by(|a, b| b.prominence.total_cmp(&a.prominence));
    let [high, usual, low] = [1, 5, 9].map(|tenths| peaks[peaks.len() * tenths / 10].prominence);
    peaks.iter_mut().for_each(|peak| peak.prominence = (peak.prominence - usual) / (high - low).max(1e-9));
    peaks
}

fn signed(index: usize) -> f64 {
    ((index + SIDE / 2) % SIDE) as f64 - (SIDE / 2) as f64
}

/// Band-passed for sampling at `step` and evened in contrast, with the side of its own pixels.
fn thumbnail(sketch: &Sketch, step: f64) -> (Plane, f64) {
    let radius = |steps: f64| (steps * step / sketch.step).round().max(1.0) as usize;
    let tone = sketch.tone.with(&sketch.inside, |own, share| own * share);
    let [fine, coarse] = [0.6, 3.0].map(radius).map(|radius| {
        tone.blurred(radius).with(&sketch.inside.blurred(radius), |sum, share| sum / share.max(1e-3))
    });
    let detail =
        fine.with(&coarse, |fine, coarse| fine - coarse).with(&sketch.inside, |own, share| own * share);
    let energy = detail.map(|own| own * own);
    let floor = CONTRAST_FLOOR.powi(2) * energy.mean() + 1e-8;
    (
        detail.with(&energy.blurred(radius(3.0)), |own, energy| own / (energy.abs() + floor).sqrt()),
        sketch.step,
    )
}

/// The two-dimensional transform, transposed. A second one puts rows and columns back.
fn transformed(fft: &dyn Fft<f32>, mut values: Vec<Complex32>) -> Vec<Complex32> {
    fft.process(&mut values);
    for row in 0..SIDE {
        (0..row).for_each(|col| values.swap(row * SIDE + col, col * SIDE + row));
    }
    fft.process(&mut values);
    values
}
