//! The memo's charts: cover by file or over time, and the sizes of patches.

use super::names::number;
use super::verdicts::Subject;
use super::{Findings, Row};
use crate::chart::colour::{BLUE, GREEN, GREY, INDIGO, ORANGE, VERMILION};
use crate::chart::{Axis, Chart, Mark, Series, Sheet, Ticks};
use crate::date::Date;
use sim::model::Unit;

const SIZE: (u32, u32) = (1100, 440);

/// `time` labels the axis of a series that has times. Without it, files go by their numbers.
pub fn cover(findings: &Findings, time: Option<&str>) -> Sheet {
    let rows = &findings.rows;
    let when = |row: &Row| {
        row.source.date.map(Date::days).or(time.and(row.source.time)).unwrap_or(number(row) as f64)
    };
    let (times, is_series) =
        (Vec::from_iter(rows.iter().map(when)), findings.verdicts.subject == Subject::Series);
    let (x, on_axis): (_, fn(f64) -> f64) = match rows[0].source.date {
        Some(_) => Axis::of_dates(&times),
        None => (
            Axis::of_times(time.unwrap_or("File number"), &times, if is_series { 0.0 } else { 0.4 }),
            |time| time,
        ),
    };
    let points = |value: fn(&Row) -> Option<f64>| {
        Vec::from_iter(rows.iter().filter_map(|row| Some((on_axis(when(row)), value(row)?))))
    };
    let covers = points(|row| Some(row.cover));
    let series = if is_series {
        vec![
            Mark::Line(points(|row| row.share_of_compared(row.gained))).coloured(INDIGO).labelled("gained"),
            Mark::Line(points(|row| row.share_of_compared(row.lost))).coloured(ORANGE).labelled("lost"),
            Mark::Line(covers.clone()).coloured(GREEN).labelled("cover"),
        ]
    } else {
        let bars = covers.iter().map(|&(x, cover)| [(x - 0.35, 0.0), (x + 0.35, cover)]);
        vec![Mark::Bars(bars.collect()).coloured(BLUE).labelled("cover")]
    };
    let shares = rows.iter().flat_map(|row| {
        [Some(row.cover), row.share_of_compared(row.lost), row.share_of_compared(row.gained)]
    });
    let y = Axis::from_zero("Share of the ground", Ticks::Percent, shares.flatten());
    Sheet::of_charts([Chart { x, y, series }], SIZE)
}

/// The unit in which all the files' areas are given, if there is one.
pub fn shared_unit(rows: &[Row]) -> Option<Unit> {
    let unit = rows.first()?.in_units?.unit;
    rows.iter().all(|row| row.in_units.is_some_and(|units| units.unit == unit)).then_some(unit)
}

/// How many patches are at least each size, on scales that rise tenfold at each tick.
pub fn sizes(Findings { rows, verdicts, .. }: &Findings) -> Sheet {
    let unit = shared_unit(rows);
    let curve = |row: &Row| {
        let area = unit.and(row.in_units).map_or(1.0, |units| units.cell_size * units.cell_size);
        let point = |&(cells, count): &(u64, u64)| ((cells as f64 * area).log10(), (count as f64).log10());
        Vec::from_iter(row.at_least.iter().map(point))
    };
    let all = Vec::from_iter(rows.iter().flat_map(curve));
    let x_label = format!("Size of a patch ({})", unit.map_or("cells".into(), |unit| unit.symbol() + "²"));
    let x = tenfold(&x_label, all.iter().map(|point| point.0));
    let y = tenfold("Patches at least that large", all.iter().map(|point| point.1).chain([0.0]));

    let chosen = match verdicts.subject {
        Subject::OneFile => vec![(0, "")],
        Subject::Series => vec![(0, "first"), (rows.len() - 1, "last")],
        Subject::Collection if verdicts.least_cover == verdicts.most_cover => vec![(0, "first")],
        Subject::Collection => {
            vec![(verdicts.least_cover, "least cover"), (verdicts.most_cover, "most cover")]
        }
    };
    let others = rows.iter().enumerate().filter(|(at, _)| chosen.iter().all(|(chosen, _)| chosen != at));
    let mut series = Vec::from_iter(others.enumerate().map(|(nth, (_, row))| {
        let mark = if row.at_least.len() == 1 { Mark::Line(curve(row)) } else { Mark::Trace(curve(row)) };
        Series { mark, colour: GREY, label: (nth == 0).then(|| "other files".into()) }
    }));
    series.extend(chosen.iter().zip([BLUE, VERMILION]).map(|(&(at, role), colour)| {
        let (row, none) = (&rows[at], if rows[at].patches == 0 { ", no patch" } else { "" });
        let label = (!role.is_empty()).then(|| format!("file {} ({role}{none})", number(row)));
        Series { label, ..Mark::Line(curve(row)).coloured(colour) }
    }));
    Sheet::of_charts([Chart { x, y, series }], SIZE)
}

/// An axis for these logarithms, from one power of ten to another.
fn tenfold(label: &str, logarithms: impl Iterator<Item = f64> + Clone) -> Axis {
    let lowest = (logarithms.clone().reduce(f64::min).unwrap_or(0.0) + 1e-9).floor();
    let steps = (logarithms.fold(lowest, f64::max) - lowest).ceil().max(1.0);
    let range = lowest - 0.03 * steps..lowest + 1.02 * steps;
    Axis { label: label.into(), ticks: Ticks::PowersOfTen, range }
}
