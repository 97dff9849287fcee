//! What a fit's numbers mean.

use std::cmp::Ordering;

use serde::Serialize;

use super::{Adequacy, Data, Fit, Forecast, HoldOut, Point, Statistic};
use sim::error::Result;
use sim::model::named::named;

/// Coarser cells are suggested if a board of at least this side would be left.
const SMALLEST_SIDE: usize = 24;
const FEWER_MISSES: f64 = 0.95;

named! {
    Trust { Exact, Adequate, Inadequate }
    /// The forecast's band at its end, beside the last observation's cover.
    Trend { Rises, Falls, Unclear, Steady, Vanishes }
    /// The forecast of the last observation, beside "nothing changes".
    Skill { Better, OnlyByChances, Worse, Same }
    /// What might account for a misfit.
    Suspect { FineCells, UnevenGround, Grain, Spacing, PatchyChange, Other }
}

#[derive(Debug, Serialize)]
pub struct Verdicts {
    pub trust: Trust,
    /// Whether the data rule out that growth and shelter are both 0.
    pub neighbours_matter: bool,
    pub trend: Option<Trend>,
    pub skill: Option<Skill>,
    /// Whether the last observation's cover lay within the band that was forecast for it.
    pub cover_foreseen: Option<bool>,
    pub suspects: Vec<Suspect>,
    /// A longer side at which the data's patches would be a cell or two across.
    pub coarser_size: Option<usize>,
}

impl Verdicts {
    pub fn of(
        data: &Data,
        is_reducible: bool,
        fit: &Fit,
        adequacy: &Adequacy,
        forecast: Option<&Forecast>,
        hold_out: Option<&HoldOut>,
    ) -> Result<Self> {
        let trust = match (&fit.exact_rule, adequacy.adequate) {
            (Some(_), _) => Trust::Exact,
            (None, true) => Trust::Adequate,
            (None, false) => Trust::Inadequate,
        };
        let flaws = adequacy.checks.iter().filter(|check| check.differs);
        let suspects =
            Suspect::among(&Vec::from_iter(flaws.map(|check| (check.of, check.observed, check.excess))));
        let needs_coarser = is_reducible && suspects.contains(&Suspect::FineCells);
        let length = if needs_coarser { data.last().correlation_length()? } else { None };
        let cover = data.last_cover();
        Ok(Self {
            trust,
            neighbours_matter: neighbours_matter(fit),
            trend: forecast.map(|forecast| Trend::of(cover, forecast.end())),
            skill: hold_out.map(|test| Skill::of([test.error, test.missed], test.unchanged_error)),
            cover_foreseen: hold_out.map(|test| (test.cover.low..=test.cover.high).contains(&cover)),
            coarser_size: length.and_then(|length| coarser(data.size.rows.max(data.size.cols), length)),
            suspects,
        })
    }
}

fn neighbours_matter(fit: &Fit) -> bool {
    let is_above_0 = |name: &str| {
        fit.estimates.get(name).copied().flatten().map(|own| own.low).or(fit.held.get(name).copied())
            > Some(0.0)
    };
    ["growth", "growth_per_death", "shelter"].into_iter().any(is_above_0)
}

fn coarser(side: usize, correlation_length: f64) -> Option<usize> {
    Some((side as f64 / correlation_length.max(2.0)) as usize).filter(|&side| side >= SMALLEST_SIDE)
}

impl Trend {
    fn of(cover: f64, Point { low, high, .. }: Point) -> Self {
        match () {
            () if (low, high) == (cover, cover) => Self::Steady,
            () if high == 0.0 => Self::Vanishes,
            () if low > cover => Self::Rises,
            () if high < cover => Self::Falls,
            () => Self::Unclear,
        }
    }
}

impl Skill {
    /// Hedging alone beats a flat guess, so a better forecast must also be right about more cells.
    fn of([error, missed]: [f64; 2], unchanged_error: f64) -> Self {
        match error.total_cmp(&unchanged_error) {
            Ordering::Less if missed <= FEWER_MISSES * unchanged_error => Self::Better,
            Ordering::Less => Self::OnlyByChances,
            Ordering::Equal => Self::Same,
            Ordering::Greater => Self::Worse,
        }
    }
}

impl Suspect {
    /// From the traits that differ: their values, and how far above the model's they lie.
    fn among(flaws: &[(Statistic, f64, f64)]) -> Vec<Self> {
        let suspect = |&(of, observed, excess): &(Statistic, f64, f64)| match of {
            Statistic::Grain => Some(Self::Grain),
            Statistic::Clumping(_) if observed < 0.0 && excess < 0.0 => Some(Self::Spacing),
            Statistic::Clumping(1) if excess > 0.0 => Some(Self::FineCells),
            Statistic::Lone if excess < 0.0 => Some(Self::FineCells),
            Statistic::Clumping(_) if excess > 0.0 => Some(Self::UnevenGround),
            Statistic::ChangeClumping if excess > 0.0 => Some(Self::PatchyChange),
            _ => None,
        };
        let mut found = Self::ALL.to_vec();
        found.retain(|&own| flaws.iter().any(|flaw| suspect(flaw) == Some(own)));
        // Wide patches, stripes and chequers are like themselves at a distance too.
        if [Self::FineCells, Self::Grain, Self::Spacing].iter().any(|cause| found.contains(cause)) {
            found.retain(|&own| own != Self::UnevenGround);
        }
        found.extend((found.is_empty() && !flaws.is_empty()).then_some(Self::Other));
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trend_needs_the_whole_band() {
        use Trend::*;
        let trend = |(low, high)| Trend::of(0.3, Point { iteration: 1, mean: 0.0, low, high });
        let bands = [(0.31, 0.4), (0.3, 0.4), (0.2, 0.3), (0.2, 0.29), (0.3, 0.3), (0.0, 0.0)];
        assert_eq!(bands.map(trend), [Rises, Unclear, Unclear, Falls, Steady, Vanishes]);
    }

    #[test]
    fn skill_is_a_lower_error_and_fewer_misses() {
        let skills = [[0.1, 0.19], [0.1, 0.191], [0.2, 0.0], [0.3, 0.0]].map(|errors| Skill::of(errors, 0.2));
        assert_eq!(skills, [Skill::Better, Skill::OnlyByChances, Skill::Same, Skill::Worse]);
    }

    #[test]
    fn each_flaw_points_to_its_cause() {
        let afar = (Statistic::Clumping(8), 0.2, 9.0);
        let (solid, spaced) = ((Statistic::Clumping(1), 0.9, 9.0), (Statistic::Clumping(1), -0.9, -9.0));
        let grain = (Statistic::Grain, 0.5, -9.0);
        assert_eq!(Suspect::among(&[solid, grain]), [Suspect::FineCells, Suspect::Grain]);
        assert_eq!(Suspect::among(&[afar, spaced]), [Suspect::Spacing]);
        assert_eq!(Suspect::among(&[afar]), [Suspect::UnevenGround]);
        assert_eq!(Suspect::among(&[afar, solid]), [Suspect::FineCells]);
        assert_eq!(Suspect::among(&[(Statistic::Clumping(1), 0.1, -9.0)]), [Suspect::Other]);
        assert_eq!(Suspect::among(&[]), []);
        assert_eq!([1.1, 8.0, 9.0].map(|length| coarser(200, length)), [Some(100), Some(25), None]);
    }
}
