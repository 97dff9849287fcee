//! A board in and a board out, with nothing measured. At the command line that is `--emit none --save`.

use clap::Args;

use crate::options::common::USUAL_ITERATIONS;
use crate::options::experiment::ExperimentArgs;
use crate::options::values;
use crate::setup::{Request, Setup};
use formats::{Input, Pattern};
use sim::error::Result;
use sim::model::{Choices, Parameter};
use sim::progress::Progress;
use sim::run::Run;

#[derive(Args)]
pub struct EvolveArgs {
    /// Iterations to compute
    #[arg(long, value_name = "N", value_parser = values::iterations, default_value_t = USUAL_ITERATIONS)]
    pub iters: u64,

    #[command(flatten)]
    pub experiment: ExperimentArgs,
}

impl EvolveArgs {
    /// clap takes longer than a small board does, so the usual flags go straight to their parsers.
    /// Any other flag, a file and any fault give nothing, and are left to clap.
    pub fn plain<'a>(board: &Input, flags: impl Iterator<Item = Option<(&'a str, &'a str)>>) -> Option<Self> {
        let (mut iters, mut seed, mut choices) = (USUAL_ITERATIONS, None, Choices::default());
        for flag in flags {
            match flag? {
                ("iters", text) => iters = values::iterations(text).ok()?,
                ("seed", text) => seed = Some(values::seed(text).ok()?),
                (name, text) => {
                    let parameter = Parameter::of_model().find(|parameter| parameter.name == name)?;
                    choices = choices.or((parameter.read)(text).ok()?);
                }
            }
        }
        Some(Self { iters, experiment: ExperimentArgs::plain(board.clone(), choices, seed) })
    }

    /// The run, at its last iteration.
    pub fn evolved(&self, threads: usize, progress: &dyn Progress) -> Result<Run> {
        let Setup { experiment, site_plan, .. } =
            self.experiment.resolve(&self.experiment.read_options(), progress)?;
        site_plan.check_damage_time(self.iters)?;
        let mut run = experiment.run()?;
        run.set_threads(threads);
        run.skip_to(self.iters, progress).map(|()| run)
    }

    /// The run at its start. It does not go on, so how the board was saved is of no account.
    pub fn loaded(&self, progress: &dyn Progress) -> Result<Run> {
        let request = self.experiment.request(&self.experiment.read_options(), progress)?;
        let pattern = request.pattern.map(|pattern| Pattern { site: None, stream_position: None, ..pattern });
        Request { pattern, ..request }.set_up(progress)?.experiment.run()
    }
}
