//! Many runs: every replicate of every condition, in chunks that may be computed anywhere, in any order.

mod design;
pub mod figures;
pub mod folder;
mod inputs;
pub mod memo;
pub mod options;
mod replicate;
mod results;
mod settings;
pub mod shares;
pub mod slurm;
mod verdicts;

use rayon::prelude::*;

pub use design::{Chunk, Condition, Design, MAX_CONDITIONS};
pub use replicate::Replicate;
pub use results::{Quantity, Results, Tally};
pub use settings::Settings;
pub use verdicts::Effect;

use sim::error::Result;
use sim::progress::Progress;

/// A whole sweep in memory: every run in the order of `runs.csv`, and what they show.
pub fn run<'a>(design: &'a Design, progress: &dyn Progress) -> Result<(Vec<Replicate>, Results<'a>)> {
    progress.begin("sweeping", design.runs());
    let chunks: Vec<Chunk> = design.chunks(1).map(|(chunk, _)| chunk).collect();
    let runs: Vec<_> =
        chunks.par_iter().map(|&chunk| design.compute(chunk, progress)).collect::<Result<_>>()?;
    let runs = runs.concat();
    let results = Results::of(design, &runs);
    Ok((runs, results))
}

impl Design {
    /// A whole sweep's runs, chunk by chunk.
    pub fn chunks_of<'a>(&self, mut runs: &'a [Replicate]) -> impl Iterator<Item = (Chunk, &'a [Replicate])> {
        self.chunks(1).map_while(move |(chunk, _)| Some((chunk, runs.split_off(..chunk.count as usize)?)))
    }
}
