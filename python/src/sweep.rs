//! `sweep`.

use biomat::output::destination::{Outputs, Printout};
use biomat::sweep::options::SweepOptions;
use biomat::sweep::{self, Design, Replicate, Results, command, memo, tables};
use pyo3::prelude::*;
use sim::error::Result;
use sim::progress::Progress;

use crate::cached_result::{CachedCommand, Pinned, pinned};
use crate::results::{Columns, Json};

#[derive(IntoPyObject)]
pub struct Fields {
    summary: String,
    pinned: Pinned,
    runs: Columns,
    means: Columns,
    settings: Json,
}

impl CachedCommand for SweepOptions {
    type Kept = (Design, Vec<Replicate>);
    type Fields = Fields;

    fn threads(&self) -> usize {
        self.common.threads()
    }

    fn outputs(&self) -> Result<Outputs> {
        self.outputs()
    }

    fn compute(&self, _: &Outputs, progress: &dyn Progress) -> Result<(Self::Kept, Fields)> {
        let design = self.design(None, progress)?;
        self.introduce(&design, None, progress);
        let (settings, (runs, results)) = (&design.settings, sweep::run(&design, progress)?);
        results.warn(progress);
        let by_condition = design.conditions.iter().zip(runs.chunks(settings.replicates as usize));
        let rows = by_condition.flat_map(|(condition, runs)| runs.iter().map(move |&run| (condition, run)));
        let fields = Fields {
            summary: memo::summary(&results),
            pinned: pinned(Some(settings.seed), &self.parameters.lists.rule),
            runs: Columns::of(tables::runs(settings), rows, progress)?,
            means: Columns::of(tables::summary(settings), tables::summary_rows(&results), progress)?,
            settings: Json::of(settings)?,
        };
        Ok(((design, runs), fields))
    }

    fn page(&self, (design, runs): &Self::Kept, outputs: &Outputs, _: &dyn Progress) -> Result<String> {
        Ok(memo::write(&Results::of(design, runs), &outputs.heading, false, &outputs.places)?.0.page)
    }

    fn write(
        &self,
        (design, runs): &Self::Kept,
        outputs: &Outputs,
        progress: &dyn Progress,
    ) -> Result<Printout> {
        command::whole(design, Some(runs), self.wants_svg(), outputs, progress)
    }
}
