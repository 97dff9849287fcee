//! `check`.

use super::Job;
use crate::commands::check::{CheckArgs, Checked};
use crate::error::Result;
use crate::keywords::Datum;
use crate::keywords::spelling::Speller;
use crate::progress::Progress;
use crate::study::check::{Difference, Verdict};

pub fn job(args: CheckArgs, speller: Speller) -> Job {
    let work = move |progress: &dyn Progress| {
        let (mut all, is_alone) = (Vec::new(), args.files.len() == 1);
        args.check(true, progress, |file, checked| {
            let fields = match checked {
                Ok(checked) => fields(checked, &speller)?,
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
    Checked { judgement, text, picture }: Checked,
    speller: &Speller,
) -> Result<Vec<(&'static str, Datum)>> {
    let (differences, slips) = match &judgement.verdict {
        Verdict::Matches | Verdict::MatchesSkipLast => (Some(0), Vec::new()),
        Verdict::Differs { difference, causes } => (
            if let Difference::Cells { count, .. } = difference { Some(*count) } else { None },
            causes.iter().map(|cause| cause.slip).collect(),
        ),
    };
    Ok(vec![
        ("summary", Datum::Text(speller.spelled(text.trim_end()))),
        ("matches", Datum::json(&!matches!(judgement.verdict, Verdict::Differs { .. }))?),
        ("differences", Datum::json(&differences)?),
        ("slips", Datum::json(&slips)?),
        ("picture", picture.map_or(Datum::Nothing, Datum::Bytes)),
    ])
}
