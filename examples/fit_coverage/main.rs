//! Do `biomat fit`'s 95% intervals and bands hold the truth? This prints the table in docs/fit.md.
//!
//! Arguments: the number of data sets of each kind (100), their side (128), and which rows (1,2,3,4,5,6,7,8).

mod trials;

use biomat::stats::Moments;
use rayon::prelude::*;
use trials::{Design, Trial, trial};

/// The number of files, the longest gap and how much growth varies.
const ROWS: [(usize, u64, f64); 8] = [
    (1, 5, 0.0),
    (2, 1, 0.0),
    (4, 1, 0.0),
    (3, 14, 0.0),
    (3, 1, 0.06),
    (4, 1, 0.06),
    (6, 1, 0.06),
    (4, 6, 0.06),
];

fn percent(flags: impl Iterator<Item = bool>) -> f64 {
    100.0 * flags.map(f64::from).collect::<Moments>().mean().unwrap_or(f64::NAN)
}

/// How often ranges held, and their median width.
fn coverage(mut ranges: Vec<(f64, bool)>, decimals: usize) -> String {
    ranges.sort_by(|a, b| a.0.total_cmp(&b.0));
    let held = percent(ranges.iter().map(|range| range.1));
    ranges.get(ranges.len() / 2).map_or(String::new(), |(width, _)| format!("{held:.0}%, {width:.decimals$}"))
}

fn row(trials: &[Trial]) -> String {
    let of = |names: &[&str]| {
        let estimates =
            trials.iter().flat_map(|trial| names.iter().filter_map(|name| trial.estimates.get(name)));
        let ranges = estimates.filter_map(|&(truth, own)| {
            own.map(|own| (own.high - own.low, (own.low..=own.high).contains(&truth)))
        });
        coverage(ranges.collect(), 3)
    };
    let cells = trials.iter().flat_map(|trial| &trial.forecast);
    let near = |given: f64| cells.clone().filter(move |(chance, _)| (chance - given).abs() <= 0.1);
    let excess =
        |given| near(given).map(|&(chance, alive)| f64::from(alive) - chance).collect::<Moments>().mean();
    let worst = [0.1, 0.3, 0.5, 0.7, 0.9].into_iter().filter_map(excess).map(f64::abs).fold(0.0, f64::max);
    [
        of(&["growth", "growth_per_death"]),
        of(&["death"]),
        of(&["shelter"]),
        of(&["arrival"]),
        format!("{:.0}%", percent(trials.iter().map(|trial| trial.adequate))),
        coverage(trials.iter().map(|trial| (100.0 * trial.band.0, trial.band.1)).collect(), 1),
        format!("{:.1}", 100.0 * worst),
    ]
    .join(" | ")
}

fn main() -> biomat::Result<()> {
    let number = |place| std::env::args().nth(place).and_then(|text| text.parse::<u32>().ok());
    let (sets, side, wanted) =
        (number(1).unwrap_or(100), number(2).unwrap_or(128) as usize, std::env::args().nth(3));
    println!("| Data | `growth` | `death` | `shelter` | `arrival` | `adequate` | The band | Chances |");
    for ((files, longest_gap, seasons), digit) in ROWS.into_iter().zip('1'..) {
        if wanted.as_ref().is_none_or(|wanted| wanted.contains(digit)) {
            let design = Design { files, longest_gap, seasons };
            let trials = (0..sets).into_par_iter().map(|seed| trial(design, side, seed));
            println!("| {design:?} | {} |", row(&trials.collect::<biomat::Result<Vec<_>>>()?));
        }
    }
    Ok(())
}
