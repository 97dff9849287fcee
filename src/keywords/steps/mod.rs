//! What each function computes, and how its result is then shown, replayed or written.

mod check;
mod evolve;
mod fit;
mod measure;
mod run;
mod sweep;

use std::sync::Arc;

pub use run::Replay;

use super::parse::parsed;
use super::spelling::Speller;
use super::{Datum, Function, Given};
use crate::commands::common::GeneralArgs;
use crate::error::{Error, Result};
use crate::model::{RuleChoice, Value};
use crate::progress::Progress;
use crate::publish::{Outputs, Printout};
use crate::report::memo::Places;
use crate::study::fit::{Findings, Fitting};
use crate::study::measure::Measurement;
use crate::study::single::Single;
use crate::study::sweep::{Design, Replicate};

pub enum Step {
    Compute,
    /// The memo as a web page, with no folder.
    Show(Arc<Kept>),
    Write(Arc<Kept>),
    /// A run's boards, one at a time.
    Replay(Arc<Kept>),
}

/// What a result keeps for its later steps.
pub struct Kept(Study);

#[allow(clippy::large_enum_variant, reason = "there is one for a call, and it is shared")]
enum Study {
    Run(Single),
    Sweep(Design, Vec<Replicate>),
    Measure(Measurement),
    Fit(Fitting, Findings),
}

type Work = Box<dyn FnOnce(&dyn Progress) -> Result<Datum> + Send>;

pub(super) struct Job {
    pub work: Work,
    /// 0 for all cores.
    pub threads: usize,
    /// Whether it is over too soon to be worth a thread.
    pub is_quick: bool,
}

/// A command whose result has a folder.
trait Steps: Send + 'static {
    fn general(&self) -> &GeneralArgs;
    fn outputs(&self) -> Result<Outputs>;
    fn compute(&self, outputs: &Outputs, progress: &dyn Progress) -> Result<Computed>;
    fn page(&self, study: &Study, outputs: &Outputs, progress: &dyn Progress) -> Result<String>;
    fn write(&self, study: &Study, outputs: &Outputs, progress: &dyn Progress) -> Result<Printout>;
}

struct Computed {
    study: Study,
    /// As the command line prints it.
    summary: String,
    /// Keywords that make the same call again, whatever was drawn and whatever becomes of a rule's file.
    pinned: Vec<(&'static str, Option<String>)>,
    fields: Vec<(&'static str, Datum)>,
}

pub(super) fn job(function: Function, step: Step, given: &[Given], speller: Speller) -> Result<Job> {
    match function {
        Function::Evolve | Function::Load => evolve::job(function, given),
        Function::Check => Ok(check::job(parsed(function, given)?, speller)),
        Function::Run => Ok(job_of::<run::RunArgs>(parsed(function, given)?, step, speller)),
        Function::Sweep => Ok(job_of::<sweep::SweepArgs>(parsed(function, given)?, step, speller)),
        Function::Measure => Ok(job_of::<measure::MeasureArgs>(parsed(function, given)?, step, speller)),
        Function::Fit => Ok(job_of::<fit::FitArgs>(parsed(function, given)?, step, speller)),
    }
}

fn job_of<S: Steps>(args: S, step: Step, speller: Speller) -> Job {
    let threads = args.general().threads.unwrap_or(0);
    let work = move |progress: &dyn Progress| {
        let (outputs, text) = (args.outputs()?, |text: &str| Datum::Text(speller.spelled(text.trim_end())));
        Ok(match step {
            Step::Compute => {
                let Computed { study, summary, pinned, mut fields } = args.compute(&outputs, progress)?;
                let pinned = pinned.into_iter().filter_map(|(name, value)| Some((name, Datum::Text(value?))));
                fields.extend([
                    ("summary", text(without_places(&summary, &outputs.places))),
                    ("pinned", Datum::Fields(pinned.collect())),
                    ("kept", Datum::Kept(Arc::new(Kept(study)))),
                ]);
                Datum::Fields(fields)
            }
            Step::Show(kept) => Datum::Text(args.page(&kept.0, &outputs, progress)?),
            Step::Write(kept) => {
                let Printout { summary, json } = args.write(&kept.0, &outputs, progress)?;
                let out = Datum::Text(outputs.out().to_string_lossy().into());
                Datum::Fields(vec![("out", out), ("summary", text(&summary)), ("record", Datum::Json(json))])
            }
            Step::Replay(kept) => Datum::Replay(Box::new(Replay::of(&kept.0)?)),
        })
    };
    Job { work: Box::new(work), threads, is_quick: false }
}

fn without_places<'a>(summary: &'a str, places: &Places) -> &'a str {
    summary.trim_end().strip_suffix(&places.told(true)).unwrap_or(summary)
}

/// The rules spelled out, if a table is among them.
fn tables(rules: &[RuleChoice]) -> Option<String> {
    let has_table = rules.iter().any(|rule| matches!(rule, RuleChoice::Table(..)));
    has_table.then(|| Vec::from_iter(rules.iter().map(Value::flag)).join(","))
}

fn another_study() -> Error {
    Error::report("this result is of another function")
}
