//! A sweep's curves and heat map.

use crate::analysis::{Kind, Measure};
use crate::error::Result;
use crate::model::Parameter;
use crate::report::figure::{
    Axis, Canvas, Chart, Figure, Ink, Mark, Pen, Scale, Shape, TEXT_SIZE, Tint, draw_key,
};
use crate::study::sweep::{Condition, Results, Tally};
use crate::words::percent;

pub const CURVES: &str = "curves.png";
pub const HEAT_MAP: &str = "heatmap.png";

const SERIES_INKS: &[Ink] = Ink::ALL.split_at(1).1;
const PANELS: [Measure; 4] = [Measure::Cover, Measure::Patches, Measure::MoransI, Measure::Spanning];

pub fn draw(results: &Results) -> Result<Vec<Figure>> {
    let mut figures = Vec::new();
    // The setting with most values goes along the x axis, and a numeric one wins a tie.
    let Some(along) =
        results.design.varied().into_iter().max_by_key(|setting| results.design.values(setting).len())
    else {
        return Ok(figures);
    };
    let others: Vec<&Parameter> =
        results.design.varied().iter().copied().filter(|setting| setting.name != along.name).collect();
    if let [across] = others[..] {
        figures.push((HEAT_MAP.into(), heat_map(results, along, across).raster().png()?));
    }
    if results.design.conditions.len() / results.design.values(along).len() <= SERIES_INKS.len() {
        figures.push((CURVES.into(), curves(results, along, &others).raster().png()?));
    }
    Ok(figures)
}

fn capitalised(name: &str) -> String {
    name[..1].to_uppercase() + &name[1..]
}

fn curves(results: &Results, along: &Parameter, others: &[&Parameter]) -> Canvas {
    let mut series: Vec<(String, Vec<(&Condition, &Tally)>)> = Vec::new();
    for outcome in results.iter() {
        let label = outcome.0.label(others);
        match series.iter_mut().find(|(own, _)| *own == label) {
            Some((_, outcomes)) => outcomes.push(outcome),
            None => series.push((label, vec![outcome])),
        }
    }
    let numbers: Option<Vec<f64>> =
        series[0].1.iter().map(|(condition, _)| (along.value)(&condition.values)?.number()).collect();
    let x = match &numbers {
        Some(numbers) => Axis::around(&capitalised(along.about.noun), Scale::Number, numbers.iter().copied()),
        None => Axis::named(&capitalised(along.about.noun), results.design.values(along)),
    };

    let chart = |measure: Measure| {
        let scale = if matches!(measure.kind(), Kind::Share | Kind::YesOrNo) {
            Scale::Percent
        } else {
            Scale::Number
        };
        let (mut behind, mut in_front, mut heights) = (Vec::<Mark>::new(), Vec::new(), Vec::new());
        for (index, ((_, outcomes), ink)) in series.iter().zip(SERIES_INKS.iter().copied()).enumerate() {
            let beside = 0.09 * (index as f64 - (series.len() - 1) as f64 / 2.0);
            let point = |(place, (_, tally)): (usize, &(&Condition, &Tally))| {
                let moments = tally.measure(measure);
                let (low, high) = moments.ci95().or(moments.mean().map(|mean| (mean, mean)))?;
                let floor = if measure == Measure::MoransI { -1.0 } else { 0.0 };
                let ceiling = if scale == Scale::Percent { 1.0 } else { high };
                let x = numbers.as_ref().map_or(place as f64 + beside, |numbers| numbers[place]);
                Some((x, moments.mean()?, low.max(floor), high.min(ceiling)))
            };
            let mut points: Vec<_> = outcomes.iter().enumerate().filter_map(point).collect();
            points.sort_by(|a, b| a.0.total_cmp(&b.0));
            heights.extend(points.iter().flat_map(|&(_, _, low, high)| [low, high]));
            let means = points.iter().map(|&(x, mean, ..)| (x, mean)).collect();
            if numbers.is_some() {
                let spans: Vec<_> = points.iter().map(|&(x, _, low, high)| (x, low, high)).collect();
                let (lows, highs) = spans.iter().map(|&(x, low, high)| ((x, low), (x, high))).unzip();
                in_front.extend(
                    [lows, highs]
                        .map(|edge| Shape::Trace(edge).inked(ink))
                        .into_iter()
                        .filter(|_| series.len() > 1),
                );
                behind.push(Shape::Band(spans).inked(ink));
                in_front.push(Shape::Line(means).inked(ink));
            } else {
                behind.extend(points.iter().map(|&(x, _, low, high)| Shape::Stroke(x, low..high).inked(ink)));
                in_front.push(Shape::Dots(means).inked(ink));
            }
        }
        behind.append(&mut in_front);
        Chart { x: x.clone(), y: Axis::from_zero(measure.label(), scale, heights), marks: behind }
    };

    let note = match (results.design.settings.replicates, &numbers) {
        (1, _) => "one run each",
        (_, Some(_)) => "mean; bands are 95% intervals",
        (_, None) => "mean; bars are 95% intervals",
    };
    let mut key: Vec<(Tint, &str)> = series
        .iter()
        .zip(SERIES_INKS.iter().copied())
        .map(|((label, _), ink)| (ink.full(), label.as_str()))
        .collect();
    if others.is_empty() {
        key[0].1 = note
    } else {
        key.push((Tint::WHITE, note))
    }
    let top = 12 + draw_key(&mut Canvas::new(0, 0), &key, 100..1200, 8);
    let mut canvas = Canvas::new(1200, top + 760);
    draw_key(&mut canvas, &key, 100..1200, 8);
    for (panel, index) in PANELS.into_iter().zip(0..) {
        let (left, top) = (600 * (index % 2), top + 380 * (index / 2));
        chart(panel).draw(&mut canvas, left..left + 600, top..top + 380);
    }
    canvas
}

fn heat_map(results: &Results, along: &Parameter, across: &Parameter) -> Canvas {
    let (columns, rows) = (results.design.values(along), results.design.values(across));
    let places = |values: &[String]| {
        values.iter().cloned().zip(0..).collect::<std::collections::HashMap<String, i32>>()
    };
    let (column_of, row_of) = (places(&columns), places(&rows));
    let cover = |tally: &Tally| tally.measure(Measure::Cover).mean().unwrap_or_default();
    let most = results.iter().map(|(_, tally)| cover(tally)).fold(1e-9, f64::max);

    let mut canvas = Canvas::new(1200, 150 + (70 * rows.len() as i32).clamp(200, 640));
    let (wide, high) = (columns.len() as i32, rows.len() as i32);
    let chart = Chart {
        x: Axis::named(&capitalised(along.about.noun), columns),
        y: Axis::named(&capitalised(across.about.noun), rows),
        marks: Vec::new(),
    };
    let height = canvas.height;
    let (xs, ys) = chart.draw(&mut canvas, 0..1200, 44..height);
    for (condition, tally) in results.iter() {
        let (column, row) = (column_of[&condition.shown(along)], row_of[&condition.shown(across)]);
        let x = |step| xs.start + (xs.end - xs.start) * step / wide;
        let y = |step| ys.end - (ys.end - ys.start) * step / high;
        let strength = cover(tally) / most;
        canvas.fill(x(column)..x(column + 1), y(row + 1)..y(row), Ink::Blue.tint(strength));
        if x(1) - x(0) >= 76 && y(0) - y(1) >= 28 {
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
    canvas
}
