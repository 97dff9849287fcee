//! One run's folder.

use std::io::{self, Write};

use serde::Serialize;
use sim::message;
use sim::message::flag;

use super::emit::Emit;
use super::findings::{Findings, Row};
use super::frames::{FrameSchedules, Plotter, Thumbnails};
use super::options::RunOptions;
use super::record::Record;
use super::save::Save;
use super::simulation::{Plan, Simulation};
use super::{memo, summary};
use crate::chart::{Figure, write_gif};
use crate::output::destination::{Outputs, Printout, shown};
use crate::output::layouts::run::{GIF, LAYOUT, MATRIX, START, STATS, UNPADDED};
use crate::output::memo::MemoFile;
use crate::output::{Entry, Folder, Turn};
use formats::{Stamp, Writer};
use sim::error::{Error, IoContext, Result};
use sim::progress::Progress;
use sim::run::Schedule;
use sim::words::thousands;

const MAX_PLOTS: u64 = 10_000;
const ROWS_AT_A_TIME: usize = 1024;

#[derive(Serialize)]
struct Stored<'a> {
    #[serde(flatten)]
    record: &'a Record<'a>,
    /// What was written outside the folder.
    other_files: Vec<Entry>,
}

/// Nothing on disk changes until every file is ready.
pub fn write(
    options: &RunOptions,
    simulation: &Simulation,
    outputs: &Outputs,
    progress: &dyn Progress,
) -> Result<Printout> {
    let (emit, save, Outputs { places, heading, force, .. }) =
        (options.emit(), options.save.as_deref(), outputs);
    progress.begin("preparing", 0);
    let saved = save.map(|path| Save::new(path, simulation, outputs)).transpose()?;
    let memo_file = MemoFile::new(places, &LAYOUT)?;
    if !simulation.until_settled {
        // This plan costs nothing, so its refusal can come before anything is touched.
        checked_plan(simulation, emit, progress)?;
    }
    if emit.memo {
        memo_file.check(*force, progress)?;
    }
    let command = |emit| options.command(simulation, emit, &places.out);
    // A run that leaves the folder alone may still go by the record of its usual form.
    let recorded = command(if emit == Emit::NONE { Emit::USUAL } else { emit });
    saved.iter().try_for_each(|save| save.check(&recorded, progress))?;
    let folder = (emit != Emit::NONE).then(|| outputs.open(&LAYOUT, Turn::Now, progress)).transpose()?;
    let plan = checked_plan(simulation, emit, progress)?;

    let schedules = FrameSchedules::new(&plan, emit);
    let wanted = schedules.all();
    let plotter = Plotter::new(simulation, schedules, simulation.window(&wanted, progress)?);
    let (findings, thumbnails) = match &folder {
        Some(folder) => stage_run(simulation, &plan, emit, (&plotter, wanted), folder, progress)?,
        None => (simulation.run(&plan, &[], progress, |_, _| Ok(()), |_, ()| Ok(()))?, Thumbnails::default()),
    };
    let record = Record::new(simulation, &findings, heading, emit, command(emit));
    let (memo, figures) = memo::write(simulation, &plan, &record, (&plotter, thumbnails), emit, places)?;
    let (mut change, mut other_files) = (outputs.change(progress)?, Vec::new());
    // The folder gets copies of the start and the maps.
    change.supersedes_inputs();
    if let Some(folder) = &folder {
        figures.iter().try_for_each(|(name, bytes)| folder.stage_bytes(name, bytes))?;
        other_files.extend(memo.map_or(Ok(None), |memo| memo_file.stage(&memo, folder, &mut change))?);
    }
    other_files.extend(saved.map(|save| save.stage(&findings.results, &mut change)).transpose()?);

    let stored = Stored { record: &record, other_files };
    let json = match folder {
        Some(folder) => memo_file.watch(emit.memo, progress, || folder.commit(&stored, change))?,
        None => change.commit().and_then(|()| LAYOUT.manifest_text(&stored, Default::default()))?,
    };
    let mut summary = summary::summary(&record);
    if let Some(path) = save {
        summary = message!("{}\nLast board: {}", summary, shown(path).display());
    }
    Ok(match (emit, save) {
        (Emit::NONE, None) => Printout { summary: message!("{}\nNo files were written.\n", summary), json },
        (Emit::NONE, Some(_)) => Printout { summary: message!("{}\n", summary), json },
        _ => outputs.printout(summary, emit.memo, json),
    })
}

fn checked_plan(simulation: &Simulation, emit: Emit, progress: &dyn Progress) -> Result<Plan> {
    let plan = simulation.plan(progress)?;
    if emit.plots && plan.plotted.count() > MAX_PLOTS {
        return Err(Error::settings(message!(
            "that would be {} plots, past the limit of {}; add {}, or leave plots out of {}",
            thousands(plan.plotted.count()),
            thousands(MAX_PLOTS),
            flag("every").is(10u64.pow(plan.plotted.last.ilog10() - 2)),
            flag("emit"),
        )));
    }
    Ok(plan)
}

/// Carries out the run, and stages its plots, tables and boards.
fn stage_run(
    simulation: &Simulation,
    plan: &Plan,
    emit: Emit,
    (plotter, mut wanted): (&Plotter, Vec<Schedule>),
    folder: &Folder,
    progress: &dyn Progress,
) -> Result<(Findings, Thumbnails)> {
    let experiment = &simulation.experiment;
    wanted.extend(emit.stats.then_some(plan.measured));

    let mut thumbnails = Thumbnails::default();
    let mut run = |file: &mut dyn Write| {
        let (table, path, mut rows) = (Row::table(), folder.path().join(STATS), Vec::new());
        table.write_header(file).trying_to("write", &path)?;
        let stage = |(name, png): &Figure| folder.stage_bytes(name, png);
        let findings = simulation.run(
            plan,
            &wanted,
            progress,
            |row, board| plotter.draw(row, board, stage),
            |&row, pictures| {
                thumbnails.append(pictures);
                rows.push(row);
                if rows.len() < ROWS_AT_A_TIME {
                    Ok(())
                } else {
                    table.write_rows(rows.drain(..), file).trying_to("write", &path)
                }
            },
        )?;
        table.write_rows(rows, file).trying_to("write", &path).map(|()| findings)
    };
    let findings = if emit.stats { folder.stage(STATS, run)? } else { run(&mut io::sink())? };

    let last = Some(&findings.results.board).filter(|board| emit.matrix(board.size()));
    let start = experiment.given_start();
    let unpadded = start
        .zip(simulation.padded_data())
        .map(|(start, data)| start.reframed(data))
        .transpose()?
        .map(|data| data.moved_to(0, 0));
    let boards = [
        (MATRIX, Writer::Csv, last),
        (START, Writer::Rle, start),
        (UNPADDED, Writer::Rle, unpadded.as_ref()),
    ];
    for (name, writer, board) in boards {
        board.map_or(Ok(()), |board| {
            folder.stage_with(name, |out| {
                writer.write(board, Stamp::of_experiment(experiment, board, experiment.resumed_from()), out)
            })
        })?;
    }
    for copy in simulation.site_plan.copies() {
        folder.stage_with(&copy.name(), |out| simulation.site_plan.write_copy(copy, out))?;
    }
    if emit.gif {
        folder.stage_with(GIF, |out| write_gif(std::mem::take(&mut thumbnails.gif), out))?;
    }
    Ok((findings, thumbnails))
}
