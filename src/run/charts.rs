//! The charts of a run's memo.

use super::findings::Row;
use super::side_experiments::{Clumping, DensityCurve, DensityPoint, PatternKind, Peers};
use crate::chart::colour::{BLUE, GREY, INDIGO, ORANGE, VERMILION};
use crate::chart::{Axis, Chart, Mark, Sheet, Ticks, histogram};
use crate::memo::numbers::{apart, decimal};
use sim::stats::Measure;
use sim::wording::{capitalised, count, thousands};

pub(super) const ALONE: (u32, u32) = (800, 340);
const MOST_POINTS: usize = 1000;

/// The mat's cover or else its live cells, and its births and deaths, through the run.
pub fn history(rows: &[Row], by_cover: bool, step: &str) -> Sheet {
    let points = |measure: Measure| {
        Vec::from_iter(rows.iter().filter_map(|row| Some((row.iteration as f64, measure.of(&row.stats)?))))
    };
    let (measure, scale) =
        if by_cover { (Measure::Cover, Ticks::Percent) } else { (Measure::Population, Ticks::Whole) };
    let [amounts, births, deaths] = [measure, Measure::Births, Measure::Deaths].map(points);
    let x = Axis::from_zero(&capitalised(step), Ticks::Whole, amounts.iter().map(|point| point.0));
    let amount = Chart {
        x: x.clone(),
        y: Axis::from_zero(measure.label(), scale, amounts.iter().map(|point| point.1)),
        series: vec![Mark::Line(amounts).coloured(BLUE).labelled(measure.label().to_lowercase())],
    };
    let hidden = births.iter().zip(&deaths).filter(|(born, died)| born == died).count();
    let shape_of_deaths = if 4 * hidden > deaths.len() { Mark::Ribbon } else { Mark::Line };
    let changes = Chart {
        x,
        y: Axis::from_zero("Cells", Ticks::Whole, births.iter().chain(&deaths).map(|point| point.1)),
        series: vec![
            shape_of_deaths(deaths).coloured(ORANGE).labelled("deaths"),
            Mark::Line(births).coloured(INDIGO).labelled("births"),
        ],
    };
    Sheet::of_charts([amount, changes], (500, 320))
}

/// A pattern's live cells for as long as it was followed.
pub fn long_run(PatternKind { populations, .. }: &PatternKind, last_plot: u64, step: &str) -> Sheet {
    let points = populations.iter().enumerate().step_by(populations.len().div_ceil(MOST_POINTS));
    let points = Vec::from_iter(points.map(|(iteration, &population)| (iteration as f64, population as f64)));
    let chart = Chart {
        x: Axis::from_zero(&capitalised(step), Ticks::Whole, points.iter().map(|point| point.0)),
        y: Axis::from_zero("Live cells", Ticks::Whole, points.iter().map(|point| 1.15 * point.1)),
        series: vec![
            Mark::Line(points).coloured(BLUE).labelled("live cells"),
            Mark::Flag(last_plot as f64, format!("this run: {}", thousands(last_plot))).coloured(VERMILION),
        ],
    };
    Sheet::of_charts([chart], ALONE)
}

pub fn clumping(Clumping { test, .. }: &Clumping) -> Sheet {
    let own = (test.morans_i, format!("this mat: {}", decimal(test.morans_i, 3)));
    let scores =
        histogram(&test.shuffled_morans_i, own, Ticks::Number, ["Clumping score", "Shuffles", "shuffled"]);

    // Shuffling makes many times more patches, so only shares fit on one scale.
    let (own, shuffled) =
        (shares_by_size(&test.patches_by_size), shares_by_size(&test.shuffled_patches_by_size));
    let bars = |shares: [f64; 4], offset: f64| {
        let bar =
            |(share, class)| [(f64::from(class) + offset, 0.0), (f64::from(class) + offset + 0.38, share)];
        Mark::Bars(shares.into_iter().zip(0..).map(bar).collect())
    };
    let sizes = Chart {
        x: Axis::named("Patch size in cells", ["1", "2–7", "8–31", "32+"].map(String::from).into()),
        y: Axis::from_zero("Share of patches", Ticks::Percent, own.into_iter().chain(shuffled)),
        series: vec![
            bars(shuffled, -0.4).coloured(GREY).labelled("shuffled"),
            bars(own, 0.02).coloured(BLUE).labelled("this mat"),
        ],
    };
    Sheet::of_charts([scores, sizes], (460, 360))
}

/// From counts by powers of two to the shares of four wider classes.
fn shares_by_size(counts: &[f64]) -> [f64; 4] {
    let (mut shares, all) = ([0.0; 4], counts.iter().sum::<f64>());
    for (power, count) in counts.iter().enumerate() {
        shares[power.div_ceil(2).min(3)] += count / all;
    }
    shares
}

pub fn peers(peers: &Peers, given_start: bool, step: &str) -> Option<Sheet> {
    let among = peers.comparisons.first()?;
    let label = match among.measure {
        Measure::MoransI => "Clumping score".into(),
        cover => format!("{} after {}", cover.label(), count(peers.iterations, step)),
    };
    let (others, own) = if given_start { ("simulated mat", "as given") } else { ("other seed", "this run") };
    let kind = among.measure.kind();
    let flag =
        (among.own, format!("{own}: {}", apart(&[among.own, among.low, among.high, among.mean], kind)[0]));
    let mut chart = histogram(&among.sorted, flag, kind.into(), [&label, "Runs", &count(among.runs, others)]);
    let usual = [among.low, among.high].map(|x| (x, 0.0, chart.y.range.end));
    chart.series.insert(0, Mark::Band(usual.into()).coloured(ORANGE).labelled("usual range (middle 95%)"));
    Some(Sheet::of_charts([chart], ALONE))
}

pub fn density(curve: &DensityCurve, has_rim: bool) -> Sheet {
    let spread = |point: &DensityPoint| {
        (point.density, (point.mean - point.sd).max(0.0), (point.mean + point.sd).min(1.0))
    };
    let band: Vec<_> = curve.points.iter().map(spread).collect();
    let means = curve.points.iter().map(|point| (point.density, point.mean)).collect();
    let label = if has_rim { "Final cover inside rim" } else { "Final cover" };
    let chart = Chart {
        x: Axis::from_zero("Cover at the start", Ticks::Percent, [1.0]),
        y: Axis::from_zero(label, Ticks::Percent, band.iter().map(|&(_, _, high)| high)),
        series: vec![
            Mark::Band(band).coloured(BLUE).labelled("± one standard deviation"),
            Mark::Line(means).coloured(BLUE).labelled(format!("mean of {} runs", curve.replicates)),
        ],
    };
    Sheet::of_charts([chart], ALONE)
}
