//! `biomat measure`.

use std::path::PathBuf;

use clap::Args;
use clap::ValueHint::AnyPath;

use super::folder;
use super::folder::Request;
use super::pictures::FULL_SIDE;
use super::{Findings, Measurement};
use crate::memo::MARKDOWN;
use crate::options::common::{GeneralArgs, HeadingArgs, wants_svg};
use crate::options::inputs::{paths, shell_input};
use crate::output::destination::{Outputs, Printout};
use crate::series::options::{PlotArgs, SeriesArgs};
use formats::Input;
use sim::error::Result;
use sim::progress::Progress;
use sim::stats::Connectivity;
use sim::words::shell_path;

const USUAL_FOLDER: &str = "measure";

#[derive(Args)]
pub struct MeasureArgs {
    /// Photographs, rasters or boards, in any format that --init reads
    #[arg(required = true, value_name = "FILE", value_hint = AnyPath)]
    files: Vec<Input>,

    /// What joins a patch: 4 (sides) or 8 (corners too)
    #[arg(long, value_name = "4|8", default_value = "4", help_heading = "The plot")]
    connectivity: Connectivity,

    #[command(flatten)]
    quadrat: PlotArgs,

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
    pub general: GeneralArgs,
}

impl MeasureArgs {
    pub fn outputs(&self) -> Result<Outputs> {
        let inputs = paths(self.files.iter().chain(&self.quadrat.mask));
        Outputs::new(
            self.out.clone(),
            self.out.join(MARKDOWN),
            self.heading.heading()?,
            self.general.force,
            inputs,
        )
    }

    pub fn leave_out_own_outputs(&mut self, progress: &dyn Progress) -> Result<()> {
        self.files = folder::without_own_outputs(std::mem::take(&mut self.files), &self.out, progress)?;
        Ok(())
    }

    /// Reads the mask.
    pub fn measurement(&self, progress: &dyn Progress) -> Result<Measurement> {
        let mut files = self.quadrat.files(&self.files, self.series.series(), progress)?;
        files.options.preview_side = FULL_SIDE;
        Ok(Measurement { files, connectivity: self.connectivity, time_unit: self.series.time_unit.clone() })
    }

    /// What repeats the measurement.
    pub fn command(&self) -> String {
        let Self { files, connectivity, quadrat, series, out, emit, .. } = self;
        let own_flags = [
            connectivity.flag(),
            (out != USUAL_FOLDER).then(|| format!("--out {}", shell_path(out))),
            wants_svg(emit).then(|| "--emit svg".into()),
        ];
        let words =
            files.iter().map(|file| shell_input(file, out)).chain(quadrat.flags(out)).chain(series.flags());
        format!("biomat measure {}", Vec::from_iter(words.chain(own_flags.into_iter().flatten())).join(" "))
    }

    pub fn write(
        &self,
        measurement: &Measurement,
        outputs: &Outputs,
        progress: &dyn Progress,
    ) -> Result<(Findings, Printout)> {
        let request = Request {
            svg: wants_svg(&self.emit),
            mask: self.quadrat.mask.as_ref(),
            command: &self.command(),
        };
        folder::write(measurement, &request, outputs, progress)
    }
}
