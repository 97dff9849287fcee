//! When a better match is clear enough to say that the camera moved.

use crate::analysis::plot::{Match, Shift};

/// Views that agree less than this even when shifted may not show the same ground at all.
const LEAST_CORRELATION: f64 = 0.2;
/// In standard errors. It is high because the best of thousands of shifts is compared with one.
const LEAST_GAIN: f64 = 5.0;
/// Fisher's transformation would make a perfect match infinitely sure.
const HIGHEST_CORRELATION: f64 = 0.9999;

pub fn is_clear(found: &Match) -> bool {
    let fisher = |correlation: f64| correlation.clamp(-HIGHEST_CORRELATION, HIGHEST_CORRELATION).atanh();
    // A poor match in place is no evidence for a shift, so it counts as none.
    let gain = fisher(found.correlation) - fisher(found.unshifted_correlation.max(0.0));
    found.shift != Shift::NONE
        && found.correlation >= LEAST_CORRELATION
        && gain * (found.samples - 3.0).max(0.0).sqrt() >= LEAST_GAIN
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shift_needs_a_fair_match_and_a_sure_gain() {
        let clear = |correlation, unshifted_correlation, samples| {
            is_clear(&Match {
                shift: Shift { down: 1, right: 0 },
                correlation,
                unshifted_correlation,
                samples,
            })
        };
        assert!(clear(0.2, 0.0, 1e6) && !clear(0.19, 0.0, 1e6));
        // atanh(0.8) - atanh(0.5) is 0.549, which is 5 standard errors for 86 samples.
        assert!(clear(0.8, 0.5, 87.0) && !clear(0.8, 0.5, 85.0));
        assert!(!clear(1.0, 0.0, 3.0) && !clear(0.4, -0.9, 100.0));
    }
}
