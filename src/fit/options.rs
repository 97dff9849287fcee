//! `biomat fit`.

use std::path::PathBuf;

use clap::Args;
use clap::ValueHint::AnyPath;

use super::folder;
use super::folder::Request;
use super::{Findings, Fitting};
use crate::memo::MARKDOWN;
use crate::options::common::{GeneralArgs, HeadingArgs, wants_svg};
use crate::options::inputs::{paths, shell_input};
use crate::options::parameters::{OfFit, ParameterArgs};
use crate::options::site::GroundArgs;
use crate::options::values;
use crate::output::destination::{Outputs, Printout};
use crate::series::options::{PlotArgs, SeriesArgs};
use crate::setup::site::SiteChoices;
use formats::Input;
use sim::error::Result;
use sim::model::PARAMETERS;
use sim::progress::Progress;
use sim::words::shell_path;

const USUAL_FOLDER: &str = "fit";

#[derive(Args)]
pub struct FitArgs {
    /// One plot in time order: photographs, rasters or boards
    #[arg(required = true, value_name = "FILE", value_hint = AnyPath)]
    files: Vec<Input>,

    /// Forecast this many iterations beyond the last file
    #[arg(long, value_name = "N", value_parser = values::whole::<u64, 1, 1_000_000>, help_heading = "The fit")]
    forecast: Option<u64>,

    /// Fixes the luck of the simulations
    #[arg(long, value_name = "N", value_parser = values::seed, default_value_t = 0, help_heading = "The fit")]
    seed: u32,

    #[command(flatten)]
    series: SeriesArgs,

    #[command(flatten)]
    quadrat: PlotArgs,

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
    pub general: GeneralArgs,
}

impl FitArgs {
    pub fn outputs(&self) -> Result<Outputs> {
        let inputs = paths(self.inputs());
        Outputs::new(
            self.out.clone(),
            self.out.join(MARKDOWN),
            self.heading.heading()?,
            self.general.force,
            inputs,
        )
    }

    fn inputs(&self) -> Vec<&Input> {
        let maps = self.ground.files(self.parameters.damage_map.as_ref()).map(|(_, map)| map);
        self.files.iter().chain(maps).chain(&self.quadrat.mask).collect()
    }

    /// Reads the maps.
    pub fn fitting(&self, progress: &dyn Progress) -> Result<Fitting> {
        let &Self { ref series, ref parameters, forecast, seed, .. } = self;
        let files = self.quadrat.files(&self.files, Some(series.series().unwrap_or_default()), progress)?;
        let maps = self.ground.load(parameters.damage_map.as_ref(), progress)?;
        let site = SiteChoices { time_unit: series.time_unit.clone(), ..maps };
        Ok(Fitting { files, site, flags: parameters.choices(), forecast, seed })
    }

    /// What repeats the fit.
    pub fn command(&self) -> String {
        let Self { files, forecast, seed, series, quadrat, parameters, ground, out, emit, .. } = self;
        let (flags, damage) = (parameters.choices(), parameters.damage_map.as_ref());
        let given = PARAMETERS
            .iter()
            .map(|parameter| Some(format!("--{} {}", parameter.name, parameter.text(&flags)?)));
        let own_flags = [
            forecast.map(|iterations| format!("--forecast {iterations}")),
            (*seed != 0).then(|| format!("--seed {seed}")),
            (out != USUAL_FOLDER).then(|| format!("--out {}", shell_path(out))),
            wants_svg(emit).then(|| "--emit svg".into()),
        ];
        let of_series = series.flags().into_iter().filter(|flag| flag != "--series");
        let words = files
            .iter()
            .map(|file| shell_input(file, out))
            .chain(quadrat.flags(out))
            .chain(of_series)
            .chain(ground.flags(damage, out));
        format!("biomat fit {}", Vec::from_iter(words.chain(given.chain(own_flags).flatten())).join(" "))
    }

    /// Findings that are `known` are not found again.
    pub fn write(
        &self,
        fitting: &Fitting,
        known: Option<&Findings>,
        outputs: &Outputs,
        progress: &dyn Progress,
    ) -> Result<Printout> {
        let inputs = &self.inputs();
        let request = Request { svg: wants_svg(&self.emit), inputs, command: &self.command(), known };
        folder::write(fitting, &request, outputs, progress)
    }
}
