//! `measure`. Cells and pictures are not kept, so each later step reads the files again.

use super::{Computed, Steps, Study, another_study};
use crate::commands::common::GeneralArgs;
pub use crate::commands::measure::MeasureArgs;
use crate::error::{Error, Result};
use crate::formats::Input;
use crate::keywords::Datum;
use crate::progress::Progress;
use crate::publish::{Outputs, Printout};
use crate::report::measure::pictures::{Album, Painter};
use crate::report::measure::record::Record;
use crate::report::measure::{memo, summary, tables};
use crate::report::sources;
use crate::study::measure::{Measured, Row};

impl Steps for MeasureArgs {
    fn general(&self) -> &GeneralArgs {
        &self.general
    }

    fn outputs(&self) -> Result<Outputs> {
        self.outputs()
    }

    fn compute(&self, outputs: &Outputs, progress: &dyn Progress) -> Result<Computed> {
        let (measurement, mut patches) = (self.measurement(progress)?, Vec::new());
        let lines = |file: Measured| {
            let mut lines = Vec::new();
            tables::write_patch_lines(&file, &mut lines).map_err(Error::report)?;
            Ok(lines)
        };
        let findings = measurement.run(progress, lines, |_, lines| {
            patches.extend(lines);
            Ok(())
        })?;
        let (rows, is_series) = (&findings.rows, measurement.files.series.is_some());
        sources::tell(&Row::sources(rows), progress);
        findings.unreadable.iter().for_each(|file| progress.warn(&file.error));
        Ok(Computed {
            summary: summary::summary(&findings, &outputs.places),
            pinned: Vec::new(),
            fields: vec![
                (
                    "table",
                    Datum::written_table(|out| tables::write_measures(rows, is_series, out), progress)?,
                ),
                (
                    "patches",
                    Datum::written_table(|out| tables::write_patches(rows, &patches[..], out), progress)?,
                ),
                ("verdicts", Datum::json(&findings.verdicts)?),
                (
                    "unreadable",
                    Datum::json(&Vec::from_iter(findings.unreadable.iter().map(|file| &file.name)))?,
                ),
            ],
            study: Study::Measure(measurement),
        })
    }

    fn page(&self, study: &Study, outputs: &Outputs, progress: &dyn Progress) -> Result<String> {
        let Study::Measure(measurement) = study else { return Err(another_study()) };
        let painter = Painter::new(&Vec::from_iter(measurement.files.inputs.iter().map(Input::name)));
        let (command, mut album) = (self.command(), Album::default());
        let draw = |file: Measured| painter.draw(&file).map(|(_, tiles)| tiles);
        let findings = measurement.run(progress, draw, |_, tiles| {
            album.append(tiles);
            Ok(())
        })?;
        let record = Record::new(measurement, &findings, painter.stems(), &outputs.heading, &command);
        Ok(memo::write(measurement, &findings, &record, album, false, &outputs.places)?.0.page)
    }

    fn write(&self, study: &Study, outputs: &Outputs, progress: &dyn Progress) -> Result<Printout> {
        let Study::Measure(measurement) = study else { return Err(another_study()) };
        self.write(measurement, outputs, progress).map(|(_, printout)| printout)
    }
}
