//! `biomat` with no command: one run.

use std::path::PathBuf;

use clap::Args;

use super::emit::Emit;
use super::folder;
use super::folder::Request;
use super::simulation::Simulation;
use crate::memo::MARKDOWN;
use crate::options::common::{GeneralArgs, HeadingArgs, usual_iterations};
use crate::options::experiment::ExperimentArgs;
use crate::options::values;
use crate::output::destination::{Outputs, Printout};
use crate::setup::Setup;
use sim::error::Result;
use sim::progress::Progress;
use sim::stats::Connectivity;

#[derive(Args)]
pub struct RunArgs {
    /// Iterations to compute; 0 only measures the start [default: 3]
    #[arg(long, value_name = "N", value_parser = values::iterations, help_heading = "Run")]
    iters: Option<u64>,

    /// Stop once the board repeats; --iters is then the cap [default cap: 100000]
    #[arg(long, help_heading = "Run")]
    until_settled: bool,

    /// Plot and measure iteration 0, every Nth and the last [default: 1]
    #[arg(long, value_name = "N", value_parser = values::interval, help_heading = "Run")]
    every: Option<u64>,

    /// What joins a patch: 4 (sides) or 8 (corners too)
    #[arg(long, value_name = "4|8", default_value = "4", help_heading = "Run")]
    connectivity: Connectivity,

    #[command(flatten)]
    pub experiment: ExperimentArgs,

    /// The folder for plots and tables [default: output]
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    out: Option<PathBuf>,

    /// Where the memo goes [default: MEMO.md, or DIR/MEMO.md with --out]
    #[arg(long, value_name = "PATH", help_heading = "Output")]
    memo: Option<PathBuf>,

    /// Any of plots,stats,matrix,gif,memo,svg, or none [default: all, which is all but svg]
    #[arg(long, value_name = "LIST", help_heading = "Output")]
    emit: Option<Emit>,

    /// Also write the last board, as .csv, .npy, .rle, .cells, .txt or .png
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    save: Option<PathBuf>,

    #[command(flatten)]
    heading: HeadingArgs,

    #[command(flatten)]
    pub general: GeneralArgs,
}

impl RunArgs {
    pub fn outputs(&self) -> Result<Outputs> {
        let memo = self.memo.clone().unwrap_or_else(|| self.out.clone().unwrap_or_default().join(MARKDOWN));
        let out = self.out.clone().unwrap_or("output".into());
        Outputs::new(out, memo, self.heading.heading()?, self.general.force, self.experiment.files())
    }

    pub fn emit(&self) -> Emit {
        self.emit.unwrap_or(Emit::USUAL)
    }

    /// Reads the files.
    pub fn simulation(&self, progress: &dyn Progress) -> Result<Simulation> {
        let &Self { iters, until_settled, every, connectivity, experiment: ref flags, .. } = self;
        flags.inputs.refuse_unused_read_options()?;
        let Setup { experiment, source, site_plan } = flags.resolve(&flags.read_options(), progress)?;
        Ok(Simulation {
            experiment,
            source,
            site_plan,
            iters: iters.unwrap_or(usual_iterations(until_settled)),
            until_settled,
            iters_given: iters.is_some(),
            every,
            connectivity,
            explain: self.emit().explains(),
        })
    }

    pub fn write(
        &self,
        simulation: &Simulation,
        outputs: &Outputs,
        progress: &dyn Progress,
    ) -> Result<Printout> {
        let given = &self.experiment.given_flags(outputs.out());
        let request = Request { emit: self.emit(), save: self.save.as_deref(), given };
        folder::write(simulation, &request, outputs, progress)
    }
}
