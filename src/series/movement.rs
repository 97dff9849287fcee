//! When a better match is clear enough to say that the camera moved.

use sim::stats::quadrat::{Match, Shift};

/// Observations that agree less than this even when shifted may not show the same ground at all.
const LEAST_CORRELATION: f64 = 0.2;
/// In standard errors. It is high because the best of thousands of shifts is compared with one.
const LEAST_GAIN: f64 = 5.0;
/// Fisher's transformation would make a perfect match infinitely sure.
const HIGHEST_CORRELATION: f64 = 0.9999;

/// Growth or loss lowers the correlation at every shift. It is made up for up to this, and only so far.
const LOWEST_CEILING: f64 = 0.5;
const HIGHEST_MADE_UP: f64 = 0.95;
const FEWEST_SAMPLES_MADE_UP: f64 = 50.0;

pub fn is_clear(found: &Match) -> bool {
    let is_gain = |ceiling: f64, highest: f64| {
        // A poor match in place is no evidence for a shift, so it counts as none.
        let fisher = |correlation: f64| (correlation / ceiling).clamp(0.0, highest).atanh();
        let gain = fisher(found.correlation) - fisher(found.unshifted_correlation);
        gain * (found.samples - 3.0).max(0.0).sqrt() >= LEAST_GAIN
    };
    // Making up for growth magnifies luck too, so it is only for observations that plainly show the same ground.
    let may_make_up =
        found.unshifted_correlation >= LEAST_CORRELATION && found.samples >= FEWEST_SAMPLES_MADE_UP;
    found.shift != Shift::NONE
        && found.correlation >= LEAST_CORRELATION
        && (is_gain(1.0, HIGHEST_CORRELATION)
            || may_make_up && is_gain(found.ceiling.max(LOWEST_CEILING), HIGHEST_MADE_UP))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shift_needs_a_fair_match_and_a_sure_gain() {
        let clear = |correlation, unshifted_correlation, samples| {
            let shift = Shift { down: 1, right: 0 };
            is_clear(&Match { ceiling: 1.0, shift, correlation, unshifted_correlation, samples })
        };
        assert!(clear(0.2, 0.0, 1e6) && !clear(0.19, 0.0, 1e6));
        // atanh(0.8) - atanh(0.5) is 0.549, which is 5 standard errors for 86 samples.
        assert!(clear(0.8, 0.5, 87.0) && !clear(0.8, 0.5, 85.0));
        assert!(!clear(1.0, 0.0, 3.0) && !clear(0.4, -0.9, 100.0));
    }

    #[test]
    fn growth_does_not_hide_a_small_shift() {
        let shift = Shift { down: 6, right: -9 };
        let clear = |ceiling, samples| {
            is_clear(&Match { shift, correlation: 0.63, unshifted_correlation: 0.48, ceiling, samples })
        };
        assert!(clear(0.64, 150.0) && !clear(1.0, 150.0) && !clear(0.64, 49.0));
    }
}
