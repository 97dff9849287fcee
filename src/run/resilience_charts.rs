//! The figures of a mat's outlook: collapse, recovery and warming.

use super::charts::ALONE;
use super::side_experiments::{Persistence, Warmed};
use crate::chart::colour::{BLACK, BLUE, GREY, VERMILION, tint};
use crate::chart::{Axis, Backdrop, Body, Chart, Entry, Mark, Panel, Sheet, Ticks, Zoom};
use sim::error::Result;
use sim::model::Edges;
use sim::run::recovery::Recovery;
use sim::wording::{capitalised, count, plural};

fn xs(points: &[(f64, f64)]) -> impl Iterator<Item = f64> {
    points.iter().map(|point| point.0)
}

fn ys(points: &[(f64, f64)]) -> impl Iterator<Item = f64> {
    points.iter().map(|point| point.1)
}

/// Cover in the long run against the death rate.
pub fn collapse(Persistence { trials, harsher, .. }: &Persistence, step: &str) -> Sheet {
    let points = Vec::from_iter(harsher.iter().map(|harsher| (harsher.factor, harsher.cover)));
    let label = format!("after {}", count(trials.iterations, step));
    let chart = Chart {
        x: Axis::from_zero("Deaths, as a multiple of this mat's", Ticks::Number, xs(&points)),
        y: Axis::from_zero("Final cover", Ticks::Percent, ys(&points)),
        series: vec![
            Mark::Line(points).coloured(BLUE).labelled(label),
            Mark::Flag(1.0, "this mat".into()).coloured(VERMILION),
        ],
    };
    Sheet::of_charts([chart], ALONE)
}

pub fn recovery(Recovery { counts, recovered_after, .. }: &Recovery, step: &str) -> Sheet {
    let damaged = Vec::from_iter(counts.iter().map(|count| (count.after as f64, count.damaged as f64)));
    let spared = Vec::from_iter(counts.iter().map(|count| (count.after as f64, count.spared as f64)));
    let steps = capitalised(&plural(step));
    let x = Axis::from_zero(&format!("{steps} since the damage"), Ticks::Whole, xs(&spared));
    let y =
        Axis::from_zero("Live cells there", Ticks::Whole, ys(&spared).chain(ys(&damaged)).map(|y| 1.2 * y));
    let mut series = vec![
        Mark::Line(spared).coloured(GREY).labelled("left alone"),
        Mark::Line(damaged).coloured(BLUE).labelled("damaged"),
    ];
    if let Some(after) = *recovered_after {
        series.push(Mark::Flag(after as f64, format!("healed: {after}")).coloured(VERMILION));
    }
    Sheet::of_charts([Chart { x, y, series }], ALONE)
}

/// Where the mat lives with and without warming: on the ground, and by the ground's temperature today.
pub fn warming(Warmed { degrees, today, warmed, bands, .. }: &Warmed, backdrop: &Backdrop) -> Result<Sheet> {
    let (before_colour, after_colour, kept) = (BLUE, VERMILION, tint(BLACK, 0.8));
    // A long channel stands above the chart, and any other map beside it.
    let is_long = today.board.size().cols >= 2 * today.board.size().rows;
    let (room, chart_size) = if is_long { ((1000, 260), (1020, 320)) } else { ((380, 380), (600, 400)) };
    let zoom = Zoom::fitting(today.board.frame(), Sheet::FINENESS * room.0, Sheet::FINENESS * room.1);
    let both = today.board.combined(&warmed.board, |today, warmed| today & warmed)?;
    let mut map = zoom.map(&both, Edges::Dead, &backdrop.without_ground()?);
    for (cells, colour) in [(&today.board, before_colour), (&warmed.board, after_colour), (&both, kept)] {
        zoom.mark(&mut map, cells, |_| colour);
    }
    map.close_gaps();
    let later = format!("{degrees:+} °C");
    let mut key = vec![
        Entry::square(before_colour, "today"),
        Entry::square(after_colour, &later),
        Entry::square(kept, "both, on the map"),
    ];
    key.extend(backdrop.outside());

    let lived_in =
        bands.iter().filter(|(_, band)| band.today + band.warmed > 0.0).map(|(&degrees, _)| degrees);
    let (coolest, hottest) = (lived_in.clone().min().unwrap_or(0), lived_in.max().unwrap_or(0));
    let (mut before, mut after) = (Vec::new(), Vec::new());
    for (&degrees, band) in bands.range(coolest.saturating_sub(2)..=hottest.saturating_add(2)) {
        before.push((degrees as f64 + 0.5, band.today));
        after.push((degrees as f64 + 0.5, band.warmed));
    }
    let chart = Chart {
        x: Axis::around("The ground's temperature today (°C)", Ticks::Number, xs(&before)),
        y: Axis::from_zero("Live cells per °C", Ticks::Whole, ys(&before).chain(ys(&after))),
        series: vec![Mark::Line(before).coloured(before_colour), Mark::Line(after).coloured(after_colour)],
    };
    Ok(Sheet::row(vec![Panel::of(Body::Map(map)), Panel::of(Body::Chart(chart, chart_size))], key))
}
