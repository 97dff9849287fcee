//! What `run.json` holds. The memo and the summary are written from it.

use serde::Serialize;

use super::emit::Emit;
use super::findings::Findings;
use super::simulation::Simulation;
use crate::memo::Heading;
use crate::setup::StartFile;
use crate::setup::site::SitePlan;
use sim::grid::{Size, StreamPosition};
use sim::model::Model;
use sim::stats::Connectivity;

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
    pub init: Option<&'a StartFile>,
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
        let settings = Settings {
            model: experiment.model,
            size: experiment.size(),
            seed: experiment.used_seed(),
            density: experiment.density(),
            resumed_from: experiment.resumed_from(),
            init: simulation.source.as_ref(),
            site: Some(&simulation.site_plan).filter(|site_plan| !site_plan.is_blank()),
            iters,
            until_settled,
            every,
            connectivity,
            emit: emit.for_size(findings.results.board.size()).names(),
        };
        Self { heading, command, settings, findings }
    }
}
