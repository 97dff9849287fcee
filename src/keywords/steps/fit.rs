//! `fit`.

use std::sync::Arc;

use super::{Computed, Steps, Study, another_study};
use crate::analysis::plot::Plot;
use crate::commands::common::GeneralArgs;
pub use crate::commands::fit::FitArgs;
use crate::error::Result;
use crate::keywords::{Board, Datum};
use crate::progress::Progress;
use crate::publish::{Outputs, Printout};
use crate::report::fit::tables::{write_rule, write_transitions};
use crate::report::fit::{Record, memo, summary};
use crate::report::sources;

impl Steps for FitArgs {
    fn general(&self) -> &GeneralArgs {
        &self.general
    }

    fn outputs(&self) -> Result<Outputs> {
        self.outputs()
    }

    fn compute(&self, outputs: &Outputs, progress: &dyn Progress) -> Result<Computed> {
        let fitting = self.fitting(progress)?;
        let findings = fitting.run(progress)?;
        sources::tell(&Vec::from_iter(&findings.sources), progress);
        let (model, transitions) = (findings.model()?, &findings.fit.transitions);
        let forecast = findings.forecast.as_ref().map_or(Datum::Nothing, |forecast| Datum::Matrix {
            cols: findings.data.size.cols,
            values: forecast.chances.clone(),
        });
        let board = |plot: &Arc<Plot>| Board::new(plot.cells(), plot.inside()).map(Datum::Board);
        Ok(Computed {
            summary: summary::summary(&findings, &outputs.places),
            pinned: Vec::new(),
            fields: vec![
                ("rule", Datum::written_table(|out| write_rule(model, out), progress)?),
                ("transitions", Datum::written_table(|out| write_transitions(transitions, out), progress)?),
                ("forecast", forecast),
                ("boards", Datum::List(findings.data.plots.iter().map(board).collect::<Result<_>>()?)),
                ("results", Datum::json(&findings)?),
            ],
            study: Study::Fit(fitting, findings),
        })
    }

    fn page(
        &self,
        study: &Study,
        Outputs { heading, places, .. }: &Outputs,
        _: &dyn Progress,
    ) -> Result<String> {
        let Study::Fit(fitting, findings) = study else { return Err(another_study()) };
        let record = Record { heading, command: &self.command(), seed: fitting.seed, findings };
        Ok(memo::write(&record, false, places)?.0.page)
    }

    fn write(&self, study: &Study, outputs: &Outputs, progress: &dyn Progress) -> Result<Printout> {
        let Study::Fit(fitting, findings) = study else { return Err(another_study()) };
        self.write(fitting, Some(findings), outputs, progress)
    }
}
