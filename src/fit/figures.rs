//! A fit's figures.

use super::data::study_area;
use super::verdicts::Trust;
use super::{Adequacy, Data, Findings, Forecast, Point, Rule, Transition, forecast_maps};
use crate::chart::colour::{BLUE, GREY, ORANGE, VERMILION};
use crate::chart::{Axis, Backdrop, Body, Chart, Entry, Mark, Panel, Sheet, Ticks, Zoom};
use crate::date::Date;
use crate::setup::site::SitePlan;
use sim::error::Result;
use sim::grid::{Rect, Size};
use sim::model::Edges;
use sim::stats::quadrat::Quadrat;
use sim::wording::{capitalised, percent};

const WIDTH: u32 = 1280;
const MOST_SHOWN: usize = 4;
/// With smaller cells a texture could not be judged, so a larger board is shown by a part.
const SMALLEST_CELL: u32 = 2;
const REJECTED: &str = "The fitted rule was rejected: the plot does not follow it";

pub fn draw(
    name: &str,
    findings @ Findings { analysis, data, site, verdicts, .. }: &Findings,
) -> Result<Option<Sheet>> {
    let (sheet, rule) = match (name, &analysis.fitted, &analysis.forecast) {
        ("data.png", ..) => return observations(data, site).map(Some),
        ("likeness.png", Some(fitted), _) => (likeness(&fitted.adequacy)?, Rule::Spread),
        ("transitions.png", ..) => (transitions(findings.transitions()), Rule::Spread),
        ("forecast.png", _, Some(forecast)) => (forecast_maps::draw(findings, forecast)?, forecast.rule),
        ("futures.png", _, Some(forecast)) => (examples(data, forecast)?, forecast.rule),
        ("outlook.png", _, Some(forecast)) => (outlook(findings, forecast), forecast.rule),
        _ => return Ok(None),
    };
    let is_rejected = rule == Rule::Spread && verdicts.trust == Trust::Inadequate;
    Ok(Some(Sheet { caveat: is_rejected.then_some(REJECTED), ..sheet }))
}

fn backdrop(quadrat: &Quadrat) -> Result<Backdrop> {
    Ok(Backdrop(Some(study_area(quadrat)?.into())))
}

/// The same window of each quadrat, under its title and its cover.
fn side_by_side(quadrats: &[(String, &Quadrat)], window: Rect) -> Result<Sheet> {
    let zoom = Zoom::fitting(window, WIDTH / quadrats.len().max(2) as u32 - 20, 400);
    let backdrop = backdrop(quadrats[0].1)?;
    let panel = |(title, quadrat): &(String, &Quadrat)| {
        let map = zoom.map(quadrat.cells(), Edges::Dead, &backdrop);
        Panel::titled(
            title,
            format!("cover {}", percent(quadrat.cover().unwrap_or_default())),
            Body::Map(map),
        )
    };
    let mut key = vec![zoom.entry("alive")];
    key.extend(backdrop.outside());
    if window.size != quadrats[0].1.size() {
        key.push(Entry::remark(format!("shown: {} cells of each", window.size)));
    }
    Ok(Sheet::row(quadrats.iter().map(panel).collect(), key))
}

fn observations(data: &Data, site: &SitePlan) -> Result<Sheet> {
    let (last, shown) = (data.quadrats.len() - 1, data.quadrats.len().min(MOST_SHOWN));
    let title = |index: usize| match last {
        0 => "The plot".into(),
        _ if let Some(date) = data.calendar.timeline.date(index) => data.calendar.timeline.shown(date),
        _ => format!("{} {}", capitalised(site.step()), data.times[index]),
    };
    let picked = (0..shown).map(|place| place * last / (shown - 1).max(1));
    let quadrats = Vec::from_iter(picked.map(|index| (title(index), &*data.quadrats[index])));
    side_by_side(&quadrats, data.size.at(0, 0))
}

fn likeness(adequacy: &Adequacy) -> Result<Sheet> {
    let whole = adequacy.shown[0].cells().frame();
    let side = ((WIDTH / adequacy.shown.len() as u32 - 20) / SMALLEST_CELL) as usize;
    let title = |index| if index == 0 { "The data".into() } else { format!("Simulated mat {index}") };
    let quadrats =
        Vec::from_iter(adequacy.shown.iter().enumerate().map(|(index, quadrat)| (title(index), quadrat)));
    side_by_side(&quadrats, whole.centred(Size::new(side, side)).intersection(whole))
}

fn transitions(rows: &[Transition]) -> Sheet {
    let chart = |(state, label): (u8, &str)| {
        let (mut counted, mut fitted, mut by_luck) = (Vec::new(), Vec::new(), Vec::new());
        for row in rows.iter().filter(|row| row.state == state && row.cells > 0) {
            let (count, cells) = (row.neighbours as f64, row.cells as f64);
            let changed = |alive: f64| (f64::from(state) - alive / cells).abs();
            let chance = changed(row.expected);
            let reach = 1.96 * (chance * (1.0 - chance) / cells).sqrt();
            counted.push((count, changed(row.alive_next as f64)));
            fitted.push((count, chance));
            by_luck.push((count, (chance - reach).max(0.0), (chance + reach).min(1.0)));
        }
        let heights = counted.iter().map(|point| point.1).chain(by_luck.iter().map(|span| span.2));
        Chart {
            x: Axis::named("Live neighbours", Vec::from_iter((0..5).map(|count: u8| count.to_string()))),
            y: Axis::from_zero(label, Ticks::Percent, heights),
            series: vec![
                Mark::Band(by_luck).coloured(ORANGE).labelled("range of luck"),
                Mark::Line(fitted).coloured(ORANGE).labelled("fitted"),
                Mark::Dots(counted).coloured(BLUE).labelled("counted"),
            ],
        }
    };
    Sheet::of_charts([(0, "Bare cells filled"), (1, "Live cells lost")].map(chart), (500, 360))
}

fn examples(data: &Data, forecast: &Forecast) -> Result<Sheet> {
    let futures =
        forecast.futures.examples.iter().zip(1..).map(|(own, number)| (format!("Future {number}"), own));
    let quadrats = Vec::from_iter([("The last visit".into(), data.last())].into_iter().chain(futures));
    side_by_side(&quadrats, data.size.at(0, 0))
}

fn outlook(Findings { data, site, .. }: &Findings, forecast: &Forecast) -> Sheet {
    let days = data.calendar.days();
    let time = |index: usize| data.calendar.timeline.date(index).map_or(data.times[index], Date::days);
    let elapsed = |point: &Point| {
        if point.iteration == forecast.iterations { forecast.elapsed } else { point.iteration as f64 }
    };
    let after = |point: &Point| time(data.covers.len() - 1) + elapsed(point) * days.unwrap_or(1.0);
    let times =
        Vec::from_iter((0..data.covers.len()).map(time).chain(forecast.futures.curve.iter().map(after)));
    let (x, on_axis): (_, fn(f64) -> f64) = match days {
        Some(_) => Axis::of_dates(&times),
        None => (Axis::of_times(&capitalised(site.step()), &times, 0.0), |time| time),
    };
    let seen = Vec::from_iter((0..data.covers.len()).map(time).map(on_axis).zip(data.covers.clone()));
    let later = |point: &Point| on_axis(after(point));
    let means = |curve: &[Point]| Mark::Line(curve.iter().map(|point| (later(point), point.mean)).collect());
    let band = Mark::Band(
        forecast.futures.curve.iter().map(|point| (later(point), point.low, point.high)).collect(),
    );
    let points = forecast.futures.curve.iter().chain(forecast.untouched.iter().flatten());
    let covers = points.flat_map(|point| [point.low, point.high]).chain(data.covers.iter().copied());
    let mut series =
        Vec::from_iter((forecast.rule != Rule::Exact).then(|| band.coloured(BLUE).labelled("95% range")));
    series
        .extend(forecast.untouched.as_ref().map(|curve| means(curve).coloured(GREY).labelled("left alone")));
    series.extend([
        means(&forecast.futures.curve).coloured(BLUE).labelled("forecast"),
        Mark::Dots(seen).coloured(VERMILION).labelled("measured"),
    ]);
    // A small change in a high cover could not be seen on an axis from 0.
    let y = if covers.clone().all(|cover| (0.5..0.97).contains(&cover)) {
        Axis::around("Cover", Ticks::Percent, covers)
    } else {
        Axis::from_zero("Cover", Ticks::Percent, covers)
    };
    Sheet::of_charts([Chart { x, y, series }], (900, 380))
}
