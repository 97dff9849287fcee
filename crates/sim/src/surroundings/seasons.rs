//! How much births, or deaths, differ from one interval to the next.

use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::stats::Moments;

/// A few intervals say little of this, so they are pooled with [`Seasons::USUAL_SD`], which has the weight of so many.
const PRIOR: f64 = 4.0;

/// On the scale of logarithms, or of log odds.
#[derive(Clone, Copy, Debug)]
pub struct Seasons {
    /// Of the intervals that were seen.
    pub sd: f64,
    /// How far from their mean the next lies, 19 times in 20.
    pub swing: f64,
}

impl Seasons {
    pub const USUAL_SD: f64 = 0.5;

    /// From each interval's effect. The mean is as uncertain as that of so many `equals`.
    pub fn of(effects: &[f64], equals: f64) -> Self {
        let sd = Moments::from_iter(effects.iter().copied()).sd().unwrap_or(0.0);
        let seen = effects.len() as f64 - 1.0;
        let variance = (PRIOR * Self::USUAL_SD.powi(2) + seen * sd * sd) / (PRIOR + seen);
        Self { sd, swing: Self::reach(PRIOR + seen) * (variance * (1.0 + 1.0 / equals)).sqrt() }
    }

    /// How many standard errors hold 95%, if they are known with so many degrees of freedom: Student's t.
    pub fn reach(freedom: f64) -> f64 {
        StudentsT::new(0.0, 1.0, freedom).map_or(f64::INFINITY, |t| t.inverse_cdf(0.975))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The tables give t as 2.776 for four degrees of freedom, and 2.447 for six.
    #[test]
    fn one_interval_has_the_prior_and_more_are_pooled_with_it() {
        assert!((Seasons::of(&[0.3], 1.0).swing - 2.776 * 0.5 * 2f64.sqrt()).abs() < 1e-3);
        assert!(
            (Seasons::of(&[-1.0, 0.0, 1.0], 3.0).swing - 2.447 * (0.5f64 * 4.0 / 3.0).sqrt()).abs() < 1e-3
        );
    }
}
