//! A run's memo, and the figures that it places.

use std::path::Path;

use minijinja::context;
use minijinja::value::Serde;
use rayon::prelude::*;

use super::emit::{self, Emit};
use super::frames::Album;
use super::program::{self, Program};
use super::record::Record;
use super::{charts, pictures};
use crate::error::Result;
use crate::model::{Edges, Rule};
use crate::report::figure::{Canvas, Figure, Spy};
use crate::report::memo::{Memo, Places, Text};
use crate::study::findings::Findings;
use crate::study::single::{Plan, Single};
use crate::study::verdicts::Subject;

const REFERENCE_SOURCE: &str = include_str!("../../engine/reference.rs");

/// The memo and its figures, each as far as it is emitted.
pub fn write(
    single: &Single,
    plan: &Plan,
    record: &Record,
    album: &Album,
    emit: Emit,
    places: &Places,
) -> Result<(Option<Memo>, Vec<Figure>)> {
    let Some(window) = album.window.filter(|_| single.explain) else { return Ok((None, Vec::new())) };
    let (model, rule) = (record.settings.model, record.settings.model.rule());
    let facts = context! {
        rule => context! {
            birth => rule.counts(false),
            survival => rule.counts(true),
            clauses => Serde(program::clauses(rule)),
            offsets => Serde(rule.neighbourhood().offsets()),
            neighbours => rule.neighbourhood().size(),
            preset => model.preset_name(),
            is_conways => rule == Rule::LIFE,
            stays_in_bounds => rule == Rule::YELLOWSTONE && model.chances().is_none(),
            chances => model.chances().map(|chances| Vec::from([false, true].map(|alive| chances.by_count(alive).to_vec()))),
        },
        program => Serde(Program::new(&single.experiment, plan, window, &places.out)),
        is_shaded => Spy::new(window, model.edges()).is_shaded(),
        plots => Serde(Vec::from_iter(album.in_memo.iter().map(|(iteration, (name, _))| (iteration, name)))),
        file_name => record.settings.init.and_then(|init| Some(Path::new(&init.origin.name).file_name()?.to_string_lossy())),
        reference_source => REFERENCE_SOURCE.find("/// One iteration").map(|start| REFERENCE_SOURCE[start..].trim_end()),
        ..Serde(record)
    };
    let text = Text::of("run/memo.md", facts, places)?;
    let files = text.figures.par_iter().map(|name| files_of(name, single, record.findings, emit));
    let figures = files.collect::<Result<Vec<_>>>()?.concat();
    let shown: Vec<&Figure> = album.in_memo.iter().map(|(_, plot)| plot).chain(&figures).collect();
    Ok((emit.memo.then(|| Memo::new(&text, &shown, &album.slides)), figures))
}

fn files_of(name: &str, single: &Single, findings: &Findings, emit: Emit) -> Result<Vec<Figure>> {
    let photo =
        single.source.as_ref().and_then(|source| Some((source.origin.image.as_ref()?, source.extent)));
    if let (emit::PHOTO, true, Some((photo, extent)), Some(start)) =
        (name, emit.memo, photo, single.experiment.given_start())
    {
        return Ok(vec![(name.into(), pictures::photo(photo, start, extent)?)]);
    }
    draw(name, single, findings).map_or(Ok(Vec::new()), |canvas| canvas.files(name, emit.memo, emit.svg))
}

/// Gives nothing for the plots, which were drawn as the run went.
fn draw(name: &str, single: &Single, Findings { results, evidence, verdicts }: &Findings) -> Option<Canvas> {
    let (experiment, evidence, subject) =
        (&single.experiment, evidence.as_ref()?, verdicts.as_ref()?.subject);
    let (edges, settling) = (experiment.model.edges(), &evidence.settling);
    Some(match name {
        "example.png" => pictures::example(evidence.example.as_ref()?),
        "closeup.png" => pictures::closeups(results, experiment.given_start())?,
        "history.png" => {
            charts::history(&results.history, subject != Subject::Pattern && edges != Edges::Infinite)
        }
        "clumping.png" => charts::clumping(evidence.clumping.as_ref()?),
        "typical.png" => charts::peers(evidence.peers.as_ref()?, experiment.given_start().is_some())?,
        "settled.png" if edges == Edges::Infinite => {
            charts::long_run(evidence.character.as_ref()?, results.last.iteration)
        }
        "settled.png" => {
            pictures::settling(settling, (settling.size == experiment.size()).then_some(results), edges)
        }
        "collapse.png" => charts::collapse(evidence.persistence.as_ref()?),
        "recovery.png" => charts::recovery(evidence.persistence.as_ref()?.footprint.as_ref()?),
        "methods.png" => pictures::methods(&evidence.methods),
        "density.png" => {
            charts::density(evidence.density.as_ref()?, matches!(edges, Edges::Skip | Edges::SkipLast))
        }
        _ => return None,
    })
}
