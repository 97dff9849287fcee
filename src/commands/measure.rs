//! `biomat measure`.

use std::path::PathBuf;

use clap::Args;
use clap::ValueHint::AnyPath;

use super::common::{GeneralArgs, HeadingArgs, wants_svg};
use super::inputs::{paths, shell_input};
use super::views::{PlotArgs, SeriesArgs};
use crate::analysis::Connectivity;
use crate::error::Result;
use crate::formats::Input;
use crate::progress::Progress;
use crate::publish::measure::Request;
use crate::publish::{self, Outputs, Printout};
use crate::report::measure::pictures::FULL_SIDE;
use crate::report::memo::MARKDOWN;
use crate::study::measure::{Findings, Measurement};
use crate::words::shell_path;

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
    pub general: GeneralArgs,
}

impl MeasureArgs {
    pub fn outputs(&self) -> Result<Outputs> {
        let inputs = paths(self.files.iter().chain(&self.plot.mask));
        Outputs::new(
            self.out.clone(),
            self.out.join(MARKDOWN),
            self.heading.heading()?,
            self.general.force,
            inputs,
        )
    }

    pub fn leave_out_own_outputs(&mut self, progress: &dyn Progress) -> Result<()> {
        self.files =
            publish::measure::without_own_outputs(std::mem::take(&mut self.files), &self.out, progress)?;
        Ok(())
    }

    /// Reads the mask.
    pub fn measurement(&self, progress: &dyn Progress) -> Result<Measurement> {
        let mut files = self.plot.files(&self.files, self.series.series(), progress)?;
        files.options.preview_side = FULL_SIDE;
        Ok(Measurement { files, connectivity: self.connectivity, time_unit: self.series.time_unit.clone() })
    }

    /// What repeats the measurement.
    pub fn command(&self) -> String {
        let Self { files, connectivity, plot, series, out, emit, .. } = self;
        let own_flags = [
            connectivity.flag(),
            (out != USUAL_FOLDER).then(|| format!("--out {}", shell_path(out))),
            wants_svg(emit).then(|| "--emit svg".into()),
        ];
        let words =
            files.iter().map(|file| shell_input(file, out)).chain(plot.flags(out)).chain(series.flags());
        format!("biomat measure {}", Vec::from_iter(words.chain(own_flags.into_iter().flatten())).join(" "))
    }

    pub fn write(
        &self,
        measurement: &Measurement,
        outputs: &Outputs,
        progress: &dyn Progress,
    ) -> Result<(Findings, Printout)> {
        let request =
            Request { svg: wants_svg(&self.emit), mask: self.plot.mask.as_ref(), command: &self.command() };
        publish::measure::write(measurement, &request, outputs, progress)
    }
}
