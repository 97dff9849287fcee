//! The program: its commands, its terminal and its exit status. Only this layer prints.

mod bar;
mod commands;
mod console;
mod games;
mod patterns;
mod question;
mod signals;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Arg, CommandFactory, Parser, Subcommand};

use crate::fit::options::FitOptions;
use crate::measure::options::MeasureOptions;
use crate::run::emit::Emit;
use crate::run::options::RunOptions;
use commands::{CheckArgs, Printed, SweepArgs};
use console::Console;
use sim::error::{Error, IoContext, Result};
use sim::wording::printable;

const FAILED: u8 = 1;
const BAD_FLAGS: u8 = 2;

/// Simulates a hot-spring microbial mat, plots each iteration and writes a memo to the park
#[derive(Parser)]
#[command(
    name = "biomat",
    version,
    args_conflicts_with_subcommands = true,
    allow_negative_numbers = true,
    max_term_width = 110,
    before_help = "Start with: biomat --iters 3 --size 20 --seed 42",
    mut_args = putting_first(&["iters", "size", "seed", "rule", "init", "out"]),
    after_help = "Exit status: 0 done, 1 failed, 2 bad flags or a question, 3 check found a difference, 130 interrupted.

Examples:
  biomat --iters 3 --size 20 --seed 42             plots in output/, and MEMO.md
  biomat --rule classic --size 64 --until-settled  Conway's Life, until it repeats
  biomat --rule spread --temperature spring --size 120 --iters 150
                                                   a mat that spreads around a hot pool
  biomat --init mat.jpg --alive dark --size 200    start from a photograph
  biomat --init gosper-gun --iters 120 --out gun   a built-in pattern
  biomat measure mat.jpg --colour orange           cover and patches of a photograph
  biomat fit june.csv july.csv --forecast 12       which rule made them, and what comes next
  biomat check my_matrix.csv --seed 42             is my own result right?
  biomat sweep --density 0.1:0.9:0.1 --iters 50    means and intervals of many runs"
)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,

    #[command(flatten)]
    run: Printed<RunOptions>,
}

#[derive(Subcommand)]
enum Command {
    /// Run many replicates of many settings: means, intervals, curves and a memo
    #[command(
        allow_negative_numbers = true,
        mut_args = putting_first(&["density", "size", "iters", "replicates", "seed", "out"]),
        after_help = "The same command resumes an interrupted sweep.

Examples:
  biomat sweep --size 20 --iters 3 --replicates 2000 --seed 0
  biomat sweep --density 0.1:0.9:0.1 --rule yellowstone,classic --size 100 --iters 50 --seed 42
  biomat sweep --growth 0.05:0.5:0.05 --death 0.05:0.3:0.05 --size 64 --iters 400 --replicates 10
  biomat sweep --size 1000 --iters 500 --seed 1 --slurm --tasks 20 --time 1:00:00"
    )]
    Sweep(Box<SweepArgs>),

    /// Measure photographs, rasters or boards as they are: cover, patches, gain and loss
    #[command(
        mut_args = putting_first(&["alive", "colour", "teach", "scale", "series", "out"]),
        after_help = "Exit status: 0 done, 1 a file is unreadable and the rest were measured, 2 biomat asks what is alive.

Examples:
  biomat measure mat.jpg            stops, and draws the likeliest readings in measure/choices.png
  biomat measure mat.jpg --colour orange --scale 0.5mm
  biomat measure plot/*.jpg --teach plot/june.jpg marks.png
  biomat measure plot/*.jpg --alive dark --times 0,7,21 --time-unit day"
    )]
    Measure(Box<Printed<MeasureOptions>>),

    /// Forecast a plot from its photographs or maps, and find the rule that could have made it
    #[command(
        allow_negative_numbers = true,
        mut_args = putting_first(&["forecast", "times", "time_unit", "alive", "colour", "teach", "size", "out"]),
        mut_arg("series", |flag| flag.hide(true)),
        after_help = "Examples:
  biomat fit june.png july.png august.png --alive dark --time-unit month --forecast 12
  biomat fit june.png august.png --alive dark --times 0,61 --time-unit day
  biomat fit mat.jpg --colour orange --size 128"
    )]
    Fit(Box<Printed<FitOptions>>),

    /// Say whether a matrix is the right result, and if not, why
    #[command(
        allow_negative_numbers = true,
        mut_args = putting_first(&["seed", "size", "iters", "csv", "diff"]),
        mut_arg("seed", |flag| flag.help("As in numpy.random.seed; needed unless there is --init")),
        after_help = "Exit status: 0 all match, 1 a file is unreadable, 3 a file differs.

Examples:
  biomat check my_matrix.csv --seed 42 --diff wrong.png
  biomat check class/*.csv --seed 42 --size 20 --iters 3"
    )]
    Check(Box<CheckArgs>),

    /// Play Life on a small torus, one generation at a time
    #[command(after_help = "Examples:\n  biomat torus\n  printf '1\\ny\\ny\\nn\\n' | biomat torus")]
    Torus(games::TorusArgs),

    /// Play Life full screen, with a menu
    #[command(
        after_help = "Examples:\n  biomat play\n  biomat play --size 18x60 --live '#' --dead . --rule B36/S23"
    )]
    Play(games::PlayArgs),

    /// List the built-in patterns
    Patterns,

    /// Print a shell's completion script
    #[command(
        after_help = "Example:\n  biomat completions bash > ~/.local/share/bash-completion/completions/biomat"
    )]
    Completions {
        /// The shell to complete for
        shell: clap_complete::Shell,
    },

    /// Print the man page
    #[command(after_help = "Example:\n  biomat man > ~/.local/share/man/man1/biomat.1")]
    Man {
        /// Print this command's page instead
        #[arg(value_parser = ["sweep", "measure", "fit", "check", "torus", "play", "patterns", "completions", "man"])]
        command: Option<String>,
    },
}

impl Cli {
    /// The output folder, unless the command is to write nothing.
    fn folder_for_choices(&self) -> Option<PathBuf> {
        let outputs = match &self.command {
            None if self.run.options.emit() != Emit::NONE => self.run.options.outputs(),
            Some(Command::Measure(args)) => args.options.outputs(),
            Some(Command::Fit(args)) => args.options.outputs(),
            Some(Command::Sweep(args)) => args.printed.options.outputs(),
            _ => return None,
        };
        outputs.ok().map(|outputs| outputs.out().into())
    }
}

/// Moves the flags that most people need to the top of the help, in this order.
fn putting_first(names: &'static [&str]) -> impl Fn(Arg) -> Arg {
    move |flag| match names.iter().position(|&name| flag.get_id() == name) {
        Some(place) => flag.help_heading(None).display_order(place),
        None if flag.get_help_heading().is_none() => flag.display_order(names.len()),
        None => flag,
    }
}

/// Runs the `biomat` program on this process's arguments.
pub fn main() -> ExitCode {
    // On Windows the shell leaves wildcards to the program.
    ExitCode::from(run_on(&Vec::from_iter(wild::args_os()), None))
}

/// Runs it inside an interpreter, on the arguments of the script `program`. Returns the exit status.
pub fn main_of_script(program: &Path, args: &[OsString]) -> u8 {
    run_on(&[&["biomat".into()], args].concat(), Some(program))
}

fn run_on(args: &[OsString], program: Option<&Path>) -> u8 {
    let cli = match parsed(args) {
        Ok(cli) => cli,
        Err(error) => {
            let _ = error.print();
            return if error.use_stderr() { BAD_FLAGS } else { 0 };
        }
    };
    let console = Console::start();
    let is_sweep = matches!(cli.command, Some(Command::Sweep(_)));
    let out = cli.folder_for_choices();
    let outcome = dispatch(cli, program, &console);
    console.end_phase();
    let status = match outcome {
        Ok(status) => status,
        Err(Error::Interrupted) => {
            let advice =
                if is_sweep { "run the same command to go on from here" } else { "no output was changed" };
            console.tell("interrupted", advice);
            console.signals.die()
        }
        Err(Error::Ambiguous(asked)) => {
            question::ask(&asked, out.as_deref(), &console);
            BAD_FLAGS
        }
        Err(error) => {
            console.tell("error", &error);
            if matches!(error, Error::Settings(_)) { BAD_FLAGS } else { FAILED }
        }
    };
    // A signal that came too late to stop the work must still stop a shell's loop.
    if console.signals.is_caught() {
        console.signals.die();
    }
    status
}

/// An error quotes the arguments, so it is made from ones that are safe to show.
fn parsed(args: &[OsString]) -> Result<Cli, clap::Error> {
    Cli::try_parse_from(args).map_err(|error| {
        let Some(odd) = args.iter().find(|arg| arg.to_string_lossy().contains(char::is_control)) else {
            return error;
        };
        Cli::try_parse_from(args.iter().map(|arg| printable(arg.display()))).err().unwrap_or_else(|| {
            let message =
                format!("'{}' holds a control character; give one line of text", printable(odd.display()));
            Cli::command().error(error.kind(), message)
        })
    })
}

fn dispatch(cli: Cli, program: Option<&Path>, console: &Console) -> Result<u8> {
    match cli.command {
        None => commands::run(&cli.run, console)?,
        Some(Command::Check(args)) => return commands::check(&args, console),
        Some(Command::Measure(args)) => return commands::measure(*args, console),
        Some(Command::Sweep(args)) => commands::sweep(&args, program, console)?,
        Some(Command::Fit(args)) => commands::fit(&args, console)?,
        Some(Command::Torus(args)) => games::torus(args)?,
        Some(Command::Play(args)) => games::play(args, console)?,
        Some(Command::Patterns) => console.print(patterns::listing()?)?,
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "biomat", &mut script);
            console.print_verbatim(script)?;
        }
        Some(Command::Man { command }) => console.print_verbatim(man_page(command.as_deref())?)?,
    }
    Ok(0)
}

fn man_page(command: Option<&str>) -> Result<Vec<u8>> {
    let mut whole = Cli::command().disable_help_subcommand(true);
    whole.build();
    let chosen = command.and_then(|name| whole.find_subcommand(name)).unwrap_or(&whole).clone();
    let mut page = Vec::new();
    clap_mangen::Man::new(chosen).render(&mut page).trying_to("write", "the man page")?;
    Ok(page)
}
