//! What a fit's numbers mean.

use std::cmp::Ordering;

use serde::Serialize;

use super::{Analysis, Data, Fit, Point, Reason, Rule, Statistic};
use sim::model::named::named;
use sim::surroundings::{Score, Whereabouts};

const FEWER_MISSES: f64 = 0.95;
/// Errors within this share of each other are as good as equal.
const SAME_ERROR: f64 = 0.01;
/// A change is likelier in one place if its chance there is so many times that elsewhere, or its share of a ninth.
const LIKELIER: f64 = 1.5;
/// A growth this high may stand for a front that `spread` cannot keep up with.
const FASTEST: f64 = 0.95;

/// A smaller gain or loss, as a share of the rarer kind of ground, is none to speak of.
const LEAST_CHANGE: f64 = 0.003;
/// A wider band makes its middle meaningless.
const WIDEST_BAND: f64 = 0.7;
const ROUGH_BAND: f64 = 0.1;

named! {
    Trust { Exact, Adequate, Inadequate, Unfitted }
    /// The forecast's band at its end, beside the last observation's cover.
    Trend { Rises, Falls, Unclear, Steady, Vanishes, Unknown }
    /// The forecast of the last observation, beside a guess.
    Skill { Better, OnlyByChances, Worse, Same }
    /// Where a change is likeliest, beside the mat's edge.
    Reach { Near, Far, Anywhere }
    /// What might account for a misfit.
    Suspect { FineCells, UnevenGround, Grain, Spacing, PatchyChange, FastFront, Other }
}

#[derive(Debug, Serialize)]
pub struct Verdicts {
    /// In `spread`, or in an exact rule.
    pub trust: Trust,
    /// Whether the data rule out that growth and shelter are both 0.
    pub neighbours_matter: bool,
    /// That which forecasts, or would.
    pub rule: Rule,
    pub reason: Reason,
    pub trend: Option<Trend>,
    /// Whether the forecast goes further ahead than the files go back.
    pub is_far: bool,
    /// Whether its band is too wide for decimals to mean anything.
    pub is_rough: bool,
    /// Unset if next to none is expected.
    pub gain: Option<Pattern>,
    pub loss: Option<Pattern>,
    /// Beside "nothing changes".
    pub skill: Option<Skill>,
    /// Beside the guess without neighbours.
    pub skill_of_neighbours: Option<Skill>,
    /// Whether the last observation's cover lay within the band that was forecast for it.
    pub cover_foreseen: Option<bool>,
    pub suspects: Vec<Suspect>,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct Pattern {
    pub reach: Reach,
    /// Whether one ninth of the map has well over its share.
    pub is_gathered: bool,
}

impl Verdicts {
    pub fn of(
        data: &Data,
        Analysis { fitted, exact_rule, forecast, hold_out, choice, .. }: &Analysis,
    ) -> Self {
        let (fitted, forecast, hold_out) = (fitted.as_ref(), forecast.as_ref(), hold_out.as_ref());
        let trust = match fitted {
            None => Trust::Unfitted,
            Some(_) if exact_rule.is_some() => Trust::Exact,
            Some(fitted) if fitted.adequacy.adequate => Trust::Adequate,
            Some(_) => Trust::Inadequate,
        };
        let flaws = fitted.iter().flat_map(|fitted| &fitted.adequacy.checks).filter(|check| check.differs);
        let mut suspects =
            Suspect::among(&Vec::from_iter(flaws.map(|check| (check.of, check.observed, check.excess))));
        if trust == Trust::Inadequate
            && data.quadrats.len() > 1
            && fitted.is_some_and(|own| own.fit.best.growth >= FASTEST)
        {
            suspects.push(Suspect::FastFront);
        }
        let cover = data.last_cover();
        let pattern = |change: &Option<Whereabouts>| {
            change.as_ref().filter(|own| own.share >= LEAST_CHANGE * cover.min(1.0 - cover)).map(Pattern::of)
        };
        Self {
            trust,
            neighbours_matter: fitted.is_some_and(|fitted| neighbours_matter(&fitted.fit)),
            rule: choice.0,
            reason: choice.1,
            trend: forecast.map(|forecast| Trend::of(cover, forecast.futures.end())),
            is_far: forecast.is_some_and(|own| data.quadrats.len() > 1 && own.elapsed > data.length() + 1e-9),
            is_rough: forecast
                .map(|own| own.futures.end())
                .is_some_and(|end| end.high - end.low > ROUGH_BAND && end.mean > ROUGH_BAND),
            gain: forecast.and_then(|forecast| pattern(&forecast.gain)),
            loss: forecast.and_then(|forecast| pattern(&forecast.loss)),
            skill: hold_out.map(|test| Skill::over_no_change(&test.score)),
            skill_of_neighbours: hold_out
                .map(|test| Skill::of(test.score.error, test.score.no_neighbours_error)),
            cover_foreseen: hold_out.map(|test| (test.cover.low..=test.cover.high).contains(&cover)),
            suspects,
        }
    }
}

impl Pattern {
    fn of(&Whereabouts { near, far, in_ninth, fair_share, .. }: &Whereabouts) -> Self {
        let reach = match far {
            Some(far) if near >= LIKELIER * far => Reach::Near,
            Some(far) if far >= LIKELIER * near => Reach::Far,
            _ => Reach::Anywhere,
        };
        Self { reach, is_gathered: in_ninth >= LIKELIER * fair_share.max(1.0 / 9.0) }
    }
}

fn neighbours_matter(fit: &Fit) -> bool {
    let is_above_0 = |name: &str| {
        fit.estimates.get(name).copied().flatten().map(|own| own.low).or(fit.held.get(name).copied())
            > Some(0.0)
    };
    ["growth", "growth_per_death", "shelter"].into_iter().any(is_above_0)
}

impl Trend {
    fn of(cover: f64, Point { low, high, .. }: Point) -> Self {
        match () {
            () if (low, high) == (cover, cover) => Self::Steady,
            () if high == 0.0 => Self::Vanishes,
            () if high - low > WIDEST_BAND => Self::Unknown,
            () if low > cover => Self::Rises,
            () if high < cover => Self::Falls,
            () => Self::Unclear,
        }
    }
}

impl Skill {
    fn of(error: f64, guess: f64) -> Self {
        match error.total_cmp(&guess) {
            _ if (error - guess).abs() <= SAME_ERROR * guess => Self::Same,
            Ordering::Less => Self::Better,
            _ => Self::Worse,
        }
    }

    /// Hedging alone beats a flat guess, so a better forecast must also be right about more cells.
    fn over_no_change(&Score { error, unchanged_error, missed, .. }: &Score) -> Self {
        match Self::of(error, unchanged_error) {
            Self::Better if missed > FEWER_MISSES * unchanged_error => Self::OnlyByChances,
            skill => skill,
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
        let bands = [
            (0.31, 0.4),
            (0.3, 0.4),
            (0.2, 0.3),
            (0.2, 0.29),
            (0.3, 0.3),
            (0.0, 0.0),
            (0.0, 0.7),
            (0.0, 0.71),
        ];
        assert_eq!(bands.map(trend), [Rises, Unclear, Unclear, Falls, Steady, Vanishes, Unclear, Unknown]);
    }

    #[test]
    fn skill_is_a_lower_error_and_fewer_misses() {
        let skill = |[error, missed]: [f64; 2]| {
            let score = Score {
                error,
                missed,
                unchanged_error: 0.2,
                no_neighbours_error: 0.0,
                figure_of_merit: None,
            };
            Skill::over_no_change(&score)
        };
        let skills = [[0.197, 0.19], [0.1, 0.191], [0.199, 0.0], [0.201, 0.0], [0.203, 0.0]].map(skill);
        assert_eq!(skills, [Skill::Better, Skill::OnlyByChances, Skill::Same, Skill::Same, Skill::Worse]);
    }

    #[test]
    fn a_change_is_likelier_somewhere_only_by_half_as_much_again() {
        let pattern = |(near, in_ninth)| {
            let own = Pattern::of(&Whereabouts {
                share: 0.1,
                within: 1,
                near,
                far: Some(0.3),
                ninth: "",
                in_ninth,
                fair_share: 0.1,
            });
            (own.reach, own.is_gathered)
        };
        assert_eq!(
            [(0.46, 0.17), (0.44, 0.16), (0.21, 0.0), (0.19, 0.0)].map(pattern),
            [(Reach::Near, true), (Reach::Anywhere, false), (Reach::Anywhere, false), (Reach::Far, false)]
        );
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
    }
}
