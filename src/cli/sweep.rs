//! `biomat sweep`.

use std::path::PathBuf;

use clap::Args;

use super::common::{GeneralArgs, HeadingArgs, usual_iterations};
use super::console::Console;
use super::experiment::InputArgs;
use super::parameters::{OfSweep, ParameterArgs};
use super::values;
use crate::analysis::Connectivity;
use crate::error::{IoContext, Result};
use crate::grid::draw_seed;
use crate::model::Edges;
use crate::progress::{Progress, Task};
use crate::publish::Outputs;
use crate::publish::sweep::slurm::{self, Job};
use crate::publish::sweep::{self, MAX_SHARES, Share};
use crate::report::memo::MARKDOWN;
use crate::report::sweep::memo::size_of;
use crate::study::sweep::{Design, Settings};
use crate::words::shell_word;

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
    dry_run: bool,

    #[command(flatten)]
    cluster: ClusterArgs,

    #[command(flatten)]
    heading: HeadingArgs,

    #[command(flatten)]
    general: GeneralArgs,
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
struct ClusterArgs {
    /// Compute only share I (from 0) of N
    #[arg(long, value_name = "I/N", requires = "seed", conflicts_with_all = ["merge", "slurm", "json"])]
    shard: Option<Share>,

    /// Only assemble the finished shares in DIR
    #[arg(long, conflicts_with = "slurm")]
    merge: bool,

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

impl SettingsArgs {
    /// The flags that were given, laid over `base`.
    fn over(self, base: Settings, inputs: &InputArgs, console: &Console) -> Result<Settings> {
        let settings = Settings {
            lists: self.parameters.lists().or(base.lists),
            iters: self.iters.unwrap_or(base.iters),
            until_settled: self.until_settled || base.until_settled,
            connectivity: self.connectivity.unwrap_or(base.connectivity),
            replicates: self.replicates.unwrap_or(base.replicates),
            seed: self.seed.unwrap_or(base.seed),
            ..base
        };
        inputs.refuse_unused_read_options()?;
        let options = inputs.reading.options(self.parameters.lists().first().size);
        settings.set_up(inputs.load(self.parameters.damage_map.as_deref(), &options, console)?, console)
    }
}

pub fn sweep(args: SweepArgs, console: &Console) -> Result<()> {
    let SweepArgs { settings, inputs, out, memo, emit, dry_run, cluster, heading, general } = args;
    console.set_quiet(general.quiet);
    let memo_flag =
        memo.as_ref().map(|path| std::path::absolute(path).trying_to("find", path)).transpose()?;
    let outputs =
        Outputs::new(out.clone(), memo.unwrap_or(out.join(MARKDOWN)), heading.heading()?, general.force)?;
    let svg = emit.iter().any(|output| output == "svg");
    general.start_work(console)?;
    console.begin(Task::new("preparing", 0));

    if cluster.merge {
        let design = Design::new(settings.over(sweep::required(&out)?.settings, &inputs, console)?)?;
        return general.report(sweep::merge(&design, svg, &outputs, console)?, console);
    }

    let stored = sweep::stored(&out)?;
    let is_capless = settings.until_settled && settings.iters.is_none();
    let drawn = settings.seed.is_none() && stored.is_none();
    let seed = stored.map_or_else(draw_seed, |stored| stored.settings.seed);
    let usual = Settings {
        iters: usual_iterations(settings.until_settled),
        replicates: USUAL_REPLICATES,
        seed,
        ..Settings::default()
    };
    let design = Design::new(settings.over(usual, &inputs, console)?)?;
    if dry_run && !cluster.slurm {
        return console.print(size_of(&design) + "\n");
    }
    if design.mixes_orders() {
        console.note("at synchrony 1 the yellowstone rule runs in place; add --update synchronous to vary the synchrony alone");
    }
    if is_capless && design.conditions.iter().any(|condition| condition.model.edges() == Edges::Infinite) {
        console.note("on infinite edges a run that sheds a glider never repeats, and takes hours to reach the usual cap; give --iters");
    }
    if drawn {
        console.note(&format!("drew the seed {seed}"));
    }
    match (cluster.shard, cluster.tasks) {
        (Some(share), _) => general.say(sweep::shard(&design, share, &outputs, console)?, console),
        (_, Some(tasks)) => {
            let named =
                [("partition", cluster.partition), ("time", cluster.time), ("account", cluster.account)];
            let named = named.into_iter().filter_map(|(name, value)| Some(format!("--{name}={}", value?)));
            let mut merge_flags = heading.flags();
            merge_flags
                .extend(memo_flag.map(|path| format!("--memo={}", shell_word(&path.to_string_lossy()))));
            merge_flags.extend(svg.then(|| "--emit svg".into()));
            merge_flags.extend(general.force.then(|| "--force".into()));
            let job = Job {
                tasks,
                throttle: cluster.throttle,
                threads_per_task: general.threads.unwrap_or(1),
                options: named.chain(cluster.sbatch).collect(),
                merge_flags,
            };
            general.say(sweep::slurm(&design, &job, dry_run, &outputs, console)?, console)
        }
        _ => general.report(sweep::whole(&design, svg, &outputs, console)?, console),
    }
}
