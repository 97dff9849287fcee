//! What `run.json` holds. The memo and the summary are written from it.

use serde::Serialize;

use super::{Emit, Outputs, Row, emit};
use crate::analysis::Connectivity;
use crate::grid::Size;
use crate::model::Model;
use crate::report::memo::Heading;
use crate::store::Entry;
use crate::study::Settled;
use crate::study::evidence::Evidence;
use crate::study::single::{Single, Source};
use crate::words::shell_word;

#[derive(Serialize)]
pub struct Record<'a> {
    #[serde(flatten)]
    pub heading: &'a Heading,
    pub command: String,
    pub settings: Settings<'a>,
    pub results: Results,
    /// The side experiments, which are run only for a memo.
    pub evidence: Option<Evidence>,
    /// What was written outside the folder.
    pub other_files: Vec<Entry>,
}

#[derive(Serialize)]
pub struct Settings<'a> {
    #[serde(flatten)]
    pub model: Model,
    #[serde(flatten)]
    pub size: Size,
    pub seed: Option<u32>,
    pub density: Option<f64>,
    pub init: Option<&'a Source>,
    pub iters: u64,
    pub until_settled: bool,
    pub every: Option<u64>,
    pub connectivity: Connectivity,
    pub emit: Vec<&'static str>,
}

#[derive(Serialize)]
pub struct Results {
    pub last: Row,
    /// Known if the run or a side experiment followed this very board until it settled.
    pub settled: Option<Settled>,
    /// A few evenly spaced rows of `stats.csv`, the first and last among them.
    pub iterations: Vec<Row>,
}

impl<'a> Settings<'a> {
    pub fn of(single: &'a Single, emit: Vec<&'static str>) -> Self {
        let Single { experiment, source, iters, until_settled, every, connectivity } = single;
        Self {
            model: experiment.model,
            size: experiment.size(),
            seed: experiment.used_seed(),
            density: experiment.density(),
            init: source.as_ref(),
            iters: *iters,
            until_settled: *until_settled,
            every: *every,
            connectivity: *connectivity,
            emit,
        }
    }
}

/// The command that repeats the run. A given start is loaded from its copy, which holds the model.
pub fn command(single: &Single, outputs: &Outputs) -> String {
    let mut flags = single.flags();
    if single.source.is_some() {
        let copy = outputs.out.join(emit::START).to_string_lossy().into_owned();
        flags.push(format!(
            "--init {}",
            shell_word(&if copy.starts_with('-') { format!("./{copy}") } else { copy })
        ));
    }
    if ![Emit::USUAL, Emit::NONE].contains(&outputs.emit) {
        flags.push(format!("--emit {}", outputs.emit.names(single.experiment.size()).join(",")));
    }
    format!("biomat {}", flags.join(" "))
}
