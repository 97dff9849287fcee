//! What kind of pattern is it, given unlimited room?

use serde::Serialize;

use sim::error::Result;
use sim::grid::Grid;
use sim::model::named::named;
use sim::model::{Edges, Model};
use sim::progress::Progress;
use sim::run::trajectory::{Stopped, Trajectory, Trend};
use sim::run::{Experiment, Settled};

const MOST_CELLS: u64 = 512 * 512;
/// For a pattern that neither repeats nor spreads, which no budget would stop.
const MOST_WORK: u64 = 1 << 30;
const LONGEST_FLIGHT_PERIOD: u64 = 200;

named! {
    /// `Scattering` keeps its population while parts of it fly apart.
    Species { Extinct, StillLife, Oscillator, Spaceship, Gun, Scattering, Growing, Unknown }
}

#[derive(Serialize)]
pub struct PatternKind {
    pub species: Species,
    /// When it became that, how often it repeats, and what it gains each time.
    #[serde(flatten)]
    pub trend: Option<Trend>,
    /// A spaceship's own flight, or that of what a gun emits.
    pub flight: Option<Flight>,
    pub followed_to: u64,
    pub population: u64,
    #[serde(skip)]
    pub populations: Vec<u64>,
}

/// The same shape comes back after `period` iterations, this far down and to the right.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Flight {
    pub period: u64,
    pub down: i64,
    pub right: i64,
}

/// Gives nothing for a large start, or a model that cannot run on the infinite plane.
pub fn identify(
    experiment: &Experiment,
    budget: u64,
    progress: &dyn Progress,
) -> Result<Option<PatternKind>> {
    let Ok(model) = experiment.model.with_edges(Edges::Infinite) else { return Ok(None) };
    if experiment.size().cells() > MOST_CELLS {
        return Ok(None);
    }
    let (free, mut trajectory) = (experiment.with_model(model), Trajectory::new(budget));
    let start = free.board_at(0)?;
    let cap = match flight(model, &start, progress)? {
        Some(flight) => flight.period,
        None => (MOST_WORK / (50_000 + 10 * start.size().cells())).min(20_000),
    };
    let (settled, run) = free.run()?.follow(cap, Some(&mut trajectory), progress)?;
    let (followed_to, board) = (run.iteration(), run.into_board()?);
    let population = board.population();
    let (species, trend, flight) = match (settled, trajectory.stopped) {
        (Some(Settled { iteration: since, period, .. }), _) => {
            let period = period.unwrap_or(1);
            let species = match (population, period) {
                (0, _) => Species::Extinct,
                (_, 1) => Species::StillLife,
                _ => Species::Oscillator,
            };
            (species, Some(Trend { since, period, gain: 0 }), None)
        }
        (_, Some(Stopped { trend: trend @ Some(Trend { gain: 0, .. }), .. })) => {
            (Species::Scattering, trend, None)
        }
        (_, Some(Stopped { trend: Some(trend), .. })) => {
            let earlier = free.run_to(followed_to - trend.period, progress)?.into_board()?;
            let shot = match added_to(&earlier, &board)? {
                Some(added) => flight(model, &added, progress)?,
                None => None,
            };
            (if shot.is_some() { Species::Gun } else { Species::Growing }, Some(trend), shot)
        }
        (_, Some(_)) => (Species::Unknown, None, None),
        (None, None) => match flight(model, &board, progress)? {
            Some(flight @ Flight { period, .. }) => {
                let since = take_off(&free, period, progress)?;
                (Species::Spaceship, Some(Trend { since, period, gain: 0 }), Some(flight))
            }
            None => (Species::Unknown, None, None),
        },
    };
    let populations = trajectory.populations;
    Ok(Some(PatternKind { species, trend, flight, followed_to, population, populations }))
}

/// How a cropped board moves, if its shape comes back elsewhere.
fn flight(model: Model, board: &Grid, progress: &dyn Progress) -> Result<Option<Flight>> {
    let mut run = Experiment::with_given_start(model, board.try_clone()?, 0).run()?;
    for period in 1..=LONGEST_FLIGHT_PERIOD {
        run.skip_to(period, progress)?;
        let later = run.copy_of_board()?;
        if same_shape(&later, board) {
            let (down, right) =
                (later.frame().top - board.frame().top, later.frame().left - board.frame().left);
            return Ok(((down, right) != (0, 0)).then_some(Flight { period, down, right }));
        }
    }
    Ok(None)
}

/// The first iteration whose shape comes back after `period`, given that one does.
fn take_off(experiment: &Experiment, period: u64, progress: &dyn Progress) -> Result<u64> {
    let mut runs = [experiment.run()?, experiment.run_to(period, progress)?];
    while !runs[0].with_board(|now| runs[1].with_board(|later| Ok(same_shape(now, later))))? {
        runs.iter_mut().try_for_each(|run| run.skip_to(run.iteration() + 1, progress))?;
    }
    Ok(runs[0].iteration())
}

fn same_shape(one: &Grid, other: &Grid) -> bool {
    one.size() == other.size() && one.words() == other.words()
}

/// The cells that `later` has beyond those of `earlier`, if it has all of those. A gun's stream
/// moves up by one place each period, so only its leading spaceship is new.
fn added_to(earlier: &Grid, later: &Grid) -> Result<Option<Grid>> {
    let added = later.combined(&earlier.reframed(later.frame())?, |later, earlier| later & !earlier)?;
    (added.population() + earlier.population() == later.population()).then(|| added.trimmed()).transpose()
}

#[cfg(test)]
mod tests {
    use super::*;
    use formats::builtin;

    fn character(board: Grid) -> (Species, Option<[u64; 3]>, Option<Flight>) {
        let experiment = Experiment::with_given_start(Model::CLASSIC, board, 0);
        let found = identify(&experiment, 300_000_000, &()).unwrap().unwrap();
        (found.species, found.trend.map(|trend| [trend.since, trend.period, trend.gain]), found.flight)
    }

    #[test]
    fn famous_patterns_are_known_for_what_they_are() {
        let glide = Some(Flight { period: 4, down: 1, right: 1 });
        for (name, expected) in [
            ("beehive", (Species::StillLife, Some([0, 1, 0]), None)),
            ("pulsar", (Species::Oscillator, Some([0, 3, 0]), None)),
            ("glider", (Species::Spaceship, Some([0, 4, 0]), glide)),
            ("gosper-gun", (Species::Gun, Some([0, 30, 5]), glide)),
            ("r-pentomino", (Species::Scattering, Some([1103, 1, 0]), None)),
            ("acorn", (Species::Unknown, None, None)),
        ] {
            assert_eq!(character(builtin::named(name).unwrap().pattern().unwrap().cells), expected, "{name}");
        }
        assert_eq!(character(Grid::drawn("##")), (Species::Extinct, Some([1, 1, 0]), None));
        assert_eq!(
            character(Grid::drawn(".#.....# ..#..... ###.....")),
            (Species::Spaceship, Some([1, 4, 0]), glide)
        );
    }
}
