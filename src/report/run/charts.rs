//! The charts of a run's memo.

use crate::analysis::Measure;
use crate::report::figure::{Axis, Canvas, Chart, Ink, Scale, Shape, panels};
use crate::study::evidence::{Clumping, Comparison, DensityCurve, DensityPoint, Peers};
use crate::study::findings::Row;
use crate::words::count;

const ALONE: (i32, i32) = (900, 380);
const BINS: f64 = 24.0;

/// Cover, births and deaths through the run.
pub fn history(rows: &[Row]) -> Canvas {
    let series = |value: fn(&Row) -> Option<f64>| -> Vec<(f64, f64)> {
        rows.iter().filter_map(|row| Some((row.iteration as f64, value(row)?))).collect()
    };
    let cover = series(|row| Some(row.stats.cover));
    let births = series(|row| row.stats.births.map(|births| births as f64));
    let deaths = series(|row| row.stats.deaths.map(|deaths| deaths as f64));
    let x = Axis::from_zero("Iteration", Scale::Whole, cover.iter().map(|point| point.0));
    let charts = [
        Chart {
            x: x.clone(),
            y: Axis::from_zero("Cover", Scale::Percent, cover.iter().map(|point| point.1)),
            marks: vec![Shape::Line(cover).inked(Ink::Blue).labelled("cover")],
        },
        Chart {
            x,
            y: Axis::from_zero("Cells", Scale::Whole, births.iter().chain(&deaths).map(|point| point.1)),
            marks: vec![
                Shape::Line(deaths).inked(Ink::Vermilion).labelled("deaths"),
                Shape::Line(births).inked(Ink::Green).labelled("births"),
            ],
        },
    ];
    panels(&charts, 2, (600, 330))
}

/// A grey histogram of `others`, with a blue line at `own`.
fn among(
    others: &[f64],
    own: f64,
    x_label: &str,
    scale: Scale,
    [y_label, others_label, own_label]: [&str; 3],
) -> Chart {
    let mut distinct = others.to_vec();
    distinct.sort_by(f64::total_cmp);
    distinct.dedup();
    let (low, high) = (distinct.first().copied().unwrap_or(own), distinct.last().copied().unwrap_or(own));
    // Counts of cells come in steps. A bar spans a whole number of them, or bars would alternate in height.
    let wanted = ((high - low) / BINS).max((high.max(own) - low.min(own)) / 80.0).max(1e-5);
    let steps = distinct.windows(2).map(|pair| pair[1] - pair[0]);
    let step = steps.reduce(f64::min).unwrap_or(wanted.max(0.005)).max(1e-9);
    let width = step * (wanted / step).round().max(1.0);
    let first = low - step / 2.0;

    let mut heights = vec![0.0; ((high - first) / width) as usize + 1];
    others.iter().for_each(|value| heights[((value - first) / width) as usize] += 1.0);
    let edge = |bar: usize| first + bar as f64 * width;
    let bars = heights.iter().enumerate().filter(|&(_, &height)| height > 0.0);
    let bars = bars.map(|(bar, &height)| [(edge(bar), 0.0), (edge(bar + 1), height)]).collect();
    let y = Axis::from_zero(y_label, Scale::Whole, heights.iter().copied());
    let marks = vec![
        Shape::Boxes(bars).grey().labelled(others_label),
        Shape::Stroke(own, y.range.clone()).inked(Ink::Blue).labelled(own_label),
    ];
    let room = if distinct.len() == 1 { 0.05 } else { 0.0 };
    Chart { x: Axis::around(x_label, scale, [first - room, edge(heights.len()) + room, own]), y, marks }
}

pub fn clumping(clumping: &Clumping) -> Canvas {
    let test = &clumping.test;
    let labels = ["Shuffled boards", "shuffled", "this mat"];
    let index = among(&test.shuffled_morans_i, test.morans_i, "Moran's I", Scale::Number, labels);

    // Shuffling makes many times more patches, so only shares fit on one scale.
    let shares =
        |counts: &[f64]| counts.iter().map(|count| count / counts.iter().sum::<f64>()).collect::<Vec<_>>();
    let (own, shuffled) = (shares(&test.patches_by_size), shares(&test.shuffled_patches_by_size));
    let bars = |counts: &[f64], offset: f64| {
        let classes = counts.iter().zip(0..).filter(|&(&count, _)| count > 0.0);
        let bar =
            |(&count, class)| [(f64::from(class) + offset, 0.0), (f64::from(class) + offset + 0.38, count)];
        Shape::Boxes(classes.map(bar).collect())
    };
    let name = |class: usize| match class {
        0 => "1".into(),
        _ => format!("{}–{}", 1 << class, (2 << class) - 1),
    };
    let classes = (0..test.patches_by_size.len()).map(name).collect();
    let sizes = Chart {
        x: Axis::named("Patch size in cells", classes),
        y: Axis::from_zero("Share of patches", Scale::Percent, own.iter().chain(&shuffled).copied()),
        marks: vec![
            bars(&shuffled, -0.4).grey().labelled("shuffled"),
            bars(&own, 0.02).inked(Ink::Blue).labelled("this mat"),
        ],
    };
    let mut canvas = Canvas::new(1100, 400);
    index.draw(&mut canvas, 0..440, 0..400);
    sizes.draw(&mut canvas, 440..1100, 0..400);
    canvas
}

pub fn peers(peers: &Peers, comparison: &Comparison, given_start: bool) -> Canvas {
    let when = match peers.iterations {
        0 => "at the start".into(),
        iterations => format!("after {}", count(iterations, "iteration")),
    };
    let (label, scale) = match comparison.measure {
        Measure::MoransI => (Measure::MoransI.label().into(), Scale::Number),
        cover => (format!("{} {when}", cover.label()), Scale::Percent),
    };
    let (others, own) =
        if given_start { ("simulated mat", "the given board") } else { ("other seed", "this run") };
    let labels = ["Runs", &count(comparison.runs, others), own];
    panels(&[among(&comparison.sorted, comparison.own, &label, scale, labels)], 1, ALONE)
}

pub fn density(curve: &DensityCurve) -> Canvas {
    let spread = |point: &DensityPoint| {
        (point.density, (point.mean - point.sd).max(0.0), (point.mean + point.sd).min(1.0))
    };
    let band: Vec<_> = curve.points.iter().map(spread).collect();
    let chart = Chart {
        x: Axis::from_zero("Cover at the start", Scale::Percent, [1.0]),
        y: Axis::from_zero("Cover at the end", Scale::Percent, band.iter().map(|&(_, _, high)| high)),
        marks: vec![
            Shape::Band(band).inked(Ink::Blue).labelled("one standard deviation either side"),
            Shape::Line(curve.points.iter().map(|point| (point.density, point.mean)).collect())
                .inked(Ink::Blue)
                .labelled(format!("mean of {} runs", curve.replicates)),
        ],
    };
    panels(&[chart], 1, ALONE)
}
