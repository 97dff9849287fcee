//! A small, seeded version of `examples/fit_coverage`.

#[allow(dead_code, reason = "the example reports more")]
#[path = "../examples/fit_coverage/trials.rs"]
mod trials;

use trials::{Design, Trial, trial};

/// Of the intervals that hold the truth and of the fits that are adequate, and how much more often than they were
/// given the cells with a chance near 70% lived.
fn shares(design: Design, sets: u32) -> [f64; 3] {
    let trials: Vec<Trial> = (0..sets).map(|seed| trial(design, 48, seed).unwrap()).collect();
    let share = |flags: Vec<bool>| flags.iter().filter(|&&flag| flag).count() as f64 / flags.len() as f64;
    let estimates = trials.iter().flat_map(|trial| trial.estimates.values());
    let likely =
        trials.iter().flat_map(|trial| &trial.forecast).filter(|(chance, _)| (0.65..0.75).contains(chance));
    [
        share(
            estimates
                .filter_map(|&(truth, own)| own.map(|own| (own.low..=own.high).contains(&truth)))
                .collect(),
        ),
        share(trials.iter().map(|trial| trial.adequate).collect()),
        likely.clone().map(|&(chance, alive)| f64::from(alive) - chance).sum::<f64>() / likely.count() as f64,
    ]
}

#[test]
fn counted_intervals_hold_the_truth_and_forecasts_mean_what_they_say() {
    let [held, adequate, excess] = shares(Design { files: 3, longest_gap: 1, seasons: 0.0 }, 25);
    assert!(held >= 0.9 && adequate >= 0.9 && excess.abs() < 0.02, "{held} {adequate} {excess}");
}

#[test]
fn growths_interval_holds_when_it_varies_and_the_band_widens_only_then() {
    let [steady, varying] = [0.0, 0.1].map(|seasons| {
        Vec::from_iter(
            (0..20).map(|seed| trial(Design { files: 4, longest_gap: 1, seasons }, 96, seed).unwrap()),
        )
    });
    let holds = |trial: &&Trial| matches!(trial.estimates["growth"], (truth, Some(own)) if (own.low..=own.high).contains(&truth));
    let narrow = |trials: &[Trial]| trials.iter().filter(|trial| trial.band.0 < 0.04).count();
    assert!(varying.iter().filter(holds).count() >= 17 && narrow(&steady) >= 19 && narrow(&varying) <= 5);
    assert!(steady.iter().chain(&varying).filter(|trial| trial.band.1).count() >= 35);
}

/// So few sets cannot show 90%, but they show an interval that is far off.
#[test]
fn simulated_intervals_hold_the_truth() {
    for files in [1, 2] {
        let [held, adequate, _] = shares(Design { files, longest_gap: 14, seasons: 0.0 }, 3);
        assert!(held >= 0.8 && adequate == 1.0, "{files}: {held} {adequate}");
    }
}
