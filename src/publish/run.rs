//! One run's folder.

use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;

use super::memo::MemoFile;
use super::save::Save;
use super::{Outputs, Printout};
use crate::error::{Error, IoContext, Result};
use crate::formats::Writer;
use crate::progress::Progress;
use crate::report::figure::{Figure, write_gif};
use crate::report::run::emit::{self, Emit};
use crate::report::run::frames::{Album, Plotter, Wants};
use crate::report::run::record::{self, Record};
use crate::report::run::{memo, summary};
use crate::report::tables;
use crate::store::{Entry, Folder, Layout};
use crate::study::findings::Findings;
use crate::study::single::{Plan, Single};
use crate::words::thousands;

pub const LAYOUT: Layout = Layout { manifest: "run.json", version: 1, is_own_name: emit::is_own_name };
const MAX_PLOTS: u64 = 10_000;

#[derive(Serialize)]
struct Stored<'a> {
    #[serde(flatten)]
    record: &'a Record<'a>,
    /// What was written outside the folder.
    other_files: Vec<Entry>,
}

/// Nothing on disk changes until every file is ready.
pub fn write(
    single: &Single,
    emit: Emit,
    save: Option<&Path>,
    outputs: &Outputs,
    progress: &dyn Progress,
) -> Result<Printout> {
    let Outputs { places, heading, force } = outputs;
    let saved = save.map(|path| Save::new(path, single, outputs)).transpose()?;
    let memo_file = MemoFile::new(places, &LAYOUT)?;
    if !single.until_settled {
        // This plan costs nothing, so its refusal can come before anything is touched.
        checked_plan(single, emit, progress)?;
    }
    if emit.memo {
        memo_file.check(*force)?;
    }
    let folder = (emit != Emit::NONE).then(|| outputs.open(&LAYOUT, false, progress)).transpose()?;
    let plan = checked_plan(single, emit, progress)?;
    saved
        .iter()
        .try_for_each(|save| save.check(plan.measured.last, &record::command(single, emit, &places.out)))?;

    let (findings, album) = match &folder {
        Some(folder) => stage_run(single, &plan, emit, folder, progress)?,
        None => (single.run(&plan, &[], progress, |_, _| Ok(()), |_, ()| Ok(()))?, Album::default()),
    };
    let record = Record::new(single, &findings, heading, emit, &places.out);
    let (memo, figures) = memo::write(single, &plan, &record, &album, emit, places)?;
    let mut memo_draft = None;
    if let Some(folder) = &folder {
        figures.iter().try_for_each(|(name, bytes)| folder.stage_bytes(name, bytes))?;
        memo_draft = memo.map(|memo| memo_file.stage(&memo, folder)).transpose()?.flatten();
    }
    let save_draft = saved.as_ref().map(|save| save.draft(&findings.results.board)).transpose()?;
    let other_files =
        [&memo_draft, &save_draft].into_iter().flatten().map(|(_, entry)| entry.clone()).collect();
    let stored = Stored { record: &record, other_files };

    progress.check()?;
    if let (Some(save), Some((draft, entry))) = (saved, save_draft) {
        save.publish(draft, &entry, progress)?;
    }
    let json = match folder {
        Some(folder) => {
            folder.commit(&stored, || memo_file.publish(memo_draft.map(|(draft, _)| draft), progress))?
        }
        None => LAYOUT.manifest_text(&stored, Default::default())?,
    };
    Ok(Printout { summary: summary::summary(&record, places, save), json })
}

fn checked_plan(single: &Single, emit: Emit, progress: &dyn Progress) -> Result<Plan> {
    let plan = single.plan(progress)?;
    if emit.plots && plan.plotted.count() > MAX_PLOTS {
        return Err(Error::settings(format!(
            "that would be {} plots, past the limit of {}; add --every {}, or leave plots out of --emit",
            thousands(plan.plotted.count()),
            thousands(MAX_PLOTS),
            10u64.pow(plan.plotted.last.ilog10() - 2),
        )));
    }
    Ok(plan)
}

/// Carries out the run, and stages its plots, tables and boards.
fn stage_run(
    single: &Single,
    plan: &Plan,
    emit: Emit,
    folder: &Folder,
    progress: &dyn Progress,
) -> Result<(Findings, Album)> {
    let (experiment, wants) = (&single.experiment, Wants::new(plan, emit));
    let mut wanted = wants.schedules();
    let plotter = Plotter::new(experiment, wants, single.window(&wanted, progress)?);
    wanted.extend(emit.stats.then_some(plan.measured));

    let mut album = Album::default();
    let mut run = |table: &mut dyn Write| {
        let mut write =
            |bytes: &[u8]| table.write_all(bytes).trying_to("write", folder.path().join(emit::STATS));
        write(tables::stats_header().as_bytes())?;
        let stage = |(name, png): &Figure| folder.stage_bytes(name, png);
        single.run(
            plan,
            &wanted,
            progress,
            |row, board| plotter.draw(row, board, stage),
            |row, pictures| {
                album.append(pictures);
                write(&tables::rows([(row.iteration, row.stats)])?)
            },
        )
    };
    let findings = if emit.stats { folder.stage(emit::STATS, run)? } else { run(&mut io::sink())? };

    let last = Some(&findings.results.board).filter(|board| emit.matrix(board.size()));
    for (name, writer, board) in
        [(emit::MATRIX, Writer::Csv, last), (emit::START, Writer::Rle, experiment.given_start())]
    {
        board.map_or(Ok(()), |board| {
            folder.stage_with(name, |out| writer.write(board, experiment.model, out))
        })?;
    }
    if emit.gif {
        folder.stage_with(emit::GIF, |out| write_gif(std::mem::take(&mut album.gif), out))?;
    }
    Ok((findings, album))
}
