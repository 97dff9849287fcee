//! A small, seeded version of `examples/fit_coverage`.

#[allow(dead_code, reason = "the example reports more")]
#[path = "../examples/fit_coverage/trials.rs"]
mod trials;

use biomat::fit::Method;
use trials::{Trial, trial};

/// Of the intervals that hold the truth, of the fits that are adequate, and of the cells given 70% that lived.
fn shares(method: Method, sets: u32) -> [f64; 3] {
    let trials: Vec<Trial> = (0..sets).map(|seed| trial(method, 48, seed).unwrap()).collect();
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
        share(likely.map(|&(_, alive)| alive).collect()),
    ]
}

#[test]
fn counted_intervals_hold_the_truth_and_forecasts_mean_what_they_say() {
    let [held, adequate, alive] = shares(Method::Counting, 25);
    assert!(held >= 0.9 && adequate >= 0.9 && (alive - 0.7).abs() < 0.02, "{held} {adequate} {alive}");
}

/// So few sets cannot show 90%, but they show an interval that is far off.
#[test]
fn simulated_intervals_hold_the_truth() {
    for (method, sets) in [(Method::Simulation, 3), (Method::Balance, 3)] {
        let [held, adequate, _] = shares(method, sets);
        assert!(held >= 0.8 && adequate == 1.0, "{method:?}: {held} {adequate}");
    }
}
