//! The figures of a mat's outlook: collapse, recovery and warming.

use super::charts::ALONE;
use crate::error::Result;
use crate::model::Edges;
use crate::report::figure::{Axis, Backdrop, Canvas, Chart, Ink, Scale, Shape, View, draw_key, panels};
use crate::study::evidence::{Persistence, Warmed};
use crate::study::recovery::Recovery;
use crate::words::{capitalised, count, plural};

/// Cover in the long run against the death rate, as far as a little past collapse.
pub fn collapse(persistence: &Persistence, step: &str) -> Canvas {
    let reach = persistence.collapse.map_or(f64::MAX, |[_, died]| 1.5 * died.max(1.0));
    let points = persistence.harsher.iter().filter(|harsher| harsher.factor <= reach);
    let points = Vec::from_iter(points.map(|harsher| (harsher.factor, harsher.cover)));
    let chart = Chart {
        x: Axis::from_zero(
            "Deaths, as a multiple of this mat's",
            Scale::Number,
            points.iter().map(|point| point.0),
        ),
        y: Axis::from_zero("Final cover", Scale::Percent, points.iter().map(|point| point.1)),
        marks: vec![
            Shape::Line(points)
                .inked(Ink::Blue)
                .labelled(format!("after {}", count(persistence.iterations, step))),
            Shape::Flag(1.0, "this mat".into()).inked(Ink::Vermilion),
        ],
    };
    panels(&[chart], 1, ALONE)
}

pub fn recovery(Recovery { counts, recovered_after, .. }: &Recovery, step: &str) -> Canvas {
    let damaged = Vec::from_iter(counts.iter().map(|count| (count.after as f64, count.damaged as f64)));
    let spared = Vec::from_iter(counts.iter().map(|count| (count.after as f64, count.spared as f64)));
    let steps = capitalised(&plural(step));
    let x = Axis::from_zero(
        &format!("{steps} since the damage"),
        Scale::Whole,
        spared.iter().map(|point| point.0),
    );
    let y = Axis::from_zero(
        "Live cells there",
        Scale::Whole,
        spared.iter().chain(&damaged).map(|point| 1.2 * point.1),
    );
    let mut marks = vec![
        Shape::Line(spared).grey().labelled("left alone"),
        Shape::Line(damaged).inked(Ink::Blue).labelled("damaged"),
    ];
    marks.extend(
        recovered_after
            .map(|after| Shape::Flag(after as f64, format!("healed: {after}")).inked(Ink::Vermilion)),
    );
    panels(&[Chart { x, y, marks }], 1, ALONE)
}

/// Where the mat lives with and without warming: on the ground, and by the ground's temperature today.
pub fn warming(Warmed { degrees, today, warmed, bands, .. }: &Warmed, backdrop: &Backdrop) -> Result<Canvas> {
    const WIDTH: i32 = 1060;
    let (before_ink, after_ink, kept) = (Ink::Blue, Ink::Vermilion, Ink::Black.tint(0.8));
    // A long channel stands above the chart, and any other map beside it.
    let is_long = today.board.size().cols >= 2 * today.board.size().rows;
    let room = if is_long { (WIDTH - 40, 300) } else { (400, 400) };
    let (later, view) = (format!("{degrees:+} °C"), View::fitting(today.board.frame(), room.0, room.1));
    let (xs, ys) =
        if is_long { (0..WIDTH, view.height() + 60..view.height() + 400) } else { (450..WIDTH, 0..460) };
    let mut canvas = Canvas::new(WIDTH, ys.end);
    let (left, top) =
        (20 + (room.0 - view.width()) / 2, 48 + if is_long { 0 } else { (room.1 - view.height()) / 2 });
    let both = today.board.combined(&warmed.board, |today, warmed| today & warmed)?;
    view.draw(&backdrop.without_ground()?, &mut canvas, (left, top), &both, Edges::Dead);
    for (cells, tint) in [(&today.board, before_ink.full()), (&warmed.board, after_ink.full()), (&both, kept)]
    {
        view.mark(&mut canvas, left, top, cells, |_| tint);
    }
    draw_key(
        &mut canvas,
        &[(before_ink.full(), "today"), (after_ink.full(), &later), (kept, "both")],
        20..WIDTH,
        4,
    );

    let lived_in =
        || bands.iter().filter(|(_, band)| band.today + band.warmed > 0).map(|(&degrees, _)| degrees);
    let shown = bands.range(
        lived_in().min().unwrap_or(0).saturating_sub(2)..=lived_in().max().unwrap_or(0).saturating_add(2),
    );
    let [before, after] = [0, 1].map(|run| {
        Vec::from_iter(
            shown
                .clone()
                .map(|(&degrees, band)| (degrees as f64 + 0.5, [band.today, band.warmed][run] as f64)),
        )
    });
    let chart = Chart {
        x: Axis::around(
            "The ground's temperature today (°C)",
            Scale::Number,
            before.iter().map(|point| point.0),
        ),
        y: Axis::from_zero(
            "Live cells per degree",
            Scale::Whole,
            before.iter().chain(&after).map(|point| point.1),
        ),
        marks: vec![
            Shape::Line(before).inked(before_ink).labelled("today"),
            Shape::Line(after).inked(after_ink).labelled(&later),
        ],
    };
    chart.draw(&mut canvas, xs, ys);
    Ok(canvas)
}
