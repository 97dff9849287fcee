//! A run's memo, and the figures that it places.

use std::path::Path;

use minijinja::context;
use minijinja::value::Serde;
use rayon::prelude::*;

use super::emit::Emit;
use super::findings::{Findings, Row};
use super::frames::{Plotter, Thumbnails};
use super::options::RunOptions;
use super::python_appendix::{self, PythonAppendix};
use super::record::Record;
use super::simulation::Simulation;
use super::verdicts::Subject;
use super::{charts, pictures, resilience_charts};
use crate::chart::{Backdrop, Draw, Figure, Sheet};
use crate::memo::{Memo, OutputPaths, Templates, Text, templates};
use crate::output::destination::Outputs;
use crate::output::file_names::run::PHOTO;
use crate::rule;
use sim::error::Result;
use sim::model::{Edges, Rule};
use sim::progress::Progress;
use sim::run::Schedule;

const TEMPLATES: Templates = templates!(
    "memo.md" "algorithm.md" "experiments.md" "fate.md" "image.md" "meaning.md" "program.py" "results.md"
    "summary/map.md" "summary/mat.md" "summary/pattern.md" "summary/site.md" "summary/spreading-mat.md"
    "site/experiments.md" "site/ground.md" "site/maps.py" "spreading/draws.py" "spreading/experiments.md" "spreading/rule.md"
);

const MOST_ROWS: u64 = 6;

/// The memo as a web page, with no folder.
pub fn page(
    options: &RunOptions,
    simulation: &Simulation,
    outputs: &Outputs,
    progress: &dyn Progress,
) -> Result<String> {
    let plotter = Plotter::new(simulation, simulation.plan(progress)?, Emit::MEMO, progress)?;
    let (findings, thumbnails) = plotter.run_unwritten(progress)?;
    let command = options.command(simulation, options.emit(), outputs.out());
    let record = Record::new(simulation, &findings, &outputs.heading, options.emit(), command);
    let (memo, _) = write(&plotter, thumbnails, &record, &outputs.places)?;
    Ok(memo.map(|memo| memo.page).unwrap_or_default())
}

/// The memo and its figures, each as far as it is emitted.
pub fn write(
    plotter: &Plotter,
    thumbnails: Thumbnails,
    record: &Record,
    places: &OutputPaths,
) -> Result<(Option<Memo>, Vec<Figure>)> {
    let Some(last_plot) = thumbnails.last else { return Ok((None, Vec::new())) };
    let &Plotter { simulation, ref plan, emit, .. } = plotter;
    let (earlier, panels): (Vec<u64>, Vec<_>) = thumbnails.earlier.into_iter().unzip();
    let (model, rule) = (record.settings.model, record.settings.model.rule());
    let chances = model.chances().map(|chances| [false, true].map(|alive| chances.by_count(alive).to_vec()));
    let file_name = record.settings.init.and_then(|init| Path::new(&init.origin.name).file_name());
    let facts = context! {
        rule => context! {
            birth => rule.counts(false),
            survival => rule.counts(true),
            clauses => Serde(python_appendix::clauses(rule)),
            offsets => Serde(rule.neighbourhood().offsets()),
            neighbours => rule.neighbourhood().size(),
            preset => model.preset_name(),
            is_conways => rule == Rule::LIFE,
            stays_in_bounds => rule == Rule::YELLOWSTONE && model.chances().is_none(),
            chances => chances.map(Vec::from),
        },
        program => Serde(PythonAppendix::new(simulation, plan, plotter.spy.window(), &places.out)),
        site => Serde(&simulation.site_plan),
        is_random => simulation.experiment.is_stochastic(),
        given_cover => simulation.given_cover()?,
        draws_for_habitat => simulation.experiment.site.as_ref().is_some_and(|site| site.is_stochastic()),
        is_shaded => plotter.spy.is_shaded(),
        last_plot => &last_plot.0,
        earlier,
        rows => Serde(table_rows(&record.findings.results.iterations)),
        file_name => file_name.map(|name| name.to_string_lossy()),
        rule_source => rule::source(model, simulation.experiment.site.is_some()),
        is_plain => simulation.is_plain(plan),
        ..Serde(record)
    };
    let text = Text::of(TEMPLATES, facts, places)?;
    let earlier = plotter.earlier(panels);
    let files = text.figures.par_iter().map(|name| match name.as_str() {
        "earlier.png" => earlier.files(name, emit.memo, emit.svg),
        _ => files_of(name, simulation, record.findings, emit),
    });
    let figures = files.collect::<Result<Vec<_>>>()?.concat();
    let shown: Vec<&Figure> = figures.iter().chain([&last_plot]).collect();
    Ok((emit.memo.then(|| Memo::new(&text, &shown, &thumbnails.slides)), figures))
}

/// Evenly spaced, with the first and the last.
fn table_rows(rows: &[Row]) -> Vec<Row> {
    let places = Schedule { every: 1, last: rows.len() as u64 - 1 }.thinned(MOST_ROWS);
    places.iter().map(|place| rows[place as usize]).collect()
}

fn files_of(name: &str, simulation: &Simulation, findings: &Findings, emit: Emit) -> Result<Vec<Figure>> {
    let (experiment, source) = (&simulation.experiment, simulation.source.as_ref());
    let area = Backdrop(experiment.site.clone()).without_ground()?;
    if name == PHOTO
        && let Some(source) = source
        && let Some(photo) = &source.origin.image
    {
        let start = experiment.undamaged().board_at(0)?;
        return pictures::photo(photo, &start, source.extent, &area).files(name, emit.memo, false);
    }
    let sheet = match findings.evidence.as_ref().and_then(|evidence| evidence.warming.as_ref()) {
        Some(warmed) if name == "warming.png" => Some(resilience_charts::warming(warmed, &area)?),
        _ => draw(name, simulation, findings, &area),
    };
    sheet.map_or(Ok(Vec::new()), |sheet| sheet.files(name, emit.memo, emit.svg))
}

/// Gives nothing for the plots, which were drawn as the run went.
fn draw(name: &str, simulation: &Simulation, findings: &Findings, area: &Backdrop) -> Option<Sheet> {
    let (experiment, results) = (&simulation.experiment, &findings.results);
    let (evidence, subject) = (findings.evidence.as_ref()?, findings.verdicts.as_ref()?.subject);
    let (edges, settling, step) = (experiment.model.edges(), &evidence.settling, simulation.site_plan.step());
    let footprint = || Some(&evidence.persistence.as_ref()?.footprint.as_ref()?.recovery);
    Some(match name {
        "example.png" => pictures::example(evidence.example.as_ref()?),
        "closeup.png" => pictures::closeups(results, experiment.given_start())?,
        "history.png" => {
            charts::history(&results.history, subject != Subject::Pattern && edges != Edges::Infinite, step)
        }
        "clumping.png" => charts::clumping(evidence.clumping.as_ref()?),
        "typical.png" => charts::peers(evidence.peers.as_ref()?, experiment.given_start().is_some(), step)?,
        "settled.png" if edges == Edges::Infinite => {
            charts::long_run(evidence.character.as_ref()?, results.last.iteration, step)
        }
        "settled.png" => {
            let comparable = (settling.size == experiment.size()).then_some(results);
            pictures::settling(settling, comparable, edges, area, step)
        }
        "collapse.png" => resilience_charts::collapse(evidence.persistence.as_ref()?, step),
        "recovery.png" => {
            let own = results.recovery.as_ref().filter(|own| own.cleared > 0);
            resilience_charts::recovery(own.or_else(footprint)?, step)
        }
        "methods.png" => pictures::methods(&evidence.methods, area),
        "density.png" => {
            charts::density(evidence.density.as_ref()?, matches!(edges, Edges::Skip | Edges::SkipLast))
        }
        _ => return None,
    })
}
