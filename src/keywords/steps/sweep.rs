//! `sweep`.

use super::{Computed, Steps, Study, another_study, tables};
use crate::commands::common::GeneralArgs;
pub use crate::commands::sweep::SweepArgs;
use crate::error::Result;
use crate::keywords::Datum;
use crate::progress::Progress;
use crate::publish::{Outputs, Printout};
use crate::report::sweep::memo;
use crate::report::tables::{runs as rows, runs_header, whole_rows, write_summary};
use crate::study::sweep::{self, Results};

impl Steps for SweepArgs {
    fn general(&self) -> &GeneralArgs {
        &self.general
    }

    fn outputs(&self) -> Result<Outputs> {
        self.outputs()
    }

    fn compute(&self, outputs: &Outputs, progress: &dyn Progress) -> Result<Computed> {
        let design = self.design(None, progress)?;
        self.introduce(&design, None, progress);
        let (settings, (runs, results)) = (&design.settings, sweep::run(&design, progress)?);
        results.warn(progress);
        let mut csv = runs_header(settings).into_bytes();
        for (chunk, runs) in design.chunks_of(&runs) {
            let condition = &design.conditions[chunk.condition as usize];
            whole_rows(condition, &rows(runs, condition, settings)?).for_each(|piece| csv.extend(piece));
            progress.check()?;
        }
        Ok(Computed {
            summary: memo::summary(&results, &outputs.places),
            pinned: vec![("seed", Some(settings.seed.to_string())), ("rule", tables(&self.rules()))],
            fields: vec![
                ("runs", Datum::table(&csv, progress)?),
                ("means", Datum::written_table(|out| write_summary(&results, out), progress)?),
                ("settings", Datum::json(settings)?),
            ],
            study: Study::Sweep(design, runs),
        })
    }

    fn page(&self, study: &Study, outputs: &Outputs, _: &dyn Progress) -> Result<String> {
        let Study::Sweep(design, runs) = study else { return Err(another_study()) };
        Ok(memo::write(&Results::of(design, runs), &outputs.heading, false, &outputs.places)?.0.page)
    }

    fn write(&self, study: &Study, outputs: &Outputs, progress: &dyn Progress) -> Result<Printout> {
        let Study::Sweep(design, _) = study else { return Err(another_study()) };
        self.write(design, outputs, progress)
    }
}
