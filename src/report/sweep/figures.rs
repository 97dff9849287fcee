//! A sweep's figures. Whatever was varied, at least one of them shows it.

use std::collections::HashMap;

use crate::analysis::Measure;
use crate::model::Parameter;
use crate::report::figure::{
    Axis, Canvas, Chart, Ink, Mark, Pen, Scale, Shape, TEXT_SIZE, Tint, draw_key, histogram, panels, stem_of,
};
use crate::study::sweep::{Condition, Design, Effect, Quantity, Results, Tally};
use crate::words::{capitalised, count, percent, plural};

const STEMS: [&str; 4] = ["covers", "effects", "heatmap", "curves"];

const SERIES_INKS: &[Ink] = Ink::ALL.split_at(1).1;
const MEASURES: [Measure; 4] = [Measure::Cover, Measure::Patches, Measure::MoransI, Measure::Spanning];
const MOST_PANELS: usize = 12;
const DIED: Tint = Ink::Orange.tint(0.45);
const PANEL: (i32, i32) = (540, 340);

type Group<'a> = (String, Vec<(&'a Condition, &'a Tally)>);

/// Which varied settings go along the x axis, which tell lines apart, and which tell panels apart.
pub struct Arrangement {
    pub along: &'static Parameter,
    pub by_line: Vec<&'static Parameter>,
    pub by_panel: Vec<&'static Parameter>,
}

impl Arrangement {
    /// The setting with most values goes along the x axis, and a numeric one wins a tie.
    pub fn of(design: &Design) -> Option<Self> {
        let mut by_panel = Some(design.varied()).filter(|_| design.is_full())?;
        by_panel.sort_by_key(|parameter| design.values(parameter).len());
        let along = by_panel.pop()?;
        let combinations =
            |some: &[&Parameter]| some.iter().map(|one| design.values(one).len()).product::<usize>();
        let lined =
            (0..=by_panel.len()).rfind(|&some| combinations(&by_panel[..some]) <= SERIES_INKS.len())?;
        let by_line = by_panel.drain(..lined).collect();
        (combinations(&by_panel) <= MOST_PANELS).then_some(Self { along, by_line, by_panel })
    }
}

pub fn is_own_name(name: &str) -> bool {
    stem_of(name).is_some_and(|stem| STEMS.contains(&stem))
}

pub fn draw(name: &str, results: &Results, effects: &[Effect]) -> Option<Canvas> {
    match name {
        "covers.png" => covers(results),
        "effects.png" => Some(main_effects(results.design, effects)),
        "heatmap.png" => heat_map(results),
        _ => Arrangement::of(results.design).map(|arrangement| curves(results, &arrangement)),
    }
}

fn covers(results: &Results) -> Option<Canvas> {
    let mean = results.iter().next()?.1.measure(Measure::Cover).mean()?;
    let (flag, runs) =
        ((mean, format!("mean: {}", percent(mean))), count(results.covers.len() as u64, "run"));
    Some(panels(&[histogram(&results.covers, flag, Scale::Percent, ["Cover", "Runs", &runs])], 1, (860, 380)))
}

fn title_of(parameter: &Parameter) -> String {
    let unit = match parameter.name {
        "warming" => " (°C)",
        "damage" => " (cells)",
        _ => "",
    };
    capitalised(parameter.about.noun) + unit
}

/// An axis for a setting, and the place of each of its values if they are all numbers.
fn axis_of(design: &Design, parameter: &Parameter) -> (Axis, Option<Vec<f64>>) {
    let listed = (parameter.listed)(&design.settings.lists);
    let numbers: Option<Vec<f64>> = listed.iter().map(|one| (parameter.value)(one)?.number()).collect();
    match &numbers {
        Some(places) => (Axis::around(&title_of(parameter), Scale::Number, places.iter().copied()), numbers),
        None => (Axis::named(&title_of(parameter), design.values(parameter)), None),
    }
}

fn main_effects(design: &Design, effects: &[Effect]) -> Canvas {
    let y =
        Axis::from_zero("Mean cover", Scale::Percent, effects.iter().flat_map(|effect| effect.means.clone()));
    let chart = |Effect { parameter, means, range, .. }: &Effect| {
        let (x, numbers) = axis_of(design, parameter);
        let place = |index: usize| numbers.as_ref().map_or(index as f64, |numbers| numbers[index]);
        let mut points = Vec::from_iter(means.iter().enumerate().map(|(index, &mean)| (place(index), mean)));
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        let shape = if numbers.is_some() { Shape::Line(points) } else { Shape::Dots(points) };
        Chart {
            x,
            y: y.clone(),
            marks: vec![shape.inked(Ink::Blue).labelled(format!("effect: {:.1} points", 100.0 * range))],
        }
    };
    panels(&Vec::from_iter(effects.iter().map(chart)), 2, PANEL)
}

fn grouped<'a>(
    all: impl IntoIterator<Item = (&'a Condition, &'a Tally)>,
    by: &[&Parameter],
) -> Vec<Group<'a>> {
    let mut groups: Vec<Group> = Vec::new();
    for one in all {
        let label = one.0.label(by);
        match groups.iter_mut().find(|(own, _)| *own == label) {
            Some((_, members)) => members.push(one),
            None => groups.push((label, vec![one])),
        }
    }
    groups
}

/// A panel for each measure, or if lines cannot tell all the conditions apart, a panel of cover for each group.
fn curves(results: &Results, Arrangement { along, by_line, by_panel }: &Arrangement) -> Canvas {
    let (x, numbers) = axis_of(results.design, along);
    let groups = grouped(results.iter(), by_panel);
    let site = &results.design.settings.site;
    let mut measures = Vec::from(MEASURES.map(Quantity::Last));
    measures.splice(1..1, site.has_damage.then_some(Quantity::RecoveredAfter));
    // A study area need not reach from the top row to the bottom.
    measures.retain(|&measure| site.outside == 0 || measure != Quantity::Last(Measure::Spanning));
    measures.push(Quantity::Last(Measure::LargestPatch));
    measures.truncate(if groups.len() == 1 { MEASURES.len() } else { 1 });
    let mut charts = Vec::new();
    for ((title, members), &measure) in
        groups.iter().flat_map(|group| measures.iter().map(move |measure| (group, measure)))
    {
        let heights = results
            .iter()
            .filter_map(|(_, tally)| estimate(tally, measure))
            .flat_map(|[_, low, high]| [low, high]);
        let (label, scale) = match measure {
            Quantity::Last(Measure::MoransI) => ("Clumping score".into(), Scale::Number),
            Quantity::Last(measure) => (measure.label().into(), measure.kind().into()),
            _ => (format!("{} to heal", capitalised(&plural(site.step()))), Scale::Number),
        };
        let marks = lines(&grouped(members.iter().copied(), by_line), measure, numbers.as_deref());
        charts.push((title, Chart { x: x.clone(), y: Axis::from_zero(&label, scale, heights), marks }));
    }

    let names = grouped(results.iter(), by_line);
    let mut key = Vec::from_iter(
        names
            .iter()
            .zip(SERIES_INKS)
            .map(|((name, _), ink)| (ink.full(), if name.is_empty() { "mean" } else { name })),
    );
    key.push(match numbers {
        _ if results.design.settings.replicates == 1 => (Tint::WHITE, "one run each"),
        Some(_) => (Ink::Blue.tint(0.2), "pale bands: 95% intervals"),
        None => (Tint::WHITE, "vertical lines: 95% intervals"),
    });
    let (width, title_height) = (2 * PANEL.0, if groups.len() == 1 { 0 } else { 34 });
    let top = 12 + draw_key(&mut Canvas::new(0, 0), &key, 90..width, 8);
    let mut canvas = Canvas::new(width, top + (PANEL.1 + title_height) * charts.len().div_ceil(2) as i32);
    draw_key(&mut canvas, &key, 90..width, 8);
    for ((title, chart), index) in charts.iter().zip(0..) {
        let (left, top) =
            (PANEL.0 * (index % 2), top + (PANEL.1 + title_height) * (index / 2) + title_height);
        canvas.text(
            title,
            left + PANEL.0 / 2 + 40,
            top - 8,
            Pen::centred(TEXT_SIZE, Tint::TEXT).fitting(title, PANEL.0 - 90),
        );
        chart.draw(&mut canvas, left..left + PANEL.0, top..top + PANEL.1);
    }
    canvas
}

/// A mean and its interval, clipped to what the measure can be.
fn estimate(tally: &Tally, measure: Quantity) -> Option<[f64; 3]> {
    let moments = tally.moments(measure);
    let mean = moments.mean()?;
    let (low, high) = measure.interval(&moments).unwrap_or((mean, mean));
    let floor = if measure == Quantity::Last(Measure::MoransI) { -1.0 } else { 0.0 };
    Some([
        mean,
        low.max(floor).min(mean),
        if matches!(
            measure,
            Quantity::Last(Measure::Patches | Measure::LargestPatch) | Quantity::RecoveredAfter
        ) {
            high
        } else {
            high.min(1.0).max(mean)
        },
    ])
}

fn lines(series: &[Group], measure: Quantity, numbers: Option<&[f64]>) -> Vec<Mark> {
    let (mut behind, mut in_front) = (Vec::new(), Vec::new());
    for (index, ((_, members), &ink)) in series.iter().zip(SERIES_INKS).enumerate() {
        let beside = 0.09 * (index as f64 - (series.len() - 1) as f64 / 2.0);
        let x = |place: usize| numbers.map_or(place as f64 + beside, |numbers| numbers[place]);
        let points = members
            .iter()
            .enumerate()
            .filter_map(|(place, (_, tally))| Some((x(place), estimate(tally, measure)?)));
        let mut points: Vec<_> = points.collect();
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        let [means, lows, highs] =
            [0, 1, 2].map(|part| Vec::from_iter(points.iter().map(|&(x, ys)| (x, ys[part]))));
        if numbers.is_some() {
            behind.push(
                Shape::Band(points.iter().map(|&(x, [_, low, high])| (x, low, high)).collect()).inked(ink),
            );
            in_front.extend(
                [lows, highs]
                    .map(|edge| Shape::Trace(edge).inked(ink))
                    .into_iter()
                    .filter(|_| series.len() > 1),
            );
            in_front.push(Shape::Line(means).inked(ink));
        } else {
            behind.extend(points.iter().map(|&(x, [_, low, high])| Shape::Stroke(x, low..high).inked(ink)));
            in_front.push(Shape::Dots(means).inked(ink));
        }
    }
    behind.into_iter().chain(in_front).collect()
}

fn heat_map(results: &Results) -> Option<Canvas> {
    let mut both: [&Parameter; 2] = results.design.varied().try_into().ok()?;
    both.sort_by_key(|parameter| results.design.values(parameter).len());
    let [across, along] = both;
    let (columns, rows) = (results.design.values(along), results.design.values(across));
    let places = |values: &[String]| values.iter().cloned().zip(0..).collect::<HashMap<String, i32>>();
    let (column_of, row_of) = (places(&columns), places(&rows));
    let cover = |tally: &Tally| tally.measure(Measure::Cover).mean().unwrap_or_default();
    let most = results.iter().map(|(_, tally)| cover(tally)).fold(1e-9, f64::max);

    let mut canvas = Canvas::new(1080, 150 + (70 * rows.len() as i32).clamp(200, 640));
    let (wide, high) = (columns.len() as i32, rows.len() as i32);
    let chart = Chart {
        x: Axis::named(&title_of(along), columns),
        y: Axis::named(&title_of(across), rows),
        marks: Vec::new(),
    };
    let (height, mut any_died) = (canvas.height, false);
    let (xs, ys) = chart.draw(&mut canvas, 0..1080, 44..height);
    for (condition, tally) in results.iter() {
        let (column, row) = (column_of[&condition.shown(along)], row_of[&condition.shown(across)]);
        let x = |step| xs.start + (xs.end - xs.start) * step / wide;
        let y = |step| ys.end - (ys.end - ys.start) * step / high;
        let strength = cover(tally) / most;
        let always_died = tally.moments(Quantity::DiedAt).count() == tally.measure(Measure::Cover).count()
            && strength == 0.0;
        any_died |= always_died;
        canvas.fill(
            x(column)..x(column + 1),
            y(row + 1)..y(row),
            if always_died { DIED } else { Ink::Blue.tint(strength) },
        );
        if x(1) - x(0) >= 70 && y(0) - y(1) >= 28 {
            let pen = Pen::centred(TEXT_SIZE - 3, if strength > 0.6 { Tint::WHITE } else { Tint::TEXT });
            let (x, y) = ((x(column) + x(column + 1)) / 2, (y(row) + y(row + 1)) / 2);
            canvas.text(&format!("{:.1}%", 100.0 * cover(tally)), x, y, pen);
        }
    }

    let (pen, label) = (Pen::left(TEXT_SIZE, Tint::TEXT), "Mean cover:  0%");
    let bar = xs.start + pen.width(label) + 10;
    canvas.text(label, xs.start, 26, pen);
    (0..32).for_each(|step| {
        canvas.fill(bar + 8 * step..bar + 8 * step + 8, 16..36, Ink::Blue.tint(f64::from(step) / 31.0))
    });
    canvas.outline(bar..bar + 256, 16..36, 1, Tint::QUIET);
    canvas.text(&percent(most), bar + 266, 26, pen);
    if any_died {
        draw_key(&mut canvas, &[(DIED, "every mat died out")], bar + 380..1080, 10);
    }
    Some(canvas)
}
