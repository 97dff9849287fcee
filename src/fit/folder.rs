//! A fit's folder.

use super::record::Record;
use super::{Findings, Fitting};
use super::{memo, summary, tables};
use crate::output::Turn;
use crate::output::arrays;
use crate::output::destination::{Outputs, Printout};
use crate::output::layouts::fit::{FORECAST, LAYOUT, RULE, TRANSITIONS};
use crate::output::memo::MemoFile;
use crate::series::notes;
use formats::Input;
use sim::error::Result;
use sim::progress::Progress;

pub struct Request<'a> {
    pub svg: bool,
    /// All that is read.
    pub inputs: &'a [&'a Input],
    /// What repeats the fit.
    pub command: &'a str,
    /// The findings, if the fit has been made already.
    pub known: Option<&'a Findings>,
}

/// Nothing on disk changes until every file is ready.
pub fn write(
    fitting: &Fitting,
    &Request { svg, inputs, command, known }: &Request,
    outputs: &Outputs,
    progress: &dyn Progress,
) -> Result<Printout> {
    let Outputs { places, heading, force, .. } = outputs;
    fitting.check()?;
    progress.begin("preparing", 0);
    let memo_file = MemoFile::new(places, &LAYOUT)?;
    memo_file.check(*force, progress)?;
    let mut folder = outputs.open(&LAYOUT, Turn::Now, progress)?;
    arrays::claim(inputs, &mut folder, *force)?;
    let findings = match known {
        Some(findings) => findings,
        None => &fitting.run(progress)?,
    };

    progress.begin("writing", 0);
    let (model, transitions) = (findings.model()?, &findings.fit.transitions);
    folder.stage_with(RULE, |out| tables::write_rule(model, out))?;
    if !transitions.is_empty() {
        folder.stage_with(TRANSITIONS, |out| tables::write_transitions(transitions, out))?;
    }
    if let Some(forecast) = &findings.forecast {
        folder.stage_with(FORECAST, |out| tables::write_forecast(forecast, findings.data.size.cols, out))?;
    }
    let record = Record { heading, command, seed: fitting.seed, findings };
    let (memo, figures) = memo::write(&record, svg, places)?;
    figures.iter().try_for_each(|(name, bytes)| folder.stage_bytes(name, bytes))?;
    let mut change = outputs.change(progress)?;
    arrays::keep(inputs, &folder)?;
    memo_file.stage(&memo, &folder, &mut change)?;
    let json = folder.commit(&record, change)?;

    notes::tell(&Vec::from_iter(&findings.sources), progress);
    Ok(Printout { summary: summary::summary(findings, &outputs.shown()), json })
}
