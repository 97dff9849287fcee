//! Many runs: every replicate of every condition, resumable and divisible among machines.

mod design;
mod replicate;
mod shares;
pub mod slurm;

use std::io::Write;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub use design::{Condition, Design, MAX_CONDITIONS, Settings, condition_header};
pub use replicate::{Measures, Quantity};
pub use shares::{FOLDER as SHARES_FOLDER, Index, MAX_SHARES, Share, check_logs};

use crate::analysis::{Measure, Moments};
use crate::error::{Error, IoContext, Result};
use crate::progress::{Progress, Uncounted};
use crate::words::{list, thousands};

/// What `sweep.json` holds beside its list of files.
#[derive(Debug, Serialize, Deserialize)]
pub struct Record {
    pub settings: Settings,
    /// Into how many shares the work was last divided.
    pub shares: u32,
    pub complete: bool,
}

/// Computes whatever `share` still lacks, on all threads.
pub fn compute(out: &Path, design: &Design, share: Share, progress: &dyn Progress) -> Result<()> {
    let (log, done) = shares::Log::open(out, design, share, progress)?;
    let own =
        || design.chunks(share.count).filter(|&(_, index)| index == share.index).map(|(chunk, _)| chunk);
    let lacking = || own().filter(|&chunk| !done.has(chunk));
    let all: u64 = own().map(|chunk| u64::from(chunk.count)).sum();
    let left: u64 = lacking().map(|chunk| u64::from(chunk.count)).sum();
    if left < all {
        progress.note(&format!(
            "resuming: {} of {} runs are done already",
            thousands(all - left),
            thousands(all)
        ));
    }
    progress.begin("sweeping", left);
    // After a failed write nothing more may be appended, since it would follow a damaged record.
    let log = Mutex::new(Some(log));
    lacking().par_bridge().try_for_each(|chunk| {
        let (rows, measures) = replicate::compute(design, chunk, &Uncounted(progress))?;
        let mut log = log.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(mut open) = log.take() {
            open.append(chunk, measures, &rows)?;
            *log = Some(open);
        }
        progress.advance(chunk.count.into())
    })
}

/// The finished chunks of the whole sweep, or an error that names each share that lacks some.
pub fn gather(out: &Path, design: &Design, shares: u32, progress: &dyn Progress) -> Result<Index> {
    check_logs(out, design)?;
    let index = Index::read(out, design, progress, |_| true)?;
    let (damaged, missing): (Vec<Share>, Vec<Share>) =
        index.unfinished(design, shares).into_iter().partition(|share| share.path(out).exists());
    let named = |shares: &[Share], state: &str| {
        let names: Vec<String> = shares.iter().map(Share::to_string).collect();
        let subject = if shares.len() == 1 {
            format!("share {} is", names[0])
        } else {
            format!("shares {} are", list(&names, "and"))
        };
        (!shares.is_empty()).then(|| format!("{subject} {state}"))
    };
    let faults: Vec<String> = [named(&missing, "missing"), named(&damaged, "unfinished or damaged")]
        .into_iter()
        .flatten()
        .collect();
    if faults.is_empty() {
        return Ok(index);
    }
    Err(Error::Shares(format!(
        "cannot merge {}: {}. Run the same --shard or --slurm command again, which computes only what is lacking",
        out.display(),
        faults.join("; ")
    )))
}

/// Writes `runs.csv`, and returns each condition's moments. Both follow the design's fixed order,
/// so their bytes do not depend on who computed what.
pub fn assemble(
    design: &Design,
    index: &Index,
    path: &Path,
    out: &mut dyn Write,
    progress: &dyn Progress,
) -> Result<Vec<Measures>> {
    progress.begin("assembling", design.runs());
    let stats = Measure::ALL.iter().map(|measure| measure.column()).collect::<Vec<_>>().join(",");
    writeln!(out, "{},replicate,seed,settled_at,period,iteration,{stats}", condition_header())
        .trying_to("write", path)?;
    let mut summaries = vec![vec![Moments::default(); Quantity::all().count()]; design.conditions.len()];
    for (chunk, _) in design.chunks(1) {
        let (measures, rows) = index.fetch(chunk)?;
        let condition = chunk.condition as usize;
        summaries[condition].iter_mut().zip(measures).for_each(|(all, part)| all.merge(part));
        let columns = design.conditions[condition].columns.as_bytes();
        for row in String::from_utf8_lossy(&rows).split_inclusive('\n') {
            out.write_all(columns).and_then(|()| out.write_all(row.as_bytes())).trying_to("write", path)?;
        }
        progress.advance(chunk.count.into())?;
    }
    Ok(summaries)
}
