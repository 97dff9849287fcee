//! What a sweep shows: whether its conditions differ in cover, and which setting matters most.

use serde::Serialize;

use super::{Quantity, Results};
use sim::model::named::named;
use sim::model::{PARAMETERS, Parameter};
use sim::stats::{Measure, Moments};

/// A setting matters most if its effect is this many times that of the next.
const CLEAR_LEAD: f64 = 1.25;

named! {
    /// How the conditions of least and most cover differ.
    Difference { NothingVaried, Absent, Untested, Clear, Unclear }
}

#[derive(Serialize)]
pub struct Effect {
    #[serde(skip)]
    pub parameter: &'static Parameter,
    pub setting: &'static str,
    /// The range of mean cover when only this setting changes, averaged over the others' combinations.
    pub range: f64,
    /// The mean cover at each of its values, averaged likewise.
    pub means: Vec<f64>,
}

#[derive(Serialize)]
pub struct Deaths {
    pub runs: u64,
    pub always: usize,
    pub never: usize,
}

/// The runs with damage, by what became of it.
#[derive(Serialize)]
pub struct Recoveries {
    pub healed: u64,
    pub unhealed: u64,
    pub cleared_nothing: u64,
    /// The conditions of least and greatest mean time to heal, among those in which every run did.
    pub extremes: Option<[usize; 2]>,
}

#[derive(Serialize)]
pub struct Verdicts {
    /// Conditions, counted from 0 in the tables' order. Of several that tie, the first.
    pub least_cover: usize,
    pub most_cover: usize,
    pub difference: Difference,
    /// Largest first.
    pub effects: Vec<Effect>,
    /// How many of those come first, with none clearly ahead of the rest.
    pub leaders: usize,
    /// With chances or a site: the runs that were ever bare, and the conditions in which all and none were.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deaths: Option<Deaths>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recoveries: Option<Recoveries>,
}

impl Results<'_> {
    pub fn verdicts(&self) -> Verdicts {
        let covers: Vec<Moments> = self.iter().map(|(_, tally)| tally.measure(Measure::Cover)).collect();
        let means: Vec<f64> = covers.iter().map(|cover| cover.mean().unwrap_or_default()).collect();
        let first = |is_beyond: fn(&f64, &f64) -> bool| {
            (0..means.len())
                .fold(0, |best, next| if is_beyond(&means[next], &means[best]) { next } else { best })
        };
        let (least_cover, most_cover) = (first(f64::lt), first(f64::gt));

        // Among the combinations of the lists, the last changes fastest.
        let combined = Vec::from_iter(self.design.combinations.iter().map(|&condition| means[condition]));
        let (mut stride, mut effects) = (combined.len(), Vec::new());
        for parameter in PARAMETERS {
            let values = (parameter.listed)(&self.design.settings.lists).len().max(1);
            stride /= values;
            effects.extend((values > 1).then(|| Effect::of(parameter, &combined, values, stride)));
        }
        effects.sort_by(|a, b| b.range.total_cmp(&a.range));
        let difference = Difference::between(covers[least_cover], covers[most_cover], means.len());
        let leaders = leaders(&Vec::from_iter(effects.iter().map(|effect| effect.range)));
        let died = || self.iter().map(|(_, tally)| tally.moments(Quantity::DiedAt).count());
        let conditions_with = |runs: u32| died().filter(|&died| died == u64::from(runs)).count();
        let settings = &self.design.settings;
        let deaths = settings.records_deaths().then(|| Deaths {
            runs: died().sum(),
            always: conditions_with(settings.replicates),
            never: conditions_with(0),
        });
        let recoveries = self.recoveries();
        Verdicts { least_cover, most_cover, difference, effects, leaders, deaths, recoveries }
    }

    pub fn recoveries(&self) -> Option<Recoveries> {
        if !self.design.settings.site.has_damage {
            return None;
        }
        let (mut unhealed, mut cleared_nothing, mut times) = (0, 0, Vec::new());
        for (place, (_, tally)) in self.iter().enumerate() {
            let failures =
                [Quantity::Unhealed, Quantity::ClearedNothing].map(|kind| tally.moments(kind).count());
            unhealed += failures[0];
            cleared_nothing += failures[1];
            if let ([0, 0], Some(time)) = (failures, tally.moments(Quantity::RecoveredAfter).mean()) {
                times.push((time, place));
            }
        }
        times.sort_by(|a, b| a.0.total_cmp(&b.0));
        let extremes = times.first().zip(times.last()).map(|(fastest, slowest)| [fastest.1, slowest.1]);
        let healed = self.design.runs() - unhealed - cleared_nothing;
        Some(Recoveries { healed, unhealed, cleared_nothing, extremes })
    }
}

fn leaders(ranges: &[f64]) -> usize {
    ranges.iter().filter(|&&range| ranges[0] < CLEAR_LEAD * range).count()
}

impl Effect {
    fn of(parameter: &'static Parameter, covers: &[f64], values: usize, stride: usize) -> Self {
        let lines = (covers.len() / values) as f64;
        let (mut range, mut means) = (0.0, vec![0.0; values]);
        for first in (0..covers.len()).filter(|condition| (condition / stride).is_multiple_of(values)) {
            let line = covers[first..].iter().copied().step_by(stride).take(values);
            range += (line.clone().fold(0.0, f64::max) - line.clone().fold(1.0, f64::min)) / lines;
            means.iter_mut().zip(line).for_each(|(mean, cover)| *mean += cover / lines);
        }
        Self { parameter, setting: parameter.about.noun, range, means }
    }
}

impl Difference {
    /// The extremes of many conditions differ by luck alone, so the intervals allow for their number.
    fn between(least: Moments, most: Moments, conditions: usize) -> Self {
        match least.ci95_among(conditions).zip(most.ci95_among(conditions)) {
            _ if conditions == 1 => Self::NothingVaried,
            _ if least.mean() == most.mean() => Self::Absent,
            None => Self::Untested,
            Some(((_, high), (low, _))) if high < low => Self::Clear,
            Some(_) => Self::Unclear,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Two values 2 apart have a standard error of 1, and SciPy's `t.ppf(1 - 0.025 / 2, 1)` is 25.452.
    #[test]
    fn a_difference_is_clear_once_the_intervals_part() {
        use Difference::*;
        let pair = |mean: f64| Moments::from_iter([mean - 1.0, mean + 1.0]);
        let between = |(mean, conditions)| Difference::between(pair(0.0), pair(mean), conditions);
        let cases = [(0.0, 2), (50.9, 2), (51.0, 2), (51.0, 3)];
        assert_eq!(cases.map(between), [Absent, Unclear, Clear, Unclear]);
        assert_eq!(Difference::between(Moments::from_iter([0.0]), Moments::from_iter([1.0]), 2), Untested);
    }

    #[test]
    fn a_setting_leads_by_a_quarter() {
        assert_eq!([leaders(&[0.625, 0.5, 0.1]), leaders(&[0.624, 0.5, 0.1])], [1, 2]);
    }

    #[test]
    fn an_effect_shows_even_where_its_means_cancel() {
        let effect = Effect::of(&PARAMETERS[0], &[0.0, 1.0, 1.0, 0.0], 2, 2);
        assert_eq!((effect.range, effect.means), (1.0, vec![0.5, 0.5]));
    }
}
