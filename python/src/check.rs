//! `check`.

use biomat::check::options::{CheckOptions, Checked};
use biomat::check::remarks;
use pyo3::prelude::*;
use sim::error::Result;

use crate::errors::text;
use crate::results::Json;
use crate::threads::Call;

#[derive(IntoPyObject)]
enum Fields {
    Judged {
        file: String,
        summary: String,
        verdict: &'static str,
        differences: Option<u64>,
        slips: Json,
        picture: Option<Vec<u8>>,
    },
    Unreadable {
        file: String,
        summary: String,
    },
}

pub fn check<'py>(options: CheckOptions, call: Call<'_, 'py>) -> PyResult<Bound<'py, PyAny>> {
    call.run(1, move |progress| {
        let mut all = Vec::new();
        options.check(true, progress, |file, checked| {
            all.push(match checked {
                Ok(checked) => judged(file.name(), checked)?,
                Err(error) if options.files.len() == 1 => return Err(error),
                Err(error) => {
                    progress.warn(error.message());
                    Fields::Unreadable { file: file.name(), summary: text(&error) }
                }
            });
            Ok(())
        })?;
        Ok(all)
    })
}

fn judged(file: String, Checked { judgement, remarks, picture }: Checked) -> Result<Fields> {
    Ok(Fields::Judged {
        summary: text(&remarks::verdict(&file, &remarks)),
        file,
        verdict: judgement.verdict.name(),
        differences: judgement.verdict.differences(),
        slips: Json::of(&judgement.verdict.slips())?,
        picture,
    })
}
