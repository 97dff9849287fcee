//! `fit`.

use biomat::fit::options::FitOptions;
use biomat::fit::record::Record;
use biomat::fit::{Fitting, Outcome, command, memo, summary, tables};
use biomat::output::destination::{Outputs, Printout};
use biomat::series::notes;
use pyo3::prelude::*;
use sim::error::Result;
use sim::progress::Progress;
use sim::table::Array;

use crate::cached_result::CachedCommand;
use crate::errors::text;
use crate::results::{Board, Column, Columns, Json};

#[derive(IntoPyObject)]
pub struct Fields {
    summary: String,
    rule: Option<Columns>,
    transitions: Columns,
    /// Row by row.
    forecast: Option<Column>,
    boards: Vec<Board>,
    results: Json,
}

impl CachedCommand for FitOptions {
    type Kept = (Fitting, Outcome);
    type Fields = Fields;

    fn threads(&self) -> usize {
        self.common.threads()
    }

    fn outputs(&self) -> Result<Outputs> {
        self.outputs()
    }

    fn compute(&self, _: &Outputs, progress: &dyn Progress) -> Result<(Self::Kept, Fields)> {
        let fitting = self.fitting(progress)?;
        let outcome = fitting.run(progress)?;
        notes::tell(&outcome.sources(), progress);
        let (data, findings) = match &outcome {
            Outcome::Fitted(findings) => (&findings.data, Some(findings)),
            Outcome::Unfitted(unfitted) => (&unfitted.data, None),
        };
        let boards = data.quadrats.iter().map(|quadrat| Board::new(quadrat.cells(), quadrat.inside()));
        let rule = findings
            .map(|findings| Columns::of(tables::rule(), tables::rule_rows(findings.model()?), progress));
        let transitions = findings.map_or(&[][..], |findings| &findings.fit.transitions);
        let forecast = findings.and_then(|findings| findings.forecast.as_ref());
        let fields = Fields {
            summary: text(&summary::summary(&outcome)),
            rule: rule.transpose()?,
            transitions: Columns::of(tables::transitions(), transitions, progress)?,
            forecast: forecast.map(|forecast| Column(Array::Real(forecast.chances.clone()))),
            boards: boards.collect::<Result<_>>()?,
            results: Json::of(&outcome)?,
        };
        Ok(((fitting, outcome), fields))
    }

    fn page(&self, (fitting, outcome): &Self::Kept, outputs: &Outputs, _: &dyn Progress) -> Result<String> {
        let (command, lesson) = (&self.command(), fitting.files.options.lesson.as_deref());
        let record = Record { heading: &outputs.heading, command, seed: fitting.seed, lesson, outcome };
        Ok(memo::write(&record, false, &outputs.places)?.0.page)
    }

    fn write(
        &self,
        (fitting, outcome): &Self::Kept,
        outputs: &Outputs,
        progress: &dyn Progress,
    ) -> Result<Printout> {
        command::run_and_write(self, fitting, Some(outcome), outputs, progress)
    }
}
