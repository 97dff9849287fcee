//! A fit's figures.

use crate::analysis::plot::Plot;
use crate::error::Result;
use crate::grid::{Rect, Size};
use crate::model::{Edges, Site};
use crate::report::figure::{
    Axis, Backdrop, Canvas, Chart, Ink, LIVE, Mark, OUTSIDE, Pen, Ramp, Scale, Shape, TEXT_SIZE, Tiles, Tint,
    View, draw_key, panels,
};
use crate::study::fit::{Findings, Forecast, Point};
use crate::words::{capitalised, count, percent, plural};

pub const STEMS: [&str; 5] = ["data", "likeness", "transitions", "forecast", "outlook"];

const WIDTH: i32 = 1080;
const TITLE: Pen = Pen::centred(TEXT_SIZE, Tint::TEXT);
const DAMAGE: Tint = Ink::Vermilion.full();
const MOST_VIEWS: usize = 4;
/// With smaller cells a texture could not be judged, so a larger board is shown by a part.
const SMALLEST_CELL: i32 = 2;

pub fn draw(name: &str, findings: &Findings) -> Result<Option<Canvas>> {
    Ok(match (name, &findings.forecast) {
        ("data.png", _) => Some(views(findings)?),
        ("likeness.png", _) => Some(likeness(findings)?),
        ("transitions.png", _) => Some(transitions(findings)),
        ("forecast.png", Some(forecast)) => Some(chances(findings, forecast)?),
        ("outlook.png", Some(forecast)) => Some(outlook(findings, forecast)),
        _ => None,
    })
}

fn backdrop(plot: &Plot) -> Result<Backdrop> {
    let inside = plot.inside().map(|inside| inside.try_clone().map(Into::into)).transpose()?;
    Ok(Backdrop(Some(Site::of(plot.size(), inside, None)?.into())))
}

/// The same window of each plot, under its title and its cover.
fn side_by_side(plots: &[(String, &Plot)], window: Rect) -> Result<Canvas> {
    // Cells take whole pixels, so the sheet gives or takes a third to suit them.
    let share = WIDTH / plots.len().max(2) as i32;
    let (view, backdrop) = (View::fitting(window, 4 * share / 3 - 14, 400), backdrop(plots[0].1)?);
    let room = (view.width() + 24).max(2 * share / 3);
    let mut canvas = Canvas::new(room * plots.len() as i32, view.height() + 122);
    for ((title, plot), index) in plots.iter().zip(0..) {
        let (middle, cover) =
            (room * index + room / 2, plot.domain().cover(plot.cells()).unwrap_or_default());
        canvas.text(title, middle, 20, TITLE.fitting(title, room - 10));
        canvas.text(
            &format!("cover {}", percent(cover)),
            middle,
            50,
            Pen::centred(TEXT_SIZE - 2, Tint::QUIET),
        );
        view.draw(&backdrop, &mut canvas, (middle - view.width() / 2, 72), plot.cells(), Edges::Dead);
    }
    let part = format!("shown: {} cells of each", window.size);
    let mut key = Vec::from_iter([(LIVE, "alive")].into_iter().chain(backdrop.outside()));
    key.extend((window.size != plots[0].1.size()).then_some((Tint::WHITE, part.as_str())));
    let (width, height) = (canvas.width, canvas.height);
    draw_key(&mut canvas, &key, 20..width, height - 38);
    Ok(canvas)
}

fn views(Findings { data, site, .. }: &Findings) -> Result<Canvas> {
    let (last, shown) = (data.plots.len() - 1, data.plots.len().min(MOST_VIEWS));
    let title = |view: usize| {
        if last == 0 {
            "The plot".into()
        } else {
            format!("{} {}", capitalised(site.step()), data.times[view])
        }
    };
    let picked = (0..shown).map(|place| place * last / (shown - 1).max(1));
    side_by_side(&Vec::from_iter(picked.map(|view| (title(view), &*data.plots[view]))), data.size.at(0, 0))
}

fn likeness(Findings { adequacy, .. }: &Findings) -> Result<Canvas> {
    let (whole, side) = (
        adequacy.shown[0].cells().frame(),
        ((WIDTH / adequacy.shown.len() as i32 - 14) / SMALLEST_CELL) as usize,
    );
    let title = |index| if index == 0 { "The data".into() } else { format!("Simulated mat {index}") };
    let plots = Vec::from_iter(adequacy.shown.iter().enumerate().map(|(index, plot)| (title(index), plot)));
    side_by_side(&plots, whole.centred(Size::new(side, side)).intersection(whole))
}

fn transitions(Findings { fit, .. }: &Findings) -> Canvas {
    let chart = |(state, label): (u8, &str)| {
        let rows = || fit.transitions.iter().filter(|row| row.state == state && row.cells > 0);
        let changed = |alive: f64, cells: u64| (f64::from(state) - alive / cells as f64).abs();
        let counted = Vec::from_iter(
            rows().map(|row| (row.neighbours as f64, changed(row.alive_next as f64, row.cells))),
        );
        let fitted =
            Vec::from_iter(rows().map(|row| (row.neighbours as f64, changed(row.expected, row.cells))));
        let by_luck = rows().zip(&fitted).map(|(row, &(count, chance))| {
            let reach = 1.96 * (chance * (1.0 - chance) / row.cells as f64).sqrt();
            (count, (chance - reach).max(0.0), (chance + reach).min(1.0))
        });
        let by_luck = Vec::from_iter(by_luck);
        Chart {
            x: Axis::named("Live neighbours", Vec::from_iter((0..5).map(|count: u8| count.to_string()))),
            y: Axis::from_zero(
                label,
                Scale::Percent,
                counted.iter().map(|point| point.1).chain(by_luck.iter().map(|span| span.2)),
            ),
            marks: vec![
                Shape::Band(by_luck).inked(Ink::Orange),
                Shape::Line(fitted).inked(Ink::Orange).labelled("fitted"),
                Shape::Dots(counted).inked(Ink::Blue).labelled("counted"),
            ],
        }
    };
    panels(&[(0, "Bare cells filled"), (1, "Live cells lost")].map(chart), 2, (500, 360))
}

fn chances(Findings { data, site, .. }: &Findings, forecast: &Forecast) -> Result<Canvas> {
    let (plot, size, room) = (data.last(), data.size, WIDTH / 2);
    let view = View::fitting(size.at(0, 0), room - 30, 520);
    let mut canvas = Canvas::new(WIDTH, view.height() + 100);
    let (left, backdrop) = ((room - view.width()) / 2, backdrop(plot)?);
    canvas.text("At the last visit", room / 2, 22, TITLE);
    canvas.text(
        &format!("{} later", capitalised(&count(forecast.iterations, site.step()))),
        3 * room / 2,
        22,
        TITLE,
    );
    view.draw(&backdrop, &mut canvas, (left, 48), plot.cells(), Edges::Dead);

    let tint_of = |chance| Ink::Blue.tint(chance);
    let blocks = Size::new(size.rows.div_ceil(view.block), size.cols.div_ceil(view.block));
    let damage = site
        .site(size)?
        .and_then(|site| site.damage)
        .map(|damage| damage.cells.resampled(blocks))
        .transpose()?;
    let is_damaged = |row, col| {
        row < blocks.rows && col < blocks.cols && damage.as_ref().is_some_and(|cells| cells.get(row, col))
    };
    let tint = |(row, col): (usize, usize)| {
        let beside = [(row.wrapping_sub(1), col), (row + 1, col), (row, col.wrapping_sub(1)), (row, col + 1)];
        if !is_damaged(row, col) && beside.iter().any(|&(row, col)| is_damaged(row, col)) {
            return DAMAGE;
        }
        let (row, col) = size.under(blocks, row, col);
        if plot.inside().is_none_or(|inside| inside.get(row, col)) {
            tint_of(forecast.chances[row * size.cols + col])
        } else {
            OUTSIDE
        }
    };
    let (corner, pitch) =
        ((room + left, 48), (view.width() / blocks.cols as i32, view.height() / blocks.rows as i32));
    canvas.tiles(Tiles {
        corner,
        pitch,
        gap: 0,
        across: blocks.cols,
        tints: blocks.places().map(tint).collect(),
    });
    canvas.outline(corner.0..corner.0 + view.width(), 48..48 + view.height(), 1, Tint::QUIET);
    let ramp = Ramp {
        label: "chance of being alive:".into(),
        ends: ["0%", "100%"].map(String::from),
        tint: tint_of,
    };
    let y = canvas.height - 24;
    ramp.draw(&mut canvas, y, Pen::left(TEXT_SIZE, Tint::TEXT));
    let key = Vec::from_iter(backdrop.outside().into_iter().chain(damage.map(|_| (DAMAGE, "damage"))));
    draw_key(&mut canvas, &key, 20..room, y - 16);
    Ok(canvas)
}

fn outlook(Findings { data, site, fit, .. }: &Findings, forecast: &Forecast) -> Canvas {
    let last = data.iterations[data.iterations.len() - 1] as f64;
    let seen = Vec::from_iter(
        data.iterations.iter().zip(&data.covers).map(|(&time, &cover)| (time as f64 - last, cover)),
    );
    let means = |curve: &[Point]| {
        Shape::Line(curve.iter().map(|point| (point.iteration as f64, point.mean)).collect())
    };
    let band = Shape::Band(
        forecast.curve.iter().map(|point| (point.iteration as f64, point.low, point.high)).collect(),
    );
    let curves = || forecast.curve.iter().chain(forecast.untouched.iter().flatten());
    let covers = curves().flat_map(|point| [point.low, point.high]).chain(data.covers.iter().copied());
    let x = Axis::around(
        &format!("{} from the last visit", capitalised(&plural(site.step()))),
        Scale::Whole,
        [-last, forecast.iterations as f64],
    );
    let mut marks: Vec<Mark> =
        Vec::from_iter(fit.exact_rule.is_none().then(|| band.inked(Ink::Blue).labelled("95% of futures")));
    marks.extend(forecast.untouched.as_ref().map(|curve| means(curve).grey().labelled("left alone")));
    marks.extend([
        means(&forecast.curve).inked(Ink::Blue).labelled("forecast"),
        Shape::Dots(seen).inked(Ink::Vermilion).labelled("measured"),
    ]);
    panels(&[Chart { x, y: Axis::from_zero("Cover", Scale::Percent, covers), marks }], 1, (900, 380))
}
