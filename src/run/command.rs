//! One run from start to end: evolves the mat, draws each frame, and writes the folder and the memo.

use std::io::{self, Write};

use serde::Serialize;
use sim::message;
use sim::message::flag;

use super::emit::Emit;
use super::findings::{Findings, Row};
use super::frames::{Plotter, Thumbnails};
use super::options::RunOptions;
use super::record::Record;
use super::save::Save;
use super::simulation::{Plan, Simulation};
use super::{memo, summary};
use crate::chart::{Figure, write_gif};
use crate::output::destination::{Outputs, Printout, shown};
use crate::output::file_names::run::{GIF, LAYOUT, MATRIX, START, STATS, UNPADDED};
use crate::output::memo::MemoFile;
use crate::output::{Entry, Folder, IfLocked};
use formats::{Stamp, Writer};
use sim::error::{Error, IoContext, Result};
use sim::grid::Grid;
use sim::progress::Progress;
use sim::wording::thousands;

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
pub fn run_and_write(
    options: &RunOptions,
    simulation: &Simulation,
    outputs: &Outputs,
    progress: &dyn Progress,
) -> Result<Printout> {
    let (emit, Outputs { places, heading, .. }) = (options.emit(), outputs);
    let (saved, memo_file) = check_destinations(options, simulation, outputs, progress)?;
    let folder =
        if emit == Emit::NONE { None } else { Some(outputs.open(&LAYOUT, IfLocked::Refuse, progress)?) };
    let plan = checked_plan(simulation, emit, progress)?;
    let plotter = Plotter::new(simulation, plan, emit, progress)?;

    let (findings, thumbnails) = match &folder {
        Some(folder) => run_into(folder, &plotter, progress)?,
        None => plotter.run_unwritten(progress)?,
    };

    let command = options.command(simulation, emit, &places.out);
    let record = Record::new(simulation, &findings, heading, emit, command);
    let (memo, figures) = memo::write(&plotter, thumbnails, &record, places)?;
    let (mut transaction, mut other_files) = (outputs.transaction(progress)?, Vec::new());
    // The folder gets copies of the start and the maps.
    transaction.supersedes_inputs();
    if let Some(folder) = &folder {
        figures.iter().try_for_each(|(name, bytes)| folder.stage_bytes(name, bytes))?;
        if let Some(memo) = memo {
            other_files.extend(memo_file.stage(&memo, folder, &mut transaction)?);
        }
    }
    if let Some(save) = saved {
        other_files.push(save.stage(&findings.results, &mut transaction)?);
    }

    let stored = Stored { record: &record, other_files };
    let json = match folder {
        Some(folder) => memo_file.watch(emit.memo, progress, || folder.commit(&stored, transaction))?,
        None => transaction.commit().and_then(|()| LAYOUT.manifest_text(&stored, Default::default()))?,
    };
    Ok(printout(&record, options, outputs, json))
}

fn printout(record: &Record, options: &RunOptions, outputs: &Outputs, json: String) -> Printout {
    let (emit, save, mut summary) = (options.emit(), &options.save, summary::summary(record));
    if let Some(path) = save {
        summary = message!("{}\nLast board: {}", summary, shown(path).display());
    }
    match (emit, save) {
        (Emit::NONE, None) => Printout { summary: message!("{}\nNo files were written.\n", summary), json },
        (Emit::NONE, Some(_)) => Printout { summary: message!("{}\n", summary), json },
        _ => outputs.printout(summary, emit.memo, json),
    }
}

/// Refuses now whatever would fail after the work.
fn check_destinations<'a>(
    options: &'a RunOptions,
    simulation: &'a Simulation,
    outputs: &'a Outputs,
    progress: &dyn Progress,
) -> Result<(Option<Save<'a>>, MemoFile<'a>)> {
    progress.begin("preparing", 0);
    let emit = options.emit();
    let saved = options.save.as_ref().map(|path| Save::new(path, simulation, outputs)).transpose()?;
    let memo_file = MemoFile::new(&outputs.places, &LAYOUT)?;
    if !simulation.until_settled {
        // This plan costs nothing, so its refusal can come before anything is touched.
        checked_plan(simulation, emit, progress)?;
    }
    if emit.memo {
        memo_file.check(outputs.force, progress)?;
    }
    if let Some(save) = &saved {
        // A run that leaves the folder alone may still go by the record of its usual form.
        let recorded = if emit == Emit::NONE { Emit::USUAL } else { emit };
        save.check(&options.command(simulation, recorded, outputs.out()), progress)?;
    }
    Ok((saved, memo_file))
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
fn run_into(folder: &Folder, plotter: &Plotter, progress: &dyn Progress) -> Result<(Findings, Thumbnails)> {
    let Plotter { simulation, plan, emit, .. } = plotter;
    let mut wanted = plotter.schedules.all();
    wanted.extend(emit.stats.then_some(plan.measured));

    let mut thumbnails = Thumbnails::default();
    let mut run = |file: &mut dyn Write| {
        let (table, path, mut rows) = (Row::table(), folder.path().join(STATS), Vec::new());
        table.write_header(file).trying_to("write", &path)?;
        let write_file = |(name, bytes): &Figure| folder.stage_bytes(name, bytes);
        let draw = |row: &Row, board: &Grid| plotter.draw(row, board, write_file);
        let keep = |row: &Row, pictures| {
            thumbnails.append(pictures);
            rows.push(*row);
            if rows.len() == ROWS_AT_A_TIME {
                table.write_rows(rows.drain(..), file).trying_to("write", &path)?;
            }
            Ok(())
        };
        let findings = simulation.run(plan, &wanted, progress, draw, keep)?;
        table.write_rows(rows, file).trying_to("write", &path).map(|()| findings)
    };
    let findings = if emit.stats { folder.stage(STATS, run)? } else { run(&mut io::sink())? };

    if emit.gif {
        folder.stage_with(GIF, |out| write_gif(std::mem::take(&mut thumbnails.gif), out))?;
    }
    stage_boards(folder, simulation, Some(&findings.results.board).filter(|last| emit.matrix(last.size())))?;
    Ok((findings, thumbnails))
}

/// The last board, and copies of a given start and of the maps, from which the run can be repeated.
fn stage_boards(folder: &Folder, simulation: &Simulation, last: Option<&Grid>) -> Result<()> {
    let experiment = &simulation.experiment;
    let start = experiment.given_start();
    let unpadded = match (start, simulation.padded_data()) {
        (Some(start), Some(data)) => Some(start.reframed(data)?.moved_to(0, 0)),
        _ => None,
    };
    let boards = [
        (MATRIX, Writer::Csv, last),
        (START, Writer::Rle, start),
        (UNPADDED, Writer::Rle, unpadded.as_ref()),
    ];
    for (name, writer, board) in boards {
        if let Some(board) = board {
            let stamp = Stamp::of_experiment(experiment, board, experiment.resumed_from());
            folder.stage_with(name, |out| writer.write(board, stamp, out))?;
        }
    }
    for copy in simulation.site_plan.copies() {
        folder.stage_with(&copy.name(), |out| simulation.site_plan.write_copy(copy, out))?;
    }
    Ok(())
}
