//! Many runs: every replicate of every condition, in chunks that may be computed anywhere, in any order.

pub mod cluster;
pub mod command;
mod design;
mod figures;
mod inputs;
pub mod memo;
pub mod options;
mod ratio;
mod replicate;
mod results;
mod settings;
pub mod shares;
pub mod slurm;
pub mod tables;
mod verdicts;

use rayon::prelude::*;

pub use design::{Chunk, Condition, Design};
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
    /// One chunk of a whole sweep's runs.
    pub fn part<'a>(&self, runs: &'a [Replicate], chunk: Chunk) -> &'a [Replicate] {
        let first = chunk.condition as usize * self.settings.replicates as usize + chunk.first as usize;
        &runs[first..][..chunk.count as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use sim::stats::Measure;

    #[test]
    fn a_sweep_needs_no_folder() {
        let design = Design::new(Settings { iters: 3, replicates: 2000, ..Default::default() }).unwrap();
        let (runs, results) = run(&design, &()).unwrap();
        let cover = results.iter().next().and_then(|(_, tally)| tally.measure(Measure::Cover).mean());
        assert_eq!((runs[42].stats.population, format!("{cover:.3?}").as_str()), (137, "Some(0.317)"));
    }
}
