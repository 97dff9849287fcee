//! The charts of a run's memo.

use crate::analysis::Measure;
use crate::report::figure::{Axis, Canvas, Chart, Ink, Scale, Shape, histogram, panels};
use crate::report::memo::numbers::{apart, decimal};
use crate::study::evidence::{Character, Clumping, DensityCurve, DensityPoint, Peers};
use crate::study::findings::Row;
use crate::words::{capitalised, count, thousands};

pub(super) const ALONE: (i32, i32) = (860, 340);
const MOST_POINTS: usize = 1000;

/// The mat's cover or else its live cells, and its births and deaths, through the run.
pub fn history(rows: &[Row], by_cover: bool, step: &str) -> Canvas {
    let series = |measure: Measure| {
        Vec::from_iter(rows.iter().filter_map(|row| Some((row.iteration as f64, measure.of(&row.stats)?))))
    };
    let (measure, scale) =
        if by_cover { (Measure::Cover, Scale::Percent) } else { (Measure::Population, Scale::Whole) };
    let [amounts, births, deaths] = [measure, Measure::Births, Measure::Deaths].map(series);
    let x = Axis::from_zero(&capitalised(step), Scale::Whole, amounts.iter().map(|point| point.0));
    let amount = Chart {
        x: x.clone(),
        y: Axis::from_zero(measure.label(), scale, amounts.iter().map(|point| point.1)),
        marks: vec![Shape::Line(amounts).inked(Ink::Blue).labelled(measure.label().to_lowercase())],
    };
    let hidden = births.iter().zip(&deaths).filter(|(born, died)| born == died).count();
    let shape_of_deaths = if 4 * hidden > deaths.len() { Shape::Ribbon } else { Shape::Line };
    let changes = Chart {
        x,
        y: Axis::from_zero("Cells", Scale::Whole, births.iter().chain(&deaths).map(|point| point.1)),
        marks: vec![
            shape_of_deaths(deaths).inked(Ink::Orange).labelled("deaths"),
            Shape::Line(births).inked(Ink::Indigo).labelled("births"),
        ],
    };
    panels(&[amount, changes], 2, (500, 320))
}

/// A pattern's live cells for as long as it was followed.
pub fn long_run(Character { populations, .. }: &Character, last_plot: u64, step: &str) -> Canvas {
    let points = populations.iter().enumerate().step_by(populations.len().div_ceil(MOST_POINTS));
    let points = Vec::from_iter(points.map(|(iteration, &population)| (iteration as f64, population as f64)));
    let chart = Chart {
        x: Axis::from_zero(&capitalised(step), Scale::Whole, points.iter().map(|point| point.0)),
        y: Axis::from_zero("Live cells", Scale::Whole, points.iter().map(|point| 1.15 * point.1)),
        marks: vec![
            Shape::Line(points).inked(Ink::Blue).labelled("live cells"),
            Shape::Flag(last_plot as f64, format!("this run: {}", thousands(last_plot)))
                .inked(Ink::Vermilion),
        ],
    };
    panels(&[chart], 1, ALONE)
}

pub fn clumping(Clumping { test, .. }: &Clumping) -> Canvas {
    let own = (test.morans_i, format!("this mat: {}", decimal(test.morans_i, 3)));
    let scores =
        histogram(&test.shuffled_morans_i, own, Scale::Number, ["Clumping score", "Shuffles", "shuffled"]);

    // Shuffling makes many times more patches, so only shares fit on one scale.
    let (own, shuffled) =
        (shares_by_size(&test.patches_by_size), shares_by_size(&test.shuffled_patches_by_size));
    let bars = |shares: [f64; 4], offset: f64| {
        let bar =
            |(share, class)| [(f64::from(class) + offset, 0.0), (f64::from(class) + offset + 0.38, share)];
        Shape::Boxes(shares.into_iter().zip(0..).map(bar).collect())
    };
    let sizes = Chart {
        x: Axis::named("Patch size in cells", ["1", "2–7", "8–31", "32+"].map(String::from).into()),
        y: Axis::from_zero("Share of patches", Scale::Percent, own.into_iter().chain(shuffled)),
        marks: vec![
            bars(shuffled, -0.4).grey().labelled("shuffled"),
            bars(own, 0.02).inked(Ink::Blue).labelled("this mat"),
        ],
    };
    panels(&[scores, sizes], 2, (470, 360))
}

/// From counts by powers of two to the shares of four wider classes.
fn shares_by_size(counts: &[f64]) -> [f64; 4] {
    let (mut shares, all) = ([0.0; 4], counts.iter().sum::<f64>());
    counts.iter().enumerate().for_each(|(power, count)| shares[power.div_ceil(2).min(3)] += count / all);
    shares
}

pub fn peers(peers: &Peers, given_start: bool, step: &str) -> Option<Canvas> {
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
    chart.marks.insert(0, Shape::Band(usual.into()).inked(Ink::Orange).labelled("usual range (middle 95%)"));
    Some(panels(&[chart], 1, ALONE))
}

pub fn density(curve: &DensityCurve, has_rim: bool) -> Canvas {
    let spread = |point: &DensityPoint| {
        (point.density, (point.mean - point.sd).max(0.0), (point.mean + point.sd).min(1.0))
    };
    let band: Vec<_> = curve.points.iter().map(spread).collect();
    let chart = Chart {
        x: Axis::from_zero("Cover at the start", Scale::Percent, [1.0]),
        y: Axis::from_zero(
            if has_rim { "Final cover inside rim" } else { "Final cover" },
            Scale::Percent,
            band.iter().map(|&(_, _, high)| high),
        ),
        marks: vec![
            Shape::Band(band).inked(Ink::Blue).labelled("± one standard deviation"),
            Shape::Line(curve.points.iter().map(|point| (point.density, point.mean)).collect())
                .inked(Ink::Blue)
                .labelled(format!("mean of {} runs", curve.replicates)),
        ],
    };
    panels(&[chart], 1, ALONE)
}
