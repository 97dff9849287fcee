//! Fits mats whose true rule is known, to see whether the intervals, the check and the forecast keep their word.

use std::collections::BTreeMap;
use std::sync::Arc;

use biomat::fit::{Adequacy, Data, Estimate, Fit, Forecast, Held, Method, NAMES};
use sim::error::Result;
use sim::grid::{Size, Stream};
use sim::model::Spread;
use sim::run::Experiment;
use sim::stats::quadrat::Quadrat;

/// The plot is a window on a mat that is this much wider on each side.
const SURROUND: usize = 16;
const FORECAST_ITERATIONS: u64 = 5;

pub struct Trial {
    /// Each parameter's true value, and its estimate unless there was none.
    pub estimates: BTreeMap<&'static str, (f64, Option<Estimate>)>,
    pub cover: f64,
    pub adequate: bool,
    /// Each cell's forecast chance, and whether it then was alive.
    pub forecast: Vec<(f64, bool)>,
    /// Whether the cover then lay within the forecast's band.
    pub cover_foreseen: bool,
}

/// A square plot, under true values and at times that `seed` picks. A mat that dies out or fills up is drawn again.
pub fn trial(method: Method, side: usize, seed: u32) -> Result<Trial> {
    let stream = &mut Stream::new(seed);
    loop {
        let (truth, mut times) = (true_values(method, stream), times(method, stream));
        let views = times.len();
        times.push(times[views - 1] + FORECAST_ITERATIONS);
        let window = Size::new(side, side).at(SURROUND as i64, SURROUND as i64);
        let mut run = Experiment::with_random_start(
            truth.model()?,
            window.grown(SURROUND).size,
            None,
            stream.next_seed(),
        )
        .run()?;
        let lifetimes = if method == Method::Balance { 60.0 } else { 1.0 + 9.0 * stream.uniform() };
        let view = |&time: &u64| {
            run.skip_to((lifetimes / truth.death) as u64 + time, &())?;
            Quadrat::new(run.grid().reframed(window)?, None).map(Arc::new)
        };
        let whole = Data::new(times.iter().map(view).collect::<Result<_>>()?, times, None);
        if whole.covers.iter().all(|cover| (0.1..0.9).contains(cover)) {
            return judge(&whole, truth, method, stream);
        }
    }
}

fn true_values(method: Method, stream: &mut Stream) -> Spread {
    let mut between = |low: f64, high: f64| low + (high - low) * stream.uniform();
    // A quarter of the mats have no shelter and half no arrival, since bounds are hardest for an interval.
    let (death, shelter, arrival) =
        (between(0.05, 0.3), between(-0.25, 0.75).max(0.0), between(-0.02, 0.02).max(0.0));
    let growth = (death * (1.0 - 0.45 * shelter) * between(1.6, 2.8)).min(1.0);
    Spread { growth, death, shelter, arrival: if method == Method::Balance { 0.0 } else { arrival } }
}

fn times(method: Method, stream: &mut Stream) -> Vec<u64> {
    let views = if method == Method::Balance { 1 } else { 2 + stream.up_to(1) };
    let mut gap = || if method == Method::Counting { 1 } else { 2 + stream.up_to(12) as u64 };
    std::iter::successors(Some(0), |time| Some(time + gap())).take(views).collect()
}

fn judge(whole: &Data, truth: Spread, method: Method, stream: &mut Stream) -> Result<Trial> {
    let data = whole.without_last();
    let held = Held([None, Some(truth.death).filter(|_| method == Method::Balance), None, None]);
    let fit = Fit::of(&data, held, stream, &())?;
    let values =
        NAMES.into_iter().zip(truth.to_array()).chain([("growth_per_death", truth.growth / truth.death)]);
    let forecast = Forecast::of(&data, &fit, None, FORECAST_ITERATIONS, stream, &())?;
    let fates = data.size.places().map(|(row, col)| whole.last().cells().get(row, col));
    Ok(Trial {
        estimates: values
            .filter_map(|(name, value)| Some((name, (value, *fit.estimates.get(name)?))))
            .collect(),
        cover: data.covers[0],
        adequate: Adequacy::of(&data, &fit, stream, &())?.adequate,
        cover_foreseen: (forecast.end().low..=forecast.end().high)
            .contains(&whole.covers[data.quadrats.len()]),
        forecast: forecast.chances.into_iter().zip(fates).collect(),
    })
}
