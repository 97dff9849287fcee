//! What `run.json` holds. The memo and the summary are written from it.

use std::path::Path;

use serde::Serialize;

use super::emit::Emit;
use super::findings::Findings;
use super::simulation::Simulation;
use crate::memo::Heading;
use crate::output::layouts::run::{START, UNPADDED};
use crate::setup::Source;
use crate::setup::site::SitePlan;
use sim::grid::{Rect, Size, StreamPosition};
use sim::model::Model;
use sim::stats::Connectivity;
use sim::words::shell_path;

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
    pub resumed_from: Option<StreamPosition>,
    pub init: Option<&'a Source>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub site: Option<&'a SitePlan>,
    pub iters: u64,
    pub until_settled: bool,
    pub every: Option<u64>,
    pub connectivity: Connectivity,
    pub emit: Vec<&'static str>,
}

impl<'a> Record<'a> {
    pub fn new(
        simulation: &'a Simulation,
        findings: &'a Findings,
        heading: &'a Heading,
        emit: Emit,
        command: String,
    ) -> Self {
        let &Simulation { ref experiment, iters, until_settled, every, connectivity, .. } = simulation;
        let (model, size, seed, density) =
            (experiment.model, experiment.size(), experiment.used_seed(), experiment.density());
        let init = simulation.source.as_ref();
        let emit = emit.names(findings.results.board.size());
        let settings = Settings {
            model,
            size,
            seed,
            density,
            resumed_from: experiment.resumed_from(),
            init,
            site: Some(&simulation.site_plan).filter(|site_plan| !site_plan.is_blank()),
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
pub fn command(simulation: &Simulation, emit: Emit, out: &Path, given: &GivenFlags) -> String {
    let mut flags = simulation.flags();
    let init = |name| format!("--init {}", shell_path(&out.join(name)));
    match (&simulation.source, simulation.padded_data()) {
        (None, _) => {}
        _ if emit == Emit::NONE => flags.extend_from_slice(&given.start),
        (_, None) => flags.push(init(START)),
        (_, Some(Rect { top, left, .. })) => flags.push(format!(
            "{} --size {} --at {top},{left}",
            init(UNPADDED),
            simulation.experiment.size().flag()
        )),
    }
    flags.extend(if emit == Emit::NONE { given.site.clone() } else { simulation.site_plan.flags(out) });
    if ![Emit::USUAL, Emit::NONE].contains(&emit) {
        flags.push(format!("--emit {}", emit.names(simulation.experiment.size()).join(",")));
    }
    format!("biomat {}", flags.join(" "))
}
