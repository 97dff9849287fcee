//! `biomat fit`.

use std::path::PathBuf;

use clap::Args;

use super::common::{GeneralArgs, HeadingArgs};
use super::console::Console;
use super::parameters::{OfFit, ParameterArgs};
use super::site::GroundArgs;
use super::values;
use super::views::{PlotArgs, SeriesArgs};
use crate::error::Result;
use crate::model::PARAMETERS;
use crate::publish::fit::Request;
use crate::publish::{self, Outputs};
use crate::report::memo::MARKDOWN;
use crate::study::fit::Fitting;
use crate::study::survey::SiteChoices;
use crate::words::shell_path;

const USUAL_FOLDER: &str = "fit";

#[derive(Args)]
pub struct FitArgs {
    /// One plot in time order: photographs, rasters or boards
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Forecast this many iterations beyond the last file
    #[arg(long, value_name = "N", value_parser = values::whole::<u64, 1, 1_000_000>, help_heading = "The fit")]
    forecast: Option<u64>,

    /// Fixes the luck of the simulations
    #[arg(long, value_name = "N", value_parser = values::seed, default_value_t = 0, help_heading = "The fit")]
    seed: u32,

    #[command(flatten)]
    series: SeriesArgs,

    #[command(flatten)]
    plot: PlotArgs,

    #[command(flatten)]
    parameters: ParameterArgs<OfFit>,

    #[command(flatten)]
    ground: GroundArgs,

    /// The folder for the tables, figures and memo
    #[arg(long, value_name = "DIR", default_value = USUAL_FOLDER, help_heading = "Output")]
    out: PathBuf,

    /// svg writes the figures as SVG too; all, the default, writes everything else
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = ["all", "svg"], hide_possible_values = true, help_heading = "Output")]
    emit: Vec<String>,

    #[command(flatten)]
    heading: HeadingArgs,

    #[command(flatten)]
    general: GeneralArgs,
}

pub fn fit(args: FitArgs, console: &Console) -> Result<()> {
    let FitArgs {
        files: paths,
        forecast,
        seed,
        series,
        plot,
        parameters,
        ground,
        out,
        emit,
        heading,
        general,
    } = args;
    console.set_quiet(general.quiet);
    let outputs = Outputs::new(out.clone(), out.join(MARKDOWN), heading.heading()?, general.force)?;
    let (flags, damage, svg) =
        (parameters.choices(), parameters.damage_map.as_deref(), emit.iter().any(|output| output == "svg"));
    let files = plot.files(&paths, Some(series.series().unwrap_or_default()), console)?;
    let site = SiteChoices { time_unit: series.time_unit.clone(), ..ground.load(damage, console)? };
    general.start_work(console)?;

    let given =
        PARAMETERS.iter().map(|parameter| Some(format!("--{} {}", parameter.name, parameter.text(&flags)?)));
    let own_flags = [
        forecast.map(|iterations| format!("--forecast {iterations}")),
        (seed != 0).then(|| format!("--seed {seed}")),
        (out != *USUAL_FOLDER).then(|| format!("--out {}", shell_path(&out))),
        svg.then(|| "--emit svg".into()),
    ];
    let of_series = series.flags().into_iter().filter(|flag| flag != "--series");
    let words = paths
        .iter()
        .map(|path| shell_path(path))
        .chain(plot.flags())
        .chain(of_series)
        .chain(ground.flags(damage));
    let command =
        format!("biomat fit {}", Vec::from_iter(words.chain(given.chain(own_flags).flatten())).join(" "));

    let maps = ground.files(damage).map(|(_, path)| path).chain(plot.mask.as_deref());
    let inputs = Vec::from_iter(paths.iter().map(PathBuf::as_path).chain(maps));
    let (fitting, request) =
        (Fitting { files, site, flags, forecast, seed }, Request { svg, inputs: &inputs, command: &command });
    general.report(publish::fit::write(&fitting, &request, &outputs, console)?, console)
}
