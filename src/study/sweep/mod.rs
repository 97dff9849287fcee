//! Many runs: every replicate of every condition, in chunks that may be computed anywhere, in any order.

mod design;
mod inputs;
mod replicate;
mod results;
mod settings;
mod verdicts;

use rayon::prelude::*;

pub use design::{Chunk, Condition, Design, MAX_CONDITIONS};
pub use replicate::Replicate;
pub use results::{Quantity, Results, Tally};
pub use settings::{COPIES, Settings};
pub use verdicts::Effect;

use crate::error::Result;
use crate::progress::Progress;

/// A whole sweep in memory: every run in the order of `runs.csv`, and what they show.
pub fn run<'a>(design: &'a Design, progress: &dyn Progress) -> Result<(Vec<Replicate>, Results<'a>)> {
    progress.begin(design.task(design.chunks(1).map(|(chunk, _)| chunk)));
    let chunks: Vec<Chunk> = design.chunks(1).map(|(chunk, _)| chunk).collect();
    let runs: Vec<_> =
        chunks.par_iter().map(|&chunk| design.compute(chunk, progress)).collect::<Result<_>>()?;
    let mut results = Results::new(design);
    chunks.iter().zip(&runs).for_each(|(&chunk, runs)| {
        results.add(chunk, &Tally::of(runs, design), runs.iter().map(|run| run.stats.cover))
    });
    Ok((runs.concat(), results))
}
