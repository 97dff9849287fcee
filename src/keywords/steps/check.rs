//! `check`.

use super::Job;
use crate::commands::check::{CheckArgs, Checked};
use crate::error::Result;
use crate::keywords::Datum;
use crate::keywords::spelling::Speller;
use crate::progress::Progress;
use crate::report::check as report;
use crate::study::check::Verdict;

pub fn job(args: CheckArgs, speller: Speller) -> Job {
    let work = move |progress: &dyn Progress| {
        let (mut all, is_alone) = (Vec::new(), args.files.len() == 1);
        args.check(true, progress, |file, checked| {
            let fields = match checked {
                Ok(checked) => fields(&file.name(), checked, &speller)?,
                Err(error) if is_alone => return Err(error),
                Err(error) => {
                    progress.warn(&error.to_string());
                    vec![("summary", Datum::Text(speller.spelled(&error.to_string())))]
                }
            };
            all.push(Datum::Fields([("file", Datum::Text(file.name()))].into_iter().chain(fields).collect()));
            Ok(())
        })?;
        Ok(Datum::List(all))
    };
    Job { work: Box::new(work), threads: 1, is_quick: false }
}

fn fields(
    name: &str,
    Checked { judgement, remarks, picture }: Checked,
    speller: &Speller,
) -> Result<Vec<(&'static str, Datum)>> {
    let slips = match &judgement.verdict {
        Verdict::Differs { causes, .. } => causes.iter().map(|cause| cause.slip).collect(),
        _ => Vec::new(),
    };
    Ok(vec![
        ("summary", Datum::Text(speller.spelled(report::verdict(name, &remarks).trim_end()))),
        ("matches", Datum::json(&judgement.verdict.is_right())?),
        ("differences", Datum::json(&judgement.verdict.differences())?),
        ("slips", Datum::json(&slips)?),
        ("picture", picture.map_or(Datum::Nothing, Datum::Bytes)),
    ])
}
