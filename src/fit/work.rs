//! What a fit would cost, so that too long a one is known before it starts. The unit is that of [`Cost`]: roughly a
//! nanosecond of one core, but counted and never timed, so that every choice made with it repeats.

use super::forecast::MOST_POINTS;
use super::simulated_area::tiling;
use super::simulated_futures::{self, RUNS_OF_A_SEASON};
use super::surroundings::{FUTURES_PER_EXTREME, Plan};
use super::{Data, Held, Method, Request, adequacy, simulated_fit, simulation};
use sim::engine::Cost;
use sim::error::{Error, Result};
use sim::grid::Size;
use sim::message;
use sim::message::{Message, flag};
use sim::model::{Model, Spread};
use sim::surroundings::MOST_PAIRS;
use sim::wording::thousands;

/// Together these are about a minute on two cores, since the kernels are about twice as fast as [`Cost`] says.
pub const FOR_SPREAD: f64 = 150e9;
const FOR_SURROUNDINGS: f64 = 40e9;
/// `surroundings` holds about 40 bytes for each cell.
const MOST_CELLS: u64 = 50_000_000;
const FUTURES: [usize; 2] = [8, 100];
/// More than the fewest futures are run only within this.
const FOR_FUTURES: f64 = 10e9;

// For each cell.
const COUNTING: f64 = 60.0;
const MIRRORING: f64 = 30.0;
const TALLYING: f64 = 3.0;
const DESCRIBING: f64 = 20.0;
const DRAWING: f64 = 25.0;
// Whatever the size.
const MEASURING: f64 = 30e3;
const REGRESSING: f64 = 0.3e9;
const TABULATING: f64 = 0.2e6;

/// Counting what became of the cells, and looking for an exact rule. The hold-out does it again.
pub fn of_counting(data: &Data) -> f64 {
    2.0 * COUNTING * data.size.cells() as f64 * data.pairs().filter(|&(.., gap)| gap == 1).count() as f64
}

/// Fitting, checking, the hold-out and the forecast.
pub fn of_spread(data: &Data, request: &Request, exact: Option<Model>) -> Result<f64> {
    let forecasts = request.forecasts();
    if let Some(model) = exact {
        return Ok(
            of_counting(data) + forecasts * Cost::of_run(model, data.size, request.iterations()) as f64
        );
    }
    let mut work = of_counting(data) + of_fit(data, request.held, true)?;
    if let Some((.., gap)) = data.pairs().skip(1).last() {
        work += of_fit(&data.without_last(), request.held, false)? + of_futures(data.size, gap)?;
    }
    Ok(work + forecasts * of_futures(data.size, request.iterations())?)
}

fn of_fit(data: &Data, held: Held, is_checked: bool) -> Result<f64> {
    let (tile, copies) = tiling(data.simulated_size(), simulation::margin(data));
    let (model, size) = (Spread::USUAL.model()?, Size::new(tile.rows, tile.cols * copies));
    let mut legs = Vec::from_iter(data.pairs().map(|(.., gap)| gap));
    if legs.is_empty() {
        legs.push((simulation::LIFETIMES / held.or_usual()[1]) as u64);
    }
    let run: f64 =
        legs.iter().map(|&gap| Cost::of_run(model, size, gap) as f64 + copies as f64 * MEASURING).sum();
    let fitting =
        if Method::of(data) == Method::Counting { 0 } else { simulated_fit::runs(data, held, copies) };
    Ok(run * (fitting + usize::from(is_checked) * adequacy::runs(copies)) as f64)
}

fn of_futures(plot: Size, iterations: u64) -> Result<f64> {
    let (size, runs) = simulated_futures::plan(plot, iterations)?;
    let looks = TALLYING + iterations.min(MOST_POINTS) as f64 / 10.0;
    let run = Cost::of_run(Spread::USUAL.model()?, size, iterations) as f64 + looks * size.cells() as f64;
    Ok(MIRRORING * size.cells() as f64 + (runs + 2 * RUNS_OF_A_SEASON) as f64 * run)
}

/// One step of one future of `surroundings`, with its share of those in extreme seasons.
fn of_step(cells: f64) -> f64 {
    (TABULATING + (DESCRIBING + DRAWING) * cells) * (1.0 + 2.0 / FUTURES_PER_EXTREME as f64)
}

/// How many futures `surroundings` draws, over so many steps.
pub fn futures(data: &Data, steps: u64) -> usize {
    ((FOR_FUTURES / steps as f64 / of_step(data.size.cells() as f64)) as usize).clamp(FUTURES[0], FUTURES[1])
}

/// Its hold-out and its forecast, with the fewest futures, if the maps had so many cells.
fn of_surroundings(data: &Data, request: &Request, iterations: u64, cells: f64) -> f64 {
    let forecast = |data: &Data, iterations, damage_at| {
        let (plan, maps) = (Plan::of(data, iterations, damage_at), data.quadrats.len().min(MOST_PAIRS + 1));
        let fits =
            (plan.legs.len() + plan.waypoints.len()) as f64 * (REGRESSING + DESCRIBING * cells * maps as f64);
        fits + (4.0 + (plan.steps() - 1) as f64 * FUTURES[0] as f64) * of_step(cells)
    };
    let mut work = 0.0;
    if data.quadrats.len() > 2 {
        let earlier = data.without_last();
        work += forecast(&earlier, (data.length() - earlier.length()).max(f64::MIN_POSITIVE), None);
    }
    if iterations > 0 {
        let damage_at =
            request.what_if.and_then(|site| site.damage.as_ref()).map(|own| own.at.min(iterations));
        work += request.forecasts() * forecast(data, iterations as f64, damage_at);
    }
    work
}

/// Refuses what `surroundings` could not do in time, and names what it could.
pub fn check_surroundings(data: &Data, request: &Request) -> Result<()> {
    let (Size { rows, cols }, iterations) = (data.size, request.iterations());
    let is_within = |iterations, cells: f64| {
        let work = of_surroundings(data, request, iterations, cells);
        work == 0.0 || work <= FOR_SURROUNDINGS && cells <= MOST_CELLS as f64
    };
    let (cells, side) = (data.size.cells() as f64, rows.max(cols) as u64);
    if is_within(iterations, cells) {
        return Ok(());
    }
    let lesser = |from: u64| std::iter::successors(Some(from), |&own| (own > 1).then_some(own * 4 / 5));
    let shorter = lesser(iterations).find(|&own| own > 0 && is_within(own, cells));
    let coarser = lesser(side)
        .find(|&own| own >= 8 && is_within(iterations, cells * (own as f64 / side as f64).powi(2)));
    let ways = [
        shorter.map(|own| message!("a shorter forecast with {}", flag("forecast").is(own))),
        coarser.map(|own| message!("fewer cells with {}", flag("size").is(own))),
    ];
    let mut ways = Vec::from_iter(ways.into_iter().flatten());
    if ways.is_empty() {
        ways.push(
            "a shorter forecast on fewer cells, or leave out the last file if it is far later than the rest"
                .into(),
        );
    }
    let ahead =
        if iterations > 0 { format!(", {} iterations ahead,", thousands(iterations)) } else { String::new() };
    Err(Error::settings(message!(
        "forecasting {} cells{ahead} is past the limit on a fit's work, which is about a minute; ask for {}",
        data.size,
        Message::join(&ways, ", or ")
    )))
}
