//! What `run.json` holds. The memo and the summary are written from it.

use std::path::Path;

use serde::Serialize;

use super::emit::{self, Emit};
use crate::analysis::Connectivity;
use crate::grid::{Bookmark, Rect, Size};
use crate::model::Model;
use crate::report::memo::Heading;
use crate::study::findings::Findings;
use crate::study::setup::Source;
use crate::study::single::Single;
use crate::study::survey::Survey;
use crate::words::shell_path;

#[derive(Serialize)]
pub struct Record<'a> {
    #[serde(flatten)]
    pub heading: &'a Heading,
    pub command: String,
    pub settings: Settings<'a>,
    #[serde(flatten)]
    pub findings: &'a Findings,
}

#[derive(Serialize)]
pub struct Settings<'a> {
    #[serde(flatten)]
    pub model: Model,
    #[serde(flatten)]
    pub size: Size,
    pub seed: Option<u32>,
    pub density: Option<f64>,
    /// Where a saved board left the random numbers, if the run goes on from there.
    pub resumed_from: Option<Bookmark>,
    pub init: Option<&'a Source>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub site: Option<&'a Survey>,
    pub iters: u64,
    pub until_settled: bool,
    pub every: Option<u64>,
    pub connectivity: Connectivity,
    pub emit: Vec<&'static str>,
}

impl<'a> Record<'a> {
    pub fn new(
        single: &'a Single,
        findings: &'a Findings,
        heading: &'a Heading,
        emit: Emit,
        command: String,
    ) -> Self {
        let &Single { ref experiment, iters, until_settled, every, connectivity, .. } = single;
        let (model, size, seed, density) =
            (experiment.model, experiment.size(), experiment.used_seed(), experiment.density());
        let init = single.source.as_ref();
        let emit = emit.names(findings.results.board.size());
        let settings = Settings {
            model,
            size,
            seed,
            density,
            resumed_from: experiment.resumed_from(),
            init,
            site: Some(&single.survey).filter(|survey| !survey.is_blank()),
            iters,
            until_settled,
            every,
            connectivity,
            emit,
        };
        Self { heading, command, settings, findings }
    }
}

/// Flags as the user gave them, ready for a shell.
pub struct GivenFlags {
    /// Those that load and place a start, and choose its model.
    pub start: Vec<String>,
    pub site: Vec<String>,
}

/// The command that repeats the run. Maps and a given start are loaded from their copies, and the
/// start's holds the model. A run that writes no copies falls back on the flags that it was given.
pub fn command(single: &Single, emit: Emit, out: &Path, given: &GivenFlags) -> String {
    let mut flags = single.flags();
    let init = |name| format!("--init {}", shell_path(&out.join(name)));
    match (&single.source, single.padded_data()) {
        (None, _) => {}
        _ if emit == Emit::NONE => flags.extend_from_slice(&given.start),
        (_, None) => flags.push(init(emit::START)),
        (_, Some(Rect { top, left, .. })) => flags.push(format!(
            "{} --size {} --at {top},{left}",
            init(emit::UNPADDED),
            single.experiment.size().flag()
        )),
    }
    flags.extend(if emit == Emit::NONE { given.site.clone() } else { single.survey.flags(out) });
    if ![Emit::USUAL, Emit::NONE].contains(&emit) {
        flags.push(format!("--emit {}", emit.names(single.experiment.size()).join(",")));
    }
    format!("biomat {}", flags.join(" "))
}
