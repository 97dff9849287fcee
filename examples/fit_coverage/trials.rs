//! Fits mats whose true rule is known, to see whether the intervals, the check and the forecast keep their word.

use std::collections::BTreeMap;
use std::sync::Arc;

use biomat::fit::{Analysis, Data, Estimate, Held, NAMES, Request};
use sim::error::Result;
use sim::grid::{Size, Stream};
use sim::model::Spread;
use sim::run::Experiment;
use sim::stats::quadrat::Quadrat;

/// The plot is a window on a mat that is this much wider on each side.
const SURROUND: usize = 16;

/// A kind of data set.
#[derive(Clone, Copy, Debug)]
pub struct Design {
    pub files: usize,
    /// Gaps are from 1 or 2 iterations to this many. The forecast goes as far as another gap would.
    pub longest_gap: u64,
    /// The standard deviation of growth from one interval to the next.
    pub seasons: f64,
}

pub struct Trial {
    /// Each parameter's true value, and its estimate unless there was none.
    pub estimates: BTreeMap<&'static str, (f64, Option<Estimate>)>,
    pub adequate: bool,
    /// Each cell's forecast chance, and whether it then was alive.
    pub forecast: Vec<(f64, bool)>,
    /// The width of the forecast's band, and whether the cover then lay within it.
    pub band: (f64, bool),
}

/// A square plot, under true values and at times that `seed` picks. A mat that dies out or fills up is drawn again.
pub fn trial(design: Design, side: usize, seed: u32) -> Result<Trial> {
    let (stream, window) =
        (&mut Stream::new(seed), Size::new(side, side).at(SURROUND as i64, SURROUND as i64));
    loop {
        let truth = true_values(design, stream);
        let lifetimes = if design.files == 1 { 60.0 } else { 1.0 + 9.0 * stream.uniform() };
        let start = Experiment::with_random_start(
            truth.model()?,
            window.grown(SURROUND).size,
            None,
            stream.next_seed(),
        );
        let (mut boards, mut times) = (vec![start.board_at((lifetimes / truth.death) as u64)?], vec![0]);
        for file in 0..design.files {
            let gap = design
                .longest_gap
                .min(2 + stream.up_to(design.longest_gap.saturating_sub(2) as usize) as u64);
            let growth = (truth.growth + design.seasons * f64::from(stream.normal())).clamp(0.0, 1.0);
            let (model, board) = (Spread { growth, ..truth }.model()?, boards[file].try_clone()?);
            boards.push(Experiment::with_given_start(model, board, stream.next_seed()).board_at(gap)?);
            times.push(times[file] + gap);
        }
        let views = boards.iter().map(|board| Quadrat::new(board.reframed(window)?, None).map(Arc::new));
        let whole = Data::new(views.collect::<Result<_>>()?, times, None);
        if whole.covers.iter().all(|cover| (0.1..0.9).contains(cover)) {
            return judge(&whole, truth, stream.next_seed());
        }
    }
}

fn true_values(design: Design, stream: &mut Stream) -> Spread {
    let mut between = |low: f64, high: f64| low + (high - low) * stream.uniform();
    // A quarter of the mats have no shelter and half no arrival, since bounds are hardest for an interval.
    let (death, shelter, arrival) =
        (between(0.05, 0.3), between(-0.25, 0.75).max(0.0), between(-0.02, 0.02).max(0.0));
    let growth = (death * (1.0 - 0.45 * shelter) * between(1.6, 2.8)).min(1.0);
    Spread { growth, death, shelter, arrival: if design.files == 1 { 0.0 } else { arrival } }
}

fn judge(whole: &Data, truth: Spread, seed: u32) -> Result<Trial> {
    let data = whole.without_last();
    let is_single = data.quadrats.len() == 1;
    let request = Request {
        held: Held([None, Some(truth.death).filter(|_| is_single), None, None]),
        // A single file that was rejected would otherwise be asked about.
        rule: is_single.then_some(biomat::fit::Rule::Spread),
        forecast: whole.pairs().last().map(|(.., gap)| gap as f64),
        seed,
        ..Request::default()
    };
    let Analysis { fitted: Some(fitted), forecast: Some(forecast), .. } = Analysis::of(&data, &request, &())?
    else {
        return Err(sim::Error::settings("spread was left out; try a smaller side"));
    };
    let values =
        NAMES.into_iter().zip(truth.to_array()).chain([("growth_per_death", truth.growth / truth.death)]);
    let (end, fates) =
        (forecast.futures.end(), data.size.places().map(|(row, col)| whole.last().cells().get(row, col)));
    Ok(Trial {
        estimates: values
            .filter_map(|(name, value)| Some((name, (value, *fitted.fit.estimates.get(name)?))))
            .collect(),
        adequate: fitted.adequacy.adequate,
        band: (end.high - end.low, (end.low..=end.high).contains(&whole.last_cover())),
        forecast: forecast.futures.chances.into_iter().zip(fates).collect(),
    })
}
