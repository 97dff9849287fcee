//! Carries out one run and writes everything about it.

mod charts;
mod emit;
mod frames;
mod memo;
mod pictures;
mod record;
mod save;
mod summary;

use std::path::PathBuf;

use serde::Serialize;

pub use emit::{Emit, LAYOUT};

use super::figure::write_gif;
use super::memo::{Heading, MemoFile};
use crate::analysis::Stats;
use crate::error::{Error, IoContext, Result};
use crate::formats::Writer;
use crate::grid::Grid;
use crate::progress::Progress;
use crate::store::{self, Folder};
use crate::study::Start;
use crate::study::evidence::Evidence;
use crate::study::single::{Plan, Single};
use crate::words::thousands;
use record::{Record, Results, Settings};
use save::Save;

const MAX_PLOTS: u64 = 10_000;

/// Where a run's files go, and which.
pub struct Outputs {
    pub out: PathBuf,
    pub memo: PathBuf,
    pub emit: Emit,
    pub save: Option<PathBuf>,
    pub heading: Heading,
    pub force: bool,
}

/// What may be printed afterwards.
pub struct Outcome {
    pub summary: String,
    pub json: String,
}

/// A row of `stats.csv`.
#[derive(Clone, Copy, Serialize)]
struct Row {
    iteration: u64,
    #[serde(flatten)]
    stats: Stats,
}

/// Nothing on disk changes until every file is ready.
pub fn write(single: &Single, outputs: &Outputs, progress: &dyn Progress) -> Result<Outcome> {
    let Outputs { out, emit, force, .. } = outputs;
    let save = outputs.save.as_deref().map(|path| Save::new(path, single, outputs)).transpose()?;
    let memo_file = MemoFile::new(&outputs.memo, out, &LAYOUT)?;
    if !single.until_settled {
        // This plan costs nothing, so its refusal can come before anything is touched.
        checked_plan(single, *emit, progress)?;
    }
    if emit.memo {
        memo_file.check(*force)?;
    }
    let folder = (*emit != Emit::NONE)
        .then(|| super::open_folder(out, &LAYOUT, *force, false, progress))
        .transpose()?;
    let plan = checked_plan(single, *emit, progress)?;
    save.iter().try_for_each(|save| save.check(single, plan.measured.last, outputs))?;

    let (mut kept, last_board) = frames::write(single, &plan, *emit, folder.as_ref(), progress)?;
    let last = *kept.table.last().ok_or_else(|| Error::report("the run has no last iteration"))?;
    let gif = std::mem::take(&mut kept.gif);
    let (evidence, staged) = rayon::join(
        || emit.memo.then(|| Evidence::gather(single, &plan, &last_board, &last.stats, progress)).transpose(),
        || folder.as_ref().map_or(Ok(()), |folder| stage_boards(folder, single, *emit, &last_board, gif)),
    );
    let evidence = staged.and(evidence)?;
    let followed = evidence.as_ref().filter(|evidence| evidence.settling.size == single.experiment.size());
    let mut record = Record {
        heading: &outputs.heading,
        command: record::command(single, outputs),
        settings: Settings::of(single, emit.names(last_board.size())),
        results: Results {
            last,
            settled: plan.settled.or(followed.and_then(|evidence| evidence.settling.settled)),
            iterations: kept.table.clone(),
        },
        evidence,
        other_files: Vec::new(),
    };

    let mut memo_draft = None;
    if let (Some(folder), Some(evidence)) = (&folder, &record.evidence) {
        let figures = memo::figures(single, &plan, &kept, &last_board, evidence)?;
        figures.iter().try_for_each(|(name, png)| folder.stage_bytes(name, png))?;
        memo_draft = memo_file.stage(&memo::write(&record, &plan, &kept, &figures, outputs)?, folder)?;
    }
    let save_draft = save.as_ref().map(|save| save.draft(&last_board, single)).transpose()?;
    record.other_files =
        [&memo_draft, &save_draft].into_iter().flatten().map(|(_, entry)| entry.clone()).collect();

    progress.check()?;
    if let (Some(save), Some((draft, entry))) = (save, save_draft) {
        save.publish(draft, &entry, progress)?;
    }
    let json = match folder {
        Some(folder) => {
            folder.commit(&record, || memo_file.publish(memo_draft.map(|(draft, _)| draft), progress))?
        }
        None => store::manifest_text(&record, Default::default())?,
    };
    Ok(Outcome { summary: summary::summary(&record, outputs), json })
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

fn stage_boards(
    folder: &Folder,
    single: &Single,
    emit: Emit,
    last: &Grid,
    gif: Vec<gif::Frame>,
) -> Result<()> {
    let stage = |name: &str, writer: Writer, board: &Grid| {
        folder.stage(name, |out| {
            writer.write(board, single.experiment.model, out).trying_to("write", folder.path().join(name))
        })
    };
    if emit.matrix(last.size()) {
        stage(emit::MATRIX, Writer::Csv, last)?;
    }
    if let Start::Given(start) = &single.experiment.start {
        stage(emit::START, Writer::Rle, start)?;
    }
    if emit.gif {
        folder
            .stage(emit::GIF, |out| write_gif(gif, out).trying_to("write", folder.path().join(emit::GIF)))?;
    }
    Ok(())
}
