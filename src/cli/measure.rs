//! `biomat measure`.

use std::path::PathBuf;

use clap::Args;

use super::common::{GeneralArgs, HeadingArgs};
use super::console::Console;
use super::views::{PlotArgs, SeriesArgs};
use crate::analysis::Connectivity;
use crate::error::Result;
use crate::publish::measure::Request;
use crate::publish::{self, Outputs};
use crate::report::measure::pictures::FULL_SIDE;
use crate::report::memo::MARKDOWN;
use crate::study::measure::Measurement;
use crate::words::shell_path;

const UNREADABLE: u8 = 1;
const USUAL_FOLDER: &str = "measure";

#[derive(Args)]
pub struct MeasureArgs {
    /// Photographs, rasters or boards, in any format that --init reads
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    /// What joins a patch: 4 (sides) or 8 (corners too)
    #[arg(long, value_name = "4|8", default_value = "4", help_heading = "The plot")]
    connectivity: Connectivity,

    #[command(flatten)]
    plot: PlotArgs,

    #[command(flatten)]
    series: SeriesArgs,

    /// The folder for the tables, pictures and memo
    #[arg(long, value_name = "DIR", default_value = USUAL_FOLDER, help_heading = "Output")]
    out: PathBuf,

    /// svg writes the charts as SVG too; all, the default, writes everything else
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = ["all", "svg"], hide_possible_values = true, help_heading = "Output")]
    emit: Vec<String>,

    #[command(flatten)]
    heading: HeadingArgs,

    #[command(flatten)]
    general: GeneralArgs,
}

/// Returns the exit status.
pub fn measure(args: MeasureArgs, console: &Console) -> Result<u8> {
    let MeasureArgs { files: paths, connectivity, plot, series, out, emit, heading, general } = args;
    console.set_quiet(general.quiet);
    let outputs = Outputs::new(out.clone(), out.join(MARKDOWN), heading.heading()?, general.force)?;
    let paths = publish::measure::without_own_outputs(paths, &out, console)?;
    let mut files = plot.files(&paths, series.series(), console)?;
    files.options.preview_side = FULL_SIDE;
    general.start_work(console)?;

    let svg = emit.iter().any(|output| output == "svg");
    let own_flags = [
        connectivity.flag(),
        (out != *USUAL_FOLDER).then(|| format!("--out {}", shell_path(&out))),
        svg.then(|| "--emit svg".into()),
    ];
    let words = paths.iter().map(|path| shell_path(path)).chain(plot.flags()).chain(series.flags());
    let command =
        format!("biomat measure {}", Vec::from_iter(words.chain(own_flags.into_iter().flatten())).join(" "));

    let measurement = Measurement { files, connectivity, time_unit: series.time_unit };
    let request = Request { svg, mask: plot.mask.as_deref(), command: &command };
    let (findings, printout) = publish::measure::write(&measurement, &request, &outputs, console)?;
    general.report(printout, console)?;
    findings.unreadable.iter().for_each(|file| console.tell("error", &file.error));
    Ok(if findings.unreadable.is_empty() { 0 } else { UNREADABLE })
}
