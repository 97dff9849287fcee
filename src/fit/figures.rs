//! A fit's figures.

use ndarray::Array2;

use super::data::study_area;
use super::{Data, Findings, Forecast, Point};
use crate::chart::colour::{BLUE, GREY, ORANGE, OUTSIDE, VERMILION, tint};
use crate::chart::{Axis, Backdrop, Body, Chart, Entry, Mark, Panel, Sheet, Ticks, Zoom};
use crate::date::Date;
use crate::setup::site::SitePlan;
use sim::error::Result;
use sim::grid::{Rect, Size};
use sim::model::Edges;
use sim::stats::quadrat::Quadrat;
use sim::wording::{capitalised, count, percent};

const WIDTH: u32 = 1280;
const MOST_SHOWN: usize = 4;
/// With smaller cells a texture could not be judged, so a larger board is shown by a part.
const SMALLEST_CELL: u32 = 2;
const REJECTED: &str = "The fitted rule was rejected: the plot does not follow it";

pub fn draw(name: &str, findings: &Findings) -> Result<Option<Sheet>> {
    let sheet = match (name, &findings.forecast) {
        ("data.png", _) => return observations(&findings.data, &findings.site).map(Some),
        ("likeness.png", _) => likeness(findings)?,
        ("transitions.png", _) => transitions(findings),
        ("forecast.png", Some(forecast)) => chances(findings, forecast)?,
        ("outlook.png", Some(forecast)) => outlook(findings, forecast),
        _ => return Ok(None),
    };
    Ok(Some(Sheet { caveat: (!findings.adequacy.adequate).then_some(REJECTED), ..sheet }))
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

pub(super) fn observations(data: &Data, site: &SitePlan) -> Result<Sheet> {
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

fn likeness(Findings { adequacy, .. }: &Findings) -> Result<Sheet> {
    let whole = adequacy.shown[0].cells().frame();
    let side = ((WIDTH / adequacy.shown.len() as u32 - 20) / SMALLEST_CELL) as usize;
    let title = |index| if index == 0 { "The data".into() } else { format!("Simulated mat {index}") };
    let quadrats =
        Vec::from_iter(adequacy.shown.iter().enumerate().map(|(index, quadrat)| (title(index), quadrat)));
    side_by_side(&quadrats, whole.centred(Size::new(side, side)).intersection(whole))
}

fn transitions(Findings { fit, .. }: &Findings) -> Sheet {
    let chart = |(state, label): (u8, &str)| {
        let (mut counted, mut fitted, mut by_luck) = (Vec::new(), Vec::new(), Vec::new());
        for row in fit.transitions.iter().filter(|row| row.state == state && row.cells > 0) {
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

fn chances(Findings { data, site, .. }: &Findings, forecast: &Forecast) -> Result<Sheet> {
    let (quadrat, size) = (data.last(), data.size);
    let (zoom, backdrop) = (Zoom::fitting(size.at(0, 0), 520, 520), backdrop(quadrat)?);
    let blocks = zoom.blocks();
    let damage = site.site(size)?.and_then(|site| site.damage);
    let damage = damage.map(|damage| damage.cells.resampled(blocks)).transpose()?;
    let is_damaged = |row, col| {
        row < blocks.rows && col < blocks.cols && damage.as_ref().is_some_and(|cells| cells.get(row, col))
    };
    let colour_of = |chance| tint(BLUE, chance);
    let colour = |(row, col): (usize, usize)| {
        let beside = [(row.wrapping_sub(1), col), (row + 1, col), (row, col.wrapping_sub(1)), (row, col + 1)];
        if !is_damaged(row, col) && beside.iter().any(|&(row, col)| is_damaged(row, col)) {
            return VERMILION;
        }
        let (row, col) = size.under(blocks, row, col);
        if quadrat.inside().is_none_or(|inside| inside.get(row, col)) {
            colour_of(forecast.chances[row * size.cols + col])
        } else {
            OUTSIDE
        }
    };
    let mut chances = zoom.frame();
    chances.layer(Array2::from_shape_fn((blocks.rows, blocks.cols), colour), 0);

    let later = format!("{} later", capitalised(&count(forecast.iterations, site.step())));
    let panels = vec![
        Panel::titled("At the last visit", "", Body::Map(zoom.map(quadrat.cells(), Edges::Dead, &backdrop))),
        Panel::titled(later, "", Body::Map(chances)),
    ];
    let mut key = vec![Entry::ramp("chance of being alive", ["0%", "100%"], colour_of)];
    key.extend(backdrop.outside());
    key.extend(damage.map(|_| Entry::outline(VERMILION, "damage")));
    Ok(Sheet::row(panels, key))
}

fn outlook(Findings { data, site, fit, .. }: &Findings, forecast: &Forecast) -> Sheet {
    let days = data.calendar.days();
    let time = |index: usize| data.calendar.timeline.date(index).map_or(data.times[index], Date::days);
    let after = |point: &Point| time(data.covers.len() - 1) + point.iteration as f64 * days.unwrap_or(1.0);
    let times = Vec::from_iter((0..data.covers.len()).map(time).chain(forecast.curve.iter().map(after)));
    let (x, on_axis): (_, fn(f64) -> f64) = match days {
        Some(_) => Axis::of_dates(&times),
        None => (Axis::of_times(&capitalised(site.step()), &times, 0.0), |time| time),
    };
    let seen = Vec::from_iter((0..data.covers.len()).map(time).map(on_axis).zip(data.covers.clone()));
    let later = |point: &Point| on_axis(after(point));
    let means = |curve: &[Point]| Mark::Line(curve.iter().map(|point| (later(point), point.mean)).collect());
    let band = Mark::Band(forecast.curve.iter().map(|point| (later(point), point.low, point.high)).collect());
    let points = forecast.curve.iter().chain(forecast.untouched.iter().flatten());
    let covers = points.flat_map(|point| [point.low, point.high]).chain(data.covers.iter().copied());
    let mut series =
        Vec::from_iter(fit.exact_rule.is_none().then(|| band.coloured(BLUE).labelled("95% of futures")));
    series
        .extend(forecast.untouched.as_ref().map(|curve| means(curve).coloured(GREY).labelled("left alone")));
    series.extend([
        means(&forecast.curve).coloured(BLUE).labelled("forecast"),
        Mark::Dots(seen).coloured(VERMILION).labelled("measured"),
    ]);
    Sheet::of_charts([Chart { x, y: Axis::from_zero("Cover", Ticks::Percent, covers), series }], (900, 380))
}
