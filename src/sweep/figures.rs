//! A sweep's figures. Whatever was varied, at least one of them shows it.

use std::collections::HashMap;

use plotters::style::colors::colormaps::ViridisRGB;

use super::{Condition, Design, Effect, Quantity, Results, Tally};
use crate::chart::colour::{BLACK, BLUE, DISTINCT, ORANGE, QUIET, RGBColor, WHITE, tint};
use crate::chart::{Axis, Body, Chart, Entry, Mark, Panel, Series, Sheet, Ticks, histogram};
use sim::model::Parameter;
use sim::stats::Measure;
use sim::wording::{capitalised, count, percent, plural};

const MEASURES: [Measure; 4] = [Measure::Cover, Measure::Patches, Measure::MoransI, Measure::Spanning];
const MOST_PANELS: usize = 12;
const DIED: RGBColor = tint(ORANGE, 0.45);
const PANEL: (u32, u32) = (600, 380);

type Group<'a> = (String, Vec<(&'a Condition, &'a Tally)>);

/// Which varied settings go along the x axis, which tell lines apart, and which tell panels apart.
pub struct Arrangement {
    pub along: &'static Parameter,
    by_line: Vec<&'static Parameter>,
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
        let lined = (0..=by_panel.len()).rfind(|&some| combinations(&by_panel[..some]) <= DISTINCT.len())?;
        let by_line = by_panel.drain(..lined).collect();
        (combinations(&by_panel) <= MOST_PANELS).then_some(Self { along, by_line, by_panel })
    }
}

pub fn draw(name: &str, results: &Results, effects: &[Effect]) -> Option<Sheet> {
    match name {
        "covers.png" => covers(results),
        "effects.png" => Some(main_effects(results.design, effects)),
        "heatmap.png" => heat_map(results),
        _ => Arrangement::of(results.design).map(|arrangement| curves(results, &arrangement)),
    }
}

fn covers(results: &Results) -> Option<Sheet> {
    let mean = results.iter().next()?.1.measure(Measure::Cover).mean()?;
    let flag = (mean, format!("mean: {}", percent(mean)));
    let runs = count(results.covers.len() as u64, "run");
    let chart = histogram(&results.covers, flag, Ticks::Percent, ["Cover", "Runs", &runs]);
    Some(Sheet::of_charts([chart], (860, 380)))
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
        Some(places) => (Axis::around(&title_of(parameter), Ticks::Number, places.iter().copied()), numbers),
        None => (Axis::named(&title_of(parameter), design.values(parameter)), None),
    }
}

fn main_effects(design: &Design, effects: &[Effect]) -> Sheet {
    let y =
        Axis::from_zero("Mean cover", Ticks::Percent, effects.iter().flat_map(|effect| effect.means.clone()));
    let chart = |Effect { parameter, means, range, .. }: &Effect| {
        let (x, numbers) = axis_of(design, parameter);
        let place = |index: usize| numbers.as_ref().map_or(index as f64, |numbers| numbers[index]);
        let mut points = Vec::from_iter(means.iter().enumerate().map(|(index, &mean)| (place(index), mean)));
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        let shape = if numbers.is_some() { Mark::Line(points) } else { Mark::Dots(points) };
        let label = format!("effect: {:.1} points", 100.0 * range);
        Chart { x, y: y.clone(), series: vec![shape.coloured(BLUE).labelled(label)] }
    };
    Sheet::of_charts(effects.iter().map(chart), PANEL)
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
fn curves(results: &Results, Arrangement { along, by_line, by_panel }: &Arrangement) -> Sheet {
    let (x, numbers) = axis_of(results.design, along);
    let groups = grouped(results.iter(), by_panel);
    let site = &results.design.settings.site;
    let mut measures = Vec::from(MEASURES.map(Quantity::Last));
    measures.splice(1..1, site.has_damage.then_some(Quantity::RecoveredAfter));
    // A study area need not reach from the top row to the bottom.
    measures.retain(|&measure| site.outside == 0 || measure != Quantity::Last(Measure::Spanning));
    measures.push(Quantity::Last(Measure::LargestPatch));
    measures.truncate(if groups.len() == 1 { MEASURES.len() } else { 1 });
    let names = grouped(results.iter(), by_line);
    let (colours, mut panels) = (colours(&names, by_line), Vec::new());
    for ((title, members), &measure) in
        groups.iter().flat_map(|group| measures.iter().map(move |measure| (group, measure)))
    {
        let estimates = results.iter().filter_map(|(_, tally)| estimate(tally, measure));
        let heights = estimates.flat_map(|[_, low, high]| [low, high]);
        let (label, scale) = match measure {
            Quantity::Last(Measure::MoransI) => ("Clumping score".into(), Ticks::Number),
            Quantity::Last(measure) => (measure.label().into(), measure.kind().into()),
            _ => (format!("{} to heal", capitalised(&plural(site.step()))), Ticks::Number),
        };
        let series = lines(&grouped(members.iter().copied(), by_line), &colours, measure, numbers.as_deref());
        let chart = Chart { x: x.clone(), y: Axis::from_zero(&label, scale, heights), series };
        panels.push(Panel::titled(title, "", Body::Chart(chart, PANEL)));
    }

    let sample = |points| if numbers.is_some() { Mark::Line(points) } else { Mark::Dots(points) };
    let means = names.iter().zip(&colours).map(|((name, _), &colour)| {
        sample(vec![(0.0, 0.0); names[0].1.len() / groups.len()])
            .coloured(colour)
            .labelled(if name.is_empty() { "mean" } else { name })
    });
    let mut key = Vec::from_iter(means.filter_map(|series| series.entry()));
    let interval = if numbers.is_some() { Mark::Band(Vec::new()) } else { Mark::Interval(0.0, 0.0..0.0) };
    if results.design.settings.replicates == 1 {
        key.push(Entry::remark("one run each"));
    } else {
        let colour = if let [only] = colours[..] { only } else { QUIET };
        key.extend(interval.coloured(colour).labelled("95% interval").entry());
    }
    Sheet { panels, across: 2, key, caveat: None }
}

/// A colour for each line. The values of a numeric setting get colours in their order: from dark to
/// light if that setting alone tells the lines apart, and otherwise from pale to strong within a hue.
fn colours(lines: &[Group], by: &[&Parameter]) -> Vec<RGBColor> {
    let conditions = Vec::from_iter(lines.iter().map(|(_, members)| members[0].0));
    let numbers = |parameter: &Parameter| -> Option<Vec<f64>> {
        conditions.iter().map(|condition| (parameter.value)(&condition.values)?.number()).collect()
    };
    let Some((ordered, numbers)) = by.iter().rev().find_map(|one| Some((one.name, numbers(one)?))) else {
        return DISTINCT[..lines.len()].into();
    };
    let mut distinct = numbers.clone();
    distinct.sort_by(f64::total_cmp);
    distinct.dedup();
    let rank = |number| {
        distinct.partition_point(|&other| other < number) as f64 / (distinct.len() - 1).max(1) as f64
    };
    let others = Vec::from_iter(by.iter().copied().filter(|one| one.name != ordered));
    let mut hues = Vec::new();
    let colour = |(condition, number): (&&Condition, f64)| {
        if others.is_empty() {
            // The yellow end would not show on white.
            return ViridisRGB::get_color(0.85 * rank(number));
        }
        let label = condition.label(&others);
        let hue = hues.iter().position(|known| *known == label).unwrap_or_else(|| {
            hues.push(label);
            hues.len() - 1
        });
        tint(DISTINCT[hue], 0.4 + 0.6 * rank(number))
    };
    conditions.iter().zip(numbers).map(colour).collect()
}

/// A mean and its interval, clipped to what the measure can be.
fn estimate(tally: &Tally, measure: Quantity) -> Option<[f64; 3]> {
    let moments = tally.moments(measure);
    let mean = moments.mean()?;
    let (low, high) = measure.interval(&moments).unwrap_or((mean, mean));
    let floor = if measure == Quantity::Last(Measure::MoransI) { -1.0 } else { 0.0 };
    let is_unbounded = matches!(
        measure,
        Quantity::Last(Measure::Patches | Measure::LargestPatch) | Quantity::RecoveredAfter
    );
    Some([mean, low.max(floor).min(mean), if is_unbounded { high } else { high.min(1.0).max(mean) }])
}

fn lines(series: &[Group], colours: &[RGBColor], measure: Quantity, numbers: Option<&[f64]>) -> Vec<Series> {
    let (mut behind, mut in_front) = (Vec::new(), Vec::new());
    // Many bands that coincide would add up to a dark slab.
    let strength = (2.5 / series.len() as f64).min(1.0);
    for (index, ((_, members), &colour)) in series.iter().zip(colours).enumerate() {
        let beside = 0.09 * (index as f64 - (series.len() - 1) as f64 / 2.0);
        let x = |place: usize| numbers.map_or(place as f64 + beside, |numbers| numbers[place]);
        let estimates = members.iter().map(|(_, tally)| estimate(tally, measure)).enumerate();
        let mut points = Vec::from_iter(estimates.filter_map(|(place, found)| Some((x(place), found?))));
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        let means = Vec::from_iter(points.iter().map(|&(x, [mean, ..])| (x, mean)));
        let spans = points.iter().map(|&(x, [_, low, high])| (x, low, high));
        if numbers.is_some() {
            behind.push(Mark::Band(spans.collect()).coloured(tint(colour, strength)));
            in_front.push(Mark::Line(means).coloured(colour));
        } else {
            behind.extend(spans.map(|(x, low, high)| Mark::Interval(x, low..high).coloured(colour)));
            in_front.push(Mark::Dots(means).coloured(colour));
        }
    }
    behind.into_iter().chain(in_front).collect()
}

fn heat_map(results: &Results) -> Option<Sheet> {
    let mut both: [&Parameter; 2] = results.design.varied().try_into().ok()?;
    both.sort_by_key(|parameter| results.design.values(parameter).len());
    let [across, along] = both;
    let (columns, rows) = (results.design.values(along), results.design.values(across));
    let places = |values: &[String]| values.iter().cloned().zip(0..).collect::<HashMap<String, i32>>();
    let (column_of, row_of) = (places(&columns), places(&rows));
    let most = results.iter().map(|(_, tally)| tally.mean_cover()).fold(1e-9, f64::max);

    let height = 110 + (70 * rows.len() as u32).clamp(200, 640);
    let has_room_for_numbers = columns.len() <= 10 && rows.len() <= 20;
    let (mut squares, mut numbers, mut any_died) = (Vec::new(), Vec::new(), false);
    for (condition, tally) in results.iter() {
        let x = f64::from(column_of[&condition.shown(along)]);
        let y = f64::from(row_of[&condition.shown(across)]);
        let strength = tally.mean_cover() / most;
        let always_died = tally.moments(Quantity::DiedAt).count() == tally.measure(Measure::Cover).count()
            && strength == 0.0;
        any_died |= always_died;
        let square = Mark::Bars(vec![[(x - 0.5, y - 0.5), (x + 0.5, y + 0.5)]]);
        squares.push(square.coloured(if always_died { DIED } else { tint(BLUE, strength) }));
        if has_room_for_numbers {
            let number = Mark::Words((x, y), format!("{:.1}%", 100.0 * tally.mean_cover()));
            numbers.push(number.coloured(if strength > 0.6 { WHITE } else { BLACK }));
        }
    }
    squares.extend(numbers);
    let (x, y) = (Axis::named(&title_of(along), columns), Axis::named(&title_of(across), rows));
    let chart = Chart { x, y, series: squares };
    let mut key = vec![Entry::ramp("Mean cover", ["0%", &percent(most)], |strength| tint(BLUE, strength))];
    key.extend(any_died.then(|| Entry::square(DIED, "every mat died out")));
    Some(Sheet { key, ..Sheet::of_charts([chart], (1120, height)) })
}
