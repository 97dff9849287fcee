//! The pass over a run that writes its plots and `stats.csv`, and keeps what the memo needs.

use std::io::Write;

use super::Row;
use super::emit::{self, Emit};
use crate::analysis::Stats;
use crate::error::{Error, IoContext, Result};
use crate::grid::Grid;
use crate::progress::Progress;
use crate::report::figure::Spy;
use crate::store::Folder;
use crate::study::Schedule;
use crate::study::single::{Frame, Plan, Single};
use crate::words::count;

const MOST_ANIMATED: u64 = 100;
const MOST_CHARTED: u64 = 500;
const MOST_TABULATED: u64 = 11;
const MOST_IN_MEMO: u64 = 4;
/// Two plots fit side by side on a page.
const PLOT_INCHES: f64 = 2.9;

/// What is kept of a run. None of it grows with the number of iterations.
pub struct Kept {
    pub last_board: Grid,
    /// A few evenly spaced rows, the first and last among them.
    pub table: Vec<Row>,
    pub chart: Vec<Row>,
    pub gif: Vec<gif::Frame<'static>>,
    /// Iterations and their PNGs, for the page's slider and for the memo's text.
    pub slides: Vec<(u64, Vec<u8>)>,
    pub in_memo: Vec<(u64, Vec<u8>)>,
}

struct Drawn {
    row: Row,
    png: Option<Vec<u8>>,
    gif: Option<gif::Frame<'static>>,
}

fn subtitle(single: &Single, stats: &Stats) -> String {
    let model = single.experiment.model;
    let rule = match model.preset_name() {
        Some("yellowstone") => "Yellowstone rule".into(),
        Some(_) => "Classic rule".into(),
        None => model.to_string(),
    };
    let seed = single.experiment.used_seed().map(|seed| format!("  ·  seed {seed}")).unwrap_or_default();
    format!("{rule}{seed}  ·  {}", count(stats.population, "live cell"))
}

pub fn write(
    single: &Single,
    plan: &Plan,
    emit: Emit,
    folder: Option<&Folder>,
    progress: &dyn Progress,
) -> Result<Kept> {
    match folder.filter(|_| emit.stats) {
        Some(folder) => {
            folder.stage(emit::STATS, |out| pass(single, plan, emit, Some(folder), out, progress))
        }
        None => pass(single, plan, emit, folder, &mut std::io::sink(), progress),
    }
}

fn pass(
    single: &Single,
    plan: &Plan,
    emit: Emit,
    folder: Option<&Folder>,
    stats: &mut dyn Write,
    progress: &dyn Progress,
) -> Result<Kept> {
    let when = |wanted: bool, schedule: Schedule| wanted.then_some(schedule);
    let holds =
        |schedule: Option<Schedule>, iteration| schedule.is_some_and(|schedule| schedule.contains(iteration));
    let tabulated = plan.measured.thinned(MOST_TABULATED);
    let measured = when(emit.stats, plan.measured);
    let charted = when(emit.memo, plan.measured.thinned(MOST_CHARTED));
    let plotted = when(emit.plots, plan.plotted);
    let in_memo = when(emit.memo, plan.plotted.thinned(MOST_IN_MEMO));
    let slides = when(emit.memo, plan.plotted.thinned(MOST_ANIMATED));
    let animated = when(emit.gif, plan.plotted.thinned(MOST_ANIMATED));
    let drawn: Vec<Schedule> = [plotted, in_memo, slides, animated].into_iter().flatten().collect();
    let visited: Vec<Schedule> =
        [Some(tabulated), measured, charted].into_iter().flatten().chain(drawn.clone()).collect();

    let edges = single.experiment.model.edges();
    let spy = (!drawn.is_empty())
        .then(|| single.window(&drawn, progress))
        .transpose()?
        .map(|window| Spy::new(window, edges));
    let draw = |Frame { iteration, grid, stats }: Frame| {
        let mut result = Drawn { row: Row { iteration, stats }, png: None, gif: None };
        let (Some(spy), Some(folder)) = (&spy, folder) else { return Ok(result) };
        if !drawn.iter().any(|schedule| schedule.contains(iteration)) {
            return Ok(result);
        }
        let canvas = spy.draw(grid, &format!("Biomat Iteration# {iteration}"), &subtitle(single, &stats));
        let png = canvas.png_of_width(PLOT_INCHES)?;
        if holds(plotted, iteration) || holds(in_memo, iteration) {
            folder.stage_bytes(&emit::plot_name(iteration, plan.measured.last), &png)?;
        }
        result.png = (holds(slides, iteration) || holds(in_memo, iteration)).then_some(png);
        result.gif = holds(animated, iteration).then(|| canvas.gif_frame());
        Ok(result)
    };

    let path = folder.map(|folder| folder.path().join(emit::STATS)).unwrap_or_default();
    let mut csv = csv::WriterBuilder::new().has_headers(false).from_writer(stats);
    let failed = |error: csv::Error| match error.into_kind() {
        csv::ErrorKind::Io(source) => Error::Io { action: "write", path: path.clone(), source },
        other => Error::report(format!("{other:?}")),
    };
    csv.write_record(["iteration"].iter().chain(&Stats::COLUMNS)).map_err(failed)?;
    let (mut table, mut chart, mut gif, mut kept_slides, mut kept_in_memo) =
        (vec![], vec![], vec![], vec![], vec![]);
    let last_board = single.replay(&visited, progress, draw, |Drawn { row, png, gif: frame }| {
        let iteration = row.iteration;
        table.extend(tabulated.contains(iteration).then_some(row));
        chart.extend(holds(charted, iteration).then_some(row));
        gif.extend(frame);
        if let Some(png) = png {
            kept_in_memo.extend(holds(in_memo, iteration).then(|| (iteration, png.clone())));
            kept_slides.extend(holds(slides, iteration).then_some((iteration, png)));
        }
        if holds(measured, iteration) {
            csv.serialize((iteration, row.stats)).map_err(failed)
        } else {
            Ok(())
        }
    })?;
    csv.flush().trying_to("write", &path)?;
    Ok(Kept { last_board, table, chart, gif, slides: kept_slides, in_memo: kept_in_memo })
}
