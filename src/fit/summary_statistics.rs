//! The numbers by which simulated mats are compared with the data.

use serde::Serialize;

use super::Data;
use sim::error::Result;
use sim::grid::Grid;
use sim::stats::quadrat::{Neighbours, Quadrat, Shift};

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(tag = "name", content = "at", rename_all = "snake_case")]
pub enum Statistic {
    Cover,
    /// Moran's I at this distance.
    Clumping(i64),
    /// The share of live cells that have no live neighbour.
    Lone,
    /// Moran's I along rows, less that along columns.
    Grain,
    /// The share that is alive in the next observation, of the empty cells with so many live neighbours.
    Born(usize),
    /// The same, of those with no live cell within two steps.
    BornAfar,
    /// The same, of the live cells.
    Survived(usize),
    /// Moran's I of the map of changes.
    ChangeClumping,
}

/// A trait of one observation or pair of observations, in a form that adds up over several.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ratio {
    sum: f64,
    pub weight: f64,
}

impl Ratio {
    fn of_counts(part: u64, whole: u64) -> Self {
        Self { sum: part as f64, weight: whole as f64 }
    }

    fn of_index(index: Option<f64>) -> Self {
        Self { sum: index.unwrap_or(0.0), weight: 1.0 }
    }

    pub fn add(&mut self, other: Self) {
        *self = Self { sum: self.sum + other.sum, weight: self.weight + other.weight };
    }

    pub fn value(self) -> f64 {
        if self.weight > 0.0 { self.sum / self.weight } else { 0.0 }
    }
}

impl Statistic {
    /// Those that parameters are fitted to.
    pub fn for_fitting(data: &Data) -> Vec<Self> {
        let mut traits = vec![Self::Cover, Self::Clumping(1), Self::Clumping(2), Self::Lone];
        if data.quadrats.len() > 1 {
            traits.extend((0..5).flat_map(|count| [Self::Born(count), Self::Survived(count)]));
            traits.push(Self::BornAfar);
        }
        traits
    }

    /// Those, and others that the fit had no say in.
    pub fn for_checking(data: &Data) -> Vec<Self> {
        let mut traits = Self::for_fitting(data);
        traits.splice(3..3, [Self::Clumping(4), Self::Clumping(8), Self::Grain]);
        traits.extend((data.quadrats.len() > 1).then_some(Self::ChangeClumping));
        traits
    }

    pub fn is_share(self) -> bool {
        !matches!(self, Self::Clumping(_) | Self::Grain | Self::ChangeClumping)
    }

    /// How much it counts where not all can be matched. A share of a few cells counts for little.
    pub fn emphasis(self, observed: Ratio) -> f64 {
        match self {
            Self::Cover => 25.0,
            _ if self.is_share() => (observed.weight / 100.0).min(1.0),
            _ => 1.0,
        }
    }

    /// On a scale on which luck moves it about as much anywhere.
    pub fn steadied(self, ratio: Ratio) -> f64 {
        if self.is_share() { ratio.value().sqrt().asin() } else { ratio.value() }
    }

    /// Of an observation, given the one before it. Without that, a trait of change has no weight.
    pub fn of(self, quadrat: &Quadrat, before: Option<&Before>) -> Result<Ratio> {
        let alive_among = |cells: &Grid| Ratio::of_counts(quadrat.cells().overlap(cells), cells.population());
        let along = |down, right| quadrat.morans_i_along(&[Shift { down, right }]);
        Ok(match (self, before) {
            (Self::Cover, _) => Ratio::of_counts(quadrat.cells().population(), quadrat.domain().count()),
            (Self::Clumping(distance), _) => Ratio::of_index(quadrat.morans_i_at(distance)),
            (Self::Grain, _) => Ratio::of_index(along(0, 1).zip(along(1, 0)).map(|(rows, cols)| rows - cols)),
            (Self::Lone, _) => {
                let live = quadrat.neighbours()?.0.map(|cells| quadrat.cells().overlap(&cells));
                Ratio::of_counts(live[0], live.iter().sum())
            }
            (_, None) => Ratio::default(),
            (Self::Born(count), Some(before)) => alive_among(&before.classes[0][count]),
            (Self::Survived(count), Some(before)) => alive_among(&before.classes[1][count]),
            (Self::BornAfar, Some(before)) => alive_among(&before.afar),
            (Self::ChangeClumping, Some(before)) => {
                let changes =
                    quadrat.with_cells(quadrat.cells().combined(before.cells, |now, then| now ^ then)?)?;
                Ratio::of_index(changes.morans_i_at(1))
            }
        })
    }
}

/// An observation's cells, sorted by what surrounds them.
pub struct Before<'a> {
    pub cells: &'a Grid,
    /// By state, and then by live neighbours.
    pub classes: [Vec<Grid>; 2],
    afar: Grid,
}

impl<'a> Before<'a> {
    pub fn of(quadrat: &'a Quadrat) -> Result<Self> {
        let (Neighbours(by_count), cells) = (quadrat.neighbours()?, quadrat.cells());
        let with_state = |keep: fn(u64, u64) -> u64| {
            by_count.iter().map(|class| class.combined(cells, keep)).collect::<Result<_>>()
        };
        Ok(Self {
            cells,
            classes: [with_state(|class, live| class & !live)?, with_state(|class, live| class & live)?],
            afar: by_count[0].combined(quadrat.grown()?.grown()?.cells(), |class, near| class & !near)?,
        })
    }
}
