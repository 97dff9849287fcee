//! The commands that simulate and measure, as a terminal runs them: what is printed, and the exit status.

use std::path::Path;
use std::sync::Arc;

use super::console::Console;
use crate::check::options::{CheckArgs, Checked};
use crate::check::remarks as check;
use crate::fit::options::FitArgs;
use crate::measure::options::MeasureArgs;
use crate::options::common::GeneralArgs;
use crate::output::destination::Printout;
use crate::run::options::RunArgs;
use crate::sweep::folder as sweep;
use crate::sweep::memo::size_of;
use crate::sweep::options::SweepArgs;
use sim::error::{Error, Result};
use sim::progress;
use sim::progress::Progress;
use sim::words::printable;

const UNREADABLE: u8 = 1;
const DIFFERS: u8 = 3;

pub fn run(args: &RunArgs, console: &Console) -> Result<()> {
    console.set_quiet(args.general.quiet);
    let (outputs, simulation) = (args.outputs()?, args.simulation(console)?);
    if let (true, Some(seed)) = (args.general.quiet, args.experiment.drawn_seed(&simulation.experiment)) {
        console.tell("note", format_args!("drew the seed {seed}"));
    }
    start_work(&args.general, console)?;
    report(args.write(&simulation, &outputs, console)?, &args.general, console)
}

/// Returns the exit status.
pub fn measure(mut args: MeasureArgs, console: &Console) -> Result<u8> {
    console.set_quiet(args.general.quiet);
    args.leave_out_own_outputs(console)?;
    let outputs = args.outputs()?;
    let measurement = args.measurement(console)?;
    start_work(&args.general, console)?;
    let (findings, printout) = args.write(&measurement, &outputs, console)?;
    report(printout, &args.general, console)?;
    findings.unreadable.iter().for_each(|file| console.tell("error", &file.error));
    Ok(if findings.unreadable.is_empty() { 0 } else { UNREADABLE })
}

pub fn fit(args: &FitArgs, console: &Console) -> Result<()> {
    console.set_quiet(args.general.quiet);
    let (outputs, fitting) = (args.outputs()?, args.fitting(console)?);
    start_work(&args.general, console)?;
    report(args.write(&fitting, None, &outputs, console)?, &args.general, console)
}

pub fn sweep(args: &SweepArgs, program: Option<&Path>, console: &Console) -> Result<()> {
    let general = &args.general;
    console.set_quiet(general.quiet);
    let (outputs, job) = (args.outputs()?, args.job(program)?);
    start_work(general, console)?;
    console.begin("preparing", 0);
    if args.cluster.merge {
        return report(args.merge(&outputs, console)?, general, console);
    }

    let stored_seed = sweep::stored(outputs.out())?.map(|stored| stored.settings.seed);
    let design = args.design(stored_seed, console)?;
    if args.dry_run && job.is_none() {
        return console.print(size_of(&design) + "\n");
    }
    args.introduce(&design, stored_seed, console);
    match (args.cluster.shard, job) {
        (Some(share), _) => say(sweep::shard(&design, share, &outputs, console)?, general, console),
        (_, Some(job)) => {
            say(sweep::slurm(&design, &job, args.dry_run, &outputs, console)?, general, console)
        }
        _ => report(args.write(&design, &outputs, console)?, general, console),
    }
}

/// Returns the exit status.
pub fn check(args: &CheckArgs, console: &Console) -> Result<u8> {
    let (mut files, mut differing, mut unreadable) = (0, 0, 0);
    args.check(false, console, |file, checked| {
        if files == 0 && args.csv {
            console.print(check::MARKS_HEADER)?;
        }
        files += 1;
        let name = file.name();
        match checked {
            Ok(Checked { judgement, remarks, .. }) => {
                differing += usize::from(!judgement.verdict.is_right());
                console.print(match args.csv {
                    true => check::mark(&name, &judgement, &remarks),
                    false => check::verdict(&name, &remarks),
                })
            }
            Err(error) => {
                unreadable += 1;
                console.print(match args.csv {
                    true => check::mark_of_unreadable(&name, &error),
                    false => format!("{}: unreadable\n", printable(file.given().display())),
                })?;
                console.tell("error", error);
                Ok(())
            }
        }
    })?;
    if files > 1 && !args.csv {
        let right = files - differing - unreadable;
        console
            .print(format!("\n{files} files: {right} right, {differing} wrong, {unreadable} unreadable\n"))?;
    }
    Ok(match (unreadable, differing) {
        (1.., _) => UNREADABLE,
        (_, 1..) => DIFFERS,
        _ => 0,
    })
}

fn start_work(general: &GeneralArgs, console: &Console) -> Result<()> {
    console.signals.defer();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(general.threads.unwrap_or(0)).use_current_thread();
    let console = console.clone();
    pool.start_handler(move |_| progress::attach(Arc::new(console.clone())))
        .build_global()
        .map_err(Error::no_threads)
}

fn say(text: String, general: &GeneralArgs, console: &Console) -> Result<()> {
    if general.quiet { Ok(()) } else { console.print(text) }
}

fn report(Printout { summary, json }: Printout, general: &GeneralArgs, console: &Console) -> Result<()> {
    if general.json { console.print(json) } else { say(summary, general, console) }
}
