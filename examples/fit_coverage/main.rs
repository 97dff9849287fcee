//! Do `biomat fit`'s 95% intervals hold the truth, and are its forecasts' chances right?
//!
//! Arguments: the number of data sets of each kind (200), their side (128), and which kinds (1,2,3).

mod trials;

use std::collections::BTreeMap;

use biomat::fit::{Estimate, Method};
use biomat::stats::Moments;
use rayon::prelude::*;
use trials::{Trial, trial};

fn percent(flags: impl Iterator<Item = bool>) -> f64 {
    100.0 * flags.map(f64::from).collect::<Moments>().mean().unwrap_or(f64::NAN)
}

fn root_mean_square(values: impl Iterator<Item = f64>) -> f64 {
    values.map(|value| value * value).collect::<Moments>().mean().unwrap_or(f64::NAN).sqrt()
}

fn report(trials: &[Trial]) {
    let mut by_name = BTreeMap::<_, Vec<(f64, Estimate)>>::new();
    for (name, &(truth, estimate)) in trials.iter().flat_map(|trial| &trial.estimates) {
        by_name.entry(name).or_default().extend(estimate.map(|estimate| (truth, estimate)));
    }
    for (name, found) in by_name {
        let held = percent(found.iter().map(|(truth, own)| (own.low..=own.high).contains(truth)));
        // If intervals are just as wide as they must be, the truth typically lies 1 / 1.96 of the way to an end.
        let way = |&(truth, own): &(f64, Estimate)| {
            (truth - own.value) / (if truth < own.value { own.low } else { own.high } - own.value)
        };
        let typical_way =
            root_mean_square(found.iter().map(way).map(|way| if way.is_nan() { 0.0 } else { way }));
        let mut reaches = Vec::from_iter(found.iter().map(|(_, own)| (own.high - own.low) / 2.0));
        reaches.sort_by(f64::total_cmp);
        let typical = reaches.get(reaches.len() / 2).unwrap_or(&f64::NAN);
        let (estimated, slack) = (found.len(), 1.0 / 1.96 / typical_way);
        println!(
            "  {name}: estimated {estimated} times, held {held:.1}%, median ±{typical:.4}, {slack:.2} times as wide as its errors demand"
        );
    }
    let middling = trials.iter().filter(|trial| (0.25..=0.4).contains(&trial.cover));
    let ratios = middling.filter_map(|trial| trial.estimates.get("growth_per_death")?.1);
    let reaches: Moments = ratios.map(|own| (own.high - own.low) / 2.0 / own.value).collect();
    if let Some(reach) = reaches.mean() {
        println!(
            "  growth_per_death at 25% to 40% cover: ±{:.1}% on average, over {}",
            100.0 * reach,
            reaches.count()
        );
    }
    let cells = || trials.iter().flat_map(|trial| &trial.forecast);
    let [low, high] = [0.3, 0.7].map(|given| {
        percent(cells().filter(|(chance, _)| (chance - given).abs() <= 0.025).map(|&(_, alive)| alive))
    });
    println!("  adequate {:.1}%", percent(trials.iter().map(|trial| trial.adequate)));
    println!("  cells given 30% were alive {low:.1}% of the time, and those given 70% {high:.1}%");
    println!(
        "  the band held the cover {:.1}% of the time",
        percent(trials.iter().map(|trial| trial.cover_foreseen))
    );
}

fn main() -> biomat::Result<()> {
    let number = |place| std::env::args().nth(place).and_then(|text| text.parse::<u32>().ok());
    let (sets, side) = (number(1).unwrap_or(200), number(2).unwrap_or(128) as usize);
    let kinds = std::env::args().nth(3).unwrap_or("1,2,3".into());
    for (&method, _) in Method::ALL.iter().zip('1'..).filter(|&(_, digit)| kinds.contains(digit)) {
        println!("{method:?}, {sets} data sets of {side} x {side}");
        report(
            &(0..sets)
                .into_par_iter()
                .map(|seed| trial(method, side, seed))
                .collect::<biomat::Result<Vec<_>>>()?,
        );
    }
    Ok(())
}
