//! The memo's charts: cover by file or over time, and the sizes of patches.

use super::names::number;
use crate::model::Unit;
use crate::report::figure::{Axis, Canvas, Chart, Ink, Mark, Scale, Shape, panels};
use crate::study::measure::verdicts::Subject;
use crate::study::measure::{Findings, Row};
use crate::words::rounded;

const SIZE: (i32, i32) = (1100, 440);

/// `time` labels the axis of a series that has times. Without it, files go by their numbers.
pub fn cover(findings: &Findings, time: Option<&str>) -> Canvas {
    let rows = &findings.rows;
    let place = |row: &Row| time.and(row.source.time).unwrap_or(number(row) as f64);
    let points = |value: fn(&Row) -> Option<f64>| {
        Vec::from_iter(rows.iter().filter_map(|row| Some((place(row), value(row)?))))
    };
    let covers = points(|row| Some(row.cover));
    let (marks, room) = if findings.verdicts.subject == Subject::Series {
        let marks = vec![
            Shape::Line(points(|row| row.share_of_compared(row.gained)))
                .inked(Ink::Indigo)
                .labelled("gained"),
            Shape::Line(points(|row| row.share_of_compared(row.lost))).inked(Ink::Orange).labelled("lost"),
            Shape::Line(covers.clone()).inked(Ink::Green).labelled("cover"),
        ];
        (marks, 0.0)
    } else {
        let bars = covers.iter().map(|&(x, cover)| [(x - 0.35, 0.0), (x + 0.35, cover)]);
        (vec![Shape::Boxes(bars.collect()).inked(Ink::Blue).labelled("cover")], 0.4)
    };
    let places = covers.iter().flat_map(|&(x, _)| [x - room, x + room]);
    let scale = if covers.iter().all(|(x, _)| x.fract() == 0.0) { Scale::Plain } else { Scale::Number };
    let shares = rows.iter().flat_map(|row| {
        [Some(row.cover), row.share_of_compared(row.lost), row.share_of_compared(row.gained)]
    });
    let x = Axis::around(time.unwrap_or("File number"), scale, places);
    panels(
        &[Chart { x, y: Axis::from_zero("Share of the ground", Scale::Percent, shares.flatten()), marks }],
        1,
        SIZE,
    )
}

/// The unit in which all the files' areas are given, if there is one.
pub fn shared_unit(rows: &[Row]) -> Option<Unit> {
    let unit = rows.first()?.in_units?.unit;
    rows.iter().all(|row| row.in_units.is_some_and(|units| units.unit == unit)).then_some(unit)
}

/// How many patches are at least each size, on scales that rise tenfold at each tick.
pub fn sizes(Findings { rows, verdicts, .. }: &Findings) -> Canvas {
    let unit = shared_unit(rows);
    let curve = |row: &Row| {
        let area = unit.and(row.in_units).map_or(1.0, |units| units.cell_size * units.cell_size);
        Vec::from_iter(
            row.at_least
                .iter()
                .map(|&(cells, patches)| ((cells as f64 * area).log10(), (patches as f64).log10())),
        )
    };
    let all = Vec::from_iter(rows.iter().flat_map(curve));
    let x_label = format!("Size of a patch ({})", unit.map_or("cells".into(), |unit| unit.symbol() + "²"));
    let (x, lowest) = tenfold(&x_label, all.iter().map(|point| point.0));
    let (y, _) = tenfold("Patches at least that large", all.iter().map(|point| point.1).chain([0.0]));
    let placed = |row: &Row| Vec::from_iter(curve(row).into_iter().map(|(x, y)| (x - lowest, y)));

    let chosen = match verdicts.subject {
        Subject::OneFile => vec![(0, "")],
        Subject::Series => vec![(0, "first"), (rows.len() - 1, "last")],
        Subject::Collection if verdicts.least_cover == verdicts.most_cover => vec![(0, "first")],
        Subject::Collection => {
            vec![(verdicts.least_cover, "least cover"), (verdicts.most_cover, "most cover")]
        }
    };
    let others = rows.iter().enumerate().filter(|(at, _)| chosen.iter().all(|(chosen, _)| chosen != at));
    let mut marks = Vec::from_iter(others.enumerate().map(|(nth, (_, row))| Mark {
        label: (nth == 0).then(|| "other files".into()),
        ..if row.at_least.len() == 1 { Shape::Line(placed(row)) } else { Shape::Trace(placed(row)) }.grey()
    }));
    marks.extend(chosen.iter().zip([Ink::Blue, Ink::Vermilion]).map(|(&(at, role), ink)| {
        let (row, none) = (&rows[at], if rows[at].patches == 0 { ", no patch" } else { "" });
        let label = (!role.is_empty()).then(|| format!("file {} ({role}{none})", number(row)));
        Mark { label, ..Shape::Line(placed(row)).inked(ink) }
    }));
    panels(&[Chart { x, y, marks }], 1, SIZE)
}

/// An axis for these logarithms, and the one that lies at its 0.
fn tenfold(label: &str, logarithms: impl Iterator<Item = f64> + Clone) -> (Axis, f64) {
    let lowest = (logarithms.clone().fold(f64::MAX, f64::min) + 1e-9).floor();
    let steps = (logarithms.fold(lowest, f64::max) - lowest).ceil().max(1.0);
    let names = (0..=steps as i32).map(|step| rounded(10f64.powi(lowest as i32 + step))).collect();
    (Axis { label: label.into(), scale: Scale::Named(names), range: -0.03 * steps..1.02 * steps }, lowest)
}
