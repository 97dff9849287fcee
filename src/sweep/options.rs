//! `biomat sweep`.

use std::path::{Path, PathBuf};

use clap::Args;

use super::folder as sweep;
use super::folder::{MAX_SHARES, Share};
use super::slurm;
use super::slurm::Job;
use super::{Design, Settings};
use crate::memo::MARKDOWN;
use crate::options::common::{GeneralArgs, HeadingArgs, usual_iterations, wants_svg};
use crate::options::experiment::InputArgs;
use crate::options::parameters::{OfSweep, ParameterArgs};
use crate::options::values;
use crate::output::destination::{Outputs, Printout};
use sim::error::{IoContext, Result};
use sim::grid::draw_seed;
use sim::model::{Edges, RuleChoice};
use sim::progress::Progress;
use sim::stats::Connectivity;
use sim::words::shell_word;

const USUAL_REPLICATES: u32 = 100;

#[derive(Args)]
pub struct SweepArgs {
    #[command(flatten)]
    settings: SettingsArgs,

    #[command(flatten)]
    inputs: InputArgs,

    /// The folder for the tables, figures and memo
    #[arg(long, value_name = "DIR", default_value = "sweep", help_heading = "Output")]
    out: PathBuf,

    /// Where the memo goes [default: DIR/MEMO.md]
    #[arg(long, value_name = "PATH", help_heading = "Output")]
    memo: Option<PathBuf>,

    /// svg writes the figures as SVG too; all, the default, writes everything else
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = ["all", "svg"], hide_possible_values = true, help_heading = "Output")]
    emit: Vec<String>,

    /// Only count the runs; with --slurm, only write the script
    #[arg(long, conflicts_with_all = ["merge", "json"], help_heading = "Output")]
    pub dry_run: bool,

    #[command(flatten)]
    pub cluster: ClusterArgs,

    #[command(flatten)]
    heading: HeadingArgs,

    #[command(flatten)]
    pub general: GeneralArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Conditions (every combination is run)")]
struct SettingsArgs {
    #[command(flatten)]
    parameters: ParameterArgs<OfSweep>,

    /// Iterations of each run [default: 3]
    #[arg(long, value_name = "N", value_parser = values::iterations, help_heading = "Runs")]
    iters: Option<u64>,

    /// Stop each run once its board repeats; --iters is then the cap [default cap: 100000]
    #[arg(long, help_heading = "Runs")]
    until_settled: bool,

    /// What joins a patch: 4 (sides) or 8 (corners too) [default: 4]
    #[arg(long, value_name = "4|8", help_heading = "Runs")]
    connectivity: Option<Connectivity>,

    /// Runs of each condition; a higher number extends a sweep [default: 100]
    #[arg(long, value_name = "N", value_parser = values::whole::<u32, 1, 1_000_000_000>, help_heading = "Runs")]
    replicates: Option<u32>,

    /// Replicate k uses this seed + k [default: drawn and recorded]
    #[arg(long, value_name = "N", value_parser = values::seed, help_heading = "Runs")]
    seed: Option<u32>,
}

#[derive(Args)]
#[command(next_help_heading = "Many machines")]
pub struct ClusterArgs {
    /// Compute only share I (from 0) of N
    #[arg(long, value_name = "I/N", requires = "seed", conflicts_with_all = ["merge", "slurm", "json"])]
    pub shard: Option<Share>,

    /// Only assemble the finished shares in DIR
    #[arg(long, conflicts_with = "slurm")]
    pub merge: bool,

    /// Submit the unfinished shares as a Slurm job array, then a merge
    #[arg(long, requires = "tasks", conflicts_with = "json")]
    slurm: bool,

    /// The number of shares for --slurm; each gets --threads CPUs, or 1
    #[arg(long, value_name = "N", requires = "slurm", value_parser = values::whole::<u32, 1, { MAX_SHARES as u64 }>)]
    tasks: Option<u32>,

    /// Let at most this many of the tasks run at once
    #[arg(long, value_name = "N", requires = "slurm", value_parser = values::whole::<u32, 1, { MAX_SHARES as u64 }>)]
    throttle: Option<u32>,

    /// Passed to sbatch
    #[arg(long, value_name = "NAME", requires = "slurm", value_parser = values::one_line)]
    partition: Option<String>,

    /// Passed to sbatch
    #[arg(long, value_name = "LIMIT", requires = "slurm", value_parser = values::one_line)]
    time: Option<String>,

    /// Passed to sbatch
    #[arg(long, value_name = "NAME", requires = "slurm", value_parser = values::one_line)]
    account: Option<String>,

    /// Any other sbatch option, such as --sbatch=--mem=2G; may be repeated
    #[arg(long, value_name = "OPTION", requires = "slurm", allow_hyphen_values = true, value_parser = sbatch_option)]
    sbatch: Vec<String>,
}

fn sbatch_option(text: &str) -> Result<String> {
    slurm::checked_option(&values::one_line(text)?)
}

impl SweepArgs {
    pub fn outputs(&self) -> Result<Outputs> {
        let memo = self.memo.clone().unwrap_or(self.out.join(MARKDOWN));
        let inputs = self.inputs.files(&self.settings.parameters);
        Outputs::new(self.out.clone(), memo, self.heading.heading()?, self.general.force, inputs)
    }

    /// Reads the files. `stored_seed` is that of any sweep that this one goes on with.
    pub fn design(&self, stored_seed: Option<u32>, progress: &dyn Progress) -> Result<Design> {
        let usual = Settings {
            iters: usual_iterations(self.settings.until_settled),
            replicates: USUAL_REPLICATES,
            seed: stored_seed.unwrap_or_else(draw_seed),
            ..Settings::default()
        };
        self.over(usual, progress)
    }

    /// The flags that were given, laid over `base`.
    fn over(&self, base: Settings, progress: &dyn Progress) -> Result<Design> {
        let (given @ SettingsArgs { parameters, .. }, inputs) = (&self.settings, &self.inputs);
        let settings = Settings {
            lists: parameters.lists().or(base.lists),
            iters: given.iters.unwrap_or(base.iters),
            until_settled: given.until_settled || base.until_settled,
            connectivity: given.connectivity.unwrap_or(base.connectivity),
            replicates: given.replicates.unwrap_or(base.replicates),
            seed: given.seed.unwrap_or(base.seed),
            ..base
        };
        inputs.refuse_unused_read_options()?;
        let options = inputs.reading.options(parameters.lists().first().size);
        Design::new(
            settings.set_up(inputs.load(parameters.damage_map.as_ref(), &options, progress)?, progress)?,
        )
    }

    /// Those that were given.
    pub fn rules(&self) -> Vec<RuleChoice> {
        self.settings.parameters.lists().rule
    }

    /// Says what may be a surprise, before the work.
    pub fn introduce(&self, design: &Design, stored_seed: Option<u32>, progress: &dyn Progress) {
        if design.mixes_orders() {
            progress.note("at synchrony 1 the yellowstone rule runs in place; add --update synchronous to vary the synchrony alone");
        }
        let is_capless = self.settings.until_settled && self.settings.iters.is_none();
        if is_capless && design.conditions.iter().any(|condition| condition.model.edges() == Edges::Infinite)
        {
            progress.note("on infinite edges a run that sheds a glider never repeats, and takes hours to reach the usual cap; give --iters");
        }
        if self.settings.seed.or(stored_seed).is_none() {
            progress.note(format!("drew the seed {}", design.settings.seed));
        }
    }

    pub fn write(&self, design: &Design, outputs: &Outputs, progress: &dyn Progress) -> Result<Printout> {
        sweep::whole(design, wants_svg(&self.emit), outputs, progress)
    }

    pub fn merge(&self, outputs: &Outputs, progress: &dyn Progress) -> Result<Printout> {
        let design = self.over(sweep::required(&self.out)?.settings, progress)?;
        sweep::merge(&design, wants_svg(&self.emit), outputs, progress)
    }

    /// What `--slurm` asks for. The tasks run `program`.
    pub fn job(&self, program: Option<&Path>) -> Result<Option<Job>> {
        let Self { memo, emit, cluster, heading, general, .. } = self;
        let Some(tasks) = cluster.tasks else { return Ok(None) };
        let named =
            [("partition", &cluster.partition), ("time", &cluster.time), ("account", &cluster.account)];
        let named =
            named.into_iter().filter_map(|(name, value)| Some(format!("--{name}={}", value.as_ref()?)));
        let memo = memo.as_ref().map(|path| std::path::absolute(path).trying_to("find", path)).transpose()?;
        let mut merge_flags = heading.flags();
        merge_flags.extend(memo.map(|path| format!("--memo={}", shell_word(&path.to_string_lossy()))));
        merge_flags.extend(wants_svg(emit).then(|| "--emit svg".into()));
        merge_flags.extend(general.force.then(|| "--force".into()));
        let program = program.map_or_else(std::env::current_exe, std::path::absolute);
        Ok(Some(Job {
            program: program.trying_to("find", "biomat's own program")?,
            tasks,
            throttle: cluster.throttle,
            threads_per_task: general.threads.unwrap_or(1),
            options: named.chain(cluster.sbatch.clone()).collect(),
            merge_flags,
        }))
    }
}
